"""The audit of a table: its page, its plot and its findings."""

from __future__ import annotations

from collections.abc import Iterator

from pacverify.core.findings import FAILURES, Finding, Report, Verdict
from pacverify.render.html.elements import Html, badge, tag
from pacverify.render.html.pages import marked_pages
from pacverify.render.html.plot import plots

_MAX_ROWS = 2_000


def table_audit(report: Report, name: str, prefix: str, notes: Html | None) -> Iterator[Html | None]:
    ranked = sorted(enumerate(report.findings, 1), key=lambda pair: _rank(pair[1]))
    findings = {f"{prefix}-{number}": finding for number, finding in ranked}
    listed = dict(list(findings.items())[:_MAX_ROWS])
    yield from marked_pages(name, listed, prefix)
    yield plots(findings)
    yield notes
    if not listed:
        return
    yield tag("h3", "Findings")
    head = tag("tr", (tag("th", title) for title in ("Verdict", "Item", "Place", "Finding")))
    rows = (_row(anchor, finding) for anchor, finding in listed.items())
    yield tag("div", tag("table", tag("thead", head), tag("tbody", rows)), class_="wide")
    if len(listed) < len(findings):
        yield tag("p", f"{len(findings) - len(listed):,} more are not listed; --format json has them all.")


def _rank(finding: Finding) -> tuple[bool, bool, bool]:
    is_fine = finding.verdict is Verdict.CONSISTENT and "warning" not in finding.details
    return finding.verdict not in FAILURES, is_fine, finding.verdict is Verdict.UNCHECKED


def _row(anchor: str, finding: Finding) -> Html:
    details = finding.details
    if "table" in details:
        place = details["table"] + f", row {finding.line}" * bool(finding.line)
    else:
        place = f"line {finding.line}" * bool(finding.line)
    inputs = ", ".join(f"{name} = {text}" for name, text in details.get("inputs", {}).items())
    formula = (
        tag("div", tag("code", details["formula"]), f" at {inputs}" * bool(inputs), class_="quiet")
        if "formula" in details
        else None
    )
    cells = tag("td", badge(finding.verdict)), tag("td", finding.id), tag("td", place, class_="place")
    return tag("tr", cells, tag("td", finding.message, formula), id=anchor)
