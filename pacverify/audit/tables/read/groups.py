"""A table under a spec: which settings each row has, and what the table shows as a whole."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from pacverify.audit.tables.read.case import PrintedBound, Unread
from pacverify.audit.tables.read.columns import TEXT_COLUMNS, InputColumns
from pacverify.audit.tables.read.headings import candidates, find_column, folded, listing, meaning
from pacverify.audit.tables.read.rows import BoundReader
from pacverify.audit.tables.read.spec import Group, Settings, Spec
from pacverify.audit.tables.read.table import ONLY_A_LABEL, Table
from pacverify.bounds import is_certificate
from pacverify.core.errors import InputError, suggestion

_CORRECTED = "kl_inverse(risk, log(2/mc_delta)/mc_samples)"


class TableReading:
    """One table under one spec. Raises InputError if the columns cannot be told; a bad row is `Unread`."""

    def __init__(self, table: Table, spec: Spec, options: Settings) -> None:
        self.table, self.spec, self.options = table, _with_named_bounds(spec, options, table), options
        if any("section" in group.where for group in spec.groups):
            table.records[:] = [record for record in table.records if record.fault != ONLY_A_LABEL]
        self._readers: dict[tuple[str, tuple[int, ...]], BoundReader] = {}
        self._members = [self._rows_of(group, count) for count, group in enumerate(spec.groups, 1)]

    def __len__(self) -> int:
        return len(self.table.records) * max(1, len(self.spec.bounds))

    def bounds(self) -> Iterator[PrintedBound | Unread]:
        if not self.table.records:
            self._reader(next(iter(self.spec.bounds), ""), ())
        for position, record in enumerate(self.table.records):
            groups = tuple(index for index, rows in enumerate(self._members) if position in rows)
            for bound in self.spec.bounds or [""]:
                yield self._reader(bound, groups).read(record)

    def _reader(self, bound: str, groups: tuple[int, ...]) -> BoundReader:
        if (bound, groups) not in self._readers:
            chosen = [self.spec.groups[index] for index in groups]
            plan = InputColumns(self.table, self.spec, self.options, bound, chosen)
            self._readers[bound, groups] = BoundReader(plan, named=len(self.spec.bounds) > 1)
        return self._readers[bound, groups]

    def guessed_column(self, name: str) -> int | None:
        """The column of an input, if only its heading says that it is one."""
        plans = (reader.plan for reader in self._readers.values())
        return next((plan.found.get(name) for plan in plans if name not in plan.chosen), None)

    def _rows_of(self, group: Group, count: int) -> set[int]:
        records, headings = self.table.records, self.table.headings
        rows = set(range(len(records)))
        for heading, wanted in group.where.items():
            if heading == "section" and not candidates(heading, headings):
                cells = [record.section for record in records]
            else:
                column = find_column(heading, headings)
                cells = [record.cells[column] for record in records]
                blank = any("" in other.where.get(heading, ()) for other in self.spec.groups)
                self._refuse_unlabelled(column, blank)
            labels = [folded(cell) for cell in cells]
            # Rows that a misspelt group missed would be audited with the wrong constants.
            for text in wanted:
                if folded(text) not in labels:
                    hint = suggestion(text, cells[:1000])
                    raise InputError(f"group {count} of the spec: no row has {heading} = {text!r}{hint}")
            matching = set(map(folded, wanted))
            rows &= {position for position, cell in enumerate(labels) if cell in matching}
        if not rows:
            raise InputError(f"group {count} of the spec matches no row")
        return rows

    def _refuse_unlabelled(self, column: int, blank: bool) -> None:
        """An empty label often repeats the one above it, so the row's group is not known."""
        heading, records = self.table.headings[column], self.table.records
        fault = f'{heading} is empty; if it repeats the cell above, put fill = ["{heading}"] in the spec'
        for at, record in enumerate(records):
            if (doubt := record.doubt(column)) or not (record.cells[column] or blank):
                records[at] = record._replace(
                    fault=record.fault or (f"{heading}: {doubt}" if doubt else fault)
                )

    def notes(self) -> list[str]:
        """How the table was read. To be called after `bounds`."""
        readers = self._readers.values()
        plans = [reader.plan for reader in readers]
        found = (note for plan in plans for note in plan.notes())
        notes = [*self.table.notes, *sorted(found, key=lambda note: note[:5]), *self._unused(plans)]
        notes += [warning for reader in readers for warning in reader.warnings.values()]
        if skipped := self.table.skipped:
            notes.append(
                f"{len(skipped)} line(s) of numbers above the header, from line {skipped[0]}, are not read."
            )
        floats = sorted({c for reader in readers for c in reader.inexact_columns} & self.table.unformatted)
        if floats:
            headings = ", ".join(repr(self.table.headings[column]) for column in floats)
            notes.append(
                f"Trailing zeros are lost in {headings}: 0.2500 "
                "is read as 0.25, which makes the check weaker. Give the cells as text (dtype=str in pandas) "
                "or, in a workbook, a number format."
            )
        return list(dict.fromkeys(notes))

    def _unused(self, plans: list[InputColumns]) -> Iterator[str]:
        """Name each input that was given and plays no part, as a reader would take it to be checked."""
        used = {name for plan in plans for name in plan.used}
        layers = [plan.settings for plan in plans]
        given = {name for s in layers for name in (*s.exact, *s.percent, *s.constants, *s.columns)}
        for name in sorted(given - used - set(TEXT_COLUMNS)):
            ending = suggestion(name, used) or "."
            yield f"The setting for {name} has no effect, as no formula uses it{ending}"
        taken = {plan.found.get(name) for plan in plans for name in (*plan.used, *TEXT_COLUMNS)}
        taken |= {column for plan in plans for column in plan.labels}
        headings, idle = self.table.headings, given - used
        spare = [
            at
            for at, heading in enumerate(headings)
            if heading and at not in taken and self.table.has_numbers(at)
        ]
        for column in list(spare):
            if known := meaning(headings[column]):
                spare.remove(column)
                idle |= {known} - used
                if known == "reported":
                    yield f"The bounds in {listing(headings, [column])} are not checked."
                elif known not in given:
                    yield f"The input {known}, in {listing(headings, [column])}, is not used by any formula."
        if spare:
            yield f"Other columns of numbers are not used: {listing(headings, spare, ', ')}."
        for reader in self._readers.values():
            for name, line in sorted(reader.passed_over.items()):
                if name in used:
                    yield f"The input {name} is not used in some rows that give it, first on line {line}."
        if "mc_samples" in idle and "risk" in used:
            yield (
                "The Monte Carlo correction is not applied. Unless the risk includes it, "
                f"write {_CORRECTED} for the risk in the formula."
            )


def _with_named_bounds(spec: Spec, options: Settings, table: Table) -> Spec:
    """A column that is headed by the name of a certificate holds that certificate."""
    settings = spec.settings | options
    if (
        spec.bounds
        or settings.formula
        or "reported" in settings.columns
        or candidates("reported", table.headings)
    ):
        return spec
    names = filter(is_certificate, table.headings)
    return replace(spec, bounds={name: Settings(name, columns={"reported": (name,)}) for name in names})
