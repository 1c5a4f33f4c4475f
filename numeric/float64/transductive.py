"""Transductive bounds. None is below its true value."""

from __future__ import annotations

from typing import Any

import numpy as np

from pacverify.numeric.float64.arrays import Array, blockwise, by_certified, round_up, unrepeated
from pacverify.numeric.float64.divergence import outcome_term
from pacverify.numeric.float64.inverse import quick_expm1, quick_log1p, upper
from pacverify.numeric.float64.votes import c_bound
from pacverify.numeric.solvers import float_root

_MARGIN = 1 + 3e-14  # D* is convex, so the root's relative error is no more than that of D*
_LEAST_COMPLEXITY = 1e-200  # a smaller one is raised to this, which keeps the terms of D* from underflowing
_REACH, _ROUGH_REACH = 1 - 2.0**-50, 0.9999  # how near x may come to the end of its range
_CLOSE = 1e-5  # a Halley step this short leaves an error of about its cube
_QUICK_MARGIN = 1 + 1e-14  # rounding, the last step and the gap to the range's end add up to half of this
_LEAST_LEAD = 1e-70  # of r over p; below this, products may underflow


@blockwise
def transductive_inverse(risk: Array, complexity: Array, share: Array) -> Array:
    """The greatest risk on the whole population whose divergence D* from `risk` is at most the complexity.

    >>> round(transductive_inverse(0.2, 0.1, 0.5), 6)
    0.348911
    """
    return np.where(complexity > 0, _inverse(risk, complexity, share, 1 - share), risk)


def _inverse(q: Array, c: Array, share: Array, rest: Array) -> Array:
    """Halley's method in x, which is how far the unlabelled points' risk exceeds q. It starts in float32."""
    given = q, 1 - q, c, share, rest
    rough = [each.astype(np.float32) for each in given]
    x = _start(*rough)
    for _ in range(2):
        x = np.minimum(x - _steps(x, *rough)[1], _ROUGH_REACH * rough[1])
    x, found = _polished(x.astype(np.float64), *given)
    slow = np.flatnonzero(~found)
    for _ in range(5):
        if not slow.size:
            break
        x[slow], found = _polished(*(each[slow] for each in (x, *given)))
        slow = slow[~found]
    p: Array = (q + rest * x) * _QUICK_MARGIN
    if slow.size:
        p[slow] = _inverse_anywhere(*(each[slow] for each in given))
    return p


def _start(q: Any, s: Any, c: Any, share: Any, rest: Any) -> Any:
    """D* is about rest·kl(q, q + kx)/k², where k is the logarithmic mean of `rest` and 1."""
    k = share / quick_log1p(share / rest)
    minus_t = float_root.start(q + 1e-30, c * k * k / (rest * s), np.sqrt)
    return s * np.fmin(-quick_expm1(minus_t) / k, _ROUGH_REACH)


def _steps(x: Any, q: Any, s: Any, c: Any, share: Any, rest: Any) -> tuple[Any, Any]:
    """Newton's step and Halley's.

    The four terms of D* cancel. But each, divided by the slope, is at most p, so p errs by a few ulp.
    """
    rise, lead, r, right = rest * x, share * x, q + x, s - x
    p, below_one, odds = q + rise, right + lead, rest / share
    up, down = quick_log1p(lead / p), quick_log1p(lead / right)
    labelled = s * quick_log1p(rise / below_one) - q * quick_log1p(rise / (q + np.finfo(q.dtype).tiny))
    slope = odds * (up + down)
    newton = (labelled + odds * (r * up - right * down) - c) / slope
    bend = rest * (q * s + rise * x) / (r * right * p * below_one * slope)
    return newton, newton / np.clip(1 - 0.5 * newton * bend, 0.5, 2)


def _polished(x: Array, q: Array, s: Array, c: Array, share: Array, rest: Array) -> tuple[Array, Any]:
    """x after a step, and whether that is the root. A step outward from the range's end gives that end."""
    newton, halley = _steps(x, q, s, c, share, rest)
    widest = s * _REACH
    close = abs(newton) < _CLOSE * np.minimum(x, s - x)
    ended = (x == widest) & (newton < 0)
    return np.minimum(x - halley, widest), (close | ended) & (share * x > _LEAST_LEAD)


def _inverse_anywhere(q: Array, s: Array, c: Array, share: Array, rest: Array) -> Array:
    """Newton's method, on terms that never cancel. D* is convex, so every step ends above the root."""
    c, widest = np.maximum(c, _LEAST_COMPLEXITY), s * _REACH
    x = np.minimum((upper(q, rest * c) - q) / rest, widest)  # right to first order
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
    return by_certified("transductive_constant", *np.broadcast_arrays(unrepeated(n), unrepeated(population)))


def _with_constant(
    risk: Array, kl: Array, n: Array, population: Array, delta: Array, constant: Array
) -> Array:
    c = round_up((kl + np.log(constant) - np.log(unrepeated(delta))) / n)
    return _inverse(risk, c, n / population, (population - n) / population)


def _explicit(n: Array, population: Array) -> Array:
    n, population = unrepeated(n), unrepeated(population)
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
