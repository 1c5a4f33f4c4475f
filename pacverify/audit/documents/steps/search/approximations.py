"""An integral, an infinite sum or an optimum of a known function, in floating point, for the trials."""

from __future__ import annotations

import math
from collections.abc import Callable

from mpmath import fp

_Curve = Callable[[float], float]
_TERMS = 100
_GOLDEN = (math.sqrt(5) - 1) / 2
_GRID = [step / 2 for step in range(-24, 25)]


def _unless_too_large(curve: _Curve, otherwise: float) -> _Curve:
    def value(point: float) -> float:
        try:
            return curve(point)
        except (OverflowError, ZeroDivisionError):
            return otherwise

    return value


def _integral(curve: _Curve, low: float, high: float) -> float:
    """One that diverges gets some large value, by which two sides can still be compared."""
    return float(fp.quad(_unless_too_large(curve, 0), [low, high], maxdegree=5))


def _series(curve: _Curve, low: float, _: float) -> float:
    """The first terms, and the rest by Euler and Maclaurin's formula."""
    terms = [curve(round(low) + step) for step in range(_TERMS + 1)]
    total = math.fsum(terms[:-1])
    if abs(terms[-1]) <= 1e-15 * abs(total):
        return total
    return total + _integral(curve, round(low) + _TERMS - 0.5, math.inf) + (terms[-1] - terms[-2]) / 24


def _least(curve: _Curve, low: float, high: float) -> float:
    """The best of a grid, and then a golden-section search around it."""

    def point(place: float) -> float:
        if math.isinf(low):
            return math.sinh(place) if math.isinf(high) else high - math.exp(place)
        return low + (math.exp(place) if math.isinf(high) else (high - low) / (1 + math.exp(-place)))

    height = _unless_too_large(lambda place: curve(point(place)), math.inf)
    best = min(_GRID, key=height)
    left, right = best - 0.5, best + 0.5
    while right - left > 1e-6:
        first, second = right - _GOLDEN * (right - left), left + _GOLDEN * (right - left)
        left, right = (left, second) if height(first) < height(second) else (first, right)
    return height(left)


def _greatest(curve: _Curve, low: float, high: float) -> float:
    return -_least(lambda point: -curve(point), low, high)


METHODS: dict[str, Callable[[_Curve, float, float], float]] = {
    "integral": _integral,
    "sum": _series,
    **dict.fromkeys(("inf", "minimum"), _least),
    **dict.fromkeys(("sup", "maximum"), _greatest),
}
