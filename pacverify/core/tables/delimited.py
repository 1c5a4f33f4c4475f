"""Delimited text as people save it: which separator it has, and where its header is."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from pacverify.core.errors import InputError
from pacverify.core.limits import MAX_DIGITS
from pacverify.core.tables.cells import decimal_mark
from pacverify.core.tables.rows import SAMPLE_LINES, Grid, Known, Row, find_header
from pacverify.core.tables.spaced import spaced_grid

_SEPARATORS = "\t;,|"  # in order of preference
_NO_ROW = re.compile(r"```.*|[ |+]*+[-=]{3}[-=+| ]*+")  # a code fence, or a rule
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)


def delimited_grid(lines: Iterable[str], name: str, known: Known) -> Grid:
    """Only the first few lines are held in memory."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_DIGITS))
    source = ("" if _NO_ROW.fullmatch(text) else text for text in lines)
    first = list(islice(source, SAMPLE_LINES))
    separators = _SEPARATORS
    if first and (declared := _DECLARATION.fullmatch(first[0].lstrip("\ufeff").strip("\r\n "))):
        separators, first[0] = declared[1], ""
    samples = {separator: _sample(first, separator) for separator in separators}
    separator = max(samples, key=lambda candidate: _regularity(samples[candidate], known))
    if len(samples) > 1 and not _regularity(samples[separator], known):
        if grid := spaced_grid(first, source, known):
            return grid
        separator = ";"  # one column, in which a comma is part of a number
    rows = _rows(chain(first, source), separator, name)
    start = list(islice(rows, SAMPLE_LINES))
    position = find_header(start, known)
    if position is None:
        raise InputError(f"{name}: {'no row of headings was found' if start else 'the file is empty'}")
    below = start[position + 1 :]
    mark = decimal_mark((cell for row in below for cell in row.cells), separator)
    return Grid(start[position], chain(below, rows), mark, separator, tuple(start[:position]))


def _rows(lines: Iterable[str], separator: str, name: str) -> Iterator[Row]:
    ended = False

    def terminated() -> Iterator[str]:
        nonlocal ended
        for text in lines:
            yield text.lstrip("\ufeff").rstrip("\r\n") + "\n"
        ended = True

    reader, line = csv.reader(terminated(), delimiter=separator, skipinitialspace=True), 1
    try:
        for cells in reader:
            if ended:
                raise InputError(f"{name}:{line}: a quotation mark is not closed")
            cells = [cell.strip() for cell in cells]
            if any(cells):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{name}:{line}: {error}") from None


def _sample(lines: list[str], separator: str) -> list[Row]:
    rows: list[Row] = []
    with suppress(InputError):  # the sample may end inside a quoted cell
        rows.extend(_rows(lines, separator, ""))
    return rows


def _regularity(rows: list[Row], known: Known) -> float:
    """How well a separator splits the rows: 0 if it leaves one column."""
    position = find_header(rows, known)
    if position is None or (width := len(rows[position].cells)) < 2:
        return 0
    return sum(1 if len(row.cells) == width else 0.5 * (len(row.cells) > 1) for row in rows[position:])
