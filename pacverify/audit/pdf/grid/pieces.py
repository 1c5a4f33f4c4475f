"""The words of a table, joined into the contents of cells."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from pacverify.audit.pdf.page.fonts import UNKNOWN
from pacverify.audit.pdf.page.geometry import Rect, hull
from pacverify.audit.pdf.page.words import Word, joined, on_baselines

_THIN = 0.22  # ems; a thin space is narrower, and a space between words wider
_NUMBER = re.compile(
    r"[(\[<>≤≥≈∼~$\ufffd ]*[-+−–]? ?[.,]?\d"
    r"(?:[^A-Za-z]|(?<=[\d^ ])[eEx](?=[-+−\d ])|(?<=\^)[a-z])*(?: ?[A-Za-z]{1,2})?"
)
_DECIMAL = re.compile(r"[-+−]?\d*\.\d+%?")
_OPERATORS = ("×", "·", "±")
_STARTS_NUMBER = re.compile(r"[-+−–]?\.?\d")
_UNCLOSED = re.compile(r"[(\[][-−\d., ]*$")
_GOES_ON = re.compile(r"(?:[(\[,]|\d [+/])$")
_THOUSANDS = re.compile(r"(?:.*[^\d.,])?\d{1,3}(?: \d{3})*\|\d{3}(?!\d).*")
_DECIMALS = re.compile(r".*\.\d{3}(?: \d{3})*\|\d{1,4}(?![\d.]).*")
DEVIATION = re.compile(r"[(\[]? ?±.*|[(\[][-+−\d.,;% e]+[)\]]")


def is_number(text: str) -> bool:
    """Whether a cell begins with a number and holds no word.

    >>> [is_number(text) for text in ("0.1 ± 2e-3", "10^5", "12k", "01 err.", "Top-1")]
    [True, True, True, False, False]
    """
    return len(text) < 200 and bool(_NUMBER.fullmatch(text))


def pieces(words: Sequence[Word], level: Sequence[Rect], upright: Sequence[Rect]) -> list[Word]:
    lines = on_baselines(_unwrapped(_with_scripts(words)))
    space = _widest_space(lines)
    found: list[Word] = []
    for line in lines:
        start = len(found)
        for word in line:
            separator = _separator(found[-1], word, upright, space) if len(found) > start else None
            if separator is None:
                found.append(word)
            else:
                found[-1] = joined((found[-1], word), separator)
    small = [rule for rule in level if rule.width < 100]
    return [piece._replace(doubt=piece.doubt or _doubt(piece, small)) for piece in found]


def gap_between(left: Word, right: Word) -> float:
    """In ems."""
    return (right.box.left - left.box.right) / max(left.size, right.size)


def _widest_space(lines: Sequence[Sequence[Word]]) -> float:
    """The gap within a cell stays under that between columns, which neighbouring decimals show."""
    width = hull(word.box for line in lines for word in line).width
    for line in lines:
        numbers = sum(is_number(word.text) for word in line)
        is_row = len(line) / 2 < numbers > 1 and line[-1].box.right - line[0].box.left > 0.9 * width
        if is_row and all(gap_between(*pair) < 0.4 for pair in pairwise(line)):
            return _THIN  # the columns stand no more than a space apart
    pairs = (pair for line in lines for pair in pairwise(line))
    gaps = [gap_between(*pair) for pair in pairs if all(_DECIMAL.fullmatch(word.text) for word in pair)]
    return min(max(min(gaps) - 0.03, 0.3), 0.46 if min(gaps) < 0.9 else 0.62) if gaps else 0.46


def _unwrapped(words: Sequence[Word]) -> list[Word]:
    """Join a number that a narrow column has broken after its × or ±."""
    found: list[Word] = []
    for word in words:
        alone = len(found) > 1 and found[-1].text in _OPERATORS and found[-1].box.down(found[-2].box) > 0
        count = 2 if alone else 1
        start = joined(found[-count:]) if len(found) >= count else None
        if (
            start
            and start.text[-1] in _OPERATORS
            and is_number(start.text)
            and is_number(word.text)
            and start.box.across(word.box) > 0
            and 0.8 < (word.baseline - start.baseline) / word.size < 1.7
        ):
            found[-count:] = [joined((start, word))._replace(baseline=start.baseline)]
        else:
            found.append(word)
    return found


def _with_scripts(words: Sequence[Word]) -> list[Word]:
    """Attach the scripts that a thin space parts from their base."""
    found: list[Word] = []
    for word in words:
        last = found[-1] if found else None
        if (
            last
            and word.size < 0.9 * last.size
            and last.box.left < word.box.left < last.box.right + 0.36 * last.size
            and 0.08 < abs(last.baseline - word.baseline) / last.size < 0.6
        ):
            continued = re.search(r"[\^_±][^ ]*$", last.text) or DEVIATION.fullmatch(word.text)
            found[-1] = joined(
                (last, word), " " if continued else "^" if word.baseline < last.baseline else "_"
            )
        else:
            found.append(word)
    return found


def _separator(left: Word, right: Word, upright: Sequence[Rect], space: float) -> str | None:
    """What joins two neighbours in one cell, or None if they are in two."""
    gap = gap_between(left, right)
    if gap > 1.6 or left.turn != right.turn:
        return None
    if any(
        left.box.right - 1 < rule.x < right.box.left + 1 and rule.top < left.box.y < rule.bottom
        for rule in upright
    ):
        return None
    if left.text.endswith("±") or (right.text.startswith("±") and is_number(left.text)):
        return " "
    if is_number(left.text) and (
        right.text.startswith(("×10", "·10")) or (left.text[-1] in "×·" and right.text.startswith("10^"))
    ):
        return " "
    if gap < (1 if _UNCLOSED.search(left.text) else 0.46) and _GOES_ON.search(left.text):
        return " "
    if left.text[-1].isdigit() and _STARTS_NUMBER.match(right.text) and is_number(left.text):
        pair = f"{left.text}|{right.text}"
        grouped = (gap < (0.36 if space > _THIN else _THIN) and _THOUSANDS.fullmatch(pair)) or (
            gap < _THIN and _DECIMALS.fullmatch(pair)
        )
        return "" if gap < 0.1 else " " if grouped or (gap < 0.36 and right.size < 0.9 * left.size) else None
    if is_number(left.text) and is_number(right.text):
        return " " if gap < (0.36 if _STARTS_NUMBER.match(right.text) else min(space, 0.46)) else None
    if left.text in ("-", "−", "–") and is_number(right.text) and gap < 0.3:
        return ""
    if is_number(left.text) or is_number(right.text):
        space = min(space, 0.46)
    elif left.text[-1] in ".:":  # TeX takes it for a sentence's end
        space = 0.62
    return "" if gap < 0.1 else " " if gap < space else None


def _doubt(piece: Word, rules: Sequence[Rect]) -> str:
    if not any(map(str.isdigit, piece.text)):
        return ""
    if piece.text[-1] in _OPERATORS[1:] or piece.text.endswith(" ×"):
        return "the rest of the number is missing"
    if UNKNOWN in piece.text:
        return "the PDF does not say what one of its characters is"
    for rule in rules if is_number(piece.text) else ():
        over = 0.7 < (piece.baseline - rule.y) / piece.size < 0.92 and "√" not in piece.text
        if over and rule.width - 1 < rule.across(piece.box) < 0.8 * piece.box.width:
            return "a line stands over some of its digits"
        if (
            0.12 < (piece.baseline - rule.y) / piece.size < 0.55
            and rule.width < piece.box.width + 2 * piece.size
        ):
            if rule.across(piece.box) > 0.7 * piece.box.width:
                return "it is struck through"
            if -1 < piece.box.left - rule.right < 0.3 * piece.size and rule.width < piece.size:
                return "a line before it may be a minus sign"
    return ""
