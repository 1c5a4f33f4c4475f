from pathlib import Path

import pytest

from pacverify.core.errors import InputError

TABLE = "Data,Run,Mean,High,Low\na,1,0.5000,60.05,41.00\nb,1,0.5000,70.00,30.00\n,2,0.5000,60.00,20.00"
FROZEN = Path(__file__).with_name("spec-version-1.toml").read_text()


def test_version_1_opens(audit_file):
    assert {finding.id: finding.verdict for finding in audit_file("t.csv", TABLE, FROZEN).findings} == {
        "a 1/high": "negligible",
        "a 1/low": "unsafe",
        "b 1/high": "consistent",
        "b 1/low": "consistent",
        "b 2/high": "unsafe",
        "b 2/low": "loose",
    }


def test_options_come_before_the_spec(audit_file):
    findings = audit_file("t.csv", TABLE, FROZEN, constants={"y": "0.1"}, tolerance=0).findings
    assert [finding.verdict for finding in findings[::2]] == ["loose", "loose", "consistent"]


def test_a_row_with_no_label_is_not_put_in_a_group_by_guess(audit_file):
    finding = audit_file("t.csv", TABLE, FROZEN.replace('fill = ["Data"]', "")).findings[-1]
    assert finding.verdict == "unchecked"
    assert 'fill = ["Data"]' in finding.message


def test_groups_by_section(audit_file):
    table = r"reported & x \\ \multicolumn{2}{c}{One} \\ 1.0 & 1.0 \\ \multicolumn{2}{c}{Two} \\ 2.0 & 1.0"
    spec = 'version = 1\nformula = "n*x"\nset.n = 1\n[[group]]\nwhere.section = "two"\nset.n = 2'
    assert audit_file("t.tex", table, spec).summary == {"consistent": 2}


def test_an_unused_setting_is_pointed_out(audit_file):
    notes = audit_file("t.csv", "reported,n\n1,1", formula="n", constants={"N": 2}).notes
    assert "The setting for N has no effect, as no formula uses it; did you mean n?" in notes


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("version = 1\n", "", "version = 1"),
        ("version = 1\n", "version = 2\n", "upgrade"),
        ("formula", "formla", "did you mean formula"),
        ('"x - y"', '"x -"', "bound 2"),
        ('["b"]', '"bb"', "no row has Data = 'bb'"),
        ('["b"]', '["b", "c"]', "no row has Data = 'c'"),
        ('"High"', '"Hihg"', "did you mean High"),
        ("y = 0.1", 'y = "many"', "not a number"),
        ("y = 0.1", "y = 0.1\ntolerance = 0", "belongs above"),
        ("table = 1", "table = 2", "no table '2'"),
        ("[[group]]", "[group]", r"\[\[group\]\]"),
        ('"low"', '"high"', "is taken"),
        ("[set]", "[set", "line 11"),
    ],
)
def test_a_bad_spec_is_refused(audit_file, old, new, cause):
    with pytest.raises(InputError, match=cause):
        audit_file("t.csv", TABLE, FROZEN.replace(old, new))
