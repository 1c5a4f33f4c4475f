"""A comparison with an implicit function's value, turned into one with the function that it inverts."""

from __future__ import annotations

from collections.abc import Iterator

from pacverify.formulas.tree import Call, Constant, Expr, Link, Name, Relation, walk
from pacverify.symbolic.algebra.catalogued import IMPLICIT, defining_side
from pacverify.symbolic.proof.rules import ScalarRule
from pacverify.symbolic.proof.tree import Proof
from pacverify.symbolic.search.strategies.guesses import isolated
from pacverify.symbolic.search.strategies.tasks import (
    MIRRORED,
    NOUGHT,
    UNITY,
    Helper,
    Reduction,
    Task,
    finite,
    fresh_names,
    generalised,
    hidden,
    quietly,
    supposing,
)

_INFINITY = Constant("oo")


def inversion(task: Task, helper: Helper) -> Iterator[Reduction]:
    left, relation, right = task.link
    if relation == "!=":
        return
    options = [
        (call, bound, call == side and sign)
        for side, other, sign in ((left, right, relation), (right, left, MIRRORED[relation]))
        for call in dict.fromkeys(walk(side))
        if isinstance(call, Call) and call.function in IMPLICIT and (bound := isolated(side, call, other))
    ]
    # The value with the most involved arguments is the one that is hardest to name.
    for call, bound, sign in sorted(options, key=lambda option: -sum(1 for _ in walk(option[0])))[:1]:
        assert isinstance(call, Call)
        if sign:
            yield _inverted(task, call, sign, bound)
        else:
            yield from _rearranged(task, call, bound, helper)


def _rearranged(task: Task, call: Call, bound: Expr, helper: Helper) -> Iterator[Reduction]:
    """The link follows from a bound on the value alone, whatever the implicit functions' values are."""
    calls = list(dict.fromkeys(n for n in task.link.nodes if isinstance(n, Call) and n.function in IMPLICIT))
    parts: dict[Name, Expr] = dict(zip(fresh_names("K", len(calls), task.variables), calls, strict=True))
    for sign in dict.fromkeys((task.link.relation, MIRRORED[task.link.relation])):
        known = hidden(alone := Link(call, sign, bound), parts)
        rest = task.about(hidden(task.link, parts), known)

        def conclude(proofs: list[Proof], known: Link = known) -> Proof:
            reasons = [proofs[0], *map(quietly, proofs[2:])]
            return generalised(task.link, parts, [known], reasons, quietly(proofs[1]))

        if helper.plausible(rest):
            defined = [task.about(link) for each in calls for link in finite(each)]
            yield Reduction([task.about(alone), rest, *defined], conclude)
            return


def _inverted(task: Task, call: Call, relation: Relation, bound: Expr) -> Reduction:
    """The value lies between a near and a far end, and its equation's side rises from 0 on the way."""
    risk, complexity = call.arguments
    needed = [Link(complexity, ">=", NOUGHT), Link(complexity, "<", _INFINITY)]
    if call.function == "optimal_temperature":
        near, far, needed = NOUGHT, _INFINITY, [*needed, Link(risk, ">", NOUGHT), Link(risk, "<", UNITY)]
    else:
        near, far = risk, UNITY if call.function == "kl_inverse" else NOUGHT  # type: ignore[assignment]
        needed += [Link(risk, ">=", NOUGHT), Link(risk, "<=", UNITY)]

    def outward(first: Expr, sign: Relation, second: Expr) -> Link:
        """A relation in which greater means farther."""
        return Link(first, MIRRORED[sign] if call.function == "kl_inverse_lower" else sign, second)

    relation = outward(call, relation, bound).relation
    given: list[Link] = []
    if relation == "=":
        needed += [outward(bound, ">=", near), outward(bound, "<=", far)]
    elif relation in ("<", "<="):
        needed += [outward(bound, ">=", near), *[outward(near, "<", far)] * (relation == "<")]
        given = [outward(bound, "<", far)]
    else:
        needed += [outward(bound, "<" if relation == ">" else "<=", far)]
        given = [outward(bound, ">=" if relation == ">" else ">", near)]
    main = Link(defining_side(call, bound), MIRRORED[relation], complexity)

    def conclude(proofs: list[Proof]) -> Proof:
        premises = (*map(quietly, proofs[1:]), supposing(given, proofs[0]))
        return Proof(ScalarRule.INVERSION, task.link, premises, {"call": call, "bound": bound})

    return Reduction([task.about(main, *given), *map(task.about, needed)], conclude)
