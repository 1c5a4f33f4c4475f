"""Whether a step holds with the probability that it states, by the union bound over its premises' events."""

from __future__ import annotations

from collections.abc import Iterable

from pacverify.audit.documents.steps.obligations import Branch, Obligation
from pacverify.audit.documents.steps.reading.problems import pose
from pacverify.audit.documents.steps.search.attempts import guided
from pacverify.audit.documents.steps.search.guidance import Scout
from pacverify.core.errors import InputError


def has_its_chance(obligation: Obligation, used: Iterable[int]) -> bool:
    stated = obligation.chance
    events = sorted({event for number in used for event in obligation.givens[number].chances})
    if not stated or stated.failure is None or events in ([], [stated]):
        return True
    if not (stated.failure and all(event.failure for event in events)):
        return False
    branch = Branch(" + ".join(f"( {event.failure} )" for event in events), stated.failure)
    total = Obligation((branch,), "<=", tuple(given for given in obligation.givens if given.defines))
    try:
        return bool(guided(Scout(pose(total, branch), frozenset()), frozenset()).shown)
    except InputError:
        return False
