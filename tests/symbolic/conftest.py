from contextlib import suppress

import pytest

from pacverify.symbolic.algebra.obstacles import Obstacle
from pacverify.symbolic.budget import Budget, OutOfBudget
from pacverify.symbolic.claims.reading import read_statement
from pacverify.symbolic.claims.statement import Claim
from pacverify.symbolic.probability.hypotheses.session import Session
from pacverify.symbolic.probability.search.prover import Prover
from pacverify.symbolic.probability.statements import prepared
from pacverify.symbolic.search.scalar_claims import decide


@pytest.fixture
def decided():
    """Decide a claim in this process. Assumptions are separated by semicolons."""

    def run(claim, assume="", define=(), steps=200_000, refute=True):
        statement = read_statement(Claim(claim, tuple(filter(None, assume.split(";"))), tuple(define)))
        return decide(statement, statement.links[0], Budget(steps), refute=refute)

    return run


@pytest.fixture
def rules_used():
    """The rules of a claim's proof, having checked that a weaker claim gets none with steps to spare.

    Each is a claim with its assumptions, which semicolons separate. No model steers or stops the search.
    """

    def proof(claim, assume, budget):
        statement = read_statement(Claim(claim, tuple(filter(str.strip, assume.split(";")))))
        statement = prepared(statement, statement.links[0])
        with suppress(OutOfBudget, Obstacle):
            return Prover.start(Session(statement, budget)).prove(statement.links[0])

    def run(strong, weak):
        found = proof(*strong, budget := Budget(60_000))
        assert found
        assert not proof(*weak, Budget(1.5 * budget.spent + 100))
        return {step.rule for step in found.walk()}

    return run
