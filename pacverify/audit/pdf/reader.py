"""Read a PDF in a process of its own, so that a file which crashes or stalls PDFium costs only a message."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pacverify.audit.pdf.limits import MAX_BYTES, MAX_MEMORY, MAX_SECONDS
from pacverify.audit.pdf.tables import PagePicture, Paper, PdfTable, Quotation
from pacverify.core.errors import InputError, shorten
from pacverify.core.files import read_bytes

# The package stands in as a bare folder: its own start loads NumPy, which takes longer than a short paper.
_START = f"""
import sys, types
sys.modules["pacverify"] = package = types.ModuleType("pacverify")
package.__path__ = [{str(Path(__file__).parents[2])!r}]
from pacverify.audit.pdf.worker import main
main()
"""
_WORKER = ("-P", "-c", _START)
_WAIT = 5 * MAX_SECONDS  # by the clock, for where processor time cannot be limited


def extract_tables(path: str | os.PathLike[str]) -> list[PdfTable]:
    """The tables of a PDF that have a caption such as "Table 1", in the order of its pages.

    Each has `label`, `page`, `caption`, `header` and `rows`, whose cells are strings as printed. `cells`
    gives each with its box, `doubts` lists those that cannot be trusted, and `skipped` the lines left out.
    """
    return list(read_pdf(path).tables)


def read_pdf(path: str | os.PathLike[str], *, sentences: bool = False) -> Paper:
    pages, tables, notes, quoted = _ask(path, "sentences" if sentences else "tables")
    return Paper(
        pages, tuple(map(PdfTable.from_dict, tables)), tuple(notes), tuple(Quotation(*q) for q in quoted)
    )


def page_pictures(path: str | os.PathLike[str], pages: Sequence[int]) -> dict[int, PagePicture]:
    pictures = _ask(path, "pictures", *map(str, pages))
    return {page: PagePicture(*fields) for page, fields in zip(pages, pictures, strict=True)}


def _ask(path: str | os.PathLike[str], *job: str) -> Any:
    data = read_bytes(path, MAX_BYTES)
    if b"%PDF-" not in data[:1024]:
        page = b"<html" in data[:4096].lower()
        why = (
            "it is a web page; download the paper again"
            if page
            else "it has no PDF header"
            if data
            else "it is empty"
        )
        raise InputError(f"{path}: not a PDF: {why}")
    # The worker imports what this process would, and nothing from the working folder unless that is among it.
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    try:
        done = subprocess.run(
            [sys.executable, *_WORKER, *job], input=data, capture_output=True, env=environment, timeout=_WAIT
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"{path}: reading it took more than the limit of {_WAIT} s") from None
    if done.returncode:
        last = shorten(done.stderr.decode(errors="replace").strip().rpartition("\n")[2], 200)
        raise InputError(
            f"{path}: the PDF reader stopped ({last or f'status {done.returncode}'}); the file may be "
            f"damaged, or need more than the limits of {MAX_MEMORY // 10**9} GB and {MAX_SECONDS} s"
        )
    reply = json.loads(done.stdout)
    if "refusal" in reply:
        raise InputError(f"{path}: {reply['refusal']}")
    return reply["result"]
