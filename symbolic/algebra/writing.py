"""Terms as expression trees, to be shown or evaluated."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce

from flint import fmpq

from pacverify.core.printed import reduced_fraction
from pacverify.formulas.tree import Binary, Call, Constant, Expr, Name, Negate, Number
from pacverify.formulas.unparse import unparse
from pacverify.symbolic.algebra.elementary import Extended
from pacverify.symbolic.algebra.terms import ONE, Atom, Term, total


class Writer:
    """Writes terms as polynomials in their atoms, each atom always spelt alike. It keeps what it wrote."""

    def __init__(self) -> None:
        self._trees: dict[Term, Expr] = {}

    def tree(self, value: Extended) -> Expr:
        """The same function, wherever the term is valid."""
        if not isinstance(value, Term):
            return Constant("oo") if value > 0 else Negate(Constant("oo"))
        if value.rational is not None:
            return number(value.rational)
        if value not in self._trees:
            self._trees[value] = self._polynomial(value) if value.bottom.is_one() else self._quotient(value)
        return self._trees[value]

    def product(self, term: Term) -> Expr:
        """The term in factored form."""
        constant, factors = term.factors()
        above: list[Expr] = [number(fmpq(abs(constant.p)))] * (abs(constant.p) != 1)
        below: list[Expr] = [number(fmpq(constant.q))] * (constant.q != 1)
        negative = constant < 0
        for factor, power in factors:
            if self._reads_better_negated(factor) and (negative or power % 2 == 0):
                factor, negative = -factor, negative and power % 2 == 0
            member = factor.as_atom
            part = self._atom(member, abs(power)) if member else power_of(self.tree(factor), abs(power))
            (above if power > 0 else below).append(part)
        top = product_of(above, negative)
        return Binary("/", top, product_of(below)) if below else top

    def _reads_better_negated(self, factor: Term) -> bool:
        return False

    def _quotient(self, term: Term) -> Expr:
        return Binary("/", self.tree(term.numerator), self.tree(term.denominator))

    def _polynomial(self, term: Term) -> Expr:
        return sum_of(self._summands(term))

    def _summands(self, term: Term) -> list[tuple[bool, Expr]]:
        summands = []
        for powers, coefficient in term.top.terms():
            present = [(member, int(k)) for member, k in zip(term.atoms, powers, strict=True) if k]
            summands.append((coefficient < 0, self._monomial(present, abs(coefficient))))
        return summands

    def _monomial(self, present: list[tuple[Atom, int]], coefficient: fmpq) -> Expr:
        if not present:
            return number(coefficient)
        top = product_of([number(fmpq(coefficient.p))] * (coefficient.p != 1) + self._atoms(present))
        return top if coefficient.q == 1 else Binary("/", top, number(fmpq(coefficient.q)))

    def _atoms(self, present: list[tuple[Atom, int]]) -> list[Expr]:
        return [self._atom(member, power) for member, power in present]

    def _atom(self, member: Atom, power: int) -> Expr:
        if member.kind == "exp":
            return power_of(self._exponential(member, 1), power)
        if member.kind == "log":
            return power_of(Call("log", (self.tree(member.argument),)), power)
        return power_of(Constant("pi") if member.kind == "pi" else Name(member.name), power)

    def _exponential(self, member: Atom, power: int) -> Expr:
        rate = member.rate * power
        if member.radicand is None:
            exponent = member.argument * rate
            return Constant("e") if exponent == ONE else Call("exp", (self.tree(exponent),))
        base = self.tree(member.radicand)
        return Call("sqrt", (base,)) if rate == fmpq(1, 2) else Binary("^", base, number(rate))


class PlainWriter(Writer):
    """Writes terms as people do: exponentials joined, quotients factored, and 1 - p rather than p - 1."""

    def _reads_better_negated(self, factor: Term) -> bool:
        return bool(len(factor.top) > 1 and factor.top.coeffs()[-1] < 0)

    def _quotient(self, term: Term) -> Expr:
        return self.product(term)

    def _atom(self, member: Atom, power: int) -> Expr:
        return self._exponential(member, power) if member.kind == "exp" else super()._atom(member, power)

    def _atoms(self, present: list[tuple[Atom, int]]) -> list[Expr]:
        joined = [(a, k) for a, k in present if a.kind == "exp" and a.radicand is None]
        if len(joined) < 2:
            return super()._atoms(present)
        exponent = total(a.argument * a.rate * k for a, k in joined)
        return [*super()._atoms([p for p in present if p not in joined]), Call("exp", (self.tree(exponent),))]


def as_tree(value: Extended) -> Expr:
    return PlainWriter().tree(value)


def written(value: Extended) -> str:
    return unparse(as_tree(value))


def number(value: fmpq) -> Expr:
    return Number(reduced_fraction(int(value.p), int(value.q)))


def power_of(base: Expr, power: int) -> Expr:
    return base if power == 1 else Binary("^", base, Number(Fraction(power)))


def product_of(factors: Sequence[Expr], negative: bool = False) -> Expr:
    first, *rest = factors or [Number(Fraction(1))]
    return reduce(lambda left, right: Binary("*", left, right), rest, negated(first) if negative else first)


def negated(formula: Expr) -> Expr:
    """With the sign on its first factor, where it needs no brackets."""
    if isinstance(formula, Binary) and formula.operator in "*/":
        return Binary(formula.operator, negated(formula.left), formula.right)
    return Number(-formula.value) if isinstance(formula, Number) else Negate(formula)


def sum_of(summands: Iterable[tuple[bool, Expr]]) -> Expr:
    """Each summand comes with whether it is subtracted. Those that are added go first."""
    (negative, result), *rest = sorted(summands, key=lambda pair: pair[0]) or [(False, Number(Fraction(0)))]
    result = negated(result) if negative else result
    for negative, part in rest:
        result = Binary("-" if negative else "+", result, part)
    return result
