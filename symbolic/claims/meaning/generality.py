"""For which values an assumption about an unknown function holds.

It holds for every value of an argument that nothing else constrains. Under a constraint it holds for every
value that meets it if the claim binds that name, and otherwise it is read both ways.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from pacverify.formulas.events import ONE, whole
from pacverify.formulas.random_terms import APPLY, OUTCOME
from pacverify.formulas.tree import (
    Binder,
    Call,
    Expr,
    Link,
    Name,
    Unknown,
    fold,
    free_names,
    walk,
    with_children,
)
from pacverify.symbolic.claims.choices import Choices
from pacverify.symbolic.claims.meaning.assumptions import Assumed, Assumptions
from pacverify.symbolic.claims.statement import General

PARTICULAR = re.compile(r"pi|.*_(star|hat|bar|tilde|[0-9]+)(_.*)?|.*[0-9]")  # such as h*, ĥ and h₀


def generalised(
    each: Assumed, assumed: Assumptions, claim: Sequence[Expr], laws: Collection[str], choices: Choices
) -> General:
    """With no variables where it is about the claim's own values."""
    free = {name for side in claim for name in free_names(side)}
    bound = {
        name for side in claim for node in walk(side) if isinstance(node, Binder) for name in node.variables
    }
    variables, guards, link = list(each.variables), list(each.guards), each.link
    arguments = [
        name for name in _arguments(link) if name not in variables and not PARTICULAR.fullmatch(name)
    ]
    # In S_i or h(x), S and h are values, and the claim's own are meant.
    own = {node.arguments[0] for node in link.nodes if isinstance(node, Unknown) and node.name == APPLY}
    arguments = [name for name in arguments if name not in free or Name(name) not in own]
    chosen = []
    for name in arguments:
        limits = _constraints(name, link, assumed)
        if name in laws:
            chosen += [name] * (name not in _bare_names(link))
        elif (
            not limits
            or (name in bound and name not in free)
            or choices.pick(
                f"write ∀{name} if you mean every such {name}", ("", f"it is assumed of every such {name}")
            )
        ):
            chosen.append(name)
            guards += limits
    # Taken for all x and y, f(x) ≤ f(y) would say that f is constant.
    if chosen[1:] and not free.isdisjoint(chosen) and _shares_a_place(link, chosen):
        listed = ", ".join(chosen)
        if choices.pick(
            f"write ∀{listed} if you mean all of them", ("", f"it is assumed of this {listed} alone")
        ):
            chosen, guards = [], list(each.guards)
    variables += chosen + [OUTCOME] * (OUTCOME in link.variables)
    return General(
        tuple(variables), link, tuple(dict.fromkeys(_without_the_only_set(guards, assumed, claim)))
    )


def _unknowns(link: Link) -> list[Unknown | Call]:
    nodes = [node for node in link.nodes if isinstance(node, Unknown | Call)]
    return [node for node in nodes if isinstance(node, Unknown) or node.function == "mass"]


def _places(node: Unknown | Call) -> tuple[Expr, ...]:
    return node.arguments[1:] if isinstance(node, Call) else node.arguments


def _arguments(link: Link) -> list[str]:
    """The free names that are an argument or an index, as such or, in an index, shifted."""
    names = []
    for node in _unknowns(link):
        for place, part in enumerate(_places(node)):
            is_index = isinstance(node, Unknown) and place < node.indices
            names += free_names(part) if is_index or isinstance(part, Name) else []
    return [name for name in dict.fromkeys(names) if name in link.variables and name != OUTCOME]


def _bare_names(link: Link) -> list[str]:
    """The free names that also stand outside every unknown function."""

    def combine(node: Expr, parts: list[Expr]) -> Expr:
        if isinstance(node, Call) and node.function == "mass":
            return parts[0]
        return ONE if isinstance(node, Unknown) else with_children(node, parts)

    return link.map(lambda side: fold(side, combine)).variables


def _constraints(name: str, link: Link, assumed: Assumptions) -> list[Link]:
    others = [each.link for each in assumed.relations if each.link != link and name not in each.variables]
    found = [other for other in others if name in other.variables and name not in _arguments(other)]
    return found + [whole(Name(name))] * (name in assumed.integers and bool(found))


def _shares_a_place(link: Link, names: list[str]) -> bool:
    places = {(getattr(n, "name", ""), i, part) for n in _unknowns(link) for i, part in enumerate(_places(n))}
    held = [(function, i) for function, i, part in places if isinstance(part, Name) and part.name in names]
    return len(set(held)) < len(held) and set(names).isdisjoint(_bare_names(link))


def _without_the_only_set(guards: list[Link], assumed: Assumptions, claim: Sequence[Expr]) -> list[Link]:
    """If only H is ever named, and the claim has no point of its own, then every h lies in H."""
    sides = [
        *claim,
        *(side for each in assumed.relations for link in (each.link, *each.guards) for side in link[::2]),
    ]
    nodes = [node for side in sides for node in walk(side)]
    sets = {node.arguments[-1] for node in nodes if _names_a_set(node) and isinstance(node, Call | Binder)}
    unknowns = [
        node for side in claim for node in walk(side) if isinstance(node, Unknown) and node.name != APPLY
    ]
    free = {name for side in claim for name in free_names(side)}
    has_points = any(not isinstance(p, Name) or p.name in free for node in unknowns for p in node.arguments)
    return [
        guard for guard in guards if len(sets) != 1 or has_points or not any(map(_is_its_space, guard.nodes))
    ]


def _is_its_space(node: Expr) -> bool:
    """h ∈ H, where the set is named for the letter."""
    names = (
        [getattr(part, "name", "") for part in node.arguments]
        if isinstance(node, Call) and node.function == "in"
        else []
    )
    return all(names) and len({name.partition("_")[0].lower() for name in names}) == 1


def _names_a_set(node: Expr) -> bool:
    if isinstance(node, Binder):
        return len(node.arguments) == 1 and node.kind not in ("E", "Var", "limit")
    return isinstance(node, Call) and node.function == "in"
