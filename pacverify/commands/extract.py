"""`pacverify extract`: the tables of a PDF, and drafts of their specs."""

from __future__ import annotations

import json
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pacverify.commands.options import format_option
from pacverify.core.escaping import one_line
from pacverify.core.findings import SCHEMA
from pacverify.render.output.terminal import say

if TYPE_CHECKING:
    from pacverify.audit.drafts.prospects import Prospect

_MAX_DOUBTS = 5  # listed for one table


@click.command("extract")
@click.argument("path", metavar="FILE.pdf")
@click.option(
    "-o",
    "--output",
    metavar="FOLDER",
    help="Where to write.  [default: FILE-tables; with --format json, nowhere]",
)
@format_option("text", "json")
def command(path: str, output: str | None, output_format: str) -> int:
    """List the tables of a PDF, and write each as CSV with a draft spec beside it.

    A draft names the columns that were recognised, and quotes what the paper says of n, δ, δ′ and the Monte
    Carlo sample. It gives no verdict until you confirm it. No file is overwritten.

    \b
    Examples:
      pacverify extract paper.pdf
      pacverify audit paper.pdf --spec paper-tables/table-1.toml
    """
    from pacverify.audit.drafts.prospects import most_complete, read_prospects
    from pacverify.audit.drafts.saving import audit_command, default_folder, save
    from pacverify.audit.tables.formats.pdf import NO_TABLES

    paper, prospects = read_prospects(path)
    folder = default_folder(path) if output is None else Path(output)
    writes = bool(prospects) and (output is not None or output_format == "text")
    kept = save(prospects, path, folder) if writes else []
    notes = [*paper.notes, *(f"{file} is kept as it is; delete it to have it written anew." for file in kept)]
    if output_format == "json":
        tables = [prospect.to_dict() for prospect in prospects]
        click.echo(json.dumps({"schema": SCHEMA, "tables": tables, "notes": notes}))
        return 0 if prospects else 3
    for prospect in prospects:
        _show(prospect)
    for note in notes:
        say(note, wrap=2)
    if not prospects:
        say(f"{path}: {NO_TABLES}", wrap=2)
        return 3
    best = most_complete(prospects)
    say(f"\n{folder}: {len(prospects)} table(s) as CSV, each with a draft spec.")
    say(f"Check {best.stem}.toml against the paper, delete its line `draft = true`, and run:", wrap=2)
    say(f"  {audit_command(best, path, folder)}")
    return 0


def _show(prospect: Prospect) -> None:
    table = prospect.source
    size = f"{len(table.cells)} rows of {len(table.header)}"
    caption = textwrap.shorten(table.caption, 70, placeholder=" …")
    say(f"{table.name}, page {table.page}, {size}: {one_line(caption)}", wrap=4)
    if prospect.may_hold_bounds:
        say(f"  {prospect.holdings()}", wrap=4)
    doubts = table.doubts
    for row, column, reason in doubts[:_MAX_DOUBTS]:
        say(f"  row {row}, column {column} is doubtful: {reason}", wrap=4)
    if len(doubts) > _MAX_DOUBTS:
        say(f"  {len(doubts) - _MAX_DOUBTS} more cells are doubtful; the CSV marks each with (?)", wrap=4)
    for note in prospect.table.notes:
        say(f"  {note}", wrap=4)
