"""A page, turned so that some of its text stands upright."""

from __future__ import annotations

from dataclasses import dataclass

from pacverify.audit.pdf.page.geometry import Rect
from pacverify.audit.pdf.page.rules import level_rules, upright_rules
from pacverify.audit.pdf.page.words import Word, on_baselines, phrases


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
        level = level_rules(drawn)
        top = _below_running_head(phrases(own, 1.05), level, paper)
        own, level = [word for word in own if word.box.y > top], [rule for rule in level if rule.y > top]
        return PageView(number, turn, paper, rotation, own, phrases(own, 1.05), level, upright_rules(drawn))

    def shown(self, box: Rect) -> tuple[float, float, float, float]:
        """A box as a viewer shows the page, from its top left corner."""
        box, paper = (rect.turned(self.rotation - self.turn) for rect in (box, self.paper))
        left, top, right, bottom = (round(edge - paper[side % 2], 1) for side, edge in enumerate(box))
        return left, top, right, bottom


def _below_running_head(lines: list[Word], rules: list[Rect], paper: Rect) -> float:
    """Where the page's own matter begins. The head's rule would pass for a table's."""
    rows = on_baselines(lines)
    if len(rows) < 2 or len(rows[0]) > 2 or any(line.text.lower().startswith("tab") for line in rows[0]):
        return paper.top
    head = rows[0][0]
    if head.baseline > paper.top + 0.11 * paper.height or (rules and rules[0].y < head.box.top):
        return paper.top
    if rules and rules[0].y < head.baseline + 0.9 * head.size and rules[0].width > 0.6 * paper.width:
        return rules[0].bottom
    first = min([rows[1][0].box.top, *(rule.y for rule in rules[:1])])
    return head.box.bottom if first - head.box.bottom > 1.2 * head.size else paper.top
