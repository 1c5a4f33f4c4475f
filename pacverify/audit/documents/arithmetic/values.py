"""The value of one side: at its printed numbers, or over all that they may stand for."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Literal

from flint import fmpq

from pacverify.core.errors import FormulaError
from pacverify.formulas.functions import ELEMENTARY, FUNCTIONS
from pacverify.formulas.tree import (
    Binary,
    Binder,
    Call,
    Constant,
    Expr,
    Name,
    Negate,
    Number,
    fold,
    walk,
    with_children,
)
from pacverify.numeric.certified import arithmetic
from pacverify.numeric.certified.intervals import UndefinedError, Value, between, infinite, sign
from pacverify.numeric.certified.precision import working_precision
from pacverify.numeric.certified.program import Program

LogBase = Literal["e", "2", "10"]
BASES: tuple[LogBase, ...] = ("e", "2", "10")
BASED = frozenset({"log", "lg", "kl"})  # functions whose base is not written
LOGARITHMS = frozenset({"log", "lg", "ln", "log2", "log10"})
COUNTING = frozenset({"factorial", "binom", "binomial"})
Leaves = Callable[[Number | Name], Value]

_BITS = 128
_BINDER_BITS = 64  # more digits than a result is compared to, and an integral is much quicker
_ZERO = Number(Fraction(0))
_OF_MEASURES = {function.name for function in ELEMENTARY} - COUNTING


class Calculation:
    """A side, compiled with an input for each printed number that may have been rounded."""

    def __init__(self, tree: Expr, base: LogBase) -> None:
        self._tree, self._base = tree, base
        self._printed: dict[str, Number] = {}
        self._counts = {id(part) for node in walk(tree) if _takes_counts(node) for part in walk(node)}
        self._has_binder = any(isinstance(node, Binder) for node in walk(tree))
        self._program = self._compiled(tree)

    def run(self, leaves: Leaves) -> Value:
        """An enclosure of the value, with 0·log 0 = 0. Raises FormulaError if there is none."""
        try:
            value = self._run(self._program, leaves)
        except UndefinedError:
            if self._has_binder:  # its terms have no one value
                raise
            tree = fold(self._tree, lambda node, parts: self._vanishing(with_children(node, parts), leaves))
            value = self._run(self._compiled(tree), leaves)
        if infinite(value):
            raise FormulaError("it is infinite")
        return value

    def _run(self, program: Program, leaves: Leaves) -> Value:
        inputs = {name: leaves(self._printed.get(name) or Name(name)) for name in program.names}
        return program.run(inputs, _BINDER_BITS if self._has_binder else _BITS)

    def _compiled(self, tree: Expr) -> Program:
        return Program(fold(tree, self._translated))

    def _translated(self, node: Expr, parts: list[Expr]) -> Expr:
        if isinstance(node, Number):
            if not node.printed or (node.printed.place == 0 and id(node) in self._counts):
                return node
            self._printed[name := f"#{id(node)}"] = node
            return Name(name)
        if isinstance(node, Binary) and node.operator == "^" and node.left == _ZERO == node.right:
            raise FormulaError("0^0 is a matter of convention")
        if isinstance(node, Constant) and node.name == "oo" and id(node) not in self._counts:
            raise FormulaError("it holds an infinity")
        if not isinstance(node, Call):
            return with_children(node, parts)
        if node.function in ("log", "lg") and not node.primes:
            return Call({"e": "log"}.get(self._base, f"log{self._base}"), tuple(parts))
        if node.function not in FUNCTIONS or node.function == "xi":  # a document's ξ is its own
            raise FormulaError(f"the function {node.function} is not known")
        call = with_children(node, parts)
        in_nats = node.function != "kl" or self._base == "e"
        return call if in_nats else Binary("/", call, Call("log", (Number(Fraction(self._base)),)))

    def _vanishing(self, node: Expr, leaves: Leaves) -> Expr:
        """0 for 0·log 0, 0·log(1/0) and 0·log(0/0), as entropies have it."""
        if isinstance(node, Binary) and node.operator == "*":
            for weight, factor in ((node.left, node.right), (node.right, node.left)):
                argument = _logged(factor)
                if argument and self._sign(weight, leaves) == 0 and self._sign(argument, leaves) != -1:
                    return _ZERO
        return node

    def _sign(self, part: Expr, leaves: Leaves) -> int | None:
        try:
            return sign(self._run(self._compiled(part), leaves))
        except FormulaError:
            return None


def _takes_counts(node: Expr) -> bool:
    """Whether the whole numbers in it are exact, as in 120!, a sum's ends and a bound's sample size."""
    if isinstance(node, Call):
        return node.function in FUNCTIONS and FUNCTIONS[node.function].name not in _OF_MEASURES
    return isinstance(node, Binder)


def _logged(node: Expr) -> Expr | None:
    """The argument of a logarithm, which may have a minus or a base."""
    node = node.operand if isinstance(node, Negate) else node
    if isinstance(node, Binary) and node.operator == "/" and node.span == node.left.span:
        node = node.left
    return node.arguments[0] if isinstance(node, Call) and node.function in LOGARITHMS else None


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
