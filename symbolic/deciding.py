"""Which prover decides a link."""

from dataclasses import replace

from pacverify.core.findings import Finding
from pacverify.formulas.tree import Link
from pacverify.symbolic.budget import Budget
from pacverify.symbolic.claims.statement import Statement, is_scalar
from pacverify.symbolic.probability import deciding as general_claims
from pacverify.symbolic.search import scalar_claims


def decide(statement: Statement, link: Link, budget: Budget) -> Finding:
    """Lemmas about real variables do not keep a statement from the prover for those."""
    lemmas = [each for each in statement.general if each.label]
    links = (link for each in lemmas for link in (each.link, *each.guards))
    rest = replace(statement, general=tuple(each for each in statement.general if not each.label))
    if rest.is_scalar and all(is_scalar(node) for link in links for node in link.nodes):
        return scalar_claims.decide(statement, link, budget)
    return general_claims.decide(statement, link, budget)
