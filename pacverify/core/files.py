"""Users' files as text, however they were saved."""

from __future__ import annotations

import codecs
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import BinaryIO, NamedTuple

from pacverify.core.errors import InputError
from pacverify.core.escaping import one_line

MAX_FILE_BYTES = 200_000_000
MAX_LINE = 20_000_000  # characters, in a file that is streamed
STANDARD_INPUT = "<stdin>"
FilePath = str | os.PathLike[str]

_HEAD_BYTES = 1 << 21  # the encoding of a streamed file is that of its start
_EMPTY = (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_BINARY = re.compile(r"[\x00-\x06]")


class TextFile(NamedTuple):
    """The text has no byte-order mark, and "\\n" at the end of each line."""

    name: str
    text: str
    encoding: str

    @property
    def notes(self) -> tuple[str, ...]:
        """For a report: the encoding, unless it is UTF-8."""
        if self.encoding == "utf-8":
            return ()
        doubt = "" if self.encoding.startswith("utf") else "; if that garbles its signs, save it as UTF-8"
        return (f"{one_line(self.name)} is not UTF-8, and was read as {self.encoding}{doubt}.",)


def file_name(path: FilePath) -> str:
    return STANDARD_INPUT if path == "-" else os.fspath(path)


@contextmanager
def _opened(path: FilePath) -> Iterator[BinaryIO]:
    if path == "-" and sys.stdin is None:
        raise InputError(f"{STANDARD_INPUT}: cannot be read: it is closed")
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            yield file
    except OSError as error:
        raise InputError(f"{file_name(path)}: cannot be read: {error.strerror}") from None


def read_bytes(path: FilePath, limit: int = MAX_FILE_BYTES) -> bytes:
    """A whole file, or standard input for "-"."""
    with _opened(path) as file:
        too_large = path != "-" and os.fstat(file.fileno()).st_size > limit
        data = b"" if too_large else file.read(limit + 1)
    if too_large or len(data) > limit:
        raise InputError(f"{file_name(path)}: larger than the limit of {limit // 10**6} MB")
    return data


def decode_text(data: bytes, name: str) -> TextFile:
    """The one place where bytes become text."""
    from bs4.dammit import UnicodeDammit

    if data in _EMPTY:  # the library would log a complaint
        return TextFile(name, "", "utf-8")
    # Not a statistical detector: those take valid UTF-8 that is full of mathematical signs for a code page.
    found = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"])
    text = found.unicode_markup or ""
    if _BINARY.search(text):
        raise InputError(f"{name}: not a text file; save it as UTF-8")
    return TextFile(name, text.replace("\r\n", "\n").replace("\r", "\n"), found.original_encoding or "utf-8")


def load_text(path: FilePath, limit: int = MAX_FILE_BYTES) -> TextFile:
    return decode_text(read_bytes(path, limit), file_name(path))


class FileLines:
    """The lines of a file of any size, as often as they are asked for. Only a pipe is held in memory."""

    def __init__(self, path: FilePath) -> None:
        self.name, self._path = file_name(path), path
        self._streamed = path != "-" and os.path.isfile(path) and os.path.getsize(path) > _HEAD_BYTES
        self._start = decode_text(self._head() if self._streamed else read_bytes(path), self.name)
        self.notes = self._start.notes

    def _head(self) -> bytes:
        with _opened(self._path) as file:
            head = file.read(_HEAD_BYTES)
            while head[-1] >= 0x80 and len(head) < _HEAD_BYTES + 4000 and (more := file.read(4)):
                head += more  # never cut inside a character
        return head

    def __iter__(self) -> Iterator[str]:
        if not self._streamed:
            yield from self._start.text.split("\n")
            return
        encoding, count = self._start.encoding, 0
        with _opened(self._path) as file, io.TextIOWrapper(file, encoding) as text:
            try:
                while line := text.readline(MAX_LINE + 1):
                    count += 1
                    if len(line) > MAX_LINE:
                        cause = f"the line is longer than the limit of {MAX_LINE:,} characters"
                        raise InputError(f"{self.name}:{count}: {cause}")
                    yield line.removeprefix("\ufeff").removesuffix("\n")
            except UnicodeDecodeError:
                cause = f"it starts as {encoding}, but is not after line {count}"
                raise InputError(f"{self.name}: {cause}; save it as UTF-8") from None
