"""Proof by cases. Any valid term may be split on, so choosing the term needs no proof."""

from __future__ import annotations

from collections.abc import Iterator

from flint import fmpq

from pacverify.symbolic.algebra.elementary import substitute
from pacverify.symbolic.algebra.obstacles import Obstacle
from pacverify.symbolic.algebra.signs import ANY, NULL, Proof, Signs, one_sided
from pacverify.symbolic.algebra.solving import solve
from pacverify.symbolic.algebra.terms import ONE, ZERO, Term, as_term, variable
from pacverify.symbolic.domain.regions import Region
from pacverify.symbolic.search.tactics.views import divisors

_BREADTH = 4  # splits tried on one goal


def by_cases(term: Term, pivot: Term, region: Region, depth: int, strict: bool) -> Iterator[Proof]:
    """The pivot is zero, positive or negative."""
    signs: Signs = frozenset()
    parts = []
    for sign in sorted(possible := region.signs(pivot), key=abs):
        case = region.narrowed(pivot, frozenset({sign}))
        if case is None:
            continue
        if (case.region is region and not case.values) or len(possible) == 1:
            return
        proof = region.search.signs(substitute(term, case.values, case.region), case.region, depth, strict)
        signs |= proof.signs
        if not one_sided(signs):
            return
        parts.append(Proof(pivot, frozenset({sign}), parts=(proof,), given=True))
    if parts:
        yield Proof(term, signs, "by cases", (), tuple(parts))


def turning_points(term: Term, region: Region, depth: int, strict: bool) -> Iterator[Proof]:
    """Cut the region where the term is zero or turns, so that each part may be monotone."""
    for pivot in pivots(term, region)[:_BREADTH] if depth > 1 else ():
        yield from by_cases(term, pivot, region, depth - 1, strict)


def closed_ends(term: Term, region: Region, depth: int, strict: bool) -> Iterator[Proof]:
    """Treat the boundary apart, since a strict sign or a limit may need the strict inequality."""
    if depth > 1 or strict:
        weak = [f for f, signs in region.facts.items() if 0 in signs and len(signs) == 2]
        for fact in [f for f in weak if f.variables & term.variables][:1]:
            yield from by_cases(term, fact, region, depth - (not strict), strict)


def contradiction(term: Term, region: Region, depth: int, strict: bool) -> Iterator[Proof]:
    """Where the term has the other sign, one of the facts would fail."""
    wanted = region.search.sampled(term, region)
    hard = [f for f in region.facts if f.size > term.size and f.variables & term.variables]
    for fact in hard[-1:] if len(wanted) == 1 else ():
        signs, parts, rest = ANY, [], region.without(fact)
        for sign in (-sum(wanted), 0) if strict else (-sum(wanted),):
            if rest is None or (case := rest.narrowed(term, frozenset({sign}))) is None:
                return
            there = substitute(fact, case.values, case.region)
            proof = region.search.signs(there, case.region, depth - 1, 0 in region.facts[fact])
            if proof.signs & region.facts[fact]:
                return
            signs -= {sign}
            parts.append(Proof(term, frozenset({sign}), parts=(proof,), given=True))
            yield Proof(term, signs, "since any other case contradicts an assumption", (), tuple(parts))


def pivots(term: Term, region: Region) -> list[Term]:
    """Polynomials whose sign is not evident, and on whose zeros the term vanishes or may turn."""
    found: list[Term] = []
    for name in sorted(term.variables):
        found += _zeros(term, name, region)
    turns: list[Term] = []
    for name in sorted(term.variables):
        for divisor in divisors(term, name):
            source = (term / divisor).derivative(name) if region.evident(divisor) else divisor
            for factor, power in source.factors()[1]:
                if power % 2 and factor != term and not one_sided(region.signs(factor)):
                    turns += _usable(factor, name, region)
    for fact in region.facts:
        for name in sorted(fact.variables & term.variables):
            turns += [part for part in _usable(fact, name, region) if part != fact]
        turns += [factor for factor, _ in fact.factors()[1] if factor != fact]
    found += sorted(turns, key=lambda pivot: pivot.size)
    distinct = dict.fromkeys(factor for pivot in found for factor, power in pivot.factors()[1] if power > 0)
    return [
        p for p in distinct if not one_sided(region.signs(p)) and len(region.search.sampled(p, region)) != 1
    ]


def separator(term: Term, region: Region) -> Term | None:
    """A polynomial whose sign may tell the term's zeros apart: a factor, a line of zeros or a vertex."""
    options = [factor for factor, _ in term.factors()[1]]
    for name in sorted(term.variables):
        options += [*_usable(term, name, region), *_zeros(term, name, region)]
    return next((p for p in options if p != term and len(region.signs(p)) > 1), None)


def _zeros(term: Term, name: str, region: Region) -> Iterator[Term]:
    others = [variable(other) for other in sorted(term.variables) if other > name]
    mirrored = [image for other in others for image in (-other, ONE - other)]
    for value in (ZERO, ONE, *others, as_term(fmpq(1, 2)), -ONE, *mirrored):
        if not region.search.may_vanish(term, name, value, region):
            continue
        pivot = variable(name) - value
        try:
            case = region.narrowed(pivot, NULL) if 0 in region.signs(pivot) else None
            if case and substitute(term, case.values, case.region).is_zero:
                yield pivot
        except Obstacle:
            continue


def _usable(factor: Term, name: str, region: Region) -> list[Term]:
    """The factor if it bounds a variable; for a parabola, the line through its vertex."""
    if name not in factor.variables or any(solve(factor, v, region) for v in sorted(factor.variables)):
        return [factor]
    moving = factor.moving(name)
    if len(moving) == 1 and len(parts := factor.coefficients(moving[0])) == 3:
        return [parts[2] * moving[0].term * 2 + parts[1]]
    return []
