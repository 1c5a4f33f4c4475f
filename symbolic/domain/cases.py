"""Cutting the assumed domain into cases, on each of which a formula is one term or is undefined."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from pacverify.formulas.tree import Expr, Link, walk
from pacverify.symbolic.algebra import extended
from pacverify.symbolic.algebra.elementary import Extended, substitute
from pacverify.symbolic.algebra.obstacles import Undefined, Unsupported
from pacverify.symbolic.algebra.signs import MEANINGS, NEGATIVE, NONZERO, NULL, POSITIVE, Fact, Signs
from pacverify.symbolic.algebra.terms import Term, variable
from pacverify.symbolic.domain.pivots import separator
from pacverify.symbolic.domain.regions import NeedCases, Noting, Region
from pacverify.symbolic.domain.term_values import Meaning, NeedRoot, Rewrite, RootKey

T = TypeVar("T")
_MAX_SPLITS = 24  # nested in one formula


class Evaluated(NamedTuple):
    """A link's two sides on one case, and the rewrites that led to them."""

    link: Link
    left: Extended
    right: Extended
    rewrites: tuple[Rewrite, ...]


class Naming(NamedTuple):
    """A variable that stands for an implicit function's value, and the interval that holds it."""

    name: str
    key: RootKey
    bounds: tuple[Fact, ...]


@dataclass(frozen=True, eq=False)
class Condition:
    """A sign that was assumed on a region: by a hypothesis, by a function's equation, or to make a case."""

    term: Term
    signs: Signs
    region: Region
    source: Evaluated | Naming | None
    removed: dict[str, Term]  # the variables that it fixed


Cause = Evaluated | Naming | None
Outcome = Evaluated | Undefined | Unsupported


@dataclass(frozen=True, eq=False)
class Case:
    region: Region
    names: frozenset[str] = frozenset()  # the user's variables
    values: dict[str, Term] = field(default_factory=dict)  # of those that an equation has removed
    roots: dict[RootKey, Term] = field(default_factory=dict)
    conditions: tuple[Condition, ...] = ()

    def value(self, formula: Expr) -> Extended:
        return Meaning(self.values, self.roots).value(formula, self.region, {})

    def sides(self, link: Link) -> Evaluated:
        meaning, scope = Meaning(self.values, self.roots), Noting(self.region)
        left, right = (meaning.value(side, scope, {}) for side in (link.left, link.right))
        return Evaluated(link, left, right, tuple(scope.notes))

    def where(self, term: Term, signs: Signs, source: Cause = None) -> Case | None:
        """The part where a term has these signs; None if that is proved to be empty."""
        if (narrowed := self.region.narrowed(term, signs)) is None:
            return None
        region, removed = narrowed

        def moved(old: Term) -> Term:
            return substitute(old, removed, region)

        return replace(
            self,
            region=region,
            values={name: moved(value) for name, value in self.values.items()} | removed,
            roots={(name, tuple(map(moved, parts))): moved(v) for (name, parts), v in self.roots.items()},
            conditions=(*self.conditions, Condition(term, signs, self.region, source, removed)),
        )

    def differs_from(self, other: Case) -> bool:
        return self.region is not other.region or self.values != other.values

    def parts_where(self, term: Term, signs: Signs, source: Cause = None, cuts: int = 2) -> list[Case]:
        """The same, cut further where that lets an equation be solved, as x² = 2 is on each side of 0."""
        part = self.where(term, signs, source)
        if part is None:
            return []
        unsolved = [f for f, s in part.region.facts.items() if s == NULL and f not in self.region.facts]
        if not (cuts and unsolved and (pivot := separator(unsolved[0], self.region))):
            return [part]
        noted = replace(self, conditions=(*self.conditions, Condition(term, signs, self.region, source, {})))
        pieces = filter(None, (noted.where(pivot, side) for side in (NULL, POSITIVE, NEGATIVE)))
        return [
            result
            for piece in pieces
            for result in piece.parts_where(
                *piece.region.restated((term, signs), piece.conditions[-1].removed), cuts=cuts - 1
            )
        ]

    def with_root(self, need: NeedRoot) -> Case | None:
        letter = "t" if need.implicit.high is None else "p"
        name = next(n for i in itertools.count(1) if (n := f"{letter}_{i}") not in self.names)
        root, (low, high, equation, _) = variable(name), need.implicit
        bounds = ((root - low, POSITIVE), *([(high - root, POSITIVE)] if high else []))
        if (region := self.region.also(bounds)) is None:
            return None
        named = replace(
            self,
            region=region,
            names=self.names | {name},
            roots={**self.roots, need.key: root},
        )
        return named.where(equation(root, region), NULL, Naming(name, need.key, bounds))


def branches(
    case: Case, compute: Callable[[Case], T], splits: int = _MAX_SPLITS
) -> Iterator[tuple[Case, T | Undefined | Unsupported]]:
    """Cases that cover `case`, each with the result of the computation there, or with why there is none."""
    try:
        try:
            result = compute(case)
        except NeedCases as need:
            parts = [part for signs in need.cases for part in case.parts_where(need.term, signs)]
        except NeedRoot as need:
            parts = list(filter(None, [case.with_root(need)]))
        else:
            yield case, result
            return
        if not splits or not all(part.differs_from(case) for part in parts):
            raise Unsupported("a sign that the formula depends on could not be settled by cases")
    except (Undefined, Unsupported) as error:
        yield case, error
        return
    for part in parts:
        yield from branches(part, compute, splits - 1)


def sides(case: Case, link: Link) -> Iterator[tuple[Case, Outcome]]:
    return branches(case, lambda part: part.sides(link))


def domain(start: Case, hypotheses: Iterable[Link]) -> list[Case]:
    """Cases that cover every point where the assumptions are defined and true.

    One that cannot be read as a term is left out, which only makes the cases larger.
    """
    cases = [start]
    for link in sorted(hypotheses, key=lambda h: (len(h.variables), sum(1 for s in h[::2] for _ in walk(s)))):
        cases = [part for case in cases for part in _assuming(case, link)]
    return cases


def _assuming(case: Case, link: Link) -> Iterator[Case]:
    signs = MEANINGS[link.relation]
    for part, result in sides(case, link):
        if isinstance(result, Unsupported):
            yield part
        elif not isinstance(result, Undefined):
            try:
                gap = extended.difference(result.left, result.right)
                pieces = (POSITIVE, NEGATIVE) if signs == NONZERO else (signs,)
                yield from [each for piece in pieces for each in part.parts_where(gap, piece, result)]
            except Unsupported:
                yield part
