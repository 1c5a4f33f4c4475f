"""The two texts are one problem: the least B_λ(r, c) is p = kl_inverse(r, c), at λ* = logit p − logit r."""

from pacverify.proofs.argument import Section, run_alone
from pacverify.proofs.notation import B, G
from pacverify.proofs.theorem import OpenRange, Theorem

LOGITS = "L(p, r) = log(p/(1 - p)) - log(r/(1 - r))"


def least_bound() -> Section:
    proof = Theorem(
        "link",
        "min B_λ = p = kl_inverse(r, c), at λ* = logit p − logit r",
        assume=["0 < r < 1"],
        define=[B, G, LOGITS],
    )
    above = "r < p < 1"

    proof.show("kl-at-r", "kl(r, r) = 0", "kl(r, r) = 0")
    proof.show("kl-rises", "kl(r, p) grows with p above r", "diff(kl(r, p), p) > 0", above)
    proof.show("kl-unbounded", "kl(r, p) tends to ∞ as p ↑ 1", 'limit(kl(r, p), p, 1, "-") = oo')
    proof.one_root("inverse", "kl(r, p)", "c", OpenRange("p", "r", "1"), "c > 0")
    proof.show("positive", "logit p − logit r is positive", "L(p, r) > 0", above)
    proof.show("root", "It solves g(λ) = kl(r, p)", "g(L(p, r), r) = kl(r, p)", above)
    proof.show("value", "The bound there is p", "B(L(p, r), r, kl(r, p)) = p", above)
    words = "So the least bound is kl_inverse(r, c)"
    proof.show(
        "least", "No temperature gives less", "catoni_bound(r, c, λ) >= kl_inverse(r, c)", "c > 0", "λ > 0"
    )
    proof.show("minimum", words, "B(L(p, r), r, c) = p", "c > 0", "p = kl_inverse(r, c)")
    return proof.section()


THEOREMS = {"link": least_bound}


def check() -> list[Section]:
    return [theorem() for theorem in THEOREMS.values()]


if __name__ == "__main__":
    run_alone(check)
