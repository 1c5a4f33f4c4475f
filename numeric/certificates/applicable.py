"""Which bounds apply to a run, and on which event each rests."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from pacverify.core.errors import InputError
from pacverify.core.printed import write_exact
from pacverify.numeric import float64
from pacverify.numeric.certificates import temperatures
from pacverify.numeric.certificates.results import Certificate, GridPoint, short
from pacverify.numeric.certificates.sample import RunSample
from pacverify.numeric.certificates.temperature_grids import TemperatureGrid

_GRID_RATIO = Fraction("1.15")  # for c1 and c2
_SPREADS = ("variance", "second", "plus")
_VOTES = ("tandem", "disagreement", "n2", "vote", "two_classes")
_CATONI = ("temperature", "grid")
# What cannot be combined, and why.
_CLASHES = (
    (
        ("holdout", "errors"),
        ("kl", "second", "plus", "population", *_VOTES, *_CATONI),
        "a test set bounds one fixed predictor",
    ),
    (("errors",), ("risk", "loss_range", "mc_samples"), "errors gives the risk of a 0–1 loss"),
    (("population",), (*_SPREADS, "tandem", "n2", *_CATONI), "the transductive bounds do not use it"),
    (("loss_range",), ("population", *_VOTES), "those bounds are for the 0–1 loss"),
    (("mc_samples",), (*_SPREADS, "tandem", "disagreement"), "only the risk is corrected for Monte Carlo"),
)


class Offer(NamedTuple):
    name: str
    event: str
    make: Callable[[RunSample], Certificate | tuple[Certificate, tuple[GridPoint, ...]]]


@dataclass(frozen=True)
class RunSetting:
    """What is known besides the inputs: the names of all that was given, and the choices fixed beforehand."""

    given: frozenset[str]
    fixed: Mapping[str, Fraction]
    grid: TemperatureGrid | None

    def __post_init__(self) -> None:
        for firsts, seconds, why in _CLASHES:
            for first, second in ((a, b) for a in firsts for b in seconds if {a, b} <= self.given):
                raise InputError(f"{second} does not go with {first}: {why}")
        if "kl" not in self.given and not self.holdout:
            raise InputError("kl is missing")
        if "disagreement" in self.given and "two_classes" not in self.given:
            raise InputError(
                "the bounds that use the disagreement hold only for two classes; say so with two_classes"
            )
        for name, users in (("n2", ("tandem", "disagreement")), ("c1", ("variance",)), ("c2", ("variance",))):
            if name in self.given and self.given.isdisjoint(users):
                raise InputError(f"{name} is used only with {' or '.join(users)}")

    @property
    def holdout(self) -> bool:
        return not self.given.isdisjoint(("holdout", "errors"))

    @property
    def has_catoni(self) -> bool:
        return not self.holdout and "population" not in self.given

    def offers(self) -> list[Offer]:
        if self.has_catoni:
            return [*self._pac_bayes(), *self._low_variance(), *self._votes()]
        return list(self._test_set() if self.holdout else self._transductive())

    def _pac_bayes(self) -> Iterator[Offer]:
        yield _plain("pac_bayes_kl", "kl")
        yield _plain("pac_bayes_quadratic", "kl")
        yield Offer("pac_bayes_lambda", "kl", temperatures.best_lambda)
        yield _plain("pac_bayes_sqrt", "kl")
        if "temperature" in self.fixed:
            yield Offer(
                "pac_bayes_catoni", "fixed", lambda run: temperatures.fixed(run, self.fixed["temperature"])
            )
        if grid := self.grid:
            yield Offer("pac_bayes_catoni_grid", "grid", lambda run: temperatures.best_on_grid(run, grid))
        yield Offer(
            "pac_bayes_catoni_geometric",
            "geometric",
            lambda run: temperatures.geometric(run, self.fixed["ratio"]),
        )

    def _low_variance(self) -> Iterator[Offer]:
        if "variance" in self.given:
            yield Offer("pac_bayes_empirical_bernstein", "variance", self._empirical_bernstein)
        if "second" in self.given:
            yield _plain("pac_bayes_unexpected_bernstein", "second")
        if "plus" in self.given:
            yield _plain("pac_bayes_split_kl", "split", mu="split")

    def _empirical_bernstein(self, run: RunSample) -> Certificate:
        variance = "variance" + f"/({write_exact(run.width**2)})" * (run.width != 1)
        ratios = {name: self.fixed.get(name, _GRID_RATIO) for name in ("c1", "c2")}
        return run.certify("pac_bayes_empirical_bernstein", "variance", ratios, variance=variance)

    def _votes(self) -> Iterator[Offer]:
        pairs = "n2" if "n2" in self.given else "n"
        if not self.given.isdisjoint(_VOTES):
            yield _plain("majority_vote_first_order", "kl")
        if "tandem" in self.given:
            yield _plain("majority_vote_tandem", "tandem", n2=pairs)
            yield Offer("majority_vote_cantelli", "cantelli", lambda run: _best_cantelli(run, pairs))
        if "disagreement" in self.given:
            yield _plain("majority_vote_disagreement", "disagreement", n2=pairs)
            yield _plain("majority_vote_c1", "c1", n2=pairs)
        if {"tandem", "disagreement"} <= self.given:
            yield _plain("majority_vote_c2", "c2", n2=pairs)

    def _test_set(self) -> Iterator[Offer]:
        # The kl bound is Chernoff's on the binomial tail, so it holds wherever the exact bound does.
        if "errors" in self.given:
            yield _plain("binomial_upper", "test", k="errors")
        yield _plain("holdout_kl", "test")
        if "variance" in self.given:
            yield _plain(
                "empirical_bernstein", "variance", mean="errors/n" if "errors" in self.given else "risk"
            )

    def _transductive(self) -> Iterator[Offer]:
        # The explicit constant is at least the exact one, so all rest on one event.
        for name in ("transductive_exact", "transductive_kl", "transductive_sqrt"):
            yield _plain(name, "draw")
        if "disagreement" in self.given:
            yield _plain("transductive_majority_vote", "draw")
        elif not self.given.isdisjoint(_VOTES):
            raise InputError(
                "the transductive bound on a vote needs the disagreement on the whole population"
            )


def _plain(name: str, event: str, **given: str) -> Offer:
    return Offer(name, event, lambda run: run.certify(name, event, None, **given))


def _best_cantelli(run: RunSample, pairs: str) -> Certificate:
    """The bound holds for every μ < ½ at once, so float64 may pick one."""
    tandem, gibbs, kl, n, n2 = (
        float(min(each, Fraction(10**300))) for each in run.upper("tandem", run.risk, run.kl, "n", pairs)
    )
    offered = np.arange(-3000, 500) / 1000
    values = float64.majority_vote_cantelli(tandem, gibbs, kl, n, n2, max(float(run.share), 1e-300), offered)
    best = Fraction(int(values.argmin()) - 3000, 1000) if values.min() < 1 else Fraction(0)
    row = run.certify("majority_vote_cantelli", "cantelli", {"best_mu": best}, n2=pairs, mu="best_mu")
    return replace(row, mu=short(best))
