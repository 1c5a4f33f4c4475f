"""Admissible ways to choose Catoni's temperature: grids fixed in advance, with a share of δ at each point.

The union bound holds at every point of a grid at once, so the search for the best point needs no rigour.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from pacverify.core.errors import InputError, shorten, suggestion
from pacverify.core.printed import write_exact
from pacverify.formulas.domains import OPEN_UNIT, POSITIVE, Domain
from pacverify.numeric.certificates.inputs import read_in
from pacverify.numeric.certified.enclosure import Real
from pacverify.numeric.certified.intervals import as_value
from pacverify.numeric.certified.rounding import round_value

MAX_POINTS = 10_000
_MAX_HEIGHT = 10**200  # of a number's numerator and denominator, in a grid
_ENDLESS = ("...", "…")
_ALLOCATIONS = ("uniform", "harmonic")

Estimate = Callable[[Fraction, Fraction], Fraction]  # the bound at a temperature and a δ, roughly


class GridEntry(NamedTuple):
    position: int  # j, from 1
    temperature: Fraction
    delta: Fraction


@dataclass(frozen=True)
class TemperatureGrid:
    """The listed temperatures, and if `following` is given, the endless progression that they begin."""

    listed: tuple[Fraction, ...]
    following: Callable[[Fraction], Fraction] | None
    share: Callable[[int], Fraction]  # δⱼ
    allocation: str  # in words

    def __iter__(self) -> Iterator[GridEntry]:
        temperature = self.listed[0]
        for j in itertools.count(1):
            if j <= len(self.listed):
                temperature = self.listed[j - 1]
            elif self.following:
                temperature = self.following(temperature)
            else:
                return
            yield GridEntry(j, temperature, self.share(j))

    def search(self, bound: Estimate) -> list[tuple[GridEntry, Fraction]]:
        """The points that may be best, each with its bound. At most MAX_POINTS are tried."""
        tried: list[tuple[GridEntry, Fraction]] = []
        for point in itertools.islice(self, MAX_POINTS):
            tried.append((point, bound(point.temperature, point.delta)))
            # B_λ falls and then rises. Once it rises at a fixed δ, later points, with less δ, are worse.
            if self.following and point.position > 1:
                previous, value = tried[-2]
                if bound(point.temperature, previous.delta) >= value:
                    break
        return tried


def read_grid(
    grid: str | Iterable[Real], deltas: str | Iterable[Real] | None, delta: Fraction
) -> TemperatureGrid:
    """A grid such as "0.5, 1, 2" or "0.1, 0.2, 0.4, ...", with δ shared among its points.

    >>> [(str(p.temperature), str(p.delta)) for p in read_grid("1/2, 2", "harmonic", Fraction(1, 10))]
    [('1/2', '1/20'), ('2', '1/60')]
    """
    entries = _entries(grid, "grid")
    endless = entries[-1] is Ellipsis or str(entries[-1]) in _ENDLESS
    listed = _numbers(entries[:-1] if endless else entries, POSITIVE, "grid")
    if len(set(listed)) < len(listed):
        raise InputError("grid lists a temperature twice, which only wastes δ")
    following = _progression(listed) if endless else None
    if deltas is None:
        deltas = "harmonic" if endless else "uniform"
    word = deltas.strip().lower() if isinstance(deltas, str) else ""
    if word == "harmonic":
        return TemperatureGrid(listed, following, lambda j: delta / (j * (j + 1)), "δⱼ = δ/(j(j+1))")
    if word.isalpha() and word != "uniform":
        hint = suggestion(word, _ALLOCATIONS)
        raise InputError(f"grid_deltas must be uniform, harmonic or a list of numbers, not {word}{hint}")
    if endless:
        raise InputError("an endless grid takes only harmonic grid_deltas, δ/(j(j+1))")
    if word == "uniform":
        return TemperatureGrid(listed, None, lambda _: delta / len(listed), f"δⱼ = δ/{len(listed)}")
    own = _own_deltas(deltas, len(listed), delta)
    return TemperatureGrid(listed, None, lambda j: own[j - 1], "δⱼ as given")


def _entries(values: str | Iterable[Real], name: str) -> list[Real]:
    if not isinstance(values, Iterable):
        raise InputError(f"{name} must be a list of numbers, but is {shorten(repr(values))}")
    parts = (part.strip() for part in values.split(",")) if isinstance(values, str) else values
    entries = list(itertools.islice(parts, MAX_POINTS + 1))
    if not 1 <= len(entries) <= MAX_POINTS:
        raise InputError(f"{name} must have from 1 to {MAX_POINTS:,} entries")
    return entries


def _numbers(entries: list[Real], domain: Domain, name: str) -> tuple[Fraction, ...]:
    numbers = []
    for j, entry in enumerate(entries, 1):
        numbers.append(read_in(domain, entry, f"entry {j} of {name}"))
        if max(numbers[-1].as_integer_ratio()) > _MAX_HEIGHT:
            raise InputError(f"entry {j} of {name} must lie within 1e±200 and have at most 200 digits")
    return tuple(numbers)


def _progression(start: tuple[Fraction, ...]) -> Callable[[Fraction], Fraction]:
    pairs = list(itertools.pairwise(start))
    if len(pairs) >= 2 and start[0] < start[1]:
        step, factor = start[1] - start[0], start[1] / start[0]
        if all(second - first == step for first, second in pairs):
            return lambda temperature: temperature + step
        if all(second / first == factor for first, second in pairs):
            # Exact powers grow without end. Rounded ones are still fixed before the data.
            return lambda temperature: Fraction(round_value(as_value(temperature * factor), 30, "nearest")[0])
    raise InputError(
        "an endless grid starts with three or more rising temperatures that have exactly one difference or "
        'one ratio, such as "0.1,0.2,0.3,..." or "0.1,0.2,0.4,..."'
    )


def _own_deltas(deltas: str | Iterable[Real], count: int, delta: Fraction) -> tuple[Fraction, ...]:
    own = _numbers(_entries(deltas, "grid_deltas"), OPEN_UNIT, "grid_deltas")
    if len(own) != count:
        raise InputError(f"grid has {count} temperatures, but grid_deltas has {len(own)} entries")
    if (total := sum(own, Fraction(0))) > delta:
        hint = '; a float is its binary value, so write "0.01" for 0.01' * (
            total < delta * Fraction("1.000000001")
        )
        raise InputError(
            f"grid_deltas must sum to at most delta = {shorten(write_exact(delta))}, "
            f"but sum to {shorten(write_exact(total))}{hint}"
        )
    return own


def least_between(bound: Callable[[Fraction], Fraction], low: float, high: float) -> Fraction:
    """Roughly where a bound that falls and then rises is least. A tie counts as rising."""
    low, high = math.log(low), math.log(high)
    while high - low > 1e-6:
        left, right = (0.55 * low + 0.45 * high), (0.45 * low + 0.55 * high)
        if bound(Fraction(math.exp(left))) <= bound(Fraction(math.exp(right))):
            high = right
        else:
            low = left
    return Fraction(f"{math.exp(high):.4g}")
