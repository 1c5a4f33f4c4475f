"""A document audit as a compiler reports, and any findings as GitHub annotations."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from pacverify.core.errors import InputError, shorten
from pacverify.core.escaping import for_terminal, one_line
from pacverify.core.findings import FAILURES, Finding, Report, Verdict
from pacverify.render.output.terminal import say, tally, terminal_width

_SHOWN = (Verdict.WRONG, Verdict.INHERITED, Verdict.QUERY)
_LEVELS = {
    **dict.fromkeys(FAILURES, "error"),
    **dict.fromkeys((Verdict.INHERITED, Verdict.QUERY), "warning"),
    Verdict.LOOSE: "notice",
}
_REPEATED = re.compile(r"nothing could be checked$|was not found$")
_MOST_ALIKE = 4  # notes of one such kind


def show_documents(report: Report, *, verbose: bool) -> None:
    """Each slip and query with its source; with `verbose`, a line for every other step. Then the counts."""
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
    for note in report.notes if verbose else _shortened(report.notes):
        say(one_line(note), wrap=4)
    summary = report.summary
    unchecked, assumed = summary.pop(Verdict.UNCHECKED, 0), summary.pop(Verdict.ASSUMED, 0)
    checked = sum(summary.values())
    counts = f"{checked:,} step{'s' * (checked != 1)} checked" + (f" ({tally(summary)})" if checked else "")
    counts += f", {assumed:,} assumed" * bool(assumed)
    hint = "; --verbose lists them, with reasons" if unchecked and not verbose else ""
    say(f"{counts}, {unchecked:,} unchecked{hint}", wrap=0)


def _shortened(notes: Sequence[str]) -> Iterator[str]:
    """A folder may hold hundreds of files with nothing to check."""
    kinds: dict[str, list[str]] = defaultdict(list)
    for note in notes:
        kinds[repeated[0] if (repeated := _REPEATED.search(note)) else note].append(note)
    for kind, alike in kinds.items():
        shown = alike if len(alike) <= _MOST_ALIKE + 1 else alike[:_MOST_ALIKE]
        yield from shown
        if more := len(alike) - len(shown):
            yield f"and likewise {more:,} more {'documents' if kind.startswith('nothing') else 'files'}"


def claim_file(report: Report, place: str) -> str:
    """The unsettled steps whose relation sign stands at LINE or FILE:LINE, as a claim file."""
    name, _, line = place.rpartition(":")
    if not line.isdecimal():
        raise InputError(
            f"--claim takes a line, or a file and a line such as main.tex:120, not {shorten(place)}"
        )
    there = [
        finding
        for finding in report.findings
        if str(finding.details.get("relation_line")) == line
        and f"/{finding.path}".endswith(name and f"/{name}")
    ]
    if not (
        entries := [
            f"# {one_line(one.id)}\n{one.details['claim']}" for one in there if "claim" in one.details
        ]
    ):
        why = f"{there[0].verdict}: {there[0].message}" if there else "no relation sign stands there"
        raise InputError(f"{shorten(place)} has no step to print as a claim ({why})")
    return "\n".join(entries)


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
