"""A derivative as a formula, for evaluation at points that are not yet known.

Each rule is defined only where its function is smooth, and nothing is simplified away. So wherever the
result is defined, the function is differentiable and this is its derivative. At a kink or at the end of a
domain the result is undefined.
"""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from functools import cache, reduce

from pacverify.core.errors import FormulaError
from pacverify.formulas.calls import paired, partials, requirements, written_out
from pacverify.formulas.functions import FUNCTIONS
from pacverify.formulas.plain import parse_formula
from pacverify.formulas.tree import (
    Binary,
    Binder,
    Call,
    Expr,
    Name,
    Negate,
    Number,
    fold,
    substitute,
    with_children,
)
from pacverify.symbolic.claims.definitions import check_size

# The partial derivatives of f = u + v, and so on. Those of the functions are in their entries.
_PARTIALS = {
    "+": ("1", "1"),
    "-": ("1", "-1"),
    "*": ("v", "u"),
    "/": ("1/v", "-u/v^2"),
    "^": ("v*f/u", "f*log(u)"),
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
        if isinstance(node, Binary):
            rules = _operator_partials(node)
        elif not isinstance(node, Call) or node.function not in FUNCTIONS:
            raise FormulaError("this cannot be differentiated", node.span or place.span)
        elif (pair := paired(node)) != node:
            return _slope(pair, name, place)
        elif not (rules := partials(node)):
            return _through_formula(node, name, place)
        pairs = [(rule, slope) for rule, slope in zip(rules, slopes, strict=True) if slope]
        return _sum([s if p == _ONE else p if s == _ONE else Binary("*", p, s) for p, s in pairs])

    return fold(root, combine)


def _operator_partials(node: Binary) -> tuple[Expr, ...]:
    values = {"f": node, "u": node.left, "v": node.right}
    first, second = (substitute(_parsed(rule), values) for rule in _PARTIALS[node.operator])
    if node.operator == "^" and isinstance(n := node.right, Number) and n.value.denominator == 1:
        first = Binary("*", n, Binary("^", node.left, Number(n.value - 1))) if n.value else _ZERO
    return first, second


def _through_formula(call: Call, name: str, place: Binder) -> Expr:
    """The closed form's derivative, made undefined on the boundary of the function's domain."""
    if (formula := written_out(call)) is None:
        raise FormulaError(f"{call.function} cannot be differentiated", place.span)
    moving = [
        link for link in requirements(call) if name in link.variables and link.relation in ("<=", ">=", "=")
    ]
    ends = [Binary("/", _ZERO, Binary("-", link.left, link.right)) for link in moving]
    return _sum([_slope(formula, name, place) or _ZERO, *ends])
