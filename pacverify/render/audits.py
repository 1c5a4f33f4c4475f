"""Audits of tables on a terminal, and any audit as Markdown."""

from __future__ import annotations

from pacverify.core.errors import shorten
from pacverify.core.escaping import for_markdown, one_line
from pacverify.core.findings import Finding, Report, Verdict
from pacverify.render.output.terminal import say, tally

_MAX_UNCHECKED = 20  # listed without --verbose


def _listed(report: Report, verbose: bool) -> tuple[list[Finding], int]:
    """The findings that need a reader's eye, and how many unchecked ones are left out."""
    if verbose:
        return list(report.findings), 0
    listed, unchecked = [], 0
    for finding in report.findings:
        empty = finding.verdict is Verdict.UNCHECKED and "implied_kl" not in finding.details
        unchecked += empty
        if empty and unchecked > _MAX_UNCHECKED:
            continue
        if finding.verdict is not Verdict.CONSISTENT or "warning" in finding.details:
            listed.append(finding)
    return listed, max(0, unchecked - _MAX_UNCHECKED)


def _total(report: Report) -> str:
    warnings = sum("warning" in finding.details for finding in report.findings)
    text = tally(report.summary) + f"; {warnings:,} with a warning" * bool(warnings)
    return text + "; nothing could be checked" * (report.exit_status == 3)


def show_table_audit(report: Report, name: str, *, verbose: bool) -> None:
    listed, left_out = _listed(report, verbose)
    for finding in listed:
        say(
            f"{finding.place}: {finding.verdict}: {one_line(shorten(finding.id, 80))}",
            verdict=finding.verdict,
            wrap=4,
        )
        for sentence in (
            one_line(finding.message)
            .replace(". It would", "\nIt would")
            .replace(". Warning", "\nWarning")
            .split("\n")
        ):
            say(f"  {sentence}", wrap=4)
        if verbose and "formula" in finding.details:
            inputs = ", ".join(f"{name} = {text}" for name, text in finding.details["inputs"].items())
            say(f"  {one_line(finding.details['formula'])}{' at ' * bool(inputs)}{one_line(inputs)}", wrap=4)
    if left_out:
        say(f"{left_out:,} more are unchecked; --verbose lists them.", wrap=2)
    if listed:
        say()
    for note in report.notes:
        first, *items = note.split("\n")
        say(first, wrap=2)
        for item in items:
            say(f"  - {item}", wrap=4)
    say(f"{one_line(name)}: {_total(report)}", wrap=2)


def as_markdown(report: Report, name: str, *, verbose: bool) -> str:
    """A section to paste into a review."""
    lines = [f"### Audit of {for_markdown(name)}", "", f"{_total(report)}.", ""]
    listed, left_out = _listed(report, verbose)
    several = len({finding.path for finding in report.findings}) > 1
    if listed:
        lines += ["| Place | Item | Printed | Verdict | Finding |", "|---|---|---|---|---|"]
        for finding in listed:
            place = finding.place if several or "table" in finding.details else f"line {finding.line}"
            item = "" if finding.path and finding.id.startswith(finding.path) else finding.id
            cells = (place, item, finding.printed or "", finding.verdict, finding.message)
            lines.append(f"| {' | '.join(map(for_markdown, cells))} |")
        lines.append("")
    if left_out:
        lines += [f"{left_out:,} more are unchecked.", ""]
    for note in report.notes:
        first, *items = map(for_markdown, note.split("\n"))
        lines += [f"- {first}", *(f"  - {item}" for item in items)]
    return "\n".join(lines).rstrip() + "\n"
