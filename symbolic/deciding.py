"""Which prover decides a link."""

from pacverify.core.findings import Finding
from pacverify.formulas.tree import Link
from pacverify.symbolic.budget import Budget
from pacverify.symbolic.claims.statement import Statement
from pacverify.symbolic.search import scalar_claims


def decide(statement: Statement, link: Link, budget: Budget) -> Finding:
    return scalar_claims.decide(statement, link, budget)
