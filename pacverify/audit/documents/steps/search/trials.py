"""A formula's value in a small random world, in floating point. It steers the search and settles nothing.

Every law and every set has the same two points, and every unknown function is a hash of its arguments.
"""

from __future__ import annotations

import math
import operator
import zlib
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from pacverify.formulas.tree import (
    Binary,
    Binder,
    Call,
    Constant,
    Expr,
    Name,
    Negate,
    Number,
    Unknown,
    children,
)
from pacverify.numeric.float64 import kl_inverse, kl_inverse_lower
from pacverify.symbolic.claims.statement import General
from pacverify.symbolic.probability.search.definedness import is_concrete, is_endless

POINTS = (0.3125, 0.71875)
Values = Mapping[str, float]

_MAX_TERMS, _MAX_NODES = 6, 20_000
_CONSTANTS = {"pi": math.pi, "e": math.e, "oo": math.inf}
_OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": math.pow}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{
        name: getattr(math, name)
        for name in ("exp", "log", "log2", "log10", "sqrt", "floor", "ceil", "tanh", "cosh", "sinh")
    },
    **{"ln": math.log, "abs": abs, "min": min, "max": max, "indicator": float},
    **{"and": min, "or": max, "not": operator.not_},
    **{"kl_inverse": kl_inverse, "kl_inverse_lower": kl_inverse_lower},
    **dict.fromkeys(("binomial", "binom"), lambda n, k: math.comb(round(n), round(k))),
    "factorial": lambda n: math.gamma(n + 1),
    "gamma": math.gamma,
    "kl": lambda q, p: q * math.log(q / p) + (1 - q) * (math.log(1 - q) - math.log(1 - p)),
}
_GATHERED: dict[str, Callable[[list[float]], float]] = {
    **dict.fromkeys(("sum", "integral"), sum),
    **dict.fromkeys(("sup", "maximum", "exists"), max),
    **dict.fromkeys(("inf", "minimum", "forall"), min),
    "prod": math.prod,
}


class NoValue(ArithmeticError):
    pass


def mark(value: float) -> float:
    """Equal for values that differ only by rounding."""
    return round(value, 10)


def compares(left: float, relation: str, right: float) -> bool:
    if math.isclose(left, right, rel_tol=1e-9, abs_tol=1e-11):
        return "=" in relation and relation != "!="
    return relation == "!=" or (relation[0] == "<" and left < right) or (relation[0] == ">" and left > right)


@lru_cache(maxsize=256)
def _has_a_value_of_its_own(node: Binder) -> bool:
    """Two points would say nothing of a known function over an interval, or of its series."""
    is_known = (
        len(node.arguments) == 2 and len(node.variables) == 1 and is_endless(node) and is_concrete(node)
    )
    return is_known and node.kind in ("integral", "sum", "inf", "minimum", "sup", "maximum")


class FloatTrial:
    """`definitions` are written out, and a part whose value is marked in `swaps` takes that other value."""

    def __init__(self, seed: int, shapes: Mapping[str, str]) -> None:
        self.seed, self.shapes = seed, shapes
        self.names: dict[str, float] = {}
        self.definitions: Mapping[str, Sequence[General]] = {}
        self.swaps: Mapping[float, float] = {}
        self.seen: set[float] = set()  # the values of all parts so far
        self.unfolded: dict[int, General] = {}
        self._inside: list[General] = []
        self._room = 0

    def draw(self, name: str, *arguments: float) -> float:
        """Between 0.1 and 0.9."""
        return (
            0.1
            + 0.8
            * (hash((zlib.crc32(name.encode()), self.seed, *map(mark, arguments))) * 2654435761 % 1000003)
            / 1000003
        )

    def value(self, root: Expr, bound: Values | None = None) -> float:
        """Raises ArithmeticError where there is none."""
        self._room, self._inside = _MAX_NODES, []
        try:
            value = self._value(root, bound or {})
        except (ValueError, TypeError) as error:
            raise NoValue from error
        if math.isnan(value):
            raise NoValue
        return value

    def _value(self, node: Expr, bound: Values) -> float:
        self._room -= 1
        if self._room < 0:
            raise NoValue
        if isinstance(node, Number):
            return float(node.value)
        if isinstance(node, Constant):
            return _CONSTANTS[node.name]
        if isinstance(node, Binary):
            value = _OPERATIONS[node.operator](self._value(node.left, bound), self._value(node.right, bound))
        elif isinstance(node, Negate):
            value = -self._value(node.operand, bound)
        elif isinstance(node, Binder):
            value = self._binder(node, bound)
        elif isinstance(node, Name) and node.name in bound:
            return bound[node.name]
        else:
            value = self._symbol(node, [self._value(part, bound) for part in children(node)], bound)
        self.seen.add(key := mark(value))
        return float(self.swaps.get(key, value))

    def _symbol(self, node: Name | Unknown | Call, parts: list[float], bound: Values) -> float:
        name = node.function if isinstance(node, Call) else node.name
        for definition in self.definitions.get(name, ()):
            if definition not in self._inside and (values := self._fit(definition, node, parts)) is not None:
                self.unfolded[id(definition)] = definition
                self._inside.append(definition)
                value = self._value(definition.link.right, values)
                self._inside.pop()
                return value
        if isinstance(node, Name):
            return self.names[name] if name in self.names else self.names.setdefault(name, self.draw(name))
        if isinstance(node, Unknown):
            if name in self.shapes and len(parts) == 1:
                return math.exp(parts[0]) if self.shapes[name] != "concave" else 2 - math.exp(-parts[0])
            return self.draw(name, *parts) + 2 * (self.seed % 4 == 3)
        return self._call(name, parts)

    def _fit(self, definition: General, node: Expr, parts: list[float]) -> dict[str, float] | None:
        head, values = definition.link.left, {}
        if type(head) is not type(node) or len(children(head)) != len(parts):
            return None
        for pattern, part in zip(children(head), parts, strict=True):
            if isinstance(pattern, Name) and pattern.name in definition.variables:
                values[pattern.name] = part
            elif mark(self._value(pattern, values)) != mark(part):
                return None
        return values

    def _call(self, name: str, parts: list[float]) -> float:
        if name in _FUNCTIONS:
            return float(_FUNCTIONS[name](*parts))
        if name in ("=", "!=", "<", "<=", ">", ">="):
            # Two arbitrary values are never equal, which would make every such event trivial.
            is_tie = name in ("=", "!=") and self.draw("tie", abs(parts[0] - parts[1])) < 0.45
            return compares(parts[0], name, parts[0] if is_tie else parts[1])
        if name in ("in", "holds"):
            return self.draw(name, *parts) < 0.5
        if name == "mass" and parts[1] in POINTS:
            return self._weights(parts[0])[POINTS.index(parts[1])]
        if name == "KL":
            return float(_FUNCTIONS["kl"](self._weights(parts[0])[0], self._weights(parts[1])[0]))
        return self.draw(name, *parts)

    def _weights(self, law: float) -> tuple[float, float]:
        weight = self.draw("mass", law)
        return weight, 1 - weight

    def _binder(self, node: Binder, bound: Values) -> float:
        ends = [self._value(part, bound) for part in node.arguments]
        points: Sequence[float] = POINTS
        if node.kind in ("diff", "limit"):
            return self.draw(node.kind, self._value(node.body, {**bound, node.variable: POINTS[0]}))
        if _has_a_value_of_its_own(node):
            from pacverify.audit.documents.steps.search.approximations import METHODS

            return METHODS[node.kind](lambda x: self._value(node.body, {**bound, node.variable: x}), *ends)
        if len(ends) == 2 and node.kind in ("sum", "prod", "forall", "exists"):
            first = round(max(ends[0], -3))
            points = range(first, round(min(ends[1], first + _MAX_TERMS - 1)) + 1)
        values = [
            self._value(
                node.body,
                {**bound, **{name: point + place / 64 for place, name in enumerate(node.variables)}},
            )
            for point in points
        ]
        if node.kind not in ("E", "Var"):
            return _GATHERED[node.kind](values)
        first_weight, second_weight = self._weights(ends[0])
        if node.kind == "Var":
            return first_weight * second_weight * (values[0] - values[1]) ** 2
        return first_weight * values[0] + second_weight * values[1]
