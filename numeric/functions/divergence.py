"""The binary KL divergence, its inverses and Catoni's bound, on certified values.

Arguments are already known to lie in their domains. A function that takes points is monotone in them,
and `kernels` extends it to intervals. The two inverses also take a positive ball as the complexity.
"""

from __future__ import annotations

from flint import arb, fmpq

from pacverify.numeric.certified import arithmetic
from pacverify.numeric.certified.intervals import (
    INFINITY,
    ONE,
    ZERO,
    Point,
    UnsureError,
    Value,
    certainly_at_most,
    ends,
    from_ball,
    from_point,
    hull,
    infinite,
    sign,
    spanning,
)
from pacverify.numeric.solvers import stationarity


def is_infinite(point: Point) -> bool:
    return isinstance(point, arb) and not point.is_finite()


def _log_complement(x: Point) -> arb:
    return (-arb(x)).log1p() if 2 * x < 1 else arb(1 - x).log()


def _logit(x: Point) -> arb:
    return arb(x).log() - _log_complement(x)


def _kl_at(q: Point, p: Point) -> Value:
    if q == p:
        return ZERO
    if p == 0 or p == 1:
        return INFINITY
    first = arb(0) if q == 0 else arb(q) * (arb(q) / arb(p)).log()
    second = arb(0) if q == 1 else arb(1 - q) * (_log_complement(q) - _log_complement(p))
    return from_ball(first + second)


def kl(q: Value, p: Value) -> Value:
    if isinstance(q, fmpq) and isinstance(p, fmpq):
        return _kl_at(q, p)
    # The divergence grows as q and p move apart, so its extremes are at these corners, or 0.
    (q_low, q_high), (p_low, p_high) = ends(q), ends(p)
    corners = _kl_at(q_low, p_high), _kl_at(q_high, p_low)
    apart = certainly_at_most(q, p) or certainly_at_most(p, q)
    return spanning(arithmetic.minimum(*corners) if apart else ZERO, arithmetic.maximum(*corners))


def kl_inverse(risk: Point, complexity: Point) -> Value:
    if complexity == 0:
        return from_point(risk)
    if risk == 1 or is_infinite(complexity):
        return ONE
    if risk == 0:
        return from_ball(-(-arb(complexity)).expm1())
    r = arb(risk)
    return from_ball(r / (r + arb(1 - risk) * (-stationarity.root(risk, complexity, 1)).exp()))


def kl_inverse_lower(risk: Point, complexity: Point) -> Value:
    if complexity == 0:
        return from_point(risk)
    if risk == 0 or is_infinite(complexity):
        return ZERO
    if risk == 1:
        return from_ball((-arb(complexity)).exp())
    shrunk = arb(risk) * stationarity.root(risk, complexity, -1).exp()
    return from_ball(shrunk / (shrunk + arb(1 - risk)))


def _temperature_at(risk: Point, complexity: Point) -> Value:
    if complexity == 0:
        return ZERO
    if risk == 0 or risk == 1 or is_infinite(complexity):
        return INFINITY
    return from_ball(stationarity.root(risk, complexity, 1))


def optimal_temperature(risk: Value, complexity: Value) -> Value:
    (r_low, r_high), (c_low, c_high) = ends(risk), ends(complexity)
    least = _temperature_at(r_low, c_low)
    if r_low == r_high:
        return least if c_low == c_high else spanning(least, _temperature_at(r_low, c_high))
    if c_high == 0 or is_infinite(c_low):
        return least
    if r_low == 0 or r_high == 1:
        raise UnsureError("cannot tell whether the optimal temperature is finite")
    # g is concave in r, so λ* is greatest at an end. And λ* + logit r is the logit of the kl inverse,
    # which grows with r, so λ* cannot fall by more than logit r rises.
    greatest = arithmetic.maximum(_temperature_at(r_low, c_high), _temperature_at(r_high, c_high))
    return spanning(arithmetic.subtract(least, from_ball(_logit(r_high) - _logit(r_low))), greatest)


def catoni_bound(risk: Point, complexity: Point, temperature: Value) -> Value:
    if complexity == 0 and (risk == 0 or risk == 1 or sign(temperature) == 0):
        return from_point(risk)
    if sign(temperature) == 0:
        return INFINITY
    if infinite(temperature):
        return kl_inverse(risk, complexity) if risk == 0 else ONE

    def quotient(above: Point, below: Point) -> arb:
        exponent = arb(above) * arb(risk) + arb(complexity)
        numerator = arb(-1) if is_infinite(complexity) else (-exponent).expm1()
        return numerator / (-arb(below)).expm1()

    # The numerator and the denominator both grow with the temperature.
    cold, hot = ends(temperature)
    return from_ball(quotient(cold, hot)) if cold is hot else hull(quotient(cold, hot), quotient(hot, cold))
