"""One cell as a number with its printed precision, or as a range."""

from __future__ import annotations

import re
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from pacverify.core.delimited import Mark, decimal_mark, plain_decimal
from pacverify.core.errors import FormulaError, InputError, shorten
from pacverify.core.printed import Printed

MAX_PLACE = 2_000  # the characters of a number, and the power of ten of its last place
_MISSING = frozenset(
    ("", "-", "--", "---", "–", "—", "−", "?", "/", "na", "n/a", "#n/a", "nan", "none", "null")
)
_SIGNS = str.maketrans("−–⁻⁰¹²³⁴⁵⁶⁷⁸⁹０１２３４５６７８９．％", "---01234567890123456789.%")
_PLAIN = re.compile(r"[0-9]{0,50}\.?[0-9]{1,50}")
_SUPERSCRIPT = re.compile(r"(?<=[\d%])(?=[⁻⁰¹²³⁴-⁹])")
_WRAPPED = re.compile(
    r"(?:tensor|array|(?:np\.|numpy\.)?(?:float|int)\d*)\(\[*([^,\[\]()]+)\]*(?:,\s*+\w+=[^=]*)*\)", re.I
)
_NUMERAL = r"[+-]?[.,]?\d(?:[\d.,]|['’_\s](?=\d))*(?:[eE][+-]?\d+)?"
_POWER = r"10\s*+(?:\^|\*\*)\s*+\(?([+-]?\d+)\)?"
_DEVIATION = rf"{_NUMERAL}(?:\s*+[×x*·]\s*+10\^[+-]?\d+)?"
_CELL = re.compile(
    rf"(?:{_POWER}|(?P<numeral>{_NUMERAL})(?:\s*+[×x*·]\s*+{_POWER}|(?P<thousands>(?<=\d)[kK]))?)\s*+(?P<percent>%)?"
    rf"(?P<deviation>\s*+[_^]?\s*+(?:\(?\s*+(?:±|\+/?-)\s*+{_DEVIATION}\s*+(?P<last>%)?\s*+\)?"
    rf"|[(\[]\s*+{_DEVIATION}\s*+%?(?:(?:,? |\s*+[-;]\s*+){_DEVIATION}%?)?\s*+[)\]])\s*+(?P<outer>%)?)?"
    r"\s*+(?:\^[a-d]|\^?[*†‡§]*)"
)


class Reading(NamedTuple):
    """A cell's number. A range has none, only `ends`."""

    text: str
    number: Printed | None
    ends: tuple[Fraction, Fraction]  # of the range, or of the values that round to the number
    mean: bool = False  # a deviation was printed beside it
    percent: bool = False


def is_missing(text: str) -> bool:
    return text.lower() in _MISSING


def mark_of(cells: Iterable[str], separator: str) -> Mark | None:
    """The decimal mark that the numbers among these cells show."""
    matches = (_CELL.fullmatch(cell) for cell in cells if len(cell) < 100)
    return decimal_mark((match["numeral"] for match in matches if match and match["numeral"]), separator)


@lru_cache(maxsize=4096)
def read_cell(text: str, mark: Mark | None = ".", percent: bool = False) -> Reading:
    """Read a cell. With `percent`, it is a percentage even if it has no sign.

    >>> [str(read_cell(text).number.value) for text in ("26.02%", ".343 (2e-3)", "tensor(0.125)")]
    ['1301/5000', '343/1000', '1/8']
    """
    if len(text) > MAX_PLACE:
        raise InputError(f"it is longer than the limit of {MAX_PLACE:,} characters")
    if mark == "." and not percent and _PLAIN.fullmatch(text):  # most cells, and much quicker
        return Reading(text, number := Printed.read(text), number.interval())
    plain = _SUPERSCRIPT.sub("^", text).translate(_SIGNS).lstrip("'≈~ ")
    if wrapped := _WRAPPED.fullmatch(plain):
        plain, mark = wrapped[1].strip(), "."
    if plain.startswith(("<", "≤")):
        plain = "0.." + plain.lstrip("<≤= ")
    first, dots, last = plain.partition("..")
    if not dots:
        return _number(plain, text, mark, percent)
    if last.startswith("."):
        raise InputError(f"{shorten(text)!r} is not clear as a range; write it as 0.1..0.2")
    low, high = (
        sum(_number(end.strip(), text, mark, percent or "%" in last).ends, Fraction()) / 2
        for end in (first, last)
    )
    if low > high:
        raise InputError(f"the range {shorten(text)} is empty")
    return Reading(text, None, (low, high))


def _number(plain: str, text: str, mark: Mark | None, percent: bool) -> Reading:
    match = _CELL.fullmatch(plain)
    if not match:
        raise InputError(f"{shorten(text)!r} is not a number")
    power = match[1] or match[3] or "0"
    # In 26.02 ± 0.4%, the sign covers both numbers.
    percent = percent or bool(match["percent"] or match["last"] or match["outer"])
    shift = int(power) + 3 * bool(match["thousands"]) - 2 * percent
    numeral = plain_decimal(match["numeral"] or "1", mark)
    exponent = numeral.lower().partition("e")[2]
    if abs(shift) + abs(int(exponent or 0)) > MAX_PLACE:
        raise InputError(f"the exponent of {shorten(text)} is past the limit of ±{MAX_PLACE:,}")
    try:
        number = Printed.read(numeral, text=text, shift=shift)
    except FormulaError:
        raise InputError(f"{shorten(text)!r} is not a number") from None
    shown = text + "%" * (percent and "%" not in plain)
    return Reading(shown, number, number.interval(), bool(match["deviation"]), percent)
