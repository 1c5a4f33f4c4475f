"""The rules for expectations and probabilities."""

from pacverify.symbolic.proof.rules.base import Rule


class ProbabilityRule(Rule):
    pass
