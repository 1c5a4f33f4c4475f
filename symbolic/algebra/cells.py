"""A rational point in each open cell on which some polynomials keep their signs.

This is a cylindrical decomposition without its boundaries, so it needs no algebraic numbers. Over a connected
open set on which no leading coefficient, discriminant or resultant vanishes, the real roots in the last
variable are continuous functions that never meet.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from flint import arb, fmpq, fmpq_poly

from pacverify.numeric.certified.precision import working_precision
from pacverify.symbolic.algebra.obstacles import Unsupported
from pacverify.symbolic.algebra.terms import Polynomial
from pacverify.symbolic.budget import Budget

_MAX_DEGREE = 260  # that a resultant may reach, or 30 where it has several variables left
_MAX_POLYNOMIALS = 40
Sample = tuple[fmpq, ...]


def open_cells(
    polynomials: Sequence[Polynomial], wanted: Callable[[Sample], bool], budget: Budget
) -> Iterator[Sample]:
    """The polynomials share one ring. `wanted` may rule out the cells above the first few coordinates."""
    levels: list[list[Polynomial]] = []
    pending = _irreducible(polynomials)
    for place in reversed(range(polynomials[0].context().nvars())):
        levels.insert(0, own := [each for each in pending if each.degrees()[place] > 0])
        pending = [each for each in pending if each.degrees()[place] <= 0]
        pending = _irreducible([*pending, *_projection(own, place, budget)]) if place else []

    def lifted(start: Sample) -> Iterator[Sample]:
        if len(start) == len(levels):
            yield start
            return
        curves = [_restricted(each, start) for each in levels[len(start)]]
        budget.spend(2 + sum(curve.degree() ** 2 for curve in curves) // 12)
        for value in _between_roots(curves):
            if wanted(point := (*start, value)):
                yield from lifted(point)

    return lifted(())


def _irreducible(polynomials: Sequence[Polynomial]) -> list[Polynomial]:
    factors = (factor for each in polynomials if not each.is_constant() for factor, _ in each.factor()[1])
    return list({str(monic): monic for monic in (f / f.leading_coefficient() for f in factors)}.values())


def _projection(polynomials: Sequence[Polynomial], place: int, budget: Budget) -> Iterator[Polynomial]:
    if len(polynomials) > _MAX_POLYNOMIALS:
        raise Unsupported("there are too many cells")
    for each in polynomials:
        top = each.degrees()[place]
        leading = {(*m[:place], 0, *m[place + 1 :]): c for m, c in each.terms() if m[place] == top}
        yield each.context().from_dict(leading)
    pairs = [(each, each.derivative(place)) for each in polynomials if each.degrees()[place] > 1]
    for first, second in (*pairs, *itertools.combinations(polynomials, 2)):
        degree = int(first.total_degree() * second.total_degree())
        if degree > (_MAX_DEGREE if place == 1 else 30):
            raise Unsupported("a resultant is too large")
        budget.spend(1 + degree)
        yield first.resultant(second, place)


def _restricted(polynomial: Polynomial, start: Sample) -> fmpq_poly:
    coefficients = [fmpq(0)] * (int(polynomial.degrees()[len(start)]) + 1)
    for powers, coefficient in polynomial.subs(dict(enumerate(start))).terms():
        coefficients[int(powers[len(start)])] = coefficient
    return fmpq_poly(coefficients)


def _between_roots(curves: Sequence[fmpq_poly]) -> list[fmpq]:
    factors = {str(factor): factor for curve in curves for factor, _ in curve.factor(monic=True)[1]}.values()
    for bits in (32, 256, 2048):
        with working_precision(bits):
            # FLINT gives a real root an imaginary part of exactly 0, and any other root one that is not.
            found: list[Any] = [pair for factor in factors for pair in factor.complex_roots()]
            roots = [root.real for root, _ in found if root.imag.is_zero()]
            spans = sorted((_exact(root.lower()), _exact(root.upper())) for root in roots)
        gaps = [(first[1], second[0]) for first, second in itertools.pairwise(spans)]
        if not spans:
            return [fmpq(0)]
        if all(low < high for low, high in gaps):
            inner = [_short_between(*gap) for gap in gaps]
            return [fmpq(spans[0][0].floor() - 1), *inner, fmpq(spans[-1][1].ceil() + 1)]
    raise Unsupported("two roots are too close to tell apart")


def _exact(end: arb) -> fmpq:
    mantissa, exponent = end.man_exp()
    return fmpq(2) ** int(exponent) * mantissa


def _short_between(low: fmpq, high: fmpq) -> fmpq:
    unit = fmpq(1)
    while (value := ((low / unit).floor() + 1) * unit) >= high:
        unit /= 2
    return value
