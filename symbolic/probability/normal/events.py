"""Events as forms whose value is 1 or 0. A negation is pushed down to the comparisons."""

from __future__ import annotations

from collections.abc import Iterable

from pacverify.formulas.tree import Relation
from pacverify.symbolic.probability.normal.forms import ONE, ZERO, Element, Form, named, term
from pacverify.symbolic.probability.normal.knowledge import Knowledge, Over, over

OPPOSITE: dict[Relation, Relation] = {">=": "<", ">": "<=", "=": "!=", "!=": "=", "<": ">=", "<=": ">"}
_DUAL = {"and": "or", "or": "and", "forall": "exists", "exists": "forall"}


def oriented(form: Form, relation: Relation) -> tuple[Form, Relation]:
    """The same comparison with 0, without "<" or "<="."""
    if relation in ("<", "<="):
        return -form, ">" if relation == "<" else ">="
    return form, relation


def compared(known: Knowledge, form: Form, relation: Relation) -> Form:
    """The event that a form has this relation to 0."""
    if known.holds(form, relation):
        return ONE
    if known.holds(form, OPPOSITE[relation]):
        return ZERO
    form, relation = oriented(form, relation)
    side = form.orientation if relation in ("=", "!=") else 1
    return Element("event", relation, (form * (side / form.content),)).form


def joined(name: str, events: Iterable[Form]) -> Form:
    neutral, parts = ONE if name == "and" else ZERO, set[Form]()
    for event in events:
        inner = event.element
        parts.update(inner.parts if inner and inner.is_a("event", name) else [event])
    parts.discard(neutral)
    if ONE - neutral in parts:
        return ONE - neutral
    if len(parts) < 2:
        return parts.pop() if parts else neutral
    return Element("event", name, tuple(sorted(parts, key=lambda part: part.key))).form


def negated(event: Form) -> Form:
    if (element := event.element) is None:
        return ONE - event
    name = element.name
    if element.kind == "binder":
        parts = (negated(element.body), *element.parts[1:])
        return Element("binder", _DUAL[name], parts, element.mark, element.variables, element.hints).form
    if name in _DUAL:
        return joined(_DUAL[name], map(negated, element.parts))
    for relation, opposite in OPPOSITE.items():
        if name == relation:
            form, opposite = oriented(element.body, opposite)
            return Element("event", opposite, (form,)).form
    return element.body if name == "not" else Element("event", "not", (event,)).form


def membership(point: Form, collection: Form) -> Form:
    return Element("event", "in", (point, collection)).form


def closed(kind: str, reach: Over, variables: tuple[str, ...], body: Form) -> Element:
    """A binder as it stands, with its variables numbered."""
    numbered = tuple(f"#{body.height}.{place}" for place in range(len(variables)))
    body = body.renamed(dict(zip(variables, numbered, strict=True)))
    return Element("binder", kind, (body, *reach.arguments(kind)), reach.mark, numbered, reach.hints)


def opened(known: Knowledge, binder: Element) -> Form:
    """The body, at the variables that `within` gives for its range."""
    inner = known.within(over(binder))
    return binder.body.renamed(dict(zip(binder.variables, inner.variables, strict=True)))


def mass(law: Form, variable: str) -> Form:
    return term([(Element("call", "mass", (law, named(variable))), 1)])
