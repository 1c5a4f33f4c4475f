"""The verification as text: a line for each theorem, then each misprint with its right value."""

from __future__ import annotations

from collections.abc import Sequence

from pacverify.core.findings import Finding, Verdict
from pacverify.proofs.argument import Section, Verification
from pacverify.render.terminal import say, tally

_SOUND = (Verdict.PROVED, Verdict.CONSISTENT, Verdict.ASSUMED)
_WORST_FIRST = (Verdict.REFUTED, Verdict.WRONG, Verdict.UNDECIDED, *reversed(_SOUND))
_VERDICT_WIDTH = 12
_OUTCOMES = {
    0: "Every theorem that is not assumed is proved, and every cross-check agrees.",
    1: "The verification FAILED: see the lines marked refuted or wrong among the theorems and cross-checks.",
    3: "The verification is incomplete: see the lines marked undecided.",
}


def show_verification(report: Verification, verbose: bool) -> None:
    examples = [section for section in report.sections if section.kind == "example"]
    others = [section for section in report.sections if section.kind != "example"]
    for section in others:
        verdicts = {finding.verdict for finding in section.findings}
        _line(next(verdict for verdict in _WORST_FIRST if verdict in verdicts), _headline(section))
        _show([f for f in section.findings if verbose or f.verdict not in _SOUND], verbose)

    numbers = sum(finding.printed is not None for section in examples for finding in section.findings)
    say()
    say(
        f"{numbers} printed numbers in {len(examples)} worked examples, recomputed from exact inputs:", wrap=2
    )
    for section in examples:
        if shown := [
            f for f in section.findings if verbose or f.verdict not in _SOUND or "survives" in f.details
        ]:
            say(section.title, wrap=2)
            _show(shown, verbose)

    say()
    say(f"{tally(report.summary)}.", wrap=2)
    say(_OUTCOMES[report.exit_status], wrap=2)
    for note in report.notes:
        say(note, wrap=2)


def _headline(section: Section) -> str:
    arguments = dict.fromkeys(f.details["argument"] for f in section.findings if "argument" in f.details)
    return section.title + (f" (by {' and '.join(arguments)})" if arguments else "")


def _line(verdict: Verdict, text: str, indent: int = 0) -> None:
    say(f"{'':{indent}}{verdict:{_VERDICT_WIDTH}}{text}", verdict=verdict, wrap=indent + _VERDICT_WIDTH)


def _show(findings: Sequence[Finding], verbose: bool) -> None:
    margin = _VERDICT_WIDTH + 4
    for finding in findings:
        _line(finding.verdict, f"{finding.message}  [{finding.id}]" if verbose else finding.message, 2)
        for step in finding.steps if verbose else ():
            say(f"{'':{margin}}{step}", wrap=margin + 2)
