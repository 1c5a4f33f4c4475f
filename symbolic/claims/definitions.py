"""Writing out the user's definitions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from pacverify.core.errors import FormulaError, InputError, LimitError
from pacverify.core.limits import MAX_DEPTH
from pacverify.formulas.calls import check_calls
from pacverify.formulas.random_terms import ABOUT_LAWS, LAWS
from pacverify.formulas.tree import (
    Binder,
    Call,
    Expr,
    Name,
    Number,
    Unknown,
    depth,
    fold,
    free_names,
    fresh_name,
    substitute,
    walk,
    with_children,
)
from pacverify.symbolic.claims.parts import ClaimPart, within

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
            with within("define", source):
                for other in uses[name]:
                    self._check_shadowing(name, other)
                self._bodies[name] = self.expand(body, parameters)

    @staticmethod
    def of(parts: Iterable[ClaimPart]) -> Definitions:
        given: dict[str, Definition] = {}
        for part in parts:
            with within("define", part.source):
                name, definition = _definition(part)
            if given.setdefault(name, definition) is not definition:
                raise InputError(f"{name} is defined twice")
        return Definitions(given)

    def expand(self, root: Expr, parameters: tuple[str, ...] = ()) -> Expr:
        for node in walk(root):
            if isinstance(node, Call) and (node.function in self._arities or not _is_notation(node)):
                check_calls(replace(node, arguments=(Name(""),) * len(node.arguments)), self._arities)

        def combine(node: Expr, parts: list[Expr]) -> Expr:
            if isinstance(node, Name) and node.name in self._given and node.name not in parameters:
                return node if node.name in self._arities else self._bodies[node.name]
            if isinstance(node, Unknown) and _key(node) in self._arities:
                return self._call(Call(_key(node), node.arguments, span=node.span), parts)
            if isinstance(node, Binder):
                self._check_binder(node, parameters)
            return self._call(node, parts) if isinstance(node, Call) else with_children(node, parts)

        result = fold(root, combine)
        check_size(result)
        return result

    def _used_in(self, definition: Definition) -> set[str]:
        calls = {_key(node) for node in walk(definition.body) if isinstance(node, Call | Unknown)}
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


def _key(node: Call | Unknown) -> str:
    return node.function if isinstance(node, Call) else f"{node.name}[{', '.join('·' * node.indices)}]"


def _is_notation(call: Call) -> bool:
    """Whether the parsers made this call, or it has the arguments that a law or a divergence takes."""
    counts = {"KL": 2, "not": 1, **{name: len(parameters) for name, parameters in LAWS.items()}}
    if counts.get(call.function, len(call.arguments)) != len(call.arguments):
        raise FormulaError(f"{call.function} takes {counts[call.function]} argument(s)", call.span)
    is_declared = call.function in ("independent", "iid", "constant", "random", "tuple", "integers")
    return call.function in ABOUT_LAWS or call.function.startswith("~") or is_declared


def _definition(part: ClaimPart) -> tuple[str, Definition]:
    head = part.trees[0]
    if part.relations == ("=",) and isinstance(head, Name):
        return head.name, Definition((), part.trees[1], part.source)
    if part.relations == ("=",) and isinstance(head, Call | Unknown) and not getattr(head, "primes", 0):
        parameters = tuple(dict.fromkeys(each.name for each in head.arguments if isinstance(each, Name)))
        if len(parameters) == len(head.arguments):
            return _key(head), Definition(parameters, part.trees[1], part.source)
    raise FormulaError(
        "write it as f(x, y) = formula, with distinct variables, or as name = formula", head.span
    )


def _order(node: Expr) -> Expr:
    if not (isinstance(node, Number) and node.value.denominator == 1 and 0 <= node.value <= MAX_ORDER):
        raise FormulaError(f"the order of a derivative must be a whole number up to {MAX_ORDER}", node.span)
    return node
