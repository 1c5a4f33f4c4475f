"""Signs that are evident from the interval in which each element lies."""

from __future__ import annotations

import math
from abc import ABC
from functools import reduce

from pacverify.formulas.functions import FUNCTIONS
from pacverify.formulas.tree import Relation
from pacverify.symbolic.probability.hypotheses.extents import (
    ABOVE_ZERO,
    EVERYWHERE,
    NOT_NEGATIVE,
    UP_TO_ONE,
    Edge,
    Extent,
    exactly,
)
from pacverify.symbolic.probability.hypotheses.holding import Holding
from pacverify.symbolic.probability.normal.events import opened, oriented
from pacverify.symbolic.probability.normal.forms import ONE, Element, Form, is_event, term
from pacverify.symbolic.probability.normal.functions import common_factors, without_factors
from pacverify.symbolic.probability.normal.knowledge import over
from pacverify.symbolic.probability.normal.linear import EXTREMES, is_inhabited
from pacverify.symbolic.probability.normal.writing import comparison
from pacverify.symbolic.proof.rules import ProbabilityRule
from pacverify.symbolic.proof.tree import Proof

_MAX_CHAIN = 4  # hypotheses followed in a row, as from p < q to q < 1
Grounds = tuple[Proof, ...] | None


class Signed(Holding, ABC):
    def extent(self, form: Form) -> Extent:
        result = exactly(0)
        for monomial, c in form.terms.items():
            factors = [self.extent_of(element).raised(power) for element, power in monomial]
            result = result.plus(reduce(Extent.times, factors).scaled(c) if factors else exactly(c))
        return result

    def extent_of(self, element: Element) -> Extent:
        key, session = ("extent", element), self.session
        if key in self._remembered:
            return self._remembered[key][0]  # type: ignore[no-any-return]
        if self.reach and self.parent and element.names.isdisjoint(self.variables) and not self.reach.names:
            return self.parent.extent_of(element)
        session.budget.spend()
        self._remembered[key] = EVERYWHERE, []
        with session.noting() as used:
            extent = self._by_nature(element)
        extent = Extent(*(edge.citing(used) for edge in extent))
        self._remembered[key] = extent, []
        if element.kind != "group":
            extent = self._by_hypotheses(element, extent)
        self._remembered[key] = extent, []
        return extent

    def _by_hypotheses(self, element: Element, extent: Extent) -> Extent:
        session, bounds = self.session, []
        session.chain += 1
        try:
            truths = self.truths if session.chain > _MAX_CHAIN else self.truths_about(element.form)
            for truth in truths:
                c = truth.form.terms.get(((element, 1),))
                if c and truth.relation != "!=":
                    bounds.append((element.form - truth.form * (1 / c), c, truth))
            # Bounds by numbers go first, so that they are known when a longer chain comes back here.
            for bound, c, truth in sorted(bounds, key=lambda each: each[0].size):
                if bound.size and session.chain > _MAX_CHAIN:
                    break
                low, high = (
                    edge._replace(strict=edge.strict or truth.relation == ">").citing([truth.proof])
                    for edge in self.extent(bound)
                )
                found = (
                    Extent(low, high)
                    if truth.relation == "="
                    else Extent(low)
                    if c > 0
                    else Extent(high=high)
                )
                extent = extent.meet(found)
                self._remembered["extent", element] = extent, []
        finally:
            session.chain -= 1
        return extent

    def _by_nature(self, element: Element) -> Extent:
        kind, name = element.kind, element.name
        if is_event(element):
            return UP_TO_ONE
        if kind == "binder":
            return self._of_binder(element)
        if kind == "constant":
            return Extent(Edge(3), Edge(4)) if name == "pi" else EVERYWHERE
        if kind in ("name", "unknown", "law"):
            return EVERYWHERE
        if name in ("KL", "mass"):
            return NOT_NEGATIVE
        first = self.extent(element.body)
        if kind == "group":
            return first
        if kind in ("exp", "log"):
            start, end = (0, 1) if kind == "exp" else (1, 0)
            low = (
                Edge(end, first.above(start, True), first.low.proofs)
                if first.above(start)
                else EVERYWHERE.low
            )
            high = (
                Edge(end, first.below(start, True), first.high.proofs)
                if first.below(start)
                else EVERYWHERE.high
            )
            return Extent(low, high).meet(ABOVE_ZERO if kind == "exp" else EVERYWHERE)
        if kind == "power":
            base, exponent = element.parts
            if exponent.rational is not None:
                return first.raised(int(exponent.rational)) if abs(exponent.rational) < 100 else EVERYWHERE
            if not self.holds(base, ">="):
                return EVERYWHERE
            return (
                UP_TO_ONE
                if first.below(1) and self.holds(ONE - base, ">=") and self.holds(exponent, ">=")
                else NOT_NEGATIVE
            )
        return self._of_call(element, first)

    def _of_call(self, call: Element, first: Extent) -> Extent:
        name, parts = call.name, call.parts
        if name in ("min", "max"):
            side = 1 if name == "max" else -1
            each = [self.extent(part * side) for part in parts]
            high = max((extent.high for extent in each), key=lambda edge: (edge.value, not edge.strict))
            high = high.citing(proof for extent in each for proof in extent.high.proofs)
            return Extent(reduce(Extent.meet, each).low, high).scaled(side)
        if name == "abs":
            high = Edge(max(-first.low.value, first.high.value)).citing(first.low.proofs + first.high.proofs)
            return Extent(Edge(0), high)
        if name in ("floor", "ceil"):
            rounded = math.floor if name == "floor" else math.ceil
            low, high = (Edge(rounded(e.value), False, e.proofs) if e.is_finite else e for e in first)
            return Extent(
                low._replace(value=1)
                if name == "ceil" and first.low.value == 0 and first.low.strict
                else low,
                high,
            )
        if name in ("gamma", "factorial"):
            return ABOVE_ZERO if self.holds(parts[0] + int(name == "factorial"), ">") else EVERYWHERE
        if name == "binomial" and all(map(self.whole, parts)) and self.holds(parts[0], ">="):
            is_inside = self.holds(parts[1], ">=") and self.holds(parts[0] - parts[1], ">=")
            return Extent(Edge(int(is_inside)))
        if name not in FUNCTIONS:
            return EVERYWHERE
        values = FUNCTIONS[name].values
        return Extent(Edge(values.low, not values.low_closed), Edge(values.high, not values.high_closed))

    def _of_binder(self, binder: Element) -> Extent:
        reach, kind = over(binder), binder.name
        if reach.family == "point":
            return EVERYWHERE
        body = self.within(reach).extent(opened(self, binder))
        if kind == "E":
            return body
        if kind in EXTREMES:
            if not is_inhabited(self, reach):
                return EVERYWHERE
            low, high = body
            return Extent(
                low._replace(strict=low.strict and kind != "inf"),
                high._replace(strict=high.strict and kind != "sup"),
            )
        if not body.above(0):
            return (
                Extent(high=Edge(0, False, body.high.proofs))
                if body.below(0) and kind != "prod"
                else EVERYWHERE
            )
        if kind == "prod":
            high = Edge(1, False, body.low.proofs + body.high.proofs) if body.below(1) else EVERYWHERE.high
            return Extent(Edge(0, body.above(0, True) and reach.is_bounded, body.low.proofs), high)
        if body.above(0, True) and reach.family != "measure" and is_inhabited(self, reach):
            return Extent(body.low if kind == "sum" else Edge(0, True, body.low.proofs))
        return Extent(Edge(0, False, body.low.proofs))

    def holds(self, form: Form, relation: Relation, grant: bool = False) -> bool:
        form, relation = oriented(form, relation)
        if (value := form.rational) is not None:
            return {">=": value >= 0, ">": value > 0, "=": value == 0, "!=": value != 0}[relation]
        if self.remember((form, relation), lambda: self._evident(form, relation)):
            return True
        return grant and self.session.granting and self._granted(form, relation)

    def _evident(self, form: Form, relation: Relation) -> bool:
        with self.session.noting() as used:
            grounds = self._grounds(form, relation)
        if grounds is None:
            return False
        if grounds := (*grounds, *used):
            link = comparison(form, relation)
            same = [proof for proof in grounds if len(grounds) == 1 and _says(proof, link)]
            self.session.note(same or [Proof(ProbabilityRule.SIGNS, link, tuple(dict.fromkeys(grounds)))])
        return True

    def _grounds(self, form: Form, relation: Relation) -> Grounds:
        if relation == "=":
            return () if self.holds(form, ">=") and self.holds(form, "<=") else None
        if relation == "!=":
            return self._nonzero(form)
        strict = relation == ">"
        if (extent := self.extent(form)).above(0, strict):
            return extent.low.proofs
        if extent.below(0, not strict) or (form.single and len(form.elements) == 1 and form.element):
            return self._unequal(form, extent) if strict and extent.above(0) else None
        for truth in self.truths_about(form) if self.session.chain < 2 else self.truths:
            shared = next((m for m in truth.form.terms if m and m in form.terms), None)
            if shared is None or truth.relation == "!=":
                continue
            scale = form.terms[shared] / truth.form.terms[shared]
            if scale > 0 or truth.relation == "=":
                rest = self.extent(form - truth.form * scale)
                if rest.above(0, strict and truth.relation != ">"):
                    return (truth.proof, *rest.low.proofs)
        factors = common_factors(form) if len(form.terms) > 1 else ()
        if factors and all(
            self.holds(each, relation) for each in (term(factors), without_factors(form, factors))
        ):
            return ()
        return self._unequal(form, extent) if strict and extent.above(0) else None

    def _unequal(self, form: Form, extent: Extent) -> Grounds:
        """It is not negative, so it is positive if it is said not to be 0."""
        grounds = self._said_nonzero(form)
        return grounds and (*grounds, *extent.low.proofs)

    def _said_nonzero(self, form: Form) -> Grounds:
        unequal = (truth for truth in self.truths_about(form) if truth.relation == "!=")
        return next(((truth.proof,) for truth in unequal if form.ratio(truth.form)), None)

    def _nonzero(self, form: Form) -> Grounds:
        if self.holds(form, ">") or self.holds(form, "<"):
            return ()
        if form.single and form.element is None and (len(form.single[0]) > 1 or form.single[0][0][1] != 1):
            return () if all(p < 0 or self.holds(e.form, "!=") for e, p in form.single[0]) else None
        return self._said_nonzero(form)

    def _granted(self, form: Form, relation: Relation) -> bool:
        """A product of single quantities may be granted to be positive, unless one is known not to be."""
        if not form.single or relation == "=" or (form.single[1] < 0 and relation != "!="):
            return False
        wanted: Relation = ">=" if relation == ">=" else ">"
        with self.session.noting() as used:
            open_ = [(e, p) for e, p in form.single[0] if not self.holds(term([(e, p)]), relation)]
        for element, _ in open_:
            is_quantity = element.kind in ("name", "unknown", "binder") or element.is_a("call", "KL", "mass")
            if not is_quantity or is_event(element) or self.extent_of(element).below(0):
                return False
        grants = [comparison(e.form, ">" if p < 0 else wanted) for e, p in open_]
        self.session.note([*used, *(Proof(ProbabilityRule.GRANTED, link) for link in grants)])
        return True


def _says(proof: Proof, link: object) -> bool:
    left, relation, right = proof.conclusion
    return link in (
        proof.conclusion,
        (right, {"<": ">", "<=": ">=", ">": "<", ">=": "<="}.get(relation), left),
    )
