"""The pages of a PDF as pictures, with the audited cells marked."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from pacverify.audit.pdf.page.geometry import Rect, hull
from pacverify.audit.pdf.reader import page_pictures
from pacverify.audit.pdf.tables import PagePicture
from pacverify.core.errors import InputError
from pacverify.core.findings import Finding
from pacverify.render.html.elements import Html, folded, tag

_MAX_PAGES = 20
_ABOVE, _BELOW = 70, 30  # points shown around the marks, which take in the header


def marked_pages(path: str, findings: Mapping[str, Finding], prefix: str) -> list[Html]:
    """The findings come by their anchors."""
    marks: dict[int, dict[tuple[bool, Rect], Html]] = {}
    for anchor, finding in findings.items():
        details: Mapping[str, Any] = finding.details
        places = details.get("cells") or ({"table": details} if "box" in details else {})
        for name, place in places.items():
            box, is_bound = Rect(*map(float, place["box"])), name == "reported"
            marks.setdefault(place["page"], {})[is_bound, box] = _mark(anchor, finding, name, box)
    pages = sorted(marks)[:_MAX_PAGES]
    try:
        pictures = page_pictures(path, pages) if pages else {}
    except InputError as error:
        return [tag("p", f"The pages cannot be shown: {error}")]
    figures = [_figure(page, pictures[page], marks[page], f"{prefix}-page-{page}") for page in pages]
    return figures + [tag("p", f"Only the first {_MAX_PAGES} of {len(marks)} pages are shown.")] * (
        len(marks) > len(pages)
    )


def _mark(anchor: str, finding: Finding, name: str, box: Rect) -> Html:
    is_input = name not in ("reported", "table")
    title = f"{name} of {finding.id}" if is_input else f"{finding.id}: {finding.verdict}. {finding.message}"
    frame = tag("rect", x=box.left - 0.8, y=box.top - 0.6, width=box.width + 1.6, height=box.height + 0.8)
    kind = "input" if is_input else f"cell {finding.verdict}" if name == "reported" else "outline"
    return tag("a", tag("title", title), frame, href=f"#{anchor}", class_=kind)


def _figure(page: int, picture: PagePicture, marks: dict[tuple[bool, Rect], Html], anchor: str) -> Html:
    width, height = picture.width, picture.height
    around = hull(box for _, box in marks)
    left, right = min(around.left - 10, 0.08 * width), max(around.right + 10, 0.92 * width)
    top, bottom = max(0, around.top - _ABOVE), min(height, around.bottom + _BELOW)
    image = tag("image", id=anchor, width=width, height=height, href=f"data:image/png;base64,{picture.png}")
    drawn = [marks[key] for key in sorted(marks)]
    label = f"Page {page}"
    crop = tag(
        "svg",
        image,
        drawn,
        viewBox=f"{left:.0f} {top:.0f} {right - left:.0f} {bottom - top:.0f}",
        class_="page",
        aria_label=label,
    )
    whole = tag(
        "svg", tag("use", href=f"#{anchor}"), drawn, viewBox=f"0 0 {width:.0f} {height:.0f}", class_="page"
    )
    legend = " Each bound has the colour of its verdict, and its inputs a dashed frame." * any(
        kind for kind, _ in marks
    )
    return tag("figure", crop, tag("figcaption", f"{label}.{legend}"), folded("The whole page", whole))
