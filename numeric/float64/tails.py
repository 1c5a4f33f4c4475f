"""The p at which a binomial tail equals δ, to a few ulp.

The tail is one mass times a sum of ratios. The mass is in Loader's saddle-point form, whose terms are small,
so that each rounding error is worth no more than a rounding of p itself.
"""

from __future__ import annotations

import math
from decimal import Context, Decimal
from functools import cache

import numpy as np

from pacverify.numeric.solvers import float_root
from pacverify.numeric.solvers.float_root import Array

_MAX_VARIANCE = 1e9  # the sum has a few standard deviations of terms; past this, Arb is quicker
_MAX_COUNT = 2.0**53
_TABULATED = 40
_STIRLING = (-1 / 1680, 1 / 1260, -1 / 360, 1 / 12)  # in 1/n², highest power first
_CELLS = 32_768  # terms that are summed at a time
_LOG_2 = math.log(2)


def tail_root(k: Array, n: Array, delta: Array) -> tuple[Array, Array]:
    """p and 1 − p with P(X ≤ k) = δ, for k < n. They are NaN where float64 cannot find them."""
    # P(X ≤ k) = δ at p just when P(X ≤ n − k − 1) = 1 − δ at 1 − p, and the smaller tail is well conditioned.
    mirrored, known = delta > 0.5, (k < n) & (n <= _MAX_COUNT)
    k, delta = np.where(mirrored, n - k - 1, k), np.where(mirrored, 1 - delta, delta)
    p, rest = np.full(k.size, np.nan), np.full(k.size, np.nan)
    none, some = known & (k == 0), known & (k > 0) & (k * (n - k) < _MAX_VARIANCE * n)
    if none.any():
        p[none], rest[none] = -np.expm1(np.log(delta[none]) / n[none]), _nth_root(delta[none], n[none])
    if some.any():
        p[some], rest[some] = _solve(k[some], n[some], delta[some])
    return np.where(mirrored, rest, p), np.where(mirrored, p, rest)


def _nth_root(x: Array, n: Array) -> Array:
    """A power of 1/n would magnify that exponent's rounding by log x."""
    mantissa, exponent = np.frexp(x)
    whole = np.trunc(exponent / n)
    return np.ldexp(np.exp2((exponent - whole * n + np.log2(mantissa)) / n), whole.astype(np.int64))


def _solve(k: Array, n: Array, delta: Array) -> tuple[Array, Array]:
    """Halley's method in the logit of p, in which log P(X ≤ k) is concave."""
    p, rest = _start(k, n, delta)
    j = n - k
    stirling = _stirling_error(n) - _stirling_error(k) - _stirling_error(j)
    scale = np.sqrt(n / (2 * np.pi * k * j))
    active = np.arange(k.size)
    for _ in range(30):
        step = _step(*(each[active] for each in (k, j, delta, p, rest, stirling, scale)))
        p[active], rest[active] = _moved(p[active], rest[active], step)
        active = active[abs(step) > 3e-6 * scale[active]]
        if not active.size:
            return p, rest
    p[active] = rest[active] = np.nan
    return p, rest


def _start(k: Array, n: Array, delta: Array) -> tuple[Array, Array]:
    """The tail is close to Φ(−√(2n·kl((k + ½)/n, p)))."""
    # The normal quantile, by Abramowitz and Stegun's 26.2.23.
    t = np.sqrt(-2 * np.log(delta))
    z = t - (2.515517 + t * (0.802853 + 0.010328 * t)) / (1 + t * (1.432788 + t * (0.189269 + 0.001308 * t)))
    cost = np.maximum(z * z / 2, 1e-12)
    half = 0.5 * (cost < 2 * (n - k))  # far out, the tail is a power of 1 − p whose exponent must be right
    r, s = (k + half) / n, (n - k - half) / n
    minus_t = -float_root.solve(r, s, cost / n)[0]
    return _consistent(r - s * np.expm1(minus_t), s * np.exp(minus_t))


def _consistent(p: Array, rest: Array) -> tuple[Array, Array]:
    """The smaller is taken as exact."""
    return np.where(p < rest, p, 1 - rest), np.where(p < rest, 1 - p, rest)


def _moved(p: Array, rest: Array, step: Array) -> tuple[Array, Array]:
    growth = np.expm1(np.clip(step, -5, 5))
    change = p * rest * (growth / (1 + p * growth))
    return _consistent(p + change, rest - change)


def _step(k: Array, j: Array, delta: Array, p: Array, rest: Array, stirling: Array, scale: Array) -> Array:
    n = k + j
    excess = np.where(p < rest, n * p - k, j - n * rest)
    total = _sum_of_ratios(k, j, rest / p)
    # j·log(n(1 − p)/j) and log δ cancel when both are large, so their powers of two are taken apart.
    ratio, power = np.frexp(n * rest / j)
    mantissa, exponent = np.frexp(delta)
    far = j * np.log(ratio) + (j * power - exponent) * _LOG_2 + np.log(total * scale / mantissa)
    near = j * np.log1p(-excess / j) + (np.log(total * scale / mantissa) - exponent * _LOG_2)
    newton = (np.where(2 * excess > j, far, near) + k * np.log1p(excess / k) + stirling) * (total / (j * p))
    bend = rest - excess + j * p / total  # the second derivative over the first
    return newton / np.clip(1 + newton * bend / 2, 0.5, 2)


def _sum_of_ratios(k: Array, j: Array, odds_against: Array) -> Array:
    """P(X ≤ k)/P(X = k), as a falling sum that ends where its terms are negligible."""
    total, term, active, done = np.zeros(k.size), np.ones(k.size), np.arange(k.size), 0
    while active.size:
        width = int(min(max(_CELLS // active.size, 8), k[active].max() - done + 1, 256 + 4 * done))
        index = np.arange(done, done + width, dtype=np.float64)
        terms = (k[active, None] - index) * odds_against[active, None] / (j[active, None] + (index + 1))
        terms[:, 0] *= term
        np.cumprod(terms, axis=1, out=terms)
        total[active] += terms.sum(axis=1)
        term, done = terms[:, -1], done + width
        going = (term > 1e-17) & (term < np.inf)
        term, active = term[going], active[going]
    return 1 + total


def _stirling_error(n: Array) -> Array:
    """log n! − log(√(2πn)(n/e)ⁿ)."""
    series = np.polyval(_STIRLING, 1 / (n * n)) / n
    return np.where(n > _TABULATED, series, _small_errors()[np.minimum(n, _TABULATED).astype(int) - 1])


@cache
def _small_errors() -> Array:
    exact = Context(40)
    half_log_two_pi = Decimal("0.91893853320467274178032973640561764")
    squares = (exact.divide(math.factorial(n) ** 2, n ** (2 * n + 1)) for n in range(1, _TABULATED + 1))
    halves = (exact.fma(exact.ln(square), Decimal("0.5"), n) for n, square in enumerate(squares, 1))
    return np.array([float(exact.subtract(half, half_log_two_pi)) for half in halves])
