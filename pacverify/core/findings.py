"""What a check found, in the form that every command reports."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from pacverify.core.errors import shorten
from pacverify.core.escaping import one_line
from pacverify.core.notebooks import NOTEBOOK_ROWS, html_table

SCHEMA = 1
Progress = Callable[[str, int, int], None]  # called with the stage, the count done and the count in all


class Verdict(StrEnum):
    # About a claim.
    PROVED = "proved"
    REFUTED = "refuted"
    UNDECIDED = "undecided"
    ASSUMED = "assumed"
    # About a number.
    CONSISTENT = "consistent"
    NEGLIGIBLE = "negligible"
    UNSAFE = "unsafe"
    LOOSE = "loose"
    WRONG = "wrong"
    INHERITED = "inherited"
    UNCHECKED = "unchecked"
    # About a symbolic step in a document.
    FOLLOWS = "follows"
    QUERY = "query"


FAILURES = frozenset({Verdict.REFUTED, Verdict.UNSAFE, Verdict.WRONG})
_PASSES = frozenset({Verdict.PROVED, Verdict.CONSISTENT, Verdict.FOLLOWS, Verdict.ASSUMED})
_HEADER = ("Place", "Item", "Printed", "Verdict", "Finding")


def tally(summary: Mapping[str, int]) -> str:
    """A report's summary in words.

    >>> tally({"proved": 2, "refuted": 1})
    '2 proved, 1 refuted'
    """
    return ", ".join(f"{count:,} {verdict}" for verdict, count in summary.items()) or "no findings"


@dataclass(frozen=True)
class Step:
    """One line of an argument: a reason in words, and the statement that it gives, if any."""

    reason: str
    statement: str = ""  # in the plain language
    latex: str = ""  # the same statement, for typesetting
    level: int = 0  # how deep in the argument it stands

    def __str__(self) -> str:
        return "  " * self.level + ": ".join(part for part in (self.reason, self.statement) if part)


@dataclass(frozen=True)
class Finding:
    """One verdict. Fields that do not apply are None or empty, and are left out of the JSON."""

    id: str
    verdict: Verdict
    message: str
    path: str | None = None
    line: int | None = None  # from 1
    column: int | None = None  # from 1
    printed: str | None = None  # the number as written
    low: str | None = None  # decimal strings, rounded outward
    high: str | None = None
    witness: Mapping[str, str] | None = None
    steps: tuple[Step, ...] = ()
    links: tuple[Finding, ...] = ()  # the links of a chain
    details: Mapping[str, Any] = field(default_factory=dict)  # what one command adds, as JSON values

    @property
    def place(self) -> str:
        """Where it is, as an editor or the reader of a PDF would look for it."""
        cell = next(iter(self.details.get("cells", {}).values()), self.details)
        if "page" in cell and "table" in self.details:
            row = f", row {self.line}" * bool(self.line)
            return one_line(f"{self.path}: page {cell['page']}, {self.details['table']}{row}")
        return one_line(
            ":".join(str(part) for part in (self.path, self.line, self.column) if part is not None)
        )

    def __repr__(self) -> str:
        return (
            f"<Finding {one_line(shorten(self.id))}: {self.verdict}: {one_line(shorten(self.message, 160))}>"
        )

    def _repr_html_(self) -> str | None:
        if hasattr(self, "_repr_markdown_"):  # a finding that typesets itself
            return None
        return html_table(str(self.verdict), _HEADER, [self._cells()], map(str, self.steps))

    def _cells(self) -> list[str]:
        item = "" if self.path and self.id.startswith(self.path) else self.id
        return [self.place, item, self.printed or "", self.verdict, self.message]

    def to_dict(self) -> dict[str, Any]:
        fields = {
            "id": self.id,
            "verdict": self.verdict.value,
            "message": self.message,
            "path": self.path,
            "line": self.line,
            "column": self.column,
            "printed": self.printed,
            "low": self.low,
            "high": self.high,
            "witness": None if self.witness is None else dict(self.witness),
            "steps": [str(step) for step in self.steps] or None,
            "links": [link.to_dict() for link in self.links] or None,
            "details": dict(self.details) or None,
        }
        return {key: value for key, value in fields.items() if value is not None}


@dataclass(frozen=True)
class Report:
    """The findings of one run, and notes on the run as a whole."""

    findings: tuple[Finding, ...]
    notes: tuple[str, ...] = ()

    @property
    def summary(self) -> dict[str, int]:
        counts = Counter(finding.verdict for finding in self.findings)
        return {verdict.value: counts[verdict] for verdict in Verdict if counts[verdict]}

    @property
    def exit_status(self) -> int:
        """1 if something is wrong; else 3 if a claim is undecided or nothing was checked; else 0."""
        verdicts = {finding.verdict for finding in self.findings}
        if verdicts & FAILURES:
            return 1
        return 3 if Verdict.UNDECIDED in verdicts or verdicts <= {Verdict.UNCHECKED} else 0

    def __init_subclass__(cls) -> None:
        # Otherwise @dataclass gives each kind of report a repr that lists every finding.
        cls.__repr__ = cls.__repr__  # type: ignore[method-assign]

    def _headlines(self) -> list[str]:
        """What a kind of report says besides its counts."""
        return []

    def __repr__(self) -> str:
        return "\n".join([f"<{type(self).__name__.lstrip('_')}: {tally(self.summary)}>", *self._headlines()])

    def _repr_html_(self) -> str:
        """The findings that need a reader's eye come first."""
        ranked = sorted(self.findings, key=lambda f: (f.verdict not in FAILURES, f.verdict in _PASSES))
        more = len(ranked) - NOTEBOOK_ROWS
        notes = [*[f"{more:,} more are in `findings`."] * (more > 0), *self._headlines(), *self.notes]
        return html_table(tally(self.summary), _HEADER, [f._cells() for f in ranked[:NOTEBOOK_ROWS]], notes)

    def to_dict(self) -> dict[str, Any]:
        findings = [finding.to_dict() for finding in self.findings]
        return {"schema": SCHEMA, "findings": findings, "summary": self.summary, "notes": list(self.notes)}

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=1)
