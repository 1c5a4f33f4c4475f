"""What the prover for statements that are not scalar asks of this package."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from pacverify.formulas.tree import Binder, Expr, Link, free_names
from pacverify.symbolic.analysis import integers
from pacverify.symbolic.analysis.building import (
    Unproved,
    function_of,
    got,
    is_ranged,
    outer_terms,
    rewritten,
    without_cases,
)
from pacverify.symbolic.analysis.closed_forms.optima import OPTIMA
from pacverify.symbolic.analysis.closed_forms.values import in_each_case, value_of
from pacverify.symbolic.analysis.estimates import by_a_bound, by_enclosure, enclosure
from pacverify.symbolic.analysis.finiteness import finite
from pacverify.symbolic.analysis.laws import laws, spellings
from pacverify.symbolic.analysis.ranges import aligned, from_values, with_values
from pacverify.symbolic.proof.reasoning import Reasoner
from pacverify.symbolic.proof.tree import Proof

_KINDS = ("sum", "prod", "integral", *OPTIMA)


def defined(node: Expr, reasoner: Reasoner) -> Proof | None:
    """That a binder with two ends, whose body is defined in its range, is a finite number."""
    return (
        without_cases(finite, node, reasoner)
        if isinstance(node, Binder) and is_ranged(node, *_KINDS)
        else None
    )


def facts(term: Expr, reasoner: Reasoner) -> Iterator[tuple[Link, Proof]]:
    """True relations about one defined term. An equation comes first, if there is one."""
    proofs = _facts(term, reasoner)
    while proof := without_cases(lambda: next(proofs, None)):
        yield proof.conclusion, proof


def _facts(term: Expr, reasoner: Reasoner) -> Iterator[Proof]:
    if not isinstance(term, Binder):
        if function_of(term) in ("floor", "ceil", "factorial", "binomial", "xi"):
            yield from (proof for proof in enclosure(term) if proof.conclusion.relation == "=")
        yield from laws(term, reasoner)
    elif is_ranged(term, *_KINDS) and isinstance(value := value_of(term, reasoner), Proof):
        yield value
    if not free_names(term):
        yield from enclosure(term)


def methods(goal: Link, reasoner: Reasoner) -> Proof | None:
    """A proof of a whole goal, both of whose sides are defined."""
    names = integers.whole_names(goal, reasoner)
    tries: list[Callable[[], Proof]] = [
        partial(by_enclosure, goal),
        *(
            partial(method, goal, reasoner)
            for method in (_by_values, _by_spelling, integers.by_the_gap, aligned, by_a_bound)
        ),
        *(
            partial(integers.by_induction, goal, n, reasoner)
            for n in names
            if integers.invites_induction(goal, n)
        ),
        *(partial(integers.by_small_cases, goal, n, reasoner) for n in names),
        partial(integers.by_sides, goal, reasoner),
    ]
    return next(filter(None, map(without_cases, tries)), None)


def _by_spelling(goal: Link, reasoner: Reasoner) -> Proof:
    equations = got(spellings(goal, reasoner) or None)
    return from_values(goal, equations, got(reasoner.quickly(with_values(goal, equations))))


def _by_values(goal: Link, reasoner: Reasoner) -> Proof:
    """The goal with a term's value put in, in each case if that depends on the case."""

    def finish(value: Proof, inner: Reasoner) -> Proof:
        return from_values(goal, [value], got(inner.prove(rewritten(goal, term, value.conclusion.right))))

    for term in outer_terms(goal):
        cases = value_of(term, reasoner) if isinstance(term, Binder) and is_ranged(term, *_KINDS) else None
        if cases is not None:
            return in_each_case(cases, reasoner, goal, finish)
    raise Unproved
