"""Whole documents in several styles: quiet as they are, and loud when any one result is changed."""

import json
from pathlib import Path

import pytest

from pacverify import audit_document

SAMPLES = sorted(Path(__file__).with_name("samples").iterdir())
FEWEST_CHECKED = {"paper.tex": 22, "lecture.md": 24, "homework.txt": 22, "skript.md": 5}


def outline(findings):
    return [(f.line, f.column, f.verdict, f.message) for f in findings]


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_a_sound_document_is_quiet(path):
    report = audit_document(path, only="arithmetic")
    assert report.exit_status == 0
    assert sum(f.verdict != "unchecked" for f in report.findings) >= FEWEST_CHECKED[path.name]


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_a_changed_result_is_caught_on_its_line(path, audit):
    lines = path.read_text(encoding="utf-8").split("\n")
    missed = []
    results = [f for f in audit_document(path, only="arithmetic").findings if f.printed and f.low]
    for finding in results:
        index, end = finding.details["end_line"] - 1, finding.details["end_column"]
        start = lines[index].rfind(finding.printed, 0, end + 1)
        if start < 0 or finding.printed[0] == "-" or lines[index][start - 3 : start - 1].endswith("<"):
            continue
        digits = finding.printed.lstrip("0.,") or "0"
        at = start + len(finding.printed) - len(digits)
        changed = lines[index][:at] + str((int(digits[0]) + 3) % 9 + 1) + lines[index][at + 1 :]
        findings = audit("\n".join([*lines[:index], changed, *lines[index + 1 :]]), path.suffix)
        if finding.line not in [f.line for f in findings if f.verdict == "wrong"]:
            missed.append((changed, [f.message for f in findings if f.line == finding.line]))
    assert len(missed) <= len(results) // 10, missed


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_the_way_of_saving_changes_nothing(tmp_path, audit, encoding, line_end):
    text = "Übung für Café\n\n> $$\n> 3/8\n> = 0.475\n> $$\n\nFläche = 3 × 4² = 49 und ½ · 3 = 1.5\n"
    expected = outline(audit(text))
    assert [(line, verdict) for line, _, verdict, _ in expected] == [
        (5, "wrong"),
        (8, "wrong"),
        (8, "consistent"),
    ]
    path = tmp_path / "saved.md"
    path.write_bytes(text.replace("\n", line_end).encode(encoding))
    assert outline(audit_document(path, only="arithmetic").findings) == expected


@pytest.mark.parametrize("as_lines", [True, False])
def test_a_notebook_is_read_by_its_markdown_cells(tmp_path, as_lines):
    cells = [
        ("code", "x = 1 + 1 = 3"),
        ("markdown", 'Fine: $1+1=2$.\n\n"é" $\\frac38 = 0.475$'),
        ("raw", "1+1=3"),
    ]
    notebook = {
        "cells": [{"cell_type": k, "source": s.splitlines(True) if as_lines else s} for k, s in cells],
        "nbformat": 4,
    }
    path = tmp_path / "notes.ipynb"
    path.write_text(json.dumps(notebook, indent=1))
    fine, slip = audit_document(path, only="arithmetic").findings
    assert (fine.verdict, slip.verdict, slip.details["cell"]) == ("consistent", "wrong", 2)
    assert path.read_text().split("\n")[slip.line - 1][slip.column - 1 :].startswith("\\\\frac38")
