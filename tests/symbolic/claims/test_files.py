import json
import shutil
import subprocess
from pathlib import Path

import pytest

DATA = Path(__file__).parents[1] / "data"
LEMMAS = Path(__file__).parents[3] / "examples" / "lemmas.toml"


def verdicts(outcome):
    return [(finding["id"], finding["verdict"]) for finding in json.loads(outcome.out)["findings"]]


@pytest.mark.parametrize(
    ("claim", "status"),
    [("-log(1 + v^2) <= 0", 0), ("x^2 > 0", 1), ("x >", 2), ("limit(sqrt(x), x, 0) = 0", 3)],
)
def test_exit_status(cli, claim, status):
    assert cli("prove", claim).status == status


def test_the_lemmas_all_prove(cli):
    outcome = cli("prove", LEMMAS, "--timeout", 120)
    assert (outcome.status, outcome.out.splitlines()[-1]) == (0, "11 proved")


@pytest.mark.parametrize("name", ["version1.toml", "version1.jsonl"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_files_open(cli, tmp_path, name, encoding):
    (tmp_path / name).write_text((DATA / name).read_text(), encoding=encoding, newline="\r\n")
    outcome = cli("prove", tmp_path / name, "--format", "json")
    assert (outcome.status, verdicts(outcome)) == (1, [("true", "proved"), ("false", "refuted")])


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        (
            "a.jsonl",
            '\n{"claim": "x > 0", "asume": []}',
            "a.jsonl:2: unknown key 'asume'; did you mean assume",
        ),
        ("a.jsonl", '{"claim": "x > 0", "assume": "x > 1", "assume": "x < 2"}', "given twice"),
        ("a.jsonl", '{"claim": "x > 0"', "a.jsonl:1: expected one JSON object"),
        ("a.jsonl", '{"claim": "x > 0", "assume": [1]}', "list of texts"),
        ("a.jsonl", '{"claim": "x > 0", "assume": ["1 < x < 0"]}', "a.jsonl:1: no point satisfies"),
        ("a.jsonl", '{"id": 1, "claim": "1 > 0"}\n{"id": 1, "claim": "2 > 0"}', "used twice"),
        ("a.jsonl", '{"version": 3}', "upgrade"),
        ("a.toml", "version = 3", "upgrade"),
        ("a.toml", "", "holds no claim"),
        ("a.toml", '[[claims]]\nclaim = "1 > 0"\n[[claims]]\nclaim = "1 >"', "a.toml:3: the formula ends"),
        ("a.toml", '[[claims]]\nclaim = "\\lambda > 0"', "single quotes"),
        ("a.toml", '[[claims]]\nclaim = "\\frac12 > 0"', "single quotes"),
        ("a.toml", 'version = 1\nassume = ["x > 0"]\n[[claims]]\nclaim = "x > 0"', "need version = 2"),
    ],
)
def test_a_bad_file_is_refused_at_its_place(cli, tmp_path, name, text, said):
    (tmp_path / name).write_text(text)
    outcome = cli("prove", tmp_path / name)
    assert (outcome.status, outcome.out) == (2, "")
    assert said in outcome.err


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles_and_an_id_stays_text(cli, tmp_path):
    claims = [
        {"id": r"\input{λ} 50% _", "claim": "cosh(x_1) <= exp(x_1^2/2) < oo"},
        {"claim": "limit(1/lam_max, lam_max, 0, '+') = 1e-30"},
    ]
    (tmp_path / "claims.jsonl").write_text("\n".join(map(json.dumps, claims)))
    body = cli("prove", tmp_path / "claims.jsonl", "--format", "latex").out
    preamble = r"\documentclass{article}\usepackage{amsmath}\begin{document}"
    (tmp_path / "proof.tex").write_text(f"{preamble}\n{body}\\end{{document}}")
    result = subprocess.run(["pdflatex", "-halt-on-error", "proof.tex"], cwd=tmp_path, capture_output=True)
    assert result.returncode == 0


@pytest.mark.parametrize(
    ("claim", "assume", "status"),
    [
        (r"\sqrt[3]{x^3} = x", [], 0),
        (r"\sqrt[3]{x} < 0", ["--assume", "x < 0"], 0),
        (r"\sqrt[3]{x} \ge 0", [], 1),
        (r"\sqrt[3]{" * 30 + "x" + "}" * 30 + " = x", [], 2),
        (r"\frac{d}{d\lambda}(lam^2) = 0", ["--assume", "lam > 0"], 2),
    ],
)
def test_odd_roots_and_two_spellings_of_a_letter(cli, claim, assume, status):
    assert cli("prove", claim, *assume).status == status


def test_a_stored_claim_with_two_readings_is_undecided(cli, tmp_path):
    claims = [{"claim": r"\operatorname{erfc}(x + y) = \operatorname{erfc}(y + x)"}, {"claim": "1 < 2"}]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, claims)))
    outcome = cli("prove", tmp_path / "a.jsonl", "--format", "json")
    assert (outcome.status, verdicts(outcome)) == (3, [("1", "undecided"), ("2", "proved")])
    assert "unknown function erfc" in cli("prove", tmp_path / "a.jsonl").out


def test_another_encoding_is_named(cli, tmp_path):
    (tmp_path / "a.toml").write_text('id = "é"\nclaim = "1 < 2"', encoding="utf-16")
    assert "16" in cli("prove", tmp_path / "a.toml").err


@pytest.mark.parametrize(
    ("claim", "assume", "said"),
    [
        ("k < oo", "k in [0, oo]", "but refuted if k = oo"),
        (r"p(x) \le 1", "0 < p < 1, 0 < x < 1", "two readings"),
    ],
)
def test_readings_that_disagree_give_no_verdict(cli, claim, assume, said):
    outcome = cli("prove", claim, "--assume", assume, "--timeout", 120)
    assert outcome.status == 3
    assert said in " ".join(outcome.out.split())
