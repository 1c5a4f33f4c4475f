"""The verdict on one link of a statement that is not scalar."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from pacverify.core.errors import InputError, shorten
from pacverify.core.findings import Finding, Verdict
from pacverify.formulas.tree import (
    Binder,
    Chain,
    Expr,
    Link,
    Name,
    Relation,
    Unknown,
    free_names,
)
from pacverify.formulas.unparse import unparse
from pacverify.symbolic.algebra.obstacles import Obstacle, Unsupported
from pacverify.symbolic.budget import Budget, OutOfBudget
from pacverify.symbolic.claims.statement import General, Statement
from pacverify.symbolic.probability.hypotheses.session import EFFORTS, Session
from pacverify.symbolic.probability.models.preparing import walkers
from pacverify.symbolic.probability.models.searching import Assessment, Walker
from pacverify.symbolic.probability.models.witnesses import refutation
from pacverify.symbolic.probability.normal.events import OPPOSITE
from pacverify.symbolic.probability.normal.reading import ends_of
from pacverify.symbolic.probability.normal.writing import comparison, number
from pacverify.symbolic.probability.search.definedness import may_diverge
from pacverify.symbolic.probability.search.prover import Prover
from pacverify.symbolic.probability.statements import prepared
from pacverify.symbolic.proof.decision import proved
from pacverify.symbolic.proof.rules import ProbabilityRule
from pacverify.symbolic.proof.showing import show_proof
from pacverify.symbolic.proof.tree import Proof

_FIRST_LOOK, _SECOND_LOOK, _MODEL_LOOK = 60, 3000, 400  # moves of a walk among models
_MODEL_ROUNDS = 5
_FIRST_STEPS, _HINT_STEPS = 600, 1000
_GIVING_UP = (OutOfBudget, Obstacle, RecursionError)


def decide(statement: Statement, link: Link, budget: Budget, refute: bool = True) -> Finding:
    """Without `refute` no counterexample is sought; that is for testing the rules.

    Raises InputError if the assumptions are proved to contradict each other.
    """
    return _Decider(prepared(statement, link), budget, refute).verdict()


def _text(link: Link) -> str:
    return shorten(unparse(Chain((link.left, link.right), (link.relation,))), 200)


class _Decider:
    def __init__(self, statement: Statement, budget: Budget, refute: bool) -> None:
        self._statement, self._link, self._budget, self._refute = (
            statement,
            statement.links[0],
            budget,
            refute,
        )
        self._walkers: list[Walker] = []
        self._why = "neither a proof nor a counterexample was found"

    def verdict(self) -> Finding:
        try:
            prover = Prover.start(Session(self._statement, self._budget))
            self._walkers = walkers(self._statement, self._link, prover, self._budget) if self._refute else []
        except _GIVING_UP:
            return Finding("", Verdict.UNDECIDED, "the assumptions are too large to work with")
        if finding := self._looked(_FIRST_LOOK, self._budget.part(0.2, _FIRST_STEPS)):
            return finding
        for walker in self._walkers[:1]:
            walker.budget, prover.session.guide = self._budget, walker.is_ever_positive
        if proof := self._proof(prover):
            return self._proved(prover, proof)
        if finding := self._looked(_SECOND_LOOK, self._budget.part(0.8)):
            return finding
        for walker in self._walkers:
            if walker.undefined:
                return self._refuted(walker, walker.undefined)
        if not any(walker.model for walker in self._walkers):
            self._refuse_contradiction(prover)
        return Finding("", Verdict.UNDECIDED, self._why)

    def _proof(self, prover: Prover) -> Proof | None:
        proof, link = None, self._link
        try:
            with prover.sharing(0.7):
                if proof := prover.prove(link):
                    return proof
                prover.check(link.left)
                prover.check(link.right)
                self._why += f"; left open: {_text(comparison(*prover.difference(link)))}"
        except Unsupported as error:
            self._why += "; " + " ".join(
                _text(part) if isinstance(part, Link) else str(part) for part in error.args
            )
        except _GIVING_UP:
            self._why = "the time ran out"
        return proof

    def _looked(self, moves: int, budget: Budget) -> Finding | None:
        for place, walker in enumerate(self._walkers):
            walker.budget = budget.part(1 / (len(self._walkers) - place))
            try:
                if trial := walker.walk(moves):
                    return self._refuted(walker, trial)
            except _GIVING_UP:
                continue
        return None

    def _refuted(self, walker: Walker, trial: Assessment) -> Finding:
        walker.budget = self._budget.part(0.5, 4 * _FIRST_STEPS)
        with contextlib.suppress(*_GIVING_UP):
            trial = walker.simplest(trial)
        walker.budget = Budget(math.inf)
        return refutation(walker, trial, self._remedy(trial))

    def _remedy(self, trial: Assessment) -> str:
        """A sign that the witness lacks, and with which the claim is proved."""
        statement, budget = self._statement, self._budget.part(0.5, _HINT_STEPS)
        for quantity, relation in self._signs_lacking(trial):
            extra = General(
                tuple(free_names(quantity)) if isinstance(quantity, Unknown) else (),
                Link(quantity, relation, number(0)),
            )
            stronger = replace(statement, general=(*statement.general, extra))
            try:
                prover = Prover.start(Session(stronger, budget.part(0.5), EFFORTS[1]))
                if prover.prove(self._link) and self._has_model(stronger, prover, budget):
                    return f". It is proved if {_text(extra.link)} is assumed too"
            except _GIVING_UP:
                continue
        return ""

    def _signs_lacking(self, trial: Assessment) -> Iterator[tuple[Expr, Relation]]:
        quantities: list[Name | Unknown] = [*map(Name, self._link.variables)]
        nodes = (node for node in self._link.nodes if isinstance(node, Unknown))
        quantities += {n.shape: n for n in nodes if all(isinstance(a, Name) for a in n.arguments)}.values()
        for quantity in quantities:
            values = [
                v
                for dial, v in trial.world.values.items()
                if dial.name == quantity.name and dial.sort == "real"
            ]
            if values and min(values) <= 0:
                if min(values) < 0:
                    yield quantity, ">="
                yield quantity, ">"

    def _has_model(self, statement: Statement, prover: Prover, budget: Budget) -> bool:
        try:
            return any(walker.walk(_MODEL_LOOK) for walker in walkers(statement, None, prover, budget))
        except _GIVING_UP:
            return False

    def _is_ever_finite(self, prover: Prover) -> bool:
        with suppress(*_GIVING_UP):
            found = self._walkers or walkers(self._statement, self._link, prover, self._budget)
            for walker in found * _MODEL_ROUNDS:
                walker.budget = self._budget
                if not (walker.model and walker.model.sides):
                    walker.walk(3)
                if walker.model and walker.model.sides:
                    return True
        return False

    def _proved(self, prover: Prover, proof: Proof) -> Finding:
        has_model = any(walker.model for walker in self._walkers)
        if has_model or self._has_model(self._statement, prover, self._budget.part(0.8)):
            if any(map(may_diverge, self._link.nodes)) and not self._is_ever_finite(prover):
                message = "it holds wherever its terms are finite, but no model was found in which they are"
                return Finding("", Verdict.UNDECIDED, message, steps=show_proof(proof))
            return proved(proof, _scope(self._statement, proof))
        self._refuse_contradiction(prover)
        message = "it follows from the assumptions, but no model was found that satisfies them all"
        return Finding(
            "", Verdict.UNDECIDED, message + ", so it may be true only vacuously", steps=show_proof(proof)
        )

    def _refuse_contradiction(self, prover: Prover) -> None:
        statement = self._statement
        wanted = [
            *statement.hypotheses,
            *(each.link for each in statement.general if not (each.guards or each.label)),
        ]
        for left, relation, right in wanted:
            try:
                opposite = Link(left, OPPOSITE[relation], right)
                budget = self._budget.part(0.3, _HINT_STEPS)
                if Prover.start(Session(replace(statement, links=(opposite,)), budget, EFFORTS[1])).prove(
                    opposite
                ):
                    raise InputError("no model satisfies all the assumptions")
            except _GIVING_UP:
                continue


def _scope(statement: Statement, proof: Proof) -> str:
    """What `proved` means for this claim."""
    links = (*statement.links, *statement.hypotheses, *(each.link for each in statement.general))
    nodes = [node for link in links for node in link.nodes]
    binders = [node for node in nodes if isinstance(node, Binder)]
    message, finite = "defined and true on the whole assumed domain", []
    if any(b.kind in ("E", "Var") for b in binders) or any(
        getattr(n, "function", "") in ("KL", "kl") for n in nodes
    ):
        message, finite = message + ", for all laws", ["expectations", "divergences"]
    words = {
        "sum": "infinite sums",
        "prod": "infinite products",
        "integral": "integrals",
        "sup": "suprema",
        "inf": "infima",
    }
    for binder in binders:
        is_over_a_set = len(ends_of(binder)) == 1 and binder.kind not in ("sum", "prod")
        if binder.kind in words and (is_over_a_set or may_diverge(binder)):
            finite.append(words[binder.kind])
    if finite:
        *first, last = dict.fromkeys(finite)
        listed = f"{', '.join(first)} and {last}" if first else last
        where = " under which" if "expectations" in finite else ", wherever"
        lemmas = " and in its lemmas" * any(each.label for each in statement.general)
        message += f"{where} the {listed} in it{lemmas} are finite"
    spaces = (step.arguments["set"] for step in proof.walk() if step.rule is ProbabilityRule.WHOLE_SPACE)
    return message + next((f", taking the laws to be on {unparse(each)}" for each in spaces), "")  # type: ignore[arg-type]
