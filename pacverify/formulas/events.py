"""Conditions as both parsers yield them: comparisons, membership of a set, and their combinations."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from typing import Any

from pacverify.core.errors import FormulaError
from pacverify.formulas.doubts import DoubtError
from pacverify.formulas.random_terms import COMPARISONS, as_event, is_event
from pacverify.formulas.tree import Binder, Call, Chain, Constant, Expr, Link, Name, Negate, Number, Unknown

INFINITY = Constant("oo")
MINUS_INFINITY = Negate(INFINITY)
ZERO, ONE = Number(Fraction(0)), Number(Fraction(1))
# A set is a call of one of these on its two ends, of "listed" on its members, or else arbitrary.
INTERVALS = ("()", "[)", "(]", "[]")
INTEGERS = "integers"

_REALS, _NATURALS = Call("()", (MINUS_INFINITY, INFINITY)), Call(INTEGERS, (ZERO, INFINITY))
_POSITIVE_REALS, _COUNTS = Call("()", (ZERO, INFINITY)), Call(INTEGERS, (ONE, INFINITY))
# Where books differ on whether 0 belongs, there are two sets.
_NUMBER_SETS: dict[tuple[str, str], tuple[Call, ...]] = {
    ("R", ""): (_REALS,),
    ("R", "+"): (Call("[)", (ZERO, INFINITY)), _POSITIVE_REALS),
    ("R", ">=0"): (Call("[)", (ZERO, INFINITY)),),
    **{("R", mark): (_POSITIVE_REALS,) for mark in (">0", "++", "+*", "*+")},
    ("Z", ""): (Call(INTEGERS, (MINUS_INFINITY, INFINITY)),),
    ("Z", "+"): (_COUNTS, _NATURALS),
    ("N", ""): (_NATURALS, _COUNTS),
    **{(letter, mark): (_NATURALS,) for letter in "NZ" for mark in ("0", ">=0")},
    **{(letter, mark): (_COUNTS,) for letter in "NZ" for mark in (">0", ">=1")},
    **{("N", mark): (_COUNTS,) for mark in ("*", "+", "1")},
}


def number_set(letter: str, mark: str = "") -> Expr | None:
    """ℝ, ℤ or ℕ, with a mark such as + or >0. With two readings it is a call of "either"."""
    options = _NUMBER_SETS.get((letter, mark), ())
    return Call("either", options) if options[1:] else options[0] if options else None


def joined(word: str, events: Sequence[Expr]) -> Expr:
    return reduce(lambda left, right: Call(word, (left, right)), events)


def conjuncts(event: Expr) -> Iterator[Expr]:
    stack = [event]
    while stack:
        part = stack.pop()
        if isinstance(part, Call) and part.function == "and":
            stack += reversed(part.arguments)
        else:
            yield part


def from_chain(chain: Chain) -> Expr:
    """The chain as an event; a bare formula stays as it is."""
    if "~" in chain.relations:
        raise FormulaError("≈ has no exact meaning: write abs(left - right) <= tolerance", chain.span)
    links = [Call(relation, (left, right), span=chain.span) for left, relation, right in chain.links()]
    return replace(joined("and", links), span=chain.span) if links else chain.sides[0]


def as_chain(event: Expr) -> Chain | None:
    """The other way round, where each comparison starts with the side that the one before ends with."""
    calls = [part for part in conjuncts(event) if isinstance(part, Call) and part.function in COMPARISONS]
    if (
        calls != list(conjuncts(event))
        or (calls[1:] and any(map(whole_point, calls)))
        or any(a.arguments[1] != b.arguments[0] for a, b in pairwise(calls))
    ):
        return None
    relations: Any = tuple(call.function for call in calls)
    return Chain((calls[0].arguments[0], *(call.arguments[1] for call in calls)), relations, span=event.span)


def checked_event(node: Expr) -> Expr:
    """What stands where an event must. A name there is an arbitrary event."""
    if isinstance(node, Name | Unknown):
        return Call("holds", (node,), span=node.span)
    if isinstance(node, Call) and node.function == "in":
        return membership(*node.arguments)
    if isinstance(node, Call) and node.function in ("and", "or", "not"):
        return Call(node.function, tuple(map(checked_event, node.arguments)), span=node.span)
    if not is_event(node):
        raise DoubtError("expected an event here, such as X >= t", node.span)
    return node


def membership(point: Expr, within: Expr) -> Expr:
    """point ∈ within, by comparisons where the set is one of numbers. An open infinite end needs none."""
    kind, ends = (within.function, within.arguments) if isinstance(within, Call) else ("", ())
    if kind == "either":
        raise FormulaError("books differ on whether 0 belongs to this set: write its range", point.span)
    if kind == "listed":
        return joined("or", [Call("=", (point, value)) for value in ends])
    if kind not in (*INTERVALS, INTEGERS):
        return Call("in", (point, within), span=point.span)
    parts = [as_event(whole(point))] * (kind == INTEGERS)
    if ends[0] != MINUS_INFINITY or kind[0] == "[":
        parts.append(Call("<" if kind[0] == "(" else "<=", (ends[0], point)))
    if ends[1] != INFINITY or kind[1] == "]":
        parts.append(Call("<" if kind[1] == ")" else "<=", (point, ends[1])))
    return joined("and", parts or [Call("<", (point, INFINITY))])


def integers(first: Expr, last: Expr) -> Call:
    """The range of an optimum over integers."""
    return Call(INTEGERS, (first, last))


def whole(point: Expr) -> Link:
    return Link(Call("floor", (point,)), "=", point)


def whole_point(event: Expr) -> Expr | None:
    """The x of x ∈ ℤ, which is held as ⌊x⌋ = x."""
    is_equation = isinstance(event, Call) and event.function == "="
    left, right = event.arguments if isinstance(event, Call) and is_equation else (event, event)
    return right if left == Call("floor", (right,)) else None


def quantified(word: str, names: Sequence[str], guard: Expr | None, body: Expr) -> Binder:
    """For all, or for some, values of the names at which the guard holds."""
    if word == "forall":
        return Binder("forall", tuple(names), Call("or", (Call("not", (guard,)), body)) if guard else body)
    return Binder("exists", tuple(names), Call("and", (guard, body)) if guard else body)
