"""The part of a page that a caption's table fills."""

from __future__ import annotations

from pacverify.audit.pdf.page.geometry import Rect, hull
from pacverify.audit.pdf.page.view import PageView
from pacverify.audit.pdf.page.words import Word
from pacverify.audit.pdf.regions.captions import SUBCAPTION, Caption, is_prose, lane
from pacverify.audit.pdf.regions.panels import Panel

_FIRST_GAP = 6.0  # ems between a caption and its table
_GAP = 2.3  # ems of blank space that end a table


def region(view: PageView, caption: Caption, others: list[Caption], below: bool) -> Panel | None:
    """What stands below or above a caption, up to the next prose, caption or wide gap."""
    window = lane(view, caption, others)
    rules = _nearest_rules(view, caption, window, below)
    if rules:
        window = _with_labels(view, caption, hull(rules), window, below)
    words, level = _grow(view, caption, others, window, below)
    if not words:
        return None
    box = hull([*(word.box for word in words), *level])
    upright = [rule for rule in view.upright if rule.down(box) > 0 and rule.across(box) > -2]
    return Panel(words, level, upright)


def _distance(box: Rect, caption: Caption, below: bool) -> float:
    return box.y - caption.box.bottom if below else caption.box.top - box.y


def _nearest_rules(view: PageView, caption: Caption, window: Rect, below: bool) -> list[Rect]:
    """The rules that give the table its width: those near the caption, and those that overlap them."""
    size = caption.size
    rules = [
        rule for rule in view.level if rule.width > 2.5 * size and rule.across(window) > 0.3 * rule.width
    ]
    rules = [rule for rule in rules if 0 < _distance(rule, caption, below) < 10 * size]
    if not rules:
        return []
    facing = [rule for rule in rules if rule.across(caption.box) > 0] or rules
    first = min(facing, key=lambda rule: _distance(rule, caption, below))
    if _distance(first, caption, below) > _FIRST_GAP * size:
        return []
    level = [rule for rule in rules if abs(rule.y - first.y) < 3 * size]
    chosen = [rule for rule in level if rule in facing]
    # Panels side by side are centred on their caption together.
    return (
        level if abs(hull(level).x - caption.box.x) < abs(hull(chosen).x - caption.box.x) - size else chosen
    )


def _with_labels(view: PageView, caption: Caption, ruled: Rect, window: Rect, below: bool) -> Rect:
    """The rules' width, and the rest of the lane on a side where the rows go on beyond them."""
    near = [
        word
        for word in view.words
        if 0 < _distance(word.box, caption, below) < _distance(ruled, caption, below) + 5 * caption.size
    ]
    baselines = {round(word.baseline) for word in near if word.box.across(ruled) > 0}
    prose = [line.box for line in view.lines if is_prose(line)]
    left, right = ruled.left - 2, ruled.right + 2
    for side in (window._replace(right=left), window._replace(left=right)):
        beside = [word for word in near if side.left < word.box.x < side.right]
        level = [word.box for word in beside if round(word.baseline) in baselines]
        wordy = any(line.down(box) > 0 and line.across(box) > 0 for box in level for line in prose)
        if len({round(box.y) for box in level}) > 1 and len(level) > 0.8 * len(beside) and not wordy:
            left, right = (
                min(left, hull(level).left - caption.size),
                max(right, hull(level).right + caption.size),
            )
    return window._replace(left=left, right=right)


def _grow(
    view: PageView, caption: Caption, others: list[Caption], window: Rect, below: bool
) -> tuple[list[Word], list[Rect]]:
    def is_ahead(box: Rect) -> bool:
        return _distance(box, caption, below) > 0 and box.across(window) > min(3, box.width / 2)

    size = caption.size
    lines = [line for line in view.lines if is_ahead(line.box)]
    rules = [rule for rule in view.level if is_ahead(rule)]
    stops = [other.box for other in others if is_ahead(other.box)]
    stops += [line.box for line in lines if _ends_table(line, window, lines, rules)]
    stops += [rule for rule in rules if rule.width > window.width + 6 * size]
    limit = min((_distance(box, caption, below) - box.height / 2 for box in stops), default=view.paper.height)
    edge, gap = 0.0, _FIRST_GAP * size
    boxes = [
        *(line.box for line in lines),
        *rules,
        *(rule for rule in view.upright if is_ahead(rule) and rule.across(window) > 0 and rule.height > size),
    ]
    for start, height in sorted(
        (_distance(box, caption, below) - box.height / 2, box.height) for box in boxes
    ):
        if start - edge > gap or start >= limit - 0.5:
            break
        edge, gap = max(edge, start + height), _GAP * size
    edge = min(edge + 0.1, limit)
    words = [word for word in view.words if is_ahead(word.box) and _distance(word.box, caption, below) < edge]
    return words, [rule for rule in rules if _distance(rule, caption, below) < edge]


def _ends_table(line: Word, window: Rect, lines: list[Word], rules: list[Rect]) -> bool:
    """Whether this is running text, and not a wordy cell."""
    box, size = line.box, line.size
    if not is_prose(line):
        return box.across(window) < box.width - 4 * size and line.turn == 0
    if box.across(window) < box.width - size:
        return True
    if SUBCAPTION.match(line.text) or box.width < min(0.6 * window.width, 20 * size):
        return False
    if any(other is not line and other.box.down(box) > 0.5 * size for other in lines):
        return False
    # Between rules of one width, a line or two names a section, and text that is set in is a cell's.
    around = [rule for rule in rules if rule.across(box) > box.width - 1]
    above, below = [rule for rule in around if rule.y < box.y], [rule for rule in around if rule.y > box.y]
    if not any(abs(upper.width - lower.width) < 2 for upper in above[-3:] for lower in below[:3]):
        return True
    paragraph = sum(is_prose(other) and abs(other.box.y - box.y) < 2.7 * size for other in lines)
    return paragraph > 2 and box.left - above[-1].left < 3 * size
