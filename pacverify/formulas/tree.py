"""The exact expression tree that every parser yields and every layer reads.

Nodes are immutable. Two nodes are equal when they mean the same as written: `span` and `printed` are
not compared. A tree can be deeper than Python's stack, so walk it with `fold` or `walk`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal, TypeVar

from pacverify.core.errors import Span
from pacverify.core.printed import Printed

T = TypeVar("T")
Operator = Literal["+", "-", "*", "/", "^"]
Relation = Literal["=", "!=", "<", "<=", ">", ">=", "~"]  # "~" is "approximately"


@dataclass(frozen=True)
class Node:
    span: Span | None = field(default=None, compare=False, repr=False, kw_only=True)


@dataclass(frozen=True)
class Number(Node):
    value: Fraction
    printed: Printed | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class Name(Node):
    """A variable, with Greek letters spelt out: `lambda`, `delta_1`."""

    name: str


@dataclass(frozen=True)
class Constant(Node):
    name: Literal["pi", "e", "oo"]


@dataclass(frozen=True)
class Side(Node):
    """The last argument of a one-sided `limit`."""

    sign: Literal["+", "-"]


@dataclass(frozen=True)
class Negate(Node):
    operand: Expr


@dataclass(frozen=True)
class Binary(Node):
    operator: Operator
    left: Expr
    right: Expr


@dataclass(frozen=True)
class Call(Node):
    """A function's value; `diff` and `limit` are calls too. `g''(x)` has two primes."""

    function: str
    arguments: tuple[Expr, ...]
    primes: int = 0


Expr = Number | Name | Constant | Side | Negate | Binary | Call


@dataclass(frozen=True)
class Chain(Node):
    """Sides joined by relations, `a = b <= c`. A bare formula is a chain with one side."""

    sides: tuple[Expr, ...]
    relations: tuple[Relation, ...]

    def links(self) -> list[tuple[Expr, Relation, Expr]]:
        return list(zip(self.sides, self.relations, self.sides[1:], strict=False))


def children(node: Expr) -> tuple[Expr, ...]:
    if isinstance(node, Binary):
        return node.left, node.right
    if isinstance(node, Call):
        return node.arguments
    if isinstance(node, Negate):
        return (node.operand,)
    return ()


def with_children(node: Expr, parts: Sequence[Expr]) -> Expr:
    if isinstance(node, Binary):
        return replace(node, left=parts[0], right=parts[1])
    if isinstance(node, Call):
        return replace(node, arguments=tuple(parts))
    if isinstance(node, Negate):
        return replace(node, operand=parts[0])
    return node


def walk(root: Expr) -> Iterator[Expr]:
    """Every node, parents first and left to right."""
    stack = [root]
    while stack:
        node = stack.pop()
        yield node
        stack.extend(reversed(children(node)))


def fold(root: Expr, combine: Callable[[Expr, list[T]], T]) -> T:
    """Call `combine(node, results of its children)` from the leaves up."""
    results: list[T] = []
    stack: list[tuple[Expr, int]] = [(root, -1)]
    while stack:
        node, count = stack.pop()
        if count < 0:
            parts = children(node)
            stack.append((node, len(parts)))
            stack.extend((part, -1) for part in reversed(parts))
        else:
            first = len(results) - count
            results[first:] = [combine(node, results[first:])]
    return results[0]


def depth(root: Expr) -> int:
    def combine(_: Expr, depths: list[int]) -> int:
        return 1 + max(depths, default=0)

    return fold(root, combine)


def free_names(root: Expr) -> list[str]:
    """The variables in order of appearance, without those that a `limit` binds."""

    def combine(node: Expr, parts: list[dict[str, None]]) -> dict[str, None]:
        if isinstance(node, Name):
            return {node.name: None}
        if isinstance(node, Call) and node.function == "limit" and len(parts) > 2:
            parts = [{name: None for name in parts[0] if name not in parts[1]}, *parts[2:]]
        return {name: None for part in parts for name in part}

    return list(fold(root, combine))


def substitute(root: Expr, values: Mapping[str, Expr]) -> Expr:
    """Replace variables, all at once. Not for the variable of a `diff` or a `limit`."""

    def combine(node: Expr, parts: list[Expr]) -> Expr:
        return values.get(node.name, node) if isinstance(node, Name) else with_children(node, parts)

    return fold(root, combine)
