"""Catoni's bound, made uniform in λ by a geometric grid, and minimised rigorously.

Write c(λ) for the complexity, u = log(a²nλ), s = r + c′ and h = log(1 + s(e^λ − 1)) − rλ − c. The bound's
slope has the sign of h, and h′ has the sign of (1 − s)(s/c′)λ/(1 + 1/u) − 1, a product of growing factors
wherever it is positive. So h falls and then rises, and crosses zero upward once at most. The bound is above
1 at λ = 1/n and tends to 1 from below if r < 1, so its least value is at that crossing.
"""

from __future__ import annotations

from flint import arb

from pacverify.core.errors import LimitError
from pacverify.numeric.certified import arithmetic
from pacverify.numeric.certified.intervals import (
    ONE,
    Point,
    UnsureError,
    Value,
    as_ball,
    as_interval,
    from_ball,
    hull,
)
from pacverify.numeric.certified.precision import current_bits, working_precision
from pacverify.numeric.functions import divergence

_MAX_BITS = 50_000


class _Bound:
    def __init__(self, risk: Point, kl: Point, n: Point, delta: Point, ratio: Value) -> None:
        excess = as_ball(arithmetic.subtract(ratio, ONE))
        self.risk, self.n, self.log_ratio = arb(risk), arb(n), excess.log1p()
        self.scale, self.cost = (1 + excess) / self.n, arb(kl) - arb(delta).log()

    def complexity(self, temperature: arb) -> tuple[arb, arb]:
        """c and c′."""
        u = 2 * self.log_ratio + (self.n * temperature).log()
        return self.scale * (self.cost + 2 * (u / self.log_ratio).log()), 2 * self.scale / (temperature * u)

    def exponent(self, temperature: arb) -> arb:
        return self.risk * temperature + self.complexity(temperature)[0]

    def h(self, temperature: arb) -> arb:
        c, slope = self.complexity(temperature)
        return ((self.risk + slope) * temperature.expm1()).log1p() - self.risk * temperature - c

    def before_minimum(self, temperature: arb) -> bool:
        """A guide for the search only."""
        return bool(self.exponent(temperature).mid() >= temperature or self.h(temperature).mid() < 0)


def catoni_geometric(risk: Point, kl: Point, n: Point, delta: Point, ratio: Value) -> Value:
    if risk == 1 or divergence.is_infinite(kl):
        return ONE
    bits = current_bits()
    if bits > _MAX_BITS or n > 10**100:
        raise LimitError("pac_bayes_catoni_geometric takes n up to 1e100, and up to 10,000 digits")
    with working_precision(bits + 64 + int(float(arb(n).log()) * 1.5)):
        bound = _Bound(risk, kl, n, delta, ratio)
        least = bound.complexity(1 / bound.n)[0]
        if least / arb(1 - risk) > 2 * bits + 100:
            # No temperature does better than the kl inverse at the least complexity, and that is nearly 1.
            return hull(as_interval(divergence.kl_inverse(risk, least.lower())).low, arb(1))
        best = _crossing(bound, bits + 16)
        return from_ball((-bound.exponent(best)).expm1() / (-best).expm1())


def _crossing(bound: _Bound, bits: int) -> arb:
    """A ball that holds the λ at which h crosses zero upward."""
    low, high = (1 / bound.n).upper(), arb(2)
    for _ in range(8):
        if bound.before_minimum(high):
            low, high = high, high * high
    for _ in range(28):
        middle = (low * high).sqrt().mid()
        low, high = (middle, high) if bound.before_minimum(middle) else (low, middle)
    previous, current, before = low, high, bound.h(low).mid()
    for _ in range(40):  # the secant method
        now = bound.h(current).mid()
        if now == before or abs(current - previous) < current * arb((1, -bits)):
            break
        previous, current, before = (
            current,
            (current - now * (current - previous) / (now - before)).mid(),
            now,
        )
    # Widen until both signs are certain: an inexact ratio blurs h.
    for closeness in (bits, bits - 24, bits // 2, 20, 8):
        reach = current * arb((1, -closeness))
        low, high = (current - reach).mid(), (current + reach).mid()
        if low * bound.n > 1 and bound.h(low) < 0 and bound.h(high) > 0:
            return low.union(high)
    raise UnsureError("the best temperature could not be certified")
