"""What can be said without a KL or a convention. By mpmath, pac_bayes_kl(0.1, 5, 1000, 0.05) is 0.15311."""

import pytest

from pacverify.audit.tables.check.own_risk import below_own_risk
from pacverify.audit.tables.formats.objects import python_tables
from pacverify.core.errors import InputError

SAMPLE = {"n": 1000, "delta": "0.05"}


def test_each_bound_implies_a_kl_and_one_that_is_negative_is_flagged(audit_file):
    text = "Net,Bound,Emp. risk\na,0.1531,0.1000\nb,0.1300,0.1000\nc,0.1396,0.1000\nd,1.7,0.1000"
    report = audit_file("t.csv", text, constants=SAMPLE, explain=True)
    usual, negative, zero, vacuous = report.findings
    assert [f.verdict for f in report.findings] == ["unchecked", "unsafe", "unchecked", "unchecked"]
    low, high = map(float, usual.details["implied_kl"])
    assert 4.9 < low < 5 < high < 5.1
    assert "would need a negative kl" in negative.message
    assert zero.details["implied_kl"][0] == "0"
    assert "none was found" in vacuous.message


def test_a_column_that_may_hold_the_kl_is_asked_about(audit_file):
    text = "Bound,Emp. risk,Penalty\n0.1300,0.1000,0.01"
    with pytest.raises(InputError, match=r"--column kl=HEADING.*--set kl=\?"):
        audit_file("t.csv", text, constants=SAMPLE)
    assert audit_file("t.csv", text, constants={**SAMPLE, "kl": "?"}).summary == {"unsafe": 1}


def test_a_bound_at_its_own_risk_is_not_excused(audit_file):
    text = "Net,Bound,Emp. risk,KL\na,0.23658,0.23658,5.0"
    report = audit_file("t.csv", text, constants=SAMPLE)
    assert "equals its own empirical risk" in report.findings[0].message
    assert not any("another theorem" in note for note in report.notes)
    with pytest.raises(InputError, match=r"Whatever the constants, .* own empirical risk in: a"):
        audit_file("t.csv", text)


def test_a_bound_on_the_gap_may_lie_below_the_risk(audit_file):
    [finding] = audit_file("t.csv", "Bound,risk\n0.0100,0.2000", formula="risk/10").findings
    assert (finding.verdict, "own_risk" in finding.details) == ("unsafe", False)


@pytest.mark.parametrize(
    ("bound", "risk", "verdicts"),
    [
        ("0.10", "0.12", ["unsafe"]),
        ("0.2365", "0.2365", ["unsafe"]),
        ("0.02", "0.02", ["unchecked"]),
        ("0.1", "0.1234", ["unchecked"]),
        ("0.13", "0.12", []),
        ("15%", "0.12", []),
        ("0.15", "12.0", []),
        ("-", "0.12", []),
    ],
)
def test_the_check_that_needs_no_convention(bound, risk, verdicts):
    [table] = python_tables([["b", "r"], [bound, risk]], "t")
    assert [finding.verdict for finding in below_own_risk(table, 0, 1, None)] == verdicts


@pytest.mark.parametrize("sizes", [(2, 4, 8), (30, 60, 128)])
def test_an_implausible_n_gets_a_question(audit_file, sizes):
    text = "n,Bound,Emp. risk,KL" + "".join(f"\n{n},0.1531,0.1000,5.0" for n in sizes)
    with pytest.raises(InputError, match="is the column 'n' the sample size"):
        audit_file("t.csv", text, constants={"delta": "0.05"})
    assert audit_file("t.csv", text, constants={"delta": "0.05"}, columns={"n": "n"}).summary == {"unsafe": 3}
    assert audit_file("t.csv", text, constants=SAMPLE).summary == {"consistent": 3}


def test_every_input_that_is_not_used_is_named(audit_file):
    text = "Bound,risk,kl,mc_samples,λ,Test error\n0.1531,0.1000,5.0,2000,1,0.12"
    notes = "\n".join(audit_file("t.csv", text, constants={**SAMPLE, "mc_delta": "0.01"}).notes)
    for words in ("mc_samples, in #4", "temperature, in #5", "not used: #6", "mc_delta has no effect"):
        assert words in notes
    assert "Monte Carlo correction is not applied" in notes


def test_an_input_that_one_rows_formula_lacks_is_named(audit_file):
    notes = audit_file("t.csv", "reported,formula,risk,kl\n1,risk+kl,0.5,0.5\n0.5,risk,0.5,0.5").notes
    assert "The input kl is not used in some rows that give it, first on line 3." in notes


def test_a_constant_formula_is_exact_and_a_doubtful_point_is_pointed_out(audit_file):
    report = audit_file(
        "t.csv", "Bound,x\n0.0833333,1", formula="y*n", constants={"y": "1/300", "n": "25.000"}
    )
    assert report.summary == {"consistent": 1}
    assert "n = 25.000 is read as 25; if 25000 is meant, write that." in report.notes
    in_a_cell = audit_file("t.csv", "Bound,n\n25.0,25.000", formula="n")
    assert any("if 25000 is meant" in note for note in in_a_cell.notes)
