"""What a check of a table found. Only the values that need attention are listed, so memory does not grow."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from pacverify.core.errors import shorten
from pacverify.core.findings import Finding, Report, Verdict
from pacverify.reference.check.errors import Deviation
from pacverify.reference.values.cells import RowInputs
from pacverify.reference.values.numerals import write_value

MAX_FINDINGS = 1000  # of each verdict; the rest are only counted


@dataclass(frozen=True)
class WorstError:
    size: Decimal
    line: int | None
    point: Mapping[str, str]

    def __str__(self) -> str:
        point = ", ".join(f"{name} = {shorten(text, 30)}" for name, text in self.point.items())
        size = "infinite" if self.size.is_infinite() else write_value(self.size)
        return size + f" at {point}" * bool(point) + f" (line {self.line})" * bool(self.line)


@dataclass(frozen=True)
class Accuracy:
    """The errors in one column of someone else's table, or in a function.

    `absolute` and `relative` are the worst on the unsafe side, or on either if the column is not a bound;
    None if there is no such error.
    """

    column: str
    side: str | None  # "upper" or "lower" for a bound
    checked: int
    below: int  # values certainly below the true value, by however little
    above: int
    worst_ulps: Decimal  # the written value minus the true one
    worst_line: int | None
    absolute: WorstError | None = None
    relative: WorstError | None = None
    safe_absolute: WorstError | None = None  # the worst on the safe side

    @property
    def unsafe_side(self) -> int | None:
        """How many values are tighter than the true bound. None if the column is not a bound."""
        return None if self.side is None else self.below if self.side == "upper" else self.above

    def lines(self) -> list[str]:
        if self.side is None:
            count = (
                f"{self.below:,} below the true value and {self.above:,} above; --side says which is unsafe"
            )
        else:
            bound = "below the true upper bound" if self.side == "upper" else "above the true lower bound"
            count = f"{self.unsafe_side:,} of {self.checked:,} on the unsafe side ({bound})"
        kind = "unsafe " * bool(self.side)
        worst = {
            f"worst {kind}error, absolute": self.absolute,
            f"worst {kind}error, relative": self.relative,
            "worst safe error, absolute": self.safe_absolute,
        }
        return [
            f"{self.column}: {count}",
            *(f"  {words}: {error}" for words, error in worst.items() if error),
        ]

    def to_dict(self) -> dict[str, Any]:
        worst = {
            name: {"size": write_value(error.size), "line": error.line, "point": dict(error.point)}
            for name, error in vars(self).items()
            if isinstance(error, WorstError)
        }
        return {**vars(self), **worst, "worst_ulps": str(self.worst_ulps), "unsafe_side": self.unsafe_side}


@dataclass(frozen=True)
class TableCheck(Report):
    """`findings` leaves out the consistent values; `summary` counts every value."""

    rows: int = 0
    counts: Mapping[str, int] = field(default_factory=dict)
    accuracy: tuple[Accuracy, ...] = ()

    @property
    def summary(self) -> dict[str, int]:
        return {verdict.value: self.counts[verdict] for verdict in Verdict if self.counts.get(verdict)}

    @property
    def exit_status(self) -> int:
        return Report(tuple(Finding("", Verdict(verdict), "") for verdict in self.summary)).exit_status

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"rows": self.rows, "accuracy": [each.to_dict() for each in self.accuracy]}

    def _headlines(self) -> list[str]:
        return [line for column in self.accuracy if column.checked for line in column.lines()]


_Measure = tuple[str, str, int]  # the column, the kind of error, and its sign
_Found = tuple[Decimal, int | None, RowInputs]  # its size, line and point


class Tally:
    """Counts and findings so far. Adding up batches gives the same result however they were cut."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.findings: list[Finding] = []
        self._listed: Counter[Verdict] = Counter()
        self._signs: Counter[tuple[str, int]] = Counter()
        self._worst: dict[_Measure, _Found] = {}

    def find(self, finding: Finding) -> None:
        self.counts[finding.verdict] += 1
        self._list(finding)

    def measure(self, column: str, error: Deviation, line: int | None, point: RowInputs) -> None:
        sign = (error.ulps > 0) - (error.ulps < 0)
        self._signs[column, sign] += 1
        for kind, size in error._asdict().items() if sign else ():
            self._compare((column, kind, sign), (size.copy_abs(), line, point))

    def add(self, later: Tally) -> None:
        self.counts += later.counts
        self._signs += later._signs
        for finding in later.findings:
            self._list(finding)
        for measure, found in later._worst.items():
            self._compare(measure, found)

    def accuracy(self, column: str, side: str | None, names: Sequence[str]) -> Accuracy:
        def worst(kind: str, *signs: int) -> WorstError | None:
            found = [self._worst[column, kind, sign] for sign in signs if (column, kind, sign) in self._worst]
            if not found:
                return None
            size, line, point = max(found, key=lambda each: each[0])
            return WorstError(size, line, dict(zip(names, point, strict=True)))

        below, equal, above = (self._signs[column, sign] for sign in (-1, 0, 1))
        unsafe, safe = {"upper": ((-1,), (1,)), "lower": ((1,), (-1,)), None: ((-1, 1), ())}[side]
        most = worst("ulps", -1, 1) or WorstError(Decimal(0), None, {})
        ulps = most.size.copy_negate() if most == worst("ulps", -1) else most.size
        errors = worst("absolute", *unsafe), worst("relative", *unsafe), worst("absolute", *safe)
        return Accuracy(column, side, below + equal + above, below, above, ulps, most.line, *errors)

    def _list(self, finding: Finding) -> None:
        if self._listed[finding.verdict] < MAX_FINDINGS:
            self._listed[finding.verdict] += 1
            self.findings.append(finding)

    def _compare(self, measure: _Measure, found: _Found) -> None:
        if measure not in self._worst or found[0] > self._worst[measure][0]:
            self._worst[measure] = found
