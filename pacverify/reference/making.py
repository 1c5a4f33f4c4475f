"""Making a reference table: read the request, look over the domain, then stream the rows."""

from __future__ import annotations

import hashlib
import io
import os
from collections import Counter
from collections.abc import Mapping
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, TextIO

from pacverify.core.errors import InputError, shorten, suggestion
from pacverify.numeric.certified.enclosure import check_request
from pacverify.numeric.certified.rounding import Rounding
from pacverify.reference.columns import Formulas, Reader, mentioned, read_columns, require_values
from pacverify.reference.layouts import FACTS, FLOAT64, LAYOUTS, MAX_LATEX_DIGITS, Layout
from pacverify.reference.parallel import Progress, Workers
from pacverify.reference.points import Listed, Points
from pacverify.reference.saving import Draft, Stream
from pacverify.reference.screening import screen_grid, screen_points
from pacverify.reference.values import Recipe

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


def make_table(
    formulas: Formulas,
    grid: Mapping[str, Any] | None,
    *,
    read: Reader,
    points: Listed | None,
    digits: int | None,
    rounding: Rounding,
    format: str | None,
    output: Output,
    workers: int | None,
    executor: Executor | None,
    progress: Progress | None,
) -> ReferenceTable:
    path = Path(output) if isinstance(output, str | os.PathLike) else None
    format = _choose_format(format, path)
    digits = _choose_digits(digits, rounding, format)
    columns = read_columns(formulas, read)
    rows = Points(grid or {}, points, mentioned(columns), double=digits is None)
    require_values(columns, rows.names, "give it one with --grid {0}=… or --set {0}=…")
    layout = LAYOUTS[format](Recipe(rows.names, columns, digits, rounding), len(rows))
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
            request = repr((format, layout.recipe, layout.facts, rows.fingerprint))
            sink = stack.enter_context(Draft(path, hashlib.sha256(request.encode()).hexdigest()[:12]))
        resumed = sink.written.rows
        _fill(sink, layout, rows, pool, progress or (lambda *_: None))
    text = buffer.getvalue() if output is None else None
    return ReferenceTable(len(rows), sink.written.unsettled, resumed, path, text)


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
    with closing(pool.map(layout.lines, rows.starting_at(sink.written.rows))) as batches:
        for count, (text, unsettled) in batches:
            sink.append(head + text, count, unsettled)
            head = ""
            show("rows", sink.written.rows, len(rows))
    if sink.written.rows != len(rows):
        raise InputError("the points changed while the table was being made")
    sink.finish(layout.foot(sink.written.unsettled))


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
    for name, count in Counter([*layout.headings, *FACTS]).items():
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
