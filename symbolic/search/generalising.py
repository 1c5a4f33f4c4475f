"""Proving a more general claim, in which one part is replaced by any number that obeys a proved bound.

Nothing is taken on trust: that the part is defined, finite and within the bound is proved each time.
"""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from pacverify.core.findings import Step
from pacverify.formulas.catalogue import CATALOGUE
from pacverify.formulas.functions import closed_form
from pacverify.formulas.tree import (
    Call,
    Constant,
    Expr,
    Link,
    Name,
    Number,
    fold,
    free_names,
    replace_part,
    substitute,
    walk,
    with_children,
)
from pacverify.symbolic.claims.definitions import has_calculus
from pacverify.symbolic.claims.reading import read_statement
from pacverify.symbolic.claims.statement import Claim, Statement
from pacverify.symbolic.domain.cases import Case, domain
from pacverify.symbolic.domain.regions import Region
from pacverify.symbolic.proof.steps import relation, step
from pacverify.symbolic.search.goals import Goals

Steps = tuple[Step, ...]
_RANGE = ("0 <= q <= 1", "0 < p < 1")
_LOWER_BOUNDS = ("kl(q, p) >= 2*(q - p)^2", "kl(q, p) >= (q - p)^2/(2*max(q, p))")
_DEPTH = 3
_MAX_NODES = 1000  # in a claim that is searched for repeated parts
_ZERO = Number(Fraction(0))


def through_pinsker(statement: Statement, link: Link, everywhere: Region) -> Steps | None:
    """For a claim in which kl(q, p) is buried in an assumption or under a square root."""
    roots = [node for node in _nodes(link) if isinstance(node, Call) and node.function == "sqrt"]
    nodes = [node for root in roots for node in walk(root)]
    nodes += [node for each in statement.hypotheses for node in _nodes(each)]
    calls = list(dict.fromkeys(node for node in nodes if isinstance(node, Call) and node.function == "kl"))
    if len(calls) != 1 or not set(free_names(calls[0])) <= set(statement.variables):
        return None
    values, stand_in = dict(zip("qp", calls[0].arguments, strict=True)), _fresh(statement)
    for text in _LOWER_BOUNDS:
        lemma = read_statement(Claim(text, _RANGE))
        bound, *needed = (
            Link(substitute(each.left, values), each.relation, substitute(each.right, values))
            for each in lemma.links + lemma.hypotheses
        )
        if any(_proof(each, statement.hypotheses, everywhere) is None for each in needed):
            return None
        goal, *known = (
            _hiding(each, calls[0], stand_in) for each in (link, bound, *needed, *statement.hypotheses)
        )
        if (main := _proof(goal, known, everywhere)) and (
            side := _proof(lemma.links[0], lemma.hypotheses, everywhere)
        ):
            first = step("first, wherever 0 <= q <= 1 and 0 < p < 1", 0, lemma.claim)
            return (first, *_indented(side), *_enough("kl", known[0], main))
    return None


def through_a_common_part(statement: Statement, link: Link, everywhere: Region) -> Steps | None:
    """For a claim in which several variables occur only through one repeated part, such as a complexity."""
    if len(_nodes(link)) > _MAX_NODES or has_calculus(link.left) or has_calculus(link.right):
        return None
    needed = [condition for node in _nodes(link) for condition in _domain_of(node)]
    link, stand_in = Link(_inlined(link.left), link.relation, _inlined(link.right)), _fresh(statement)
    repeated = [node for node, count in Counter(_nodes(link)).items() if count > 1]
    part = min(repeated, key=lambda node: len(_hiding(link, node, stand_in).variables), default=None)
    if part is None or len((goal := _hiding(link, part, stand_in)).variables) >= len(link.variables):
        return None
    needed.append(Link(part, "<", Constant("oo")))
    if any(_proof(each, statement.hypotheses, everywhere) is None for each in needed):
        return None
    kept = [each for each in statement.hypotheses if set(each.variables) <= set(goal.variables)]
    for bound in (Link(part, ">", _ZERO), Link(part, ">=", _ZERO)):
        if side := _proof(bound, statement.hypotheses, everywhere):
            known = _hiding(bound, part, stand_in)
            if main := _proof(goal, [known, *kept], everywhere):
                return (step("first", 0, relation(*bound)), *_indented(side), *_enough("that", known, main))
            break
    return None


def _nodes(link: Link) -> list[Expr]:
    return [*walk(link.left), *walk(link.right)]


def _fresh(statement: Statement) -> Name:
    return next(Name(name) for i in itertools.count(1) if (name := f"K_{i}") not in statement.variables)


def _hiding(link: Link, part: Expr, stand_in: Name) -> Link:
    return link.map(lambda side: replace_part(side, part, stand_in))


def _certificate_formula(node: Expr) -> Expr | None:
    is_certificate = (
        isinstance(node, Call) and node.function in CATALOGUE and CATALOGUE[node.function].is_certificate
    )
    return closed_form(node.function) if isinstance(node, Call) and is_certificate else None


def _inlined(root: Expr) -> Expr:
    """With each certificate written out. It is the same where `_domain_of` holds."""

    def combine(node: Expr, parts: list[Expr]) -> Expr:
        if isinstance(node, Call) and (formula := _certificate_formula(node)):
            names = (parameter.name for parameter in CATALOGUE[node.function].parameters)
            return substitute(formula, dict(zip(names, parts, strict=True)))
        return with_children(node, parts)

    return fold(root, combine)


def _domain_of(node: Expr) -> Iterator[Link]:
    if isinstance(node, Call) and _certificate_formula(node):
        for parameter, argument in zip(CATALOGUE[node.function].parameters, node.arguments, strict=True):
            known = parameter.domain
            high = Constant("oo") if known.high == math.inf else Number(Fraction(known.high))
            yield Link(argument, ">=" if known.low_closed else ">", Number(Fraction(known.low)))
            yield Link(argument, "<=" if known.high_closed else "<", high)


def _indented(steps: Steps) -> Iterator[Step]:
    return (replace(each, level=each.level + 1) for each in steps)


def _enough(part: str, bound: Link, proof: Steps) -> Steps:
    reason = f"so it is enough to prove the claim with {part} replaced by any"
    return (step(reason, 0, relation(*bound)), *_indented(proof))


def _proof(link: Link, hypotheses: Sequence[Link], everywhere: Region) -> Steps | None:
    names = frozenset(name for each in (link, *hypotheses) for name in each.variables)
    goals = Goals(link, domain(Case(everywhere, names), hypotheses))
    return goals.steps() if any(map(goals.attempt, range(_DEPTH + 1))) else None
