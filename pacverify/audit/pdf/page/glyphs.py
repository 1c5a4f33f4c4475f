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
    left, right, bottom, top, x, y = (ctypes.c_double() for _ in range(6))
    matrix, loose, font = pdfium.FS_MATRIX(), pdfium.FS_RECTF(), ctypes.create_string_buffer(128)
    for index in indices:
        code = pdfium.FPDFText_GetUnicode(handle, index)
        if code in (10, 13, 32) and pdfium.FPDFText_IsGenerated(handle, index):
            continue
        if 0xDC00 <= code < 0xE000:
            continue
        if 0xD800 <= code < 0xDC00:  # the first half of a character, such as a mathematical italic
            code = 0x10000 + ((code & 0x3FF) << 10) + (pdfium.FPDFText_GetUnicode(handle, index + 1) & 0x3FF)
        font[0] = b"\0"
        pdfium.FPDFText_GetFontInfo(handle, index, font, len(font), None)
        text = character(
            code, font.value.decode("latin-1"), pdfium.FPDFText_HasUnicodeMapError(handle, index) != 1
        )
        if not text.strip():
            continue
        pdfium.FPDFText_GetCharBox(handle, index, left, right, bottom, top)
        pdfium.FPDFText_GetLooseCharBox(handle, index, loose)
        pdfium.FPDFText_GetCharOrigin(handle, index, x, y)
        pdfium.FPDFText_GetMatrix(handle, index, matrix)
        size = pdfium.FPDFText_GetFontSize(handle, index)
        quarters = math.atan2(matrix.b * size, matrix.a * size) / (math.pi / 2)
        turn = round(quarters) % 4 if abs(quarters - round(quarters)) < 0.03 else -1
        ink = Rect(left.value, -top.value, right.value, -bottom.value)
        advance = Rect(loose.left, -loose.top, loose.right, -loose.bottom)
        origin = Rect(x.value, -y.value, x.value, -y.value)
        if turn > 0:
            ink, advance, origin = ink.turned(turn), advance.turned(turn), origin.turned(turn)
        box = Rect(min(origin.left, ink.right), ink.top, max(advance.right, ink.right), ink.bottom)
        size = abs(size) * math.hypot(matrix.a, matrix.b)
        if (
            text == UNKNOWN
            and 0 < ink.height < 0.15 * ink.width
            and 0.15 * size < origin.top - ink.y < 0.4 * size
        ):
            text = "−"  # known by its shape
        yield Glyph(
            text, box, origin.top, size, turn, index, _visibility(handle, index) if text.isdigit() else ""
        )


def _visibility(handle: Any, index: int) -> str:
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    coloured = pdfium.FPDFText_GetFillColor(handle, index, red, green, blue, alpha)
    mode = pdfium.FPDFTextObj_GetTextRenderMode(pdfium.FPDFText_GetTextObject(handle, index))
    if mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE or (coloured and not alpha.value):
        return _INVISIBLE
    return WHITE if coloured and min(red.value, green.value, blue.value) > 250 else ""
