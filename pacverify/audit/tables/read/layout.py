"""A table under a spec: which settings each row has, and what the table shows as a whole."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from pacverify.audit.tables.check.case import Case, Unread
from pacverify.audit.tables.read.cells import mark_of
from pacverify.audit.tables.read.headings import candidates, find_column
from pacverify.audit.tables.read.rows import TEXT_COLUMNS, BoundReader
from pacverify.audit.tables.read.spec import Group, Settings, Spec
from pacverify.audit.tables.read.table import Table
from pacverify.core.delimited import Mark, Row, holds_numbers
from pacverify.core.errors import InputError, suggestion

_SAMPLE_ROWS = 1_000  # that are looked at to learn what a column holds


class Layout:
    """One table under one spec. Raises InputError if the columns cannot be told; a bad row is `Unread`."""

    def __init__(self, table: Table, spec: Spec, options: Settings) -> None:
        self.table, self.spec, self.options = table, spec, options
        for heading in spec.fill:
            table.fill_down(find_column(heading, table.headings))
        self.sample = table.records[:_SAMPLE_ROWS]
        self.marks: dict[int, Mark | None] = {}
        self.mark = mark_of((cell for record in self.sample for cell in record.cells), table.separator)
        self._readers: dict[tuple[str, tuple[int, ...]], BoundReader] = {}
        self._members = [self._rows_of(group, count) for count, group in enumerate(spec.groups, 1)]

    def bounds(self) -> Iterator[Case | Unread]:
        if not self.table.records:
            self._reader(next(iter(self.spec.bounds), ""), ())
        for position, record in enumerate(self.table.records):
            groups = tuple(index for index, rows in enumerate(self._members) if position in rows)
            for bound in self.spec.bounds or [""]:
                yield self._reader(bound, groups).read(record)

    def _reader(self, bound: str, groups: tuple[int, ...]) -> BoundReader:
        if (bound, groups) not in self._readers:
            chosen = [self.spec.groups[index] for index in groups]
            self._readers[bound, groups] = BoundReader(self, bound, chosen)
        return self._readers[bound, groups]

    def _rows_of(self, group: Group, count: int) -> set[int]:
        records, headings = self.table.records, self.table.headings
        rows = set(range(len(records)))
        for heading, wanted in group.where.items():
            if heading == "section" and not candidates(heading, headings):
                cells = [record.section for record in records]
            else:
                column = find_column(heading, headings)
                cells = [record.cells[column] for record in records]
                if not any("" in other.where.get(heading, ()) for other in self.spec.groups):
                    self._refuse_unlabelled(column)
            folded = [_folded(cell) for cell in cells]
            # Rows that a misspelt group missed would be audited with the wrong constants.
            for text in wanted:
                if _folded(text) not in folded:
                    hint = suggestion(text, cells[:_SAMPLE_ROWS])
                    raise InputError(f"group {count} of the spec: no row has {heading} = {text!r}{hint}")
            matching = set(map(_folded, wanted))
            rows &= {position for position, cell in enumerate(folded) if cell in matching}
        if not rows:
            raise InputError(f"group {count} of the spec matches no row")
        return rows

    def _refuse_unlabelled(self, column: int) -> None:
        """An empty label often repeats the one above it, so the row's group is not known."""
        heading, records = self.table.headings[column], self.table.records
        fault = f'{heading} is empty; if it repeats the cell above, put fill = ["{heading}"] in the spec'
        records[:] = [r if r.cells[column] or r.fault else r._replace(fault=fault) for r in records]

    def has_numbers(self, column: int) -> bool:
        return holds_numbers(Row(0, [record.cells[column] for record in self.sample]))

    def mark_in(self, column: int) -> Mark | None:
        """The decimal mark that a column shows, or else the one that the table does."""
        if column not in self.marks:
            self.marks[column] = mark_of((record.cells[column] for record in self.sample), ";") or self.mark
        return self.marks[column]

    def notes(self) -> list[str]:
        """How the table was read. To be called after `bounds`."""
        readers = self._readers.values()
        notes = sorted((note for reader in readers for note in reader.notes()), key=lambda note: note[:5])
        used = {name for reader in readers for name in reader.used}
        given = {
            name for r in readers for name in (*r.settings.exact, *r.settings.percent, *r.settings.constants)
        }
        given |= {name for reader in readers for name in reader.settings.columns}
        for name in sorted(given - used - {*TEXT_COLUMNS, "mc_samples", "mc_delta"}):
            ending = suggestion(name, used) or "."
            notes.append(f"The setting for {name} has no effect, as no formula uses it{ending}")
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


@lru_cache(maxsize=4096)
def _folded(cell: str) -> str:
    return " ".join(cell.casefold().split())
