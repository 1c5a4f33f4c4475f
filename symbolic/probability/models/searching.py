"""A seeded walk among small models: mend the assumptions that fail, and move toward where the claim does."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from flint import fmpq

from pacverify.core.errors import FormulaError, LimitError
from pacverify.formulas.tree import Binary, Call, Expr, Number
from pacverify.numeric.certified import arithmetic
from pacverify.numeric.certified.intervals import UndefinedError, UnsureError, Value, ends, infinite, sign
from pacverify.numeric.certified.precision import working_precision
from pacverify.symbolic.budget import Budget
from pacverify.symbolic.claims.statement import Statement
from pacverify.symbolic.probability.models.demands import Brief, Demand, written_out
from pacverify.symbolic.probability.models.evaluation import Env, Evaluator, Undrawn, holds
from pacverify.symbolic.probability.models.intervals import on_interval
from pacverify.symbolic.probability.models.roles import Cast
from pacverify.symbolic.probability.models.world import Dial, Token, World
from pacverify.symbolic.probability.normal.uses import uses

_BITS = 96
_SMALLER_MOVES = 120  # to find a counterexample with two points, after one with three
_MENDS = 30  # of assumptions, in one move
_NO_VALUE = (FormulaError, LimitError, ZeroDivisionError, OverflowError, Undrawn)


def _numbers(text: str) -> list[fmpq]:
    return [fmpq(*map(int, word.split("/"))) for word in text.split()]


# The simplest come first.
_USUAL = {
    "real": _numbers("0 1 2 1/2 -1 1/4 3/4 -2 4 3 1/10 9/10 -1/2 10 -4 3/2"),
    "integer": _numbers("1 2 3 0 4 5 2 3 -1 8"),
    "share": _numbers("1/2 1/4 3/4 1/10 9/10"),
    "place": _numbers("0 1 2"),
}
_RARE = {
    "real": _numbers("1/100 99/100 100 -10 1/1000 1000 -100 1/20 20 -1/10 1/1000000 1000000 5 1/3"),
    "integer": _numbers("6 7 9 10 12 16 20 30 50 100 1000 1000000 -2 -3"),
    "share": _numbers("1/100 99/100 1/1000 999/1000 1/3 2/3"),
    "place": _numbers("0 1 2"),
}


_SCALES = _numbers("1 1 2 1/2 3/4 5/4 10 1/10 9/10 11/10")


class Assessment(NamedTuple):
    """A model of the assumptions, and how the claim fares in it. It fails where the margin is -∞."""

    world: World
    margin: float = math.inf
    sides: tuple[Value, ...] = ()
    undefined: str = ""

    @property
    def is_false(self) -> bool:
        return self.margin == -math.inf


class _Breach(NamedTuple):
    dials: list[Dial]
    gap: Callable[[World], Value] | None = None  # of an equation, left - right


class Walker:
    def __init__(self, statement: Statement, brief: Brief, budget: Budget) -> None:
        self.brief, self.budget, self.cast = brief, budget, Cast(statement, brief.links)
        demands = (Demand(each, statement) for each in brief.general)
        self._demands = sorted(demands, key=lambda each: len(each.link.nodes))
        self._random, self._daring = random.Random(0), 0.0
        written = {node.value for link in brief.links for node in link.nodes if isinstance(node, Number)}
        self._written = [fmpq(x.numerator, x.denominator) for x in sorted(written)]
        self._current: dict[int, Assessment] = {}
        self._seen: dict[float, World] = {}  # by their margins
        self._moves = 0
        self.model: Assessment | None = None
        self.undefined: Assessment | None = None

    def evaluator(self, world: World) -> Evaluator:
        return Evaluator(self.cast, world, self.budget, on_interval)

    def _first(self, dial: Dial) -> fmpq:
        if dial.sort == "point":
            return fmpq(1 + dial.arguments[0])  # type: ignore[operator]
        return _USUAL[dial.sort][0] if self._moves < 3 else self._drawn(dial, None)

    def _drawn(self, dial: Dial, world: World | None) -> fmpq:
        sort, chance = "real" if dial.sort == "point" else dial.sort, self._random.random()
        if world and sort in ("real", "integer") and chance < 0.3:
            near = self._random.choice([world.values[dial]] * 3 + self._written + list(world.values.values()))
            if sort == "integer":
                return fmpq(near.floor() + self._random.choice((0, 0, 1, -1)))
            scale = self._random.choice(_SCALES if self._daring > 0.1 else _SCALES[:6])
            return near * scale if near.height_bits() < 24 else fmpq(1)
        return self._random.choice((_RARE if self._random.random() < self._daring else _USUAL)[sort])

    def _free(self, dials: Iterator[Dial] | list[Dial]) -> list[Dial]:
        return [dial for dial in dials if dial.sort != "point" or self.cast.points_are_numbers]

    def _breach(self, world: World) -> _Breach | None:
        """An assumption that is not certified. Checking one may lengthen the tables, so it starts again."""
        evaluator, before = self.evaluator(world), -1
        while before != (before := sum(map(len, world.keys.values()))):
            for demand in self._demands:
                world.read.clear()
                try:
                    places = list(demand.places(evaluator))
                except _NO_VALUE:
                    return _Breach(list(world.read))
                for env in places:
                    if breach := self._checked(evaluator, demand, env):
                        return breach
        return None

    def _checked(self, evaluator: Evaluator, demand: Demand, env: Env) -> _Breach | None:
        world, (left, relation, right) = evaluator.world, demand.link

        def check(env: Env, outcomes: list[str]) -> None:
            if outcomes:
                evaluator.outcomes(lambda draw: check({**env, outcomes[0]: draw}, outcomes[1:]))
                return
            world.read.clear()
            places.append(env)
            if all(
                holds(evaluator.number(a, env), sign, evaluator.number(b, env))
                for a, sign, b in demand.guards
            ):
                value = evaluator.number(left, env)
                is_trivial = left == right and relation in ("=", "<=", ">=") and not infinite(value)
                if not (is_trivial or holds(value, relation, evaluator.number(right, env))):
                    raise UnsureError("an assumption fails")

        def gap(other: World) -> Value:
            there = self.evaluator(other)
            return arithmetic.subtract(there.number(left, places[-1]), there.number(right, places[-1]))

        places: list[Env] = []
        try:
            check(env, demand.outcomes)
        except _NO_VALUE:
            return _Breach(list(world.read), gap if places and not demand.outcomes else None)
        return None

    def _solved(self, world: World, dial: Dial, gap: Callable[[World], Value]) -> fmpq | None:
        """Where a gap that is linear in one value would vanish."""
        old = world.values[dial]
        new = old / 2 if dial.sort == "share" else old + 1
        try:
            first, second = gap(world), gap(world.changed({dial: new}))
        except _NO_VALUE:
            return None
        if not (isinstance(first, fmpq) and isinstance(second, fmpq)) or first == second:
            return None
        root = old + (new - old) * first / (first - second)
        is_fit = {"share": 0 < root < 1, "integer": root.q == 1, "place": False}.get(dial.sort, True)
        return root if is_fit and root.height_bits() < 40 else None

    def _tighten(self, world: World, event: Call, env: Env) -> None:
        """Make the two sides of a comparison equal. A tail bound is nearest to failing there."""

        def gap(other: World) -> Value:
            return self.evaluator(other).number(Binary("-", *event.arguments), env)

        with working_precision(_BITS), suppress(*_NO_VALUE):
            gap(world)
            if dials := self._free(list(world.read)):
                dial = self._random.choice([each for each in dials if not each.arguments] or dials)
                world.values[dial] = self._solved(world, dial, gap) or world.values[dial]

    def _mended(self, world: World) -> World | None:
        for _ in range(_MENDS):
            self.budget.spend()
            if (breach := self._breach(world)) is None:
                return world
            if not (dials := self._free(breach.dials)):
                return None
            dial = self._random.choice(dials)
            is_solved = breach.gap and self._random.random() < 0.6
            value = self._solved(world, dial, breach.gap) if breach.gap and is_solved else None
            world.values[dial] = self._drawn(dial, world) if value is None else value
        return None

    def tried(self, world: World, mend: bool = True) -> Assessment | None:
        """The claim is looked at first, so that the assumptions are checked at the arguments that it uses."""
        with working_precision(_BITS):
            for _ in range(3):
                world.keys.clear()
                trial, values = self._judged(world), dict(world.values)
                if (self._mended(world) if mend else self._breach(world) is None) in (None, False):
                    return None
                if all(world.values[dial] == value for dial, value in values.items()):
                    return trial if self._is_coherent(world) else Assessment(world)
        return None

    def _judged(self, world: World) -> Assessment:
        if (link := self.brief.link) is None:
            return Assessment(world)
        evaluator = self.evaluator(world)
        try:
            left, right = sides = [evaluator.number(side, {}) for side in link[::2]]
            if infinite(left) or infinite(right):
                return Assessment(world)
            try:
                if not holds(left, link.relation, right):
                    return Assessment(world, -math.inf, tuple(sides))
            except UnsureError:
                return Assessment(world, 1, tuple(sides))
            a, b = (float(ends(side)[0]) for side in sides)
            return Assessment(world, abs(a - b) / (abs(a) + abs(b)) if a != b else 1, tuple(sides))
        except UndefinedError as error:
            return Assessment(world, undefined=error.cause)
        except _NO_VALUE:
            return Assessment(world)

    def _is_coherent(self, world: World) -> bool:
        """Equal laws must give a function one value, and a set must hold every point that its terms do."""
        tokens = {key for keys in world.keys.values() for key in keys if isinstance(key, Token) and key.name}
        try:
            if len({tuple(world.weights(token)) for token in tokens}) < len(tokens):
                return False
            points = set(world.points())
        except UnsureError:
            return False
        for binder in self.cast.over_points:
            if binder.kind not in ("E", "Var") and len(binder.variables) == 1:
                sockets = [(f, k) for name, (_, f, k) in uses(binder.body) if name in binder.variables and f]
                if not all(
                    isinstance(key, Token) or key in points for each in sockets for key in world.keys[each]
                ):
                    return False
        return True

    def walk(self, moves: int, sizes: tuple[int, ...] = (2, 2, 1, 2, 2, 3)) -> Assessment | None:
        """A counterexample. Without a claim, any model. It goes on from where it last stopped."""
        has_points = bool(self.cast.points or self.cast.random or self.cast.over_points)
        for _ in range(moves):
            self._daring = min(0.4, max(0, self._moves - 40) / 300)
            size = sizes[self._moves % len(sizes)] if has_points else 2
            self._moves += 1
            self.budget.spend(2)
            current = self._current.get(size)
            dials = self._free(list(current.world.used)) if current else []
            if current and dials and self._random.random() < 0.93:
                chosen = self._random.sample(dials, min(len(dials), self._random.choice((1, 1, 2, 3))))
                world = current.world.changed({dial: self._drawn(dial, current.world) for dial in chosen})
                if current.world.compared and self._random.random() < 0.4:
                    self._tighten(world, *self._random.choice(current.world.compared))
            else:
                world, current = World(size, self._first), None
            if (trial := self.tried(world)) is None:
                continue
            self.model = self.model if self.model and self.model.sides else trial
            self._seen.setdefault(trial.margin, trial.world)
            self.undefined = self.undefined or (trial if trial.undefined else None)
            if trial.is_false or self.brief.link is None:
                return trial
            if current is None or trial.margin <= current.margin or self._random.random() < 0.2:
                self._current[size] = trial
        return None

    def is_ever_positive(self, formula: Expr) -> bool:
        """In one of the models so far in which the claim is tightest. No value is drawn for it."""

        def refuse(_: Dial) -> fmpq:
            raise UnsureError("the model has no such value")

        for name, value in self.brief.defined:
            formula = written_out(formula, name, value)
        margins = sorted(self._seen)
        for margin in dict.fromkeys(margins[:3] + margins[3 :: 1 + len(margins) // 3]):
            old = self._seen[margin]
            with working_precision(_BITS), suppress(*_NO_VALUE):
                if sign(self.evaluator(World(old.size, refuse, old.values)).number(formula, {})) == 1:
                    return True
        return False

    def simplest(self, trial: Assessment) -> Assessment:
        """The same failure with plainer values, and with nothing in the tables that is not looked at."""

        def fails(other: Assessment | None) -> bool:
            return other is not None and (other.is_false if trial.is_false else bool(other.undefined))

        if trial.is_false and trial.world.size > 2:
            trial = self.walk(_SMALLER_MOVES, (2, 2, 2, 1)) or trial
        for dial in sorted(self._free(list(trial.world.values)), key=lambda each: each.sort != "integer"):
            for value in _USUAL["real" if dial.sort == "point" else dial.sort][:7]:
                if value == trial.world.values[dial]:
                    break
                if fails(other := self.tried(trial.world.changed({dial: value}), mend=False)) and other:
                    trial = other
                    break
        old = trial.world.values
        bare = self.tried(World(trial.world.size, lambda dial: old.get(dial, self._first(dial))), mend=False)
        return bare if bare and fails(bare) else trial
