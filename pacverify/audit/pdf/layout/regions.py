"""The part of a page that a caption's table fills, and its panels."""

from __future__ import annotations

import re
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from pacverify.audit.pdf.layout.captions import Caption, is_prose, lane
from pacverify.audit.pdf.page.geometry import Rect, hull
from pacverify.audit.pdf.page.view import PageView
from pacverify.audit.pdf.page.words import Word, joined, on_baselines, phrases

_FIRST_GAP = 6.0  # ems between a caption and its table
_GAP = 2.3  # ems of blank space that end a table
_SUBCAPTION = re.compile(r"\(?[a-h]\) ")


class Panel(NamedTuple):
    words: list[Word]
    level: list[Rect]
    upright: list[Rect]
    title: str = ""  # its own caption, such as "(a) MNIST"
    outside: tuple[str, ...] = ()  # lines next to it that were left out

    @property
    def box(self) -> Rect:
        return hull([*(word.box for word in self.words), *self.level])


def panels(view: PageView, caption: Caption, others: list[Caption], below: bool) -> list[Panel]:
    """What stands below or above a caption, up to the next prose, caption or wide gap."""
    window = lane(view, caption, others)
    rules = _nearest_rules(view, caption, window, below)
    if rules:
        window = _with_labels(view, caption, hull(rules), window, below)
    words, level = _grow(view, caption, others, window, below)
    if not words:
        return []
    box = hull([*(word.box for word in words), *level])
    upright = [rule for rule in view.upright if rule.down(box) > 0 and rule.across(box) > -2]
    found = [part for side in _side_by_side(Panel(words, level, upright)) for part in _stacked(side)]
    return [_trimmed(panel) for panel in found if panel.words]


def _distance(box: Rect, caption: Caption, below: bool) -> float:
    return box.y - caption.box.bottom if below else caption.box.top - box.y


def _nearest_rules(view: PageView, caption: Caption, window: Rect, below: bool) -> list[Rect]:
    """The rules that give the table its width: those near the caption, and those that overlap them."""
    size = caption.size
    rules = [rule for rule in view.level if rule.width > 5 * size and rule.across(window) > 0.3 * rule.width]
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
    if _SUBCAPTION.match(line.text) or box.width < min(0.6 * window.width, 20 * size):
        return False
    around = [rule for rule in rules if rule.across(box) > box.width - 1]
    framed = any(0 < box.y - rule.y < 3 * size for rule in around) and any(
        0 < rule.y - box.y < 3 * size for rule in around
    )
    # The lines of a paragraph have nothing beside them, and reach the margin that cells keep clear of.
    inset = (
        any(rule.left < box.left - 3 for rule in around)
        and len(around) > 1
        and min(r.y for r in around) < box.y < max(r.y for r in around)
        and box.width < 0.85 * window.width
    )
    return not (framed or inset) and not any(
        other is not line and other.box.down(box) > 0.5 * size for other in lines
    )


def _within(panel: Panel, box: Rect) -> Panel:
    def holds(other: Rect) -> bool:
        return box.left <= other.x < box.right and box.top <= other.y < box.bottom

    upright = [rule for rule in panel.upright if box.left <= rule.x < box.right and rule.down(box) > 0]
    return Panel([word for word in panel.words if holds(word.box)], list(filter(holds, panel.level)), upright)


def _side_by_side(panel: Panel) -> list[Panel]:
    """Cut where no rule crosses, if each side is ruled above and below and has its own labels."""
    box, size = panel.box, median(word.size for word in panel.words)
    spans: list[list[Rect]] = []
    for rule in sorted(panel.level):
        if not spans or rule.left > hull(spans[-1]).right + 0.4 * size:
            spans.append([])
        spans[-1].append(rule)
    frames = [hull(span) for span in spans]
    if len(frames) < 2 or any(frame.height < 2 * size or frame.width < 6 * size for frame in frames):
        return [panel]
    cuts = [box.left - 1, *((one.right + two.left) / 2 for one, two in pairwise(frames)), box.right + 1]
    sides = (_within(panel, Rect(left, box.top - 1, right, box.bottom + 1)) for left, right in pairwise(cuts))
    return [side for side in sides if side.words]


def full_rules(panel: Panel) -> list[Rect]:
    widest = max((rule.width for rule in panel.level), default=0)
    return [rule for rule in panel.level if rule.width > 0.6 * max(widest, panel.box.width / 2)]


def _stacked(panel: Panel) -> list[Panel]:
    """Cut where one frame ends and another begins, and at each subcaption."""
    box, size = panel.box, median(word.size for word in panel.words)
    lines = on_baselines(phrases(panel.words, 1.05))
    titles = [line[0] for line in lines if len(line) == 1 and _SUBCAPTION.match(line[0].text)]
    cuts = [title.box.y for title in titles]
    for upper, lower in pairwise(full_rules(panel)):
        between = [line for line in lines if upper.y < line[0].box.y < lower.y]
        other_width = abs(upper.left - lower.left) > size and abs(upper.right - lower.right) > size
        if (not between and lower.y - upper.y > 0.55 * size) or (
            other_width and len(between) < 2 and all(len(line) == 1 for line in between)
        ):
            cuts.append(upper.bottom + 0.1)
    rest = panel._replace(
        words=[word for word in panel.words if not any(t.first <= word.first <= t.last for t in titles)]
    )
    edges = [box.top - 1, *sorted(cuts), box.bottom + 1]
    parts = [_within(rest, Rect(box.left - 2, top, box.right + 2, bottom)) for top, bottom in pairwise(edges)]
    parts = [part for part in parts if part.words]
    above = bool(titles and parts) and titles[0].box.y < parts[0].box.y
    for position, part in enumerate(parts):
        own = [title.text for title in titles if (title.box.y < part.box.y) == above]
        parts[position] = part._replace(title=own[-above] if own else "")
    return parts


def _trimmed(panel: Panel) -> Panel:
    """Without what stands apart from the outer rules: footnotes, the next heading, a figure."""
    rules, box = full_rules(panel), panel.box
    if len(rules) < 2:
        return panel
    size = median(word.size for word in panel.words)
    top, bottom = rules[0].y, rules[-1].y
    lines = on_baselines(phrases(panel.words, 1.05))
    for line in (line for line in lines if line[0].box.y > rules[-1].y):
        if line[0].box.top - bottom > 0.9 * size or (len(line) == 1 and is_prose(line[0])):
            break
        bottom = hull(word.box for word in line).bottom
    for line in (line for line in reversed(lines) if line[0].box.y < rules[0].y):
        if top - line[0].box.bottom > 0.9 * size:
            break
        top = hull(word.box for word in line).top
    outside = tuple(joined(line).text for line in lines if not top < line[0].box.y < bottom)
    kept = _within(panel, Rect(box.left - 2, top - 1, box.right + 2, bottom + 1))
    return kept._replace(title=panel.title, outside=outside) if kept.words else panel
