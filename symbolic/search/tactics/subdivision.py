"""Interval arithmetic on the middle of one variable's range, for a function that stays away from zero."""

from __future__ import annotations

from collections.abc import Iterator

from flint import arb, fmpq

from pacverify.numeric.certified.precision import working_precision
from pacverify.symbolic.algebra.balls import Valuation
from pacverify.symbolic.algebra.signs import POSITIVE, SignProof, in_case, one_sided
from pacverify.symbolic.algebra.terms import Term, as_term, variable
from pacverify.symbolic.domain.regions import End, Region
from pacverify.symbolic.domain.sampling import rational
from pacverify.symbolic.proof.rules import ScalarRule

_MAX_PIECES = 3000
_MIN_DEPTH = 3  # an argument by calculus reads better, so it is tried first
_MAX_TAIL_DEPTH = 4  # or else tails would be subdivided again and again
_REACHES = (4, 64, 4096)  # how far the middle extends: to this far out, or to within 1/this of an end


def subdivision(term: Term, region: Region, depth: int, strict: bool) -> Iterator[SignProof]:
    """Arb's enclosures give the sign on [a, b]. The two tails are left to the other tactics."""
    # Root isolation decides the polynomials.
    if len(term.variables) != 1 or term.is_plain or depth < _MIN_DEPTH:
        return
    (name,) = term.variables
    x = variable(name)
    for piece in region.slices(name)[:1]:
        for reach in _REACHES[: depth - _MIN_DEPTH + 1]:
            middle = _middle(piece.low, piece.high, reach)
            if middle is None or (found := _sign_on(term, name, *middle)) is None:
                return
            signs, parts = frozenset({found[0]}), list(piece.premises)
            for beyond in (as_term(middle[0]) - x, x - middle[1]):
                if tail := region.also([(beyond, POSITIVE)]):
                    proof = region.search.signs(
                        term, tail, min(depth - _MIN_DEPTH + 1, _MAX_TAIL_DEPTH), strict
                    )
                    signs |= proof.signs
                    parts.append(in_case((beyond, POSITIVE), proof))
                if not one_sided(signs):
                    break
            arguments = {"variable": x, "low": middle[0], "high": middle[1], "cuts": found[1]}
            yield SignProof(term, signs, ScalarRule.SUBDIVISION, tuple(parts), arguments)


def _middle(low: End | None, high: End | None, reach: int) -> tuple[fmpq, fmpq] | None:
    """Any choice is sound: the middle and the tails cover the line."""
    if any(end and end.value.variables for end in (low, high)):
        return None
    with working_precision(24):
        a, b = (
            end and (end.value.rational or rational(Valuation({}).ball(end.value))) for end in (low, high)
        )
    margin = fmpq(1, reach) if a is None or b is None else (b - a) / reach
    first = a + margin if a is not None else min(b or 0, 0) - fmpq(reach)
    last = b - margin if b is not None else max(a or 0, 0) + fmpq(reach)
    return (first, last) if first < last else None


def _sign_on(term: Term, name: str, low: fmpq, high: fmpq) -> tuple[int, tuple[fmpq, ...]] | None:
    """By the mean value theorem on each piece. A finite enclosure shows that the term is valid there."""
    slope, pieces, sign = term.derivative(name), [(low, high)], 0
    cuts = []
    with working_precision(128):
        for _ in range(_MAX_PIECES):
            a, b = pieces.pop()
            middle, ball = (a + b) / 2, arb(a).union(arb(b))
            centre, whole = Valuation({name: middle}), Valuation({name: ball})
            here = centre.sign(term)
            if here is None or here == -sign:
                return None
            sign, direct = here, whole.ball(term)
            through_slope = centre.ball(term) + whole.ball(slope) * (ball - middle)
            if not (direct.is_finite() and (direct * sign > 0 or through_slope * sign > 0)):
                pieces += [(a, middle), (middle, b)]
                cuts.append(middle)
            if not pieces:
                return sign, tuple(sorted(cuts))
    return None
