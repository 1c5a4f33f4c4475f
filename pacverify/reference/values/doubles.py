"""Float64: correct rounding, subnormal numbers and overflow included, and telling a printed float."""

from __future__ import annotations

import math
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

from flint import arb, fmpq

from pacverify.core.errors import InputError
from pacverify.numeric.certified.intervals import Interval, Point, Value
from pacverify.numeric.certified.rounding import Rounding
from pacverify.reference.values.numerals import read_value, significant_digits

# Every magnitude past 2^±1100 rounds alike, so a number is moved there before it is written as a fraction.
_FAR = 1100


def as_fraction(end: Point) -> Fraction:
    """A finite number as a fraction that rounds to the same floats."""
    if isinstance(end, fmpq):
        return Fraction(int(end.p), int(end.q))
    mantissa, exponent = map(int, end.man_exp())
    size = exponent + mantissa.bit_length()
    exponent += max(-_FAR, min(size, _FAR)) - size
    return Fraction(mantissa << max(exponent, 0), 1 << max(-exponent, 0))


def within_reach(value: Value) -> Value:
    """The value, unless it is too near 0 to write: then a larger one, which no float tells from it."""
    if isinstance(value, Interval) and value.low >= 0 and value.high < (tiny := arb((1, -(10**9)))):
        return Interval(tiny if value.low > 0 else value.low, tiny)
    return value


def round_double(number: Fraction, rounding: Rounding) -> float:
    """The float that IEEE 754 gives.

    >>> round_double(Fraction(1, 10**400), "up"), round_double(Fraction(10**400), "down")
    (5e-324, 1.7976931348623157e+308)
    """
    try:
        nearest = number.numerator / number.denominator  # Python rounds a quotient of integers correctly
    except OverflowError:
        nearest = math.inf if number > 0 else -math.inf
    if rounding == "up" and nearest < number:
        return math.nextafter(nearest, math.inf)
    if rounding == "down" and nearest > number:
        return math.nextafter(nearest, -math.inf)
    return nearest


def are_printed_doubles(texts: Iterable[str]) -> bool:
    """Whether each number is what a float prints as, and they are long enough for that to be no accident.

    >>> are_printed_doubles(["0.5", "0.30000000000000004"]), are_printed_doubles(["0.1428571428571429"])
    (True, False)
    """
    long, finer = False, []
    for text in texts:
        with suppress(InputError):
            number = read_value(text)
            if not (digits := significant_digits(number)):
                continue
            nearest = float(number)
            if number not in (Decimal(f"{nearest:.{digits - 1}e}"), Decimal(repr(nearest))):
                return False
            long = long or digits > 16 or "x" in text.lower()
            if digits == 16:
                # Where 16 digits are coarser than floats, any such decimal is what some float prints as.
                finer.append(10.0 ** (number.adjusted() - 15) < math.ulp(nearest))
    return long or (bool(finer) and all(finer))
