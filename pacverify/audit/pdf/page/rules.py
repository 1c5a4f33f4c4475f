"""The straight lines that are drawn on a page."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from pacverify.audit.pdf.page.geometry import Rect, hull

_THIN = 3.2  # points; PDFium's bounds of a stroke are twice its width
_MAX_OBJECTS = 20_000  # on a page; a form that holds more than a tenth of that is a plot
_MAX_SEGMENTS = 400
_MAX_NESTING = 4


def drawn_lines(page: Any) -> list[Rect]:
    """Thin rectangles, with the coordinates of `glyphs`."""
    count = pdfium.FPDFPage_CountObjects(page.raw)
    objects = (pdfium.FPDFPage_GetObject(page.raw, index) for index in range(count))
    return list(islice(_lines(objects, pypdfium2.PdfMatrix(), 0), _MAX_OBJECTS))


def _lines(objects: Iterator[Any], outer: Any, depth: int) -> Iterator[Rect]:
    bounds = [ctypes.c_float() for _ in range(4)]
    for item in objects:
        kind = pdfium.FPDFPageObj_GetType(item)
        if kind == pdfium.FPDF_PAGEOBJ_FORM:
            count = pdfium.FPDFFormObj_CountObjects(item)
            if depth < _MAX_NESTING and count <= _MAX_OBJECTS // 10:
                inner = (pdfium.FPDFFormObj_GetObject(item, index) for index in range(count))
                yield from _lines(inner, _matrix(item).multiply(outer), depth + 1)
        elif kind in (pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_IMAGE):  # dvips draws rules as images
            if not pdfium.FPDFPageObj_GetBounds(item, *bounds):
                continue
            left, bottom, right, top = outer.on_rect(*(bound.value for bound in bounds))
            box = Rect(left, -top, right, -bottom)
            if min(box.width, box.height) >= _THIN:
                yield from _strokes(item, outer) if kind == pdfium.FPDF_PAGEOBJ_PATH else ()
            elif max(box.width, box.height) > _THIN and not _is_white(item):
                yield box


def _matrix(item: Any) -> Any:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(item, matrix)
    return pypdfium2.PdfMatrix.from_raw(matrix)


def _is_stroked(path: Any) -> bool:
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    return bool(pdfium.FPDFPath_GetDrawMode(path, fill, stroke) and stroke.value)


def _is_white(item: Any) -> bool:
    channels = [ctypes.c_uint() for _ in range(4)]
    read = pdfium.FPDFPageObj_GetStrokeColor if _is_stroked(item) else pdfium.FPDFPageObj_GetFillColor
    return bool(read(item, *channels)) and min(channel.value for channel in channels[:3]) > 250


def _strokes(path: Any, outer: Any) -> Iterator[Rect]:
    """The level and upright parts of a frame or grid that is drawn in one go."""
    count = pdfium.FPDFPath_CountSegments(path)
    if count > _MAX_SEGMENTS or not _is_stroked(path) or _is_white(path):
        return
    matrix, x, y = _matrix(path).multiply(outer), ctypes.c_float(), ctypes.c_float()
    points = []
    for index in range(count):
        segment = pdfium.FPDFPath_GetPathSegment(path, index)
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        across, up = matrix.on_point(x.value, y.value)
        points.append((Rect(across, -up, across, -up), pdfium.FPDFPathSegment_GetType(segment)))
    for (start, _), (end, kind) in pairwise(points):
        box = hull((start, end))
        if kind == pdfium.FPDF_SEGMENT_LINETO and min(box[2] - box[0], box.height) < 0.1:
            yield box


def level_rules(lines: list[Rect]) -> list[Rect]:
    """The level lines, from the top, with those that touch end to end made one."""
    rules: list[Rect] = []
    rows: list[list[Rect]] = []
    for line in sorted((line for line in lines if line.width > line.height), key=lambda line: line.y):
        if not rows or line.y - rows[-1][0].y > 0.6:
            rows.append([])
        rows[-1].append(line)
    for row in rows:
        first = len(rules)
        for line in sorted(row):
            if len(rules) > first and line.left - rules[-1].right < 0.9:
                rules[-1] = hull((rules[-1], line))
            else:
                rules.append(line)
    return rules


def upright_rules(lines: list[Rect]) -> list[Rect]:
    return [rule.turned(-1) for rule in level_rules([line.turned(1) for line in lines])]
