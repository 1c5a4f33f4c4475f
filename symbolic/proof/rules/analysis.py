"""The rules for sums, integrals, suprema and whole numbers."""

from pacverify.symbolic.proof.rules.base import Rule


class AnalysisRule(Rule):
    pass
