"""A page, turned so that some of its text stands upright."""

from __future__ import annotations

from dataclasses import dataclass

from pacverify.audit.pdf.page.geometry import Rect
from pacverify.audit.pdf.page.rules import level_rules, upright_rules
from pacverify.audit.pdf.page.words import Word, phrases


@dataclass(frozen=True)
class PageView:
    number: int  # from 1
    turn: int
    paper: Rect
    rotation: int  # the quarters by which a viewer turns the page
    words: list[Word]  # in the order of the file
    lines: list[Word]  # the same, joined into lines of running text
    level: list[Rect]
    upright: list[Rect]

    @staticmethod
    def of(
        number: int, turn: int, paper: Rect, rotation: int, words: list[Word], drawn: list[Rect]
    ) -> PageView:
        paper, drawn = paper.turned(turn), [line.turned(turn) for line in drawn]
        own = [word for word in words if word.turn == turn]
        # A label that is set sideways counts as text of this view, in the place where it stands.
        for word in phrases((word for word in words if word.turn != turn), 0.6):
            box = word.box.turned(turn - max(word.turn, 0))
            own.append(word._replace(box=box, baseline=box.y + 0.27 * word.size))
        own = [word for word in own if word.box.across(paper) > 0 and word.box.down(paper) > 0]
        own.sort(key=lambda word: word.first)
        lines = phrases(own, 1.05)
        return PageView(number, turn, paper, rotation, own, lines, level_rules(drawn), upright_rules(drawn))

    def shown(self, box: Rect) -> tuple[float, float, float, float]:
        """A box as a viewer shows the page, from its top left corner."""
        box, paper = (rect.turned(self.rotation - self.turn) for rect in (box, self.paper))
        left, top, right, bottom = (round(edge - paper[side % 2], 1) for side, edge in enumerate(box))
        return left, top, right, bottom
