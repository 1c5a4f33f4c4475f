"""Printed numbers, files, escaping and reports."""

import json
from fractions import Fraction

import pytest
from markdown_it import MarkdownIt

from pacverify.core.errors import InputError
from pacverify.core.escaping import for_markdown, for_terminal
from pacverify.core.files import load_text
from pacverify.core.findings import Finding, Report, Verdict
from pacverify.core.printed import Printed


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
