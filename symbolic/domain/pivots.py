"""Where to cut a region, and what to divide a term by. These are only suggestions."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from flint import fmpq

from pacverify.symbolic.algebra.elementary import substitute
from pacverify.symbolic.algebra.obstacles import Obstacle
from pacverify.symbolic.algebra.signs import NULL, one_sided
from pacverify.symbolic.algebra.solving import solve
from pacverify.symbolic.algebra.terms import ONE, ZERO, Term, as_term, product, variable
from pacverify.symbolic.domain.regions import Region


def divisors(term: Term, name: str) -> list[Term]:
    """Dividing by a logarithm's coefficient lets one derivative remove it; so for an exponential's."""
    moving = term.moving(name)
    logs = [a for a in moving if a.kind == "log"]
    found = [term.coefficients(member)[-1] for member in logs] + [ONE]
    if not logs and any(a.kind == "exp" for a in moving):
        for member in moving:
            parts = term.coefficients(member)
            found.append(parts[-1])
            if member.kind == "exp":
                found += [parts[0], parts[-1] * member.term ** (len(parts) - 1)]
    trimmed = (product(f**k for f, k in term.factors()[1] if name in f.variables) for term in found)
    return list(dict.fromkeys(trimmed))


def difficulty(term: Term) -> tuple[int, int]:
    """Of the hardest factor above the line: its logarithms and exponentials, and its size."""
    factors = [factor for factor, power in term.factors()[1] if power > 0 and len(factor.top) > 1]
    return max(((sum(a.height for a in f.atoms if a.variables), f.size) for f in factors), default=(0, 0))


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
    for name in sorted(term.variables):
        for first, second in itertools.pairwise(region.slices(name)):  # bounds that are in no fixed order
            ends = ((first.low, second.low), (first.high, second.high))
            turns += [a.value - b.value for a, b in ends if a and b and a != b]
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


def likely_values(term: Term, name: str) -> list[Term]:
    """For a variable, at which a term often vanishes."""
    others = [variable(other) for other in sorted(term.variables - {name})]
    mirrored = [image for other in others for image in (-other, ONE - other)]
    return [ZERO, ONE, *others, as_term(fmpq(1, 2)), -ONE, *mirrored]


def _zeros(term: Term, name: str, region: Region) -> Iterator[Term]:
    for value in likely_values(term, name):
        if any(other < name for other in value.variables) or not region.search.may_vanish(
            term, name, value, region
        ):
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
