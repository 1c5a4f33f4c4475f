"""Printed numbers, files, escaping and reports."""

import json
import re
from fractions import Fraction

import pytest
from markdown_it import MarkdownIt

from pacverify import audit_document
from pacverify.core.errors import InputError
from pacverify.core.escaping import for_markdown, for_terminal
from pacverify.core.files import decode_text, load_text
from pacverify.core.findings import Finding, Report, Verdict
from pacverify.core.printed import Printed
from pacverify.core.toml import parse_toml


@pytest.mark.parametrize(
    ("text", "low", "high"),
    [(".0155", "0.01545", "0.01555"), ("8e-4", "0.00075", "0.00085"), ("0.00", "-0.005", "0.005")],
)
def test_a_printed_number_is_an_interval(text, low, high):
    assert Printed.read(text).interval() == (Fraction(low), Fraction(high))


@pytest.mark.parametrize("text", ["", ".", "1.2.3", "nan", "1e", "1_000", "١"])
def test_what_is_not_a_decimal_is_refused(text):
    with pytest.raises(InputError):
        Printed.read(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "latin-1"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, ending):
    path = tmp_path / "notes.txt"
    path.write_bytes(f"Pérez: 0.3² × 2{ending}±1{ending}".encode(encoding))
    assert load_text(path).text == "Pérez: 0.3² × 2\n±1\n"


def test_a_binary_missing_or_huge_file_is_refused_by_name(tmp_path):
    (tmp_path / "data").write_bytes(bytes(range(256)))
    for name, limit, words in [("data", 999, "not a text"), ("none", 999, "cannot be"), ("data", 9, "limit")]:
        with pytest.raises(InputError, match=f"{name}: .*{words}"):
            load_text(tmp_path / name, limit)


def test_text_stays_text():
    hostile = "[a](b) <i>*c*</i> `d` &amp; ![e](f)"
    tokens = MarkdownIt().parseInline(for_markdown(hostile))[0].children
    assert [(token.type, token.content) for token in tokens] == [("text", hostile)]
    assert for_terminal("a\x1b]0;b\x07\u202e\rλ\n") == "a\\x1b]0;b\\x07\\u202e\\rλ\n"


@pytest.mark.parametrize(
    ("verdicts", "status"),
    [
        ("proved assumed", 0),
        ("consistent loose negligible unchecked", 0),
        ("proved undecided", 3),
        ("unchecked", 3),
        ("", 3),
        ("undecided refuted", 1),
        ("consistent unsafe", 1),
        ("wrong", 1),
    ],
)
def test_exit_status(verdicts, status):
    report = Report(tuple(Finding("a", Verdict(word), "") for word in verdicts.split()))
    assert report.exit_status == status
    assert json.loads(report.to_json())["summary"] == dict.fromkeys(verdicts.split(), 1)


@pytest.mark.parametrize(
    ("encoding", "named"),
    [("utf-8", None), ("utf-8-sig", None), ("utf-16", "utf-16"), ("cp1252", "windows-1252")],
)
def test_any_encoding_but_utf_8_is_named(encoding, named):
    file = decode_text("2 × 3 – 1".encode(encoding), "a.md")
    assert file.text == "2 × 3 – 1"
    assert [f"read as {named}" in note for note in file.notes] == [True] * bool(named)


@pytest.mark.parametrize("text", ["√9+16 = 5", "λ≤δ²", "×", ""])
def test_utf_8_full_of_signs_is_utf_8(text):
    assert decode_text(text.encode(), "a")[1:] == (text, "utf-8")


@pytest.mark.parametrize("part", ["a.", '"a b" . ', "'a'."])
def test_a_deep_toml_key_is_refused_unread(part):
    assert parse_toml(part * 5 + "b = 1")
    with pytest.raises(InputError, match="line 2: a key may have at most 32"):
        parse_toml("\n[" + part * 40_000 + "b]")


def test_a_report_is_brief_and_stays_text_in_a_notebook():
    findings = [Finding(f"row {at}", Verdict.CONSISTENT, "fine") for at in range(99)]
    report = Report((*findings, Finding("<b>", Verdict.UNSAFE, "<script>", "t.csv", 7)), ("<i>",))
    assert repr(report) == "<Report: 99 consistent, 1 unsafe>"
    assert repr(report.findings[-1]) == "<Finding <b>: unsafe: <script>>"
    page = report._repr_html_()
    assert page.index("t.csv:7") < page.index("row 0")
    assert (page.count("<tr>"), "70 more" in page) == (31, True)
    assert not re.search("<(b|i|script)>", page + report.findings[-1]._repr_html_())


def test_every_kind_of_report_is_brief():
    assert repr(audit_document(text="$2 + 2 = 5$")).endswith("Report: 1 wrong>")
