"""A table of text cells, whatever format it came from."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, NamedTuple

from pacverify.audit.tables.read.headings import is_known
from pacverify.core.errors import InputError
from pacverify.core.tables.cells import DecimalMark, decimal_mark, is_missing
from pacverify.core.tables.rows import SUMS_UP, Row, holds_numbers, is_numeric, is_summary, with_units

MAX_ROWS = 1_000_000
MAX_COLUMNS = 2_000
ONLY_A_LABEL = "the row holds only a label"
_SAMPLE_ROWS = 1_000  # that are looked at to learn what a column holds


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
    doubts: Mapping[int, str] = MappingProxyType({})  # by column: why a cell cannot be read
    lines: Mapping[int, int] = MappingProxyType({})  # by column, if the row is a column of the file

    def position(self, column: int | None) -> tuple[int, int | None]:
        """The line of a cell in the file, and its place on that line, from 1."""
        if self.lines:
            return self.lines.get(-1 if column is None else column, min(self.lines.values())), self.line
        return self.line, None if column is None else column + 1

    def doubt(self, column: int) -> str:
        return self.doubts.get(column) or (self.origins[column].doubt if column in self.origins else "")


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
    own_spec: str = ""  # TOML, from a comment above it
    marks: dict[int, DecimalMark | None] = field(default_factory=dict, compare=False)  # by column, once known

    @property
    def row_word(self) -> str:
        """What a row's `line` counts."""
        first = self.records[0] if self.records else TableRow(0, [])
        return "column" if first.lines else "row" if first.origins else "line"

    def source(self, record: TableRow, columns: Mapping[str, int | None]) -> dict[str, Any] | None:
        """For a finding's details: where these cells stand in a PDF."""
        if not record.origins:
            return None
        cells = {
            name: cell for name, at in columns.items() if at is not None and (cell := record.origins.get(at))
        }
        boxes = {name: {"page": cell.page, "box": list(cell.box)} for name, cell in cells.items()}
        return {"table": self.label, "cells": boxes}

    def _sample(self, column: int) -> list[str]:
        return [record.cells[column] for record in self.records[:_SAMPLE_ROWS]]

    def has_numbers(self, column: int) -> bool:
        return holds_numbers(self._sample(column))

    def mark(self, column: int) -> DecimalMark | None:
        """The decimal mark that a column shows, or else the one that the table does."""
        if column not in self.marks:
            cells = (cell for record in self.records[:_SAMPLE_ROWS] for cell in record.cells)
            self.marks[column] = decimal_mark(self._sample(column), ";") or decimal_mark(
                cells, self.separator
            )
        return self.marks[column]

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
        elif cells[0] and not any(cells[1:]) and len(headings) > 2 and _is_prose(cells[0]):
            section = cells[0]  # or a row whose results are missing, so it is still counted
            table.records.append(_fitted(row._replace(fault=ONLY_A_LABEL), table, section))
        elif not table.records and (named := with_units(headings, cells)):
            table.headings = named
        elif not _is_header(cells, headings):
            table.records.append(_fitted(row, table, section))
        elif cells[1:] == headings[1:]:
            section = cells[0]
        else:
            headings = cells
            tables.append(Table(headings, [], separator=separator))
    for table in tables:
        refuse_totals(table.records)
    return tables


def data_lines(rows: Iterable[Row | TableRow]) -> list[int]:
    return [row.line for row in rows if _count_numbers(row.cells) > 1 and not row.cells[0].startswith("#")]


def _count_numbers(cells: Iterable[str]) -> int:
    return sum(is_numeric(cell.strip()) for cell in cells)


def _is_prose(text: str) -> bool:
    """A row that was typed with another separator is not."""
    words = sum(map(str.isalpha, text)) > 1 or text == "```"
    return words and _count_numbers(re.split(r"[;|\t]|,(?! )|  ", text)) < 2


def _is_header(cells: list[str], above: list[str]) -> bool:
    if holds_numbers(cells):
        return False
    filled, known = list(filter(None, cells)), set(above)
    return not any(map(is_missing, filled)) and sum(cell in known or is_known(cell) for cell in filled) > 1


def _fitted(row: TableRow, table: Table, section: str) -> TableRow:
    """The row with the header's width."""
    cells, width, fault = row.cells, len(table.headings), row.fault
    if not fault and any(cells[width:]):
        fault = f"the row has {len(cells)} cells and the header has {width}"
        fault += f"; put quotation marks around a cell that holds {table.separator!r}" * bool(table.separator)
    elif not fault and len(cells) == 1 < width:
        fault = f"the row has 1 cell and the header has {width}"
    if table.separator and cells[0].startswith("# "):
        fault = "the row is commented out"
    padded = cells if len(cells) == width else (cells + [""] * width)[:width]
    return row._replace(cells=padded, fault=fault, section=section, short=len(cells) < width)


def refuse_totals(records: list[TableRow]) -> None:
    after_data = False
    for position, record in enumerate(records):
        if not is_summary(record.cells):
            after_data = True
        elif after_data:
            records[position] = record._replace(fault=SUMS_UP)
