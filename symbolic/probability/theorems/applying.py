"""All that the theorems say around a goal."""

from __future__ import annotations

from typing import Any

from pacverify.formulas.tree import Link
from pacverify.symbolic.algebra.obstacles import Unsupported
from pacverify.symbolic.probability.hypotheses.session import Truth
from pacverify.symbolic.probability.hypotheses.setting import Setting
from pacverify.symbolic.probability.normal.events import oriented
from pacverify.symbolic.probability.normal.writing import tree
from pacverify.symbolic.probability.theorems import bounded, comparing, divergences, jensen, products, tails
from pacverify.symbolic.probability.theorems.scene import NamedTheorem, Scene
from pacverify.symbolic.proof.tree import Proof

THEOREMS = (
    *divergences.THEOREMS,
    *tails.THEOREMS,
    *bounded.THEOREMS,
    *jensen.THEOREMS,
    *products.THEOREMS,
    *comparing.THEOREMS,
)
_MAX_USES = 16  # of one theorem around one goal


def consequences(scene: Scene) -> list[Truth]:
    setting, found = scene.setting, []
    if not any(element.height or element.kind == "call" for element in scene.near):
        return []
    for theorem in THEOREMS:
        with setting.session.noting():
            try:
                uses = list(dict.fromkeys(theorem.uses(scene)))[:_MAX_USES]
            except Unsupported:
                continue
            found += [setting.once((theorem.apply, use), _applied, setting, theorem, use) for use in uses]
    return list({truth[:2]: truth for truth in reversed(found) if truth}.values())[::-1]


def _applied(setting: Setting, theorem: NamedTheorem, use: tuple[Any, ...]) -> Truth | None:
    setting.session.budget.spend(5)
    with setting.session.noting() as premises:
        try:
            conclusion = theorem.apply(setting, *use)
        except Unsupported:
            return None
    if conclusion is None or conclusion.left == conclusion.right:
        return None
    left, relation, right, arguments = conclusion
    proof = Proof(theorem.rule, Link(tree(left), relation, tree(right)), tuple(premises), arguments)
    return Truth(*oriented(left - right, relation), proof)
