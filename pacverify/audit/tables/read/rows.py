"""From a row's cells to a printed bound and its inputs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from pacverify.audit.tables.read.case import PrintedBound, RowPlace, Unread
from pacverify.audit.tables.read.cells import CellValue, read_cell, read_given
from pacverify.audit.tables.read.columns import InputColumns
from pacverify.audit.tables.read.headings import key
from pacverify.audit.tables.read.model import CONVERSIONS, Model
from pacverify.audit.tables.read.spec import SIDES, read_names
from pacverify.audit.tables.read.table import TableRow
from pacverify.core.errors import FormulaError, InputError, shorten
from pacverify.core.tables.cells import is_missing
from pacverify.core.tables.rows import SUMMARY
from pacverify.numeric.constants import other_reading

_ANY_DIVERGENCE = CellValue("?", None, (Fraction(0), Fraction(10**12)))
_COUNTS = ("n", "n2", "mc_samples")
_FRACTION = re.compile(r"-?[0-9]+/[0-9]+")
_PADDED = re.compile(r"\.\d{4}00$")
_FLOAT_NOISE = re.compile(r"\.\d*(?:[1-9]0{9}0*[1-9]|9{9})")


class _RowError(InputError):
    def __init__(self, cause: str, column: int | None) -> None:
        super().__init__(cause)
        self.column = column


class BoundReader:
    """Reads one bound from the rows that share their settings. With `named`, its name ends each id."""

    def __init__(self, plan: InputColumns, *, named: bool) -> None:
        self.plan, self.settings, self.table = plan, plan.settings, plan.table
        self._ending = f"/{plan.bound}" * named
        self.inexact_columns: set[int] = set()
        self.warnings: dict[str, str] = {}  # the first on each input
        self.passed_over: dict[
            str, int
        ] = {}  # inputs that a row gives and its own formula lacks: the first line

    def _text(self, record: TableRow, name: str) -> str:
        column = self.plan.column(name)
        return "" if column is None or is_missing(record.cells[column]) else record.cells[column]

    def read(self, record: TableRow) -> PrintedBound | Unread:
        label = " ".join(filter(None, (record.cells[column] for column in self.plan.labels)))
        label = label or f"{self.table.row_word} {record.line}"
        column = self.plan.found.get("reported")
        place = RowPlace(label + self._ending, *record.position(column), self._source(record))
        try:
            return self._case(record, place)
        except _RowError as error:
            printed = None if column is None or record.fault else record.cells[column] or None
            line, at = record.position(error.column)
            return Unread(place._replace(line=line, column=at), str(error), printed)

    def _source(self, record: TableRow) -> dict[str, Any] | None:
        columns = {name: self.plan.found.get(name) for name in self.plan.used} if record.origins else {}
        return self.table.source(record, columns)

    def _case(self, record: TableRow, place: RowPlace) -> PrintedBound:
        if record.fault:
            raise _RowError(record.fault, None)
        for name in ("formula", "side", "exact"):
            if (column := self.plan.found.get(name)) is not None and (doubt := record.doubt(column)):
                raise _RowError(f"{name}: {doubt}", column)
        try:
            model = self.plan.model(
                "" if self.plan.formula_column is None else record.cells[self.plan.formula_column]
            )
        except FormulaError as error:
            formula = shorten(error.source or "")
            raise _RowError(
                f"the formula {formula!r} cannot be read: {error.cause}", self.plan.formula_column
            ) from None
        for name in model.constants:
            if name in self.table.headings or name in self.settings.constants or name in self.plan.chosen:
                cause = f"{name} in a formula is the mathematical constant, and not the table's {name}"
                raise _RowError(f"{cause}; give that another name, as in --column x={name}", None)
        stated_side = self.settings.side or self._text(record, "side").lower()
        side = stated_side or "upper"
        if side not in SIDES:
            raise _RowError(f"side must be upper or lower, not {shorten(side)!r}", self.plan.column("side"))
        exact = model.exact | self.settings.exact | self._exact_in(record, model)
        exact |= {
            other for name in exact & CONVERSIONS.keys() - set(model.names) for other in CONVERSIONS[name]
        }
        reported = self._reading(record, "reported", False, "≤" if side == "upper" else "≥")
        if reported.number is None:
            raise _RowError(f"the reported bound {reported.text} is a range", self.plan.found.get("reported"))
        readings, box = self._readings(record, model, exact), {}
        for name in model.names:
            number, ends = readings[name].number, readings[name].ends
            if number and name in exact:
                box[name] = number.value, number.value
            else:
                box[name] = model.within_domain(name, number.value if number else ends[0], ends)
        if self.plan.formula_column is not None:
            for name in self.plan.inputs - set(model.names):
                if self._text(record, name):
                    self.passed_over.setdefault(name, record.line)
        found = {
            name: self.plan.found.get(name) for name in model.names if name not in self.settings.constants
        }
        columns = {name: record.position(column) for name, column in found.items() if column is not None}
        caveats = tuple(self._caveats(record, model, [reported, *readings.values()], bool(stated_side)))
        implied = self.plan.implied if self.plan.implied in model.names else None
        return PrintedBound(
            place,
            model,
            reported.number,
            reported.percent,
            side == "upper",
            box,
            readings,
            columns,
            caveats,
            implied,
        )

    def _caveats(
        self, record: TableRow, model: Model, readings: list[CellValue], has_side: bool
    ) -> Iterator[str]:
        """Signs that a mismatch may come from how the row was read."""
        summary = any(SUMMARY.fullmatch(record.cells[column]) for column in self.plan.labels)
        if summary or any(reading.mean for reading in readings):
            yield "the cells may be means over runs, and a mean of bounds is not a bound of means"
        for reading in readings:
            if _FLOAT_NOISE.search(reading.text):
                yield f"{shorten(reading.text)} may be a shorter number with a float's rounding error"
        if _PADDED.search(readings[0].text):
            yield "the bound may be padded with zeros, as pandas pads to six places"
        if self.table.separator == " ":
            yield "the row was split at its spaces, so its cells may be under other headings"
        if record.short:
            yield "the row has fewer cells than the header, so they may be shifted"
        for name in ("reported", *model.names):
            if (column := self.plan.found.get(name)) is not None and column in self.plan.scaled:
                yield f"the factor in the heading of column {column + 1} counts only if it is in the formula"
        column = self.plan.found.get("reported")
        heading = "" if column is None else self.table.headings[column]
        lower = "lower" in heading.lower() or model.side == "lower"
        if lower and not has_side:
            yield "it was read as an upper bound; for a lower one, give --side lower"

    def _exact_in(self, record: TableRow, model: Model) -> frozenset[str]:
        if not (cell := self._text(record, "exact")):
            return frozenset()
        try:
            names = read_names([cell])
        except InputError as error:
            raise _RowError(f"exact: {error}", self.plan.column("exact")) from None
        return names | {name for name in model.names if key(name) in map(key, names - set(model.names))}

    def _readings(self, record: TableRow, model: Model, exact: frozenset[str]) -> dict[str, CellValue]:
        readings, faults = {}, []
        for name in model.names:
            try:
                readings[name] = self._reading(record, name, name in exact)
            except _RowError as error:
                faults.append(error)
        if faults:
            raise _RowError("; ".join(map(str, faults[:5])), faults[0].column)
        for name in ("mc_samples", "mc_delta"):
            try:
                if name not in readings and self.plan.has(name):
                    readings[name] = self._reading(record, name, True)
            except InputError:
                continue  # the formula does not need it
        return readings

    def _reading(self, record: TableRow, name: str, exact: bool, sign: str = "") -> CellValue:
        """`sign` may stand before the number, as in a bound printed as ≤ 0.15."""
        percent = name in self.settings.percent
        if name == self.plan.implied:
            return _ANY_DIVERGENCE
        if name in self.settings.constants:
            return read_given(self.settings.constants[name], name, percent)
        column = self.plan.column(name)
        if column is None:
            raise _RowError(f"{name} has no column and no value", None)
        if doubt := record.doubt(column):
            raise _RowError(f"{name}: {doubt}", column)
        text = record.cells[column].removeprefix(sign).lstrip()
        if is_missing(text):
            raise _RowError(f"{name} is missing", column)
        mark, percent = self.table.mark(column), percent or self.plan.percent[column]
        if column in record.stored:
            # A format may show δ = 0.025 as 0.03, and an exact input is not rounded.
            mark, percent = ".", percent and "%" not in text
            text = record.stored[column] if exact else text
        if name in _COUNTS and mark == "." and "." in text and (warning := other_reading(text, name)):
            self.warnings.setdefault(name, warning)
        if not exact:
            self.inexact_columns.add(column)
        try:
            # Elsewhere, 1000/200 is more likely two numbers than one.
            if exact and name not in _COUNTS and _FRACTION.fullmatch(text):
                return read_given(text, name, percent)
            return read_cell(text, mark, percent)
        except InputError as error:
            raise _RowError(f"{name}: {error}", column) from None
