"""The Gibbs posterior of a finite class, in log space."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pacverify.core.errors import InputError
from pacverify.formulas.domains import UNIT, Domain
from pacverify.numeric.float64.arrays import BLOCK, Array, read
from pacverify.numeric.float64.divergence import outcome_term
from pacverify.numeric.notebook import ShownByFields

_PRIOR_TOLERANCE = 1e-6


@dataclass(frozen=True, eq=False, repr=False)
class GibbsPosterior(ShownByFields):
    """The posterior's weights, log Z, empirical risk, KL from the prior, and risk + KL/(ηn)."""

    weights: Array
    log_z: float
    risk: float
    kl: float
    objective: float


def gibbs_posterior(prior: ArrayLike, risks: ArrayLike, eta_n: float) -> GibbsPosterior:
    """The posterior with weights proportional to prior·exp(−ηn·risk). At ηn = 0 it is the prior.

    The prior must sum to 1 within 1e-6, as floats rarely do exactly, and is divided by its sum.

    >>> posterior = gibbs_posterior([0.5, 0.5], [0.2, 0.5], 2)
    >>> posterior.weights.round(6), round(posterior.kl, 10)
    (array([0.645656, 0.354344]), 0.0430530138)
    """
    masses, losses = _column(prior, "prior"), _column(risks, "risks")
    if masses.size != losses.size:
        raise InputError(f"prior has {masses.size} entries, but risks has {losses.size}")
    total = float(masses.sum(dtype=np.float64))
    if abs(total - 1) > _PRIOR_TOLERANCE:
        raise InputError(f"prior must sum to 1, but sums to {total}")
    strength = read(eta_n, "eta_n", Domain.of("[0, ∞)"))
    if strength.ndim:
        raise InputError(f"eta_n must be one number, but has the shape {strength.shape}")
    with np.errstate(all="ignore"):
        return _posterior(masses, total, losses, float(strength))


def _column(values: ArrayLike, name: str) -> NDArray[Any]:
    column = read(values, name, UNIT)
    if column.ndim != 1:
        raise InputError(f"{name} must hold one number for each predictor, but has the shape {column.shape}")
    return column


def _posterior(masses: NDArray[Any], total: float, losses: NDArray[Any], eta_n: float) -> GibbsPosterior:
    # Measured from the least risk that has prior mass, a huge ηn leaves the leading terms exact.
    least = float(losses.min(where=masses > 0, initial=1))
    weights = np.empty(masses.size)

    def blocks() -> Iterator[tuple[Array, Array, Array]]:
        """The prior, each risk's excess over the least, and the weights to fill."""
        for start in range(0, masses.size, BLOCK):
            part = slice(start, start + BLOCK)
            gaps = np.maximum(losses[part].astype(np.float64) - least, 0)
            yield masses[part].astype(np.float64), gaps, weights[part]

    shortfalls = []
    for mass, gaps, logits in blocks():
        logits[:] = np.log(mass) - eta_n * gaps
        shortfalls.append((mass * np.expm1(-eta_n * gaps)).sum())
    peak, shortfall = float(weights.max()), math.fsum(shortfalls) / total
    weights -= peak
    scaled_sum = float(np.exp(weights, out=weights).sum())
    weights /= scaled_sum
    # The logarithm of a sum near 1 needs that sum's distance from 1.
    log_sum = math.log1p(shortfall) if shortfall > -0.5 else peak + math.log(scaled_sum / total)

    mean_gaps, divergences = [], []
    for mass, gaps, weight in blocks():
        mass /= total
        log_ratio = -eta_n * gaps - log_sum
        near = abs(log_ratio) < 1
        gain = mass * np.expm1(log_ratio)
        np.copyto(weight, mass + gain, where=near)
        terms = np.where(near, outcome_term(weight, mass, -gain), weight * (log_ratio - 1) + mass)
        mean_gaps.append((weight * gaps).sum())
        divergences.append(terms.sum())
    risk, kl = min(least + math.fsum(mean_gaps), 1.0), math.fsum(divergences)
    return GibbsPosterior(weights, log_sum - eta_n * least, risk, kl, risk + kl / eta_n if eta_n else risk)
