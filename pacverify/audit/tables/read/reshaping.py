"""Tables that are printed in another shape: on their side, or with some inputs in a second table."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby, takewhile
from typing import TypeVar

from pacverify.audit.tables.read.headings import find_column, folded, key, listing, meaning
from pacverify.audit.tables.read.table import MAX_COLUMNS, ONLY_A_LABEL, Table, TableRow, refuse_totals
from pacverify.core.errors import InputError, shorten
from pacverify.core.tables.rows import holds_numbers, is_numeric, with_units

T = TypeVar("T")
_SECTION = -1  # in place of a column: the line across the table above a row
_MAX_CELLS = 1_000_000


def lies_on_its_side(table: Table, wanted: Sequence[str]) -> bool:
    """Whether the bound's heading, one of `wanted` or else a usual one, labels a row and heads no numbers."""

    def is_bound(text: str) -> bool:
        return key(text) in map(key, wanted) if wanted else meaning(text) == "reported"

    if not 0 < len(table.records) <= MAX_COLUMNS or any(re.fullmatch(r"#\d+", text) for text in wanted):
        return False
    if any(is_bound(heading) and table.has_numbers(at) for at, heading in enumerate(table.headings)):
        return False
    on_top = is_bound(table.headings[0]) and all(map(is_numeric, table.headings[1:]))
    return on_top or any(is_bound(record.cells[0]) for record in table.records)


def transposed(table: Table) -> Table:
    """Each column as a row. Rows under a line across the table stay together, as that line's section."""
    records = [record for record in table.records if record.fault != ONLY_A_LABEL]
    blocks = [list(rows) for _, rows in groupby(records, lambda record: record.section)]
    labels = [_labels(block) for block in blocks]
    if sum(map(len, labels)) == len({label for block in labels for label in block}):
        blocks, labels = [records], [_labels(records)]  # sections that only group the quantities
    columns = {label: at for at, label in enumerate(dict.fromkeys(x for block in labels for x in block), 1)}
    if len(columns) >= MAX_COLUMNS or len(columns) * len(blocks) * len(table.headings) > _MAX_CELLS:
        raise InputError(f"a transposed table may have at most {MAX_COLUMNS:,} rows and {_MAX_CELLS:,} cells")
    turned = []
    for block, names in zip(blocks, labels, strict=True):
        rows = {columns[name]: record for name, record in zip(names, block, strict=True)}
        section = block[0].section if len(blocks) > 1 else ""
        part = [
            _turned(rows, at, table.headings[at], len(columns), section)
            for at in range(1, len(table.headings))
        ]
        part = [record for record in part if any(record.cells)]
        refuse_totals(part)
        turned += part
    headings = [table.headings[0], *(label for label, _ in columns)]
    if len(turned) > 1 and (named := with_units(headings, turned[0].cells)):
        headings, turned = named, [record for record in turned if record.line != turned[0].line]
    if len(blocks) > 1:
        headings.append("section")
        for record in turned:
            record.cells.append(record.section)
    floats = set(range(len(headings))) if table.unformatted else set()
    notes = (*table.notes, "The table is read transposed: each column is one result.")
    return replace(table, headings=headings, records=turned, unformatted=floats, notes=notes, marks={})


def _labels(records: list[TableRow]) -> list[tuple[str, int]]:
    """Each row's label, with how often it has been seen."""
    seen: Counter[str] = Counter()
    labels = []
    for record in records:
        seen[record.cells[0]] += 1
        labels.append((record.cells[0], seen[record.cells[0]]))
    return labels


def _turned(rows: Mapping[int, TableRow], at: int, heading: str, width: int, section: str) -> TableRow:
    shifted = "its row has fewer cells than the header"
    doubts = {
        to: row.fault or shifted * row.short or row.doubt(0) or row.doubt(at) for to, row in rows.items()
    }
    return TableRow(
        at + 1,
        [heading, *(rows[to].cells[at] if to in rows else "" for to in range(1, width + 1))],
        section=section,
        stored={to: row.stored[at] for to, row in rows.items() if at in row.stored},
        origins={to: row.origins[at] for to, row in rows.items() if at in row.origins},
        doubts=doubts,
        lines={to: row.line for to, row in rows.items()},
    )


def joined_with(table: Table, other: Table, title: str, on: Sequence[str]) -> Table:
    """The table with the other's columns added. A row takes the cells of the one row that has its label."""
    here, there = _key_columns(table, other, on, title)
    index, width = _index(other, there), len(table.headings)
    lent = {at: width + to for to, at in enumerate(at for at in range(len(other.headings)) if at != there)}

    def moved(cells: Mapping[int, T]) -> dict[int, T]:
        return {lent[at]: cell for at, cell in cells.items() if at in lent}

    records = []
    for record, (label, matches) in zip(table.records, _matches(table, here, index), strict=True):
        match = matches[0] if len(matches) == 1 else TableRow(0, [""] * len(other.headings))
        cause = f"{len(matches) or 'no'} rows of {title} have the label {shorten(label)!r}" * (
            len(matches) != 1
        )
        cause = record.doubt(here) or cause or match.fault or match.doubt(there)
        cause = cause or f"its row in {title} has fewer cells than the header" * match.short
        records.append(
            record._replace(
                cells=record.cells + [match.cells[at] for at in lent],
                stored={**record.stored, **moved(match.stored)},
                origins={**record.origins, **moved(match.origins)},
                doubts={**record.doubts, **moved({at: cause or match.doubt(at) for at in lent})},
            )
        )
    by = f"{_heading(table, here)!r} with its {other.headings[there]!r}"
    note = f"Columns from #{width + 1} come from {title}, by matching {by}."
    return replace(
        table,
        headings=table.headings + [other.headings[at] for at in lent],
        records=records,
        unformatted=table.unformatted | {lent[at] for at in other.unformatted if at in lent},
        notes=(*table.notes, *other.notes, note),
        marks={to: other.mark(at) for at, to in lent.items()} | {at: table.mark(at) for at in range(width)},
    )


def _matches(
    table: Table, column: int, index: Mapping[str, list[TableRow]]
) -> list[tuple[str, list[TableRow]]]:
    """Each row's label, and the rows that answer to it."""
    labels = [record.section if column == _SECTION else record.cells[column] for record in table.records]
    words = [folded(label).split() for label in labels]
    # A heading that spans columns, such as "Data set", starts each of their labels once they are rows.
    same = takewhile(lambda nth: len(set(nth)) == 1, zip(*words, strict=False))
    shared = len(list(same)) if len(words) > 1 and table.records[0].lines else 0
    return [
        (label, index.get(folded(label)) or index.get(" ".join(own[shared:]), []))
        for label, own in zip(labels, words, strict=True)
    ]


def _heading(table: Table, column: int) -> str:
    return "section" if column == _SECTION else table.headings[column]


def _index(table: Table, column: int) -> dict[str, list[TableRow]]:
    """The rows by label. A label such as Waveform (wav) also answers to each of its two parts."""
    whole, parts = defaultdict(list), defaultdict(list)
    for record in table.records:
        if label := folded(record.cells[column]):
            whole[label].append(record)
        if split := re.fullmatch(r"([^()]+?) ?\(([^()]+)\)", label):
            for part in set(split.groups()):
                parts[part].append(record)
    return {**parts, **whole}


def _key_columns(table: Table, other: Table, on: Sequence[str], title: str) -> tuple[int, int]:
    """The columns of labels: those named, or else the only two that share any."""

    def words(source: Table) -> list[int]:
        cells = ([record.cells[at] for record in source.records[:1000]] for at in range(len(source.headings)))
        return [at for at, column in enumerate(cells) if not holds_numbers(column)][:20]

    ours, theirs = [*words(table), _SECTION], words(other)
    if on:
        ours = [_SECTION if on[0] == "section" not in table.headings else find_column(on[0], table.headings)]
        if len(on) > 1 or key(on[0]) in map(key, other.headings):
            theirs = [find_column(on[-1], other.headings)]
    indices = {there: _index(other, there) for there in theirs}
    pairs = [
        (here, there)
        for here in ours
        for there in theirs
        if _heading(table, here) != "section" or here == ours[-1]
        if any(rows for _, rows in _matches(table, here, indices[there]))
    ]
    if len(pairs) != 1:
        cause = "several columns share" if pairs else "no column shares"
        raise InputError(
            f"{cause} labels with {title}; name the two with --on HEADING=HEADING. "
            f"Here the columns are {listing(table.headings)}, and there {listing(other.headings)}"
        )
    return pairs[0]
