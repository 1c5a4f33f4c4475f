"""What every command promises of its standard streams and its exit status."""

import json
import os
import re
import subprocess
import sys

import pytest

from pacverify import cli as command_line
from pacverify.render.output.streams import guarded_streams

HOSTILE = "x\n::error::boom ##[error]boom"
COMMAND = re.compile(r"^\s*::|##\[", re.MULTILINE)


@pytest.mark.parametrize(
    "pieces", [["::error::a"], ["a\n  :", ":error"], ["a#", "#", "[b]"], ["a\r::b"], ["a\n", " ", "::b"]]
)
def test_no_command_is_written_however_the_text_is_cut(capsys, pieces):
    with guarded_streams():
        sys.stdout.writelines(pieces)
    assert not COMMAND.search(capsys.readouterr().out.replace("\r", "\n"))


def test_other_text_is_left_alone(capsys):
    pieces = ["a", "::b ## [c]\n", ": :\n### d\n"]
    with guarded_streams():
        sys.stdout.writelines(pieces)
    assert capsys.readouterr().out == "".join(pieces)


@pytest.mark.skipif(os.name != "posix", reason="needs a line break in a file name")
@pytest.mark.parametrize(
    "arguments",
    [
        ["audit", HOSTILE + ".csv", "--formula", "r"],
        ["audit", HOSTILE + ".csv", "--formula", "r", "--format", "markdown"],
        ["audit", HOSTILE + ".csv"],
        ["audit", HOSTILE + ".md"],
        ["table", "--check", HOSTILE + ".csv", "r", "--column", "value=Bound"],
        ["table", "--check", HOSTILE + ".csv", "q"],
        ["prove", HOSTILE + ".toml"],
        ["eval", HOSTILE],
        [HOSTILE],
    ],
)
def test_users_text_starts_no_line(cli, tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    (tmp_path / f"{HOSTILE}.csv").write_text(f'"{HOSTILE}",r,Bound\n"{HOSTILE}",0.50,0.10')
    (tmp_path / f"{HOSTILE}.md").write_text("$2 + 2 = 5$")
    status, out, err = cli(*arguments)
    assert status in (1, 2)
    assert not COMMAND.search(out + err)


def test_json_keeps_its_values(cli, tmp_path):
    (tmp_path / "t.csv").write_text("id,reported\n##[a],1")
    out = cli("audit", tmp_path / "t.csv", "--formula", "1", "--format", "json").out
    assert "##[" not in out
    assert json.loads(out)["findings"][0]["id"] == "##[a]"


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
@pytest.mark.parametrize(
    ("tail", "message"),
    [
        ("--version >&-", "standard output: cannot be written"),
        ("nothing 2>&-", ""),
        ("audit - <&-", "it is closed"),
    ],
)
def test_a_closed_stream_gives_no_traceback(tail, message):
    done = subprocess.run(
        ["sh", "-c", f'"$0" -m pacverify {tail}', sys.executable], capture_output=True, text=True
    )
    assert (done.returncode, message in done.stderr, "Traceback" in done.stderr) == (2, True, False)


def test_an_internal_failure_is_not_a_verdict(monkeypatch, capsys):
    monkeypatch.setattr(command_line, "run", lambda: 1 / 0)
    with pytest.raises(SystemExit) as stop:
        command_line.main()
    assert stop.value.code == 70
    assert "internal error: ZeroDivisionError" in capsys.readouterr().err
