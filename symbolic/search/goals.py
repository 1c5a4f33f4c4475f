"""A link cut into goals, one for each case, and the attempt to close them by the signs of terms."""

from __future__ import annotations

from dataclasses import dataclass

from pacverify.formulas.tree import Link
from pacverify.symbolic.algebra import extended
from pacverify.symbolic.algebra.obstacles import Unsupported
from pacverify.symbolic.algebra.signs import MEANINGS, NONZERO, NULL, SignProof
from pacverify.symbolic.algebra.terms import Term
from pacverify.symbolic.domain.cases import Case, Evaluated, Outcome, sides
from pacverify.symbolic.search.explaining.cases import Closed


@dataclass(eq=False)
class Goal:
    case: Case
    outcome: Outcome
    gap: Term | None = None  # left - right, where both are defined
    closed: Closed | None = None


class Goals:
    def __init__(self, link: Link, cases: list[Case]) -> None:
        self._allowed = MEANINGS[link.relation]
        self._all = [Goal(*branch) for case in cases for branch in sides(case, link)]
        for goal in self._all:
            try:
                if isinstance(goal.outcome, Evaluated):
                    goal.gap = extended.difference(goal.outcome.left, goal.outcome.right)
            except Unsupported as error:
                goal.outcome = error

    @property
    def open(self) -> list[Goal]:
        return [goal for goal in self._all if goal.closed is None]

    @property
    def closed(self) -> list[Closed]:
        return [goal.closed for goal in self._all if goal.closed]

    def attempt(self, depth: int) -> bool:
        """Close the goals that are proved, or whose case is proved empty. True if none is left."""
        for goal in self.open:
            goal.closed = self._proved(goal, depth)
            if depth and not goal.closed and (proof := contradiction_in(goal.case, depth)):
                goal.closed = Closed(goal.case.conditions, None, proof)
        return not self.open

    def seem_false(self) -> bool:
        """Whether some goal is seen to fail, or to be undefined, at a sampled point."""
        for goal in self.open:
            region = goal.case.region
            if goal.gap is None or goal.gap.rational is not None:
                fails = goal.gap is None or not region.signs(goal.gap) <= self._allowed
                if fails and not isinstance(goal.outcome, Unsupported) and region.search.inhabited(region):
                    return True
            elif (seen := region.search.sampled(goal.gap, region)) == NONZERO or not seen <= self._allowed:
                return True
        return False

    def _proved(self, goal: Goal, depth: int) -> Closed | None:
        if goal.gap is None or not isinstance(goal.outcome, Evaluated):
            return None
        region, strict = goal.case.region, self._allowed == NULL or 0 not in self._allowed
        proof = region.search.signs(goal.gap, region, depth, strict)
        return Closed(goal.case.conditions, goal.outcome, proof) if proof.signs <= self._allowed else None


def contradiction_in(case: Case, depth: int) -> SignProof | None:
    """A proof that one of its conditions fails wherever those before it hold."""
    for condition in case.conditions:
        term, signs, region = condition.term, condition.signs, condition.region
        seen = region.search.sampled(term, region)
        if seen != NONZERO and not seen & signs:
            proof = region.search.signs(term, region, depth, 0 in signs)
            if proof.signs.isdisjoint(signs):
                return proof
    return None
