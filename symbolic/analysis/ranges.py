"""Bringing the sums and products of a goal to one range, by new indices and by splitting off terms."""

from __future__ import annotations

from collections.abc import Iterable

from pacverify.formulas.tree import Binary, Binder, Expr, Link, Name, Unknown, free_names, walk
from pacverify.symbolic.analysis.building import (
    Unproved,
    attempt,
    got,
    infinity,
    is_ranged,
    joined,
    need,
    outer_terms,
    over,
    plus,
    rewritten,
)
from pacverify.symbolic.analysis.closed_forms.sketches import Sketch, whole_gap
from pacverify.symbolic.analysis.closed_forms.sums import operator_of
from pacverify.symbolic.proof.reasoning import Reasoner
from pacverify.symbolic.proof.rules import AnalysisRule
from pacverify.symbolic.proof.tree import Proof

_MAX_SPLIT_OFF = 4


def accumulations(link: Link) -> list[Binder]:
    return [node for node in outer_terms(link) if isinstance(node, Binder) and is_ranged(node, "sum", "prod")]


def with_values(goal: Link, equations: Iterable[Proof]) -> Link:
    for equation in equations:
        goal = rewritten(goal, equation.conclusion.left, equation.conclusion.right)
    return goal


def from_values(goal: Link, equations: list[Proof], proof: Proof) -> Proof:
    """The goal, from a proof of `with_values`."""
    terms = tuple(equation.conclusion.left for equation in equations)
    return Proof(AnalysisRule.WITH_VALUE, goal, (*equations, proof), {"term": terms}) if equations else proof


def split_off(term: Binder, first: int, last: int, reasoner: Reasoner) -> Proof:
    """With so many of its first and last terms written apart."""
    low, high = term.arguments
    if infinity(low) or not all(infinity(end) > 0 or reasoner.is_integer(end) for end in (low, high)):
        raise Unproved
    if infinity(high) and (last or term.kind == "prod"):
        raise Unproved
    rest = over(term, plus(low, first), plus(high, -last))
    enough = (
        () if infinity(high) else (need(reasoner, "b + 1 >= a", a=rest.arguments[0], b=rest.arguments[1]),)
    )
    parts = [
        *(term.at(plus(low, j)) for j in range(first)),
        rest,
        *(term.at(plus(high, -j)) for j in range(last)),
    ]
    return Proof(AnalysisRule.SPLIT_OFF, Link(term, "=", joined(operator_of(term), parts)), enough)


def aligned(goal: Link, reasoner: Reasoner) -> Proof:
    """Each family gets a bare index. Ranges that then differ by a few terms are cut to their common part."""
    shifts = [proof for term in accumulations(goal) if (proof := attempt(_with_bare_index, term, reasoner))]
    shifted = with_values(goal, shifts)
    terms, cuts = accumulations(shifted), []
    for term in terms:
        first, last = (_excess(term, terms, place, reasoner) for place in (0, 1))
        if (first or last) and (proof := attempt(split_off, term, first, last, reasoner)):
            cuts.append(proof)
    if not (shifts or cuts):
        raise Unproved
    proof = got(reasoner.prove(with_values(shifted, cuts)))
    return from_values(goal, shifts, from_values(shifted, cuts, proof))


def _excess(term: Binder, others: list[Binder], place: int, reasoner: Reasoner) -> int:
    """How many terms it has at one end that another lacks."""
    ends = [other.arguments[place] for other in others if not infinity(other.arguments[place])]
    if infinity(own := term.arguments[place]):
        return 0
    gaps = [(whole_gap(reasoner, end, own) or 0) * (1 - 2 * place) for end in ends]
    return max(gap for gap in gaps if gap <= _MAX_SPLIT_OFF)


def _with_bare_index(term: Binder, reasoner: Reasoner) -> Proof:
    """Σ a[k + c] and Σ a[c − k] as sums of a[k]."""
    members = [node for node in walk(term.body) if isinstance(node, Unknown)]
    indices = {part for node in members for part in node.arguments if term.variable in free_names(part)}
    if len(indices) != 1 or Name(term.variable) in indices:
        raise Unproved
    inner, k = reasoner.fresh(term.variable, integer=True)
    sketch = Sketch(inner, k)
    index = sketch.term(Binder("sum", term.variables, indices.pop()).at(k))
    step = index.derivative(k.name).rational
    if step not in (1, -1) or sketch.moves(offset := index - sketch.term(k) * step):
        raise Unproved
    shift, (low, high) = sketch.tree(offset), term.arguments
    if (
        not (reasoner.is_integer(shift) and reasoner.defined(shift))
        or infinity(low)
        or (infinity(high) and step < 0)
    ):
        raise Unproved

    def moved(end: Expr) -> Expr:
        return end if infinity(end) else reasoner.simplified(Binary("+" if step > 0 else "-", shift, end))

    old = Binary("-", k, shift) if step > 0 else Binary("-", shift, k)
    new = Binder(term.kind, (k.name,), term.at(old), (moved(low), moved(high))[:: int(step.p)])
    return Proof(
        AnalysisRule.NEW_INDEX, Link(term, "=", new), (), {"index": Link(Name(term.variable), "=", old)}
    )
