"""The exact expression tree that every parser yields and every layer reads.

Nodes are immutable. Two nodes are equal when they mean the same as written: `span` and `printed` are
not compared. A tree can be deeper than Python's stack, so walk it with `fold` or `walk`.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal, NamedTuple, TypeVar

from pacverify.core.errors import Span
from pacverify.core.printed import Printed

T = TypeVar("T")
Operator = Literal["+", "-", "*", "/", "^"]
Relation = Literal["=", "!=", "<", "<=", ">", ">=", "~"]  # "~" is "approximately"
BinderKind = Literal[
    "diff",
    "limit",
    "sum",
    "prod",
    "integral",
    "sup",
    "inf",
    "maximum",
    "minimum",
    "E",
    "Var",
    "forall",
    "exists",
]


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
class Negate(Node):
    operand: Expr


@dataclass(frozen=True)
class Binary(Node):
    operator: Operator
    left: Expr
    right: Expr


@dataclass(frozen=True)
class Call(Node):
    """The value of a built-in or a defined function, an event or a law. `g''(x)` has two primes."""

    function: str
    arguments: tuple[Expr, ...]
    primes: int = 0


@dataclass(frozen=True)
class Unknown(Node):
    """An arbitrary function's value, `L(h)`, or a member of a family, `x_i`.

    The first `indices` arguments are subscripts. One name with two shapes is two unrelated functions.
    """

    name: str
    arguments: tuple[Expr, ...]
    indices: int = 0

    @property
    def shape(self) -> tuple[str, int, int]:
        return self.name, self.indices, len(self.arguments)


@dataclass(frozen=True)
class Binder(Node):
    """`variables` are bound in `body`, and not in `arguments`. Only a joint law or a set binds several.

    | `kind` | `arguments` | `mark` |
    |---|---|---|
    | diff | the order, and the point at which it is taken | |
    | limit | the point | "+" or "-" for one side |
    | sum, prod, forall, exists | the first and last integer | |
    | integral, sup, inf, maximum, minimum | the ends of an open interval | "[)", "(]" or "[]" closes ends |
    | E, Var | the law | |

    In place of two ends there may be one argument, an arbitrary nonempty set (finite under sum and prod); or
    none, where the writer left the range unsaid. A maximum or minimum must be attained.
    """

    kind: BinderKind
    variables: tuple[str, ...]
    body: Expr
    arguments: tuple[Expr, ...] = ()
    mark: str = ""

    @property
    def variable(self) -> str:
        (name,) = self.variables
        return name

    def at(self, *values: Expr) -> Expr:
        """The body, with these values for the variables."""
        return substitute(self.body, dict(zip(self.variables, values, strict=True)))


Expr = Number | Name | Constant | Negate | Binary | Call | Unknown | Binder


class Link(NamedTuple):
    """One relation between two formulas."""

    left: Expr
    relation: Relation
    right: Expr

    @property
    def variables(self) -> list[str]:
        return list(dict.fromkeys(free_names(self.left) + free_names(self.right)))

    @property
    def nodes(self) -> list[Expr]:
        return [*walk(self.left), *walk(self.right)]

    def map(self, change: Callable[[Expr], Expr]) -> Link:
        return Link(change(self.left), self.relation, change(self.right))


@dataclass(frozen=True)
class Chain(Node):
    """Sides joined by relations, `a = b <= c`. A bare formula is a chain with one side."""

    sides: tuple[Expr, ...]
    relations: tuple[Relation, ...]

    def links(self) -> list[Link]:
        return list(map(Link, self.sides, self.relations, self.sides[1:]))


def children(node: Expr) -> tuple[Expr, ...]:
    """A binder's body comes first."""
    if isinstance(node, Binary):
        return node.left, node.right
    if isinstance(node, Call | Unknown):
        return node.arguments
    if isinstance(node, Negate):
        return (node.operand,)
    if isinstance(node, Binder):
        return node.body, *node.arguments
    return ()


def with_children(node: Expr, parts: Sequence[Expr]) -> Expr:
    if isinstance(node, Binary):
        return replace(node, left=parts[0], right=parts[1])
    if isinstance(node, Call | Unknown):
        return replace(node, arguments=tuple(parts))
    if isinstance(node, Negate):
        return replace(node, operand=parts[0])
    if isinstance(node, Binder):
        return replace(node, body=parts[0], arguments=tuple(parts[1:]))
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
    """The variables that no binder binds, in order of appearance."""

    def combine(node: Expr, parts: list[dict[str, None]]) -> dict[str, None]:
        if isinstance(node, Name):
            return {node.name: None}
        if isinstance(node, Binder):
            parts[0] = {name: None for name in parts[0] if name not in node.variables}
        return {name: None for part in parts for name in part}

    return list(fold(root, combine))


def fresh_name(stem: str, taken: Container[str]) -> str:
    """The stem, or else the first of stem1, stem2, … that is not taken."""
    options = itertools.chain([stem], (f"{stem}{i}" for i in itertools.count(1)))
    return next(name for name in options if name not in taken)


def substitute(root: Expr, values: Mapping[str, Expr]) -> Expr:
    """Replace free variables, all at once. A bound variable that would capture a value is renamed.

    >>> substitute(Binder("sum", ("i",), Name("a")), {"a": Name("i")}).variables
    ('i1',)
    """
    results: list[Expr] = []
    stack: list[tuple[Expr, Mapping[str, Expr] | int]] = [(root, values)]
    while stack:
        node, scope = stack.pop()
        if isinstance(scope, int):
            results[-scope:] = [with_children(node, results[-scope:])]
        elif scope and (parts := children(node)):
            scopes = [scope] * len(parts)
            if isinstance(node, Binder):
                node, scopes[0] = _entered(node, scope)
            stack += [(node, len(parts)), *zip(reversed(parts), reversed(scopes), strict=True)]
        else:
            results.append(scope.get(node.name, node) if isinstance(node, Name) else node)
    return results[0]


def _entered(binder: Binder, values: Mapping[str, Expr]) -> tuple[Binder, Mapping[str, Expr]]:
    """The binder with variables that capture nothing, and the values to put into its body."""
    inside = free_names(binder.body)
    kept = {name: values[name] for name in inside if name in values and name not in binder.variables}
    arriving = {name for value in kept.values() for name in free_names(value)}
    taken, names = {*arriving, *inside, *binder.variables}, []
    for name in binder.variables:
        names.append(fresh_name(name, taken) if name in arriving else name)
        if names[-1] != name:
            taken.add(names[-1])
            kept[name] = Name(names[-1])
    return replace(binder, variables=tuple(names)), kept


def replace_part(root: Expr, part: Expr, new: Expr) -> Expr:
    """Put `new` for each occurrence of `part` in which no variable is bound from outside."""
    names, hole = set(free_names(part)), Name("#part")

    def combine(node: Expr, parts: list[Expr]) -> Expr:
        if isinstance(node, Binder) and not names.isdisjoint(node.variables):
            parts[0] = node.body
        return hole if node == part else with_children(node, parts)

    return substitute(fold(root, combine), {hole.name: new})


def nameless(root: Expr) -> Expr:
    """A key that is equal for formulas which differ only in the names of their bound variables."""

    def combine(node: Expr, parts: list[tuple[Expr, int]]) -> tuple[Expr, int]:
        node, height = with_children(node, [part for part, _ in parts]), max((h for _, h in parts), default=0)
        if not isinstance(node, Binder):
            return node, height
        names = tuple(f"#{parts[0][1]}.{place}" for place in range(len(node.variables)))
        return replace(node, variables=names, body=node.at(*map(Name, names))), height + 1

    return fold(root, combine)[0]
