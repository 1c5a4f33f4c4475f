"""The verification as text, with a line for each theorem and each misprint; or its proofs as LaTeX."""

from __future__ import annotations

from collections.abc import Sequence

from pacverify.core.escaping import for_pdflatex
from pacverify.core.findings import Finding, Verdict
from pacverify.proofs.argument import Section, Verification
from pacverify.render.output.terminal import say, tally
from pacverify.render.proofs import latex_lines

_SOUND = (Verdict.PROVED, Verdict.CONSISTENT, Verdict.ASSUMED)
_WORST_FIRST = (Verdict.REFUTED, Verdict.WRONG, Verdict.UNDECIDED, *reversed(_SOUND))
_VERDICT_WIDTH = 12
_OUTCOMES = {
    0: "Every theorem is proved from the facts marked assumed, and no cross-check disagrees.",
    1: "The verification FAILED: see the lines marked refuted or wrong among the theorems and cross-checks.",
    3: "The verification is incomplete: see the lines marked undecided.",
}


def show_verification(report: Verification, verbose: bool) -> None:
    examples = [section for section in report.sections if section.kind == "example"]
    others = [section for section in report.sections if section.kind != "example"]
    for section in others:
        _line(_verdict(section), _headline(section))
        _show([f for f in section.findings if verbose or f.verdict not in _SOUND], verbose)

    numbers = sum(finding.printed is not None for section in examples for finding in section.findings)
    if examples:
        say()
        say(
            f"{numbers} printed numbers in {len(examples)} worked examples, recomputed from exact inputs:",
            wrap=2,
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
    cited = [f.message.partition(":")[0] for f in section.findings if f.verdict == Verdict.ASSUMED]
    return section.title + (f", given {' and '.join(cited)}" if cited and section.kind == "theorem" else "")


def _verdict(section: Section) -> Verdict:
    verdicts = {finding.verdict for finding in section.findings}
    if section.kind == "theorem":
        verdicts.discard(Verdict.ASSUMED)  # the headline names them
    return next(verdict for verdict in _WORST_FIRST if verdict in verdicts)


def as_latex(report: Verification) -> str:
    """The theorems with their proofs, to include in a document that loads amsmath."""
    lines = []
    for section in report.sections:
        if section.kind in ("theorem", "assumption"):
            lines.append(rf"\subsection*{{{for_pdflatex(_headline(section))}}}")
            for finding in section.findings:
                lines += [*latex_lines(finding, finding.steps), ""]
    return "\n".join(lines)


def _line(verdict: Verdict, text: str, indent: int = 0) -> None:
    say(f"{'':{indent}}{verdict:{_VERDICT_WIDTH}}{text}", verdict=verdict, wrap=indent + _VERDICT_WIDTH)


def _show(findings: Sequence[Finding], verbose: bool) -> None:
    margin = _VERDICT_WIDTH + 4
    for finding in findings:
        _line(finding.verdict, f"{finding.message}  [{finding.id}]" if verbose else finding.message, 2)
        for step in finding.steps if verbose else ():
            say(f"{'':{margin}}{step}", wrap=margin + 2)
