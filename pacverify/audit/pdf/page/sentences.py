"""The sentences of a page's prose that state a number about the data or the confidence."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from pacverify.audit.pdf.page.glyphs import glyphs
from pacverify.audit.pdf.page.words import Word, phrases, running_text, words

_END = re.compile(r"(?<!\bal)(?<!\b[a-zA-Z])(?<!\bEq)(?<!\bFig)(?<!\bSec)[.?!]\s+(?=[A-Z])")
_FIGURE = re.compile(
    r"[=≈]\s*(?:\d\d|\d?[.:]\d|\de)|\d ?%|0\.(?:0|9)|\b(?!19\d\d|20[012][1-9]|20[12]0)\d{3}|\d[kK]\b|\bhalf\b"
)
_TOPIC = re.compile(r"δ|train|sampl|Monte|MC|confiden|probability|prior|data|examples|images|draws|indep")
_MAX_LENGTH = 900  # characters; anything longer is a table or a display


def stating_numbers(text_page: Any, text: str) -> Iterator[str]:
    """`text` has one character for each of the page's. Only the sentences chosen are read glyph by glyph."""
    start = 0
    for end in [*(match.start() + 1 for match in _END.finditer(text)), len(text)]:
        start = max(start, end - _MAX_LENGTH)
        if _FIGURE.search(text, start, end) and _TOPIC.search(text, start, end):
            yield from filter(
                _FIGURE.search, _blocks(phrases(words(glyphs(text_page, range(start, end))), 2))
            )
        start = end


def _blocks(lines: list[Word]) -> Iterator[str]:
    """A heading or a table has no full stop, but a wide gap parts it from the sentence after it."""
    gaps = [
        at
        for at in range(1, len(lines))
        if lines[at].baseline - lines[at - 1].baseline > 1.7 * max(lines[at].size, 9)
    ]
    for first, last in pairwise([0, *gaps, len(lines)]):
        yield running_text(lines[first:last])
