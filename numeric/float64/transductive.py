"""Transductive bounds. None is below its true value."""

from __future__ import annotations

from functools import partial
from typing import Any, cast

import numpy as np

from pacverify.numeric.float64.arrays import (
    BLOCK,
    Array,
    apply,
    blockwise,
    by_certified,
    round_up,
    unrepeated,
)
from pacverify.numeric.float64.divergence import outcome_term
from pacverify.numeric.float64.inverse import quick_expm1, upper
from pacverify.numeric.float64.votes import c_bound
from pacverify.numeric.solvers import float_root

_MARGIN = 1 + 3e-14  # D* is convex, so the root's relative error is no more than that of D*
_LEAST_COMPLEXITY = 1e-200  # a smaller one is raised to this, which keeps the terms of D* from underflowing
_REACH, _ROUGH_REACH = 1 - 2.0**-50, 0.9999  # how near x may come to the end of its range
_CLOSE = 2e-5  # a Halley step this short leaves an error of about a quarter of its cube
_QUICK_MARGIN = 1 + 1e-14  # rounding, the last step and the gap to the range's end add up to half of this
_LEAST_LEAD = 1e-70  # of r over p; below this, products may underflow

# A few elements of each block need more steps, and NumPy's overhead is less if blocks take them together.
_in_long_blocks = partial(blockwise, size=8 * BLOCK)


@_in_long_blocks
def transductive_inverse(risk: Array, complexity: Array, share: Array) -> Array:
    """The greatest risk on the whole population whose divergence D* from `risk` is at most the complexity.

    >>> round(transductive_inverse(0.2, 0.1, 0.5), 6)
    0.348911
    """
    share = unrepeated(share)
    p = _inverse(risk, complexity, share, 1 - share)
    return p if complexity.min() > 0 else np.where(complexity > 0, p, risk)


def _inverse(q: Array, c: Array, share: Array, rest: Array) -> Array:
    """Halley's method in x, which is how far the unlabelled points' risk exceeds q."""
    given = np.broadcast_arrays(q, c, share, rest)
    x, p = apply(_two_steps, list(given), outputs=2)
    slow = np.flatnonzero(p == 0)
    x, left = x[slow], [each[slow] for each in given]
    for _ in range(6):
        if not slow.size:
            break
        x, found = _polished(x, *left)
        p[slow], unsettled = found, np.flatnonzero(found == 0)
        slow, x, *left = (each[unsettled] for each in (slow, x, *left))
    if slow.size:
        p[slow] = _inverse_anywhere(*left)
    return cast(Array, p)


def _two_steps(q: Array, c: Array, share: Array, rest: Array) -> tuple[Array, Array]:
    """The start and the first step are taken in float32."""
    given = q, c, unrepeated(share), unrepeated(rest)
    s = (1 - q).astype(np.float32)
    rough = [each.astype(np.float32) for each in given]
    x = _start(s, *rough)
    x = np.minimum(x - _steps(x, s, *rough)[1], _ROUGH_REACH * s)
    return _polished(x.astype(np.float64), *given)


def _start(s: Any, q: Any, c: Any, share: Any, rest: Any) -> Any:
    """D* is about rest·kl(q, q + kx)/k², where k is the logarithmic mean of `rest` and 1."""
    k = share / _log1p(share, rest)
    minus_t = float_root.start(q + 1e-30, c * (k * k / rest) / s, np.sqrt)
    return s * np.fmin(quick_expm1(minus_t) / -k, _ROUGH_REACH)


def _steps(x: Any, s: Any, q: Any, c: Any, share: Any, rest: Any) -> tuple[Any, Any]:
    """Newton's step and Halley's.

    The four terms of D* cancel. But each, divided by the slope, is at most p, so p errs by a few ulp.
    Working in place saves a tenth of the time.
    """
    rise, lead, r, right = rest * x, share * x, q + x, s - x
    p, below_one, odds = q + rise, right + lead, rest / share
    slope, down = _log1p(lead, p), _log1p(lead, right)
    newton = r * slope
    slope += down
    slope *= odds
    down *= right
    newton -= down
    newton *= odds
    newton += s * _log1p(rise, below_one)
    newton -= q * _log1p(rise, q + np.finfo(q.dtype).tiny)
    newton -= c
    newton /= slope
    for factor in (r, right, p, below_one):
        slope *= factor
    bend = rise  # becomes Halley's divisor, 1 − newton·D*″/2D*′
    bend *= x
    bend += q * s
    bend *= -0.5 * rest
    bend /= slope
    bend *= newton
    bend += 1
    return newton, np.divide(newton, np.clip(bend, 0.5, 2, out=bend), out=bend)


def _log1p(top: Any, bottom: Any) -> Any:
    """quick_log1p(top/bottom), in place."""
    lost = top / bottom
    total = lost + 1
    lost -= total - 1
    lost /= total
    lost += np.log(total, out=total)
    return lost


def _polished(x: Array, q: Array, c: Array, share: Array, rest: Array) -> tuple[Array, Array]:
    """x after a step, and p where that is the root or else 0. Past the range's end, the root is that end."""
    s = 1 - q
    newton, halley = _steps(x, s, q, c, share, rest)
    widest = s * _REACH
    found = abs(newton) < _CLOSE * np.minimum(x, s - x)
    found |= (x == widest) & (newton < 0)
    found &= x > _LEAST_LEAD / share
    x = np.minimum(x - halley, widest)
    p = rest * x
    p += q
    p *= _QUICK_MARGIN
    p[~found] = 0
    return x, p


def _inverse_anywhere(q: Array, c: Array, share: Array, rest: Array) -> Array:
    """Newton's method, on terms that never cancel. D* is convex, so every step ends above the root."""
    s = 1 - q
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
    n, population = unrepeated(n), unrepeated(population)
    c = round_up((kl + (np.log(constant) - np.log(unrepeated(delta)))) / n)
    return _inverse(risk, c, n / population, (population - n) / population)


def _explicit(n: Array, population: Array) -> Array:
    n, population = unrepeated(n), unrepeated(population)
    constant: Array = 3 * np.log(n) * np.sqrt(n * ((population - n) / population))
    return constant


@_in_long_blocks
def transductive_exact(risk: Array, kl: Array, n: Array, population: Array, delta: Array) -> Array:
    """The bound on the whole population's risk by D*, with its exact constant.

    >>> round(transductive_exact(0.2, 5, 100, 200, 0.05), 3)
    0.366
    """
    return _with_constant(risk, kl, n, population, delta, _constant(n, population))


@_in_long_blocks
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


@_in_long_blocks
def transductive_majority_vote(
    risk: Array, disagreement: Array, kl: Array, n: Array, population: Array, delta: Array
) -> Array:
    """The C-bound on the vote's risk, from `transductive_exact` and the disagreement on the whole population.

    >>> round(transductive_majority_vote(0.2, 0.3, 5, 100, 200, 0.05), 3)
    0.819
    """
    gibbs = _with_constant(risk, kl, n, population, delta, _constant(n, population))
    return cast(Array, apply(c_bound, list(np.broadcast_arrays(gibbs, disagreement))))  # in short blocks
