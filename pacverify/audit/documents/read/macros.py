"""A text's macros, for a reader that takes its formulas one at a time and keeps the text's offsets."""

from __future__ import annotations

import re
from collections.abc import Mapping

from pacverify.audit.documents.read.excerpts import Excerpt
from pacverify.audit.documents.read.masking import NOTHING
from pacverify.audit.documents.tex.definitions import Macro
from pacverify.audit.documents.tex.expansion import Expander
from pacverify.audit.documents.tex.stream import Stretch
from pacverify.core.errors import LimitError


class Macros:
    """The definitions in a text. Each holds from its place on, so formulas are expanded in their order.

    `inherited` are those that the text gets from other files.
    """

    def __init__(self, text: str, inherited: Mapping[str, Macro] | None = None) -> None:
        finder = Expander(dict(inherited or {}), calls=False)
        kept, position = [], 0
        for piece in [*finder.run(Stretch(text, 0)), Stretch("", len(text))]:
            if piece.literal:
                kept += [re.sub(r"[^\n]", NOTHING, text[position : piece.origin]), piece.text]
                position = piece.origin + len(piece.text)
        self.text = "".join(kept)  # without the definitions
        self._waiting = finder.history[::-1]
        self._expander = Expander(dict(inherited or {}))

    def expand(self, excerpt: Excerpt) -> Excerpt:
        """Raises LimitError for a macro that does not end, or lacks an argument."""
        expander = self._expander
        while self._waiting and excerpt.text and self._waiting[-1][0] <= excerpt.offsets[-1]:
            expander.define(*self._waiting.pop()[1:])
        if not expander.macros or "\\" not in excerpt.text:
            return excerpt
        expander.faults.clear()
        pieces = expander.run(Stretch(excerpt.text, 0))
        if expander.faults:
            raise LimitError(expander.faults[0][1])
        if len(pieces) == 1 and pieces[0].text == excerpt.text:
            return excerpt
        # A body stands for all of its call, up to the next thing that is written.
        parts, following = [], len(excerpt.text)
        for text, origin, literal in reversed(pieces):
            if literal:
                parts.append(excerpt.cut(origin, origin + len(text)))
                following = origin
            else:
                parts.append(Excerpt.standing_for(text, excerpt.place(origin, max(following, origin + 1))))
        return Excerpt.joined(parts[::-1])
