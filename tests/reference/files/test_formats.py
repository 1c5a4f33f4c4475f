import json
import re
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from markdown_it import MarkdownIt

from pacverify import check_table, reference_table
from pacverify.core.errors import InputError

FORMULAS = {"upper_1": "kl_inverse(r, c)", "minus": "-optimal_temperature(r, c)"}
GRID = {"r": "0,0.25", "c": "0,1e-12,0.5"}
FILES = {"csv": "t.csv", "jsonl": "t.jsonl", "markdown": "t.md", "latex": "t.tex", "float64": "vectors.csv"}
FROZEN = Path(__file__).parent


def make(format, **options):
    options = {"digits": None if format == "float64" else 40, "rounding": "up"} | options
    return reference_table(FORMULAS, GRID, format=format, output=FILES[format], **options).path


@pytest.mark.parametrize("format", FILES)
def test_each_version_still_opens_and_the_last_is_still_written(folder, format):
    for version in ("version_1", "version_2"):
        report = check_table(FROZEN / version / FILES[format])
        assert (report.summary, len(report.notes)) == ({"consistent": 12}, 1)
    assert make(format).read_bytes() == (FROZEN / "version_2" / FILES[format]).read_bytes()


@pytest.mark.parametrize("format", FILES)
@pytest.mark.parametrize(
    ("version", "words"),
    [
        ("version_1", "in which r = 0, c = 0.5 is missing"),
        ("version_2", "row 2 is doubled.*row 3 is missing"),
    ],
)
def test_a_row_that_replaces_another_is_found(folder, format, version, words):
    lines = (FROZEN / version / FILES[format]).read_text().splitlines(keepends=True)
    [at] = [at for at, line in enumerate(lines) if "0.39346" in line]
    Path(FILES[format]).write_text("".join([*lines[:at], lines[at - 1], *lines[at + 1 :]]))
    report = check_table(FILES[format])
    assert report.exit_status == 1
    assert re.search(words, " ".join(finding.message for finding in report.findings))


def test_a_point_may_be_asked_for_twice(folder):
    path = reference_table("x", {"x": "1,2,2"}, output="t.csv").path
    assert check_table(path).summary == {"consistent": 3}
    path.write_text(re.sub(r",2,\d\n", ",1\n", path.read_text().replace(",row_number", "")))
    report = check_table(path)
    assert (report.summary, report.notes[-1]) == ({"consistent": 3}, "line 4 repeats the point of line 3")


@pytest.mark.parametrize("format", FILES)
def test_a_changed_digit_is_named(folder, format):
    path = make(format)
    text = path.read_text()
    assert text.count("0.39346") == 1
    path.write_text(text.replace("0.39346", "0.39347"))
    report = check_table(path)
    [finding] = report.findings
    assert (report.exit_status, finding.verdict) == (1, "wrong")
    assert finding.id.startswith("row 3")
    assert "0.39347" in path.read_text().splitlines()[finding.line - 1]


@pytest.mark.parametrize("format", FILES)
def test_a_truncated_table_never_passes(folder, format):
    path = make(format)
    text = path.read_text()
    end = text.index("\\end{center}") if format == "latex" else len(text)
    line_ends = [at + 1 for at, char in enumerate(text[: end - 1]) if char == "\n"]
    for length in {*line_ends, *range(0, end - 1, 41), *range(end - 12, end - 1)}:
        path.write_text(text[:length])
        try:
            status = check_table(path, workers=1).exit_status
        except InputError:
            status = 2
        assert status in (1, 2), text[:length]


@pytest.mark.parametrize(
    ("format", "old"),
    [("csv", ",6,2,"), ("jsonl", 'version": 2'), ("markdown", "version: 2"), ("latex", "version: 2")],
)
def test_a_newer_version_is_refused(folder, format, old):
    path = make(format)
    path.write_text(path.read_text().replace(old, old.replace("2", "3")))
    with pytest.raises(InputError, match="format version 3 needs a newer pacverify"):
        check_table(path)


def test_a_doubled_row_and_a_row_of_another_table_are_found(folder):
    path = make("csv")
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join([*lines, lines[-1].replace(",up,", ",down,")]))
    first, second = (finding.message for finding in check_table(path).findings)
    assert "rounding differs" in first
    assert "records 6 rows and has 7" in second


def test_a_vector_must_agree_with_its_hexadecimal_form(folder):
    path = make("float64")
    path.write_text(path.read_text().replace("0x1.0000000000000p-1", "0x1.0000000000001p-1", 1))
    assert [finding.message for finding in check_table(path).findings] == [
        "c and c_hex are different numbers"
    ]


def test_pandas_opens_the_csv_and_json_lines_as_they_are(folder):
    for frame in (pd.read_csv(make("csv")), pd.read_json(make("jsonl"), lines=True)):
        assert list(frame.columns[:4]) == ["r", "c", "upper_1", "minus"]
        assert frame["upper_1"][2] == pytest.approx(0.3934693402873666)
        assert frame["minus"][1] == float("-inf")
        assert set(frame["digits"]) == {40}
    assert json.loads(Path("t.jsonl").read_text().splitlines()[2])["upper_1"].endswith("65581")


def test_a_sorted_table_with_another_separator_still_passes(folder):
    frame = pd.read_csv(make("csv"), dtype=str).sort_values("c")
    frame.to_csv("t.csv", sep=";", index=False, encoding="utf-8-sig", lineterminator="\r\n")
    assert check_table("t.csv").summary == {"consistent": 12}


@pytest.mark.parametrize("formula", ["-log(x)", "-x", "+x", "-oo"])
def test_a_formula_with_a_leading_sign_stays_text(cli, folder, formula):
    assert cli("table", formula, "--grid", "x=2", "-o", "-t.csv").status == 0
    assert pd.read_csv("-t.csv")["formula"][0] == f"value = {formula.lstrip('+')}"
    assert cli("table", "--check", "-t.csv").status == 0


def test_markdown_renders_as_a_table():
    text = reference_table("_a_*x*x", {"x": "1,2", "_a_": 1}, format="markdown", digits=2).text
    html = MarkdownIt().enable("table").render(text)
    assert html.count("<tr>") == 3
    assert "<code>value = _a_*x*x</code>" in html
    assert "<em>" not in html


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize(("count", "digits", "alone"), [(3, 8, True), (40, 100, False)])
def test_latex_compiles_alone_and_as_an_input(folder, count, digits, alone):
    formulas = {"λ_1": "-λ^2/3e9", "edge": "min(kl(0.5, 1/λ), exp(log(2)))"}
    reference_table(formulas, {"λ": f"1:{count}:1"}, digits=digits, rounding="up", output="t.tex")
    preamble = r"\documentclass{article}\usepackage{booktabs,longtable}"
    Path("paper.tex").write_text(preamble + r"\begin{document}\input{t}\typeout{went on}\end{document}")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "t" if alone else "paper"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout
    assert "Overfull" not in done.stdout
    assert alone or "went on" in done.stdout
    assert check_table("t.tex").summary == {"undecided": 1, "consistent": 2 * count - 1}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give a formula"),
        (["1", "2"], "name of its own"),
        (["1", "-o", "t.xlsx"], "no format goes with .xlsx"),
        (["1", "--format", "json"], "one of csv"),
        (["1", "--format", "float64", "--digits", "9"], "leave out --digits"),
        (["1", "--format", "latex", "--digits", "1001"], "at most 1,000 digits"),
        (["1", "--digits", "1000000000000"], "digits must be"),
        (["1", "--digits", "many"], "whole number"),
        (["1", "--ulps", "2"], "goes with --check"),
        (["x", "--grid", "x=1", "--set", "x=2"], "twice"),
        (["x", "--gird", "x=1"], "--grid"),
        (["--check", "t.csv", "--round", "up"], "does not go with --check"),
        (["--check", "t.csv", "--digits", "5"], "go with a formula"),
        (["--check", "absent.csv"], "absent.csv"),
    ],
)
def test_bad_usage_is_refused(cli, folder, arguments, message):
    status, out, err = cli("table", *arguments)
    assert (status, out) == (2, "")
    assert message in err


@pytest.mark.parametrize("format", ["csv", "jsonl", "markdown"])
def test_a_table_in_a_notebook(format):
    table = reference_table("x/4", {"x": "1:99:1"}, digits=3, format=format, workers=1)
    page = re.sub(r' style="[^"]*"', "", table._repr_html_())
    assert repr(table) == "<ReferenceTable: 99 rows>"
    assert "<th>x</th><th>value</th>" in page
    assert "<td>3</td><td>0.750</td>" in page
    assert (page.count("<tr>"), "format_version" in page) == (31, False)
