"""The two files that `bound` reads: a finite class of predictors, and a list of runs."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from pacverify.core.errors import InputError, shorten
from pacverify.core.files import FilePath, load_text
from pacverify.core.limits import MAX_EXPONENT
from pacverify.core.printed import write_exact
from pacverify.core.tables.cells import is_missing, read_printed
from pacverify.core.tables.reader import read_grids
from pacverify.core.tables.rows import SUMS_UP, Row, is_summary, without_unit
from pacverify.formulas.domains import UNIT
from pacverify.numeric.certificates.inputs import DOMAINS, read_in
from pacverify.numeric.constants import other_reading
from pacverify.numeric.functions.gibbs import MAX_PREDICTORS

MAX_RUNS = 10_000
_MAX_BYTES = 50_000_000
_RISK = ("risk", "risks", "empiricalrisk", "emprisk", "trainrisk", "trainingrisk", "rhat")
_PRIOR = ("prior", "priors", "priormass", "priorweight", "priorprobability", "pi", "π")
_CLASS_COLUMNS = dict.fromkeys(_PRIOR, "prior") | dict.fromkeys(_RISK, "risk")
_RUN_COLUMNS = {
    **{
        name.replace("_", ""): name
        for name in DOMAINS
        if name not in ("ratio", "c1", "c2", "temperature", "split")
    },
    **dict.fromkeys((*_RISK, "gibbs", "gibbsrisk"), "risk"),
    **{"kldiv": "kl", "kldivergence": "kl", "δ": "delta"},
}

Warn = Callable[[str], None]


class Run(NamedTuple):
    place: str  # its file and line
    labels: dict[str, str]
    inputs: dict[str, str]


class _Sheet:
    """A table whose columns are found by their headings."""

    def __init__(self, path: FilePath, known: Mapping[str, str], warn: Warn) -> None:
        def column(heading: str) -> str | None:
            return known.get(re.sub(r"[\s_.-]", "", without_unit(heading)[0]).lower())

        file = load_text(path, _MAX_BYTES)
        self.name, self._warn = file.name, warn
        self._grid, *others = read_grids(
            file.text.split("\n"), file.name, lambda heading: bool(column(heading))
        )
        if others:
            raise InputError(
                f"{self.name}:{others[0].header.line}: a second table starts here; give one a file"
            )
        cells = self._grid.header.cells
        self.headings = cells[: max(position for position, heading in enumerate(cells, 1) if heading)]
        self.columns = list(map(column, self.headings))
        for note in file.notes:
            warn(note)

    def position(self, column: str) -> int:
        if self.columns.count(column) != 1:
            raise InputError(
                f"{self.name}:{self._grid.header.line}: exactly one column must be headed {column}, "
                f"but the headings are {shorten(', '.join(self.headings))}"
            )
        return self.columns.index(column)

    def rows(self, what: str, limit: int) -> Iterator[Row]:
        count, width = 0, len(self.headings)
        for row in self._grid.rows:
            if row.cells[0].startswith("# "):
                continue
            fault = row.fault or (f"{SUMS_UP}; remove it" if count and is_summary(row.cells) else "")
            if len(row.cells) < width or any(row.cells[width:]):
                fault = fault or f"the row has {len(row.cells)} cell(s), and the header {width}"
            if fault or count == limit:
                raise InputError(
                    f"{self.name}:{row.line}: {fault or f'more than the limit of {limit:,} {what}'}"
                )
            count += 1
            yield row
        if not count:
            raise InputError(f"{self.name}: no {what} below the header")

    def number(self, row: Row, position: int) -> Fraction:
        cell, name = row.cells[position], str(self.columns[position])
        percent = without_unit(self.headings[position])[1]
        try:
            if "/" in cell or not cell:
                value = read_in(DOMAINS["risk"], cell, name) / (100 if percent else 1)
            else:
                value = self._printed(cell, name, percent)
            if self._grid.mark == "." and (doubt := other_reading(cell, name)):
                self._warn(f"{self.name}:{row.line}: {doubt}")
            return read_in(DOMAINS[name] if "prior" not in self.columns else UNIT, write_exact(value), name)
        except InputError as error:
            raise InputError(f"{self.name}:{row.line}: column {position + 1}: {error}") from None

    def _printed(self, cell: str, name: str, percent: bool) -> Fraction:
        number, mean, _ = read_printed(cell, self._grid.mark, percent)
        if mean:
            raise InputError(
                f"{name} is a mean over runs, and a certificate is for one run; give each its row"
            )
        if not number.is_finite() or abs(number.adjusted()) > MAX_EXPONENT:
            raise InputError(f"{name} must be a finite number, but is {shorten(cell)}")
        return Fraction(number)


def read_finite_class(path: FilePath, warn: Warn = lambda _: None) -> tuple[list[Fraction], list[Fraction]]:
    """The columns `prior` and `risk`. Others, such as names, are ignored."""
    sheet = _Sheet(path, _CLASS_COLUMNS, warn)
    prior, risk = sheet.position("prior"), sheet.position("risk")
    pairs = [
        (sheet.number(row, prior), sheet.number(row, risk))
        for row in sheet.rows("predictors", MAX_PREDICTORS)
    ]
    return [mass for mass, _ in pairs], [loss for _, loss in pairs]


def read_runs(path: FilePath, warn: Warn = lambda _: None) -> list[Run]:
    """A column that is headed like an input gives that input. Every other is a label."""
    sheet = _Sheet(path, _RUN_COLUMNS, warn)
    sheet.position("errors" if "errors" in sheet.columns else "risk")
    inputs = {name: sheet.position(name) for name in sheet.columns if name}
    labels = {
        heading or f"column {at + 1}": at
        for at, heading in enumerate(sheet.headings)
        if not sheet.columns[at]
    }
    if len(labels) + len(inputs) < len(sheet.headings):
        raise InputError(f"{sheet.name}: two columns have one heading: {shorten(', '.join(sheet.headings))}")
    runs = []
    for row in sheet.rows("runs", MAX_RUNS):
        for name, at in inputs.items():
            if is_missing(row.cells[at]):
                raise InputError(f"{sheet.name}:{row.line}: column {at + 1}: {name} is missing")
        values = {name: write_exact(sheet.number(row, at)) for name, at in inputs.items()}
        runs.append(
            Run(f"{sheet.name}:{row.line}", {name: row.cells[at] for name, at in labels.items()}, values)
        )
    return runs
