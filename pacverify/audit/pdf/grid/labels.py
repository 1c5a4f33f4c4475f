"""Which rows a cell belongs to, where a column has fewer cells than the table has rows."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from pacverify.audit.pdf.grid.pieces import is_number
from pacverify.audit.pdf.page.words import Word, joined

_UNSURE = "it is not clear which rows it belongs to"


def middle(cell: Word) -> float:
    """The baseline that a cell of one line would have in its place."""
    return cell.box.y + 0.27 * cell.size if cell.box.height > 1.5 * cell.size else cell.baseline


def spread(
    cells: Sequence[Word], rows: Sequence[float], ends: Sequence[int], is_label: bool, ruled: bool
) -> list[list[Word]]:
    """The cells of each row, in one column between two rules.

    `rows` are the baselines, and `ends` the places in the file where the rows end. In a
    column of labels, a cell stands for the empty ones around it. `ruled` says that a rule ends the stretch.
    """
    if is_label and len(cells) < len(rows):
        cells = _with_remarks(cells)
    found: list[list[Word]] = [[] for _ in rows]
    nearest = [_row_of(cell, rows) for cell in cells]
    level = all(_is_level(cell, rows[row]) for cell, row in zip(cells, nearest, strict=True))
    for cell, row in zip(cells, nearest, strict=True):
        found[row].append(cell)
    # A cell that is written before the rows above it was set to span them.
    early = any(row and cell.first < ends[row - 1] for cell, row in zip(cells, nearest, strict=True))
    if not cells or (level and (all(found) or not (is_label or early))):
        return found
    if spans := _centred(cells, rows):
        return [[cell] for cell, count in zip(cells, spans, strict=True) for _ in range(count)]
    if level and found[0] and not early:
        for row in range(1, len(rows)):
            found[row] = found[row] or found[row - 1]
        return found
    if ruled and len(cells) == 1 and (early or not level or 0 < nearest[0] < len(rows) - 1):
        return [[cells[0]] for _ in rows]
    in_one_go = len(cells) > 1 and all(
        0 < abs(one.first - other.last) < 5
        for other, one in pairwise(sorted(cells, key=lambda cell: cell.first))
    )
    if ruled and is_label and (in_one_go or (level and _is_one_label(cells, nearest, len(rows)))):
        return [[joined(cells)] for _ in rows]
    if level and not early:
        return found
    return _by_order(cells, rows, ends) or [
        [cell if _is_level(cell, baseline) and not early else cell._replace(doubt=_UNSURE) for cell in own]
        for own, baseline in zip(found, rows, strict=True)
    ]


def _with_remarks(cells: Sequence[Word]) -> list[Word]:
    """Join each label with a remark in brackets that is typed in the row below it."""
    found: list[Word] = []
    for cell in cells:
        if (
            found
            and cell.text[0] == "(" != found[-1].text[0]
            and cell.box.top - found[-1].box.bottom < cell.size
        ):
            found[-1] = joined((found[-1], cell))._replace(baseline=found[-1].baseline)
        else:
            found.append(cell)
    return found


def _row_of(cell: Word, rows: Sequence[float]) -> int:
    """A cell of several lines is level with its row at its first line, or else at its middle."""
    first_line = cell.box.top + 0.72 * cell.size
    covered = [row for row, baseline in enumerate(rows) if cell.box.top < baseline < cell.box.bottom]
    if (
        covered
        and (len(covered) == 1 or covered[0] == 0)
        and abs(rows[covered[0]] - first_line) < 0.3 * cell.size
    ):
        return covered[0]
    return min(range(len(rows)), key=lambda row: abs(rows[row] - middle(cell)))


def _is_level(cell: Word, baseline: float) -> bool:
    places = (cell.box.top + 0.72 * cell.size, middle(cell), cell.baseline)
    return any(abs(place - baseline) < 0.35 * cell.size for place in places)


def _centred(cells: Sequence[Word], rows: Sequence[float]) -> list[int]:
    """How many rows each cell spans, if that leaves each centred and no row over."""
    counts, start = [], 0
    for cell in cells:
        misses = [abs((rows[start] + last) / 2 - middle(cell)) for last in rows[start:]]
        if not misses or min(misses) > 0.45 * cell.size:
            return []
        counts.append(misses.index(min(misses)) + 1)
        start += counts[-1]
    return counts if start == len(rows) else []


def _is_one_label(cells: Sequence[Word], nearest: Sequence[int], count: int) -> bool:
    """Whether the cells are one label, typed a word to a row in the middle of its rows."""
    adjacent = all(lower - upper == 1 for upper, lower in pairwise(nearest))
    return (
        adjacent
        and 0 < nearest[0] <= nearest[-1] < count - 1
        and not any(is_number(cell.text) for cell in cells)
    )


def _by_order(cells: Sequence[Word], rows: Sequence[float], ends: Sequence[int]) -> list[list[Word]]:
    """Each cell over the rows from the one that it is written in, if it stands in the midst of those."""
    firsts = [sum(end < cell.first for end in ends) for cell in cells]
    found: list[list[Word]] = []
    for cell, (first, end) in zip(cells, pairwise([*firsts, len(rows)]), strict=True):
        if (
            first != len(found)
            or end <= first
            or abs((rows[first] + rows[end - 1]) / 2 - middle(cell)) > 1.5 * cell.size
        ):
            return []
        found += [[cell] for _ in range(end - first)]
    return found
