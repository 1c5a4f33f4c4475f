"""Where to look for a counterexample: ends, diagonals, the claim's own constants, and scales to 10^±1000."""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Iterable, Set

from flint import arb, fmpq

from pacverify.core.errors import FormulaError
from pacverify.formulas.tree import Expr, Name, fold
from pacverify.numeric.certified.intervals import as_ball
from pacverify.numeric.certified.precision import working_precision
from pacverify.symbolic.domain.sampling import Chooser, Room, rational, scattered
from pacverify.symbolic.refute.point_checks import enclose

_SIMPLEST_FIRST = "0 1 2 -1 1/2 3 -2 -1/2 1/4 3/4 1/3 2/3 4 5 1/10 9/10 3/2 10 -10 1/100 100"
SIMPLE = [fmpq(text) for text in _SIMPLEST_FIRST.split()]
_SCALES = (1, 1, 2, 2, 3, 3, 4, 5, 6, 8, 10, 13, 16, 20, 30, 50, 100, 300, 1000)
_MAX_CONSTANTS = 60
_TEN = fmpq(10)


def magnitude(value: fmpq) -> int:
    """About log₁₀ |value|."""
    return round((value.p.bit_length() - value.q.bit_length()) * math.log10(2))


def complexity(value: fmpq) -> float:
    """About how long it is to write. A power of ten is short."""
    if value in SIMPLE:
        return SIMPLE.index(value) / len(SIMPLE)
    return (
        1
        + len(str(value.p).rstrip("0"))
        + len(str(value.q).rstrip("0"))
        + math.log1p(abs(magnitude(value))) / 10
    )


def roundings(value: fmpq) -> list[fmpq]:
    """Shorter numbers nearby, and powers of ten on the way to it."""
    size, side = magnitude(value), 1 if value > 0 else -1
    units = [_TEN ** (size - digits) for digits in (-1, 0, 1, 2, 3, 4, 6, 9, 14, 22, 32, 52)]
    nearby = [((value / unit).floor() + up) * unit for unit in units for up in (0, 1)]
    steps = [k for k in (*range(1, 45), *_SCALES) if k < abs(size)]
    return nearby + [side * _TEN ** (k if size > 0 else -k) for k in steps]


def constants(formulas: Iterable[Expr]) -> list[fmpq]:
    """The values of the parts that have no variable."""
    found: dict[fmpq, None] = {}

    def combine(node: Expr, parts: list[bool]) -> bool:
        if isinstance(node, Name) or not all(parts):
            return False
        try:
            value = enclose(node, {}, 256) if len(found) < _MAX_CONSTANTS else fmpq(0)
        except FormulaError:
            return False
        with working_precision(256):
            near = value if isinstance(value, fmpq) else rational(as_ball(value))
        if near and near.height_bits() < 20_000:
            found[near] = None
        return True

    for formula in formulas:
        fold(formula, combine)
    return list(found)


def simple(generator: random.Random, reach: int) -> Chooser:
    """One of the `reach` simplest values that fit."""

    def choose(name: str, room: Room, values: dict[str, fmpq]) -> fmpq | None:
        ends = [end for end in (room.low, room.high) if end is not None]
        beside = (
            [sum(ends, fmpq(0)) / 2] if len(ends) == 2 else [end + step for end in ends for step in (1, -1)]
        )
        options = list(itertools.islice(filter(room.holds, SIMPLE), reach))
        options += [value for value in ends + beside if room.holds(value)] * (reach > 2 or not options)
        return generator.choice(options) if options else None

    return choose


def extreme(generator: random.Random, known: list[fmpq]) -> Chooser:
    """A landmark, or very near to one, or very far out. A point's coordinates often share a scale."""
    sizes = [abs(magnitude(value)) for value in known if abs(magnitude(value)) > 1]
    scales = [*_SCALES, *(k for size in sizes for k in (size + 1, size + 3, size // 2 + 2, 2 * size + 2))]
    shared, ordinary, plain = generator.choice(scales), scattered(generator), simple(generator, 8)

    def choose(name: str, room: Room, values: dict[str, fmpq]) -> fmpq | None:
        ends = [end for end in (room.low, room.high) if end is not None]
        others = [image for value in values.values() for image in (value, value, 1 - value, -value)]
        own = [image for value in known for image in (value, -value, 1 / value)]
        for _ in range(8):
            kind = generator.random()
            if kind < 0.3:
                return (ordinary if kind < 0.15 else plain)(name, room, values)
            group = generator.choice((ends, ends, others, others, SIMPLE[:5], own))
            anchor = generator.choice(group or SIMPLE[:1])
            scale = shared if generator.random() < 0.6 else generator.choice(scales)
            step = generator.choice((1, -1)) * _TEN ** (scale if kind > 0.85 else -scale)
            value = anchor if kind < 0.4 else anchor * (1 + step) if kind < 0.5 else anchor + step
            if room.holds(value):
                return value
        return ordinary(name, room, values)

    return choose


def clustered(generator: random.Random) -> Chooser:
    """All coordinates a few small steps from one value. A tight inequality may fail along one ray only."""
    centre = generator.choice((fmpq(1, 2), fmpq(1, 2), fmpq(0), fmpq(1)))
    step = _TEN ** -generator.choice((2, 3, 6))
    return lambda _name, _room, _values: centre + step * generator.randint(-3, 3)


def nudged(generator: random.Random, start: dict[str, fmpq], stride: float) -> Chooser:
    """A point near another, in proportion to each coordinate's distance from the ends."""

    def choose(name: str, room: Room, _: dict[str, fmpq]) -> fmpq | None:
        value = start[name]
        gaps = [abs(value - end) for end in (room.low, room.high) if end is not None]
        span = min(gaps) if gaps else abs(value) + fmpq(1, 10)
        if len(start) > 1 and generator.random() < 0.3:
            return value
        return rational(arb(value + span * fmpq(*generator.gauss(0, stride).as_integer_ratio())))

    return choose


def rounded(choose: Chooser, whole: Set[str]) -> Chooser:
    """The same choice, moved to a whole number that fits for the variables that must be whole."""

    def choose_whole(name: str, room: Room, values: dict[str, fmpq]) -> fmpq | None:
        value = choose(name, room, values)
        if value is None or name not in whole:
            return value
        return next(filter(room.holds, (fmpq(value.floor()), fmpq(value.ceil()))), None)

    return choose_whole if whole else choose


def fixed(point: dict[str, fmpq]) -> Chooser:
    return lambda name, _room, _values: point[name]
