"""The tables of a page: each caption with the panels that are its own."""

from __future__ import annotations

from typing import NamedTuple

from pacverify.audit.pdf.layout.captions import Caption, captions
from pacverify.audit.pdf.layout.grid import CellGrid, grids
from pacverify.audit.pdf.layout.regions import full_rules, panels
from pacverify.audit.pdf.page.geometry import Rect, hull
from pacverify.audit.pdf.page.view import PageView
from pacverify.audit.pdf.tables import PdfCell, PdfTable


class _Offer(NamedTuple):
    """What stands on one side of a caption."""

    grids: list[CellGrid]
    box: Rect
    ruled: bool
    gap: float


def page_tables(view: PageView) -> tuple[list[PdfTable], list[str]]:
    """The tables, and the labels of the captions at which none was found."""
    every = captions(view)
    offers = {caption: _offers(view, caption, every) for caption in every if caption.label}
    chosen: dict[Caption, _Offer] = {}
    missed = []
    while offers:
        # A caption between two tables waits until the others have taken theirs.
        caption = min(
            offers,
            key=lambda own: (not own.sure, len(offers[own]), min((o.gap for o in offers[own]), default=0)),
        )
        if not (own := offers.pop(caption)):
            missed += [caption.label] * caption.sure
            continue
        taken = chosen[caption] = min(own, key=lambda offer: offer.gap)
        for others in offers.values():
            others[:] = [o for o in others if o.box.across(taken.box) < 1 or o.box.down(taken.box) < 1]
    tables = [
        _table(view, caption, grid)
        for caption in every
        if caption in chosen
        for grid in chosen[caption].grids
    ]
    return tables, missed


def _offers(view: PageView, caption: Caption, every: list[Caption]) -> list[_Offer]:
    others = [other for other in every if other is not caption]
    offers = []
    for below in (True, False):
        found = [
            (grid, bool(full_rules(panel)))
            for panel in panels(view, caption, others, below)
            for grid in grids(panel)
        ]
        found = [(grid, ruled) for grid, ruled in found if _is_table(grid, ruled)]
        ruled = any(ruled for _, ruled in found)
        if own := [grid for grid, has_rules in found if has_rules == ruled]:
            box = hull(grid.box for grid in own)
            offers.append(_Offer(own, box, ruled, -box.down(caption.box)))
    return [offer for offer in offers if offer.ruled] or offers


def _is_table(grid: CellGrid, ruled: bool) -> bool:
    """The ticks of a plot and the lines of an equation leave most of a grid empty."""
    cells = [cell for row in grid.cells for cell in row]
    filled = sum(cell is not None and not cell.doubt for cell in cells) / len(cells)
    if ruled:
        return filled > 0.45 or sum(cell is not None for cell in cells) > 0.7 * len(cells)
    return filled > 0.7 and len(grid.cells) > 1


def _table(view: PageView, caption: Caption, grid: CellGrid) -> PdfTable:
    cells = tuple(
        tuple(PdfCell(cell.text, view.shown(cell.box), cell.doubt) if cell else PdfCell("") for cell in row)
        for row in grid.cells
    )
    text = f"{caption.text}. {grid.title}" if grid.title else caption.text
    box = view.shown(grid.box)
    return PdfTable(
        caption.label,
        "",
        view.number,
        text,
        box,
        grid.header,
        cells,
        tuple(grid.sections),
        tuple(grid.skipped),
    )
