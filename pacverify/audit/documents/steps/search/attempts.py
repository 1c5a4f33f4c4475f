"""One try at proving a goal, by the general engine or as a claim about real variables."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from pacverify.audit.documents.steps.reading.problems import UNSTATED, Posed, Premise
from pacverify.audit.documents.steps.reading.unfolding import Unfolded, definitions_of
from pacverify.audit.documents.steps.search.guidance import Plan, Scout, is_usually_small
from pacverify.formulas.events import ONE, ZERO
from pacverify.formulas.random_terms import APPLY, OUTCOME
from pacverify.formulas.roles import Roles, placed
from pacverify.formulas.tree import Call, Expr, Link, Name, Relation, Unknown, free_names
from pacverify.formulas.unparse import unparse
from pacverify.symbolic.claims.statement import General
from pacverify.symbolic.probability.entailment import can_hold, entail
from pacverify.symbolic.processes.pool import JobFailed, run_apart
from pacverify.symbolic.proof.tree import Proof

_MAX_SEARCHED, _MAX_LEFT_OVER = 70, 12  # nodes
_COUNTS = frozenset([*"ijklmndtKMNT", "ell"])  # a counterexample gives these whole values, in case they count
_MAX_TRIES = 3
_SECONDS = 60  # far beyond the worker's own count of steps: it only stops one that is stuck


class Shown(NamedTuple):
    proof: Proof
    used: tuple[Premise, ...]
    rules: tuple[str, ...] = ()
    granted: tuple[Link, ...] = ()


class Tried(NamedTuple):
    shown: Shown | None = None
    leftover: Link | None = None
    point: dict[str, Expr] | None = None  # at which the goal is certified to be false
    is_robust: bool = False
    seems_true: bool = False


def by_engine(
    goal: Link, premises: Sequence[Premise], posed: Posed, hints: frozenset[str], effort: int
) -> Tried:
    """Effort 0 is tried first, since it is quick."""
    facts = [one.fact for one in premises]
    for level in range(effort + 1):
        answer = entail(goal, facts, hints=hints, effort=level, integers=posed.integers)
        if answer.proof:
            used = tuple(premises[number] for number in answer.used)
            if not _are_consistent(used, answer.granted, posed):
                # A model of "for all ρ" is hard to certify. Its case at the step's own letters may be enough.
                own = [_at_own_letters(one, goal) for one in used]
                return Tried() if own == list(used) else by_engine(goal, own, posed, hints, level)
            return Tried(Shown(answer.proof, used, answer.rules, answer.granted))
    return Tried(leftover=answer.leftover)


def _at_own_letters(premise: Premise, goal: Link) -> Premise:
    general = tuple(name for name in premise.fact.variables if name not in goal.variables)
    return premise._replace(fact=premise.fact._replace(variables=general))


def _are_consistent(used: Sequence[Premise], granted: Sequence[Link], posed: Posed) -> bool:
    """The definition of a symbol that nothing else speaks of always can hold."""
    rest, definitions = list(used), definitions_of(posed)
    for one in used:
        head = one.fact.link.left
        others = [*granted, *(other.fact.link for other in rest if other is not one)]
        named = {getattr(node, "name", "") for link in others for node in link.nodes}
        if one in definitions and isinstance(head, Name | Unknown) and head.name not in named:
            rest.remove(one)
    facts = [one.fact for one in rest]
    numbers = Roles.of(side for fact in facts for side in fact.link[::2]).numbers
    free = [name for fact in facts for name in fact.link.variables if name not in fact.variables]
    # A model is found sooner among positive numbers, and is then a model all the same.
    positive = [Link(Name(name), ">", ZERO) for name in dict.fromkeys(free) if name in numbers]
    return not facts or any(
        can_hold(facts, [*granted, *more], integers=posed.integers, goal=posed.goal)
        for more in (positive, [])
    )


def guided(scout: Scout, hints: frozenset[str]) -> Tried:
    """Try the premises of each plan under which the goal seems to hold."""
    posed, goal = scout.posed, scout.posed.goal
    plans, searched = list(islice(scout.promising(goal), _MAX_TRIES)), False
    for plan in plans:
        premises = scout.with_ranges(scout.premises(plan, goal), goal)
        searching = not searched and is_worth_a_search(goal, premises, hints)
        tried = by_engine(goal, premises, posed, hints, int(searching))
        if tried.shown or (tried := with_signs(scout, goal, plan, tried.leftover)).shown:
            return tried
        searched |= searching
    if plans and (tried := at_length(scout, goal, plans[0], hints)).shown:
        return tried
    # The trials are among positive numbers, which say nothing of which way |a + b| and |a| + |b| differ.
    has_bars = any(isinstance(node, Call) and node.function == "abs" for node in goal.nodes)
    is_blind = has_bars and goal.relation != "=" and all(_is_tie(scout, goal, plan) for plan in plans)
    seems_true = not scout.trials or (bool(plans) and not is_blind)
    # A premise may fit only after some algebra, which the trials do not see.
    own = _quantities(goal.left) | _quantities(goal.right)
    close = [
        one
        for one in posed.premises
        if one not in scout.ranges
        and set() < _quantities(one.fact.link.left) | _quantities(one.fact.link.right) <= own
    ][:2]
    if (close or not scout.trials) and not unexplained(goal, scout.with_ranges(close, goal)):
        return by_engine(goal, scout.with_ranges(close, goal), posed, hints, 0)._replace(
            seems_true=seems_true
        )
    return Tried(seems_true=seems_true)


def is_worth_a_search(goal: Link, premises: Sequence[Premise], hints: frozenset[str]) -> bool:
    """No rule relates a quantity that only one side has, and none but a named one a large formula."""
    return not unexplained(goal, premises) and _is_small(goal, premises, hints)


def _is_small(goal: Link, premises: Sequence[Premise], hints: frozenset[str]) -> bool:
    size = len(goal.nodes) + sum(len(one.fact.link.nodes) for one in premises)
    return size <= _MAX_SEARCHED * (1 + bool(hints))


def with_signs(scout: Scout, goal: Link, plan: Plan, leftover: Link | None) -> Tried:
    """a ≤ a + t follows if t is granted a sign. But t ≥ 0 does not, since that is all that it says."""
    if not leftover or goal.relation in ("=", "!=") or len(leftover.nodes) > _MAX_LEFT_OVER:
        return Tried()
    signs = _signs(scout, goal, plan, leftover, ">=" if "=" in goal.relation else ">")
    return _granting(scout, goal, plan, signs, frozenset(), 0) if signs else Tried()


def at_length(scout: Scout, goal: Link, plan: Plan, hints: frozenset[str]) -> Tried:
    """The whole search, among positive quantities. It is slow to fail, so the trials must speak for it."""
    premises = scout.premises(plan, goal)
    is_own = not (plan.uses or plan.definitions or _has_lone_quantity(goal))
    if goal.relation == "!=" or not (
        (is_own or scout.is_tight(goal, plan)) and _is_small(goal, premises, hints)
    ):
        return Tried()
    signs = _signs(scout, goal, plan, goal, ">")
    small = [one.fact.link.left for one in signs if isinstance(one.fact.link.left, Name)]
    signs += [_unstated(Link(name, "<=", ONE)) for name in small if is_usually_small(unparse(name))]
    tried = _granting(scout, goal, plan, signs, hints, 2)
    # A proof takes whatever signs are at hand, and the reader should be asked for no needless ones.
    for fewer in ([], [one for one in signs if isinstance(one.fact.link.left, Name)]):
        if tried.shown and not set(signs).isdisjoint(set(tried.shown.used) - set(fewer)):
            simpler = _granting(scout, goal, plan, fewer, hints, 2)
            tried = simpler if simpler.shown else tried
    return tried


def _is_tie(scout: Scout, goal: Link, plan: Plan) -> bool:
    return bool(scout.holds(goal._replace(relation="="), plan))


def _has_lone_quantity(goal: Link) -> bool:
    """Whether one is written only once, so that it cannot cancel."""
    names = [getattr(node, "name", "") for node in goal.nodes]
    return any(names.count(name) == 1 for name in unexplained(goal, ()))


def _signs(scout: Scout, goal: Link, plan: Plan, part: Link, sign: Relation) -> list[Premise]:
    """For the quantities in a part of the goal. None where they would settle it whichever way it pointed."""
    is_bare = (
        not all(map(_quantities, goal[::2])) and len(_quantities(goal.left) | _quantities(goal.right)) < 2
    )
    if goal.relation != "=" and (is_bare or _is_tie(scout, goal, plan)):
        return []  # among positive numbers |a + b| ≥ |a| + |b|
    nodes = (node for side in part[::2] for node, role in placed(side) if role == "number")
    fixed = set(goal.variables)
    single = (node for node in nodes if isinstance(node, Name | Unknown) and set(free_names(node)) <= fixed)
    return [_unstated(Link(node, sign, ZERO)) for node in dict.fromkeys(single)]


def _unstated(link: Link) -> Premise:
    return Premise(General((), link), UNSTATED)


def _granting(
    scout: Scout, goal: Link, plan: Plan, signs: list[Premise], hints: frozenset[str], effort: int
) -> Tried:
    """A sign is not granted against what the document says."""
    premises = scout.with_ranges(scout.premises(plan, goal), goal)
    stated = {frozenset(one.fact.link[::2]) for one in premises}
    signs = [one for one in signs if frozenset(one.fact.link[::2]) not in stated]
    shown = by_engine(goal, [*premises, *signs], scout.posed, hints, effort).shown
    against = [one for one in premises if shown and one not in shown.used]
    if shown and against and not _are_consistent([*against, *shown.used], shown.granted, scout.posed):
        return Tried()
    return Tried(shown)


def _quantities(root: Expr) -> set[str]:
    """The names and unknown functions that stand as numbers."""
    free = set(free_names(root)) - {OUTCOME}
    nodes = (node for node, role in placed(root) if role == "number")
    return {
        node.name
        for node in nodes
        if (isinstance(node, Name) and node.name in free)
        or (isinstance(node, Unknown) and node.name != APPLY)
    }


def unexplained(goal: Link, premises: Sequence[Premise]) -> list[str]:
    """The quantities that only one side has, and of which no premise speaks."""
    apart = _quantities(goal.left) ^ _quantities(goal.right)
    return sorted(apart.difference(*(_quantities(side) for one in premises for side in one.fact.link[::2])))


def as_scalar(unfolded: Unfolded, posed: Posed, *, refuting: bool = True) -> Tried:
    hypotheses = {one.fact.link: one for one in unfolded.hypotheses}
    goal = unfolded.goal
    if unfolded.is_rearrangement:
        sizes = (1, len(goal.variables))
        hypotheses = {link: one for link, one in hypotheses.items() if len(link.variables) in sizes}
    # x > 0 does not follow from granting that x is positive.
    may_grant = len(goal.variables) > 1 or all(map(free_names, goal[::2])) or goal.relation == "="
    whole = posed.integers.union(name for name in goal.variables if name.partition("_")[0] in _COUNTS)
    arguments = (goal, tuple(hypotheses), whole, may_grant, refuting)
    answer, _ = run_apart("pacverify.audit.documents.steps.search.scalars:settle", arguments, _SECONDS)
    if isinstance(answer, JobFailed):
        return Tried()
    if answer.proof is None:
        return Tried(point=answer.point, is_robust=answer.is_robust)
    used = (*unfolded.definitions, *(hypotheses[link] for link in answer.needed if link in hypotheses))
    granted = tuple(link.map(unfolded.restored) for link in answer.needed if link not in hypotheses)
    return Tried(Shown(answer.proof.map(unfolded.restored), used, (), granted))
