import json
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pacverify.proofs import verification

FOLDER = Path(verification.__file__).parent


def printed(findings, *verdicts):
    return {finding["printed"] for finding in findings if finding["verdict"] in verdicts}


@pytest.fixture(scope="module")
def report():
    return verification.verify()


@pytest.mark.filterwarnings("ignore:.*found in sys.modules")
@pytest.mark.parametrize("script", verification.SCRIPTS, ids=lambda script: script.__name__)
def test_each_script_holds_when_run_alone(script, capsys):
    with pytest.raises(SystemExit) as stop:
        runpy.run_path(script.__file__, run_name="__main__")
    assert stop.value.code == 0, capsys.readouterr().out


def test_a_script_runs_as_a_program(tmp_path):
    done = subprocess.run([sys.executable, FOLDER / "gibbs.py"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert b"proved" in done.stdout


def test_every_script_is_part_of_verify():
    scripts = {path.stem for path in FOLDER.glob("*.py") if "run_alone(check)" in path.read_text("utf-8")}
    assert scripts == {script.__name__.rpartition(".")[2] for script in verification.SCRIPTS}


def test_no_file_hides_a_standard_module():
    assert not {path.stem for path in FOLDER.glob("*.py")} & sys.stdlib_module_names


def test_the_verdicts(report):
    findings = json.loads(report.to_json())["findings"]
    assert report.exit_status == 0
    assert len({finding["id"] for finding in findings}) == len(findings)
    assert not {"refuted", "undecided"} & report.summary.keys()
    assert printed(findings, "wrong") == {"0.25991", "200"}
    assert printed(findings, "inherited") == {"5.6983", "0.05698", "0.1688", "0.3488"}
    assert printed(findings, "negligible") == {"0.0430", "1.2914", "0.7086"}


def test_a_cross_check_is_never_proved(report):
    checks = [f for section in report.sections if section.kind == "cross-check" for f in section.findings]
    assert {finding.verdict for finding in checks} == {"consistent"}


def test_what_is_assumed_is_named_and_the_two_bounds_are_not(report):
    verdicts = {finding.id: finding.verdict for finding in report.findings}
    assumed = {id for id, verdict in verdicts.items() if verdict == "assumed"}
    assert {"pac-bayes-kl/maurer", "assumed/markov", "assumed/donsker-varadhan", "assumed/jensen"} <= assumed
    assert {id for id in assumed if not id.startswith("assumed/")} == {"pac-bayes-kl/maurer"}
    assert (
        verdicts["catoni/bound"] == verdicts["pac-bayes-kl/bound"] == verdicts["gibbs/identity"] == "proved"
    )


def test_each_step_rests_on_earlier_ones(report):
    earlier = set()
    for finding in report.findings:
        assert set(finding.details.get("uses", ())) <= earlier
        earlier.add(finding.id)


def test_one_theorem_comes_with_what_it_cites(report, cli):
    ids = {finding.id.partition("/")[0] for finding in verification.verify("catoni").findings}
    assert ids == {"pac-bayes", "catoni", "assumed"}
    assert "did you mean catoni" in cli("verify", "cantoni").err
    assert all(name in cli("verify", "--help").out for name in verification.THEOREMS if "-" not in name)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_proofs_compile_as_latex(report, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(verification, "verify", lambda _: report)
    body = cli("verify", "--format", "latex").out
    assert "[U+" not in body
    document = rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "proof.tex").write_text(document, encoding="utf-8")
    result = subprocess.run(["pdflatex", "-halt-on-error", "proof.tex"], cwd=tmp_path, capture_output=True)
    assert result.returncode == 0, result.stdout[-500:]


def test_the_command_fits_a_screen_and_verbose_shows_the_steps(cli, report, monkeypatch):
    monkeypatch.setattr(verification, "verify", lambda _: report)
    short, long = cli("verify"), cli("verify", "--verbose")
    assert short.status == long.status == 0
    assert len(short.out.splitlines()) <= 48
    assert "0.3488 should be 0.3588" in short.out
    assert all(f"[{finding.id}]" in long.out for finding in report.findings)
    assert json.loads(cli("verify", "--format", "json").out)["summary"] == report.summary
