"""Delimited text as people save it: the separator, the header, and the decimal mark."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import Literal, NamedTuple

from pacverify.core.errors import InputError, shorten
from pacverify.core.limits import MAX_DIGITS

Mark = Literal[".", ","]

SAMPLE_LINES = 200  # the separator and the header are found in this many lines
_SEPARATORS = "\t;,|"  # in order of preference
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)
_NUMBER_LIKE = re.compile(r"(?:[a-z][\w.]*\(|\W*)\d(?:\(.*|,\s*\w+=.*|(?:[\W\d]|[ex](?![a-z]))*)", re.I)
_SPACERS = " '’\u00a0\u2009\u202f_"
_UNSPACED = str.maketrans("", "", _SPACERS)
_NUMERAL = re.compile(rf"([+-]?)([0-9.,][0-9.,{_SPACERS}]*)([eE][+-]?[0-9]+)?")
_EITHER_MARK = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_WRITTEN_WITH = {
    mark: re.compile(
        rf"(?:[0-9]*|[1-9][0-9]{{0,2}}(?:[{other}{_SPACERS}][0-9]{{3}})+)"
        rf"(?:[{mark}](?:[0-9]*|(?:[0-9]{{3}}[{_SPACERS}])+[0-9]{{1,3}}))?"
    )
    for mark, other in (".,", ",.")
}


class Row(NamedTuple):
    line: int  # where the row starts, from 1
    cells: list[str]


@dataclass(frozen=True)
class Delimited:
    """A table that is read as `rows` is consumed.

    Cells are stripped of spaces and empty rows are left out. A row keeps its own length: one with more or
    fewer cells than the header is for the caller to refuse. `mark` is the decimal mark that the first rows
    show, for `plain_decimal`.
    """

    header: Row
    rows: Iterator[Row]
    separator: str
    mark: Mark | None
    above: tuple[Row, ...]  # titles and comments above the header


def split_delimited(lines: Iterable[str], name: str, known: Callable[[str], bool] | None = None) -> Delimited:
    """Split the lines of the file `name`, holding only the first few in memory.

    `known` tells whether a heading is one that the caller expects, which helps to find the header.

    >>> table = split_delimited(["My results", "", "r;c", "0,1;2"], "points.csv")
    >>> table.header, list(table.rows), table.mark
    (Row(line=3, cells=['r', 'c']), [Row(line=4, cells=['0,1', '2'])], ',')
    """
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_DIGITS))
    source = iter(lines)
    first = list(islice(source, SAMPLE_LINES))
    separators = _SEPARATORS
    if first and (declared := _DECLARATION.fullmatch(first[0].lstrip("\ufeff").strip("\r\n "))):
        separators, first[0] = declared[1], ""
    samples = {separator: _sample(first, separator) for separator in separators}
    separator = max(samples, key=lambda candidate: _regularity(samples[candidate], known))
    if len(samples) > 1 and not _regularity(samples[separator], known):
        separator = ";"  # one column, in which a comma is part of a number
    rows = _rows(chain(first, source), separator, name)
    start = list(islice(rows, SAMPLE_LINES))
    position = find_header(start, known)
    if position is None:
        raise InputError(f"{name}: {'no row of headings was found' if start else 'the file is empty'}")
    below = start[position + 1 :]
    mark = decimal_mark((cell for row in below for cell in row.cells), separator)
    return Delimited(start[position], chain(below, rows), separator, mark, tuple(start[:position]))


def _rows(lines: Iterable[str], separator: str, name: str) -> Iterator[Row]:
    ended = False

    def terminated() -> Iterator[str]:
        nonlocal ended
        for text in lines:
            yield text.lstrip("\ufeff").rstrip("\r\n") + "\n"
        ended = True

    reader, line = csv.reader(terminated(), delimiter=separator, skipinitialspace=True), 1
    try:
        for cells in reader:
            if ended:
                raise InputError(f"{name}:{line}: a quotation mark is not closed")
            cells = [cell.strip() for cell in cells]
            if any(cells):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{name}:{line}: {error}") from None


def _sample(lines: list[str], separator: str) -> list[Row]:
    rows: list[Row] = []
    with suppress(InputError):  # the sample may end inside a quoted cell
        rows.extend(_rows(lines, separator, ""))
    return rows


def _regularity(rows: list[Row], known: Callable[[str], bool] | None) -> float:
    """How well a separator splits the rows: 0 if it leaves one column."""
    position = find_header(rows, known)
    if position is None or (width := len(rows[position].cells)) < 2:
        return 0
    return sum(1 if len(row.cells) == width else 0.5 * (len(row.cells) > 1) for row in rows[position:])


def holds_numbers(row: Row) -> bool:
    return any(_NUMBER_LIKE.fullmatch(cell[:100]) for cell in row.cells)


def find_header(rows: Sequence[Row], known: Callable[[str], bool] | None = None) -> int | None:
    """The position of the row of headings among a table's first rows."""
    rows = rows[:SAMPLE_LINES]
    numeric = [holds_numbers(row) for row in rows]
    filled = [sum(map(bool, row.cells)) for row in rows]
    widest = max((len(row.cells) for row, data in zip(rows, numeric, strict=True) if data), default=1000)
    ranks, fullest_data = {}, 0
    for position, row in enumerate(rows):
        recognised = sum(map(known, row.cells)) if known else 0
        # A header never follows a row of data as full as itself: that row would be lost as a title.
        if (recognised > numeric[position] or not numeric[position]) and filled[position] > fullest_data:
            comment = row.cells[0].startswith("# ")
            leads_data = numeric[position + 1 : position + 2] == [True]
            ranks[position] = recognised, not comment, min(filled[position], widest), leads_data
            if recognised > 1 and leads_data and not numeric[position] and not comment:
                break  # a wider table further down must not hide this one
        elif numeric[position] and not row.cells[0].startswith("#"):
            fullest_data = max(fullest_data, filled[position])
    return max(ranks, key=ranks.__getitem__, default=None)


def decimal_mark(numerals: Iterable[str], separator: str = "") -> Mark | None:
    """The decimal mark that these numbers show; None if they show both, or leave it open.

    >>> decimal_mark(["0,25", "60.000"]), decimal_mark(["0.25", "60,000"]), decimal_mark(["1,234"], ";")
    (',', '.', None)
    """
    shown: set[Mark] = set()
    for numeral in numerals:
        if ("." in numeral or "," in numeral) and len(marks := _possible_marks(numeral.rstrip("% "))) == 1:
            shown.update(marks)
    if not shown and separator != ";":
        return "."
    return shown.pop() if len(shown) == 1 else None


def _possible_marks(numeral: str) -> list[Mark]:
    match = _NUMERAL.fullmatch(numeral)
    marks: tuple[Mark, ...] = (".", ",")
    return [mark for mark in marks if match and _WRITTEN_WITH[mark].fullmatch(match[2])]


def plain_decimal(numeral: str, mark: Mark | None) -> str:
    """The number with a decimal point and no thousands separators. Other text comes back unchanged.

    `mark` is needed only for a number such as 1,234, which is refused without it.

    >>> [plain_decimal(text, ",") for text in ("0,250", "60.000", "1 234,5", "0.5", "n/a")]
    ['0.250', '60000', '1234.5', '0.5', 'n/a']
    """
    match = _NUMERAL.fullmatch(numeral)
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
