"""A file of rows, read as a stream: delimited text, JSON Lines, Markdown, or a LaTeX table of our own."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from pacverify.core.delimited import SAMPLE_LINES, Mark, Row, plain_decimal, split_delimited
from pacverify.core.errors import InputError, shorten
from pacverify.core.files import read_text
from pacverify.formulas.names import canonical
from pacverify.reference.layouts import FACTS, LATEX_BREAK, LATEX_MARK, MARK, SIGNATURE

MAX_HELD_BYTES = 2_000_000  # a larger file is streamed, and must be UTF-8

_RECORD = re.compile(rf"(?:% )?{SIGNATURE}; (.*)")
_FACT = re.compile(r"(\w[\w ]*): (?:`([^`]*)`|([^;]*))")
_RULE = re.compile(r"\|?(?: *:?-+:? *\|)+(?: *:?-+:? *)?")
_POWER = re.compile(r"\\times10\^\{(-?[0-9]+)\}")
_Lines = Iterator[tuple[int, str]]


def _key(heading: str) -> str:
    return canonical(heading.strip("#`$*\\ "))


class Sheet:
    """The headings of a file, and its rows as often as they are asked for.

    What Markdown and LaTeX record above the table is added to each row, so all formats read alike.
    """

    def __init__(self, path: str | os.PathLike[str], expected: Collection[str]) -> None:
        self.name = str(path)
        self._path = Path(path)
        self._expected = {_key(name).lower() for name in (*expected, *FACTS)}
        large = self._path.is_file() and self._path.stat().st_size > MAX_HELD_BYTES
        self._text = None if large else read_text(path)
        self._mark: Mark | None = "."
        header = next(self._read(), None)
        if header is None:
            raise InputError(f"{self.name}: holds no table")
        self.headings = header.cells
        while self.headings and not self.headings[-1]:
            self.headings.pop()

    def rows(self) -> Iterator[Row]:
        return islice(self._read(), 1, None)

    def find(self, name: str) -> int | None:
        """The column with this heading, or else with this heading in another letter case."""
        keys, wanted = [_key(heading) for heading in self.headings], _key(name)
        found = [at for at, key in enumerate(keys) if key == wanted]
        found = found or [at for at, key in enumerate(keys) if key.lower() == wanted.lower()]
        if len(found) > 1:
            raise InputError(f"{self.name}: {len(found)} columns are named {shorten(name)}")
        return found[0] if found else None

    def locate(self, names: Iterable[str], heading: Callable[[str], str] = str) -> dict[str, int]:
        """The column of each name that has one. No column serves both `n` and `N`."""
        found = {name: at for name in names if (at := self.find(heading(name))) is not None}
        exact = {at for name, at in found.items() if _key(self.headings[at]) == _key(heading(name))}
        return {
            name: at
            for name, at in found.items()
            if at not in exact or _key(self.headings[at]) == _key(heading(name))
        }

    def listing(self) -> str:
        return f"its columns are {shorten(', '.join(filter(None, self.headings)), 120)}"

    def check_width(self, row: Row) -> None:
        width = len(self.headings)
        if len(row.cells) < width or any(row.cells[width:]):
            raise InputError(f"the row is cut short or malformed: it has {len(row.cells)} cells, not {width}")

    def number(self, row: Row, column: int) -> str:
        """A cell with its decimal mark made a point."""
        return plain_decimal(row.cells[column], self._mark)

    def _lines(self) -> Iterator[str]:
        if self._text is not None:
            yield from self._text.split("\n")
            return
        try:
            with self._path.open(encoding="utf-8-sig") as file:
                yield from file
        except UnicodeDecodeError:
            raise InputError(f"{self.name}: a file this large must be saved as UTF-8") from None

    def _read(self) -> Iterator[Row]:
        """The header, then the rows."""
        source = ("" if text.startswith("```") else text for text in self._lines())  # pasted in a fence
        first = list(islice(source, SAMPLE_LINES))
        start = [text.strip() for text in first if text.strip()]
        lines = ((line, text.strip()) for line, text in enumerate(chain(first, source), 1) if text.strip())
        record = next(filter(None, map(_RECORD.fullmatch, start)), None)
        if start and start[0].startswith("{"):
            return _json_rows(lines, self.name)
        if record and record[0].startswith("%"):
            return _with_facts(_latex_rows(lines), record[1])
        if record or any(map(_RULE.fullmatch, start)):
            return _with_facts(_markdown_rows(lines), record[1] if record else "")
        if any(text.startswith(r"\begin{tabular") for text in start):
            raise InputError(f"{self.name}: this LaTeX table is not from pacverify; save its numbers as CSV")
        table = split_delimited(chain(first, source), self.name, lambda h: _key(h).lower() in self._expected)
        self._mark = table.mark
        return chain([table.header], table.rows)


def _json_rows(lines: _Lines, name: str) -> Iterator[Row]:
    keys: list[str] = []
    for line, text in lines:
        try:
            record = json.loads(text, parse_float=str, parse_int=str, parse_constant=str)
        except (ValueError, RecursionError):
            record = None
        if not keys:
            if not isinstance(record, dict) or not record:
                raise InputError(f"{name}:{line}: not JSON Lines: each line must be one object")
            keys = list(record)
            yield Row(line, list(keys))
        values = [record.get(key) for key in keys] if isinstance(record, dict) else []
        yield Row(line, ["" if value is None else str(value).strip() for value in values])


def _with_facts(rows: Iterator[Row], record: str) -> Iterator[Row]:
    facts = {name.replace(" ", "_"): quoted or bare for name, quoted, bare in _FACT.findall(record)}
    for number, row in enumerate(rows):
        yield Row(row.line, [*row.cells, *(facts.values() if number else facts)] if row.cells else [])


def _markdown_rows(lines: _Lines) -> Iterator[Row]:
    closed = None  # whether rows end with a bar; then one that does not is cut short
    for line, text in lines:
        if "|" in text and not _RULE.fullmatch(text):
            closed = text.endswith("|") if closed is None else closed
            cells = text.removeprefix("|").removesuffix("|").split("|")
            yield Row(
                line, [] if closed and text[-1] != "|" else [cell.strip(f" *`{MARK}") for cell in cells]
            )


def _latex_rows(lines: _Lines) -> Iterator[Row]:
    inside, line = False, 0
    for line, text in lines:
        if text.startswith((r"\end{tabular}", r"\end{longtable}")):
            return
        if inside and not text.startswith(("%", r"\midrule", r"\bottomrule")):
            plain = _POWER.sub(r"e\1", text.removesuffix("\\\\"))
            for markup in (LATEX_MARK, LATEX_BREAK, "$"):
                plain = plain.replace(markup, "")
            cells = plain.replace(r"\infty", "inf").replace(r"\_", "_").split("&")
            yield Row(line, [cell.strip() for cell in cells] if text.endswith("\\\\") else [])
        inside = inside or text == r"\toprule"
    if inside:
        yield Row(line + 1, [])  # the table never ends
