"""The certificates. Each is capped at 1, is never below its true value, and is at most 16 ulp above it."""

from __future__ import annotations

import math
from types import ModuleType
from typing import Any

import numpy as np

from pacverify.numeric.float64 import catoni, inverse
from pacverify.numeric.float64.arrays import (
    Array,
    blockwise,
    elementwise,
    plain_numbers,
    round_up,
    routine,
    unrepeated,
)
from pacverify.numeric.solvers.float_root import Floats

_HUGE = 1e300


def _complexity(kl: Floats, n: Floats, delta: Floats, library: ModuleType = np) -> Floats:
    """C = (kl + log(2√n/δ))/n. The quotient inside the logarithm could overflow."""
    confidence: Floats = library.log(2 * library.sqrt(n)) - library.log(delta)
    return (kl + confidence) / n


@routine
def pac_bayes_kl(risk: Any, kl: Any, n: Any, delta: Any) -> Any:
    """The PAC-Bayes-kl certificate, kl_inverse(risk, C) with C = (kl + log(2√n/δ))/n.

    >>> round(pac_bayes_kl(0.1, 5, 1000, 0.05), 10)
    0.1531096282
    """
    if plain_numbers(risk, kl, n, delta) and 0 <= kl < _HUGE and 1 <= n < _HUGE and 0 < delta < 1:
        return inverse.kl_inverse(risk, _complexity(kl, n, delta, math))
    return elementwise("pac_bayes_kl", _kl, risk, kl, n, delta)


def _kl(risk: Array, kl: Array, n: Array, delta: Array) -> Array:
    return inverse.upper(risk, _complexity(kl, n, delta))


@blockwise
def pac_bayes_sqrt(risk: Array, kl: Array, n: Array, delta: Array) -> Array:
    """The square-root certificate, risk + √(C/2).

    >>> round(pac_bayes_sqrt(0.1, 5, 1000, 0.05), 10)
    0.1779190512
    """
    return round_up(risk + np.sqrt(_complexity(kl, n, delta) / 2))


@blockwise
def pac_bayes_quadratic(risk: Array, kl: Array, n: Array, delta: Array) -> Array:
    """The quadratic certificate, (√(risk + C/2) + √(C/2))².

    >>> round(pac_bayes_quadratic(0.1, 5, 1000, 0.05), 10)
    0.1628970472
    """
    c = _complexity(kl, n, delta)
    return round_up(risk + c + np.sqrt(c) * np.sqrt(2 * risk + c))  # squaring would double the error


@blockwise
def pac_bayes_lambda(risk: Array, kl: Array, n: Array, delta: Array, temperature: Array) -> Array:
    """risk/(1 − λ/2) + C/(λ(1 − λ/2)), which holds for all 0 < λ < 2 at once.

    >>> round(pac_bayes_lambda(0.1, 5, 1000, 0.05, 0.5), 10)
    0.1657140189
    """
    return round_up((risk + _complexity(kl, n, delta) / temperature) / (1 - temperature / 2))


@blockwise
def pac_bayes_catoni(risk: Array, kl: Array, n: Array, delta: Array, temperature: Array) -> Array:
    """B_λ(risk, (kl + log(1/δ))/n), which holds only for a λ that was fixed before the data were seen.

    >>> round(pac_bayes_catoni(0.1, 5, 1000, 0.05, 0.5), 10)
    0.1432030899
    """
    return catoni.bound(risk, kl - np.log(delta), n, temperature)


@blockwise
def pac_bayes_catoni_geometric(risk: Array, kl: Array, n: Array, delta: Array, ratio: Array) -> Array:
    """Catoni's bound at its best λ > 1/n, with the choice paid for on a geometric grid of this ratio.

    >>> round(pac_bayes_catoni_geometric(0.1, 5, 1000, 0.05, 1.1), 10)
    0.1665046864
    """
    return catoni.geometric(risk, kl - np.log(unrepeated(delta)), n, ratio)


def complexity_up(kl: Array, n: Array, delta: Array, factor: Array | float) -> Array:
    """(kl + log(factor·√n/δ))/n, rounded up."""
    return round_up((kl + (np.log(factor * np.sqrt(n)) - np.log(delta))) / n)


@blockwise
def holdout_kl(risk: Array, n: Array, delta: Array) -> Array:
    """The kl bound for one predictor that was fixed before its n test points were drawn.

    >>> round(holdout_kl(0.1, 100, 0.05), 10)
    0.1888293378
    """
    # The least float makes up for a complexity that has lost bits to underflow.
    return inverse.upper(risk, -np.log(delta) / n + 5e-324)


@blockwise
def pac_bayes_dziugaite_roy(risk: Array, kl: Array, n: Array, delta: Array, j: Array) -> Array:
    """PAC-Bayes-kl for the j-th of a sequence of priors, where j may be chosen from the data.

    >>> round(pac_bayes_dziugaite_roy(0.028, 5144, 55000, 0.025, 400), 10)
    0.1609735827
    """
    confidence = 2 * np.log(j) + np.log(n) - np.log(delta) + math.log(math.pi**2 / 6)
    return inverse.upper(risk, (kl + confidence) / (n - 1))
