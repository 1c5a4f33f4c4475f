"""Terms in Arb's ball arithmetic. A ball that is not finite compares false with everything."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import lru_cache

from flint import arb, fmpq

from pacverify.numeric.certified.precision import working_precision
from pacverify.symbolic.algebra.terms import ZERO, Atom, Term

_Monomials = list[tuple[fmpq | arb, list[tuple[int, int]]]]


class Valuation:
    """Values of variables. Use each point at one precision, since it keeps its atoms' balls."""

    def __init__(self, values: Mapping[str, fmpq | arb]) -> None:
        self.values = values
        self._balls: dict[Atom, arb] = {}

    def ball(self, term: Term) -> arb:
        balls = [self._atom(member) for member in term.atoms]
        top, bottom = _monomials(term)
        return _sum(top, balls) / _sum(bottom, balls) if bottom else _sum(top, balls)

    def sign(self, term: Term) -> int | None:
        """1 or -1 where that is certain."""
        value = self.ball(term)
        return 1 if value > 0 else -1 if value < 0 else None

    def exact(self, term: Term) -> fmpq | None:
        """The value of a quotient of polynomials in the variables."""
        if term.rational is not None or not term.is_plain:
            return term.rational
        values = [self.values[member.name] for member in term.atoms]
        bottom = term.bottom(*values)
        return term.top(*values) / bottom if bottom else None

    def _atom(self, member: Atom) -> arb:
        if (value := self._balls.get(member)) is None:
            if member.kind == "variable":
                value = arb(self.values[member.name])
            elif member.kind == "pi":
                value = arb.pi()
            else:
                inner = self.ball(member.argument)
                value = inner.log() if member.kind == "log" else (inner * member.rate).exp()
            self._balls[member] = value
        return value


def constant_sign(term: Term) -> int | None:
    """The sign of a term without variables, unless it is zero or too close to zero."""
    for bits in (64, 512, 4096, 32768):
        with working_precision(bits):
            if sign := Valuation({}).sign(term):
                return sign
    return None


@lru_cache(maxsize=2048)
def _monomials(term: Term) -> list[_Monomials]:
    """Of the top, and of the bottom unless that is 1."""
    return [
        [(_quick(c), [(i, int(k)) for i, k in enumerate(powers) if k]) for powers, c in polynomial.terms()]
        for polynomial in (term.top, ZERO.top if term.bottom.is_one() else term.bottom)
    ]


def _quick(number: fmpq) -> fmpq | arb:
    """Arb multiplies balls faster than a ball and a fraction. A whole number's ball is exact."""
    return arb(number.p) if number.q == 1 else number


def _sum(monomials: _Monomials, balls: list[arb]) -> arb:
    result = arb(0)
    for coefficient, powers in monomials:
        for place, power in powers:
            coefficient *= balls[place] if power == 1 else _power(balls[place], power)
        result += coefficient
    return result


def _power(ball: arb, exponent: int) -> arb:
    # Arb's own power of a ball that holds 0 is nan.
    return math.prod([ball] * exponent, start=arb(1)) if ball.contains(0) else ball**exponent
