"""A derivative as a formula, for evaluation at points that are not yet known.

Each rule is defined only where its function is smooth, and nothing is simplified away. So wherever the
result is defined, the function is differentiable and this is its derivative. At a kink or at the end of a
domain the result is undefined.
"""

from __future__ import annotations

import math
from dataclasses import replace
from fractions import Fraction
from functools import cache, reduce

from pacverify.core.errors import FormulaError
from pacverify.formulas.catalogue import CATALOGUE
from pacverify.formulas.functions import closed_form
from pacverify.formulas.plain import parse_formula
from pacverify.formulas.tree import (
    Binary,
    Binder,
    Call,
    Expr,
    Name,
    Negate,
    Number,
    children,
    fold,
    substitute,
    with_children,
)
from pacverify.symbolic.claims.definitions import check_size

_INVERSE = ("(log(u/f) - log((1 - u)/(1 - f)))*f*(1 - f)/(u - f)", "f*(1 - f)/(f - u)")
_G_SLOPE = "(u*(1 - u)*(exp(f) - 1)/(1 + u*(exp(f) - 1)))"
# The partial derivatives of f(u) or f(u, v). Those of the implicit functions follow from their equations.
_PARTIALS = {
    "+": ("1", "1"),
    "-": ("1", "-1"),
    "*": ("v", "u"),
    "/": ("1/v", "-u/v^2"),
    "^": ("v*f/u", "f*log(u)"),
    "exp": ("f",),
    "log": ("1/u",),
    "ln": ("1/u",),
    "log2": ("1/(u*log(2))",),
    "log10": ("1/(u*log(10))",),
    "sqrt": ("1/(2*f)",),
    "abs": ("u/f",),
    "sinh": ("cosh(u)",),
    "cosh": ("sinh(u)",),
    "tanh": ("1/cosh(u)^2",),
    "min": ("(1 + (v - u)/abs(v - u))/2", "(1 + (u - v)/abs(v - u))/2"),
    "max": ("(1 + (u - v)/abs(v - u))/2", "(1 + (v - u)/abs(v - u))/2"),
    "kl": ("log(u/v) - log((1 - u)/(1 - v))", "(v - u)/(v*(1 - v))"),
    "kl_inverse": _INVERSE,
    "kl_inverse_lower": _INVERSE,
    "optimal_temperature": (f"(f - (exp(f) - 1)/(1 + u*(exp(f) - 1)))/{_G_SLOPE}", f"1/{_G_SLOPE}"),
}
_ZERO, _ONE = Number(Fraction(0)), Number(Fraction(1))
_parsed = cache(parse_formula)


def differentiate(call: Binder) -> Expr:
    """A derivative as a formula. Its body holds no `diff` or `limit`."""
    body, name, (order, point) = call.body, call.variable, call.arguments
    assert isinstance(order, Number)
    guards: list[Expr] = []
    for _ in range(int(order.value)):
        # 0·f keeps the domain of f: the derivative of log(x) is 1/x only where x > 0.
        guards.append(Binary("*", _ZERO, body))
        check_size(body := _slope(body, name, call) or _ZERO)
    check_size(result := substitute(_sum([body, *guards]), {name: point}))
    return fold(result, lambda node, parts: replace(with_children(node, parts), span=call.span))


def _sum(parts: list[Expr]) -> Expr:
    return reduce(lambda left, right: Binary("+", left, right), parts)


def _slope(root: Expr, name: str, place: Binder) -> Expr | None:
    """None where the formula does not mention the variable."""

    def combine(node: Expr, slopes: list[Expr | None]) -> Expr | None:
        if not any(slopes):
            return _ONE if node == Name(name) else None
        if isinstance(node, Negate):
            return Negate(slopes[0] or _ZERO)
        assert isinstance(node, Binary | Call)
        function, parts = node.operator if isinstance(node, Binary) else node.function, children(node)
        if function in ("min", "max") and len(parts) > 2:
            return _slope(reduce(lambda a, b: Call(function, (a, b)), parts), name, place)
        if function not in _PARTIALS:
            return _through_formula(function, parts, slopes, name, place)
        values = {"f": node, **dict(zip("uv", parts, strict=False))}
        partials = [substitute(_parsed(rule), values) for rule in _PARTIALS[function]]
        if function == "^" and isinstance(n := parts[1], Number) and n.value.denominator == 1:
            partials[0] = Binary("*", n, Binary("^", parts[0], Number(n.value - 1))) if n.value else _ZERO
        return _sum(
            [
                s if p == _ONE else p if s == _ONE else Binary("*", p, s)
                for p, s in zip(partials, slopes, strict=True)
                if s
            ]
        )

    return fold(root, combine)


def _through_formula(
    function: str, parts: tuple[Expr, ...], slopes: list[Expr | None], name: str, place: Binder
) -> Expr:
    if (formula := closed_form(function)) is None:
        raise FormulaError(f"{function} cannot be differentiated", place.span)
    parameters = CATALOGUE[function].parameters
    inlined = substitute(formula, {p.name: part for p, part in zip(parameters, parts, strict=True)})
    ends = [
        Binary("/", _ZERO, Binary("-", part, Number(Fraction(end))))
        for parameter, part, slope in zip(parameters, parts, slopes, strict=True)
        for end in (parameter.domain.low, parameter.domain.high)
        if slope and end != math.inf
    ]
    return _sum([_slope(inlined, name, place) or _ZERO, *ends])
