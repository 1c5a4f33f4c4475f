"""Notation that looks like arithmetic and may be something else. A step that fails in it is unchecked."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from pacverify.audit.documents.arithmetic.excuses.wording import Wording
from pacverify.audit.documents.arithmetic.reading.chains import WrittenStep
from pacverify.audit.documents.arithmetic.reading.quantities import Quantity, read_side
from pacverify.audit.documents.arithmetic.tolerance import StepComparison
from pacverify.audit.documents.arithmetic.values import COUNTING
from pacverify.core.errors import FormulaError
from pacverify.core.findings import Verdict
from pacverify.formulas.tree import (
    Binary,
    Binder,
    Call,
    Expr,
    Negate,
    Number,
    children,
    fold,
    walk,
    with_children,
)

_SHAPE = re.compile(r"\(?[0-9]+(?:\s*(?:\\times|[×x])\s*[0-9]+)+\)?")
_FIRST_ERROR = re.compile(r"e\^\{?[01]\}?")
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
_SQUARE = re.compile(r"(?:(?<!sqrt)\[|\\lbrack)([^][]+?)(?:\]|\\rbrack)")
_ROUNDINGS = [
    (_SQUARE, r"⌊\1⌋", "a floor"),
    (_SQUARE, r"⌈\1⌉", "a ceiling"),
    (_SQUARE, r"⌊(\1) + 1/2⌋", "the nearest whole number"),
    (re.compile(r"\\\{(.+?)\\\}"), r"((\1) - ⌊\1⌋)", "the fractional part"),
]


def doubt(step: WrittenStep, comparison: StepComparison, wording: Wording) -> str:
    texts = step.left.text, step.right.text
    for pattern, reason in _IN_EITHER_SIDE.items():
        if any(map(pattern.search, texts)):
            return reason
    if _FIRST_ERROR.fullmatch(texts[0]) and wording.has_indexed_e:
        return "the superscript may be an index"
    if all(map(_SPLIT.fullmatch, texts)):
        return "the slashes may part the shares of a split"
    is_array = _SHAPE.fullmatch(texts[1]) or all("binom" in text for text in texts)
    if is_array and wording.speaks_of_arrays(step.place):
        return "it may be about vectors or the shapes of matrices"
    for node in (*walk(comparison.left.tree), *walk(comparison.right.tree)):
        if _is_no_count(node):
            return "it may be a vector or an exclamation, and no count"
        if _runs_backwards(node):
            return "a sum or product runs backwards, and may not be meant as empty"
    for side, text in zip(("left", "right"), texts, strict=True):
        for rewritten, reason in _rewritings(text, side == "left" and step.relation in "=~"):
            if _holds_as(comparison, side, read_side(rewritten, comparison.left.unusual)):
                return reason
        read = comparison.left if side == "left" else comparison.right
        if read.has_binder and _holds_as(comparison, side, Quantity.of(fold(read.tree, _under_sum))):
            return "it holds if the sum reaches over the terms after it"
    return ""


def _is_no_count(node: Expr) -> bool:
    if not (isinstance(node, Call) and node.function in COUNTING):
        return False
    parts = [part.operand if isinstance(part, Negate) else part for part in node.arguments]
    return any(isinstance(part, Number) and part.value.denominator > 1 for part in parts)


def _runs_backwards(node: Expr) -> bool:
    if not (isinstance(node, Binder) and node.kind in ("sum", "prod")):
        return False
    ends = [end.value for end in node.arguments if isinstance(end, Number)]
    return ends != sorted(ends)


def _rewritings(text: str, may_lack_brackets: bool) -> Iterator[tuple[str, str]]:
    """What else a side may mean: 40/(40 + 10) where 40/40+10 is typed, or a floor for [6.7]."""
    if may_lack_brackets and len(text) <= _MAX_TYPED and "\\" not in text:
        for sign in _LOST_BRACKET.finditer(text):
            yield f"{text[: sign.end()]}({text[sign.end() :]})", "it holds if a pair of brackets was left out"
    for brackets, meaning, name in _ROUNDINGS:
        if brackets.search(text):
            yield brackets.sub(meaning, text), f"it holds if the brackets mean {name}"


def _under_sum(node: Expr, parts: list[Expr]) -> Expr:
    """Σ (k + 1) for Σ k + 1, and 2 Σ (k + 1) for 2 Σ k + 1."""
    node = with_children(node, parts)
    if not (isinstance(node, Binary) and node.operator in "+-"):
        return node
    term = node.left
    last = term.right if isinstance(term, Binary) else term.operand if isinstance(term, Negate) else term
    if not (isinstance(last, Binder) and last.kind in ("sum", "prod")):
        return node
    wider = replace(last, body=replace(node, left=last.body))
    return wider if last is term else with_children(term, [*children(term)[:-1], wider])


def _holds_as(comparison: StepComparison, side: str, read: Quantity | str) -> bool:
    if isinstance(read, str) or read.variables:
        return False
    changed = replace(comparison, left=read) if side == "left" else replace(comparison, right=read)
    try:
        return changed.grade() is Verdict.CONSISTENT
    except FormulaError:
        return False
