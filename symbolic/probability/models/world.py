"""A finite model: a few points, laws on them, and a table for each unknown function.

Values are drawn when they are first needed. At an argument that its table lacks, a function is taken to
have the value that it has at the table's first argument.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from typing import Any, Literal, NamedTuple

from flint import fmpq

from pacverify.formulas.tree import Call
from pacverify.numeric.certified.intervals import UnsureError
from pacverify.symbolic.probability.normal.uses import Shape

Sort = Literal["real", "integer", "share", "place", "point"]


class Dial(NamedTuple):
    """One value that a model chooses.

    A "share" is the part that one point takes of the mass that the points before it have left. A "place"
    says which point a name stands for, and a "point" is the number that a point is.
    """

    sort: Sort
    name: str
    arguments: tuple[Hashable, ...] = ()
    indices: int = 0


class Token(NamedTuple):
    """A law or a set, as the argument of an unknown function."""

    name: str
    arguments: tuple[Hashable, ...] = ()


class World:
    def __init__(
        self, size: int, draw: Callable[[Dial], fmpq], values: dict[Dial, fmpq] | None = None
    ) -> None:
        self.size, self.values, self._draw = size, dict(values or {}), draw
        self.used: dict[Dial, None] = {}
        self.compared: list[tuple[Call, Mapping[str, Any]]] = []  # each comparison, with its bound variables
        self.read: dict[Dial, None] = {}  # since it was last cleared
        self.keys: dict[tuple[Shape, int], dict[Hashable, None]] = defaultdict(dict)  # of each argument

    def changed(self, changes: dict[Dial, fmpq]) -> World:
        return World(self.size, self._draw, self.values | changes)

    def __getitem__(self, dial: Dial) -> fmpq:
        if dial not in self.values:
            self.values[dial] = self._draw(dial)
        self.read[dial] = self.used[dial] = None
        return self.values[dial]

    def record(self, shape: Shape, arguments: tuple[Hashable, ...]) -> None:
        for place, argument in enumerate(arguments):
            self.keys[shape, place][argument] = None

    def points(self, coordinate: int = 0) -> list[fmpq]:
        points = [self[Dial("point", "", (place, coordinate))] for place in range(self.size)]
        if not coordinate and len(set(points)) < len(points):
            raise UnsureError("two points coincide")
        return points

    def weights(self, law: Token) -> list[fmpq]:
        """Every point has some mass, so every divergence is finite."""
        weights, left = [], fmpq(1)
        for place in range(self.size - 1):
            share = self[Dial("share", law.name, (*law.arguments, place))]
            if not 0 < share < 1:
                raise UnsureError("a point has no mass")
            weights.append(left * share)
            left -= weights[-1]
        return [*weights, left]
