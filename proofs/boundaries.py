"""B_λ(r, c) as λ ↓ 0 and λ → ∞, in the five cases with no unique minimiser, and as c grows."""

from pacverify.proofs.argument import Section, run_alone
from pacverify.proofs.notation import TEMPERATURES, B, in_letters
from pacverify.proofs.theorem import Theorem
from pacverify.symbolic import derivations

COLD = 'limit(B(λ, r, c), λ, 0, "+")'
HOT = "limit(B(λ, r, c), λ, oo)"

# As the text prints them, by the end and the case.
PRINTED_LIMITS = {
    ("0", "c > 0"): "oo",
    ("0", "c = 0"): "r",
    ("oo", "r > 0"): "1",
    ("oo", "r = 0"): "1 - exp(-c)",
}


def limits() -> Section:
    proof = Theorem(
        "limits", "The limits of B_λ as λ ↓ 0 and as λ → ∞", assume=["0 <= r <= 1", "c >= 0"], define=[B]
    )
    derived = {(str(limit.point), limit.case): limit.value for limit in derivations.derive().limits}
    proof.show("denominator", "1 − e^−λ ~ λ as λ ↓ 0", 'limit((1 - exp(-λ))/λ, λ, 0, "+") = 1')
    for (point, case), printed in PRINTED_LIMITS.items():
        limit, name, end = (COLD, "zero", "λ ↓ 0") if point == "0" else (HOT, "infinity", "λ → ∞")
        name += f"-{case[0]}-{'positive' if '>' in case else 'zero'}"
        for source, value in ("derived", in_letters(derived[point, case])), ("printed", printed):
            words = f"As {end} with {case}, the limit is the {source} one"
            proof.show(f"{name}-{source}", words, f"{limit} = {value}", case)
    return proof.section()


def boundary_cases() -> Section:
    proof = Theorem("boundary", "The five boundary cases, where r is 0 or 1, or c is 0", define=[B])

    proof.infimum("risk-zero", "B(λ, r, c)", "1 - exp(-c)", TEMPERATURES, "oo", "r = 0", "c > 0")
    proof.infimum("risk-one", "B(λ, r, c)", "1", TEMPERATURES, "oo", "r = 1", "c > 0")
    proof.infimum("free", "B(λ, r, c)", "r", TEMPERATURES, "0", "0 < r < 1", "c = 0")
    proof.show("constant-zero", "For c = 0 and r = 0, B is 0 at every λ", "B(λ, 0, 0) = 0", "λ > 0")
    proof.show("constant-one", "For c = 0 and r = 1, B is 1 at every λ", "B(λ, 1, 0) = 1", "λ > 0")
    return proof.section()


def growth_in_complexity() -> Section:
    proof = Theorem("growth", "B_λ grows with c", assume=["0 <= r <= 1", "c >= 0", "λ > 0"], define=[B])
    proof.show("slope", "∂B/∂c is positive", "diff(B(λ, r, c), c) > 0")
    proof.show(
        "strict", "At any fixed λ, a greater c gives a greater bound", "B(λ, r, c) < B(λ, r, d)", "c < d"
    )
    return proof.section()


THEOREMS = {"limits": limits, "boundary": boundary_cases, "growth": growth_in_complexity}


def check() -> list[Section]:
    return [theorem() for theorem in THEOREMS.values()]


if __name__ == "__main__":
    run_alone(check)
