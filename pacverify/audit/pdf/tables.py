"""What is read from a PDF."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

PageBox = tuple[float, float, float, float]  # left, top, right, bottom: points from the top left of the page


class PdfCell(NamedTuple):
    text: str
    box: PageBox | None = None  # an empty cell has none
    doubt: str = ""  # why the text cannot be trusted


@dataclass(frozen=True)
class PdfTable:
    """One table of a PDF, or one panel of it. A label that spans rows is repeated in each."""

    label: str  # "Table 1"
    panel: str  # "a", "b", … where several panels share the label
    page: int  # from 1, in the file
    caption: str
    box: PageBox
    header: tuple[str, ...]
    cells: tuple[tuple[PdfCell, ...], ...]
    sections: tuple[str, ...]  # for each row, the last line of text that spans the table above it
    skipped: tuple[str, ...]  # lines at the table that are in no row or heading

    @property
    def name(self) -> str:
        return self.label + self.panel

    @property
    def rows(self) -> list[list[str]]:
        return [[cell.text for cell in row] for row in self.cells]

    @property
    def doubts(self) -> list[tuple[int, int, str]]:
        """The row, the column (both from 1) and the reason of each doubtful cell."""
        rows = enumerate(self.cells, 1)
        return [(r, c, cell.doubt) for r, row in rows for c, cell in enumerate(row, 1) if cell.doubt]

    def to_dict(self) -> dict[str, Any]:
        return {
            "label": self.label,
            "panel": self.panel,
            "page": self.page,
            "caption": self.caption,
            "box": self.box,
            "header": self.header,
            "rows": self.rows,
            "boxes": [[cell.box for cell in row] for row in self.cells],
            "doubts": [{"row": row, "column": column, "reason": why} for row, column, why in self.doubts],
            "sections": self.sections,
            "skipped": self.skipped,
        }

    @staticmethod
    def from_dict(fields: dict[str, Any]) -> PdfTable:
        doubts = {(doubt["row"], doubt["column"]): doubt["reason"] for doubt in fields["doubts"]}
        cells = tuple(
            tuple(
                PdfCell(text, box and tuple(box), doubts.get((row, column), ""))
                for column, (text, box) in enumerate(zip(texts, boxes, strict=True), 1)
            )
            for row, (texts, boxes) in enumerate(zip(fields["rows"], fields["boxes"], strict=True), 1)
        )
        plain = {key: fields[key] for key in ("label", "panel", "page", "caption")}
        lists: dict[str, Any] = {key: tuple(fields[key]) for key in ("box", "header", "sections", "skipped")}
        return PdfTable(**plain, **lists, cells=cells)


class Quotation(NamedTuple):
    page: int
    text: str


@dataclass(frozen=True)
class Paper:
    pages: int
    tables: tuple[PdfTable, ...]
    notes: tuple[str, ...]  # what could not be read
    sentences: tuple[Quotation, ...]  # those of the prose that state a number, if they were asked for


class PagePicture(NamedTuple):
    width: float  # of the page, in points
    height: float
    png: str  # in base 64
