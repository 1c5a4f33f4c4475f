import itertools
import runpy
from pathlib import Path

import pytest

from pacverify.symbolic.budget import Budget
from pacverify.symbolic.deciding import decide

SHARED = runpy.run_path(str(Path(__file__).with_name("mutants.py")))


# benchmarks/expectations.py runs them all.
@pytest.mark.parametrize("case", SHARED["CLAIMS"][2:52:4], ids=lambda case: case["id"])
def test_labelled_claims(case):
    statement = SHARED["read"](case)
    verdicts = {decide(statement, link, Budget(60_000)).verdict.value for link in statement.links}
    assert verdicts == {"proved"} if case["truth"] else "refuted" in verdicts


@pytest.mark.parametrize("prefix", ["rule/", "moments/"])
def test_no_refuted_mutant_is_proved(prefix):
    mutants = itertools.islice(SHARED["mutants"](0, prefix), 8)
    refuted = [each for each in mutants if SHARED["is_refuted"](each, 300)]
    assert len(refuted) >= 2
    assert not [each.links for each in refuted if SHARED["is_proved"](each, 400)]
