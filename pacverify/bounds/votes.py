"""Majority votes.

These bound the 0–1 risk of the vote that the posterior weights, for every posterior at once. With w the
weight of the voters that err, `gibbs` is the mean of w and `tandem` the mean of w². `disagreement` is the
chance that two drawn voters differ. `n` is the least number of points on which a voter was tested, and `n2`
the least for a pair. Each is capped at 1. Inputs that no vote can have may give a negative value.
"""

from pacverify.bounds.entry import (
    BLIND_PRIOR,
    DELTA,
    GERMAIN_2015,
    IID,
    KL,
    ZERO_ONE_LOSS,
    CertificateEntry,
    N,
    unconfirmed,
)
from pacverify.formulas.domains import COUNT, REAL, UNIT, Domain
from pacverify.formulas.functions import Parameter, register

_GIBBS, _TANDEM = Parameter("gibbs", UNIT, 1), Parameter("tandem", UNIT, 1)
_DISAGREEMENT = Parameter("disagreement", UNIT, -1)
_N2 = Parameter("n2", N.domain, -1)
_AT_MOST_ONE = Domain.of("(-∞, 1]")

# Where a bound needs both the voters and the pairs, each has half of δ.
_VOTERS = "(kl + log(4*sqrt(n)/delta))/n"
_PAIRS = "(2*kl + log(4*sqrt(n2)/delta))/n2"

_VOTE = (IID, ZERO_ONE_LOSS, BLIND_PRIOR)
_TWO_CLASSES = (*_VOTE, "there are two classes")
_MASEGOSA_2020 = unconfirmed(
    "Masegosa, Lorenzen, Igel and Seldin, Second Order PAC-Bayesian Bounds for the Weighted Majority Vote, "
    "NeurIPS 2020"
)

ENTRIES = register(
    CertificateEntry(
        "majority_vote_first_order",
        (_GIBBS, KL, N, DELTA),
        UNIT,
        "twice the bound on the Gibbs risk",
        "min(1, 2*kl_inverse(gibbs, (kl + log(2*sqrt(n)/delta))/n))",
        hypotheses=_VOTE,
        convention="the paper has ξ(n), which is at most 2√n",
        citation=f"{GERMAIN_2015}, PAC-Bound 0",
    ),
    CertificateEntry(
        "majority_vote_tandem",
        (_TANDEM, KL, _N2, DELTA),
        UNIT,
        "four times the bound on the tandem risk",
        "min(1, 4*kl_inverse(tandem, (2*kl + log(2*sqrt(n2)/delta))/n2))",
        hypotheses=_VOTE,
        citation=_MASEGOSA_2020,
    ),
    CertificateEntry(
        "majority_vote_disagreement",
        (_GIBBS, _DISAGREEMENT, KL, N, _N2, DELTA),
        _AT_MOST_ONE,
        "the tandem bound, by way of the Gibbs risk and the disagreement",
        f"min(1, 4*kl_inverse(gibbs, {_VOTERS}) - 2*kl_inverse_lower(disagreement, {_PAIRS}))",
        hypotheses=_TWO_CLASSES,
        convention="the n2 points need no labels",
        citation=_MASEGOSA_2020,
    ),
    CertificateEntry(
        "majority_vote_c1",
        (_GIBBS, _DISAGREEMENT, KL, Parameter("n", COUNT, -1), Parameter("n2", COUNT, -1), DELTA),
        _AT_MOST_ONE,
        "the C-bound, with the Gibbs risk and the disagreement bounded apart",
        "1 - (1 - 2*min(1/2, kl_inverse(gibbs, (kl + log(2*xi(n)/delta))/n)))^2"
        "/(1 - 2*kl_inverse_lower(disagreement, (2*kl + log(2*xi(n2)/delta))/n2))",
        conditions=("disagreement <= 1/2",),
        hypotheses=_TWO_CLASSES,
        convention="the n2 points need no labels",
        citation=f"{GERMAIN_2015}, PAC-Bounds 1 and 1′",
    ),
    CertificateEntry(
        "majority_vote_c2",
        (
            Parameter("tandem", UNIT),
            Parameter("disagreement", UNIT),
            Parameter("kl", KL.domain),
            Parameter("n2", COUNT),
            Parameter("delta", DELTA.domain),
        ),
        UNIT,
        "the supremum of 1 − (1 − 2t − d)²/(1 − 2d) where d ≤ 2(√t − t), 2t + d < 1 and "
        "kl₃((tandem, disagreement) ‖ (t, d)) ≤ (2kl + log((ξ(n2) + n2)/δ))/n2",
        edges="1 if that set is empty or reaches 2t + d = 1",
        conditions=("tandem + disagreement <= 1",),
        hypotheses=_TWO_CLASSES,
        convention="kl₃ is the divergence between laws on three outcomes",
        citation=f"{GERMAIN_2015}, PAC-Bound 2",
    ),
    CertificateEntry(
        "majority_vote_cantelli",
        (_TANDEM, Parameter("gibbs", UNIT), KL, N, _N2, DELTA, Parameter("mu", REAL)),
        _AT_MOST_ONE,
        "the Chebyshev–Cantelli bound, which holds for all μ < ½ at once",
        f"min(1, (kl_inverse(tandem, {_PAIRS}) - 2*max(mu, 0)*kl_inverse_lower(gibbs, {_VOTERS})"
        f" - 2*min(mu, 0)*kl_inverse(gibbs, {_VOTERS}) + mu^2)/(1/2 - mu)^2)",
        conditions=("mu < 1/2",),
        hypotheses=_VOTE,
        citation=unconfirmed(
            "Wu, Masegosa, Lorenzen, Igel and Seldin, Chebyshev-Cantelli PAC-Bayes-Bennett Inequality for "
            "the Weighted Majority Vote, NeurIPS 2021"
        ),
    ),
)
