"""Tables from Python objects."""

from __future__ import annotations

import numbers
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

import numpy as np

from pacverify.audit.tables.read.cells import cell_text
from pacverify.audit.tables.read.table import MAX_COLUMNS, MAX_ROWS, Table, TableRow, assemble
from pacverify.core.errors import InputError, shorten


def python_tables(source: Any, name: str) -> list[Table]:
    """A data frame, a mapping of columns, rows as mappings, or rows as sequences under a header."""
    if hasattr(source, "iloc") and hasattr(source, "columns"):
        levels = [level for level in source.index.names if level is None or level not in source.columns]
        counted = levels == [None] and source.index.dtype.kind in "iu"
        frame = source if counted or not levels else source.reset_index(allow_duplicates=True)
        # Column by column, so that a float32 keeps its own shortest digits.
        columns = [frame.iloc[:, index].to_numpy() for index in range(len(frame.columns))]
        return _from_sequences(list(frame.columns), zip(*columns, strict=True), name)
    if hasattr(source, "iloc"):
        return _from_mappings([dict(source)], name)
    if isinstance(source, np.ndarray) and source.dtype.names:
        return _from_sequences(list(source.dtype.names), source.reshape(-1), name)
    if hasattr(source, "iter_rows") and hasattr(source, "columns"):
        return _from_sequences(list(source.columns), source.iter_rows(), name)
    if isinstance(source, Mapping):
        if not all(map(_is_sequence, source.values())):
            return _from_mappings([source], name)
        lists = [list(column) for column in source.values()]
        if len(set(map(len, lists))) > 1:
            raise InputError(f"{name}: the columns differ in length")
        return _from_sequences(list(source), zip(*lists, strict=True), name)
    rows = list(islice(source, MAX_ROWS + 2)) if _is_sequence(source) else []
    rows = [row._asdict() if hasattr(row, "_asdict") else row for row in rows]
    if rows and all(isinstance(row, Mapping) for row in rows):
        return _from_mappings(rows, name)
    if rows and all(map(_is_sequence, rows)):
        return _from_sequences(list(rows[0]), rows[1:], name)
    raise InputError(f"a table is a path, a data frame or a list of rows, not {shorten(repr(source))}")


def _is_sequence(value: Any) -> bool:
    return np.iterable(value) and not isinstance(value, str | bytes | Mapping)


def _from_mappings(rows: list[Mapping[Any, Any]], name: str) -> list[Table]:
    keys = list({key: None for row in rows for key in row})[: MAX_COLUMNS + 1]
    return _from_sequences(keys, ([row.get(key) for key in keys] for row in rows), name)


def _from_sequences(headings: list[Any], rows: Iterable[Iterable[Any]], name: str) -> list[Table]:
    values = [list(row) for row in islice(rows, MAX_ROWS + 1)]
    records = (TableRow(line, [cell_text(value) for value in row]) for line, row in enumerate(values, 1))
    floats = {index for row in values for index, value in enumerate(row) if _is_float(value)}
    tables = assemble([cell_text(heading) for heading in headings], records, name)
    for table in tables:
        table.unformatted = floats
    return tables


def _is_float(value: Any) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, numbers.Rational) and value == value
