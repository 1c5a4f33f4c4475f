"""What the rows of any table may be: its header, a row of units, data, or a total."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from pacverify.core.tables.cells import DecimalMark, is_missing

Known = Callable[[str], bool]  # whether a heading is one that the caller expects

SAMPLE_LINES = 200  # the format and the header are found in this many lines
SUMMARY = re.compile(
    r"(?:overall|(?:grand |sub|overall )?(?:total|sum|mean|average|avg|median|std)s?)[.:]?"
    r"(?: *(?:\(|±|\+/-| (?:over|of|across) ).*)?",
    re.IGNORECASE,
)
SUMS_UP = "the row sums up the rows above it"
_PLAIN_UNIT = (
    r"nats?|samples|examples|count|fraction|probability|prob\.?|unitless|[-–—]"  # which changes no number
)
_NUMBER_LIKE = re.compile(r"(?:[a-z][\w.]*\(|\W*)\d(?:\(.*|,\s*\w+=.*|(?:[\W\d]|[ex](?![a-z]))*)", re.I)
_UNIT = re.compile(rf"(?:in )?(?:%|percent|bits?|m?s|min|h|{_PLAIN_UNIT})", re.IGNORECASE)
_UNITS_LABEL = re.compile(r"\W*units?\W*", re.IGNORECASE)

_PERCENT_UNIT = re.compile(
    r"[(\[]\s*(?:in )?(?:%|percent|pct)\s*[)\]]|(?:\bin |(?<![\d ])| (?<!\d ))%|[_ ](?:percent|pct)$",
    re.IGNORECASE,
)
_NO_UNIT = re.compile(rf"[(\[]\s*(?:in )?(?:{_PLAIN_UNIT})\s*[)\]]\s*$", re.IGNORECASE)


class Row(NamedTuple):
    line: int  # where the row starts, from 1
    cells: list[str]
    fault: str = ""  # why the row cannot be trusted at all


class Grid(NamedTuple):
    """A table that is read as `rows` is consumed.

    Cells are stripped of spaces and empty rows are left out. A row keeps its own length: one with more or
    fewer cells than the header is for the caller to refuse.
    """

    header: Row
    rows: Iterator[Row]
    mark: DecimalMark | None = "."  # the decimal mark that the first rows show
    separator: str = ""  # of delimited text; a space if the columns are only lined up
    above: tuple[Row, ...] = ()  # titles and comments above the header


def is_numeric(cell: str) -> bool:
    return bool(_NUMBER_LIKE.fullmatch(cell[:100]))


def holds_numbers(cells: Iterable[str]) -> bool:
    return any(map(is_numeric, cells))


def is_summary(cells: Iterable[str]) -> bool:
    """Whether a row is labelled as a total, perhaps after an index."""
    first, second, *_ = (*islice(filter(None, cells), 2), "", "")
    return bool(SUMMARY.fullmatch(second if first.isdecimal() else first))


def without_unit(heading: str) -> tuple[str, bool]:
    """The heading without a unit that needs no conversion or is percent, and whether it is percent.

    >>> without_unit("KL [nat]"), without_unit("Risk (%)"), without_unit("95% bound")
    (('KL', False), ('Risk', True), ('95% bound', False))
    """
    bare, percent = _PERCENT_UNIT.subn("", _NO_UNIT.sub("", heading[:200]))
    return bare.strip(), bool(percent)


def with_units(headings: Sequence[str], cells: Sequence[str]) -> list[str] | None:
    """The headings, each with its unit, if these cells are a row of units.

    >>> with_units(["Net", "Bound", "KL"], ["Unit", "%", "[nat]"])
    ['Net', 'Bound (%)', 'KL (nat)']
    """
    units = [re.sub(r"^[(\[](?:in )?(.*)[)\]]$", r"\1", cell) for cell in cells]
    if not cells or any(
        is_numeric(cell) for cell, unit in zip(cells, units, strict=True) if cell == unit or "." in unit
    ):
        return None
    # A unit that is not known is joined on too, so that its column is asked about and not misread.
    if labelled := not cells[0] or _UNITS_LABEL.fullmatch(cells[0]):
        units[0] = ""
    said = [unit for unit in units if unit not in "-–—1"]
    known = any(_UNIT.fullmatch(unit) for unit in units[len(units) > 1 :] if unit in said)
    if (said and not labelled and not known) or any(map(is_missing, said)):
        return None
    units = ["" if unit in "-–—1" else unit for unit in units] + [""] * len(headings)
    return [heading + f" ({unit})" * bool(unit) for heading, unit in zip(headings, units, strict=False)]


def joined(parts: Iterable[str]) -> str:
    """Parts of one cell, such as its lines. Two numbers are kept apart, as a space may group digits.

    >>> joined(["Risk", "0-1"]), joined(["15", "310"]), joined(["15", "(3)"])
    ('Risk 0-1', '15; 310', '15 (3)')
    """
    words = [text for part in parts if (text := " ".join(part.split()))]
    numbers = len(words) > 1 and re.fullmatch(r"[-\d., $]+", words[0]) and re.match(r"\$?\d", words[1])
    return ("; " if numbers else " ").join(words)


def find_header(rows: Sequence[Row], known: Known) -> int | None:
    """The position of the row of headings among a table's first rows."""
    rows = rows[:SAMPLE_LINES]
    numeric = [holds_numbers(row.cells) for row in rows]
    filled = [sum(map(bool, row.cells)) for row in rows]
    widest = max((len(row.cells) for row, data in zip(rows, numeric, strict=True) if data), default=1000)
    across = [sum(map(known, row.cells)) for row in rows]
    down = {row.cells[0] for row, data in zip(rows, numeric, strict=True) if data and known(row.cells[0])}
    if down and max(across) == 1:
        # The known headings run down the side, so the row above them may hold anything.
        return next((at for at, count in enumerate(filled) if count >= max(2, max(filled) - 1)), None)
    ranks: dict[int, tuple[int, bool, int, bool]] = {}
    fullest_data = 0
    for position, row in enumerate(rows):
        recognised = across[position]
        # A header never follows a row of data as full as itself: that row would be lost as a title.
        if (recognised > numeric[position] or not numeric[position]) and filled[position] > fullest_data:
            if (
                ranks
                and not recognised
                and position - 1 in ranks
                and filled[position - 1] >= max(2, filled[position])
                and with_units(row.cells, row.cells)
            ):
                continue
            comment = row.cells[0].startswith("# ")
            leads_data = numeric[position + 1 : position + 2] == [True]
            ranks[position] = recognised, not comment, min(filled[position], widest), leads_data
            if recognised > 1 and leads_data and not numeric[position] and not comment:
                break  # a wider table further down must not hide this one
        elif numeric[position] and not row.cells[0].startswith("#"):
            fullest_data = max(fullest_data, filled[position])
    return max(ranks, key=ranks.__getitem__, default=None)
