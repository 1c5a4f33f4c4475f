"""Read a PDF with PDFium. This runs in a process of its own; see `reader`."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from string import ascii_lowercase
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from pacverify.audit.pdf.assignment import continuation, ends_page, page_tables
from pacverify.audit.pdf.checksums import has_broken_stream
from pacverify.audit.pdf.limits import MAX_GLYPHS, MAX_PAGES
from pacverify.audit.pdf.page.geometry import Rect
from pacverify.audit.pdf.page.glyphs import glyphs
from pacverify.audit.pdf.page.rules import drawn_lines
from pacverify.audit.pdf.page.sentences import stating_numbers
from pacverify.audit.pdf.page.view import PageView
from pacverify.audit.pdf.page.words import words
from pacverify.audit.pdf.regions.captions import MAY_HOLD_CAPTION, Caption
from pacverify.audit.pdf.tables import Paper, PdfTable, Quotation
from pacverify.core.errors import InputError

_FEW = 40  # characters; a page with no more is blank or a picture, perhaps with a stamp or a page number


def open_pdf(data: bytes) -> Any:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError:
        if pdfium.FPDF_GetLastError() in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise InputError(
                "it is encrypted; open it with its password and save a copy without one"
            ) from None
        raise InputError("it is damaged, and cannot be opened; download it again") from None
    if len(document) > MAX_PAGES:
        raise InputError(
            f"it has {len(document):,} pages, past the limit of {MAX_PAGES:,}; save the pages you need"
        )
    return document


def read_paper(data: bytes, with_sentences: bool) -> Paper:
    document = open_pdf(data)
    if pdfium.FPDF_GetSecurityHandlerRevision(document.raw) < 0 and has_broken_stream(data):
        raise InputError("it is damaged: a part of it fails its checksum; download it again")
    tables: list[PdfTable] = []
    missed: list[tuple[int, Caption]] = []
    sentences: list[Quotation] = []
    unread: dict[str, list[int]] = {}
    running: PdfTable | None = None  # a table that may go on past the end of its page
    for number in range(1, len(document) + 1):
        try:
            page = document[number - 1]
            text_page = page.get_textpage()
        except pypdfium2.PdfiumError:
            unread.setdefault("damaged", []).append(number)
            continue
        count = text_page.count_chars()
        if count > MAX_GLYPHS:
            unread.setdefault(f"past the limit of {MAX_GLYPHS:,} characters", []).append(number)
        elif count < _FEW:
            unread.setdefault("without text", []).append(number)
        else:
            text = _text(text_page, count)
            if running or MAY_HOLD_CAPTION.search(text):
                found, captions, running = _tables(page, text_page, number, running)
                tables += found
                missed += [(number, caption) for caption in captions]
            if with_sentences:
                sentences += [Quotation(number, sentence) for sentence in stating_numbers(text_page, text)]
        page.close()
    if len(unread.get("without text", ())) == len(document):
        raise InputError(
            "it holds no text, so it may be a scan; give the original PDF, or type the table into a CSV"
        )
    if len(unread.get("damaged", ())) == len(document):
        raise InputError("it is damaged, and none of its pages can be read; download it again")
    notes = _missing(tables, missed) + [
        f"Pages not read, as they are {why}: {', '.join(map(str, pages))}." for why, pages in unread.items()
    ]
    return Paper(len(document), _lettered(tables), tuple(notes), tuple(sentences))


def _text(text_page: Any, count: int) -> str:
    """One character for each of the page's."""
    text: str = text_page.get_text_range(errors="replace")
    if len(text) == count:
        return text
    return "".join(
        chr(min(pdfium.FPDFText_GetUnicode(text_page.raw, index), 0xD7FF)) for index in range(count)
    )


def _tables(
    page: Any, text_page: Any, number: int, running: PdfTable | None
) -> tuple[list[PdfTable], list[Caption], PdfTable | None]:
    """The page's tables, the captions of those that were not read, and the one that ends it."""
    left, bottom, right, top = page.get_bbox()
    paper, rotation = Rect(left, -top, right, -bottom), page.get_rotation() // 90
    found = words(glyphs(text_page, range(text_page.count_chars())))
    turns = {word.turn for word in found if word.turn >= 0 and word.text.startswith(("Tab", "TAB", "ABLE"))}
    drawn, tables, missed, last = drawn_lines(page), [], [], None
    for turn in sorted(turns | {rotation}):
        view = PageView.of(number, turn, paper, rotation, found, drawn)
        own, captions = page_tables(view)
        if turn == rotation:
            if running and running.page == number - 1 and (rest := continuation(view, running, own)):
                own.insert(0, rest)
            last = next((table for table in own if ends_page(view, table)), None)
        tables += own
        missed += captions
    return tables, missed, last


def _missing(tables: list[PdfTable], missed: list[tuple[int, Caption]]) -> list[str]:
    """A note for each caption without a table, and for each gap in the numbering."""
    labels = {table.label for table in tables}
    notes = [
        f"{caption.label} on page {page} was not read: it may be a picture, or too irregular."
        for page, caption in missed
        if caption.sure or caption.label not in labels
    ]
    labels |= {caption.label for _, caption in missed}
    seen = [number for number in range(1, 100) if f"Table {number}" in labels]
    gaps = [
        f"Table {number}"
        for number in range(min(seen, default=1), max(seen, default=0))
        if number not in seen
    ]
    return notes + [f"{label} was not read: its caption was not found." for label in gaps[:10]]


def _lettered(tables: list[PdfTable]) -> tuple[PdfTable, ...]:
    counts, seen = Counter(table.label for table in tables), Counter[str]()
    lettered = []
    for table in tables:
        rounds, letter = divmod(seen[table.label], len(ascii_lowercase))
        seen[table.label] += 1
        lettered.append(
            replace(table, panel=ascii_lowercase[letter] * (rounds + 1) * (counts[table.label] > 1))
        )
    return tuple(lettered)
