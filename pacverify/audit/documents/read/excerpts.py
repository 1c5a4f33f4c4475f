"""A stretch of mathematics, and where each of its characters came from."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from pacverify.core.errors import Span


@dataclass(frozen=True, slots=True)
class Excerpt:
    text: str
    offsets: Sequence[int]

    @staticmethod
    def of(document: str, start: int, end: int) -> Excerpt:
        return Excerpt(document[start:end], range(start, end))

    @staticmethod
    def standing_for(text: str, place: Span) -> Excerpt:
        """Text that is not in the document, in the place of some that is."""
        return Excerpt(text, [place.start, *[place.end - 1] * (len(text) - 1)][: len(text)])

    @staticmethod
    def joined(parts: Iterable[Excerpt]) -> Excerpt:
        parts = list(parts)
        if len(parts) == 1:
            return parts[0]
        offsets = list(chain.from_iterable(part.offsets for part in parts))
        return Excerpt("".join(part.text for part in parts), offsets)

    def cut(self, start: int, end: int | None = None) -> Excerpt:
        return Excerpt(self.text[start:end], self.offsets[start:end])

    def place(self, start: int, end: int) -> Span:
        first = self.offsets[start]
        return Span(first, max(first, self.offsets[end - 1]) + 1)


@dataclass(frozen=True, slots=True)
class MathRegion:
    """Mathematics in a document. `place` includes the delimiters."""

    place: Span
    content: Excerpt
    bare: bool = False  # it has no delimiters, so its ends are a guess
    fault: str = ""  # why it cannot be read
