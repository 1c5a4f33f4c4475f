"""For 0 < r < 1 and c > 0, B_λ(r, c) has one minimiser over λ > 0: the root of g(λ) = c."""

from pacverify.proofs.argument import Section, run_alone
from pacverify.proofs.notation import TEMPERATURES, B, G, in_letters
from pacverify.proofs.theorem import Theorem
from pacverify.symbolic import derivations

SLOPE = "diff(B(λ, r, c), λ)"

# As the text prints them.
PRINTED_SLOPE = "(r*exp(-c - λ*r)*(1 - exp(-λ)) - (1 - exp(-c - λ*r))*exp(-λ))/(1 - exp(-λ))^2"
PRINTED_FACTOR = "r*(exp(λ) - 1) - (exp(c + λ*r) - 1)"
PRINTED_G = "log(1 + r*(exp(λ) - 1)) - r*λ"
PRINTED_G_SLOPE = "r*(1 - r)*(exp(λ) - 1)/(1 - r + r*exp(λ))"


def unique_minimiser() -> Section:
    derived = derivations.derive()
    proof = Theorem(
        "minimiser",
        "B_λ has a unique minimiser, the root of g(λ) = c",
        assume=["0 < r < 1"],
        define=[B, G],
    )
    inside = "c > 0", "λ > 0"

    proof.show("numerator", "N(λ) is positive", "1 - exp(-c - λ*r) > 0", *inside)
    proof.show("denominator", "D(λ) is positive", "1 - exp(-λ) > 0", "λ > 0")
    proof.show(
        "slope",
        "B′ is as SymPy derives it and as the text prints it",
        f"{SLOPE} = {in_letters(derived.slope)} = {PRINTED_SLOPE}",
        *inside,
    )
    proof.show(
        "sign-factor",
        "B′, times a positive quantity, is the derived and the printed sign factor",
        f"{SLOPE}*(1 - exp(-λ))^2*exp(c + λ*r + λ) = {in_letters(derived.sign_factor)} = {PRINTED_FACTOR}",
        *inside,
    )
    proof.show(
        "positive-factor",
        "What SymPy leaves of B′ beside the sign factor is positive",
        f"1/((1 - exp(-λ))^2*exp(c + λ*r + λ)) = {in_letters(derived.positive_factor)} > 0",
        *inside,
    )
    proof.show(
        "g", "g is as derived and as printed", f"g(λ, r) = {in_letters(derived.g)} = {PRINTED_G}", "λ >= 0"
    )
    proof.show(
        "sign-through-g",
        "The sign factor has the sign of g(λ) − c",
        f"{PRINTED_FACTOR} = exp(λ*r)*(exp(g(λ, r)) - exp(c))",
        *inside,
    )

    proof.show("g-at-zero", "g(0) = 0", "g(0, r) = 0")
    proof.show(
        "g-slope",
        "g′ is as derived and as printed",
        f"diff(g(λ, r), λ) = {in_letters(derived.g_slope)} = {PRINTED_G_SLOPE}",
        "λ > 0",
    )
    proof.show("g-rises", "g′ is positive", "diff(g(λ, r), λ) > 0", "λ > 0")
    proof.show(
        "log-asymptote",
        "log(1 + r(e^λ − 1)) − λ tends to log r",
        "limit(log(1 + r*(exp(λ) - 1)) - λ, λ, oo) = log(r)",
    )
    proof.show("g-asymptote", "g(λ) − (1 − r)λ tends to log r", "limit(g(λ, r) - (1 - r)*λ, λ, oo) = log(r)")
    proof.show("g-unbounded", "g tends to ∞", "limit(g(λ, r), λ, oo) = oo")
    proof.one_root("one-root", "g(λ, r)", "c", TEMPERATURES, "c > 0")
    proof.show("falls-before", "B′ < 0 where g(λ) < c", f"{SLOPE} < 0", *inside, "c > g(λ, r)")
    proof.show("stationary", "B′ = 0 where g(λ) = c", f"{SLOPE} = 0", "λ > 0", "c = g(λ, r)")
    proof.show("rises-after", "B′ > 0 where g(λ) > c", f"{SLOPE} > 0", *inside, "c < g(λ, r)")
    proof.show(
        "unique",
        "That root is the unique minimiser",
        "B(λ, r, c) > B(t, r, c)",
        "t > 0",
        "c = g(t, r)",
        "λ > 0",
        "λ != t",
    )
    return proof.section()


THEOREMS = {"minimiser": unique_minimiser}


def check() -> list[Section]:
    return [theorem() for theorem in THEOREMS.values()]


if __name__ == "__main__":
    run_alone(check)
