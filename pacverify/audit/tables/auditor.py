"""Audit a results table."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from pacverify.audit.tables.check.case import Case
from pacverify.audit.tables.check.verdicts import judge
from pacverify.audit.tables.fits import explaining
from pacverify.audit.tables.read.layout import Layout
from pacverify.audit.tables.read.objects import python_tables
from pacverify.audit.tables.read.sources import STANDARD_INPUT, read_tables
from pacverify.audit.tables.read.spec import Settings, Spec, read_settings, read_spec, read_tolerance
from pacverify.audit.tables.read.table import Table
from pacverify.core.errors import InputError, shorten
from pacverify.core.escaping import one_line
from pacverify.core.findings import Finding, Report, Verdict

Progress = Callable[[str, int, int], None]
_PROGRESS_STEP = 1_000


def audit_table(
    source: Any,
    *,
    formula: str | None = None,
    spec: str | os.PathLike[str] | None = None,
    constants: Mapping[str, Any] | None = None,
    columns: Mapping[str, Any] | None = None,
    exact: str | Iterable[str] = (),
    percent: str | Iterable[str] = (),
    side: str | None = None,
    tolerance: float | str | None = None,
    table: int | str | None = None,
    explain: bool = True,
    progress: Progress | None = None,
) -> Report:
    """Recompute each printed bound from its printed inputs, as intervals.

    `source` is a path, a data frame, or rows. Give cells as text where you can: a float has lost its
    trailing zeros, and is read as its shortest decimal. `constants` gives inputs that have no column, and
    `columns` the heading of each input. The inputs named in `exact` were not rounded, and those in `percent`
    are percentages. `table` picks one of a file's tables. Each of these comes before the `spec` file.
    On a long table, `progress` is called with the stage ("bounds"), the count done and the count in all.

    >>> row = {"reported": "0.1211", "risk": "0.1000", "kl": "100.0"}
    >>> audit_table([row], constants={"n": 30000, "delta": "0.01"}).summary
    {'unsafe': 1}
    """
    given = {"formula": formula, "side": side, "exact": exact, "percent": percent}
    options = read_settings({**given, "set": constants, "columns": columns})
    plan = Spec() if spec is None else read_spec(spec)
    if tolerance is not None:
        plan = replace(plan, tolerance=read_tolerance(tolerance))
    if isinstance(source, str | os.PathLike):
        tables = read_tables(source)
        path = name = STANDARD_INPUT if source == "-" else str(source)
    else:
        path, name = None, "the table"
        tables = python_tables(source, name)
    chosen = _choose(tables, plan.table if table is None else str(table), name)
    findings: list[Finding] = []
    notes, refusals = [], []
    for number, candidate in chosen.items():
        title = f"{_title(number, candidate)}: " if len(chosen) > 1 else ""
        try:
            report = _audit(candidate, plan, options, path, explain, progress)
        except InputError as error:
            refusals.append(f"{title}{error}")
            notes.append(f"Not audited: {title}{error}")
        else:
            findings += report.findings
            notes += [title + note for note in report.notes]
    if len(refusals) == len(chosen):
        raise InputError(f"{name}: " + "\n  ".join(refusals[:10]))
    return Report(tuple(findings), tuple(notes))


def _title(number: int, table: Table) -> str:
    return f"table {number}" + f" ({one_line(shorten(table.label))})" * bool(table.label)


def _choose(tables: list[Table], wanted: str | None, name: str) -> dict[int, Table]:
    every = dict(enumerate(tables, 1))
    if wanted is None:
        return every
    chosen = {number: table for number, table in every.items() if table.label.casefold() == wanted.casefold()}
    chosen = chosen or {number: table for number, table in every.items() if str(number) == wanted}
    if not chosen:
        titles = ", ".join(_title(*pair) for pair in list(every.items())[:30])
        raise InputError(f"{name}: there is no table {shorten(wanted)!r}; it has {titles}")
    return chosen


def _audit(
    table: Table, spec: Spec, options: Settings, path: str | None, explain: bool, progress: Progress | None
) -> Report:
    layout = Layout(table, spec, options)
    findings: list[Finding] = []
    cases: dict[int, Case] = {}
    total = len(table.records) * max(1, len(spec.bounds))
    for case in layout.bounds():
        finding = judge(case, spec.tolerance, path)
        if isinstance(case, Case):
            cases[len(findings)] = case
        findings.append(finding)
        if progress and len(findings) % _PROGRESS_STEP == 0:
            progress("bounds", len(findings), total)
    notes = layout.notes()
    if any(finding.verdict is Verdict.UNSAFE for finding in findings):
        notes.append("An unsafe bound does not follow under this formula; another theorem may justify it.")
    if explain:
        notes += explaining.explain(cases, findings, spec.tolerance)
    return Report(tuple(findings), tuple(notes))
