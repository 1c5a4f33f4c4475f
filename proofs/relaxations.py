"""Pinsker's inequality, the square-root bound, and the order of the certificates on the PAC-Bayes-kl event.

Here q is the empirical risk, p is the population risk, and the event is kl(q, p) ≤ C.
"""

from pacverify.bounds import CATALOGUE
from pacverify.bounds.pac_bayes import KL_COMPLEXITY
from pacverify.proofs.argument import Proof, Section, run_alone
from pacverify.proofs.notation import in_letters

RISKS = "0 <= q <= 1", "0 <= p <= 1"


def _uncapped(name: str) -> str:
    """A certificate's formula in the catalogue, in terms of q, C and λ, before it is capped at 1."""
    formula = str(CATALOGUE[name].formula).removeprefix("min(1, ").removesuffix(")")
    return in_letters(formula.replace(KL_COMPLEXITY, "C"), risk="q")


def square_root_bound() -> Section:
    proof = Proof("pinsker", "Pinsker's inequality, and the square-root bound from it", assume=RISKS)
    pinsker = proof.show("inequality", "kl(q, p) ≥ 2(q − p)²", "kl(q, p) >= 2*(q - p)^2")
    root = proof.show(
        "square-root",
        "2(q − p)² ≤ C gives p ≤ q + √(C/2)",
        f"p <= {_uncapped('pac_bayes_sqrt')}",
        "C >= 2*(q - p)^2",
    )
    proof.conclude(
        "bound", "kl(q, p) ≤ C gives p ≤ min(1, q + √(C/2))", by="substitution", using=[pinsker, root]
    )
    return proof.section()


def ordering() -> Section:
    proof = Proof("ordering", "The certificates' order: kl ≤ quadratic ≤ lambda, and kl ≤ sqrt")
    quadratic, linear = _uncapped("pac_bayes_quadratic"), _uncapped("pac_bayes_lambda")
    largest = "the definition of kl_inverse"  # p = kl_inverse(q, C) has q ≤ p ≤ 1 and kl(q, p) ≤ C

    proof.conclude("kl-sqrt", "kl ≤ sqrt", by=largest, using=[square_root_bound().findings[-1]])

    refined = proof.show(
        "refined-pinsker",
        "kl(q, p) ≥ (p − q)²/(2p) for q < p",
        "kl(q, p) >= (p - q)^2/(2*p)",
        "0 <= q < 1",
        "q < p <= 1",
    )
    solved = proof.show(
        "solve-for-p",
        "(p − q)²/(2p) ≤ C gives p ≤ (√(q + C/2) + √(C/2))²",
        f"p <= {quadratic}",
        "0 <= q < 1",
        "q < p <= 1",
        "C >= (p - q)^2/(2*p)",
    )
    level = proof.show("p-equals-q", "So does p = q", f"q <= {quadratic}", "0 <= q <= 1", "C >= 0")
    proof.conclude("kl-quadratic", "kl ≤ quadratic", by=largest, using=[refined, solved, level])

    below = proof.show(
        "quadratic-lambda-uncapped",
        "Before the cap at 1, quadratic ≤ lambda at every λ in (0, 2)",
        f"{quadratic} <= {linear}",
        "0 <= q <= 1",
        "C >= 0",
        "0 < λ < 2",
    )
    proof.conclude("quadratic-lambda", "quadratic ≤ lambda", by="the monotonicity of min", using=[below])
    return proof.section()


def check() -> list[Section]:
    return [square_root_bound(), ordering()]


if __name__ == "__main__":
    run_alone(check)
