"""The value of an infimum or supremum over an interval: a bound, and a point or limit that reaches it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from pacverify.formulas.tree import Binder, Call, Expr, Link, Relation, children, walk
from pacverify.symbolic.algebra.solving import solve
from pacverify.symbolic.algebra.terms import ONE, Term, total
from pacverify.symbolic.analysis.building import (
    Unproved,
    at,
    attempt,
    first_of,
    function_of,
    got,
    infinity,
    interior,
    mentions,
    need,
    number,
    summands,
    supposing,
)
from pacverify.symbolic.analysis.closed_forms.integrals import order_of
from pacverify.symbolic.analysis.closed_forms.limits import continuity, differentiated, end_limit
from pacverify.symbolic.analysis.closed_forms.primitives import slope
from pacverify.symbolic.analysis.closed_forms.sketches import Sketch
from pacverify.symbolic.proof.reasoning import Reasoner
from pacverify.symbolic.proof.rules import AnalysisRule
from pacverify.symbolic.proof.tree import Proof

OPTIMA = ("inf", "sup", "minimum", "maximum")


class Landscape:
    """The body of an optimum on the inside of its interval. `direction` is 1 for an infimum, else -1."""

    def __init__(self, term: Binder, reasoner: Reasoner) -> None:
        self.term, self.outer = term, reasoner
        self.direction = 1 if term.kind in ("inf", "minimum") else -1
        self.must_attain = term.kind in ("minimum", "maximum")
        self.inner, self.x, self.body, _ = interior(reasoner, term)
        self.sketch = Sketch(self.inner, self.x)
        sign, self.premises = order_of(reasoner, *term.arguments)
        if sign <= 0:
            raise Unproved
        # A closed end adds nothing to an infimum if the body is continuous there.
        for place in filter(self.is_closed, (0, 1)):
            self.premises += continuity(self.body, self.x, (reasoner, term.arguments[place]))

    def is_closed(self, place: int) -> bool:
        return (self.term.mark or "()")[place] in "[]" and not infinity(self.term.arguments[place])

    def worse(self, left: Expr, right: Expr, turned: int = 1) -> Link:
        """left ≥ right for an infimum."""
        relation: Relation = ">=" if self.direction * turned > 0 else "<="
        return Link(left, relation, right)

    def limit(self, place: int) -> Proof:
        return end_limit(self.outer, self.inner, self.body, self.x, self.term.arguments[place], 1 - 2 * place)

    def holds(self, point: Expr) -> tuple[Proof, ...]:
        """That a point lies strictly inside."""
        low, high = self.term.arguments
        orders = [order_of(self.outer, low, point), order_of(self.outer, point, high)]
        if any(sign <= 0 for sign, _ in orders):
            raise Unproved
        return (*orders[0][1], *orders[1][1]) or (got(self.outer.defined(point)),)

    @cached_property
    def derivative(self) -> Proof | None:
        return attempt(differentiated, self.inner, self.body, self.x)

    def turning_points(self) -> Iterator[Expr]:
        """Proposals: roots of the derivative, and places where abs, min or max turns."""
        for term in self._equations():
            if self.sketch.is_plain(term) and (root := attempt(solve, term, self.x.name, self.sketch)):
                yield self.sketch.tree(root.value)

    def _equations(self) -> Iterator[Term]:
        sketch, x = self.sketch, self.x
        if self.derivative:
            whole = sketch.term(self.derivative.conclusion.right)
            yield whole
            # A quotient of squares is better solved through their roots than by the quadratic formula.
            parts = [sketch.term(slope(part, x)) for part in summands(self.body)]
            rising, falling = (total(p for p in parts if sketch.evident(p) == side) for side in (1, -1))
            if not (rising.is_zero or falling.is_zero) and rising + falling == whole:
                yield sketch.power(rising, ONE / 2) - sketch.power(-falling, ONE / 2)
            yield from (factor for factor, power in whole.factors()[1] if power > 0 and sketch.moves(factor))
        for node in walk(self.body):
            if function_of(node) in ("abs", "min", "max") and mentions(node, x):
                first, second = (*children(node), number(0))[:2]
                yield sketch.term(first) - sketch.term(second)


def optimum_value(term: Binder, reasoner: Reasoner) -> Proof:
    land = Landscape(term, reasoner)
    if proof := attempt(_monotone, land):
        return proof
    points: list[tuple[Expr, tuple[Proof, ...]]] = []
    for point in land.turning_points():
        if point not in [seen for seen, _ in points] and (inside := attempt(land.holds, point)):
            if proof := attempt(_stationary, land, point, inside):
                return proof
            points.append((point, inside))
    if proof := attempt(_best_of, land, points):
        return proof
    land.sketch.ask_about_doubts()
    raise Unproved


def _monotone(land: Landscape) -> Proof:
    derivative = got(land.derivative)
    for place in (0, 1):
        if rising := land.inner.quickly(land.worse(derivative.conclusion.right, number(0), 1 - 2 * place)):
            limit = land.limit(place)
            if not infinity(value := limit.conclusion.right) and (
                land.is_closed(place) or not land.must_attain
            ):
                premises = (*land.premises, derivative, rising, limit)
                return Proof(AnalysisRule.MONOTONE_OPTIMUM, Link(land.term, "=", value), premises)
    raise Unproved


def _stationary(land: Landscape, point: Expr, inside: tuple[Proof, ...]) -> Proof:
    derivative, x, zero = got(land.derivative), land.x, number(0)
    first = derivative.conclusion.right

    def by_convexity() -> tuple[Proof, ...]:
        second = differentiated(land.inner, first, x)
        bent = got(land.inner.quickly(land.worse(second.conclusion.right, zero)))
        return second, bent, need(land.outer, "d = 0", d=at(first, x, point))

    def by_signs() -> tuple[Proof, ...]:
        sides = ((Link(x, "<", point), -1), (Link(x, ">", point), 1))
        return tuple(
            supposing(where, got(land.inner.assuming(where).quickly(land.worse(first, zero, side))))
            for where, side in sides
        )

    premises = (*land.premises, *inside, derivative, *first_of(by_convexity, by_signs))
    conclusion = Link(land.term, "=", at(land.body, x, point))
    return Proof(AnalysisRule.STATIONARY_OPTIMUM, conclusion, premises, {"point": Link(x, "=", point)})


def _best_of(land: Landscape, points: list[tuple[Expr, tuple[Proof, ...]]]) -> Proof:
    values = [at(land.body, land.x, point) for point, _ in points]
    premises = [*land.premises, *(proof for _, inside in points for proof in inside)]
    for place in (0, 1):
        limit = attempt(land.limit, place) if land.is_closed(place) or not land.must_attain else None
        if limit and not infinity(limit.conclusion.right):
            values.append(limit.conclusion.right)
            premises.append(limit)
    if not values:
        raise Unproved
    best = Call("min" if land.direction > 0 else "max", tuple(values)) if values[1:] else values[0]
    bound = got(land.inner.quickly(land.worse(land.body, best)))
    return Proof(AnalysisRule.REACHED_BOUND, Link(land.term, "=", best), (*premises, bound))
