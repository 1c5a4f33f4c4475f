"""The prover for real variables, as the other provers use it."""

from __future__ import annotations

from collections.abc import Iterable, Set

from pacverify.formulas.tree import Expr, Link
from pacverify.symbolic.algebra.obstacles import Obstacle
from pacverify.symbolic.algebra.signs import MEANINGS
from pacverify.symbolic.algebra.writing import as_tree
from pacverify.symbolic.budget import Budget, OutOfBudget
from pacverify.symbolic.claims.statement import General
from pacverify.symbolic.domain.cases import Case, domain
from pacverify.symbolic.proof.rules import ScalarRule
from pacverify.symbolic.proof.tree import Proof
from pacverify.symbolic.refute.witnesses import Ground, Hunt
from pacverify.symbolic.search.goals import Goals
from pacverify.symbolic.search.sign_search import SignSearch

_GIVING_UP = (OutOfBudget, Obstacle, RecursionError)


class ScalarProver:
    """Proves links about real variables and known functions, and remembers what it has learnt.

    No method raises when its budget runs out: it answers None or False. `lemmas` are relations that are
    already proved, which may be used beside the standard ones.

    >>> from pacverify.formulas.plain import parse_chain
    >>> goal, known = (parse_chain(text).links()[0] for text in ("log(x) <= x - 1", "x > 0"))
    >>> ScalarProver().prove(goal, [known], Budget(1000)).conclusion == goal
    True
    """

    def __init__(self, lemmas: Iterable[General] = ()) -> None:
        self._lemmas = tuple(lemmas)
        self._search = SignSearch(Budget(0))
        self._domains: dict[tuple[tuple[Link, ...], frozenset[str]], list[Case]] = {}

    def prove(self, goal: Link, hypotheses: Iterable[Link], budget: Budget, depth: int = 4) -> Proof | None:
        """A proof that the goal is defined and true wherever the hypotheses are, which may be nowhere.

        Depth 0 is for identities and evident signs. Most textbook inequalities need 2 to 4.
        """
        self._search.budget = budget
        try:
            goals = Goals(goal, self._cases(goal, tuple(hypotheses)))
            if any(map(goals.attempt, range(depth + 1))):
                return Proof(ScalarRule.ALGEBRA, goal)
        except _GIVING_UP:
            pass
        return None

    def hopeless(self, goal: Link, hypotheses: Iterable[Link], budget: Budget) -> bool:
        """Whether the goal seems to fail at one of a few points. It is a guess, for steering a search."""
        self._search.budget = budget
        try:
            return any(
                not self._search.sampled(each.gap, each.case.region) <= MEANINGS[goal.relation]
                for each in Goals(goal, self._cases(goal, tuple(hypotheses))).open
                if each.gap
            )
        except _GIVING_UP:
            return False

    def point(
        self,
        hypotheses: Iterable[Link],
        budget: Budget,
        violating: Link | None = None,
        whole: Set[str] = frozenset(),
    ) -> dict[str, Expr] | None:
        """Exact values at which every hypothesis is certified, and `violating` is false or undefined.

        The variables in `whole` get whole values. A value is a Number wherever it is rational.
        """
        self._search.budget, hypotheses = budget, tuple(hypotheses)
        hunt = None
        try:
            hunt = Hunt(hypotheses, violating, self._search, whole)
            cases = self._cases(violating, hypotheses)
            if violating is None:
                place = hunt.inhabitant(cases)
                return None if place is None else {name: as_tree(value) for name, value in place.items()}
            grounds = [Ground(each.case, each.gap) for each in Goals(violating, cases).open]
            any(hunt.look(grounds, depth) for depth in (0, 2))
        except _GIVING_UP:
            pass
        if hunt is None or hunt.found is None:
            return None
        return {name: as_tree(value) for name, value in hunt.found.place.items()}

    def _cases(self, goal: Link | None, hypotheses: tuple[Link, ...]) -> list[Case]:
        names = frozenset(name for link in (*hypotheses, goal) if link for name in link.variables)
        if (hypotheses, names) not in self._domains:
            self._domains[hypotheses, names] = domain(Case(self._search.everywhere, names), hypotheses)
        return self._domains[hypotheses, names]
