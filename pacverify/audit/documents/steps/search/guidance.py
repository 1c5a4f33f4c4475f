"""Which premises would make a step true, going by trials. The prover, slow to fail, gets only those."""

from __future__ import annotations

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from pacverify.audit.documents.steps.reading.problems import Posed, Premise
from pacverify.audit.documents.steps.search.trials import POINTS, FloatTrial, compares, mark
from pacverify.formulas.tree import Binder, Call, Expr, Link, Name, Number, Unknown, free_names, walk
from pacverify.symbolic.claims.statement import General

_TRIALS, _SEEDS = 8, 24
_MAX_PLANS = 14
_SLACK = (0.0, 0.3, 0.02, 0.7)  # by which a premise that is an inequality is taken to hold, in turn

_Use = tuple[Premise, bool]  # true where its left side is put aside for its right


@dataclass(eq=False)
class Plan:
    """Definitions to write out, and relations by which to put one side for the other."""

    definitions: dict[str, list[General]]
    uses: tuple[_Use, ...] = ()
    swaps: dict[int, dict[float, float]] = field(default_factory=dict)  # for each trial


class Scout:
    def __init__(self, posed: Posed, hints: frozenset[str]) -> None:
        self.posed = posed
        self.ranges = [one for one in posed.premises if _is_range(one)]
        self._defining = [one for one in posed.premises if one.defines and _head(one)]
        self._relations = [
            one for one in posed.premises if one not in self.ranges and one.fact.link.relation != "!="
        ]
        shapes = {name: shape for shape, _, name in (hint.partition(":") for hint in sorted(hints)) if name}
        nodes = [
            node for link in (posed.goal, *(one.fact.link for one in posed.premises)) for node in link.nodes
        ]
        sums = (node for node in nodes if isinstance(node, Binder) and node.kind in ("sum", "prod"))
        self.counts = posed.integers.union(
            *(free_names(end) for node in sums if node.arguments[1:] for end in node.arguments)
        )
        self._names = sorted({node.name for node in nodes if isinstance(node, Name)})
        trials = (self._trial(seed, shapes) for seed in range(_SEEDS))
        self.trials = list(itertools.islice(filter(self._gives_values, trials), _TRIALS))

    def _trial(self, seed: int, shapes: dict[str, str]) -> FloatTrial:
        """With the names in their stated ranges, as far as a few guesses find that."""
        trial = FloatTrial(seed, shapes)
        for name in self._names:
            draw = trial.draw(name)
            is_large = seed % 2 == 1 and not is_usually_small(name) and trial.draw(f"large {name}") < 0.6
            trial.names[name] = (
                2 + int(2 * draw) if name in self.counts else 1 + 3 * draw if is_large else draw
            )
        for link in (one.fact.link for one in self.ranges if not one.fact.variables):
            names = [side.name for side in link[::2] if isinstance(side, Name)]
            for scale in (1, 0.4, 4, 12, -1) if names else ():
                with suppress(ArithmeticError):
                    if compares(trial.value(link.left), link.relation, trial.value(link.right)):
                        break
                value = scale * (1 + trial.draw(names[0])) / 2
                trial.names[names[0]] = round(value) if names[0] in self.counts else value
        return trial

    def _gives_values(self, trial: FloatTrial) -> bool:
        try:
            for side in self.posed.goal[::2]:
                trial.value(side)
        except ArithmeticError:
            return False
        return True

    def holds(self, link: Link, plan: Plan) -> bool | None:
        """Whether it holds in every trial. None if too few give it a value."""
        count = 0
        for number, trial in enumerate(self.trials):
            try:
                self._enter(number, plan)
                if not compares(
                    trial.value(link.left),
                    link.relation + "=" * (link.relation in "<>" and bool(plan.uses)),
                    trial.value(link.right),
                ):
                    return False
                count += 1
            except ArithmeticError:
                if number > 2 + 3 * count:
                    return None
        return True if count > 1 else None

    def fails_by_definition(self, link: Link) -> bool:
        """Whether it speaks of a defined quantity, and fails in a trial once that is written out."""
        plan = Plan(_by_head(self._defining))
        return bool(self.premises(plan, link)) and self.holds(link, plan) is False

    def is_tight(self, link: Link, plan: Plan) -> bool:
        """Whether the two sides are equal where the premises have no slack, and not as two indicators are."""
        for number in range(0, len(self.trials), len(_SLACK)):
            with suppress(ArithmeticError):
                trial = self._enter(number, plan)
                left, right = map(trial.value, link[::2])
                return left not in (0, 1) and compares(left, "=", right)
        return False

    def slack(self, link: Link, plan: Plan) -> float:
        """The least gap between the two sides in any trial, as a share of their size."""
        gaps = [1.0]
        for number in range(len(self.trials)):
            with suppress(ArithmeticError):
                left, right = map(self._enter(number, plan).value, link[::2])
                gaps.append(abs(left - right) / (abs(left) + abs(right)))
        return round(min(gaps), 6)

    def _enter(self, number: int, plan: Plan) -> FloatTrial:
        trial = self.trials[number]
        trial.definitions = plan.definitions
        if number not in plan.swaps:
            swaps: dict[float, float] = {}
            for premise, forward in reversed(plan.uses):
                trial.swaps = dict(swaps)
                swaps |= self._swaps(trial, premise.fact, forward, _SLACK[number % len(_SLACK)])
            plan.swaps[number] = swaps
        trial.swaps = plan.swaps[number]
        return trial

    def _swaps(self, trial: FloatTrial, fact: General, forward: bool, slack: float) -> dict[float, float]:
        old, new = fact.link[::2] if forward else fact.link[::-2]
        is_below = fact.link.relation[0] == ("<" if forward else ">")
        slack *= fact.link.relation != "="
        options = [
            (*POINTS, 1, 2, 3, trial.names.get(name, 0))[: 6 if len(fact.variables) < 3 else 2]
            for name in fact.variables[:4]
        ]
        swaps = {}
        for values in itertools.product(*options):
            bound = dict(zip(fact.variables, values, strict=False))
            with suppress(ArithmeticError):
                key, value = mark(trial.value(old, bound)), trial.value(new, bound)
                if key not in (0, 1):
                    swaps[key] = value + slack * (abs(value) or 1) * (-1 if is_below else 1)
        return swaps

    def plans(self) -> Iterator[Plan]:
        """The simplest first."""
        return itertools.islice(self._plans(), _MAX_PLANS if self.trials else 0)

    def promising(self, goal: Link) -> Iterator[Plan]:
        """Those under which it holds. An inequality may hold by luck, so a tight one comes first."""
        loose = []
        for plan in self.plans():
            if not self.holds(goal, plan):
                continue
            if self.is_tight(goal, plan) or not (plan.uses or plan.definitions):
                yield plan
            else:
                loose.append(plan)
        yield from loose

    def _plans(self) -> Iterator[Plan]:
        bases = [Plan({})]
        yield bases[0]
        # A symbol that both sides have as often was not written out in this step.
        left, right = (Counter(map(_name, walk(side))) for side in self.posed.goal[::2])
        changed = [one for one in self._defining if left[_head(one)] != right[_head(one)]]
        if 0 < len(changed) < len(self._defining):
            yield Plan(_by_head(changed))
        if self.premises(written_out := Plan(_by_head(self._defining)), self.posed.goal):
            bases.append(written_out)
            yield written_out
            for heads in written_out.definitions.values():
                for other in heads[1:3]:
                    yield Plan(_by_head(sorted(self._defining, key=lambda one: one.fact is not other)))
        singles = []
        for base in bases:
            for plan in self._extended(base):
                singles.append(plan)
                yield plan
        for single in singles:
            yield from self._extended(single)

    def _extended(self, plan: Plan) -> Iterator[Plan]:
        """The plan with one more relation, of which a side is a part of the goal."""
        trial = self._enter(0, plan)
        trial.seen = set()
        self._gives_values(trial)
        seen, taken = trial.seen, [premise for premise, _ in plan.uses]
        trial.seen = set()
        for premise in self._relations:
            if premise in taken or (plan.definitions and premise in self._defining):
                continue
            for forward in (True, False):
                trial = self._enter(0, plan)
                trial.swaps = {}
                if not seen.isdisjoint(self._swaps(trial, premise.fact, forward, 0)):
                    yield Plan(plan.definitions, (*plan.uses, (premise, forward)))

    def premises(self, plan: Plan, goal: Link) -> list[Premise]:
        """Those that the plan makes use of."""
        unfolded: dict[int, General] = {}
        for number in range(min(2, len(self.trials))):
            plan.swaps.pop(number, None)
            self.trials[number].unfolded = unfolded
            with suppress(ArithmeticError):
                trial = self._enter(number, plan)
                for side in goal[::2]:
                    trial.value(side)
            self.trials[number].unfolded = {}
        return [one for one in self._defining if id(one.fact) in unfolded] + [
            premise for premise, _ in plan.uses
        ]

    def with_ranges(self, premises: list[Premise], goal: Link) -> list[Premise]:
        links = [goal, *(link for one in premises for link in (one.fact.link, *one.fact.guards))]
        named = {node.name for link in links for node in link.nodes if isinstance(node, Name | Unknown)}
        fitting = (
            one
            for one in self.ranges
            if {node.name for node in one.fact.link.nodes if isinstance(node, Name | Unknown)}
            - set(one.fact.variables)
            <= named
        )
        return [*premises, *fitting]


def is_usually_small(name: str) -> bool:
    return name.startswith(("epsilon", "delta"))


def _head(premise: Premise) -> str:
    return _name(premise.fact.link.left)


def _name(head: Expr) -> str:
    return head.function if isinstance(head, Call) else head.name if isinstance(head, Name | Unknown) else ""


def _by_head(definitions: list[Premise]) -> dict[str, list[General]]:
    found = defaultdict(list)
    for one in definitions:
        found[_head(one)].append(one.fact)
    return dict(found)


def _is_range(premise: Premise) -> bool:
    """A plain name against a number or a name, or a function's value against 0 or 1."""
    left, relation, right = premise.fact.link
    if relation == "=":
        return False
    if isinstance(left, Unknown) or isinstance(right, Unknown):
        return premise.is_granted and any(
            isinstance(side, Number) and side.value in (0, 1) for side in (left, right)
        )
    return (
        all(isinstance(side, Name) or not free_names(side) for side in (left, right))
        and len(premise.fact.link.nodes) < 6
    )
