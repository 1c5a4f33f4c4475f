"""Test sets.

These bound the risk of one predictor that was fixed before its n test points were drawn.
"""

from pacverify.bounds.entry import (
    DELTA,
    FIXED_PREDICTOR,
    IID,
    LANGFORD_2005,
    N_FROM_TWO,
    RISK,
    UNIT_LOSS,
    WU_2024,
    ZERO_ONE_LOSS,
    Bound,
    CertificateEntry,
    N,
    unconfirmed,
)
from pacverify.formulas.domains import COUNT, OPEN_UNIT, REAL, UNIT, Domain
from pacverify.formulas.functions import Parameter, register

_SUCCESSES = Parameter("k", Domain.of("[0, ∞)", whole=True), 1)
_TRIALS = Parameter("n", COUNT, -1)

ENTRIES = register(
    CertificateEntry(
        "holdout_kl",
        (RISK, N, DELTA),
        UNIT,
        "the kl bound for one predictor",
        "kl_inverse(risk, log(1/delta)/n)",
        hypotheses=(IID, UNIT_LOSS, FIXED_PREDICTOR),
        citation=f"{LANGFORD_2005}; checked against its statement as Theorem 2 of {WU_2024}",
    ),
    CertificateEntry(
        "empirical_bernstein",
        (
            Parameter("mean", REAL, 1),
            Parameter("variance", Domain.of("[0, ∞)"), 1),
            Parameter("a", REAL, -1),
            Parameter("b", REAL, 1),
            N_FROM_TWO,
            DELTA,
        ),
        REAL,
        "the empirical Bernstein bound on the mean of a loss in [a, b]",
        "min(b, mean + sqrt(2*variance*log(2/delta)/n) + 7*(b - a)*log(2/delta)/(3*(n - 1)))",
        conditions=("a <= mean", "mean <= b"),
        hypotheses=(IID, "the loss lies in [a, b]", FIXED_PREDICTOR),
        convention="the sample variance divides by n − 1; capped at b",
        citation=unconfirmed(
            "Maurer and Pontil, Empirical Bernstein Bounds and Sample Variance Penalization, COLT 2009"
        ),
    ),
    Bound(
        "binomial_upper",
        (_SUCCESSES, _TRIALS, DELTA),
        UNIT,
        "the largest p with P(X ≤ k) ≥ δ, for X ~ Binomial(n, p)",
        hypotheses=(IID, ZERO_ONE_LOSS, FIXED_PREDICTOR),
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
        hypotheses=(IID, ZERO_ONE_LOSS, FIXED_PREDICTOR),
        convention="one-sided: each of the two bounds spends its own δ",
        citation=LANGFORD_2005,
        conditions=("k <= n",),
        side="lower",
    ),
)
