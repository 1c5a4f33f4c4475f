"""Where the mathematics is: between delimiters, or bare in the text between them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pacverify.audit.documents.read.bare import bare_regions
from pacverify.audit.documents.read.excerpts import Excerpt, MathRegion
from pacverify.audit.documents.read.fillers import DISPLAY, NOTHING
from pacverify.core.errors import Span
from pacverify.formulas.latex.parser import ALIGNMENTS

_DELIMITER = re.compile(
    r"(?<=\s)\\\\[(\[](?![0-9.]+[a-z]{2}\])|\\\\\)|\\[\\$]|\$\$?|\\[][()]|\n[ \t]*(?=\n)"
    rf"|\\(?:begin|end)\{{(?:{'|'.join(ALIGNMENTS)})\*?\}}|{DISPLAY}"
)
_CLOSERS = {"$": "$", "$$": "$$", "\\(": "\\)", "\\[": "\\]", "\\\\(": "\\\\)", DISPLAY: ""}
_PRICE = re.compile(
    r"\$ ?[0-9][0-9.,]*+[kKMB]?[.,;:)]*+(?:\s++|[-/])(?!log|ln|exp|sqrt|bits?\$|nats?\$)[A-Za-z]{2}"
)
_OPEN_TEXT = re.compile(r"\\(?:text\w*|mbox|intertext|tag)\{[^{}]*$")
_TEXT = re.compile(r"\\\w+\{[^{}]*+\}")
_SENTENCE = re.compile(r"(?<![\\\w])[A-Za-z]{2,}+ [A-Za-z]{2,}+ [A-Za-z]+")
_COMMENT = re.compile(r"(?:^|(?<=[\s$]))(?<![0-9] )%[^\n]*")
# Some Markdown sites need each backslash doubled.
_SINGLE_BACKSLASH = re.compile(r"(?<!\\)\\[A-Za-z]")
_ESCAPED = re.compile(r"(?<!\\)\\(?=\\(?:[A-Za-z]{2}|[%,{}])|_)")
_BEFORE_OPENER = re.compile(r"(?:\s\(|(?<![(\[|])\s)\Z")  # not the bracket of $H($coin$)$
_LOOK_AHEAD = 400  # delimiters inside one formula


def find_regions(text: str) -> Iterator[MathRegion]:
    """The mathematics of a masked text, in order. A delimiter that is never closed costs one region."""
    marks = list(_DELIMITER.finditer(text))
    position = 0
    for index, mark in enumerate(marks):
        # In $a$$b$, the second formula opens in the middle of a mark.
        start = max(mark.start(), position)
        opener = text[start : mark.end()]
        closer = opener.replace("begin", "end") if "begin" in opener else _CLOSERS.get(opener)
        if closer is None:
            continue
        end = _closing(text, marks, index, opener, closer)
        if end is None and (opener == "\\\\(" or (opener == "$" and _is_price(text, start))):
            continue
        yield from bare_regions(text, position, start)
        if end is None:
            position = mark.end()
            if "begin" in opener:  # its body is part of the fault, up to a blank line or another delimiter
                position = marks[index + 1].start() if index + 1 < len(marks) else position
            yield MathRegion(Span(start, position), Excerpt("", ()), fault=f"this {opener} is never closed")
            continue
        position = end + len(closer)
        inner = (start, position) if "begin" in opener else (mark.end(), end)
        content = _COMMENT.sub(lambda comment: NOTHING * len(comment[0]), text[slice(*inner)])
        if not _SINGLE_BACKSLASH.search(content):
            content = _ESCAPED.sub(NOTHING, content)
        yield MathRegion(Span(start, position), Excerpt(content, range(*inner)))
    yield from bare_regions(text, position, len(text))


def _is_price(text: str, dollar: int) -> bool:
    return any(char.isdigit() for char in text[max(0, dollar - 1) : dollar] + text[dollar + 1 : dollar + 3])


def _closing(text: str, marks: list[re.Match[str]], index: int, opener: str, closer: str) -> int | None:
    """Where the closing delimiter starts."""
    begin, spans_paragraphs = marks[index].end(), False
    if opener == DISPLAY:
        return end if (end := text.find("\n", begin)) >= 0 else len(text)
    for later in range(index + 1, min(len(marks), index + _LOOK_AHEAD)):
        mark, at = marks[later][0], marks[later].start()
        if mark[0] == "\n":
            if opener in ("$", "\\("):
                return None
            spans_paragraphs = True
        elif opener == "$" and mark[0] == "$":
            # A formula inside \text{…} opens in a group, and may close at its end.
            ends_group = text.startswith("}", at + 1) and _is_in_group(text[begin:at])
            if not (ends_group or _OPEN_TEXT.search(text, max(begin, at - 200), at)):
                return at if _is_a_pair(text, begin - 1, at) else None
        elif mark == closer:
            return None if spans_paragraphs and _SENTENCE.search(_TEXT.sub("", text[begin:at])) else at
        elif mark == opener:
            return None
    return None


def _is_in_group(formula: str) -> bool:
    return formula.count("{") - formula.count("\\{") > formula.count("}") - formula.count("\\}")


def _is_a_pair(text: str, opening: int, closing: int) -> bool:
    """Whether two dollar signs enclose a formula, and are not prices or parts of other pairs."""
    following = text[closing + 1 : closing + 2]
    if following.isdigit() and not text[closing - 1].isalpha() and "\\" not in text[opening:closing]:
        return False
    may_open = _BEFORE_OPENER.search(text, max(0, closing - 3), closing)
    if may_open and not text[opening + 1].isspace() and (following.isalnum() or following == "\\"):
        return False
    if text[opening - 1 : opening].isdigit() and text[opening + 1] in " .,":
        return False
    return not _PRICE.match(text, opening, closing + 1)
