"""The value of one side: at its printed numbers, or over all that they may stand for."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache, lru_cache
from typing import Literal

from flint import fmpq

from pacverify.core.errors import FormulaError, LimitError
from pacverify.formulas.functions import check_calls
from pacverify.formulas.plain import parse_formula
from pacverify.formulas.tree import Binary, Call, Constant, Expr, Name, Negate, Number, fold
from pacverify.numeric.certified import arithmetic
from pacverify.numeric.certified.intervals import ZERO, UndefinedError, Value, as_value, between, bounds, sign
from pacverify.numeric.certified.precision import working_precision
from pacverify.numeric.certified.program import Program

LogBase = Literal["e", "2", "10"]
BASES: tuple[LogBase, ...] = ("e", "2", "10")
BASED = frozenset({"log", "lg", "kl"})  # functions whose base is not written
Leaves = Callable[[Number | Name], Value]

_BITS = 128
_MAX_FACTORIAL = 5_000
_CATALOGUED = frozenset({"kl", "kl_inverse", "kl_inverse_lower"})


def evaluate(tree: Expr, leaves: Leaves, base: LogBase) -> Value:
    """An enclosure of the tree's value, with 0·log 0 = 0. Raises FormulaError if there is none."""

    def combine(node: Expr, parts: list[Value | UndefinedError]) -> Value | UndefinedError:
        if isinstance(node, Number | Name):
            return leaves(node)
        values = [part for part in parts if not isinstance(part, UndefinedError)]
        if len(values) < len(parts):
            vanishes = isinstance(node, Binary) and node.operator == "*" and values and sign(values[0]) == 0
            return ZERO if vanishes else next(part for part in parts if isinstance(part, UndefinedError))
        try:
            return _apply(node, values, base)
        except UndefinedError as error:
            return error

    with working_precision(_BITS):
        value = fold(tree, combine)
    if isinstance(value, UndefinedError):
        raise value
    return value


def order(left: Value, right: Value) -> int:
    """1 if left is certainly above right, -1 if certainly below, and 0 if they may be equal."""
    if isinstance(left, fmpq) and isinstance(right, fmpq):
        return (left > right) - (left < right)
    with working_precision(_BITS):
        return sign(arithmetic.subtract(left, right)) or 0


def widened(value: Value, radius: Fraction) -> Value:
    if not radius:
        return value
    with working_precision(_BITS):
        return arithmetic.add(value, _around_zero(radius))


@lru_cache(maxsize=256)
def _around_zero(radius: Fraction) -> Value:
    return between(-radius, radius)


def _apply(node: Expr, values: list[Value], base: LogBase) -> Value:
    if isinstance(node, Binary):
        if node.operator == "^" and sign(values[0]) == sign(values[1]) == 0:
            raise FormulaError("0^0 is a matter of convention")
        return arithmetic.OPERATORS[node.operator](*values)
    if isinstance(node, Negate):
        return arithmetic.negate(*values)
    if isinstance(node, Constant) and node.name != "oo":
        return arithmetic.CONSTANTS[node.name]()
    if not isinstance(node, Call):
        raise FormulaError("it holds an infinity")
    name = node.function
    if name in _COUNTING and len(values) == 1 + (name == "binom"):
        return _COUNTING[name](*values)
    name = "log" if name == "lg" else name
    if node.primes or not (name in arithmetic.FUNCTIONS or name in _CATALOGUED):
        raise FormulaError(f"the function {name} is not evaluated in documents")
    if len(values) != (2 if name in _CATALOGUED else 1):
        check_calls(Call(name, node.arguments))
    if name == "log" and base != "e":
        return arithmetic.log_base(values[0], int(base))
    if name in arithmetic.FUNCTIONS:
        return arithmetic.FUNCTIONS[name](*values)
    value = _program(name).run({"x": values[0], "y": values[1]}, _BITS)
    in_nats = name != "kl" or base == "e"
    return value if in_nats else arithmetic.divide(value, arithmetic.log(fmpq(int(base))))


@cache
def _program(name: str) -> Program:
    return Program(parse_formula(f"{name}(x, y)"))


def _count(value: Value) -> int:
    if not isinstance(value, fmpq) or value.q != 1 or value < 0:
        raise FormulaError("a factorial needs a whole number")
    if value > _MAX_FACTORIAL:
        raise LimitError(f"a factorial is evaluated up to {_MAX_FACTORIAL:,}")
    return int(value.p)


def _to_whole(rounding: Callable[[Fraction | float], int]) -> Callable[[Value], Value]:
    def apply(value: Value) -> Value:
        if order(arithmetic.absolute(value), as_value(10**100)) >= 0:
            raise LimitError("too large to round to a whole number")
        low, high = bounds(value)
        return between(rounding(low), rounding(high))

    return apply


_COUNTING: dict[str, Callable[..., Value]] = {
    "factorial": lambda n: fmpq(math.factorial(_count(n))),
    "binom": lambda n, k: fmpq(math.comb(_count(n), _count(k))),
    "ceil": _to_whole(math.ceil),
    "floor": _to_whole(math.floor),
}
