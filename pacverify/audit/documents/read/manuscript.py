"""A document as its reader sees it: one text, with its files spliced in and its macros expanded."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

from pacverify.audit.documents.read.masking import NOTHING, OPAQUE
from pacverify.audit.documents.read.sources import Source, Syntax
from pacverify.audit.documents.tex.definitions import Macro
from pacverify.audit.documents.tex.expansion import Expander
from pacverify.audit.documents.tex.stream import Stretch, plain

_COMMENT = re.compile(f"{NOTHING}{{12,}}")
_ADDRESSED = re.compile(r"pacverify:[ \t]*(.*?)[ \t]*(?:-->|$)", re.IGNORECASE)


@dataclass
class Manuscript:
    """A piece's origin counts through all `files`, each of which starts at its entry of `bases`."""

    files: list[Source] = field(default_factory=list)
    bases: list[int] = field(default_factory=list)
    own: list[Source] = field(default_factory=list)  # the files whose steps are reported with this one
    pieces: list[Stretch] = field(default_factory=list)
    macros: dict[str, Macro] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def syntax(self) -> Syntax:
        return self.files[0].syntax

    @cached_property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(piece.text) for piece in self.pieces[:-1])]

    def add(self, source: Source) -> int:
        """Take in a file, and give the origin of its first character."""
        self.bases.append(self.bases[-1] + len(self.files[-1].text) + 1 if self.files else 0)
        self.files.append(source)
        return self.bases[-1]

    def written_at(self, origin: int) -> tuple[Source, int]:
        index = bisect_right(self.bases, origin) - 1
        return self.files[index], origin - self.bases[index]

    def locate(self, offset: int) -> tuple[Source, int]:
        """The file in which a character of the text is written, and its offset there."""
        index = bisect_right(self._starts, offset) - 1
        piece = self.pieces[index]
        return self.written_at(piece.origin + (offset - self._starts[index]) * piece.literal)

    def comments(self) -> Iterator[tuple[int, str]]:
        """What follows `pacverify:` in each comment, with its macros expanded, and the comment's offset."""
        for hidden in _COMMENT.finditer(self.text):
            source, start = self.locate(hidden.start())
            found = _ADDRESSED.search(source.text[start : start + len(hidden[0])])
            if found and OPAQUE not in hidden[0]:
                yield hidden.start(), plain(Expander(dict(self.macros)).run(Stretch(found[1], 0)))
