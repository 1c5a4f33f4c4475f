"""The KL divergence between diagonal Gaussians, as a sum of terms that are never negative."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from pacverify.numeric.float64.arrays import Array, apply, checked, routine
from pacverify.numeric.float64.divergence import outcome_term

_MARGIN = 2e-14  # relative: each term errs by up to 5e-15, and so does a pairwise sum of a billion of them
_LEAST_RATIO, _MOST_RATIO = 1e-300, 1e300


@routine
def gaussian_kl(mu: ArrayLike, sigma: ArrayLike, mu0: ArrayLike, sigma0: ArrayLike) -> float:
    """KL(N(μ, σ²) ‖ N(μ₀, σ₀²)) over all coordinates: never below the true value, and within 1e-13 of it.

    The arguments are broadcast together. σ and σ₀ are standard deviations.

    >>> round(gaussian_kl([0.1, 0], 0.05, 0, 0.1), 10)
    1.1362943611
    """
    terms = apply(_terms, checked("gaussian_kl", mu, sigma, mu0, sigma0))
    with np.errstate(all="ignore"):
        total = float(np.sum(terms))
    return total and math.nextafter(total * (1 + _MARGIN), math.inf)


def _terms(mu: Array, sigma: Array, mu0: Array, sigma0: Array) -> Array:
    """With u = σ/σ₀ − 1 and z = (μ − μ₀)/σ₀, a coordinate gives (u − log(1 + u)) + u²/2 + z²/2."""
    ratio, u, z = sigma / sigma0, (sigma - sigma0) / sigma0, (mu - mu0) / sigma0
    curved = outcome_term(np.ones(1), ratio, u)
    extreme = (ratio < _LEAST_RATIO) | (ratio > _MOST_RATIO)
    if extreme.any():
        curved = np.where(extreme, u - (np.log(sigma) - np.log(sigma0)), curved)
    # The last term makes up for a square that has underflowed.
    return curved + u * (u / 2) + z * (z / 2) + np.where(mu == mu0, 0.0, 1e-323)
