"""Test sets.

These bound the risk of one predictor that was fixed before its n test points were drawn.
"""

from pacverify.bounds.entry import DELTA, LANGFORD_2005, Bound
from pacverify.formulas.domains import COUNT, OPEN_UNIT, UNIT, Domain
from pacverify.formulas.functions import Parameter, register

_SUCCESSES = Parameter("k", Domain.of("[0, ∞)", whole=True), 1)
_TRIALS = Parameter("n", COUNT, -1)

ENTRIES = register(
    Bound(
        "binomial_upper",
        (_SUCCESSES, _TRIALS, DELTA),
        UNIT,
        "the largest p with P(X ≤ k) ≥ δ, for X ~ Binomial(n, p)",
        hypotheses=("the predictor is fixed independently of the n test points", "the loss is 0 or 1"),
        convention="one-sided: each of the two bounds spends its own δ",
        citation=LANGFORD_2005,
        conditions=("k <= n",),
        side="upper",
    ),
    Bound(
        "binomial_lower",
        (_SUCCESSES, _TRIALS, Parameter("delta", OPEN_UNIT, 1)),
        UNIT,
        "the smallest p with P(X ≥ k) ≥ δ, for X ~ Binomial(n, p)",
        hypotheses=("the predictor is fixed independently of the n test points", "the loss is 0 or 1"),
        convention="one-sided: each of the two bounds spends its own δ",
        citation=LANGFORD_2005,
        conditions=("k <= n",),
        side="lower",
    ),
)
