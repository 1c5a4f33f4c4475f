import io
import json
from pathlib import Path

import pytest

from pacverify import audit_document
from pacverify.core.findings import Finding, Report, Verdict
from pacverify.render.documents import github_annotations

EXAMPLE = Path(__file__).parents[3] / "examples" / "notes.md"


def said(findings, *verdicts):
    return [finding.message for finding in findings if finding.verdict in verdicts]


def test_a_slip_names_the_part_that_differs_and_is_followed(audit):
    findings = audit(
        r"$$\frac{0.7+\log(2\sqrt{400}/0.1)}{400} = \frac{0.7+\log(200)}{400} \approx \frac{5.9983}{400}$$"
        "\n\nSo $5.9983/400 = 0.01500$ and $0.2 + 0.01500 = 0.2150$, but $200/8 = 25$."
    )
    assert said(findings, "wrong") == ["2√400/0.1 is 400, not 200"]
    assert [message.partition(": ")[2] for message in said(findings, "inherited")] == [
        "5.9983 should be 6.6915",
        "0.01500 should be 0.01673",
        "0.2150 should be 0.2167",
    ]
    assert findings[-1].verdict == "consistent"  # another 200


def test_a_result_that_survives_a_slip_says_so(audit):
    slip, later = audit(r"$\frac{1-e^{-0.351200}}{0.86466} \approx \frac{0.29620}{0.86466} \approx 0.343$")
    assert slip.message == "1 - e^(-0.351200) is 0.29616, not 0.29620; the result 0.343 survives the slip"
    assert (slip.printed, slip.details["corrected"]) == ("0.29620", "0.29616")
    assert float(slip.low) <= 0.296157 + 1e-6
    assert float(slip.high) >= 0.296157 - 1e-6
    assert later.verdict == "consistent"


def test_a_miscopied_side_is_one_slip(audit):
    findings = audit(r"$\frac{1-e^{-1}}{2} \approx \frac{0.36212}{2} \approx 0.3161$ and $2+3 = 1+3 = 5$")
    assert [finding.verdict for finding in findings] == ["wrong", "consistent"] * 2


def test_an_inequality_that_rests_on_a_slip_is_inherited(audit):
    assert [f.verdict for f in audit(r"$0.057 + 0.164 = 0.121 < 0.2$")] == ["wrong", "inherited"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (r"$1/16 = 16.00\%$", "1/16 is 6.25%, not 16.00%"),
        (r"$2^{-40} \approx 4.55\times 10^{-13}$", "2^(-40) is 9.09e-13, not 4.55×10^-13"),
        (r"$2e^{-2} \le 0.05$", "2·e^(-2) (that is, 0.270671) is above 0.05"),
        (r"$\frac12 + \frac13 = \frac25$", "1/2 + 1/3 is 0.833333, but 2/5 is 0.4"),
        ("3 × 4² = 49", "3·4^2 is 48, not 49"),
        (r"$\frac{\ln 2}{0.39347} = \frac{\ln 2}{0.39743}$", "0.39347 is copied as 0.39743"),
    ],
)
def test_the_message_gives_the_right_value(audit, text, message):
    assert said(audit(text), "wrong") == [message]


def test_one_unit_in_the_last_place_is_negligible_and_two_are_wrong(audit):
    findings = audit(r"$\ln 3 \approx 1.099$, $\ln 3 \approx 1.098$, $\ln 3 \approx 1.097$")
    assert [finding.verdict for finding in findings] == ["consistent", "negligible", "wrong"]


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


def test_the_report_reads_like_a_compilers(cli):
    status, out, _ = cli("audit", EXAMPLE)
    lines = out.splitlines()
    assert status == 1
    assert lines[0] == f"{EXAMPLE}:10:5: wrong: 14.5 + 7.947 is 22.447, not 21.447"
    start, width = lines[2].index("^"), lines[2].count("^")
    assert lines[1][start : start + width] == r"\frac{14.5 + 7.947}{5000} = \frac{21.447}{5000}"
    assert lines[-1] == "6 steps checked (2 consistent, 1 wrong, 3 inherited), 0 unchecked"


def test_nothing_checked_is_not_a_pass(cli, tmp_path):
    path = tmp_path / "empty.md"
    path.write_text("Here $x + y = 2z$.")
    status, out, _ = cli("audit", path, "--verbose")
    assert status == 3
    assert "unchecked: x has no value [x + y = 2z]" in out
    assert "nothing could be checked" in out
    assert cli("audit", path, "--allow-empty").status == 0
    (tmp_path / "sound.md").write_text("Here $1 + 1 = 2$.")
    assert cli("audit", path, tmp_path / "sound.md").status == 3
    assert cli("audit", tmp_path).status == 0


def test_a_folder_and_standard_input(tmp_path, monkeypatch):
    for name in ("a.md", "deep/b.TEX", ".git/c.md", "d.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("$1+1=3$")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"% $1+1=3$\n$2+2=5$")))
    findings = audit_document(tmp_path, tmp_path / "a.md", "-").findings
    assert [(Path(f.path).name, f.line) for f in findings] == [("a.md", 1), ("b.TEX", 1), ("<stdin>", 2)]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("paper.pdf", b"%PDF-1.5 \x00", "give the source"),
        ("renamed.txt", b"%PDF-1.5 \x00", "give the source"),
        ("broken.ipynb", b'{"cells": [', "broken.ipynb:1:12: not a notebook"),
        (
            "odd.ipynb",
            json.dumps({"cells": [{"cell_type": "markdown", "source": [1]}]}).encode(),
            "not a notebook",
        ),
    ],
)
def test_a_file_that_cannot_be_read_is_refused(cli, tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    status, _, err = cli("audit", tmp_path / name)
    assert status == 2
    assert cause in err


def test_the_source_cannot_write_to_the_terminal(cli, tmp_path):
    (tmp_path / "a.md").write_text("\x1b[2J $1+1=3$")
    assert "\x1b" not in cli("audit", tmp_path / "a.md").out


def test_annotations_serve_any_finding_and_stay_one_line():
    row = Finding("row", Verdict.UNSAFE, "5% low\n::stop", "a,b:c.csv", 3)
    fine = Finding("other", Verdict.CONSISTENT, "holds", "a.csv", 4)
    assert github_annotations(Report((row, fine))).splitlines() == [
        "::error file=a%2Cb%3Ac.csv,line=3,title=pacverify%3A unsafe::5%25 low%0A::stop",
        "pacverify: 1 consistent, 1 unsafe",
    ]
