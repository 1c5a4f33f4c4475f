"""Any proof as lines that a reader can follow: each statement, and under it what it rests on."""

from __future__ import annotations

from pacverify.core.findings import Step
from pacverify.formulas.tree import Chain, Link
from pacverify.formulas.typeset import to_latex
from pacverify.formulas.unparse import unparse
from pacverify.symbolic.proof.tree import Evidence, Proof


def _chain(link: Link) -> Chain:
    return Chain((link.left, link.right), (link.relation,))


def _text(evidence: Evidence) -> str:
    if isinstance(evidence, Link):
        return unparse(_chain(evidence))
    if isinstance(evidence, tuple):
        return ", ".join(map(_text, evidence))
    return evidence if isinstance(evidence, str) else unparse(evidence)


def show_proof(proof: Proof, level: int = 0) -> tuple[Step, ...]:
    words = proof.rule.words.format_map({name: _text(value) for name, value in proof.arguments.items()})
    claim = _chain(proof.conclusion)
    steps = [Step(", ".join(filter(None, (proof.role, words))), unparse(claim), to_latex(claim), level)]
    for link in map(_chain, proof.hypotheses):
        steps.append(Step("suppose", unparse(link), to_latex(link), level + 1))
    return (*steps, *(step for premise in proof.premises for step in show_proof(premise, level + 1)))
