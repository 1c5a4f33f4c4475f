"""The findings of the proof scripts, in sections."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal

from pacverify.core.findings import Finding, Report, Verdict

SectionKind = Literal["theorem", "assumption", "cross-check", "example"]


@dataclass(frozen=True)
class Section:
    """The findings about one theorem, one group of cross-checks or one worked example."""

    kind: SectionKind
    title: str
    findings: tuple[Finding, ...]


@dataclass(frozen=True)
class Verification(Report):
    """A report whose findings are also grouped in `sections`."""

    sections: tuple[Section, ...] = field(default=(), repr=False)

    @staticmethod
    def of(sections: Iterable[Section], notes: tuple[str, ...] = ()) -> Verification:
        sections = tuple(sections)
        findings = tuple(finding for section in sections for finding in section.findings)
        return Verification(findings, notes, sections)

    @property
    def exit_status(self) -> int:
        """As for any report, but a misprint in the texts is no failure of the mathematics."""
        counted = [
            finding
            for section in self.sections
            for finding in section.findings
            if not (section.kind == "example" and finding.verdict == Verdict.WRONG)
        ]
        return Report(tuple(counted)).exit_status


def run_alone(check: Callable[[], Iterable[Section]]) -> None:
    """Print one script's findings and exit with their status."""
    report = Verification.of(check())
    lines = []
    for section in report.sections:
        lines += [
            section.title,
            *(f"  {finding.verdict:<10}  {finding.message}" for finding in section.findings),
        ]
    encoding = sys.stdout.encoding or "utf-8"
    print("\n".join(lines).encode(encoding, "backslashreplace").decode(encoding))
    sys.exit(report.exit_status)
