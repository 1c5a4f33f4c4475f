"""Transductive bounds.

The n labelled points are drawn without replacement from a fixed set of `population` points. A certificate
bounds the risk R on that whole set, for every posterior at once. The risk on the unlabelled points alone is
(population·R − n·risk)/(population − n).
"""

from pacverify.bounds.entry import DELTA, KL, RISK, ZERO_ONE_LOSS, Bound, CertificateEntry
from pacverify.formulas.domains import COUNT, NONNEGATIVE, OPEN_UNIT, POSITIVE, UNIT, Domain
from pacverify.formulas.functions import Parameter, register

_SIZES = (Parameter("n", COUNT), Parameter("population", COUNT))
_SOME_UNLABELLED = "n < population"
_TWENTY_OF_EACH = ("n >= 20", "n <= population - 20")
_EXPLICIT = "(kl + log(3*log(n)*sqrt(n*(1 - n/population))/delta))/n"
_EXACT = "transductive_inverse(risk, (kl + log(transductive_constant(n, population)/delta))/n, n/population)"

_SETTING = (
    "the n points are drawn uniformly, without replacement",
    ZERO_ONE_LOSS,
    "the prior is fixed independently of that draw",
)
_BEGIN_2014 = (
    "Bégin, Germain, Laviolette and Roy, PAC-Bayesian Theory for Transductive Learning, AISTATS 2014"
)

ENTRIES = register(
    CertificateEntry(
        "transductive_exact",
        (RISK, KL, *_SIZES, DELTA),
        UNIT,
        "the bound by the divergence D*, with its exact constant",
        _EXACT,
        conditions=(_SOME_UNLABELLED,),
        hypotheses=_SETTING,
        citation=f"{_BEGIN_2014}, Theorem 5",
    ),
    CertificateEntry(
        "transductive_kl",
        (RISK, KL, *_SIZES, DELTA),
        UNIT,
        "the bound by D* with an explicit constant, for a population of any size",
        f"transductive_inverse(risk, {_EXPLICIT}, n/population)",
        conditions=_TWENTY_OF_EACH,
        hypotheses=_SETTING,
        citation=f"{_BEGIN_2014}, Corollary 7(a)",
    ),
    CertificateEntry(
        "transductive_sqrt",
        (RISK, KL, *_SIZES, DELTA),
        UNIT,
        "that bound, relaxed by Pinsker's inequality",
        f"min(1, risk + sqrt((1 - n/population)*{_EXPLICIT}/2))",
        conditions=_TWENTY_OF_EACH,
        hypotheses=_SETTING,
        citation=f"{_BEGIN_2014}, Corollary 7(b)",
    ),
    CertificateEntry(
        "transductive_majority_vote",
        (RISK, Parameter("disagreement", UNIT, -1), KL, *_SIZES, DELTA),
        Domain.of("(-∞, 1]"),
        "the C-bound on the risk of the vote, from `transductive_exact`",
        f"1 - (1 - 2*min(1/2, {_EXACT}))^2/(1 - 2*disagreement)",
        conditions=(_SOME_UNLABELLED, "disagreement < 1/2"),
        hypotheses=(*_SETTING, "there are two classes"),
        convention="`risk` is the Gibbs risk on the n points, and `disagreement` is taken on the whole set",
        citation=f"{_BEGIN_2014}, Theorem 8",
    ),
    Bound(
        "transductive_inverse",
        (RISK, Parameter("complexity", NONNEGATIVE, 1), Parameter("share", OPEN_UNIT)),
        UNIT,
        "with β = share, the largest p ≤ β·risk + 1 − β at which "
        "D* = kl(risk, p) + (1/β − 1)·kl((p − β·risk)/(1 − β), p) is at most the complexity",
        side="upper",
        citation=f"{_BEGIN_2014}, equation 9",
    ),
    Bound(
        "transductive_constant",
        _SIZES,
        POSITIVE,
        "the greatest value of E exp(n·D*) over the number of errors in the population",
        conditions=(_SOME_UNLABELLED,),
        side="upper",
        citation=f"{_BEGIN_2014}, equation 10",
    ),
)
