"""Two terms of one kind compared through their bodies, and a supremum compared with one of its values."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from pacverify.formulas.tree import Relation, substitute
from pacverify.symbolic.probability.hypotheses.schemas import sockets
from pacverify.symbolic.probability.hypotheses.setting import Setting
from pacverify.symbolic.probability.hypotheses.unpacking import conditions_of
from pacverify.symbolic.probability.normal.events import opened
from pacverify.symbolic.probability.normal.forms import INFINITY, ONE, Element, Form, is_event, named
from pacverify.symbolic.probability.normal.knowledge import over
from pacverify.symbolic.probability.normal.linear import EXTREMES, is_inhabited, is_linear
from pacverify.symbolic.probability.normal.reading import is_unsaid
from pacverify.symbolic.probability.normal.writing import tree
from pacverify.symbolic.probability.theorems.scene import Conclusion, NamedTheorem, Scene
from pacverify.symbolic.proof.rules import ProbabilityRule

_MAX_POINTS = 6


def _unknowns(element: Element) -> set[str]:
    return {each.name for each in element.walk() if each.kind == "unknown"}


def _pairs(scene: Scene) -> Iterator[tuple[Any, ...]]:
    """Two means in the goal itself are better taken pointwise together, so they are left out."""
    goal = scene.goal
    for first in scene.elements:
        for second in scene.near if first.kind == "binder" and not is_event(first) else ():
            if (
                first == second
                or first.name != second.name
                or second.kind != "binder"
                or over(first) != over(second)
            ):
                continue
            are_events = all(each.body.element and is_event(each.body.element) for each in (first, second))
            are_apart = all(
                each in goal.elements and goal.powers_of(each).keys() <= {0, 1} for each in (first, second)
            )
            if is_linear(first) and (
                are_apart
                or not (are_events or second in scene.elements or _unknowns(first) == _unknowns(second))
            ):
                continue
            is_above = goal.terms.get(((first, 1),), 0)
            yield from [(first, second, ">=")] * (is_above >= 0) + [(first, second, "<=")] * (is_above <= 0)


def compared(setting: Setting, first: Element, second: Element, relation: Relation) -> Conclusion | None:
    reach, side = over(first), 1 if relation == ">=" else -1
    inner, bodies = setting.within(reach), [opened(setting, first), opened(setting, second)]
    larger, smaller = bodies[::side]
    if reach.family == "point" or (first.name == "prod" and not inner.shows(smaller, ">=")):
        return None
    is_plain = is_linear(first) and not any(map(is_event, (larger - smaller).elements))
    if not (inner.shows if is_plain else inner.derives)(larger - smaller, ">="):
        return None
    return Conclusion(first.form, relation, second.form, {"variables": ", ".join(inner.variables)})


def points_for(setting: Setting, binder: Element, around: list[Form]) -> list[Form]:
    """What stands elsewhere as the binder's variable does, the variables in force, and the ends."""
    reach = over(binder)
    variable = named(setting.within(reach).variables[0])
    places = [socket for socket, values in sockets(opened(setting, binder)).items() if variable in values]
    found = [value for form in around for socket in places for value in sockets(form).get(socket, ())]
    found += map(named, (*setting.introduced, *(hint for hint in binder.hints if hint in setting.names)))
    if len(reach.ends) == 2:
        found += [end for end in reach.ends if end not in (INFINITY, -INFINITY)]
        found += [named(name) for form in around[:1] for name in sorted(form.names - binder.names)]
    return list(dict.fromkeys(found))[:_MAX_POINTS] if reach.arity == 1 else []


def value_at(setting: Setting, binder: Element, point: Form) -> Form | None:
    """The body at a point, if that is shown to be in the range."""
    reach = over(binder)
    if reach.family == "integers" and not setting.whole(point):
        return None
    is_inside = all(setting.shows(*each) for each in conditions_of(reach, [point]))
    if binder.name == "sum" and is_unsaid(reach):
        return None
    if reach.family == "set" and not is_event(binder):
        is_inside = (
            point.element is not None if is_unsaid(reach) else is_inside or _is_drawn(setting, binder, point)
        )
    if not is_inside:
        return None
    value = substitute(tree(opened(setting, binder)), {setting.within(reach).variables[0]: tree(point)})
    return setting.form(value) if is_event(binder) or setting.defines(value) else None


def _is_drawn(setting: Setting, binder: Element, point: Form) -> bool:
    """Whether the point is drawn from a law, and the binder's set is the space that the laws are on."""
    frame: Setting | None = setting
    while frame:
        if frame.reach and frame.reach.family == "law" and named(frame.variables[0]) == point:
            return frame.reach.hints == binder.hints and setting.carries(over(binder))
        frame = frame.parent
    return False


def _values(scene: Scene) -> Iterator[tuple[Any, ...]]:
    around = [scene.goal, *(truth.form for truth in scene.truths)]
    for binder in scene.near:
        is_term = binder.is_a("binder", "sum") and binder.body != ONE
        if binder.is_a("binder", *EXTREMES) or is_term:
            yield from ((binder, point) for point in points_for(scene.setting, binder, around))


def one_value(setting: Setting, binder: Element, point: Form) -> Conclusion | None:
    """A sum of terms that are not negative bounds each of them, as a supremum does."""
    if binder.name == "sum" and not setting.within(over(binder)).holds(opened(setting, binder), ">="):
        return None
    if not is_inhabited(setting, over(binder)) or (value := value_at(setting, binder, point)) is None:
        return None
    return Conclusion(binder.form, "<=" if binder.name in ("inf", "minimum") else ">=", value)


def values_of(element: Element) -> tuple[Form, ...]:
    return (element.body, -element.body) if element.name == "abs" else element.parts


def _choices(scene: Scene) -> Iterator[tuple[Any, ...]]:
    chosen = (e for e in scene.elements if e.is_a("call", "abs", "max", "min") and e.height)
    return ((element, value) for element in chosen for value in values_of(element))


def one_choice(_: Setting, element: Element, value: Form) -> Conclusion:
    return Conclusion(element.form, "<=" if element.name == "min" else ">=", value)


THEOREMS = (
    NamedTheorem(ProbabilityRule.PARTS, _choices, one_choice),
    NamedTheorem(ProbabilityRule.POINTWISE, _pairs, compared),
    NamedTheorem(ProbabilityRule.EXTREME, _values, one_value),
)
