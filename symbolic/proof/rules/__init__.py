"""The closed list of the rules of proof."""

from pacverify.symbolic.proof.rules.analysis import AnalysisRule
from pacverify.symbolic.proof.rules.base import Rule
from pacverify.symbolic.proof.rules.probability import ProbabilityRule
from pacverify.symbolic.proof.rules.scalar import ScalarRule
from pacverify.symbolic.proof.rules.theorems import TheoremRule

RULES: tuple[Rule, ...] = (*ScalarRule, *ProbabilityRule, *AnalysisRule, *TheoremRule)

__all__ = ["RULES", "AnalysisRule", "ProbabilityRule", "Rule", "ScalarRule", "TheoremRule"]
