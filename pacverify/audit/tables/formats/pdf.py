"""Tables from a PDF."""

from __future__ import annotations

from pacverify.audit.pdf.reader import read_pdf
from pacverify.audit.pdf.tables import PdfTable
from pacverify.audit.tables.read.table import Origin, Table, TableRow, refuse_totals
from pacverify.core.errors import InputError, shorten
from pacverify.core.escaping import one_line

NO_PROSE = (
    "Only a PDF's tables are read. The formulas in its prose are not audited; for those, give the source."
)
NO_TABLES = 'no table was found; only those with a caption such as "Table 1" are read'


def pdf_tables(name: str) -> list[Table]:
    paper = read_pdf(name)
    if not paper.tables:
        raise InputError(" ".join([f"{name}: {NO_TABLES}.", *paper.notes]))
    tables = [as_table(table) for table in paper.tables]
    for table in tables:
        table.notes = [
            *table.notes,
            *(note for note in paper.notes if note.startswith(f"{table.label} ")),
            NO_PROSE,
        ]
    return tables


def as_table(table: PdfTable) -> Table:
    rows = [
        TableRow(
            number,
            [cell.text for cell in cells],
            section=section,
            origins={
                column: Origin(table.page, cell.box, cell.doubt)
                for column, cell in enumerate(cells)
                if cell.box
            },
        )
        for number, (cells, section) in enumerate(zip(table.cells, table.sections, strict=True), 1)
    ]
    headings, notes = list(table.header), []
    if not any(headings) and len(rows) > 1 and any(map(str.isalpha, rows[0].cells[0])):
        headings = rows.pop(0).cells
        notes.append(f"{table.name} has no row of words on top, so its first row is taken as the headings.")
    refuse_totals(rows)
    if table.skipped:
        lines = "; ".join(repr(one_line(shorten(line, 40))) for line in table.skipped[:3]) + "; …" * (
            len(table.skipped) > 3
        )
        notes.append(
            f"{len(table.skipped)} line(s) at {table.name} on page {table.page} are in no row, "
            f"and are not read: {lines}."
        )
    names = dict.fromkeys(
        text for name in (table.name, table.label) for text in (name, name.removeprefix("Table "))
    )
    return Table(headings, rows, table.label, names=[name.casefold() for name in names], notes=notes)
