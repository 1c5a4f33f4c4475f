"""What a check of a table found. Only the values that need attention are listed, so memory does not grow."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from pacverify.core.findings import Finding, Report, Verdict

MAX_FINDINGS = 1000  # of each verdict; the rest are only counted


@dataclass(frozen=True)
class Accuracy:
    """The errors in one column of someone else's table."""

    column: str
    side: str | None  # "upper" or "lower" for a bound
    checked: int
    below: int  # values certainly below the true value, by however little
    above: int
    worst_ulps: Decimal  # the written value minus the true one
    worst_line: int | None

    @property
    def unsafe_side(self) -> int | None:
        """How many values are tighter than the true bound. None if the column is not a bound."""
        return None if self.side is None else self.below if self.side == "upper" else self.above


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
        accuracy = [
            {**vars(column), "worst_ulps": str(column.worst_ulps), "unsafe_side": column.unsafe_side}
            for column in self.accuracy
        ]
        return super().to_dict() | {"rows": self.rows, "accuracy": accuracy}


class Tally:
    """Counts and findings so far. Adding up batches gives the same result however they were cut."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.findings: list[Finding] = []
        self._listed: Counter[Verdict] = Counter()
        self._signs: Counter[tuple[str, int]] = Counter()
        self._worst: dict[str, tuple[Decimal, int | None]] = {}

    def find(self, finding: Finding) -> None:
        self.counts[finding.verdict] += 1
        self._list(finding)

    def measure(self, column: str, ulps: Decimal, line: int) -> None:
        self._signs[column, (ulps > 0) - (ulps < 0)] += 1
        self._compare(column, ulps, line)

    def add(self, later: Tally) -> None:
        self.counts += later.counts
        self._signs += later._signs
        for finding in later.findings:
            self._list(finding)
        for column, (ulps, line) in later._worst.items():
            self._compare(column, ulps, line)

    def accuracy(self, column: str, side: str | None) -> Accuracy:
        below, equal, above = (self._signs[column, sign] for sign in (-1, 0, 1))
        ulps, line = self._worst.get(column, (Decimal(0), None))
        return Accuracy(column, side, below + equal + above, below, above, ulps, line)

    def _list(self, finding: Finding) -> None:
        if self._listed[finding.verdict] < MAX_FINDINGS:
            self._listed[finding.verdict] += 1
            self.findings.append(finding)

    def _compare(self, column: str, ulps: Decimal, line: int | None) -> None:
        if ulps.copy_abs() > self._worst.get(column, (Decimal(0), None))[0].copy_abs():
            self._worst[column] = ulps, line
