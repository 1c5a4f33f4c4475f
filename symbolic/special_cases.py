"""A proved claim about arbitrary functions holds for particular ones that meet its assumptions."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from pacverify.core.errors import InputError
from pacverify.core.findings import Step, Verdict
from pacverify.formulas.binders import FORMS, OF_CHANCE
from pacverify.formulas.functions import FUNCTIONS
from pacverify.formulas.random_terms import ABOUT_LAWS, is_bare
from pacverify.formulas.tree import (
    Binder,
    Call,
    Expr,
    Link,
    Name,
    Unknown,
    free_names,
    fresh_name,
    substitute,
    walk,
)
from pacverify.formulas.unparse import unparse
from pacverify.symbolic.claims.findings import ClaimFinding
from pacverify.symbolic.claims.parts import ClaimPart
from pacverify.symbolic.claims.reading import read_definitions, read_statement
from pacverify.symbolic.claims.statement import Claim, Statement
from pacverify.symbolic.probability.normal.reading import with_ranges
from pacverify.symbolic.probability.search.definedness import is_concrete, is_endless, may_diverge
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
    texts = [f"abs({unparse(_anywhere(head, statement))}) < oo" for head in _filled(before, added)]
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


def _anywhere(head: Call, statement: Statement) -> Expr:
    """At arguments of which no assumption speaks."""
    taken = {name for link in statement.hypotheses for name in link.variables} | statement.integers
    taken |= {name for _, law in statement.distributed for name in free_names(law)}
    everything = taken.union(*(link.variables for link in _links(statement)), free_names(head))
    return substitute(
        head, {name: Name(fresh_name(name, everything)) for name in free_names(head) if name in taken}
    )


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


def _nodes(statement: Statement) -> list[Expr]:
    return [node for link in _links(statement) for node in link.map(with_ranges).nodes]


def _must_converge(node: Expr) -> bool:
    return isinstance(node, Binder) and is_endless(node) and is_concrete(node)


def _mentioned(body: Expr) -> set[str]:
    """With what is applied or has a subscript, as the h of h(x) and the S and i of S_i."""
    bound = {name for node in walk(body) if isinstance(node, Binder) for name in node.variables}
    heads = {getattr(node, "name", getattr(node, "function", "")) for node in walk(body)} - bound
    return set(free_names(body)).union(heads, *(name.split("_") for name in heads)) - (
        bound - set(free_names(body))
    )


def _filled(before: Statement, added: list[ClaimPart]) -> list[Call]:
    """The heads of the definitions that stand for arbitrary functions. Any other only serves those."""
    nodes = _nodes(before)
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
    if any(
        part.trees[0].function in before.integers
        for part in read_definitions(special)
        if isinstance(part.trees[0], Call)
    ):
        raise InputError("a special case cannot define a function that is assumed to be whole")
    every = {name for each in before.general for name in each.variables}
    binders = [node for link in _links(before) for node in link.nodes if isinstance(node, Binder)]
    bound = every.union(*(binder.variables for binder in binders))
    fixed = after.integers.union(
        *(link.variables for link in after.hypotheses),
        *(
            set(link.variables) - set(each.variables)
            for each in after.general
            for link in (each.link, *each.guards)
        ),
        *(free_names(law) for _, law in after.distributed),
    )
    definitions = [part.trees for part in read_definitions(special)]
    loose = {name for head, body in definitions for name in _mentioned(body) - set(free_names(head))}
    if any(map(_must_converge, _nodes(after))) and any(map(may_diverge, _nodes(before))):
        raise InputError("a special case cannot give the terms of an infinite sum, an integral or an optimum")
    if shared := (fixed & every) | (loose & bound):
        raise InputError(
            f"{min(shared)} is bound in the general claim and free in the special case: rename it"
        )
