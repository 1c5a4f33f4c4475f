"""Checking a table: one of our own against its record, or anyone's against a formula."""

from __future__ import annotations

import os
from collections.abc import Mapping
from concurrent.futures import Executor
from contextlib import closing
from itertools import islice
from typing import Any, Literal

from pacverify.core.errors import InputError, shorten
from pacverify.core.findings import Finding, Progress, Verdict
from pacverify.numeric.certified.enclosure import check_request
from pacverify.numeric.constants import other_reading
from pacverify.reference.check.errors import read_ruler, read_side
from pacverify.reference.check.reports import TableCheck, Tally
from pacverify.reference.check.rows import Examiner
from pacverify.reference.check.written import WrittenTable
from pacverify.reference.files.layouts import FLOAT64
from pacverify.reference.files.sheets import Sheet
from pacverify.reference.values.cells import BoundSide, NamedFormula, Recipe
from pacverify.reference.values.doubles import are_printed_doubles
from pacverify.reference.values.formulas import (
    Formulas,
    mentioned,
    read_columns,
    read_name,
    read_settings,
    variables,
)
from pacverify.reference.workers import Workers

_SAMPLE_ROWS = 1000  # whether values are float64 is told from this many rows


def check_table(
    path: str | os.PathLike[str],
    formula: Formulas | None = None,
    *,
    values: Mapping[str, Any] | None = None,
    columns: Mapping[str, str] | None = None,
    side: BoundSide | None = None,
    digits: int | Literal["float64", "printed"] | None = None,
    ulps: float | str | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> TableCheck:
    """Certify each value of a table from `reference_table` again; or, with `formula`, measure anyone's table.

    These go with a formula. `values` fixes variables that have no column, and `columns` gives the heading
    for a variable or a value. `side` says which kind of bound the values are, where the formula does not.
    `digits` sets the ulp: "float64", "printed" (a value's last place) or a number of significant digits; by
    default the values tell. An error of at most `ulps` passes, on either side.
    """
    if formula is None:
        if values or columns or side or digits is not None or ulps is not None:
            raise InputError("--set, --column, --side, --digits and --ulps go with a formula: give one too")
        source = WrittenTable(Sheet(path, ()))
        examiner, notes = _own(source)
    else:
        fixed, constants = read_settings(values or {})
        given = read_columns(formula)
        for name in {*fixed, *constants} - {*mentioned(given)}:
            raise InputError(f"--set {name}: the formula has no such variable")
        given = read_columns(formula, constants) if constants else given
        headings = {read_name(name, "a column"): heading for name, heading in (columns or {}).items()}
        source = WrittenTable(Sheet(path, [*variables(given), *(c.name for c in given), *headings.values()]))
        source.constants = fixed
        for name in source.sheet.locate([*fixed, *constants], lambda name: headings.get(name, name)):
            raise InputError(f"{name} is given twice: by --set, and in {source.sheet.name}")
        _locate(source, given, headings)
        examiner, notes = _foreign(source, given, read_side(side), digits, ulps)
        notes += filter(None, (other_reading(str(value), name) for name, value in (values or {}).items()))

    total = int(source.facts["rows"]) if source.facts else sum(1 for _ in source.sheet.rows())
    tally, done = Tally(), 0
    with Workers(workers, executor) as pool, closing(pool.map(examiner.examine, source.rows())) as batches:
        for count, found in batches:
            tally.add(found)
            done += count
            if progress:
                progress("rows", done, total)
    faults, remarks = [], [] if source.numbers else list(source.points.remarks(list(source.inputs)))
    if done != total:
        cause = "it is incomplete" if done < total else "rows were added"
        faults.append(f"the table records {total:,} rows and has {done:,}: {cause}")
    if source.numbers:
        faults += filter(None, [source.numbers.missing()])
    elif formula is None and (faults or source.points.fills_a_gap()):
        faults, remarks = faults + remarks, []
    if faults:
        tally.findings.append(Finding("rows", Verdict.WRONG, "; ".join(faults), source.sheet.name))
        tally.counts[Verdict.WRONG] += 1
    return examiner.report(tally, done, (*source.sheet.notes, *notes, *remarks))


def _own(source: WrittenTable) -> tuple[Examiner, list[str]]:
    sheet, facts = source.sheet, source.facts
    if not facts:
        raise InputError(
            f"{sheet.name}: records no formula, so it is not a table from pacverify; give the formula to "
            f'check it against, as in: pacverify table --check {sheet.name} "kl_inverse(r, c)"'
        )
    digits = None if facts["digits"] == FLOAT64 else int(facts["digits"])
    rounding: Any = facts["rounding"]
    try:
        check_request(digits or 1, rounding)
        columns = read_columns(facts["formula"])
    except InputError as error:
        raise InputError(f"{sheet.name}: in what the table records: {error}") from None
    results = [column.name for column in columns]
    found = sheet.locate([*mentioned(columns), *results])
    if missing := [name for name in (*variables(columns), *results) if name not in found]:
        raise InputError(f"{sheet.name}: no column for {', '.join(missing)}; {sheet.listing()}")
    source.values = {name: found.pop(name) for name in results}
    source.inputs = found
    recipe = Recipe(tuple(found), columns, digits, rounding)
    precision = f"{digits:,} digits" if digits else FLOAT64
    note = (
        f"{shorten(facts['formula'], 200)}; {precision}, rounded {rounding.replace('nearest', 'to nearest')}"
    )
    return Examiner(sheet.name, recipe, (None,) * len(columns), None), [note]


def _locate(source: WrittenTable, given: tuple[NamedFormula, ...], headings: dict[str, str]) -> None:
    """Find the column of each input and each value."""
    sheet, needed = source.sheet, mentioned(given)
    results = [column.name for column in given]
    for name in set(results) & set(needed):
        raise InputError(f"{name} names both a formula and a variable")
    for name in headings.keys() - {*needed, *results}:
        raise InputError(f"--column {name}: the names are {', '.join([*needed, *results])}")
    found = sheet.locate([*needed, *results], lambda name: headings.get(name, name))
    spare = {at for at, heading in enumerate(sheet.headings) if heading} - set(found.values())
    if results == ["value"] and "value" not in (*found, *headings) and len(spare) == 1:
        found["value"] = spare.pop()
    for name in (*needed, *results):
        if name in found:
            (source.values if name in results else source.inputs)[name] = found[name]
        elif name not in source.constants and name in (*variables(given), *results):
            advice = f"name it with --column {name}=HEADING" + f", or give --set {name}=…" * (name in needed)
            raise InputError(
                f"{sheet.name}: no column for {headings.get(name, name)}; {sheet.listing()}; {advice}"
            )


def _foreign(
    source: WrittenTable,
    given: tuple[NamedFormula, ...],
    side: BoundSide | None,
    digits: int | str | None,
    ulps: Any,
) -> tuple[Examiner, list[str]]:
    double = digits == FLOAT64
    if digits is None:
        recorded = source.facts.get("digits")
        sample = (text for row in islice(source.rows(), _SAMPLE_ROWS) for text in row.texts[-len(given) :])
        double = recorded == FLOAT64 if recorded else are_printed_doubles(sample)
    elif digits not in (FLOAT64, "printed"):
        check_request(digits, "nearest")  # type: ignore[arg-type]
    ruler = read_ruler(double, None if digits is None or isinstance(digits, str) else int(digits), ulps)
    names = (*source.constants, *source.inputs)
    recipe = Recipe(names, given, None if ruler.double else 1, "nearest")
    notes = [
        f"{shorten(source.sheet.headings[source.values[column.name]])} = {shorten(column.formula, 200)}"
        for column in given
    ]
    taken = {*source.inputs.values(), *source.values.values()}
    spare = [
        shorten(heading, 30)
        for at, heading in enumerate(source.sheet.headings)
        if heading and at not in taken
    ]
    if spare and not source.facts:
        notes.append(f"not used: the columns {shorten(', '.join(spare), 200)}")
    if ruler.double:
        notes.append("inputs and values are read as float64, and an ulp is that of a float64")
    else:
        place = f"significant digit {ruler.digits}" if ruler.digits else "a value's last printed place"
        notes.append(f"inputs are read as exact decimals, and an ulp is one unit in {place}")
    if digits is None:
        notes[-1] += f" (--digits {'printed' if ruler.double else FLOAT64} changes that)"
    return Examiner(source.sheet.name, recipe, tuple(side or column.side for column in given), ruler), notes
