"""Tables that are easily misread. By mpmath, pac_bayes_kl(0.1, 5, 1000, 0.05) is 0.15311."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

from pacverify.audit.tables.auditor import audit_table
from pacverify.core.errors import InputError

SAMPLE = {"n": 1000, "delta": "0.05"}
GOOD, BAD = "0.1531 & 0.1000 & 5.0", "0.1500 & 0.1000 & 5.0"


def tabular(body):
    return (
        "\\begin{tabular}{lccc}\\toprule Run & Bound & Emp.\\ risk & KL \\\\ \\midrule\n"
        + body
        + "\n\\end{tabular}"
    )


def verdicts(report):
    return [(finding.id, finding.verdict) for finding in report.findings]


@pytest.mark.parametrize(
    ("cell", "verdict"),
    [
        (r"\SI{15.31}{\percent}", "consistent"),
        (r"\num[round-mode=places]{0.1531}", "consistent"),
        (r"$0.153_{9}$", "consistent"),
        (r"$0.154_{1}$", "consistent"),  # rounded up; 0.1541 would be loose
        (r"0.1531\textsubscript{(0.002)}", "consistent"),
        (r"0.1531\textsuperscript{a}\footnotemark[1]", "consistent"),
        (r"\best{0.1531} $\pm$ 0.01", "consistent"),
        (r"0.1531 [0.15, 0.16]", "consistent"),
        (r"$\leq 0.1531$", "consistent"),
        (r"$\leq 0.1500$", "unsafe"),
        (r"\ifmmode\mathbf{0.1531}\else\textbf{0.1531}\fi", "consistent"),
        (r"$< 0.2$", "unchecked"),
        (r"0.153{\tiny 9}", "unchecked"),
        (r"\makecell{15\\310}", "unchecked"),
        (r"\sout{0.1400}", "unchecked"),
        (r"0.153\textsuperscript{9}", "unchecked"),
    ],
)
def test_latex_cells(audit_file, cell, verdict):
    report = audit_file("t.tex", tabular(f"a & {cell} & 0.1000 & 5.0"), constants=SAMPLE)
    assert verdicts(report) == [("a", verdict)]


def test_the_macros_of_the_file_are_expanded(audit_file):
    text = r"""\newcommand{\pct}[1]{#1\%} \def\B{\fontseries{b}\selectfont}
    \newcommand{\res}[2]{$#1$%
      {\scriptsize$\pm#2$}}
    \newcommand{\row}[2]{#1 & #2 & 0.1000 & 5.0 \\}
    """ + tabular("a & \\B\\pct{15.31} & \\res{0.1000}{0.01} & 5.0 \\\\\n\n\\row{b}{\\pct{15.00}}")
    findings = audit_file("t.tex", text, constants=SAMPLE).findings
    assert [(f.id, f.line, f.verdict) for f in findings] == [("a", 6, "consistent"), ("b", 8, "unsafe")]


def test_an_endless_macro_costs_only_its_cell(audit_file):
    text = r"\def\x{\x\x}" + tabular(rf"a & {GOOD} \\ b & \x & 0.1 & 5")
    assert verdicts(audit_file("t.tex", text, constants=SAMPLE)) == [("a", "consistent"), ("b", "unchecked")]


def test_what_latex_does_not_set_is_not_audited(audit_file):
    text = tabular(f"\\iffalse\nold & {BAD}\\\\\n\\fi\na & {GOOD}\\\\[\\smallskipamount]")
    text += "\\begin{comment}" + tabular(f"older & {BAD}") + "\\end{comment}"
    findings = audit_file("t.tex", text, constants=SAMPLE).findings
    assert [(f.id, f.line, f.verdict) for f in findings] == [("a", 5, "consistent")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.csv", "id,bound,risk,kl\na,0.1531,0.1000,5.0\n\nid,risk,bound,kl\nb,0.1000,0.1500,5.0"),
        ("t.csv", "id,bound,risk,kl\na,0.1531,0.1000,5.0\n\nid,bound,risk,kl,n\nb,0.1500,0.1000,5.0,1000"),
        ("t.csv", "MNIST,bound,risk,kl\na,0.1531,0.1000,5.0\nCIFAR,bound,risk,kl\nb,0.1500,0.1000,5.0"),
        ("t.tex", tabular(rf"a & {GOOD} \\ Run & Emp.\ risk & Bound & KL \\ b & 0.1000 & 0.1500 & 5.0")),
        ("t.tex", rf"\begin{{tabular}}{{cc}}{tabular('a &' + GOOD)} & {tabular('b &' + BAD)}\end{{tabular}}"),
        (
            "t.md",
            "|Run|Bound|risk|KL|\n|-|-|-|-|\n|[a](a.md)|0.1531<sub>±0.01</sub>|0.1000|5.0[^1]|\n"
            "|b|0.1500<br>(3)|0.1000|5.0|",
        ),
        ("t.tex", tabular(rf"a & {GOOD} \\ b & {BAD}").replace("Run", r"& \multicolumn{3}{c}{MNIST} \\ Run")),
        ("t.csv", "id,bound,risk,kl,Exact\na,0.1531,0.1000,5.0,0.12\nb,0.1500,0.1000,5.0,0.12"),
    ],
)
def test_layouts(audit_file, name, text):
    assert verdicts(audit_file(name, text, constants=SAMPLE)) == [("a", "consistent"), ("b", "unsafe")]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("t.csv", "id,bound,risk,kl\na,0.1531,0.1000,5.0\nbig;0.1400;0.1000;5.0\nc,0.2,0.1,5", "has 1 cell"),
        ("t.csv", "id,bound,risk,kl\n# old,0.1400,0.1000,5.0", "commented out"),
        ("t.csv", f"bound,risk,kl\n1{' ' * 1900}x,0.1000,5.0", "not a number"),
        ("t.jsonl", '{"bound": 0.1531, "risk": 0.1000, "kl": [5, 100]}', "not a number"),
        ("t.jsonl", '{"bound": 0.2, "risk": 0.1, "kl": 5}\n{"kl": 1, "kl": 2}', "two values"),
        ("t.csv", "id,bound,risk,kl\na,0.2,0.1,5\nAverage,0.1400,0.1000,5.0\nb,0.2,0.1,5", "sums up"),
        ("t.jsonl", '```\n# runs\n{"bound": 0.2, "risk": 0.1, "kl": 5},\n{"bound": 0.2}\n```', "missing"),
        ("t.csv", "reported,formula,e\n0.40,2*e,0.20", "mathematical constant"),
    ],
)
def test_a_doubtful_row_is_unchecked(audit_file, name, text, cause):
    report = audit_file(name, text, constants=SAMPLE)
    assert [cause in f.message for f in report.findings if f.verdict == "unchecked"] == [True]


HEADER = "Net,Bound,Emp. risk,KL\n"


@pytest.mark.parametrize(
    "text",
    [
        HEADER + ",[-],[-],[nat]\na,0.1531,0.1000,5.0",
        HEADER + "unit,%,%,nats\na,15.31,10.00,5.0",
        HEADER + ",percent,percent,bit\na,15.31,10.00,7.213",
        ",%,%,bits\n" + HEADER + "a,15.31,10.00,7.213",
        "Net,Bound,Emp.,KL [nat]\n,,risk,\na,0.1531,0.1000,5.0",
        ",,Test,Train,\nNet,Bound,risk,risk,KL\na,0.1531,0.2000,0.1000,5.0",
        "Quantity,unit,a\nBound,%,15.31\nrisk,%,10.00\nKL,bits,7.213",
        "Bound,0.1531\nrisk,0.1000\nKL,5.0",
        "+---+---+\n| Net | Bound | risk | KL |\n+===+===+\n| a | 0.1531 | 0.1000 | 5.0 |\n+---+---+",
        "Table 3: nets 1 and 2\nNet Bound Emp. risk KL\nbig net 0.1531 0.1000 5.0",
        "Bound,risk,KL,delta\n0.1531,0.1000,5.0,1/20",
    ],
)
def test_units_and_frames(audit_file, text):
    constants = {"n": 1000} if "delta" in text else SAMPLE
    assert audit_file("t.csv", text, constants=constants).summary == {"consistent": 1}


@pytest.mark.parametrize(
    "text",
    [
        HEADER + ",,,(×10^3)\na,0.1531,0.1000,0.005",
        HEADER + ",,,knats\na,0.1531,0.1000,0.005",
        HEADER + "name,prob.,prob.,shannon\na,0.1531,0.1000,7.213",
        ",,Test,\nNet,Bound,risk,KL\na,0.1531,0.2000,5.0",
    ],
)
def test_an_unknown_unit_or_a_test_set_is_asked_about(audit_file, text):
    with pytest.raises(InputError, match="no column was found"):
        audit_file("t.csv", text, constants=SAMPLE)


@pytest.mark.parametrize(
    ("label", "verdict"),
    [
        ("Total (2 runs),", "unchecked"),
        ("Overall mean,", "unchecked"),
        ("Mean ± std,", "unchecked"),
        ("1,Total", "unchecked"),
        ("Mean field,", "unsafe"),
    ],
)
def test_the_labels_of_a_total(audit_file, label, verdict):
    text = f"#,{HEADER}0,a,0.1531,0.1000,5.0\n{label},0.1400,0.1000,5.0"
    assert audit_file("t.csv", text, constants=SAMPLE).findings[1].verdict == verdict


@pytest.mark.parametrize("first", ["a,OOM,OOM,OOM", "a,-,-,-", ",n/a,n/a,n/a", "s,,,", "-,-,-,-"])
def test_a_first_row_with_no_results_is_no_row_of_units(audit_file, first):
    report = audit_file("t.csv", f"{HEADER}{first}\nb,0.1531,0.1000,5.0", constants=SAMPLE)
    assert report.summary["consistent"] == 1


def test_data_above_the_header_is_mentioned(audit_file):
    report = audit_file("t.csv", "x,y\n1,2\nbound,risk,kl\n0.1531,0.1000,5.0", constants=SAMPLE)
    assert any("from line 2, are not read" in note for note in report.notes)


@pytest.mark.parametrize(
    ("heading", "reported", "x", "caveat"),
    [
        ("b", "15.31", "0.1531", "--percent reported"),
        ("b", "0.153100", "0.153140", "padded"),
        ("b", "1.000", "1.2345", "cap its bounds"),
        ("b (×10⁻²)", "0.50", "0.0050", "factor in the heading"),
        ("b", "0.0990", "0.09999999999999998", "float's rounding"),
    ],
)
def test_a_mismatch_says_how_it_may_be_misread(audit_file, heading, reported, x, caveat):
    report = audit_file("t.csv", f"{heading},x\n{reported},{x}", formula="x", columns={"reported": "#1"})
    assert any(caveat in text for text in report.findings[0].details["caveats"])


def test_a_weak_check_says_so(audit_row):
    weak = audit_row("0.4000", risk="0", kl="5", **SAMPLE)
    assert (weak.verdict, "weak" in weak.details["warning"]) == ("consistent", True)
    assert "warning" not in audit_row("0.1531", risk="0.1000", kl="5.0", **SAMPLE).details


def test_a_workbook_with_grouped_headings_and_a_literal_percent_sign(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.active
    for row in (
        ["Results"],
        ["id", "Error (%)", None, "KL", "δ"],
        [None, "bound", "train"],
        ["a", 15.31, 10, 5, 5],
        ["b", 15, 10, 5, 5],
    ):
        sheet.append(row)
    for block in ("A1:C1", "A2:A3", "B2:C2", "D2:D3"):
        sheet.merge_cells(block)
    for line in (4, 5):
        for column, number_format in zip("BCDE", ("0.00", "0.00", "0.0", '0"%"'), strict=True):
            sheet[f"{column}{line}"].number_format = number_format
    book.save(tmp_path / "t.xlsx")
    report = audit_table(tmp_path / "t.xlsx", constants={"n": 1000}, columns={"risk": "Error (%) train"})
    assert verdicts(report) == [("a", "consistent"), ("b", "unsafe")]
    assert report.findings[0].details["inputs"] == {"risk": "10.00%", "kl": "5.0", "n": "1000", "delta": "5%"}


@pytest.mark.parametrize(
    ("reported", "x"), [(0.1004, 1 - 0.9), (0.15493, float(np.float32(0.1549))), (5.4, 5.0)]
)
def test_a_float_gains_no_digits(reported, x):
    assert audit_table([{"reported": reported, "x": x}], formula="x").summary == {"consistent": 1}


def test_other_shapes_of_a_data_frame():
    frame = pd.DataFrame({"id": ["a"], "bound": ["0.1500"], "risk": ["0.1000"], "kl": ["5.0"]})
    shapes = (
        frame.set_index("id", drop=False),
        frame.set_index(["id", "kl"]),
        frame.iloc[0],
        frame.to_records(),
    )
    for source in (*shapes, frame.itertuples()):
        assert verdicts(audit_table(source, constants=SAMPLE, explain=False)) == [("a", "unsafe")]


def test_progress_is_told_only_of_a_long_table():
    calls = []
    for rows in (999, 2000):
        audit_table([{"reported": "1"}] * rows, formula="1", progress=lambda *call: calls.append(call))
    assert calls == [("bounds", 1000, 2000), ("bounds", 2000, 2000)]
