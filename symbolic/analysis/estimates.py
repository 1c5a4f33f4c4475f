"""Inequalities about a term that has no closed form: a bound on it, or a point that an optimum must beat."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

from pacverify.core.errors import FormulaError
from pacverify.formulas.tree import (
    Binary,
    Binder,
    Call,
    Constant,
    Expr,
    Link,
    Name,
    Unknown,
    children,
    free_names,
    walk,
)
from pacverify.numeric.binders.work import allowance
from pacverify.numeric.certified.intervals import Value, bounds, infinite, sign
from pacverify.numeric.certified.program import Program
from pacverify.symbolic.algebra.signs import MEANINGS
from pacverify.symbolic.algebra.solving import solve
from pacverify.symbolic.analysis.building import (
    Unproved,
    at,
    formula,
    function_of,
    got,
    infinity,
    is_ranged,
    mentions,
    need,
    number,
    outer_terms,
    over,
    plus,
    relation,
    rewritten,
    summands,
    without_cases,
)
from pacverify.symbolic.analysis.closed_forms.limits import differentiated, finite_limit
from pacverify.symbolic.analysis.closed_forms.optima import OPTIMA, Landscape
from pacverify.symbolic.analysis.closed_forms.primitives import antiderivative
from pacverify.symbolic.analysis.closed_forms.sketches import Sketch
from pacverify.symbolic.analysis.closed_forms.values import value_of
from pacverify.symbolic.analysis.laws import instances
from pacverify.symbolic.analysis.standard import BOUNDS
from pacverify.symbolic.proof.reasoning import Reasoner
from pacverify.symbolic.proof.rules import AnalysisRule, ScalarRule
from pacverify.symbolic.proof.tree import Proof

_OPERATIONS = 200_000  # for one certified value
_BITS = 64


def certified(node: Expr) -> Value:
    """The finite value of a formula with no variable."""
    if free_names(node) or any(isinstance(part, Unknown) for part in walk(node)):
        raise Unproved
    try:
        with allowance(_OPERATIONS):
            value = Program(node).run({}, _BITS)
    except FormulaError:
        raise Unproved from None
    if infinite(value):
        raise Unproved
    return value


def by_enclosure(goal: Link) -> Proof:
    if sign(certified(Binary("-", goal.left, goal.right))) not in MEANINGS[goal.relation]:
        raise Unproved
    return Proof(AnalysisRule.BY_ENCLOSURE, goal)


def enclosure(term: Expr) -> Iterator[Proof]:
    """An exact value, or two bounds."""
    value = without_cases(certified, term)
    low, high = bounds(value) if value is not None else (None, None)
    if isinstance(low, Fraction) and isinstance(high, Fraction):
        links = [Link(term, ">=", number(low)), Link(term, "<=", number(high))]
        for link in [Link(term, "=", number(low))] if low == high else links:
            yield Proof(AnalysisRule.BY_ENCLOSURE, link)


def by_a_bound(goal: Link, reasoner: Reasoner) -> Proof:
    """The goal for any number that obeys one bound on a term; an equation needs a bound on each side."""
    if goal.relation == "=":
        if not any(is_ranged(node, *OPTIMA) for node in outer_terms(goal)):
            raise Unproved
        halves = [goal._replace(relation=side) for side in ("<=", ">=")]
        proofs = [without_cases(by_a_bound, half, reasoner) or got(reasoner.prove(half)) for half in halves]
        return Proof(AnalysisRule.BOTH_WAYS, goal, tuple(proofs))
    for term in outer_terms(goal):
        if isinstance(term, Binder | Call):
            for bound in _bounds(term, goal, reasoner):
                if proof := without_cases(_using, goal, bound, reasoner):
                    return proof
    raise Unproved


def _using(goal: Link, bound: Proof, reasoner: Reasoner) -> Proof:
    term, (inner, v) = bound.conclusion.left, reasoner.fresh("v")
    known = [bound]
    if positive := reasoner.quickly(Link(term, ">", number(0))) or reasoner.quickly(
        Link(term, ">=", number(0))
    ):
        known.append(positive.silenced())
    links = tuple(proof.conclusion._replace(left=v) for proof in known)
    general = got(inner.assuming(*links).quickly(rewritten(goal, term, v)))
    case = Proof(ScalarRule.CASE, general.conclusion, (general,), hypotheses=links)
    return Proof(AnalysisRule.WITH_BOUND, goal, (*known, case), {"name": v, "term": term})


def _bounds(term: Binder | Call, goal: Link, reasoner: Reasoner) -> Iterator[Proof]:
    cited = [
        replace(p, conclusion=p.conclusion._replace(left=term)) for p in instances(BOUNDS, term, reasoner)
    ]
    # The likeliest come first: one that the goal spells out, and then the shortest.
    yield from sorted(cited, key=lambda p: (p.conclusion.right not in goal.nodes, len(p.conclusion.nodes)))
    if isinstance(term, Binder) and is_ranged(term, "sum"):
        yield from filter(None, [without_cases(_partial_sum, term, reasoner)])
        yield from without_cases(against_an_integral, term, reasoner) or ()
    elif isinstance(term, Binder) and is_ranged(term, *OPTIMA):
        yield from _witnesses(term, goal, reasoner)


def _known(term: Binder, reasoner: Reasoner) -> Proof:
    value = value_of(term, reasoner)
    return got(value if isinstance(value, Proof) else None)


def _partial_sum(term: Binder, reasoner: Reasoner) -> Proof:
    if infinity(term.arguments[1]):
        raise Unproved
    endless = over(term, term.arguments[0], Constant("oo"))
    inner, _, body = reasoner.inside(endless)
    positive = inner.quickly(Link(body, ">", number(0)))
    premises = (positive or need(inner, "f >= 0", f=body), whole := _known(endless, reasoner))
    return Proof(
        AnalysisRule.PARTIAL_SUM, Link(term, "<" if positive else "<=", whole.conclusion.right), premises
    )


def against_an_integral(term: Binder, reasoner: Reasoner) -> list[Proof]:
    """A falling f has ∫ f + f(b) ≤ Σ f ≤ f(a) + ∫ f over [a, b]. For a rising f the two change places."""
    low, high = term.arguments
    if not (reasoner.is_integer(low) and (infinity(high) > 0 or reasoner.is_integer(high))):
        raise Unproved
    inner, x = reasoner.fresh(term.variable)
    inner, body = inner.assuming(Link(x, ">=", low)), term.at(x)
    derivative = differentiated(inner, body, x)
    falling = inner.quickly(relation("d <= 0", d=derivative.conclusion.right))
    premises = [derivative, falling or need(inner, "d >= 0", d=derivative.conclusion.right)]
    above, below = ("<=", ">=") if falling else (">=", "<=")

    primitive = antiderivative(Sketch(inner, x), body, x)
    premises.append(differentiated(inner, primitive, x, body))
    if infinity(high):
        premises.append(finite_limit(reasoner, inner, primitive, x, high, -1))
        last = beyond = premises[-1].conclusion.right
    else:
        premises.append(need(reasoner, "b >= a", a=low, b=high))
        last, beyond = at(primitive, x, high), at(primitive, x, plus(high, 1))
    parts = {"s": term, "f": term.at(low), "A": at(primitive, x, low), "B": last, "C": beyond}
    links = [relation(f"s {above} f + B - A", **parts), relation(f"s {below} C - A", **parts)]
    if not infinity(high):
        links.append(relation(f"s {below} g + B - A", g=term.at(high), **parts))
    tidy = (link._replace(right=reasoner.simplified(link.right)) for link in links)
    return [Proof(AnalysisRule.BY_AN_INTEGRAL, link, tuple(premises)) for link in tidy]


def _witnesses(term: Binder, goal: Link, reasoner: Reasoner) -> Iterator[Proof]:
    if (land := without_cases(Landscape, term, reasoner)) is None:
        return
    for point in dict.fromkeys(without_cases(lambda: list(_likely_points(land, goal))) or ()):
        if inside := without_cases(land.holds, point):
            conclusion = land.worse(term, term.at(point), -1)
            yield Proof(
                AnalysisRule.WITNESS, conclusion, inside, {"point": Link(Name(term.variable), "=", point)}
            )
    for place in (0, 1):
        if (limit := without_cases(land.limit, place)) and not infinity(limit.conclusion.right):
            conclusion = land.worse(term, limit.conclusion.right, -1)
            yield Proof(AnalysisRule.WITNESS, conclusion, (*land.premises, limit), {"point": "the limit"})


def _likely_points(land: Landscape, goal: Link) -> Iterator[Expr]:
    """Those that the goal hints at, where the body turns, where two of its parts balance, and plain ones."""
    term, sketch, x = land.term, land.sketch, land.x
    for node in goal.nodes:
        if function_of(node) in ("kl_inverse", "catoni_bound") and term.variable not in free_names(
            point := Call("optimal_temperature", children(node)[:2])
        ):
            yield point
    yield from land.turning_points()
    parts = [sketch.term(part) for part in summands(land.body) if mentions(part, x)]
    for first, second in combinations(filter(sketch.is_plain, parts), 2):
        for gap in (first - second, first.derivative(x.name) + second.derivative(x.name)):
            if root := without_cases(solve, gap, x.name, sketch):
                yield sketch.tree(root.value)
    yield from (Name(name) for name in goal.variables)
    yield from (number(1), number(0), formula("1/2"))
    if not any(map(infinity, term.arguments)):
        yield formula("(a + b)/2", a=term.arguments[0], b=term.arguments[1])
