"""Bounds for a low variance or another range. None is below its true value."""

from __future__ import annotations

import math

import numpy as np

from pacverify.numeric.float64.arrays import Array, blockwise, round_up, sum_up
from pacverify.numeric.float64.certificates import complexity_up
from pacverify.numeric.float64.divergence import outcome_term
from pacverify.numeric.float64.inverse import lower, upper

_E_LESS_2, _LOG_2 = 0.7182818284590452, math.log(2)
_ABOVE_ONE, _BELOW_ONE = 1 + 2.0**-51, 1 - 2.0**-51
_DOUBT = 2e-15  # relative: a size or a branch that is this close to changing is taken on its looser side

# The grid γb = ½, ¼, …, with φ = (−log(1 − γb) − γb)/γb at each point.
_SHARES: Array = np.ldexp(np.ones(560), -np.arange(1, 561))
_PHI = np.where(_SHARES > 1e-20, outcome_term(np.ones(1), 1 - _SHARES, -_SHARES) / _SHARES, _SHARES / 2)
# The next point is better than this one where √(cost/spread) is below its turn.
_TURNS = np.sqrt(_SHARES[:-1]) * np.sqrt(-np.diff(_PHI))


@blockwise
def empirical_bernstein(mean: Array, variance: Array, a: Array, b: Array, n: Array, delta: Array) -> Array:
    """The empirical Bernstein bound for one fixed predictor whose loss lies in [a, b].

    >>> round(empirical_bernstein(0.1, 0.09, 0, 1, 100, 0.05), 10)
    0.2684293777
    """
    confidence = _LOG_2 - np.log(delta)
    gap = np.sqrt(variance) * np.sqrt(2 * confidence / n) + (b - a) * (7 / 3 * confidence / (n - 1))
    return np.minimum(b, sum_up(mean, round_up(gap)))


@blockwise
def pac_bayes_split_kl(
    plus: Array, minus: Array, a: Array, mu: Array, b: Array, kl: Array, n: Array, delta: Array
) -> Array:
    """The split-kl bound on the mean of Z in [a, b], from the means of max(0, Z − μ) and max(0, μ − Z).

    >>> round(pac_bayes_split_kl(0.02, 0.05, -1, 0, 1, 3, 1000, 0.05), 10)
    0.0237054681
    """
    c, above, below = complexity_up(kl, n, delta, 4), b - mu, mu - a
    rise = above * upper(np.minimum(plus / above * _ABOVE_ONE, 1), c)
    return sum_up(mu, rise, -below * lower(minus / below * _BELOW_ONE, c))


@blockwise
def pac_bayes_recursive_step(
    previous: Array,
    f0: Array,
    f1: Array,
    f2: Array,
    gamma: Array,
    kl: Array,
    n: Array,
    parts: Array,
    delta: Array,
) -> Array:
    """One step of Recursive PAC-Bayes, which spends δ/parts.

    >>> round(pac_bayes_recursive_step(0.3, 0.9, 0.08, 0.02, 0.5, 20, 30000, 2, 0.025), 10)
    0.1666073004
    """
    c = complexity_up(kl + np.log(parts), n, delta, 6)
    return sum_up(
        gamma * previous, gamma * (upper(f0, c) - 1), (1 - gamma) * upper(f1, c), gamma * upper(f2, c)
    )


@blockwise
def pac_bayes_unexpected_bernstein(
    mean: Array, second: Array, b: Array, kl: Array, n: Array, delta: Array
) -> Array:
    """The unexpected Bernstein bound on the mean of Z ≤ b, from the means of Z and Z².

    >>> round(pac_bayes_unexpected_bernstein(-0.17, 0.19, 1, 0, 897, 0.05), 10)
    -0.121820815
    """
    confidence = -np.log(delta)
    reach = np.sqrt(n) / np.sqrt(confidence)
    fewest, most = (np.maximum(np.frexp(reach * (1 + doubt))[1] - 1, 1) for doubt in (-_DOUBT, _DOUBT))
    cost = (kl + np.log(most) + confidence) / n
    # The gap is convex in γ, so it is least at the first point that the next does not better.
    best = np.minimum(np.searchsorted(-_TURNS, -b * np.sqrt(cost) / np.sqrt(abs(second))), fewest - 1)
    gap = second / b * _PHI[best] + b * (cost / _SHARES[best])
    return np.minimum(b, sum_up(mean, round_up(round_up(gap))))


@blockwise
def pac_bayes_empirical_bernstein(
    risk: Array, variance: Array, kl: Array, n: Array, delta: Array, c1: Array, c2: Array
) -> Array:
    """The PAC-Bayes-Empirical-Bernstein bound, with grids whose ratios c1 and c2 were fixed beforehand.

    >>> round(pac_bayes_empirical_bernstein(0.1, 0.01, 5, 1000, 0.05, 1.15, 1.15), 10)
    0.1446445787
    """
    confidence = _LOG_2 - np.log(delta)
    log_reach = np.log(_E_LESS_2 / 4 * n / confidence) / 2
    first = _steps(log_reach, c1) + 1
    second = _steps(np.log(np.sqrt((n - 1) / 4 / confidence + 0.25) + 0.5), c2)
    a, b = (kl + confidence + np.log(first)) / n, (kl + confidence + np.log(second)) / (n - 1)
    v = _E_LESS_2 * np.fmin(0.25, variance + (1 + c2) * np.sqrt(variance) * np.sqrt(b / 2) + c2 * (2 * b))
    within, beyond = (1 + c1) * np.sqrt(v) * np.sqrt(a), 2 * a
    # The first branch is the looser, so it is taken if the least A that may be right allows it.
    least = (kl + confidence + np.log(np.maximum(_steps(log_reach, c1, -1) + 1, 1))) / n
    gap = np.where(least <= v * (1 + _DOUBT), np.maximum(within, beyond), beyond)
    return round_up(risk + round_up(gap))


def _steps(log_reach: Array, ratio: Array, side: int = 1) -> Array:
    return np.ceil((log_reach + side * _DOUBT * (1 + abs(log_reach))) / np.log(ratio))
