"""A step's ruling as a finding, which points into the file where the step is written."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from pacverify.audit.documents.arithmetic.findings import StepPlace, finding_at
from pacverify.audit.documents.context.assertions import Assertion
from pacverify.audit.documents.context.premises import StatedLine
from pacverify.audit.documents.read.fillers import NOTHING
from pacverify.audit.documents.read.manuscript import Manuscript
from pacverify.audit.documents.steps.listing import ListedStep
from pacverify.audit.documents.steps.obligations import Ruling
from pacverify.core.errors import Span, shorten
from pacverify.core.findings import Finding, Verdict

_MARKUP = re.compile(rf"\\(?:label|cite[a-z]*)\*?(?:\[[^][]*\])?\{{[^{{}}]*\}}|\\[A-Za-z]+|[{{}}${NOTHING}]")


def step_finding(manuscript: Manuscript, step: ListedStep, ruling: Ruling) -> Finding:
    source, sign = manuscript.locate(step.sign.start)
    left, right = step.sides
    ends = [
        manuscript.locate(offset)
        for offset in ((left or [step.sign])[0].start, (right or [step.sign])[-1].end - 1)
    ]
    start, end = (offset if file is source else sign for file, offset in ends)
    start = sign if start > sign or "\n" in source.text[start:sign] else start
    lines = [step.lines[number] for number in ruling.used]
    premises = [_premise(manuscript, line) for line in lines]
    message = ruling.message
    if ruling.verdict is Verdict.FOLLOWS:
        places = (
            f"line {one['line']}" + f" of {one['path']}" * (one["path"] != source.path) for one in premises
        )
        message = _follows([*dict.fromkeys(places), *ruling.rules], ruling) + _caveats(step, lines)
    premises += [{"kind": "rule", "text": rule} for rule in ruling.rules]
    premises += [{"kind": "condition", "text": condition} for condition in ruling.conditions]
    details: dict[str, Any] = {
        "latex": step.latex,
        "context": _heading(step),
        "premises": premises,
        "unstated": list(ruling.conditions),
        "residual": ruling.residual,
        "fix": ruling.fix,
        "claim": ruling.claim,
    }
    details = {key: value for key, value in details.items() if value}
    if ruling.verdict is Verdict.FOLLOWS:
        details["premises"] = premises
    placed = finding_at(source, StepPlace(Span(start, max(end, sign) + 1), sign), ruling.verdict, message)
    return replace(
        placed,
        witness=dict(ruling.witness) or None,
        steps=ruling.steps,
        details={**placed.details, **details},
    )


def _follows(reasons: list[str], ruling: Ruling) -> str:
    message = f"from {', '.join(reasons)}" if reasons else "it needs no premise"
    if ruling.reading:
        message += f", reading {ruling.reading}"
    if ruling.conditions:
        message += f"; not seen stated: {', '.join(ruling.conditions)}"
    return message


def _caveats(step: ListedStep, lines: list[StatedLine]) -> str:
    own, used = step.assertion, [line.assertion for line in lines if not line.defines]
    caveats = {
        "only where those lines hold": not own.stated and any(one.chances for one in used),
        "their conditions in words or sets were not checked": any(_has_more(one, own) for one in used),
    }
    return "".join(f"; {words}" for words, applies in caveats.items() if applies)


def _has_more(line: Assertion, step: Assertion) -> bool:
    """Whether a line may rest on something that is no formula."""
    if line.sentence is step.sentence:
        return False
    if line.standing == "statement":
        return line.part is not step.part
    in_a_set = any(one.clause.relations[0].value == "in" for one in line.conditions)
    return in_a_set or (line.standing == "claim" and line.rests_on_words and not step.rests_on_words)


def _premise(manuscript: Manuscript, line: StatedLine) -> dict[str, Any]:
    source, offset = manuscript.locate(line.offset)
    standing = "assumption in a comment" if line.assertion.is_comment else line.assertion.standing
    role = {"claim": "earlier step", "statement": "theorem"}.get(standing, standing)
    return {
        "kind": "line",
        "text": role,
        "latex": line.latex,
        "path": source.path,
        "line": source.place(offset)[0],
    }


def _heading(step: ListedStep) -> str:
    part = step.assertion.part
    title = f"Proof of {part.proves[0].title}" if part.proves else part.title
    return shorten(" ".join(_MARKUP.sub("", title).split()), 100)
