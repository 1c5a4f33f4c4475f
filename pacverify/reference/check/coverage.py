"""Whether a table has each of its rows once."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import islice, product

from pacverify.reference.make.grids import MAX_ROWS
from pacverify.reference.values.cells import RowInputs
from pacverify.reference.values.numerals import write_numeral

MAX_COMPARED = 50_000  # rows without numbers, whose points are held in memory
_NAMED = 5


class RowNumbers:
    """The rows of a table that numbers them, in any order."""

    def __init__(self, total: int) -> None:
        self._seen = bytearray(min(total, MAX_ROWS) + 1)

    def fault(self, number: int) -> str:
        if number >= len(self._seen):
            return f"the row has the number {number:,}, past the table's last"
        doubled, self._seen[number] = self._seen[number], 1
        return f"row {number:,} is doubled" * doubled

    def missing(self) -> str:
        count, first = self._seen.count(0) - 1, [0]
        for _ in range(min(count, _NAMED)):
            first.append(self._seen.index(0, first[-1] + 1))
        numbers = ", ".join(map(str, first[1:])) + ", …" * (count > _NAMED)
        return (f"row {numbers} is missing" if count == 1 else f"rows {numbers} are missing") * bool(count)


class PointsSeen:
    """The points of a table that does not number its rows. There, a point may have been asked for twice."""

    def __init__(self) -> None:
        self._lines: dict[tuple[Decimal, ...], int] = {}
        self._repeats: list[tuple[int, int]] = []
        self._count = 0

    def add(self, point: RowInputs, line: int) -> None:
        self._count += 1
        if point and self._count <= MAX_COMPARED and "nan" not in point:
            exact = tuple(
                Decimal.from_float(float.fromhex(x)) if "x" in x.lower() else Decimal(x) for x in point
            )
            if (first := self._lines.setdefault(exact, line)) != line:
                self._repeats.append((line, first))

    def _axes(self) -> list[list[Decimal]]:
        return [list(dict.fromkeys(values)) for values in zip(*self._lines, strict=True)]

    def fills_a_gap(self) -> bool:
        """Whether the rows are as many as their grid has points, and a few repeats stand for missing ones."""
        size = math.prod(map(len, self._axes()))
        return (
            size == self._count == len(self._lines) + len(self._repeats) and 0 < 2 * len(self._repeats) < size
        )

    def remarks(self, names: Sequence[str]) -> Iterator[str]:
        if self._repeats:
            more = f", and {len(self._repeats) - 1:,} more lines repeat one" * (len(self._repeats) > 1)
            yield "line {} repeats the point of line {}".format(*self._repeats[0]) + more
        if self._count > MAX_COMPARED:
            yield f"only the first {MAX_COMPARED:,} rows were searched for a doubled one"
        elif len(self._lines) < (size := math.prod(map(len, self._axes()))) <= 1.25 * len(self._lines):
            [point] = islice((point for point in product(*self._axes()) if point not in self._lines), 1)
            place = ", ".join(
                f"{name} = {write_numeral(value)}" for name, value in zip(names, point, strict=True)
            )
            others = size - len(self._lines) - 1
            yield f"the points form a grid, in which {place} is missing" + f", with {others:,} more" * bool(
                others
            )
