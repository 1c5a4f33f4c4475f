"""B′, the factor that carries its sign, g, g′ and the limits, derived by SymPy from the definition of B.

Nothing here is trusted: the proofs put each result to the prover, and check it against mpmath.
"""

from __future__ import annotations

import operator
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import sympy

from pacverify.formulas.calls import closed_form
from pacverify.formulas.tree import Binary, Call, Expr, Name, Negate, Number, fold

Expression = Any  # a SymPy expression

_TEMPERATURE, _RISK, _COMPLEXITY = sympy.symbols("lambda r c")


class Limit(NamedTuple):
    """The limit of B as λ tends to `point` from within (0, ∞), for 0 ≤ r ≤ 1 and c ≥ 0, in one case."""

    point: Expression
    case: str
    value: Expression


@dataclass(frozen=True)
class Derivation:
    """SymPy expressions in the plain symbols lambda, r and c.

    `slope`, which is B′, is `sign_factor` times `positive_factor`, and is zero exactly where `g` equals c.
    """

    bound: Expression
    slope: Expression
    sign_factor: Expression
    positive_factor: Expression
    g: Expression
    g_slope: Expression
    limits: tuple[Limit, ...]

    @property
    def symbols(self) -> tuple[Expression, Expression, Expression]:
        """λ, r and c."""
        return _TEMPERATURE, _RISK, _COMPLEXITY


@cache
def derive() -> Derivation:
    """Derive the temperature analysis of Catoni's bound B_λ(r, c).

    >>> derive().g
    -lambda*r + log(r*(exp(lambda) - 1) + 1)
    """
    bound = _bound()
    slope = sympy.diff(bound, _TEMPERATURE)

    # In x = e^λ and y = e^(λr + c) the slope is a rational function, which SymPy can factor and solve.
    x, y = sympy.symbols("x y", positive=True)
    exponent = _TEMPERATURE * _RISK + _COMPLEXITY
    back = {x: sympy.exp(_TEMPERATURE), y: sympy.exp(exponent)}
    rational = slope.subs(_COMPLEXITY, sympy.log(y) - _TEMPERATURE * _RISK).subs(_TEMPERATURE, sympy.log(x))
    factors = sympy.Mul.make_args(sympy.factor(rational))
    signed = sympy.Mul(*(factor for factor in factors if not _is_positive(factor, x)))
    positive = sympy.factor(rational / signed)
    signed = sympy.collect(sympy.expand(signed), _RISK)

    (root,) = sympy.solve(signed, y, simplify=False, check=False)
    g = sympy.log(sympy.collect(root, _RISK)).subs(back) - (exponent - _COMPLEXITY)
    g_slope = sympy.factor(sympy.diff(g, _TEMPERATURE))
    return Derivation(bound, slope, signed.subs(back), positive.subs(back), g, g_slope, _limits(bound))


def _bound() -> Expression:
    symbols = {"temperature": _TEMPERATURE, "risk": _RISK, "complexity": _COMPLEXITY}
    operators = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}

    def convert(node: Expr, parts: list[Expression]) -> Expression:
        if isinstance(node, Name):
            return symbols[node.name]
        if isinstance(node, Number):
            return sympy.Rational(node.value)
        if isinstance(node, Negate):
            return -parts[0]
        if isinstance(node, Binary):
            return operators[node.operator](*parts)
        assert isinstance(node, Call)
        return sympy.exp(*parts)

    definition = closed_form("catoni_bound")
    assert definition is not None
    return fold(definition, convert)


def _is_positive(factor: Expression, x: Expression) -> bool:
    """Whether SymPy sees that a factor is positive for x > 1."""
    return bool(factor.subs(x, 1 + sympy.Dummy(positive=True)).is_positive)


def _limits(bound: Expression) -> tuple[Limit, ...]:
    # SymPy guesses the sign of a parameter, so each case writes its parameter through a positive symbol.
    u = sympy.Dummy("u", positive=True)
    cases = (
        (sympy.S.Zero, "c > 0", {_COMPLEXITY: sympy.log(1 + u)}, sympy.exp(_COMPLEXITY) - 1),
        (sympy.S.Zero, "c = 0", {_COMPLEXITY: 0}, u),
        (sympy.oo, "r > 0", {_RISK: u}, _RISK),
        (sympy.oo, "r = 0", {_RISK: 0}, u),
    )
    limits = []
    for point, case, values, inverse in cases:
        value = sympy.limit(bound.subs(values), _TEMPERATURE, point, "+" if point == 0 else "-")
        limits.append(Limit(point, case, sympy.expand(value.subs(u, inverse))))
    return tuple(limits)
