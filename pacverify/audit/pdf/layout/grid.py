"""A panel as a header and rows of cells."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from pacverify.audit.pdf.layout.captions import is_prose
from pacverify.audit.pdf.layout.columns import columns_under, find_columns
from pacverify.audit.pdf.layout.header import header_rows, headings
from pacverify.audit.pdf.layout.labels import spread
from pacverify.audit.pdf.layout.panels import Panel, full_rules
from pacverify.audit.pdf.layout.pieces import DEVIATION, is_number, pieces
from pacverify.audit.pdf.page.geometry import Rect, hull
from pacverify.audit.pdf.page.words import Word, joined, on_baselines

_MAX_HEADER = 6  # lines
_SPANS = "it spans several columns"
_CROWDED = "it holds several numbers, which may belong to other rows or columns"


class CellGrid(NamedTuple):
    header: tuple[str, ...]
    cells: list[list[Word | None]]
    sections: list[str]
    skipped: list[str]
    box: Rect
    title: str


def grids(panel: Panel) -> list[CellGrid]:
    """One grid, or more where a new header stands in the midst of the rows."""
    lines = on_baselines(pieces(panel.words, panel.level, panel.upright))
    found = []
    while lines:
        count = _header_length(lines, panel)
        end = _next_header(lines, count, panel)
        if grid := _grid(lines[:count], lines[count:end], panel):
            found.append(grid)
        lines = lines[end:]
    return found


def _is_data(line: Sequence[Word]) -> bool:
    numbers = sum(is_number(piece.text) for piece in line)
    return numbers > 0 and len(line) > 1 and (3 * numbers >= len(line) or is_number(line[-1].text))


def _ruled_between(upper: Sequence[Word], lower: Sequence[Word], rules: Sequence[Rect]) -> bool:
    return any(upper[0].baseline < rule.y < lower[0].baseline for rule in rules)


def _header_length(lines: Sequence[Sequence[Word]], panel: Panel) -> int:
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
        return first + 1 + _header_length(lines[first + 1 :], panel)  # numbers that head groups of columns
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


def _next_header(lines: Sequence[Sequence[Word]], start: int, panel: Panel) -> int:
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
        if len(over) > 1 and (
            sum(piece.text in known for piece in over) > 1
            or (set_off and len({piece.text for piece in over}) > 1)
        ):
            while count - 1 > start and all(
                any(map(str.isalpha, p.text)) and not is_number(p.text) for p in lines[count - 1]
            ):
                count -= 1
            return count
    return len(lines)


def _grid(head: list[list[Word]], body: list[list[Word]], panel: Panel) -> CellGrid | None:
    body = _with_deviations(body)
    rows = _row_lines(body)
    if not rows:
        return None
    baselines = [median(piece.baseline for piece in row) for row in rows]
    cells = _stacked([piece for line in body for piece in line], baselines, panel)
    titles = [
        cell
        for cell in cells
        if _has_own_line(cell, baselines)
        and not is_number(cell.text)
        and not _is_beside_rows(cell, rows, panel)
    ]
    cells = [cell for cell in cells if cell not in titles]
    nearest = [[] for _ in rows]  # type: list[list[Word]]
    for cell in cells:
        nearest[min(range(len(rows)), key=lambda row: abs(baselines[row] - cell.baseline))].append(cell)
    upright = [
        rule for rule in panel.upright if rule.down(hull(cell.box for cell in cells)) > cells[0].size / 2
    ]
    columns = find_columns(nearest, upright)
    if len(columns) < 2:
        return None
    table = _placed(cells, columns, rows, baselines, titles, panel)
    lines = [joined(line) for line in on_baselines(titles)]
    sections = [
        next((t.text for t in reversed(lines) if t.baseline < baseline), "") for baseline in baselines
    ]
    skipped = [line.text for line in lines if line.text not in sections]
    box = hull(piece.box for line in (*head, *body) for piece in line)
    box = hull([box, *(rule for rule in panel.level if rule.down(box) > -cells[0].size)])
    header = headings(header_rows(head, columns, panel), len(columns))
    # A last line of text with no row under it names the panel.
    title = (
        skipped.pop() if skipped and lines[-1].baseline > baselines[-1] and not is_prose(lines[-1]) else ""
    )
    return CellGrid(header, table, sections, skipped, box, panel.title or title)


def _with_deviations(lines: list[list[Word]]) -> list[list[Word]]:
    """Move a line of deviations, such as (0.01), up into the numbers that it stands under."""
    found: list[list[Word]] = []
    for line in lines:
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
        if only_deviations and all(len(own) == 1 for own in owners):
            for piece, (index,) in zip(line, owners, strict=True):
                both = joined((above[index], piece))
                above[index] = both._replace(baseline=above[index].baseline, size=above[index].size)
        else:
            found.append(list(line))
    return found


def _row_lines(lines: list[list[Word]]) -> list[list[Word]]:
    """The lines that are rows: the fullest first, and then none that is squeezed between two."""
    rows: list[list[Word]] = []
    for line in sorted(lines, key=lambda line: (-sum(is_number(piece.text) for piece in line), -len(line))):
        if len(line) < 2 and not is_number(line[0].text):
            continue
        size = min(piece.size for piece in line)
        near = [row for row in rows if abs(row[0].baseline - line[0].baseline) < 1.02 * size]
        shares = any(piece.box.across(other.box) > 0 for row in near for other in row for piece in line)
        squeezed = any(abs(row[0].baseline - line[0].baseline) < 0.7 * size for row in near)
        if not near or (shares and not squeezed):
            rows.append(line)
    return sorted(rows, key=lambda row: row[0].baseline)


def _has_own_line(cell: Word, baselines: Sequence[float]) -> bool:
    return not any(
        cell.box.top - 0.3 * cell.size < baseline < cell.box.bottom + 0.84 * cell.size
        for baseline in baselines
    )


def _is_beside_rows(cell: Word, rows: Sequence[Sequence[Word]], panel: Panel) -> bool:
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


def _stacked(cells: list[Word], baselines: Sequence[float], panel: Panel) -> list[Word]:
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
        while len(stack) > 1 and not centred and _has_own_line(stack[0], baselines):
            found.append(stack.pop(0))  # a section's name, above the label of its first row
        found.append(joined(stack)._replace(baseline=stack[0].baseline))
    return found


def _placed(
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
    starts = [max(piece.first for piece in row) for row in rows]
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
        members: dict[int, list[Word]] = {band: [] for band, _ in bands}
        for cell in own[index]:
            band = bisect(cuts, cell.box.y)
            members[min(members, key=lambda other: abs(other - band))].append(cell)
        for band, numbers in bands:
            ruled = len(bands) > 1 or not index
            found = spread(
                members[band],
                [baselines[row] for row in numbers],
                [starts[row] for row in numbers],
                is_label,
                ruled,
            )
            for row, parts in zip(numbers, found, strict=True):
                table[row].append(_cell(parts))
    return table


def _cell(parts: list[Word]) -> Word | None:
    if len(parts) < 2:
        return parts[0] if parts else None
    cell = joined(parts)
    crowded = is_number(parts[0].text) and not all(DEVIATION.fullmatch(part.text) for part in parts[1:])
    return cell._replace(doubt=_CROWDED) if crowded else cell
