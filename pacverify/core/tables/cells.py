"""A cell as a number, however it is printed: decimal marks, percentages, powers of ten and deviations."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from typing import Literal, NamedTuple

from pacverify.core.errors import InputError, shorten
from pacverify.core.limits import MAX_DIGITS
from pacverify.core.printed import DECIMAL

DecimalMark = Literal[".", ","]

_MAX_DRESSED = 2_000  # characters of a number that is not a plain decimal
_MISSING = frozenset(
    ("", "-", "--", "---", "–", "—", "−", "?", "/", "na", "n/a", "#n/a", "nan", "none", "null")
)
_SIGNS = str.maketrans("−–⁻⁰¹²³⁴⁵⁶⁷⁸⁹０１２３４５６７８９．％", "---01234567890123456789.%")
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
_HEXADECIMAL = re.compile(r"[+-]?0x[0-9a-f]{1,14}(?:\.[0-9a-f]{0,14})?p[+-]?[0-9]{1,4}", re.IGNORECASE)
_INFINITY = re.compile(r"[+-]?(?:oo|inf|infinity|∞)", re.IGNORECASE)
_SPACERS = " '’\u00a0\u2009\u202f_"
_UNSPACED = str.maketrans("", "", _SPACERS)
_FIGURES = re.compile(rf"([+-]?)([0-9.,][0-9.,{_SPACERS}]*)([eE][+-]?[0-9]+)?")
_EITHER_MARK = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_WRITTEN_WITH = {
    mark: re.compile(
        rf"(?:[0-9]*|[1-9][0-9]{{0,2}}(?:[{other}{_SPACERS}][0-9]{{3}})+)"
        rf"(?:[{mark}](?:[0-9]*|(?:[0-9]{{3}}[{_SPACERS}])+[0-9]{{1,3}}))?"
    )
    for mark, other in (".,", ",.")
}


class CellNumber(NamedTuple):
    number: Decimal  # with its trailing zeros; it may be infinite
    mean: bool = False  # a deviation was printed beside it
    percent: bool = False


def is_missing(text: str) -> bool:
    return text.lower() in _MISSING


def read_printed(text: str, mark: DecimalMark | None = ".", percent: bool = False) -> CellNumber:
    """With `percent`, the cell is a percentage even if it has no sign.

    >>> [str(read_printed(text).number) for text in ("26.00%", ".343 (2e-3)", "tensor(0.125)", "0x1p-2")]
    ['0.2600', '0.343', '0.125', '0.25']
    """
    if mark == "." and not percent and (number := _decimal(text)) is not None:  # most cells, and quicker
        return CellNumber(number)
    plain = _SUPERSCRIPT.sub("^", text).translate(_SIGNS).lstrip("'≈~ ").rstrip()
    if wrapped := len(plain) <= _MAX_DRESSED and _WRAPPED.fullmatch(plain):
        plain, mark = wrapped[1].strip(), "."
    if _INFINITY.fullmatch(bare := plain.rstrip("†")):
        return CellNumber(Decimal("-Infinity" if bare[0] == "-" else "Infinity"))
    if _HEXADECIMAL.fullmatch(plain) and not percent:
        with suppress(OverflowError):
            return CellNumber(Decimal.from_float(float.fromhex(plain)))
    if (len(plain) <= _MAX_DRESSED or _FIGURES.fullmatch(bare)) and (match := _CELL.fullmatch(plain)):
        # In 26.02 ± 0.4%, the sign covers both numbers.
        percent = percent or bool(match["percent"] or match["last"] or match["outer"])
        shift = int((match[1] or match[3] or "0")[:17]) + 3 * bool(match["thousands"]) - 2 * percent
        if (number := _decimal(plain_decimal(match["numeral"] or "1", mark), shift)) is not None:
            return CellNumber(number, bool(match["deviation"]), percent)
    raise InputError(f"{shorten(text.strip(), 40)!r} is not a number" if plain else "it is empty")


def _decimal(text: str, shift: int = 0) -> Decimal | None:
    """A plain decimal times 10 ** `shift`, whatever the caller's decimal context."""
    if not (match := DECIMAL.fullmatch(text)):
        return None
    sign, whole, decimals, exponent = match.groups("")
    if len(text) > MAX_DIGITS + 40 or len(exponent.lstrip("+-")) > 17:
        raise InputError(f"a number may have at most {MAX_DIGITS:,} digits, and its exponent 17")
    return Decimal(f"{sign}{whole}.{decimals}e{int(exponent or 0) + shift}")


def decimal_mark(cells: Iterable[str], separator: str = "") -> DecimalMark | None:
    """The decimal mark that the numbers among these cells show; None if they show both, or leave it open.

    >>> decimal_mark(["0,25", "60.000"]), decimal_mark(["0.25", "60,000"]), decimal_mark(["1,234"], ";")
    (',', '.', None)
    """
    shown: set[DecimalMark] = set()
    for cell in cells:
        match = ("." in cell or "," in cell) and _CELL.fullmatch(cell[:_MAX_DRESSED].replace("−", "-"))
        if match and len(marks := _possible_marks(match["numeral"] or "")) == 1:
            shown.update(marks)
    if not shown and separator != ";":
        return "."
    return shown.pop() if len(shown) == 1 else None


def _possible_marks(numeral: str) -> list[DecimalMark]:
    match = _FIGURES.fullmatch(numeral)
    marks: tuple[DecimalMark, ...] = (".", ",")
    return [mark for mark in marks if match and _WRITTEN_WITH[mark].fullmatch(match[2])]


def plain_decimal(numeral: str, mark: DecimalMark | None) -> str:
    """The number with a decimal point and no thousands separators. Other text comes back unchanged.

    `mark` is needed only for a number such as 1,234, which is refused without it.

    >>> [plain_decimal(text, ",") for text in ("0,250", "60.000", "1 234,5", "0.5", "n/a")]
    ['0.250', '60000', '1234.5', '0.5', 'n/a']
    """
    match = _FIGURES.fullmatch(numeral)
    if not match or not (marks := _possible_marks(numeral)):
        return numeral
    sign, figures, exponent = match.groups("")
    if exponent and _EITHER_MARK.fullmatch(figures):
        mark = "." if "." in figures else ","
    elif mark is None and _EITHER_MARK.fullmatch(figures):
        whole, rest = figures[:-4], figures[-3:]
        raise InputError(
            f"{shorten(numeral)} may mean {whole}{rest} or {whole} and {rest} thousandths, and the other "
            "numbers do not tell; save the file with commas between cells and no thousands separators"
        )
    used = mark if mark in marks else marks[0]
    figures = figures.translate(_UNSPACED).replace("," if used == "." else ".", "")
    return sign + figures.replace(",", ".") + exponent
