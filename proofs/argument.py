"""How a proof script is written: steps that the prover decides, and conclusions that join them."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Literal

from pacverify.core.findings import Finding, Report, Step, Verdict
from pacverify.symbolic.prover import prove

Kind = Literal["theorem", "assumption", "cross-check", "example"]

# Far more than any step needs, so that a slow or busy machine reaches the same verdicts.
_SECONDS = 120


@dataclass(frozen=True)
class Section:
    """The findings about one theorem, one group of cross-checks or one worked example."""

    kind: Kind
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


@cache
def _decide(claim: str, assume: tuple[str, ...], define: tuple[str, ...]) -> Finding:
    """Kept, so that a theorem may cite another without proving it again."""
    return prove(claim, assume=assume, define=define, timeout=_SECONDS)


def _is_used(definition: str, claim: str) -> bool:
    return re.search(rf"\b{definition.partition('(')[0]}\(", claim) is not None


def _steps(result: Finding, level: int = 1) -> Iterator[Step]:
    """The prover's steps, with those of each link of a chain."""
    for number, link in enumerate(result.links, 1):
        yield Step(f"link {number}, {link.verdict}", level=level)
        yield from _steps(link, level + 1)
    yield from (replace(step, level=step.level + level) for step in result.steps)


class Proof:
    """One theorem, under standing assumptions and definitions."""

    def __init__(
        self, name: str, title: str, *, assume: Sequence[str] = (), define: Sequence[str] = ()
    ) -> None:
        self._name, self._title = name, title
        self._assume, self._define = tuple(assume), tuple(define)
        self._findings: list[Finding] = []

    def show(self, name: str, words: str, claim: str, *where: str) -> Finding:
        """A step that the prover must decide, under the further assumptions `where`."""
        assume = (*self._assume, *where)
        result = _decide(claim, assume, self._define)
        condition = f", for {', '.join(assume)}" if assume else ""
        definitions = [Step("Where", text) for text in self._define if _is_used(text, claim + condition)]
        message = words if result.verdict == Verdict.PROVED else f"{words}: {result.message}"
        return self._record(
            Finding(
                name,
                result.verdict,
                message,
                witness=result.witness,
                steps=(Step("Claim", claim + condition), *definitions, *_steps(result)),
                details={"claim": claim, "assume": list(assume), "define": list(self._define)},
            )
        )

    def conclude(self, name: str, words: str, *, by: str, using: Sequence[Finding]) -> Finding:
        """What follows from earlier steps by a standard argument, which is named and not itself checked."""
        if not using:
            raise ValueError(f"{name}: a conclusion needs steps to rest on")
        missing = [step.id for step in using if step.verdict != Verdict.PROVED]
        message = f"{words}: it rests on {', '.join(missing)}, not proved" if missing else f"{words}, by {by}"
        used = [step.id for step in using]
        return self._record(
            Finding(
                name,
                Verdict.UNDECIDED if missing else Verdict.PROVED,
                message,
                steps=(Step(f"From {', '.join(used)}"),),
                details={"argument": by, "uses": used},
            )
        )

    def section(self) -> Section:
        return Section("theorem", self._title, tuple(self._findings))

    def _record(self, finding: Finding) -> Finding:
        self._findings.append(replace(finding, id=f"{self._name}/{finding.id}"))
        return self._findings[-1]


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
