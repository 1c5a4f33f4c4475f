"""A verdict that carries its proof."""

from __future__ import annotations

from dataclasses import dataclass

from pacverify.core.findings import Finding, Verdict
from pacverify.formulas.tree import Link
from pacverify.symbolic.proof.showing import show_proof
from pacverify.symbolic.proof.tree import Proof


@dataclass(frozen=True)
class Decision(Finding):
    """`proof` is there when a link is proved."""

    proof: Proof | None = None


def proved(
    proof: Proof, message: str = "defined and true on the whole assumed domain", claim: Link | None = None
) -> Decision:
    return Decision("", Verdict.PROVED, message, steps=show_proof(proof, claim=claim), proof=proof)
