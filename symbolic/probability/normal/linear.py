"""Means, sums, integrals, products and suprema of forms: constants come out, and sums are split.

Splitting E[f − g] does not need E[f] to be finite. By Richter's theorem, finitely many integrable functions
have the same integrals under some measure on finitely many points, where every piece is finite.
"""

from __future__ import annotations

from pacverify.symbolic.probability.normal.events import closed, opened
from pacverify.symbolic.probability.normal.forms import (
    INFINITY,
    ONE,
    ZERO,
    Element,
    Form,
    Monomial,
    product,
    term,
    total,
)
from pacverify.symbolic.probability.normal.functions import exp, log, power
from pacverify.symbolic.probability.normal.knowledge import Knowledge, Over, over

LINEAR = ("E", "sum", "integral")
_OPPOSITE = {"sup": "inf", "inf": "sup", "maximum": "minimum", "minimum": "maximum"}
EXTREMES = tuple(_OPPOSITE)
_MAX_WRITTEN_OUT = 4  # terms of a sum with numbers for its ends


def linear_kind(reach: Over) -> str:
    return {"law": "E", "interval": "integral", "measure": "integral"}.get(reach.family, "sum")


def is_linear(element: Element) -> bool:
    return element.is_a("binder", *LINEAR)


def width(reach: Over) -> Form:
    """How many integers, or how long an interval, if the ends are in order."""
    return reach.ends[1] - reach.ends[0] + int(reach.family == "integers")


def is_inhabited(known: Knowledge, reach: Over) -> bool:
    if reach.family not in ("integers", "interval"):
        return True
    if not reach.is_bounded:
        return is_ordered(known, reach)
    return known.holds(width(reach), ">=" if reach.mark == "[]" else ">", grant=reach.family == "integers")


def is_ordered(known: Knowledge, reach: Over) -> bool:
    if not reach.is_bounded:
        return reach.ends[0] != INFINITY and reach.ends[1] != -INFINITY
    return known.shows(width(reach), ">=") or known.holds(width(reach), ">=", grant=True)


def measure(known: Knowledge, reach: Over) -> Form:
    """The mean, sum or integral of 1."""
    if reach.family == "law":
        return ONE
    if len(reach.ends) == 2 and reach.is_bounded and known.holds(width(reach), ">=", grant=True):
        return width(reach)
    return closed(linear_kind(reach), reach, known.within(reach).variables, ONE).form


def is_total(element: Element, count: object) -> bool:
    """Whether a factor is defined whatever its variables are."""
    if element.kind != "exp" and not (isinstance(count, int) and count > 0):
        return False
    factors = (factor for part in element.parts for monomial in part.terms for factor in monomial)
    return element.kind in ("name", "unknown", "exp") and all(is_total(*factor) for factor in factors)


def split(known: Knowledge, reach: Over, body: Form) -> dict[Monomial, Form]:
    """Each monomial that must stay inside, with the factor that comes out.

    Over a range that may be empty, a factor such as 1/n may be undefined outside, and then it stays in.
    """
    variables = known.within(reach).variables
    pieces = body.varying(variables)
    factors = {f for outer in pieces.values() for monomial in outer.terms for f in monomial}
    unsafe = {element for element, count in factors if not is_total(element, count)}
    if not unsafe or is_inhabited(known, reach):
        return pieces
    return body.collected(lambda element: element in unsafe or not element.names.isdisjoint(variables))


def written_out(reach: Over) -> range | None:
    if reach.family != "integers":
        return None
    first, last = (end.rational for end in reach.ends)
    if first is None or last is None or not 0 <= last - first < _MAX_WRITTEN_OUT:
        return None
    return range(int(first), int(last) + 1) if first.denominator == last.denominator == 1 else None


def multiplied(known: Knowledge, reach: Over, body: Form) -> Form:
    """The product over a range."""
    inner = known.within(reach)
    pieces = split(known, reach, body) if reach.is_bounded else {}
    if len(pieces) != 1:
        return closed("prod", reach, inner.variables, body).form
    ((monomial, outer),) = pieces.items()
    factors = [ONE if outer == ONE else power(known, outer, measure(known, reach))]
    for element, count in monomial:
        if element.kind == "exp":
            factors.append(exp(known, known.integral(reach, element.body * count)))
        else:
            factors.append(term([(closed("prod", reach, inner.variables, element.form), count)]))
    return product(factors)


def logarithm(known: Knowledge, form: Form) -> Form:
    """The logarithm, with that of a product of positive factors as a sum."""
    result = log(known, form)
    for element in result.elements:
        inner = element.body.element if element.kind == "log" else None
        if inner and inner.is_a("binder", "prod") and (reach := over(inner)).is_bounded:
            within, body = known.within(reach), opened(known, inner)
            if (factor := result.powers_of(element).get(1)) and within.holds(body, ">", grant=True):
                result += factor * (known.integral(reach, logarithm(within, body)) - element.form)
    return result


def extreme(known: Knowledge, kind: str, reach: Over, body: Form) -> Form:
    """sup(c + a·f) is c + a·sup(f) for a > 0, and inf(f) is −sup(−f)."""
    variables = known.within(reach).variables
    if not is_inhabited(known, reach):
        return closed(kind, reach, variables, body).form
    constant = body.varying(variables).get((), ZERO)
    body -= constant
    if not body.terms:
        return constant
    shared = set.intersection(*(set(monomial) for monomial in body.terms))
    taken = [(e, p) for e, p in shared if e.names.isdisjoint(variables) and known.holds(e.form, ">")]
    side = body.orientation
    scale = body.content * side
    body *= term([(element, -count) for element, count in taken], 1 / scale)
    inner = closed(kind if side > 0 else _OPPOSITE[kind], reach, variables, body)
    return constant + term(taken, scale) * inner.form


def _nested(monomial: Monomial) -> tuple[Element, Form] | None:
    """The one mean or finite sum that is a factor, and the other factors."""
    binders = [factor for factor in monomial if is_linear(factor[0])]
    if len(binders) != 1 or binders[0][1] != 1 or not over(binders[0][0]).is_bounded:
        return None
    return binders[0][0], term(factor for factor in monomial if factor != binders[0])


def _obeys_fubini(first: Over, second: Over, body: Form) -> bool:
    """Nested means are taken to converge absolutely. With an integral, the body must be continuous.

    One sign is not enough: x/(x + y)³ and y/(x + y)³ both have infinite integrals over the unit square.
    """
    kinds = {linear_kind(first), linear_kind(second)}
    if "sum" in kinds or kinds == {"E"}:
        return True
    return kinds == {"integral"} and _is_continuous(body)


def _is_continuous(form: Form) -> bool:
    factors = (factor for monomial in form.terms for factor in monomial)
    return all(
        element.kind in ("name", "exp")
        and is_total(element, count)
        and all(map(_is_continuous, element.parts))
        for element, count in factors
    )


def exchanged(known: Knowledge, reach: Over, monomial: Monomial) -> tuple[Over, Form] | None:
    """For a monomial that holds a mean or a finite sum: its range, and its body if it stood outside."""
    inner = known.within(reach)
    if not reach.is_bounded or (found := _nested(monomial)) is None:
        return None
    binder, others = found
    second = over(binder)
    if not second.names.isdisjoint(inner.variables) or not is_inhabited(known, reach):
        return None
    if not _obeys_fubini(reach, second, others * opened(inner, binder)):
        return None
    outer = known.within(second)
    old = (*inner.variables, *inner.within(second).variables)
    new = (*outer.within(reach).variables, *outer.variables)
    return second, (others * opened(inner, binder)).renamed(dict(zip(old, new, strict=True)))


def body_over(known: Knowledge, binder: Element, reach: Over, innermost: bool = False) -> Form | None:
    """The form whose mean, sum or integral over this range the element is, if need be by an exchange."""
    if not is_linear(binder):
        return None
    own, body = over(binder), opened(known, binder)
    if own == reach and not innermost:
        return body
    found = exchanged(known, own, body.single[0]) if body.single else None
    if found and found[0] == reach:
        return known.within(reach).integral(own, found[1])
    return body if own == reach else None


def pointwise(known: Knowledge, form: Form, reach: Over, flip: int = 0) -> tuple[Form, Form]:
    """A body and a rest, such that the form is the body's mean, sum or integral, plus the rest.

    A double sum over this range is opened at its inner variable where its coefficient has the sign of `flip`.
    """
    inside, rest = [], []
    for monomial, c in form.terms.items():
        bodies = [
            (e, body) for e, p in monomial if p == 1 and (body := body_over(known, e, reach, c * flip > 0))
        ]
        if len(bodies) == 1:
            inside.append(bodies[0][1] * term((f for f in monomial if f[0] != bodies[0][0]), c))
        else:
            rest.append(term(monomial, c))
    return total(inside), total(rest)


def ranges(known: Knowledge, form: Form) -> list[Over]:
    """Those over which the form may be taken pointwise."""
    found = []
    for element in filter(is_linear, form.elements):
        found.append(own := over(element))
        body = opened(known, element)
        if body.single and (swap := exchanged(known, own, body.single[0])):
            found.append(swap[0])
    return list(dict.fromkeys(found))
