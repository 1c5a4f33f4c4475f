"""The verdict on one written value: against its correct rounding, or by its error in ulps."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from typing import Literal, NamedTuple

from pacverify.core.errors import shorten
from pacverify.core.findings import Verdict
from pacverify.numeric.certified.intervals import Value
from pacverify.numeric.certified.rounding import decimal_bounds
from pacverify.reference.numerals import EXACT, context, significant_digits, write_double, write_value
from pacverify.reference.values import DOUBLE_DIGITS, Cell, Column, refined

Side = Literal["upper", "lower"]

_DOWN, _UP = context(20, ROUND_FLOOR), context(20, ROUND_CEILING)
_HALF = Decimal("0.5")
_FINE = Decimal("1e-18")  # an error this close to a threshold gets the benefit of the doubt
_LARGEST_DOUBLE = Decimal.from_float(math.nextafter(math.inf, 0))


class Judgement(NamedTuple):
    verdict: Verdict
    message: str = ""
    low: Decimal | None = None
    high: Decimal | None = None
    ulps: Decimal | None = None  # the written value minus the true one; 0 if no difference is certain


def judge_rounding(text: str, written: Decimal, cell: Cell) -> Judgement:
    """A value of one of our own tables must be the correct rounding."""
    if not cell.least <= written <= cell.most:
        return Judgement(Verdict.WRONG, _difference(text, cell.text))
    if not cell.settled:
        return Judgement(Verdict.UNDECIDED, f"is {shorten(text)}, {cell.note}")
    return Judgement(Verdict.CONSISTENT)


def _difference(written: str, right: str) -> str:
    """Both numbers, or for long ones, the stretch where they part."""
    at = next((i for i, pair in enumerate(zip(written, right, strict=False)) if pair[0] != pair[1]), None)
    at = min(len(written), len(right)) if at is None else at
    if max(len(written), len(right)) > 30:
        start, end = max(0, at - 8), at + 8
        written, right = ("…" * (start > 0) + t[start:end] + "…" * (end < len(t)) for t in (written, right))
        return f"has {written} where the certified value has {right}, from character {at + 1}"
    return f"is {written}, but the certified value is {right}"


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
        self, column: Column, inputs: Mapping[str, Value], written: Decimal, side: Side | None
    ) -> Judgement:
        digits = DOUBLE_DIGITS if self.double else max(significant_digits(written), self.digits or 1)
        for bits, value in refined(column.program, inputs, digits):
            low, high = decimal_bounds(value, bits // 3)
            least, most = self._error(written, low, high)
            width = _UP.subtract(most, least)
            if least == most:
                break
            close = _UP.multiply(width, 1000) < min(least.copy_abs(), most.copy_abs())
            if close and (width < _FINE or self._verdict(least, side) == self._verdict(most, side)):
                break
        # Only what is certain counts against the table: the end of the error that is nearer to 0.
        ulps = least if least > 0 else most if most < 0 else Decimal(0)
        if not ulps and width > 1:
            return Judgement(
                Verdict.UNDECIDED, "cannot be checked: no precision gave enough digits", low, high
            )
        verdict, ulps = self._verdict(ulps, side), context(3).plus(ulps)
        if verdict == Verdict.CONSISTENT:
            return Judgement(verdict, ulps=ulps)
        text = shorten(write_double(float(written)) if self.double else write_value(written))
        true = shorten(write_value(context(digits + 2).plus(low)))
        low, high = context(digits + 5, ROUND_FLOOR).plus(low), context(digits + 5, ROUND_CEILING).plus(high)
        message = (
            f"is {text}, {write_ulps(ulps)} {'above' if ulps > 0 else 'below'} the true value, about {true}"
        )
        return Judgement(verdict, message, low, high, ulps)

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

    def _verdict(self, ulps: Decimal, side: Side | None) -> Verdict:
        size = ulps.copy_abs()
        safe = side is not None and (ulps > 0) == (side == "upper")
        if size <= _HALF or (safe and size < 1) or (self.tolerance is not None and size <= self.tolerance):
            return Verdict.CONSISTENT
        return Verdict.WRONG if side is None else Verdict.LOOSE if safe else Verdict.UNSAFE


def write_ulps(ulps: Decimal) -> str:
    """The size of an error.

    >>> write_ulps(Decimal("-12.3")), write_ulps(Decimal("7.65e6"))
    ('12.3 ulp', '7.65e+6 ulp')
    """
    return "infinitely far" if ulps.is_infinite() else f"{write_value(ulps.copy_abs())} ulp"
