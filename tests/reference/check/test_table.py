import json
import math
from decimal import Decimal

import pytest

from pacverify import check_table, reference_table
from pacverify.core.errors import InputError
from pacverify.reference.check import reports

# kl_inverse(0.5, 0.1) = 0.712878631455824…, in closed form (1 + √(1 − e^−0.2))/2.
BOUND = "kl_inverse(r, c)"


@pytest.fixture
def check(folder):
    def run(content, formula=BOUND, **options):
        (folder / "theirs.csv").write_text(content)
        return check_table("theirs.csv", formula, **options)

    return run


@pytest.mark.parametrize(
    ("printed", "verdict", "unsafe_side", "ulps"),
    [
        ("0.7129", "consistent", 0, "0.214"),
        ("0.713", "consistent", 0, "0.121"),
        ("0.72", "consistent", 0, "0.712"),  # rounded to its safe side
        ("0.71", "consistent", 1, "-0.288"),  # rounded to nearest
        ("0.7128", "unsafe", 1, "-0.786"),
        ("0.7130", "loose", 0, "1.21"),
        ("inf", "loose", 0, "Infinity"),
        ("-inf", "unsafe", 1, "-Infinity"),
    ],
)
def test_a_printed_bound(check, printed, verdict, unsafe_side, ulps):
    report = check(f"r,c,value\n0.5,0.1,{printed}\n")
    [column] = report.accuracy
    assert (report.summary, column.unsafe_side, column.worst_ulps) == (
        {verdict: 1},
        unsafe_side,
        Decimal(ulps),
    )
    assert report.exit_status == (verdict == "unsafe")


@pytest.mark.parametrize("spelling", [repr, float.hex, "{:.17g}".format, "{:.18e}".format])
def test_floats_are_measured_in_their_own_ulps(check, spelling):
    exact = 0.1 * 4  # the true value at the float 0.1, which the decimal 0.1 would miss
    lines = [f"{spelling(0.1)},{spelling(exact + k * math.ulp(exact))}" for k in (0, 3, -7, -1)]
    report = check("\n".join(["x,y", *lines]), "4*x", side="upper")
    [column] = report.accuracy
    assert (column.checked, column.below, column.above, column.worst_ulps, column.worst_line) == (
        4,
        2,
        1,
        -7,
        4,
    )
    assert report.summary == {"consistent": 1, "loose": 1, "unsafe": 2}
    assert check("\n".join(["x,y", *lines]), "4*x", ulps=7).summary == {"consistent": 4}


def test_long_decimals_are_not_taken_for_floats(check):
    report = check("x,value\n1,0.333333333333333333333333\n2,0.666666666666666666666669\n", "x/3")
    assert report.summary == {"consistent": 1, "wrong": 1}
    assert report.accuracy[0].worst_ulps == Decimal("2.33")


def test_a_right_table_of_sixteen_digits_is_not_accused(check):
    content = "x,value\n" + "".join(f"{k},{Decimal(k) / 71:.16g}\n" for k in range(8, 20))
    assert check(content, "x/71").summary == {"consistent": 12}


def test_an_ulp_below_a_power_of_two_is_the_smaller_one(check):
    report = check(f"x,value\n60,{1 - 2**-52!r}\n", "1 - exp(-x)")
    assert report.accuracy[0].worst_ulps == -2


def test_the_side_is_decided_however_small_the_error(check):
    report = check("r,c,value\n0.5,1e-600,0.5\n0.5,0,0.5\n")
    assert (report.summary, report.accuracy[0].unsafe_side) == ({"consistent": 2}, 1)


def test_a_value_that_equals_a_hidden_boundary_is_on_neither_side(check):
    [column] = check("x,value\n3,3.0\n", "exp(log(x))").accuracy
    assert (column.checked, column.below, column.above) == (1, 0, 0)


def test_overflow_underflow_and_infinity_are_no_errors(check):
    assert check("x,value\n1000,inf\n-1e9,0.0\n", "exp(x)", digits="float64").summary == {"consistent": 2}
    assert check("p,value\n0,inf\n0,1e300\n", "kl(0.5, p)").summary == {"consistent": 1, "wrong": 1}


def test_the_one_column_left_is_the_value_even_beside_an_index(check):
    assert check(",r,c,p\n0,0.5,0.1,0.7129\n").summary == {"consistent": 1}


def test_a_lower_bound_is_unsafe_above(check):
    report = check("r,c,value\n0.5,0.1,0.2873\n", "kl_inverse_lower(r, c)")
    assert (report.summary, report.accuracy[0].unsafe_side) == ({"unsafe": 1}, 1)


def test_digits_restore_the_zeros_that_a_spreadsheet_dropped(check):
    assert check("r,c,value\n0.5,0.1,0.7\n").exit_status == 0
    assert check("r,c,value\n0.5,0.1,0.7\n", digits=4).summary == {"unsafe": 1}


def test_a_bad_row_costs_only_itself(check):
    report = check("r,c,value\n0.5,0.1,-\n1.5,0.1,1\n0.5,0.1\n0.5,0.1,nan\n1.5,0.1,nan\n0.5,0.1,0.7129\n")
    verdicts = [(finding.line, finding.verdict) for finding in report.findings]
    assert verdicts == [(2, "unchecked"), (3, "unchecked"), (4, "unchecked"), (5, "wrong"), (6, "unchecked")]
    assert report.summary["consistent"] == 1
    assert check("r,c,value\n0.5,0.1,\n").exit_status == 3


def test_the_command_maps_columns_and_reports(cli, folder):
    (folder / "t.csv").write_text("Results\nModel;Emp. risk;Bound\na;0,5;0,7127\nb;0,5;0,7129\n")
    arguments = ["table", "--check", "t.csv", BOUND, "--set", "c=0.1"]
    arguments += ["--column", "r=Emp. risk", "--column", "value=Bound"]
    status, out, _ = cli(*arguments)
    assert status == 1
    assert (
        "t.csv:3: unsafe: at c = 0.1, r = 0.5: value is 0.7127, 0.000179 (relative 0.000251, 1.79 ulp) below"
        in out
    )
    assert "1 of 2 on the unsafe side" in out
    report = json.loads(cli(*arguments, "--format", "json").out)
    assert report["summary"] == {"consistent": 1, "unsafe": 1}
    assert (
        Decimal(report["findings"][0]["low"])
        < Decimal("0.7128786314558")
        < Decimal(report["findings"][0]["high"])
    )
    assert report["accuracy"][0]["unsafe_side"] == 1


def test_a_harmless_error_near_zero_does_not_hide_the_unsafe_one(cli, folder):
    (folder / "t.csv").write_text("r,c,value\n0,1e-320,1.1102230246251565e-16\n0.5,0.1,0.712\n0,1e-9,5e-10\n")
    out = cli("table", "--check", "t.csv", BOUND).out
    assert "worst unsafe error, absolute: 0.000879 at r = 0.5, c = 0.1 (line 3)" in out
    assert "worst unsafe error, relative: 0.500 at r = 0, c = 1e-9 (line 4)" in out
    assert "value is 1.1102230246251565e-16, 1.11e-16 above" in out
    assert "e+30" not in out


def test_a_doubled_and_a_missing_point_of_anyones_grid_are_noted(check):
    rows = [f"{x},{y},{x * y}" for x in range(1, 4) for y in range(1, 4)]
    report = check("\n".join(["x,y,value", *rows[:4], rows[3], *rows[5:]]), "x*y")
    assert report.notes[-2:] == (
        "line 6 repeats the point of line 5",
        "the points form a grid, in which x = 2, y = 2 is missing",
    )


def test_units_totals_and_constant_formulas(check):
    report = check("Run,r,c,value\n,%,[nat],%\na,50,0.1,71.29\nTotal,50,0.1,71.29\n")
    assert report.summary == {"consistent": 1, "unchecked": 1}
    assert check("x,value\n1,0.33333\n", "x*y", values={"y": "1/3"}).summary == {"consistent": 1}


def test_findings_are_capped_and_counts_are_not(check, monkeypatch):
    monkeypatch.setattr(reports, "MAX_FINDINGS", 3)
    report = check("x,value\n" + "1,2.0\n" * 40, "x", workers=1)
    assert ([finding.line for finding in report.findings], report.summary) == ([2, 3, 4], {"wrong": 40})


def test_a_check_is_the_same_with_any_workers(check):
    content = "x,value\n" + "".join(f"{k},{k / 7:.3f}9\n" for k in range(300))
    assert check(content, "x/7", workers=1) == check(content, "x/7", workers=2)


def test_our_own_table_can_be_measured_against_another_formula(folder):
    reference_table(BOUND, {"r": "0.1,0.2", "c": 0.05}, digits=6, output="t.md")
    assert check_table("t.md", "r + sqrt(c/2)", side="upper").summary == {"unsafe": 2}


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        (None, {}, "give the formula"),
        ("kl_inverse(risk, c)", {}, "no column for risk; its columns are r, c, a, b"),
        (BOUND, {}, "--column value=HEADING"),
        ("a=kl_inverse(r, c)", {"values": {"c": 1}}, "c is given twice"),
        ("a=kl_inverse(r, c)", {"values": {"n": 1}}, "no such variable"),
        ("a=kl_inverse(r, c)", {"columns": {"z": "b"}}, "the names are r, c, a"),
        ("a=kl_inverse(r, c)", {"ulps": -1}, "at least 0"),
        ("a=kl_inverse(r, c)", {"side": "left"}, "upper or lower"),
    ],
)
def test_what_is_ambiguous_is_asked_for(check, formula, options, message):
    with pytest.raises(InputError, match=message):
        check("r,c,a,b\n0.5,0.1,0.7,0.8\n", formula, **options)
