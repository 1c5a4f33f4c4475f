"""The search: take the smallest open goal, try to close it, and add the goals that it comes down to."""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Iterator
from typing import NamedTuple

from pacverify.symbolic.algebra.obstacles import Unsupported
from pacverify.symbolic.probability.hypotheses.abstraction import Abstraction
from pacverify.symbolic.probability.hypotheses.session import Truth
from pacverify.symbolic.probability.normal.forms import ZERO, Element, Form
from pacverify.symbolic.probability.normal.writing import comparison
from pacverify.symbolic.probability.search.cases import MAX_EVENTS, by_events, events_in
from pacverify.symbolic.probability.search.moves import Move, Target, at_once, moves
from pacverify.symbolic.probability.theorems.comparing import values_of
from pacverify.symbolic.proof.rules import ProbabilityRule
from pacverify.symbolic.proof.tree import Proof

_MAX_MOVES = 9  # in a row
_MAX_EXTRA = 4  # truths that the prover for real variables is offered, one at a time


class _Trail(NamedTuple):
    target: Target
    before: _Trail | None = None
    move: Move | None = None
    length: int = 0
    cost: float = 0

    def proof(self, last: Proof) -> Proof:
        trail = self
        while trail.before and (move := trail.move):
            trail = trail.before
            _, form, relation = trail.target
            premises = (*dict.fromkeys(move.premises), last)
            last = Proof(move.rule, comparison(form, relation), premises, move.evidence)
        return last


def _terms(form: Form) -> set[Element]:
    return {
        e for e in form.walk(under_binders=False) if e.variables or e.kind in ("unknown", "call", "event")
    }


def weight(form: Form, familiar: set[Element] | None = None) -> float:
    """How far a goal seems from being closed. A term that nothing speaks of is seldom got rid of."""
    terms = _terms(form)
    strange = sum(1 for each in terms if each.height and each not in familiar) if familiar is not None else 0
    return sum(2 + each.size / 5 for each in terms) + 1.5 * strange + len(form.terms) / 4 + form.size / 30


def search(start: Target, goals: int, theorems: bool) -> Proof | None:
    familiar = _terms(start.form).union(
        *(_terms(each.form) for each in start.setting.truths_about(start.form))
    )
    order, seen = itertools.count(), {start}
    waiting = [(0.0, next(order), _Trail(start))]
    remaining = goals
    while waiting and remaining > 0:
        trail = heapq.heappop(waiting)[2]
        setting, form, _ = trail.target
        setting.session.budget.spend(10)
        if trail.before and setting.fails_in_a_model(form, trail.target.relation):
            continue
        remaining -= 1
        is_new = not trail.before or trail.before.target.setting is not setting
        try:
            if proof := _closed(trail.target, is_new):
                return trail.proof(proof)
            for move in at_once(trail.target):
                if proof := _closed(move.target, True):
                    return _Trail(move.target, trail, move).proof(proof)
            truths = setting.all_about(form, theorems)
            if proof := _closed_with(trail.target, truths, is_new or trail.length < 2):
                return trail.proof(proof)
            with setting.session.noting():
                found = moves(trail.target, truths) if remaining and trail.length < _MAX_MOVES else []
        except Unsupported:
            continue
        for move in found:
            new = move.target.primitive
            if new not in seen and (new.form.rational is None or new.setting.holds(*new[1:])):
                seen.add(new)
                cost = trail.cost + 1 + move.cost
                step = _Trail(new, trail, move, trail.length + 1, cost)
                with setting.session.noting():
                    if new.setting.holds(*new[1:]) and (proof := _closed(new, False)):
                        return step.proof(proof)
                heapq.heappush(waiting, (cost + weight(new.form, familiar), next(order), step))
    return None


def _closed(target: Target, is_new: bool) -> Proof | None:
    return target.setting.once(("closed", *target[1:], is_new), _close, target, is_new)


def _close(target: Target, is_new: bool) -> Proof | None:
    setting, form, relation = target
    link = comparison(form, relation)
    with setting.session.noting() as used:
        if setting.holds(form, relation):
            return (
                used[0] if len(used) == 1 and form.terms else Proof(ProbabilityRule.SIGNS, link, tuple(used))
            )
    if form.rational is not None:
        return None
    abstraction, depth = Abstraction(setting), setting.session.effort.depth
    tried: list[list[Truth]] = []
    for reach in (0, 1, 3) if is_new else (0, 1):
        if (truths := abstraction.related(form, reach)) not in tried:
            tried.append(truths)
            if proof := abstraction.prove(form, relation, truths, depth if not reach else min(depth, 3)):
                return proof
    if 0 < len(events_in(form)) <= MAX_EVENTS:
        with setting.session.noting() as used:
            if by_events(setting, form, relation):
                return Proof(ProbabilityRule.EVENTS, link, tuple(used))
    return _for_each_value(target) if is_new else None


def _for_each_value(target: Target) -> Proof | None:
    setting, form, relation = target
    for element in form.elements:
        powers = (
            form.powers_of(element) if element.is_a("call", "abs", "max", "min") and element.height else {}
        )
        if powers and powers.keys() <= {0, 1}:
            with setting.session.noting() as used:
                rest = powers.get(0, ZERO)
                is_against = setting.holds(powers[1], ">=" if element.name == "min" else "<=")
                if is_against and all(
                    setting.derives(rest + powers[1] * v, relation) for v in values_of(element)
                ):
                    return Proof(ProbabilityRule.PARTS, comparison(form, relation), tuple(used))
    return None


def _offers(target: Target, truths: list[Truth]) -> Iterator[list[Truth]]:
    """What a theorem says of terms that are all in the goal or its hypotheses already."""
    setting, form, _ = target
    abstraction, given = Abstraction(setting), setting.truths_about(form)
    known = {
        leaf
        for each in (form, *(t.form for t in abstraction.related(form, 1)))
        for leaf in abstraction.leaves(each)
    }
    fitting = [t for t in truths if t not in given and abstraction.leaves(t.form).keys() <= known]
    for truth in fitting[:_MAX_EXTRA]:
        yield abstraction.related(form, 1, [truth])
    if len(fitting) > 1:
        yield abstraction.related(form, 1, fitting)


def _closed_with(target: Target, truths: list[Truth], is_early: bool) -> Proof | None:
    setting, form, relation = target
    depth = setting.session.effort.depth
    for offer in _offers(target, truths) if is_early else ():
        if proof := Abstraction(setting).prove(form, relation, offer, min(depth, 4)):
            return proof
    whole = Abstraction(setting, kept=True)
    related = whole.related(form, int(is_early))
    if any(e.is_a("call", "kl") for each in (form, *(t.form for t in related)) for e in whole.visible(each)):
        return whole.prove(form, relation, related, depth)
    return None
