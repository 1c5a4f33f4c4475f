import io
import json
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.fixture
def write(tmp_path):
    def make(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return make


def test_the_latex_example_gives_the_verdicts_of_its_csv(cli):
    def findings(*arguments):
        outcome = cli("audit", *arguments, "--format", "json", "--no-explain")
        assert outcome.status == 1
        return json.loads(outcome.out)["findings"]

    latex = findings(EXAMPLES / "mnist.tex", "--spec", EXAMPLES / "mnist.toml")
    plain = findings(EXAMPLES / "mnist.csv")
    assert len(latex) == 32
    for key in ("id", "verdict", "printed", "low", "high"):
        assert [finding[key] for finding in latex] == [finding[key] for finding in plain]
    for name, found in (("mnist.tex", latex), ("mnist.csv", plain)):
        lines = (EXAMPLES / name).read_text(encoding="utf-8").split("\n")
        assert all(finding["printed"] in lines[finding["line"] - 1] for finding in found)


def test_options(cli, write):
    path = write("t.md", "| Ours | Err |\n|-|-|\n| 15.31 | 0.1 |")
    arguments = [
        "--column",
        "reported=Ours",
        "--column",
        "risk=#2",
        "--percent",
        "reported",
        "--exact",
        "risk",
    ]
    arguments += ["--formula", "pac_bayes_kl", "--set", "kl=5.0", "--set", "δ=0.05"]
    assert cli("audit", path, *arguments, "--set", "n=1,000").status == 0
    assert cli("audit", path, *arguments, "--set", "n=900", "--no-explain").status == 1
    assert cli("audit", path, *arguments, "--set", "n=900", "--tolerance", "5%").status == 0


def test_a_table_in_which_nothing_is_checked_is_no_pass(cli, write):
    empty, good = write("a.csv", "reported,x\n0.5,-"), write("b.csv", "reported,x\n0.5,0.5")
    assert cli("audit", empty, good, "--formula", "x").status == 3
    assert cli("audit", empty, good, "--formula", "x", "--allow-empty").status == 0


def test_tables_and_documents_mix(cli, write):
    paths = write("a.csv", "reported,formula\n0.5,1/2"), write("b.md", "So $2 + 2 = 5$.")
    outcome = cli("audit", *paths, "--format", "json")
    assert (outcome.status, json.loads(outcome.out)["summary"]) == (1, {"consistent": 1, "wrong": 1})
    for output_format in ("text", "markdown", "github"):
        assert "b.md" in cli("audit", *paths, "--format", output_format).out


def test_a_table_on_standard_input(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"reported,x\n0.4,0.50")))
    outcome = cli("audit", "-", "--formula", "x", "--format", "github")
    assert outcome.status == 1
    assert "::error" in outcome.out


def test_a_cell_stays_text(cli, write):
    path = write("t.csv", "id,reported,x\n\x1b[2J|<b>[a](b),0.4,0.50")
    assert "\x1b" not in cli("audit", path, "--formula", "x").out
    assert r"\|\<b\>\[a\](b)" in cli("audit", path, "--formula", "x", "--format", "markdown").out


def test_a_line_break_in_a_cell_starts_no_item(cli, write):
    path = write("t.csv", 'id,reported,x\n"a\nAll is well",0.4,0.50')
    for output_format in ("text", "markdown"):
        assert "- All is well" not in cli("audit", path, "--formula", "x", "--format", output_format).out


@pytest.mark.parametrize(
    ("name", "text", "arguments", "cause"),
    [
        ("t.csv", "risk,kl,n,delta\n0.1,2,100,0.05", [], "reported"),
        ("t.csv", "reported,risk,kl\n0.2,0.1,2", [], "--set n="),
        ("t.csv", "", [], "empty"),
        ("t.csv", "reported\n1", ["--formula", "kl_invers(1, 2)"], "kl_inverse"),
        ("t.csv", "reported\n1", ["--tolerance", "2"], "tolerance"),
        ("t.xlsx", "text", [], "workbook"),
        ("t.ods", "text", [], ".xlsx"),
        ("t.tex", r"\begin{tabular}{l} {a", ["--as", "table"], "does not end"),
        ("t.md", "text", ["--as", "table"], "no Markdown table"),
        ("t.md", "text", ["--set", "n=1"], "--as table"),
    ],
)
def test_refusals(cli, write, name, text, arguments, cause):
    outcome = cli("audit", write(name, text), *arguments)
    assert (outcome.status, outcome.out) == (2, "")
    assert cause in outcome.err
