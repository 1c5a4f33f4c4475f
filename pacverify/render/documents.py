"""A document audit as a compiler reports, and any findings as GitHub annotations."""

from __future__ import annotations

from pacverify.core.escaping import for_terminal, one_line
from pacverify.core.findings import FAILURES, Finding, Report, Verdict
from pacverify.render.terminal import say, tally, terminal_width

_SHOWN = (Verdict.WRONG, Verdict.INHERITED)
_LEVELS = {**dict.fromkeys(FAILURES, "error"), Verdict.INHERITED: "warning", Verdict.LOOSE: "notice"}
_MOST_NOTES = 5


def show_documents(report: Report, *, verbose: bool) -> None:
    """Each slip with its source; with `verbose`, a line for every other step too. Then the counts."""
    for finding in report.findings:
        if finding.verdict in _SHOWN:
            say(_headline(finding), verdict=finding.verdict, wrap=4)
            gutter = " " * len(str(finding.line))
            room = terminal_width() - len(gutter) - 5
            source, carets = _fitted(finding.details["source"], finding.details["underline"], room)
            say(f"  {finding.line} | {source}")
            say(f"  {gutter} | {carets}\n")
        elif verbose:
            say(f"{_headline(finding)} [{_step(finding)}]", verdict=finding.verdict, wrap=4)
    notes = report.notes if verbose or len(report.notes) <= _MOST_NOTES else report.notes[: _MOST_NOTES - 1]
    for note in notes:
        say(one_line(note), wrap=4)
    if len(notes) < len(report.notes):
        say(f"and likewise {len(report.notes) - len(notes):,} more documents")
    summary = report.summary
    unchecked = summary.pop(Verdict.UNCHECKED, 0)
    checked = sum(summary.values())
    counts = f"{checked:,} step{'s' * (checked != 1)} checked" + (f" ({tally(summary)})" if checked else "")
    hint = "; --verbose lists them, with reasons" if unchecked and not verbose else ""
    say(f"{counts}, {unchecked:,} unchecked{hint}", wrap=0)


def _fitted(source: str, carets: str, room: int) -> tuple[str, str]:
    """Cut both lines around the step, since carets that wrap no longer point at it.

    >>> print(*_fitted("and so we find that 2 + 2 = 5, as claimed", " " * 20 + "^" * 9, 16), sep="\\n")
    …at 2 + 2 = 5, …
        ^^^^^^^^^
    """
    if len(source) <= room or room < 10:
        return source, carets
    if first := max(0, min(carets.index("^") - room // 4, len(source) - room)):
        source, carets = "…" + source[first + 1 :], carets[first:]
    return source if len(source) <= room else source[: room - 1] + "…", carets[:room]


def _headline(finding: Finding) -> str:
    cell = f" (cell {finding.details['cell']})" if "cell" in finding.details else ""
    return one_line(f"{finding.id}{cell}: {finding.verdict}: {finding.message}")


def _step(finding: Finding) -> str:
    source, carets = finding.details["source"], finding.details["underline"]
    return one_line(source[carets.index("^") : len(carets)])


def github_annotations(report: Report) -> str:
    """A workflow command for each finding that needs attention, and a last line of counts."""
    lines = []
    for finding in report.findings:
        if level := _LEVELS.get(finding.verdict):
            place = {"file": finding.path, "line": finding.line, "col": finding.column}
            if finding.details.get("end_line", 0) == finding.line:
                place["endColumn"] = finding.details["end_column"]
            place["title"] = f"pacverify: {finding.verdict}"
            properties = ",".join(f"{key}={_property(str(value))}" for key, value in place.items() if value)
            lines.append(f"::{level} {properties}::{_data(finding.message)}")
    return "\n".join([*lines, f"pacverify: {tally(report.summary)}", ""])


def _data(text: str) -> str:
    return for_terminal(text).replace("%", "%25").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
