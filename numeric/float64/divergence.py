"""The binary KL divergence, as a sum of terms that are never negative."""

from __future__ import annotations

from math import log, log1p
from typing import Any

import numpy as np

from pacverify.numeric.float64.arrays import Array, elementwise, routine

_SERIES_REACH = 0.125
_ATANH_TAIL = 1 / np.arange(19.0, 2, -2)  # (atanh z − z)/z³ as a polynomial in z², highest power first
_LEAST_NORMAL = 2.0**-1022


@routine
def kl(q: Any, p: Any) -> Any:
    """The KL divergence between Bernoulli(q) and Bernoulli(p) in nats, within 1e-13 relative.

    >>> round(kl(0.1, 0.2), 12), kl(0, 0), kl(0.5, 1)
    (0.036690014035, 0.0, inf)
    """
    if isinstance(q, float) and isinstance(p, float) and 1e-150 < q < 1.0 and 1e-150 < p < 1.0:
        q, p = float(q), float(p)
        return _one_term(q, p, p - q) + _one_term(1.0 - q, 1.0 - p, q - p)
    return elementwise("kl", _kl, q, p)


def _one_term(q: float, p: float, difference: float) -> float:
    """`outcome_term` for floats. Its series is needed only where log1p would cancel too much."""
    z = difference / (p + q)
    if -0.02 < z < 0.02:
        w = z * z
        return z * (difference - q * w * (2 / 3 + w * (2 / 5 + w * (2 / 7 + w * (2 / 9)))))
    return difference - q * (log1p(difference / q) if z > -0.3 else log(p / q))


def _kl(q: Array, p: Array) -> Array:
    return outcome_term(q, p, p - q) + outcome_term(1 - q, 1 - p, q - p)


def outcome_term(q: Array, p: Array, difference: Array) -> Array:
    """q log(q/p) + p − q. Summed over the outcomes it is a KL divergence, and no term cancels another.

    The difference p − q comes apart, since the caller knows it better than q and p themselves tell.
    """
    ratio = p / q
    log_ratio = np.log(ratio)
    out_of_range = (ratio < _LEAST_NORMAL) | (ratio == np.inf)
    if out_of_range.any():
        log_ratio = np.where(out_of_range, np.log(p) - np.log(q), log_ratio)
    # log(p/q) = 2 atanh z, whose leading term cancels exactly.
    z = difference / (p + q)
    near = z * (difference - 2 * q * z * z * _atanh_tail(z * z))
    return np.where(q == 0, difference, np.where(abs(z) < _SERIES_REACH, near, difference - q * log_ratio))


def _atanh_tail(square: Array) -> Array:
    total = np.full_like(square, _ATANH_TAIL[0])
    for coefficient in _ATANH_TAIL[1:]:
        total *= square
        total += coefficient
    return total
