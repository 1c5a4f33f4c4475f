"""The Gibbs posterior, on any class of predictors.

Here t is ηn, r(h) is the empirical risk of h, pi is the prior and nu is the Gibbs posterior.
"""

from functools import cache

from pacverify.proofs.argument import Section, run_alone
from pacverify.proofs.theorem import Theorem, Theorems, last_step

SETTING = ["t > 0", "0 <= r(h) <= 1"]
GIBBS = "nu(h) = pi(h)*exp(-t*r(h))/Z"
TEST = "0 <= f(h) <= 1"
DEFINITIONS = [
    "Z = E[exp(-t*r(h)), h ~ pi]",
    "J(rho) = E[r(h), h ~ rho] + KL(rho, pi)/t",
    "gap(rho, mu) = E[f(h), h ~ rho] - E[f(h), h ~ mu]",
]


def normaliser() -> Section:
    title = "e^(−ηn) ≤ Z ≤ 1, so the Gibbs posterior exists"
    proof = Theorem("normaliser", title, assume=SETTING, define=DEFINITIONS)
    proof.show("pointwise", "Each weight lies in [e^−t, 1]", "0 < exp(-t) <= exp(-t*r(h)) <= 1")
    proof.show("bounds", "So does their mean, Z", "0 < exp(-t) <= Z <= 1")
    proof.show("total", "The density e^(−t r)/Z has mean 1", "E[exp(-t*r(h))/Z, h ~ pi] = 1")
    return proof.section()


@cache
def closeness() -> Section:
    title = "Laws that are close in KL give each f in [0, 1], such as an event or a loss, nearly one mean"
    proof = Theorem("closeness", title, assume=[TEST], define=DEFINITIONS)
    claim = "s*gap(rho, mu) <= KL(rho, mu) + s^2/8"
    each = proof.show("any-rate", "For any s, s(E_ρ f − E_μ f) ≤ KL(ρ‖μ) + s²/8", claim)
    words = "The best s gives 2(E_ρ f − E_μ f)² ≤ KL(ρ‖μ)"
    proof.show("best-rate", words, "2*gap(rho, mu)^2 <= KL(rho, mu)", "s = 4*gap(rho, mu)", using=[each])
    return proof.section()


def variational_identity() -> Section:
    title = "The Gibbs variational identity, and its unique minimum"
    proof = Theorem("gibbs", title, assume=SETTING, define=DEFINITIONS)
    words = "R̂(ρ) + KL(ρ‖π)/t = (KL(ρ‖ρ_η) − log Z)/t"
    identity = proof.show("identity", words, "J(rho) = (KL(rho, nu) - log(Z))/t", GIBBS)
    words = "The objective's minimum is −log Z/t, at ρ_η"
    proof.show("minimum", words, "J(rho) >= -log(Z)/t = J(nu)", GIBBS, using=[identity])
    words = "Any other posterior gives some f another mean, and so has a greater objective"
    claim = "2*gap(rho, nu)^2 <= KL(rho, nu) = t*J(rho) + log(Z)"
    proof.show(
        "unique", words, claim, GIBBS, TEST, "s = 4*gap(rho, nu)", using=[identity, last_step(closeness())]
    )
    return proof.section()


def prior_limit() -> Section:
    title = "As ηn ↓ 0, the Gibbs posterior tends to the prior"
    proof = Theorem("prior-limit", title, assume=SETTING, define=DEFINITIONS)
    proof.show("density", "The density lies in [e^−t, e^t]", "exp(-t) <= exp(-t*r(h))/Z <= exp(t)")
    words = "The mean of any f in [0, 1], such as a weight or the risk, is within √(t/2) of the prior's"
    proof.show(
        "uniform",
        words,
        "2*gap(nu, pi)^2 <= KL(nu, pi) <= t",
        GIBBS,
        TEST,
        "s = 4*gap(nu, pi)",
        using=[last_step(closeness())],
    )
    return proof.section()


THEOREMS: Theorems = {
    "normaliser": normaliser,
    "closeness": closeness,
    "gibbs": variational_identity,
    "prior-limit": prior_limit,
}


def check() -> list[Section]:
    return [theorem() for theorem in THEOREMS.values()]


if __name__ == "__main__":
    run_alone(check)
