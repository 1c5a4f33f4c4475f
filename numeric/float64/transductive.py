"""Transductive bounds. None is below its true value."""

from __future__ import annotations

from typing import Any

import numpy as np

from pacverify.numeric.float64.arrays import Array, blockwise, by_certified, round_up
from pacverify.numeric.float64.divergence import outcome_term
from pacverify.numeric.float64.inverse import upper
from pacverify.numeric.float64.votes import c_bound

_MARGIN = 1 + 3e-14  # D* is convex, so the root's relative error is no more than that of D*
_LEAST_COMPLEXITY = 1e-200  # a smaller one is raised to this, which keeps the terms of D* from underflowing


@blockwise
def transductive_inverse(risk: Array, complexity: Array, share: Array) -> Array:
    """The greatest risk on the whole population whose divergence D* from `risk` is at most the complexity.

    >>> round(transductive_inverse(0.2, 0.1, 0.5), 6)
    0.348911
    """
    return np.where(complexity > 0, _inverse(risk, complexity, share, 1 - share), risk)


def _inverse(q: Array, c: Array, share: Array, rest: Array) -> Array:
    """Newton's method in x, which is how far the unlabelled points' risk exceeds q.

    D* is convex, so every step ends above the root. A step outward from the range's end gives that end.
    """
    c, s = np.maximum(c, _LEAST_COMPLEXITY), 1 - q
    widest = s * (1 - 2.0**-50)
    x = np.minimum((upper(q, rest * c) - q) / rest, widest)  # right to first order
    entropy = q * np.log(q + 1e-300) + s * np.log(s)
    for _ in range(2):
        rough = x - _rough_newton(q, s, c, share, rest, entropy, x)
        x = np.where((rough > x / 2) & (rough < np.minimum(2 * x, widest)), rough, x)
    active: Any = slice(None)
    for _ in range(200):
        old = x[active].copy()
        step = _newton(*(each[active] for each in (q, s, c, share, rest, x)))
        ended = ~np.isfinite(step) | ((old == widest[active]) & (step < 0))
        x[active] = np.where(ended, s[active], np.minimum(old - step, widest[active]))
        enough = np.maximum(1e-7 * np.minimum(old, s[active] - old), 1e-14 * old)
        active = np.arange(q.size)[active][~ended & (abs(step) > enough)]
        if not active.size:
            break
    return round_up(q + rest * x * _MARGIN)


def _rough_newton(q: Array, s: Array, c: Array, share: Array, rest: Array, entropy: Array, x: Array) -> Array:
    """share·D* is a difference of entropies. That is quick, but it cancels."""
    r, p = q + x, q + rest * x
    log_right, log_rest = np.log(s - x), np.log(1 - p)
    logit_r, logit_p = np.log(r) - log_right, np.log(p) - log_rest
    excess = share * (entropy - c) + rest * (r * logit_r + log_right) - (p * logit_p + log_rest)
    step: Array = excess / (rest * (logit_r - logit_p))
    return step


def _newton(q: Array, s: Array, c: Array, share: Array, rest: Array, x: Array) -> Array:
    rise, lead, right = rest * x, share * x, s - x  # p − q, r − p and 1 − r
    p = q + rise
    labelled = outcome_term(q, p, rise) + outcome_term(s, right + lead, -rise)
    others = outcome_term(q + x, p, -lead) + outcome_term(right, right + lead, lead)
    bend = x / (p * right)
    tilt = np.maximum(share * bend, 1e-300)
    return (labelled + rest * (others / share) - c) / (rest * bend * (np.log1p(tilt) / tilt))


@blockwise
def transductive_constant(n: Array, population: Array) -> Array:
    """The exact constant of the bound by D*. Each distinct input goes through the certified path.

    >>> round(transductive_constant(20, 200), 6)
    19.173164
    """
    return _constant(n, population)


def _constant(n: Array, population: Array) -> Array:
    return by_certified("transductive_constant", n, population)


def _with_constant(
    risk: Array, kl: Array, n: Array, population: Array, delta: Array, constant: Array
) -> Array:
    c = round_up((kl + np.log(constant) - np.log(delta)) / n)
    return _inverse(risk, c, n / population, (population - n) / population)


def _explicit(n: Array, population: Array) -> Array:
    constant: Array = 3 * np.log(n) * np.sqrt(n * ((population - n) / population))
    return constant


@blockwise
def transductive_exact(risk: Array, kl: Array, n: Array, population: Array, delta: Array) -> Array:
    """The bound on the whole population's risk by D*, with its exact constant.

    >>> round(transductive_exact(0.2, 5, 100, 200, 0.05), 3)
    0.366
    """
    return _with_constant(risk, kl, n, population, delta, _constant(n, population))


@blockwise
def transductive_kl(risk: Array, kl: Array, n: Array, population: Array, delta: Array) -> Array:
    """The bound by D* with an explicit constant.

    >>> round(transductive_kl(0.2, 5, 100, 200, 0.05), 3)
    0.369
    """
    return _with_constant(risk, kl, n, population, delta, _explicit(n, population))


@blockwise
def transductive_sqrt(risk: Array, kl: Array, n: Array, population: Array, delta: Array) -> Array:
    """That bound, relaxed by Pinsker's inequality.

    >>> round(transductive_sqrt(0.2, 5, 100, 200, 0.05), 3)
    0.377
    """
    c = (kl + np.log(_explicit(n, population)) - np.log(delta)) / n
    return round_up(risk + np.sqrt((population - n) / population * c / 2))


@blockwise
def transductive_majority_vote(
    risk: Array, disagreement: Array, kl: Array, n: Array, population: Array, delta: Array
) -> Array:
    """The C-bound on the vote's risk, from `transductive_exact` and the disagreement on the whole population.

    >>> round(transductive_majority_vote(0.2, 0.3, 5, 100, 200, 0.05), 3)
    0.819
    """
    return c_bound(_with_constant(risk, kl, n, population, delta, _constant(n, population)), disagreement)
