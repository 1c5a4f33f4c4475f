"""A finite class of predictors from a file: a prior mass and an empirical risk on each row."""

from __future__ import annotations

import os
import re
from fractions import Fraction

from pacverify.core.delimited import Mark, Row, plain_decimal, split_delimited
from pacverify.core.errors import InputError, shorten
from pacverify.core.files import read_text
from pacverify.formulas.catalogue import UNIT
from pacverify.numeric.certificates.temperature_grids import read_in
from pacverify.numeric.functions.gibbs import MAX_PREDICTORS

_MAX_BYTES = 50_000_000
_HEADINGS = {
    "prior": ("prior", "priors", "priormass", "priorweight", "priorprobability", "pi", "π"),
    "risk": ("risk", "risks", "empiricalrisk", "emprisk", "trainrisk", "trainingrisk", "rhat"),
}
_COLUMNS = {heading: column for column, headings in _HEADINGS.items() for heading in headings}


def read_finite_class(path: str | os.PathLike[str]) -> tuple[list[Fraction], list[Fraction]]:
    """The columns `prior` and `risk`. Others, such as names, are ignored."""
    lines = read_text(path, _MAX_BYTES).split("\n")
    table = split_delimited(lines, str(path), lambda heading: _column(heading) is not None)
    positions = [_position(table.header, column, path) for column in _HEADINGS]
    width = max(position for position, heading in enumerate(table.header.cells, 1) if heading)
    columns: tuple[list[Fraction], list[Fraction]] = [], []
    for row in table.rows:
        if row.cells[0].startswith("# "):
            continue
        if len(row.cells) < width or any(row.cells[width:]):
            raise InputError(
                f"{path}:{row.line}: the row has {len(row.cells)} cell(s), and the header {width}"
            )
        if len(columns[0]) == MAX_PREDICTORS:
            raise InputError(f"{path}: more than the limit of {MAX_PREDICTORS:,} predictors")
        for name, position, values in zip(_HEADINGS, positions, columns, strict=True):
            try:
                values.append(_read_cell(row.cells[position], table.header.cells[position], table.mark, name))
            except InputError as error:
                raise InputError(f"{path}:{row.line}: column {position + 1}: {error}") from None
    if not columns[0]:
        raise InputError(f"{path}: no predictors below the header")
    return columns


def _column(heading: str) -> str | None:
    return _COLUMNS.get(re.sub(r"[\W_]", "", heading).lower())


def _position(header: Row, column: str, path: str | os.PathLike[str]) -> int:
    found = [position for position, heading in enumerate(header.cells) if _column(heading) == column]
    if len(found) != 1:
        raise InputError(
            f"{path}:{header.line}: exactly one column must be headed {column}, "
            f"but the headings are {shorten(', '.join(header.cells))}"
        )
    return found[0]


def _read_cell(cell: str, heading: str, mark: Mark | None, name: str) -> Fraction:
    numeral = plain_decimal(cell.removesuffix("%").strip(), mark)
    if "%" in heading or cell.endswith("%"):
        return read_in(UNIT, f"{numeral}/100", name)
    return read_in(UNIT, numeral, name)
