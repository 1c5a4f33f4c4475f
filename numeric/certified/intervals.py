"""Certified values. The one contract: a value contains the true value.

A value is an exact rational or an interval. Intervals keep both ends, where an Arb ball keeps a midpoint
and a 30-bit radius, so that a wide one stays tight and an end that is exactly 0 or 1 stays so.
Comparisons between ends are exact, because the ends are exact; those between balls are never negated.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction

from flint import arb, fmpq

from pacverify.core.errors import FormulaError
from pacverify.core.printed import reduced_fraction
from pacverify.numeric.certified.precision import working_precision

_MAX_FRACTION_BITS = 4_000_000


class UndefinedError(FormulaError):
    """The formula is certainly undefined at these inputs."""


class UnsureError(FormulaError):
    """It cannot be told whether the formula is defined and finite. More bits or a smaller box may tell."""


@dataclass(frozen=True, slots=True)
class Interval:
    """Two exact, finite ends; or both ends the same infinity, for a value that is exactly infinite."""

    low: arb
    high: arb

    @property
    def infinite(self) -> int:
        return 0 if self.low.is_finite() else 1 if self.low > 0 else -1


Value = fmpq | Interval
Point = fmpq | arb  # an exact number; an arb may be infinite
Input = Value | Fraction | int | float

ZERO, ONE = fmpq(0), fmpq(1)
INFINITY = Interval(arb.pos_inf(), arb.pos_inf())
MINUS_INFINITY = Interval(arb.neg_inf(), arb.neg_inf())


def as_value(number: Input) -> Value:
    if isinstance(number, Value):
        return number
    if isinstance(number, float) and math.isinf(number):
        return INFINITY if number > 0 else MINUS_INFINITY
    return fmpq(*number.as_integer_ratio())


def between(low: Fraction | int, high: Fraction | int) -> Value:
    """The value that stands for every number from `low` to `high`."""
    first, last = fmpq(*low.as_integer_ratio()), fmpq(*high.as_integer_ratio())
    if first == last:
        return first
    with working_precision(128 + first.height_bits() + last.height_bits()):
        return hull(arb(first), arb(last))


def hull(low: arb, high: arb) -> Interval:
    """From the lower end of one ball to the upper end of another."""
    if not (low.is_finite() and high.is_finite()):
        raise UnsureError("no finite enclosure was found")
    return Interval(low.lower(), high.upper())


def from_ball(ball: arb) -> Interval:
    return hull(ball, ball)


def as_interval(value: Value) -> Interval:
    return value if isinstance(value, Interval) else from_ball(arb(value))


def as_ball(value: Value) -> arb:
    return value.low.union(value.high) if isinstance(value, Interval) else arb(value)


def ends(value: Value) -> tuple[Point, Point]:
    return (value.low, value.high) if isinstance(value, Interval) else (value, value)


def from_point(point: Point) -> Value:
    return point if isinstance(point, fmpq) else Interval(point, point)


def infinite(value: Value) -> int:
    return value.infinite if isinstance(value, Interval) else 0


def is_whole(value: Value) -> bool:
    """False means only that it is not certain."""
    return isinstance(value, fmpq) and value.q == 1


def spanning(least: Value, greatest: Value) -> Value:
    """A value that holds everything from one value to another."""
    if infinite(least) or (isinstance(least, fmpq) and least == greatest):
        return least
    return hull(as_interval(least).low, as_interval(greatest).high)


def sign(value: Value) -> int | None:
    """-1, 0 or 1; None when the value does not tell."""
    low, high = ends(value)
    return 1 if low > 0 else -1 if high < 0 else 0 if low == 0 and high == 0 else None


def certainly_at_most(left: Value, right: Value) -> bool:
    """False means only that it is not certain."""
    high, low = ends(left)[1], ends(right)[0]
    if isinstance(high, fmpq) and isinstance(low, fmpq):
        return bool(high <= low)
    return bool(arb(high) <= arb(low))


def cut(value: Value, low: float, high: float) -> Value:
    """The part of a value between two whole or infinite limits. The two must meet."""
    if isinstance(value, fmpq) or (value.low >= low and value.high <= high):
        return value
    return Interval(
        value.low if value.low >= low else arb(low), value.high if value.high <= high else arb(high)
    )


def bounds(value: Value) -> tuple[Fraction | float, Fraction | float]:
    """The ends as fractions or infinities. An end too far from 1 to write out is moved outward."""
    if isinstance(value, fmpq):
        exact = reduced_fraction(int(value.p), int(value.q))
        return exact, exact
    if value.infinite:
        return value.infinite * math.inf, value.infinite * math.inf
    return _as_fraction(value.low, -1), _as_fraction(value.high, 1)


def _as_fraction(end: arb, outward: int) -> Fraction | float:
    mantissa, exponent = map(int, end.man_exp())
    size, side = exponent + mantissa.bit_length(), 1 if mantissa > 0 else -1
    if size > _MAX_FRACTION_BITS:
        return side * math.inf if side == outward else Fraction(side << (_MAX_FRACTION_BITS - 1))
    if size < -_MAX_FRACTION_BITS:
        return Fraction(side, 1 << _MAX_FRACTION_BITS) if side == outward else Fraction(0)
    return Fraction(mantissa << exponent) if exponent >= 0 else reduced_fraction(mantissa, 1 << -exponent)
