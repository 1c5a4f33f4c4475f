from decimal import Decimal
from fractions import Fraction

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pacverify.audit.tables.auditor import audit_table
from pacverify.audit.tables.formats.latex import latex_tables
from pacverify.audit.tables.read.cells import read_cell
from pacverify.audit.tables.read.markup import latex_text
from pacverify.core.errors import InputError

SAMPLE = {"n": 1000, "delta": "0.05"}
# pac_bayes_kl(0.1, 5, 1000, 0.05) is 0.15311. With a risk of 0.1 ± 0.05, the second row would pass too.
EXPECTED = [("a", "consistent"), ("b", "unsafe")]


def verdicts(report):
    return [(finding.id, finding.verdict) for finding in report.findings]


@pytest.mark.parametrize(
    ("text", "value", "place"),
    [
        (".0155", "0.0155", -4),
        ("8e-4", "0.0008", -4),
        ("26.02%", "0.2602", -4),
        ("26.02 ± 0.4%", "0.2602", -4),
        (".343 (2e-3)", "0.343", -3),
        (".0694±.0040", "0.0694", -4),
        ("0.5 +/- 0.1", "0.5", -1),
        ("9451.00000", "9451", -5),
        ("tensor(0.1341)", "0.1341", -4),
        ("tensor([0.1341], device='cuda:0', grad_fn=<AddBackward0>)", "0.1341", -4),
        ("np.float64(0.25)", "0.25", -2),
        ("60,000", "60000", 0),
        ("60k", "60000", 3),
        ("1.5×10⁻³", "0.0015", -4),
        ("−0.5*", "-0.5", -1),
        (latex_text(r"$1.5\times10^{-3}$"), "0.0015", -4),
        (latex_text(r"$10^{5}$"), "100000", 5),
        (latex_text(r"60\,000"), "60000", 0),
        (latex_text(r"\cellcolor{red!10}$\bm{0.120}_{\pm 0.01}$"), "0.12", -3),
        (latex_text(r"\best{0.12}"), "0.12", -2),
        (latex_text(r"0.12$^{\dagger}$"), "0.12", -2),
    ],
)
def test_cells(text, value, place):
    number = read_cell(text).number
    assert (number.value, number.place) == (Fraction(value), place)


@pytest.mark.parametrize(
    "source",
    [
        "0.1/0.2",
        "0.1 0.2",
        "1,2,3",
        "2..1",
        "1...5",
        "$2^{3}$",
        r"\res{12}{3}",
        r"0.12\std{3}",
        r"$\sqrt{2}$",
        "1.2M",
    ],
)
def test_cells_that_are_not_one_number(source):
    with pytest.raises(InputError):
        read_cell(latex_text(source))


@given(st.text("0123456789.,eE+-±%()× ^<k\\{}", max_size=14))
def test_any_cell_is_read_or_refused(text):
    try:
        low, high = read_cell(text).ends
    except InputError:
        return
    assert low <= high


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.csv", "id,reported,risk,kl\na,0.1531,0.1000,5.0\nb,0.1500,0.1000,5.0"),
        ("t.tsv", "Run\tBound\tEmp. risk\tKL\na\t.1531\t.1000\t5.0\nb\t.1500\t.1000\t5.0"),
        ("t.csv", "Results\nID;Bound (%);Train error [%];KL\na;15,31;10,00;5,000\n;;;\nb;15,00%;10,00;5,000"),
        ("t.csv", "id,bound,risk,kl\n,%,-,bits\na,15.31,0.1000,7.213\nb,15.00,0.1000,7.213\n```"),
        ("t.csv", "id,bound,train accuracy,KL/n\na,0.1531,90.00%,0.00500\nb,0.1500,90.00%,0.00500"),
        ("t.csv", "id,bound,risk,KL (bits),Δ\na,0.1531,0.1000,7.213,3\nb,0.1500,0.1000,7.213,3"),
        (
            "t.jsonl",
            '{"id": "a", "reported": 0.1531, "risk": 0.1000, "kl": 5.0}\n\n'
            '{"id": "b", "kl": 5.0, "reported": 0.1500, "risk": 0.1000}',
        ),
        (
            "t.md",
            "# Results\n\n| Other | x |\n|-|-|\n| 1 | 2 |\n\n"
            "| Run | **Bound** | $\\hat{R}$ | KL |\n|:--|--:|---|---|\n"
            "| a | **0.1531** | $0.1000$ | `5.0` |\n| b | <b>0.1500</b> | 0.1000 | 5.0 |",
        ),
        (
            "t.tex",
            r"""\begin{tabular*}{\textwidth}{@{}l|p{2cm}cc@{}} \hline
            Run & \begin{tabular}{c}Risk\\bound (\%)\end{tabular} & \multicolumn{2}{c}{} \\
            & & Emp.\ risk & $\mathrm{KL}(Q\|P)$ \\ \hline
            \multicolumn{4}{c}{MNIST} \\
            a~\cite{x} & {\bf 15.31} & 0.1000 & \\[2pt] % c & 1 & 2 & 3 \\
            b & 15.00 & 0.1000 & \multirow{-2}{*}{5.0}
            \end{tabular*}""",
        ),
    ],
)
def test_formats_and_headings(audit_file, name, text):
    assert verdicts(audit_file(name, text, constants=SAMPLE)) == EXPECTED


def test_the_mapping_is_reported(audit_file):
    notes = audit_file("t.csv", "Bound (%),Emp. risk,KL/n\n15,0.1,0.005", constants=SAMPLE).notes
    assert (
        "Columns: reported from 'Bound (%)' in percent, risk from 'Emp. risk', kl_per_n from 'KL/n'." in notes
    )
    assert any("default" in note and "pac_bayes_kl" in note for note in notes)


def test_a_confidence_level_is_no_unit(audit_file):
    report = audit_file("t.csv", "95% bound,x\n0.5,0.5", formula="x", columns={"reported": "95% bound"})
    assert report.summary == {"consistent": 1}


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("bound,certificate,risk,kl", "reported may be #1 'bound' or #2 'certificate'"),
        ("bound,kl,risk,kl", "kl may be #2"),
        ("bound,accuracy,test error,kl", "--column risk="),
        ("bound,x,risk,KL (×10^3)", "--column kl="),
        ("x,y,risk,kl", "reported"),
    ],
)
def test_a_doubtful_heading_is_asked_for(audit_file, header, cause):
    with pytest.raises(InputError, match=cause):
        audit_file("t.csv", f"{header}\n0.2,0.3,0.1,5", constants=SAMPLE)


def test_thousands_or_decimals(audit_file):
    def read(text):
        return audit_file("t.csv", text, formula="n").findings[0]

    assert read("reported;n;x\n60000;60.000;0,5").verdict == "consistent"
    assert read("reported;n;x\n60;60.000;0.5").verdict == "consistent"
    assert "may mean 60000" in read("reported;n\n60000;60.000").message


def test_a_markdown_row_with_an_extra_cell_is_not_cut(audit_file):
    report = audit_file("t.md", "| reported | x |\n|-|-|\n| 1 | 0.5 | 0.5 |", formula="x")
    assert report.summary == {"unchecked": 1}


def test_a_closing_total_is_not_accused(audit_file):
    report = audit_file("t.csv", "id,reported,x\nmean,0.25,0.50\nb,0.25,0.50\nTotal,0.50,1.00", formula="x^2")
    assert [finding.verdict for finding in report.findings] == ["consistent", "consistent", "unchecked"]


def test_a_broken_json_line_costs_one_row(audit_file):
    report = audit_file("t.jsonl", '{"reported": 0.5, "x": 0.5}\n{"reported": \n[1]', formula="x")
    assert [(f.line, f.verdict) for f in report.findings] == [
        (1, "consistent"),
        (2, "unchecked"),
        (3, "unchecked"),
    ]


@given(st.lists(st.sampled_from([*"{}&%$1a\n", r"\\", r"\multirow{2}{*}", r"\multicolumn{2}{c}", r"\hline"])))
def test_any_tabular_is_read_or_refused(parts):
    try:
        tables = latex_tables(r"\begin{tabular}{ll}" + "".join(parts) + "\n\\end{tabular}", "t.tex")
    except InputError:
        return
    assert all(len(record.cells) == len(table.headings) for table in tables for record in table.records)


def test_a_workbook_is_read_as_its_formats_show_it(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Results")
    for row in (
        ["My results"],
        ["id", "reported", "risk", "kl", "delta"],
        ["a", 0.15312, 0.1, 5, 0.05],
        ["b", 0.15, 0.1, None, 0.05],
    ):
        sheet.append(row)
    sheet.merge_cells("D3:D4")
    for line in (3, 4):
        for column, number_format in zip("BCDE", ("0.00%", "0.0000", "#,##0.0_)", "0.0"), strict=True):
            sheet[f"{column}{line}"].number_format = number_format
    book.save(tmp_path / "t.xlsx")
    report = audit_table(tmp_path / "t.xlsx", constants={"n": 1000}, explain=False)
    assert verdicts(report) == EXPECTED
    assert report.findings[0].printed == "15.31%"
    assert report.findings[0].details["inputs"] == {
        "risk": "0.1000",
        "kl": "5.0",
        "n": "1000",
        "delta": "0.05",
    }


def test_python_objects():
    header, rows = (
        ["id", "reported", "risk", "kl"],
        [["a", "0.1531", "0.1000", 5], ["b", Decimal("0.1500"), "0.1000", 5]],
    )
    frame = pd.DataFrame(rows, columns=header)
    for source in (
        [header, *rows],
        frame,
        frame.set_index("id"),
        frame.to_dict("list"),
        frame.to_dict("records"),
    ):
        assert verdicts(audit_table(source, constants=SAMPLE, explain=False)) == EXPECTED


def test_floats_are_their_shortest_decimals_and_the_report_says_so():
    frame = pd.DataFrame({"reported": np.float32([0.1531, 0.15]), "risk": [0.1, np.nan], "kl": [5, 5]})
    report = audit_table(frame, constants=SAMPLE)
    assert [(f.printed, f.verdict) for f in report.findings] == [
        ("0.1531", "consistent"),
        ("0.15", "unchecked"),
    ]
    assert any("Trailing zeros" in note for note in report.notes)


@pytest.mark.parametrize("source", [None, 5, [], [1, 2], {"a": [1], "b": [1, 2]}])
def test_what_is_no_table_is_refused(source):
    with pytest.raises(InputError):
        audit_table(source)
