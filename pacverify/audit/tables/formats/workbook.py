"""Excel workbooks. Only the cells that hold something are kept, so a sheet's empty extent costs nothing."""

from __future__ import annotations

import io
import warnings
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import Any

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from pacverify.audit.tables.formats.number_formats import stored_and_shown
from pacverify.audit.tables.read.headings import stacked
from pacverify.audit.tables.read.table import MAX_COLUMNS, Table, TableRow, assemble, data_lines
from pacverify.core.errors import InputError, shorten
from pacverify.core.files import MAX_FILE_BYTES, read_bytes
from pacverify.core.tables.rows import SAMPLE_LINES, Known, Row, find_header

MAX_CELLS = 1_000_000  # in a workbook, formatted empty ones included; and in the range that a sheet fills
_MAX_TAGS = 10 * MAX_CELLS
_NOT_CALCULATED = "its formula was never calculated; open the workbook in a spreadsheet and save it"


class _SheetParser(WorkSheetParser):  # type: ignore[misc]
    """The library's public readers either build every cell of a merged range, or do not give the ranges."""

    def parse_cell(self, element: Any) -> Any:
        cell = super().parse_cell(element)
        if cell["value"] is None and cell["data_type"] != "str" and element.find(FORMULA_TAG) is not None:
            cell.update(value="?", data_type="f")
        return cell


def workbook_tables(path: str, known: Known) -> list[Table]:
    data = io.BytesIO(read_bytes(path))
    try:
        with zipfile.ZipFile(data) as archive, warnings.catch_warnings(action="ignore"):
            _check_size(archive, path)
            workbook = openpyxl.load_workbook(data, read_only=True, data_only=True, keep_links=False)
            sheets = [(sheet.title, *_read_sheet(sheet, path)) for sheet in workbook.worksheets]
    except (InputError, MemoryError):
        raise
    except Exception as error:  # the library raises many kinds on a damaged file
        raise InputError(f"{path}: not a readable .xlsx workbook ({shorten(str(error))})") from None
    tables = [table for sheet in sheets for table in _sheet_tables(*sheet, path, known)]
    if not tables:
        raise InputError(f"{path}: no sheet has a row of headings")
    return tables


def _check_size(archive: zipfile.ZipFile, path: str) -> None:
    """Counting tags takes a moment, where reading them would take minutes."""
    if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
        raise InputError(f"{path}: unpacks to more than the limit of {MAX_FILE_BYTES // 10**6} MB")
    cells = tags = 0
    for name in archive.namelist():
        if name.lower().endswith(".xml") and "calcChain" not in name:
            with archive.open(name) as file:
                while block := file.read(1 << 20):
                    cells += sum(map(block.count, (b"<c ", b"<c>", b"<c/", b":c ", b"mergeCell ")))
                    tags += block.count(b"<")
                    if cells > MAX_CELLS or tags > _MAX_TAGS:
                        raise InputError(
                            f"{path}: more than the limit of {MAX_CELLS:,} cells; save it as CSV"
                        )


def _read_sheet(sheet: Any, path: str) -> tuple[list[TableRow], list[Any], set[int]]:
    """The rows that hold something, the merged ranges, and the columns with a number that has no format."""
    book = sheet.parent
    with sheet._get_source() as source:
        parser = _SheetParser(source, sheet._shared_strings, True, book.epoch, book._date_formats)
        rows = {
            line: {cell["column"]: cell for cell in filled}
            for line, cells in parser.parse()
            if (
                filled := [cell for cell in cells if cell["value"] is not None and str(cell["value"]).strip()]
            )
        }
    lines, width = sorted(rows), max(map(max, rows.values()), default=0)
    merged = list(parser.merged_cells.mergeCell) if parser.merged_cells else []
    merged = [block for block in merged if block.min_col in rows.get(block.min_row, ())]
    below = [slice(bisect_right(lines, b.min_row), bisect_left(lines, b.max_row + 1)) for b in merged]
    if width > MAX_COLUMNS or max(len(rows) * width, sum(s.stop - s.start for s in below)) > MAX_CELLS:
        limits = f"{MAX_CELLS:,} cells or {MAX_COLUMNS:,} columns"
        raise InputError(f"{path}: the sheet {shorten(sheet.title)} spans more than the limit of {limits}")
    for block, covered in zip(merged, below, strict=True):
        for line in lines[covered]:
            rows[line][block.min_col] = rows[block.min_row][block.min_col]
    # Where a rule of conditional formatting sets another number format, what is shown is not known.
    restyled = {
        column
        for rules in parser.formatting
        if any(r.dxfId is not None and book._differential_styles[r.dxfId].numFmt for r in rules.rules)
        for block in rules.sqref.ranges
        for column in range(block.min_col, min(block.max_col, width) + 1)
    }
    records, unformatted = [], set()
    for line in lines:
        texts, stored, doubts = [""] * width, {}, {}
        for column, cell in rows[line].items():
            at, value = column - 1, cell["value"]
            texts[at] = str(value).strip()
            if cell["data_type"] == "f":
                doubts[at] = _NOT_CALCULATED
            elif type(value) in (int, float):
                number_format = "" if column in restyled else ReadOnlyCell(sheet, **cell).number_format
                stored[at], shown = stored_and_shown(value, number_format)
                texts[at] = shown or stored[at]
                unformatted |= set() if shown else {at}
        records.append(TableRow(line, texts, stored=stored, doubts=doubts))
    return records, merged, unformatted


def _sheet_tables(
    title: str, records: list[TableRow], merged: list[Any], unformatted: set[int], path: str, known: Known
) -> list[Table]:
    position = find_header([Row(record.line, record.cells) for record in records[:SAMPLE_LINES]], known)
    if position is None:
        return []
    first, last, headings = _header(records, position, merged)
    spanned = {block.min_row for block in merged if block.min_col < block.max_col}
    body = (_as_section(record) if record.line in spanned else record for record in records[last + 1 :])
    tables = assemble(headings, body, path)
    for table in tables:
        table.label, table.unformatted = title, unformatted
    tables[0].skipped = data_lines(records[:first])
    return tables


def _as_section(record: TableRow) -> TableRow:
    filled = list(filter(None, record.cells))
    return TableRow(record.line, filled) if len(filled) == 1 and not record.stored else record


def _header(records: list[TableRow], position: int, merged: Iterable[Any]) -> tuple[int, int, list[str]]:
    """The header's first and last rows, and the headings. One merged across columns leads those under it."""
    margin = min(next(c for c, cell in enumerate(record.cells, 1) if cell) for record in records[position:])
    # A title starts at the margin.
    groups = [block for block in merged if margin < block.min_col < block.max_col]
    grouping = {block.min_row for block in groups}
    first = last = position
    while first and records[first - 1].line == records[first].line - 1 in grouping:
        first -= 1
    while records[last].line in grouping and last + 1 < len(records) and not records[last + 1].stored:
        last += 1
    rows = {record.line: list(record.cells) for record in records[first : last + 1]}
    for block in groups:
        if cells := rows.get(block.min_row):
            for column in range(block.min_col, min(block.max_col, len(cells))):
                cells[column] = cells[block.min_col - 1]
    return first, last, stacked(list(rows.values()))
