"""Writing out the user's definitions, so that no variable is captured.

In the result every `diff` and `limit` binds a name of its own, which ends in `#` and a number, and a
derivative says where it is taken: diff(body, bound name, order, point). So substitution is always safe.
"""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from pacverify.core.errors import FormulaError, InputError, LimitError, quoting
from pacverify.core.limits import MAX_DEPTH
from pacverify.formulas.functions import CALCULUS, check_calls
from pacverify.formulas.tree import Call, Expr, Name, Number, depth, fold, substitute, walk, with_children

MAX_ORDER = 20  # of a derivative
MAX_NODES = 50_000  # in a formula with its definitions written out


class Definition(NamedTuple):
    parameters: tuple[str, ...]  # none for a named quantity
    body: Expr
    source: str


def variables(root: Expr) -> list[str]:
    """The free variables of a formula that has been written out."""
    return list(dict.fromkeys(n.name for n in walk(root) if isinstance(n, Name) and "#" not in n.name))


def has_calculus(root: Expr) -> bool:
    return any(isinstance(node, Call) and node.function in CALCULUS for node in walk(root))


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
        self._serial = itertools.count(1)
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
            return self._call(node, parts) if isinstance(node, Call) else with_children(node, parts)

        result = fold(root, combine)
        check_size(result)
        return result

    def _used_in(self, definition: Definition) -> set[str]:
        calls = {node.function for node in walk(definition.body) if isinstance(node, Call)}
        names = set(variables(definition.body)) - set(definition.parameters)
        return (calls & self._arities.keys()) | (names & (self._given.keys() - self._arities.keys()))

    def _check_shadowing(self, name: str, other: str) -> None:
        loose = set(variables(self._bodies[other])) - set(self._given[other].parameters)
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
            bound = Name(f"x#{next(self._serial)}")
            body = self._call(Call(call.function, call.arguments, span=call.span), [bound])
            return Call(
                "diff", (body, bound, _order(Number(Fraction(call.primes))), parts[0]), span=call.span
            )
        if call.function in self._arities:
            values = dict(zip(self._given[call.function].parameters, parts, strict=True))
            check_size(result := substitute(self._bodies[call.function], values))
            return result
        if call.function not in CALCULUS:
            return with_children(call, parts)
        body, name, *rest = parts
        if not isinstance(name, Name) or name != call.arguments[1]:
            cause = f"the second argument of {call.function} must be a variable, not a defined quantity"
            raise FormulaError(cause, call.arguments[1].span)
        bound = Name(f"{name.name}#{next(self._serial)}")
        if call.function == "diff":
            rest = [_order(rest[0] if rest else Number(Fraction(1))), name]
        return Call(call.function, (substitute(body, {name.name: bound}), bound, *rest), span=call.span)


def _order(node: Expr) -> Expr:
    if not (isinstance(node, Number) and node.value.denominator == 1 and 0 <= node.value <= MAX_ORDER):
        raise FormulaError(f"the order of a derivative must be a whole number up to {MAX_ORDER}", node.span)
    return node
