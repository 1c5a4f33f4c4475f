"""A first look at a paper: which tables hold bounds, what each needs, and the command that comes next."""

from __future__ import annotations

import re
import shlex
import textwrap
from pathlib import Path

from pacverify.audit.drafts.prospects import Prospect, most_complete, read_prospects, recognise
from pacverify.audit.drafts.roles import is_on_risk, mentions_bounds
from pacverify.audit.drafts.saving import audit_command, default_folder
from pacverify.audit.tables.check.own_risk import below_own_risk
from pacverify.audit.tables.formats.files import read_tables
from pacverify.audit.tables.formats.pdf import NO_PROSE, NO_TABLES
from pacverify.audit.tables.read.reshaping import transposed
from pacverify.core.errors import InputError, shorten
from pacverify.core.escaping import one_line
from pacverify.core.findings import Finding, Report, Verdict

_TABLE_TEXT = re.compile(
    r"\\begin\{(?:tabular|longtable|tblr|NiceTabular).{0,4000}|^ *\|.*\n *\|[ :]*-", re.S
)
_MAX_POINTERS = 10  # for one file


def survey_pdf(path: str, table: str | None = None) -> Report:
    """Its only verdicts are those that hold under every convention."""
    paper, prospects = read_prospects(path)
    if table is not None:
        labels = ", ".join(dict.fromkeys(prospect.source.label for prospect in prospects)) or "none"
        prospects = [prospect for prospect in prospects if table.casefold() in prospect.table.names]
        if not prospects:
            raise InputError(
                " ".join([f"{path}: there is no table {shorten(table)!r}; it has {labels}.", *paper.notes])
            )
    wanted = [prospect for prospect in prospects if table is not None or prospect.may_hold_bounds]
    findings: list[Finding] = []
    notes = [note for prospect in wanted for note in prospect.table.notes]
    for prospect in wanted:
        flagged, questions = _below_own_risk(prospect, path)
        findings += [_needs(prospect, path), *flagged]
        notes += questions
    if others := [prospect.source.name for prospect in prospects if prospect not in wanted]:
        notes.append(f"No bound was recognised in {', '.join(others)}.")
    notes += [f"{NO_TABLES[0].upper()}{NO_TABLES[1:]}."] * (not prospects)
    notes += [*paper.notes, NO_PROSE]
    if wanted:
        extract = f"pacverify extract {shlex.quote(path)}"
        audit = audit_command(most_complete(wanted), path, default_folder(path))
        notes.append(f"For verdicts, write the drafts, confirm one, and audit with it:\n{extract}\n{audit}")
    return Report(tuple(findings), tuple(notes))


def _needs(prospect: Prospect, path: str) -> Finding:
    source, needs = prospect.source, prospect.needs()
    command = audit_command(prospect, path, default_folder(path))
    message = f"{len(prospect.table.records)} rows, {prospect.holdings()}"
    message += f". It would need: {'; '.join(needs)}"
    details = {"table": source.name, "page": source.page, "box": source.box, "needs": needs, "next": command}
    caption = textwrap.shorten(source.caption, 70, placeholder=" …")
    return Finding(caption or source.name, Verdict.UNCHECKED, message, path, details=details)


def _below_own_risk(prospect: Prospect, path: str) -> tuple[list[Finding], list[str]]:
    table = transposed(prospect.table) if prospect.transposed else prospect.table
    findings, questions = [], []
    for bound in prospect.bounds:
        reported, risk = bound.columns["reported"], bound.columns.get("risk")
        if risk is None or not is_on_risk(table.headings[reported], prospect.source.caption):
            continue
        flagged = below_own_risk(table, reported, risk, path)
        bounds, risks = (repr(one_line(table.headings[column])) for column in (reported, risk))
        # Nobody has confirmed the columns, and one that fails row after row more likely means something else.
        if 3 * len(flagged) > len(table.records):
            questions.append(
                f"In {len(flagged)} of the {len(table.records)} rows of {prospect.source.name}, {bounds} "
                f"is not above {risks}. Does it bound another quantity, or is it in other units?"
            )
        elif flagged:
            findings += flagged
            questions.append(
                f"In {prospect.source.name}, {bounds} was taken as a bound on the risk, "
                f"and {risks} as its empirical risk."
            )
    return findings, questions


def table_pointers(path: str, text: str) -> list[str]:
    """A note for each table of a document that seems to hold bounds, which a document's audit leaves out."""
    if not any(mentions_bounds(match[0]) for match in _TABLE_TEXT.finditer(text)) or not Path(path).is_file():
        return []
    try:
        tables = read_tables(path)
    except InputError:
        return []
    notes = []
    for number, table in enumerate(tables, 1):
        headings, is_transposed, bounds = recognise(table)
        if bounds:
            command = _table_command(path, table.label or str(number), is_transposed, bounds[0].columns)
            heading = one_line(shorten(headings[bounds[0].columns["reported"]], 40))
            notes.append(
                f"{path}:{table.records[0].line}: a table seems to hold bounds ({heading!r}), which were not "
                f"checked. To check them: {command}"
            )
    return notes[:_MAX_POINTERS]


def _table_command(path: str, table: str, is_transposed: bool, columns: dict[str, int]) -> str:
    words = ["pacverify", "audit", path, "--as", "table", "--table", table, *["--transposed"] * is_transposed]
    for name, column in columns.items():
        words += ["--column", f"{name}=#{column + 1}"]
    if not columns.keys() & {"risk", "accuracy"}:
        words += ["--column", "risk=HEADING"]
    for name in ("n", "delta"):
        words += ["--set", f"{name}=VALUE"] * (name not in columns)
    return one_line(shlex.join(words))
