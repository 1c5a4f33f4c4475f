"""What the text shows each name to be: a number, a law, a set, a function or a point."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from pacverify.formulas.functions import FUNCTIONS
from pacverify.formulas.random_terms import COMPARISONS, LAWS, SPACE
from pacverify.formulas.tree import Binary, Binder, Call, Constant, Expr, Name, Negate, Unknown, children

Role = Literal["number", "law", "set", "point"]
Signatures = Mapping[str, tuple[Role, ...]]  # what the user's functions take
_ARGUMENT_ROLES: dict[str, tuple[Role, ...]] = {
    "KL": ("law", "law"),
    "mass": ("law", "point"),
    "in": ("point", "set"),
    "~": ("point", "law"),
    "~iid": ("point", "law"),
}
_MAX_LEVELS = 6
_NUMERICAL = ("diff", "limit", "integral")


def placed(root: Expr, defined: Signatures | None = None) -> Iterator[tuple[Expr, Role]]:
    """Every node, with what its place says that it is."""
    stack: list[tuple[Expr, Role]] = [(root, "number")]
    while stack:
        node, role = stack.pop()
        yield node, role
        given = (defined or {}).get(node.function, ()) if isinstance(node, Call) else ()
        roles = given if given and len(given) == len(children(node)) else _child_roles(node, role)
        stack.extend(reversed(list(zip(children(node), roles, strict=True))))


def _child_roles(node: Expr, role: Role) -> tuple[Role, ...]:
    count = len(children(node))
    if isinstance(node, Binary) and node.operator == "^" and role in ("law", "set"):
        return role, "number"
    if isinstance(node, Binder):
        where: Role = "law" if node.kind in ("E", "Var") else "set" if count == 2 else "number"
        return "number", *["number" if node.kind in _NUMERICAL[:2] else where] * (count - 1)
    if isinstance(node, Call) and node.function == "in" and isinstance(node.arguments[1], Call):
        return "number", "number"
    if isinstance(node, Call) and node.function in _ARGUMENT_ROLES and count == 2:
        return _ARGUMENT_ROLES[node.function]
    is_known = isinstance(node, Call) and (
        node.function in (*FUNCTIONS, *COMPARISONS, *LAWS) or not node.function[0].isalpha()
    )
    return ("number" if is_known or isinstance(node, Binary | Negate) else "point",) * count


@dataclass(frozen=True)
class Roles:
    numbers: frozenset[str]
    laws: frozenset[str]
    sets: frozenset[str]
    points: frozenset[str]  # an argument, or a bound variable that need not be a number
    applied: dict[str, list[Unknown]]
    values: tuple[Unknown, ...]  # those that stand as numbers

    @staticmethod
    def of(formulas: Iterable[Expr], defined: Signatures | None = None) -> Roles:
        names: dict[Role, set[str]] = defaultdict(set)
        applied: dict[str, list[Unknown]] = defaultdict(list)
        values = []
        for formula in formulas:
            for node, role in placed(formula, defined):
                if (isinstance(node, Name) and node != SPACE) or (node == Constant("pi") and role == "law"):
                    names[role].add(getattr(node, "name", ""))
                elif isinstance(node, Unknown):
                    applied[node.name].append(node)
                    values += [node] * (role == "number")
                elif isinstance(node, Binder):
                    is_counted = node.kind in _NUMERICAL or len(node.arguments) == 2
                    names["number" if is_counted else "point"].update(node.variables)
        numbers, laws, sets, points = (frozenset(names[role]) for role in ("number", "law", "set", "point"))
        return Roles(numbers, laws, sets, points, dict(applied), tuple(values))


def signatures(definitions: Sequence[tuple[Expr, ...]]) -> Signatures:
    """What each parameter of a defined function is, by its use. A definition is a head and a body."""
    found: dict[str, tuple[Role, ...]] = {}
    for _ in range(min(len(definitions), _MAX_LEVELS)):  # each round reaches one more level of definitions
        for head, *body in definitions:
            if isinstance(head, Call):
                roles = Roles.of(body, found)
                groups: dict[Role, frozenset[str]] = {
                    "number": roles.numbers,
                    "set": roles.sets,
                    "law": roles.laws,
                }
                known = {name: role for role, names in groups.items() for name in names}
                found[head.function] = tuple(
                    known.get(getattr(p, "name", ""), "point") for p in head.arguments
                )
    return found
