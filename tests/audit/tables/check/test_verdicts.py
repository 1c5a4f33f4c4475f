import json
import math
import random
from decimal import Decimal

import pytest

from pacverify.audit.tables.auditor import audit_table


@pytest.mark.parametrize(
    ("reported", "side", "verdict"),
    [
        ("0.123", "upper", "consistent"),  # to nearest
        ("0.124", "upper", "consistent"),  # up
        ("0.122", "upper", "unsafe"),
        ("0.125", "upper", "loose"),
        ("0.123", "lower", "consistent"),
        ("0.124", "lower", "unsafe"),
        ("0.122", "lower", "loose"),
        ("0.123396", "upper", "negligible"),
        ("0.123390", "upper", "unsafe"),
        ("12.3%", "upper", "consistent"),
    ],
)
def test_rounding_rules(audit_row, reported, side, verdict):
    assert audit_row(reported, formula="0.1234", side=side).verdict == verdict


def test_a_value_that_needs_no_rounding_is_not_rounded_up():
    report = audit_table([{"reported": "0.13"}], formula="0.12", tolerance=0)
    assert report.summary == {"loose": 1}


def test_an_input_is_an_interval_unless_it_is_exact(audit_row):
    assert audit_row("0.1240", formula="x", x="0.12").verdict == "consistent"
    assert audit_row("0.1240", formula="x", x="0.12", exact="x").verdict == "loose"
    assert audit_row("0.1240", formula="delta", delta="0.12").verdict == "loose"
    assert audit_row("0.1260", formula="x", x="0.12").verdict == "loose"


def test_range_and_gap(audit_row):
    # At a risk of 0, the kl inverse is 1 − exp(−c).
    finding = audit_row("0.090", formula="kl_inverse(0, c)", c="0.100")
    assert float(finding.low) == pytest.approx(-math.expm1(-0.0995), rel=1e-14)
    assert float(finding.high) == pytest.approx(-math.expm1(-0.1005), rel=1e-14)
    assert (finding.verdict, finding.details["gap"]) == ("unsafe", "0.0047")


@pytest.mark.parametrize("formula", ["kl_inverse(x, 0.1)", "kl_inverse(2*x, 0.1)", "0.0952 + sqrt(x)"])
def test_a_printed_zero_is_cut_to_the_domain(audit_row, formula):
    assert audit_row("0.0953", formula=formula, x="0.0000").verdict == "consistent"
    assert audit_row("0.0940", formula=formula, x="0.0000").verdict == "unsafe"


def test_a_wide_enclosure_passes_nothing(audit_row):
    # Over [0.45, 0.55] the range is [0.2475, 0.25]; the first enclosure is [0.2025, 0.3025].
    verdicts = [audit_row(text, formula="x*(1 - x)", x="0.5").verdict for text in ("0.230", "0.249", "0.270")]
    assert verdicts == ["unsafe", "consistent", "loose"]


def test_an_extreme_inside_the_box_is_found(audit_row):
    assert audit_row("0.2500", formula="x*(1 - x)", x="0.1..0.8").verdict == "consistent"


def test_what_cannot_be_settled_is_unchecked(audit_row):
    finding = audit_row("0.500000001", formula="x - x + y - y + 0.4999", x="0..1", y="0..1")
    assert finding.verdict == "unchecked"
    assert "could not be settled" in finding.message


def test_a_jump_over_the_printed_value_is_no_pass(audit_row):
    assert audit_row("0.10", formula="1/x", x="-1..2").verdict == "unchecked"


def test_cancellation_gets_more_precision(audit_row):
    formula = "(exp(1e-80) - 1)*1e80"
    assert [audit_row(text, formula=formula).verdict for text in ("1.000", "0.900")] == [
        "consistent",
        "unsafe",
    ]


def test_a_count_is_exact(audit_row):
    finding = audit_row("0.467", formula="binomial_upper(k, n, delta)", k="38", n="100.000", delta="0.05")
    assert finding.verdict == "consistent"


def test_bad_rows_leave_the_others_audited(audit_file):
    rows = [
        "0.2,,5",
        "0.2,abc,5",
        "0.2,12.5,5",
        "-,0.1,5",
        "0.2,0.1,5,7",
        "0.2,0.1,1e9999",
        "0.1532,0.100,5.0",
    ]
    report = audit_file("t.csv", "\n".join(["reported,risk,kl", *rows]), constants={"n": 1000, "delta": 0.05})
    assert [(f.line, f.column, f.verdict) for f in report.findings] == [
        *((line, column, "unchecked") for line, column in enumerate([2, 2, 2, 1, None, 3], 2)),
        (8, 1, "consistent"),
    ]
    causes = ["risk is missing", "'abc' is not", "--percent risk", "reported is missing", "4 cells", "limit"]
    assert all(cause in f.message for cause, f in zip(causes, report.findings, strict=False))


@pytest.mark.parametrize("formula", ["log(", "9^9^9^9", "1/0", "nope(1)", "y", "diff(x, x)"])
def test_a_bad_formula_costs_one_row(audit_row, formula):
    assert audit_row("0.1", formula=formula, x="1").verdict == "unchecked"


def test_a_mismatch_of_means_says_so(audit_row):
    assert "means over runs" in audit_row(".300±.004", formula="x", x=".343 (2e-3)").message


@pytest.mark.parametrize(
    ("formula", "temperature", "warned"),
    [
        ("pac_bayes_catoni", "0.3996", True),
        ("pac_bayes_catoni", "0.40", True),
        ("pac_bayes_catoni", "0.5", False),
        ("catoni_bound(risk, (kl + log(1/delta))/n, temperature)", "0.3996", True),
        ("pac_bayes_catoni(risk, kl, n, 2*delta/2, temperature)", "0.3996", False),
        ("catoni_bound(risk, (kl + log(10/0.5))/n, temperature)", "0.3996", False),
    ],
)
def test_a_temperature_tuned_for_free_gets_a_warning(audit_row, formula, temperature, warned):
    inputs = {"risk": "0.1000", "kl": "5.00", "n": "1000", "delta": "0.05", "temperature": temperature}
    finding = audit_row("0.15", formula=formula, **inputs)
    assert (finding.verdict, "warning" in finding.details) == ("consistent", warned)


@pytest.mark.parametrize("seed", range(30))
def test_what_bound_prints_audits_as_consistent(cli, seed):
    draw = random.Random(seed)
    inputs = {
        "risk": draw.choice(["0", "1", *(f"{draw.random() ** 2:.{k}f}" for k in range(1, 7))]),
        "kl": draw.choice(["0", *(f"{10 ** draw.uniform(-2, 4):.{k}f}" for k in range(4))]),
        "n": str(int(10 ** draw.uniform(1, 7))),
        "delta": draw.choice(["0.05", "0.025", "1e-6"]),
    }
    more = draw.choice(
        [
            ["--temperature", "0.7"],
            ["--grid", "0.25,0.5,1,2"],
            ["--grid", "0.25,0.5,1,..."],
            ["--temperature", "2", "--kl-unit", "bits"],
            ["--mc-samples", "1000", "--mc-delta", "0.01"],
        ]
    )
    places = [1, 2, 3, 4, 6, 9, 15, 20, 50, 1000][seed % 10]
    options = [f"--{name}={value}" for name, value in inputs.items()]
    printed = json.loads(cli("bound", *options, *more, "--places", places, "--format", "json").out)
    rows = [
        {"reported": c["value"], "formula": c["formula"], **printed["inputs"]}
        for c in printed["certificates"]
    ]
    for exact in ((), ("risk", "kl")):
        assert audit_table(rows, exact=exact).summary == {"consistent": len(rows)}
    for row in rows:
        row["reported"] = f"{Decimal(row['reported']) - Decimal(2).scaleb(-min(places, 20)):.{places}f}"
    report = audit_table(rows, exact=("risk", "kl"), tolerance=0, explain=False)
    assert report.summary == {"unsafe": len(rows)}


def test_a_percentage_is_answered_in_percent(audit_row):
    finding = audit_row("14.20%", formula="0.16")
    assert finding.message == "14.20% is 1.8 points below what the printed inputs give, 16%"
    assert (finding.low, finding.details["gap"]) == ("0.16", "0.018")
