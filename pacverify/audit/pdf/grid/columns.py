"""The columns that the rows of a table share."""

from __future__ import annotations

from collections.abc import Sequence

from pacverify.audit.pdf.grid.pieces import is_number
from pacverify.audit.pdf.page.geometry import Rect, hull
from pacverify.audit.pdf.page.words import Word


def find_columns(rows: Sequence[Sequence[Word]], upright: Sequence[Rect]) -> list[Rect]:
    """Grow columns from the fullest rows and narrowest pieces, so that none which spans two joins them."""
    columns: list[tuple[Rect, set[int]]] = []  # each with the rows that it is filled in
    placed = [(piece, number) for number, row in enumerate(rows) for piece in row]
    for piece, number in sorted(
        placed, key=lambda pair: (not is_number(pair[0].text), -len(rows[pair[1]]), pair[0].box.width)
    ):
        touched = [column for column in columns if column[0].across(piece.box) > 0]
        filled = set[int]().union(*(numbers for _, numbers in touched))
        box = hull([piece.box, *(box for box, _ in touched)])
        apart = sum(len(numbers) for _, numbers in touched) > len(filled)
        ruled = any(piece.box.left < rule.x < piece.box.right for rule in upright)
        if not (apart or (ruled and touched)):
            columns = [column for column in columns if column not in touched] + [(box, filled | {number})]
    return _without_splinters(sorted(box for box, _ in columns), rows, upright)


def _without_splinters(
    columns: list[Rect], rows: Sequence[Sequence[Word]], upright: Sequence[Rect]
) -> list[Rect]:
    """Join neighbours that more rows run across than keep apart, as a wide space in one label makes."""
    merged = columns[:1]
    for column in columns[1:]:
        left, across, apart = merged[-1], 0, 0
        for row in rows:
            sides = [(piece.box.across(left) > 0, piece.box.across(column) > 0) for piece in row]
            across += (True, True) in sides
            apart += (True, False) in sides and (False, True) in sides
        if across > apart and not any(left.right < rule.x < column.left for rule in upright):
            merged[-1] = hull((left, column))
        else:
            merged.append(column)
    return merged


def columns_under(box: Rect, columns: Sequence[Rect]) -> list[int]:
    """The columns that a box overlaps, or else the nearest."""
    under = [index for index, column in enumerate(columns) if column.across(box) > 0]
    return under or [max(range(len(columns)), key=lambda index: columns[index].across(box))]
