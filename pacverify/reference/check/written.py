"""A written table: what it records about itself, and each row's inputs and values."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from pacverify.core.errors import InputError, shorten
from pacverify.core.tables.rows import Row
from pacverify.reference.check.coverage import PointsSeen, RowNumbers
from pacverify.reference.check.rows import WrittenRow
from pacverify.reference.files.layouts import FACTS, FLOAT64, ROW_NUMBER, VERSION
from pacverify.reference.files.sheets import Sheet
from pacverify.reference.values.numerals import read_value


class WrittenTable:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.inputs: dict[str, int] = {}  # the column of each
        self.values: dict[str, int] = {}
        self.constants: dict[str, str] = {}
        self.facts: dict[str, str] = {}
        self.numbers: RowNumbers | None = None
        self.points = PointsSeen()
        self._numbered: int | None = None
        self._recorded = sheet.locate(FACTS)
        first = next(sheet.rows(), None)
        if first is None:
            raise InputError(f"{sheet.name}: the table has no rows")
        if "format_version" in self._recorded or sheet.record:
            try:
                self._read_facts(first)
            except InputError as error:
                raise InputError(f"{sheet.name}:{first.line}: {error}") from None
        else:
            self._recorded = {}

    def _read_facts(self, row: Row) -> None:
        if row.fault and self._recorded:
            raise InputError(row.fault)
        self._first = {name: row.cells[at] for name, at in self._recorded.items()}
        self.facts = self.sheet.record | self._first
        version = self._whole("format_version", self.facts.get("format_version", ""))
        if version > VERSION:
            raise InputError(
                f"format version {version} needs a newer pacverify; this one reads up to {VERSION}"
            )
        for name in FACTS:
            if name not in self.facts:
                raise InputError(f"the table does not record its {name}")
        for name in ("rows", "digits"):
            if (name, self.facts[name]) != ("digits", FLOAT64):
                self.facts[name] = str(self._whole(name, self.facts[name]))
        self._numbered = self.sheet.find(ROW_NUMBER) if version > 1 else None
        if version > 1 and self._numbered is None:
            raise InputError(f"the table does not record its {ROW_NUMBER}")

    def _whole(self, name: str, text: str) -> int:
        with suppress(InputError):
            number = read_value(text, self.sheet.mark)
            if 1 <= number < 10**12 and number == int(number):
                return int(number)
        raise InputError(f"{name} must be a positive whole number, but is {shorten(text)!r}")

    def rows(self) -> Iterator[WrittenRow]:
        """Reading them all fills `numbers`, or else `points`."""
        sheet, places = self.sheet, {**self.inputs, **self.values}
        numbered = self._numbered
        self.numbers = None if numbered is None else RowNumbers(int(self.facts["rows"]))
        self.points = PointsSeen()
        twins = sheet.locate(places, "{}_hex".format) if self.facts.get("digits") == FLOAT64 else {}
        for count, row in enumerate(sheet.rows(), 1):
            try:
                if row.fault:
                    raise InputError(row.fault)
                for name, at in self._recorded.items():
                    if row.cells[at] != self._first[name]:
                        raise InputError(f"the row's {name} differs from the first row's")
                if (
                    self.numbers
                    and numbered is not None
                    and (fault := self.numbers.fault(self._whole(ROW_NUMBER, row.cells[numbered])))
                ):
                    raise InputError(fault)
                texts = {name: self._number(row, name, at) for name, at in places.items()}
                for name, at in twins.items():
                    if float(read_value(row.cells[at])) != float(read_value(texts[name])):
                        raise InputError(f"{name} and {name}_hex are different numbers")
                if not self.numbers:
                    self.points.add(tuple(texts[name] for name in self.inputs), row.line)
                yield WrittenRow(count, row.line, (*self.constants.values(), *texts.values()))
            except InputError as error:
                yield WrittenRow(count, row.line, (), str(error))

    def _number(self, row: Row, name: str, column: int) -> str:
        try:
            return self.sheet.number(row, column)
        except InputError as error:
            if name in self.values and not any(map(str.isdigit, row.cells[column])):
                return row.cells[column]  # the row's other values can still be checked
            raise InputError(f"{name}: {error}") from None
