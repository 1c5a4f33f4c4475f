"""Putting a bound, or an equal, in the place of one element of a form, at any depth."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pacverify.formulas.functions import FUNCTIONS
from pacverify.symbolic.algebra.obstacles import Unsupported
from pacverify.symbolic.probability.hypotheses.session import Truth
from pacverify.symbolic.probability.hypotheses.setting import Setting
from pacverify.symbolic.probability.normal.events import opened
from pacverify.symbolic.probability.normal.forms import (
    ONE,
    ZERO,
    Element,
    Exponent,
    Form,
    is_event,
    term,
    total,
)
from pacverify.symbolic.probability.normal.functions import divide, raised
from pacverify.symbolic.probability.normal.knowledge import over
from pacverify.symbolic.probability.normal.reading import rebuilt
from pacverify.symbolic.probability.normal.writing import tree
from pacverify.symbolic.proof.tree import Proof

_MAX_DEPTH = 5
_CRUDE = 5  # what it costs to bound a term by a mere number


class Replacement(NamedTuple):
    """`form` is above the old one if `side` is 1, below it if -1, and equal to it if 0."""

    form: Form
    side: int
    premises: tuple[Proof, ...]
    element: Element
    strict: bool = False
    cost: float = 0


def replacements(
    setting: Setting, form: Form, side: int, truths: Sequence[Truth], depth: int = 0
) -> list[Replacement]:
    """Those on this side of the form, or equal to it."""
    found = []
    for element in form.elements:
        if element.names or element.height:
            powers = form.powers_of(element)
            with setting.session.noting():
                directions = {0, *(side * trend for trend, _ in _trends(setting, element, powers) if side)}
            for direction in sorted(directions - {0}) or [0]:
                for bound in _bounds(setting, element, direction, truths, depth):
                    setting.session.budget.spend(3)
                    with setting.session.noting() as used:
                        try:
                            new = _put(setting, element, powers, bound, side)
                        except Unsupported:
                            continue
                        strict = bound.strict and powers.keys() <= {0, 1}
                        strict = strict and setting.holds(powers[1] * side * bound.side, ">")
                    if new != form:
                        found.append(
                            Replacement(
                                new,
                                side * abs(bound.side),
                                (*bound.premises, *used),
                                element,
                                strict,
                                bound.cost,
                            )
                        )
    return found


def _sign(setting: Setting, form: Form) -> int:
    for side in (1, -1):
        if setting.holds(form * side, ">="):
            return side
    if len(form.terms) > 1:
        return next(
            (side for side in (1, -1) if len(form.terms) <= 4 and setting.shows(form * side, ">=")), 0
        )
    return next((side for side in (1, -1) if setting.holds(form * side, ">=", grant=True)), 0)


def _trends(
    setting: Setting, element: Element, powers: dict[Exponent, Form]
) -> Iterator[tuple[int, tuple[Exponent, Form]]]:
    """The pieces c·element^p of a form, each with 1 if it rises with the element, or -1 if it falls."""
    for power, coefficient in powers.items():
        if power == 0 or (power != 1 and not setting.holds(element.form, ">=")):
            continue
        is_whole = _sign(setting, coefficient) != 0
        for piece in [coefficient] if is_whole else [term(*each) for each in coefficient.terms.items()]:
            if sign := _sign(setting, piece):
                yield sign if power > 0 else -sign, (power, piece)


def _put(
    setting: Setting, element: Element, powers: dict[Exponent, Form], bound: Replacement, side: int
) -> Form:
    whole = total(coefficient * term([(element, power)]) for power, coefficient in powers.items())
    if bound.side == 0:
        return total(
            coefficient * raised(setting, bound.form, power) for power, coefficient in powers.items()
        )
    for trend, (power, piece) in _trends(setting, element, powers):
        if trend * bound.side == side:
            is_safe = power == 1 or bound.side > 0 or setting.shows(bound.form, ">" if power < 0 else ">=")
            if is_safe:
                whole += piece * (raised(setting, bound.form, power) - term([(element, power)]))
    return whole


def _bounds(
    setting: Setting, element: Element, side: int, truths: Sequence[Truth], depth: int
) -> list[Replacement]:
    found = [each for truth in truths if (each := _solved(setting, element, truth, side, depth))]
    if depth >= _MAX_DEPTH:
        return found
    if element.kind == "binder":
        return found + (
            setting.once(("inside", element, side), _lifted, setting, element, side, (), depth) or []
        )
    return found + _lifted(setting, element, side, truths, depth)


def _solved(setting: Setting, element: Element, truth: Truth, side: int, depth: int) -> Replacement | None:
    """The bound that a truth gives, if the element stands in it to the first power."""
    if element not in truth.form.elements or truth.relation == "!=":
        return None
    powers, is_equation = truth.form.powers_of(element), truth.relation == "="
    if not powers.keys() <= {0, 1} or not (side or is_equation):
        return None
    slope, rest = powers[1], powers.get(0, ZERO)
    is_crude = not is_equation and slope.size + rest.size == 0
    is_plain = not any(each.height or each.kind in ("unknown", "call") for each in truth.form.walk())
    # The prover for real variables makes better use of these, unless a factor's sign must be granted.
    is_plain = is_plain and not setting.session.granting
    if (is_crude and element.kind == "name") or (
        not is_equation and depth == 0 and (is_plain or (is_crude and not element.height))
    ):
        return None
    with setting.session.noting() as used:
        if not setting.holds(
            slope * -side if side and not is_equation else slope, "!=" if is_equation else ">", grant=True
        ):
            return None
    bound = divide(-rest, slope)
    cost = _CRUDE * (is_crude and not element.height) + 2 * (element.kind == "name" and bound.size > 1)
    return Replacement(
        bound, 0 if is_equation else side, (truth.proof, *used), element, truth.relation == ">", cost
    )


def _trend(setting: Setting, element: Element, place: int) -> int:
    """1 if the element never falls as this part grows, and -1 if it never rises."""
    if element.kind == "binder":
        return int(over(element).family != "point")
    if element.kind in ("exp", "log", "group") or element.is_a("event", ">=", ">", "and", "or"):
        return 1
    if element.kind == "call" and element.name in FUNCTIONS:
        parameters = FUNCTIONS[element.name].parameters
        return parameters[min(place, len(parameters) - 1)].trend
    if element.kind == "unknown" and len(element.parts) == 1:
        return int(f"increasing:{element.name}" in setting.session.hints)
    return 0


def _lifted(
    setting: Setting, element: Element, side: int, truths: Sequence[Truth], depth: int
) -> list[Replacement]:
    found = []
    for place, part in enumerate(element.parts[:1] if element.variables else element.parts):
        inner, trend = setting, _trend(setting, element, place)
        if element.variables:
            inner, part = setting.within(over(element)), opened(setting, element)
            truths = inner.all_about(part, with_theorems=bool(side))
        for change in replacements(inner, part, side * trend, truths, depth + 1):
            with setting.session.noting() as used:
                try:
                    new = _changed(setting, inner, element, place, change)
                except Unsupported:
                    continue
            if new is not None:
                detour = 2 * (bool(element.variables) and change.premises[0].rule.cited)
                found.append(
                    Replacement(
                        new,
                        change.side * trend,
                        (*change.premises, *used),
                        element,
                        cost=change.cost + detour,
                    )
                )
    return found


def _changed(
    setting: Setting, inner: Setting, element: Element, place: int, change: Replacement
) -> Form | None:
    """The element with one part changed, if that is defined and keeps the order."""
    part = change.form
    holds_events = element.is_a("binder", "forall", "exists") or element.is_a("event", "and", "or", "not")
    if holds_events and not (part in (ZERO, ONE) or (part.element and is_event(part.element))):
        return None
    if element.kind == "log" and change.side < 0 and not setting.shows(part, ">"):
        return None
    is_product = element.is_a("binder", "prod") and change.side
    if is_product and not inner.shows(part if change.side < 0 else opened(setting, element), ">="):
        return None
    if element.kind == "call" and change.side:
        parts = [*element.parts[:place], part, *element.parts[place + 1 :]]
        if not setting.defines(tree(element.with_parts(parts).form)):
            return None
    return rebuilt(setting, element, place, part)
