"""The page as a whole."""

from __future__ import annotations

from collections.abc import Sequence
from importlib.resources import files

from pacverify.core.findings import Report, Verdict
from pacverify.render.html.documents import document_audit
from pacverify.render.html.elements import Html, badge, folded, tag
from pacverify.render.html.tables import table_audit

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_OPEN_NOTES = 25  # more than these start folded


def as_html(audits: Sequence[tuple[str, Report, bool]]) -> str:
    """One page for audits, each given as its name, its report and whether it is a table's.

    It is written in ASCII, so that no shell's encoding can spoil it on its way to a file.
    """
    title = f"Audit of {audits[0][0]}" if len(audits) == 1 else f"Audit of {len(audits)} inputs"
    head = (
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("title", title),
        tag("style", Html((files(__package__) / "report.css").read_text(encoding="ascii"))),
    )
    sections = (_section(*audit, f"a{number}", len(audits) > 1) for number, audit in enumerate(audits, 1))
    page = tag("html", tag("head", head), tag("body", tag("h1", title), sections), lang="en")
    return f"<!DOCTYPE html>\n{page}".encode("ascii", "xmlcharrefreplace").decode()


def _section(name: str, report: Report, is_table: bool, prefix: str, named: bool) -> Html:
    counts = [badge(Verdict(verdict), count) for verdict, count in report.summary.items()]
    nothing = "Nothing could be checked." if report.exit_status == 3 else None
    notes = (
        folded(
            f"Notes ({len(report.notes)})",
            tag("ul", map(_note, report.notes), class_="notes"),
            is_open=is_table and len(report.notes) <= _OPEN_NOTES,
        )
        if report.notes
        else None
    )
    return tag(
        "section",
        tag("h2", name) if named else None,
        tag("p", counts, nothing, class_="counts"),
        table_audit(report, name, prefix, notes) if is_table else (notes, document_audit(report, prefix)),
    )


def _note(note: str) -> Html:
    first, *items = note.split("\n")
    return tag("li", first, tag("ul", (tag("li", item) for item in items)) if items else None)
