"""The rules that a proof script or a claim file applies by name, and that no search looks for."""

from pacverify.symbolic.proof.rules.base import Rule


class TheoremRule(Rule):
    INTERMEDIATE_VALUE = (
        "by the intermediate value theorem",
        "The function has a positive derivative on an open interval, and its limits at the ends lie on "
        "either side of the level. So it takes that level at exactly one point.",
        True,
    )
    SPECIAL_CASE = (
        "as a special case of a proved claim",
        "That claim holds for arbitrary functions. Those put in their place are finite everywhere and meet "
        "its assumptions, and no variable is captured.",
    )
    MEAN_VALUE = (
        "by the mean value theorem",
        "A function whose derivative has one sign on an open interval is strictly monotone there. So its "
        "infimum is its limit at one end, and is not attained.",
        True,
    )
    TRANSITIVITY = "by joining {labels}", "The cited relations lead from the left side to the right side."
