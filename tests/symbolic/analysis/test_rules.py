"""Each rule proves a claim, and is stopped by a missing premise. No search for counterexamples helps."""

import pytest

from pacverify.symbolic.proof.rules import AnalysisRule

N, K = "n in Z; n >= 1", "n in Z; k in Z; 1 <= k <= n"

# Rule: a claim, assumptions under which the rule proves it, and weaker ones under which it is false or
# undefined. Where no assumption carries the premise, the last is a claim of the same shape that lacks it.
CASES = {
    "INDUCTION": (
        "prod(1 - x[i], i, 1, n) >= 1 - sum(x[i], i, 1, n)",
        f"{N}; 0 <= x[i] <= 1",
        f"{N}; x[i] >= 0",
    ),
    "WHOLE_CASES": ("(n - 2)*(n - 3) >= 0", "n in Z; 1 <= n <= 4", "1 <= n <= 4"),
    "WHOLE_GAP": ("floor(x + n) = floor(x) + n", "n in Z", "n >= 0"),
    "ROUNDING": ("ceil(x) <= 2*x", "x >= 1", "x > 0"),
    "WHOLE_POWER": ("x^(2*n) >= 0", N, f"{N} | x^(2*n + 1) >= 0"),
    "WITH_VALUE": ("inf(a/t + t, t, 0, oo) = 2*sqrt(a)", "a >= 0", "a >= -1"),
    "WITH_BOUND": ("factorial(n) <= n^n", N, "n > 0"),
    "BOTH_WAYS": ("inf(exp(x) - e*log(x), x, 0, oo) = e", "", " | inf(exp(x) - e*log(x), x, 2, oo) = e"),
    "BY_ENCLOSURE": ("sum(1/k^3, k, 1, oo) < 1.21", "", " | sum(1/k^3, k, 1, oo) < 1.2"),
    "TERM_BY_TERM": ("sum(a[k], k, n, m) = 0", "n in Z; m in Z; m < n", "n in Z; m in Z; m <= n"),
    "SPLIT_OFF": (
        "sum(a[k], k, 1, n + 1) = sum(a[k], k, 1, n) + a[n + 1]",
        "n in Z; n >= 0",
        "n in Z; n >= -1",
    ),
    "NEW_INDEX": (
        "sum(a[n - k], k, 0, n) = sum(a[k], k, 0, n)",
        N,
        f"{N} | sum(a[n - k], k, 1, n) = sum(a[k], k, 1, n)",
    ),
    "TELESCOPING": ("sum(k, k, 1, n) = n*(n + 1)/2", "n in Z; n >= 0", "n in Z; n >= -2"),
    "THROUGH_LOGARITHMS": (
        "prod((k + a + 1)/(k + a), k, 1, n) = (n + a + 1)/(a + 1)",
        f"{N}; a > 0",
        f"{N}; a > -3",
    ),
    "COMBINATION": ("sum(2*r^k + 1/factorial(k), k, 0, oo) = 2/(1 - r) + e", "0 < r < 1", "r > 0; r != 1"),
    "BY_AN_INTEGRAL": ("sum(1/k, k, 1, n) <= 1 + log(n)", N, f"{N} | sum(1/k, k, 1, n) <= log(n + 1)"),
    "PARTIAL_SUM": ("sum(1/k^2, k, 1, n) <= pi^2/6", N, f"{N} | sum(-1/k^2, k, 1, n) <= -pi^2/6"),
    "CONVERGES": ("sum(1/(k^2 + a), k, 1, oo) >= 0", "a > 0", "a > 0 | sum(1/(k + a), k, 1, oo) >= 0"),
    "DERIVATIVE": ("integral(1/x^2, x, a, 2) = 1/a - 1/2", "0 < a < 2", "a < 2; a != 0"),
    "CONTINUITY": ("integral(x^a, x, 0, 1) = 1/(a + 1)", "a > -1", "a != -1"),
    "SUM_OF_LIMITS": ("integral(exp(-a*x^2), x, 0, oo) = sqrt(pi/abs(a))/2", "a > 0", "a != 0"),
    "ANTIDERIVATIVE": ("integral(exp(-a*x), x, 0, oo) = 1/a", "a > 0", "a != 0"),
    "INTERVALS": ("integral(abs(x - a), x, 0, 1) = a^2 - a + 1/2", "0 < a < 1", "a > 0"),
    "RESCALING": (
        "integral(1/sqrt(x*(c - x)), x, 0, c) = pi",
        "c > 0",
        "c != 0",
    ),
    "MONOTONE_OPTIMUM": ('minimum(x + a, x, 0, 1, "[)") = a', "", ' | minimum(x + a, x, 0, 1, "(]") = a'),
    "STATIONARY_OPTIMUM": ("sup(x*t - x^2, x, 0, oo) = t^2/4", "t > 0", "t != 0"),
    "REACHED_BOUND": ("sup(x*t - abs(x), x, -oo, oo) = 0", "0 < t < 1", "t > 0"),
    "WITNESS": (
        "inf(a/x + x - exp(-x), x, 0, oo) <= 2*sqrt(a)",
        "a > 0",
        "a > 0 | inf(a/x + x - exp(-x), x, 2, oo) <= 2*sqrt(a)",
    ),
    "BOUNDED": ("inf(exp(x) + a/x, x, 0, oo) <= e + a", "a > 0", "a != 0"),
    "GEOMETRIC_SERIES": ("sum(r^k, k, 0, oo) = 1/(1 - r)", "-1 < r < 1", "-1 <= r < 1"),
    "EXPONENTIAL_SERIES": (
        "sum(x^k/factorial(k), k, 0, oo) = exp(x)",
        "",
        " | sum(x^k/factorial(k), k, 1, oo) = exp(x)",
    ),
    "LOGARITHMIC_SERIES": ("sum(r^k/k, k, 1, oo) = -log(1 - r)", "-1 < r < 1", "r < 1"),
    "BINOMIAL_THEOREM": ("sum(binomial(n, k)*x^k, k, 0, n) = (1 + x)^n", f"{N}; x > 0", "n in Z; x > 0"),
    "ZETA_VALUE": ("sum(1/k^2, k, 1, oo) = pi^2/6", "", " | sum(1/k^2, k, 2, oo) = pi^2/6"),
    "XI_DEFINITION": ("sum(binomial(n, k)*(k/n)^k*(1 - k/n)^(n - k), k, 0, n) = xi(n)", N, "n in Z; n >= 0"),
    "GAMMA_INTEGRAL": (
        "integral(x^(a - 1)*exp(-b*x), x, 0, oo) = gamma(a)/abs(b)^a",
        "a > 0; b > 0",
        "a > 0; b != 0",
    ),
    "BETA_INTEGRAL": (
        "integral(x^(a - 1)*(1 - x)^(b - 1), x, 0, 1)*gamma(a + b) = gamma(a)*gamma(b)",
        "a > 0; b > 1",
        "a > -1; a != 0; b > 1",
    ),
    "GAMMA_FUNCTION": ("gamma(x + 1) = x*gamma(x)", "x > 0", "x > -1"),
    "STIRLING": ("factorial(n) <= e*sqrt(n)*(n/e)^n", N, "n in Z; n >= 0"),
    "BINOMIAL_BOUNDS": ("binomial(n, k) >= (n/k)^k", K, f"{N}; k in Z; k >= 1"),
    "ERROR_FUNCTION": ("1 - erf(x) <= exp(-x^2)", "x >= 0", "x >= -1"),
    "MAURER_BOUNDS": ("xi(n) <= 2*sqrt(n)", N, "n in Z; n >= 0"),
}


def test_every_rule_has_a_case():
    assert set(CASES) == {rule.name for rule in AnalysisRule}


@pytest.mark.parametrize("rule", CASES)
def test_a_rule_proves_its_claim_and_a_missing_premise_stops_it(rules_used, rule):
    claim, assume, weaker = CASES[rule]
    weaker, _, other = weaker.partition("|")
    assert AnalysisRule[rule] in rules_used((claim, assume), (other or claim, weaker))


def test_a_double_integral_is_taken_from_the_inside(rules_used):
    claim = "integral(integral(x, x, 0, y), y, 0, a) = abs(a)^3/6"
    assert AnalysisRule.WITH_VALUE in rules_used((claim, "a > 0"), (claim, "a != 0"))
