from fractions import Fraction

import pytest

from pacverify.core.errors import InputError
from pacverify.formulas.latex import parse_latex_chain
from pacverify.formulas.plain import parse_chain, parse_formula
from pacverify.formulas.typeset import to_latex
from pacverify.numeric.certified.intervals import bounds
from pacverify.numeric.certified.program import Program
from pacverify.symbolic.search.closed_forms import resolve


def value(text, x):
    return bounds(Program(resolve(parse_formula(text))).run({"x": Fraction(x)}, 256))[0]


@pytest.mark.parametrize(
    "function",
    [
        "-x^3*exp(x)/(1 + x) - x^x + 2^x",
        "log(x) + ln(x) + log2(x) + log10(x) + sqrt(x)",
        "sinh(x) + cosh(x) + tanh(x) + abs(x - 1) + min(1, x, 2*x) + max(x^2, x)",
        "kl(x, x^2) + kl(0, x)",
        "kl_inverse(x, x^2) + 2*kl_inverse_lower(x, x^2)",
        "optimal_temperature(x, x^2)",
        "catoni_bound(x, x, 3*x) + pac_bayes_kl(x, 5*x, 1000*x, x)",
        "diff(x^4*log(x), x, 2)",
    ],
)
def test_a_derivative_agrees_with_a_difference_quotient(function):
    x, step = Fraction(3, 10), Fraction(1, 10**20)
    quotient = (value(function, x + step) - value(function, x - step)) / (2 * step)
    assert abs(value(f"diff({function}, x)", x) - quotient) < 1e-30


@pytest.mark.parametrize(
    ("text", "x", "expected"),
    [("diff(x^2, x, 3)", 0, 0), ("limit(x/t, t, oo) + x", 2, 2)],
)
def test_values(text, x, expected):
    assert value(text, x) == expected


@pytest.mark.parametrize(
    ("text", "x"),
    [
        ("diff(log(x), x)", -1),
        ("diff(x/x, x)", 0),
        ("diff(abs(x), x)", 0),
        ("diff(catoni_bound(x, 1, 1), x)", 2),
        ("diff(xi(x), x)", 2),
        ("limit(abs(t)/t, t, 0)", 0),
        ("limit(exp(-x*t), t, oo)", -1),
        ("limit(x/x + t, t, 0)", 0),
    ],
)
def test_no_value_is_invented(text, x):
    with pytest.raises(InputError):
        value(text, x)


@pytest.mark.parametrize(
    "text",
    [
        "a - (b - c) <= -(a + b)*c",
        "(a^b)^c = a^(b^c)",
        "(-x)^2 != -x^2",
        "2*3 = r*(1 - r)",
        "(a/b)^2 > 2*(1/3)",
        "kl(q, p) >= sqrt(x_1)*abs(lambda)",
        'limit(1/x + 1, x, 0, "+") = oo',
        "diff(x^2 + x, x, 2) + 1 = 3",
    ],
)
def test_typeset_formulas_read_back_the_same(text):
    assert parse_latex_chain(to_latex(parse_chain(text))) == parse_chain(text)
