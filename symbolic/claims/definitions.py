"""Writing out the user's definitions."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from pacverify.core.errors import FormulaError, InputError, LimitError, quoting
from pacverify.core.limits import MAX_DEPTH
from pacverify.formulas.functions import check_calls
from pacverify.formulas.tree import (
    Binder,
    Call,
    Expr,
    Name,
    Number,
    depth,
    fold,
    free_names,
    fresh_name,
    substitute,
    walk,
    with_children,
)

MAX_ORDER = 20  # of a derivative
MAX_NODES = 50_000  # in a formula with its definitions written out


class Definition(NamedTuple):
    parameters: tuple[str, ...]  # none for a named quantity
    body: Expr
    source: str


def has_calculus(root: Expr) -> bool:
    return any(isinstance(node, Binder) and node.kind in ("diff", "limit") for node in walk(root))


def check_size(root: Expr) -> None:
    for count, _ in enumerate(walk(root)):
        if count > MAX_NODES:
            raise LimitError(f"written out in full, the formula has more than {MAX_NODES:,} parts")
    if depth(root) > MAX_DEPTH:
        raise LimitError(f"written out in full, the formula is more than {MAX_DEPTH:,} operations deep")


class Definitions:
    def __init__(self, definitions: Mapping[str, Definition] | None = None) -> None:
        self._given = dict(definitions or {})
        self._arities = {name: len(d.parameters) for name, d in self._given.items() if d.parameters}
        self._bodies: dict[str, Expr] = {}
        uses = {name: self._used_in(definition) for name, definition in self._given.items()}
        try:
            order = list(TopologicalSorter(uses).static_order())
        except CycleError as error:
            raise InputError(f"circular definition: {' uses '.join(reversed(error.args[1]))}") from None
        for name in order:
            parameters, body, source = self._given[name]
            with quoting(source):
                for other in uses[name]:
                    self._check_shadowing(name, other)
                self._bodies[name] = self.expand(body, parameters)

    def expand(self, root: Expr, parameters: tuple[str, ...] = ()) -> Expr:
        check_calls(root, self._arities)

        def combine(node: Expr, parts: list[Expr]) -> Expr:
            if isinstance(node, Name) and node.name in self._given and node.name not in parameters:
                return node if node.name in self._arities else self._bodies[node.name]
            if isinstance(node, Binder):
                self._check_binder(node, parameters)
            return self._call(node, parts) if isinstance(node, Call) else with_children(node, parts)

        result = fold(root, combine)
        check_size(result)
        return result

    def _used_in(self, definition: Definition) -> set[str]:
        calls = {node.function for node in walk(definition.body) if isinstance(node, Call)}
        names = set(free_names(definition.body)) - set(definition.parameters)
        return (calls & self._arities.keys()) | (names & (self._given.keys() - self._arities.keys()))

    def _check_shadowing(self, name: str, other: str) -> None:
        loose = set(free_names(self._bodies[other])) - set(self._given[other].parameters)
        for shared in sorted(loose.intersection(self._given[name].parameters)):
            raise InputError(
                f"{other} depends on {shared}, which {name} takes as a parameter, so {name} can be read in "
                f"two ways: make {shared} a parameter of {other} too"
            )

    def _call(self, call: Call, parts: list[Expr]) -> Expr:
        if call.primes:
            if len(parts) != 1:
                cause = "a prime needs a function of one variable: write diff(f, x) to name the variable"
                raise FormulaError(cause, call.span)
            bound = fresh_name("x", free_names(self._call(replace(call, primes=0), parts)))
            body = self._call(replace(call, primes=0), [Name(bound)])
            return Binder(
                "diff", (bound,), body, (_order(Number(Fraction(call.primes))), parts[0]), span=call.span
            )
        if call.function in self._arities:
            values = dict(zip(self._given[call.function].parameters, parts, strict=True))
            check_size(result := substitute(self._bodies[call.function], values))
            return result
        return with_children(call, parts)

    def _check_binder(self, binder: Binder, parameters: tuple[str, ...]) -> None:
        """A variable that is free in a definition is reached by a binder around its use, on purpose."""
        if binder.kind == "diff":
            _order(binder.arguments[0])
        if (self._given.keys() - self._arities.keys() - set(parameters)) & set(binder.variables):
            cause = f"the second argument of {binder.kind} must be a variable, not a defined quantity"
            raise FormulaError(cause, binder.span)


def _order(node: Expr) -> Expr:
    if not (isinstance(node, Number) and node.value.denominator == 1 and 0 <= node.value <= MAX_ORDER):
        raise FormulaError(f"the order of a derivative must be a whole number up to {MAX_ORDER}", node.span)
    return node
