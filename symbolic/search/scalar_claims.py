"""Deciding one link of a claim: counterexample search and proof search, each going deeper in turn."""

from __future__ import annotations

from pacverify.core.errors import InputError
from pacverify.core.findings import Finding, Step, Verdict
from pacverify.formulas.tree import Link
from pacverify.symbolic.algebra.obstacles import Obstacle
from pacverify.symbolic.budget import Budget, OutOfBudget
from pacverify.symbolic.claims.definitions import has_calculus
from pacverify.symbolic.claims.statement import Statement
from pacverify.symbolic.domain.cases import Case, domain
from pacverify.symbolic.proof import messages as explaining
from pacverify.symbolic.refute.point_checks import by_enclosures
from pacverify.symbolic.refute.witnesses import Ground, Hunt
from pacverify.symbolic.search.generalising import through_a_common_part, through_pinsker
from pacverify.symbolic.search.goals import Goals, is_empty
from pacverify.symbolic.search.sign_search import SignSearch

_MAX_DEPTH = 12
_EMPTY = "no point satisfies all the assumptions"


def decide(statement: Statement, link: Link, budget: Budget, *, refute: bool = True) -> Finding:
    """The verdict on one link. Raises InputError if the assumptions are proved to contradict each other.

    Without `refute`, neither the counterexample search nor any sampled value stops a proof; that is for
    testing the tactics. The time limit is checked between steps, so one huge step can overrun it.
    """
    attempt = _Attempt(statement, link, SignSearch(budget, guided=refute), refute)
    try:
        return attempt.run()
    except OutOfBudget:
        if attempt.hunt.found:
            return explaining.refutation(link, attempt.hunt.found)
        return attempt.undecided("the time ran out")
    except (Obstacle, RecursionError, MemoryError):
        return attempt.undecided("the formulas grew too large")


class _Attempt:
    def __init__(self, statement: Statement, link: Link, search: SignSearch, refute: bool) -> None:
        self._statement, self._link, self._search, self._refute = statement, link, search, refute
        self.hunt = Hunt(statement.hypotheses, link, search, names=statement.variables)
        self._goals = Goals(link, [])
        self._depth = 0

    def run(self) -> Finding:
        link, statement = self._link, self._statement
        cases = domain(Case(self._search.everywhere, frozenset(statement.variables)), statement.hypotheses)
        inhabited = self.hunt.inhabitant(cases) is not None
        if not inhabited and all(is_empty(case, 5) for case in cases):
            raise InputError(_EMPTY)
        if self._refute and not (has_calculus(link.left) or has_calculus(link.right)):
            for case in cases:
                if witness := self.hunt.cross_check(case, max(4, 24 // len(cases))):
                    return explaining.refutation(link, witness)
        steps = self._by_value(cases) or self._relaxed() or self._deepen(cases)
        if isinstance(steps, Finding):
            return steps
        if not inhabited:
            message = "it follows from the assumptions, but no point was found that satisfies them all"
            return Finding("", Verdict.UNDECIDED, message + ", so it may be true only vacuously", steps=steps)
        return Finding("", Verdict.PROVED, "defined and true on the whole assumed domain", steps=steps)

    def _by_value(self, cases: list[Case]) -> tuple[Step, ...] | None:
        """A claim about one point needs no algebra, unless it is a tie."""
        place = {name: cases[0].values.get(name) for name in self._link.variables}
        fixed = {name: value for name, value in place.items() if value and not value.variables}
        if len(fixed) == len(place) and (len(cases) == 1 or not place):
            for bits in (128, 1024):
                if (judgement := by_enclosures(self._link, fixed, bits)) and judgement.holds:
                    return explaining.value_steps(judgement, fixed)
        return None

    def _deepen(self, cases: list[Case]) -> tuple[Step, ...] | Finding:
        """The steps of a proof, or else the verdict."""
        self._goals = Goals(self._link, cases)
        for self._depth in range(_MAX_DEPTH + 1):
            if self._goals.attempt(self._depth):
                return self._goals.steps()
            grounds = [Ground(goal.case, goal.gap) for goal in self._goals.open]
            if self._refute and (witness := self.hunt.look(grounds, self._depth)):
                return explaining.refutation(self._link, witness)
        return self.undecided("neither a proof nor a counterexample was found")

    def _relaxed(self) -> tuple[Step, ...] | None:
        """A more general claim may be harder or false, so it gets only half of the time that is left."""
        search = SignSearch(self._search.budget.part(0.5), guided=self._refute)
        parts = (self._statement, self._link, search.everywhere)
        try:
            return through_a_common_part(*parts) or through_pinsker(*parts)
        except (OutOfBudget, Obstacle):
            return None

    def undecided(self, why: str) -> Finding:
        tried = f"{why}; tried {self.hunt.points:,} points, and the tactics to depth {self._depth}"
        left = [(goal.case, goal.result, goal.gap) for goal in self._goals.open]
        return explaining.open_goals(self._link, tried, left)
