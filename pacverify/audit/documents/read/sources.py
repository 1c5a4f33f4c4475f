"""Files, folders, notebooks and standard input, as texts whose offsets lead back to a line and a column."""

from __future__ import annotations

import json
import json.scanner
import os
import re
from bisect import bisect_right
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from pacverify.audit.documents.tex.definitions import Macro
from pacverify.core.errors import InputError
from pacverify.core.files import decode_text, file_name, read_bytes

Syntax = Literal["markdown", "latex", "text", "rst"]
SYNTAXES: dict[str, Syntax] = {
    **dict.fromkeys((".md", ".markdown", ".rmd", ".qmd", ".ipynb"), "markdown"),
    **dict.fromkeys((".tex", ".ltx", ".rnw"), "latex"),
    ".txt": "text",
    ".rst": "rst",
}
MAX_BYTES = 50_000_000

_TYPESET = {".pdf": "a PDF", ".docx": "a Word file", ".doc": "a Word file", ".odt": "an OpenDocument file"}
_SKIPPED_FOLDERS = frozenset({"node_modules", "site-packages", "__pycache__"})
_LATEX_FILE = re.compile(
    r"^[ \t]*(\\(documentclass|usepackage|(sub)*section|begin\{document\})|%)", re.MULTILINE
)
_JSON_CHARACTER = re.compile(r"\\ud[89ab]..\\u....|\\u....|\\.|.", re.IGNORECASE)


@dataclass(eq=False)
class Source:
    """One document. A notebook's `text` is its Markdown cells, and `pieces` place them in its file."""

    path: str
    text: str
    syntax: Syntax
    notebook: str = ""
    pieces: list[tuple[int, int, int]] = field(default_factory=list)  # offset in text, offset in file, cell
    notes: tuple[str, ...] = ()
    macros: Mapping[str, Macro] = field(default_factory=dict)  # those that other files give it

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.notebook or self.text))]

    def _piece(self, offset: int) -> tuple[int, int, int]:
        return self.pieces[bisect_right(self.pieces, offset, key=lambda piece: piece[0]) - 1]

    def cell(self, offset: int) -> int | None:
        return self._piece(offset)[2] if self.pieces else None

    def place(self, offset: int) -> tuple[int, int]:
        """The line and the column in the file, both from 1."""
        if self.pieces:
            in_text, in_file, _ = self._piece(offset)
            # An escape is one character of the text. Far into one long string, the column is approximate.
            near = min(offset - in_text, 400)
            match = next(islice(_JSON_CHARACTER.finditer(self.notebook, in_file), near, None), None)
            offset = (match.start() if match else in_file) + offset - in_text - near
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1


def read_source(path: str) -> Source:
    """A file, or standard input for "-"."""
    name, data = file_name(path), read_bytes(path, MAX_BYTES)
    if kind := _TYPESET.get(".pdf" if data.startswith(b"%PDF-") else Path(name).suffix.lower()):
        raise InputError(
            f"{name}: {kind} cannot be audited, since its formulas cannot be read back safely; "
            "give the source (.tex, .md, .txt or .ipynb)"
        )
    file = decode_text(data, name)
    return replace(from_text(name, file.text), notes=file.notes)


def files_in(folder: str, suffixes: Container[str]) -> Iterator[str]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in _SKIPPED_FOLDERS)
        for name in sorted(files):
            file = Path(parent, name)
            if name[0] != "." and file.suffix.lower() in suffixes and file.is_file():
                yield str(file)


def from_text(path: str, text: str) -> Source:
    """A document by its file's suffix or, without a known one, by its looks."""
    suffix = Path(path).suffix.lower()
    syntax = "latex" if suffix in (".sty", ".cls") else SYNTAXES.get(suffix)
    if suffix == ".ipynb" or (syntax is None and text.lstrip().startswith("{") and '"nbformat"' in text):
        return _from_notebook(path, text)
    return Source(path, text, syntax or ("latex" if _LATEX_FILE.search(text) else "markdown"))


class _Placed(str):
    """A JSON string that knows where it starts in the file."""

    start: int


def _placed_string(text: str, start: int, strict: bool) -> tuple[str, int]:
    value, end = json.decoder.scanstring(text, start, strict)  # type: ignore[attr-defined]
    placed = _Placed(value)
    placed.start = start
    return placed, end


def _from_notebook(path: str, notebook: str) -> Source:
    decoder: Any = json.JSONDecoder()
    decoder.parse_string = _placed_string
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    parts: list[str] = []
    pieces: list[tuple[int, int, int]] = []
    length = 0
    try:
        content = decoder.decode(notebook)
        cells = content["cells"] if "cells" in content else content["worksheets"][0]["cells"]
        for number, cell in enumerate(cells, 1):
            if cell["cell_type"] != "markdown":
                continue
            for line in cell["source"] if isinstance(cell["source"], list) else [cell["source"]]:
                pieces.append((length, line.start, number))
                parts.append(line.replace("\r", " "))
                length += len(line)
            parts.append("\n\n")
            length += 2
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}:{error.colno}: not a notebook: {error.msg}") from None
    except (LookupError, TypeError, AttributeError, RecursionError, ValueError):
        raise InputError(
            f"{path}: not a notebook: it has no list of cells with a type and a source"
        ) from None
    return Source(path, "".join(parts), "markdown", notebook if pieces else "", pieces)
