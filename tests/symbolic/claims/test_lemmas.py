"""Claim files in which one claim cites another."""

import json
from pathlib import Path

import pytest

from pacverify.core.errors import InputError
from pacverify.symbolic.claims.lemmas import with_lemmas
from pacverify.symbolic.claims.reading import read_statement
from pacverify.symbolic.claims.statement import Claim

DATA = Path(__file__).parents[1] / "data"
EXAMPLES = Path(__file__).parents[3] / "examples"


def decided(cli, path):
    outcome = cli("prove", path, "--format", "json", "--timeout", 100)
    return {finding["id"]: finding["verdict"] for finding in json.loads(outcome.out)["findings"]}


def written(tmp_path, *claims):
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, claims)))
    return tmp_path / "a.jsonl"


@pytest.mark.parametrize("name", ["version2.toml", "version2.jsonl"])
def test_version_2_files_open(cli, name):
    assert decided(cli, DATA / name) == {"lemma": "proved", "cites": "proved", "case": "proved"}


@pytest.mark.parametrize("name", ["mcallester", "catoni"])
def test_the_example_proofs_hold(cli, name):
    verdicts = decided(cli, EXAMPLES / f"{name}.toml")
    assert verdicts[name] == "proved"
    assert set(verdicts.values()) == {"proved"}


def test_a_false_lemma_is_not_used(cli, tmp_path):
    claims = [{"id": "a", "claim": "x^2 >= x"}, {"id": "b", "using": "a", "claim": "y^2 + 1/8 >= y"}]
    assert decided(cli, written(tmp_path, *claims)) == {"a": "refuted", "b": "refuted"}


def test_a_lemma_keeps_its_assumptions_as_guards():
    lemma = read_statement(Claim("n <= n^2 < n^2 + c", ("n in Z", "c > 0")))
    cited = with_lemmas(read_statement(Claim("x <= x^2")), {"a": lemma}).general
    assert [each.link.relation for each in cited] == ["<=", "<", "<"]
    assert all(len(each.guards) == 2 and "n" in each.variables for each in cited)


def test_a_lemma_holds_only_for_its_own_set_and_the_laws_on_it():
    lemma = read_statement(Claim("E[f(h), h ~ rho] <= sup(f(h), h, H)"))
    assert with_lemmas(lemma, {"a": lemma}).general[0].variables == ()


def test_a_link_keeps_the_laws_whose_divergence_only_another_link_holds():
    lemma = read_statement(Claim("Pr[pi(h) > 0, h ~ rho] = 1 <= 1 + KL(rho, pi)"))
    first, second, _ = with_lemmas(lemma, {"a": lemma}).general
    assert (first.variables, second.variables) == ((), ("rho", "pi"))


def test_a_lemma_about_a_function_needs_the_same_assumption():
    lemma = read_statement(Claim("f(0) >= 0", ("f(x) >= 0",)))
    with pytest.raises(InputError, match="assumes something"):
        with_lemmas(read_statement(Claim("f(0) >= 0")), {"a": lemma})


@pytest.mark.parametrize(
    ("claims", "said"),
    [
        ([{"claim": "1 < 2", "using": "later"}, {"id": "later", "claim": "1 < 2"}], "no earlier claim"),
        ([{"id": "a", "claim": "1 < 2", "using": "a"}], "no earlier claim"),
        ([{"id": "a", "claim": "f(1) = f(1)"}, {"claim": "0 = 1", "case_of": "a"}], "the same claim"),
        ([{"claim": "x > 0"}, {"version": 2, "assume": "x > 1"}], "before the first"),
    ],
)
def test_a_bad_citation_is_refused(cli, tmp_path, claims, said):
    outcome = cli("prove", written(tmp_path, *claims), "--timeout", 100)
    assert outcome.status == 2
    assert said in outcome.err


@pytest.mark.parametrize(
    ("claim", "shared", "define", "own", "said"),
    [
        ("Var[f(1) + 0*g(h), h ~ rho] = 0", [], "f(x) = h(x)", [], "h is bound"),
        ("E[f(1)*g(S), S ~ D^2] = f(1)*E[g(S), S ~ D^2]", [], "f(x) = S[1]", [], "S is bound"),
        ("f(1) <= g(0)", ["f(h) <= g(y)"], "f(h) = h", ["f(h) <= g(y)"], "h is bound"),
        ("f(-1) >= 0", ["f(x) >= 0"], "f(x) = x", ["Z ~ Bernoulli(x)"], "x is bound"),
        ("sum(f(k), k, 1, oo) < sum(f(k), k, 1, oo) + 1", [], "f(k) = 1", [], "infinite sum"),
        ("floor(f(1/2)) = f(1/2)", ["f(x) in Z"], "f(x) = x", ["f(x) in Z"], "assumed to be whole"),
        ("f(-x)^2 >= 0", [], "f(x) = log(x)", ["x > 0"], "is not proved"),
    ],
)
def test_a_false_special_case_is_not_proved(cli, tmp_path, claim, shared, define, own, said):
    general = {"id": "a", "claim": claim, "assume": shared}
    special = {"claim": claim, "case_of": "a", "define": [define], "assume": own}
    outcome = cli("prove", written(tmp_path, general, special), "--timeout", 100)
    assert outcome.status in (2, 3)
    assert said in outcome.out + outcome.err
