"""Asymptotic expansions of a term as one variable T tends to +∞, with the other variables fixed.

Every expansion carries its remainder as O(scale). Whenever the order of two scales, or the leading term,
depends on the sign of a coefficient, the scope must prove that sign; nothing is assumed about a parameter.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from functools import cmp_to_key, reduce
from typing import NamedTuple

from flint import fmpq

from pacverify.symbolic.algebra.elementary import Extended, Scope, exp, grouped, log
from pacverify.symbolic.algebra.obstacles import Unsupported
from pacverify.symbolic.algebra.terms import ONE, ZERO, Atom, Polynomial, Term, as_term
from pacverify.symbolic.calculus.scales import LOGS, UNIT, Order, Scale, as_level, as_scale, times


class TooFewTerms(Unsupported):
    """Everything that was kept has cancelled."""


class Series(NamedTuple):
    """Terms in strictly falling order, all above the remainder, which is None in an exact series."""

    terms: list[tuple[Scale, Term]]
    remainder: Scale | None = None

    @property
    def largest(self) -> Scale | None:
        return self.terms[0][0] if self.terms else self.remainder


class Expansion:
    """Expands terms that are valid for all large T, keeping `length` terms at each operation."""

    def __init__(self, name: str, scope: Scope, length: int, spend: Callable[[int], None]) -> None:
        self._name, self._scope, self._length, self._spend = name, scope, length, spend
        self._atoms: dict[tuple[Atom, int], Series] = {}
        self._compare = Order(scope).compare

    def sign(self, term: Term) -> int:
        """The sign for all large T."""
        terms = self._from_leading(self._series(term)).terms
        return self._scope.sign(terms[0][1]) if terms else 0

    def leading_term(self, term: Term) -> tuple[Scale, Term]:
        if not (terms := self._from_leading(self._series(term)).terms):
            raise Unsupported("a denominator vanishes")
        return terms[0]

    def leading(self, term: Term) -> Series:
        """The expansion, if it shows more than a constant. A coefficient may be zero for some parameters."""
        series = self._series(term)
        if (
            series.remainder is not None
            and all(scale == UNIT for scale, _ in series.terms)
            and self._length < 3
        ):
            raise TooFewTerms("only a constant is left")
        if not series.terms:
            self._from_leading(series)
        return series

    def limit(self, term: Term) -> Extended:
        series = self._series(term)
        for scale, coefficient in series.terms:
            order = self._compare(scale, UNIT)
            if order <= 0:
                return ZERO if order else coefficient
            if sign := self._scope.sign(coefficient):
                return sign * math.inf
        self._require_small(series.remainder)
        return ZERO

    def _require_small(self, remainder: Scale | None) -> None:
        if remainder is not None and self._compare(remainder, UNIT) >= 0:
            raise TooFewTerms("too many terms of an expansion cancel")

    def _collect(self, terms: Iterable[tuple[Scale, Term]], remainders: Iterable[Scale | None]) -> Series:
        by_size = cmp_to_key(self._compare)
        remainder = max((scale for scale in remainders if scale is not None), key=by_size, default=None)
        sums: dict[Scale, Term] = {}
        for scale, coefficient in terms:
            sums[scale] = sums[scale] + coefficient if scale in sums else coefficient
        kept = [
            s
            for s, c in sums.items()
            if not c.is_zero and (remainder is None or self._compare(s, remainder) > 0)
        ]
        merged: list[tuple[Scale, Term]] = []
        for scale in sorted(kept, key=by_size, reverse=True):
            if merged and self._compare(merged[-1][0], scale) == 0:
                merged[-1] = (scale, merged[-1][1] + sums[scale])
            elif len(merged) == self._length:
                return Series(merged, scale)
            else:
                merged.append((scale, sums[scale]))
        return Series(merged, remainder)

    def _sum(self, parts: list[Series]) -> Series:
        return self._collect((term for part in parts for term in part.terms), (p.remainder for p in parts))

    def _product(self, first: Series, second: Series) -> Series:
        self._spend(
            sum(1 + len(a.top) * len(b.top) // 8 for _, a in first.terms for _, b in second.terms) // 2
        )
        pairs = ((first.remainder, second.largest), (second.remainder, first.largest))
        return self._collect(
            ((times(s, t), a * b) for s, a in first.terms for t, b in second.terms),
            (times(s, t) for s, t in pairs if s is not None and t is not None),
        )

    def _from_leading(self, series: Series) -> Series:
        """The series from its first coefficient that is proved not to be zero."""
        for i, (_, coefficient) in enumerate(series.terms):
            if self._scope.sign(coefficient):
                return Series(series.terms[i:], series.remainder)
        if series.remainder is not None:
            raise TooFewTerms("too many terms of an expansion cancel")
        return Series([])

    def _factored(self, series: Series) -> tuple[Scale, Term, Series]:
        """scale, c and ε with series = c·scale·(1 + ε) and ε → 0."""
        terms, remainder = self._from_leading(series)
        if not terms:
            raise Unsupported("a denominator vanishes")
        scale, coefficient = terms[0]
        inverse = Series([(times(UNIT, scale, -1), ONE / coefficient)])
        return scale, coefficient, self._product(Series(terms[1:], remainder), inverse)

    def _taylor(self, coefficient: Callable[[int], fmpq], small: Series) -> Series:
        """Σ coefficient(k)·small^k. Taylor's theorem bounds the rest by the next power."""
        power, parts = Series([(UNIT, ONE)]), []
        for k in range(self._length + 1):
            if coefficient(k):
                parts.append(Series([(s, c * coefficient(k)) for s, c in power.terms], power.remainder))
            power = self._product(power, small)
        return self._sum([*parts, Series([], power.largest)])

    def _series(self, term: Term) -> Series:
        top = self._polynomial(term, term.top)
        if term.bottom.is_one():
            return top
        scale, coefficient, small = self._factored(self._polynomial(term, term.bottom))
        top = self._product(top, Series([(times(UNIT, scale, -1), ONE / coefficient)]))
        return self._product(top, self._taylor(lambda k: fmpq((-1) ** k), small))

    def _polynomial(self, term: Term, polynomial: Polynomial) -> Series:
        moving, parts = term.moving(self._name), []
        for powers, coefficient in grouped(term, polynomial, moving):
            factors = (self._power(a, k) for a, k in zip(moving, powers, strict=True) if k)
            parts.append(reduce(self._product, factors, Series([(UNIT, coefficient)])))
        return self._sum(parts)

    def _power(self, member: Atom, power: int) -> Series:
        if (member, power) not in self._atoms:
            if member.kind == "variable":
                series = Series([(frozenset([(LOGS[0], as_term(power))]), ONE)])
            elif member.kind == "bounded":
                series = Series([], UNIT)
            elif member.kind == "exp":
                series = self._exp(self._series(member.argument * (member.rate * power)))
            elif power == 1:
                series = self._log(self._series(member.argument))
            else:
                series = self._product(self._power(member, power - 1), self._power(member, 1))
            self._atoms[member, power] = series
        return self._atoms[member, power]

    def _log(self, series: Series) -> Series:
        scale, coefficient, small = self._factored(series)
        if self._scope.sign(coefficient) < 0:
            raise Unsupported("a logarithm's argument is not positive")
        leading = [(as_scale(level), c) for level, c in scale] + [(UNIT, log(coefficient, self._scope))]
        rest = self._taylor(lambda k: fmpq(-((-1) ** k), k) if k else fmpq(0), small)
        return self._collect(leading + rest.terms, [rest.remainder])

    def _exp(self, series: Series) -> Series:
        self._require_small(series.remainder)
        scale, constant, small = UNIT, ZERO, []
        for part, coefficient in series.terms:
            order = self._compare(part, UNIT)
            if order > 0:
                scale = times(scale, frozenset([(as_level(part), coefficient)]))
            elif order == 0:
                constant = coefficient
            else:
                small.append((part, coefficient))
        rest = self._taylor(lambda k: fmpq(1, math.factorial(k)), Series(small, series.remainder))
        return self._product(Series([(scale, exp(constant))]), rest)
