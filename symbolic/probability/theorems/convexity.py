"""Whether a function is convex or concave on an interval that holds all the values of its argument."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from pacverify.formulas.calls import inline
from pacverify.formulas.functions import FUNCTIONS
from pacverify.formulas.tree import Binary, Call, Expr, Name, Number, Unknown, substitute
from pacverify.symbolic.algebra.obstacles import Unsupported
from pacverify.symbolic.probability.hypotheses.setting import Setting
from pacverify.symbolic.probability.normal.forms import ONE, ZERO, Element, Form, named, term, total
from pacverify.symbolic.probability.normal.functions import reciprocal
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
    second = _derivative(inside, _derivative(inside, inside.form(function), name), name)
    if not second.terms:
        return None
    return next((side for side in (1, -1) if inside.shows(second * side, ">=")), None)


def _derivative(inside: Setting, form: Form, name: str) -> Form:
    pieces = []
    for monomial, c in form.terms.items():
        for element, power in monomial:
            if name in element.names:
                if power.denominator > 1 and not inside.shows(element.form, ">"):
                    raise Unsupported("a root may vanish inside the interval")
                pieces.append(term((*monomial, (element, -1)), c * power) * _slope(inside, element, name))
    return total(pieces) if pieces else ZERO


def _slope(inside: Setting, element: Element, name: str) -> Form:
    if element.kind == "name":
        return ONE
    if element.kind not in ("exp", "log", "group"):
        raise Unsupported("a function is not known to be smooth")
    inner = _derivative(inside, element.body, name)
    if element.kind == "group":
        return inner
    return inner * (element.form if element.kind == "exp" else reciprocal(element.body))
