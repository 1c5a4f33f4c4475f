"""Terms as expression trees, to be shown or evaluated."""

from __future__ import annotations

from fractions import Fraction
from functools import reduce

from flint import fmpq

from pacverify.core.printed import reduced_fraction
from pacverify.formulas.tree import Binary, Call, Constant, Expr, Name, Negate, Number
from pacverify.formulas.unparse import unparse
from pacverify.symbolic.algebra.elementary import Extended
from pacverify.symbolic.algebra.terms import ONE, ZERO, Atom, Polynomial, Term


def as_tree(value: Extended) -> Expr:
    """The same function, wherever the term is valid."""
    if not isinstance(value, Term):
        return Constant("oo") if value > 0 else Negate(Constant("oo"))
    if value.rational is not None:
        return number(value.rational)
    if value.bottom.is_one():
        return _sum(value.atoms, value.top)
    return as_product(value)


def as_product(term: Term) -> Expr:
    """The term in factored form."""
    constant, factors = term.factors()
    above: list[Expr] = [number(fmpq(abs(constant.p)))] * (abs(constant.p) != 1)
    below: list[Expr] = [number(fmpq(constant.q))] * (constant.q != 1)
    negative = constant < 0
    for factor, power in factors:
        # 1 - p reads better than p - 1.
        if len(factor.top) > 1 and factor.top.coeffs()[-1] < 0 and (negative or power % 2 == 0):
            factor, negative = -factor, negative and power % 2 == 0
        (above if power > 0 else below).append(_raised(_sum(factor.atoms, factor.top), abs(power)))
    top = _product(above, negative)
    return Binary("/", top, _product(below, False)) if below else top


def written(value: Extended) -> str:
    return unparse(as_tree(value))


def number(value: fmpq) -> Expr:
    return Number(reduced_fraction(int(value.p), int(value.q)))


def _raised(base: Expr, power: int) -> Expr:
    return base if power == 1 else Binary("^", base, Number(Fraction(power)))


def _product(factors: list[Expr], negative: bool) -> Expr:
    first, *rest = factors or [Number(Fraction(1))]
    return reduce(lambda left, right: Binary("*", left, right), rest, Negate(first) if negative else first)


def _atom(member: Atom, power: int) -> Expr:
    if member.kind == "log":
        return _raised(Call("log", (as_tree(member.argument),)), power)
    if member.kind != "exp":
        return _raised(Constant("pi") if member.kind == "pi" else Name(member.name), power)
    if member.radicand is None:
        exponent = member.argument * member.rate * power
        return Constant("e") if exponent == ONE else Call("exp", (as_tree(exponent),))
    base, rate = as_tree(member.radicand), member.rate * power
    return Call("sqrt", (base,)) if rate == fmpq(1, 2) else Binary("^", base, number(rate))


def _monomial(atoms: tuple[Atom, ...], powers: tuple[int, ...], coefficient: fmpq) -> Expr:
    present = [(member, int(power)) for member, power in zip(atoms, powers, strict=True) if power]
    if not present:
        return number(coefficient)
    merged = [(a, k) for a, k in present if a.kind == "exp" and a.radicand is None]
    factors = [_atom(a, k) for a, k in present if len(merged) < 2 or (a, k) not in merged]
    if len(merged) > 1:
        exponent = sum((a.argument * a.rate * k for a, k in merged), ZERO)
        factors.append(Call("exp", (as_tree(exponent),)))
    top = _product([number(fmpq(abs(coefficient.p)))] * (abs(coefficient.p) != 1) + factors, coefficient < 0)
    return top if coefficient.q == 1 else Binary("/", top, number(fmpq(coefficient.q)))


def _sum(atoms: tuple[Atom, ...], polynomial: Polynomial) -> Expr:
    first, *rest = sorted(polynomial.terms(), key=lambda monomial: monomial[1] < 0)
    result = _monomial(atoms, *first)
    for powers, coefficient in rest:
        result = Binary("+" if coefficient > 0 else "-", result, _monomial(atoms, powers, abs(coefficient)))
    return result
