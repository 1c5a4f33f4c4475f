"""ξ(n) and the exact binomial confidence bounds."""

from __future__ import annotations

import math
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pacverify import numeric
from pacverify.numeric.float64.arrays import Array, checked, elementwise, refuse, round_up, routine

_TABULATED = 150  # past this n, the two series below leave out less than 1e-17 of ξ
# Polynomials in 1/n, highest power first: Stirling's series, and 1 − θ for Ramanujan's θ(n).
_STIRLING = (163879 / 209018880, -571 / 2488320, -139 / 51840, 1 / 288, 1 / 12, 0)
_OFFSET = (-334144 / 492567075, -8992 / 12629925, 16 / 8505, 8 / 2835, -4 / 135, 2 / 3)
_ROOT_HALF_PI = 1.2533141373155003


@routine
def xi(n: Any) -> Any:
    """ξ(n) = Σₖ C(n,k) (k/n)ᵏ (1 − k/n)ⁿ⁻ᵏ: never below the true value, and at most 16 ulp above.

    >>> xi(2), round(xi(1e9), 6)
    (2.5, 39633.939646)
    """
    return elementwise("xi", _xi, n)


def _xi(n: Array) -> Array:
    """ξ(n) = 1 + n! eⁿ/(2nⁿ) − θ(n)."""
    leading = _ROOT_HALF_PI * np.sqrt(n)
    values = round_up(leading + (leading * np.polyval(_STIRLING, 1 / n) + np.polyval(_OFFSET, 1 / n)))
    small = n <= _TABULATED
    if small.any():
        values[small] = _small_xi()[n[small].astype(int) - 1]
    return values


@cache
def _small_xi() -> Array:
    """ξ(1), ξ(2), … from the exact sum Σⱼ n!/((n − j)! nʲ)."""
    values = []
    for n in range(1, _TABULATED + 1):
        numerator = denominator = 1
        for factor in range(1, n + 1):
            denominator *= n
            numerator = denominator + factor * numerator
        values.append(_outward(Fraction(numerator, denominator), 1))
    return np.array(values)


@routine
def binomial_upper(k: Any, n: Any, delta: Any) -> Any:
    """The largest p with P(X ≤ k) ≥ δ for X ~ Binomial(n, p), rounded up.

    Each distinct input goes through the certified path, which is far slower than the other functions here.

    >>> round(binomial_upper(10, 100, 0.05), 10)
    0.1637176233
    """
    return _confidence_bound(1, k, n, delta)


@routine
def binomial_lower(k: Any, n: Any, delta: Any) -> Any:
    """The smallest p with P(X ≥ k) ≥ δ for X ~ Binomial(n, p), rounded down.

    Each distinct input goes through the certified path, which is far slower than the other functions here.

    >>> round(binomial_lower(10, 100, 0.05), 10)
    0.0552632377
    """
    return _confidence_bound(-1, k, n, delta)


def _confidence_bound(direction: int, *arguments: ArrayLike) -> Any:
    """A binomial tail in float64 loses too many digits for 16 ulp, so Arb sums it."""
    name = "binomial_upper" if direction > 0 else "binomial_lower"
    k, n, delta = np.broadcast_arrays(*checked(name, *arguments))
    if (k > n).any():
        refuse("k", "at most n", k, k > n)

    @cache
    def bound(*inputs: float) -> float:
        enclosure = getattr(numeric, name)(*inputs, digits=18, rounding="up" if direction > 0 else "down")
        return _outward(enclosure.value, direction)

    values = map(bound, map(int, k.flat), map(int, n.flat), map(float, delta.flat))
    results = np.fromiter(values, np.float64, k.size).reshape(k.shape)
    return results if results.ndim else float(results)


def _outward(exact: Fraction | Decimal, direction: int) -> float:
    nearest = float(exact)
    inside = Fraction(nearest) < exact if direction > 0 else Fraction(nearest) > exact
    return math.nextafter(nearest, direction * math.inf) if inside else nearest
