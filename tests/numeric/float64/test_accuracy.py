"""Each float64 function against its catalogue entry, through the certified evaluator."""

import itertools
import math
import random
from fractions import Fraction

import numpy as np
import pytest

from pacverify.bounds import CATALOGUE
from pacverify.formulas.plain import parse_formula
from pacverify.numeric import float64
from pacverify.numeric.certified.intervals import UnsureError, bounds
from pacverify.numeric.certified.program import Program

LEAST, MOST, BELOW_ONE, INF = 5e-324, 1.7e308, 1 - 2**-53, math.inf
RISKS = [0, LEAST, 1e-310, 1e-251, 1e-150, 1e-12, 0.1, 0.5, 0.99999, BELOW_ONE, 1]
COMPLEXITIES = [0, LEAST, 1e-310, 1e-260, 1e-151, 1e-40, 1e-16, 1e-9, 0.05, 3, 36, 700, 800, MOST, INF]
SAMPLE = [[0, LEAST, 0.1, BELOW_ONE, 1], [0, 7.5, MOST, INF], [1, 1e4, 1e30, MOST], [LEAST, 0.05, BELOW_ONE]]
EDGES = {
    "kl": [RISKS, RISKS],
    "kl_inverse": [RISKS, COMPLEXITIES],
    "kl_inverse_lower": [RISKS, COMPLEXITIES],
    "optimal_temperature": [RISKS, COMPLEXITIES],
    "catoni_bound": [RISKS, [*COMPLEXITIES[:-2], INF], [0, LEAST, 1e-310, 1e-13, 1, 800, MOST, INF]],
    "xi": [[*range(1, 200), 1000, 10**6, 10**9, 10**18]],
    "binomial_upper": [[0, 1, 29, 30], [30, 5000], [LEAST, 0.05, BELOW_ONE]],
    "binomial_lower": [[0, 1, 29, 30], [30, 5000], [LEAST, 0.05, BELOW_ONE]],
    "pac_bayes_kl": SAMPLE,
    "pac_bayes_sqrt": SAMPLE,
    "pac_bayes_quadratic": SAMPLE,
    "pac_bayes_lambda": [*SAMPLE, [LEAST, 1e-9, 1, 2 * BELOW_ONE]],
    "pac_bayes_catoni": [*SAMPLE, [LEAST, 1e-300, 1, MOST]],
    # The certified path takes n up to 1e100 here.
    "pac_bayes_catoni_geometric": [
        SAMPLE[0],
        [0, 7.5, INF],
        [1, 10, 1e4, 1e30, 1e99],
        [LEAST, BELOW_ONE],
        [1 + 2**-52, 2, 1e20],
    ],
}
# The bounds that add terms of both signs, or that are built on the lower inverse, promise less than 16 ulp.
SHARES, KLS, DELTAS = [0, LEAST, 0.3, 1], [0, 7.5, INF], [LEAST, BELOW_ONE]
SIZES, COUNTS = [2, 1e4, MOST], [1, 1e4, 1e18]
LOOSER = {
    "holdout_kl": [RISKS, *SAMPLE[2:]],
    "pac_bayes_dziugaite_roy": [SHARES, KLS, SIZES, DELTAS, [1, 400, MOST]],
    "gaussian_kl": [[0, 1e-170, -3], [LEAST, 1e-200, 1, 1 + 2**-52, 1e200], [0, 1e150], [LEAST, 1, MOST]],
    "empirical_bernstein": [[-1, 0, 0.3], [0, LEAST, 0.1, MOST], [-1, -1e300], [0.3, 1e300], SIZES, DELTAS],
    "majority_vote_first_order": SAMPLE,
    "majority_vote_tandem": SAMPLE,
    "majority_vote_disagreement": [SHARES, SHARES, KLS, SIZES, SIZES, DELTAS],
    "majority_vote_c1": [SHARES, [0, LEAST, 0.3, 0.5], KLS, COUNTS, COUNTS[:2], DELTAS],
    "majority_vote_c2": [[0, 1e-30, 0.1, 0.375], [0, 0.3, 0.625], KLS, [1, 1e4], [0.05]],
    "majority_vote_cantelli": [SHARES, SHARES, KLS, SIZES[1:], SIZES[1:], [0.05], [-MOST, -1, 0, LEAST, 0.4]],
    "pac_bayes_split_kl": [SHARES, SHARES, [-1, -3], [0, -0.0], [1, 7], KLS, SIZES, [0.05]],
    "pac_bayes_unexpected_bernstein": [[-1, 0], [0, LEAST, 0.1, MOST], [1e-9, 3], KLS, [3e3, 1e30], DELTAS],
    "pac_bayes_empirical_bernstein": [
        [0, 1],
        SHARES,
        [0, MOST],
        [5e3, MOST],
        DELTAS,
        [1.1, 1e9],
        [1 + 1e-9, 9],
    ],
    "pac_bayes_recursive_step": [
        [0.3],
        [0, 1],
        [0, 1],
        [0],
        [LEAST, BELOW_ONE],
        KLS,
        SIZES,
        [1, MOST],
        DELTAS,
    ],
    "transductive_inverse": [SHARES, [0, 1e-30, 0.05, 700, INF], [1e-100, 0.5, BELOW_ONE]],
    "transductive_constant": [[1, 2, 30], [31, 500]],
    "transductive_exact": [SHARES, KLS, [1, 30], [31, 500], [0.05]],
    "transductive_kl": [SHARES, KLS, [20, 1e6], [1e6 + 20, 1e30], [0.05]],
    "transductive_sqrt": [SHARES, KLS, [20, 1e6], [1e6 + 20, 1e30], DELTAS],
    "transductive_majority_vote": [SHARES, [0, 0.45], KLS, [1, 300], [301, 500], [0.05]],
}
EDGES |= LOOSER


def draw_by_name(name, rng):
    """Inputs as they come from training, across magnitudes."""

    def decades(low, high):
        return 10 ** rng.uniform(low, high)

    n, gibbs = (
        int(decades(2, 3 if name.startswith("transductive") else 9)),
        rng.choice([rng.random(), decades(-9, 0)]) / 2,
    )
    disagreement, sigma0 = 2 * gibbs * (1 - gibbs) * rng.random(), decades(-9, 2)
    a, b, mu = -decades(-2, 2), decades(-0.3, 2), rng.uniform(0, 0.4)
    known = {
        **{"risk": gibbs, "gibbs": gibbs, "disagreement": disagreement, "tandem": gibbs - disagreement / 2},
        **{"kl": rng.choice([0, decades(-3, 3)]), "delta": decades(-6, -0.1), "complexity": decades(-12, 1)},
        **{"n": n, "n2": int(decades(1, 7)), "population": n + int(decades(1.4, 3)), "share": rng.random()},
        **{
            "a": a,
            "b": b,
            "mu": rng.choice([mu, a * rng.random()]),
            "mean": rng.uniform(a, b),
            "second": decades(-6, 2),
        },
        **{"plus": (b - mu) * rng.random(), "variance": decades(-9, -0.6), "previous": rng.random()},
        **{"sigma0": sigma0, "sigma": sigma0 * (1 + rng.uniform(-1, 1) * decades(-15, 0)), "mu0": mu},
        **{key: rng.random() for key in ("f0", "f1", "f2", "gamma")},
        **{
            "c1": 1 + decades(-3, 1),
            "c2": 1 + decades(-3, 1),
            "j": int(decades(0, 5)),
            "parts": rng.randint(1, 9),
        },
    }
    known["minus"] = (known["mu"] - a) * rng.random()
    return tuple(known[key] for key in CATALOGUE[name].names)


def draw(name, rng):
    """One input: each argument is typical, wide, extreme or next to an end of its domain."""

    def decades(*ranges):
        return 10 ** rng.uniform(*rng.choice(ranges))

    if name in LOOSER:
        return draw_by_name(name, rng)
    risk = rng.choice([rng.random(), decades((-20, 0), (-323, 0)), 1 - decades((-16, 0))])
    complexity = rng.choice([decades((-5, 0), (-20, 3), (-323, 3)), risk * (1 - risk) * decades((-14, 4))])
    n = decades((0, 7), (0, 7), (0, 40))
    sample = risk, rng.choice([0, decades((-3, 4))]), n, decades((-4, -1e-9), (-300, -1))
    nearby = min(1, risk * (1 + rng.choice([-1, 1]) * decades((-15, 0), (-1, 0))))
    trials = int(decades((0, 4)))
    return {
        "kl": (risk, rng.choice([nearby, rng.random(), decades((-323, 0))])),
        "catoni_bound": (risk, complexity, decades((-6, 3), (-323, 3))),
        "xi": (int(decades((0, 6))),),
        "binomial_upper": (int(risk * trials), trials, sample[3]),
        "binomial_lower": (int(risk * trials), trials, sample[3]),
        "pac_bayes_lambda": (*sample, 2 * decades((-4, -1e-9))),
        "pac_bayes_catoni": (*sample, decades((-4, 2))),
        "pac_bayes_catoni_geometric": (*sample, 1 + decades((-3, 1), (-15, 3))),
    }.get(name, sample if name.startswith("pac_bayes") else (risk, complexity))


def allowed(name, x, point):
    """The range in which the true value must lie, if x keeps the function's promise."""
    if x == INF:
        return Fraction(MOST), INF
    exact = Fraction(x)
    if name in ("kl", "optimal_temperature"):
        slack = exact / 10**13 + 4 * Fraction(LEAST)
        return exact - slack, exact + slack
    if name == "kl_inverse_lower":
        return exact, exact + exact / 10**12 + 8 * Fraction(LEAST)
    if name == "binomial_lower":
        return exact, exact + 16 * Fraction(math.ulp(x))
    if name in LOOSER:
        given = dict(zip(CATALOGUE[name].names, point, strict=True))
        size = max(1, *(abs(given.get(key, 0)) for key in ("a", "b", "mean"))) * (name != "gaussian_kl")
        return exact - abs(exact) / 10**12 - Fraction(size) / 10**13 - 8 * Fraction(LEAST), exact
    return exact - 16 * Fraction(math.ulp(x)), exact


def keeps_promise(name, program, point, x):
    inputs = {key: a if a == INF else Fraction(a) for key, a in zip(program.names, point, strict=True)}
    least, most = allowed(name, x, point)
    for bits in (128, 1400, 5000):
        try:
            low, high = bounds(program.run(inputs, bits=bits))
        except UnsureError:
            continue
        # An enclosure of a probability that is within e^-5000 of 0 or 1 may reach past it.
        values = CATALOGUE[name].values
        if least <= max(low, values.low) and min(high, values.high) <= most:
            return True
    return False


def faults(name, points, function=None):
    function = function or getattr(float64, name)
    program = Program(parse_formula(CATALOGUE[name].signature))
    columns = np.array(points, dtype=float).T
    from_arrays = (
        [function(*each) for each in columns.T] if CATALOGUE[name].summed else function(*columns).tolist()
    )
    return [
        (point, x)
        for point, from_array in zip(points, from_arrays, strict=True)
        for x in {from_array, function(*map(float, point))}
        if not keeps_promise(name, program, point, x)
    ]


@pytest.mark.parametrize("name", CATALOGUE)
def test_edges(name):
    points = list(itertools.product(*EDGES[name]))
    if name in LOOSER and len(points) > 100:
        points = random.Random(name).sample(points, 100)
    assert faults(name, points) == []


@pytest.mark.parametrize("name", CATALOGUE)
def test_magnitudes(name):
    rng = random.Random(name)
    count = 100 if name.startswith(("binomial", "xi")) or name.endswith("geometric") else 1000
    count = (
        count if name not in LOOSER else 10 if name.startswith(("transductive", "majority_vote_c2")) else 50
    )
    assert faults(name, [draw(name, rng) for _ in range(count)]) == []


def test_the_transductive_inverse_at_extreme_shares_and_near_the_end_of_its_range():
    rng, points = random.Random(0), []
    for _ in range(60):
        risk = rng.choice([0, rng.random(), 10 ** rng.uniform(-12, 0), 1 - 10 ** rng.uniform(-8, 0)])
        share = rng.choice([rng.random(), 10 ** rng.uniform(-9, 0), 1 - 10 ** rng.uniform(-9, 0)])
        points.append((risk, 10 ** rng.uniform(rng.choice([-12, -2]), 0.3), share))
    end = -2 * (0.7 * math.log(0.7) + 0.3 * math.log(0.3)) + 0.4 * math.log(0.4) + 0.6 * math.log(0.6)
    points += [(0.4, end + side * 10.0**-k, 0.5) for k in (2, 5, 9, 13) for side in (-1, 1)]
    assert faults("transductive_inverse", points) == []


def test_the_transductive_inverse_across_blocks():
    rng = np.random.default_rng(0)
    inputs = rng.random(120_000), 10 ** rng.uniform(-9, 0.5, 120_000), rng.random(120_000)
    values = float64.transductive_inverse(*inputs)
    program = Program(parse_formula(CATALOGUE["transductive_inverse"].signature))
    for i in range(0, values.size, 4001):
        assert keeps_promise("transductive_inverse", program, [each[i] for each in inputs], values[i])


def test_the_geometric_certificate_where_its_plain_exp_and_log_end():
    points = list(itertools.product([1e-6, 0.4], [0, 30], [1e6, 2.1e7, 2.3e7, 1e10], [0.9], [1.1]))
    assert faults("pac_bayes_catoni_geometric", points) == []


@pytest.mark.parametrize(
    ("name", "factor"),
    [
        ("kl_inverse", 1 - 4e-15),
        ("kl_inverse", 1 + 4e-15),
        ("kl_inverse_lower", 1 + 1e-14),
        ("kl", 1 + 1e-12),
    ],
)
def test_the_check_catches_a_perturbed_function(name, factor):
    assert faults(name, [(0.1, 0.05)], lambda *inputs: getattr(float64, name)(*inputs) * factor)
