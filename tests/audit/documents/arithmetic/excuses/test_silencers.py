import pytest


def said(findings, *verdicts):
    return [finding.message for finding in findings if finding.verdict in verdicts]


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".tex", "$1+1=3$ and $2+2=5$ % pacverify: ignore\n"),
        (".tex", "% pacverify: ignore\n\\[\n1+1=3\n\\]\nand $2+2=5$\n"),
        (".md", "<!-- pacverify: ignore -->\n\n$1+1=3$\n\n$2+2=5$\n"),
        (".md", "$1+1=3$ <!-- pacverify: ignore -->\n$2+2=5$\n"),
        (".txt", "1+1=3  # pacverify: ignore\n2+2=5\n"),
    ],
)
def test_a_comment_silences_one_finding(audit, suffix, text):
    findings = audit(text, suffix)
    assert said(findings, "unchecked") == ["silenced by a comment"]
    assert said(findings, "wrong") == ["2 + 2 is 4, not 5"]


def test_a_comment_does_not_reach_a_later_paragraph(audit):
    assert said(audit("<!-- pacverify: ignore -->\n$1+1=2$\n\n$2+2=5$\n"), "wrong")
