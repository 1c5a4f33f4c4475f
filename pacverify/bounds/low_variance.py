"""Low variance and other ranges.

Each holds for every posterior at once. Z is a loss, or an excess loss, which may be negative.
"""

from pacverify.bounds.entry import (
    BLIND_PRIOR,
    DELTA,
    IID,
    KL,
    N_FROM_TWO,
    RISK,
    SETTING,
    WU_2024,
    ZERO_ONE_LOSS,
    CertificateEntry,
    N,
    unconfirmed,
)
from pacverify.formulas.domains import COUNT, OPEN_UNIT, POSITIVE, REAL, UNIT, Domain
from pacverify.formulas.functions import Parameter, register

_FINITE = Domain.of("[0, ∞)")
# A grid's size is rounded up from these, so a bound jumps with them and follows no trend.
_N, _DELTA = Parameter("n", N_FROM_TWO.domain), Parameter("delta", OPEN_UNIT)
_WU_2022 = (
    "Wu and Seldin, Split-kl and PAC-Bayes-split-kl Inequalities for Ternary Random Variables, NeurIPS 2022"
)

_SPLIT = "(kl + log(4*sqrt(n)/delta))/n"
_STEP = "(kl + log(6*parts*sqrt(n)/delta))/n"
_A = "(kl + log(2*(ceil(log((e - 2)*n/(4*log(2/delta)))/(2*log(c1))) + 1)/delta))"
_B = "(kl + log(2*ceil(log(sqrt((n - 1)/log(2/delta) + 1)/2 + 1/2)/log(c2))/delta))"
_V = f"min(1/4, variance + (1 + c2)*sqrt(variance*{_B}/(2*(n - 1))) + 2*c2*{_B}/(n - 1))"
_WITHIN_GRID = f"min(1, floor((e - 2)*{_V}*n/{_A}))"  # 1 where A/((e − 2)V) ≤ n, and otherwise 0

ENTRIES = register(
    CertificateEntry(
        "pac_bayes_split_kl",
        (
            Parameter("plus", _FINITE, 1),
            Parameter("minus", _FINITE, -1),
            *(Parameter(name, REAL) for name in ("a", "mu", "b")),
            KL,
            N,
            DELTA,
        ),
        REAL,
        "the split-kl bound on the mean of Z, from the means `plus` "
        "of max(0, Z − μ) and `minus` of max(0, μ − Z)",
        f"mu + (b - mu)*kl_inverse(plus/(b - mu), {_SPLIT})"
        f" - (mu - a)*kl_inverse_lower(minus/(mu - a), {_SPLIT})",
        conditions=("a < mu", "mu < b", "plus <= b - mu", "minus <= mu - a"),
        hypotheses=(IID, "Z lies in [a, b]", BLIND_PRIOR, "μ is fixed before the data are seen"),
        citation=unconfirmed(_WU_2022),
    ),
    CertificateEntry(
        "pac_bayes_unexpected_bernstein",
        (
            Parameter("mean", REAL, 1),
            Parameter("second", _FINITE, 1),
            Parameter("b", POSITIVE),
            KL,
            Parameter("n", N.domain),
            _DELTA,
        ),
        REAL,
        "the least over γ = 1/(2ⁱb), i = 1…k, of mean + second·(−log(1 − γb) − γb)/(γb²) "
        "+ (kl + log(k/δ))/(γn), "
        "with k = ⌈log₂(½√(n/log(1/δ)))⌉",
        conditions=("mean <= b", "n > -4*log(delta)"),
        hypotheses=(IID, "Z is at most b", BLIND_PRIOR),
        convention="`mean` and `second` are the means of Z and Z²; capped at b",
        citation=unconfirmed(
            "Mhammedi, Grünwald and Guedj, PAC-Bayes Un-Expected Bernstein Inequality, NeurIPS 2019, in the "
            f"form of {_WU_2022}"
        ),
    ),
    CertificateEntry(
        "pac_bayes_empirical_bernstein",
        (
            RISK,
            Parameter("variance", UNIT, 1),
            Parameter("kl", _FINITE),
            _N,
            _DELTA,
            *(Parameter(name, Domain.of("(1, ∞)")) for name in ("c1", "c2")),
        ),
        UNIT,
        "risk + (1 + c1)√((e − 2)VA/n) where A/((e − 2)V) ≤ n, and otherwise risk + 2A/n. Here "
        "V = min(¼, variance + (1 + c2)√(variance·B/(2(n − 1))) + 2·c2·B/(n − 1)), A = kl + log(2ν₁/δ), "
        "B = kl + log(2ν₂/δ), ν₁ = ⌈log √((e − 2)n/(4 log(2/δ)))/log c1⌉ + 1 and "
        "ν₂ = ⌈log(½√((n − 1)/log(2/δ) + 1) + ½)/log c2⌉",
        f"min(1, risk + 2*{_A}/n + {_WITHIN_GRID}*((1 + c1)*sqrt((e - 2)*{_V}*{_A}/n) - 2*{_A}/n))",
        conditions=("c1^2*(e - 2)*n > 4*(log(2) - log(delta))",),
        hypotheses=(*SETTING, "c1 and c2 are fixed before the data are seen"),
        convention="`variance` is the posterior's mean of each predictor's sample variance, which divides by "
        "n − 1; capped at 1",
        citation=unconfirmed("Tolstikhin and Seldin, PAC-Bayes-Empirical-Bernstein Inequality, NeurIPS 2013"),
    ),
    CertificateEntry(
        "pac_bayes_recursive_step",
        (
            Parameter("previous", REAL, 1),
            *(Parameter(name, UNIT, 1) for name in ("f0", "f1", "f2")),
            Parameter("gamma", OPEN_UNIT),
            KL,
            N,
            Parameter("parts", COUNT, 1),
            DELTA,
        ),
        REAL,
        "one step of Recursive PAC-Bayes, from the bound `previous` on the last posterior, "
        "which is now the prior",
        f"gamma*previous - gamma + gamma*kl_inverse(f0, {_STEP}) + (1 - gamma)*kl_inverse(f1, {_STEP})"
        f" + gamma*kl_inverse(f2, {_STEP})",
        hypotheses=(IID, ZERO_ONE_LOSS, "the prior and γ are fixed independently of those observations"),
        convention="f0, f1 and f2 are the shares of points where ℓ(h) − γℓ(h′) is at least 0, 1 − γ and 1, "
        "with h′ drawn from the prior afresh at each point; each step spends δ/parts, so the first is "
        "`pac_bayes_kl(risk, kl, n, delta/parts)`; not capped",
        citation=f"{WU_2024}, Theorem 5",
    ),
)
