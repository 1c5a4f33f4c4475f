"""A page's characters, each with its place, size and direction."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from pacverify.audit.pdf.page.fonts import UNKNOWN, character
from pacverify.audit.pdf.page.geometry import Rect

_INVISIBLE = "its text is not what is drawn, as in a scan with recognised text"
WHITE = "some of its digits are white"


class Glyph(NamedTuple):
    """A character, on the page turned so that it stands upright."""

    text: str
    box: Rect  # as wide as its advance, and as high as its ink
    baseline: float
    size: float
    turn: int  # quarters clockwise; -1 for a slanted line
    order: int  # in the file, which is mostly the order of reading
    doubt: str = ""


def glyphs(text_page: Any, indices: range) -> Iterator[Glyph]:
    """The characters that are drawn, without the spaces. The origin is the PDF's own, with y negated."""
    handle = text_page.raw
    left, right, bottom, top, x, y = numbers = [ctypes.c_double() for _ in range(6)]
    matrix, loose, font = pdfium.FS_MATRIX(), pdfium.FS_RECTF(), ctypes.create_string_buffer(128)
    # Pointers are made once: this loop is most of the time that a paper takes.
    pointers = [ctypes.byref(number) for number in numbers]
    to_ink, to_origin, to_matrix, to_loose = (
        pointers[:4],
        pointers[4:],
        ctypes.byref(matrix),
        ctypes.byref(loose),
    )
    for index in indices:
        text = _text(handle, index, font)
        if not text.strip():
            continue
        pdfium.FPDFText_GetCharBox(handle, index, *to_ink)
        pdfium.FPDFText_GetLooseCharBox(handle, index, to_loose)
        pdfium.FPDFText_GetCharOrigin(handle, index, *to_origin)
        pdfium.FPDFText_GetMatrix(handle, index, to_matrix)
        scale = pdfium.FPDFText_GetFontSize(handle, index)
        across, up = matrix.a * scale, matrix.b * scale
        quarters, size = math.atan2(up, across) / (math.pi / 2), math.hypot(across, up)
        turn = round(quarters) % 4 if abs(quarters - round(quarters)) < 0.03 else -1
        ink = Rect(left.value, -top.value, right.value, -bottom.value)
        start, baseline, end = x.value, -y.value, loose.right
        if turn > 0:
            ink, end = ink.turned(turn), Rect(loose.left, -loose.top, end, -loose.bottom).turned(turn).right
            start, baseline, _, _ = Rect(start, baseline, start, baseline).turned(turn)
        if (
            text == UNKNOWN
            and 0 < ink.height < 0.15 * ink.width
            and 0.15 * size < baseline - ink.y < 0.4 * size
        ):
            text = "−"  # known by its shape
        box = Rect(min(start, ink.right), ink.top, max(end, ink.right), ink.bottom)
        doubt = _visibility(handle, index) if text.isdigit() else ""
        yield Glyph(text, box, baseline, size, turn, index, doubt)


def _text(handle: Any, index: int, font: ctypes.Array[ctypes.c_char]) -> str:
    """`font` is room for the font's name."""
    code = pdfium.FPDFText_GetUnicode(handle, index)
    if 0xDC00 <= code < 0xE000 or (code in (10, 13, 32) and pdfium.FPDFText_IsGenerated(handle, index)):
        return ""
    if 0xD800 <= code < 0xDC00:  # the first half of a character, such as a mathematical italic
        code = 0x10000 + ((code & 0x3FF) << 10) + (pdfium.FPDFText_GetUnicode(handle, index + 1) & 0x3FF)
    font[0] = b"\0"
    pdfium.FPDFText_GetFontInfo(handle, index, font, len(font), None)
    return character(
        code, font.value.decode("latin-1"), pdfium.FPDFText_HasUnicodeMapError(handle, index) != 1
    )


def _visibility(handle: Any, index: int) -> str:
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    coloured = pdfium.FPDFText_GetFillColor(handle, index, red, green, blue, alpha)
    mode = pdfium.FPDFTextObj_GetTextRenderMode(pdfium.FPDFText_GetTextObject(handle, index))
    if mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE or (coloured and not alpha.value):
        return _INVISIBLE
    return WHITE if coloured and min(red.value, green.value, blue.value) > 250 else ""
