"""What is known about a set of points: the signs of some polynomials, and the bounds that follow.

A region's facts are true of the set, and need not describe it completely. So leaving a fact out is always
sound, and a step that moves a variable must check again that its term stays valid (see `Slice`).
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Protocol, TypeVar, cast

from pacverify.symbolic.algebra.elementary import substitute
from pacverify.symbolic.algebra.obstacles import Obstacle
from pacverify.symbolic.algebra.signs import (
    NEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Fact,
    SignProof,
    Signs,
    assumed,
    one_sided,
    power,
    strict_sign,
    times,
)
from pacverify.symbolic.algebra.solving import Root, solve
from pacverify.symbolic.algebra.terms import Term, product, variable
from pacverify.symbolic.budget import Budget, OutOfBudget
from pacverify.symbolic.proof.rules import ScalarRule

T = TypeVar("T")
_SIDE_DEPTH = 3  # of the search for a sign that a calculation needs on its way


class Search(Protocol):
    """What regions and tactics ask of the search for proofs. Depth 0 is for evident signs only."""

    budget: Budget
    origins: list[SignProof]  # how each fact that a region derived follows from others

    @property
    def everywhere(self) -> Region: ...

    def signs(self, term: Term, region: Region, depth: int = 0, strict: bool = False) -> SignProof:
        """The best that is proved. With `strict`, the search goes on past ≥ 0 for > 0 or = 0."""

    def sampled(self, term: Term, region: Region) -> Signs:
        """The signs seen at some points. They steer the search, and are never part of a proof."""

    def inhabited(self, region: Region) -> bool:
        """Whether any such point was found."""

    def may_vanish(self, term: Term, name: str, value: Term, region: Region) -> bool:
        """A quick guess whether the term is zero wherever a variable has this value."""


class NeedCases(Obstacle):
    """The calculation depends on the sign of `term`. Together the cases cover every sign that it can have."""

    def __init__(self, term: Term, cases: Iterable[Signs]) -> None:
        self.term, self.cases = term, list(cases)


class End(NamedTuple):
    value: Term
    side: int  # 1 if the variable lies above the value, -1 if below
    closed: bool

    def fact(self, other: Term) -> Fact:
        return (other - self.value) * self.side, POSITIVE | NULL if self.closed else POSITIVE


@dataclass(frozen=True)
class Slice:
    """A variable's interval, whose ends depend only on the other variables. `base` holds of those."""

    name: str
    low: End | None
    high: End | None
    base: Region

    @cached_property
    def premises(self) -> tuple[SignProof, ...]:
        return tuple(assumed(*end.fact(variable(self.name))) for end in (self.low, self.high) if end)

    @cached_property
    def open_ends(self) -> tuple[Fact, ...]:
        return tuple(e._replace(closed=False).fact(variable(self.name)) for e in (self.low, self.high) if e)

    @cached_property
    def wide_base(self) -> Region | None:
        """The part of the base where the interval is more than a point."""
        if self.low and self.high:
            ends = (end._replace(closed=False) for end in (self.low, self.high))
            return self.base.also([_between(self.base.search, self.name, *ends)])
        return self.base

    @cached_property
    def inside(self) -> Region | None:
        """The whole open interval, over each point of the wide base. It may reach outside the region."""
        return self.wide_base and self.wide_base.also(self.open_ends)


class Narrowed(NamedTuple):
    """A region, and the values of the variables that its equations have removed."""

    region: Region
    values: dict[str, Term]


class Region:
    """A parent's facts and one more. Regions are shared, so what is proved in one is proved once."""

    def __init__(self, search: Search, parent: Region | None = None, fact: Fact | None = None) -> None:
        self.search, self._parent, self._fact = search, parent, fact
        self.facts: dict[Term, Signs] = {**parent.facts, fact[0]: fact[1]} if parent and fact else {}
        self._children: dict[Fact, Region | None] = {}
        self._bounds: dict[str, list[End]] = {}
        self._slices: dict[str, list[Slice]] = {}
        self._remembered: dict[tuple[object, Term], Any] = {}

    @cached_property
    def variables(self) -> frozenset[str]:
        return frozenset().union(*(term.variables for term in self.facts))

    def remembered(self, study: Callable[[Term, Region], T], term: Term) -> T:
        """For a tactic's work that does not depend on the depth."""
        if (study, term) not in self._remembered:
            self._remembered[study, term] = study(term, self)
        return cast(T, self._remembered[study, term])

    def signs(self, term: Term) -> Signs:
        """The evident signs."""
        return self.search.signs(term, self).signs

    def evident(self, term: Term) -> int | None:
        signs = self.signs(term)
        return sum(signs) if len(signs) == 1 else None

    def sign(self, term: Term) -> int:
        if len(signs := self._searched(term, strict=True)) == 1:
            return sum(signs)
        # A factor gives simpler cases than the product does.
        for factor, exponent in term.factors()[1]:
            if len(possible := self.signs(factor) - (NULL if exponent < 0 else set())) > 1:
                term, signs = factor, possible
                break
        raise NeedCases(term, (frozenset({sign}) for sign in sorted(signs, key=abs)))

    def side(self, term: Term) -> int:
        """1 if the term is never negative, or else -1 if it is never positive."""
        if one_sided(signs := self._searched(term, strict=False)):
            return -1 if -1 in signs else 1
        raise NeedCases(term, (POSITIVE | NULL, NEGATIVE))

    def _searched(self, term: Term, strict: bool) -> Signs:
        for depth in range(_SIDE_DEPTH + 1):
            if one_sided(signs := self.search.signs(term, self, depth).signs):
                break
        # A zero that is hard to rule out is likely to be there, and is better treated as a case.
        for deeper in (depth, depth + 1) if strict and one_sided(signs) else ():
            if len(signs := self.search.signs(term, self, deeper, True).signs) == 1:
                break
        return signs

    def also(self, facts: Iterable[Fact]) -> Region | None:
        """The region with more facts; None if they are proved to contradict each other."""
        return self._build([*self.facts.items(), *facts])

    def without(self, term: Term) -> Region | None:
        return self._build(fact for fact in self.facts.items() if fact[0] != term)

    def narrowed(self, term: Term, signs: Signs) -> Narrowed | None:
        """The same for one fact, with each equation that can be solved used to remove a variable."""
        region, values = self.also([(term, signs)]), dict[str, Term]()
        while region and (solution := region._solution()):
            name, value = solution
            try:
                scope = region._build(fact for fact in region.facts.items() if name not in fact[0].variables)
                if scope is None:
                    return None
                facts = [scope.restated(fact, {name: value}) for fact in region.facts.items()]
                values = {key: substitute(t, {name: value}, scope) for key, t in values.items()}
            except Obstacle:
                break
            region, values[name] = self._build(facts), value
        return Narrowed(region, values) if region else None

    def restated(self, fact: Fact, values: Mapping[str, Term]) -> Fact:
        """A fact with values for variables that equations have removed."""
        if fact[0].variables.isdisjoint(values):
            return fact
        scope = Noting(self)
        term = substitute(fact[0], values, scope)
        self.search.origins.append(substituted(term, values, scope.notes, assumed(*fact)))
        return term, fact[1]

    def bounds(self, name: str) -> list[End]:
        """The bounds on a variable that the facts give, the latest first."""
        if self._parent is None or self._fact is None:
            return []
        if name not in self._bounds:
            (term, signs), found = self._fact, []
            if name in term.variables and one_sided(signs) and (root := self._solved(name)):
                sides = [sum(signs) * root.direction] if signs != NULL else [1, -1]
                found = [End(root.value, side, 0 in signs) for side in sides]
            self._bounds[name] = found + self._parent.bounds(name)
        return self._bounds[name]

    def slices(self, name: str) -> list[Slice]:
        """Intervals that each hold the variable. There are several if its bounds cannot be put in order."""
        if name not in self._slices:
            lows, highs = ([b for b in self.bounds(name) if b.side == side] for side in (1, -1))
            facts = [fact for fact in self.facts.items() if name not in fact[0].variables]
            # Fourier–Motzkin: each lower bound lies below each upper bound.
            for low, high in itertools.product(lows, highs):
                facts.append(_between(self.search, name, low, high))
            self._slices[name] = []  # for a question that comes back here while the base is built
            try:
                if base := self._build(facts):
                    ends = itertools.product(_tightest(lows, base), _tightest(highs, base))
                    self._slices[name] = [Slice(name, low, high, base) for low, high in ends]
            except OutOfBudget:
                del self._slices[name]
                raise
        return self._slices[name]

    def _solved(self, name: str) -> Root | None:
        """This region's own fact, solved for a variable."""
        assert self._parent
        assert self._fact
        scope = Noting(self._parent)
        if root := solve(self._fact[0], name, scope):
            gap, parts = (variable(name) - root.value) * root.direction, (assumed(*self._fact), *scope.notes)
            arguments = {"variable": variable(name)}
            self.search.origins.append(SignProof(gap, self._fact[1], ScalarRule.SOLVED, parts, arguments))
        return root

    def _solution(self) -> tuple[str, Term] | None:
        if self._parent is None or self._fact is None:
            return None
        (term, signs), options = self._fact, []
        if signs == NULL:
            for name in sorted(term.variables, reverse=True):
                if root := self._solved(name):
                    options.append((name, root.value))
        return min(options, key=lambda option: option[1].size, default=None) or self._parent._solution()

    def _build(self, facts: Iterable[Fact]) -> Region | None:
        # Simple facts go first, because solving a fact for a variable uses the signs of those before it.
        region: Region | None = self.search.everywhere
        for fact in sorted(facts, key=lambda f: (len(f[0].variables), f[1] == NULL, f[0].size)):
            if region is None:
                break
            if fact not in region._children:
                region._children[fact] = region._with(*fact)
            region = region._children[fact]
        return region

    def _with(self, term: Term, signs: Signs) -> Region | None:
        known = self.signs(term)
        if known <= signs or known.isdisjoint(signs):
            return self if known & signs else None
        parts = [assumed(term, signs)]
        constant, factors = term.factors()
        rest, unknown, region = POSITIVE if constant > 0 else NEGATIVE, [], self
        for factor, exponent in factors:
            parts.append(proof := self.search.signs(factor, self))
            if 0 in (possible := proof.signs) and (exponent < 0 or 0 not in signs):
                possible &= NONZERO
                self.search.origins.append(
                    SignProof(factor, possible, ScalarRule.CANCELLED, (parts[0], proof))
                )
                region = Region(self.search, region, (factor, possible))
            if strict_sign(power(possible, exponent)):
                rest = times(rest, power(possible, exponent))
            else:
                unknown.append((factor, exponent))
        if not unknown:
            return region if rest <= signs else None
        if len(unknown) == 1:
            term, exponent = unknown[0]
        else:
            term, exponent = product(factor ** (2 - exponent % 2) for factor, exponent in unknown), 1
        if len(unknown) > 1:
            parts.append(self.search.signs(term, region))
        allowed = frozenset(
            s for s in region.signs(term) if times(rest, power(frozenset({s}), exponent)) <= signs
        )
        self.search.origins.append(SignProof(term, allowed, ScalarRule.CANCELLED, tuple(parts)))
        return Region(self.search, region, (term, allowed)) if allowed else None


class Noting:
    """A region as a scope that keeps the proof of each answer, for the step that asked."""

    def __init__(self, region: Region) -> None:
        self.outer = region
        self.notes: list[Any] = []

    def sign(self, term: Term) -> int:
        return self._noted(term, self.outer.sign(term))

    def side(self, term: Term) -> int:
        return self._noted(term, self.outer.side(term))

    def evident(self, term: Term) -> int | None:
        sign = self.outer.evident(term)
        return None if sign is None else self._noted(term, sign)

    def _noted(self, term: Term, answer: int) -> int:
        if term.rational is None:
            proof = self.outer.search.signs(term, self.outer)
            if not one_sided(proof.signs):  # a proof by cases on a product is not kept
                proof = self.outer.search.signs(term, self.outer, _SIDE_DEPTH, True)
            self.notes.append(proof)
        return answer


def substituted(
    term: Term, values: Mapping[str, Term], signs: list[SignProof], proof: SignProof
) -> SignProof:
    """The term has the proof's signs, since the two agree where variables have these values."""
    if not values:
        return proof
    equations = tuple(assumed(variable(name) - value, NULL) for name, value in values.items())
    parts = (*equations, *signs, proof)
    return SignProof(term, proof.signs, ScalarRule.SUBSTITUTION, parts, {"values": dict(values)})


def _between(search: Search, name: str, low: End, high: End) -> Fact:
    fact, x = low._replace(closed=low.closed and high.closed).fact(high.value), variable(name)
    if fact[0].variables:
        parts = (assumed(*low.fact(x)), assumed(*high.fact(x)))
        search.origins.append(SignProof(*fact, ScalarRule.BETWEEN, parts, {"variable": x}))
    return fact


def _tightest(bounds: list[End], base: Region) -> list[End | None]:
    kept: list[End] = []

    def implies(first: End, second: End) -> bool:
        gap = base.signs((first.value - second.value) * first.side)
        return -1 not in gap and not (gap == NULL and first.closed and not second.closed)

    for bound in bounds:
        if not any(implies(other, bound) for other in kept):
            kept = [other for other in kept if not implies(bound, other)] + [bound]
    return [*kept] if kept else [None]
