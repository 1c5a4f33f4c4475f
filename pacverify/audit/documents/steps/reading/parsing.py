"""The formulas of one step and its premises, parsed so that each name means the same in all."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from pacverify.audit.documents.steps.reading.samples import with_whole_samples
from pacverify.core.errors import InputError
from pacverify.formulas.latex.applications import is_simple
from pacverify.formulas.latex.parser import parse, parse_clauses
from pacverify.formulas.latex.readings import Ambiguity, Reading
from pacverify.formulas.roles import Roles
from pacverify.formulas.tree import (
    Expr,
)
from pacverify.symbolic.claims.choices import Choices
from pacverify.symbolic.claims.meaning.assumptions import completed

BARE_LOG = re.compile(r"\\log(?![_a-z])")


class _Parsed(NamedTuple):
    trees: tuple[Expr, ...]
    reading: Reading
    roles: Roles


@lru_cache(maxsize=20_000)
def _parsed(
    text: str, is_side: bool, factors: frozenset[str], unusual: frozenset[Ambiguity]
) -> _Parsed | InputError:
    text, reading = with_whole_samples(text), Reading(paper=True, factors=factors, unusual=unusual)
    try:
        trees = parse(text, reading).sides if is_side else tuple(parse_clauses(text, reading))
    except InputError as error:
        return error
    return _Parsed(trees, reading, Roles.of(trees))


@lru_cache(maxsize=5_000)
def spelt(letter: str) -> str:
    """A LaTeX letter as the parser names it."""
    parsed = _parsed(letter, True, frozenset(), frozenset())
    return "" if isinstance(parsed, InputError) else getattr(parsed.trees[0], "name", "")


def in_base(latex: str, base: str) -> str:
    return BARE_LOG.sub(lambda _: f"\\log_{{{base}}}", latex)


def _applied(roles: Iterable[Roles]) -> set[str]:
    """The names that are plainly functions."""
    uses = (use for one in roles for uses in one.applied.values() for use in uses)
    return {use.name for use in uses if use.arguments[1:] or is_simple(use.arguments[0])}


def _of_families(numbers: set[str], sides: Sequence[_Parsed]) -> set[str]:
    """Where y_j is a number, y_i (a + b) is a product."""
    stems = {name: one.stem for side in sides for name, one in side.reading.subscripted.items()}
    known = {stems[name] for name in numbers if name in stems}
    return {name for name, stem in stems.items() if stem in known}


class StepFormulas:
    """The formulas of one step, read so that each name means the same in all of them."""

    def __init__(
        self,
        sides: Sequence[str],
        others: Iterable[str],
        numbers: Iterable[str],
        unusual: frozenset[Ambiguity],
    ) -> None:
        self.unusual = unusual
        own = [_parsed(side, True, frozenset(), unusual) for side in sides]
        for parsed in own:
            if isinstance(parsed, InputError):
                raise parsed
        roles = [parsed.roles for parsed in own if isinstance(parsed, _Parsed)]
        rest = [
            parsed.roles
            for text in others
            if isinstance(parsed := _parsed(text, False, frozenset(), unusual), _Parsed)
        ]
        # The step's own sides count before all else.
        self.own = set[str]().union(*(one.numbers for one in roles)) - _applied(roles)
        self.own |= _of_families(self.own, [one for one in own if isinstance(one, _Parsed)]) - _applied(roles)
        self.factors = frozenset(
            {*map(spelt, numbers)}.union(*(one.numbers for one in rest)) - _applied(roles + rest) | self.own
        )
        self.laws = set[str]().union(*(one.laws for one in roles + rest)) - self.own
        self.reading = Reading(paper=True, factors=self.factors, unusual=unusual)

    def read(self, text: str, *, is_side: bool = False) -> _Parsed:
        parsed = _parsed(text, is_side, frozenset(), self.unusual)
        if isinstance(parsed, _Parsed) and not is_side and self.own & _applied([parsed.roles]):
            raise InputError("it has a function where the step has a number")
        if isinstance(parsed, _Parsed) and not is_side and self.laws & parsed.roles.numbers:
            raise InputError("it has a number where the step has a law")
        if isinstance(parsed, _Parsed) and (factors := self.factors.intersection(parsed.roles.applied)):
            parsed = _parsed(text, is_side, factors, self.unusual)
        if isinstance(parsed, InputError):
            raise parsed
        self.reading.subscripted |= parsed.reading.subscripted
        return parsed

    def clauses(self, texts: Iterable[str]) -> tuple[Expr, ...]:
        return tuple(clause for text in texts for clause in completed(self.read(text).trees, Choices()))
