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
from pacverify.symbolic.algebra.signs import MEANINGS, NEGATIVE, NONZERO, NULL, POSITIVE, Signs
from pacverify.symbolic.algebra.terms import Term, variable
from pacverify.symbolic.domain.regions import NeedCases, Region
from pacverify.symbolic.domain.term_values import Meaning, NeedRoot, RootKey
from pacverify.symbolic.search.tactics.splitting import separator

T = TypeVar("T")
_MAX_SPLITS = 24  # nested in one formula


class Condition(NamedTuple):
    """A sign that was assumed on a region. `shown` is false for the user's own assumptions."""

    term: Term
    signs: Signs
    region: Region
    shown: bool


@dataclass(frozen=True, eq=False)
class Case:
    region: Region
    names: frozenset[str] = frozenset()  # the user's variables
    values: dict[str, Term] = field(default_factory=dict)  # of those that an equation has removed
    roots: dict[RootKey, Term] = field(default_factory=dict)
    conditions: tuple[Condition, ...] = ()
    notation: tuple[tuple[str, RootKey], ...] = ()  # the names given to implicit functions' values

    def value(self, formula: Expr) -> Extended:
        return Meaning(self.values, self.roots).value(formula, self.region, {})

    def where(self, term: Term, signs: Signs, *, shown: bool = True) -> Case | None:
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
            conditions=(*self.conditions, Condition(term, signs, self.region, shown)),
        )

    def differs_from(self, other: Case) -> bool:
        return self.region is not other.region or self.values != other.values

    def parts_where(self, term: Term, signs: Signs, *, shown: bool = True, cuts: int = 2) -> list[Case]:
        """The same, cut further where that lets an equation be solved, as x² = 2 is on each side of 0."""
        part = self.where(term, signs, shown=shown)
        if part is None:
            return []
        unsolved = [f for f, s in part.region.facts.items() if s == NULL and f not in self.region.facts]
        if not (cuts and unsolved and (pivot := separator(unsolved[0], self.region))):
            return [part]
        pieces = filter(None, (self.where(pivot, side) for side in (NULL, POSITIVE, NEGATIVE)))
        return [
            result
            for piece in pieces
            for result in piece.parts_where(
                substitute(term, piece.values, piece.region), signs, shown=shown, cuts=cuts - 1
            )
        ]

    def with_root(self, need: NeedRoot) -> Case | None:
        letter = "t" if need.implicit.high is None else "p"
        name = next(n for i in itertools.count(1) if (n := f"{letter}_{i}") not in self.names)
        root, (low, high, equation) = variable(name), need.implicit
        region = self.region.also([(root - low, POSITIVE)] + ([(high - root, POSITIVE)] if high else []))
        if region is None:
            return None
        named = replace(
            self,
            region=region,
            names=self.names | {name},
            roots={**self.roots, need.key: root},
            notation=(*self.notation, (name, need.key)),
        )
        return named.where(equation(root, region), NULL, shown=False)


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


def sides(
    case: Case, link: Link
) -> Iterator[tuple[Case, tuple[Extended, Extended] | Undefined | Unsupported]]:
    return branches(case, lambda part: (part.value(link.left), part.value(link.right)))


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
            for piece in (POSITIVE, NEGATIVE) if signs == NONZERO else (signs,):
                try:
                    yield from part.parts_where(extended.difference(*result), piece, shown=signs == NONZERO)
                except Unsupported:
                    yield part
