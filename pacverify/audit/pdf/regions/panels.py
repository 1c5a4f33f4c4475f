"""A table's region, cut into its panels and what merely stands next to them."""

from __future__ import annotations

from itertools import pairwise
from statistics import median
from typing import NamedTuple

from pacverify.audit.pdf.page.geometry import Rect, hull
from pacverify.audit.pdf.page.words import Word, on_baselines, phrases
from pacverify.audit.pdf.regions.captions import SUBCAPTION, is_prose


class Panel(NamedTuple):
    words: list[Word]
    level: list[Rect]
    upright: list[Rect]
    title: str = ""  # its own caption, such as "(a) MNIST"

    @property
    def box(self) -> Rect:
        return hull([*(word.box for word in self.words), *self.level])

    @property
    def size(self) -> float:
        return median(word.size for word in self.words)


def panels(region: Panel) -> list[Panel]:
    sides = _side_by_side(region)
    if len(sides) > 1:
        return [panel for side in sides for panel in panels(side)]
    parts = _stacked(region)
    if len(parts) == 1 and len(parts[0].words) == len(region.words):
        return [region]
    return [panel._replace(title=panel.title or part.title) for part in parts for panel in panels(part)]


def _within(panel: Panel, box: Rect) -> Panel:
    def holds(other: Rect) -> bool:
        return box.left <= other.x < box.right and box.top <= other.y < box.bottom

    upright = [rule for rule in panel.upright if box.left <= rule.x < box.right and rule.down(box) > 0]
    return Panel([word for word in panel.words if holds(word.box)], list(filter(holds, panel.level)), upright)


def _side_by_side(panel: Panel) -> list[Panel]:
    """Cut where no rule crosses, if each side is ruled above and below and has its own labels."""
    box, size = panel.box, panel.size
    spans: list[list[Rect]] = []
    for rule in sorted(panel.level):
        if not spans or rule.left > hull(spans[-1]).right + 0.4 * size:
            spans.append([])
        spans[-1].append(rule)
    frames = [hull(span) for span in spans]
    if len(frames) < 2 or any(frame.height < 2 * size or frame.width < 2.5 * size for frame in frames):
        return [panel]
    cuts = [box.left - 1, *((one.right + two.left) / 2 for one, two in pairwise(frames)), box.right + 1]
    sides = (_within(panel, Rect(left, box.top - 1, right, box.bottom + 1)) for left, right in pairwise(cuts))
    return [side for side in sides if side.words]


def full_rules(panel: Panel) -> list[Rect]:
    widest = max((rule.width for rule in panel.level), default=0)
    return [rule for rule in panel.level if rule.width > 0.6 * max(widest, panel.box.width / 2)]


def _stacked(panel: Panel) -> list[Panel]:
    """Cut at each subcaption, where one frame ends and another begins, and around the outer rules."""
    box, lines = panel.box, on_baselines(phrases(panel.words, 1.05))
    titles = [line[0] for line in lines if len(line) == 1 and SUBCAPTION.match(line[0].text)]
    cuts = [title.box.y for title in titles] or _between_frames(panel, lines) or _around_frame(panel, lines)
    cuts = cuts or _at_other_type(panel, lines)
    words = [word for word in panel.words if not any(t.first <= word.first <= t.last for t in titles)]
    edges = pairwise([box.top - 1, *sorted(cuts), box.bottom + 1])
    parts = [
        _within(panel._replace(words=words), Rect(box.left - 2, top, box.right + 2, bottom))
        for top, bottom in edges
    ]
    parts = [part for part in parts if part.words]
    above = bool(titles and parts) and titles[0].box.y < parts[0].box.y
    for position, part in enumerate(parts):
        own = [title.text for title in titles if (title.box.y < part.box.y) == above]
        parts[position] = part._replace(title=own[-above] if own else "")
    return parts


def _between_frames(panel: Panel, lines: list[list[Word]]) -> list[float]:
    cuts, size = [], panel.size
    for upper, lower in pairwise(full_rules(panel)):
        between = [line for line in lines if upper.y < line[0].box.y < lower.y]
        other_width = abs(upper.left - lower.left) > size and abs(upper.right - lower.right) > size
        apart = not between or (other_width and len(between) == len(between[0]) == 1)
        walled = any(rule.top < upper.bottom + 1 and rule.bottom > lower.top - 1 for rule in panel.upright)
        if apart and not walled and lower.y - upper.y > 0.55 * size:
            cuts.append(upper.bottom + 0.1)
    return [cut for cut in cuts if lines[0][0].box.y < cut < lines[-1][0].box.y]


def _around_frame(panel: Panel, lines: list[list[Word]]) -> list[float]:
    """Cut off what stands apart from the outer rules: footnotes, the next heading, a figure."""
    rules, size, cuts = full_rules(panel), panel.size, []
    if len(rules) < 2 or not any(rules[0].y < line[0].box.y < rules[-1].y for line in lines):
        return []
    top, bottom = rules[0].y, rules[-1].y
    closed = sum(top < line[0].box.y < bottom for line in lines) > 1  # or else they frame only the header
    for line in (line for line in lines if line[0].box.y > rules[-1].y):
        if line[0].box.top - bottom > (0.9 if closed else 1.8) * size or (
            closed and (line[0].size > 1.15 * size or (len(line) == 1 and is_prose(line[0])))
        ):
            cuts.append(bottom + 0.5)
            break
        bottom = hull(word.box for word in line).bottom
    for line in (line for line in reversed(lines) if line[0].box.y < rules[0].y):
        if top - line[0].box.bottom > 0.9 * size:
            cuts.append(top - 0.5)
            break
        top = hull(word.box for word in line).top
    return cuts


def _at_other_type(panel: Panel, lines: list[list[Word]]) -> list[float]:
    """Cut where a blank line is followed by type of another size, such as a plot's."""
    cuts = []
    for upper, lower in pairwise(lines):
        small, large = sorted(median(word.size for word in line) for line in (upper, lower))
        top, bottom = hull(word.box for word in upper).bottom, hull(word.box for word in lower).top
        if small < 0.78 * large and bottom - top > 1.2 * large:
            cuts.append(top + 0.8 * large)
    return cuts
