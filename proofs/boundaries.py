"""B_λ(r, c) as λ ↓ 0 and λ → ∞, in the five cases with no unique minimiser, and as c grows."""

from pacverify.core.findings import Finding
from pacverify.proofs.argument import Proof, Section, run_alone
from pacverify.proofs.minimiser import SLOPE
from pacverify.proofs.notation import B, in_letters
from pacverify.symbolic import derivations

COLD = 'limit(B(λ, r, c), λ, 0, "+")'
HOT = "limit(B(λ, r, c), λ, oo)"
MONOTONE = "the mean value theorem"

# As the text prints them, by the end and the case.
PRINTED_LIMITS = {
    ("0", "c > 0"): "oo",
    ("0", "c = 0"): "r",
    ("oo", "r > 0"): "1",
    ("oo", "r = 0"): "1 - exp(-c)",
}


def limits() -> Section:
    proof = Proof(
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
    proof = Proof("boundary", "The five boundary cases, where r is 0 or 1, or c is 0", define=[B])

    def falls(name: str, risk: str, infimum: str) -> Finding:
        case = f"r = {risk}", "c > 0"
        words = f"For r = {risk} and c > 0"
        slope = proof.show(f"{name}-falls", f"{words}, B′ < 0", f"{SLOPE} < 0", *case, "λ > 0")
        limit = proof.show(f"{name}-limit", f"{words}, B tends to {infimum}", f"{HOT} = {infimum}", *case)
        return proof.conclude(
            name,
            f"{words}, the infimum {infimum} is approached as λ → ∞ and not attained",
            by=MONOTONE,
            using=[slope, limit],
        )

    falls("risk-zero", "0", "1 - exp(-c)")
    falls("risk-one", "1", "1")

    case = "0 < r < 1", "c = 0"
    slope = proof.show("free-rises", "For c = 0 and 0 < r < 1, B′ > 0", f"{SLOPE} > 0", *case, "λ > 0")
    limit = proof.show("free-limit", "For c = 0 and 0 < r < 1, B tends to r", f"{COLD} = r", *case)
    proof.conclude(
        "free",
        "For c = 0 and 0 < r < 1, the infimum r is approached as λ ↓ 0 and not attained",
        by=MONOTONE,
        using=[slope, limit],
    )

    proof.show("constant-zero", "For c = 0 and r = 0, B is 0 at every λ", "B(λ, 0, 0) = 0", "λ > 0")
    proof.show("constant-one", "For c = 0 and r = 1, B is 1 at every λ", "B(λ, 1, 0) = 1", "λ > 0")
    return proof.section()


def growth_in_complexity() -> Section:
    proof = Proof("growth", "B_λ grows with c", assume=["0 <= r <= 1", "c >= 0", "λ > 0"], define=[B])
    slope = proof.show("slope", "∂B/∂c is positive", "diff(B(λ, r, c), c) > 0")
    proof.conclude("strict", "At any fixed λ, a greater c gives a greater bound", by=MONOTONE, using=[slope])
    return proof.section()


def check() -> list[Section]:
    return [limits(), boundary_cases(), growth_in_complexity()]


if __name__ == "__main__":
    run_alone(check)
