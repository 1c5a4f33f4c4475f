"""Scopes for calculus: all points near a given one, and all points far enough along towards a limit."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from pacverify.symbolic.algebra.elementary import Extended, Scope, requirements, substitute
from pacverify.symbolic.algebra.obstacles import Obstacle
from pacverify.symbolic.algebra.terms import ONE, Term, variable
from pacverify.symbolic.calculus.scales import scale_term
from pacverify.symbolic.calculus.series import Expansion, Series, TooFewTerms

T = TypeVar("T")
_LENGTHS = (1, 2, 3, 5, 8, 12)


def _fresh(outer: Scope) -> str:
    """A name that no user can write, and that no enclosing germ has."""
    return outer.name + "#" if isinstance(outer, Near | Toward) else "#"


class NotSmooth(Obstacle):
    """Something whose sign matters is zero at the centre of a neighbourhood."""

    def __init__(self, scope: Near) -> None:
        self.scope = scope


class Near:
    """A small neighbourhood of `centre`. A valid term is continuous, so it keeps a sign that is not zero."""

    def __init__(self, outer: Scope, centre: Term) -> None:
        self.outer, self._centre = outer, centre
        self.name: str = _fresh(outer)
        self.position = variable(self.name)

    def at_centre(self, term: Term) -> Term:
        return substitute(term, {self.name: self._centre}, self.outer)

    def sign(self, term: Term) -> int:
        sign = self.outer.sign(self.at_centre(term))
        if sign == 0 and self.name in term.variables:
            raise NotSmooth(self)
        return sign

    def evident(self, term: Term) -> int | None:
        sign = self.outer.evident(self.at_centre(term))
        return None if sign == 0 and self.name in term.variables else sign


class Toward:
    """The points close enough to `target`, above it (side 1) or below it (side -1), written with T → +∞."""

    def __init__(self, outer: Scope, target: Extended, side: int, corrections: int = 0) -> None:
        self.outer = outer
        self.corrections = corrections  # the terms to find, after the first, of an implicit function
        self.is_approximate = False  # whether one has been met
        self.name: str = _fresh(outer)
        self.large, self.target, self.direction = variable(self.name), target, side
        if isinstance(target, Term):
            self.position = target + ONE / self.large * side
        else:
            self.position = self.large if target > 0 else -self.large
        self._expansions = [Expansion(self.name, outer, length, self._spend) for length in _LENGTHS]

    def sign(self, term: Term) -> int:
        if self.name not in term.variables:
            return self.outer.sign(term)
        return self._expanded(term, lambda expansion: expansion.sign(term))

    def evident(self, term: Term) -> int | None:
        if self.name not in term.variables:
            return self.outer.evident(term)
        try:
            return self.sign(term)
        except Obstacle:
            return None

    def limit(self, value: Extended) -> Extended:
        if not isinstance(value, Term) or self.name not in value.variables:
            return value
        return self._expanded(value, lambda expansion: expansion.limit(value))

    def _spend(self, steps: int) -> None:
        scope: object = self
        while hasattr(scope, "outer"):
            scope = scope.outer
        if hasattr(scope, "search"):  # a region
            scope.search.budget.spend(steps)

    def leading_term(self, term: Term) -> Term:
        scale, coefficient = self._expanded(term, lambda expansion: expansion.leading_term(term))
        return scale_term(scale, self.large, self) * coefficient

    def series(self, term: Term) -> Series:
        """The shortest expansion that shows the leading term."""
        return self._expanded(term, lambda expansion: expansion.leading(term))

    def _expanded(self, term: Term, question: Callable[[Expansion], T]) -> T:
        # More terms cannot get past the remainder of an implicit function.
        *shorter, longest = self._expansions[: self.corrections + 3 if _has_remainder(term) else None]
        for expansion in shorter:
            try:
                return question(expansion)
            except TooFewTerms:
                continue
        return question(longest)


def _has_remainder(term: Term) -> bool:
    return any(member.kind == "bounded" or _has_remainder(member.argument) for member in term.atoms)


def end_value(
    term: Term, name: str, end: Extended, side: int, scope: Scope
) -> tuple[Extended, Toward | None]:
    """The limit at an end of an interval, of a term that is valid inside it.

    It comes with the approach, unless the term is continuous there.
    """
    if isinstance(end, Term):
        for needed, positive in requirements(term, name):
            sign = scope.evident(substitute(needed, {name: end}, scope))
            if not sign or (positive and sign < 0):
                break
        else:
            return substitute(term, {name: end}, scope), None
    toward = Toward(scope, end, side)
    return toward.limit(substitute(term, {name: toward.position}, toward)), toward
