import re
from pathlib import Path

import pytest

from pacverify.audit.tables.auditor import audit_table
from pacverify.audit.tables.fits import explaining
from pacverify.numeric.certified.enclosure import evaluate

EXAMPLES = Path(__file__).parents[4] / "examples"


def test_the_unsafe_rows_of_the_example_fit_a_larger_n():
    path = EXAMPLES / "mnist.csv"
    report = audit_table(path)
    assert (report.summary, report.exit_status) == ({"consistent": 22, "unsafe": 10}, 1)
    found = re.search(
        r"a larger n than the stated 30000 fits all 10: n from (\d+) to (\d+)", "\n".join(report.notes)
    )
    low, high = map(int, found.groups())
    assert low < 60000 < high
    unsafe = {finding.id for finding in report.findings if finding.verdict == "unsafe"}
    for n, fits in ((low - 1, False), (low, True), (high, True), (high + 1, False)):
        findings = audit_table(path, constants={"n": n}, explain=False).findings
        assert all(f.verdict == "consistent" for f in findings if f.id in unsafe) == fits


def made_with(formula):
    inputs = [
        {"risk": risk, "kl": kl, "n": n, "delta": "0.05"}
        for risk, kl, n in (
            ("0.10000", "20.000", "500"),
            ("0.02500", "3.000", "800"),
            ("0.31000", "55.000", "2000"),
        )
    ]
    return [{"reported": str(evaluate(formula, row, digits=4)), **row} for row in inputs]


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("pac_bayes_kl(risk, kl*log(2), n, delta)", "KL in bits"),
        ("kl_inverse(risk, (kl + log(1/delta))/n)", "the log term log(1/δ)"),
        ("pac_bayes_kl(kl_inverse(risk, log(200)/10000), kl, n, delta)", "Monte Carlo correction (m = 10000"),
        ("pac_bayes_sqrt(risk, kl, n, 0.01)", "the certificate pac_bayes_sqrt with δ = 0.01"),
        ("kl_inverse(risk, (kl + log(n/delta))/(n - 1))", "the log term log(n/δ) with n − 1 as the divisor"),
    ],
)
def test_the_convention_that_made_a_table_is_among_its_fits(formula, words):
    report = audit_table(made_with(formula))
    assert any(words in line and "fits all 3" in line for note in report.notes for line in note.split("\n"))
    assert "consistent" not in report.summary


def test_a_missing_monte_carlo_correction_fits():
    formula = "pac_bayes_kl(kl_inverse(risk, log(2/mc_delta)/mc_samples), kl, n, delta)"
    rows = made_with("pac_bayes_kl(risk, kl, n, delta)")
    report = audit_table(rows, formula=formula, constants={"mc_samples": 1000, "mc_delta": "0.01"})
    assert "no Monte Carlo correction fits all 3" in "\n".join(report.notes)


def test_no_fit_is_invented():
    notes = audit_table(made_with("0.9*pac_bayes_kl(risk, kl, n, delta)")).notes
    assert not any(re.search(r"fits (all|\d)", note) for note in notes if "larger n" not in note)


@pytest.mark.parametrize(("name", "true"), [("risk", "0.08"), ("kl", "31"), ("n", "700")])
def test_solving_backwards_finds_the_input_that_was_used(name, true):
    row = made_with(re.sub(rf"\b{name}\b", true, "pac_bayes_kl(risk, kl, n, delta)"))[0]
    low, high = map(float, audit_table([row]).findings[0].details["fits"][name])
    assert 0.99 * float(true) < low <= float(true) <= high < 1.01 * float(true)


def test_solving_backwards_where_another_input_repeats():
    row = {"reported": "0.3000", "risk": "0.100", "x": "0.50"}
    low, high = map(float, audit_table([row], formula="risk + x*(1 - x)").findings[0].details["fits"]["risk"])
    assert 0.0499 < low <= high < 0.0501


@pytest.mark.parametrize(
    ("formula", "pattern", "true"),
    [
        ("pac_bayes_kl(risk, kl, n, delta/7)", r"δ/k, a union bound.* fits all 3: k ", 7),
        ("pac_bayes_kl(risk, kl, n, delta*6)", r"kδ.* fits all 3: k ", 6),
        ("pac_bayes_kl(0.8*risk, kl, n, delta)", r"factor on the risk fits all 3: factor ", 0.8),
    ],
)
def test_one_value_that_fits_every_row_comes_first(formula, pattern, true):
    [note] = [note for note in audit_table(made_with(formula)).notes if note.startswith("What fits")]
    ends = re.search(pattern + r"(?:= |from )([\d.]+)(?: to ([\d.]+))?", note.split("\n")[1])
    low, high = float(ends[1]), float(ends[2] or ends[1])
    assert 0.99 * true < low <= true <= high < 1.01 * true


def test_some_larger_n_comes_last():
    rows = made_with("pac_bayes_kl(0.98*risk, kl, 500, delta)")
    lines = "\n".join(audit_table(rows, constants={"n": 500}).notes).split("\n")
    order = [line for line in lines if "factor on the risk" in line or "no one value" in line]
    assert ["factor" in line for line in order] == [True, False]


@pytest.mark.parametrize(("operations", "cut_short"), [(1, True), (explaining.MAX_OPERATIONS, False)])
def test_a_search_that_runs_out_of_work_says_so(monkeypatch, operations, cut_short):
    monkeypatch.setattr(explaining, "MAX_OPERATIONS", operations)
    report = audit_table([{"reported": "0.7770", "risk": "0.1000"}], formula="risk + sum(1/2^k, k, 3, 5)")
    notes = " ".join(report.notes)
    assert report.summary == {"loose": 1}
    assert ("cut short" in notes) == ("No fit was found" in notes) == cut_short
    assert ("No usual convention fits" in notes) != cut_short
