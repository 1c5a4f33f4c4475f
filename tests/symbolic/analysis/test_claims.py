"""Claims as papers have them, and mutants of them. `claims.jsonl` is model-labelled."""

import importlib.util
import random
from pathlib import Path

import pytest

from pacverify.symbolic.budget import Budget
from pacverify.symbolic.claims.reading import read_statement
from pacverify.symbolic.claims.statement import Claim
from pacverify.symbolic.probability.deciding import decide

_SPEC = importlib.util.spec_from_file_location(
    "analysis", Path(__file__).parents[3] / "benchmarks/analysis.py"
)
benchmark = importlib.util.module_from_spec(_SPEC)
_SPEC.loader.exec_module(benchmark)

# The benchmark runs them all.
CHOSEN = """harmonic-half binomial-mean double-factorial discount-tail telescope-off power-beats-square
    grid-size maurer-xi gaussian-density double-sum am-gm-off one-sided-legendre""".split()  # noqa: SIM905


@pytest.mark.parametrize("name", CHOSEN)
def test_a_labelled_claim_gets_its_verdict(name):
    (record,) = (each for each in benchmark.labelled() if each["id"] == name)
    truth, statement = record["truth"], benchmark.read(record)
    verdict = decide(statement, statement.links[0], Budget(100_000)).verdict.value
    assert verdict == ("proved" if truth else "refuted")


def test_no_false_mutant_is_proved():
    verdicts, faults = benchmark.hunt(15, seed=0, steps=800, points=3)
    assert faults == []
    assert verdicts["proved"]


@pytest.mark.parametrize("claim", ["sum(k, k, 1, n) = n^2", "sum(1/k, k, 1, n) >= 1/(n - 2) - 9"])
def test_the_check_on_mutants_sees_a_false_or_undefined_claim(claim):
    statement = read_statement(Claim(claim, ("n in Z", "n >= 1")))
    assert benchmark.fault(statement, random.Random(0), 10).startswith("fails at")
