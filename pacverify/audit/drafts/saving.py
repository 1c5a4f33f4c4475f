"""A PDF's tables as CSV files, each with the draft of its spec beside it."""

from __future__ import annotations

import csv
import io
import re
import shlex
from pathlib import Path

from pacverify.audit.drafts.prospects import Prospect
from pacverify.audit.drafts.specs import draft_spec
from pacverify.audit.pdf.grid.pieces import is_number
from pacverify.audit.tables.read.table import Table
from pacverify.core.errors import InputError

DOUBT_MARK = " (?)"  # no audit reads a cell that ends so as a number


def default_folder(paper: str) -> Path:
    return Path(f"{Path(paper).stem}-tables")


def audit_command(prospect: Prospect, path: str, folder: Path) -> str:
    return shlex.join(["pacverify", "audit", path, "--spec", str(folder / f"{prospect.stem}.toml")])


def save(prospects: list[Prospect], paper: str, folder: Path) -> list[Path]:
    """Write the files, and return those that were kept because they hold something else, such as edits."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: not a folder")
    folder.mkdir(parents=True, exist_ok=True)
    kept = []
    for prospect in prospects:
        # The byte-order mark tells a spreadsheet that the file is UTF-8.
        contents = {
            "csv": _csv(prospect.table).encode("utf-8-sig"),
            "toml": draft_spec(prospect, Path(paper).name).encode(),
        }
        for suffix, data in contents.items():
            path = folder / f"{prospect.stem}.{suffix}"
            if not path.exists():
                path.write_bytes(data)
            elif path.read_bytes() != data:
                kept.append(path)
    return kept


def _csv(table: Table) -> str:
    sectioned = any(row.section for row in table.records)
    lines = [table.headings + ["section"] * sectioned]
    for row in table.records:
        doubtful = {column for column, origin in row.origins.items() if origin.doubt}
        cells = [text + DOUBT_MARK * (column in doubtful) for column, text in enumerate(row.cells)]
        lines.append(cells + [row.section] * sectioned)
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([_inert(cell) for cell in line] for line in lines)
    return text.getvalue()


def _inert(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula. Readers of CSV drop the space again."""
    harmless = (
        not re.match("[-+=@]", cell)
        or cell == "-"
        or (is_number(cell) and re.fullmatch(r"[-+][\d.,e±% -]+", cell))
    )
    return cell if harmless else f" {cell}"
