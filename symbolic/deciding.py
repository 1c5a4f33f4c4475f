"""Which prover decides a link."""

from dataclasses import replace

from pacverify.core.findings import Finding, Verdict
from pacverify.formulas.tree import Link
from pacverify.symbolic.budget import Budget
from pacverify.symbolic.claims.statement import Statement, is_scalar
from pacverify.symbolic.probability import deciding as general_claims
from pacverify.symbolic.probability.hypotheses.abstraction import is_elementary
from pacverify.symbolic.search import scalar_claims


def decide(statement: Statement, link: Link, budget: Budget, refute: bool = True) -> Finding:
    """Lemmas about real variables do not keep a statement from the prover for those.

    That prover can refute a claim about floor, Γ and the like, but the other knows their laws.
    """
    lemmas = (each for lemma in statement.general if lemma.label for each in (lemma.link, *lemma.guards))
    rest = replace(statement, general=tuple(each for each in statement.general if not each.label))
    if rest.is_scalar and all(is_scalar(node) for each in lemmas for node in each.nodes):
        if all(is_elementary(node) for each in (link, *statement.hypotheses) for node in each.nodes):
            return scalar_claims.decide(statement, link, budget, refute=refute)
        finding = scalar_claims.decide(statement, link, budget.part(0.3), refute=refute)
        if finding.verdict != Verdict.UNDECIDED:
            return finding
    return general_claims.decide(statement, link, budget, refute)
