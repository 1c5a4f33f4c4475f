"""From a PDF to verdicts, by way of a draft that the reviewer confirms."""

import json
import re
import shlex
import tomllib
from pathlib import Path

import pytest

from pacverify.audit.drafts.constants import constant_candidates
from pacverify.audit.drafts.roles import bound_columns
from pacverify.audit.drafts.survey import survey_pdf, table_pointers
from pacverify.audit.pdf.tables import Quotation

DRAFT = Path("paper-tables/table-1.toml")


def confirm():
    DRAFT.write_text(DRAFT.read_text("utf-8").replace("draft = true\n", ""), "utf-8")


def verdicts(cli, *arguments):
    return [finding["verdict"] for finding in json.loads(cli(*arguments, "--format", "json").out)["findings"]]


def test_a_draft_gives_verdicts_only_once_it_is_confirmed(results, cli):
    _, *command = shlex.split(cli("extract", results.save()).out.splitlines()[-1])
    status, _, err = cli(*command)
    assert status == 2
    assert "is a draft" in err
    confirm()
    assert verdicts(cli, *command) == ["consistent", "unsafe"]
    assert verdicts(cli, "audit", "paper-tables/table-1.csv", "--spec", DRAFT) == ["consistent", "unsafe"]


def test_a_value_is_not_chosen_because_it_fits(results, cli):
    cli("extract", results.text(72, 330, "For the second data set we have 50000 training examples.").save())
    text = DRAFT.read_text("utf-8")
    assert tomllib.loads(text)["set"] == {"delta": 0.01}
    assert "# n = 30000\n" in text
    assert re.search(r'Page 1: "For the second data set we have 50000 training [^"]*"\n# n = 50000\n', text)


def test_edits_are_never_overwritten(results, cli):
    cli("extract", results.save())
    confirm()
    assert "table-1.toml is kept" in cli("extract", "paper.pdf").out
    assert "draft = true" not in DRAFT.read_text("utf-8")


def test_json_writes_nothing(results, cli):
    (table,) = json.loads(cli("extract", results.save(), "--format", "json").out)["tables"]
    assert (table["label"], table["page"], table["rows"][1]) == (
        "Table 1",
        1,
        ["second", "0.1211", "0.1000", "100.0"],
    )
    assert table["draft"]["bounds"] == [{"reported": 2, "risk": 3, "kl": 4}]
    assert not DRAFT.parent.exists()


def test_the_csv_holds_no_formula_and_marks_doubts(paper, cli):
    paper.captioned(["Run", "Bound", "Risk"], [["=A1", "-0.5", "0.1"], ["b", "", "0.2"]])
    cli("extract", paper.text(176, 151, "0.25", state="3 Tr").save())
    assert (
        DRAFT.with_suffix(".csv").read_text("utf-8-sig") == "Run,Bound,Risk\n =A1,-0.5,0.1\nb,0.25 (?),0.2\n"
    )


def test_a_transposed_table(paper, cli):
    rows = [["Bound", "0.1277", "0.1211"], ["Train error", "0.1000", "0.1000"], ["KL", "100.0", "100.0"]]
    cli("extract", paper.captioned(["", "first", "second"], rows).save())
    confirm()
    given = ["--spec", DRAFT, "--set", "n=30000", "--set", "delta=0.01"]
    assert verdicts(cli, "audit", "paper.pdf", *given) == ["consistent", "unsafe"]


def test_a_table_is_chosen_by_its_printed_number(paper, cli):
    paper.text(106, 100, "Table 3: Results on the usual data.").table(110, ["Run", "Bound"], [["a", "0.5"]])
    assert verdicts(cli, "audit", paper.save(), "--table", "3", "--formula", "1/2") == ["consistent"]
    assert cli("audit", "paper.pdf", "--table", "1", "--formula", "1/2").status == 2


def test_with_no_options_the_needs_are_listed(results, cli):
    status, out, _ = cli("audit", results.save())
    assert status == 3
    for part in ("bounds in 'Bound'", "n (30000 on p. 1)", "prose are not audited", f"--spec {DRAFT}"):
        assert part in out


@pytest.mark.parametrize(
    ("heading", "low", "flagged"), [("Bound", 1, 1), ("Bound", 4, 0), ("Lower bound", 1, 0)]
)
def test_a_bound_at_its_own_risk(paper, heading, low, flagged):
    rows = [[name, "0.2365" if number < low else "0.3000", "0.2365"] for number, name in enumerate("abcd")]
    report = survey_pdf(paper.captioned(["Run", heading, "Train error"], rows).save())
    assert report.summary.get("unsafe", 0) == flagged
    assert any("another quantity" in note for note in report.notes) == (low == 4)


def test_prime_and_power_in_a_sentence(paper):
    paper.text(72, 100, "We take δ′ = 10^{-2} and δ = 0.025, with 10^{5} Monte Carlo samples.")
    found = {(one.name, one.value) for one in constant_candidates(paper.read().sentences)}
    assert found == {("mc_delta", "0.01"), ("delta", "0.025"), ("mc_samples", "100000")}


@pytest.mark.parametrize(
    ("sentence", "stated"),
    [
        ("The dataset consisted of m = 60 000 images.", {"n": "60000"}),
        ("We split it into 50k training and 10k test examples.", {"n": "50000"}),
        ("The number of Monte Carlo samples was m = 150, 000.", {"mc_samples": "150000"}),
        ("The confidence parameters were β′ = 0.01 and β = 0.025.", {"mc_delta": "0.01", "delta": "0.025"}),
        ("All bounds hold with probability 1 − δ = 0.95.", {"delta": "0.05"}),
        ("The bounds hold with 99% confidence.", {"delta": "0.01"}),
        ("The prior is learnt on half of the data.", {"prior_share": "50%"}),
        ("We trained a network with n = 1200 hidden nodes.", {}),
        ("We use δ = 0.05/k for each.", {}),
        ("The step size is β = 0.1.", {}),
    ],
)
def test_stated_constants(sentence, stated):
    assert {one.name: one.value for one in constant_candidates([Quotation(1, sentence)])} == stated


def test_each_bound_goes_with_its_own_risk():
    headings = ["Cert. xe", "Cert. 0-1", "KL/n", "Train loss xe", "Train error 0-1", "Test error 0-1"]
    assert [bound.columns for bound in bound_columns(headings, [True] * 6)] == [
        {"reported": 0, "risk": 3, "kl_per_n": 2},
        {"reported": 1, "risk": 4, "kl_per_n": 2},
    ]


def test_two_possible_risks_are_left_to_the_reviewer():
    (bound,) = bound_columns(["Bound", "Train loss", "Train error"], [True] * 3)
    assert (bound.columns, bound.choices) == ({"reported": 0}, {"risk": [1, 2]})


def test_a_document_points_to_its_results_tables(paper, cli):
    text = r"\begin{tabular}{lccc} Run & Bound & Train error & KL \\ "
    text += r"a & 0.1211 & 0.1000 & 100.0 \end{tabular}"
    Path("paper.tex").write_text(text)
    (note,) = table_pointers("paper.tex", text)
    command = note.partition(": pacverify ")[2].replace("n=VALUE", "n=30000").replace("VALUE", "0.01")
    assert verdicts(cli, *shlex.split(command)) == ["unsafe"]
    assert table_pointers("paper.tex", text.replace("Bound", "Time")) == []
