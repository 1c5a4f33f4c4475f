"""Audit documents: their arithmetic, and the symbolic steps of their derivations."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from pacverify.audit.documents.arithmetic.checker import check_document
from pacverify.audit.documents.read.manuscript import Manuscript
from pacverify.audit.documents.read.project import Project
from pacverify.audit.documents.read.sources import SYNTAXES, files_in, from_text
from pacverify.audit.drafts.survey import table_pointers
from pacverify.core.errors import InputError
from pacverify.core.findings import Finding, Report, Verdict
from pacverify.reference.workers import Workers

if TYPE_CHECKING:
    from pacverify.audit.documents.steps.derivations import SignPlace

SUFFIXES = frozenset(SYNTAXES)
NOT_CHECKED = (Verdict.UNCHECKED, Verdict.ASSUMED)


@dataclass(frozen=True)
class _DocumentReport(Report):
    has_empty_input: bool = False

    @property
    def exit_status(self) -> int:
        return super().exit_status or 3 * self.has_empty_input


def audit_document(
    *paths: str | os.PathLike[str],
    text: str | None = None,
    only: Literal["arithmetic", "steps"] | None = None,
    workers: int | None = 1,
    progress: Callable[[str, int, int], None] | None = None,
) -> Report:
    r"""Check the arithmetic and the symbolic steps in files, folders, standard input ("-") or a `text`.

    There is one finding for each relation. A LaTeX document is read with the files that it includes. A note
    names each document in which nothing could be checked; if that is so of a whole path that was given, the
    report is no pass. `only` picks one of the two checks. `workers` is the number of processes, or None for
    one on each core. `progress` is called with a stage, the steps done and their number.

    >>> report = audit_document(text=r"The tail is $2e^{-3.5} \approx 0.0704$.")
    >>> [(finding.verdict.value, finding.message) for finding in report.findings]
    [('wrong', '2·e^(-3.5) is 0.0604, not 0.0704')]
    >>> audit_document(text=r"Hence $(a + b)^2 - 2ab = a^2 + b^2$.").summary
    {'follows': 1}
    """
    if not paths and text is None:
        raise InputError("give a document: a path, or text=")
    if only not in (None, "arithmetic", "steps"):
        raise InputError(f'only must be "arithmetic" or "steps", not {only!r}')
    project = Project(expand=only != "arithmetic")
    inputs = [(os.fspath(path), list(project.read(os.fspath(path)))) for path in paths]
    if text is not None:
        inputs.append(("<text>", [project.of_text(from_text("<text>", re.sub(r"\r\n?", "\n", text)))]))
    findings: list[Finding] = []
    notes, has_empty_input = [], False
    with Workers(workers) as pool:
        for name, manuscripts in inputs:
            outcomes = []
            for manuscript in manuscripts:
                found = _check(manuscript, only, pool, progress)
                findings += found
                notes += manuscript.notes
                # The command line points to the tables of a file that it was given.
                found_within = (file for file in manuscript.own if file.path != name)
                notes += [note for file in found_within for note in table_pointers(file.path, file.text)]
                outcomes.append(any(finding.verdict not in NOT_CHECKED for finding in found))
                notes += [] if outcomes[-1] else [f"{manuscript.files[0].path}: nothing could be checked"]
            if not outcomes and (not os.path.isdir(name) or any(files_in(name, SUFFIXES))):
                continue  # all of it was read with an earlier path
            if not outcomes:
                notes.append(f"{name}: holds no document ({', '.join(sorted(SUFFIXES))})")
            has_empty_input |= not any(outcomes)
    return _DocumentReport(tuple(findings), tuple(dict.fromkeys(notes)), has_empty_input)


def _sign_place(finding: Finding) -> SignPlace:
    details = finding.details
    return (
        finding.path,
        details.get("relation_line", finding.line),
        details.get("relation_column", finding.column),
    )


def _check(
    manuscript: Manuscript,
    only: str | None,
    workers: Workers,
    progress: Callable[[str, int, int], None] | None,
) -> list[Finding]:
    numerical = (
        [] if only == "steps" else [finding for file in manuscript.own for finding in check_document(file)]
    )
    if only == "arithmetic":
        return numerical
    from pacverify.audit.documents.steps.derivations import Derivations

    settled = {_sign_place(finding) for finding in numerical if finding.verdict is not Verdict.UNCHECKED}
    slips = {_sign_place(finding) for finding in numerical if finding.verdict is Verdict.WRONG}
    derivations = Derivations(manuscript, settled, slips)
    manuscript.notes += derivations.notes
    order = {file.path: number for number, file in enumerate(manuscript.own)}
    findings = _merged(numerical, derivations.check(workers, progress))
    return sorted(findings, key=lambda finding: (order[finding.path or ""], *_sign_place(finding)[1:]))


def _merged(numerical: list[Finding], symbolic: list[Finding]) -> list[Finding]:
    """One finding for each relation. Of a sum that neither check settles, the arithmetic says why."""
    unchecked = {
        _sign_place(finding): finding for finding in numerical if finding.verdict is Verdict.UNCHECKED
    }
    findings = [finding for finding in numerical if finding.verdict is not Verdict.UNCHECKED]
    for finding in symbolic:
        other = unchecked.pop(_sign_place(finding), None)
        if other and finding.verdict is Verdict.UNCHECKED and "claim" not in finding.details:
            finding = replace(other, details={**finding.details, **other.details})
        findings.append(finding)
    return findings + list(unchecked.values())
