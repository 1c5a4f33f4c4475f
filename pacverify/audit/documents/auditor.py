"""Audit documents: their arithmetic, and the symbolic steps of their derivations."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass

from pacverify.audit.documents.arithmetic.checker import check_document
from pacverify.audit.documents.read.project import Project
from pacverify.audit.documents.read.sources import SYNTAXES, files_in, from_text
from pacverify.core.errors import InputError
from pacverify.core.findings import Finding, Report, Verdict

SUFFIXES = frozenset(SYNTAXES)


@dataclass(frozen=True)
class _DocumentReport(Report):
    has_empty_input: bool = False

    @property
    def exit_status(self) -> int:
        return super().exit_status or 3 * self.has_empty_input


def audit_document(*paths: str | os.PathLike[str], text: str | None = None) -> Report:
    r"""Check each arithmetic step in files, folders, standard input ("-") or a `text`.

    There is one finding for each step. A note names each document in which nothing could be checked; if
    that is so of a whole path that was given, the report is no pass.

    >>> report = audit_document(text=r"The tail is $2e^{-3.5} \approx 0.0704$.")
    >>> [(finding.verdict.value, finding.message) for finding in report.findings]
    [('wrong', '2·e^(-3.5) is 0.0604, not 0.0704')]
    """
    if not paths and text is None:
        raise InputError("give a document: a path, or text=")
    project = Project(expand=False)
    inputs = [(os.fspath(path), list(project.read(os.fspath(path)))) for path in paths]
    if text is not None:
        inputs.append(("<text>", [project.of_text(from_text("<text>", re.sub(r"\r\n?", "\n", text)))]))
    findings: list[Finding] = []
    notes, has_empty_input = [], False
    for name, manuscripts in inputs:
        outcomes = []
        for manuscript in manuscripts:
            found = [finding for source in manuscript.own for finding in check_document(source)]
            findings += found
            notes += manuscript.notes
            outcomes.append(any(finding.verdict is not Verdict.UNCHECKED for finding in found))
            notes += [] if outcomes[-1] else [f"{manuscript.files[0].path}: nothing could be checked"]
        if not outcomes and (not os.path.isdir(name) or any(files_in(name, SUFFIXES))):
            continue  # all of it was read with an earlier path
        if not outcomes:
            notes.append(f"{name}: holds no document ({', '.join(sorted(SUFFIXES))})")
        has_empty_input |= not any(outcomes)
    return _DocumentReport(tuple(findings), tuple(notes), has_empty_input)
