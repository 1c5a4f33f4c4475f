"""What a range says of its points, and what a hypothesis says of the insides of its terms."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple, cast

from pacverify.formulas.random_terms import COMPARISONS, indicator
from pacverify.formulas.tree import Link, Relation, fresh_name
from pacverify.symbolic.claims.statement import General
from pacverify.symbolic.probability.normal import events, reading
from pacverify.symbolic.probability.normal.forms import INFINITY, ONE, ZERO, Element, Form, is_event, named
from pacverify.symbolic.probability.normal.knowledge import Over, over
from pacverify.symbolic.probability.normal.writing import comparison, event_tree, number


class ForAll(NamedTuple):
    general: General
    whole: frozenset[str]  # its variables that are integers


def conditions_of(reach: Over, points: Iterable[Form]) -> Iterator[tuple[Form, Relation]]:
    """What it means for a point to lie in a range. For integers, it must also be whole."""
    point, *others = points
    if reach.family in ("integers", "interval"):
        marks = "[]" if reach.family == "integers" else reach.mark or "()"
        for end, side, mark in zip(reach.ends, (1, -1), marks, strict=True):
            if end != INFINITY * -side:
                yield (point - end) * side, ">=" if mark in "[]" else ">"
    elif reach.family in ("set", "measure") and not reading.is_unsaid(reach):
        if others:
            point = Element("call", "tuple", (point, *others)).form
        yield events.membership(point, reach.ends[0]) - 1, "="
    elif (
        reach.family == "law" and (law := reach.ends[0].element) and law.is_a("law", "Bernoulli", "Binomial")
    ):
        yield point, ">="
        yield (ONE if law.name == "Bernoulli" else law.body) - point, ">="


def parts_of(form: Form, relation: Relation) -> Iterator[tuple[Form, Relation] | ForAll]:
    """What a hypothesis says of the insides of its terms."""
    for element in form.elements:
        powers = form.powers_of(element)
        if relation == "=" and powers.keys() <= {0, 1, 2} and 2 in powers:
            yield from _between_roots(element, *(powers.get(k, ZERO).rational for k in (2, 1, 0)))
        c = powers[1].rational if powers.keys() <= {0, 1} else None
        if c is None or relation == "!=":
            continue
        rest = form - element.form * c
        if is_event(element) and relation == "=" and rest.rational in (0, -c):
            yield from _parts_of_event(element.form if rest.terms else events.negated(element.form))
        elif relation == "=":
            continue
        elif element.is_a("call", "max" if c < 0 else "min"):
            yield from ((rest + part * c, relation) for part in element.parts)
        elif element.is_a("call", "abs") and c < 0:
            yield from ((rest + element.body * side, relation) for side in (c, -c))
        elif element.is_a("binder", *(("sup", "maximum") if c < 0 else ("inf", "minimum"))):
            names, body = _freed(element, rest.names)
            yield _for_all(element, names, comparison(rest + body * c, relation))


def _between_roots(
    element: Element, a: Fraction | None, b: Fraction | None, c: Fraction | None
) -> Iterator[tuple[Form, Relation]]:
    """X ∈ {0, 1} is stated as a quadratic equation, and gives 0 ≤ X ≤ 1."""
    if a and b is not None and c is not None and (square := (b * b - 4 * a * c) / (4 * a * a)) >= 0:
        radius = Fraction(math.isqrt(square.numerator), math.isqrt(square.denominator))
        if radius**2 == square:
            yield from (((element.form + b / (2 * a)) * side + radius, ">=") for side in (1, -1))


def _parts_of_event(event: Form) -> Iterator[tuple[Form, Relation] | ForAll]:
    if (element := event.element) is None:
        return
    if element.is_a("event", *COMPARISONS):
        yield element.body, cast(Relation, element.name)
    elif element.is_a("event", "and"):
        yield from ((part - 1, "=") for part in element.parts)
    elif element.is_a("binder", "forall"):
        names, body = _freed(element, frozenset())
        # "For all x with p, q" is "for all x, not p or q".
        is_guarded = body.element and body.element.is_a("event", "or")
        *others, last = sorted(body.elements[0].parts, key=lambda part: part.size) if is_guarded else [body]
        yield _for_all(
            element, names, _happening(last), *(_happening(events.negated(each)) for each in others)
        )


def _happening(event: Form) -> Link:
    element = event.element
    if element and element.is_a("event", *COMPARISONS):
        return comparison(element.body, cast(Relation, element.name))
    return Link(indicator(event_tree(event)), "=", number(1))


def _freed(binder: Element, taken: frozenset[str]) -> tuple[tuple[str, ...], Form]:
    names: tuple[str, ...] = ()
    for hint in binder.hints:
        names += (fresh_name(hint, {*taken, *binder.names, *names}),)
    return names, binder.body.renamed(dict(zip(binder.variables, names, strict=True)))


def _for_all(binder: Element, names: tuple[str, ...], link: Link, *guards: Link) -> ForAll:
    reach = over(binder)
    guards = (*(comparison(*each) for each in conditions_of(reach, map(named, names))), *guards)
    return ForAll(General(names, link, guards), frozenset(names if reach.family == "integers" else ()))
