"""The certified value of a formula in a finite model. UnsureError means that the model cannot tell."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import reduce
from typing import Any, NamedTuple, TypeVar

from flint import fmpq

from pacverify.formulas.functions import FUNCTIONS
from pacverify.formulas.random_terms import APPLY, COMPARISONS, LAWS, SPACE
from pacverify.formulas.tree import Binary, Binder, Call, Constant, Expr, Name, Negate, Number, Unknown
from pacverify.numeric.certified import arithmetic
from pacverify.numeric.certified.intervals import (
    ONE,
    ZERO,
    UnsureError,
    Value,
    ends,
    infinite,
    sign,
)
from pacverify.numeric.certified.precision import current_bits
from pacverify.numeric.certified.program import apply_function
from pacverify.symbolic.algebra.signs import MEANINGS
from pacverify.symbolic.budget import Budget
from pacverify.symbolic.probability.models.roles import Cast
from pacverify.symbolic.probability.models.world import Dial, Token, World
from pacverify.symbolic.probability.normal.reading import ends_of

T = TypeVar("T")
Env = Mapping[str, Any]  # a number, a sample, a token or an outcome for each bound variable
Masses = list[tuple[Value, Any]]

_MAX_TERMS, _MAX_OUTCOMES = 130, 32
_NODES_A_STEP = 10
_FOLDS: dict[str, Callable[..., Value]] = {
    "sum": arithmetic.add,
    "prod": arithmetic.multiply,
}
_FOLDS |= dict.fromkeys(("sup", "maximum", "exists"), arithmetic.maximum)
_FOLDS |= dict.fromkeys(("inf", "minimum", "forall"), arithmetic.minimum)
_EMPTY = {"sum": ZERO, "prod": ONE, "forall": ONE, "exists": ZERO}


class Draw(NamedTuple):
    """An outcome, as far as it has been looked at. Independent names look at different coordinates."""

    chosen: dict[Hashable, Any]


class Undrawn(Exception):
    def __init__(self, draw: Draw, coordinate: Hashable, masses: Masses) -> None:
        self.draw, self.coordinate, self.masses = draw, coordinate, masses


def holds(left: Value, relation: str, right: Value) -> bool:
    if (found := sign(difference := arithmetic.subtract(left, right))) is not None:
        return found in MEANINGS[relation]  # type: ignore[index]
    low, high = ends(difference)
    if (relation == "<=" and high <= 0) or (relation == ">=" and low >= 0):
        return True
    raise UnsureError("the two sides cannot be told apart")


def integer(value: Value) -> int:
    if not (isinstance(value, fmpq) and value.q == 1):
        raise UnsureError("a count or an index is not a whole number")
    return int(value)


def integers(first: Value, last: Value) -> list[fmpq]:
    if not -1 <= integer(last) - integer(first) < _MAX_TERMS:
        raise UnsureError("a range is too long, or runs backward")
    return [fmpq(k) for k in range(integer(first), integer(last) + 1)]


def weighted(masses: list[tuple[Value, Value]]) -> Value:
    return reduce(arithmetic.add, (arithmetic.multiply(*each) for each in masses))


class Evaluator:
    """`on_interval` gives the value of a binder over an interval or of an infinite sum."""

    def __init__(
        self, cast: Cast, world: World, budget: Budget, on_interval: Callable[[Evaluator, Binder, Env], Value]
    ) -> None:
        self.cast, self.world, self.budget, self._on_interval = cast, world, budget, on_interval
        self._nodes = 0

    def number(self, node: Expr, env: Env) -> Value:
        value = self.value(node, env)
        if not isinstance(value, Value):
            raise UnsureError("a law, a set or a sample stands for a number")
        return value

    def value(self, node: Expr, env: Env) -> Any:
        if isinstance(node, Number):
            return fmpq(node.value.numerator, node.value.denominator)
        if isinstance(node, Name):
            return env[node.name] if node.name in env else self._variable(node.name)
        self._nodes += 1
        if self._nodes % _NODES_A_STEP == 1:
            self.budget.spend()
        if isinstance(node, Binary):
            return arithmetic.OPERATORS[node.operator](
                self.number(node.left, env), self.number(node.right, env)
            )
        if isinstance(node, Negate):
            return arithmetic.negate(self.number(node.operand, env))
        if isinstance(node, Constant):
            return arithmetic.CONSTANTS[node.name]()
        if isinstance(node, Unknown):
            return self._unknown(node, env)
        return self._binder(node, env) if isinstance(node, Binder) else self._call(node, env)

    def _variable(self, name: str) -> Any:
        cast, world = self.cast, self.world
        if name in cast.laws or name in cast.sets:
            return Token(name if name in cast.laws else "")
        if name in cast.points:
            point = world.points()[int(world[Dial("place", name)]) % world.size]
            return fmpq(integer(point)) if name in cast.whole else point
        return world[Dial("integer" if name in cast.integers else "real", name)]

    def _keys(self, node: Unknown, env: Env, count: int) -> tuple[Hashable, ...]:
        keys = tuple(self.value(argument, env) for argument in node.arguments[:count])
        if not all(isinstance(key, fmpq | tuple) and not isinstance(key, Draw) for key in keys):
            raise UnsureError("an unknown function has an argument that is not exact")
        self.world.record(node.shape, keys)
        return keys

    def _unknown(self, node: Unknown, env: Env) -> Any:
        sort: Any = "integer" if node.name in self.cast.integers else "real"
        last = node.arguments[-1]
        if node.shape in self.cast.random:
            outcome = self.value(last, env)
            return self._random(node, self._keys(node, env, -1), outcome, sort)
        keys = self._keys(node, env, len(node.arguments))
        if node.name == APPLY and type(keys[0]) is tuple:
            if len(keys) != 2 or not (isinstance(keys[1], fmpq) and 1 <= integer(keys[1]) <= len(keys[0])):
                raise UnsureError("a sample has no such draw")
            return keys[0][int(keys[1]) - 1]
        return self.world[Dial(sort, node.name, keys, node.indices)]

    def _random(self, node: Unknown, keys: tuple[Hashable, ...], outcome: Any, sort: Any) -> Any:
        cast, world, member = self.cast, self.world, keys[: node.indices]
        is_independent, law = node.shape in cast.independent, cast.law_of(node, keys)
        if node.shape in cast.identical:
            keys = keys[node.indices :]
        if law:
            if not isinstance(outcome, Draw):
                raise UnsureError("a name with a given law is looked at under another")
            masses = self.masses(law[0], law[1])
            return _looked_at(
                outcome, (node.shape, member, repr(masses)) if is_independent else repr(masses), masses
            )
        if isinstance(outcome, Draw):
            own = (
                Token(node.name, () if node.shape in cast.identical else member)
                if is_independent
                else Token(SPACE.name)
            )
            masses = list(zip(world.weights(own), world.points(), strict=True))
            outcome = _looked_at(outcome, (node.shape, member) if is_independent else (), masses)
        if outcome not in world.points():
            raise UnsureError("a random name is looked at outside the space")
        return world[Dial(sort, node.name, (*keys, world.points().index(outcome), SPACE.name), node.indices)]

    def outcomes(self, compute: Callable[[Draw], T]) -> list[tuple[Value, T]]:
        """The result at each outcome that it can tell apart, with the outcome's probability."""
        results: list[tuple[Value, T]] = []
        waiting: list[tuple[Value, Draw]] = [(ONE, Draw({}))]
        while waiting:
            weight, draw = waiting.pop()
            try:
                results.append((weight, compute(draw)))
            except Undrawn as need:
                if need.draw is not draw:
                    raise
                for mass, value in need.masses:
                    waiting.append(
                        (arithmetic.multiply(weight, mass), Draw({**draw.chosen, need.coordinate: value}))
                    )
            if len(results) + len(waiting) > _MAX_OUTCOMES:
                raise UnsureError("there are too many outcomes")
        return results

    def token(self, law: Expr, env: Env) -> Token:
        found = (
            Token(law.name, self._keys(law, env, len(law.arguments))) if isinstance(law, Unknown) else None
        )
        found = found or (env.get(law.name, Token(law.name)) if isinstance(law, Name) else None)
        if not isinstance(found, Token) or found.name == SPACE.name:
            raise UnsureError("this is not an arbitrary law")
        return found

    def masses(self, law: Expr, env: Env) -> Masses:
        """The points that have mass."""
        if isinstance(law, Binary):
            single, count = self.masses(law.left, env), self._count(law.right, env)
            if len(single) ** count > _MAX_OUTCOMES:
                raise UnsureError("there are too many samples")
            return [
                (
                    reduce(arithmetic.multiply, [ONE, *(mass for mass, _ in each)]),
                    tuple(point for _, point in each),
                )
                for each in itertools.product(single, repeat=count)
            ]
        if not (isinstance(law, Call) and law.function in LAWS):
            if any(getattr(law, "name", "") == getattr(each, "name", None) for each in self.cast.whole_laws):
                for point in self.world.points():
                    integer(point)
            return list(zip(self.world.weights(self.token(law, env)), self.world.points(), strict=True))
        p = self.number(law.arguments[-1], env)
        if law.function == "Normal" or not (isinstance(p, fmpq) and 0 <= p <= 1):
            raise UnsureError("this law is not finite, or its masses are not exact")
        n = 1 if law.function == "Bernoulli" else self._count(law.arguments[0], env)
        return [
            (mass, fmpq(k)) for k in range(n + 1) if (mass := math.comb(n, k) * p**k * (1 - p) ** (n - k))
        ]

    def _count(self, node: Expr, env: Env) -> int:
        return len(integers(ONE, self.number(node, env)))

    def under(self, binder: Binder, env: Env, compute: Callable[[Env], T]) -> list[tuple[Value, T]]:
        """The result at each point of a mean's law, with its mass."""
        (law,), names = binder.arguments, binder.variables
        if law == SPACE:
            return self.outcomes(lambda draw: compute({**env, names[0]: draw}))
        if len(names) == 1:
            return [(mass, compute({**env, names[0]: point})) for mass, point in self.masses(law, env)]
        weights = self.world.weights(self.token(law, env))
        return [
            (weight, compute({**env, **point}))
            for weight, point in zip(weights, self._tuples(names), strict=True)
        ]

    def _tuples(self, names: tuple[str, ...]) -> list[dict[str, Any]]:
        columns = (self.world.points(coordinate) for coordinate in range(len(names)))
        return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]

    def members(self, binder: Binder, env: Env) -> Iterator[Env] | None:
        """The points of a binder's range, if there are finitely many."""
        if len(ends_of(binder)) == 1:
            if binder.kind in ("integral", "limit") or not self.cast.is_finite(binder, self.world.size):
                raise UnsureError("this range has no finite model")
            if binder.variables[0] in self.cast.bound_laws:
                return iter([{**env, binder.variables[0]: Token("δ")}])
            return ({**env, **point} for point in self._tuples(binder.variables))
        if binder.kind not in _EMPTY and len(binder.arguments) == 2:
            return None
        first, last = (self.number(end, env) for end in ends_of(binder))
        if infinite(first) or infinite(last):
            return None
        return ({**env, binder.variables[0]: k} for k in integers(first, last))

    def _binder(self, node: Binder, env: Env) -> Value:
        if node.kind in ("E", "Var"):
            values = self.under(node, env, lambda inside: self.number(node.body, inside))
            mean = weighted(values)
            if node.kind == "E":
                return mean
            return weighted([(w, arithmetic.power(arithmetic.subtract(x, mean), fmpq(2))) for w, x in values])
        if (members := self.members(node, env)) is None:
            return self._on_interval(self, node, env)
        terms = [self.number(node.body, inside) for inside in members]
        if not (terms or node.kind in _EMPTY):
            raise UnsureError("a range is empty")
        return reduce(_FOLDS[node.kind], terms) if terms else _EMPTY[node.kind]

    def _call(self, node: Call, env: Env) -> Any:
        name, arguments = node.function, node.arguments
        if name in ("and", "or"):
            settled = ZERO if name == "and" else ONE
            return settled if any(self.number(each, env) == settled for each in arguments) else ONE - settled
        if name == "KL":
            second = {point: mass for mass, point in self.masses(arguments[1], env)}
            first = self.masses(arguments[0], env)
            if any(point not in second for _, point in first):
                raise UnsureError("a divergence is infinite")
            return weighted(
                [(mass, arithmetic.log(arithmetic.divide(mass, second[point]))) for mass, point in first]
            )
        if name in ("mass", "in"):
            point = self.value(arguments[name == "mass"], env)
            if name == "in" and point in self.world.points() and self.value(arguments[1], env) == Token(""):
                return ONE
            for mass, each in self.masses(arguments[0], env) if name == "mass" else ():
                if isinstance(point, fmpq | tuple) and each == point:
                    return mass
            raise UnsureError("a point lies outside the space")
        values = [self.number(argument, env) for argument in arguments]
        if name in COMPARISONS:
            self.world.compared.append((node, env))
        if name in COMPARISONS or name == "holds":
            return fmpq(
                int(holds(values[0], name, values[1]) if name != "holds" else holds(values[0], "!=", ZERO))
            )
        if name in ("indicator", "not"):
            return values[0] if name == "indicator" else arithmetic.subtract(ONE, values[0])
        if name not in FUNCTIONS or node.primes:
            raise UnsureError("a function is not known")
        self.budget.spend(1 if name in arithmetic.FUNCTIONS or name == "kl" else 10)
        if infinite(value := apply_function(name, values, current_bits())):
            raise UnsureError("a value is infinite")
        return value


def _looked_at(draw: Draw, coordinate: Hashable, masses: Masses) -> Any:
    if coordinate not in draw.chosen:
        raise Undrawn(draw, coordinate, masses)
    return draw.chosen[coordinate]
