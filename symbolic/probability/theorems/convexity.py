"""Whether a function is convex or concave on an interval that holds all the values of its argument."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from pacverify.formulas.calls import inline
from pacverify.formulas.functions import FUNCTIONS
from pacverify.formulas.tree import Binary, Call, Expr, Name, Number, Unknown, free_names, substitute, walk
from pacverify.symbolic.probability.hypotheses.abstraction import is_elementary
from pacverify.symbolic.probability.hypotheses.setting import Setting
from pacverify.symbolic.probability.normal.forms import ONE, Form, named
from pacverify.symbolic.probability.normal.slopes import slope
from pacverify.symbolic.probability.normal.writing import number

# A function is a tree in these. No user's name has such a letter.
HOLES = tuple(Name(f"𝑡{place or ''}") for place in range(4))


def curvature(setting: Setting, inner: Setting, function: Expr, values: Sequence[Form]) -> int | None:
    """1 if it is convex and -1 if it is concave, and defined, wherever `values` may lie in `inner`."""
    first = values[0]
    if isinstance(function, Unknown) and function.arguments == HOLES[: len(values)]:
        hints = setting.session.hints
        return (
            1 if f"convex:{function.name}" in hints else -1 if f"concave:{function.name}" in hints else None
        )
    if isinstance(function, Call) and function.arguments == HOLES[: len(values)]:
        name = FUNCTIONS[function.function].name if function.function in FUNCTIONS else ""
        if name in ("exp", "abs", "max", "min"):
            return -1 if name == "min" else 1
        if name == "kl":
            inside = all(_is(inner, value, ">=") and _is(inner, ONE - value, ">=") for value in values)
            return 1 if inside else None
        if name in ("log", "sqrt"):
            return -1 if _is(inner, first, ">" if name == "log" else ">=") else None
    if _is_power(function):
        assert isinstance(function, Binary)
        assert isinstance(function.right, Number)
        power = function.right.value
        if power > 0 and power % 2 == 0:
            return 1
        return (-1 if 0 < power < 1 else 1) if _is(inner, first, ">" if power < 0 else ">=") else None
    return _by_second_derivative(setting, inner, function, first) if len(values) == 1 else None


def _is_power(function: Expr) -> bool:
    if not (isinstance(function, Binary) and function.operator == "^"):
        return False
    return function.left == HOLES[0] and isinstance(function.right, Number)


def power_function(power: Fraction | int) -> Expr:
    return Binary("^", HOLES[0], number(power))


def _is(inner: Setting, form: Form, relation: str) -> bool:
    strict = relation == ">"
    return inner.shows(form, ">" if strict else ">=") or inner.holds(
        form, ">" if strict else ">=", grant=True
    )


def _by_second_derivative(setting: Setting, inner: Setting, function: Expr, value: Form) -> int | None:
    """It is continuous on the interval, and its second derivative has one sign inside."""
    if not all(is_elementary(node) or HOLES[0].name not in free_names(node) for node in walk(function)):
        return None
    extent = inner.extent(value)
    setting.session.note(extent.low.proofs + extent.high.proofs)
    whole = inside = setting.with_variable("t")
    name = whole.introduced[-1]
    for edge, side in zip(extent, (1, -1), strict=True):
        if edge.is_finite:
            distance = (named(name) - Fraction(edge.value)) * side
            whole, inside = (
                whole.supposing(distance, ">" if edge.strict else ">="),
                inside.supposing(distance, ">"),
            )
    function = inline(substitute(function, {HOLES[0].name: Name(name)}), FUNCTIONS.__contains__)
    if not whole.defines(function):
        return None
    (variable,) = named(name).elements
    second = slope(inside, slope(inside, inside.form(function), variable), variable)
    if not second.terms:
        return None
    return next((side for side in (1, -1) if inside.shows(second * side, ">=")), None)
