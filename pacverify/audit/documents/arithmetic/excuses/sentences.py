"""The sentences that speak of a step: its own, and those that point at it. No other can excuse it."""

from __future__ import annotations

import re
from itertools import pairwise

from pacverify.core.errors import Span

_BEFORE, _AFTER = 400, 250  # characters
_BOUNDARY = re.compile(
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\bcf)(?<!\.)[.!?](?:[$*_)”\"}\u200b]|\\[])])*+\s++(?![a-z])|[。！？]"
    r"|\n[ \t]*\n\s*|\n(?=[ \t]*(?:[-*+] |\||[0-9]+[.)] |\\item\b))"
)
_OPENS = r"(?:\W|\\\w+(?:\{\w+\*?\})?)*+"
# "We work modulo 7." and "The following is wrong." hold for what comes next.
_GOVERNS = re.compile(
    r"\b(?:following|below|here (?:is|are)|suppose|assume|imagine|work(?:ing|s)? (?:in|over|mod\w*)"
    r"|arithmetic|throughout|all (?:\w+ ){1,2}(?:is|are)|(?:find|spot|where is|what is) (?:the|an?|wrong))\b"
    r"|[:：]\W*$"
)
_LABEL = re.compile(
    rf"{_OPENS}(?!.*\b(?:we|this|that|it|is|are|contradiction)\b)(?:\w+\W+){{1,3}}", re.DOTALL
)
_ENDED = re.compile(r"[.!?。][\W_]*$")
_LOOKS_BACK = re.compile(
    rf"{_OPENS}(?:for (?:example|instance)|e\.g|here|there|then|in (?:it|this|that|such)|they|he|she|one)\b"
)
_CLOSES_PROOF = re.compile(rf"{_OPENS}(?:this|that|which) (?:\w+ ){{0,2}}contradict")
_COMMENTS = re.compile(
    rf"{_OPENS}(?:this|that|these|which|is|but|however|of course|unfortunately|both|such|no|not|can you|what"
    r"|where|why|find|spot|explain|it is (?:wrong|false|incorrect|not)|an? (?:contradiction|mistake)"
    r"|the (?:above|last|first|second|former|latter|mistake|error|slip|flaw))\b"
    r"|.*\babove\b|\W*(?:\w+\W*){0,2}$"
)


def sentences_about(text: str, step: Span) -> str:
    """Those sentences in lower case, from a bounded stretch around the step."""
    *earlier, opening = _sentences(text, max(0, step.start - _BEFORE), step.start)
    closing, *later = _sentences(text, step.end, min(len(text), step.end + _AFTER))
    previous = earlier.pop() if earlier else ""
    kept = [sentence for sentence in earlier if _GOVERNS.search(sentence)]
    is_unended = not _ENDED.search(previous) and previous.rstrip(" \t").endswith("\n\n")  # before a display
    leads_on = is_unended or "?" in previous or _GOVERNS.search(previous) or _LABEL.fullmatch(previous)
    if (leads_on or _LOOKS_BACK.match(opening)) and not _CLOSES_PROOF.match(previous):
        kept.append(previous)
    kept.append(opening + text[step.start : step.end].lower() + closing)
    return " ".join(kept + [sentence for sentence in later[:1] if _COMMENTS.match(sentence)])


def _sentences(text: str, start: int, end: int) -> list[str]:
    cuts = [start, *(boundary.end() for boundary in _BOUNDARY.finditer(text, start, end)), end]
    return [text[first:last].lower() for first, last in pairwise(cuts)]
