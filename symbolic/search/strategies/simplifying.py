"""Simpler forms of a link: written out, with one name for a repeated part, or with logarithms taken."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from pacverify.bounds import is_certificate
from pacverify.formulas.calls import inline, requirements, written_out
from pacverify.formulas.tree import Binary, Call, Constant, Expr, Link, free_names
from pacverify.symbolic.proof.rules import ScalarRule
from pacverify.symbolic.proof.tree import Proof
from pacverify.symbolic.search.strategies.tasks import (
    NOUGHT,
    Helper,
    Reduction,
    Task,
    finite,
    fresh_names,
    generalised,
    hidden,
    quietly,
)


def certificates(task: Task, _: Helper) -> Iterator[Reduction]:
    """Write out the certificates, so that the other strategies see what they are made of."""
    calls = [
        n for n in task.link.nodes if isinstance(n, Call) and is_certificate(n.function) and written_out(n)
    ]
    if calls:
        needed = dict.fromkeys(link for call in calls for link in requirements(call))
        link = task.link.map(lambda side: inline(side, is_certificate))

        def conclude(proofs: list[Proof]) -> Proof:
            return Proof(ScalarRule.UNFOLDED, task.link, (*map(quietly, proofs[1:]), proofs[0]))

        yield Reduction([task.about(each) for each in (link, *needed)], conclude)


def logarithms(task: Task, helper: Helper) -> Iterator[Reduction]:
    """For a bound such as exp(t²/8) on a generating function."""
    exponents = [_exponent(side) for side in (task.link.left, task.link.right)]
    if any(each and len(free_names(each)) > 1 for each in exponents):
        left, right = (e or Call("log", (side,)) for e, side in zip(exponents, task.link[::2], strict=True))
        simpler = task.about(Link(left, task.link.relation, right))
        others = [side for e, side in zip(exponents, task.link[::2], strict=True) if not e]
        if all(helper.evident(task.about(Link(side, ">", NOUGHT))) for side in others) and helper.plausible(
            simpler
        ):
            yield Reduction(
                [simpler], lambda proofs: Proof(ScalarRule.LOG_OF_SIDES, task.link, tuple(proofs))
            )


def _exponent(side: Expr) -> Expr | None:
    if isinstance(side, Binary) and side.operator == "^" and side.left == Constant("e"):
        return side.right
    return side.arguments[0] if isinstance(side, Call) and side.function == "exp" else None


def common_part(task: Task, helper: Helper) -> Iterator[Reduction]:
    """For a claim in which several variables occur only through one part, such as a complexity."""
    link, (name,) = task.link, fresh_names("K", 1, task.variables)
    repeated = [node for node, count in Counter(link.nodes).items() if count > 1]
    part = min(repeated, key=lambda node: len(hidden(link, {name: node}).variables), default=None)
    if part is None or len((goal := hidden(link, {name: part})).variables) >= len(link.variables):
        return
    if link.left == link.right:  # all that is asked is that it is defined
        return
    kept = [each for each in task.hypotheses if set(each.variables) <= set(goal.variables)]
    bounds = (Link(part, ">", NOUGHT), Link(part, ">=", NOUGHT))
    bound = [each for each in bounds if helper.plausible(task.about(each))]
    bound = [each for each in bound if each.relation == ">=" or helper.evident(task.about(each))][:1]
    if bound and not helper.evident(task.about(bound[0])) and helper.plausible(Task(goal, tuple(kept))):
        bound = []
    known = [hidden(each, {name: part}) for each in bound]

    def conclude(proofs: list[Proof]) -> Proof:
        return generalised(link, {name: part}, known, [quietly(proof) for proof in proofs[1:]], proofs[0])

    main = Task(goal, (*known, *kept))
    yield Reduction([main, *map(task.about, bound + finite(part))], conclude, doubtful=[main])
