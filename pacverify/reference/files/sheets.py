"""A file of rows, read as a stream: any table that `core` reads, or a LaTeX table of our own."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import lru_cache
from itertools import islice

from pacverify.core.errors import InputError, shorten
from pacverify.core.files import FileLines, FilePath
from pacverify.core.tables.reader import read_grids
from pacverify.core.tables.rows import SAMPLE_LINES, SUMS_UP, Grid, Row, is_summary, without_unit
from pacverify.formulas.names import canonical
from pacverify.reference.files.layouts import FACTS, LATEX_BREAK, LATEX_MARK, ROW_NUMBER, SIGNATURE
from pacverify.reference.values.numerals import read_value, write_value

_RECORD = re.compile(rf"(?:% )?{SIGNATURE}; (.*)")
_FACT = re.compile(r"(\w[\w ]*): (?:`([^`]*)`|([^;]*))")
_POWER = re.compile(r"\\times10\^\{(-?[0-9]+)\}")


@lru_cache(maxsize=1024)  # the search for the header asks about each of the first cells several times
def _key(heading: str) -> str:
    return canonical(without_unit(heading.strip("#`$*\\ "))[0].strip("$").replace(" ", "_"))


class Sheet:
    """The headings of a file, and its rows as often as they are asked for."""

    def __init__(self, path: FilePath, expected: Collection[str]) -> None:
        self._lines = FileLines(path)
        self.name, self.notes = self._lines.name, self._lines.notes
        self._expected = {_key(name).lower() for name in (*expected, *FACTS)}
        start = [text.strip()[:100_000] for text in islice(self._lines, SAMPLE_LINES)]
        record = next(filter(None, map(_RECORD.fullmatch, start)), None)
        self._latex = bool(record and record[0].startswith("%"))
        if not record and any(text.startswith(r"\begin{tabular") for text in start):
            raise InputError(f"{self.name}: this LaTeX table is not from pacverify; save its numbers as CSV")
        # What Markdown and LaTeX record above the table; the other formats have columns for it.
        facts = _FACT.findall(record[1]) if record else []
        self.record = {name.replace(" ", "_"): quoted or bare for name, quoted, bare in facts}
        grid = next(self._grids())
        self.headings, self.mark = grid.header.cells, grid.mark
        self._percent = [without_unit(heading)[1] for heading in self.headings]

    def _grids(self) -> Iterator[Grid]:
        if not self._latex:
            yield from read_grids(self._lines, self.name, lambda text: _key(text).lower() in self._expected)
        elif header := next(rows := _latex_rows(self._lines), None):
            yield Grid(header, rows)
        else:
            raise InputError(f"{self.name}: holds no table")

    def rows(self) -> Iterator[Row]:
        """Each with a fault if it does not have the header's width, or is no row of data."""
        for count, grid in enumerate(self._grids()):
            headings = grid.header.cells
            if count and headings != self.headings:
                raise InputError(
                    f"{self.name}:{grid.header.line}: a second table starts; give each its own file"
                )
            width = max((at for at, heading in enumerate(self.headings, 1) if heading), default=0)
            for at, row in enumerate(grid.rows):
                cells, fault = row.cells, row.fault
                if not fault and (
                    len(cells) < width or any(cells[width if grid.separator else len(headings) :])
                ):
                    fault = f"the row is cut short or malformed: it has {len(cells)} cells, not {width}"
                elif at and is_summary(cells):
                    fault = SUMS_UP
                elif cells[0].startswith("# "):
                    fault = "the row is commented out"
                if cells != headings:  # a header may be repeated
                    yield Row(row.line, cells, fault)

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

    def number(self, row: Row, column: int) -> str:
        """A cell as a plain decimal, or as "nan". A hexadecimal float stays as it is."""
        if (cell := row.cells[column]).lower().lstrip("+-") == "nan":
            return "nan"
        number = read_value(cell, self.mark, self._percent[column])
        return cell if "0x" in cell[:3].lower() else write_value(number)


def _latex_rows(lines: Iterable[str]) -> Iterator[Row]:
    """A row's number, in a comment after it, is its last cell."""
    inside, line = False, 0
    for line, source in enumerate(lines, 1):
        text, _, comment = (part.strip() for part in source.partition("%"))
        if text.startswith((r"\end{tabular}", r"\end{longtable}")):
            return
        if inside and text and not text.startswith((r"\midrule", r"\bottomrule")):
            plain = _POWER.sub(r"e\1", text.removesuffix("\\\\"))
            for markup in (LATEX_MARK, LATEX_BREAK, "$"):
                plain = plain.replace(markup, "")
            cells = plain.replace(r"\infty", "inf").replace(r"\_", "_").split("&")
            cells += [comment] * bool(re.fullmatch(f"[0-9]+|{ROW_NUMBER}", comment))
            yield Row(line, [cell.strip() for cell in cells], "the row is cut short" * (text[-2:] != "\\\\"))
        inside = inside or text == r"\toprule"
    if inside:
        yield Row(line + 1, [""], "the table is cut short")
