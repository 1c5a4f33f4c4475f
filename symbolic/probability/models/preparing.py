"""From a statement to the walks that look for its models."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pacverify.formulas.tree import (
    Binary,
    Binder,
    Call,
    Expr,
    Link,
    Unknown,
    children,
    walk,
    with_children,
)
from pacverify.symbolic.algebra.obstacles import Unsupported
from pacverify.symbolic.budget import Budget, OutOfBudget
from pacverify.symbolic.claims.statement import General, Statement
from pacverify.symbolic.probability.hypotheses.session import EFFORTS, Session
from pacverify.symbolic.probability.models.demands import Brief, briefs
from pacverify.symbolic.probability.models.searching import Walker
from pacverify.symbolic.probability.normal.events import opened
from pacverify.symbolic.probability.normal.forms import ZERO, Element, named
from pacverify.symbolic.probability.normal.functions import HALF, absolute, call, divide, raised
from pacverify.symbolic.probability.normal.knowledge import over
from pacverify.symbolic.probability.normal.writing import number, tree
from pacverify.symbolic.probability.search.definedness import is_concrete, is_endless
from pacverify.symbolic.probability.search.prover import Prover

_STEPS_A_LEMMA = 3000


def _is_gaussian(statement: Statement, root: Expr) -> bool:
    shapes = {name.shape for name, law in statement.distributed if getattr(law, "function", "") == "Normal"}
    return any(
        getattr(node, "function", "") == "Normal" or getattr(node, "shape", None) in shapes
        for node in walk(root)
    )


def _gaussian_mean(prover: Prover, element: Element) -> Expr | None:
    """A tail is written with erf, and any other mean as an integral."""
    law = element.parts[1].element if element.is_a("binder", "E") else None
    if law is None or not law.is_a("law", "Normal") or not prover.holds(law.parts[1], ">"):
        return None
    (mean, variance), name = law.parts, prover.within(over(element)).variables[0]
    body = opened(prover, element)
    if body.element and body.element.is_a("event", ">=", ">"):
        pieces = body.element.body.varying([name])
        if (slope := pieces.get(next(iter(named(name).terms)))) and pieces.keys() <= {(), *named(name).terms}:
            spread = absolute(prover, slope) * raised(prover, variance * 2, HALF)
            if prover.holds(slope, "!="):
                return tree(
                    (call(prover, "erf", [divide(slope * mean + pieces.get((), ZERO), spread)]) + 1) * HALF
                )
    distance = named(name) - mean
    weight = Call("exp", (Binary("/", Binary("^", tree(distance), number(2)), tree(variance * -2)),))
    scale = Call("sqrt", (tree(variance * Element("constant", "pi").form * 2),))
    infinity = Element("constant", "oo").form
    return Binary(
        "/",
        Binder("integral", (name,), Binary("*", tree(body), weight), (tree(-infinity), tree(infinity))),
        scale,
    )


def _in_closed_form(prover: Prover, node: Expr) -> Expr:
    """With proved values for the terms that no finite model has, or that are slow to enclose."""
    is_term = isinstance(node, Binder) or (isinstance(node, Call) and node.function == "KL")
    if not is_term:
        return with_children(node, [_in_closed_form(prover, part) for part in children(node)])
    try:
        if _is_gaussian(prover.session.statement, node):
            return (
                tree(prover.form(node), lambda e: _gaussian_mean(prover, e)) if prover.defines(node) else node
            )
        if isinstance(node, Binder) and is_endless(node) and is_concrete(node) and prover.defines(node):
            value = prover.about(Link(node, "=", node)).simplest(prover.form(node))
            return node if value.height else tree(value)
    except Unsupported:
        pass
    return node


def walkers(statement: Statement, link: Link | None, prover: Prover, budget: Budget) -> list[Walker]:
    """A lemma follows from the other assumptions, so a model need not be checked against it."""

    def follows(given: Sequence[General], wanted: General) -> bool:
        part = replace(statement, links=(wanted.link,), hypotheses=wanted.guards, general=tuple(given))
        if any(
            name in each.link.variables and name not in each.variables
            for name in wanted.variables
            for each in given
        ):
            return False
        try:
            return bool(
                Prover.start(Session(part, budget.part(0.3, _STEPS_A_LEMMA), EFFORTS[1])).prove(wanted.link)
            )
        except OutOfBudget:
            return False

    general = [
        *(General((), each) for each in statement.hypotheses),
        *(g for g in statement.general if not g.label),
    ]
    with prover.sharing(0.3):
        link = link and link.map(lambda side: _in_closed_form(prover, side))
    for place, each in enumerate(general):
        if not each.variables and any(_is_gaussian(statement, side) for side in each.link[::2]):
            # Its value may rest on the other assumptions, but not on itself.
            others = [g for g in general if not any(_is_gaussian(statement, side) for side in g.link[::2])]
            helper = Prover.start(
                Session(replace(statement, hypotheses=(), general=tuple(others), links=(each.link,)), budget)
            )
            general[place] = each._replace(link=each.link.map(partial(_in_closed_form, helper)))
    found = briefs(statement, Brief(tuple(general), link), follows)
    return [Walker(statement, _with_values(statement, brief, budget), budget) for brief in found]


def _with_values(statement: Statement, brief: Brief, budget: Budget) -> Brief:
    """A function that is given a formula may give an integral a closed form, whatever is assumed."""
    if not any(isinstance(name, Unknown) for name, _ in brief.defined):
        return brief
    bare = Statement(statement.claim, tuple(brief.links), integers=statement.integers)
    helper = Prover.start(Session(bare, budget.part(0.2, _STEPS_A_LEMMA), EFFORTS[1]))
    change = partial(_in_closed_form, helper)
    try:
        general = tuple(g if g.variables else g._replace(link=g.link.map(change)) for g in brief.general)
        return replace(brief, general=general, link=brief.link and brief.link.map(change))
    except OutOfBudget:
        return brief
