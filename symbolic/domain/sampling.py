"""Points of a region. They steer the search and suggest witnesses; no verdict rests on them."""

from __future__ import annotations

import random
from collections.abc import Callable
from typing import NamedTuple

from flint import arb, fmpq

from pacverify.numeric.certified.precision import working_precision
from pacverify.symbolic.algebra.balls import Valuation
from pacverify.symbolic.algebra.signs import ANY, Signs, one_sided
from pacverify.symbolic.algebra.terms import Term
from pacverify.symbolic.budget import Budget
from pacverify.symbolic.domain.regions import End, Region

_GUIDE_BITS = 192
_GUIDE_POINTS = 24


class Room(NamedTuple):
    """Where a coordinate may lie. An end that is None is infinite."""

    low: fmpq | None = None
    high: fmpq | None = None
    low_closed: bool = False
    high_closed: bool = False

    def holds(self, value: fmpq) -> bool:
        above = self.low is None or value > self.low or (self.low_closed and value == self.low)
        return above and (self.high is None or value < self.high or (self.high_closed and value == self.high))


Chooser = Callable[[str, Room, dict[str, fmpq]], fmpq | None]


class Sampler:
    """Chooses one coordinate after another, each between the bounds that those before it give."""

    def __init__(self, region: Region) -> None:
        facts, self._names = region.facts, region.variables
        self._plan: list[tuple[str, list[End]]] = []
        while region.variables:
            name = min(sorted(region.variables, reverse=True), key=lambda v: _awkwardness(region, v))
            self._plan.insert(0, (name, region.bounds(name)))
            if not (slices := region.slices(name)):
                break
            region = slices[0].base
        # Most variables have only constant bounds, and a point between them needs no further check.
        self._rooms = {
            name: _room(bounds, Valuation({}))
            for name, bounds in self._plan
            if all(bound.value.rational is not None for bound in bounds)
        }
        self._facts = [fact for fact in facts.items() if not self._is_kept(*fact)]

    def _is_kept(self, term: Term, signs: Signs) -> bool:
        is_linear = term.is_plain and len(term.atoms) == 1 and term.top.total_degree() == 1
        return is_linear and one_sided(signs) and term.atoms[0].name in self._rooms

    def draw(self, choose: Chooser, names: frozenset[str] = frozenset()) -> dict[str, fmpq] | None:
        """A point at which no fact is seen to fail, with values for `names` too. Uses Arb's precision."""
        values: dict[str, fmpq] = {}
        point = Valuation(values)
        extra = (names | self._names) - {name for name, _ in self._plan}
        for name, bounds in [(name, []) for name in sorted(extra)] + self._plan:
            room = self._rooms.get(name) or _room(bounds, point)
            if room is None or (value := choose(name, room, values)) is None or not room.holds(value):
                return None
            values[name] = value
        for term, signs in self._facts:
            exact = point.exact(term)
            sign = point.sign(term) if exact is None else (exact > 0) - (exact < 0)
            if (sign or 0) not in signs:
                return None
        return values


def _awkwardness(region: Region, name: str) -> tuple[int, int]:
    facts, bounds = [term for term in region.facts if name in term.variables], region.bounds(name)
    return len(facts) - len(bounds), sum(bound.value.size for bound in bounds if bound.value.atoms)


def _room(bounds: list[End], point: Valuation) -> Room | None:
    room = Room()
    for bound in bounds:
        value, closed = point.exact(bound.value), bound.closed
        if value is None:
            ball = point.ball(bound.value)
            value, closed = rational(ball.upper() if bound.side > 0 else ball.lower()), False
        if value is None:
            return None
        if bound.side > 0 and (room.low is None or (value, not closed) > (room.low, not room.low_closed)):
            room = room._replace(low=value, low_closed=closed)
        if bound.side < 0 and (room.high is None or (value, closed) < (room.high, room.high_closed)):
            room = room._replace(high=value, high_closed=closed)
    return room


def rational(ball: arb) -> fmpq | None:
    """A ball's midpoint, unless it is too far from 1 to write out."""
    if not ball.is_finite():
        return None
    mantissa, exponent = ball.mid().man_exp()
    return fmpq(2) ** int(exponent) * mantissa if abs(exponent) < 50_000 else None


def scattered(generator: random.Random) -> Chooser:
    """Ordinary values, and some near each end."""

    def choose(_: str, room: Room, __: dict[str, fmpq]) -> fmpq:
        distance = fmpq(round(10 ** generator.uniform(3, 6.5)), 100_003)
        if room.low is None or room.high is None:
            side = 1 if room.low is not None else -1 if room.high is not None else generator.choice((1, -1))
            return (room.low or room.high or fmpq(0)) + distance * side
        odds = distance if generator.random() < 0.5 else 1 / distance
        return (room.low + room.high * odds) / (1 + odds)

    return choose


class Guide:
    """A few fixed points of one region, to tell which goals are hopeless."""

    def __init__(self, region: Region) -> None:
        sampler, generator = Sampler(region), random.Random(0)
        self._choose = scattered(generator)
        self.points: list[tuple[dict[str, fmpq], Valuation]] = []
        self._seen: dict[Term, Signs] = {}
        with working_precision(_GUIDE_BITS):
            for _ in range(5 * _GUIDE_POINTS):
                if len(self.points) < _GUIDE_POINTS and (values := sampler.draw(self._choose)) is not None:
                    self.points.append((values, Valuation(values)))

    def rules_out(self, term: Term, name: str, value: Term) -> bool:
        """Whether the term is seen not to vanish when a variable has this value."""
        self.signs(term)
        with working_precision(_GUIDE_BITS):
            return any(
                Valuation({**values, name: point.ball(value)}).sign(term)
                for values, point in self.points[:1]
                if values.keys() >= term.variables
            )

    def signs(self, term: Term, budget: Budget | None = None) -> Signs:
        if term not in self._seen:
            if budget:
                budget.spend(2 + term.size // 4)
            seen: set[int] = set()
            with working_precision(_GUIDE_BITS):
                for values, point in self.points:
                    for name in sorted(term.variables - values.keys()):
                        values[name] = self._choose(name, Room(), values) or fmpq(0)
                    if sign := point.sign(term):
                        seen.add(sign)
                    if len(seen) == 2:
                        break
            self._seen[term] = ANY & seen
        return self._seen[term]
