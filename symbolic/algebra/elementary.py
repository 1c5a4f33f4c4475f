"""exp, log and substitution on terms. The rules that need a sign get it from a `Scope`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Protocol

from flint import fmpq

from pacverify.symbolic.algebra.obstacles import Unsupported
from pacverify.symbolic.algebra.terms import (
    MAX_DEGREE,
    ONE,
    ZERO,
    Atom,
    Polynomial,
    Term,
    as_term,
    atom,
    product,
    quotient,
    total,
)

Extended = Term | float  # a float is ±∞


class Scope(Protocol):
    """The points under consideration. It is asked only about terms that are valid at all of them."""

    def sign(self, term: Term) -> int:
        """The proved sign, the same at every point. Raises an Obstacle if there is no such proof."""

    def evident(self, term: Term) -> int | None:
        """The sign, if it is quick to prove; otherwise None."""


@lru_cache(maxsize=4096)
def exp(term: Term) -> Term:
    """exp(a + b) = exp(a)·exp(b), and exp(k·log(t)) = t^k."""
    whole, rest = divmod(term.top, term.bottom)
    ring = term.top.context()
    return product(
        _exp_of_multiple(quotient(term.atoms, ring.term(1, powers), bottom), coefficient)
        for top, bottom in ((whole, ring.constant(1)), (rest, term.bottom))
        for powers, coefficient in top.terms()
    )


def _exp_of_multiple(base: Term, rate: fmpq) -> Term:
    if rate < 0:
        return ONE / _exp_of_multiple(base, -rate)
    inner = base.as_atom
    if inner and inner.kind == "log" and rate <= MAX_DEGREE and rate.q <= MAX_DEGREE:
        whole, rest = divmod(int(rate.p), int(rate.q))
        root = atom("exp", base, fmpq(1, rate.q)).term ** rest if rest else ONE
        return inner.argument**whole * root
    return atom("exp", base, rate).term


def log(term: Term, scope: Scope) -> Term:
    """The logarithm of a term that the caller knows to be positive.

    log(ab) = log|a| + log|b| splits off each factor whose sign is evident. The rest is then positive.
    """
    constant, factors = term.factors()
    result, rest = ZERO, ONE if constant > 0 else -ONE
    for factor, power in factors:
        if sign := scope.evident(factor):
            result += _log_of_factor(factor * sign) * power
            rest *= sign ** abs(power)
        else:
            rest *= factor**power
    if constant == 0 or rest == -ONE:
        raise Unsupported("a logarithm's argument is not positive")
    return result + _log_of_rational(abs(constant)) + (ZERO if rest == ONE else _log_of_factor(rest))


def _log_of_factor(factor: Term) -> Term:
    inner = factor.as_atom
    return inner.argument * inner.rate if inner and inner.kind == "exp" else atom("log", factor).term


@lru_cache(maxsize=1024)
def _log_of_rational(value: fmpq) -> Term:
    return total(
        atom("log", as_term(int(prime))).term * (side * int(power))
        for whole, side in ((value.p, 1), (value.q, -1))
        for prime, power in whole.factor_smooth(16, 0)
    )


def raised(base: Term, exponent: Term | fmpq, scope: Scope) -> Term:
    """A power of a base that the caller knows to be positive."""
    return exp(log(base, scope) * exponent)


def substitute(term: Term, values: Mapping[str, Term], scope: Scope) -> Term:
    """The term with values for its variables. The caller knows that it is valid at those values."""
    images: dict[Atom, Term] = {}

    def image(member: Atom) -> Term:
        if member not in images:
            if member.variables.isdisjoint(values):
                images[member] = member.term
            elif member.kind == "variable":
                images[member] = values[member.name]
            elif member.kind == "bounded":
                raise Unsupported("a remainder has no value at a point")
            else:
                inner = rebuilt(member.argument)
                images[member] = log(inner, scope) if member.kind == "log" else exp(inner * member.rate)
        return images[member]

    def rebuilt(part: Term) -> Term:
        if part.variables.isdisjoint(values):
            return part
        changed = [a for a in part.atoms if not a.variables.isdisjoint(values)]
        top, bottom = (
            total(
                coefficient * product(image(a) ** k for a, k in zip(changed, powers, strict=True))
                for powers, coefficient in grouped(part, polynomial, changed)
            )
            for polynomial in (part.top, part.bottom)
        )
        return top / bottom

    return rebuilt(term)


def grouped(term: Term, polynomial: Polynomial, chosen: list[Atom]) -> list[tuple[tuple[int, ...], Term]]:
    """A term's top or bottom by its monomials in the chosen atoms: their powers, and the coefficient."""
    return _grouped(term, polynomial is term.top, tuple(chosen))


@lru_cache(maxsize=4096)
def _grouped(term: Term, is_top: bool, chosen: tuple[Atom, ...]) -> list[tuple[tuple[int, ...], Term]]:
    polynomial, places = term.top if is_top else term.bottom, [term.atoms.index(member) for member in chosen]
    groups: dict[tuple[int, ...], dict[tuple[int, ...], fmpq]] = {}
    for powers, coefficient in polynomial.terms():
        others = tuple(0 if i in places else power for i, power in enumerate(powers))
        groups.setdefault(tuple(int(powers[i]) for i in places), {})[others] = coefficient
    ring = polynomial.context()
    return [(powers, term.polynomial(ring.from_dict(group))) for powers, group in groups.items()]


def requirements(term: Term, name: str) -> Iterator[tuple[Term, bool]]:
    """What must not be zero for the term to stay valid as a variable moves, and whether it must be positive.

    Inner ones come first, so each is itself valid once those before it hold.
    """
    for member in term.moving(name):
        yield from requirements(member.argument, name)
        if member.kind == "log":
            yield member.argument, True
    if not term.bottom.is_one():
        yield term.denominator, False
