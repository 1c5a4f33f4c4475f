"""The kl divergence and Catoni's function.

The certificates are built from these.
"""

from pacverify.bounds.entry import CATONI_2007, GERMAIN_2015, LANGFORD_2005, RISK, Bound
from pacverify.formulas.domains import COUNT, NONNEGATIVE, UNIT, Domain
from pacverify.formulas.functions import Parameter, register

# The function of λ whose root is the optimal temperature.
G_FORMULA = "log(1 + risk*(exp(temperature) - 1)) - risk*temperature"

_COMPLEXITY = Parameter("complexity", NONNEGATIVE, 1)
# The derivatives of the implicit functions follow from their equations.
_INVERSE_SLOPES = ("(log(risk/f) - log((1 - risk)/(1 - f)))*f*(1 - f)/(risk - f)", "f*(1 - f)/(f - risk)")
_G_SLOPE = "(risk*(1 - risk)*(exp(f) - 1)/(1 + risk*(exp(f) - 1)))"

ENTRIES = register(
    Bound(
        "kl",
        (Parameter("q", UNIT, 0), Parameter("p", UNIT, 0)),
        NONNEGATIVE,
        "the KL divergence between Bernoulli(q) and Bernoulli(p)",
        "q*log(q/p) + (1 - q)*log((1 - q)/(1 - p))",
        edges="0 log 0 = 0; the value is +∞ where p is 0 or 1 and q differs from p",
        finite_if=("0 < p < 1",),
        convention="in nats",
        partials=("log(q/p) - log((1 - q)/(1 - p))", "(p - q)/(p*(1 - p))"),
        latex=r"\operatorname{kl}(#1 \| #2)",
    ),
    Bound(
        "kl_inverse",
        (RISK, _COMPLEXITY),
        UNIT,
        "the largest p with kl(risk, p) ≤ complexity",
        citation=LANGFORD_2005,
        partials=_INVERSE_SLOPES,
        side="upper",
    ),
    Bound(
        "kl_inverse_lower",
        (RISK, Parameter("complexity", NONNEGATIVE, -1)),
        UNIT,
        "the smallest p with kl(risk, p) ≤ complexity",
        citation=LANGFORD_2005,
        partials=_INVERSE_SLOPES,
        side="lower",
    ),
    Bound(
        "catoni_bound",
        (RISK, _COMPLEXITY, Parameter("temperature", NONNEGATIVE, 0)),
        NONNEGATIVE,
        "B_λ(r, c), Catoni's bound at the temperature λ",
        "(1 - exp(-temperature*risk - complexity))/(1 - exp(-temperature))",
        edges="at λ = 0 and λ = ∞, its limits",
        finite_if=("temperature > 0",),
        convention="λ multiplies the risk and not the complexity; not capped at 1",
        citation=CATONI_2007,
        side="upper",
    ),
    Bound(
        "optimal_temperature",
        (Parameter("risk", UNIT, 0), _COMPLEXITY),
        NONNEGATIVE,
        "λ*, the root of log(1 + r(e^λ − 1)) − rλ = c, at which B_λ(r, c) is least",
        edges="0 where c = 0; otherwise infinite where r is 0 or 1",
        finite_if=("0 < risk < 1",),
        partials=(f"(f - (exp(f) - 1)/(1 + risk*(exp(f) - 1)))/{_G_SLOPE}", f"1/{_G_SLOPE}"),
    ),
    Bound(
        "xi",
        (Parameter("n", COUNT, 1),),
        Domain.of("[2, ∞)"),
        "ξ(n) = Σₖ C(n,k) (k/n)ᵏ (1 − k/n)ⁿ⁻ᵏ, the sharp constant that 2√n bounds in PAC-Bayes-kl",
        citation=GERMAIN_2015,
    ),
)
