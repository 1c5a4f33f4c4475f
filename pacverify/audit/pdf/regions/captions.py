"""Captions, and the stretch of the page's width that each may claim."""

from __future__ import annotations

import re
from itertools import takewhile
from typing import NamedTuple

from pacverify.audit.pdf.page.geometry import Rect, hull
from pacverify.audit.pdf.page.view import PageView
from pacverify.audit.pdf.page.words import Word, running_text

_TABLE = r"(?:T ?ABLE|Table|Tab\.|Tableau|Tabelle)"
# "Table 1 shows" and "Table 1, the" begin sentences. Small capitals may come with a gap after the T.
_START = re.compile(
    r"(?:(?:Supplementary|Supplemental|Appendix|Extended Data) )?"
    rf"(?P<kind>{_TABLE}|Figure|F ?IGURE|Fig\.|FIG\.|Algorithm) ?"
    r"(?P<number>(?:[A-Z][.-]?)?\d+(?:[.-]\d+)*[a-z]?|[IVXL]+)"
    r"(?P<stop> ?[:|—–]|\.(?!\d)|$| (?=[A-Z]|\([Cc]ont|[Cc]ontinued|- ))"
)
_MAX_LINES = 80
SUBCAPTION = re.compile(r"\(?[a-h]\) ")
MAY_HOLD_CAPTION = re.compile(rf"(?<![a-z,] )(?<!\(){_TABLE}\s*[A-Z\d]|{_TABLE}\s*[\w.]+\s?:")


class Caption(NamedTuple):
    label: str  # "Table 1"; empty for a figure or an algorithm
    text: str
    box: Rect
    size: float
    sure: bool = True  # with no colon, it may be a sentence of the prose


def is_prose(line: Word) -> bool:
    words = line.text.split()
    plain = sum(len(word) > 1 and word.strip(".,;:()“”").isalpha() for word in words)
    return plain >= 4 and 5 * plain >= 2 * len(words)


def captions(view: PageView) -> list[Caption]:
    found = []
    for position, line in enumerate(view.lines):
        match = _START.match(line.text)
        if not match or line.turn != view.turn:
            continue
        sure = ":" in match["stop"]
        if not sure and _is_inside_paragraph(view, position):
            continue
        lines = _paragraph(view, position, match.end() == len(line.text))
        text = running_text(lines)
        label = f"Table {match['number']}" if match["kind"].startswith("T") else ""
        box = hull(line.box for line in lines)
        found.append(Caption(label, text[match.end() :].strip(" :.-"), box, line.size, sure))
    return found


def _is_inside_paragraph(view: PageView, position: int) -> bool:
    if not position:
        return False
    before, line = view.lines[position - 1], view.lines[position]
    drop = line.baseline - before.baseline
    return abs(drop) < 0.5 * line.size or (0 < drop < 1.45 * line.size and len(before.text.split()) > 3)


def _paragraph(view: PageView, position: int, bare: bool) -> list[Word]:
    """The caption's lines. `bare` says that the first holds only the label."""
    lines = [view.lines[position]]
    following = view.lines[position + 1 : position + _MAX_LINES]
    while following:
        row = list(takewhile(lambda line: _is_level(line, following[0]), following))
        if not _continues(lines, row, view, bare and len(lines) == 1):
            break
        lines += row
        del following[: len(row)]
    return lines


def _is_level(line: Word, other: Word) -> bool:
    return abs(line.baseline - other.baseline) <= 0.6 * other.size


def _continues(lines: list[Word], row: list[Word], view: PageView, bare: bool) -> bool:
    box, span, last = hull(line.box for line in lines), hull(line.box for line in row), lines[-1]
    if _is_level(row[0], last):  # the rest of a line that has a wide gap
        return not _START.match(row[0].text) and 0 < span.left - last.box.right < 3 * last.size
    if not 0 < row[0].baseline - last.baseline < (1.9 if bare else 1.55) * last.size or span.across(box) < 0:
        return False
    if sum(line.box.width for line in row) < 0.85 * span.width:  # cells
        return False
    if SUBCAPTION.match(row[0].text) and not is_prose(row[0]):
        return False
    long = (
        rule for rule in view.level if rule.width > 8 * last.size and rule.across(span) > 0.9 * span.width
    )
    if any(last.baseline < rule.y < span.top for rule in long):
        return False
    above = hull(line.box for line in lines if _is_level(line, last))
    is_full = box.right - above.right < 5 * last.size and span.width < box.width + 2 * last.size
    return bare or (is_full and above.width > 12 * last.size)


def lane(view: PageView, caption: Caption, others: list[Caption]) -> Rect:
    """The page's width, cut by its gutter and by the prose and captions that stand beside this one."""
    left, right, box = view.paper.left, view.paper.right, caption.box
    reach = Rect(left, box.top - 2 * caption.size, right, box.bottom + 2 * caption.size)
    prose = [line.box for line in view.lines if is_prose(line) and line.box.width > 9 * line.size]
    for other in prose:
        # A row's label may be wordy too, but is not level with the caption.
        if other.down(box) > -0.4 * caption.size and other.across(box) < 0:
            left, right = (
                (max(left, other.right), right) if other.x < box.x else (left, min(right, other.left))
            )
    for other in (other.box for other in others):
        if other.down(reach) > -3 * caption.size and other.across(box) < 0:
            middle = (min(box.right, other.right) + max(box.left, other.left)) / 2
            left, right = (max(left, middle), right) if other.x < box.x else (left, min(right, middle))
    halves = [line for line in prose if not line.left < view.paper.x < line.right]
    if len(halves) > max(8, len(prose) / 2) and not box.left < view.paper.x < box.right:
        left, right = (
            (left, min(right, view.paper.x)) if box.x < view.paper.x else (max(left, view.paper.x), right)
        )
    return Rect(left, view.paper.top, right, view.paper.bottom)
