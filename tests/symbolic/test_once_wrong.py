"""Claims that once got a wrong verdict, most of them by being read otherwise than they were meant."""

import json
from pathlib import Path

import pytest

from pacverify import prove
from pacverify.core.errors import InputError
from pacverify.symbolic.budget import Budget
from pacverify.symbolic.claims.reading import read_statement
from pacverify.symbolic.claims.statement import Claim
from pacverify.symbolic.probability.deciding import decide

CASES = list(map(json.loads, (Path(__file__).parent / "data" / "once_wrong.jsonl").read_text().splitlines()))
# The reasons for no verdict that a lack of time cannot give.
DOUBTS = ("two readings", "taken literally")


def outcome(case):
    try:
        finding = prove(case["claim"], assume=case["assume"], timeout=60)
    except InputError:
        return "questioned"
    is_doubt = finding.verdict == "undecided" and any(doubt in finding.message for doubt in DOUBTS)
    return "questioned" if is_doubt else finding.verdict


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_a_claim_gets_the_right_verdict_or_a_question(case):
    assert outcome(case) in ("proved" if case["truth"] else "refuted", "questioned")


def test_what_is_assumed_on_a_subset_is_not_used_everywhere(rules_used):
    claim = r"\mathbb{E}_{h\sim\rho} f(h) \ge 0"
    assert rules_used((claim, r"\forall h: f(h)\ge0"), (claim, r"\forall h\in A: f(h)\ge0"))


def test_a_function_is_not_whole_for_having_the_name_of_an_index(rules_used):
    claim, whole = "sum(m[i], i, 1, n) >= 11*n", "m[i] > 10; n in Z; n >= 0"
    assert rules_used((claim, f"m[i] in Z; {whole}"), (claim, whole))


@pytest.mark.parametrize(
    ("strong", "weak"),
    [
        (("E[ceil(X)] >= 1", "X > 0"), ("E[ceil(1000*X - 371)] >= 1", "X > 3705/10000")),
        (
            ("Pr[X^2 > p] <= a", "X ~ Normal(0, a*p); a > 0; p > 0"),
            ("Pr[X^2 > p] <= a", "X ~ Normal(0, a*p); a >= 0"),
        ),
        (
            ("Pr[X < 0 or sqrt(X) >= 1] <= Pr[X < 0] + E[X]", "X >= 0"),
            ("Pr[X < 0 or sqrt(X) >= 1] <= Pr[X < 0] + E[X]", "X ~ Normal(0, 1)"),
        ),
    ],
)
def test_a_rule_needs_its_terms_defined_and_its_edge_met(rules_used, strong, weak):
    assert rules_used(strong, weak)


@pytest.mark.parametrize(
    ("claim", "assumed"),
    [
        (r"\inf_\rho \mathrm{KL}(\rho\|\mathrm{Ber}(p)) \le 0", "0 < p < 1"),
        ("sum(E[X[i]],i,1,n) = sum(p[i],i,1,n)", "X[i] ~ Bernoulli(p[i]); p[i] <= 1/(1+i^2); n in Z; n >= 1"),
        ("sum(p[i],i,1,n) <= n/2", "X[i] ~ Bernoulli(p[i]); E[X[i]] <= 1/2; n in Z; n >= 1"),
        ("E[floor(x), x~rho] = E[x, x~rho]", "X ~ rho; X in Z"),
        ("integral(Ind[x > 0 and log(x) > t], t, 0, 1) >= 0", ""),
        ("E[f(h), h~Bernoulli(1/2)] <= 1", "forall(E[f(h), h~rho] <= 1, rho)"),
        ("sup(E[f(h),h~rho],rho) >= E[f(X)]", ""),
    ],
)
def test_no_model_refutes_a_true_claim(claim, assumed):
    statement = read_statement(Claim(claim, tuple(filter(str.strip, assumed.split(";")))))
    assert decide(statement, statement.links[0], Budget(4000)).verdict != "refuted"


@pytest.mark.parametrize(
    ("claim", "assumed", "finite"),
    [
        ("catoni_bound(1/2, 1, t) + n > catoni_bound(1/2, 1, t)", "n in Z; n >= 1; t >= 0", "t > 0"),
        ("n/(1 + optimal_temperature(r, 1)) > 0", "n in Z; n >= 1; 0 <= r < 1", "r > 0"),
        ("n >= 1", "n in Z; exp(-optimal_temperature(r, 1)) <= n", "0 < r < 1"),
        ("x >= n", "n in Z; kl(q, p) + x >= kl(q, p) + n", "0 < p < 1"),
    ],
)
def test_a_function_that_may_be_infinite_is_not_taken_for_a_number(rules_used, claim, assumed, finite):
    assert rules_used((claim, f"{assumed}; {finite}"), (claim, assumed))
