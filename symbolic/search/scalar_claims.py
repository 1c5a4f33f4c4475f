"""Deciding one link of a claim: the search for a counterexample and that for a proof take turns."""

from __future__ import annotations

import itertools

from pacverify.core.errors import InputError, shorten
from pacverify.core.findings import Finding, Step, Verdict
from pacverify.formulas.tree import Chain, Link
from pacverify.formulas.typeset import to_latex
from pacverify.formulas.unparse import unparse
from pacverify.symbolic.algebra.obstacles import Obstacle
from pacverify.symbolic.algebra.signs import MEANINGS
from pacverify.symbolic.budget import Budget, OutOfBudget
from pacverify.symbolic.claims.definitions import has_calculus
from pacverify.symbolic.claims.statement import Statement
from pacverify.symbolic.domain.cases import Case
from pacverify.symbolic.proof.decision import Decision, proved
from pacverify.symbolic.proof.showing import show_proof
from pacverify.symbolic.proof.tree import Proof
from pacverify.symbolic.refute.point_checks import by_enclosures
from pacverify.symbolic.refute.reporting import by_values, refutation, refutation_at_root
from pacverify.symbolic.refute.roots import root_points
from pacverify.symbolic.refute.witnesses import Ground, Hunt
from pacverify.symbolic.search.explaining.cases import describe_open
from pacverify.symbolic.search.goals import contradiction_in
from pacverify.symbolic.search.link_search import LinkSearch
from pacverify.symbolic.search.strategies.standard_lemmas import standard_lemmas
from pacverify.symbolic.search.strategies.tasks import Task

_ROOT_DRAWS = 10
_FIRST_TRY = 400  # steps, in which most textbook claims are proved
_EMPTY = "no point satisfies all the assumptions"


def decide(statement: Statement, link: Link, budget: Budget, *, refute: bool = True) -> Finding:
    """The verdict on one link. Raises InputError if the assumptions are proved to contradict each other.

    The labelled relations in `statement.general` are lemmas that may be used. Without `refute`, neither the
    counterexample search nor any sampled value stops a proof; that is for testing the tactics.
    """
    trial = _Trial(statement, link, budget, refute)
    try:
        return trial.run()
    except OutOfBudget:
        if trial.hunt.found:
            return refutation(link, trial.hunt.found)
        return trial.undecided("the time ran out")
    except (Obstacle, RecursionError, MemoryError):
        return trial.undecided("the formulas grew too large")


class _Trial:
    def __init__(self, statement: Statement, link: Link, budget: Budget, refute: bool) -> None:
        self._link, self._refute = link, refute
        self._task = Task(link, statement.hypotheses)
        lemmas = [each for each in statement.general if each.label]
        self._search = LinkSearch(budget, [*lemmas, *standard_lemmas()], guided=refute)
        self.hunt = Hunt(statement.hypotheses, link, self._search.signs, names=statement.variables)

    def run(self) -> Finding:
        link = self._link
        cases = self._search.cases(self._task)
        inhabited = self.hunt.inhabitant(cases) is not None
        for point in (p for case in cases for p in root_points(case, self._task.hypotheses, _ROOT_DRAWS)):
            inhabited = True
            if self._refute and point.holds(link) is False:
                return refutation_at_root(link, point)
        if not inhabited and all(contradiction_in(case, 5) for case in cases):
            raise InputError(_EMPTY)
        if self._refute and not (has_calculus(link.left) or has_calculus(link.right)):
            for case in cases:
                if witness := self.hunt.cross_check(case, max(4, 24 // len(cases))):
                    return refutation(link, witness)
        proof = self._by_value(cases) or self._take_turns()
        if isinstance(proof, Finding):
            return proof
        if inhabited:
            return proved(proof, claim=link)
        message = "it follows from the assumptions, but no point was found that satisfies them all"
        steps = show_proof(proof, claim=link)
        return Decision("", Verdict.UNDECIDED, message + ", so it may be true only vacuously", steps=steps)

    def _by_value(self, cases: list[Case]) -> Proof | None:
        """A claim about one point needs no algebra, unless it is a tie."""
        place = {name: cases[0].values.get(name) for name in self._link.variables}
        fixed = {name: value for name, value in place.items() if value and not value.variables}
        if len(fixed) == len(place) and (len(cases) == 1 or not place):
            for bits in (128, 1024):
                if (judgement := by_enclosures(self._link, fixed, bits)) and judgement.holds:
                    return by_values(self._link, judgement, fixed)
        return None

    def _take_turns(self) -> Proof | Finding:
        search, attempt = self._search, self._search.attempt(self._task)
        if not attempt.simplifies():
            attempt.directly(0)
            with search.limited(_FIRST_TRY):
                attempt.directly(2)
            if attempt.directly(0):
                return search.proof(self._task)
        # The hunt has its first turn before the search, and its last ones even if the search has ended.
        turns = itertools.chain([False], search.turns(self._task))
        for is_proved, level in itertools.zip_longest(turns, range(Hunt.LEVELS)):
            if is_proved:
                return search.proof(self._task)
            if attempt.known_goals is None and (level or 0) < 3:
                grounds = [Ground(case, None) for case in search.cases(self._task)]
            else:
                grounds = [Ground(goal.case, goal.gap) for goal in attempt.goals.open]
            if self._refute and level is not None and (witness := self.hunt.look(grounds, level)):
                return refutation(self._link, witness)
        return self.undecided("neither a proof nor a counterexample was found")

    def undecided(self, why: str) -> Finding:
        attempt = self._search.attempt(self._task)
        tried = f"{why}; tried {self.hunt.points:,} points, and the tactics to depth {max(attempt.depth, 0)}"
        steps: list[Step] = []
        for goal in attempt.known_goals.open if attempt.known_goals else ():
            conditions, gap = describe_open(goal.case, goal.outcome, goal.gap, MEANINGS[self._link.relation])
            steps += [_step("case", conditions, 0)] if conditions else []
            if isinstance(gap, str):
                steps.append(Step(f"left open: {gap}", level=bool(conditions)))
            else:
                steps.append(_step("left open", [gap], bool(conditions)))
        first = next((str(each).strip() for each in steps if each.reason.startswith("left open")), "")
        message = "; ".join(filter(None, (tried, shorten(first, 200))))
        return Finding("", Verdict.UNDECIDED, message, steps=tuple(steps))


def _step(reason: str, chains: list[Chain], level: int) -> Step:
    return Step(reason, ", ".join(map(unparse, chains)), ", \\quad ".join(map(to_latex, chains)), int(level))
