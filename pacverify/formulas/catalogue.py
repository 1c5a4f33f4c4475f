"""Every bound, written once: formula, domain, hypotheses, convention and citation.

The prover, the certified evaluator, the auditor and the docs all read these entries.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal


@dataclass(frozen=True)
class Domain:
    """An interval of the extended reals. A closed infinite end means that ∞ itself is allowed."""

    low: int
    high: int | float
    ends: Literal["[]", "[)", "(]", "()"]
    whole: bool = False

    @property
    def low_closed(self) -> bool:
        return self.ends[0] == "["

    @property
    def high_closed(self) -> bool:
        return self.ends[1] == "]"

    def __contains__(self, value: Fraction | float) -> bool:
        return (
            (self.low < value or (self.low_closed and value == self.low))
            and (value < self.high or (self.high_closed and value == self.high))
            and (not self.whole or value % 1 == 0)
        )

    def __str__(self) -> str:
        high = "∞" if self.high == math.inf else self.high
        return f"{'a whole number ' * self.whole}in {self.ends[0]}{self.low}, {high}{self.ends[1]}"


@dataclass(frozen=True)
class Parameter:
    """`trend` is 1 where the value never falls as this input grows, -1 where it never rises, else 0."""

    name: str
    domain: Domain
    trend: Literal[-1, 0, 1]


@dataclass(frozen=True)
class Entry:
    """A function or a certificate.

    `formula` is its value in the plain language, in terms of its parameters; None where it has no closed
    form. `edges` says where the value is a limit of the formula, which is itself undefined there.
    """

    name: str
    parameters: tuple[Parameter, ...]
    values: Domain
    meaning: str
    formula: str | None = None
    edges: str = ""
    hypotheses: tuple[str, ...] = ()
    convention: str = ""
    citation: str = ""

    @property
    def is_certificate(self) -> bool:
        return self.name.startswith("pac_bayes_")

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(parameter.name for parameter in self.parameters)})"


UNIT = Domain(0, 1, "[]")
OPEN_UNIT = Domain(0, 1, "()")
NONNEGATIVE = Domain(0, math.inf, "[]")
POSITIVE = Domain(0, math.inf, "()")
_COUNT = Domain(1, math.inf, "[)", whole=True)

_RISK = Parameter("risk", UNIT, 1)
_COMPLEXITY = Parameter("complexity", NONNEGATIVE, 1)
_SUCCESSES = Parameter("k", Domain(0, math.inf, "[)", whole=True), 1)
_TRIALS = Parameter("n", _COUNT, -1)
_SAMPLE = (
    _RISK,
    Parameter("kl", NONNEGATIVE, 1),
    Parameter("n", Domain(1, math.inf, "[)"), -1),
    Parameter("delta", OPEN_UNIT, -1),
)

# C, the right side of the PAC-Bayes-kl inequality, and the complexity in Catoni's bound.
KL_COMPLEXITY = "((kl + log(2*sqrt(n)/delta))/n)"
CATONI_COMPLEXITY = "((kl + log(1/delta))/n)"
# The function of λ whose root is the optimal temperature.
G_FORMULA = "log(1 + risk*(exp(temperature) - 1)) - risk*temperature"

_SETTING = (
    "the n observations are independent and identically distributed",
    "the loss lies in [0, 1]",
    "the prior is fixed independently of those observations",
)
_KL_CONVENTION = "KL in nats; C = (kl + log(2√n/δ))/n; capped at 1"
_CATONI_2007 = "Catoni, PAC-Bayesian Supervised Classification, IMS Lecture Notes 56, 2007"
_LANGFORD_2005 = "Langford, Tutorial on Practical Prediction Theory for Classification, JMLR 6, 2005"
_MAURER_2004 = "Maurer, A Note on the PAC Bayesian Theorem, 2004"

_ENTRIES = (
    Entry(
        "kl",
        (Parameter("q", UNIT, 0), Parameter("p", UNIT, 0)),
        NONNEGATIVE,
        "the KL divergence between Bernoulli(q) and Bernoulli(p)",
        "q*log(q/p) + (1 - q)*log((1 - q)/(1 - p))",
        edges="0 log 0 = 0; the value is +∞ where p is 0 or 1 and q differs from p",
        convention="in nats",
    ),
    Entry(
        "kl_inverse",
        (_RISK, _COMPLEXITY),
        UNIT,
        "the largest p with kl(risk, p) ≤ complexity",
        citation=_LANGFORD_2005,
    ),
    Entry(
        "kl_inverse_lower",
        (_RISK, Parameter("complexity", NONNEGATIVE, -1)),
        UNIT,
        "the smallest p with kl(risk, p) ≤ complexity",
        citation=_LANGFORD_2005,
    ),
    Entry(
        "catoni_bound",
        (_RISK, _COMPLEXITY, Parameter("temperature", NONNEGATIVE, 0)),
        NONNEGATIVE,
        "B_λ(r, c), Catoni's bound at the temperature λ",
        "(1 - exp(-temperature*risk - complexity))/(1 - exp(-temperature))",
        edges="at λ = 0 and λ = ∞, its limits",
        convention="λ multiplies the risk and not the complexity; not capped at 1",
        citation=_CATONI_2007,
    ),
    Entry(
        "optimal_temperature",
        (Parameter("risk", UNIT, 0), _COMPLEXITY),
        NONNEGATIVE,
        "λ*, the root of log(1 + r(e^λ − 1)) − rλ = c, at which B_λ(r, c) is least",
        edges="0 where c = 0; otherwise infinite where r is 0 or 1",
    ),
    Entry(
        "xi",
        (Parameter("n", _COUNT, 1),),
        Domain(2, math.inf, "[)"),
        "ξ(n) = Σₖ C(n,k) (k/n)ᵏ (1 − k/n)ⁿ⁻ᵏ, the sharp constant that 2√n bounds in PAC-Bayes-kl",
        citation="Germain, Lacasse, Laviolette, Marchand and Roy, Risk Bounds for the Majority Vote, "
        "JMLR 16, 2015",
    ),
    Entry(
        "binomial_upper",
        (_SUCCESSES, _TRIALS, Parameter("delta", OPEN_UNIT, -1)),
        UNIT,
        "the largest p with P(X ≤ k) ≥ δ, for X ~ Binomial(n, p) and k ≤ n",
        hypotheses=("the predictor is fixed independently of the n test points", "the loss is 0 or 1"),
        convention="one-sided: each of the two bounds spends its own δ",
        citation=_LANGFORD_2005,
    ),
    Entry(
        "binomial_lower",
        (_SUCCESSES, _TRIALS, Parameter("delta", OPEN_UNIT, 1)),
        UNIT,
        "the smallest p with P(X ≥ k) ≥ δ, for X ~ Binomial(n, p) and k ≤ n",
        hypotheses=("the predictor is fixed independently of the n test points", "the loss is 0 or 1"),
        convention="one-sided: each of the two bounds spends its own δ",
        citation=_LANGFORD_2005,
    ),
    Entry(
        "pac_bayes_kl",
        _SAMPLE,
        UNIT,
        "the PAC-Bayes-kl certificate",
        f"kl_inverse(risk, {KL_COMPLEXITY})",
        hypotheses=_SETTING,
        convention=_KL_CONVENTION,
        citation=_MAURER_2004,
    ),
    Entry(
        "pac_bayes_sqrt",
        _SAMPLE,
        UNIT,
        "the square-root certificate: PAC-Bayes-kl relaxed by Pinsker's inequality",
        f"min(1, risk + sqrt({KL_COMPLEXITY}/2))",
        hypotheses=_SETTING,
        convention=_KL_CONVENTION,
        citation=f"McAllester, PAC-Bayesian Model Averaging, COLT 1999, with the constant of {_MAURER_2004}",
    ),
    Entry(
        "pac_bayes_quadratic",
        _SAMPLE,
        UNIT,
        "the quadratic certificate: PAC-Bayes-kl relaxed by the refined Pinsker inequality",
        f"min(1, (sqrt(risk + {KL_COMPLEXITY}/2) + sqrt({KL_COMPLEXITY}/2))^2)",
        hypotheses=_SETTING,
        convention=_KL_CONVENTION,
        citation="Pérez-Ortiz, Rivasplata, Shawe-Taylor and Szepesvári, Tighter Risk Certificates for "
        "Neural Networks, JMLR 22, 2021",
    ),
    Entry(
        "pac_bayes_lambda",
        (*_SAMPLE, Parameter("temperature", Domain(0, 2, "()"), 0)),
        UNIT,
        "the PAC-Bayes-λ certificate, which holds for all 0 < λ < 2 at once",
        f"min(1, risk/(1 - temperature/2) + {KL_COMPLEXITY}/(temperature*(1 - temperature/2)))",
        hypotheses=_SETTING,
        convention=_KL_CONVENTION,
        citation="Thiemann, Igel, Wintenberger and Seldin, A Strongly Quasiconvex PAC-Bayesian Bound, "
        "ALT 2017",
    ),
    Entry(
        "pac_bayes_catoni",
        (*_SAMPLE, Parameter("temperature", POSITIVE, 0)),
        UNIT,
        "Catoni's certificate at one temperature",
        f"min(1, catoni_bound(risk, {CATONI_COMPLEXITY}, temperature))",
        hypotheses=(*_SETTING, "λ is fixed before the data are seen"),
        convention="KL in nats; c = (kl + log(1/δ))/n; capped at 1",
        citation=_CATONI_2007,
    ),
    Entry(
        "pac_bayes_catoni_geometric",
        (*_SAMPLE, Parameter("ratio", Domain(1, math.inf, "()"), 0)),
        UNIT,
        "with a = ratio, the least over λ > 1/n of B_λ(risk, a(kl + log(1/δ) + 2 log(log(a²nλ)/log a))/n)",
        hypotheses=(*_SETTING, "the ratio is fixed before the data are seen"),
        convention="KL in nats; the choice of λ is paid for by a union bound over a geometric grid; "
        "capped at 1",
        citation=_CATONI_2007,
    ),
)

CATALOGUE: dict[str, Entry] = {entry.name: entry for entry in _ENTRIES}
