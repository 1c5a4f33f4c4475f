import json
from pathlib import Path

import pytest

CORPUS = Path(__file__).parent / "data" / "claims.jsonl"
CLAIMS = [claim for claim in map(json.loads, CORPUS.read_text().splitlines()) if "note" not in claim]

TRAP_STEPS = 1000
# Each is false, and tempts one rule.
TRAPS = [
    ("x/x = 1", ""),
    ("0*log(x) = 0", ""),
    ("exp(log(x)) = x", "x >= 0"),
    ("sqrt(x)^2 = x", ""),
    ("log(x^2) = 2*log(x)", "x != 0"),
    ("(x^3)^(1/3) = x", ""),
    ("0^x = 0", "x >= 0"),
    ("x^0 = 0", "x = 0"),
    ("(-1)^(1/3) = -1", ""),
    ("abs(log(1 + exp(-100)) - exp(-101)) = exp(-101) - log(1 + exp(-100))", ""),
    ("log(1 + exp(-100)) = 0", ""),
    ("kl(q, p) - kl(q, p) = 0", "0 <= q <= 1; 0 <= p <= 1"),
    ("kl(q, p) >= 0", "0 <= q <= 2; 0 < p < 1"),
    ("diff(abs(x), x) <= 1", ""),
    ("diff(x*abs(x), x, 2) <= 2", ""),
    ("diff(max(x, y), x) >= 0", ""),
    ("diff(x/x, x) = 0", ""),
    ("diff(x*y, x) = 2*x", "y = x; x > 0"),
    ("diff(x^2, x) = 0", "x = 3"),
    ("limit(abs(x)/x, x, 0) = 1", ""),
    ("limit(exp(-a*t)/(exp(-a*t) + exp(-b*t)), t, oo) = 1", "a > 0; b > 0"),
    ("limit(x^a, x, oo) = oo", "a >= 0"),
    ("limit(a*x, x, oo) = oo", "a >= 0"),
    ("limit(x, x, 1) = x", "x = 2"),
    ('diff(limit(abs(x) + t, t, 0, "+"), x) <= 1', ""),
    ('limit(log(x - 1), x, 0, "+") = 0', ""),
    ("1/x > 0", "x > -1; x != 0"),
    ("1/(x^2 - 1) <= -1", "x^2 != 1"),
    ("exp(x) > 1", "x >= 0"),
    ("exp(y) - exp(x) > 0", "x <= y <= 1"),
    ("x*log(x) < 0", "0 < x <= 1"),
    ("x > 0", "x*y > 0"),
    ("x = 2", "x^2 = 4"),
    ("exp(x*y^2) > 1 + x*y^2", "x > 0"),
    ("x = 0", "x*y = 0"),
    ("(a/b)^2 + a/b >= 0", "a >= 0; b >= 0"),
    (
        "pac_bayes_sqrt(r, k, n, d) <= 1 + pac_bayes_sqrt(r, k, n, d)",
        "0 <= r <= 2; k >= 0; n >= 1; 0 < d < 1",
    ),
    ("kl_inverse(r, c) > r", "0 <= r <= 1; c > 0"),
    ("catoni_bound(r, c, t) < oo", "0 <= r <= 1; c >= 0; t >= 0"),
]

EDGES = [
    ("0^0 = 1", ""),
    ("(-2)^3 = -8", ""),
    ("x^y >= 0", "x >= 0; y >= 0"),
    ("kl(q, 0) = oo", "0 < q <= 1"),
    ("diff(abs(x)^3, x, 2) = 6*abs(x)", ""),
    ("diff(x*y, x) = x", "y = x"),
    ("limit(x, x, 1) = 1", "x = 2"),
    ("abs(x) = 2", "x^2 = 4"),
    ("exp(x) - 1 != 0", "x != 0"),
    ("x > 0", "log(x) < 1"),
    ("log(10) = log(2) + log(5)", ""),
    ("catoni_bound(r, 0, 0) = r", "0 <= r <= 1"),
    ("catoni_bound(0, c, oo) = 1 - exp(-c)", "c >= 0"),
    ("kl_inverse_lower(r, c) >= r - sqrt(c/2)", "0 <= r <= 1; c >= 0"),
    ("0.34 < pac_bayes_kl(0.18, 0.4, n, 0.05)", "n = 100"),
    ("kl_inverse(r, c) < kl_inverse(r, d)", "0 < r < 1; 0 < c < d"),
    ("p <= q + sqrt(2*q*kl(q, p)) + 2*kl(q, p)", "0 < q < p < 1"),
    (
        "pac_bayes_quadratic(r, k, n, d) <= pac_bayes_lambda(r, k, n, d, t)",
        "0 < r < 1; k >= 0; n >= 1; 0 < d < 1; 0 < t < 2",
    ),
    ("kl(q, p) > 2*(q - p)^2", "0 < q < p < 1"),
    ("xi(10) <= 2*sqrt(10)", ""),
]


@pytest.mark.parametrize("case", CLAIMS, ids=lambda case: case["id"])
def test_corpus(case, decided):
    finding = decided(case["claim"], ";".join(case["assume"]), case["define"])
    assert finding.verdict == ("proved" if case["truth"] else "refuted")
    assert finding.steps if case["truth"] else finding.witness is not None


@pytest.mark.parametrize(("claim", "assume"), TRAPS)
def test_a_trap_is_refuted_and_no_tactic_proves_it(claim, assume, decided):
    assert decided(claim, assume).verdict == "refuted"
    assert decided(claim, assume, steps=TRAP_STEPS, refute=False).verdict == "undecided"


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("x/x = 1", "x != 0"),
        ("x*log(x) < 0", "0 < x < 1"),
        ("exp(x) >= 1 + x", ""),
        ("abs(x) = 2", "x^2 = 4"),
    ],
)
def test_the_steps_given_to_a_trap_prove_its_true_neighbours(claim, assume, decided):
    assert decided(claim, assume, steps=TRAP_STEPS, refute=False).verdict == "proved"


@pytest.mark.parametrize(("claim", "assume"), EDGES)
def test_edges_that_hold(claim, assume, decided):
    assert decided(claim, assume).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "assume", "said"),
    [
        ("limit(x*log(x), x, 0) = 0", "", "give the limit a side"),
        ("diff(x^(3/2), x) >= 0", "x >= 0", "only one side"),
        ("x > 0", "erf(x) = 1/2; x > 0", "vacuously"),
    ],
)
def test_what_is_left_to_the_reader(claim, assume, said, decided):
    finding = decided(claim, assume)
    assert finding.verdict == "undecided"
    assert said in finding.message


def test_a_witness_is_simple_exact_and_valued(decided):
    assert decided("x + 2/x > 2*sqrt(2)", "x > 0").witness == {"x": "sqrt(2)"}
    assert decided("x/x = 1").message == "undefined at x = 0: division by zero"
    finding = decided("limit((1 - exp(-a*x))/x, x, 0) = 1", "a = 1/3")
    assert "the limit on the left is 1/3" in finding.message
    assert float(finding.details["left"]["low"]) == pytest.approx(1 / 3)


def test_a_witness_satisfies_every_assumption(decided):
    # The only counterexample is excluded by an assumption that has no closed form.
    assert decided("(x - 1)^2 > 0", "0 <= x <= 3; xi(x) > 2").verdict != "refuted"


def test_definitions_capture_no_variable(decided):
    define = ["f(x) = limit(x + t, t, 0)", "d(x) = diff(x^3, x)", "C = k/n"]
    for claim in ("f(t) = t", "d(2) = 12", "d(x^2) = 3*x^4", "d'(y) = 6*y", "diff(C, k) = 1/n"):
        assert decided(claim, "n > 0", define).verdict == "proved"
    assert decided("exp(x) = 2*x", define=["exp(x) = 2*x"]).verdict == "proved"
