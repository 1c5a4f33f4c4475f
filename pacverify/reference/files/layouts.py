"""The formats of a table, as they are written. `sheets` reads them back.

A line depends only on its own row, so the bytes are the same however the rows are shared out.
"""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from pacverify.core.escaping import for_latex
from pacverify.reference.values.cells import Recipe, RoundedValue, RowInputs

VERSION = 2
FACTS = ("formula", "digits", "rounding", "rows", "format_version")  # what every table records
ROW_NUMBER = "row_number"  # since version 2, the last column: it shows a row that is missing or doubled
FLOAT64 = "float64"
SIGNATURE = "Certified by pacverify"
MARK = "†"
LATEX_MARK = r"\textsuperscript{\dag}"
LATEX_BREAK = r"\*"  # defined inside the table as a place where a line may end, ragged
MAX_LATEX_DIGITS = 1000  # a row must fit on a page

Format = Literal["csv", "jsonl", "markdown", "latex", "float64"]

_ROUNDED = {"nearest": "to nearest", "up": "up", "down": "down"}
_PAGE_ROWS = 35
_PAGE_CHARACTERS = 69  # digits across an article's page


@dataclass(frozen=True)
class Layout:
    recipe: Recipe
    rows: int

    @cached_property
    def facts(self) -> dict[str, str | int]:
        # "value = -x" starts with a letter, so no spreadsheet takes it for a formula of its own.
        formula = "; ".join(f"{column.name} = {column.formula}" for column in self.recipe.columns)
        values = (formula, self.recipe.digits or FLOAT64, self.recipe.rounding, self.rows, VERSION)
        return dict(zip(FACTS, values, strict=True))

    @property
    def numbers(self) -> list[str]:
        """The headings of the inputs and the values."""
        return [*self.recipe.inputs, *(column.name for column in self.recipe.columns)]

    @property
    def headings(self) -> list[str]:
        """The headings of a CSV file, and the keys of JSON Lines, before the facts."""
        return [*self.numbers, *(f"{column.name}_note" for column in self.recipe.columns)]

    def head(self) -> str:
        return ""

    def line(self, number: int, point: RowInputs, cells: Sequence[RoundedValue]) -> str:
        raise NotImplementedError

    def foot(self, unsettled: int) -> str:
        return ""

    def lines(self, numbered: list[tuple[int, RowInputs]]) -> tuple[str, int]:
        """The text of these rows, and how many of their values are not settled."""
        numbers, points = zip(*numbered, strict=True)
        rows = [self.recipe.cells(point) for point in points]
        unsettled = sum(not cell.settled for cells in rows for cell in cells)
        return "".join(map(self.line, numbers, points, rows)), unsettled

    def _fields(self, point: RowInputs, cells: Sequence[RoundedValue]) -> list[str]:
        return [*point, *(cell.text for cell in cells), *(cell.note for cell in cells)]

    def _record(self) -> str:
        """The facts in one line, for the formats that have no columns for them."""
        facts = {**self.facts, "formula": f"`{self.facts['formula']}`"}
        return "; ".join(f"{name.replace('_', ' ')}: {value}" for name, value in facts.items())

    def _legend(self) -> str:
        safe = "" if self.recipe.rounding == "nearest" else " It is still on the safe side."
        return f"Not settled: the value is on a rounding boundary, or too close to one to tell.{safe}"


class _Csv(Layout):
    @cached_property
    def _tail(self) -> str:
        formula, *others = map(str, self.facts.values())
        return ",".join(["", '"' + formula.replace('"', '""') + '"', *others])

    def head(self) -> str:
        return ",".join([*self.headings, *FACTS, ROW_NUMBER]) + "\n"

    def line(self, number: int, point: RowInputs, cells: Sequence[RoundedValue]) -> str:
        return f"{','.join(self._fields(point, cells))}{self._tail},{number}\n"


class _Vectors(_Csv):
    """CSV with each float in hexadecimal too, since not every reader of decimals rounds correctly."""

    @property
    def headings(self) -> list[str]:
        return [*super().headings, *(f"{name}_hex" for name in self.numbers)]

    def _fields(self, point: RowInputs, cells: Sequence[RoundedValue]) -> list[str]:
        numbers = [*point, *(cell.text for cell in cells)]
        return [*super()._fields(point, cells), *(float(number).hex() for number in numbers)]


class _JsonLines(Layout):
    def line(self, number: int, point: RowInputs, cells: Sequence[RoundedValue]) -> str:
        # Numbers are strings: a JSON reader would cut them to 17 digits.
        fields = dict(zip(self.headings, self._fields(point, cells), strict=True))
        return json.dumps({**fields, **self.facts, ROW_NUMBER: number}) + "\n"


class _Markdown(Layout):
    def head(self) -> str:
        names = [f"`{name}`" for name in (*self.numbers, ROW_NUMBER)]
        return f"{SIGNATURE}; {self._record()}\n\n" + self._row(names) + self._row(["--:"] * len(names))

    def line(self, number: int, point: RowInputs, cells: Sequence[RoundedValue]) -> str:
        return self._row([*point, *(cell.text + MARK * (not cell.settled) for cell in cells), str(number)])

    def foot(self, unsettled: int) -> str:
        return f"\n{MARK} {self._legend()}\n" if unsettled else ""

    def _row(self, texts: list[str]) -> str:
        return f"| {' | '.join(texts)} |\n"


class _Latex(Layout):
    """Compiles alone, and also as an \\input in a document that loads booktabs and longtable."""

    @property
    def _environment(self) -> str:
        lines = self.rows * (-(-self._value_width // self._room))
        return "tabular" if lines <= _PAGE_ROWS else "longtable"

    @property
    def _value_width(self) -> int:
        return (self.recipe.digits or 0) + 9

    @property
    def _room(self) -> int:
        """The characters that fit in a column of values."""
        return max(18, (_PAGE_CHARACTERS - 12 * len(self.recipe.inputs)) // len(self.recipe.columns) - 3)

    def head(self) -> str:
        recipe, long = self.recipe, self._environment == "longtable"
        value = f"p{{{self._room / 2:g}em}}" if self._value_width > self._room else "l"
        formulas = "; ".join(rf"\texttt{{{for_latex(f'{c.name} = {c.formula}')}}}" for c in recipe.columns)
        lines = [
            f"% {SIGNATURE}; {self._record()}",
            r"% Compile this file alone, or \input it in a document that loads booktabs and longtable.",
            r"\ifdefined\section\def\pacverifyend{}\else",
            r"\documentclass{article}\usepackage{booktabs,longtable}\def\pacverifyend{\end{document}}",
            r"\begin{document}\fi",
            rf"\begin{{center}}\def{LATEX_BREAK}{{\hfil\allowbreak\hfilneg}}",
            rf"{formulas}\\",
            rf"{recipe.digits} significant digits, rounded {_ROUNDED[recipe.rounding]}.\par\medskip",
            rf"\begin{{{self._environment}}}{{{'l' * len(recipe.inputs)}{value * len(recipe.columns)}}}",
            r"\toprule",
            " & ".join(map(for_latex, self.numbers)) + rf" \\ % {ROW_NUMBER}",
            r"\midrule" + r"\endhead" * long,
        ]
        return "\n".join(lines) + "\n"

    def line(self, number: int, point: RowInputs, cells: Sequence[RoundedValue]) -> str:
        folded = self._value_width > self._room
        values = (_typeset(cell.text, folded) + LATEX_MARK * (not cell.settled) for cell in cells)
        return " & ".join([*map(_typeset, point), *values]) + f" \\\\ % {number}\n"

    def foot(self, unsettled: int) -> str:
        legend = rf"\par\medskip{LATEX_MARK} {self._legend()}" + "\n" if unsettled else ""
        return f"\\bottomrule\n\\end{{{self._environment}}}\n{legend}\\end{{center}}\n\\pacverifyend\n"


def _typeset(number: str, folded: bool = False) -> str:
    r"""A number in mathematics. A folded one may break after every five digits.

    >>> print(_typeset("-1.25e-7"), _typeset("Infinity"))
    $-1.25\times10^{-7}$ $\infty$
    """
    figures, _, exponent = number.replace("Infinity", r"\infty").partition("e")
    if folded:
        figures = re.sub("[0-9]{5}(?=[0-9])", lambda five: five[0] + LATEX_BREAK, figures)
    return f"${figures}$" if not exponent else rf"${figures}\times10^{{{int(exponent)}}}$"


LAYOUTS: dict[str, type[Layout]] = {
    "csv": _Csv,
    "jsonl": _JsonLines,
    "markdown": _Markdown,
    "latex": _Latex,
    FLOAT64: _Vectors,
}
