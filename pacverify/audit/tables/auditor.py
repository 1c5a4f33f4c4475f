"""Audit a results table."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from pacverify.audit.tables.check.own_risk import below_own_risk
from pacverify.audit.tables.check.sample_size import question_about_n
from pacverify.audit.tables.check.verdicts import judge
from pacverify.audit.tables.fits import explaining
from pacverify.audit.tables.formats.files import read_tables
from pacverify.audit.tables.formats.objects import python_tables
from pacverify.audit.tables.read.case import PrintedBound
from pacverify.audit.tables.read.groups import TableReading
from pacverify.audit.tables.read.headings import candidates, find_column, is_known, key
from pacverify.audit.tables.read.model import model_of
from pacverify.audit.tables.read.reshaping import joined_with, lies_on_its_side
from pacverify.audit.tables.read.reshaping import transposed as turned
from pacverify.audit.tables.read.spec import (
    Join,
    Settings,
    Spec,
    parse_spec,
    read_settings,
    read_spec,
    read_tolerance,
)
from pacverify.audit.tables.read.table import Table
from pacverify.core.errors import InputError, shorten
from pacverify.core.escaping import one_line
from pacverify.core.files import file_name
from pacverify.core.findings import Finding, Progress, Report, Verdict
from pacverify.core.tables.rows import Known
from pacverify.numeric.binders.work import allowance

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
    transposed: bool | None = None,
    join: int | str | os.PathLike[str] | None = None,
    on: str | Sequence[str] = (),
    explain: bool = True,
    progress: Progress | None = None,
) -> Report:
    """Recompute each printed bound from its printed inputs, as intervals.

    `source` is a path, a data frame, or rows. Give cells as text where you can: a float has lost its
    trailing zeros, and is read as its shortest decimal. `constants` gives inputs that have no column, and
    `columns` the heading of each input. The inputs named in `exact` were not rounded, and those in `percent`
    are percentages. `table` picks one of a file's tables. With `transposed`, each column is a result.
    `join` is another file, or another table of this one, whose rows lend their cells by label; `on` gives the
    heading of the labels, or the heading in each table. Each of these comes before the `spec` file.
    On a long table, `progress` is called with the stage ("bounds"), the count done and the count in all.

    >>> row = {"reported": "0.1211", "risk": "0.1000", "kl": "100.0"}
    >>> audit_table([row], constants={"n": 30000, "delta": "0.01"}).summary
    {'unsafe': 1}
    """
    given = {"formula": formula, "side": side, "exact": exact, "percent": percent}
    options = read_settings({**given, "set": constants, "columns": columns})
    plan = Spec() if spec is None else read_spec(spec)
    over: dict[str, Any] = {} if transposed is None else {"transposed": transposed}
    if tolerance is not None:
        over["tolerance"] = read_tolerance(tolerance)
    if join is not None:
        file, which = (str(join), None) if os.path.isfile(str(join)) else (None, str(join))
        over["joins"] = (*plan.joins, Join(file, which, (on,) if isinstance(on, str) else tuple(on)))
    elif on:
        raise InputError("--on goes with --join")
    if isinstance(source, str | os.PathLike):
        path = name = file_name(source)
        tables = read_tables(source, _expected(_layers(plan, options)))
    else:
        path, name = None, "the table"
        tables = python_tables(source, name)
    # One spec serves a paper, and the file that holds its table alone.
    alone = len(tables) == 1 and not tables[0].label and not (plan.table or "").isdecimal()
    chosen = _choose(tables, str(table) if table is not None else None if alone else plan.table, name)
    own = {
        at: parse_spec(t.own_spec, f"{name}: its own spec")
        for at, t in chosen.items()
        if t.own_spec and not spec
    }
    plans = {at: replace(each, **over) for at, each in (own or dict.fromkeys(chosen, plan)).items()}
    lenders = {join: _lender(join, tables, name) for each in plans.values() for join in each.joins}
    lending = [other for other, _ in lenders.values()]
    chosen = {at: chosen[at] for at in plans if len(plans) == 1 or all(chosen[at] is not t for t in lending)}
    if not chosen:
        raise InputError(f"{name}: each of its tables is joined to another; choose one with --table")
    shared = set.intersection(*(set(each.notes) for each in chosen.values()))  # notes on the whole file
    findings: list[Finding] = []
    notes, refusals = list(plan.notes), []
    for number, candidate in chosen.items():
        title = f"{_title(number, candidate)}: " if len(chosen) > 1 else ""
        try:
            candidate = _upright(candidate, plans[number], options)
            for wanted in plans[number].joins:
                candidate = joined_with(candidate, *lenders[wanted], wanted.on)
            report = _audit(candidate, plans[number], options, path, explain, progress)
        except InputError as error:
            cause = f"{title}{error}{_own_risk_remark(candidate, options)}"
            refusals.append(cause)
            notes.append(f"Not audited: {cause}")
        else:
            findings += report.findings
            notes += [title * (note not in shared) + note for note in report.notes]
    if len(refusals) == len(chosen):
        raise InputError(f"{name}: " + "\n  ".join(refusals[:10]))
    return Report(tuple(findings), tuple(dict.fromkeys(notes)))


def _layers(spec: Spec, options: Settings) -> list[Settings]:
    return [spec.settings, *spec.bounds.values(), options]


def _expected(layers: list[Settings]) -> Known:
    """Whether a heading is a usual one, or one that the user has named."""
    named = {heading for layer in layers for headings in layer.columns.values() for heading in headings}
    named |= {name for layer in layers if layer.formula for name in model_of(layer.formula).names}
    keys = {key(heading) for heading in named if not heading[1:].isdecimal()} - {""}
    return lambda heading: is_known(heading) or key(heading) in keys


def _title(number: int, table: Table) -> str:
    label = one_line(shorten(table.label))
    return label if table.names else f"table {number}" + f" ({label})" * bool(label)


def _choose(tables: list[Table], wanted: str | None, name: str) -> dict[int, Table]:
    every = dict(enumerate(tables, 1))
    if wanted is None:
        return every
    chosen = {at: t for at, t in every.items() if wanted.casefold() in map(str.casefold, (t.label, *t.names))}
    chosen = chosen or {at: table for at, table in every.items() if str(at) == wanted and not table.names}
    if not chosen:
        titles = ", ".join(dict.fromkeys(_title(*pair) for pair in list(every.items())[:30]))
        raise InputError(f"{name}: there is no table {shorten(wanted)!r}; it has {titles}")
    return chosen


def _lender(join: Join, tables: list[Table], name: str) -> tuple[Table, str]:
    """The table that a join names, and its title."""
    found = _choose(read_tables(join.file) if join.file else tables, join.table, join.file or name)
    if len(found) > 1:
        titles = ", ".join(_title(*pair) for pair in list(found.items())[:30])
        raise InputError(f"{join.file or name}: a join needs one table, and there are {titles}")
    [(number, table)] = found.items()
    title = one_line(os.path.basename(join.file)) if join.file else _title(number, table)
    sideways = not candidates("n", table.headings) and candidates(
        "n", [row.cells[0] for row in table.records]
    )
    return turned(table) if sideways else table, title


def _upright(table: Table, spec: Spec, options: Settings) -> Table:
    layers = _layers(spec, options)
    wanted = [heading for layer in layers for heading in layer.columns.get("reported", ())]
    if lies_on_its_side(table, wanted) if spec.transposed is None else spec.transposed:
        table = turned(table)
    for heading in spec.fill:
        table.fill_down(find_column(heading, table.headings))
    return table


def _own_risk_remark(table: Table, options: Settings) -> str:
    """What can be said of a table even though its constants are missing."""
    found = [candidates(name, table.headings) for name in ("reported", "risk")]
    if (
        options.formula
        or options.columns
        or options.percent
        or options.side
        or list(map(len, found)) != [1, 1]
    ):
        return ""
    flagged = [
        f for f in below_own_risk(table, found[0][0], found[1][0], None) if f.verdict is Verdict.UNSAFE
    ]
    rows = ", ".join(one_line(shorten(finding.id, 40)) for finding in flagged[:5]) + ", …" * (
        len(flagged) > 5
    )
    return f". Whatever the constants, the bound is at or below its own empirical risk in: {rows}" * bool(
        rows
    )


def _audit(
    table: Table, spec: Spec, options: Settings, path: str | None, explain: bool, progress: Progress | None
) -> Report:
    reading = TableReading(table, spec, options)
    findings: list[Finding] = []
    cases: dict[int, PrintedBound] = {}
    for case in reading.bounds():
        # A bound is evaluated many times, so its sums and integrals share one limit on work.
        with allowance():
            finding = judge(case, spec.tolerance, path)
        if isinstance(case, PrintedBound):
            cases[len(findings)] = case
        findings.append(finding)
        if progress and len(findings) % _PROGRESS_STEP == 0:
            progress("bounds", len(findings), len(reading))
    unsafe = [at for at, finding in enumerate(findings) if finding.verdict is Verdict.UNSAFE]
    # A table with the heading `reported` was written for this audit, and means n as the audit does.
    if unsafe and "reported" not in table.headings and (column := reading.guessed_column("n")) is not None:
        heading = table.headings[column]
        if question := question_about_n(heading, list(cases.values()), [cases[at] for at in unsafe]):
            raise InputError(question)
    notes = reading.notes()
    if any("own_risk" not in findings[at].details for at in unsafe):
        others = "Any other" if any("own_risk" in findings[at].details for at in unsafe) else "An"
        notes.append(
            f"{others} unsafe bound does not follow under this formula; another theorem may justify it."
        )
    if explain:
        notes += explaining.explain(cases, findings, spec.tolerance)
    return Report(tuple(findings), tuple(notes))
