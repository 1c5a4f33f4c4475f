"""Signs of a polynomial that can be read off, with no search."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from flint import fmpq_poly

from pacverify.numeric.certified.precision import working_precision
from pacverify.symbolic.algebra.balls import Valuation, constant_sign
from pacverify.symbolic.algebra.signs import ANY, NULL, POSITIVE, SignProof, Signs, of_sum, one_sided, times
from pacverify.symbolic.algebra.terms import ONE, ZERO, Atom, Polynomial, Term, total
from pacverify.symbolic.domain.regions import End, Region
from pacverify.symbolic.proof.rules import ScalarRule

MAX_BOTH_ENDS = 24  # the degree up to which a polynomial is rewritten between two ends


class _Range(NamedTuple):
    """An interval that holds an atom, with the proof of that, and what is known of the other atoms."""

    low: End | None
    high: End | None
    base: Region
    premises: tuple[SignProof, ...]


def evident(term: Term, region: Region) -> Iterator[SignProof]:
    if not term.variables:
        if sign := constant_sign(term):
            yield SignProof(term, frozenset({sign}), ScalarRule.ENCLOSURE)
        return
    if (member := term.as_atom) and member.kind != "variable":
        yield _positive(member) if member.kind == "exp" else _against_pivot(member, region)
        return
    for member in _candidates(term, region):
        for span in _ranges(member, region):
            arguments = {"atom": member.term, "low": span.low, "high": span.high}
            if found := _between(*_weighted(term, member, span.low, span.high), span.base):
                signs, weighted, parts = found
                evidence = {**arguments, "coefficients": tuple(weighted)}
                yield SignProof(term, signs, ScalarRule.COEFFICIENTS, (*span.premises, *parts), evidence)
            if len(term.atoms) == 1 and len(coefficients := term.coefficients(member)) > 2:
                signs = _without_roots(coefficients, span.low, span.high)
                yield SignProof(term, signs, ScalarRule.NO_ROOTS, span.premises, arguments)


def _positive(member: Atom) -> SignProof:
    return SignProof(member.term, POSITIVE, ScalarRule.EXP_POSITIVE)


def _against_pivot(member: Atom, region: Region) -> SignProof:
    """The sign of exp(t) - 1, or of log(t)."""
    if member.kind == "exp":
        inner = region.search.signs(member.argument, region)
        return SignProof(member.term - 1, inner.signs, ScalarRule.EXP_SIGN, (inner,))
    inner = region.search.signs(member.argument - 1, region)
    return SignProof(member.term, inner.signs, ScalarRule.LOG_SIGN, (inner,))


def _candidates(term: Term, region: Region) -> list[Atom]:
    """The atoms to try as the polynomial's variable. Among independent ones, any one will do."""
    inner = [a for a in term.atoms if a.height and a.variables]
    hidden = frozenset[str]().union(*(a.variables for a in inner))
    plain = [a for a in term.atoms if a.kind == "variable" and a.name not in hidden]
    related = [a for a in plain if any(bound.value.variables for bound in region.bounds(a.name))]
    if inner:
        return [*related, inner[-1]]
    return related or [max(plain, key=lambda a: len(region.bounds(a.name)))]


def _ranges(member: Atom, region: Region) -> Iterator[_Range]:
    if member.kind == "variable":
        yield from (_Range(s.low, s.high, s.base, s.premises) for s in region.slices(member.name))
        return
    pivot, floor = (ONE, End(ZERO, 1, False)) if member.kind == "exp" else (ZERO, None)
    signs = (proof := _against_pivot(member, region)).signs
    low = floor if -1 in signs else End(pivot, 1, 0 in signs)
    premises = (_positive(member), proof) if floor and -1 in signs else (proof,)
    yield _Range(low, None if 1 in signs else End(pivot, -1, 0 in signs), region, premises)


@lru_cache(maxsize=4096)
def _weighted(term: Term, member: Atom, low: End | None, high: End | None) -> tuple[list[Term], list[int]]:
    """The term, Σ cₖxᵏ, as a sum of coefficients times weights that are positive inside the range.

    The weights are (x - low)ᵏ, or (high - x)ᵏ, or with two ends uᵏ(1 - u)ⁿ⁻ᵏ for x = low + u·(high - low).
    At a closed end only the first or the last coefficient counts, and the places of those come second.
    """
    coefficients, end = term.coefficients(member), low or high
    if end is None:
        if not all(c.is_zero for c in coefficients[1::2]):
            return [], []
        weighted, closed = coefficients, [0]
    else:
        weighted, closed = _shifted(coefficients, end.value), [0] * end.closed
        if low and high and (n := len(weighted) - 1) <= MAX_BOTH_ENDS:
            scaled = [c * (high.value - low.value) ** k for k, c in enumerate(weighted)]
            weighted = [
                total(scaled[j] * math.comb(n - j, k - j) for j in range(k + 1)) for k in range(n + 1)
            ]
            closed += [n] * high.closed
        else:
            weighted = [c * end.side**k for k, c in enumerate(weighted)]
    return weighted, closed


def _between(
    weighted: list[Term], closed: list[int], base: Region
) -> tuple[Signs, list[Term], list[SignProof]] | None:
    if not weighted:
        return None
    inside, parts = NULL, []
    for coefficient in sorted(weighted, key=lambda c: c.size):
        parts.append(base.search.signs(coefficient, base))
        inside = of_sum([inside, parts[-1].signs])
        if not one_sided(inside):
            return None
    return inside.union(*(base.signs(weighted[k]) for k in closed)), weighted, parts


def _shifted(coefficients: list[Term], origin: Term) -> list[Term]:
    """The coefficients in powers of x - origin, by Horner's rule."""
    result = list(coefficients)
    for done in range(0 if origin.is_zero else len(result) - 1):
        for k in range(len(result) - 2, done - 1, -1):
            result[k] += result[k + 1] * origin
    return result


def _without_roots(coefficients: list[Term], low: End | None, high: End | None) -> Signs:
    """A polynomial changes sign only at its real roots, which FLINT encloses rigorously."""
    polynomial: Polynomial = fmpq_poly([c.rational or 0 for c in coefficients])
    low_end, high_end = (None if end is None or end.value.variables else end.value for end in (low, high))
    signs = frozenset({1 if polynomial.leading_coefficient() > 0 else -1})
    with working_precision(256):
        for root, multiplicity in polynomial.complex_roots():
            if root.imag > 0 or root.imag < 0 or (low_end and root.real < Valuation({}).ball(low_end)):
                continue
            if not (root.imag.is_zero() and high_end and root.real > Valuation({}).ball(high_end)):
                return ANY
            signs = times(signs, frozenset({(-1) ** multiplicity}))
    return signs
