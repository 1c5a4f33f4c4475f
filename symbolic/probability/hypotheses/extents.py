"""Intervals with rational or infinite ends, each end with the proofs that it rests on."""

from __future__ import annotations

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from pacverify.symbolic.probability.normal.forms import Exponent
from pacverify.symbolic.proof.tree import Proof


class Edge(NamedTuple):
    value: Fraction | int | float  # a float is infinite
    strict: bool = False
    proofs: tuple[Proof, ...] = ()

    @property
    def is_finite(self) -> bool:
        return not isinstance(self.value, float)

    def citing(self, proofs: Iterable[Proof]) -> Edge:
        return self._replace(proofs=tuple(dict.fromkeys((*self.proofs, *proofs)))) if self.is_finite else self

    def times(self, scale: Exponent) -> Edge:
        if not self.is_finite:
            return self._replace(value=self.value if scale > 0 else -self.value)
        return self._replace(value=self.value * scale)

    def plus(self, other: Edge) -> Edge:
        if not (self.is_finite and other.is_finite):
            return other if self.is_finite else self
        return Edge(self.value + other.value, self.strict or other.strict, self.proofs).citing(other.proofs)


class Extent(NamedTuple):
    low: Edge = Edge(-math.inf, True)
    high: Edge = Edge(math.inf, True)

    def above(self, value: Exponent, strictly: bool = False) -> bool:
        return self.low.value > value or (self.low.value == value and (self.low.strict or not strictly))

    def below(self, value: Exponent, strictly: bool = False) -> bool:
        return self.scaled(-1).above(-value, strictly)

    def scaled(self, scale: Exponent) -> Extent:
        """The scale is not 0."""
        low, high = self.low.times(scale), self.high.times(scale)
        return Extent(low, high) if scale > 0 else Extent(high, low)

    def plus(self, other: Extent) -> Extent:
        return Extent(self.low.plus(other.low), self.high.plus(other.high))

    def meet(self, other: Extent) -> Extent:
        low = max(self.low, other.low, key=lambda edge: (edge.value, edge.strict))
        return Extent(low, min(self.high, other.high, key=lambda edge: (edge.value, not edge.strict)))

    def times(self, other: Extent) -> Extent:
        if self.below(0) and not self.above(0):
            return self.scaled(-1).times(other).scaled(-1)
        if other.below(0) and not other.above(0):
            return other.times(self)
        every = [proof for edge in (*self, *other) for proof in edge.proofs]
        if self.above(0) and other.above(0):
            return Extent(_product(self.low, other.low), _product(self.high, other.high).citing(every))
        corners = [_product(a, b).value for a in self for b in other]
        return Extent(Edge(min(corners)).citing(every), Edge(max(corners)).citing(every))

    def raised(self, power: Exponent) -> Extent:
        """Where the power is defined."""
        if power == 1:
            return self
        if power < 0:
            return self.raised(-power).inverse()._nonzero()
        if power.denominator > 1:
            low, high = self.meet(NOT_NEGATIVE)
            least = (
                low._replace(value=1) if low.value >= 1 else Edge(0, low.strict or low.value > 0, low.proofs)
            )
            return Extent(least, high._replace(value=1) if high.value <= 1 else EVERYWHERE.high)
        low, high = (edge._replace(value=edge.value**power) for edge in self)
        if power % 2:
            return Extent(low, high)
        if self.above(0):
            return Extent(low if low.value or low.strict else Edge(0), high.citing(low.proofs))
        if self.below(0):
            return self.scaled(-1).raised(power)
        return Extent(Edge(0), Edge(max(low.value, high.value)).citing(low.proofs + high.proofs))

    def inverse(self) -> Extent:
        if not self.above(0):
            return self.scaled(-1).inverse().scaled(-1) if self.below(0) else EVERYWHERE
        low, high = self
        least = (
            high._replace(value=1 / Fraction(high.value)) if high.is_finite and high.value else Edge(0, True)
        )
        greatest = low._replace(value=1 / Fraction(low.value)) if low.value else EVERYWHERE.high
        return Extent(least.citing(low.proofs), greatest)

    def _nonzero(self) -> Extent:
        return Extent(*(edge._replace(strict=True) if edge.value == 0 else edge for edge in self))


def _product(first: Edge, second: Edge) -> Edge:
    """An end that is 0 stays 0 against one that is infinite."""
    edges = (first, second)
    proofs = tuple(dict.fromkeys(first.proofs + second.proofs))
    if any(edge.value == 0 for edge in edges):
        return Edge(0, all(edge.strict or edge.value != 0 for edge in edges), proofs)
    if first.is_finite and second.is_finite:
        return Edge(first.value * second.value, first.strict or second.strict, proofs)
    return Edge(math.inf if (first.value > 0) == (second.value > 0) else -math.inf, True)


def exactly(value: Exponent) -> Extent:
    return Extent(Edge(value), Edge(value))


EVERYWHERE = Extent()
NOT_NEGATIVE, ABOVE_ZERO, UP_TO_ONE = Extent(Edge(0)), Extent(Edge(0, True)), Extent(Edge(0), Edge(1))
