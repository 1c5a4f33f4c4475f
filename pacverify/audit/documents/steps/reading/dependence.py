"""A name may depend on a variable that it does not show, and a mean over that variable then reaches it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from pacverify.audit.documents.context.letters.traits import Trait
from pacverify.audit.documents.steps.reading.letters import Letters
from pacverify.audit.documents.steps.reading.parsing import spelt
from pacverify.formulas.random_terms import APPLY, OUTCOME, subscripts
from pacverify.formulas.tree import (
    Binary,
    Binder,
    Expr,
    Link,
    Name,
    Unknown,
    children,
    fold,
    free_names,
    with_children,
)
from pacverify.symbolic.claims.statement import General

_Shape = tuple[str, int]  # a name, and how many arguments it shows


class Dependence:
    """After Θ(h) = ρ_S(h)/π(h), Θ depends on S too. So does a posterior."""

    def __init__(
        self, goal: Link, facts: Iterable[Link], definitions: Sequence[Link], letters: Letters
    ) -> None:
        binders = [node for node in goal.nodes if isinstance(node, Binder)]
        bound = {name for node in binders for name in node.variables} - {OUTCOME}
        samples = {name for node in binders if node.kind in ("E", "Var") for name in _samples(node)}
        samples &= bound
        members = {name: {spelt(m) for one in letters.of(Name(name)) for m in one.members} for name in bound}
        self._hidden: dict[_Shape, tuple[str, ...]] = {}
        nodes = [node for link in (goal, *facts) for node in link.nodes]
        indices = {
            (node.name, name)
            for node in nodes
            if isinstance(node, Unknown)
            for part in subscripts(node)
            for name in free_names(part)
        }
        for node in nodes:
            if not isinstance(node, Name | Unknown) or node.name in (*bound, APPLY):
                continue
            shown, sources = set(free_names(node)), letters.sources(node)
            sources.update(*(free_names(body) for head, _, body in definitions if head == node))
            loose = bound & sources
            loose |= {name for name in bound if members[name] & ({letters.stem(node)} | sources - shown)}
            if shown.isdisjoint(samples):
                loose |= samples if letters.has(node, Trait.OF_THE_SAMPLE) else set()
            if loose := {name for name in loose - shown if (node.name, name) not in indices}:
                self._hidden[_shape(node)] = tuple(sorted(loose.union(self._hidden.get(_shape(node), ()))))

    def shown(self, link: Link, but: Collection[str] = ()) -> Link:
        def combine(node: Expr, parts: list[Expr]) -> Expr:
            if (
                isinstance(node, Name | Unknown)
                and node.name not in but
                and (names := self._hidden.get(_shape(node)))
            ):
                return Unknown(node.name, (*parts, *map(Name, names)), getattr(node, "indices", 0))
            return with_children(node, parts)

        return link.map(lambda side: fold(side, combine)) if self._hidden else link

    def in_fact(self, fact: General, *, is_general: bool) -> General:
        """What surely holds of Θ holds whatever S is."""
        link = self.shown(fact.link, fact.variables)
        new = [name for name in link.variables if name not in fact.link.variables]
        if is_general:
            new += self._hidden.get(_shape(fact.link.left), ())
        variables = tuple(dict.fromkeys((*fact.variables, *new))) if is_general else fact.variables
        return General(variables, link, tuple(self.shown(guard, fact.variables) for guard in fact.guards))


def _shape(node: Expr) -> _Shape:
    return getattr(node, "name", ""), len(children(node))


def _samples(mean: Binder) -> list[str]:
    """What is drawn from a power of a law, or is called S."""
    is_power = isinstance(mean.arguments[0], Binary)
    return [name for name in mean.variables if is_power or name.partition("_")[0].rstrip("'") == "S"]
