"""Steps about real variables alone. These run in a worker that can be stopped, since they need SymPy."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pacverify.formulas.events import ONE, ZERO
from pacverify.formulas.tree import Expr, Link, Name, Relation
from pacverify.symbolic.budget import Budget
from pacverify.symbolic.proof.tree import Proof
from pacverify.symbolic.scalar import ScalarProver

_STEPS, _DEPTH = 600, 3  # for one attempt
_DENIALS: dict[str, Relation] = {"=": "!=", "<": ">=", "<=": ">", ">": "<=", ">=": "<", "!=": "="}


class ScalarAnswer(NamedTuple):
    """A proof with the hypotheses that it needs; or else a point at which the step is false."""

    proof: Proof | None = None
    needed: tuple[Link, ...] = ()
    point: dict[str, Expr] | None = None
    is_robust: bool = False  # it also fails where all is between 0 and 1, and where all is above 1


def settle(
    goal: Link, stated: Sequence[Link], whole: frozenset[str], may_grant: bool, refuting: bool, budget: Budget
) -> ScalarAnswer:
    """Where `may_grant`, each variable may be taken to be positive."""
    prover, names = ScalarProver(), [Name(name) for name in goal.variables]

    def point(hypotheses: Sequence[Link]) -> dict[str, Expr] | None:
        return prover.point(hypotheses, budget.part(at_most=_STEPS), whole=whole)

    def prove(hypotheses: Sequence[Link], link: Link = goal) -> Proof | None:
        if prover.hopeless(link, hypotheses, budget.part(at_most=_STEPS)):
            return None
        return prover.prove(link, hypotheses, budget.part(at_most=_STEPS), _DEPTH)

    if stated and point(stated) is None:
        return ScalarAnswer()
    positive = (
        [Link(name, ">", ZERO) for name in names if point([*stated, Link(name, ">", ZERO)])]
        if stated
        else [Link(name, ">", ZERO) for name in names]
    )
    for hypotheses in ([*stated], [*stated, *positive])[: 1 + may_grant]:
        if (proof := prove(hypotheses)) and point(hypotheses) is not None:
            for link in reversed(hypotheses):
                fewer = [other for other in hypotheses if other != link]
                if simpler := prove(fewer):
                    proof, hypotheses = simpler, fewer
            # Among positive numbers |a + b| ≥ |a| + |b|, but only as the two sides are equal there.
            is_granted = goal.relation != "=" and not set(hypotheses) <= set(stated)
            if not (is_granted and prove(hypotheses, goal._replace(relation="="))):
                return ScalarAnswer(proof, tuple(hypotheses))
    if not refuting:
        return ScalarAnswer()
    # The denial is certified, so the step is defined there and false.
    denied = [*stated, goal._replace(relation=_DENIALS[goal.relation])]
    if (found := point([*denied, *positive])) is None:
        return ScalarAnswer(point=point(denied))

    def where_possible(links: Iterable[Link]) -> list[Link]:
        kept: list[Link] = []
        for link in links:
            kept += [link] * (not stated or point([*stated, *positive, *kept, link]) is not None)
        return kept

    small = where_possible(Link(name, "<", ONE) for name in names if name.name not in whole)
    large = where_possible(Link(name, ">", ONE) for name in names)
    return ScalarAnswer(
        point=found, is_robust=all(point([*denied, *positive, *more]) is not None for more in (small, large))
    )
