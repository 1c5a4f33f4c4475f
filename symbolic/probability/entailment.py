"""Whether one relation follows from others, in little time: the prover as the audit of a document uses it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from pacverify.formulas.tree import Binder, Chain, Expr, Link, free_names
from pacverify.symbolic.algebra.obstacles import Obstacle
from pacverify.symbolic.budget import Budget, OutOfBudget
from pacverify.symbolic.claims.statement import General, Statement
from pacverify.symbolic.probability.hypotheses.session import EFFORTS, Session
from pacverify.symbolic.probability.models.preparing import walkers
from pacverify.symbolic.probability.normal.forms import Form
from pacverify.symbolic.probability.normal.uses import is_label
from pacverify.symbolic.probability.normal.writing import comparison, number
from pacverify.symbolic.probability.search.prover import Prover
from pacverify.symbolic.probability.statements import prepared, ranged
from pacverify.symbolic.proof.rules import ProbabilityRule, ScalarRule
from pacverify.symbolic.proof.tree import Proof

_STEPS = (300, 1200, 5000)  # for each effort
_MODEL_MOVES, _MODEL_STEPS = 100, 1000
_GIVING_UP = (OutOfBudget, Obstacle, RecursionError)
_TRUE = Link(number(0), "=", number(0))


class Entailment(NamedTuple):
    """`used` numbers the premises that are cited. Without a proof, `leftover` is the goal in normal form."""

    proof: Proof | None = None
    used: tuple[int, ...] = ()
    rules: tuple[str, ...] = ()
    granted: tuple[Link, ...] = ()
    leftover: Link | None = None


def _statement(
    goal: Link, premises: Iterable[General], integers: Set[str], laws: Statement | None
) -> Statement:
    """A name at an end of a sum is an integer."""
    general = tuple(premises)
    nodes = (node for link in (goal, *(each.link for each in general)) for node in link.nodes)
    sums = (
        node
        for node in nodes
        if isinstance(node, Binder) and node.kind in ("sum", "prod") and node.arguments[1:]
    )
    whole = frozenset(integers).union(
        name for node in sums for end in node.arguments for name in free_names(end)
    )
    base = laws or Statement(Chain((goal.left, goal.right), (goal.relation,)), ())
    return prepared(replace(base, hypotheses=(), general=general, integers=whole | base.integers), goal)


def entail(
    goal: Link,
    premises: Sequence[General] = (),
    *,
    hints: Set[str] = frozenset(),
    effort: int = 1,
    integers: Set[str] = frozenset(),
    grant: bool = True,
    laws: Statement | None = None,
) -> Entailment:
    """Effort 0 uses the normal form and the premises, 1 the named rules too, and 2 the whole search.

    A hint is "convex:f", "concave:f" or "increasing:f". `laws` says which names are independent, say.
    With `grant`, what the goal needs to be defined, and the sign of a single factor, may be granted.
    """
    statement = _statement(goal, premises, integers, laws)
    leaves = {ranged(each): Proof(ScalarRule.ASSUMPTION, each.link) for each in premises}
    session = Session(statement, Budget(_STEPS[effort]), EFFORTS[effort], grant, frozenset(hints))
    leftover, link = None, statement.links[0]
    try:
        prover = Prover.start(session, leaves)
        if grant:
            prover = _with_conditions(prover, link)
        leftover = comparison(*prover.difference(link))
        proof = prover.prove(link)
    except _GIVING_UP:
        proof = None
    if proof is None:
        return Entailment(leftover=leftover)
    steps = list(proof.walk())
    cited = {id(step.conclusion) for step in steps if step.rule is ScalarRule.ASSUMPTION}
    used = tuple(place for place, each in enumerate(premises) if id(leaves[ranged(each)].conclusion) in cited)
    rules = tuple(dict.fromkeys(step.rule.label for step in steps if step.rule.cited))
    granted = tuple(dict.fromkeys(step.conclusion for step in steps if step.rule is ProbabilityRule.GRANTED))
    return Entailment(proof, used, rules, granted)


def _with_conditions(prover: Prover, link: Link) -> Prover:
    """What is granted so that the goal is defined may then be used like a premise."""
    with prover.session.noting() as used:
        prover.check(link.left)
        prover.check(link.right)
    grants = [step for proof in used for step in proof.walk() if step.rule is ProbabilityRule.GRANTED]
    return prover.granted(grants) if grants else prover


def can_hold(
    premises: Sequence[General],
    conditions: Sequence[Link] = (),
    *,
    integers: Set[str] = frozenset(),
    laws: Statement | None = None,
    goal: Link | None = None,
) -> bool:
    """Whether a model is certified. A condition holds for all values of a point that only it names."""
    free = {name for each in premises for name in each.link.variables if name not in each.variables}
    free.update(goal.variables if goal else ())
    extra = [General(tuple(_general(link, free)), link) for link in conditions]
    statement = _statement(_TRUE, [*(each._replace(label="") for each in premises), *extra], integers, laws)
    budget = Budget(_MODEL_STEPS)
    try:
        prover = Prover.start(Session(statement, budget, EFFORTS[1]))
        return any(walker.walk(_MODEL_MOVES) for walker in walkers(statement, None, prover, budget))
    except _GIVING_UP:
        return False


def _general(link: Link, free: Set[str]) -> list[str]:
    return [name for name in link.variables if name not in free and is_label(name, link[::2])]


def normal(formula: Expr, integers: Set[str] = frozenset()) -> Form | None:
    """The normal form, with whatever the formula needs to be defined granted. None if it has none."""
    statement = _statement(Link(formula, "=", formula), (), integers, None)
    try:
        prover = Prover.start(Session(statement, Budget(_STEPS[1]), EFFORTS[0], granting=True))
        return _with_conditions(prover, statement.links[0]).form(statement.links[0].left)
    except _GIVING_UP:
        return None
