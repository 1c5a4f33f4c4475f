"""Errors that name the cause and the place."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from pacverify.core.escaping import for_terminal

_CONTEXT = 36  # characters shown on each side of a place in a long line


class Span(NamedTuple):
    """Offsets into a source text; `end` is one past the last character."""

    start: int
    end: int


class InputError(ValueError):
    """Bad input or usage. The command line prints it and exits with 2."""


class FormulaError(InputError):
    """A fault at a place in a formula. With the source attached, it prints a caret under the place."""

    def __init__(self, cause: str, span: Span | None = None, source: str | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.span = span
        self.source = source

    def __str__(self) -> str:
        if self.source is None or self.span is None:
            return self.cause
        line, carets = underline(self.source, self.span)
        return f"{self.cause}\n  {line}\n  {carets}"


class LimitError(FormulaError):
    """Input past a stated limit."""


@contextmanager
def quoting(source: str) -> Iterator[None]:
    """Attach `source` to any FormulaError raised inside, so that it can show its place."""
    try:
        yield
    except FormulaError as error:
        if error.source is None:
            error.source = source
        raise


def underline(source: str, span: Span) -> tuple[str, str]:
    """The line that holds the span, cut to fit a screen, and a line of carets to print under it.

    >>> print(*underline("1 + lg(2)", Span(4, 6)), sep="\\n")
    1 + lg(2)
        ^^
    """
    line_start = source.rfind("\n", 0, span.start) + 1
    line_end = source.find("\n", span.start)
    line_end = len(source) if line_end < 0 else line_end
    stop = max(span.start, min(span.end, line_end, span.start + 3 * _CONTEXT))
    first, last = max(line_start, span.start - _CONTEXT), min(line_end, stop + _CONTEXT)
    before, marked, after = (
        for_terminal(part.replace("\t", " "))
        for part in (source[first : span.start], source[span.start : stop], source[stop:last])
    )
    before = "…" * (first > line_start) + before
    return before + marked + after + "…" * (last < line_end), " " * len(before) + "^" * max(1, len(marked))


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message about a misspelt name: "; did you mean …?", or nothing."""
    by_lower_case = {candidate.lower(): candidate for candidate in known}
    close = difflib.get_close_matches(name.lower()[:100], by_lower_case, n=1)
    return f"; did you mean {by_lower_case[close[0]]}?" if close else ""


def shorten(text: str, width: int = 60) -> str:
    """The text, with its middle left out if it is too long to quote."""
    return text if len(text) <= width else f"{text[: width * 2 // 3]}…{text[-(width // 3) + 1 :]}"
