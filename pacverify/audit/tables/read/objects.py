"""Tables from Python objects."""

from __future__ import annotations

import numbers
from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import islice
from typing import Any

import numpy as np

from pacverify.audit.tables.read.markup import joined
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
        return from_mappings([(1, dict(source))], name)
    if isinstance(source, np.ndarray) and source.dtype.names:
        return _from_sequences(list(source.dtype.names), source.reshape(-1), name)
    if hasattr(source, "iter_rows") and hasattr(source, "columns"):
        return _from_sequences(list(source.columns), source.iter_rows(), name)
    if isinstance(source, Mapping):
        if not all(map(_is_sequence, source.values())):
            return from_mappings([(1, source)], name)
        lists = [list(column) for column in source.values()]
        if len(set(map(len, lists))) > 1:
            raise InputError(f"{name}: the columns differ in length")
        return _from_sequences(list(source), zip(*lists, strict=True), name)
    rows = list(islice(source, MAX_ROWS + 2)) if _is_sequence(source) else []
    rows = [row._asdict() if hasattr(row, "_asdict") else row for row in rows]
    if rows and all(isinstance(row, Mapping) for row in rows):
        return from_mappings(list(enumerate(rows, 1)), name)
    if rows and all(map(_is_sequence, rows)):
        return _from_sequences(list(rows[0]), rows[1:], name)
    raise InputError(f"a table is a path, a data frame or a list of rows, not {shorten(repr(source))}")


def _is_sequence(value: Any) -> bool:
    return np.iterable(value) and not isinstance(value, str | bytes | Mapping)


def from_mappings(rows: list[tuple[int, Mapping[Any, Any] | str]], name: str) -> list[Table]:
    keys = list({key: None for _, row in rows if not isinstance(row, str) for key in row})[: MAX_COLUMNS + 1]
    records = (
        TableRow(line, [], row)
        if isinstance(row, str)
        else TableRow(line, [cell_text(row.get(k)) for k in keys])
        for line, row in rows
    )
    floats = {key for _, row in rows if not isinstance(row, str) for key in row if _is_float(row[key])}
    tables = assemble([cell_text(key) for key in keys], records, name)
    for table in tables:
        table.unformatted = {index for index, key in enumerate(keys) if key in floats}
    return tables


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


def cell_text(value: Any) -> str:
    """A Python value as a cell."""
    if isinstance(value, list | tuple):
        return joined(str(part) for part in value if not isinstance(part, list | dict))
    if isinstance(value, dict):
        return "{…}"
    if isinstance(value, float | np.floating) and np.isfinite(value):
        return _float_text(value)
    if isinstance(value, int) and not isinstance(value, bool):
        value = Decimal(value)  # str() refuses a very long integer
    text = "" if value is None else str(value).strip()
    return "" if not isinstance(value, str) and text in ("nan", "<NA>", "NaT") else text


def _float_text(value: Any) -> str:
    """The decimal that a float was most likely made from. Digits that it never had would accuse its row.

    >>> [_float_text(value) for value in (1 - 0.9, float(np.float32(0.1549)), 5144.0, 1.0, 1 / 3)]
    ['0.1', '0.1549', '5144', '1.0', '0.3333333333333333']
    """
    text = str(value)
    if len(text) > 12:
        with np.errstate(over="ignore"):
            short = float(f"{value:.7g}")
            widened = float(np.float32(float(f"{value:.5g}"))) == value  # from a short float32
        if widened or abs(short - value) <= 1e-11 * abs(value):
            text = str(float(f"{value:.5g}") if widened else short)
    # As 0 and 1, these two would stand for nearly any risk.
    return text if abs(value) <= 1 else text.removesuffix(".0")
