"""One heading for each column, from a header of several lines."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby, pairwise

from pacverify.audit.pdf.grid.columns import columns_under
from pacverify.audit.pdf.grid.pieces import gap_between
from pacverify.audit.pdf.page.geometry import Rect
from pacverify.audit.pdf.page.words import Word, joined
from pacverify.audit.pdf.regions.panels import Panel


def header_rows(lines: Sequence[Sequence[Word]], columns: Sequence[Rect], panel: Panel) -> list[list[str]]:
    """A row of cells for each line, in which a heading is repeated over every column that it spans."""
    rows: list[list[str]] = []
    headed: set[int] = set()
    for line in reversed(lines):
        row = [""] * len(columns)
        line = [part for piece in line for part in (_parted(piece, columns, panel) if not rows else [piece])]
        for piece in line:
            for column in () if piece.text == "&" else _span(piece, line, columns, panel, headed):
                row[column] = f"{row[column]} {piece.text}".strip()
        headed |= {column for column, text in enumerate(row) if text}
        rows.insert(0, row)
    return rows


def headings(rows: Sequence[Sequence[str]], width: int) -> tuple[str, ...]:
    return tuple(" ".join(row[column] for row in rows if row[column]) for column in range(width))


def _parted(piece: Word, columns: Sequence[Rect], panel: Panel) -> list[Word]:
    """The headings of a tight table, which stand little more than a space apart."""
    words = [word for word in panel.words if piece.first <= word.first <= piece.last]
    groups = groupby(words, lambda word: max(columns, key=word.box.across))
    parts = [(joined(list(group)), column) for column, group in groups]
    aligned = all(
        min(abs(part.box.x - column.x), abs(part.box.left - column.left), abs(part.box.right - column.right))
        < 0.15 * part.size
        for part, column in parts
    )
    apart = all(gap_between(left, right) > 0.37 for (left, _), (right, _) in pairwise(parts))
    return [part for part, _ in parts] if len(parts) > 1 and aligned and apart else [piece]


def _span(
    piece: Word, line: Sequence[Word], columns: Sequence[Rect], panel: Panel, headed: set[int]
) -> list[int]:
    box, size = piece.box, piece.size
    others = [other.box for other in line if other is not piece]
    under = columns_under(box, columns)

    def between(left: float, right: float) -> list[int]:
        return [index for index, column in enumerate(columns) if left < column.x < right]

    walls = [rule.x for rule in panel.upright if rule.top < box.y < rule.bottom]
    left = max((x for x in walls if x < box.x), default=panel.box.left - 1)
    right = min((x for x in walls if x > box.x), default=panel.box.right + 1)
    free = between(left, right) or under
    alone = not any(left < other.x < right for other in others)
    for rule in panel.level:
        is_own = 0 < rule.y - piece.baseline < 1.1 * size and rule.left < box.x < rule.right
        if (
            is_own
            and rule.width < 0.95 * panel.box.width
            and not any(rule.across(other) > 0 for other in others)
        ):
            return [index for index in between(rule.left, rule.right) if index in free] or under
    if alone and (walls or headed) and abs((left + right) / 2 - box.x) < size:
        return free
    taken = {index for other in others for index in columns_under(other, columns)}
    if not headed & set(under):
        return under if len(under) == 1 else [index for index in under if index not in taken] or under
    return _centred(box, size, columns, [index for index in free if index in headed - taken], others) or under


def _centred(
    box: Rect, size: float, columns: Sequence[Rect], free: list[int], others: list[Rect]
) -> list[int]:
    """The widest run of free columns that a heading is centred over, with none nearer to another."""
    runs = [
        list(range(first, last + 1))
        for place, first in enumerate(free)
        for count, last in enumerate(free[place:])
        if last - first == count and abs((columns[first].left + columns[last].right) / 2 - box.x) < 0.9 * size
    ]
    fair = [
        run
        for run in runs
        if all(
            abs(columns[end].x - box.x) < 1.5 * abs(columns[end].x - other.x)
            for end in (run[0], run[-1])
            for other in others
        )
    ]
    return max(fair, key=len, default=[])
