"""The two kl inverses, the optimal temperature and the gradient: four views of one root."""

from __future__ import annotations

from math import exp, expm1, log1p, sqrt
from typing import Any

import numpy as np

from pacverify.numeric.float64.arrays import (
    Array,
    apply,
    checked,
    elementwise,
    plain_numbers,
    round_up,
    round_up_float,
    routine,
)
from pacverify.numeric.solvers import float_root as roots
from pacverify.numeric.solvers.float_root import FAR

_UNIT_ROUNDOFF = 2.0**-53
# kl_inverse's quick route needs r, and a/r, to be large enough for float32 to hold them and see the root.
_QUICK_RISK, _QUICK_RATIO = 1e-20, 1e-9
_ONE_STEP_REACH = 0.1  # below this v the start is good enough for the last step alone


@routine
def kl_inverse(risk: Any, complexity: Any) -> Any:
    """The largest p with kl(risk, p) ≤ complexity: never below the true value, and at most 16 ulp above.

    A float stands for its exact binary value.

    >>> round(kl_inverse(0.1, 0.05), 12)
    0.220078601107
    >>> kl_inverse([0, 0.5, 1], 0.1).round(6)
    array([0.095163, 0.712879, 1.      ])
    """
    if type(risk) is not float or type(complexity) is not float:
        if plain_numbers(risk, complexity) and 0 <= risk <= 1 and 0 <= complexity < FAR:
            return kl_inverse(float(risk), float(complexity))
    elif _QUICK_RISK < risk < 1.0:
        s = 1.0 - risk
        a = complexity / s
        if _QUICK_RATIO * risk < a < FAR:
            # _upper_quick, written out for floats: the calls would add a third to the time.
            v = sqrt((a + a) / risk)
            w = risk * v
            minus_odds = -risk / s
            minus_t = -6.0 * w / (6.0 + v + w + a) - a
            if v > _ONE_STEP_REACH:
                e = expm1(minus_t)
                u = e / minus_odds
                excess = minus_odds * log1p(u) - (minus_t + a)
                minus_t += excess * (1.0 + u) / (u / s + excess * (0.5 + 0.5 / e))
            e = expm1(minus_t)
            u = e / minus_odds
            excess = minus_odds * log1p(u) - (minus_t + a)
            e += excess * (1.0 + u) * (1.0 + e) / (u / s + excess * 0.5 * (1.0 / e - u))
            p = round_up_float(risk - s * e)
            return p if p < 1.0 else 1.0
    elif risk == 0.0 and complexity > 0.0:
        return min(round_up_float(-expm1(-complexity)), 1.0)
    return elementwise("kl_inverse", upper, risk, complexity)


def upper(r: Array, c: Array) -> Array:
    """kl_inverse on one block."""
    s = 1.0 - r
    a = c / s
    p = _upper_quick(r, s, a)
    if not (r.min() > _QUICK_RISK and a.min() > _QUICK_RATIO and a.max() < FAR):
        odd = np.flatnonzero(~((r > _QUICK_RISK) & (a > _QUICK_RATIO * r) & (a < FAR)))
        p[odd] = _upper_anywhere(r[odd], c[odd])
    return p


def _upper_quick(r: Array, s: Array, a: Array) -> Array:
    """Two Halley steps. The last is taken in e = e^−t − 1 and not in t, which saves an exponential."""
    minus_t, minus_odds = _six_digits(*(x.astype(np.float32) for x in (r, s, a))).astype(np.float64), -r / s
    e = np.expm1(minus_t)
    u = e / minus_odds
    excess = minus_odds * quick_log1p(u) - (minus_t + a)
    e += excess * (1.0 + u) * (1.0 + e) / (u / s + excess * 0.5 * (1.0 / e - u))
    return round_up(r - s * e, cap=1.0)


def _six_digits(r: Any, s: Any, a: Any) -> Any:
    """−t in float32, whose tanh and log NumPy vectorises. Close to r, the step would only add noise."""
    minus_t = roots.start(r, a, np.sqrt)
    step = roots.step(r, s, a, minus_t, quick_expm1, quick_log1p)
    return minus_t + step * (a > _ONE_STEP_REACH**2 / 2 * r)


def quick_expm1(x: Array) -> Array:
    half = np.tanh(0.5 * x)
    return half / (0.5 - 0.5 * half)


def quick_log1p(x: Array) -> Array:
    """log of the rounded sum, corrected for that rounding. It is about twice as fast as NumPy's log1p."""
    total = 1.0 + x
    return np.log(total) + (x - (total - 1.0)) / total


def _upper_anywhere(risk: Array, complexity: Array) -> Array:
    r, c, scale = roots.lift(risk, complexity)
    s = 1 - r
    t = np.where(r > 0, roots.solve(r, s, c)[0], c)
    return np.where((c == 0) | (r == 1), risk, round_up((r - s * np.expm1(-t)) / scale, cap=1.0))


@routine
def kl_inverse_lower(risk: Any, complexity: Any) -> Any:
    """The smallest p with kl(risk, p) ≤ complexity: never above the true value, and within 1e-12 of it.

    >>> round(kl_inverse_lower(0.1, 0.05), 12)
    0.031278396272
    """
    if isinstance(risk, float) and isinstance(complexity, float) and 0.0 < risk < 1.0:
        r, c = float(risk), float(complexity)
        if _QUICK_RISK < c < FAR * r:
            t = roots.one_root(1.0 - r, r, c)[0]
            return r * (exp(-t) * (1.0 - (16.0 + 5.0 * t) * _UNIT_ROUNDOFF))
    return elementwise("kl_inverse_lower", lower, risk, complexity)


def lower(risk: Array, complexity: Array) -> Array:
    """kl_inverse_lower on one block."""
    r, c, _ = roots.lift(risk, complexity)
    t = roots.solve(1 - r, r, c)[0]
    t[r == 1] = c[r == 1]
    # p = r e^−t turns the absolute error of t, which grows with t, into a relative one.
    p = risk * (np.exp(-t) * (1 - (16 + 5 * t) * _UNIT_ROUNDOFF))
    p -= 1e-323  # a relative margin is lost on a subnormal
    p[c == 0] = risk[c == 0]
    return np.fmax(p, 0.0) + 0.0


@routine
def optimal_temperature(risk: Any, complexity: Any) -> Any:
    """The λ at which catoni_bound(risk, complexity, λ) is least, within 1e-13 relative.

    It is 0 where the complexity is 0, and otherwise infinite where the risk is 0 or 1. Catoni's theorem
    does not cover a temperature that is chosen from the data in this way.

    >>> round(optimal_temperature(0.1, 0.05), 12)
    0.932016193683
    """
    if isinstance(risk, float) and isinstance(complexity, float) and 0.0 < risk < 1.0 and complexity > 0.0:
        return roots.one_temperature(float(risk), float(complexity))
    return elementwise("optimal_temperature", _temperature, risk, complexity)


def _temperature(risk: Array, complexity: Array) -> Array:
    r, c, _ = roots.lift(risk, complexity)
    return np.where(c == 0, 0.0, np.where((r == 0) | (r == 1), np.inf, roots.solve(r, 1 - r, c)[1]))


def kl_inverse_gradient(risk: Any, complexity: Any) -> Any:
    """The partial derivatives of kl_inverse by the risk and by the complexity, within 1e-12 relative.

    On an edge of the domain they are one-sided, and may be infinite: the first where the risk is 0, and
    the second where the complexity is 0.

    >>> [round(slope, 10) for slope in kl_inverse_gradient(0.1, 0.05)]
    [1.3322523398, 1.4294304635]
    """
    if isinstance(risk, float) and isinstance(complexity, float) and _QUICK_RISK < risk < 1.0:
        r, s, c = float(risk), 1.0 - float(risk), float(complexity)
        if _QUICK_RISK < c < FAR * s:
            t, temperature = roots.one_root(r, s, c)
            slope = (s - r / expm1(-t)) * exp(-t)
            return temperature * slope, slope
    return apply(_gradient, checked("kl_inverse", risk, complexity), outputs=2)


def _gradient(risk: Array, complexity: Array) -> tuple[Array, Array]:
    """∂p/∂c = p(1 − p)/(p − r) and ∂p/∂r = λ ∂p/∂c, with 1 − p and p − r taken from t to avoid cancelling."""
    r, c, _ = roots.lift(risk, complexity)
    s = 1 - r
    t, temperature = roots.solve(r, s, c)
    decay, slope = np.exp(-t), s - r / np.expm1(-t)
    if decay.min() > 0 and r.min() > 0 and s.min() > 0 and c.min() > 0:
        return temperature * slope * decay, slope * decay
    edges = [c == 0, (r == 1) | (c == np.inf), r == 0, decay == 0]
    return (
        np.select(edges, [1.0, 0.0, np.inf, 0.0], temperature * slope * decay),
        np.select(
            edges, [np.select([r == 0, r == 1], [1.0, 0.0], np.inf), 0.0, np.exp(-c), 0.0], slope * decay
        ),
    )
