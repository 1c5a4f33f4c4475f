"""Catoni's bound and PAC-Bayes-kl, for n independent draws S of the law D and a loss l in [0, 1].

Both are cases of one theorem about any f(h, S). Each is first proved for any risk R(h) and any estimate
r(h, S) that meet a condition on a moment. The mean loss on the sample is then shown to meet it.
"""

from functools import cache

from pacverify.proofs.argument import Section, run_alone
from pacverify.proofs.theorem import Theorem, Theorems, last_step

SETTING = ("n in Z", "n >= 1", "0 < δ < 1")
MOMENT = "E[exp(f(h, S)), S ~ D^n] <= 1"
LOSS = "0 <= l(h, z) <= 1"
RISKS = ("R(h) = E[l(h, z), z ~ D]", "r(h, S) = sum(l(h, S[i]), i, 1, n)/n")
POSTERIOR = ("R_bar(rho) = E[R(h), h ~ rho]", "r_bar(rho, S) = E[r(h, S), h ~ rho]")
CHANGED = "E[f(h, S), h ~ rho] <= KL(rho, pi) + log(1/δ)"


def chance(event: str) -> str:
    return f"Pr[forall({event}, rho), S ~ D^n]"


def surely(event: str) -> str:
    return f"{chance(event)} >= 1 - δ"


@cache
def change_of_measure() -> Section:
    title = "If E exp f ≤ 1, then with probability 1 − δ every posterior has E_ρ f ≤ KL(ρ‖π) + log(1/δ)"
    proof = Theorem("pac-bayes", title, assume=[*SETTING, MOMENT], define=["M(S) = E[exp(f(h, S)), h ~ pi]"])
    mean = proof.show(
        "exchange", "The prior has not seen the sample, so M has mean at most 1", "E[M(S), S ~ D^n] <= 1"
    )
    event = "Pr[M(S) <= 1/δ, S ~ D^n]"
    likely = proof.show("markov", "So M ≤ 1/δ with probability 1 − δ", f"{event} >= 1 - δ", using=[mean])
    claim = f"{chance(CHANGED)} >= {event}"
    change = proof.show("change", "Where M ≤ 1/δ, the bound holds for every posterior at once", claim)
    proof.show("bound", "So it holds with probability 1 − δ", surely(CHANGED), using=[likely, change])
    return proof.section()


def catoni() -> Section:
    define = ("Phi(p) = -log(1 - p*(1 - exp(-λ)))", "f(h, S) = n*(Phi(R(h)) - λ*r(h, S))")
    title, setting = "Catoni's bound at a fixed λ", [*SETTING, "λ > 0"]
    proof = Theorem("catoni", title, assume=setting, define=[*define, *POSTERIOR])
    any_risks = ("0 <= R(h) <= 1", "0 <= r(h, S) <= 1", MOMENT)
    linear = proof.special_case(
        "linear", "Take f = n(Φ(R) − λr)", last_step(change_of_measure()), define, *any_risks
    )
    bound = "R_bar(rho) <= (1 - exp(-λ*r_bar(rho, S) - (KL(rho, pi) + log(1/δ))/n))/(1 - exp(-λ))"
    middle = "Phi(R_bar(rho)) - λ*r_bar(rho, S) <= (KL(rho, pi) + log(1/δ))/n"
    claim = " >= ".join(map(chance, (bound, middle, CHANGED)))
    convex = proof.show(
        "convex", "Φ is convex and increasing, so that event gives R(ρ) ≤ B_λ", claim, *any_risks[:2]
    )
    solved = proof.show("solved", "So this is as likely", surely(bound), *any_risks, using=[linear, convex])

    loss = Theorem("catoni", title, assume=[*setting, LOSS], define=[*RISKS, *define])
    one = "E[exp(-λ*l(h, z)), z ~ D]"
    draw = loss.show("one-draw", "E exp(−λl) ≤ exp(−Φ(R))", f"{one} <= 1 - R(h)*(1 - exp(-λ))")
    claim = f"E[exp(-λ*n*r(h, S)), S ~ D^n] = {one}^n <= (1 - R(h)*(1 - exp(-λ)))^n"
    sample = loss.show("n-draws", "The draws are independent, so the means multiply", claim, using=[draw])
    words = "With probability 1 − δ, every posterior has R(ρ) ≤ B_λ(R̂(ρ), (KL(ρ‖π) + log(1/δ))/n)"
    loss.special_case("bound", words, solved, RISKS, using=[sample])
    return Section("theorem", title, proof.section().findings + loss.section().findings)


def pac_bayes_kl() -> Section:
    define = ("f(h, S) = n*kl(r(h, S), R(h)) - log(2*sqrt(n))",)
    title, setting = (
        "The PAC-Bayes-kl inequality, where no risk is exactly 0 or 1",
        [*SETTING, "0 < R(h) < 1"],
    )
    proof = Theorem("pac-bayes-kl", title, assume=setting, define=[*define, *POSTERIOR])
    any_risks = ("0 <= r(h, S) <= 1", MOMENT)
    linear = proof.special_case(
        "linear", "Take f = n kl(r, R) − log(2√n)", last_step(change_of_measure()), define, *any_risks
    )
    bound = "kl(r_bar(rho, S), R_bar(rho)) <= (KL(rho, pi) + log(2*sqrt(n)/δ))/n"
    words = "kl is jointly convex, so this bounds the kl between the posterior's risks"
    convex = proof.show("convex", words, f"{chance(bound)} >= {chance(CHANGED)}", any_risks[0])
    solved = proof.show("solved", "So this is as likely", surely(bound), *any_risks, using=[linear, convex])

    loss = Theorem("pac-bayes-kl", title, assume=[*setting, LOSS], define=[*RISKS, *define])
    words = "Maurer's lemma (2004): for a loss in [0, 1], E exp(n kl(R̂, R)) ≤ ξ(n)"
    maurer = loss.cite("maurer", words, "E[exp(n*kl(r(h, S), R(h))), S ~ D^n] <= xi(n)")
    words = "With probability 1 − δ, every posterior has kl(R̂(ρ), R(ρ)) ≤ (KL(ρ‖π) + log(2√n/δ))/n"
    loss.special_case("bound", words, solved, RISKS, using=[maurer])
    return Section("theorem", title, proof.section().findings + loss.section().findings)


THEOREMS: Theorems = {"pac-bayes": change_of_measure, "catoni": catoni, "pac-bayes-kl": pac_bayes_kl}


def check() -> list[Section]:
    return [theorem() for theorem in THEOREMS.values()]


if __name__ == "__main__":
    run_alone(check)
