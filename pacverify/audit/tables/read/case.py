"""One printed bound, as it was read from its row."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from pacverify.audit.tables.read.cells import CellValue, Ends
from pacverify.audit.tables.read.model import Model
from pacverify.core.printed import Printed


class RowPlace(NamedTuple):
    id: str
    line: int
    column: int | None  # from 1
    source: Mapping[str, Any] | None = None  # for a PDF: the table, and the page and box of each cell


class Unread(NamedTuple):
    """A bound that cannot be checked."""

    place: RowPlace
    cause: str
    printed: str | None


@dataclass(frozen=True, slots=True)
class PrintedBound:
    """A printed bound with everything needed to recompute it."""

    place: RowPlace
    model: Model
    reported: Printed
    percent: bool  # it is printed as a percentage
    upper: bool
    box: Mapping[str, Ends]
    readings: Mapping[str, CellValue]  # the inputs, and the Monte Carlo constants if the row has them
    cells: Mapping[str, tuple[int, int | None]]  # the line and column of each input that has a cell
    caveats: tuple[str, ...]  # to be said if the bound does not match
    implied: str | None = None  # the divergence that the table does not print; `box` has all its values
