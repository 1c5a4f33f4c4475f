import math
import sys
from decimal import Decimal
from fractions import Fraction

import gmpy2
import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pacverify.reference.values.doubles import round_double

MODES = {"nearest": gmpy2.RoundToNearest, "up": gmpy2.RoundUp, "down": gmpy2.RoundDown}
AT_ONE = "optimal_temperature(r, log(1 + r*(e - 1)) - r)"  # λ* is exactly 1


def ieee(rounding):
    """MPFR's model of float64, which shares no code with ours."""
    return gmpy2.context(gmpy2.ieee(64), round=MODES[rounding])


def test_up_and_down_bracket_the_root(rows):
    grid = {"r": "0.1:0.9:0.4", "c": "log:1e-9:1:4"}
    down, up = (rows("kl_inverse(r, c)", grid, digits=30, rounding=way) for way in ("down", "up"))
    with mpmath.workdps(80):
        for low, high in zip(down, up, strict=True):
            r, c, p, q = map(mpmath.mpf, (low["r"], low["c"], low["value"], high["value"]))
            below, above = (r * mpmath.log(r / x) + (1 - r) * mpmath.log((1 - r) / (1 - x)) for x in (p, q))
            assert below < c < above
            assert Decimal(high["value"]) - Decimal(low["value"]) == Decimal("1e-30")


@pytest.mark.parametrize(("rounding", "value"), [("up", "1.0001"), ("down", "0.99999")])
def test_a_value_on_a_boundary_is_safe_and_says_so(cli, folder, rounding, value):
    made = cli("table", AT_ONE, "--grid", "r=0.25", "--digits", 5, "--round", rounding, "-o", "t.csv")
    assert made.status == 3
    assert "safe side" in made.err
    assert f"0.25,{value},unsettled: on a rounding boundary" in (folder / "t.csv").read_text()
    assert cli("table", "--check", "t.csv").status == 3


def test_the_same_value_is_settled_to_nearest(rows):
    assert [(row["value"], row["value_note"]) for row in rows(AT_ONE, {"r": 0.25}, digits=3)] == [
        ("1.00", "")
    ]


@pytest.mark.parametrize(("rounding", "value"), [("up", "1e-1000"), ("down", "-1e-1000"), ("nearest", "0")])
def test_a_hidden_zero(rows, rounding, value):
    [row] = rows("log(10) - log(2) - log(5)", rounding=rounding)
    assert (row["value"], row["value_note"]) == (value, "unsettled: between -1e-1000 and 1e-1000")


def test_exact_values_ties_and_infinities(rows):
    found = rows({"q": "x/4", "k": "-kl(0.5, x/4)"}, {"x": "0:3:1"}, digits=1)
    assert [(row["q"], row["q_note"]) for row in found] == [
        ("0", "exact"),
        ("0.2", "tie"),
        ("0.5", "exact"),
        ("0.8", "tie"),
    ]
    assert [row["k"] for row in found] == ["-Infinity", "-0.1", "0", "-0.1"]


def test_derivatives_and_limits_are_taken_first(cli, folder):
    formulas = "slope=diff(x^3, x)", 'edge=limit((exp(t*x) - 1)/t, t, 0, "+")'
    assert cli("table", *formulas, "--grid", "x=2", "--digits", 3, "-o", "t.csv").status == 0
    assert (folder / "t.csv").read_text().splitlines()[1].startswith("2,12.0,2.00,")
    assert cli("table", "--check", "t.csv").status == 0


@given(
    st.integers(-(2**55), 2**55),
    st.sampled_from([1, 3, 10**30 + 1]),
    st.one_of(st.integers(-1140, -1060), st.integers(960, 1030), st.integers(-60, 10)),
    st.sampled_from(list(MODES)),
)
def test_rounding_to_float64_agrees_with_mpfr(numerator, denominator, exponent, rounding):
    number = Fraction(numerator, denominator) * Fraction(2) ** exponent
    with ieee(rounding):
        expected = float(gmpy2.mpfr(gmpy2.mpq(number.numerator, number.denominator)))
    assert round_double(number, rounding).hex() == expected.hex()


@pytest.mark.parametrize("rounding", MODES)
@pytest.mark.parametrize("sign", ["", "-"])
def test_vectors_agree_with_mpfr_from_underflow_to_overflow(rows, rounding, sign):
    grid = {"x": "-1e9,-746:-707:1.3,-0.1,0,1e-320,709.7:709.9:0.02,1e9"}
    mirrored = {"up": "down", "down": "up"}.get(rounding, rounding) if sign else rounding
    for row in rows(f"{sign}exp(x)", grid, format="float64", rounding=rounding):
        with ieee(mirrored):
            expected = math.copysign(float(gmpy2.exp(float.fromhex(row["x_hex"]))), float(sign + "1"))
        assert row["value_hex"] == float(row["value"]).hex() == expected.hex(), row


def test_a_vector_is_computed_at_the_float_and_not_at_the_decimal(rows):
    [row] = rows("10*x - 1", {"x": "0.1"}, format="float64")
    assert (row["x"], float(row["value"]), row["value_note"]) == ("0.1", 2.0**-54, "exact")


@pytest.mark.parametrize(
    ("formula", "rounding", "value", "note"),
    [
        ("1 + 2^-53", "nearest", 1.0, "tie"),
        ("2^-1075", "nearest", 0.0, "underflow"),
        ("2^1024 - 2^970", "nearest", math.inf, "overflow"),
        ("2^1024 - 2^970 - 1", "nearest", sys.float_info.max, ""),
        ("kl(0.5, 0)", "down", math.inf, "exact"),
        ("exp(log(3))", "up", math.nextafter(3, 4), "unsettled"),
        ("exp(log(1 + 3*2^-53))", "nearest", 1 + 2.0**-51, "unsettled"),
        ("exp(log(2^1024 - 2^970))", "nearest", math.inf, "unsettled"),
        ("log(10) - log(2) - log(5)", "down", -5e-324, "unsettled"),
    ],
)
def test_vectors_at_the_boundaries(rows, formula, rounding, value, note):
    [row] = rows(formula, format="float64", rounding=rounding)
    assert (float(row["value"]), row["value_note"].partition(":")[0]) == (value, note)


def test_a_limit_is_taken_anew_where_a_parameter_is_infinite(cli, folder):
    formula = "limit(exp(-k/n), n, oo)"
    assert cli("table", formula, "--grid", "k=1,oo", "--digits", 3, "-o", "t.csv").status == 0
    text = (folder / "t.csv").read_text()
    assert [line.split(",")[:2] for line in text.splitlines()[1:]] == [["1", "1.00"], ["Infinity", "0"]]
    assert cli("table", "--check", "t.csv").status == 0
    (folder / "t.csv").write_text(text.replace("Infinity,0,", "Infinity,1.00,"))
    assert cli("table", "--check", "t.csv").status == 1
    assert cli("table", "--check", "t.csv", formula).status == 1
