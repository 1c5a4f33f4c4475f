"""ξ(n) and the exact binomial confidence bounds."""

from __future__ import annotations

from fractions import Fraction
from functools import cache

import numpy as np
from numpy.typing import NDArray

from pacverify.numeric.float64.arrays import MARGIN_ULPS, Array, blockwise, by_certified, outward, round_up
from pacverify.numeric.float64.tails import tail_root

_TABULATED = 150  # past this n, the two series below leave out less than 1e-17 of ξ
# Polynomials in 1/n, highest power first: Stirling's series, and 1 − θ for Ramanujan's θ(n).
_STIRLING = (163879 / 209018880, -571 / 2488320, -139 / 51840, 1 / 288, 1 / 12, 0)
_OFFSET = (-334144 / 492567075, -8992 / 12629925, 16 / 8505, 8 / 2835, -4 / 135, 2 / 3)
_ROOT_HALF_PI = 1.2533141373155003
_LEAST = 1e-290  # a root below this may have lost bits to underflow


@blockwise
def xi(n: Array) -> Array:
    """ξ(n) = Σₖ C(n,k) (k/n)ᵏ (1 − k/n)ⁿ⁻ᵏ: never below the true value, and at most 16 ulp above.

    >>> xi(2), round(xi(1e9), 6)
    (2.5, 39633.939646)
    """
    return xi_up(n)


def xi_up(n: Array) -> Array:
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
        values.append(outward(Fraction(numerator, denominator), 1))
    return np.array(values)


@blockwise
def binomial_upper(k: Array, n: Array, delta: Array) -> Array:
    """The largest p with P(X ≤ k) ≥ δ for X ~ Binomial(n, p): never below it, and at most 16 ulp above.

    >>> round(binomial_upper(10, 100, 0.05), 10)
    0.1637176233
    """
    return _finished("binomial_upper", round_up(tail_root(k, n, delta)[0]), k == n, k, n, delta)


@blockwise
def binomial_lower(k: Array, n: Array, delta: Array) -> Array:
    """The smallest p with P(X ≥ k) ≥ δ for X ~ Binomial(n, p): never above it, and at most 16 ulp below.

    >>> round(binomial_lower(10, 100, 0.05), 10)
    0.0552632377
    """
    p = tail_root(n - k, n, delta)[1]
    return _finished("binomial_lower", p - MARGIN_ULPS * np.spacing(np.nextafter(p, 0)), k == 0, k, n, delta)


def _finished(name: str, values: Array, trivial: NDArray[np.bool_], *inputs: Array) -> Array:
    values[trivial] = name == "binomial_upper"
    hard = ~(values > _LEAST) & ~trivial
    if hard.any():
        values[hard] = by_certified(name, *(each[hard] for each in inputs))
    return values
