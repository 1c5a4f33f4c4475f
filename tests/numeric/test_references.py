"""The bounds for votes, variances and populations, against values that were found by other means."""

import csv
import itertools
import json
import math
import random
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import pacverify
from pacverify import InputError, numeric
from pacverify.numeric.certified.intervals import between, bounds
from pacverify.numeric.certified.program import apply_function

# From mpmath at 60 and 90 digits. Most were compared with the code of the bounds' authors.
CASES = list(csv.DictReader(Path(__file__).with_name("bounds.csv").read_text("utf-8").splitlines()))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_reference_values(case):
    found = getattr(numeric, case["name"])(**json.loads(case["inputs"]), digits=25, rounding="nearest")
    assert found.value == Decimal(case["value"])


@pytest.mark.parametrize(
    ("share", "printed"), [(0.1, "0.679 0.512 0.295"), (0.5, "0.366 0.303 0.232"), (0.9, "0.252 0.233 0.210")]
)
def test_figure_1_of_begin_and_others(share, printed):
    found = (
        pacverify.transductive_exact(0.2, 5, round(share * size), size, 0.05) for size in (200, 500, 5000)
    )
    assert " ".join(f"{value:.3f}" for value in found) == printed


def test_the_transductive_constant_is_its_sum():
    def alpha(a, b):
        return math.comb(b, a) * Fraction(a**a * (b - a) ** (b - a), b**b) if a <= b else 0

    true = max(sum(alpha(k, errors) * alpha(7 - k, 19 - errors) for k in range(8)) for errors in range(20))
    found = numeric.transductive_constant(7, 19)
    assert found.low <= true / alpha(7, 19) <= found.high


def greatest_c_bound_on_a_grid(tandem, disagreement, kl, n2, delta):
    t, d = np.meshgrid(*[np.linspace(1e-9, 0.5 - 1e-9, 500)] * 2)
    t, d = 2 * t * t, d  # finer near 0
    pairs = zip((tandem, disagreement, 1 - tandem - disagreement), (t, d, 1 - t - d), strict=True)
    divergence = sum(q * np.log(q / p) for q, p in pairs if q)
    inside = (divergence <= (2 * kl + math.log((pacverify.xi(n2) + n2) / delta)) / n2) & (2 * t + d < 1)
    values = (1 - (1 - 2 * t - d) ** 2 / (1 - 2 * d))[inside & (d <= 2 * (np.sqrt(t) - t))]
    return values.max() if values.size else 1


@pytest.mark.parametrize(
    ("tandem", "disagreement"),
    [(0, 0), (0, 0.2), (0.1, 0), (0.02, 0.2), (0.15, 0.45), (0.1, 0.5), (0, 0.9), (0.3, 0.35)],
)
def test_c2_is_the_supremum(tandem, disagreement):
    lower = greatest_c_bound_on_a_grid(tandem, disagreement, 1, 200, 0.05)
    assert lower <= pacverify.majority_vote_c2(tandem, disagreement, 1, 200, 0.05) <= lower + 0.02


@pytest.mark.parametrize(
    ("name", "point"),
    [
        ("majority_vote_c2", "0.04~ 0.23~ 2~ 900 0.05~"),
        ("majority_vote_c2", "0~ 0.1~ 2 900 0.05"),
        ("pac_bayes_unexpected_bernstein", "0.1~ 0.05~ 1~ 3~ 767~ 0.0498~"),
        ("transductive_inverse", "0.2~ 0.05~ 0.4~"),
        ("pac_bayes_empirical_bernstein", "0.1~ 0.01~ 28.5~ 200 0.05~ 1.15 1.15"),
    ],
)
def test_a_box_holds_its_points(name, point):
    ranges = [(Fraction(word.strip("~")), Fraction("~" in word, 1000)) for word in point.split()]
    low, high = bounds(apply_function(name, [between(start, start + width) for start, width in ranges]))
    assert high - low < 0.1
    corners = {
        tuple(start + width * side for (start, width), side in zip(ranges, sides, strict=True))
        for sides in itertools.product((0, 1), repeat=len(ranges))
    }
    for corner in random.Random(0).sample(sorted(corners), min(len(corners), 8)):
        inner = bounds(apply_function(name, corner))
        assert low <= inner[1]
        assert inner[0] <= high


def test_a_binomial_bound_at_a_huge_n():
    # Far out in the tail, where the sum and Arb's beta function are both too slow.
    assert str(numeric.binomial_upper(4 * 10**16, 9 * 10**17, 1e-300, digits=12)) == "0.0444444524921"
    # A sum is quicker at the greater precision, so this holds the integral against the sum.
    by_integral, by_sum = (
        numeric.binomial_lower(10**6, 10**8, "0.01", digits=digits) for digits in (20, 150)
    )
    assert by_integral.low <= by_sum.value <= by_integral.high


@pytest.mark.parametrize("path", [pacverify, numeric])
@pytest.mark.parametrize(
    ("name", "point", "cause"),
    [
        ("pac_bayes_split_kl", (0.1, 0.1, 0, 2, 1, 0, 9, 0.5), "needs mu < b, but mu is 2 and b is 1"),
        ("majority_vote_cantelli", (0.1, 0.1, 0, 9, 9, 0.5, 0.5), "needs mu < 1/2"),
        ("pac_bayes_unexpected_bernstein", (0, 0, 1, 0, 11, 0.05), "needs n >"),
        ("transductive_sqrt", (0.1, 0, 30, 40, 0.05), "needs n ≤ population - 20"),
        ("transductive_exact", (0.1, 0, 30, 10**6, 0.05), "use transductive_kl"),
        ("gaussian_kl", ([0, 0], 1, [0, 0, 0], 1), "do not broadcast"),
        ("gaussian_kl", (0, [1, 0], 0, 1), "sigma.* must be in"),
    ],
)
def test_a_broken_condition_is_named(path, name, point, cause):
    with pytest.raises(InputError, match=cause):
        getattr(path, name)(*point)
