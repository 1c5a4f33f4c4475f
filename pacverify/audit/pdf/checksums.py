"""Damage that PDFium passes over. It ignores checksums, so one wrong bit can change a digit on the page."""

from __future__ import annotations

import re
import zlib

_STREAM = re.compile(rb">>\s*stream\r?\n")
_COMPRESSED = re.compile(rb"/Filter\s*\[?\s*/FlateDecode")
_CHUNK = 16_384  # bytes, which inflate to 17 MB at most


def has_broken_stream(data: bytes) -> bool:
    """Whether a compressed stream, other than a picture's, fails its own check. The file is not encrypted."""
    for match in _STREAM.finditer(data):
        entries = data[max(0, match.start() - 2_000) : match.start()].rpartition(b" obj")[2]
        if not _COMPRESSED.search(entries) or re.search(rb"/Image\b", entries):
            continue
        inflater, end = zlib.decompressobj(), data.find(b"endstream", match.end())
        # Some writers leave the checksum off, and then the end of the line must not be taken for it.
        stream = data[match.end() : end].rstrip(b"\r\n")
        try:
            for start in range(0, len(stream), _CHUNK):
                inflater.decompress(stream[start : start + _CHUNK])
        except zlib.error:
            return True
    return False
