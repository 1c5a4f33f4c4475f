"""LaTeX tables: the grid of each `tabular`."""

from __future__ import annotations

import re
from bisect import bisect
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from pacverify.audit.documents.read.excerpts import Excerpt
from pacverify.audit.documents.read.macros import Macros
from pacverify.audit.documents.read.masking import NOTHING
from pacverify.audit.tables.read.headings import stacked
from pacverify.audit.tables.read.markup import BEGIN_TABLE, GROUP, MAX_SOURCE, OPTION, UNSEEN, latex_text
from pacverify.audit.tables.read.table import MAX_COLUMNS, Table, TableRow, assemble
from pacverify.core.errors import InputError, LimitError
from pacverify.core.tables.cells import is_missing
from pacverify.core.tables.rows import holds_numbers

_MAX_HEADER = 10  # rows
_PREAMBLE = re.compile(rf"{OPTION}?{GROUP}")
_NOT_SET = re.compile(
    r"%[^\n]*|\\iffalse\b.*?(?:\\fi\b|\\else\b|\Z)|\\end\{document\}.*"
    r"|\\begin\{(?P<name>comment|verbatim|lstlisting)\}.*?(?:\\end\{(?P=name)\}|\Z)|(?P<kept>\\.)",
    re.DOTALL,
)
_STRUCTURE = re.compile(
    r"(?P<row>\\\\\*?(?:\s*\[[-\d.\s]*(?:(?<!\[)[a-z]{2}|\\[a-zA-Z]+)\])?|\\tabularnewline\b)"
    r"|(?P<open>\{|\\begin\{[^{}]*\})|(?P<close>\}|\\end\{[^{}]*\})|(?P<cell>&)|\\.",
    re.DOTALL,
)
_FULL_RULE = re.compile(r"\\(?:midrule|hline|specialrule|Xhline)(?![a-zA-Z])")
_SPANS = {
    "columns": re.compile(rf"\\multicolumn\s*\{{\s*(\d{{1,4}})\s*\}}{GROUP}"),
    "rows": re.compile(
        rf"\\multirow{OPTION}?\s*\{{\s*(-?\d{{1,4}})[.\d]*\s*\}}{OPTION}?(?:\*|{GROUP}){OPTION}?"
    ),
}


@dataclass
class _TabularRow:
    number: int
    ruled: bool  # a rule runs across the table above it
    cells: list[str] = field(default_factory=list)
    spread: dict[int, str] = field(default_factory=dict)  # the further columns of a \multicolumn
    heights: dict[int, int] = field(default_factory=dict)  # by column: the rows of a \multirow


def latex_tables(source: str, name: str) -> list[Table]:
    """Each `tabular` in the source; the rows alone, if it is a file to be \\input into one."""
    macros = Macros(_NOT_SET.sub(lambda match: match["kept"] or "\n" * match[0].count("\n"), source))
    text = macros.text.replace(NOTHING, " ")
    line_starts = [0, *(match.end() for match in re.finditer("\n", text))]

    def read(start: int, end: int) -> list[Table]:
        body = Excerpt.of(text, start, end)
        with suppress(LimitError):  # the cells that use a macro are then not read as numbers
            body = macros.expand(body)
        return _tables(list(_lines(body, line_starts)), name)

    tables: list[Table] = []
    position = frame_end = 0
    while begin := BEGIN_TABLE.search(text, position):
        start = begin.end()
        for _ in range(2 if begin[1] in ("tabular*", "tabularx", "tabulary") else 1):
            start = preamble.end() if (preamble := _PREAMBLE.match(text, start)) else start
        rows, end = _split(text, start)
        if end is None:
            line = bisect(line_starts, start)
            raise InputError(f"{name}:{line}: this {begin[1]} does not end; is a brace left open?")
        if start > frame_end and any(_holds_table(cell) for _, cells in rows for cell in cells):
            position, frame_end = start, end  # it only sets other tables side by side
            continue
        label = _label(text[position:start], text[start:end], text[end : end + MAX_SOURCE])
        for table in read(start, end):
            table.label = label
            tables.append(table)
        position = end
    if not tables and "&" in text and "\\begin{document}" not in text:
        tables = read(0, len(text))
    if not tables:
        raise InputError(f"{name}: no tabular was found")
    return tables


def _holds_table(cell: str) -> bool:
    return cell.count("&") > 2 and bool(BEGIN_TABLE.search(cell))


def _label(before: str, body: str, after: str) -> str:
    opening = before.rpartition("\\begin{table")
    nearby = (opening[2] + body + after.partition("\\end{table")[0]) if opening[1] else body
    label = re.search(r"\\label\{([^{}]*)\}", nearby)
    return label[1] if label else ""


def _split(text: str, start: int) -> tuple[list[tuple[int, list[str]]], int | None]:
    """Where each row starts, with the source of its cells, and where the environment ends."""
    rows: list[tuple[int, list[str]]] = [(start, [])]
    depth = 0
    for token in _STRUCTURE.finditer(text, start):
        depth += (token.lastgroup == "open") - (token.lastgroup == "close")
        if depth < 0 or (depth == 0 and token.lastgroup in ("cell", "row")):
            rows[-1][1].append(text[start : token.start()])
            start = token.end()
            if depth < 0:
                return rows, start if token[0] != "}" else None
            if token.lastgroup == "row":
                rows.append((start, []))
    rows[-1][1].append(text[start:])
    return rows, None


def _lines(body: Excerpt, line_starts: list[int]) -> Iterator[_TabularRow]:
    ruled = False
    for start, sources in _split(body.text, 0)[0]:
        # The row starts after the rules above it.
        visible = UNSEEN.sub(lambda match: " " * len(match[0]), sources[0][:MAX_SOURCE])
        start += len(visible) - len(visible.lstrip())
        if start >= len(body.text):
            break
        ruled = ruled or bool(_FULL_RULE.search(sources[0]))
        line = _TabularRow(bisect(line_starts, body.offsets[start]), ruled)
        for source in sources[: MAX_COLUMNS + 1]:
            sizes = {}
            for direction, pattern in _SPANS.items():
                if span := pattern.search(source, 0, MAX_SOURCE):
                    sizes[direction], source = int(span[1]), source.replace(span[0], "", 1)
            if "rows" in sizes:
                line.heights[len(line.cells)] = sizes["rows"]
            line.cells.append(text := latex_text(source))
            for _ in range(min(sizes.get("columns", 1) - 1, MAX_COLUMNS + 1 - len(line.cells))):
                line.spread[len(line.cells)] = text
                line.cells.append("")
        if any(line.cells):
            ruled = False
            yield line


def _tables(lines: list[_TabularRow], name: str) -> list[Table]:
    while len(lines) > 1 and _is_banner(lines[0]):
        lines = lines[1:]
    count = 1
    while count < min(len(lines), _MAX_HEADER) and _continues_header(lines[count - 1], lines[count]):
        count += 1
    header, body = lines[:count], lines[count:]
    headings = stacked([[line.spread.get(c, text) for c, text in enumerate(line.cells)] for line in header])
    repeats = [line.cells for line in header]
    body = [line for line in body if line.cells not in repeats]
    banners = [_is_banner(line) for line in body]
    for position, line in enumerate(body):
        for column, height in line.heights.items():
            first = position if height > 0 else max(0, position + height + 1)
            for other in body[first : position + max(height, 1)]:
                if column < len(other.cells) and not other.cells[column]:
                    other.cells[column] = line.cells[column]
    records = (
        TableRow(line.number, line.cells[:1] if banner else line.cells)
        for line, banner in zip(body, banners, strict=True)
    )
    return assemble(headings, records, name)


def _is_banner(line: _TabularRow) -> bool:
    """One piece of text across the table."""
    return bool(line.cells[0]) and len(line.spread) == len(line.cells) - 1


def _continues_header(above: _TabularRow, line: _TabularRow) -> bool:
    if _is_banner(line):
        return False
    data = holds_numbers(line.cells) or any(cell and is_missing(cell) for cell in line.cells)
    # Under a group's heading, even "0-1" is a heading.
    grouped = bool(above.spread) and not line.ruled and not any(re.search(r"\.\d", c) for c in line.cells)
    return grouped or not data
