"""Verdicts on claims, as terminal text, Markdown and LaTeX."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pacverify.core.escaping import for_pdflatex, one_line
from pacverify.core.findings import Finding, Report, Step, Verdict
from pacverify.render.output.terminal import say, tally
from pacverify.symbolic.claims.findings import ClaimFinding

_VERDICT_WIDTH = len(Verdict.UNDECIDED) + 2


def show(findings: Sequence[ClaimFinding], *, listed: bool, verbose: bool) -> None:
    """One claim in full; or a list with a line for each, and the details of those that are not proved."""
    if not listed:
        _show_claim(findings[0], "", verbose or not findings[0].links)
        return
    for finding in findings:
        say(f"{finding.verdict:<{_VERDICT_WIDTH}}{one_line(finding.id)}", verdict=finding.verdict)
        if verbose or finding.verdict != Verdict.PROVED:
            _show_claim(finding, " " * 4, verbose)
    say(tally(Report(tuple(findings)).summary))


def _show_claim(finding: ClaimFinding, indent: str, with_steps: bool) -> None:
    for step in finding.reading:
        say(f"{indent}{step.reason:<8}{step.statement}", wrap=len(indent) + 8)
    for number, link in enumerate(finding.links, 1):
        assert isinstance(link, ClaimFinding)
        say(f"{indent}link {number}  {link.reading[0].statement}", wrap=len(indent) + 8)
        _show_verdict(link, indent + " " * 8, with_steps)
    if finding.links:
        say(f"{indent}{finding.verdict}: {finding.message.split(':')[0]}", verdict=finding.verdict)
    else:
        _show_verdict(finding, indent, with_steps)


def _show_verdict(finding: ClaimFinding, indent: str, with_steps: bool) -> None:
    say(f"{indent}{finding.verdict}: {finding.message}", verdict=finding.verdict, wrap=len(indent) + 2)
    for step in finding.steps if with_steps else ():
        say(f"{indent}  {step}", wrap=len(indent) + 2 * step.level + 6)


def as_markdown(findings: Sequence[ClaimFinding]) -> str:
    return "\n\n".join(finding.to_markdown() for finding in findings)


def as_latex(findings: Sequence[ClaimFinding]) -> str:
    """Paragraphs to include in a document that loads amsmath."""
    return "\n\n".join("\n".join(_latex_lines(finding)) for finding in findings)


def latex_lines(finding: Finding, steps: Sequence[Step]) -> Iterator[str]:
    heading = rf"\textbf{{{for_pdflatex(finding.id)}: {finding.verdict}.}}"
    yield rf"\par\medskip\noindent{heading} {for_pdflatex(finding.message.rstrip('.'))}."
    yield from map(_latex_step, steps)


def _latex_lines(finding: ClaimFinding) -> Iterator[str]:
    yield from latex_lines(finding, finding.reading + finding.steps)
    for link in finding.links:
        assert isinstance(link, ClaimFinding)
        yield from _latex_lines(link)


def _latex_step(step: Step) -> str:
    # Nested lists would stop at LaTeX's four levels.
    mathematics = f": ${step.latex}$" if step.latex else ""
    indent = rf"\hangindent={step.level + 3}em\hspace*{{{step.level + 1}em}}"
    return rf"\par\noindent{indent}{for_pdflatex(step.reason)}{mathematics}"
