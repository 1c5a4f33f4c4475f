"""From a row's cells to a printed bound and its inputs."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING

from pacverify.audit.tables.check.case import Case, Place, Unread
from pacverify.audit.tables.check.model import CONVERSIONS, DEFAULT_FORMULA, Model, model_of
from pacverify.audit.tables.read.cells import Reading, is_missing, read_cell
from pacverify.audit.tables.read.headings import (
    candidates,
    find_column,
    in_percent,
    key,
    listing,
    meaning,
    shows_factor,
)
from pacverify.audit.tables.read.spec import SIDES, Group, Settings, read_names
from pacverify.audit.tables.read.table import SUMMARY, TableRow
from pacverify.core.errors import FormulaError, InputError, shorten

if TYPE_CHECKING:
    from pacverify.audit.tables.read.layout import Layout

TEXT_COLUMNS = ("id", "formula", "side", "exact")
_PADDED = re.compile(r"\.\d{4}00$")
_FLOAT_NOISE = re.compile(r"\.\d*(?:[1-9]0{9}0*[1-9]|9{9})")


class _RowError(InputError):
    def __init__(self, cause: str, column: int | None) -> None:
        super().__init__(cause)
        self.column = column


class BoundReader:
    """Reads one bound from the rows that share their settings."""

    def __init__(self, layout: Layout, bound: str, groups: list[Group]) -> None:
        self.layout, self.bound = layout, bound
        own = layout.spec.bounds.get(bound, Settings())
        self._layers = [  # each with the words for where it applies
            ("", layout.spec.settings),
            (f" for {bound}", own),
            *((f" where {group}", group.settings) for group in groups),
            ("", layout.options),
        ]
        self.settings = settings = reduce(or_, (layer for _, layer in self._layers))
        self.headings = layout.table.headings
        self.used: dict[str, None] = {"reported": None}
        self.inexact_columns: set[int] = set()
        self._models: dict[str, Model] = {}
        self._remarks: dict[str, None] = {}
        self._chosen = {
            name: [find_column(heading, self.headings) for heading in headings]
            for name, headings in settings.columns.items()
        }
        self._columns: dict[str, int | None] = {name: found[0] for name, found in self._chosen.items()}
        self._percent = [in_percent(heading) for heading in self.headings]
        self._scaled = {column for column, heading in enumerate(self.headings) if shows_factor(heading)}
        if not self._has("reported"):
            raise self._absent("reported", "the printed bound, `reported`")
        self._formula_column = None if settings.formula else self._column("formula")
        if self._formula_column is None:
            in_groups = {name for group in layout.spec.groups for name in group.settings.constants}
            for name in self._model("").names:
                if not self._has(name) and name not in in_groups:
                    raise self._absent(name, f"{name} in {self._model('').text}")
        self._labels = self._label_columns()

    def _absent(self, name: str, what: str) -> InputError:
        ways = f"--column {name}=HEADING" + f" or --set {name}=VALUE" * (name != "reported")
        ways += "".join(f", or --column {other}=HEADING" for other in CONVERSIONS.get(name, ()))
        return InputError(
            f"no column was found for {what}; give {ways}. The columns are {listing(self.headings)}"
        )

    def _column(self, name: str) -> int | None:
        if name not in self._columns:
            taken = {column for columns in self._chosen.values() for column in columns}
            found = [column for column in candidates(name, self.headings) if column not in taken]
            if name not in TEXT_COLUMNS and len(found) > 1:
                found = list(filter(self.layout.has_numbers, found)) or found
            if name in ("side", "exact"):  # "Exact" may head a column of results
                found = [column for column in found if not self.layout.has_numbers(column)]
            if len(found) > 1:
                raise InputError(
                    f"{name} may be {listing(self.headings, found)}; choose with --column {name}=HEADING"
                )
            self._columns[name] = found[0] if found else None
        return self._columns[name]

    def _has(self, name: str) -> bool:
        return name in self.settings.constants or self._column(name) is not None

    def _offers(self, name: str) -> bool:
        """Whether another input may be derived from this one. A bare "accuracy" may be the test set's."""
        column = None if name in self._chosen else self._column(name)
        return self._has(name) and (column is None or key(self.headings[column]) != "accuracy")

    def _label_columns(self) -> list[int]:
        if "id" in self._chosen:
            return self._chosen["id"]
        if (column := self._column("id")) is not None:
            return [column]
        words = (
            c
            for c, heading in enumerate(self.headings)
            if not meaning(heading) and not self.layout.has_numbers(c)
        )
        return list(words)[:3]

    def _model(self, cell: str) -> Model:
        if cell not in self._models:
            text = self.settings.formula or cell or DEFAULT_FORMULA
            model = model_of(text)
            conversions = []
            for name in model.names:
                if name in CONVERSIONS and not self._has(name):
                    conversions += [(name, other) for other in CONVERSIONS[name] if self._offers(other)][:1]
            self._models[cell] = model = model_of(text, tuple(conversions)) if conversions else model
            self.used |= dict.fromkeys(model.names)
            self._remarks |= {
                f"The table has no {name}; it is taken as {CONVERSIONS[name][other]}.": None
                for name, other in conversions
            }
            if not (self.settings.formula or cell):
                self._remarks[f"No formula was given, so the default is used: {DEFAULT_FORMULA}."] = None
            elif self.settings.formula:
                self._remarks[f"Formula{self._scope(lambda layer: bool(layer.formula))}: {model.text}."] = (
                    None
                )
        return self._models[cell]

    def _scope(self, gives: Callable[[Settings], bool]) -> str:
        """Where the last layer of settings that gives something applies."""
        return next((scope for scope, layer in reversed(self._layers) if gives(layer)), "")

    def _text(self, record: TableRow, name: str) -> str:
        column = self._column(name)
        return "" if column is None or is_missing(record.cells[column]) else record.cells[column]

    def read(self, record: TableRow) -> Case | Unread:
        label = (
            " ".join(filter(None, (record.cells[column] for column in self._labels))) or f"line {record.line}"
        )
        column = self._columns.get("reported")
        several = len(self.layout.spec.bounds) > 1
        place = Place(
            f"{label}/{self.bound}" if several else label, record.line, None if column is None else column + 1
        )
        try:
            return self._case(record, place)
        except _RowError as error:
            printed = None if column is None or record.fault else record.cells[column] or None
            return Unread(
                place._replace(column=None if error.column is None else error.column + 1), str(error), printed
            )

    def _case(self, record: TableRow, place: Place) -> Case:
        if record.fault:
            raise _RowError(record.fault, None)
        try:
            model = self._model("" if self._formula_column is None else record.cells[self._formula_column])
        except FormulaError as error:
            formula = shorten(error.source or "")
            raise _RowError(
                f"the formula {formula!r} cannot be read: {error.cause}", self._formula_column
            ) from None
        for name in model.constants:
            if name in self.headings or name in self.settings.constants or name in self._chosen:
                cause = f"{name} in a formula is the mathematical constant, and not the table's {name}"
                raise _RowError(f"{cause}; give that another name, as in --column x={name}", None)
        stated_side = self.settings.side or self._text(record, "side").lower()
        side = stated_side or "upper"
        if side not in SIDES:
            raise _RowError(f"side must be upper or lower, not {shorten(side)!r}", self._column("side"))
        exact = model.exact | self.settings.exact | self._exact_in(record, model)
        exact |= {
            other for name in exact & CONVERSIONS.keys() - set(model.names) for other in CONVERSIONS[name]
        }
        reported = self._reading(record, "reported", False, "≤" if side == "upper" else "≥")
        if reported.number is None:
            raise _RowError(f"the reported bound {reported.text} is a range", self._columns.get("reported"))
        readings, box = self._readings(record, model, exact), {}
        for name in model.names:
            number, ends = readings[name].number, readings[name].ends
            if number and name in exact:
                box[name] = number.value, number.value
            else:
                box[name] = model.within_domain(name, number.value if number else ends[0], ends)
        columns = {
            n: c
            for n in model.names
            if n not in self.settings.constants and (c := self._columns[n]) is not None
        }
        caveats = tuple(self._caveats(record, model, [reported, *readings.values()], bool(stated_side)))
        upper = side == "upper"
        return Case(place, model, reported.number, reported.percent, upper, box, readings, columns, caveats)

    def _caveats(
        self, record: TableRow, model: Model, readings: list[Reading], has_side: bool
    ) -> Iterator[str]:
        """Signs that a mismatch may come from how the row was read."""
        summary = any(SUMMARY.fullmatch(record.cells[column]) for column in self._labels)
        if summary or any(reading.mean for reading in readings):
            yield "the cells may be means over runs, and a mean of bounds is not a bound of means"
        for reading in readings:
            if _FLOAT_NOISE.search(reading.text):
                yield f"{shorten(reading.text)} may be a shorter number with a float's rounding error"
        if _PADDED.search(readings[0].text):
            yield "the bound may be padded with zeros, as pandas pads to six places"
        if record.short:
            yield "the row has fewer cells than the header, so they may be shifted"
        for name in ("reported", *model.names):
            if (column := self._columns.get(name)) is not None and column in self._scaled:
                yield f"the factor in the heading of column {column + 1} counts only if it is in the formula"
        column = self._columns.get("reported")
        heading = "" if column is None else self.headings[column]
        lower = "lower" in heading.lower() or model.text.startswith(("kl_inverse_lower(", "binomial_lower("))
        if lower and not has_side:
            yield "it was read as an upper bound; for a lower one, give --side lower"

    def _exact_in(self, record: TableRow, model: Model) -> frozenset[str]:
        if not (cell := self._text(record, "exact")):
            return frozenset()
        try:
            names = read_names([cell])
        except InputError as error:
            raise _RowError(f"exact: {error}", self._column("exact")) from None
        return names | {name for name in model.names if key(name) in map(key, names - set(model.names))}

    def _readings(self, record: TableRow, model: Model, exact: frozenset[str]) -> dict[str, Reading]:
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
                if name not in readings and self._has(name):
                    readings[name] = self._reading(record, name, True)
            except InputError:
                continue  # the formula does not need it
        return readings

    def _reading(self, record: TableRow, name: str, exact: bool, sign: str = "") -> Reading:
        """`sign` may stand before the number, as in a bound printed as ≤ 0.15."""
        percent = name in self.settings.percent
        if name in self.settings.constants:
            return read_cell(self.settings.constants[name], ".", percent)
        column = self._column(name)
        if column is None:
            raise _RowError(f"{name} has no column and no value", None)
        text = record.cells[column].removeprefix(sign).lstrip()
        if is_missing(text):
            raise _RowError(f"{name} is missing", column)
        mark, percent = self.layout.mark_in(column), percent or self._percent[column]
        if column in record.stored:
            # A format may show δ = 0.025 as 0.03, and an exact input is not rounded.
            mark, percent = ".", percent and "%" not in text
            text = record.stored[column] if exact else text
        if not exact:
            self.inexact_columns.add(column)
        try:
            return read_cell(text, mark, percent)
        except InputError as error:
            raise _RowError(f"{name}: {error}", column) from None

    def notes(self) -> Iterator[str]:
        yield from self._remarks
        constants = self.settings.constants
        columns = {n: c for n in self.used if n not in constants and (c := self._columns.get(n)) is not None}
        units = {
            n: " in percent" * (self._percent[c] or n in self.settings.percent) for n, c in columns.items()
        }
        parts = [
            (name if self.headings[column] == name else f"{name} from {self.headings[column]!r}")
            + units[name]
            for name, column in columns.items()
        ]
        in_group = self._scope(lambda layer: bool(layer.columns))
        scope = f" for {self.bound}" * bool(self.bound) + in_group * in_group.startswith(" where")
        yield f"Columns{scope}: {', '.join(parts)}."
        scopes = {name: scope for scope, layer in self._layers for name in layer.constants}
        for name in self.used:
            if name in constants:
                yield f"Given{scopes[name]}: {name} = {constants[name]}."
            if name in constants and (hidden := candidates(name, self.headings)):
                yield f"The value given for {name} replaces the column {self.headings[hidden[0]]!r}."
        for name, column in columns.items():
            heading = self.headings[column]
            usual = "accuracy" if "acc" in key(heading) and name == "risk" else meaning(heading)
            if usual in CONVERSIONS.get(name, ()):
                advice = f"If it holds {usual}, give --column {usual}=HEADING instead."
                yield f"{heading!r} is read as {name}, as asked. {advice}"
        if self.settings.formula and candidates("formula", self.headings):
            yield "The formula given replaces the table's formula column."
