"""The prover for real variables, as the other provers use it."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Set

from pacverify.formulas.tree import Expr, Link
from pacverify.symbolic.algebra.obstacles import Obstacle
from pacverify.symbolic.algebra.writing import as_tree
from pacverify.symbolic.budget import Budget, OutOfBudget
from pacverify.symbolic.claims.statement import General
from pacverify.symbolic.proof.tree import Proof
from pacverify.symbolic.refute.witnesses import Ground, Hunt
from pacverify.symbolic.search.link_search import LinkSearch
from pacverify.symbolic.search.strategies.standard_lemmas import standard_lemmas
from pacverify.symbolic.search.strategies.tasks import Task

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
        self._search = LinkSearch(Budget(0), [*lemmas, *standard_lemmas()])

    def prove(self, goal: Link, hypotheses: Iterable[Link], budget: Budget, depth: int = 4) -> Proof | None:
        """A proof that the goal is defined and true wherever the hypotheses are, which may be nowhere.

        Depth 0 is for identities and evident signs. Most textbook inequalities need 2 to 4. From depth 3,
        lemmas, convexity and the other strategies are tried too.
        """
        search, task = self._search, Task(goal, tuple(hypotheses))
        search.signs.budget = budget
        with contextlib.suppress(*_GIVING_UP):
            attempt = search.attempt(task)
            if attempt.directly(0):
                return search.proof(task)
            if depth and search.plausible(task):
                is_proved = attempt.directly(depth) if depth < 3 else any(search.turns(task, depth))
                return search.proof(task) if is_proved else None
        return None

    def hopeless(self, goal: Link, hypotheses: Iterable[Link], budget: Budget) -> bool:
        """Whether the goal seems to fail at one of a few points. It is a guess, for steering a search."""
        self._search.signs.budget = budget
        with contextlib.suppress(*_GIVING_UP):
            return not self._search.plausible(Task(goal, tuple(hypotheses)))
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
        search, hypotheses, place = self._search, tuple(hypotheses), None
        search.signs.budget = budget
        hunt = Hunt(hypotheses, violating, search.signs, whole)
        with contextlib.suppress(*_GIVING_UP):
            if violating is None:
                names = frozenset(name for link in hypotheses for name in link.variables)
                place = hunt.inhabitant(search.domain(hypotheses, names))
            else:
                goals = search.attempt(Task(violating, hypotheses)).goals.open
                any(hunt.look([Ground(each.case, each.gap) for each in goals], level) for level in range(3))
        place = hunt.found.place if hunt.found else place
        return None if place is None else {name: as_tree(value) for name, value in place.items()}
