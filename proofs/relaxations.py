"""Pinsker's inequality, the square-root bound, and the order of the certificates on the PAC-Bayes-kl event.

Here q is the empirical risk, p is the population risk, and the event is kl(q, p) ≤ C.
"""

from pacverify.bounds import CATALOGUE
from pacverify.bounds.pac_bayes import KL_COMPLEXITY
from pacverify.proofs.argument import Section, run_alone
from pacverify.proofs.notation import in_letters
from pacverify.proofs.theorem import Theorem

RISKS = "0 <= q <= 1", "0 <= p <= 1"
RUN = "0 <= q <= 1", "K >= 0", "n >= 1", "0 < δ < 1"


def _uncapped(name: str) -> str:
    """A certificate's formula in the catalogue, in terms of q, C and λ, before it is capped at 1."""
    formula = str(CATALOGUE[name].formula).removeprefix("min(1, ").removesuffix(")")
    return in_letters(formula.replace(KL_COMPLEXITY, "C"), risk="q")


def square_root_bound() -> Section:
    proof = Theorem("pinsker", "Pinsker's inequality, and the square-root bound from it", assume=RISKS)
    proof.show("inequality", "kl(q, p) ≥ 2(q − p)²", "kl(q, p) >= 2*(q - p)^2")
    proof.show(
        "square-root",
        "2(q − p)² ≤ C gives p ≤ q + √(C/2)",
        f"p <= {_uncapped('pac_bayes_sqrt')}",
        "C >= 2*(q - p)^2",
    )
    claim = f"kl_inverse(q, C) <= min(1, {_uncapped('pac_bayes_sqrt')})"
    proof.show("bound", "So the largest p with kl(q, p) ≤ C is at most min(1, q + √(C/2))", claim, "C >= 0")
    return proof.section()


def ordering() -> Section:
    proof = Theorem("ordering", "The certificates' order: kl ≤ quadratic ≤ lambda, and kl ≤ sqrt")
    quadratic, linear = _uncapped("pac_bayes_quadratic"), _uncapped("pac_bayes_lambda")
    run = "q, K, n, δ"
    proof.show("kl-sqrt", "kl ≤ sqrt", f"pac_bayes_kl({run}) <= pac_bayes_sqrt({run})", *RUN)
    proof.show(
        "refined-pinsker",
        "kl(q, p) ≥ (p − q)²/(2p) for q < p",
        "kl(q, p) >= (p - q)^2/(2*p)",
        "0 <= q < 1",
        "q < p <= 1",
    )
    proof.show(
        "solve-for-p",
        "(p − q)²/(2p) ≤ C gives p ≤ (√(q + C/2) + √(C/2))²",
        f"p <= {quadratic}",
        "0 <= q < 1",
        "q < p <= 1",
        "C >= (p - q)^2/(2*p)",
    )
    proof.show("p-equals-q", "So does p = q", f"q <= {quadratic}", "0 <= q <= 1", "C >= 0")
    proof.show("kl-quadratic", "kl ≤ quadratic", f"pac_bayes_kl({run}) <= pac_bayes_quadratic({run})", *RUN)

    proof.show(
        "quadratic-lambda-uncapped",
        "Before the cap at 1, quadratic ≤ lambda at every λ in (0, 2)",
        f"{quadratic} <= {linear}",
        "0 <= q <= 1",
        "C >= 0",
        "0 < λ < 2",
    )
    claim = f"pac_bayes_quadratic({run}) <= pac_bayes_lambda({run}, λ)"
    proof.show("quadratic-lambda", "quadratic ≤ lambda", claim, *RUN, "0 < λ < 2")
    return proof.section()


THEOREMS = {"pinsker": square_root_bound, "ordering": ordering}


def check() -> list[Section]:
    return [theorem() for theorem in THEOREMS.values()]


if __name__ == "__main__":
    run_alone(check)
