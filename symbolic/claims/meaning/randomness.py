"""Which names are random under a bare expectation.

A capital is random, unless the claim also has it outside every expectation. A small letter is a constant,
unless its expectation would then average nothing. Where that is only likely, the other reading is tried too.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence

from pacverify.formulas.random_terms import APPLY, OPAQUE, OUTCOME, is_bare, subscripts, without_means
from pacverify.formulas.roles import placed
from pacverify.formulas.tree import (
    Binder,
    Expr,
    Link,
    Name,
    Unknown,
    fold,
    free_names,
    substitute,
    walk,
    with_children,
)
from pacverify.symbolic.claims.choices import Choices
from pacverify.symbolic.claims.meaning.assumptions import Assumptions
from pacverify.symbolic.claims.meaning.conventions import ESTIMATE

_USUALLY_RANDOM = frozenset({"X", "Y", "Z", "W", "U", "V", "S", "A", "B"})
_OFTEN_RANDOM = frozenset({"x", "y", "z", "xi"})


def random_names(
    claim: Sequence[Expr], assumed: Assumptions, laws: Collection[str], choices: Choices, *, guess: bool
) -> list[str]:
    """Without `guess`, only those that are said to be random, and those that an assumption ties to them."""
    sides = [*claim, *(side for each in assumed.relations for side in each.link[::2])]
    means = [node for side in sides for node in walk(side) if is_bare(node) and guess]
    said = [
        *(name for name, _ in assumed.distributed),
        *(name for group in assumed.independent for name in group),
    ]
    status = {name: True for node in said for name in quantities_in(node)[:1]} | assumed.declared
    if not (means or status):
        return []
    bound = {
        name for side in sides for node in walk(side) if isinstance(node, Binder) for name in node.variables
    }
    free = {name for side in sides for name in free_names(side)} | {
        name for side in sides for name in _families(side)
    }
    status = (
        dict.fromkeys([*laws, *(bound - {name for side in claim for name in _names_of(side)})], False)
        | status
    )
    outside = {
        name
        for side in claim
        for name in quantities_in(without_means(side)) + functions_in(without_means(side))
    }
    contents = [[name for name in quantities_in(without_means(mean.body)) if name in free] for mean in means]

    def decide(name: str, usual: bool, is_sure: bool) -> None:
        options = (f"{name} is random", f"{name} is a constant")
        advice = f"assume random({name}) or constant({name})"
        status[name] = (
            usual if is_sure else usual != bool(choices.pick(advice, options[:: 1 if usual else -1]))
        )

    for names in contents:
        capitals = [name for name in names if is_capital(name)]
        surest = [name for name in capitals if name not in outside and _letter(name) in _USUALLY_RANDOM]
        for name in [name for name in capitals if name not in status]:
            others = [other for other in capitals if other != name and other not in outside]
            if name in outside:
                decide(name, not others, bool(others) and _letter(name) not in "XYZW")
            else:
                decide(name, True, name in surest or not surest)
    for mean, names in sorted(zip(means, contents, strict=True), key=lambda pair: len(pair[1])):
        if not any(map(status.get, names + functions_in(mean.body))):
            status |= dict.fromkeys(_without_a_capital(mean, names, status, outside, choices), True)
    for name in [name for names in contents for name in names]:
        if name not in status:
            is_sure = name in outside or _letter(name) not in _OFTEN_RANDOM
            decide(name, False, is_sure and not ESTIMATE.fullmatch(name))
    for link in [each.link for each in assumed.relations] * 2:
        for name in _tied_to_chance(link, status):
            if name not in outside and name not in bound:
                status.setdefault(name, True)
    return [name for name, is_random in status.items() if is_random]


def _without_a_capital(
    mean: Binder, names: list[str], status: dict[str, bool], outside: set[str], choices: Choices
) -> list[str]:
    """What is random under an expectation that holds nothing random so far."""
    functions = [name for name in functions_in(without_means(mean.body)) if name not in status]
    inner = [name for name in names if name not in status and name not in outside]
    if estimates := [name for name in functions if "_hat" in name and mean.arguments[0] == Name("Ω")]:
        return estimates
    unknowns = [node for node in walk(mean.body) if isinstance(node, Unknown)]
    points = [name for name in inner if any(Name(name) in node.arguments for node in unknowns)]
    hidden = [name for name in functions if name not in outside]
    if likely := [name for name in inner if _letter(name) in _OFTEN_RANDOM]:
        groups = [likely]
    elif points or hidden:
        groups = [group for group in (points, hidden) if group]
    elif inner:
        groups = [inner, *([name] for name in inner if inner[1:])]
    else:
        others = [name for name in names if name not in status and _letter(name) in _OFTEN_RANDOM]
        groups = [[], *([name] for name in others + functions)]
    candidates = list(dict.fromkeys(name for group in groups for name in group))
    options = [f"what is random there is {', '.join(group) or 'nothing'}" for group in groups]
    advice = f"say which of {', '.join(candidates)} is random, as in random({(candidates or ['x'])[0]})"
    return groups[choices.pick(advice, options)] if groups[1:] else groups[0]


def _tied_to_chance(link: Link, status: dict[str, bool]) -> list[str]:
    """The Y of X ≤ Y and the y of y = X², which would otherwise make X bounded or constant."""
    names = [name for side in link[::2] for name in quantities_in(without_means(side))]
    fixed = [side.name for side in link[::2] if isinstance(side, Name) and link.relation == "="]
    return [name for name in names if is_capital(name) or name in fixed] * any(map(status.get, names))


def _letter(name: str) -> str:
    return name.partition("_")[0].rstrip("'0123456789")


def is_capital(name: str) -> bool:
    return len(_letter(name)) == 1 and name[0].isupper() and "_cal" not in name


def _names_of(root: Expr) -> list[str]:
    return free_names(root) + _families(root)


def _families(root: Expr) -> list[str]:
    return [
        node.name for node in walk(root) if isinstance(node, Unknown) and node.indices == len(node.arguments)
    ]


def functions_in(root: Expr) -> list[str]:
    unknowns = [
        node for node in walk(root) if isinstance(node, Unknown) and node.indices < len(node.arguments)
    ]
    return list(dict.fromkeys(node.name for node in unknowns if node.name != APPLY))


def quantities_in(root: Expr) -> list[str]:
    """The families and free variables that could be random: no index, law, set or end of a range."""
    fixed = {name for node, role in placed(root) if role in ("law", "set") for name in free_names(node)}
    for node in walk(root):
        places = subscripts(node) if isinstance(node, Unknown) else ()
        fixed.update(name for part in places for name in free_names(part))
        if isinstance(node, Binder) and node.kind in ("sum", "prod"):
            fixed.update(name for part in node.arguments for name in free_names(part))
    names = [*_families(root), *free_names(root)]
    return [
        name for name in dict.fromkeys(names) if name not in fixed and not name.startswith((OUTCOME, OPAQUE))
    ]


def with_outcomes(root: Expr, names: Collection[str]) -> Expr:
    """Each random name as a function of the outcome, which the nearest bare expectation binds."""
    outcome, slot = Name(OUTCOME), Name("#outcome")

    def combine(node: Expr, parts: list[Expr]) -> Expr:
        if isinstance(node, Unknown) and node.name in names:
            return Unknown(node.name, (*parts, outcome), node.indices, span=node.span)
        return outcome if node == slot else with_children(node, parts)

    # The capture of the outcome is meant, so it goes in after the substitution.
    marked = substitute(fold(root, combine), {name: Unknown(name, (slot,)) for name in names})
    return fold(marked, lambda node, parts: outcome if node == slot else with_children(node, parts))
