"""The rows of a table: each listed point with each point of the grid. The last axis runs fastest."""

from __future__ import annotations

import hashlib
import math
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from decimal import Decimal
from functools import lru_cache
from itertools import islice
from typing import Any

from pacverify.core.errors import InputError, shorten
from pacverify.formulas.names import canonical
from pacverify.reference.files.sheets import Sheet
from pacverify.reference.make.grids import Axis, limit_rows
from pacverify.reference.values.cells import RowInputs
from pacverify.reference.values.formulas import read_variables
from pacverify.reference.values.numerals import read_numeral, write_double, write_numeral

Listed = str | os.PathLike[str] | Iterable[Mapping[str, Any]]


class Points:
    """With `double`, each point moves to the nearest float64, since that is what code under test is given."""

    def __init__(
        self, grid: Mapping[str, Any], listed: Listed | None, wanted: Sequence[str], double: bool
    ) -> None:
        self._write = lru_cache(maxsize=4096)(_write_nearest_double if double else write_numeral)
        names = read_variables(grid)
        self.axes = [read_axis(name, points) for name, points in zip(names, grid.values(), strict=True)]
        self._block = limit_rows(math.prod(map(len, self.axes)))
        self.listed = listed is not None
        self.notes: tuple[str, ...] = ()
        self._read: Callable[[], Iterator[tuple[Decimal, ...]]] = lambda: iter([()])
        if isinstance(listed, str | os.PathLike):
            names = [*self._from_file(Sheet(listed, wanted), wanted, names), *names]
        elif listed is not None:
            names = [*self._from_records(listed, wanted, names), *names]
        self.names = tuple(names)

        # Reading the listed points once now finds a bad one before the work starts.
        digest, self._count = hashlib.sha256(repr([axis.items for axis in self.axes]).encode()), 0
        for point in self._read():
            digest.update(repr(point).encode())
            self._count = limit_rows(self._count + self._block)
        if not self._count:
            raise InputError(
                f"{listed}: has no points" if isinstance(listed, str | os.PathLike) else "no points"
            )
        self.fingerprint = digest.hexdigest()

    def __len__(self) -> int:
        return self._count

    def starting_at(self, row: int) -> Iterator[RowInputs]:
        skipped, first = divmod(row, self._block)
        sizes = [(axis, len(axis)) for axis in reversed(self.axes)]
        for listed in islice(self._read(), skipped, None):
            given = tuple(map(self._write, listed))
            for index in range(first, self._block):
                texts = []
                for axis, size in sizes:
                    index, place = divmod(index, size)
                    texts.append(self._write(axis.at(place)))
                yield (*given, *reversed(texts))
            first = 0

    def _from_file(self, sheet: Sheet, wanted: Sequence[str], gridded: list[str]) -> list[str]:
        columns, self.notes = sheet.locate(wanted), sheet.notes
        _check_listed(list(columns), wanted, gridded, f"{sheet.name} ({sheet.listing()})")

        def read() -> Iterator[tuple[Decimal, ...]]:
            for row in sheet.rows():
                place, point = f"{sheet.name}:{row.line}", []
                try:
                    if row.fault:
                        raise InputError(row.fault)
                    for name, column in columns.items():
                        place = f"{sheet.name}:{row.line}: {name}"
                        point.append(read_numeral(sheet.number(row, column)))
                except InputError as error:
                    raise InputError(f"{place}: {error}") from None
                yield tuple(point)

        self._read = read
        return list(columns)

    def _from_records(self, listed: Any, wanted: Sequence[str], gridded: list[str]) -> list[str]:
        if hasattr(listed, "columns"):  # a data frame
            read_variables(key for key in listed.columns if canonical(str(key)) in wanted)  # none may repeat
            listed = listed.to_dict("records")
        records = list(listed) if isinstance(listed, Iterable) else [listed]
        if not records or not all(isinstance(record, Mapping) for record in records):
            raise InputError('points must be a file, or rows such as [{"r": "0.1", "c": "2"}]')
        named = [key for key in records[0] if canonical(str(key)) in wanted]
        keys = dict(zip(read_variables(named), named, strict=True))
        _check_listed(list(keys), wanted, gridded, "the points")
        points = []
        for index, record in enumerate(records):
            try:
                points.append(tuple(read_numeral(str(record.get(key, ""))) for key in keys.values()))
            except InputError as error:
                raise InputError(f"points[{index}]: {error}") from None
        self._read = points.__iter__
        return list(keys)


def _check_listed(found: list[str], wanted: Sequence[str], gridded: list[str], source: str) -> None:
    for name in found:
        if name in gridded:
            raise InputError(f"{name} is given twice: by an option, and in {source}")
    missing = [name for name in wanted if name not in (*found, *gridded)]
    if missing or not found:
        raise InputError(f"no column for {', '.join(missing) or 'any variable of the formula'} in {source}")


def _write_nearest_double(number: Decimal) -> str:
    return write_double(float(number) + 0.0)  # a formula does not tell -0.0 from 0.0


def read_axis(name: str, points: Any) -> Axis:
    """An axis from its text, from one number or from several. A float is the decimal that it prints as."""
    if isinstance(points, range) and points:
        points = f"{points[0]}:{points[-1]}:{points.step}"
    try:
        if isinstance(points, Iterable) and not isinstance(points, str):
            if isinstance(points, Sized):
                limit_rows(len(points))
            return Axis(map(str, points))
        return Axis(str(points).split(","))
    except InputError as error:
        raise InputError(
            f"{name}{f'={shorten(points)}' if isinstance(points, str) else ''}: {error}"
        ) from None
