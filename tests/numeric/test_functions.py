"""Each kernel against its definition, written out in elementary functions or exact sums."""

import inspect
import itertools
import math
import random
from decimal import Decimal
from fractions import Fraction

import mpmath
import pytest

from pacverify import numeric
from pacverify.bounds import CATALOGUE
from pacverify.bounds.divergence import G_FORMULA
from pacverify.formulas.plain import parse_formula
from pacverify.numeric import evaluate
from pacverify.numeric.certified.intervals import UndefinedError, UnsureError, between, bounds, sign
from pacverify.numeric.certified.program import Program
from pacverify.numeric.functions import binomial
from pacverify.numeric.solvers import mpmath_root as solver

RISKS = ["1e-400", "1e-20", "0.001", "0.3", "0.5", "0.9", "0.99999", "0." + "9" * 40]
COMPLEXITIES = ["1e-500", "1e-30", "1e-6", "0.05", "3", "700", "1e6", "1e12"]


def program(text):
    return Program(parse_formula(text))


@pytest.mark.parametrize(("risk", "complexity"), list(itertools.product(RISKS, COMPLEXITIES)))
def test_the_optimal_temperature_brackets_the_root_of_g(risk, complexity):
    result = numeric.optimal_temperature(risk, complexity, digits=30)
    excess = program(f"{G_FORMULA} - {complexity}")
    ends = [
        Fraction(result.low) * (1 - Fraction(1, 10**40)),
        Fraction(result.high) * (1 + Fraction(1, 10**40)),
    ]
    assert result.settled
    assert [sign(excess.run({"risk": Fraction(risk), "temperature": t}, 4000)) for t in ends] == [-1, 1]


@pytest.mark.parametrize("risk", ["0.001", "0.3", "0.5", "0.9", "0.99999"])
@pytest.mark.parametrize("complexity", ["1e-300", "1e-30", "1e-6", "0.01"])
def test_the_inverses_invert_kl_on_their_own_sides(risk, complexity):
    values = {"r": risk, "c": complexity}
    for inverse, side in [("kl_inverse(r, c)", 1), ("kl_inverse_lower(r, c)", -1)]:
        assert evaluate(f"kl(r, {inverse})/c", values, digits=30).value == 1
        assert evaluate(f"{side}*({inverse} - r)", values, digits=3).low > 0


def test_a_wrong_root_is_not_certified(monkeypatch):
    monkeypatch.setattr(solver, "refine", lambda w, c, t, bits: mpmath.mpf(40)._mpf_)
    assert not numeric.optimal_temperature("0.1", "0.05").settled


def test_a_slightly_wrong_root_gives_no_wrong_digit(monkeypatch):
    right = Fraction(numeric.optimal_temperature("0.1", "0.05", digits=80).value)
    monkeypatch.setattr(solver, "refine", lambda w, c, t, bits: mpmath.mpf(float(right) + 1e-6)._mpf_)
    result = numeric.optimal_temperature("0.1", "0.05")
    assert not result.settled
    assert result.low < right < result.high


@pytest.mark.parametrize(
    "name", ["kl", "catoni_bound", "pac_bayes_kl", "pac_bayes_lambda", "pac_bayes_catoni"]
)
def test_a_function_equals_its_catalogue_formula(name):
    entry = CATALOGUE[name]
    known = {"q": "0.3", "p": "0.4", "risk": "0.1", "complexity": "0.2", "kl": 5, "n": 500, "delta": "0.05"}
    values = {p.name: known.get(p.name, "0.7") for p in entry.parameters}
    assert getattr(numeric, name)(**values, rounding="nearest").value == evaluate(entry.formula, values).value


@pytest.mark.parametrize("name", CATALOGUE)
def test_signatures_follow_the_catalogue(name):
    parameters = inspect.signature(getattr(numeric, name)).parameters
    assert list(parameters) == [*(p.name for p in CATALOGUE[name].parameters), "digits", "rounding"]
    assert parameters["rounding"].default == (
        "up" if CATALOGUE[name].is_certificate or name == "gaussian_kl" else "nearest"
    )


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("kl(0, 0) + kl(1, 1)", "0"),
        ("kl(0.5, 0)", "Infinity"),
        ("kl_inverse(0.3, oo) - kl_inverse_lower(0.3, oo)", "1"),
        ("kl_inverse_lower(1, log(4))", "0.25"),
        ("catoni_bound(0.3, 0, 0)", "0.3"),
        ("catoni_bound(0.3, 1, 0)", "Infinity"),
        ("catoni_bound(0.3, 1, oo)", "1"),
        ("catoni_bound(0, log(4), oo)", "0.75"),
        ("catoni_bound(0.3, oo, log(2))", "2"),
        ("optimal_temperature(0, 0) + optimal_temperature(1, 0)", "0"),
        ("optimal_temperature(1, 1)", "Infinity"),
        ("pac_bayes_quadratic(0.1, oo, 10, 0.1)", "1"),
        ("binomial_upper(4, 4, 0.1) - binomial_lower(0, 4, 0.1)", "1"),
        ("binomial_upper(0, 2, 0.04) + binomial_lower(2, 2, 0.04)", "1"),
    ],
)
def test_edges(formula, value):
    assert evaluate(formula).value == Decimal(value)


@pytest.mark.parametrize(
    ("risk", "complexity", "value", "attained", "where"),
    [
        (0, 1, "0.63212", False, "∞"),
        (1, 1, "1", False, "∞"),
        ("0.3", 0, "0.3", False, "↓ 0"),
        (0, 0, "0", True, "every"),
        (1, 0, "1", True, "every"),
        ("0.12", "0.049957", "0.24616", True, "root"),
    ],
)
def test_the_infimum(risk, complexity, value, attained, where):
    least = numeric.catoni_infimum(risk, complexity, digits=5)
    assert (least.value.value, least.attained) == (Decimal(value), attained)
    assert where in least.where


@pytest.mark.parametrize("n", [1, 2, 17, 300, 301, 700])
def test_xi_is_its_defining_sum(n):
    exact = Fraction(sum(math.comb(n, k) * k**k * (n - k) ** (n - k) for k in range(n + 1)), n**n)
    result = numeric.xi(n)
    assert result.settled
    assert result.low <= exact <= result.high


def test_the_integral_for_xi_agrees_with_the_sum_and_the_asymptotic_series(monkeypatch):
    by_integral = numeric.xi(5_000_000, digits=20)
    series = evaluate("sqrt(pi*n/2) + 2/3 + sqrt(pi/(2*n))/12 - 4/(135*n)", {"n": 10**9}, digits=18)
    assert numeric.xi(10**9, digits=18).value == series.value
    monkeypatch.setattr(binomial, "_xi_integral", None)
    assert by_integral.low < numeric.xi(5_000_000, digits=260).value < by_integral.high


@pytest.mark.parametrize(("k", "n"), [(1, 2), (1, 30), (38, 100), (59, 60)])
@pytest.mark.parametrize("delta", ["1e-20", "0.05", "0.51", "0.999"])
def test_binomial_bounds_bracket_the_exact_tail(k, n, delta):
    def mass(p, counts):
        return sum(math.comb(n, j) * Fraction(p) ** j * (1 - Fraction(p)) ** (n - j) for j in counts)

    upper, lower = numeric.binomial_upper(k, n, delta), numeric.binomial_lower(k, n, delta)
    assert upper.settled
    assert lower.settled
    assert mass(upper.low, range(k + 1)) >= Fraction(delta) >= mass(upper.high, range(k + 1))
    assert mass(lower.low, range(k, n + 1)) <= Fraction(delta) <= mass(lower.high, range(k, n + 1))


@pytest.mark.parametrize(
    "inputs",
    [(0.39, 5418, 50000, 0.05, 1.0001), (0, 0, 1, 0.5, 3), (0, 2, 10**6, 0.01, 1.1), (0.9, 30, 200, 0.05, 2)],
)
def test_the_geometric_bound_is_the_least_over_temperatures(inputs):
    risk, kl, n, delta, a = inputs

    def at(t):
        c = a * (kl + math.log(1 / delta) + 2 * math.log(math.log(a * a * n * t) / math.log(a))) / n
        return math.expm1(-t * risk - c) / math.expm1(-t)

    least = min(at(math.exp(step / 400) / n) for step in range(1, 12_000))
    result = numeric.pac_bayes_catoni_geometric(*inputs)
    assert result.settled
    assert least * (1 - 1e-5) < float(result) <= least * (1 + 1e-12)


def test_gibbs_posterior_meets_its_definitions():
    got = numeric.gibbs_posterior(["0.5", "0.5", 0], ["0.2", "0.5", 0], 2, digits=30)
    w, z = "(1/(1 + exp(-0.6)))", "((exp(-0.4) + exp(-1))/2)"
    expected = [w, f"log({z})", f"0.5 - 0.3*{w}", f"kl({w}, 0.5)", f"-log({z})/2"]
    values = [got.weights[0], got.log_z, got.risk, got.kl, got.objective]
    assert [value.value for value in values] == [evaluate(text, digits=30).value for text in expected]
    assert got.weights[2].value == 0


def test_gibbs_posterior_at_both_extremes():
    flat = numeric.gibbs_posterior(["0.25", "0.75"], ["0.2", "0.6"], 0, rounding="up")
    assert (flat.kl.value, flat.objective.value, flat.log_z.value) == (0, Decimal("0.5"), 0)
    sharp = numeric.gibbs_posterior(["0.25", "0.75"], ["0.2", "0.6"], 10**9, digits=20)
    assert sharp.kl.value == evaluate("log(4)", digits=20).value
    assert 0 < sharp.weights[1].value < Decimal("1e-100000000")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (([1, 1], [0, 0], 1), "sum to 1"),
        (([1], [2], 1), r"risks\[0\]"),
        (([1], [0, 0], 1), "entries"),
        (([1], [0], -1), "eta_n"),
    ],
)
def test_gibbs_posterior_refuses(arguments, words):
    with pytest.raises(ValueError, match=words):
        numeric.gibbs_posterior(*arguments)


BOX_FORMULAS = [
    "(x - y)^2 - (x - 0.5)^3*abs(y - 0.5)",
    "x^y + (y + 1)^(-x) + cosh(x - y) - sinh(x)*tanh(y - 0.5)",
    "min(x, y)/max(x, 0.4, y) + sqrt(x)*log2(y)",
    "kl(x, y)",
    "kl_inverse(x, y) + kl_inverse_lower(x, y)",
    "optimal_temperature(x, y)",
    "catoni_bound(x, 0.1, y)",
    "pac_bayes_lambda(x, 1, 1000*y + 500, y, x)",
    "pac_bayes_catoni_geometric(x, 3, 100*y + 1, y, 1.5)",
    "binomial_upper(3, 9, x)",
    "binomial_lower(3, 9, x)",
]


@pytest.mark.parametrize("formula", BOX_FORMULAS)
def test_a_box_holds_the_value_at_each_of_its_points(formula):
    compiled, rng = program(formula), random.Random(0)
    for _ in range(12):
        sides = {name: sorted(Fraction(rng.randrange(1, 1000), 1000) for _ in range(3)) for name in "xy"}
        low, high = bounds(compiled.run({name: between(s[0], s[2]) for name, s in sides.items()}, 64))
        for x, y in itertools.product(*sides.values()):
            inner_low, inner_high = bounds(compiled.run({"x": x, "y": y}, 200))
            assert low <= inner_high
            assert inner_low <= high


def test_a_box_that_straddles_the_domain_is_unsure_unless_clipped():
    compiled, box = program("kl_inverse(x, 0) + sqrt(x)"), {"x": between(-1, Fraction(1, 4))}
    with pytest.raises(UnsureError):
        compiled.run(box)
    assert bounds(compiled.run(box, clip=True)) == (0, Fraction(3, 4))
    with pytest.raises(UndefinedError):
        compiled.run({"x": between(-2, -1)}, clip=True)
