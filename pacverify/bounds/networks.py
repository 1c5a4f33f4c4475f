"""Stochastic networks.

A network whose weights are independent Gaussians has its KL in closed form.
"""

from pacverify.bounds.entry import (
    DELTA,
    IID,
    KL,
    N_FROM_TWO,
    RISK,
    UNIT_LOSS,
    Bound,
    CertificateEntry,
    unconfirmed,
)
from pacverify.formulas.domains import COUNT, POSITIVE, REAL, UNIT, Domain
from pacverify.formulas.functions import Parameter, register

ENTRIES = register(
    Bound(
        "gaussian_kl",
        (
            Parameter("mu", REAL),
            Parameter("sigma", POSITIVE),
            Parameter("mu0", REAL),
            Parameter("sigma0", POSITIVE),
        ),
        Domain.of("[0, ∞)"),
        "the KL divergence of the posterior N(μ, σ²) from the prior N(μ₀, σ₀²)",
        "log(sigma0/sigma) + (sigma^2 + (mu - mu0)^2)/(2*sigma0^2) - 1/2",
        side="upper",
        summed=True,
        convention="in nats; σ is a standard deviation; in Python it takes arrays, which are broadcast, and "
        "gives the sum over their coordinates, rounded up",
    ),
    CertificateEntry(
        "pac_bayes_dziugaite_roy",
        (RISK, KL, N_FROM_TWO, DELTA, Parameter("j", COUNT, 1)),
        UNIT,
        "PAC-Bayes-kl for the j-th of a sequence of priors, such as the variances c·exp(−j/b)",
        "kl_inverse(risk, (kl + 2*log(j) + log(pi^2*n/(6*delta)))/(n - 1))",
        hypotheses=(IID, UNIT_LOSS, "the sequence of priors is fixed independently of those observations"),
        convention="j may be chosen from the data: prior j has the share 6δ/(π²j²); the divisor is n − 1",
        citation=unconfirmed(
            "Dziugaite and Roy, Computing Nonvacuous Generalization Bounds for Deep (Stochastic) Neural "
            "Networks with Many More Parameters than Training Data, UAI 2017"
        ),
    ),
)
