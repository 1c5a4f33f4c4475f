import io
import json
from pathlib import Path

import pytest

from pacverify import audit_document
from pacverify.core.findings import Finding, Report, Verdict
from pacverify.render.documents import github_annotations

EXAMPLE = Path(__file__).parents[3] / "examples" / "notes.md"


def test_the_report_reads_like_a_compilers(cli):
    status, out, _ = cli("audit", EXAMPLE, "--only", "arithmetic")
    lines = out.splitlines()
    assert status == 1
    assert lines[0] == f"{EXAMPLE}:10:5: wrong: 14.5 + 7.947 is 22.447, not 21.447"
    start, width = lines[2].index("^"), lines[2].count("^")
    assert lines[1][start : start + width] == r"\frac{14.5 + 7.947}{5000} = \frac{21.447}{5000}"
    assert lines[-1] == "6 steps checked (2 consistent, 1 wrong, 3 inherited), 0 unchecked"


def test_nothing_checked_is_not_a_pass(cli, tmp_path):
    path = tmp_path / "empty.md"
    path.write_text("Here $x + y = 2z$.")
    status, out, _ = cli("audit", path, "--verbose", "--only", "arithmetic")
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
        ("paper.docx", b"PK\x03\x04\x00", "give the source"),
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
