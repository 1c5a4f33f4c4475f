"""A step with its definitions written out, and with a variable for each quantity that stays opaque."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pacverify.audit.documents.steps.reading.problems import UNSTATED, Posed, Premise
from pacverify.formulas.tree import (
    Binder,
    Call,
    Expr,
    Link,
    Name,
    Unknown,
    children,
    fold,
    free_names,
    substitute,
    walk,
    with_children,
)
from pacverify.symbolic.claims.statement import is_scalar

_MAX_ROUNDS, _MAX_NODES = 4, 400


class Unfolded(NamedTuple):
    goal: Link
    hypotheses: tuple[Premise, ...]
    definitions: tuple[Premise, ...]  # those that were written out
    quantities: dict[str, Expr]  # what each new variable stands for

    @property
    def is_rearrangement(self) -> bool:
        """Whether a hypothesis relates just the same few quantities."""
        names = set(self.goal.variables)
        return 2 < len(names) < 7 and any(set(one.fact.link.variables) == names for one in self.hypotheses)

    def restored(self, node: Expr) -> Expr:
        return substitute(node, self.quantities)


def _instance(definition: Premise, node: Expr) -> Expr | None:
    """The definition's right side, if its left side fits the node."""
    variables, (head, _, body) = definition.fact.variables, definition.fact.link
    values: dict[str, Expr] = {}

    def fits(pattern: Expr, part: Expr) -> bool:
        if isinstance(pattern, Name) and pattern.name in variables:
            return values.setdefault(pattern.name, part) == part
        inner = children(part)
        is_alike = type(pattern) is type(part) and len(inner) == len(children(pattern))
        return is_alike and with_children(pattern, inner) == part and all(map(fits, children(pattern), inner))

    # Its guards are known to hold only of its own letters.
    return (
        substitute(body, values)
        if fits(head, node) and (node == head or not definition.fact.guards)
        else None
    )


def written_out(root: Expr, definitions: Sequence[Premise], used: dict[Premise, None]) -> Expr:
    """A definition says nothing of a name that the formula binds."""
    bound = {name for node in walk(root) if isinstance(node, Binder) for name in node.variables}
    fitting = [
        one
        for one in definitions
        if bound.isdisjoint(set(free_names(one.fact.link.left)) - set(one.fact.variables))
    ]

    def combine(node: Expr, parts: list[Expr]) -> Expr:
        node = with_children(node, parts)
        for definition in fitting if isinstance(node, Name | Unknown | Call) else ():
            # A free name of the body must not come under a binder that it was not written under.
            loose = set(free_names(definition.fact.link.right)) - set(definition.fact.variables)
            if bound.isdisjoint(loose) and (body := _instance(definition, node)) is not None:
                used[definition] = None
                return body
        return node

    for _ in range(_MAX_ROUNDS):
        before, root = root, fold(root, combine)
        if root == before or sum(1 for _ in walk(root)) > _MAX_NODES:
            break
    return root


def definitions_of(posed: Posed) -> list[Premise]:
    return [
        one
        for one in posed.premises
        if one.defines
        and set(one.fact.guards) <= {other.fact.link for other in posed.premises if not other.fact.guards}
        and one.fact.link.relation == "="
        and one.fact.link.left not in walk(one.fact.link.right)
    ]


def _is_formula(body: Expr) -> bool:
    """Writing out r = R(ρ), or a mean, would only put one opaque quantity for another."""
    return not isinstance(body, Name | Unknown) and all(
        is_scalar(node) for node in walk(body) if isinstance(node, Binder)
    )


def unfold(posed: Posed, *, with_definitions: bool) -> Unfolded | None:
    """None if what is left is too large, or has an opaque quantity under a derivative or a limit."""
    definitions = [
        one for one in definitions_of(posed) if with_definitions and _is_formula(one.fact.link.right)
    ]
    quantities: dict[Expr, Name] = {}
    used: dict[Premise, None] = {}

    def plain(node: Expr, bound: frozenset[str] = frozenset()) -> Expr:
        if is_scalar(node):
            inner = bound.union(node.variables) if isinstance(node, Binder) else bound
            parts = [
                plain(part, bound if index else inner) if isinstance(node, Binder) else plain(part, bound)
                for index, part in enumerate(children(node))
            ]
            return with_children(node, parts)
        if not bound.isdisjoint(free_names(node)):
            raise _Hidden
        return quantities.setdefault(node, Name(f"quantity{len(quantities)}"))

    try:
        goal = posed.goal.map(lambda side: written_out(side, definitions, used))
        if len(goal.nodes) > _MAX_NODES:
            return None
        goal, hypotheses = goal.map(plain), []
        for one in posed.premises:
            if (
                not one.defines
                and one.source != UNSTATED
                and not (one.fact.variables or one.fact.guards)
                and len(one.fact.link.nodes) < 60
            ):
                link = one.fact.link.map(lambda side: plain(written_out(side, list(used), {})))
                if set() < set(link.variables) <= set(goal.variables):
                    hypotheses.append(one._replace(fact=one.fact._replace(link=link)))
    except _Hidden:
        return None
    return Unfolded(
        goal, tuple(hypotheses), tuple(used), {name.name: node for node, name in quantities.items()}
    )


class _Hidden(Exception):
    pass
