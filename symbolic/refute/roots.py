"""Points at which an equation holds although it cannot be solved, by the intermediate value theorem."""

from __future__ import annotations

import contextlib
import itertools
import random
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from flint import arb, fmpq

from pacverify.core.errors import FormulaError
from pacverify.formulas.tree import Binary, Expr, Link
from pacverify.numeric.certified import intervals
from pacverify.numeric.certified.intervals import Value
from pacverify.numeric.certified.precision import working_precision
from pacverify.numeric.certified.program import Program
from pacverify.symbolic.algebra import extended
from pacverify.symbolic.algebra.balls import Valuation
from pacverify.symbolic.algebra.obstacles import Obstacle, Undefined
from pacverify.symbolic.algebra.signs import MEANINGS, NULL
from pacverify.symbolic.algebra.terms import Term
from pacverify.symbolic.claims.definitions import has_calculus
from pacverify.symbolic.domain.cases import Case
from pacverify.symbolic.domain.sampling import Sampler, scattered
from pacverify.symbolic.refute import choosers

_BITS, _HALVINGS = 256, 130
_MAGNITUDES = [fmpq(2) ** k for k in (-30, -10, -6, -4, -3, -2, -1, 0, 1, 2, 3, 4, 6, 10, 30)]
_GRID = sorted({fmpq(0), *(x for m in _MAGNITUDES for x in (m, -m, 1 - m, 1 + m, m - 1))})


class RootPoint(NamedTuple):
    """Enclosures of the coordinates of a point that satisfies every hypothesis."""

    values: Mapping[str, Value]

    def enclose(self, formula: Expr) -> Value | None:
        if has_calculus(formula):
            return None
        try:
            program = Program(formula)
            return program.run({name: self.values[name] for name in program.names}, _BITS)
        except FormulaError:
            return None

    def holds(self, link: Link) -> bool | None:
        gap = self.enclose(Binary("-", link.left, link.right))
        sign = None if gap is None else intervals.sign(gap)
        return None if sign is None else sign in MEANINGS[link.relation]


def root_points(case: Case, hypotheses: Sequence[Link], count: int) -> Iterator[RootPoint]:
    """For a case in which one equation is left."""
    equations = [term for term, signs in case.region.facts.items() if signs == NULL]
    if len(equations) != 1 or case.roots or (rest := case.region.without(equations[0])) is None:
        return
    (equation,), sampler, generator = equations, Sampler(rest), random.Random(0)
    names, seen = case.names - case.values.keys(), set()
    for turn, name in itertools.product(range(count), sorted(equation.variables)):
        with working_precision(_BITS):
            start = sampler.draw(
                choosers.simple(generator, 1 + turn) if turn < 6 else scattered(generator), names
            )
            if start is None or (key := (name, *(v for n, v in start.items() if n != name))) in seen:
                continue
            seen.add(key)
            case.region.search.budget.spend(30)
            boxes: list[dict[str, fmpq | arb]] = [
                {**start, name: ball} for ball in _roots(equation, name, start)
            ]
            points = [point for box in boxes if (point := _admitted(case, equation, box))]
        yield from (p for p in points if all(_satisfies(p, link, case, equation) for link in hypotheses))


def _roots(equation: Term, name: str, others: Mapping[str, fmpq]) -> Iterator[arb]:
    """Balls that each hold a root: the term is continuous on them, and has opposite signs at their ends."""

    def sign(value: fmpq) -> int | None:
        return Valuation({**others, name: value}).sign(equation)

    known = [(value, own) for value in sorted({*_GRID, others[name]}) if (own := sign(value))]
    for (low, first), (high, last) in itertools.pairwise(known):
        if first != last:
            for _ in range(_HALVINGS):
                middle = low + (high - low) * fmpq(7, 15)  # off the centre, where a rational root may lie
                if (own := sign(middle)) is None:
                    break
                low, high = (middle, high) if own == first else (low, middle)
            ball = arb(low).union(arb(high))
            if Valuation({**others, name: ball}).ball(equation).is_finite():
                yield ball


def _admitted(case: Case, equation: Term, box: Mapping[str, fmpq | arb]) -> RootPoint | None:
    """The point with the removed variables too, if the case's other facts hold on the whole box."""
    point = Valuation(box)
    for term, signs in case.region.facts.items():
        is_exact = all(isinstance(box[name], fmpq) for name in term.variables)
        if (
            term != equation
            and point.sign(term) not in signs
            and not (is_exact and 0 in signs and point.exact(term) == 0)
        ):
            return None
    balls = {**box, **{name: point.ball(term) for name, term in case.values.items()}}
    if not all(isinstance(value, fmpq) or value.is_finite() for value in balls.values()):
        return None
    return RootPoint({n: v if isinstance(v, fmpq) else intervals.from_ball(v) for n, v in balls.items()})


def _satisfies(point: RootPoint, link: Link, case: Case, equation: Term) -> bool:
    """By enclosures; or its sides are defined, and differ by a multiple of what vanishes at the point."""
    if (holds := point.holds(link)) is not None:
        return holds
    if 0 in MEANINGS[link.relation] and point.enclose(Binary("-", link.left, link.right)) is not None:
        with contextlib.suppress(Obstacle, Undefined):
            gap = extended.difference(case.value(link.left), case.value(link.right))
            return gap.is_zero or (gap / equation).denominator == gap.denominator
    return False
