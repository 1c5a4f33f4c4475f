"""Where a header ends and the rows begin, and where another header follows."""

from __future__ import annotations

from collections.abc import Sequence

from pacverify.audit.pdf.grid.pieces import is_number
from pacverify.audit.pdf.page.geometry import Rect
from pacverify.audit.pdf.page.words import Word
from pacverify.audit.pdf.regions.panels import Panel, full_rules

_MAX_HEADER = 6  # lines


def _is_data(line: Sequence[Word]) -> bool:
    numbers = sum(is_number(piece.text) for piece in line)
    return numbers > 0 and len(line) > 1 and (3 * numbers >= len(line) or is_number(line[-1].text))


def _ruled_between(upper: Sequence[Word], lower: Sequence[Word], rules: Sequence[Rect]) -> bool:
    return any(upper[0].baseline < rule.y < lower[0].baseline for rule in rules)


def header_length(lines: Sequence[Sequence[Word]], panel: Panel) -> int:
    rules = full_rules(panel)
    widest = max((rule.width for rule in rules), default=0)
    rules = [rule for rule in rules if rule.width > 0.85 * widest]
    ruled = [count for count in range(1, len(lines)) if _ruled_between(lines[count - 1], lines[count], rules)]
    first = next((count for count, line in enumerate(lines) if _is_data(line)), len(lines))
    if first > _MAX_HEADER or first == len(lines):  # a table of words
        return ruled[0] if ruled and ruled[0] <= _MAX_HEADER else 1
    if (
        first + 2 < len(lines)
        and first < 2
        and len(lines[first + 1]) > len(lines[first])
        and not any(is_number(piece.text) for piece in lines[first + 1])
    ):
        return first + 1 + header_length(lines[first + 1 :], panel)  # numbers that head groups of columns
    ruled = [count for count in ruled if any(len(line) > 1 for line in lines[:count])]
    above = [count for count in ruled if count <= first]
    if not above and ruled and first < ruled[0] <= first + 2 < len(lines):
        # Numbers above the first rule are headings, but a first line of numbers may be a transposed table's.
        words = sum(not is_number(piece.text) for piece in lines[first][1:])
        if (first or words or len(lines[0]) < max(map(len, lines))) and ruled[0] + 1 not in ruled:
            return ruled[0]
    count = first
    # A line that holds only a label or a section's name is the body's, and so is a row of words under a rule.
    while (
        count > 1
        and len(lines[count - 1]) == 1
        and count not in ruled
        and (above or lines[count - 1][0].box.left < lines[first][0].box.right)
    ):
        count -= 1
    if (
        above
        and count not in ruled
        and above[-1] < count
        and len(lines[above[-1] - 1]) >= len(lines[first]) - 1
    ):
        count = above[-1]
    if count - 1 in above and len(lines[count - 1]) == 1:
        count -= 1
    return count


def next_header(lines: Sequence[Sequence[Word]], start: int, panel: Panel) -> int:
    """Where a row of words stands over columns of numbers, and repeats a heading or is ruled off."""
    rules, known = full_rules(panel), {piece.text for line in lines[:start] for piece in line}
    ruled = {count for count in range(1, len(lines)) if _ruled_between(lines[count - 1], lines[count], rules)}
    for count in range(start + 1, len(lines) - 1):
        line = lines[count]
        data = [earlier for earlier in lines[start:count] if _is_data(earlier)]
        if (
            not data
            or any(is_number(piece.text) for piece in line)
            or not any(map(_is_data, lines[count + 1 : count + 4]))
        ):
            continue
        numbers = [piece.box for piece in data[-1] if is_number(piece.text)]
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
