"""The binary KL divergence, as a sum of terms that are never negative."""

from __future__ import annotations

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
    return elementwise("kl", _kl, q, p)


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
    near = z * (difference - 2 * q * z * z * np.polyval(_ATANH_TAIL, z * z))
    return np.where(q == 0, difference, np.where(abs(z) < _SERIES_REACH, near, difference - q * log_ratio))
