"""`pacverify audit`: results tables and documents."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

import click

from pacverify.commands.options import assignments, format_option, set_option, verbose_option
from pacverify.core.errors import InputError
from pacverify.core.files import file_name, load_text
from pacverify.core.findings import Report
from pacverify.render.output.streams import write_annotations
from pacverify.render.output.terminal import staged_progress


class _Audit(NamedTuple):
    name: str
    report: Report
    is_table: bool


@click.command("audit")
@click.argument("paths", nargs=-1, required=True, metavar="FILE...")
@click.option(
    "--as", "kind", type=click.Choice(("table", "document"), case_sensitive=False), help="What the files are."
)
@click.option(
    "--formula",
    metavar="FORMULA",
    help="The bound, over the table's columns.  [default: pac_bayes_kl(risk, kl, n, delta)]",
)
@set_option("An input that has no column, such as n=60000 or delta=0.05/3.")
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="NAME=HEADING",
    help="The column of an input, or of `reported` or `id`; #3 is the third.",
)
@click.option("--exact", multiple=True, metavar="NAME", help="An input that was not rounded for printing.")
@click.option(
    "--percent", multiple=True, metavar="NAME", help="An input, or `reported`, in percent with no % sign."
)
@click.option(
    "--side",
    type=click.Choice(("upper", "lower"), case_sensitive=False),
    help="The kind of bound.  [default: upper]",
)
@click.option(
    "--tolerance", metavar="SHARE", help="The share of a bound that is negligible.  [default: 5e-5]"
)
@click.option("--table", metavar="WHICH", help="One table of a file: its number, label or sheet name.")
@click.option("--transposed", is_flag=True, default=None, help="Each column of the table is one result.")
@click.option(
    "--join", metavar="WHICH", help="Another table of the file, or a file, that gives inputs by label."
)
@click.option("--on", metavar="HEADING[=HEADING]", help="With --join: the column of labels, here and there.")
@click.option("--spec", metavar="FILE", help="A TOML file of constants, groups of rows and bounds.")
@click.option("--no-explain", is_flag=True, help="Do not look for what would fit a table's mismatches.")
@click.option("--only", type=click.Choice(("arithmetic", "steps")), help="One of a document's two checks.")
@click.option(
    "--claim", metavar="[FILE:]LINE", help="Print a document's step there as a claim file for prove."
)
@click.option(
    "--workers", type=click.IntRange(1, 1024), help="Processes for a document.  [default: all cores]"
)
@click.option("--allow-empty", is_flag=True, help="Exit with 0, not 3, when nothing could be checked.")
@verbose_option("List every finding.")
@format_option("text", "json", "markdown", "github", "html")
def command(
    paths: tuple[str, ...],
    kind: str | None,
    settings: tuple[str, ...],
    columns: tuple[str, ...],
    no_explain: bool,
    only: Literal["arithmetic", "steps"] | None,
    claim: str | None,
    workers: int | None,
    allow_empty: bool,
    verbose: bool,
    output_format: str,
    **options: Any,
) -> int:
    """Check the bounds in a results table, or the derivations and arithmetic in a document.

    CSV, TSV, xlsx, JSON Lines and PDF files are tables; with no options, a PDF is only surveyed. Text,
    Markdown, LaTeX and notebook files, folders and - (standard input) are documents, unless --as table, a
    formula or a spec is given.

    \b
    Examples:
      pacverify audit paper.tex
      pacverify audit results.csv --set n=60000 --set delta=0.025
      pacverify audit paper.tex --spec table1.toml --format markdown
    """
    from pacverify.audit.tables.formats.files import SUFFIXES, carries_spec

    options |= {"constants": assignments("--set", settings), "columns": assignments("--column", columns)}
    options["on"] = [part.strip() for part in options["on"].split("=", 1)] if options["on"] else ()
    all_tables = kind == "table" or (kind is None and (options["formula"], options["spec"]) != (None, None))
    paths = tuple(dict.fromkeys(paths))
    tables = [
        path for path in paths if all_tables or (kind is None and Path(path).suffix.lower() in SUFFIXES)
    ]
    documents = [path for path in paths if path not in tables]
    # A table that carries its own spec is checked without being asked for. The text around it is too.
    carriers = [path for path in documents if kind is None and carries_spec(path)]
    tables += carriers
    if not tables and (unused := [name for name, value in options.items() if value]):
        flag = {"constants": "set", "columns": "column"}.get(unused[0], unused[0])
        raise InputError(f"--{flag} is for tables, and {paths[0]} is read as a document; give --as table")
    if not documents and (only or claim):
        raise InputError(
            f"--{'only' if only else 'claim'} is for documents, and {paths[0]} is read as a table"
        )
    audits = []
    for path in tables:
        from pacverify.audit.tables.auditor import audit_table

        if path.lower().endswith(".pdf") and not any(options[name] for name in options.keys() - {"table"}):
            from pacverify.audit.drafts.survey import survey_pdf

            report = survey_pdf(path, options["table"])
        else:
            with staged_progress() as bar:
                report = audit_table(path, explain=not no_explain, progress=bar, **options)
        audits.append(_Audit(file_name(path), report, True))
    if documents:
        from pacverify.audit.documents.auditor import audit_document

        name = ", ".join(documents) if len(documents) < 4 else f"{len(documents)} documents"
        with staged_progress() as bar:
            report = audit_document(*documents, only=only, workers=workers, progress=bar)
        if claim:
            from pacverify.render.documents import claim_file

            click.echo(claim_file(report, claim), nl=False)
            return 0
        if report.exit_status != 3 or documents != carriers:
            audits.append(_Audit(name, _with_pointers(report, documents, carriers), False))
    _show(audits, output_format, verbose)
    statuses = {audit.report.exit_status for audit in audits}
    return 1 if 1 in statuses else 3 if 3 in statuses and not allow_empty else 0


def _with_pointers(report: Report, documents: list[str], audited: list[str]) -> Report:
    """With a note on each results table that the audit of a document leaves out."""
    from pacverify.audit.drafts.survey import table_pointers

    files = (
        load_text(path) for path in documents if path not in audited and path != "-" and Path(path).is_file()
    )
    notes = [note for file in files for note in table_pointers(file.name, file.text)]
    return replace(report, notes=(*report.notes, *notes))


def _merged(audits: list[_Audit]) -> Report:
    if len(audits) == 1:
        return audits[0].report
    findings = (finding for audit in audits for finding in audit.report.findings)
    notes = (f"{a.name}: {note}" if a.is_table else note for a in audits for note in a.report.notes)
    return Report(tuple(findings), tuple(notes))


def _show(audits: list[_Audit], output_format: str, verbose: bool) -> None:
    from pacverify.render.audits import as_markdown, show_table_audit

    if output_format == "json":
        click.echo(_merged(audits).to_json())
    elif output_format == "markdown":
        click.echo("\n".join(as_markdown(a.report, a.name, verbose=verbose) for a in audits), nl=False)
    elif output_format == "html":
        from pacverify.render.html.report import as_html

        click.echo(as_html(audits))
    elif output_format == "github":
        from pacverify.render.documents import github_annotations

        write_annotations(github_annotations(_merged(audits)).rstrip("\n") + "\n")
    else:
        for position, audit in enumerate(audits):
            if position:
                click.echo()
            if audit.is_table:
                show_table_audit(audit.report, audit.name, verbose=verbose)
            else:
                from pacverify.render.documents import show_documents

                show_documents(audit.report, verbose=verbose)
