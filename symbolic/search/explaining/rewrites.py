"""How each part of a formula became a term, and why it is defined."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from pacverify.formulas.calls import written_out
from pacverify.formulas.functions import FUNCTIONS
from pacverify.formulas.tree import (
    Binary,
    Binder,
    Call,
    Chain,
    Expr,
    Link,
    Name,
    free_names,
    fresh_name,
    substitute,
    walk,
    with_children,
)
from pacverify.formulas.unparse import unparse
from pacverify.symbolic.algebra.catalogued import IMPLICIT
from pacverify.symbolic.algebra.obstacles import Obstacle, Undefined
from pacverify.symbolic.algebra.signs import SignProof
from pacverify.symbolic.algebra.terms import Term
from pacverify.symbolic.algebra.writing import as_tree
from pacverify.symbolic.budget import OutOfBudget
from pacverify.symbolic.calculus.germs import Near, Toward
from pacverify.symbolic.domain.term_values import Germ, Rewrite
from pacverify.symbolic.proof.rules import ScalarRule
from pacverify.symbolic.proof.tree import Proof
from pacverify.symbolic.search.explaining.expansions import expansion
from pacverify.symbolic.search.explaining.situations import Page, Situation

_RULES = {
    **dict.fromkeys("*/", ScalarRule.QUOTIENT),
    **dict.fromkeys(("^", "sqrt"), ScalarRule.POWER_LAW),
    **dict.fromkeys(("abs", "min", "max"), ScalarRule.BRANCH),
    "exp": ScalarRule.EXP_LAW,
    "log": ScalarRule.LOG_LAW,
    "diff": ScalarRule.DERIVATIVE,
    "limit": ScalarRule.LIMIT,
}


def named_calls(rewrites: Iterable[Any]) -> Iterator[tuple[Term, Call]]:
    """The values of kl, which read better by name than written out."""
    for each in rewrites:
        if isinstance(each, Rewrite):
            yield from named_calls(each.notes)
            if isinstance(each.node, Call) and each.node.function == "kl" and _is_general(each):
                assert isinstance(each.value, Term)
                yield each.value, Call("kl", tuple(map(as_tree, each.operands)))


def _is_general(rewrite: Rewrite) -> bool:
    """Whether it is finite, and no operand is 0 or 1."""
    return all(isinstance(v, Term) and v.rational not in (0, 1) for v in (*rewrite.operands, rewrite.value))


def explain_all(notes: Iterable[Any], situation: Situation, quiet: bool = False) -> list[Proof]:
    """The steps for some signs and rewrites, each once."""
    proofs: dict[object, Proof] = {}
    for note in notes:
        if isinstance(note, SignProof):
            proofs.setdefault((note.term, note.signs), situation.proof(note))
        elif isinstance(note, Rewrite) and (key := (note.node, note.operands)) not in proofs:
            proofs[key] = _rewrite(note, situation, quiet)
    return list(proofs.values())


def _rewrite(rewrite: Rewrite, situation: Situation, quiet: bool) -> Proof:
    page, node = situation.page, rewrite.node
    written = substitute(node, {name: page.exact.tree(value) for name, value in rewrite.bound.items()})
    name = node.kind if isinstance(node, Binder) else node.operator if isinstance(node, Binary) else ""
    rule = _RULES.get(
        FUNCTIONS[node.function].name if isinstance(node, Call) else name, ScalarRule.DEFINITION
    )
    premises = explain_all(rewrite.notes, situation, quiet or rule is ScalarRule.DEFINITION)
    if rule in (ScalarRule.QUOTIENT, ScalarRule.LOG_LAW, ScalarRule.POWER_LAW):
        premises = [
            each if each.routine else each.serving("it is defined") for each in premises[:1]
        ] + premises[1:]
    link = Link(written, "=", page.exact.tree(rewrite.value))
    proof = Proof(rule, link, tuple(premises), {"operands": tuple(map(page.exact.tree, rewrite.operands))})
    if isinstance(written, Call) and rule is ScalarRule.DEFINITION and (formula := written_out(written)):
        proof = proof.giving(formula=formula)
    if isinstance(written, Binder):
        proof = _with_calculations(proof, written, rewrite, page)
    elif quiet or rule is ScalarRule.QUOTIENT or _is_unchanged(rewrite, rule, page):
        return replace(proof, routine=True)
    return replace(proof, shown=Chain((written, page.shown.tree(rewrite.value)), ("=",)))


def _is_unchanged(rewrite: Rewrite, rule: ScalarRule, page: Page) -> bool:
    """Whether the reader would see nothing happen."""
    operands = [value for value in rewrite.operands if isinstance(value, Term)]
    if len(operands) == len(rewrite.operands) and isinstance(rewrite.value, Term):
        if not any(value.atoms for value in operands) and rule is not ScalarRule.DEFINITION:
            return True
        is_natural = isinstance(rewrite.node, Binary) and operands[0].size < 4 and not operands[0].variables
        if rule is ScalarRule.EXP_LAW or is_natural:
            return all(member.kind != "log" for member in operands[-1].atoms)
        if isinstance(rewrite.node, Binary) and (n := operands[1].rational) is not None and n.q == 1:
            return True
        if rule is ScalarRule.POWER_LAW and isinstance(rewrite.node, Call) and len(rewrite.value.atoms) == 1:
            return rewrite.value.atoms[0].radicand == operands[0] and rewrite.value.as_atom is not None
        if isinstance(rewrite.node, Call) and rewrite.node.function in IMPLICIT and rewrite.value.as_atom:
            return True
    before = with_children(rewrite.node, [page.shown.tree(value) for value in rewrite.operands])
    return unparse(before) == unparse(page.shown.tree(rewrite.value))


def _with_calculations(proof: Proof, call: Binder, rewrite: Rewrite, page: Page) -> Proof:
    expansions: list[Proof] = []
    outer = {name for name in free_names(call.body) if name != call.variable}
    for germ, body, read in (note for note in rewrite.notes if isinstance(note, Germ)):
        if not isinstance(body, Term):
            continue
        x = Name(fresh_name(call.variable, outer | body.variables))
        if isinstance(germ, Near):
            function = substitute(page.exact.tree(body), {germ.name: x})
            proof = proof.giving(variable=x, function=function)
        else:
            expansions += _expansions(call.at(x), x, Germ(germ, body, read), call, page)
    return replace(proof, premises=(*proof.premises, *expansions))


def _expansions(body: Expr, x: Name, calculation: Germ, call: Binder, page: Page) -> list[Proof]:
    """The body's expansion, resting on those of its two operands and of its implicit functions."""
    toward = calculation.germ
    assert isinstance(toward, Toward)
    assert isinstance(calculation.body, Term)
    roots = [node for node in walk(call.body) if isinstance(node, Call) and node.function in IMPLICIT]
    halves = [call.body.left, call.body.right] if isinstance(call.body, Binary) else []
    parts: list[Proof] = []
    for part in dict.fromkeys(roots + halves):
        if call.variable not in free_names(part) or part is call.body:
            continue
        try:
            value = calculation.read(part)
        except (Obstacle, Undefined, OutOfBudget):
            continue
        if isinstance(value, Term):
            rule = ScalarRule.REVERSION if part in roots else ScalarRule.EXPANSION
            parts += expansion(substitute(part, {call.variable: x}), value, x, toward, page, rule)
    rule = ScalarRule.REVERSION if call.body in roots else ScalarRule.EXPANSION
    whole = expansion(body, calculation.body, x, toward, page, rule)
    return [replace(each, premises=tuple(parts)) for each in whole]
