"""Assumptions do not reach a bound variable. Where the writer may have thought that they do, it is said."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pacverify.core.errors import Span
from pacverify.formulas.doubts import DoubtError
from pacverify.formulas.events import INFINITY, INTEGERS, MINUS_INFINITY, ONE, integers
from pacverify.formulas.functions import FUNCTIONS
from pacverify.formulas.latex.readings import Reading
from pacverify.formulas.random_terms import is_bare, subscripts
from pacverify.formulas.roles import Roles, placed
from pacverify.formulas.tree import (
    Binary,
    Binder,
    Call,
    Expr,
    Name,
    Unknown,
    fold,
    free_names,
    walk,
    with_children,
)
from pacverify.formulas.unparse import unparse
from pacverify.symbolic.claims.choices import Choices
from pacverify.symbolic.claims.meaning.assumptions import Assumptions
from pacverify.symbolic.claims.parts import ClaimPart

_OPTIMA = ("sup", "inf", "maximum", "minimum")
_INTERVAL = re.compile(r"[^}]*?(?:\\in|∈)\s*(?:\\left)?\[[^],]*,")
_UNSAID = Span(0, 0)  # the place of an optimum whose range was supplied


def with_ranges(part: ClaimPart, roles: Roles, reading: Reading, choices: Choices) -> ClaimPart:
    """An optimum over an index is over integers. One over a number with no range is over the reals."""

    def combine(node: Expr, parts: list[Expr]) -> Expr:
        node = with_children(node, parts)
        if isinstance(node, Call) and node.function in ("<", "<=", ">", ">="):
            return _without_extreme(node)
        if not (isinstance(node, Binder) and node.kind in _OPTIMA and not node.variables[1:]):
            return node
        if not node.arguments and node.variable in roles.numbers and not (reading.paper or _is_index(node)):
            reading.unread[f"the range of {node.variable}"] = None
            return replace(node, arguments=(MINUS_INFINITY, INFINITY), span=_UNSAID)
        if (
            node.arguments[1:]
            and node.mark[:1] == "["
            and (_is_index(node) or _counts_by_its_letter(node, part, choices))
        ):
            last = node.arguments[1]
            last = Binary("-", last, ONE) if node.mark == "[)" and last != INFINITY else last
            return replace(node, arguments=(integers(node.arguments[0], last),), mark="")
        return node

    return part.map(lambda root: fold(root, combine))


def _counts_by_its_letter(binder: Binder, part: ClaimPart, choices: Choices) -> bool:
    """The k of 1 ≤ k ≤ n does. That of k ∈ [0, 1] does not, and that of 0 ≤ k ≤ 1 may."""
    written = part.source[slice(*binder.span)] if binder.span else ""
    if binder.variable not in tuple("ijkmn") or not part.is_latex or _INTERVAL.match(written):
        return False
    options = (f"{binder.variable} is whole", f"{binder.variable} is real")
    return bool(free_names(binder.arguments[1])) or not choices.pick(
        "write the range as a set or an interval", options
    )


def _is_index(binder: Binder) -> bool:
    members = [node for node in walk(binder.body) if isinstance(node, Unknown)]
    return any(Name(binder.variable) in subscripts(node) for node in members)


def _without_extreme(comparison: Call) -> Expr:
    """maxᵢ Xᵢ > t is the event that some Xᵢ > t."""
    extreme, level = comparison.arguments
    within = (
        extreme.arguments[0]
        if isinstance(extreme, Binder) and extreme.kind in _OPTIMA and extreme.arguments
        else level
    )
    if not (isinstance(extreme, Binder) and isinstance(within, Call) and within.function == INTEGERS):
        return comparison
    if extreme.variable in free_names(level) or within.arguments[1] == INFINITY:
        return comparison
    is_some = (extreme.kind in ("sup", "maximum")) == (comparison.function[0] == ">")
    body = replace(comparison, arguments=(extreme.body, level))
    return Binder("exists" if is_some else "forall", extreme.variables, body, within.arguments)


def real_counts(claim: Sequence[Expr], assumed: Assumptions) -> list[str]:
    """The names that count something, such as the terms of a sum, and are not said to be whole."""
    links = [each.link for each in assumed.relations]
    sides = [
        *claim,
        *(law for _, law in assumed.distributed),
        *(side for link in links for side in link[::2]),
    ]
    free = {name for side in sides for name in free_names(side)}
    fixed = {
        side.name for link in links if link.relation == "=" for side in link[::2] if isinstance(side, Name)
    }
    counting = {
        name for count in _counts([n for side in sides for n in walk(side)]) for name in _unrounded(count)
    }
    return sorted(counting & free - fixed - assumed.integers)


def check_ranges(claim: Sequence[Expr], assumed: Assumptions, reading: Reading) -> None:
    nodes = [node for side in claim for node in walk(side)]
    links = [each.link for each in assumed.relations]
    free = {name for side in claim for name in free_names(side)}
    limited = {n for link in links for s in link[::2] for n in _as_numbers(s)} - free
    for binder in [node for node in nodes if isinstance(node, Binder) and not is_bare(node)]:
        is_mean = binder.kind in ("E", "Var")
        is_unsaid = not binder.arguments or binder.span == _UNSAID
        if (is_mean or is_unsaid) and (names := limited.intersection(binder.variables)) and not reading.paper:
            cause = f"{min(names)} is bound here, so the assumption about it does not reach it"
            raise DoubtError(
                f"{cause}: write {'a bare expectation' if is_mean else 'its range here'}", binder.span
            )
        has_mass = any(isinstance(part, Call) and part.function == "mass" for part in walk(binder.body))
        if binder.kind in ("sum", "prod", "integral") and (not binder.arguments or has_mass):
            reading.unread[f"the range of {', '.join(binder.variables)}"] = None
        if is_mean and set(binder.variables).isdisjoint(free_names(binder.body)) and not reading.paper:
            for part in walk(binder.body):
                if isinstance(part, Unknown) or (
                    isinstance(part, Name) and part.name[0].isupper() and part.name in free_names(binder.body)
                ):
                    cause = f"it is unclear whether {unparse(part)} depends on {binder.variables[0]}"
                    raise DoubtError(
                        f"{cause}: write it as an argument, or take this expectation away", binder.span
                    )


def _as_numbers(side: Expr) -> list[str]:
    """The free names that stand as numbers outside an assumption about a function of them."""
    if any(isinstance(node, Unknown) for node in walk(side)):
        return []
    return [
        node.name
        for node, role in placed(side)
        if isinstance(node, Name) and role == "number" and node.name in free_names(side)
    ]


def _counts(nodes: list[Expr]) -> Iterator[Expr]:
    for node in nodes:
        if (
            isinstance(node, Binder)
            and node.kind in ("sum", "prod", "forall", "exists")
            and node.arguments[1:]
        ):
            yield from node.arguments
        elif isinstance(node, Binder) and node.kind in ("E", "Var") and isinstance(node.arguments[0], Binary):
            yield node.arguments[0].right
        elif isinstance(node, Call) and node.function == "Binomial":
            yield node.arguments[0]
        elif isinstance(node, Call) and node.function in FUNCTIONS:
            pairs = zip(FUNCTIONS[node.function].parameters, node.arguments, strict=False)
            yield from (argument for parameter, argument in pairs if parameter.domain.whole)


def _unrounded(count: Expr) -> list[str]:
    def combine(node: Expr, parts: list[Expr]) -> Expr:
        is_whole = isinstance(node, Binder) or (isinstance(node, Call) and node.function in ("floor", "ceil"))
        return ONE if is_whole or isinstance(node, Unknown) else with_children(node, parts)

    return free_names(fold(count, combine))


def held_constant(claim: ClaimPart, assumed: Assumptions, reading: Reading) -> Iterator[str]:
    """After y = x², y is still a constant to `diff` and `limit`. That is said, or refused if in doubt."""
    equations = [set(each.link.variables) for each in assumed.relations if each.link.relation == "="]
    for binder in [
        node for node in claim.nodes if isinstance(node, Binder) and node.kind in ("diff", "limit")
    ]:
        tied = {binder.variable}
        for names in equations * len(equations):
            tied |= names if names & tied else set()
        inside = free_names(binder.body)
        moving = [
            name
            for name in inside
            if name != binder.variable and name in tied and _is_fixed(name, binder.variable, assumed)
        ]
        if not moving:
            continue
        written = claim.source[slice(*binder.span)] if binder.span else ""
        is_partial = not claim.is_latex or (
            binder.kind == "diff" and any(s in written for s in ("\\partial", "∂"))
        )
        if binder.variable not in inside or not is_partial:
            cause = f"an assumption ties {moving[0]} to {binder.variable}, but here it would be held constant"
            raise DoubtError(
                f"{cause}: give it as a definition to let it move, or write ∂ to hold it", binder.span
            )
        yield f"{', '.join(moving)} is held constant as {binder.variable} moves"


def _is_fixed(name: str, moving: str, assumed: Assumptions) -> bool:
    """Of c = g(λ, r), it is c that follows λ, and not r."""
    links = [
        each.link for each in assumed.relations if each.link.relation == "=" and name in each.link.variables
    ]
    solved = [[s.name for s in link[::2] if isinstance(s, Name) and s.name != moving] for link in links]
    return any(name in names or not names for names in solved)
