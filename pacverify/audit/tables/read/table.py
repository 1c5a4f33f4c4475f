"""A table of text cells, whatever format it came from."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import NamedTuple

from pacverify.audit.tables.read.cells import is_missing
from pacverify.audit.tables.read.headings import is_known
from pacverify.core.delimited import Row, holds_numbers
from pacverify.core.errors import InputError

MAX_ROWS = 1_000_000
MAX_COLUMNS = 2_000
_UNIT = re.compile(r"[(\[]?(?:(?:in )?(%|percent|nats|bits)|-|–)?[)\]]?", re.IGNORECASE)
SUMMARY = re.compile(r"(?:grand )?(?:total|sum|mean|average|avg|median|std)[.:]?", re.IGNORECASE)


class Origin(NamedTuple):
    """Where a cell stands in a PDF."""

    page: int
    box: tuple[float, float, float, float]
    doubt: str = ""  # why its text cannot be trusted


class TableRow(NamedTuple):
    line: int  # in a PDF, the row's number in its table
    cells: list[str]
    fault: str = ""  # why the row cannot be trusted at all
    section: str = ""  # the last line of text that spanned the table above this row
    stored: Mapping[int, str] = MappingProxyType({})  # by column: a workbook's number before its format
    short: bool = False  # it had fewer cells than the header
    origins: Mapping[int, Origin] = MappingProxyType({})  # by column


@dataclass
class Table:
    headings: list[str]
    records: list[TableRow]
    label: str = ""  # a sheet's name or a LaTeX label
    separator: str = ""
    unformatted: set[int] = field(default_factory=set)  # columns of floats, which keep no trailing zeros
    skipped: Sequence[int] = ()  # lines above the header that look like data
    names: Sequence[str] = ()  # other than its label; a table that has some is not chosen by its position
    notes: Sequence[str] = ()  # on how it was read

    def fill_down(self, column: int) -> None:
        above = ""
        for record in self.records:
            record.cells[column] = above = record.cells[column] or above


def assemble(headings: list[str], rows: Iterable[TableRow], name: str, separator: str = "") -> list[Table]:
    """The table under these headings, and one more for each row of other headings below them.

    Repeats of the header, units and lines of text are not rows.
    """
    tables, section = [Table(headings, [], separator=separator)], ""
    for count, row in enumerate(rows):
        table, cells = tables[-1], row.cells
        if count == MAX_ROWS:
            raise InputError(f"{name}: more than the limit of {MAX_ROWS:,} rows")
        if len(headings) > MAX_COLUMNS:
            raise InputError(f"{name}: more than the limit of {MAX_COLUMNS:,} columns")
        if row.fault:
            table.records.append(_fitted(row, table, section))
        elif not any(cells) or cells == headings:
            continue
        elif len(cells) == 1 < len(headings) and _is_prose(cells[0]):
            section = cells[0]
        elif not table.records and all(units := [_UNIT.fullmatch(cell) for cell in cells]):
            named = {column: f" ({unit[1]})" for column, unit in enumerate(units) if unit and unit[1]}
            table.headings = [heading + named.get(column, "") for column, heading in enumerate(headings)]
        elif not _is_header(cells, headings):
            table.records.append(_fitted(row, table, section))
        elif cells[1:] == headings[1:]:
            section = cells[0]
        else:
            headings = cells
            tables.append(Table(headings, [], separator=separator))
    for table in tables:
        _refuse_totals(table.records)
    return tables


def data_lines(rows: Iterable[Row | TableRow]) -> list[int]:
    return [row.line for row in rows if _count_numbers(row.cells) > 1 and not row.cells[0].startswith("#")]


def _count_numbers(cells: Iterable[str]) -> int:
    return sum(holds_numbers(Row(0, [cell.strip()])) for cell in cells)


def _is_prose(text: str) -> bool:
    """A row that was typed with another separator is not."""
    words = sum(map(str.isalpha, text)) > 1 or text == "```"
    return words and _count_numbers(re.split(r"[;|\t]|,(?! )|  ", text)) < 2


def _is_header(cells: list[str], above: list[str]) -> bool:
    if holds_numbers(Row(0, cells)):
        return False
    filled, known = list(filter(None, cells)), set(above)
    return not any(map(is_missing, filled)) and sum(cell in known or is_known(cell) for cell in filled) > 1


def _fitted(row: TableRow, table: Table, section: str) -> TableRow:
    """The row with the header's width."""
    cells, width, fault = row.cells, len(table.headings), row.fault
    if any(cells[width:]):
        fault = f"the row has {len(cells)} cells and the header has {width}"
        fault += f"; put quotation marks around a cell that holds {table.separator!r}" * bool(table.separator)
    elif len(cells) == 1 < width:
        fault = f"the row has 1 cell and the header has {width}"
    if table.separator and cells[0].startswith("# "):
        fault = "the row is commented out"
    padded = cells if len(cells) == width else (cells + [""] * width)[:width]
    return TableRow(row.line, padded, fault, section, row.stored, len(cells) < width, row.origins)


def _refuse_totals(records: list[TableRow]) -> None:
    after_data = False
    for position, record in enumerate(records):
        if not SUMMARY.fullmatch(next(filter(None, record.cells), "")):
            after_data = True
        elif after_data:
            records[position] = record._replace(fault="the row sums up the rows above it")
