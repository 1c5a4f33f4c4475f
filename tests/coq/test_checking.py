"""Coq accepts true verdicts, and rejects all else. benchmarks/coq.py runs the whole corpus."""

import json
import re
from dataclasses import replace

import pytest
from click.testing import CliRunner

from pacverify import certificates
from pacverify.commands.prove import command
from pacverify.coq.certificates import certificate_file, check_certificates
from pacverify.coq.claim_files import CoqTheorem, theorems_for
from pacverify.coq.claims import claim_file
from pacverify.coq.running import MISSING, CoqFile, CoqFolder, library
from pacverify.coq.statements import asserted, conclusion_lines
from pacverify.coq.theorems import check_theorems
from pacverify.core.findings import Verdict
from pacverify.formulas.plain import parse_chain, parse_formula
from pacverify.render.coq import with_coq as with_details
from pacverify.symbolic.budget import Budget
from pacverify.symbolic.proof.rules import AnalysisRule, ScalarRule
from pacverify.symbolic.proof.tree import Proof

BUDGET = 10**6
TRUE = [
    ("log(1 + x) <= x", "x > -1"),
    ("kl(q, 0) = oo", "0 < q <= 1"),
    ("limit((1 - exp(-x))/x, x, 0) = 1",),
    ("0 < diff(sqrt(x), x) = 1/(2*sqrt(x))", "x > 0"),
    ("x/x = 1",),
]


def exported(statement, finding):
    theorems = theorems_for(statement, finding, Budget(BUDGET))
    assert not isinstance(theorems, str), theorems
    return theorems


def altered(step, rule, change):
    if step.rule is rule:
        return change(step)
    return replace(step, premises=tuple(altered(each, rule, change) for each in step.premises))


@pytest.fixture(scope="module")
def results(with_coq, decided, tmp_path_factory):
    """By name. All are checked in one go, since that is far quicker."""
    theorems = [each for claim in TRUE for each in exported(*decided(*claim))]
    statement, finding = decided("x + y - x*y > 0", "0 < x < 1", "0 < y < 1")
    files = {
        "true": [
            t._replace(name=f"claim{k}") for k, t in enumerate([*theorems, *exported(statement, finding)])
        ]
    }

    def doubled(step):
        _, *rest = step.arguments["coefficients"]
        return step.giving(coefficients=(parse_formula("2"), *rest))

    wrong = altered(finding.proof, ScalarRule.COEFFICIENTS, doubled)
    files["altered"] = exported(statement, replace(finding, proof=wrong))

    # The proof of a true claim, given for a false one.
    (theorem,) = exported(*decided("x*x >= 0"))
    files["false"] = [theorem._replace(statement=tuple(t.replace(">=", ">") for t in theorem.statement))]

    # Coq proves the bare equation, since both its sides are 0 there, and not the exported statement.
    (total,) = parse_chain("log(0) = 1/0").links()
    script = ("unfold Rdiv, ln; rewrite Rinv_0; destruct Rlt_dec; [exfalso |]; repeat split; lra.",)
    files["bare"] = [CoqTheorem("claim", ("ln 0 = 1 / 0",), script)]
    files["total"] = [CoqTheorem("claim", tuple(conclusion_lines(asserted(total))), script)]

    written = [claim_file(f"is_{name}", finding, each) for name, each in files.items()]
    folder = CoqFolder(tmp_path_factory.mktemp("coq"), 3000)
    return dict(zip(files, folder.check(written), strict=True))


def test_coq_checks_true_verdicts(results):
    assert results["true"].reason == ""


@pytest.mark.parametrize("name", ["altered", "false", "total"])
def test_coq_rejects_a_wrong_step_a_false_claim_and_one_that_needs_total_functions(results, name):
    assert results[name].reason.startswith("Coq rejected line")


def test_the_undefined_claim_would_pass_without_its_conditions(results):
    assert results["bare"].checked


def test_a_proof_from_another_axiom_is_not_checked(with_coq, tmp_path):
    cheat = CoqFile("cheat", "Axiom a : False. Theorem claim : 0 = 1. Proof. destruct a. Qed.", ("claim",))
    fair = CoqFile("fair", "Theorem claim : 0 = 0. Proof. reflexivity. Qed.", ("claim",))
    first, second = CoqFolder(tmp_path, 3000).check([cheat, fair])
    assert first.reason == "it rests on cheat.a, which is not a listed axiom"
    assert second.checked


def test_a_run_of_coq_has_a_time_limit(with_coq, tmp_path):
    endless = CoqFile("endless", "Goal True. do 1000000 do 1000000 idtac.", ())
    (result,) = CoqFolder(tmp_path, 0.2).check([endless])
    assert result.reason == "Coq did not finish in 0.2 s"


def test_an_unknown_rule_is_a_reason(decided):
    statement, finding = decided("x >= 0")
    proof = Proof(next(iter(AnalysisRule)), statement.links[0])
    strange = replace(finding, verdict=Verdict.PROVED, proof=proof)
    assert re.fullmatch("the rule '.*' is not exported", theorems_for(statement, strange, Budget(BUDGET)))


def test_the_library_assumes_nothing():
    cheats = re.compile(r"\b(Admitted|admit|Axioms?|Parameters?|Conjecture)\b|Unset \w+ Checking")
    assert [name for name, text in library().items() if cheats.search(text)] == []


@pytest.fixture
def no_coq(monkeypatch):
    monkeypatch.setattr("shutil.which", lambda name: None)


def test_without_coq_the_files_are_written_and_the_verdict_stands(no_coq, tmp_path):
    claims = [{"id": "../a *)", "claim": "exp(x) > 0"}, {"claim": "E[X] = E[X]"}]
    (tmp_path / "claims.jsonl").write_text("\n".join(map(json.dumps, claims)))
    arguments = [str(tmp_path / "claims.jsonl"), "--coq", str(tmp_path / "out"), "--timeout", "300"]
    first, second = json.loads(CliRunner().invoke(command, [*arguments, "--format", "json"]).stdout)[
        "findings"
    ]
    assert first["verdict"] == "proved"
    assert first["details"]["coq"] == {
        "checked": False,
        "file": str(tmp_path / "out" / "claim_a.v"),
        "statement": "Theorem claim :\n  forall x : R,\n  exp x > 0.",
        "reason": MISSING,
    }
    assert second["details"]["coq"]["reason"].startswith("not exported")
    assert (tmp_path / "out" / "library" / "Meaning.v").exists()
    text = CliRunner().invoke(command, arguments).stdout
    assert "0 of 2 checked" in text
    assert "apt install coq" in text


def test_each_theorem_is_restated_in_its_file(no_coq, tmp_path):
    results = check_theorems(CoqFolder(tmp_path))
    assert results[-1].result.statement.startswith("Theorem pac_bayes_kl (X : setting) n delta : (0 < n)%nat")
    report = with_details({"findings": [{"id": "pinsker/inequality"}, {"id": "other"}]}, results)
    assert report["findings"][0]["details"]["coq"]["file"] == str(tmp_path / "theorem_pinsker.v")
    assert "details" not in report["findings"][1]
    assert report["details"]["coq"]["checked"] is False


def test_a_certificate_is_stated_with_its_printed_number(no_coq, tmp_path):
    result = certificates(risk="0.18", kl="0.4", n=100, delta="0.05", places=4)
    statement = certificate_file(result["pac_bayes_kl"], result).statement
    assert "with_confidence X n 0.05" in statement
    assert "empirical_risk X s Q <= 0.18 -> divergence X Q <= 0.4 -> risk X Q <= 0.3406)" in statement
    scaled = certificates(risk="0.18", kl="0.4", n=100, delta="0.05", loss_range="0,2")
    assert all(each.result.file is None for each in check_certificates(scaled, CoqFolder(tmp_path)))
