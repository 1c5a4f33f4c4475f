"""Tables from files."""

from __future__ import annotations

import re
from itertools import chain, repeat
from pathlib import Path

from pacverify.audit.tables.read.headings import is_known, meaning
from pacverify.audit.tables.read.markup import BEGIN_TABLE, latex_text
from pacverify.audit.tables.read.table import Table, TableRow, assemble, data_lines
from pacverify.core.errors import InputError
from pacverify.core.files import FilePath, file_name, load_text
from pacverify.core.tables.reader import read_grids
from pacverify.core.tables.rows import Grid, Known

_WORKBOOKS = (".xlsx", ".xlsm")
_UNREAD = (".xls", ".xlsb", ".ods", ".numbers", ".parquet")
_NOT_LATEX = (".csv", ".tsv", ".tab", ".jsonl", ".ndjson")
_OWN_SPEC = re.compile(
    r"^[ \t]*(?:% pacverify spec *\n(?P<latex>(?:[ \t]*%.*\n)++)"
    r"|<!-- pacverify spec *\n(?P<markdown>(?:(?!-->|<!--).*\n)++)-->)",
    re.MULTILINE,
)
_HELD_OUT = re.compile(r"\b(?:test|val|held|hold|true|population)", re.IGNORECASE)
_SCALING = re.compile(r"[(\[]?(?:%|percent|bits?)[)\]]?", re.IGNORECASE)
SUFFIXES = frozenset((*_WORKBOOKS, *_UNREAD, *_NOT_LATEX, ".pdf"))  # never documents


def read_tables(path: FilePath, known: Known = is_known) -> list[Table]:
    """Every table in a file, or in standard input for "-"."""
    name, suffix = file_name(path), Path(path).suffix.lower()
    if suffix in _WORKBOOKS:
        from pacverify.audit.tables.formats.workbook import workbook_tables

        return workbook_tables(name, known)
    if suffix in _UNREAD:
        raise InputError(f"{name}: this format is not read; save the table as .xlsx or .csv")
    if suffix == ".pdf":
        from pacverify.audit.tables.formats.pdf import pdf_tables

        return pdf_tables(name)
    file = load_text(path)
    if suffix in (".tex", ".ltx") or (suffix not in _NOT_LATEX and BEGIN_TABLE.search(file.text)):
        from pacverify.audit.tables.formats.latex import latex_tables

        tables = latex_tables(file.text, name)
    else:
        grids = read_grids(file.text.split("\n"), name, known)
        tables = [table for grid in grids for table in _from_grid(grid, name)]
    for table in tables:
        table.notes = (*file.notes, *table.notes)
    for block in _OWN_SPEC.finditer(file.text):
        line = file.text.count("\n", 0, block.end())
        if below := next((t for t in tables if t.records and t.records[0].line > line), None):
            below.own_spec = block["markdown"] or re.sub(r"(?m)^[ \t]*% ?", "", block["latex"])
    return tables


def carries_spec(path: str) -> bool:
    """Whether a document holds a table with a spec of its own, as `bound` writes them."""
    if Path(path).suffix.lower() not in (".md", ".markdown", ".tex", ".ltx") or not Path(path).is_file():
        return False
    text = re.sub(r"(?ms)^```.*?(?:^```|\Z)", "", load_text(path).text)  # an example is no table
    return bool(_OWN_SPEC.search(text))


def _from_grid(grid: Grid, name: str) -> list[Table]:
    if grid.separator:
        headings, rows = _with_groups(grid), (TableRow(*row) for row in grid.rows)
    else:
        # Markdown may hold mathematics, and the last row of JSON Lines may still add a heading.
        listed = [TableRow(row.line, _shown(row.cells), row.fault) for row in grid.rows]
        headings, rows = _shown(grid.header.cells), (row for row in listed)
    tables = assemble(headings, rows, name, grid.separator)
    tables[0].skipped = data_lines(grid.above)
    if grid.separator == " ":
        tables[0].notes = ("The table has no separators, so it was split at its spaces; check the columns.",)
    return tables


def _with_groups(grid: Grid) -> list[str]:
    """The headings, with what the line above them adds if that changes a meaning: units, or a test set."""
    headings = grid.header.cells
    if not grid.above or (above := grid.above[-1]).line != grid.header.line - 1 or above.cells[0]:
        return headings
    joined, group = [], ""
    for heading, own in zip(headings, chain(above.cells, repeat("")), strict=False):
        group = own or group
        if _HELD_OUT.search(group) and meaning(heading) in ("risk", "accuracy"):
            heading = f"{group} {heading}"
        joined.append(f"{heading} ({own.strip('()[]')})" if _SCALING.fullmatch(own) else heading)
    return joined


def _shown(cells: list[str]) -> list[str]:
    return [latex_text(cell) if re.search(r"\$.*\$", cell[:5000]) else cell for cell in cells]
