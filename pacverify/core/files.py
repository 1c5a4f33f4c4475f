"""Users' files as text, however they were saved."""

import os
import re
from pathlib import Path

from charset_normalizer import from_bytes

from pacverify.core.errors import InputError

MAX_FILE_BYTES = 200_000_000
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
_BINARY = re.compile(r"[\x00-\x06]")


def read_bytes(path: str | os.PathLike[str], limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with Path(path).open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > limit
            data = b"" if too_large else file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    if too_large or len(data) > limit:
        raise InputError(f"{path}: larger than the limit of {limit // 10**6} MB")
    return data


def decode(data: bytes, name: str) -> str:
    """The text, with no byte-order mark and with "\\n" at the end of each line."""
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=float("inf"), preemptive_behaviour=False)
    match = min(matches, key=lambda m: min(map(_ENCODINGS.index, m.could_be_from_charset)), default=None)
    if match is None or _BINARY.search(text := str(match)):
        raise InputError(f"{name}: not a text file; save it as UTF-8")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: str | os.PathLike[str], limit: int = MAX_FILE_BYTES) -> str:
    return decode(read_bytes(path, limit), str(path))
