"""A page as a PNG picture."""

from __future__ import annotations

import base64
import struct
import zlib
from typing import Any

from pacverify.audit.pdf.tables import PagePicture

_LONG_SIDE = 2_200  # pixels, whatever the size of the page


def picture(page: Any) -> PagePicture:
    width, height = page.get_size()
    bitmap = page.render(scale=_LONG_SIDE / max(width, height), grayscale=True, may_draw_forms=False)
    data, stride = bytes(bitmap.buffer), bitmap.stride
    rows = b"".join(
        b"\0" + data[start : start + bitmap.width] for start in range(0, bitmap.height * stride, stride)
    )
    header = struct.pack(">IIBBBBB", bitmap.width, bitmap.height, 8, 0, 0, 0, 0)
    png = (
        b"\x89PNG\r\n\x1a\n"
        + _chunk(b"IHDR", header)
        + _chunk(b"IDAT", zlib.compress(rows))
        + _chunk(b"IEND", b"")
    )
    return PagePicture(width, height, base64.b64encode(png).decode("ascii"))


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
