"""The float64 Gibbs posterior, against the certified one."""

import math

import numpy as np
import pytest

from pacverify import numeric
from pacverify.numeric.float64 import gibbs_posterior

RNG = np.random.default_rng(0)
CLASSES = {
    "random": (RNG.dirichlet(np.ones(30)), RNG.random(30)),
    "one predictor": ([1], [0.3]),
    "the best has no mass": ([0, 0.25, 0.75], [0, 0.4, 0.5]),
    "the best has almost no mass": ([1e-310, 0.5, 0.5], [0, 0.9, 1]),
    "nearly equal risks": ([0.5, 0.5], [0.3, 0.3 + 1e-9]),
    "equal risks": ([0.1, 0.2, 0.7], [0.3, 0.3, 0.3]),
    "a sum just off 1": ([0.5, 0.5000005], [0.1, 0.2]),
}


@pytest.mark.parametrize("eta_n", [0, 1e-12, 1e-3, 2, 700, 5e3, 1e9])
@pytest.mark.parametrize("name", CLASSES)
def test_against_the_certified_posterior(name, eta_n):
    prior, risks = (np.asarray(column, dtype=float).tolist() for column in CLASSES[name])
    got, true = gibbs_posterior(prior, risks, eta_n), numeric.gibbs_posterior(prior, risks, eta_n, digits=20)
    assert got.weights == pytest.approx([float(weight) for weight in true.weights], rel=1e-12, abs=1e-300)
    for quantity in ("log_z", "risk", "objective"):
        assert getattr(got, quantity) == pytest.approx(float(getattr(true, quantity)), rel=1e-12, abs=1e-300)
    assert got.kl == pytest.approx(float(true.kl), rel=1e-12, abs=1e-300)


def test_the_largest_eta_n_picks_the_best():
    posterior = gibbs_posterior([0.25, 0.25, 0.5], [0.1, 0.1, 0.9], 1.7e308)
    assert posterior.weights.tolist() == [0.5, 0.5, 0]
    assert (posterior.risk, posterior.kl) == pytest.approx((0.1, math.log(2)))


def test_ten_million_predictors():
    count, eta_n = 10**7, 50
    posterior = gibbs_posterior(np.broadcast_to(1 / count, count), np.arange(count) / count, eta_n)
    geometric_sum = math.expm1(-eta_n) / math.expm1(-eta_n / count)
    assert posterior.log_z == pytest.approx(math.log(geometric_sum / count), rel=1e-13)
    assert posterior.objective == pytest.approx(-posterior.log_z / eta_n, rel=1e-13)
    assert posterior.weights.sum() == pytest.approx(1, rel=1e-13)


@pytest.mark.parametrize(
    ("prior", "risks", "eta_n", "message"),
    [
        ([0.5, 0.6], [0.1, 0.2], 1, "prior must sum to 1, but sums to 1.1"),
        ([], [], 1, "prior must sum to 1"),
        ([0.5, -0.5, 1], [0.1, 0.2, 0.3], 1, r"prior\[1\] must be in \[0, 1\], but is -0.5"),
        ([0.5, 0.5], [0.1, math.nan], 1, r"risks\[1\] .* nan"),
        ([0.5, 0.5], [0.1], 1, "prior has 2 entries, but risks has 1"),
        ([[0.5, 0.5]], [0.1, 0.2], 1, r"prior .* shape \(1, 2\)"),
        ([1], [0.1], -1, "eta_n must be in"),
        ([1], [0.1], math.inf, "eta_n must be in"),
        ([1], [0.1], [1, 2], "eta_n must be one number"),
    ],
)
def test_bad_input(prior, risks, eta_n, message):
    with pytest.raises(ValueError, match=message):
        gibbs_posterior(prior, risks, eta_n)
