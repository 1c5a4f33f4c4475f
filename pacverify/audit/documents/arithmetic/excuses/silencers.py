"""Comments that silence one finding each: `pacverify: ignore`."""

import re

from pacverify.audit.documents.arithmetic.excuses.wording import Wording
from pacverify.audit.documents.read.fillers import OPAQUE
from pacverify.core.errors import Span

_COMMENT = re.compile(r"pacverify:\s*ignore\b", re.IGNORECASE)
_OPENS_LINE = re.compile(r"[\s%#>]*+(<!--)?\s*")
_MORE_LINES = re.compile(r"\n[ \t]*\S")


class Silencers:
    """A comment covers its line; or, if it has the line to itself, the paragraph that follows."""

    def __init__(self, text: str, wording: Wording) -> None:
        self._covered: list[Span] = []
        for comment in _COMMENT.finditer(text):
            if wording.text[comment.start()] == OPAQUE:  # shown as code
                continue
            earliest = max(0, comment.start() - 5000)
            start = max(earliest, text.rfind("\n", earliest, comment.start()) + 1)
            if not _OPENS_LINE.fullmatch(text, start, comment.start()):
                self._covered.append(Span(start, comment.start()))
                continue
            end = wording.paragraph(comment.end()).end
            if not _MORE_LINES.search(text, comment.end(), end):
                end = wording.paragraph(min(end + 1, len(text))).end
            self._covered.append(Span(comment.end(), end))
        self._covered.reverse()

    def silence(self, step: Span) -> bool:
        """Whether a comment covers this wrong step, which uses the comment up. Steps come in order."""
        while self._covered and self._covered[-1].end < step.start:
            self._covered.pop()
        is_covered = bool(self._covered) and self._covered[-1].start < step.end
        if is_covered:
            self._covered.pop()
        return is_covered
