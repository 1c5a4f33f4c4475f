"""Each cell in its column, and in the rows that it stands for."""

from __future__ import annotations

import sys
from bisect import bisect
from itertools import groupby

from pacverify.audit.pdf.grid.columns import columns_under
from pacverify.audit.pdf.grid.labels import spread
from pacverify.audit.pdf.grid.pieces import DEVIATION, is_number
from pacverify.audit.pdf.page.geometry import Rect
from pacverify.audit.pdf.page.words import Word, joined
from pacverify.audit.pdf.regions.panels import Panel

_SPANS = "it spans several columns"
_CROWDED = "it holds several numbers, which may belong to other rows or columns"


def placed_cells(
    cells: list[Word],
    columns: list[Rect],
    rows: list[list[Word]],
    baselines: list[float],
    titles: list[Word],
    panel: Panel,
) -> list[list[Word | None]]:
    own: list[list[Word]] = [[] for _ in columns]
    for cell in sorted(cells, key=lambda cell: (round(cell.box.y), cell.box.left)):
        under = columns_under(cell.box, columns)
        own[under[0]].append(cell._replace(doubt=_SPANS) if len(under) > 1 and is_number(cell.text) else cell)
    full = [len(column) >= len(rows) for column in own]
    wordy = [2 * sum(is_number(cell.text) for cell in column) < len(column) for column in own]
    table: list[list[Word | None]] = [[] for _ in rows]
    for index, column in enumerate(columns):
        is_label = not any(full[:index]) and (
            any(wordy[index + 1 : index + 3]) or (not index and (wordy[0] or full[1]))
        )
        cuts = [
            rule.y
            for rule in panel.level
            if rule.left < column.x < rule.right and rule.width > column.width + 2
        ]
        cuts = sorted(cuts + [title.baseline for title in titles])
        bands = [
            (band, list(group))
            for band, group in groupby(range(len(rows)), [bisect(cuts, y) for y in baselines].__getitem__)
        ]
        ends = _row_ends(rows, column)
        members: dict[int, list[Word]] = {band: [] for band, _ in bands}
        for cell in own[index]:
            band = bisect(cuts, cell.box.y)
            members[min(members, key=lambda other: abs(other - band))].append(cell)
        for band, numbers in bands:
            ruled = len(bands) > 1 or not index
            found = spread(
                members[band],
                [baselines[row] for row in numbers],
                [ends[row] for row in numbers],
                is_label,
                ruled,
            )
            for row, parts in zip(numbers, found, strict=True):
                table[row].append(_cell(parts))
    return table


def _row_ends(rows: list[list[Word]], column: Rect) -> list[int]:
    """For each row, a place in the file after its cell in this column, and before the next row's."""
    others = [[piece for piece in row if piece.box.across(column) <= 0] or row for row in rows]
    ends = [max(piece.first for piece in row) for row in others]
    if any(piece.box.left > column.right for row in others for piece in row):
        return ends
    return [*ends[1:], sys.maxsize]


def _cell(parts: list[Word]) -> Word | None:
    if len(parts) < 2:
        return parts[0] if parts else None
    cell = joined(parts)
    crowded = is_number(parts[0].text) and not all(DEVIATION.fullmatch(part.text) for part in parts[1:])
    return cell._replace(doubt=_CROWDED) if crowded else cell
