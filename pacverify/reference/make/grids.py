"""The axes of a grid. Points are exact decimals, computed from their index, so an axis takes no memory."""

from __future__ import annotations

import decimal
import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate

from pacverify.core.errors import InputError, shorten
from pacverify.core.printed import write_exact
from pacverify.numeric.constants import read_constant
from pacverify.reference.values.numerals import EXACT, context, read_numeral

MAX_ROWS = 100_000_000
MAX_RANGE_DIGITS = 1000  # in one point of a range
_LOG_DIGITS = 6
_USAGE = "write START:STOP:STEP, log:START:STOP:COUNT or A,B,C"


def limit_rows(count: int) -> int:
    if count > MAX_ROWS:
        asked = f"{count:,}" if count < 10**15 else f"about {Decimal(count):.0e}"
        raise InputError(f"{asked} rows are past the limit of {MAX_ROWS:,}")
    return count


class _Linear:
    def __init__(self, start: Decimal, stop: Decimal, step: Decimal) -> None:
        if not step:
            raise InputError("the step is 0")
        _limit_digits(start, stop, step)
        width = EXACT.subtract(stop, start)
        if width and (width < 0) != (step < 0):
            raise InputError(f"a step of {step} leads away from {stop}; {_USAGE}")
        self._start, self._step = start, step
        self._count = limit_rows(int(EXACT.divide_int(width, step)) + 1)

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> Decimal:
        return EXACT.fma(index, self._step, self._start)


class _Logarithmic:
    """Points in geometric progression. Decimal's exp and ln are correctly rounded, so all machines agree."""

    def __init__(self, start: Decimal, stop: Decimal, count: Decimal, digits: Decimal | None = None) -> None:
        if start <= 0 or stop <= 0 or start == stop:
            raise InputError("a logarithmic range needs two different positive ends")
        length = max(_limit_digits(start), _limit_digits(stop))
        self._ends = start, stop
        self._last = _whole(count, "COUNT", 2, MAX_ROWS) - 1
        self._digits = None if digits is None else _whole(digits, "DIGITS", 1, MAX_RANGE_DIGITS)
        self._working = context(length + (self._digits or 0) + 60)
        self._step = self._working.divide(self._working.ln(self._working.divide(stop, start)), self._last)
        # With these digits a rounding moves a point by less than a tenth of the way to its neighbour.
        self._distinct = max(_LOG_DIGITS, 2 - self._step.adjusted())

    def __len__(self) -> int:
        return self._last + 1

    def __getitem__(self, index: int) -> Decimal:
        if index in (0, self._last):
            return self._ends[index > 0]
        working = self._working
        point = working.multiply(self._ends[0], working.exp(working.multiply(index, self._step)))
        if self._digits:
            return context(self._digits).plus(point)
        short = context(self._distinct + 14).plus(point)  # a point such as 2^40 is kept whole
        return (
            short if short == context(working.prec - 15).plus(point) else context(self._distinct).plus(point)
        )


def _limit_digits(*numbers: Decimal) -> int:
    """The digits that a sum of these numbers takes."""
    if not all(number.is_finite() for number in numbers):
        raise InputError("a range must be finite; list an infinite point after it, as in 0:1:0.5,oo")
    reduced = [EXACT.normalize(number) for number in numbers if number]
    digits = max(n.adjusted() for n in reduced) - min(int(n.as_tuple().exponent) for n in reduced) + 1
    if digits > MAX_RANGE_DIGITS:
        raise InputError(f"the points of a range may have at most {MAX_RANGE_DIGITS:,} digits")
    return digits


def _whole(number: Decimal, name: str, least: int, most: int) -> int:
    if not least <= number <= most or number != number.to_integral_value(decimal.ROUND_FLOOR):
        raise InputError(
            f"{name} must be a whole number from {least} to {most:,}, not {shorten(str(number))}"
        )
    return int(number)


def _decimal(text: str) -> Decimal:
    """A decimal, or a constant formula whose value is one, such as 1/20."""
    try:
        return read_numeral(text)
    except InputError:
        if not any(sign in text for sign in "*/^"):
            raise
    value = read_constant(text, "a point")
    if "/" in (exact := write_exact(value) if isinstance(value, Fraction) else str(value)):
        raise InputError(
            f"{shorten(text)} is not a decimal, as a point must be; give one such value by --set"
        )
    return read_numeral(exact)


def _segment(text: str) -> _Linear | _Logarithmic | tuple[Decimal]:
    parts = [part.strip() for part in text.split(":")]
    if re.fullmatch("0[0-9]+", parts[0]):
        raise InputError(f"{parts[0]} starts with 0; commas separate points, so write 1000 or 0.05")
    if parts[0].lower() == "log" and len(parts) in (4, 5):
        return _Logarithmic(*map(_decimal, parts[1:]))
    if parts[0].lower() == "log" or len(parts) not in (1, 3) or not all(parts):
        raise InputError(_USAGE)
    return _Linear(*map(_decimal, parts)) if len(parts) == 3 else (_decimal(parts[0]),)


class Axis:
    """The values of one variable: numbers and ranges, one after another.

    >>> axis = Axis(["0", "log:1e-4:1e-2:5", "0.1:0.3:0.1"])
    >>> [float(axis.at(index)) for index in range(len(axis))]
    [0.0, 0.0001, 0.000316228, 0.001, 0.00316228, 0.01, 0.1, 0.2, 0.3]
    """

    def __init__(self, items: Iterable[str]) -> None:
        self.items: Sequence[str] = tuple(items)
        if not self.items:
            raise InputError("it has no points")
        self._segments = [_segment(item) for item in self.items]
        self._starts = [0, *accumulate(map(len, self._segments))]
        self.at = lru_cache(maxsize=4096)(self._at)

    def __len__(self) -> int:
        return self._starts[-1]

    def _at(self, index: int) -> Decimal:
        segment = bisect_right(self._starts, index) - 1
        return self._segments[segment][index - self._starts[segment]]

    def hull(self, indices: range) -> tuple[Decimal, Decimal]:
        """The least and the greatest of these points. A segment is monotone, so its ends tell."""
        first, last = indices[0], indices[-1]
        joints = self._starts[bisect_right(self._starts, first) : bisect_right(self._starts, last)]
        ends = [self.at(index) for index in (first, last, *joints, *(joint - 1 for joint in joints))]
        return min(ends), max(ends)
