"""The root p > r of kl(r, p) = c in float64, in the variable t = log((1 − r)/(1 − p)).

With s = 1 − r, a = c/s, u = (p − r)/r and λ = t + log(1 + u), the equation is t − (r/s) log(1 + u) = a. Its
left side is convex, and nearly linear for large t. The size of v = √(2c/(rs)) says how far p is from r.
The functions take r and s apart, so that exchanging them gives the root below r with nothing rounded.
"""

from __future__ import annotations

from collections.abc import Callable
from math import expm1, log1p, sqrt
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
Floats = TypeVar("Floats", float, Array)

SERIES_REACH = 0.04  # below this v the equation cancels too much to give t its relative accuracy
LEAST_RISK = 1e-250  # below this, u may overflow
FAR = 50.0  # past this a, e^−t is lost beside 1
_TINY, _LIFT = 2.0**-500, 2.0**400


def series(r: Floats, s: Floats, v: Floats) -> Floats:
    """λ for small v, by reversion of the Bernoulli cumulant series."""
    variance, skew = r * s, r - s
    m, k = 1 - variance, skew * (2 + variance)
    seventh = (139 - variance * (417 + variance * (15 + 139 * variance))) / 5443200
    tail = k / 540 + v * (m * m / 4320 - v * (k * m / 34020 + v * seventh))
    return v + v * v * (skew / 6 + v * (m / 36 + v * tail))


def start(r: Floats, a: Floats, sqrt: Callable[[Floats], Floats]) -> Floats:
    """−t within 2%: a Padé form, right to third order in v and with the right slope for large a."""
    v = sqrt((a + a) / r)
    w = r * v
    return -6.0 * w / (6.0 + v + w + a) - a


def step(
    r: Floats,
    s: Floats,
    a: Floats,
    minus_t: Floats,
    expm1: Callable[[Floats], Floats],
    log1p: Callable[[Floats], Floats],
) -> Floats:
    """Halley's correction to −t. One after the start gives six digits, and two give them all."""
    e, minus_odds = expm1(minus_t), -r / s
    u = e / minus_odds
    excess = minus_odds * log1p(u) - (minus_t + a)
    return excess * (1.0 + u) / (u / s + excess * (0.5 + 0.5 / e))


def _iterate(r: Array, s: Array, a: Array) -> Array:
    minus_t = start(r, a, np.sqrt)
    for _ in range(2):
        minus_t += step(r, s, a, minus_t, np.expm1, np.log1p)
    return minus_t


def lift(r: Array, c: Array) -> tuple[Array, Array, Array | float]:
    """r and c scaled out of the subnormal range where both are tiny, and the scale.

    There the equation is homogeneous to far more than 53 bits: p scales with r and c, and λ stays.
    """
    if c.min(initial=1) >= _TINY:
        return r, c, 1.0
    scale = np.where(np.maximum(r, c) < _TINY, _LIFT, 1.0)
    return r * scale, c * scale, scale


def solve(r: Array, s: Array, c: Array) -> tuple[Array, Array]:
    """t and λ, for positive r, s and c that have been lifted."""
    a = c / s
    # For large a, or where r is negligible beside c, u is known without t.
    direct = (a > FAR) | (r < LEAST_RISK)
    t = -_iterate(r, s, a)
    t[direct] = a[direct]
    rise = -s * np.expm1(-t)
    log_ratio = np.log1p(rise / r)
    if direct.any():
        log_ratio = np.where(log_ratio < np.inf, log_ratio, np.log(rise) - np.log(r))
        t = np.where(direct, a + r * (log_ratio / s), t)
    temperature = t + log_ratio
    v = np.sqrt(c) / np.sqrt(r * s / 2)
    near = np.flatnonzero(v < SERIES_REACH)
    temperature[near] = small = series(r[near], s[near], v[near])
    t[near] = r[near] * small + c[near]
    return t, temperature


def one_temperature(r: float, c: float) -> float:
    """λ, for 0 < r < 1 and c > 0."""
    s = 1.0 - r
    a = c / s
    if not (r > LEAST_RISK and LEAST_RISK < a < FAR):
        with np.errstate(all="ignore"):
            risk, complexity, _ = lift(np.array([r]), np.array([c]))
            return float(solve(risk, 1 - risk, complexity)[1][0])
    return one_root(r, s, c)[1]


def one_root(r: float, s: float, c: float) -> tuple[float, float]:
    """`solve` for floats, where r and c/s are above LEAST_RISK and c/s is below FAR."""
    a = c / s
    v = sqrt((a + a) / r)
    if v < SERIES_REACH:
        small = series(r, s, v)
        return r * small + c, small
    minus_t = start(r, a, sqrt)
    minus_t += step(r, s, a, minus_t, expm1, log1p)
    minus_t += step(r, s, a, minus_t, expm1, log1p)
    return -minus_t, log1p(-s * expm1(minus_t) / r) - minus_t
