"""floor, Γ and their kin: values against mpmath, exact cases, and intervals against their points."""

import random
from fractions import Fraction

import mpmath
import pytest

from pacverify import InputError
from pacverify.numeric import evaluate
from pacverify.numeric.certified.intervals import UndefinedError, UnsureError, between, bounds
from pacverify.numeric.certified.program import apply_function

SMOOTH = ["gamma", "factorial", "erf", "asinh", "atanh", "binomial"]


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("floor(-1/3) + ceil(-1/3)", "-1"),
        ("floor(pi*10^20)", "314159265358979323846"),
        ("floor(-exp(-10^9)) + ceil(exp(-10^9))", "0"),
        ("ceil(log2(1024))", "10"),
        ("factorial(0) + factorial(20)", "2432902008176640001"),
        ("factorial(1000)/factorial(999)", "1000"),
        ("binom(5, 2) + binomial(5, 7) + binomial(5, -1) + binomial(0, 0)", "11"),
        ("binomial(-3, 3)", "-10"),
        ("binomial(1/2, 3)", "0.0625"),
        ("binomial(10^30, 10^30 - 1)", "1e30"),
        ("binomial(1/2, 3/2)", "0"),
        ("erf(oo) + erf(0) + atanh(0) + asinh(0)", "1"),
        ("gamma(gamma) + gamma", "10"),
    ],
)
def test_exact_values(formula, value):
    result = evaluate(formula, {"gamma": 4})
    assert result.low == result.high == Fraction(value)


@pytest.mark.parametrize("formula", ["gamma(0)", "factorial(-1)", "atanh(1)", "binomial(-1, 1/2)"])
def test_a_pole_is_refused(formula):
    with pytest.raises(InputError):
        evaluate(formula)


def test_a_floor_at_a_hidden_whole_number_is_not_settled():
    assert not evaluate("floor(exp(log(3)))", digits=5).settled


@pytest.mark.parametrize("name", SMOOTH)
def test_values_agree_with_mpmath(name):
    rng = random.Random(name)
    for _ in range(60):
        point = [rng.uniform(-1, 1) * (1 if name == "atanh" else rng.choice([1, 8, 900]))]
        point += [rng.choice([rng.uniform(-9, 9), float(rng.randrange(600))])] * (name == "binomial")
        with mpmath.workdps(60):
            true = Fraction(str(getattr(mpmath, name)(*map(mpmath.mpf, point))))
        low, high = bounds(apply_function(name, point))
        assert max(abs(low - true), abs(high - true)) <= abs(true) / 10**25


@pytest.mark.parametrize("name", [*SMOOTH, "floor", "ceil"])
def test_an_interval_holds_its_points(name):
    rng, enclosed = random.Random(name), 0
    for _ in range(150):
        starts = [Fraction(rng.randrange(-40, 60), 16) for _ in range(1 + (name == "binomial"))]
        widths = [Fraction(rng.choice([0, 1, 4, 30]), 16) for _ in starts]
        try:
            low, high = bounds(
                apply_function(name, [between(a, a + w) for a, w in zip(starts, widths, strict=True)])
            )
        except (UnsureError, UndefinedError):
            continue
        enclosed += 1
        for share in range(9):
            inner = bounds(
                apply_function(name, [a + w * share / 8 for a, w in zip(starts, widths, strict=True)])
            )
            assert low <= inner[1]
            assert inner[0] <= high
    assert enclosed > 10
