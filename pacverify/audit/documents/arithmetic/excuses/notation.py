"""Notation that looks like arithmetic and may be something else. A step that fails in it is unchecked."""

from __future__ import annotations

import re
from dataclasses import replace

from pacverify.audit.documents.arithmetic.chains import WrittenStep
from pacverify.audit.documents.arithmetic.quantities import Quantity, read_side
from pacverify.audit.documents.arithmetic.tolerance import StepComparison
from pacverify.audit.documents.arithmetic.wording import Wording
from pacverify.core.errors import FormulaError
from pacverify.core.findings import Verdict

_SHAPE = re.compile(r"\(?[0-9]+(?:\s*(?:\\times|[×x])\s*[0-9]+)+\)?")
_SPLIT = re.compile(r"[0-9]+(?:/[0-9]+){2,}")
_IN_EITHER_SIDE = {
    re.compile(r"(?:\||vert)\s*(?:\\left)?\\\{"): "the bars may count the members of a set",
    re.compile(r"[0-9]\s*(?:[¼-¾⅐-⅞]|\\[dt]?frac\s*\{?[0-9]\}?\{?[0-9]+\}?)\s*\\?%"): (
        "the percentage may be a mixed number"
    ),
    re.compile(r"(?:max|min)\s*(?:\\left)?\\?[({][0-9,]+(?:\\right)?\\?[)}]"): (
        "the comma may part the items of a list"
    ),
}
# On one line of plain text, a fraction bar, a root's bar or a raised exponent is easily lost.
_LOST_BRACKET = re.compile(r"(?:/|√|\be\^)(?!\s*\()")
_MAX_TYPED = 120  # characters


def doubt(step: WrittenStep, comparison: StepComparison, wording: Wording) -> str:
    texts = step.left.text, step.right.text
    for pattern, reason in _IN_EITHER_SIDE.items():
        if any(map(pattern.search, texts)):
            return reason
    if all(map(_SPLIT.fullmatch, texts)):
        return "the slashes may part the shares of a split"
    is_array = _SHAPE.fullmatch(texts[1]) or all("binom" in text for text in texts)
    if is_array and wording.speaks_of_arrays(step.place):
        return "it may be about vectors or the shapes of matrices"
    if step.relation in "=~" and _holds_with_brackets(texts[0], comparison):
        return "it holds if a pair of brackets was left out"
    return ""


def _holds_with_brackets(text: str, comparison: StepComparison) -> bool:
    """Whether the result is right for 40/(40 + 10), where 40/40+10 is typed."""
    if len(text) > _MAX_TYPED or "\\" in text or comparison.left.variables:
        return False
    for sign in _LOST_BRACKET.finditer(text):
        left = read_side(f"{text[: sign.end()]}({text[sign.end() :]})", comparison.left.unusual)
        try:
            if isinstance(left, Quantity) and replace(comparison, left=left).grade() is Verdict.CONSISTENT:
                return True
        except FormulaError:
            continue
    return False
