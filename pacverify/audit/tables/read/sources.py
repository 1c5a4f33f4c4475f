"""Tables from files."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pacverify.audit.tables.read.headings import is_known
from pacverify.audit.tables.read.markup import BEGIN_TABLE, markdown_text
from pacverify.audit.tables.read.objects import from_mappings
from pacverify.audit.tables.read.table import Table, TableRow, assemble, data_lines
from pacverify.core.delimited import split_delimited
from pacverify.core.errors import InputError, shorten
from pacverify.core.files import MAX_FILE_BYTES, decode, read_text

_WORKBOOKS = (".xlsx", ".xlsm")
_UNREAD = (".xls", ".xlsb", ".ods", ".numbers", ".parquet")
_DELIMITED = (".csv", ".tsv", ".tab")
SUFFIXES = frozenset((*_WORKBOOKS, *_UNREAD, *_DELIMITED, ".jsonl", ".ndjson"))  # never documents
STANDARD_INPUT = "<stdin>"

_MARKDOWN_RULE = re.compile(r"^(?=[^\n]*\|)[ >|:]*-[-|: ]*$", re.MULTILINE)


def read_tables(path: str | os.PathLike[str]) -> list[Table]:
    """Every table in a file, or in standard input for "-"."""
    name, suffix = os.fspath(path), Path(path).suffix.lower()
    if suffix in _WORKBOOKS:
        from pacverify.audit.tables.read.workbook import workbook_tables

        return workbook_tables(name)
    if suffix in _UNREAD:
        raise InputError(f"{name}: this format is not read; save the table as .xlsx or .csv")
    if suffix == ".pdf":
        raise InputError(f"{name}: a PDF is not read; give its LaTeX source, or copy the table into a CSV")
    if name == "-":
        name, data = STANDARD_INPUT, sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise InputError(f"{name}: larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
        text = decode(data, name)
    else:
        text = read_text(path)
    if suffix not in _DELIMITED:
        if re.match(r"\s*\[\s*\{", text):
            raise InputError(f"{name}: this is a JSON array; write one object on each line (JSON Lines)")
        if suffix in (".jsonl", ".ndjson", ".json") or re.match(r'\s*\{\s*"', text):
            return _json_lines(text, name)
        if suffix in (".tex", ".ltx") or BEGIN_TABLE.search(text):
            from pacverify.audit.tables.read.tabular import latex_tables

            return latex_tables(text, name)
        if suffix in (".md", ".markdown") or _MARKDOWN_RULE.search(text):
            return _markdown_tables(text, name)
    found = split_delimited(text.split("\n"), name, is_known)
    tables = assemble(found.header.cells, (TableRow(*row) for row in found.rows), name, found.separator)
    tables[0].skipped = data_lines(found.above)
    return tables


def _markdown_tables(text: str, name: str) -> list[Table]:
    from markdown_it import MarkdownIt

    lines = text.split("\n")
    tables: list[list[TableRow]] = []
    for token in MarkdownIt("commonmark").enable("table").disable("inline").parse(text):
        if token.type == "table_open":
            tables.append([])
        elif token.type == "tr_open" and token.map:
            # The library pads and cuts a row to the header's width, which would hide a shifted row.
            source = lines[token.map[0]].strip("> \t").removeprefix("|")
            cells = re.split(r"(?<!\\)\|", source.removesuffix("|"))
            tables[-1].append(TableRow(token.map[0] + 1, [markdown_text(cell) for cell in cells]))
    if not tables:
        raise InputError(f"{name}: no Markdown table was found; it needs a |---| under each of its headings")
    return [table for rows in tables for table in assemble(rows[0].cells, rows[1:], name)]


def _json_lines(text: str, name: str) -> list[Table]:
    rows: list[tuple[int, Mapping[Any, Any] | str]] = []
    for line, source in enumerate(text.split("\n"), 1):
        if source.strip() and not source.lstrip().startswith(("#", "//", "```")):
            rows.append((line, _json_row(source.rstrip().removesuffix(","))))
    if all(isinstance(row, str) for _, row in rows):
        raise InputError(f"{name}:{rows[0][0]}: {rows[0][1]}" if rows else f"{name}: the file is empty")
    return from_mappings(rows, name)


def _json_row(source: str) -> Mapping[str, Any] | str:
    """The object on one line, or why there is none."""
    try:
        # Numbers stay as they are written, with their trailing zeros.
        row = json.loads(
            source, parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_unique
        )
    except InputError as error:
        return str(error)
    except (ValueError, RecursionError) as error:
        return f"not JSON: {getattr(error, 'msg', 'too deeply nested')}"
    return row if isinstance(row, dict) else "not a JSON object"


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    row: dict[str, Any] = {}
    for key, value in pairs:
        if row.setdefault(key, value) != value:
            raise InputError(f"the key {shorten(key)!r} has two values")
    return row
