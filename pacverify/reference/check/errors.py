"""The verdict on one written value: against its correct rounding, or by its error."""

from __future__ import annotations

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from typing import NamedTuple

from pacverify.core.errors import InputError, shorten
from pacverify.core.findings import Verdict
from pacverify.numeric.certified.intervals import Value
from pacverify.numeric.certified.rounding import decimal_bounds
from pacverify.reference.values.cells import DOUBLE_DIGITS, BoundSide, NamedFormula, RoundedValue, refined
from pacverify.reference.values.doubles import within_reach
from pacverify.reference.values.numerals import (
    EXACT,
    context,
    read_value,
    significant_digits,
    write_double,
    write_value,
)

_DOWN, _UP = context(20, ROUND_FLOOR), context(20, ROUND_CEILING)
_MANY = 1_000_000
_HALF = Decimal("0.5")
_FINE = Decimal("1e-18")  # an error this close to a threshold gets the benefit of the doubt
_NOTHING = Decimal("1e-100000000")  # ulps; no further precision narrows an error as close as this
_LARGEST_DOUBLE = Decimal.from_float(math.nextafter(math.inf, 0))


class Deviation(NamedTuple):
    """The written value minus the true one, as far as that is certain; 0 if no difference is."""

    absolute: Decimal
    relative: Decimal  # to the size of the true value
    ulps: Decimal

    def __str__(self) -> str:
        """Near a true value of 0, a harmless error is a vast number of ulps, so those are then left out.

        >>> print(Deviation(Decimal("-0.000179"), Decimal("-0.000251"), Decimal("-1.79")))
        0.000179 (relative 0.000251, 1.79 ulp) below
        """
        absolute, relative, ulps = (number.copy_abs() for number in self)
        measures = [f"relative {write_value(relative)}"] * (relative < _MANY)
        measures += [f"{write_value(ulps)} ulp"] * (ulps < _MANY)
        size = "infinitely far" if absolute.is_infinite() else write_value(absolute)
        return size + f" ({', '.join(measures)})" * bool(measures) + (" above" if self.ulps > 0 else " below")


class ValueVerdict(NamedTuple):
    verdict: Verdict
    message: str = ""
    low: Decimal | None = None
    high: Decimal | None = None
    error: Deviation | None = None


def judge_rounding(text: str, written: Decimal, cell: RoundedValue) -> ValueVerdict:
    """A value of one of our own tables must be the correct rounding."""
    if not cell.least <= written <= cell.most:
        return ValueVerdict(Verdict.WRONG, _difference(text, cell.text))
    if not cell.settled:
        return ValueVerdict(Verdict.UNDECIDED, f"is {shorten(text)}, {cell.note}")
    return ValueVerdict(Verdict.CONSISTENT)


def _difference(written: str, right: str) -> str:
    """Both numbers, or for long ones, the stretch where they part."""
    at = next((i for i, pair in enumerate(zip(written, right, strict=False)) if pair[0] != pair[1]), None)
    at = min(len(written), len(right)) if at is None else at
    if max(len(written), len(right)) > 30:
        start, end = max(0, at - 8), at + 8
        written, right = ("…" * (start > 0) + t[start:end] + "…" * (end < len(t)) for t in (written, right))
        return f"has {written} where the certified value has {right}, from character {at + 1}"
    return f"is {written}, but the certified value is {right}"


def read_ruler(double: bool, digits: int | None, ulps: object) -> Ruler:
    with suppress(InputError):
        if (tolerance := None if ulps is None else read_value(str(ulps))) is None or tolerance >= 0:
            return Ruler(double, digits, tolerance)
    raise InputError(f"ulps must be a number that is at least 0, but is {shorten(repr(ulps))}")


def read_side(side: BoundSide | None) -> BoundSide | None:
    if side not in (None, "upper", "lower"):
        raise InputError(f"side must be upper or lower, but is {shorten(repr(side))}")
    return side


@dataclass(frozen=True)
class Ruler:
    """How the error of someone else's value is measured and judged.

    An ulp is that of a float64 if `double`; else one unit in the significant digit number `digits`; else
    one unit in the value's last printed place.
    """

    double: bool
    digits: int | None
    tolerance: Decimal | None

    def judge(
        self, column: NamedFormula, inputs: Mapping[str, Value], written: Decimal, side: BoundSide | None
    ) -> ValueVerdict:
        digits = DOUBLE_DIGITS if self.double else max(significant_digits(written), self.digits or 1)
        for bits, value in refined(column.program_at(inputs), inputs, digits):
            low, high = decimal_bounds(within_reach(value) if self.double else value, bits // 3)
            least, most = self._error(written, low, high)
            width = _UP.subtract(most, least)
            if least == most or width < _NOTHING:
                break
            close = _UP.multiply(width, 1000) < min(least.copy_abs(), most.copy_abs())
            if close and (width < _FINE or self._verdict(least, side) == self._verdict(most, side)):
                break
        # Only what is certain counts against the table: the end of the error that is nearer to 0.
        ulps = least if least > 0 else most if most < 0 else Decimal(0)
        if not ulps and width > 1:
            return ValueVerdict(
                Verdict.UNDECIDED, "cannot be checked: no precision gave enough digits", low, high
            )
        verdict, error = self._verdict(ulps, side), _deviation(written, high if ulps > 0 else low, ulps)
        if verdict == Verdict.CONSISTENT:
            return ValueVerdict(verdict, error=error)
        text = shorten(write_double(float(written)) if self.double else write_value(written))
        true = shorten(write_value(context(digits + 2).plus(low)))
        low, high = context(digits + 5, ROUND_FLOOR).plus(low), context(digits + 5, ROUND_CEILING).plus(high)
        return ValueVerdict(verdict, f"is {text}, {error} the true value, about {true}", low, high, error)

    def _error(self, written: Decimal, low: Decimal, high: Decimal) -> tuple[Decimal, Decimal]:
        """Bounds on the written value minus the true one, in ulps."""
        if low == high == written:
            return Decimal(0), Decimal(0)
        if self.double and written.is_infinite() and float(low) == float(high) == float(written):
            return Decimal(0), Decimal(0)  # an overflow, correctly rounded
        unit = self._unit(written, min(low.copy_abs(), high.copy_abs()))
        return _DOWN.divide(_DOWN.subtract(written, high), unit), _UP.divide(_UP.subtract(written, low), unit)

    def _unit(self, written: Decimal, size: Decimal) -> Decimal:
        if self.double:
            # The gap between the two floats around the true value.
            nearest = float(min(size, _LARGEST_DOUBLE))
            below = math.nextafter(nearest, 0) if Decimal.from_float(nearest) > size else nearest
            return Decimal.from_float(math.ulp(below))
        if not written.is_finite():
            return Decimal(1)
        if self.digits:
            return EXACT.scaleb(1, (written or size).adjusted() - self.digits + 1)
        return EXACT.scaleb(1, int(written.as_tuple().exponent))

    def _verdict(self, ulps: Decimal, side: BoundSide | None) -> Verdict:
        size = ulps.copy_abs()
        safe = side is not None and (ulps > 0) == (side == "upper")
        if size <= _HALF or (safe and size < 1) or (self.tolerance is not None and size <= self.tolerance):
            return Verdict.CONSISTENT
        return Verdict.WRONG if side is None else Verdict.LOOSE if safe else Verdict.UNSAFE


def _deviation(written: Decimal, true: Decimal, ulps: Decimal) -> Deviation:
    if not ulps:
        return Deviation(ulps, ulps, ulps)
    short = context(3)
    absolute = short.subtract(written, true)
    relative = short.divide(absolute, true.copy_abs()) if true.is_finite() else absolute
    return Deviation(absolute, relative, short.plus(ulps))
