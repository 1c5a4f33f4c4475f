"""The exact probability that a certificate fails, on a small finite class.

A certificate fails on a sample if some posterior's true risk exceeds its bound. Every sample is listed, with
its exact probability, and the posteriors are covered by ever smaller simplices. A certificate never falls as
the empirical risk or the KL grows, so its value at a simplex's least risk and least KL bounds it there.
"""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from pacverify.formulas.plain import parse_formula
from pacverify.numeric.certified.intervals import bounds
from pacverify.numeric.certified.program import Program

Vector = tuple[Fraction, ...]

_BITS = 64
_SIMPLICES = 100  # for one sample, after which it counts as a possible failure
# KL(ρ‖π) is the sum of this over the predictors. It is convex in x, and least, 0, at x = p.
_KL_TERM = Program(parse_formula("x*log(x/p) - x + p"))


@dataclass(frozen=True)
class Problem:
    """Outcomes with their chances, and for each predictor a prior mass and a loss at each outcome."""

    name: str
    chances: Vector
    prior: Vector
    losses: tuple[Vector, ...]
    n: int
    delta: Fraction

    def samples(self) -> dict[Vector, Fraction]:
        """Each possible vector of empirical risks, with its probability."""
        chances: dict[Vector, Fraction] = {}
        outcomes = range(len(self.chances))
        for sample in itertools.combinations_with_replacement(outcomes, self.n):
            orders = math.factorial(self.n) // math.prod(map(math.factorial, Counter(sample).values()))
            chance = orders * math.prod(self.chances[outcome] for outcome in sample)
            risks = tuple(Fraction(sum(loss[z] for z in sample), self.n) for loss in self.losses)
            chances[risks] = chances.get(risks, Fraction(0)) + chance
        return chances


def failure_probability(formula: str, problem: Problem) -> tuple[Fraction, Fraction]:
    """Bounds on the probability that `formula`, over risk, kl, n and delta, fails for some posterior."""
    program = Program(parse_formula(formula))
    true_risks = tuple(_dot(problem.chances, loss) for loss in problem.losses)
    size = len(problem.prior)
    corners = tuple(tuple(Fraction(i == j) for j in range(size)) for i in range(size))

    @cache
    def bound(risk: Fraction, kl: Fraction) -> tuple[Fraction | float, Fraction | float]:
        return bounds(program.run({"risk": risk, "kl": kl, "n": problem.n, "delta": problem.delta}, _BITS))

    def fails(risks: Vector) -> bool | None:
        pending = [corners]
        for simplex in itertools.islice(pending, _SIMPLICES):
            least = bound(min(_dot(v, risks) for v in simplex), _least_kl(simplex, problem.prior))[0]
            if max(_dot(v, true_risks) for v in simplex) <= least:
                continue
            for v in simplex:
                if _dot(v, true_risks) > bound(_dot(v, risks), _kl(v, problem.prior)[1])[1]:
                    return True
            pending.extend(_halves(simplex))
        return None if len(pending) > _SIMPLICES else False

    certain = possible = Fraction(0)
    for risks, chance in _samples(problem).items():
        outcome = fails(risks)
        certain += chance * (outcome is True)
        possible += chance * (outcome is not False)
    return certain, possible


_samples = cache(Problem.samples)


def _dot(left: Vector, right: Vector) -> Fraction:
    return sum((a * b for a, b in zip(left, right, strict=True)), Fraction(0))


@cache
def _kl(masses: Vector, prior: Vector) -> tuple[Fraction, Fraction]:
    terms = [
        bounds(_KL_TERM.run({"x": x, "p": p}, _BITS)) if x else (p, p)
        for x, p in zip(masses, prior, strict=True)
    ]
    low, high = (sum(map(Fraction, ends), Fraction(0)) for ends in zip(*terms, strict=True))
    return max(low, Fraction(0)), high


@cache
def _least_kl(simplex: Sequence[Vector], prior: Vector) -> Fraction:
    """A lower bound: each term at the point of its own range that is nearest to the prior."""
    ranges = zip(zip(*simplex, strict=True), prior, strict=True)
    return _kl(tuple(min(max(mass, min(span)), max(span)) for span, mass in ranges), prior)[0]


def kl_range(simplex: tuple[Vector, ...], prior: Vector) -> tuple[Fraction, Fraction]:
    """The KL is convex, so it is greatest at a vertex."""
    return _least_kl(simplex, prior), max(_kl(vertex, prior)[1] for vertex in simplex)


@cache
def _halves(simplex: tuple[Vector, ...]) -> list[tuple[Vector, ...]]:
    """The simplex, cut through the middle of its longest edge. A point stays as it is."""
    if len(simplex) == 1:
        return [simplex]
    edge = max(itertools.combinations(simplex, 2), key=lambda ends: math.dist(*ends))
    middle = tuple((a + b) / 2 for a, b in zip(*edge, strict=True))
    return [tuple(middle if vertex == end else vertex for vertex in simplex) for end in edge]
