"""The rules for real variables."""

from pacverify.symbolic.proof.rules.base import Rule


class ScalarRule(Rule):
    ASSUMPTION = "by assumption", "The conclusion is one of the hypotheses in force."
    CASES = "by cases", "The premises are cases which together cover every point."
    CASE = "case", "The premise gives the conclusion wherever the hypotheses of this step hold."
    LEMMA = "by the lemma {label}", "The lemma is proved, and the premises show that its conditions hold."
    ALGEBRA = "by algebra", "Both sides are defined, and their difference has the sign that is claimed."
