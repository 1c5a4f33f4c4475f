"""A panel as a header and rows of cells."""

from __future__ import annotations

from statistics import median
from typing import NamedTuple

from pacverify.audit.pdf.grid.body import header_length, next_header
from pacverify.audit.pdf.grid.cells import placed_cells
from pacverify.audit.pdf.grid.columns import find_columns
from pacverify.audit.pdf.grid.header import header_rows, headings
from pacverify.audit.pdf.grid.pieces import is_number, pieces
from pacverify.audit.pdf.grid.rows import (
    has_own_line,
    is_beside_rows,
    row_lines,
    stacked_cells,
    with_deviations,
)
from pacverify.audit.pdf.page.geometry import Rect, hull
from pacverify.audit.pdf.page.words import Word, joined, on_baselines
from pacverify.audit.pdf.regions.captions import is_prose
from pacverify.audit.pdf.regions.panels import Panel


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
        count = header_length(lines, panel)
        end = next_header(lines, count, panel)
        if grid := _grid(lines[:count], lines[count:end], panel):
            found.append(grid)
        lines = lines[end:]
    return found


def _grid(head: list[list[Word]], body: list[list[Word]], panel: Panel) -> CellGrid | None:
    body = with_deviations(body)
    rows = row_lines(body)
    if not rows:
        return None
    baselines = [median(piece.baseline for piece in row) for row in rows]
    cells = stacked_cells([piece for line in body for piece in line], baselines, panel)
    titles = [
        cell
        for cell in cells
        if has_own_line(cell, baselines)
        and not is_number(cell.text)
        and not is_beside_rows(cell, rows, panel)
    ]
    cells = [cell for cell in cells if cell not in titles]
    nearest: list[list[Word]] = [[] for _ in rows]
    for cell in cells:
        nearest[min(range(len(rows)), key=lambda row: abs(baselines[row] - cell.baseline))].append(cell)
    upright = [
        rule for rule in panel.upright if rule.down(hull(cell.box for cell in cells)) > cells[0].size / 2
    ]
    columns = find_columns(nearest, upright)
    if len(columns) < 2:
        return None
    table = placed_cells(cells, columns, rows, baselines, titles, panel)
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
