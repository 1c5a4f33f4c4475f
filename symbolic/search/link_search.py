"""The search for a link's proof: by the signs of terms, or by trading it for other links.

No way may hold up the others, so they take turns, and each turn is allowed more steps than the last. What a
turn finished is remembered, so the next goes on from there.
"""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Iterable, Iterator, Sequence

from pacverify.formulas.tree import Binder, Link
from pacverify.symbolic.algebra.obstacles import Obstacle
from pacverify.symbolic.budget import Budget, OutOfBudget
from pacverify.symbolic.claims.statement import General
from pacverify.symbolic.domain.cases import Case, domain
from pacverify.symbolic.proof.tree import Proof
from pacverify.symbolic.search.explaining.cases import link_proof
from pacverify.symbolic.search.explaining.situations import Origins
from pacverify.symbolic.search.goals import Goals
from pacverify.symbolic.search.sign_search import SignSearch
from pacverify.symbolic.search.strategies import convexity, inversion, lemmas, simplifying
from pacverify.symbolic.search.strategies.tasks import Helper, Reduction, Task

Strategy = Callable[[Task, Helper], Iterator[Reduction]]

# These leave fewer variables or functions, so they have the first turns to themselves.
SIMPLIFIERS: tuple[Strategy, ...] = (
    simplifying.certificates,
    simplifying.common_part,
    simplifying.logarithms,
)
STRATEGIES: tuple[Strategy, ...] = (inversion.inversion, convexity.jensen, lemmas.with_a_lemma)
MAX_DEPTH = 12
_FIRST_TURN = 600  # steps
_GROWTH = 2.5
_LEAST_TURN = 150
_GUESS_DEPTH = 4
_GUESS_SHARE = 0.6  # of what the guesses before it have left
_LEMMA_TURN = 1000  # the size of turn from which lemmas are looked for, since many may fit
_HEAD_START = 5000  # the size of turn until which a simpler link is tried alone
_MAX_NESTING = 4  # of strategies
_MAX_NODES = 1000  # in a link that the strategies look into


class Attempt:
    """The work so far on one task."""

    def __init__(self, task: Task, search: LinkSearch) -> None:
        self.task, self._search = task, search
        self._goals: Goals | None = None
        self.depth = -1  # to which the signs have been searched in vain
        self._strategies = list(SIMPLIFIERS + STRATEGIES if _is_open_to_strategies(task.link) else ())
        self._simpler: list[Reduction] = []
        self._reductions: list[Reduction] = []
        self._way: Reduction | Goals | None = None
        self._proof: Proof | None = None
        self._busy = False

    @property
    def goals(self) -> Goals:
        if self._goals is None:
            self._goals = Goals(self.task.link, self._search.cases(self.task))
        return self._goals

    @property
    def known_goals(self) -> Goals | None:
        return self._goals

    def directly(self, depth: int) -> bool:
        while self._way is None and self.depth < depth:
            if self.goals.attempt(self.depth + 1):
                self._way = self.goals
            self.depth += self._way is None
        return self._way is not None

    def turn(self, steps: float, depth: int, nesting: int = _MAX_NESTING) -> bool:
        """Whether it is now proved. The direct search gets `steps`, and the reductions get shares of that."""
        if self._way is not None or self._busy:
            return self._way is not None
        self._busy = True  # a reduction may lead back here
        try:
            if self.simplifies():
                self._reduce(self._simpler, 2 * steps, depth, nesting)
                if self._way is None and steps < _HEAD_START:
                    self._search.cuts += 1
                    return False
            with self._search.limited(steps):
                self.directly(depth)
            if self._way is None and nesting:
                self._search.cuts += steps < _LEMMA_TURN
                self._find(STRATEGIES[: None if steps >= _LEMMA_TURN else -1], self._reductions, 2 * steps)
                self._reduce(self._reductions, steps, depth, nesting - 1)
        finally:
            self._busy = False
        return self._way is not None

    def simplifies(self) -> bool:
        for strategy in SIMPLIFIERS:
            if not self._simpler:
                self._find([strategy], self._simpler, _HEAD_START)
                self._simpler = [each for each in self._simpler if self._is_promising(each, _HEAD_START)]
        return bool(self._simpler)

    def _find(self, strategies: Sequence[Strategy], found: list[Reduction], steps: float) -> None:
        for strategy in [each for each in strategies if each in self._strategies]:
            with self._search.limited(steps):
                with contextlib.suppress(Obstacle):
                    found += list(strategy(self.task, self._search))
                self._strategies.remove(strategy)

    def _is_promising(self, reduction: Reduction, steps: float) -> bool:
        with self._search.limited(steps):
            return all(map(self._search.plausible, reduction.doubtful))
        return False

    def _reduce(self, reductions: list[Reduction], steps: float, depth: int, nesting: int) -> None:
        search = self._search
        # A guess that leads to a hard link is a bad guess, so it is followed only a little way.
        guesses = [each for each in reductions if each.doubtful and reductions is not self._simpler]
        for reduction in [each for each in reductions if each not in guesses]:
            if self._follow(reduction, steps, depth, nesting):
                return
        start = search.signs.budget.spent
        for reduction in guesses:
            share = (steps - (search.signs.budget.spent - start)) * _GUESS_SHARE
            if share < _LEAST_TURN:
                search.cuts += 1
                return
            with search.limited(share):
                if not all(map(search.plausible, reduction.doubtful)):
                    reductions.remove(reduction)
                elif self._follow(reduction, share, min(depth, _GUESS_DEPTH), 0):
                    return

    def _follow(self, reduction: Reduction, steps: float, depth: int, nesting: int) -> bool:
        if all(self._search.attempt(task).turn(steps, depth, nesting) for task in reduction.tasks):
            self._way = reduction
        return self._way is not None

    def proof(self) -> Proof:
        if self._proof is None:
            assert self._way is not None
            if isinstance(self._way, Goals):
                self._proof = link_proof(self.task.link, self._way.closed, self._search.origins)
            else:
                self._proof = self._way.conclude([self._search.attempt(t).proof() for t in self._way.tasks])
        return self._proof


def _is_open_to_strategies(link: Link) -> bool:
    nodes = link.nodes
    return len(nodes) <= _MAX_NODES and not any(isinstance(node, Binder) for node in nodes)


class LinkSearch:
    """All that has been learnt about some links. `known` are lemmas, which are already proved."""

    def __init__(self, budget: Budget, known: Iterable[General], *, guided: bool = True) -> None:
        self.signs, self._guided = SignSearch(budget, guided=guided), guided
        self.lemmas: Sequence[General] = tuple(known)
        self.origins = Origins(self.signs.origins)
        self._attempts: dict[Task, Attempt] = {}
        self._domains: dict[tuple[tuple[Link, ...], frozenset[str]], list[Case]] = {}
        self.cuts = 0  # the turns that ran out of steps

    def attempt(self, task: Task) -> Attempt:
        if task not in self._attempts:
            self._attempts[task] = Attempt(task, self)
        return self._attempts[task]

    def cases(self, task: Task) -> list[Case]:
        return self.domain(task.hypotheses, frozenset(task.variables))

    def domain(self, hypotheses: tuple[Link, ...], names: frozenset[str]) -> list[Case]:
        if (hypotheses, names) not in self._domains:
            self._domains[hypotheses, names] = domain(Case(self.signs.everywhere, names), hypotheses)
        return self._domains[hypotheses, names]

    def plausible(self, task: Task) -> bool:
        return not (self._guided and self.attempt(task).goals.seem_false())

    def evident(self, task: Task) -> bool:
        return self.attempt(task).directly(1)

    @contextlib.contextmanager
    def limited(self, steps: float) -> Iterator[None]:
        """The block is left when it has used these steps, or its formulas grow too large."""
        whole = self.signs.budget
        self.signs.budget = whole.part(at_most=steps)
        try:
            yield
        except OutOfBudget:
            self.cuts += 1
        except Obstacle:
            pass
        finally:
            self.signs.budget = whole
        whole.spend(0)

    def turns(self, task: Task, depth: int = MAX_DEPTH) -> Iterator[bool]:
        """After each turn, whether the task is proved. It ends when there is nothing more to try."""
        steps, cuts = float(_FIRST_TURN), -1
        while cuts != self.cuts:
            cuts = self.cuts
            yield self.attempt(task).turn(steps, depth)
            steps *= _GROWTH

    def proof(self, task: Task) -> Proof:
        """Of a task that is proved. Writing it down is not charged to the budget."""
        whole, self.signs.budget = self.signs.budget, Budget(math.inf)
        try:
            return self.attempt(task).proof()
        finally:
            self.signs.budget = whole
