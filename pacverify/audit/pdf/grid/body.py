"""Where a header ends and the rows begin, and where another header follows."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from pacverify.audit.pdf.grid.pieces import is_number
from pacverify.audit.pdf.page.geometry import Rect
from pacverify.audit.pdf.page.words import Word
from pacverify.audit.pdf.regions.panels import Panel, full_rules

_MAX_HEADER = 6  # lines


def _is_data(line: Sequence[Word]) -> bool:
    numbers = sum(is_number(piece.text) for piece in line)
    return numbers > 0 and len(line) > 1 and (3 * numbers >= len(line) or is_number(line[-1].text))


def _has_numbers(line: Sequence[Word]) -> bool:
    return any(is_number(piece.text) for piece in line)


def _under_rules(lines: Sequence[Sequence[Word]], rules: Sequence[Rect]) -> list[int]:
    """The lines, other than the first, that have a rule above them."""
    pairs = enumerate(pairwise(line[0].baseline for line in lines), 1)
    return [count for count, (upper, lower) in pairs if any(upper < rule.y < lower for rule in rules)]


def header_length(lines: Sequence[Sequence[Word]], panel: Panel) -> int:
    rules = full_rules(panel)
    widest = max((rule.width for rule in rules), default=0)
    ruled = _under_rules(lines, [rule for rule in rules if rule.width > 0.85 * widest])
    first = next((count for count, line in enumerate(lines) if _is_data(line)), len(lines))
    if first > _MAX_HEADER or first == len(lines):  # a table of words
        return ruled[0] if ruled and ruled[0] <= _MAX_HEADER else 1
    rest = lines[first + 1 :]
    if first < 2 <= len(rest) and len(rest[0]) > len(lines[first]) and not _has_numbers(rest[0]):
        return first + 1 + header_length(rest, panel)  # numbers that head groups of columns
    ruled = [count for count in ruled if any(len(line) > 1 for line in lines[:count])]
    is_ruled_off = ruled and first < ruled[0] <= first + 2 < len(lines) and ruled[0] + 1 not in ruled
    return ruled[0] if is_ruled_off and _may_head(lines, first) else _before_data(lines, first, ruled)


def _may_head(lines: Sequence[Sequence[Word]], first: int) -> bool:
    """Whether the first line of numbers may be headings: not under a full header, nor a whole top row."""
    line = lines[first]
    if first:
        return not 2 < len(lines[first - 1]) <= len(line) <= len(lines[first - 1]) + 1 or is_number(
            line[0].text
        )
    return len(line) < max(map(len, lines)) or not all(is_number(piece.text) for piece in line[1:])


def _before_data(lines: Sequence[Sequence[Word]], first: int, ruled: list[int]) -> int:
    """The lines above the first numbers, without a label, a section's name or a row of words."""
    above, count = [rule for rule in ruled if rule <= first], first
    while count > 1 and count not in ruled and len(lines[count - 1]) == 1:
        if not above and lines[count - 1][0].box.left > lines[first][0].box.right:
            break
        count -= 1
    if above and above[-1] < count and len(lines[above[-1] - 1]) >= len(lines[first]) - 1:
        count = above[-1]
    return count - (count - 1 in above and len(lines[count - 1]) == 1)


def next_header(lines: Sequence[Sequence[Word]], start: int, panel: Panel) -> int:
    """Where a row of words stands over columns of numbers, and repeats a heading or is ruled off."""
    known = {piece.text for line in lines[:start] for piece in line}
    ruled, is_data = set(_under_rules(lines, full_rules(panel))), list(map(_is_data, lines))
    for count in range(start + 1, len(lines) - 1):
        line = lines[count]
        if _has_numbers(line) or not any(is_data[start:count]) or not any(is_data[count + 1 : count + 4]):
            continue
        above = next(lines[row] for row in reversed(range(count)) if is_data[row])
        numbers = [piece.box for piece in above if is_number(piece.text)]
        over = [
            p for p in line if any(map(str.isalpha, p.text)) and any(p.box.across(box) > 0 for box in numbers)
        ]
        set_off = count in ruled and {count + 1, count + 2} & ruled and len(ruled) < 0.7 * len(lines)
        repeats = sum(piece.text in known for piece in over) > 1 or (over and line[0].text in known)
        if repeats or (set_off and len({piece.text for piece in over}) > 1):
            while count - 1 > start and _heads(lines[count - 2], lines[count - 1], lines[count]):
                count -= 1
            return count
    return len(lines)


def _heads(above: Sequence[Word], line: Sequence[Word], below: Sequence[Word]) -> bool:
    """Whether a line holds only words, and goes with what is below it."""
    nearer = below[0].baseline + above[0].baseline - 2 * line[0].baseline < 0.5 * line[0].size
    return nearer and all(any(map(str.isalpha, piece.text)) and not is_number(piece.text) for piece in line)
