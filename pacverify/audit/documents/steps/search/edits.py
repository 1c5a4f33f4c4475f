"""The small changes that would undo a slip of the pen."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from pacverify.core.errors import shorten
from pacverify.formulas.random_terms import is_bare
from pacverify.formulas.roles import placed
from pacverify.formulas.tree import (
    Binary,
    Binder,
    Call,
    Expr,
    Link,
    Name,
    Negate,
    Number,
    Relation,
    Unknown,
    children,
    nameless,
    walk,
    with_children,
)
from pacverify.formulas.unparse import unparse

_OPPOSITE: dict[str, Relation] = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_SHOWN = {"<": "<", ">": ">", "<=": "≤", ">=": "≥"}
_TWO = Number(Fraction(2))


class Edit(NamedTuple):
    link: Link
    words: str
    is_reversal: bool = False
    is_bold: bool = False  # a change so large that it could make many a true step provable


def reversal(goal: Link) -> Edit | None:
    if other := _OPPOSITE.get(goal.relation):
        return Edit(
            goal._replace(relation=other),
            f"{_SHOWN[other]} in place of {_SHOWN[goal.relation]}",
            is_reversal=True,
        )
    return None


def edits(
    goal: Link, known: Iterable[Expr], shown: Callable[[Expr], Expr] = lambda node: node
) -> Iterator[Edit]:
    """The likeliest first. A part that the other side has too, or a premise, was copied faithfully."""
    elsewhere = {nameless(node) for root in known for node in walk(root)}
    found: list[tuple[int, Edit]] = []
    for place, side, other in ((2, goal.right, goal.left), (0, goal.left, goal.right)):
        editor = _Editor(side, other, elsewhere)
        for rank, changed, old, new in editor.changes(side, is_term=True):
            link = goal._replace(right=changed) if place else goal._replace(left=changed)
            where = "on the right" if place else "on the left"
            words = (
                f"{_text(shown(new))} in place of {_text(shown(old))} {where}"
                if new
                else f"{_text(shown(old))} left out {where}"
            )
            found.append((rank, Edit(link, words, is_bold=rank > 1)))
    seen = {goal}
    for _, edit in sorted(found, key=lambda pair: pair[0]):
        if edit.link not in seen:
            seen.add(edit.link)
            yield edit


def _text(node: Expr) -> str:
    return shorten(unparse(node), 70)


_Change = tuple[int, Expr, Expr, Expr | None]  # its rank, the changed tree, the old part and the new


class _Editor:
    def __init__(self, side: Expr, other: Expr, elsewhere: set[Expr]) -> None:
        self.copied = elsewhere | {nameless(node) for node in walk(other)}
        both = [*placed(side), *placed(other)]
        self.laws = list(
            dict.fromkeys(node for node, role in both if role == "law" and isinstance(node, Name | Unknown))
        )
        self.limits = list(
            dict.fromkeys(
                end
                for node, _ in both
                if isinstance(node, Binder) and node.arguments[1:]
                for end in node.arguments
            )
        )
        self.factors = list(
            dict.fromkeys(
                node.left
                for node, _ in both
                if isinstance(node, Binary) and node.operator == "*" and len(list(walk(node.left))) < 8
            )
        )[:4]
        self.numbers = list(dict.fromkeys(node for node, _ in both if isinstance(node, Number)))[:6]

    def changes(self, node: Expr, *, is_term: bool) -> Iterator[_Change]:
        """`is_term` is true of all that a coefficient could stand before."""
        yield from ((rank, other, node, other) for rank, other in self._own(node, is_term))
        # An opaque term that is dropped is most often known to be 0.
        if (
            isinstance(node, Binary)
            and node.operator in "+-"
            and not isinstance(node.right, Unknown | Binder | Call)
        ):
            yield 2, node.left, node.right, None
        parts = children(node)
        if isinstance(node, Unknown):
            return
        if len(list(walk(node))) > 3 and nameless(node) in self.copied:
            return
        for index, part in enumerate(parts):
            if index and is_bare(node):
                continue  # its law is only a condition
            if isinstance(node, Binder) and index:
                # An indicator in the body moves the ends, in a way that the trials do not see.
                has_ends = node.arguments[1:] and not any(
                    getattr(one, "function", "") == "indicator" for one in walk(node.body)
                )
                options = self.laws if node.kind in ("E", "Var") else self.limits if has_ends else []
                inner: Iterable[_Change] = ((2, new, part, new) for new in options if new != part)
            else:
                is_factor = (
                    isinstance(node, Negate)
                    or (isinstance(node, Binary) and node.operator == "*")
                    or (isinstance(node, Binary) and node.operator == "/" and not index)
                )
                inner = self.changes(part, is_term=not is_factor and not isinstance(node, Binder))
            is_exponent = (
                index and isinstance(node, Binary) and node.operator == "^" and isinstance(part, Number)
            )
            for rank, changed, old, new in inner:
                yield (
                    2 if is_exponent else rank,
                    with_children(node, [*parts[:index], changed, *parts[index + 1 :]]),
                    old,
                    new,
                )

    def _own(self, node: Expr, is_term: bool) -> Iterator[tuple[int, Expr]]:
        if isinstance(node, Binary) and node.operator in "+-":
            yield 0, replace(node, operator="-" if node.operator == "+" else "+")
        elif isinstance(node, Negate):
            yield 0, node.operand
        elif isinstance(node, Number):
            values = [node.value * 2, node.value / 2, node.value + 1, node.value - 1]
            yield from (
                (0 if place < 2 else 2, Number(value))
                for place, value in enumerate(values)
                if value > 0 and value.denominator == 1
            )
            yield from ((2, other) for other in self.numbers if other.value)
        elif isinstance(node, Call) and node.function in ("kl", "KL"):
            yield 1, replace(node, arguments=node.arguments[::-1])
        if is_term and not isinstance(node, Number):
            yield from ((1, new) for new in (Binary("*", _TWO, node), Binary("/", node, _TWO), Negate(node)))
            yield from ((3, Binary("*", factor, node)) for factor in self.factors)
