"""Goals that hold indicators: by cases on the events, and by the meaning of each event."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from functools import partial
from typing import cast

from pacverify.formulas.random_terms import COMPARISONS
from pacverify.formulas.tree import Link, Relation
from pacverify.symbolic.probability.hypotheses.setting import Setting
from pacverify.symbolic.probability.hypotheses.unpacking import conditions_of
from pacverify.symbolic.probability.normal.events import negated, opened
from pacverify.symbolic.probability.normal.forms import ONE, ZERO, Element, Form, is_event, named, total
from pacverify.symbolic.probability.normal.knowledge import over
from pacverify.symbolic.probability.normal.writing import comparison
from pacverify.symbolic.probability.theorems.comparing import points_for, value_at
from pacverify.symbolic.proof.rules import ProbabilityRule, ScalarRule
from pacverify.symbolic.proof.tree import Proof

MAX_EVENTS = 5
_MAX_CASES = 8


def events_in(form: Form) -> list[Element]:
    return [element for element in form.elements if is_event(element)]


def _said(event: Form) -> tuple[Form, Relation]:
    """That the event happens."""
    element = event.element
    if element and element.is_a("event", *COMPARISONS):
        return element.body, cast(Relation, element.name)
    return event - 1, "="


def _cases(setting: Setting, event: Form) -> Iterator[Setting]:
    """Settings that together cover every point at which the event happens."""
    element = event.element
    if event == ZERO or _is_evident(setting, negated(event)):
        return
    if element is None:
        yield setting
    elif element.is_a("event", "or"):
        yield from (case for part in element.parts for case in _cases(setting, part))
    elif element.is_a("event", "and"):
        cases = [setting]
        for part in sorted(element.parts, key=lambda each: each.size):
            cases = [case for each in cases for case in _cases(each, part)]
        yield from cases
    elif element.is_a("binder", "exists"):
        reach, inner = over(element), setting
        for hint in element.hints:
            inner = inner.with_variable(hint, reach.family == "integers")
        names = inner.introduced[-reach.arity :]
        for condition in conditions_of(reach, map(named, names)):
            inner = inner.supposing(*condition)
        yield from _cases(inner, element.body.renamed(dict(zip(element.variables, names, strict=True))))
    else:
        yield setting.supposing(*_said(event))


def _is_evident(setting: Setting, event: Form) -> bool:
    return setting.holds(*_said(event)) or setting.holds(event - 1, ">=")


def _in_every_case(setting: Setting, event: Form, conclusion: Link, prove: Callable[[Setting], bool]) -> bool:
    cases = list(itertools.islice(_cases(setting, event), _MAX_CASES + 1))
    for case in cases:
        with setting.session.noting() as used:
            if len(cases) > _MAX_CASES or not prove(case):
                return False
        supposed = case.hypotheses[len(setting.hypotheses) :]
        setting.session.note([Proof(ScalarRule.CASE, conclusion, tuple(used), hypotheses=supposed)])
    return True


def happens(setting: Setting, event: Form) -> bool:
    element = event.element
    if element is None or _is_evident(setting, event):
        return event == ONE or element is not None
    if element.is_a("event", *COMPARISONS):
        return setting.derives(*_said(event))
    conclusion = comparison(event - 1, "=")
    with setting.session.noting() as used:
        if not _by_meaning(setting, element, conclusion):
            return False
    setting.session.note([Proof(ProbabilityRule.LOGIC, conclusion, tuple(used))])
    return True


def _by_meaning(setting: Setting, event: Element, conclusion: Link) -> bool:
    if event.is_a("event", "and"):
        return all(happens(setting, part) for part in event.parts)
    if event.is_a("event", "or"):
        *others, last = sorted(event.parts, key=lambda part: part.size)

        def prove(case: Setting, waiting: tuple[Form, ...]) -> bool:
            if not waiting:
                return happens(case, last)
            return _in_every_case(
                case, negated(waiting[0]), conclusion, lambda inner: prove(inner, waiting[1:])
            )

        return prove(setting, tuple(others))
    if event.is_a("binder", "forall"):
        return happens(setting.within(over(event)), opened(setting, event))
    if event.is_a("binder", "exists"):
        for point in points_for(setting, event, [truth.form for truth in setting.truths]):
            if (value := value_at(setting, event, point)) is not None and happens(setting, value):
                return True
    return False


def by_events(setting: Setting, form: Form, relation: Relation) -> bool:
    """The events that count against the goal go first, since it is their happening that must be used."""
    if setting.holds(form, relation):
        return True
    if form.rational is not None:
        return False
    if not (events := events_in(form)):
        return setting.derives(form, relation)
    event = min(events, key=lambda each: form.terms.get(((each, 1),), 0))
    powers, conclusion = form.powers_of(event), comparison(form, relation)
    for outcome, value in ((event.form, total(powers.values())), (negated(event.form), powers.get(0, ZERO))):
        if setting.holds(value, relation):
            continue
        if value.rational is None:
            with setting.session.noting() as used:
                is_done = _in_every_case(
                    setting, outcome, conclusion, partial(by_events, form=value, relation=relation)
                )
            if is_done:
                setting.session.note(used)
                continue
        if not happens(setting, negated(outcome)):
            return False
    return True
