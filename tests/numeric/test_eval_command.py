import json
from decimal import Decimal

import pytest


def test_a_value_is_printed_alone(cli):
    assert cli("eval", "-λ^2/3", "--set", "λ=2", "--digits", 4, "--round", "down") == (0, "-1.334\n", "")


def test_json(cli):
    result = json.loads(cli("eval", "pi", "--digits", 3, "--format", "json").out)
    assert result == {"schema": 1, "value": "3.14", "low": "3.1415926", "high": "3.1415927", "settled": True}


@pytest.mark.parametrize(("formula", "true"), [("log(10) - log(2) - log(5)", 0), ("exp(log(250))", 250)])
def test_an_unsettled_value_is_an_enclosure_and_exit_3(cli, formula, true):
    status, out, err = cli("eval", formula, "--digits", 5, "--round", "up")
    centre, radius = map(Decimal, out.split("±"))
    assert (status, centre) == (3, true)
    assert 0 < radius < Decimal("1e-6")
    assert "not settled" in err


def test_derivatives_and_limits_are_taken_first(cli):
    assert cli("eval", "diff(x^3, x)", "--set", "x=2", "--digits", 2).out == "12\n"
    assert cli("eval", "limit((1 - exp(-t))/t, t, 0)", "--digits", 1).out == "1\n"
    assert cli("eval", "limit(exp(-a*t), t, oo)", "--set", "a=-2").out == "Infinity\n"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["1 + x"], "--set x="),
        (["risk", "--set", "rsk=1"], "did you mean risk?"),
        (["x", "--set", "x"], "NAME=VALUE"),
        (["e", "--set", "e=1"], "constant"),
        (["1", "--digits", "1000000000000"], "digits"),
        (["1 +\x1b[2J"], "\\x1b"),
    ],
)
def test_bad_input_is_exit_2(cli, arguments, words):
    status, out, err = cli("eval", *arguments)
    assert (status, out) == (2, "")
    assert words in err


def test_a_setting_may_be_a_formula_and_a_grouped_number_is_questioned(cli):
    status, out, err = cli("eval", "n*x", "--set", "x=2^-2/300", "--set", "n=24.000", "--digits", 2)
    assert (status, out) == (0, "0.020\n")
    assert "if 24000 is meant" in err


def test_a_certificate_that_is_rounded_to_nearest_says_so(cli):
    formula = "2*holdout_kl(0.1, 100, 0.05)"
    assert "--round up" in cli("eval", formula).err
    assert cli("eval", formula, "--round", "up").err == cli("eval", "log(2)").err == ""


def test_an_indexed_name_is_refused(cli):
    status, _, err = cli("eval", "sum(x[i], i, 1, 3)")
    assert status == 2
    assert "only in claims" in err


def test_an_irrational_setting_has_every_digit(cli):
    assert cli("eval", "x + 1", "--set", "x=sqrt(2)", "--digits", 200) == cli(
        "eval", "sqrt(2) + 1", "--digits", 200
    )
    assert cli("eval", "diff(x^3, x)", "--set", "x=sqrt(2)/7", "--digits", 4).out == "0.1224\n"
    assert cli("eval", "limit(exp(-k/n), n, oo)", "--set", "k=oo").out == "0\n"
