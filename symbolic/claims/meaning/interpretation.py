"""From the trees of a claim, its assumptions and its definitions to the statement that they make."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pacverify.core.errors import FormulaError, LimitError
from pacverify.core.escaping import for_latex
from pacverify.core.findings import Step
from pacverify.formulas.events import INFINITY, MINUS_INFINITY
from pacverify.formulas.latex.readings import Reading
from pacverify.formulas.random_terms import OUTCOME
from pacverify.formulas.roles import Roles
from pacverify.formulas.tree import Chain, Expr, Link, Name, Unknown, substitute
from pacverify.formulas.typeset import to_latex
from pacverify.formulas.unparse import unparse
from pacverify.symbolic.claims.choices import Choices
from pacverify.symbolic.claims.definitions import Definitions
from pacverify.symbolic.claims.meaning.assumptions import Assumptions, completed, listed_families
from pacverify.symbolic.claims.meaning.bound_names import (
    check_ranges,
    held_constant,
    real_counts,
    with_ranges,
)
from pacverify.symbolic.claims.meaning.conventions import refuse_hidden_meanings, unstated
from pacverify.symbolic.claims.meaning.declarations import check_declarations
from pacverify.symbolic.claims.meaning.generality import generalised
from pacverify.symbolic.claims.meaning.names import named
from pacverify.symbolic.claims.meaning.paper_conventions import random_in_paper, with_hidden_dependence
from pacverify.symbolic.claims.meaning.randomness import random_names, with_outcomes
from pacverify.symbolic.claims.parts import ClaimPart, trees_of, within
from pacverify.symbolic.claims.statement import Distributed, General, Statement

MAX_LINKS = 100
_MAX_INFINITE = 3  # names that may be infinite


def interpret(parts: list[ClaimPart], reading: Reading, choices: Choices) -> Statement:
    """The claim comes first among the parts. `reading` is what the LaTeX parser has recorded of them.

    In a paper, an assumption that cannot be read is left out.
    """
    while True:
        try:
            return _interpret(parts, reading, choices)
        except FormulaError as error:
            faulty = [
                part
                for part in parts[1:]
                if part.trees and part.kind == "assume" and part.source == error.source
            ]
            if not (reading.paper and faulty):
                raise
            parts = [part._replace(trees=()) if part in faulty else part for part in parts]


def _interpret(parts: list[ClaimPart], reading: Reading, choices: Choices) -> Statement:
    with within("claim", parts[0].source):
        _check_chain(parts[0])
    parts = named(parts, reading)
    listed = {
        name: ends for p in parts if p.kind == "assume" for name, ends in listed_families(p.trees).items()
    }
    parts = [_completed(part, choices) for part in parts]
    roles = Roles.of(trees_of(parts))
    parts = [with_ranges(part, roles, reading, choices) for part in parts]
    if reading.paper:
        parts = [part.map(with_hidden_dependence) for part in parts]
    shown = [step for part in parts[1:] if not reading.paper for step in _as_read(part)]
    definitions = Definitions.of([part for part in parts if part.kind == "define"])
    claim, *assume = (part.map(definitions.expand) for part in parts if part.kind != "define")
    assumed = Assumptions(listed=listed)
    for number, part in enumerate(assume):
        with within("assume", part.source):
            for clause in part.trees:
                assumed.add(clause, number)
    roles = Roles.of(trees_of([claim, *assume]))
    if counts := real_counts(claim.trees, assumed):
        names = ", ".join(counts)
        if reading.paper or choices.pick(f"assume {names} in Z", ("", f"{names} is whole")):
            assumed.integers.update(counts)
        else:
            shown.append(_remark(f"{names} counts something, yet need not be whole: assume {names} in Z"))
    with within("claim", claim.source):
        check_ranges(claim.trees, assumed, reading)
        if not reading.paper:
            refuse_hidden_meanings(claim.trees, assumed)
            check_declarations(claim.trees, assumed)
            reading.unread |= dict.fromkeys(unstated(claim.trees, assumed, reading))
        shown += [_remark(words) for words in held_constant(claim, assumed, reading)]
    if reading.paper:
        assumed.declared |= dict.fromkeys(
            random_in_paper(claim.trees, trees_of(assume), roles.laws | roles.sets), True
        )
    random = random_names(claim.trees, assumed, roles.laws | roles.sets, choices, guess=not reading.paper)
    claim, assumed = claim.map(lambda side: with_outcomes(side, random)), _with_outcomes(assumed, random)
    relations = [generalised(each, assumed, claim.trees, roles.laws, choices) for each in assumed.relations]
    if any(len(new.guards) < len(old.guards) for new, old in zip(relations, assumed.relations, strict=True)):
        shown.append(_remark("the one set that is named is taken to be the whole space"))
    statement = Statement(
        Chain(parts[0].trees, parts[0].relations),
        tuple(Chain(claim.trees, claim.relations).links()),
        tuple(each.link for each in relations if not each.variables),
        tuple(each for each in relations if each.variables),
        frozenset(assumed.integers),
        roles.laws,
        tuple(Distributed(_random(name), law) for name, law in assumed.distributed),
        tuple(tuple(map(_random, group)) for group in assumed.independent),
        tuple(map(_random, assumed.identical)),
        reading=(*shown, *map(_remark, _conventions(random, relations, roles, reading))),
        unread=tuple(reading.unread),
        sources=tuple((each.link, each.source) for each in assumed.relations),
    )
    return _with_infinite_values(statement, choices)


def _check_chain(claim: ClaimPart) -> None:
    if not claim.relations:
        raise FormulaError("expected two sides with =, !=, <, <=, > or >= between them", claim.trees[0].span)
    if len(claim.relations) > MAX_LINKS:
        raise LimitError(f"a chain may have at most {MAX_LINKS} links")
    if "~" in claim.relations:
        raise FormulaError(
            "≈ has no exact meaning: write abs(left - right) <= tolerance", claim.trees[1].span
        )


def _completed(part: ClaimPart, choices: Choices) -> ClaimPart:
    with within(part.kind, part.source):
        return part._replace(trees=tuple(completed(part.trees, choices))) if part.kind == "assume" else part


def _as_read(part: ClaimPart) -> Iterator[Step]:
    for node in [Chain(part.trees, part.relations)] if part.kind == "define" else part.trees:
        yield Step(part.kind, unparse(node), to_latex(node))


def _remark(words: str) -> Step:
    return Step("where", words, rf"\text{{{for_latex(words.encode('ascii', 'replace').decode())}}}")


def _conventions(
    random: list[str], relations: list[General], roles: Roles, reading: Reading
) -> Iterator[str]:
    if random:
        yield f"{', '.join(random)} {'are random, with any joint law' if random[1:] else 'is random'}"
    if laws := sorted(name for name in roles.laws if name.isascii()):
        yield f"{', '.join(laws)} {'are any distributions' if laws[1:] else 'is any distribution'}"
    if functions := [name for name in roles.applied if name[0].isalpha() and name not in random]:
        yield f"{', '.join(functions)} {'are' if functions[1:] else 'is'} arbitrary"
    if names := list(dict.fromkeys(n for each in relations for n in each.variables if n != OUTCOME)):
        yield f"what is assumed of a function or a family holds for every {', '.join(names)}"


def _with_outcomes(assumed: Assumptions, random: Sequence[str]) -> Assumptions:
    def change(node: Expr) -> Expr:
        return with_outcomes(node, random)

    return replace(
        assumed,
        relations=[
            e._replace(link=e.link.map(change), guards=tuple(g.map(change) for g in e.guards))
            for e in assumed.relations
        ],
        distributed=[(change(name), change(law)) for name, law in assumed.distributed],
        independent=[tuple(map(change, group)) for group in assumed.independent],
        identical=list(map(change, assumed.identical)),
    )


def _random(node: Expr) -> Unknown:
    if not isinstance(node, Unknown):
        raise FormulaError(f"{unparse(node)} is said to be both constant and random")
    return node


def _with_infinite_values(statement: Statement, choices: Choices) -> Statement:
    """Variables are real. One that an assumption allows to be infinite is tried as that too."""
    allowed: dict[str, Expr] = {}
    fixed: dict[str, Expr] = {}
    for link in statement.hypotheses:
        below, above = link[::2] if link.relation != ">=" else link[::-2]
        for name, end in ((below, above), (above, below)):
            if isinstance(name, Name) and link.relation == "=" and end in (INFINITY, MINUS_INFINITY):
                fixed[name.name] = end
            elif isinstance(name, Name) and link.relation in ("<=", ">="):
                allowed |= {name.name: end} if end == (INFINITY if name is below else MINUS_INFINITY) else {}
    if len(allowed) > _MAX_INFINITE:
        raise LimitError(f"at most {_MAX_INFINITE} variables may have a range that is closed at ∞")
    groups = [group for size in range(len(allowed) + 1) for group in itertools.combinations(allowed, size)]
    options = [" and ".join(f"{name} = {unparse(allowed[name])}" for name in group) for group in groups]
    group = groups[choices.pick("write < oo, or a round bracket, to leave ∞ out", options)] if allowed else ()
    if not (values := fixed | {name: allowed[name] for name in group}):
        return statement

    def at_infinity(links: Sequence[Link]) -> tuple[Link, ...]:
        return tuple(link.map(lambda side: substitute(side, values)) for link in links)

    return replace(
        statement, links=at_infinity(statement.links), hypotheses=at_infinity(statement.hypotheses)
    )
