"""The audit of a document: what needs a look, and then every step in order."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any

from pacverify.core.findings import FAILURES, Finding, Report, Step, Verdict
from pacverify.render.html.elements import Html, badge, folded, tag
from pacverify.render.html.mathml import typeset

_RAISED = (*FAILURES, Verdict.QUERY, Verdict.INHERITED)
_Anchors = Mapping[tuple[str | None, int | None], str]  # by file and line


def document_audit(report: Report, prefix: str) -> Iterator[Html]:
    findings = {f"{prefix}-{number}": finding for number, finding in enumerate(report.findings, 1)}
    anchors: dict[tuple[str | None, int | None], str] = {}
    for anchor, finding in findings.items():
        anchors.setdefault((finding.path, _line(finding)), anchor)
    for anchor, finding in findings.items():
        anchors.setdefault((finding.path, finding.line), anchor)
    raised = [(anchor, finding) for anchor, finding in findings.items() if finding.verdict in _RAISED]
    if raised:
        yield tag("h3", "Slips and queries")
        for anchor, finding in sorted(raised, key=lambda pair: pair[1].verdict not in FAILURES):
            yield _step(finding, anchors, link=anchor)
    if not findings:
        return
    yield tag("h3", "Every step, in order")
    # The style sheet hides the steps of a verdict whose box is cleared.
    boxes = (
        tag("label", Html(f'<input type="checkbox" class="{v}" checked>'), badge(Verdict(v)))
        for v in report.summary
    )
    steps = []
    for (path, context), group in groupby(
        findings.items(), lambda pair: (pair[1].path, pair[1].details.get("context"))
    ):
        heading = tag("h4", context or path, tag("span", path, class_="quiet") if context else None)
        steps.append(
            tag("div", heading, (_step(f, anchors, anchor=anchor) for anchor, f in group), class_="passage")
        )
    yield tag("div", tag("p", "Show: ", boxes, class_="filter"), steps, class_="steps")


def _line(finding: Finding) -> int | None:
    line: int | None = finding.details.get("relation_line", finding.line)
    return line


def _step(finding: Finding, anchors: _Anchors, *, anchor: str | None = None, link: str | None = None) -> Html:
    details = finding.details
    place = (
        tag("a", f"{finding.path}:{_line(finding)}", href=f"#{link}") if link else f"line {_line(finding)}"
    )
    source = _source(details["source"], details.get("underline", "")) if "source" in details else None
    formula = tag("div", typeset(details["latex"]), class_="formula") if details.get("latex") else None
    return tag(
        "article",
        tag(
            "header",
            badge(finding.verdict),
            tag("span", place, class_="place"),
            tag("span", details.get("context"), class_="quiet") if link else None,
        ),
        formula or source,
        tag("p", finding.message, class_=None if finding.verdict in _RAISED else "quiet"),
        _facts(finding),
        tag(
            "div",
            _unfolding(finding, anchors),
            folded("Source", source) if formula and source else None,
            class_="more",
        ),
        id=anchor,
        class_=f"step {finding.verdict}",
    )


def _source(line: str, carets: str) -> Html:
    start, end = carets.count(" "), len(carets)
    return tag("pre", line[:start], tag("mark", line[start:end]), line[end:])


def _facts(finding: Finding) -> Html | None:
    """What the message does not say already."""
    details = finding.details
    facts = {
        "Left over": details.get("residual"),
        "It would hold with": details.get("fix"),
        "Counterexample": ", ".join(f"{name} = {value}" for name, value in (finding.witness or {}).items()),
        "Not seen stated": ", ".join(details.get("unstated", ())),
    }
    pairs = [
        (tag("dt", name), tag("dd", str(text)))
        for name, text in facts.items()
        if text and str(text) not in finding.message
    ]
    return tag("dl", pairs) if pairs else None


def _unfolding(finding: Finding, anchors: _Anchors) -> Iterator[Html]:
    if premises := finding.details.get("premises"):
        items = (_premise(premise, finding, anchors) for premise in premises)
        yield folded(f"Premises ({len(premises)})", tag("ul", items))
    if finding.steps:
        yield folded("Proof", tag("ol", map(_proof_line, finding.steps), class_="proof"))
    if claim := finding.details.get("claim"):
        yield folded("As a claim for pacverify prove", tag("pre", claim))


def _premise(premise: Mapping[str, Any], finding: Finding, anchors: _Anchors) -> Html:
    statement = typeset(premise["latex"]) if premise.get("latex") else premise["text"]
    if not (line := premise.get("line")):
        return tag("li", statement)
    path = premise.get("path") or finding.path
    place = f"line {line}" if path == finding.path else f"{path}:{line}"
    anchor = anchors.get((path, line))
    role = f", {premise['text']}: " if premise.get("latex") else ": "
    return tag("li", tag("a", place, href=f"#{anchor}") if anchor else place, role, statement)


def _proof_line(step: Step) -> Html:
    statement = typeset(step.latex) if step.latex else tag("code", step.statement) if step.statement else None
    indent = f"margin-left: {1.5 * min(step.level, 8)}em" if step.level else None
    return tag("li", step.reason, ": " * bool(step.reason and statement), statement, style=indent)
