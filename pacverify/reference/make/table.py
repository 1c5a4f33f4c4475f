"""Making a reference table: read the request, look over the domain, then stream the rows."""

from __future__ import annotations

import hashlib
import io
import os
from collections import Counter
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from pacverify.core.errors import InputError, shorten, suggestion
from pacverify.core.findings import Progress
from pacverify.core.notebooks import NOTEBOOK_ROWS, html_table
from pacverify.core.tables.reader import read_grids
from pacverify.numeric.certified.enclosure import check_request
from pacverify.numeric.certified.rounding import Rounding
from pacverify.numeric.constants import other_reading
from pacverify.reference.files.layouts import (
    FACTS,
    FLOAT64,
    LAYOUTS,
    MAX_LATEX_DIGITS,
    ROW_NUMBER,
    Format,
    Layout,
)
from pacverify.reference.files.saving import Draft, Stream
from pacverify.reference.make.domain import screen_grid, screen_points
from pacverify.reference.make.points import Listed, Points
from pacverify.reference.values.cells import Recipe
from pacverify.reference.values.formulas import (
    Formulas,
    mentioned,
    read_columns,
    read_settings,
    read_variables,
    require_values,
)
from pacverify.reference.workers import Workers

DEFAULT_DIGITS = 50
Output = str | os.PathLike[str] | TextIO | None

_SUFFIXES = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".md": "markdown",
    ".markdown": "markdown",
    ".tex": "latex",
}
_PLAIN_SUFFIXES = ("", ".csv", ".txt", ".dat", ".out")


@dataclass(frozen=True)
class ReferenceTable:
    """A finished table."""

    rows: int
    unsettled: int  # values on a rounding boundary, or too close to one; the table marks each
    resumed: int  # rows taken over from an interrupted run
    path: Path | None = None
    text: str | None = field(default=None, repr=False)  # the table itself, if no output was given
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        place = f" in {self.path}" * bool(self.path) + f", {self.unsettled:,} values not settled" * bool(
            self.unsettled
        )
        return f"<ReferenceTable: {self.rows:,} rows{place}>"

    def _repr_html_(self) -> str:
        """The first rows, without what each of them records about the table."""
        if self.text is None or self.text.startswith("%"):
            return html_table(repr(self)[1:-1], [], [], self.notes)
        grid = next(
            read_grids(self.text.split("\n", NOTEBOOK_ROWS + 5)[:-1], "", lambda heading: heading in FACTS)
        )
        rows = [
            row.cells
            for row in islice(grid.rows, min(self.rows, NOTEBOOK_ROWS))
            if len(row.cells) == len(grid.header.cells)
        ]
        kept = [
            at
            for at, name in enumerate(grid.header.cells)
            if name not in (*FACTS, ROW_NUMBER) and any(row[at] for row in rows)
        ]
        header, *body = ([cells[at] for at in kept] for cells in (grid.header.cells, *rows))
        return html_table(repr(self)[1:-1], header, body, self.notes)


def reference_table(
    formula: Formulas,
    grid: Mapping[str, Any] | None = None,
    *,
    values: Mapping[str, Any] | None = None,
    points: Listed | None = None,
    digits: int | None = None,
    rounding: Rounding = "nearest",
    format: Format | None = None,
    output: Output = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> ReferenceTable:
    """A table of certified values, to 50 digits unless `digits` says otherwise.

    `formula` is one formula, or several by name. `grid` gives each variable a range ("0:1:0.1",
    "log:1e-6:1:7"), a list or one number; a float there is the decimal that it prints as. `values` fixes
    variables, each to a number or a constant formula such as "1/300". `points` is a
    file, a data frame or rows of points. `output` is a path, to which an interrupted run is resumed, or
    an open text file; with neither, the table is the result's `text`.

    The work goes to `executor` if one is given, and else to `workers` processes (by default, all cores).
    `progress` is called with the stage ("domain" or "rows"), the rows done and the rows in all.

    >>> print(reference_table("kl_inverse(r, 0.1)", {"r": "0:1:0.5"}, digits=6, rounding="up").text, end="")
    r,value,value_note,formula,digits,rounding,rows,format_version,row_number
    0,0.0951626,,"value = kl_inverse(r, 0.1)",6,up,3,2,1
    0.5,0.712879,,"value = kl_inverse(r, 0.1)",6,up,3,2,2
    1,1.00000,exact,"value = kl_inverse(r, 0.1)",6,up,3,2,3
    """
    path = Path(output) if isinstance(output, str | os.PathLike) else None
    kind = _choose_format(format, path)
    digits = _choose_digits(digits, rounding, kind)
    fixed, constants = read_settings(values or {})
    if not isinstance(grid := grid or {}, Mapping):
        raise InputError('the grid must map names to points, as in {"r": "0:1:0.1"}')
    for name in {*read_variables(grid)} & {*fixed, *constants}:
        raise InputError(f"{name} is given twice: by --grid and by --set")
    for name in constants.keys() - {*mentioned(read_columns(formula))} if constants else ():
        raise InputError(f"--set {name}: the formula has no such variable")
    columns = read_columns(formula, constants)
    rows = Points(
        {**grid, **{name: [text] for name, text in fixed.items()}},
        points,
        mentioned(columns),
        double=digits is None,
    )
    require_values(columns, rows.names, "give it one with --grid {0}=… or --set {0}=…")
    layout = LAYOUTS[kind](Recipe(rows.names, columns, digits, rounding), len(rows))
    _check_headings(layout)
    if path:
        _check_target(path, points)

    with ExitStack() as stack:
        pool = stack.enter_context(Workers(workers, executor))
        sink: Draft | Stream
        buffer = io.StringIO()
        if path is None:
            sink = Stream(output or buffer)  # type: ignore[arg-type]
        elif _is_stream(path):
            sink = Stream(stack.enter_context(path.open("a", encoding="utf-8", newline="")))
        else:
            request = repr((kind, layout.recipe, layout.facts, rows.fingerprint))
            sink = stack.enter_context(Draft(path, hashlib.sha256(request.encode()).hexdigest()[:12]))
        resumed = sink.written.rows
        _fill(sink, layout, rows, pool, progress or (lambda *_: None))
    text = buffer.getvalue() if output is None else None
    return ReferenceTable(
        len(rows), sink.written.unsettled, resumed, path, text, (*rows.notes, *_remarks(layout.recipe, rows))
    )


def _fill(sink: Draft | Stream, layout: Layout, rows: Points, pool: Workers, show: Progress) -> None:
    recipe = layout.recipe
    if not sink.written.rows and (rows.listed or not screen_grid(recipe, rows.axes)):
        done = 0
        for count, _ in pool.map(partial(screen_points, recipe), rows.starting_at(0)):
            done += count
            show("domain", done, len(rows))
    # The head goes out with the first rows, so that a request that fails at once prints nothing.
    head = "" if sink.written.rows else layout.head()
    show("rows", sink.written.rows, len(rows))
    numbered = enumerate(rows.starting_at(sink.written.rows), sink.written.rows + 1)
    with closing(pool.map(layout.lines, numbered)) as batches:
        for count, (text, unsettled) in batches:
            sink.append(head + text, count, unsettled)
            head = ""
            show("rows", sink.written.rows, len(rows))
    if sink.written.rows != len(rows):
        raise InputError("the points changed while the table was being made")
    sink.finish(layout.foot(sink.written.unsettled))


def _remarks(recipe: Recipe, rows: Points) -> Iterator[str]:
    for name, axis in zip(rows.names[len(rows.names) - len(rows.axes) :], rows.axes, strict=True):
        yield from filter(None, (other_reading(item, name) for item in axis.items[:20]))
    if unused := [name for name in rows.names if name not in mentioned(recipe.columns)]:
        yield f"No formula uses {', '.join(unused)}."
    if recipe.rounding == "nearest" and (sides := {column.side for column in recipe.columns} - {None}):
        tight, safe = ("below", "up") if "upper" in sides else ("above", "down")
        yield f"The digits are rounded to nearest, so they may be {tight} the bound; --round {safe} is safe."


def _choose_format(format: str | None, path: Path | None) -> str:
    if format is not None:
        if format not in LAYOUTS:
            hint = suggestion(str(format), LAYOUTS)
            raise InputError(
                f"format must be one of {', '.join(LAYOUTS)}, but is {shorten(repr(format))}{hint}"
            )
        return format
    suffix = path.suffix.lower() if path else ""
    if suffix not in _SUFFIXES and suffix not in _PLAIN_SUFFIXES:
        raise InputError(
            f"{path}: no format goes with {suffix}; use .csv, .jsonl, .md or .tex, or give --format"
        )
    return _SUFFIXES.get(suffix, "csv")


def _choose_digits(digits: int | None, rounding: Rounding, format: str) -> int | None:
    if format == FLOAT64 and digits is not None:
        raise InputError("float64 test vectors have the 53 bits of a float: leave out --digits")
    digits = DEFAULT_DIGITS if digits is None else digits
    check_request(digits, rounding)
    if format == "latex" and digits > MAX_LATEX_DIGITS:
        raise InputError(f"a LaTeX table may have at most {MAX_LATEX_DIGITS:,} digits; use CSV for more")
    return None if format == FLOAT64 else int(digits)


def _check_headings(layout: Layout) -> None:
    for name, count in Counter([*layout.headings, *FACTS, ROW_NUMBER]).items():
        if count > 1:
            raise InputError(f"the table would have two columns named {name}; give one another name")


def _is_stream(path: Path) -> bool:
    """A device, a pipe or an open descriptor, such as /dev/stdout: it is written to, and never replaced."""
    descriptor = path.parent.name == "fd" or path.parent == Path("/dev")
    return path.exists() and ((descriptor and path.is_symlink()) or not path.is_file())


def _check_target(path: Path, points: Listed | None) -> None:
    if path.is_dir():
        raise InputError(f"{path}: is a folder; name a file")
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError(f"{path}: cannot be written: it is read-only")
    if path.exists() and isinstance(points, str | os.PathLike) and path.samefile(points):
        raise InputError(f"{path}: holds the points; write the table to another file")
