"""JSON Lines: one object for each row."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from pacverify.core.errors import InputError, shorten
from pacverify.core.tables.rows import SAMPLE_LINES, Grid, Row, joined

MAX_KEYS = 2_000


def json_grid(lines: Iterable[str], name: str) -> Grid:
    """A key that first appears in a later row is added to the header then."""
    keys: list[str] = []
    rows = _rows(lines, keys, name)
    start = list(islice(rows, SAMPLE_LINES))
    if not keys:
        cause = (
            f":{start[0].line}: {start[0].fault or 'the object is empty'}" if start else ": the file is empty"
        )
        raise InputError(name + cause)
    padded = (row._replace(cells=row.cells + [""] * (len(keys) - len(row.cells))) for row in start)
    return Grid(Row(start[0].line, keys), chain(padded, rows))


def _rows(lines: Iterable[str], keys: list[str], name: str) -> Iterator[Row]:
    seen: set[str] = set()
    for line, source in enumerate(lines, 1):
        if not (text := source.strip()) or text.startswith(("#", "//", "```")):
            continue
        try:
            record = _record(text.removesuffix(","))
        except InputError as error:
            yield Row(line, [""], str(error))
            continue
        keys += [key for key in record if key not in seen]
        seen.update(record)
        if len(keys) > MAX_KEYS:
            raise InputError(f"{name}:{line}: more than the limit of {MAX_KEYS:,} columns")
        yield Row(line, [_text(record.get(key)) for key in keys])


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record: dict[str, Any] = {}
    for key, value in pairs:
        if record.setdefault(key.strip(), value) != value:
            raise InputError(f"the key {shorten(key)!r} has two values")
    return record


# Numbers stay as they are written, with their trailing zeros.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_unique)


def _record(text: str) -> dict[str, Any]:
    try:
        record = _DECODER.decode(text)
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"not JSON: {getattr(error, 'msg', 'too deeply nested')}") from None
    if not isinstance(record, dict):
        raise InputError("not a JSON object")
    return record


def _text(value: Any) -> str:
    if isinstance(value, list):
        return joined(str(part) for part in value if not isinstance(part, list | dict))
    return "" if value is None else "{…}" if isinstance(value, dict) else str(value).strip()
