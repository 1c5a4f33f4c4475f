"""PAC-Bayes-kl, its relaxations and Catoni's bound.

Each holds for every posterior at once. The first four rest on one event, on which kl ≤ quadratic ≤ lambda
and kl ≤ sqrt.
"""

from pacverify.bounds.entry import CATONI_2007, SAMPLE, SETTING, CertificateEntry
from pacverify.formulas.domains import POSITIVE, UNIT, Domain
from pacverify.formulas.functions import Parameter, register

# C, the right side of the PAC-Bayes-kl inequality, and the complexity in Catoni's bound.
KL_COMPLEXITY = "((kl + log(2*sqrt(n)/delta))/n)"
CATONI_COMPLEXITY = "((kl + log(1/delta))/n)"

_KL_CONVENTION = "KL in nats; C = (kl + log(2√n/δ))/n; capped at 1"
_MAURER_2004 = "Maurer, A Note on the PAC Bayesian Theorem, 2004"

ENTRIES = register(
    CertificateEntry(
        "pac_bayes_kl",
        SAMPLE,
        UNIT,
        "the PAC-Bayes-kl certificate",
        f"kl_inverse(risk, {KL_COMPLEXITY})",
        hypotheses=SETTING,
        convention=_KL_CONVENTION,
        citation=_MAURER_2004,
    ),
    CertificateEntry(
        "pac_bayes_sqrt",
        SAMPLE,
        UNIT,
        "the square-root certificate: PAC-Bayes-kl relaxed by Pinsker's inequality",
        f"min(1, risk + sqrt({KL_COMPLEXITY}/2))",
        hypotheses=SETTING,
        convention=_KL_CONVENTION,
        citation=f"McAllester, PAC-Bayesian Model Averaging, COLT 1999, with the constant of {_MAURER_2004}",
    ),
    CertificateEntry(
        "pac_bayes_quadratic",
        SAMPLE,
        UNIT,
        "the quadratic certificate: PAC-Bayes-kl relaxed by the refined Pinsker inequality",
        f"min(1, (sqrt(risk + {KL_COMPLEXITY}/2) + sqrt({KL_COMPLEXITY}/2))^2)",
        hypotheses=SETTING,
        convention=_KL_CONVENTION,
        citation="Pérez-Ortiz, Rivasplata, Shawe-Taylor and Szepesvári, Tighter Risk Certificates for "
        "Neural Networks, JMLR 22, 2021",
    ),
    CertificateEntry(
        "pac_bayes_lambda",
        (*SAMPLE, Parameter("temperature", Domain.of("(0, 2)"))),
        UNIT,
        "the PAC-Bayes-λ certificate, which holds for all 0 < λ < 2 at once",
        f"min(1, risk/(1 - temperature/2) + {KL_COMPLEXITY}/(temperature*(1 - temperature/2)))",
        hypotheses=SETTING,
        convention=_KL_CONVENTION,
        citation="Thiemann, Igel, Wintenberger and Seldin, A Strongly Quasiconvex PAC-Bayesian Bound, "
        "ALT 2017",
    ),
    CertificateEntry(
        "pac_bayes_catoni",
        (*SAMPLE, Parameter("temperature", POSITIVE)),
        UNIT,
        "Catoni's certificate at one temperature",
        f"min(1, catoni_bound(risk, {CATONI_COMPLEXITY}, temperature))",
        hypotheses=(*SETTING, "λ is fixed before the data are seen"),
        convention="KL in nats; c = (kl + log(1/δ))/n; capped at 1",
        citation=CATONI_2007,
    ),
    CertificateEntry(
        "pac_bayes_catoni_geometric",
        (*SAMPLE, Parameter("ratio", Domain.of("(1, ∞)"))),
        UNIT,
        "with a = ratio, the least over λ > 1/n of B_λ(risk, a(kl + log(1/δ) + 2 log(log(a²nλ)/log a))/n)",
        hypotheses=(*SETTING, "the ratio is fixed before the data are seen"),
        convention="KL in nats; the choice of λ is paid for by a union bound over a geometric grid; "
        "capped at 1",
        citation=CATONI_2007,
    ),
)
