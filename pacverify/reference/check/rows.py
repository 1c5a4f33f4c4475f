"""A worker's share of a check: some rows in, their tally out."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from pacverify.core.errors import FormulaError, InputError
from pacverify.core.findings import Finding, Verdict
from pacverify.numeric.certified.intervals import Value
from pacverify.reference.check.errors import Ruler, ValueVerdict, judge_rounding
from pacverify.reference.check.reports import TableCheck, Tally
from pacverify.reference.values.cells import BoundSide, NamedFormula, Recipe
from pacverify.reference.values.numerals import read_numeral, read_value, write_value

FAILED = "failed: "  # starts the text that stands for the value of a function that gave none


class WrittenRow(NamedTuple):
    number: int  # from 1
    line: int | None
    texts: tuple[str, ...]  # the inputs, then the values
    fault: str = ""  # why the row cannot be read


@dataclass(frozen=True)
class Examiner:
    """With a ruler it measures someone else's table. Without, it holds our own to the last digit."""

    path: str | None
    recipe: Recipe
    sides: tuple[BoundSide | None, ...]
    ruler: Ruler | None

    @property
    def _unreadable(self) -> Verdict:
        # We never write such a row, so in our own table it is damage.
        return Verdict.UNCHECKED if self.ruler else Verdict.WRONG

    def report(self, tally: Tally, rows: int, notes: Iterable[str]) -> TableCheck:
        measured = zip(self.recipe.columns, self.sides, strict=True) if self.ruler else ()
        accuracy = tuple(tally.accuracy(column.name, side, self.recipe.inputs) for column, side in measured)
        return TableCheck(tuple(tally.findings), tuple(notes), rows, dict(tally.counts), accuracy)

    def examine(self, entries: list[WrittenRow]) -> Tally:
        tally = Tally()
        for entry in entries:
            try:
                inputs = self._inputs(entry)
            except InputError as error:
                tally.find(
                    Finding(f"row {entry.number}", self._unreadable, str(error), self.path, entry.line)
                )
                continue
            for column, side, text in zip(
                self.recipe.columns, self.sides, entry.texts[len(inputs) :], strict=True
            ):
                judged = self._judge(column, side, inputs, text)
                if judged.error:
                    tally.measure(column.name, judged.error, entry.line, entry.texts[: len(inputs)])
                if judged.verdict == Verdict.CONSISTENT:
                    tally.counts[judged.verdict] += 1
                else:
                    tally.find(self._finding(entry, column, text, judged))
        return tally

    def _inputs(self, entry: WrittenRow) -> dict[str, Value]:
        if entry.fault:
            raise InputError(entry.fault)
        point = []
        for name, text in zip(self.recipe.inputs, entry.texts, strict=False):
            try:
                point.append(write_value(read_numeral(text)))
            except InputError as error:
                raise InputError(f"{name}: {error}") from None
        return self.recipe.read(tuple(point))

    def _judge(
        self, column: NamedFormula, side: BoundSide | None, inputs: Mapping[str, Value], text: str
    ) -> ValueVerdict:
        try:
            if self.ruler and (text == "nan" or text.startswith(FAILED)):
                self.recipe.screen(column, inputs)
                what = "is NaN" if text == "nan" else text
                return ValueVerdict(Verdict.WRONG, f"{what}, but the formula is defined there")
            written = read_value(text)
            if self.recipe.digits is None:
                written = Decimal.from_float(float(written))
            if self.ruler:
                return self.ruler.judge(column, inputs, written, side)
            return judge_rounding(text, written, self.recipe.cell(column, inputs))
        except FormulaError as error:
            return ValueVerdict(self._unreadable, f"has no certified value: {error.cause}")
        except InputError as error:
            return ValueVerdict(self._unreadable, f"cannot be read: {error}")

    def _finding(self, entry: WrittenRow, column: NamedFormula, text: str, judged: ValueVerdict) -> Finding:
        point = self.recipe.describe(entry.texts[: len(self.recipe.inputs)])
        return Finding(
            f"row {entry.number}" + f":{column.name}" * (len(self.recipe.columns) > 1),
            judged.verdict,
            f"at {point}: " * bool(point) + f"{column.name} {judged.message}",
            self.path,
            entry.line,
            printed=text,
            low=None if judged.low is None else write_value(judged.low),
            high=None if judged.high is None else write_value(judged.high),
            details={name: write_value(size) for name, size in judged.error._asdict().items()}
            if judged.error
            else {},
        )
