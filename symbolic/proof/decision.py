"""A verdict that carries its proof."""

from __future__ import annotations

from dataclasses import dataclass

from pacverify.core.findings import Finding, Verdict
from pacverify.symbolic.proof.showing import show_proof
from pacverify.symbolic.proof.tree import Proof


@dataclass(frozen=True)
class Decision(Finding):
    """`proof` proves the link; or, in a refutation, the opposite relation at the witness."""

    proof: Proof | None = None


def proved(proof: Proof, message: str = "defined and true on the whole assumed domain") -> Decision:
    return Decision("", Verdict.PROVED, message, steps=show_proof(proof), proof=proof)
