"""A proved claim about arbitrary functions holds for particular ones that meet its assumptions."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from pacverify.core.errors import InputError
from pacverify.core.findings import Step, Verdict
from pacverify.formulas.binders import FORMS, OF_CHANCE
from pacverify.formulas.functions import FUNCTIONS
from pacverify.formulas.random_terms import ABOUT_LAWS, is_bare
from pacverify.formulas.tree import Binder, Call, Link, Name, Unknown, free_names
from pacverify.formulas.unparse import unparse
from pacverify.symbolic.claims.findings import ClaimFinding
from pacverify.symbolic.claims.parts import ClaimPart
from pacverify.symbolic.claims.reading import read_definitions, read_statement
from pacverify.symbolic.claims.statement import Claim, Statement
from pacverify.symbolic.proof.rules import TheoremRule
from pacverify.symbolic.proof.tree import Proof
from pacverify.symbolic.prover import as_read


def special_case(general: Claim, special: Claim, decide: Callable[[Claim], ClaimFinding]) -> ClaimFinding:
    """The verdict on `special`, which is the proved claim `general` with more definitions.

    Each newly defined function must be finite everywhere, and each assumption that `special` does not make
    must be proved. Raises InputError if the one claim is no special case of the other.
    """
    statement, rule = read_statement(special), TheoremRule.SPECIAL_CASE
    added = [part for part in read_definitions(special) if part.source not in _sources(general)]
    before = read_statement(general)
    _check(general, special, before, statement)
    texts = [f"abs({unparse(head)}) < oo" for head in _filled(before, added)]
    texts += [text for text in general.assume if text not in special.assume]
    results = [decide(replace(special, text=text)) for text in texts]
    steps = tuple(step for result in results for step in _shown(result))
    if missing := [
        text for text, result in zip(texts, results, strict=True) if result.verdict != Verdict.PROVED
    ]:
        message = f"the general claim needs {missing[0]}, which is not proved"
        return ClaimFinding("", Verdict.UNDECIDED, message, steps=steps, reading=as_read(statement))
    premises = tuple(
        link.proof
        for result in results
        for link in (result, *result.links)
        if isinstance(link, ClaimFinding) and link.proof
    )
    proof = Proof(rule, statement.links[0], premises) if len(statement.links) == 1 else None
    message = f"{rule.words}, whose assumptions hold here"
    return ClaimFinding("", Verdict.PROVED, message, steps=steps, proof=proof, reading=as_read(statement))


def _sources(claim: Claim) -> set[str]:
    return {part.source for part in read_definitions(claim)}


def _shown(result: ClaimFinding) -> Iterator[Step]:
    yield replace(
        result.reading[0], reason="it needs" if result.verdict == Verdict.PROVED else result.verdict
    )
    yield from (
        replace(step, level=step.level + 1) for link in (result, *result.links) for step in link.steps
    )


def _links(statement: Statement) -> list[Link]:
    quantified = (link for each in statement.general for link in (each.link, *each.guards))
    return [*statement.links, *statement.hypotheses, *quantified]


def _filled(before: Statement, added: list[ClaimPart]) -> list[Call]:
    """The heads of the definitions that stand for arbitrary functions. Any other only serves those."""
    nodes = [node for link in _links(before) for node in link.nodes]
    shapes = {node.shape for node in nodes if isinstance(node, Unknown)}
    taken = {
        *FUNCTIONS,
        *ABOUT_LAWS,
        *FORMS,
        *OF_CHANCE,
        *(node.name for node in nodes if isinstance(node, Name)),
    }
    heads = [
        head
        for head, _ in (part.trees for part in added)
        if isinstance(head, Call) and head.function not in taken
    ]
    filled = [head for head in heads if (head.function, 0, len(head.arguments)) in shapes]
    if len(heads) < len(added) or not filled:
        raise InputError(
            "a special case defines arbitrary functions of the general claim, and no other name of it"
        )
    return filled


def _check(general: Claim, special: Claim, before: Statement, after: Statement) -> None:
    """That the definitions make a plain substitution, which captures nothing and changes no reading."""
    if general.text != special.text or not set(general.define) <= set(special.define):
        raise InputError("a special case is the same claim, with the same definitions and more")
    if before.others or after.others or before.unread:
        raise InputError("a special case needs both claims to have one reading")
    if any(is_bare(node) for each in (before, after) for link in _links(each) for node in link.nodes):
        raise InputError("a special case needs each expectation to name its variable, as in h ~ rho")
    every = {name for each in before.general for name in each.variables}
    binders = [node for link in _links(before) for node in link.nodes if isinstance(node, Binder)]
    bound = every.union(*(binder.variables for binder in binders))
    fixed = after.integers.union(*(link.variables for link in after.hypotheses))
    definitions = [part.trees for part in read_definitions(special)]
    loose = {name for head, body in definitions for name in free_names(body) if name not in free_names(head)}
    if shared := (fixed & every) | (loose & bound):
        raise InputError(
            f"{min(shared)} is bound in the general claim and free in the special case: rename it"
        )
