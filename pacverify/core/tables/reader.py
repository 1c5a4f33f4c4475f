"""The tables in a text file, whichever format it has."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import PurePath

from pacverify.core.errors import InputError
from pacverify.core.tables.delimited import delimited_grid
from pacverify.core.tables.json_lines import json_grid
from pacverify.core.tables.markdown import RULE, markdown_grids
from pacverify.core.tables.rows import SAMPLE_LINES, Grid, Known, with_units


def read_grids(lines: Iterable[str], name: str, known: Known) -> Iterator[Grid]:
    """Each table in the lines of the file `name`; at least one. Only Markdown has several.

    `known` tells whether a heading is one that the caller expects, which helps to find the header. A row of
    units is joined to the headings.

    >>> [table] = read_grids(["My results", "", "r;c", "%;[nat]", "0,1;2"], "points.csv", "rc".__contains__)
    >>> table.header.cells, [row.cells for row in table.rows], table.mark
    (['r (%)', 'c (nat)'], [['0,1', '2']], ',')
    """
    source, suffix = iter(lines), PurePath(name).suffix.lower()
    first = list(islice(source, SAMPLE_LINES))
    start = "".join([text.strip()[:9] for text in first if not text.startswith(("#", "//", "```"))])
    if re.match(r"\[\s*\{", start):
        raise InputError(f"{name}: this is a JSON array; write one object on each line (JSON Lines)")
    if suffix in (".jsonl", ".ndjson", ".json") or re.match(r'\{\s*"', start):
        yield json_grid(chain(first, source), name)
    elif suffix in (".md", ".markdown") or any(map(RULE.fullmatch, first)):
        grid = None
        for grid in markdown_grids(chain(first, source)):
            yield _with_units(grid)
        if grid is None:
            raise InputError(f"{name}: no Markdown table was found; it needs a |---| under its headings")
    else:
        yield _with_units(delimited_grid(chain(first, source), name, known))


def _with_units(grid: Grid) -> Grid:
    start = list(islice(grid.rows, 2))
    if len(start) > 1 and (headings := with_units(grid.header.cells, start[0].cells)):
        return grid._replace(header=grid.header._replace(cells=headings), rows=chain(start[1:], grid.rows))
    return grid._replace(rows=chain(start, grid.rows))
