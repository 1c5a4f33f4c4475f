"""The tables of a page: each caption with the panels that are its own."""

from __future__ import annotations

from dataclasses import replace
from statistics import median
from typing import NamedTuple

from pacverify.audit.pdf.grid.assembly import CellGrid, grids
from pacverify.audit.pdf.grid.pieces import is_number
from pacverify.audit.pdf.page.geometry import Rect, hull
from pacverify.audit.pdf.page.view import PageView
from pacverify.audit.pdf.page.words import joined, on_baselines
from pacverify.audit.pdf.regions.captions import Caption, captions
from pacverify.audit.pdf.regions.growing import region
from pacverify.audit.pdf.regions.panels import full_rules, panels
from pacverify.audit.pdf.tables import PdfCell, PdfTable


class _Offer(NamedTuple):
    """What stands on one side of a caption."""

    grids: list[CellGrid]
    box: Rect
    ruled: bool
    gap: float
    size: float  # of its type
    region: Rect  # with all that was cut off


def page_tables(view: PageView) -> tuple[list[PdfTable], list[Caption]]:
    """The tables, and the captions at which none was found."""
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
            missed.append(caption)
            continue
        taken = chosen[caption] = min(own, key=lambda offer: offer.gap)
        for others in offers.values():
            others[:] = [o for o in others if o.box.across(taken.box) < 1 or o.box.down(taken.box) < 1]
    claimed = [grid.box for offer in chosen.values() for grid in offer.grids] + [
        caption.box for caption in every
    ]
    for offer in chosen.values():
        offer.grids[-1].skipped.extend(_stray_rows(view, offer, claimed))
    tables = [
        _table(view, caption, grid)
        for caption in every
        if caption in chosen
        for grid in chosen[caption].grids
    ]
    return tables, missed


def _offers(view: PageView, caption: Caption, every: list[Caption]) -> list[_Offer]:
    others = [other for other in every if other is not caption]
    offers = [offer for below in (True, False) if (offer := _offer(view, caption, others, below))]
    return [offer for offer in offers if offer.ruled] or offers


def _offer(view: PageView, caption: Caption, others: list[Caption], below: bool) -> _Offer | None:
    whole = region(view, caption, others, below)
    if whole is None:
        return None
    found = [
        (grid, panel)
        for panel in panels(whole)
        for grid in grids(panel)
        if _is_table(grid, bool(full_rules(panel)))
    ]
    if not found:
        return None
    nearest = max(found, key=lambda pair: (bool(full_rules(pair[1])), pair[0].box.down(caption.box)))[1]
    ruled = bool(full_rules(nearest))
    own = [
        grid
        for grid, panel in found
        if bool(full_rules(panel)) == ruled and _is_like(panel.size, nearest.size)
    ]
    box = hull(grid.box for grid in own)
    return _Offer(own, box, ruled, -box.down(caption.box), nearest.size, whole.box)


def _stray_rows(view: PageView, offer: _Offer, claimed: list[Rect]) -> list[str]:
    """Lines of numbers that were cut off, or that a rule as wide as the table encloses with it."""
    box, reach = offer.box, offer.region
    others = [other for other in claimed if other.down(box) <= 0 < other.across(box)]
    for rule in view.level:
        stretch = hull((box, rule))
        if abs(rule.left - box.left) + abs(rule.right - box.right) < 3 and all(
            other.down(stretch) < -1 for other in others
        ):
            reach = hull((reach, rule))
    words = [
        word
        for word in view.words
        if word.box.across(reach) > 0 < word.box.down(reach) and _is_like(word.size, offer.size)
        if not any(word.box.across(other) > 0 < word.box.down(other) for other in claimed)
    ]
    lines = on_baselines(words)
    return [
        joined(line).text for line in lines if 1 < sum(is_number(word.text) for word in line) >= len(line) / 2
    ]


def _is_like(size: float, other: float) -> bool:
    return 0.7 < size / other < 1 / 0.7


def continuation(view: PageView, table: PdfTable, taken: list[PdfTable]) -> PdfTable | None:
    """The rest of a table that ended the page before, if this page begins with it and gives it no caption."""
    if not view.words:
        return None
    top = min([*(word.box.top for word in view.words), *(rule.top for rule in view.level)]) - 1
    left, right = view.paper.left + table.box[0], view.paper.left + table.box[2]
    start = Caption(
        table.label, table.caption, Rect(left, top, right, top), median(word.size for word in view.words)
    )
    offer = _offer(view, start, captions(view), below=True)
    if not offer or offer.gap > 2 * start.size or len(offer.grids[0].header) != len(table.header):
        return None
    rest = _table(view, start, offer.grids[0])
    if abs(offer.grids[0].box.width - (right - left)) > 0.1 * (right - left) or any(
        Rect(*other.box).down(Rect(*rest.box)) > 0 for other in taken
    ):
        return None
    return rest if any(rest.header) else replace(rest, header=table.header)


def ends_page(view: PageView, table: PdfTable) -> bool:
    bottom = view.paper.top + table.box[3]
    below = [line for line in view.lines if line.box.top > bottom]
    return (
        table.box[3] > 0.75 * view.paper.height
        and len(on_baselines(below)) < 3
        and not any(caption.box.top > bottom for caption in captions(view))
    )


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
