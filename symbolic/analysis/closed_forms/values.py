"""A binder's value, by cases on its parameters where one formula does not serve them all."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, NamedTuple, cast

from pacverify.formulas.tree import Binder, Expr, Link, Relation, replace_part, walk
from pacverify.symbolic.algebra.obstacles import Obstacle
from pacverify.symbolic.analysis.building import (
    NeedSign,
    Unproved,
    attempt,
    got,
    is_ranged,
    mentions,
    number,
    outer_terms,
    supposing,
)
from pacverify.symbolic.analysis.closed_forms.integrals import integral_value, order_of
from pacverify.symbolic.analysis.closed_forms.optima import optimum_value
from pacverify.symbolic.analysis.closed_forms.sketches import Sketch
from pacverify.symbolic.analysis.closed_forms.sums import sum_value
from pacverify.symbolic.proof.reasoning import Reasoner
from pacverify.symbolic.proof.rules import AnalysisRule, ScalarRule
from pacverify.symbolic.proof.tree import Proof

_MAX_SPLITS = 3
_OPPOSITES: dict[Relation, Relation] = {">": "<=", "=": "!=", "<": ">="}


class Piecewise(NamedTuple):
    """The three signs of a formula: each is a case with its value, or is excluded by a proof."""

    cases: tuple[tuple[Link, Reasoner, Proof | Piecewise], ...]
    excluded: tuple[Proof, ...]


def value_of(term: Binder, reasoner: Reasoner) -> Proof | Piecewise | None:
    """A proof has the conclusion term = value, and the value is finite."""
    return _remembered(term, cast(Hashable, reasoner))


@lru_cache(maxsize=64)
def _remembered(term: Binder, reasoner: Any) -> Proof | Piecewise | None:
    return attempt(_value, term, reasoner, _MAX_SPLITS)


def in_each_case(
    value: Proof | Piecewise, reasoner: Reasoner, goal: Link, finish: Callable[[Proof, Reasoner], Proof]
) -> Proof:
    if isinstance(value, Proof):
        return finish(value, reasoner)
    cases = (supposing(link, in_each_case(part, inner, goal, finish)) for link, inner, part in value.cases)
    return Proof(ScalarRule.CASES, goal, (*value.excluded, *cases))


def _value(term: Binder, reasoner: Reasoner, splits: int) -> Proof | Piecewise:
    method = {"sum": sum_value, "prod": sum_value, "integral": integral_value}.get(term.kind, optimum_value)
    if nested := _inner_value(term, reasoner):
        return _restated(_value(nested[0], reasoner, splits), term, nested[1])
    try:
        return method(term, reasoner)
    except NeedSign as wanted:
        pivot = wanted.pivot
    if not splits:
        raise Unproved
    got(reasoner.defined(pivot))
    cases, excluded = [], []
    for sign, opposite in _OPPOSITES.items():
        if proof := reasoner.quickly(Link(pivot, opposite, number(0))):
            excluded.append(proof)
            continue
        inner = reasoner.assuming(link := Link(pivot, sign, number(0)))
        part = (
            _on_the_edge(term, pivot, inner, splits - 1) if sign == "=" else _value(term, inner, splits - 1)
        )
        cases.append((link, inner, part))
    return Piecewise(tuple(cases), tuple(excluded))


def _inner_value(term: Binder, reasoner: Reasoner) -> tuple[Binder, Proof] | None:
    """A double sum or integral with the value of the inner one put in, and the proof of that value."""
    if term.kind not in ("sum", "integral") or not any(
        is_ranged(n, "sum", "integral") for n in walk(term.body)
    ):
        return None
    if term.kind == "integral" and not attempt(_is_rising, term, reasoner):
        return None
    inner, x, body = reasoner.inside(term)
    for part in outer_terms(Link(body, "=", number(0))):
        is_inner = is_ranged(part, "sum", "integral") and mentions(part, x)
        if is_inner and isinstance(same := attempt(_value, cast(Binder, part), inner, 0), Proof):
            body = replace_part(body, part, same.conclusion.right)
            return Binder(term.kind, (x.name,), body, term.arguments), same
    return None


def _is_rising(term: Binder, reasoner: Reasoner) -> bool:
    try:
        return order_of(reasoner, *term.arguments)[0] > 0
    except NeedSign:
        return False


def _on_the_edge(term: Binder, pivot: Expr, reasoner: Reasoner, splits: int) -> Proof | Piecewise:
    """Where the pivot is 0, one of its parts has a value that can be put into the term."""
    sketch = Sketch(reasoner)
    zero = sketch.term(pivot).numerator
    for member in zero.atoms:
        rest, *weight = zero.coefficients(member)
        if len(weight) != 1 or not sketch.evident(weight[0]):
            continue
        part, value = sketch.tree(member.term), sketch.tree(-rest / weight[0])
        if member.kind == "log" and rest.is_zero:
            part, value = sketch.tree(member.argument), number(1)
        special = replace_part(term, part, value)
        if (
            special != term
            and isinstance(special, Binder)
            and (same := reasoner.quickly(Link(part, "=", value)))
        ):
            try:
                return _restated(_value(special, reasoner, splits), term, same)
            except Obstacle:
                continue
    return _value(term, reasoner, splits)


def _restated(value: Proof | Piecewise, term: Binder, same: Proof) -> Proof | Piecewise:
    if isinstance(value, Piecewise):
        cases = tuple((link, inner, _restated(part, term, same)) for link, inner, part in value.cases)
        return Piecewise(cases, value.excluded)
    conclusion = Link(term, "=", value.conclusion.right)
    return Proof(AnalysisRule.WITH_VALUE, conclusion, (same, value), {"term": same.conclusion.left})
