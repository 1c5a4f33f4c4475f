"""Proof by cases. Any valid term may be split on, so choosing the term needs no proof."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from pacverify.symbolic.algebra.elementary import substitute
from pacverify.symbolic.algebra.signs import ANY, NULL, SignProof, Signs, assumed, in_case, one_sided
from pacverify.symbolic.algebra.terms import Term
from pacverify.symbolic.domain.pivots import pivots
from pacverify.symbolic.domain.regions import Narrowed, Noting, Region, substituted
from pacverify.symbolic.proof.rules import ScalarRule

_BREADTH = 4  # splits tried on one goal


def signs_there(term: Term, case: Narrowed, depth: int, strict: bool) -> SignProof:
    """The term's sign on a region whose equations have removed some variables."""
    scope = Noting(case.region)
    proof = case.region.search.signs(substitute(term, case.values, scope), case.region, depth, strict)
    return substituted(term, case.values, scope.notes, proof)


def by_cases(
    term: Term, pivot: Term, region: Region, depth: int, strict: bool, more: Sequence[Term] = ()
) -> Iterator[SignProof]:
    """The pivot is zero, positive or negative. Where it is not zero, so is each of `more` in turn."""
    signs: Signs = frozenset()
    parts = [possible := region.search.signs(pivot, region)]
    for sign in sorted(possible.signs, key=abs):
        fact = (pivot, frozenset({sign}))
        if (case := region.narrowed(*fact)) is None:
            parts.append(in_case(fact, SignProof(term, ANY, ScalarRule.IMPOSSIBLE)))
            continue
        if (case.region is region and not case.values) or len(possible.signs) == 1:
            return
        if sign and not case.values and (later := [p for p in more if not one_sided(case.region.signs(p))]):
            proof = next(by_cases(term, later[0], case.region, depth, strict, later[1:]), assumed(term, ANY))
        else:
            proof = signs_there(term, case, depth, strict)
        parts.append(in_case(fact, proof))
        signs |= parts[-1].signs
        if not one_sided(signs):
            return
    if signs:
        yield SignProof(term, signs, ScalarRule.CASES, tuple(parts), {"pivot": pivot})


def turning_points(term: Term, region: Region, depth: int, strict: bool) -> Iterator[SignProof]:
    """Cut the region where the term is zero or turns, so that each part may be monotone."""
    for pivot in pivots(term, region)[:_BREADTH] if depth > 1 else ():
        yield from by_cases(term, pivot, region, depth - 1, strict)


def closed_ends(term: Term, region: Region, depth: int, strict: bool) -> Iterator[SignProof]:
    """Treat the boundary apart, since a strict sign or a limit may need the strict inequality."""
    if depth > 1 or strict:
        weak = [f for f, signs in region.facts.items() if 0 in signs and len(signs) == 2]
        for fact in [f for f in weak if f.variables & term.variables][:1]:
            yield from by_cases(term, fact, region, depth - (not strict), strict)


def contradiction(term: Term, region: Region, depth: int, strict: bool) -> Iterator[SignProof]:
    """Where the term has the other sign, one of the facts would fail."""
    seen = region.search.sampled(term, region)
    hard = [f for f in region.facts if f.size >= term.size and f != term and f.variables & term.variables]
    # An equation that cannot be solved leaves no points to sample, so either sign may be the wrong one.
    hard = (
        hard
        if seen
        else [f for f, signs in region.facts.items() if signs == NULL and f.variables & term.variables]
    )
    for fact, wanted in itertools.product(
        hard[:-3:-1], (1, -1) if not seen else seen if len(seen) == 1 else ()
    ):
        signs, parts, rest = ANY, [assumed(fact, region.facts[fact])], region.without(fact)
        for sign in (-wanted, 0) if strict else (-wanted,):
            if rest is None or (case := rest.narrowed(term, frozenset({sign}))) is None:
                break
            proof = signs_there(fact, case, depth - 1, 0 in region.facts[fact])
            if proof.signs & region.facts[fact]:
                break
            signs -= {sign}
            parts.append(in_case((term, frozenset({sign})), proof))
            yield SignProof(term, signs, ScalarRule.CONTRADICTION, tuple(parts))
