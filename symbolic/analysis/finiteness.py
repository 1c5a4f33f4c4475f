"""That an infinite sum or product or an integral converges, or that an optimum is finite."""

from __future__ import annotations

from functools import partial

from pacverify.formulas.tree import Binder, Expr, Name
from pacverify.symbolic.analysis.building import (
    Unproved,
    first_of,
    formula,
    got,
    infinity,
    interior,
    need,
    number,
    relation,
)
from pacverify.symbolic.analysis.closed_forms.limits import continuity, finite_limit
from pacverify.symbolic.analysis.closed_forms.optima import OPTIMA, Landscape
from pacverify.symbolic.analysis.closed_forms.values import in_each_case, value_of
from pacverify.symbolic.analysis.estimates import certified
from pacverify.symbolic.proof.reasoning import Reasoner
from pacverify.symbolic.proof.rules import AnalysisRule
from pacverify.symbolic.proof.tree import Proof


def finite(term: Binder, reasoner: Reasoner) -> Proof:
    conclusion = relation("abs(t) < oo", t=term)

    def by_value() -> Proof:
        return in_each_case(got(value_of(term, reasoner)), reasoner, conclusion, lambda proof, _: proof)

    def by_number() -> Proof:
        certified(term)
        return Proof(AnalysisRule.BY_ENCLOSURE, conclusion)

    def by_comparison() -> Proof:
        if term.kind in OPTIMA:
            return Proof(AnalysisRule.BOUNDED, conclusion, _bounded(Landscape(term, reasoner)))
        premises = _integrable(term, reasoner) if term.kind == "integral" else _summable(term, reasoner)
        return Proof(AnalysisRule.CONVERGES, conclusion, premises)

    return first_of(by_value, by_comparison, by_number)


def _small(outer: Reasoner, inner: Reasoner, body: Expr, x: Name, end: Expr, side: int) -> Proof:
    """The body is at most a multiple of a power that can be integrated up to this end."""
    weights = ["x^2", "abs(x)^(9/8)"] if infinity(end) else ["1", "abs(x - a)^(7/8)"]
    scaled = [formula(f"f*{weight}", f=body, x=x, a=end) for weight in weights]
    return first_of(*(partial(finite_limit, outer, inner, each, x, end, side) for each in scaled))


def _summable(term: Binder, reasoner: Reasoner) -> tuple[Proof, ...]:
    """A product converges if its terms tend to 1 that quickly."""
    low, high = term.arguments
    if infinity(high) <= 0 or not reasoner.is_integer(low):
        raise Unproved
    whole, _, each = reasoner.inside(term)
    inner, x, body, _ = interior(reasoner, term)
    excess = body if term.kind == "sum" else formula("f - 1", f=body)
    return got(whole.defined(each)), _small(reasoner, inner, excess, x, high, -1)


def _integrable(term: Binder, reasoner: Reasoner) -> tuple[Proof, ...]:
    low, high = term.arguments
    order = () if infinity(low) < 0 or infinity(high) > 0 else (need(reasoner, "a <= b", a=low, b=high),)
    if infinity(low) > 0 or infinity(high) < 0:
        raise Unproved
    inner, x, body, _ = interior(reasoner, term)
    ends = (_small(reasoner, inner, body, x, end, side) for end, side in ((low, 1), (high, -1)))
    return (*order, *continuity(body, x, (inner, x)), *ends)


def _bounded(land: Landscape) -> tuple[Proof, ...]:
    def by_zero() -> tuple[Proof, ...]:
        if land.must_attain:
            raise Unproved
        return (got(land.inner.quickly(land.worse(land.body, number(0)))),)

    def by_the_ends() -> tuple[Proof, ...]:
        limits = [land.limit(place) for place in (0, 1)]
        for place, limit in enumerate(limits):
            runs = infinity(limit.conclusion.right) * land.direction
            if runs < 0 or (land.must_attain and not (runs or land.is_closed(place))):
                raise Unproved
        return (*continuity(land.body, land.x, (land.inner, land.x)), *limits)

    return (*land.premises, *first_of(by_zero, by_the_ends))
