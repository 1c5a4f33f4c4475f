"""Excel workbooks. A number is read as its format shows it."""

from __future__ import annotations

import io
import re
import warnings
import zipfile
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal, localcontext
from typing import Any

import openpyxl

from pacverify.audit.tables.read.headings import is_known, stacked
from pacverify.audit.tables.read.table import Table, TableRow, assemble, data_lines
from pacverify.core.delimited import SAMPLE_LINES, Row, find_header
from pacverify.core.errors import InputError, shorten
from pacverify.core.files import MAX_FILE_BYTES, read_bytes

MAX_CELLS = 2_000_000  # in a sheet's used range
_LITERALS = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')
_FORMAT = re.compile(r"[ (]*[#0?,]*[#0?](?:\.([0#?]*))?(E[+-]0+)? ?(%)?[ )]*", re.IGNORECASE)


def workbook_tables(path: str) -> list[Table]:
    data = io.BytesIO(read_bytes(path))
    try:
        with zipfile.ZipFile(data) as archive, warnings.catch_warnings(action="ignore"):
            too_large = sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES
            workbook = None if too_large else openpyxl.load_workbook(data, data_only=True)
    except Exception as error:  # the library raises many kinds on a damaged file
        raise InputError(f"{path}: not a readable .xlsx workbook ({shorten(str(error))})") from None
    if workbook is None:
        raise InputError(f"{path}: unpacks to more than the limit of {MAX_FILE_BYTES // 10**6} MB")
    tables = [table for sheet in workbook.worksheets for table in _sheet_tables(sheet, path)]
    if not tables:
        raise InputError(f"{path}: no sheet has a row of headings")
    return tables


def _sheet_tables(sheet: Any, path: str) -> list[Table]:
    if sheet.max_row * sheet.max_column > MAX_CELLS:
        raise InputError(f"{path}: the sheet {sheet.title} spans more than the limit of {MAX_CELLS:,} cells")
    merged_into = {
        (row, block.min_col): sheet.cell(block.min_row, block.min_col)
        for block in sheet.merged_cells.ranges
        for row in range(block.min_row + 1, block.max_row + 1)
    }
    records, unformatted = [], set()
    for line, row in enumerate(sheet.iter_rows(), 1):
        cells, stored = [], {}
        for column, own in enumerate(row):
            cell = merged_into.get((line, column + 1), own)
            text = "" if cell.value is None else str(cell.value).strip()
            if type(cell.value) in (int, float):
                stored[column] = text = _stored(cell.value)
                if shown := shown_number(text, cell.number_format):
                    text = shown
                    # The stored number keeps a sign that its format only appends.
                    stored[column] += "%" * (
                        "%" in shown and "%" not in _LITERALS.sub("", cell.number_format)
                    )
                else:
                    unformatted.add(column)
            cells.append(text)
        if any(cells):
            records.append(TableRow(line, cells, stored=stored))
    position = find_header([Row(record.line, record.cells) for record in records[:SAMPLE_LINES]], is_known)
    if position is None:
        return []
    first, last, headings = _header(records, position, sheet.merged_cells.ranges)
    tables = assemble(headings, records[last + 1 :], path)
    for table in tables:
        table.label, table.unformatted = sheet.title, unformatted
    tables[0].skipped = data_lines(records[:first])
    return tables


def _header(records: list[TableRow], position: int, merged: Iterable[Any]) -> tuple[int, int, list[str]]:
    """The header's first and last rows, and the headings. One merged across columns leads those under it."""
    margin = min(next(c for c, cell in enumerate(record.cells, 1) if cell) for record in records[position:])
    groups = [
        block for block in merged if margin < block.min_col < block.max_col
    ]  # a title starts at the margin
    grouping = {block.min_row for block in groups}
    first = last = position
    while first and records[first - 1].line == records[first].line - 1 in grouping:
        first -= 1
    while records[last].line in grouping and last + 1 < len(records) and not records[last + 1].stored:
        last += 1
    rows = {record.line: list(record.cells) for record in records[first : last + 1]}
    for block in groups:
        if cells := rows.get(block.min_row):
            cells[block.min_col : block.max_col] = [cells[block.min_col - 1]] * (
                block.max_col - block.min_col
            )
    return first, last, stacked(list(rows.values()))


def _stored(value: float) -> str:
    # A spreadsheet keeps 15 digits; any more are the noise of binary storage.
    return f"{value:.15g}"


def shown_number(stored: str, number_format: str) -> str | None:
    """The number as a format prints it; None if the format does not fix its last place.

    >>> [shown_number("0.26015", form) for form in ("0.0000", "0.00%", "0.0E+00", "General")]
    ['0.2602', '26.02%', '2.6e-1', None]
    """
    number_format = number_format.partition(";")[0]
    match = _FORMAT.fullmatch(_LITERALS.sub("", number_format))
    number = Decimal(stored)
    if not match or not number.is_finite():
        return None
    decimals, scientific, percent = match.groups("")
    with localcontext(rounding=ROUND_HALF_UP):
        if scientific and number:
            return f"{number:.{len(decimals)}e}"
        # A sign in quotation marks is shown too, but does not multiply the number by 100.
        sign = "%" * ("%" in number_format.replace("_%", ""))
        return f"{number.scaleb(2 if percent else 0):.{len(decimals)}f}{sign}"
