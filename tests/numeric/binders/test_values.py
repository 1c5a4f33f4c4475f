"""Sums, products, integrals and optima against closed forms, and what must be refused."""

import random
from fractions import Fraction

import mpmath
import pytest

from pacverify import audit_table
from pacverify.core.errors import FormulaError, LimitError
from pacverify.formulas.plain import parse_formula
from pacverify.numeric import evaluate
from pacverify.numeric.binders.work import allowance
from pacverify.numeric.certified.intervals import UndefinedError, between, bounds
from pacverify.numeric.certified.program import Program

KNOWN = {
    "sum(k^2, k, 1, 10)": "385",
    "sum(k, k, 5, 1) + prod(k, k, 5, 4)": "1",
    "sum(sum(i*j, j, 1, i), i, 1, 10)": "1705",
    "sum(sum(k, k, 1, k), k, 1, 3)": "10",
    "sum(1/k^2, k, 1, oo)": "pi^2/6",
    "sum(1/k - 1/(k + 1), k, 1, oo)": "1",
    "sum(0.999^k, k, 0, oo)": "1000",
    "sum((-0.5)^k, k, 0, oo)": "2/3",
    "sum(2^k, k, -oo, 3)": "16",
    "sum(2^(-abs(k)), k, -oo, oo)": "3",
    "sum(200^k/factorial(k), k, 0, oo)": "exp(200)",
    "sum(1/(1 + k^2), k, -oo, oo)": "pi/tanh(pi)",
    "sum(1/((k + 1)*3^k), k, 0, oo)": "3*log(3/2)",
    "sum(1/factorial(2*k), k, 0, oo)": "cosh(1)",
    "prod(1 - 1/k^2, k, 2, oo)": "1/2",
    "integral(x^2, x, 1, 0)": "-1/3",
    "integral(exp(-(x - 1000)^2), x, -oo, oo)": "sqrt(pi)",
    "integral(log(x), x, 0, 1)": "-1",
    "integral(1/sqrt(x*(1 - x)), x, 0, 1)": "pi",
    "integral(x^(pi - 1)*exp(-x), x, 0, oo)": "gamma(pi)",
    "integral(abs(x - 1/3), x, 0, 1)": "5/18",
    "integral(exp(-x^2/2), x, 10, oo)": "sqrt(pi/2)*(1 - erf(10/sqrt(2)))",
    "integral(exp(-10*kl(0.3, p)), p, 0, 1)": "1/(11*binomial(10, 3)*0.3^3*0.7^7)",
    "integral(sum(x^k, k, 0, 2), x, 0, 1)": "11/6",
    "inf(2/x + x/8, x, 0, oo)": "1",
    "inf(catoni_bound(0.1, 0.05, t), t, 0, oo)": "kl_inverse(0.1, 0.05)",
    "sup(0.9*t - log(0.5 + 0.5*exp(t)), t, -oo, oo)": "kl(0.9, 0.5)",
    "inf(3/(1 - exp(-t)), t, 0, oo)": "3",
    "inf((exp(x) - 1 - x)/x^2, x, 0, 1)": "1/2",
    "sup(x*exp(-x) + exp(-10^8*(x - 700)^2), x, 0, oo)": "1",
    'sup(-t - 2*t^2, t, 0, oo, "[)")': "0",
    'maximum(x, x, 0, 1, "(]")': "1",
    "minimum(x*log(x), x, 0, 1)": "-1/e",
    "sup(x, x, 0, oo)": "oo",
}


@pytest.mark.parametrize("formula", KNOWN)
def test_every_digit_agrees_with_the_closed_form(formula):
    result = evaluate(formula, digits=20)
    assert result.settled
    assert result.value == evaluate(KNOWN[formula], digits=20).value


def test_slow_series_agree_with_the_zeta_function():
    with mpmath.workdps(50):
        for formula, value in (("1/k^1.5", mpmath.zeta(1.5)), ("log(k)/k^2", -mpmath.zeta(2, derivative=1))):
            assert str(evaluate(f"sum({formula}, k, 1, oo)", digits=40)) == mpmath.nstr(
                value, 40, strip_zeros=False
            )


@pytest.mark.parametrize(
    ("formula", "error", "words"),
    [
        ("sum(1/k, k, 1, oo)", LimitError, "could not be shown to converge"),
        ("sum((-1)^k, k, 1, oo)", LimitError, "could not be shown to converge"),
        ("sum((-1/2)^(k + 1/k), k, 1, oo)", UndefinedError, "whole powers"),
        ("sum(2^(-k)/(k - 300), k, 1, oo)", UndefinedError, "division by zero"),
        ("sum(1/k, k, 1, 10^12)", LimitError, "2,000,000 operations"),
        ("sum(k, k, 1, 2.5)", UndefinedError, "whole numbers"),
        ("sum(k, k, H)", FormulaError, "two ends"),
        ("integral(1/x, x, 0, 1)", LimitError, "could not be shown to converge"),
        ("integral(1/x^2, x, -1, 2)", LimitError, "split it there"),
        ("integral(x, x, -oo, oo)", LimitError, "could not be shown to converge"),
        ("integral(log(x), x, -1, 1)", UndefinedError, "logarithm"),
        ("integral(kl(0.5, p), p, 0.5, 2)", UndefinedError, "kl"),
        ("inf(x, x, 1, 1)", UndefinedError, "empty"),
        ('inf(1/x, x, 0, 1, "[)")', UndefinedError, "division by zero"),
        ("maximum(x, x, 0, 1)", LimitError, "attained"),
        ("minimum(exp(-x), x, 0, oo)", LimitError, "attained"),
    ],
)
def test_what_has_no_certified_value_is_refused(formula, error, words):
    with pytest.raises(error, match=words):
        evaluate(formula, digits=10)


def test_a_body_with_no_analytic_form_gives_an_enclosure():
    result = evaluate("integral(floor(x), x, 0, 2.5)", digits=10)
    assert not result.settled
    assert 1.8 < result.low <= 2 <= result.high < 2.2


def test_nested_binders_share_one_limit():
    with allowance(2_000), pytest.raises(LimitError):
        Program(parse_formula("sum(sum(i*j, j, 1, 100), i, 1, 100)")).run()


FAMILIES = {
    "sum(k*(a/(a + b))^k, k, 1, oo)": "a*(a + b)/b^2",
    "sum(1/((k + a)*(k + a + 1)), k, 0, oo)": "1/a",
    "integral(x^(a - 1)*exp(-b*x), x, 0, oo)": "gamma(a)/b^a",
    "inf(a/x + b*x, x, 0, oo)": "2*sqrt(a*b)",
    "sup(a*x - b*exp(x), x, -oo, oo)": "a*log(a/b) - a",
}


@pytest.mark.parametrize("formula", FAMILIES)
def test_an_enclosure_holds_the_value_for_every_input_in_a_box(formula):
    chance, program, known = (
        random.Random(formula),
        Program(parse_formula(formula)),
        parse_formula(FAMILIES[formula]),
    )
    for width in (0, 0, Fraction(1, 1000)):
        a, b = (Fraction(chance.randint(5, 40), 10) for _ in "ab")
        low, high = bounds(program.run({"a": between(a, a + width), "b": b}, 40))
        for corner in (a, a + width):
            first, last = bounds(Program(known).run({"a": corner, "b": b}, 200))
            assert low <= last
            assert first <= high
        assert high - low < (1e-9 + 200 * width) * (1 + abs(high))


def test_an_audit_that_solves_for_the_end_of_a_sum_comes_to_an_end(tmp_path):
    path = tmp_path / "bounds.csv"
    path.write_text("id,reported,n\na,1.55,10\nb,1.40,10\n")
    report = audit_table(path, formula="sum(1/k^2, k, 1, n)")
    assert [finding.verdict.value for finding in report.findings] == ["consistent", "unsafe"]
