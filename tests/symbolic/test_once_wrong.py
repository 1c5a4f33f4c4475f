"""Claims that once got a wrong verdict, most of them by being read otherwise than they were meant."""

import json
from pathlib import Path

import pytest

from pacverify import prove
from pacverify.core.errors import InputError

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
