"""A link cut into goals, one for each case, and the attempt to close them."""

from __future__ import annotations

from dataclasses import dataclass

from pacverify.core.findings import Step
from pacverify.formulas.tree import Link
from pacverify.symbolic.algebra import extended
from pacverify.symbolic.algebra.obstacles import Unsupported
from pacverify.symbolic.algebra.signs import MEANINGS, NONZERO, NULL, Proof
from pacverify.symbolic.algebra.terms import Term
from pacverify.symbolic.domain.cases import Case, sides
from pacverify.symbolic.proof.steps import Result, proof_steps


@dataclass
class Goal:
    case: Case
    result: Result
    gap: Term | None = None  # left - right, where both are defined
    proof: Proof | None = None


class Goals:
    def __init__(self, link: Link, cases: list[Case]) -> None:
        self._link = link
        self._all = [Goal(*branch) for case in cases for branch in sides(case, link)]
        for goal in self._all:
            try:
                goal.gap = extended.difference(*goal.result) if isinstance(goal.result, tuple) else None
            except Unsupported as error:
                goal.result = error
        self.open = list(self._all)

    def attempt(self, depth: int) -> bool:
        """Close the goals that are proved, or whose case is proved empty. True if none is left."""
        for goal in list(self.open):
            if self._prove(goal, depth) or (depth and is_empty(goal.case, depth)):
                self.open = [other for other in self.open if other is not goal]
        return not self.open

    def steps(self) -> tuple[Step, ...]:
        return proof_steps(self._link, [(g.case, g.result, g.proof) for g in self._all if g.proof])

    def _prove(self, goal: Goal, depth: int) -> bool:
        if goal.gap:
            allowed, region = MEANINGS[self._link.relation], goal.case.region
            proof = region.search.signs(goal.gap, region, depth, allowed == NULL or 0 not in allowed)
            goal.proof = proof if proof.signs <= allowed else None
        return goal.proof is not None


def is_empty(case: Case, depth: int) -> bool:
    """One of its conditions fails wherever those before it hold."""
    for term, signs, region, _ in case.conditions:
        seen = region.search.sampled(term, region)
        if seen == NONZERO or seen & signs:
            continue
        if region.search.signs(term, region, depth, 0 in signs).signs.isdisjoint(signs):
            return True
    return False
