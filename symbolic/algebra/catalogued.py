"""The catalogue's functions as terms: domains, edges, and the equations of the implicit ones."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

from pacverify.bounds.divergence import G_FORMULA
from pacverify.formulas.functions import Function, Parameter
from pacverify.formulas.plain import parse_formula
from pacverify.formulas.tree import Call, Expr, substitute
from pacverify.symbolic.algebra import extended
from pacverify.symbolic.algebra.elementary import Extended, Scope, exp, log
from pacverify.symbolic.algebra.obstacles import Undefined, Unsupported
from pacverify.symbolic.algebra.terms import ONE, ZERO, Term, as_term

IMPLICIT = ("kl_inverse", "kl_inverse_lower", "optimal_temperature")


class Implicit(NamedTuple):
    """The value is the one root of `equation` strictly between `low` and `high`."""

    low: Term
    high: Term | None
    equation: Callable[[Term, Scope], Term]
    slope: Callable[[Term], Term]  # its derivative


def defining_side(call: Call, root: Expr) -> Expr:
    """What equals an implicit function's second argument at its value."""
    if call.function == "optimal_temperature":
        return substitute(parse_formula(G_FORMULA), {"risk": call.arguments[0], "temperature": root})
    return Call("kl", (call.arguments[0], root))


def check_domain(scope: Scope, entry: Function, parameter: Parameter, value: Extended) -> None:
    domain = parameter.domain
    if domain.whole and not (
        isinstance(value, Term) and value.rational is not None and value.rational.q == 1
    ):
        raise Unsupported(f"{entry.name} needs {parameter.name} to be a whole number")
    low, high = (end if abs(end) == math.inf else as_term(int(end)) for end in (domain.low, domain.high))
    margins = (extended.difference(value, low), extended.difference(high, value))
    for margin, closed in zip(margins, (domain.low_closed, domain.high_closed), strict=True):
        if not (closed and extended.side(scope, margin) > 0) and scope.sign(margin) < (0 if closed else 1):
            raise Undefined(f"{entry.name}: {parameter.name} must be {domain}")


def _kl_edge(scope: Scope, q: Term, p: Term) -> Extended | None:
    if all(map(scope.sign, (q, p, ONE - q, ONE - p))):
        return None
    result = ZERO
    for mass, other in ((q, p), (ONE - q, ONE - p)):
        if scope.sign(mass):
            if not scope.sign(other):
                return math.inf
            result += mass * log(mass / other, scope)
    return result


def _kl_inverse(direction: int, scope: Scope, risk: Term, complexity: Extended) -> Extended | Implicit:
    end = ONE if direction > 0 else ZERO
    if not isinstance(complexity, Term) or not scope.sign(risk - end):
        return end
    if not scope.sign(complexity):
        return risk
    if not scope.sign(risk - (ONE - end)):
        return ONE - exp(-complexity) if direction > 0 else exp(-complexity)

    def equation(p: Term, inner: Scope) -> Term:
        return risk * log(risk / p, inner) + (ONE - risk) * log((ONE - risk) / (ONE - p), inner) - complexity

    low, high = (risk, end) if direction > 0 else (end, risk)
    return Implicit(low, high, equation, lambda p: (p - risk) / (p * (ONE - p)))


def _optimal_temperature(scope: Scope, risk: Term, complexity: Extended) -> Extended | Implicit:
    if not extended.sign(scope, complexity):
        return ZERO
    if not (isinstance(complexity, Term) and scope.sign(risk) and scope.sign(risk - 1)):
        return math.inf

    def equation(t: Term, inner: Scope) -> Term:
        return log(risk * (exp(t) - 1) + 1, inner) - risk * t - complexity

    return Implicit(ZERO, None, equation, lambda t: risk * exp(t) / (risk * (exp(t) - 1) + 1) - risk)


def _catoni_edge(scope: Scope, risk: Term, complexity: Extended, temperature: Extended) -> Extended | None:
    if not isinstance(temperature, Term):
        return ONE if scope.sign(risk) or not isinstance(complexity, Term) else ONE - exp(-complexity)
    if not scope.sign(temperature):
        return math.inf if extended.sign(scope, complexity) else risk
    return None


# Each takes a scope and arguments that lie in their domains. None means that the catalogue's formula applies.
SPECIAL: dict[str, Callable[..., Extended | Implicit | None]] = {
    "kl": _kl_edge,
    "kl_inverse": lambda *arguments: _kl_inverse(1, *arguments),
    "kl_inverse_lower": lambda *arguments: _kl_inverse(-1, *arguments),
    "optimal_temperature": _optimal_temperature,
    "catoni_bound": _catoni_edge,
}
