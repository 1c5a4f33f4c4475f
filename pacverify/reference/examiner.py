"""A worker's share of a check: some rows in, their tally out."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from pacverify.core.errors import FormulaError, InputError
from pacverify.core.findings import Finding, Verdict
from pacverify.numeric.certified.intervals import Value
from pacverify.reference.judging import Judgement, Ruler, Side, judge_rounding
from pacverify.reference.numerals import read_numeral, read_value, write_value
from pacverify.reference.reports import Tally
from pacverify.reference.values import Column, Recipe


class Entry(NamedTuple):
    number: int  # from 1
    line: int
    texts: tuple[str, ...]  # the inputs, then the values
    fault: str = ""  # why the row cannot be read


@dataclass(frozen=True)
class Examiner:
    """With a ruler it measures someone else's table. Without, it holds our own to the last digit."""

    path: str
    recipe: Recipe
    sides: tuple[Side | None, ...]
    ruler: Ruler | None

    @property
    def _unreadable(self) -> Verdict:
        # We never write such a row, so in our own table it is damage.
        return Verdict.UNCHECKED if self.ruler else Verdict.WRONG

    def examine(self, entries: list[Entry]) -> Tally:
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
                if self.ruler and judged.ulps is not None:
                    tally.measure(column.name, judged.ulps, entry.line)
                if judged.verdict == Verdict.CONSISTENT:
                    tally.counts[judged.verdict] += 1
                else:
                    tally.find(self._finding(entry, column, text, judged))
        return tally

    def _inputs(self, entry: Entry) -> dict[str, Value]:
        if entry.fault:
            raise InputError(entry.fault)
        point = []
        for name, text in zip(self.recipe.inputs, entry.texts, strict=False):
            try:
                point.append(str(read_numeral(text)))
            except InputError as error:
                raise InputError(f"{name}: {error}") from None
        return self.recipe.read(tuple(point))

    def _judge(self, column: Column, side: Side | None, inputs: Mapping[str, Value], text: str) -> Judgement:
        try:
            if self.ruler and text.lower().lstrip("+-") == "nan":
                self.recipe.screen(column, inputs)
                return Judgement(Verdict.WRONG, "is NaN, but the formula is defined there")
            written = read_value(text)
            if self.recipe.digits is None:
                written = Decimal.from_float(float(written))
            if self.ruler:
                return self.ruler.judge(column, inputs, written, side)
            return judge_rounding(text, written, self.recipe.cell(column, inputs))
        except FormulaError as error:
            return Judgement(self._unreadable, f"has no certified value: {error.cause}")
        except InputError as error:
            return Judgement(self._unreadable, f"cannot be read: {error}")

    def _finding(self, entry: Entry, column: Column, text: str, judged: Judgement) -> Finding:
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
            details={} if judged.ulps is None else {"ulps": str(judged.ulps)},
        )
