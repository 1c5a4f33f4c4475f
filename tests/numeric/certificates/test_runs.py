"""From a file of runs to a table, and back through the audit."""

import csv
import json
import shutil
import subprocess

import pytest

from pacverify import certificates

RUNS = """network,j,risk,KL (nat),n,tandem
"a|b & 50% \\input{x} λ",1,0.0921,1350.2,60000,0.02
=cmd(),7,0.028412345678901234,41.7,30000,0.011
*plain,2,0,0,30,0
"""
FLAGS = "--delta", "0.05"
SETTINGS = [
    ("--union", "runs", "--union", "prior=index:j", "--union", "certificates", "--grid", "1/3,1,2"),
    ("--only", "pac_bayes_lambda,pac_bayes_catoni_geometric", "--kl-unit", "bits", "--places", "3"),
]


@pytest.fixture
def runs(tmp_path):
    (path := tmp_path / "runs.csv").write_text(RUNS, "utf-8")
    return path


def verdicts(cli, path):
    outcome = cli("audit", path, "--format", "json")
    return outcome.status, json.loads(outcome.out)["summary"]


@pytest.mark.parametrize("flags", SETTINGS)
@pytest.mark.parametrize("suffix", ["csv", "md", "tex"])
def test_the_audit_reads_it_back(cli, runs, suffix, flags):
    table = runs.with_name(f"table.{suffix}")
    assert cli("bound", "--runs", runs, *FLAGS, *flags, "-o", table).status == 0
    results = json.loads(cli("bound", "--runs", runs, *FLAGS, *flags, "--format", "json").out)["runs"]
    assert verdicts(cli, table) == (0, {"consistent": sum(len(run["certificates"]) for run in results)})


def test_the_audit_catches_a_changed_digit(cli, tmp_path):
    (runs := tmp_path / "runs.csv").write_text("risk,kl,n\n0.18,0.4,100\n")
    cli("bound", "--runs", runs, *FLAGS, "--places", 4, "-o", table := tmp_path / "table.tex")
    table.write_text(table.read_text().replace("0.3406", "0.3404"))
    assert verdicts(cli, table) == (1, {"unsafe": 1})


@pytest.mark.parametrize("suffix", ["csv", "md", "tex"])
def test_ranges_estimates_and_gaps_read_back(cli, tmp_path, suffix):
    (runs := tmp_path / "runs.csv").write_text("risk,kl,n,second\n-0.5,3,1000,0.4\n7/3,2,9,6\n")
    table = runs.with_name(f"table.{suffix}")
    outcome = cli("bound", "--runs", runs, "--delta", "1/30", "--loss-range=-1,5", "-o", table)
    assert "runs.csv:3: pac_bayes_unexpected_bernstein is left out" in outcome.err
    assert verdicts(cli, table) == (0, {"consistent": 3} | ({} if suffix == "csv" else {"unchecked": 1}))
    runs.write_text("risk,kl\n0.03,5144\n")
    cli(
        "bound", "--runs", runs, *FLAGS, "--n", 55000, "--mc-samples", 1000, "--mc-delta", "0.01", "-o", table
    )
    assert verdicts(cli, table) == (0, {"consistent": 1})


def test_labels_are_kept_and_each_row_pays_for_its_own_index(cli, runs):
    outcome = cli(
        "bound", "--runs", runs, *FLAGS, "--union", "runs", "--union", "p=index:j", "--format", "csv"
    )
    rows = [row for row in csv.DictReader(outcome.out.splitlines()) if row["certificate"] == "pac_bayes_kl"]
    assert [row["network"] for row in rows] == ["a|b & 50% \\input{x} λ", "'=cmd()", "*plain"]
    expected = certificates("0.028412345678901234", "41.7", 30000, "0.05/3/56")["pac_bayes_kl"]
    assert rows[1]["reported"] == str(expected.value)
    assert "used in no bound: network" in outcome.err


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles(cli, runs):
    cli("bound", "--runs", runs, *FLAGS, *SETTINGS[1], "-o", runs.with_name("table.tex"))
    paper = r"\documentclass{article}\begin{document}\input{table}\end{document}"
    runs.with_name("paper.tex").write_text(paper)
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    assert subprocess.run(command, cwd=runs.parent, capture_output=True, check=False).returncode == 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,risk,kl,n\na,0.1,1,100\nb,1.1,1,100\n", "runs.csv:3: risk must be in"),
        ("name,risk,kl,n\na,0.1,,100\n", ":2: column 3: kl is missing"),
        ("name,risk,kl,n\na,0.1,1,100\nTotal,0.1,1,100\n", ":3: the row sums up"),
        ("name,risk,kl,n\na,0.1 ± 0.01,1,100\n", "a mean over runs"),
        ("name,risk,KL (bits),n\na,0.1,1,100\n", "kl is missing"),
        ("name,risk,KL/n,n\na,0.1,1,100\n", "kl is missing"),
        ("risk,gibbs,kl,n\n0.1,0.2,1,100\n", "exactly one column must be headed risk"),
        ("risk,kl,n,delta\n0.1,1,100,0.1\n", "both as an option and as a column"),
        ("risk,kl,n,reported\n0.1,1,100,0.3\n", "two columns headed reported"),
        ("risk,kl,n\n", "no runs"),
    ],
)
def test_a_bad_file_is_refused_and_the_old_table_stays(cli, runs, text, cause):
    runs.write_text(text, "utf-8")
    (table := runs.with_name("table.md")).write_text("old")
    status, _, err = cli("bound", "--runs", runs, *FLAGS, "-o", table)
    assert (status, table.read_text()) == (2, "old")
    assert cause in err


def test_the_runs_are_never_overwritten(cli, runs):
    assert cli("bound", "--runs", runs, *FLAGS, "-o", runs).status == 2
    assert runs.read_text("utf-8") == RUNS
