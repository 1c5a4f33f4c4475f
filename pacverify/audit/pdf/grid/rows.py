"""Which lines are rows, and which belong to a cell of several lines or name a section."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from pacverify.audit.pdf.grid.pieces import DEVIATION, is_number
from pacverify.audit.pdf.page.words import Word, joined, on_baselines
from pacverify.audit.pdf.regions.panels import Panel


def with_deviations(lines: list[list[Word]]) -> list[list[Word]]:
    """Move a line of deviations, such as (0.01), up into the numbers that it stands under."""
    found: list[list[Word]] = []
    for line in _with_own_deviations(lines):
        above = found[-1] if found else []
        # A deviation stands under a number, and the rest of a label under a label.
        kinds = [bool(DEVIATION.fullmatch(piece.text)) for piece in line]
        owners = [
            [
                index
                for index, upper in enumerate(above)
                if upper.box.across(piece.box) > 0 and is_number(upper.text) == kind
            ]
            for piece, kind in zip(line, kinds, strict=True)
        ]
        only_deviations = any(kinds) and all(
            kind or not is_number(piece.text) for piece, kind in zip(line, kinds, strict=True)
        )
        fits = all(len(own) == 1 and not DEVIATION.search(above[own[0]].text) for own in owners)
        if only_deviations and fits:
            for piece, (index,) in zip(line, owners, strict=True):
                both = joined((above[index], piece))
                above[index] = both._replace(baseline=above[index].baseline, size=above[index].size)
        else:
            found.append(list(line))
    return found


def _with_own_deviations(lines: list[list[Word]]) -> list[list[Word]]:
    """Join a number with the deviation on its cell's second line. The row's baseline may lie between."""
    found: list[Word] = []
    for piece in sorted((piece for line in lines for piece in line), key=lambda piece: piece.first):
        upper = found[-1] if found else piece
        is_under = (
            upper.box.across(piece.box) > 0 and 0.5 < (piece.baseline - upper.baseline) / upper.size < 1.9
        )
        if (
            is_under
            and DEVIATION.fullmatch(piece.text)
            and is_number(upper.text)
            and not DEVIATION.fullmatch(upper.text)
        ):
            middle = (upper.baseline + piece.baseline) / 2
            is_centred = any(abs(line[0].baseline - middle) < 0.2 * upper.size for line in lines)
            found[-1] = joined((upper, piece))._replace(
                baseline=middle if is_centred else upper.baseline, size=upper.size
            )
        else:
            found.append(piece)
    return on_baselines(found)


def row_lines(lines: list[list[Word]]) -> list[list[Word]]:
    """The lines that are rows: the fullest first, and then none that is squeezed between two."""
    rows: list[list[Word]] = []
    for line in sorted(lines, key=lambda line: (-sum(is_number(piece.text) for piece in line), -len(line))):
        if len(line) < 2 and not is_number(line[0].text):
            continue
        if any(_is_wrapped(line, row) for row in rows):
            continue
        size = min(piece.size for piece in line)
        near = [row for row in rows if abs(row[0].baseline - line[0].baseline) < 1.02 * size]
        shares = any(piece.box.across(other.box) > 0 for row in near for other in row for piece in line)
        squeezed = any(abs(row[0].baseline - line[0].baseline) < 0.7 * size for row in near)
        if not near or (shares and not squeezed):
            rows.append(line)
    return sorted(rows, key=lambda row: row[0].baseline)


def _is_wrapped(line: list[Word], row: list[Word]) -> bool:
    """Whether a line goes on with a row's wordy cells, so that the file has it in the row's midst."""
    first, last = min(piece.first for piece in row), max(piece.first for piece in row)
    wordy = 2 * sum(is_number(piece.text) for piece in line) < len(line) < len(row)
    return wordy and line[0].baseline > row[0].baseline and all(first < piece.first < last for piece in line)


def has_own_line(cell: Word, baselines: Sequence[float]) -> bool:
    return not any(
        cell.box.top - 0.3 * cell.size < baseline < cell.box.bottom + 0.84 * cell.size
        for baseline in baselines
    )


def is_beside_rows(cell: Word, rows: Sequence[Sequence[Word]], panel: Panel) -> bool:
    """Whether this is a label between widely spaced rows, which leave its column free."""
    above = [row for row in rows if row[0].baseline < cell.baseline][-1:]
    below = [row for row in rows if row[0].baseline > cell.baseline][:1]
    if (
        not above
        or not below
        or any(p.box.left < cell.box.right for p in (*above[0], *below[0]) if p.box.across(cell.box) > 0)
    ):
        return False
    ruled = any(
        above[0][0].baseline < rule.y < below[0][0].baseline and rule.across(cell.box) > 0
        for rule in panel.level
    )
    return not ruled and cell.first < above[0][-1].first


def stacked_cells(cells: list[Word], baselines: Sequence[float], panel: Panel) -> list[Word]:
    """Join the lines of a cell, which follow each other in the file with no other cell between."""
    cells = sorted(cells, key=lambda cell: cell.first)

    def is_under(upper: Word, lower: Word) -> bool:
        if not (0 < lower.baseline - upper.baseline < 1.7 * upper.size and upper.box.across(lower.box) > 0):
            return False
        return not any(
            upper.baseline < rule.y < lower.baseline and rule.across(upper.box) > 0 for rule in panel.level
        )

    numbers = [pair for pair in pairwise(cells) if is_number(pair[0].text) and is_number(pair[1].text)]
    if 2 * sum(is_under(*pair) for pair in numbers) > len(numbers):  # the file goes column by column
        return cells
    stacks = [cells[:1]]
    for upper, lower in pairwise(cells):
        if is_under(upper, lower) and not (is_number(upper.text) and is_number(lower.text)):
            stacks[-1].append(lower)
        else:
            stacks.append([lower])
    found = []
    for stack in stacks:
        covered = [y for y in baselines if stack[0].box.top < y < stack[-1].box.bottom]
        centred = (
            covered
            and abs(covered[0] + covered[-1] - stack[0].baseline - stack[-1].baseline) < 0.7 * stack[0].size
        )
        while len(stack) > 1 and not centred and has_own_line(stack[0], baselines):
            found.append(stack.pop(0))  # a section's name, above the label of its first row
        found.append(joined(stack)._replace(baseline=stack[0].baseline))
    return found
