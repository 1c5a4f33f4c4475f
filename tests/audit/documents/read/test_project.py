from pathlib import Path

import pytest

from pacverify import audit_document

SLIP = r"$\twice{2} = 5$"
TWICE = r"\newcommand{\twice}[1]{2 \cdot #1}"


@pytest.fixture
def project(tmp_path):
    def write(files, start="main.tex"):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        report = audit_document(tmp_path / start, only="arithmetic")
        slips = [(Path(f.path).name, f.line) for f in report.findings if f.verdict == "wrong"]
        return slips, "\n".join(report.notes)

    return write


@pytest.mark.parametrize(
    "command",
    [r"\input{a/one}", r"\input a/one.tex ", r"\include{a/one}", r"\subfile{a/one}", r"\import{a/}{one}"],
)
@pytest.mark.parametrize("start", ["main.tex", ""])
def test_a_finding_points_into_the_included_file_once(project, command, start):
    files = {
        "main.tex": rf"\documentclass{{own}}{command}",
        "own.cls": r"\RequirePackage{mine}",
        "mine.sty": TWICE,
    }
    assert project({**files, "a/one.tex": f"\n\n{SLIP}"}, start)[0] == [("one.tex", 3)]


def test_a_preamble_above_and_a_named_root_give_their_macros(project):
    files = {
        "pre.tex": TWICE,
        "x/main.tex": rf"\input{{../pre}} {SLIP}",
        "x/part.tex": f"% !TEX root = main\n{SLIP}",
    }
    assert project(files, "x/main.tex")[0] == [("main.tex", 1)]
    assert project(files, "x/part.tex")[0] == [("part.tex", 2)]


def test_a_missing_file_and_a_cycle_cost_a_note(project):
    slips, notes = project({"main.tex": TWICE + r"\input{gone}\input{b}", "b.tex": rf"\input{{main}}{SLIP}"})
    assert slips == [("b.tex", 1)]
    assert "main.tex:1: gone was not found" in notes
    assert "b.tex:1: main includes itself" in notes


def test_only_relative_paths_to_tex_files_are_followed(project, tmp_path):
    files = {
        "a.tex": "$1+1=3$",
        "b.txt": "$1+1=3$",
        "main.tex": rf"\input{{{tmp_path}/a.tex}}\input{{b.txt}}",
    }
    slips, notes = project(files)
    assert not slips
    assert notes.count("was not read") == 2
