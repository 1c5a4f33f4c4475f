"""Formulas from templates, and premises that must be proved."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache, reduce
from typing import ParamSpec, TypeVar

from pacverify.formulas.functions import FUNCTIONS
from pacverify.formulas.plain import parse_chain, parse_formula
from pacverify.formulas.tree import (
    Binary,
    Binder,
    Call,
    Constant,
    Expr,
    Link,
    Name,
    Negate,
    Number,
    children,
    free_names,
    replace_part,
    substitute,
)
from pacverify.symbolic.algebra.obstacles import Obstacle
from pacverify.symbolic.proof.reasoning import Reasoner
from pacverify.symbolic.proof.rules import ScalarRule
from pacverify.symbolic.proof.tree import Proof

P = ParamSpec("P")
T = TypeVar("T")
_formula, _chain = cache(parse_formula), cache(parse_chain)


class Unproved(Obstacle):
    """A premise was not proved, so the method does not apply."""


class NeedSign(Exception):
    """The answer depends on the sign of a formula in the parameters, so it needs cases."""

    def __init__(self, pivot: Expr) -> None:
        self.pivot = pivot


def number(value: int | Fraction) -> Expr:
    return Number(Fraction(value))


def _values(parts: dict[str, Expr | int]) -> dict[str, Expr]:
    return {name: number(part) if isinstance(part, int) else part for name, part in parts.items()}


def formula(template: str, /, **parts: Expr | int) -> Expr:
    """Templates are this package's own text, never a user's."""
    return substitute(_formula(template), _values(parts))


def relation(template: str, /, **parts: Expr | int) -> Link:
    (link,) = _chain(template).links()
    return link.map(lambda side: substitute(side, _values(parts)))


def plus(base: Expr, shift: int) -> Expr:
    if isinstance(base, Number):
        return number(base.value + shift)
    last = base.right if isinstance(base, Binary) else None
    if (
        isinstance(base, Binary)
        and base.operator in "+-"
        and isinstance(last, Number)
        and last.value % 1 == 0
    ):
        return plus(base.left, shift + int(last.value if base.operator == "+" else -last.value))
    return Binary("+" if shift > 0 else "-", base, number(abs(shift))) if shift else base


def joined(operator: str, parts: Iterable[Expr]) -> Expr:
    """The sum or the product of any number of parts."""
    unit = number(int(operator == "*"))
    kept = [part for part in parts if part != unit] or [unit]
    return reduce(lambda left, right: Binary("*" if operator == "*" else "+", left, right), kept)


def summands(node: Expr, sign: int = 1) -> Iterator[Expr]:
    if isinstance(node, Binary) and node.operator in "+-":
        yield from summands(node.left, sign)
        yield from summands(node.right, sign if node.operator == "+" else -sign)
    elif isinstance(node, Negate):
        yield from summands(node.operand, -sign)
    else:
        yield node if sign > 0 else Negate(node)


def infinity(end: Expr) -> int:
    """1 or -1 for an end that is written as ±∞, else 0."""
    return -infinity(end.operand) if isinstance(end, Negate) else int(end == Constant("oo"))


def function_of(node: Expr) -> str:
    """The registry's name for a call, whichever alias it uses."""
    known = isinstance(node, Call) and not node.primes and FUNCTIONS.get(node.function)
    return known.name if known else ""


def mentions(node: Expr, variable: Name) -> bool:
    return variable.name in free_names(node)


def at(node: Expr, variable: Name, value: Expr) -> Expr:
    return substitute(node, {variable.name: value})


def over(binder: Binder, low: Expr, high: Expr) -> Binder:
    return replace(binder, arguments=(low, high))


def is_ranged(node: Expr, *kinds: str) -> bool:
    return isinstance(node, Binder) and node.kind in kinds and len(node.arguments) == 2


def outer_terms(link: Link) -> list[Expr]:
    """The nodes that lie in no binder's body, each once."""
    found, stack = [], [link.right, link.left]
    while stack:
        found.append(node := stack.pop())
        stack.extend(reversed(node.arguments if isinstance(node, Binder) else children(node)))
    return list(dict.fromkeys(found))


def rewritten(link: Link, term: Expr, value: Expr) -> Link:
    return link.map(lambda side: replace_part(side, term, value))


def got(proof: T | None) -> T:
    if proof is None:
        raise Unproved
    return proof


def need(reasoner: Reasoner, template: str, /, **parts: Expr | int) -> Proof:
    return got(reasoner.quickly(relation(template, **parts)))


def supposing(condition: Link, proof: Proof) -> Proof:
    return Proof(ScalarRule.CASE, proof.conclusion, (proof,), hypotheses=(condition,))


def attempt(method: Callable[P, T], /, *arguments: P.args, **named: P.kwargs) -> T | None:
    """None if the method does not apply."""
    try:
        return method(*arguments, **named)
    except Obstacle:
        return None


def without_cases(method: Callable[P, T], /, *arguments: P.args, **named: P.kwargs) -> T | None:
    """None also if it would need cases."""
    try:
        return attempt(method, *arguments, **named)
    except NeedSign:
        return None


def first_of(*methods: Callable[[], T]) -> T:
    """Cases are asked for only if no method does without them."""
    wanted = None
    for method in methods:
        try:
            if (result := attempt(method)) is not None:
                return result
        except NeedSign as error:
            wanted = wanted or error
    raise wanted or Unproved


def interior(reasoner: Reasoner, binder: Binder) -> tuple[Reasoner, Name, Expr, tuple[Link, ...]]:
    """A fresh real variable strictly between the binder's ends, the body there, and what was assumed."""
    inner, x = reasoner.fresh(binder.variable)
    low, high = binder.arguments
    links = [Link(low, "<", x)] * (infinity(low) >= 0) + [Link(x, "<", high)] * (infinity(high) <= 0)
    return inner.assuming(*links), x, binder.at(x), tuple(links)
