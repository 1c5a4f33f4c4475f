"""Which prover decides a link."""

from pacverify.core.findings import Finding, Verdict
from pacverify.formulas.tree import Link
from pacverify.symbolic.budget import Budget
from pacverify.symbolic.claims.statement import Statement
from pacverify.symbolic.search import scalar_claims


def decide(statement: Statement, link: Link, budget: Budget) -> Finding:
    if not statement.is_scalar:
        return Finding("", Verdict.UNDECIDED, "no prover reads this kind of claim")
    return scalar_claims.decide(statement, link, budget)
