"""Catoni's bound at one temperature, and its least value over a geometric grid."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from pacverify.numeric.float64.arrays import (
    Array,
    elementwise,
    plain_numbers,
    round_up,
    round_up_float,
    routine,
    unrepeated,
)
from pacverify.numeric.float64.inverse import quick_expm1, quick_log1p
from pacverify.numeric.solvers import float_root

_TINY, _LIFT = 2.0**-500, 2.0**200
_HOTTEST = 64.0  # past this λ, 1 − e^−λ is 1 and the bound only grows
_BISECTIONS = 42  # the bound is flat at its minimum, so nine digits of λ give all of its own
_COLD = 1e-6
_PLAIN_UNIT = 1e-7  # above this 2a/n, e^λ − 1 and log(1 + x) as written still give nine digits of λ
_CLOSE = 5e-5  # a Newton step this short leaves an error of about its square


@routine
def catoni_bound(risk: Any, complexity: Any, temperature: Any) -> Any:
    """B_λ(r, c) = (1 − e^(−λr − c))/(1 − e^−λ): never below the true value, and at most 16 ulp above.

    It is not capped at 1. At λ = 0 and λ = ∞ it takes its limits.

    >>> round(catoni_bound(0.1, 1e-14, 1e-13), 12)
    0.2
    """
    if plain_numbers(risk, complexity, temperature) and (
        0 <= risk <= 1 and _TINY < complexity < _LIFT and _TINY < temperature < _LIFT
    ):
        return round_up_float(math.expm1(-temperature * risk - complexity) / math.expm1(-temperature))
    return elementwise("catoni_bound", _bound, risk, complexity, temperature)


def _bound(r: Array, c: Array, temperature: Array) -> Array:
    return np.select(
        [(c == 0) & ((r == 0) | (r == 1) | (temperature == 0)), temperature == 0, temperature == np.inf],
        [r, np.inf, np.where(r == 0, round_up(-np.expm1(-c), cap=1.0), 1)],
        bound(r, c, 1.0, temperature),
    )


def bound(r: Array, cost: Array, n: Array | float, temperature: Array) -> Array:
    """B_λ(r, cost/n) rounded up, for 0 < λ < ∞."""
    exponent, denominator = temperature * r + cost / n, -np.expm1(-temperature)
    value = -np.expm1(-exponent) / denominator
    tiny = exponent < _TINY
    if tiny.any():
        # The exponent may have lost bits to underflow, and a tiny denominator would magnify the loss.
        lifted = r * _LIFT * (temperature / denominator) + cost * _LIFT / n / denominator
        value = np.where(tiny, lifted / _LIFT, value)
    return round_up(value)


def geometric(r: Array, cost: Array, n: Array, ratio: Array) -> Array:
    """The least B_λ(r, a(cost + 2 log(log(a²nλ)/log a))/n) over λ > 1/n, where a is the ratio.

    Every λ gives a valid bound, so an error in the search can only make the result looser.
    """
    temperature = best_temperature(r, cost, n, ratio)
    log_product = np.log(n * temperature)
    if not log_product.max() < np.inf:
        log_product = np.where(log_product < np.inf, log_product, np.log(n) + np.log(temperature))
    return bound(r, cost + 2 * np.log(2 + log_product / np.log(unrepeated(ratio))), n / ratio, temperature)


def best_temperature(r: Array, cost: Array, n: Array, ratio: Array) -> Array:
    """With c(λ) the complexity and w = r + c′, the slope has the sign of h = log(1 + w(e^λ − 1)) − rλ − c.

    The minimiser is the one point past which the bound is below 1 and h is positive. Newton's method in log λ
    finds it for ordinary inputs, and bisection for the rest.
    """
    a = unrepeated(ratio)
    given = r, a * a * n, cost * 0.5 - np.log(np.log(a)), 2 * a / n
    rough = [each.astype(np.float32) for each in given]
    start = _start(*rough)
    # h grows about as λ², which gives Halley's correction.
    start *= np.sqrt(1 - 2 * _newton(quick_expm1, quick_log1p, start, *rough))
    temperature: Array = start.astype(np.float64)
    step = _newton(lambda x: np.exp(x) - 1, lambda x: np.log(1 + x), temperature, *given)
    temperature *= 1 - step
    slow = np.flatnonzero(~((abs(step) < _CLOSE) & (given[3] > _PLAIN_UNIT)))
    for _ in range(5):
        if not slow.size:
            break
        step[slow] = _newton(np.expm1, np.log1p, *(each[slow] for each in (temperature, *given)))
        temperature[slow] *= np.exp(-step[slow])
        slow = slow[abs(step[slow]) > _CLOSE]
    found = (abs(step) < _CLOSE) & (temperature > 1e-4) & (temperature < _HOTTEST) & (n * temperature > 1)
    if (lost := np.flatnonzero(~found)).size:
        temperature[lost] = _by_bisection(r[lost], cost[lost], n[lost], ratio[lost])
    return temperature


def _start(r: Any, scale: Any, base: Any, unit: Any) -> Any:
    """About λ, from the best temperature for a complexity that does not change."""
    u = np.log(scale)
    w = r + unit / u
    rest = 1 - w
    minus_t = float_root.start(w, unit * (base + np.log(u)) / rest, np.sqrt)
    return np.log((1 - rest * np.exp(minus_t)) / w) - minus_t


def _newton(expm1: Any, log1p: Any, temperature: Any, r: Any, scale: Any, base: Any, unit: Any) -> Any:
    """The step in log λ towards a root at which h rises; not finite where h falls."""
    u, grown, linear = np.log(scale * temperature), expm1(temperature), r * temperature
    growth = unit / u  # λc′
    tilt, rate = linear + growth, grown / temperature  # tilt is λw
    excess = tilt * rate
    h = log1p(excess) - linear - unit * (base + np.log(u))
    slope = (tilt * (grown + 1) - (growth + growth / u) * rate) / (1 + excess) - tilt
    return 2 * h / (slope + abs(slope))


def _by_bisection(r: Array, cost: Array, n: Array, ratio: Array) -> Array:
    log_n, log_ratio, share = np.log(n), np.log(ratio), n / ratio
    low, width = -log_n, log_n + np.log(_HOTTEST)  # a bracket for log λ
    for _ in range(_BISECTIONS):
        width = width / 2
        middle = low + width
        temperature, u = np.exp(middle), 2 * log_ratio + (log_n + middle)
        c, growth = (cost + 2 * np.log(u / log_ratio)) / share, 2 / u / share  # growth is λc′
        w = r + growth / temperature
        curvature = np.where(
            temperature < _COLD,  # where the difference cancels, its leading term is enough
            w * temperature * (1 - w) * temperature / 2,
            np.log1p(w * np.expm1(temperature)) - w * temperature,
        )
        low = np.where((c >= (1 - r) * temperature) | (curvature + growth < c), middle, low)
    found: Array = np.exp(low + width)
    return found
