"""The sentences of a page's prose that state a number."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from pacverify.audit.pdf.page.glyphs import glyphs
from pacverify.audit.pdf.page.words import phrases, words

_END = re.compile(r"(?<!\bal)(?<!\b[a-zA-Z])(?<!\bEq)(?<!\bFig)(?<!\bSec)[.?!]\s+(?=[A-Z])")
_FIGURE = re.compile(
    r"[=≈]\s*(?:\d\d|\d?[.:]\d|\de)|\d ?%|0\.(?:0|9)|\b(?!19\d\d|20[012][1-9]|20[12]0)\d{3}|\d[kK]\b"
)
_MAX_LENGTH = 900  # characters; anything longer is a table or a display


def stating_numbers(text_page: Any, text: str) -> Iterator[str]:
    """`text` has one character for each of the page's. Only the sentences chosen are read glyph by glyph."""
    start = 0
    for end in [*(match.start() + 1 for match in _END.finditer(text)), len(text)]:
        start = max(start, end - _MAX_LENGTH)
        if _FIGURE.search(text, start, end):
            lines = phrases(words(glyphs(text_page, range(start, end))), 2)
            sentence = "\n".join(line.text for line in lines)
            yield re.sub(r"(?<=[a-z])-\n(?=[a-z])", "", sentence).replace("\n", " ")
        start = end
