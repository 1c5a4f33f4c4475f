"""The bounds for test sets, variances, votes and populations, checked exactly on one or two predictors.

Samples are taken from the likeliest down, each with its exact probability, until those on which the bound
holds for every posterior have probability 1 − δ. A posterior is the weight ρ of the first predictor, and
ever shorter ranges of ρ cover them all. The bound is enclosed over each range, so it need not be monotone.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from pacverify.core.findings import Finding, Step, Verdict
from pacverify.formulas.plain import parse_formula
from pacverify.numeric.certified.intervals import UnsureError, between, bounds
from pacverify.numeric.certified.program import Program
from pacverify.proofs.argument import Section, run_alone
from pacverify.proofs.enumeration import kl_range

HALF = Fraction(1, 2)
_BITS = 48
_RANGES = 60  # for one sample, after which it counts as a possible failure
RationalRange = tuple[Fraction, Fraction]


class SampleOutcome(NamedTuple):
    chance: Fraction
    losses: tuple[Fraction, Fraction]
    earlier: Fraction  # the loss of a predictor drawn from the prior, for Recursive PAC-Bayes


@dataclass(frozen=True)
class Experiment:
    """The prior is uniform. With a `population`, the points are drawn from it without replacement."""

    name: str
    outcomes: tuple[SampleOutcome, ...]
    n: int
    delta: Fraction
    population: int = 0

    @staticmethod
    def of(name: str, outcomes: str, n: int, delta: str, population: int = 0) -> Experiment:
        """Each outcome is written as its chance, one loss or two, and any earlier loss."""
        listed = []
        for row in outcomes.split(";"):
            chance, *losses = map(Fraction, row.split())
            listed.append(SampleOutcome(chance, (losses[0], losses[:2][-1]), sum(losses[2:], Fraction(0))))
        return Experiment(name, tuple(listed), n, Fraction(delta), population)

    @property
    def single(self) -> bool:
        return all(first == second for _, (first, second), _ in self.outcomes)

    def chance(self, counts: tuple[int, ...]) -> Fraction:
        pairs = list(zip(self.outcomes, counts, strict=True))
        if self.population:
            ways = math.prod(math.comb(int(each.chance * self.population), count) for each, count in pairs)
            return Fraction(ways, math.comb(self.population, self.n))
        terms = (each.chance**count / math.factorial(count) for each, count in pairs)
        return math.prod(terms, start=Fraction(math.factorial(self.n)))

    def samples(self) -> list[tuple[Fraction, tuple[int, ...]]]:
        """How often each outcome occurs, the likeliest first."""
        firsts = itertools.product(range(self.n + 1), repeat=len(self.outcomes) - 1)
        counts = ((*first, self.n - sum(first)) for first in firsts if sum(first) <= self.n)
        return sorted(((self.chance(each), each) for each in counts), reverse=True)


# The means over the sample and the posterior, as functions of one loss and the earlier one. μ and γ are ½.
_MEANS: dict[str, Callable[[Fraction, Fraction], Fraction | int]] = {
    "risk": lambda loss, _: loss,
    "second": lambda loss, _: loss * loss,
    "plus": lambda loss, _: max(loss - HALF, 0 * HALF),
    "minus": lambda loss, _: max(HALF - loss, 0 * HALF),
    "f0": lambda loss, earlier: loss - earlier / 2 >= 0,
    "f1": lambda loss, earlier: loss - earlier / 2 >= HALF,
    "f2": lambda loss, earlier: loss - earlier / 2 >= 1,
}
# Those of a vote, as functions of the weight that errs. Each is monotone on either side of ½.
_OF_THE_VOTE: dict[str, Callable[[Fraction], Fraction]] = {
    "tandem": lambda wrong: wrong * wrong,
    "disagreement": lambda wrong: 2 * wrong * (1 - wrong),
}


def _wrong(outcome: SampleOutcome, rho: Fraction) -> Fraction:
    return rho * outcome.losses[0] + (1 - rho) * outcome.losses[1]


def _statistic(
    name: str, experiment: Experiment, shares: list[Fraction], weights: RationalRange
) -> RationalRange:
    """The least and the greatest that it can be, over a range of ρ on one side of ½."""
    pairs = list(zip(shares, experiment.outcomes, strict=True))
    if name in _OF_THE_VOTE:
        terms = [
            sorted(share * _OF_THE_VOTE[name](_wrong(each, rho)) for rho in weights) for share, each in pairs
        ]
        return sum((low for low, _ in terms), 0 * HALF), sum((high for _, high in terms), 0 * HALF)

    def mean(which: str, index: int) -> Fraction:
        if which == "variance":
            return (mean("second", index) - mean("risk", index) ** 2) * experiment.n / (experiment.n - 1)
        return sum(
            (share * _MEANS[which](each.losses[index], each.earlier) for share, each in pairs), 0 * HALF
        )

    low, high = sorted(rho * mean(name, 0) + (1 - rho) * mean(name, 1) for rho in weights)
    return low, high


def _fails(program: Program, experiment: Experiment, counts: tuple[int, ...], of_vote: bool) -> bool | None:
    """Whether some posterior's risk exceeds its bound on this sample; None if that was not settled."""
    shares, chances = (
        [Fraction(count, experiment.n) for count in counts],
        [each.chance for each in experiment.outcomes],
    )
    prior_risk = _statistic("risk", experiment, chances, (HALF, HALF))[0]
    fixed: dict[str, Fraction | int] = {
        "n": experiment.n,
        "delta": experiment.delta,
        "population": experiment.population,
        "previous": prior_risk,
    }

    def bound(weights: RationalRange) -> tuple[Fraction | float, Fraction | float]:
        boxes = {"kl": kl_range(tuple((rho, 1 - rho) for rho in weights), (HALF, HALF))}
        for name in set(program.names) - {"kl", *fixed}:
            unlabelled = (
                name == "disagreement" and experiment.population
            )  # it is known on the whole population
            boxes[name] = _statistic(name, experiment, chances if unlabelled else shares, weights)
        try:
            return bounds(
                program.run({**fixed, **{k: between(*box) for k, box in boxes.items()}}, _BITS, clip=True)
            )
        except UnsureError:
            return -math.inf, math.inf

    def risk(weights: RationalRange) -> Fraction:
        """The greatest. A tie counts as an error, and has a range of its own."""
        if not of_vote:
            return _statistic("risk", experiment, chances, weights)[1]
        return sum(
            (each.chance for each in experiment.outcomes if _wrong(each, sum(weights) * HALF) >= HALF),
            0 * HALF,
        )

    pending = [(HALF, HALF)] + [(0 * HALF, HALF), (HALF, 2 * HALF)] * (not experiment.single)
    for low, high in itertools.islice(pending, _RANGES):
        if risk((low, high)) <= bound((low, high))[0]:
            continue
        middle = (low + high) / 2
        if risk((middle, middle)) > bound((middle, middle))[1]:
            return True
        pending += [(low, middle), (middle, high)]
    return None if len(pending) > _RANGES else False


def _verdicts(formula: str, experiment: Experiment, of_vote: bool) -> Iterator[tuple[Fraction, bool | None]]:
    program = Program(parse_formula(formula))
    return ((chance, _fails(program, experiment, counts, of_vote)) for chance, counts in _samples(experiment))


_samples = cache(Experiment.samples)


def covers(name: str, formula: str, experiments: tuple[Experiment, ...], of_vote: bool = False) -> Finding:
    """Whether the bound fails with probability at most δ in every experiment."""
    steps = []
    for experiment in experiments:
        setting = f"{experiment.name}, n = {experiment.n}, δ = {float(experiment.delta)}"
        held = failed = Fraction(0)
        for count, (chance, fails) in enumerate(_verdicts(formula, experiment, of_vote), 1):
            held, failed = held + chance * (fails is False), failed + chance * (fails is True)
            if failed > experiment.delta:
                message = f"{formula} fails with probability above δ for {setting}"
                return Finding(f"coverage/{name}", Verdict.REFUTED, message, witness={"problem": setting})
            if held >= 1 - experiment.delta:
                steps.append(Step(f"For {setting}, the {count} likeliest samples settle it"))
                break
        else:
            return Finding(
                f"coverage/{name}", Verdict.UNDECIDED, f"{formula} may fail too often for {setting}"
            )
    classes = f"{len(experiments)} class{'es' * (len(experiments) > 1)}"
    message = f"{formula} fails with probability at most δ on {classes}"
    return Finding(f"coverage/{name}", Verdict.CONSISTENT, message, steps=tuple(steps))


# In the first, a sample with no errors is just more likely than δ, which is where a test-set bound is sharp.
ONE = (
    Experiment.of("one predictor of risk 1/4", "1/4 1; 3/4 0", 10, "0.05"),
    Experiment.of("one predictor of risk 0.02", "1/50 1; 49/50 0", 140, "0.05"),
)
SPREAD = (*ONE, Experiment.of("two with fractional losses", "1/8 1 1/2; 1/8 0 1/4; 3/4 1/4 0", 24, "0.5"))
# At equal weights the vote ties wherever one voter errs, which makes the factors 2 and 4 sharp.
VOTERS = (
    Experiment.of("two voters, of which one errs", "1/5 1 0; 4/5 0 0", 400, "0.4"),
    Experiment.of("two voters that may both err", "1/8 1 1; 1/16 0 1; 13/16 0 0", 32, "0.6"),
)
RECURSIVE = (
    Experiment.of("two, against a draw from the prior", "1/8 1 0 1; 1/8 1 0 0; 3/4 0 0 0", 20, "0.5"),
)
DRAWN = (
    Experiment.of("one predictor on 60 points", "1/6 1; 5/6 0", 20, "0.05", 60),
    Experiment.of("two on 80 points", "1/10 1 1; 1/10 1 0; 4/5 0 0", 20, "0.6", 80),
)

BOUNDS = {
    "binomial": ("binomial_upper(n*risk, n, delta)", ONE),
    "holdout": ("holdout_kl(risk, n, delta)", ONE),
    "empirical-bernstein": ("empirical_bernstein(risk, variance, 0, 1, n, delta)", ONE),
    "dziugaite-roy": ("pac_bayes_dziugaite_roy(risk, kl, n, delta, 1)", SPREAD),
    "split-kl": ("pac_bayes_split_kl(plus, minus, 0, 1/2, 1, kl, n, delta)", SPREAD),
    "unexpected-bernstein": ("pac_bayes_unexpected_bernstein(risk, second, 1, kl, n, delta)", SPREAD[1:]),
    "pac-bayes-bernstein": (
        "pac_bayes_empirical_bernstein(risk, variance, kl, n, delta, 1.15, 1.15)",
        SPREAD[1:],
    ),
    "recursive": ("pac_bayes_recursive_step(previous, f0, f1, f2, 1/2, kl, n, 1, delta)", RECURSIVE),
    **{
        f"transductive-{kind}": (f"transductive_{kind}(risk, kl, n, population, delta)", DRAWN)
        for kind in ("exact", "kl", "sqrt")
    },
}
VOTES = {
    "first-order": ("majority_vote_first_order(risk, kl, n, delta)", VOTERS),
    "tandem": ("majority_vote_tandem(tandem, kl, n, delta)", VOTERS),
    "disagreement": ("majority_vote_disagreement(risk, disagreement, kl, n, n, delta)", VOTERS),
    "c1": ("majority_vote_c1(risk, disagreement, kl, n, n, delta)", VOTERS),
    "c2": ("majority_vote_c2(tandem, disagreement, kl, n, delta)", VOTERS[1:]),
    "cantelli": (
        "min(majority_vote_cantelli(tandem, risk, kl, n, n, delta, 1/10), "
        "majority_vote_cantelli(tandem, risk, kl, n, n, delta, -1/10))",
        VOTERS,
    ),
    "transductive-vote": (
        "transductive_majority_vote(risk, disagreement, kl, n, population, delta)",
        DRAWN[1:],
    ),
}


def check() -> list[Section]:
    findings = (
        *(covers(name, formula, experiments) for name, (formula, experiments) in BOUNDS.items()),
        *(covers(name, formula, experiments, of_vote=True) for name, (formula, experiments) in VOTES.items()),
    )
    return [
        Section(
            "cross-check",
            "On small classes, the bounds for test sets, variances, votes and populations hold too",
            findings,
        )
    ]


if __name__ == "__main__":
    run_alone(check)
