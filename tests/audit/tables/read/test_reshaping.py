"""Tables in other shapes. By mpmath, pac_bayes_kl(0.1, 5, 1000, 0.05) is 0.15311."""

import pytest

from pacverify.core.errors import InputError

SAMPLE = {"n": 1000, "delta": "0.05"}
EXPECTED = [("a", "consistent"), ("b", "unsafe")]
RESULTS = "Data,Bound,Emp. risk,KL\na,0.1531,0.1000,5.0\nb,0.1531,0.1000,5.0"


def verdicts(report):
    return [(finding.id, finding.verdict) for finding in report.findings]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.csv", ",a,b\nEmp. risk,0.1000,0.1000\nBound (%),15.31,15.00\nKL,5.0,5.0"),
        ("t.csv", "Results\nRun;a;b\nBound;0,1531;0,1500\nrisk;0,1000;0,1000\nKL;5,0;5,0"),
        ("t.md", "|Run|a|b|\n|-|-|-|\n|Bound|.1531|.1500|\n|$\\hat R$|.1000|.1000|\n|KL|5.0|5.0|"),
        ("t.tex", r"& a & b \\ \hline Bound & .1531 & .1500 \\ Emp.\ risk & .1000 & .1000 \\ KL & 5.0 & 5.0"),
        ("t.txt", "Run a b\nBound .1531 .1500\nEmp. risk .1000 .1000\nKL 5.0 5.0"),
        ("t.txt", "Run Bound Emp. risk KL\na .1531 .1000 ± .002 5.0\nb .1500 .1000 ± .002 5.0"),
    ],
)
def test_transposed_and_pasted_tables(audit_file, name, text):
    assert verdicts(audit_file(name, text, constants=SAMPLE)) == EXPECTED


def test_a_transposed_finding_points_at_its_cell(audit_file):
    text = "n,1000,900\nrisk,0.1000,0.1000\nBound,0.1531,0.1531\nKL,5.0,x"
    findings = audit_file("t.csv", text, constants={"delta": "0.05"}).findings
    assert [(f.verdict, f.line, f.column) for f in findings] == [("consistent", 3, 2), ("unchecked", 4, 3)]


def test_a_short_row_of_a_transposed_table_is_not_shifted(audit_file):
    report = audit_file("t.csv", ",a,b\nBound,0.1531,0.1500\nrisk,0.2000\nKL,5.0,5.0", constants=SAMPLE)
    assert report.summary == {"unchecked": 2}


def test_transposed_panels_take_the_constants_of_their_label(audit_file):
    panel = "Bound,0.1531\nrisk,0.1000\nKL,5.0\n"
    text = f"Run,a,b\nLarge,,\n{panel}Small,,\n{panel}".replace("1\n", "1,0.1531\n").replace("0\n", "0,-\n")
    spec = 'version = 1\nset = {n = 1000, delta = 0.05}\n[[group]]\nwhere.section = "small"\nset.n = "1000/2"'
    findings = audit_file("t.csv", text, spec).findings
    assert [(f.id, f.verdict) for f in findings[::2]] == [("a Large", "consistent"), ("a Small", "unsafe")]


def test_an_unknown_heading_needs_the_option(audit_file):
    text, spec = "Run,a,b\nOurs,1.0,1.0\nx,1.0,2.0", 'version = 1\ntransposed = true\nformula = "x"'
    assert verdicts(audit_file("t.csv", text, spec, columns={"reported": "#2"})) == EXPECTED


@pytest.mark.parametrize(
    "sizes",
    ["Set,n\nB,500\nA,1000", "Name;n\nAdult (a);1.000\nBank (b);500,0", "Set,b,a\nn,500,1000"],
)
def test_n_comes_from_another_table(audit_file, tmp_path, sizes):
    (tmp_path / "sizes.csv").write_text(sizes)
    spec = 'version = 1\nset.delta = 0.05\n[[join]]\nfile = "sizes.csv"'
    assert verdicts(audit_file("t.csv", RESULTS, spec)) == EXPECTED


def test_a_join_within_a_file_from_the_command(cli, tmp_path):
    (tmp_path / "t.md").write_text(
        "|Set|Kind|Size|\n|-|-|-|\n|a|b|1000|\n|b|a|500|\n|c|d|9|\n|c|d|8|\n\n"
        "|Data|Bound|risk|KL|\n|-|-|-|-|\n" + "".join(f"|{name}|0.1531|0.1000|5.0|\n" for name in "abcz")
    )
    arguments = (
        "audit",
        tmp_path / "t.md",
        "--as",
        "table",
        "--join",
        1,
        "--column",
        "n=Size",
        "--set",
        "delta=1/20",
    )
    assert "several columns share labels" in cli(*arguments).err
    out = cli(*arguments, "--on", "Data=Set").out
    assert "1 consistent, 1 unsafe, 2 unchecked" in out
    assert "n: 2 rows of table 1 have the label 'c'" in out
    assert "n: no rows of table 1 have the label 'z'" in out


def test_the_tables_that_bound_writes_audit_with_no_options(cli, tmp_path):
    (tmp_path / "runs.csv").write_text("net,risk,kl,n\na_1 & $b|,1/300,41.7,30000\n3,0.25,0,18\n")
    for name in ("t.csv", "t.md", "t.tex"):
        path = tmp_path / name
        arguments = "--delta", "0.05", "--union", "runs", "--only", "pac_bayes_kl,pac_bayes_sqrt", "-o", path
        assert cli("bound", "--runs", tmp_path / "runs.csv", *arguments).status == 0
        status, out, _ = cli("audit", path)
        assert (status, out.splitlines()[-1]) == (0, f"{path}: 4 consistent")
        path.write_text(path.read_text().replace("41.7", "61.7"))
        assert cli("audit", path, "--no-explain").status == 1


def test_a_join_that_shares_no_label_is_refused(audit_file, tmp_path):
    (tmp_path / "sizes.csv").write_text("Set,n\nx,500\ny,1000")
    with pytest.raises(InputError, match="no column shares labels"):
        audit_file("t.csv", RESULTS, join=tmp_path / "sizes.csv")
