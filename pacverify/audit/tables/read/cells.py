"""One cell as the values that it stands for: a rounded number, a range, or a constant that was given."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from pacverify.core.errors import InputError, shorten
from pacverify.core.printed import Printed
from pacverify.core.tables.cells import DecimalMark, read_printed
from pacverify.core.tables.rows import joined
from pacverify.numeric.constants import read_constant

MAX_PLACE = 2_000  # the characters of a number, and the power of ten of its last place
Ends = tuple[Fraction, Fraction]


class CellValue(NamedTuple):
    """A range has no `number`, only `ends`. Nor has a constant formula, whose ends are one value."""

    text: str
    number: Printed | None
    ends: Ends  # of the range, or of the values that round to the number
    mean: bool = False  # a deviation was printed beside it
    percent: bool = False

    @property
    def centre(self) -> Fraction:
        return self.number.value if self.number else (self.ends[0] + self.ends[1]) / 2


@lru_cache(maxsize=4096)
def read_cell(text: str, mark: DecimalMark | None = ".", percent: bool = False) -> CellValue:
    """With `percent`, the cell is a percentage even if it has no sign.

    >>> [str(end) for end in (*read_cell("26%").ends, *read_cell("<0.001").ends)]
    ['51/200', '53/200', '0', '1/1000']
    """
    if len(text) > MAX_PLACE:
        raise InputError(f"it is longer than the limit of {MAX_PLACE:,} characters")
    plain = "0.." + text.lstrip("<≤= ") if text.startswith(("<", "≤")) else text
    first, dots, last = plain.partition("..")
    if not dots:
        return _number(text, mark, percent)
    if last.startswith("."):
        raise InputError(f"{shorten(text)!r} is not clear as a range; write it as 0.1..0.2")
    low, high = (_number(end.strip(), mark, percent or "%" in last).centre for end in (first, last))
    if low > high:
        raise InputError(f"the range {shorten(text)} is empty")
    return CellValue(text, None, (low, high))


def _number(text: str, mark: DecimalMark | None, percent: bool) -> CellValue:
    decimal, mean, percent = read_printed(text, mark, percent)
    if not decimal.is_finite():
        raise InputError(f"{shorten(text)!r} is not a finite number")
    if abs(decimal.adjusted()) > MAX_PLACE:
        raise InputError(f"the exponent of {shorten(text)} is past the limit of ±{MAX_PLACE:,}")
    number = Printed.read(str(decimal), text=text)
    return CellValue(text + "%" * (percent and "%" not in text), number, number.interval(), mean, percent)


@lru_cache(maxsize=256)
def read_given(text: str, name: str, percent: bool = False) -> CellValue:
    """A constant from an option or a spec: as a cell, or else as a formula such as 1/300, which is exact."""
    try:
        return read_cell(text, ".", percent)
    except InputError as error:
        if not any(sign in text for sign in "+-*/^(") or ".." in text:
            raise InputError(f"{name}: {error}") from None
    if not isinstance(value := read_constant(text, name), Fraction):
        raise InputError(f"{name}: {shorten(text)!r} is not a finite number")
    value /= 100 if percent else 1
    return CellValue(text, None, (value, value))


def cell_text(value: Any) -> str:
    """A Python value as a cell."""
    if isinstance(value, list | tuple):
        return joined(str(part) for part in value if not isinstance(part, list | dict))
    if isinstance(value, dict):
        return "{…}"
    if isinstance(value, float | np.floating) and np.isfinite(value):
        return _float_text(value)
    if isinstance(value, int) and not isinstance(value, bool):
        value = Decimal(value)  # str() refuses a very long integer
    text = "" if value is None else str(value).strip()
    return "" if not isinstance(value, str) and text in ("nan", "<NA>", "NaT") else text


def _float_text(value: Any) -> str:
    """The decimal that a float was most likely made from. Digits that it never had would accuse its row.

    >>> [_float_text(value) for value in (1 - 0.9, float(np.float32(0.1549)), 5144.0, 1.0, 1 / 3)]
    ['0.1', '0.1549', '5144', '1.0', '0.3333333333333333']
    """
    text = str(value)
    if len(text) > 12:
        with np.errstate(over="ignore"):
            short = float(f"{value:.7g}")
            widened = float(np.float32(float(f"{value:.5g}"))) == value  # from a short float32
        if widened or abs(short - value) <= 1e-11 * abs(value):
            text = str(float(f"{value:.5g}") if widened else short)
    # As 0 and 1, these two would stand for nearly any risk.
    return text if abs(value) <= 1 else text.removesuffix(".0")
