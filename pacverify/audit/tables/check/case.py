"""One printed bound, as it was read from its row."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from pacverify.audit.tables.check.model import Ends, Model
from pacverify.audit.tables.read.cells import Reading
from pacverify.core.printed import Printed


class Place(NamedTuple):
    id: str
    line: int
    column: int | None  # from 1


class Unread(NamedTuple):
    """A bound that cannot be checked."""

    place: Place
    cause: str
    printed: str | None


@dataclass(frozen=True, slots=True)
class Case:
    """A printed bound with everything needed to recompute it."""

    place: Place
    model: Model
    reported: Printed
    percent: bool  # it is printed as a percentage
    upper: bool
    box: Mapping[str, Ends]
    readings: Mapping[str, Reading]  # the inputs, and the Monte Carlo constants if the row has them
    columns: Mapping[str, int]  # from 0, of the inputs that have one
    caveats: tuple[str, ...]  # to be said if the bound does not match
