"""Terminal output that is the same for every command: plain in a pipe and with NO_COLOR."""

from __future__ import annotations

import os
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

import click

from pacverify.core.escaping import for_terminal, one_line
from pacverify.core.findings import Progress
from pacverify.core.findings import tally as tally

_COLOURS = {
    **dict.fromkeys(("proved", "consistent", "follows"), "green"),
    **dict.fromkeys(("refuted", "unsafe", "wrong"), "red"),
    **dict.fromkeys(("undecided", "loose", "inherited", "unchecked", "query"), "yellow"),
    **dict.fromkeys(("assumed", "negligible"), "cyan"),
}


def terminal_width() -> int:
    """The columns that a line may fill. A pipe has no limit."""
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize


def say(text: str = "", *, verdict: str | None = None, wrap: int | None = None) -> None:
    """Print text with its control characters spelt out.

    The first occurrence of `verdict` in it is coloured. With `wrap`, a line too long for the terminal is
    folded, and its further lines are indented by `wrap`; in a pipe nothing is folded.
    """
    text = for_terminal(text)
    if sys.stdout.isatty():
        if wrap is not None:
            columns = terminal_width()
            indent = " " * min(wrap, columns // 4)
            text = textwrap.fill(
                text, columns, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
            )
        if verdict and not os.environ.get("NO_COLOR"):
            text = text.replace(verdict, click.style(str(verdict), fg=_COLOURS[verdict], bold=True), 1)
    click.echo(text)


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Rows of cells as lines, with the columns lined up."""
    cells = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """A bar on standard error, if that is a terminal. Yields a function that takes the count done so far."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    # No refresh thread: worker processes may be forked while the bar is shown.
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task(label, total=total)
        yield lambda done: bar.update(task, completed=done, refresh=True)


@contextmanager
def staged_progress() -> Iterator[Progress]:
    """A bar for each stage in turn. Yields a function that takes the stage, the count done and the total."""
    with ExitStack() as stack:
        bars: dict[str, Callable[[int], None]] = {}

        def show(stage: str, done: int, total: int) -> None:
            if stage not in bars:
                stack.close()
                bars[stage] = stack.enter_context(progress(stage, total))
            bars[stage](done)

        yield show
