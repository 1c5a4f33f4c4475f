"""Earlier claims as lemmas: what a proved statement gives to a later one."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from pacverify.core.errors import InputError
from pacverify.formulas.events import whole
from pacverify.formulas.roles import Roles
from pacverify.formulas.tree import Call, Expr, Link, Name, Relation, free_names
from pacverify.symbolic.claims.statement import General, Statement


def with_lemmas(statement: Statement, proved: Mapping[str, Statement]) -> Statement:
    """The statement, in each of its readings, with these proved ones to cite by their labels."""
    cited = [each for label, lemma in proved.items() for each in _as_premises(label, lemma, statement)]
    others = [other for other in statement.others if all(fits(lemma, other) for lemma in proved.values())]
    return replace(
        statement,
        general=(*statement.general, *cited),
        others=tuple(with_lemmas(other, proved) if other in others else other for other in statement.others),
    )


def fits(lemma: Statement, user: Statement) -> bool:
    """What a lemma assumes of functions and laws cannot be a guard, so its user must assume it too."""
    families = lemma.integers - set(lemma.variables)
    pairs = zip(_standing(lemma), _standing(user), strict=True)
    return all(set(needed) <= set(given) for needed, given in pairs) and families <= user.integers


def _standing(statement: Statement) -> tuple[tuple[object, ...], ...]:
    assumed = tuple(each for each in statement.general if not each.label)
    return assumed, statement.distributed, statement.independent, statement.identical


def _as_premises(label: str, lemma: Statement, user: Statement) -> Iterator[General]:
    """Each link, for all values of those variables that only the lemma's guards constrain."""
    if not fits(lemma, user):
        raise InputError(f"{label} assumes something of a function or a law that this claim does not")
    fixed = {name for _, law in lemma.distributed for name in free_names(law)}
    roles = Roles.of(side for link in lemma.links for side in link[::2])
    fixed |= roles.sets | (roles.laws if roles.sets else set())  # those laws may be taken to be on that set
    for each in lemma.general:
        names = {name for link in (each.link, *each.guards) for name in link.variables}
        fixed |= set() if each.label else names - set(each.variables)
    counted = [name for name in lemma.variables if name in lemma.integers]
    needed = [*lemma.hypotheses, *(whole(Name(name)) for name in counted)]
    given = {*user.hypotheses, *(whole(Name(name)) for name in user.integers)}
    for link in [*lemma.links, *_end_to_end(lemma.links)]:
        # A link may need a divergence to be finite that only another link holds.
        elsewhere = _divergences(*lemma.links) - _divergences(link)
        kept = fixed.union(*map(free_names, elsewhere))
        variables = tuple(name for name in link.variables if name not in kept)
        guards = [need for need in needed if need not in given or set(need.variables) & set(variables)]
        yield General(variables, link, tuple(guards), label)


def _divergences(*links: Link) -> set[Expr]:
    return {node for link in links for node in link.nodes if isinstance(node, Call) and node.function == "KL"}


def _end_to_end(links: tuple[Link, ...]) -> list[Link]:
    """a ≤ b < c gives a < c."""
    signs = {link.relation for link in links}
    orders: tuple[tuple[Relation, ...], ...] = (("=", "<=", "<"), ("=", ">=", ">"))
    for order in orders:
        if links[1:] and signs <= set(order):
            return [Link(links[0].left, max(signs, key=order.index), links[-1].right)]
    return []


def joined(statement: Statement, proved: Mapping[str, Statement]) -> list[str]:
    """The labels of lemmas whose links, as they are written, lead from one side of the claim to the other.

    None of them may assume more than the claim does, and one must assume just as much, which shows that the
    claim's assumptions can hold.
    """
    own = _assumed(statement)
    usable = {label: lemma for label, lemma in proved.items() if _assumed(lemma) <= own}
    if statement.others or statement.links[1:] or own not in map(_assumed, usable.values()):
        return []
    waiting = [(label, link) for label, lemma in usable.items() for link in lemma.links]
    path: list[tuple[str, Link]] = []
    (goal,) = statement.links
    reached = goal.left
    while reached != goal.right and (step := next((s for s in waiting if s[1].left == reached), None)):
        waiting.remove(step)
        path.append(step)
        reached = step[1].right
    links = tuple(link for _, link in path)
    return list(dict.fromkeys(label for label, _ in path)) * (goal in (*links, *_end_to_end(links)))


def _assumed(statement: Statement) -> set[object]:
    kinds = (statement.hypotheses, statement.integers, *_standing(statement))
    return {(kind, each) for kind, group in enumerate(kinds) for each in group}
