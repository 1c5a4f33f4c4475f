"""Checking a table: one of our own against its record, or anyone's against a formula."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from contextlib import closing, suppress
from dataclasses import replace
from decimal import Decimal
from itertools import islice
from typing import Any

from pacverify.core.delimited import Row
from pacverify.core.errors import InputError, shorten
from pacverify.core.findings import Finding, Verdict
from pacverify.formulas.catalogue import CATALOGUE
from pacverify.formulas.plain import parse_formula
from pacverify.formulas.tree import Call
from pacverify.numeric.certified.enclosure import check_request
from pacverify.reference.columns import (
    Formulas,
    Reader,
    read_columns,
    read_name,
    read_variables,
    variables,
)
from pacverify.reference.doubles import are_printed_doubles
from pacverify.reference.examiner import Entry, Examiner
from pacverify.reference.judging import Ruler, Side
from pacverify.reference.layouts import FACTS, FLOAT64, VERSION
from pacverify.reference.numerals import read_numeral, read_value
from pacverify.reference.parallel import Progress, Workers
from pacverify.reference.reports import TableCheck, Tally
from pacverify.reference.sheets import Sheet
from pacverify.reference.values import Column, Recipe

_SAMPLE_ROWS = 1000  # whether values are float64 is told from this many rows
_SIDES: dict[str, Side] = {
    "kl_inverse": "upper",
    "kl_inverse_lower": "lower",
    "catoni_bound": "upper",
    "binomial_upper": "upper",
    "binomial_lower": "lower",
}


def check_file(
    path: str | os.PathLike[str],
    formulas: Formulas | None,
    *,
    read: Reader,
    values: Mapping[str, Any] | None,
    columns: Mapping[str, str] | None,
    side: Side | None,
    digits: int | str | None,
    ulps: Any,
    workers: int | None,
    executor: Executor | None,
    progress: Progress | None,
) -> TableCheck:
    if formulas is None:
        if values or columns or side or digits is not None or ulps is not None:
            raise InputError("--set, --column, --side, --digits and --ulps go with a formula: give one too")
        source = _Source(Sheet(path, ()))
        examiner, notes = _own(source, read)
    else:
        given = read_columns(formulas, read)
        headings = {read_name(name, "a column"): heading for name, heading in (columns or {}).items()}
        source = _Source(Sheet(path, [*variables(given), *(c.name for c in given), *headings.values()]))
        _locate(source, given, values or {}, headings)
        examiner, notes = _foreign(source, given, side, digits, ulps)

    total = int(source.facts["rows"]) if source.facts else sum(1 for _ in source.sheet.rows())
    tally, done = Tally(), 0
    with Workers(workers, executor) as pool, closing(pool.map(examiner.examine, source.entries())) as batches:
        for count, found in batches:
            tally.add(found)
            done += count
            if progress:
                progress("rows", done, total)
    findings = tally.findings
    if done != total:
        cause = "it is incomplete" if done < total else "rows were added"
        message = f"the table records {total:,} rows and has {done:,}: {cause}"
        findings = [*findings, Finding("rows", Verdict.WRONG, message, source.sheet.name)]
        tally.counts[Verdict.WRONG] += 1
    measured = zip(examiner.recipe.columns, examiner.sides, strict=True) if examiner.ruler else ()
    accuracy = tuple(tally.accuracy(column.name, side) for column, side in measured)
    return TableCheck(tuple(findings), tuple(notes), done, dict(tally.counts), accuracy)


class _Source:
    """A sheet, with what it records about itself, and the columns that hold its inputs and values."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.places: dict[str, int] = {}  # the inputs, then the values
        self.constants: dict[str, str] = {}
        self.facts: dict[str, str] = {}
        self._recorded = sheet.locate(FACTS)
        first = next(sheet.rows(), None)
        if first is None:
            raise InputError(f"{sheet.name}: the table has no rows")
        if "format_version" in self._recorded:
            try:
                self._read_facts(first)
            except InputError as error:
                raise InputError(f"{sheet.name}:{first.line}: {error}") from None

    def _read_facts(self, row: Row) -> None:
        self.sheet.check_width(row)
        self.facts = {name: row.cells[at] for name, at in self._recorded.items()}
        version = self._whole(row, "format_version")
        if version > VERSION:
            raise InputError(
                f"format version {version} needs a newer pacverify; this one reads up to {VERSION}"
            )
        for name in FACTS:
            if name not in self.facts:
                raise InputError(f"the table does not record its {name}")
        self._first = dict(self.facts)
        self.facts["rows"] = str(self._whole(row, "rows"))
        if self.facts["digits"] != FLOAT64:
            self.facts["digits"] = str(self._whole(row, "digits"))

    def _whole(self, row: Row, name: str) -> int:
        with suppress(InputError):
            number = read_value(self.sheet.number(row, self._recorded[name]))
            if 1 <= number < 10**12 and number == int(number):
                return int(number)
        raise InputError(f"{name} must be a positive whole number, but is {shorten(self.facts[name])!r}")

    def entries(self) -> Iterator[Entry]:
        sheet = self.sheet
        twins = sheet.locate(self.places, "{}_hex".format) if self.facts.get("digits") == FLOAT64 else {}
        for number, row in enumerate(sheet.rows(), 1):
            try:
                sheet.check_width(row)
                texts = {name: sheet.number(row, at) for name, at in self.places.items()}
                for name in self.facts:
                    if row.cells[self._recorded[name]] != self._first[name]:
                        raise InputError(f"the row's {name} differs from the first row's")
                for name, at in twins.items():
                    if float(read_value(row.cells[at])) != float(read_value(texts[name])):
                        raise InputError(f"{name} and {name}_hex are different numbers")
                yield Entry(number, row.line, (*self.constants.values(), *texts.values()))
            except InputError as error:
                yield Entry(number, row.line, (), str(error))


def _own(source: _Source, read: Reader) -> tuple[Examiner, list[str]]:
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
        columns = read_columns(facts["formula"], read)
    except InputError as error:
        raise InputError(f"{sheet.name}: in what the table records: {error}") from None
    names = [*variables(columns), *(column.name for column in columns)]
    source.places = sheet.locate(names)
    if missing := [name for name in names if name not in source.places]:
        raise InputError(f"{sheet.name}: no column for {', '.join(missing)}; {sheet.listing()}")
    recipe = Recipe(tuple(variables(columns)), columns, digits, rounding)
    precision = f"{digits:,} digits" if digits else FLOAT64
    note = (
        f"{shorten(facts['formula'], 200)}; {precision}, rounded {rounding.replace('nearest', 'to nearest')}"
    )
    return Examiner(sheet.name, recipe, (None,) * len(columns), None), [note]


def _locate(
    source: _Source, given: tuple[Column, ...], values: Mapping[str, Any], headings: dict[str, str]
) -> None:
    """Find the column of each input and each value."""
    sheet, needed = source.sheet, variables(given)
    results = [column.name for column in given]
    for name in set(results) & set(needed):
        raise InputError(f"{name} names both a formula and a variable")
    for name, value in zip(read_variables(values), values.values(), strict=True):
        if name not in needed:
            raise InputError(f"--set {name}: the formula has no such variable")
        try:
            source.constants[name] = str(read_numeral(str(value)))
        except InputError as error:
            raise InputError(f"--set {name}: {error}") from None
    for name in headings.keys() - {*needed, *results}:
        raise InputError(f"--column {name}: the names are {', '.join([*needed, *results])}")
    found = sheet.locate([*needed, *results], lambda name: headings.get(name, name))
    for name in found.keys() & source.constants.keys():
        raise InputError(f"{name} is given twice: by --set, and in {sheet.name}")
    spare = {at for at, heading in enumerate(sheet.headings) if heading} - set(found.values())
    if results == ["value"] and "value" not in (*found, *headings) and len(spare) == 1:
        found["value"] = spare.pop()
    for name in (*needed, *results):
        if name in found:
            source.places[name] = found[name]
        elif name not in source.constants:
            advice = f"name it with --column {name}=HEADING" + f", or give --set {name}=…" * (name in needed)
            raise InputError(
                f"{sheet.name}: no column for {headings.get(name, name)}; {sheet.listing()}; {advice}"
            )


def _foreign(
    source: _Source, given: tuple[Column, ...], side: Side | None, digits: int | str | None, ulps: Any
) -> tuple[Examiner, list[str]]:
    if side not in (None, "upper", "lower"):
        raise InputError(f"side must be upper or lower, but is {shorten(repr(side))}")
    ruler = Ruler(digits == FLOAT64, None, None if ulps is None else _tolerance(ulps))
    if digits is None:
        recorded = source.facts.get("digits")
        sample = (text for row in islice(source.entries(), _SAMPLE_ROWS) for text in row.texts[-len(given) :])
        ruler = replace(ruler, double=recorded == FLOAT64 if recorded else are_printed_doubles(sample))
    elif digits not in (FLOAT64, "printed"):
        check_request(digits, "nearest")  # type: ignore[arg-type]
        ruler = replace(ruler, digits=int(digits))
    names = (*source.constants, *list(source.places)[: -len(given)])
    recipe = Recipe(names, given, None if ruler.double else 1, "nearest")
    notes = [
        f"{shorten(source.sheet.headings[source.places[column.name]])} = {shorten(column.formula, 200)}"
        for column in given
    ]
    if ruler.double:
        notes.append("inputs and values are read as float64, and an ulp is that of a float64")
    else:
        place = f"significant digit {ruler.digits}" if ruler.digits else "a value's last printed place"
        notes.append(f"inputs are read as exact decimals, and an ulp is one unit in {place}")
    if digits is None:
        notes[-1] += f" (--digits {'printed' if ruler.double else FLOAT64} changes that)"
    return Examiner(source.sheet.name, recipe, tuple(side or _side(column) for column in given), ruler), notes


def _tolerance(ulps: Any) -> Decimal:
    with suppress(InputError):
        if (tolerance := read_value(str(ulps))) >= 0:
            return tolerance
    raise InputError(f"ulps must be a number that is at least 0, but is {shorten(repr(ulps))}")


def _side(column: Column) -> Side | None:
    """The side of a formula that is one of the catalogue's bounds."""
    root = parse_formula(column.formula)
    name = root.function if isinstance(root, Call) else ""
    return "upper" if name in CATALOGUE and CATALOGUE[name].is_certificate else _SIDES.get(name)
