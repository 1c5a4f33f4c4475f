"""Certified values as decimals, rounded once and exactly."""

from __future__ import annotations

import math
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from flint import arb, fmpq
from gmpy2 import mpz

from pacverify.core.errors import LimitError
from pacverify.core.printed import reduced_fraction, write_exact
from pacverify.numeric.certified.intervals import Point, Value, ends
from pacverify.numeric.certified.precision import working_precision

Rounding = Literal["nearest", "up", "down"]
ROUNDINGS = ("nearest", "up", "down")

_MAX_BINARY = int(10**15 * math.log2(10))  # well inside what Decimal can hold
_EXACT_BINARY = 200_000  # past this power of two, Arb scales the number instead of integer arithmetic
_LOG10_2 = math.log10(2)


class MagnitudeError(LimitError):
    """An end of a value is too far from 1 to be written as a decimal."""


def round_value(value: Value, digits: int, rounding: Rounding) -> tuple[Decimal, Decimal]:
    """Both ends, rounded the same way. Where they agree, that is the true value correctly rounded."""
    low, high = ends(value)
    first = _rounded(low, digits, rounding, -1)
    return first, first if low is high and isinstance(low, fmpq) else _rounded(high, digits, rounding, 1)


def decimal_bounds(value: Value, digits: int) -> tuple[Decimal, Decimal]:
    """The ends of a value, rounded outward."""
    low, high = ends(value)
    return _rounded(low, digits, "down", -1), _rounded(high, digits, "up", 1)


def describe(value: Value) -> str:
    """A value in a few characters, for a message."""
    if isinstance(value, fmpq) and value.height_bits() < 1100:
        text = write_exact(reduced_fraction(int(value.p), int(value.q)))
        if len(text) < 60:
            return text
    try:
        low, high = round_value(value, 8, "nearest")
    except MagnitudeError:
        return "a number too far from 1 to write"
    if low.is_infinite():
        return "∞" if low > 0 else "-∞"
    return f"about {low:g}" if low == high else f"between {low:g} and {high:g}"


def _rounded(end: Point, digits: int, rounding: Rounding, outward: int) -> Decimal:
    if end == 0:
        return Decimal(0)
    if isinstance(end, fmpq):
        return _rounded_ratio(mpz(int(end.p)), mpz(int(end.q)), 0, digits, rounding)
    if not end.is_finite():
        return Decimal("Infinity" if end > 0 else "-Infinity")
    mantissa, exponent = map(int, end.man_exp())
    size, tens = exponent + mantissa.bit_length(), 0
    if abs(size) > _MAX_BINARY:
        extreme = "large" if size > 0 else "close to zero"
        raise MagnitudeError(f"the value is too {extreme}: a result must lie within 10^±(10^15)")
    if abs(size) > _EXACT_BINARY:
        tens = int(size * _LOG10_2)
        with working_precision(max(mantissa.bit_length(), 4 * digits) + 128):
            scaled = end / arb(10) ** tens
            mantissa, exponent = map(int, (scaled.upper() if outward > 0 else scaled.lower()).man_exp())
    return _rounded_ratio(
        mpz(mantissa) << max(exponent, 0), mpz(1) << max(-exponent, 0), tens, digits, rounding
    )


@lru_cache(maxsize=16)
def _power_of_ten(exponent: int) -> mpz:
    return mpz(10) ** exponent


def _rounded_ratio(numerator: mpz, denominator: mpz, tens: int, digits: int, rounding: Rounding) -> Decimal:
    """numerator/denominator × 10^tens, to `digits` significant digits. Ties go to the even digit."""
    negative, numerator = numerator < 0, abs(numerator)
    # This place is never too high, so the quotient has at least `digits` digits.
    place = math.floor((numerator.bit_length() - denominator.bit_length() - 1) * _LOG10_2 - 1e-6) - digits + 1
    if place > 0:
        denominator *= _power_of_ten(place)
    else:
        numerator *= _power_of_ten(-place)
    figures, rest = divmod(numerator, denominator)
    ceiling = _power_of_ten(digits)
    while figures >= ceiling:
        figures, last = divmod(figures, 10)
        rest, denominator, place = rest + last * denominator, denominator * 10, place + 1
    if rounding == "nearest":
        away = 2 * rest > denominator or (2 * rest == denominator and figures % 2 == 1)
    else:
        away = rest > 0 and negative == (rounding == "down")
    if away:
        figures += 1
        if figures == ceiling:
            figures, place = figures // 10, place + 1
    return Decimal(f"{'-' * negative}{figures}E{place + tens}")
