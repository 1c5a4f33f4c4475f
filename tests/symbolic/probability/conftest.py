import pytest

from pacverify.symbolic.budget import Budget
from pacverify.symbolic.claims.reading import read_statement
from pacverify.symbolic.claims.statement import Claim
from pacverify.symbolic.probability.deciding import decide


@pytest.fixture
def decided():
    """Decide a claim in this process. Assumptions are separated by semicolons."""

    def run(claim, assume="", define=(), steps=30_000, refute=True):
        statement = read_statement(Claim(claim, tuple(filter(str.strip, assume.split(";"))), tuple(define)))
        return decide(statement, statement.links[0], Budget(steps), refute=refute)

    return run
