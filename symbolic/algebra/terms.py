"""Terms: quotients of polynomials in atoms. FLINT does the arithmetic, the gcds and the factoring.

An atom is a variable, π, log(t) or exp(rate·t); a root is exp(log(t)/k). Inside a limit it may also be an
unknown bounded function of the limit's variable, which stands for a remainder. Polynomial identities hold
whatever the atoms stand for, so nothing here needs a sign, and nothing here asks for one.

A term is *valid* at a point if its denominator is not zero there, and the arguments of its atoms are valid,
those of logarithms positive. A valid term is real-analytic. Arithmetic keeps terms valid, provided that
the caller divides only by what is not zero.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache, reduce
from typing import Any, Literal
from weakref import WeakValueDictionary

from flint import fmpq, fmpq_mpoly_ctx

from pacverify.symbolic.algebra.obstacles import Unsupported

Polynomial = Any  # flint.fmpq_mpoly
AtomKind = Literal["variable", "pi", "log", "exp", "bounded"]

MAX_DEGREE = 64  # exp(x) and exp(x/100) stay unrelated atoms: as powers of one they would be slow to factor
_MAX_PRODUCT = 1_000_000  # pairs of monomials in one multiplication


class Atom:
    """One generator. Make it with `atom`, so that equal atoms are the same object."""

    def __init__(self, kind: AtomKind, name: str, argument: Term, rate: fmpq) -> None:
        self.kind, self.name, self.argument, self.rate = kind, name, argument, rate
        self.variables: frozenset[str] = frozenset([name]) if kind == "variable" else argument.variables
        self.height: int = 1 + max((a.height for a in argument.atoms), default=0) if not name else 0
        inner = tuple(a.order for a in argument.atoms)
        self.order: tuple[Any, ...] = (
            self.height,
            kind,
            name,
            inner,
            str(argument.top),
            str(argument.bottom),
            rate,
        )
        base = argument.as_atom
        # For exp(rate·log(t)), that is t^rate, this is t.
        self.radicand: Term | None = base.argument if kind == "exp" and base and base.kind == "log" else None
        self.index = int(rate.q) if self.radicand and rate.p == 1 else 0  # k, for a k-th root

    @cached_property
    def term(self) -> Term:
        ring = _ring(1)
        return Term((self,), ring.gen(0), ring.constant(1))

    def derivative(self, name: str) -> Term:
        if self.kind == "variable":
            return ONE
        if self.kind == "bounded":
            raise Unsupported("a remainder cannot be differentiated")
        inner = self.argument.derivative(name)
        return inner / self.argument if self.kind == "log" else inner * self.rate * self.term


class Term:
    """A quotient in lowest terms, with a monic denominator. Equal terms are equal functions."""

    def __init__(self, atoms: tuple[Atom, ...], top: Polynomial, bottom: Polynomial) -> None:
        self.atoms, self.top, self.bottom = atoms, top, bottom
        self.rational: fmpq | None = None if atoms else top.leading_coefficient()
        self._hash = 0

    def __hash__(self) -> int:
        if not self._hash:
            self._hash = hash((self.atoms, str(self.top), len(self.bottom)))
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Term)
            and self.atoms == other.atoms
            and bool(self.top == other.top and self.bottom == other.bottom)
        )

    @cached_property
    def variables(self) -> frozenset[str]:
        return frozenset().union(*(a.variables for a in self.atoms))

    @cached_property
    def is_plain(self) -> bool:
        """Whether all its atoms are variables."""
        return all(member.kind == "variable" for member in self.atoms)

    @property
    def is_zero(self) -> bool:
        return bool(self.top.is_zero())

    @cached_property
    def size(self) -> int:
        return len(self.top) + len(self.bottom) + sum(a.argument.size for a in self.atoms if a.height)

    @cached_property
    def as_atom(self) -> Atom | None:
        single = len(self.atoms) == 1 and self.bottom.is_one() and self.top == _ring(1).gen(0)
        return self.atoms[0] if single else None

    @property
    def numerator(self) -> Term:
        return self if self.bottom.is_one() else self.polynomial(self.top)

    @property
    def denominator(self) -> Term:
        return self.polynomial(self.bottom)

    def polynomial(self, polynomial: Polynomial) -> Term:
        """Another polynomial in this term's atoms."""
        return quotient(self.atoms, polynomial, _ring(len(self.atoms)).constant(1))

    def moving(self, name: str) -> list[Atom]:
        """The atoms that depend on a variable."""
        return [a for a in self.atoms if name in a.variables]

    def __neg__(self) -> Term:
        return self._negated

    @cached_property
    def _negated(self) -> Term:
        return Term(self.atoms, -self.top, self.bottom)

    def __add__(self, other: Term | fmpq | int) -> Term:
        number = other.rational if isinstance(other, Term) else other
        if number is not None:
            return Term(self.atoms, self.top + self.bottom * number, self.bottom) if number else self
        return _sum(self, other) if self.rational is None else as_term(other) + self

    def __sub__(self, other: Term | fmpq | int) -> Term:
        return self + -other

    def __mul__(self, other: Term | fmpq | int) -> Term:
        number = other.rational if isinstance(other, Term) else other
        if number == 1:
            return self
        if number is not None:
            return Term(self.atoms, self.top * number, self.bottom) if number else ZERO
        return _product(self, other) if self.rational is None else as_term(other) * self

    def __truediv__(self, other: Term | fmpq | int) -> Term:
        return self * as_term(other)._reciprocal

    @cached_property
    def _reciprocal(self) -> Term:
        if self.is_zero:
            raise Unsupported("a denominator vanishes")
        scale = self.top.leading_coefficient()
        return Term(self.atoms, self.bottom / scale, self.top / scale)

    def __pow__(self, n: int) -> Term:
        if n < 0:
            return ONE / self**-n
        if self.rational is not None and self.rational.height_bits() * n < 4_000_000:
            return as_term(self.rational**n)
        if n > 8 * MAX_DEGREE:
            raise Unsupported("a power is too large to expand")
        if n < 2:
            return self if n else ONE
        half = self ** (n // 2)
        return half * half * self if n % 2 else half * half

    def coefficients(self, generator: Atom) -> list[Term]:
        """The numerator's coefficients as a polynomial in one atom, from the constant one up."""
        if generator not in self.atoms:
            return [self.numerator]
        return list(_coefficients(self, generator))

    def derivative(self, name: str) -> Term:
        return _derivative(self, name)

    def factors(self) -> tuple[fmpq, tuple[tuple[Term, int], ...]]:
        """A rational, and polynomials with their powers, which are negative in the denominator."""
        return self._factored

    @cached_property
    def _factored(self) -> tuple[fmpq, tuple[tuple[Term, int], ...]]:
        return _factors(self)


_ATOMS: WeakValueDictionary[tuple[Any, ...], Atom] = WeakValueDictionary()


def atom(kind: AtomKind, argument: Term | None = None, rate: fmpq | int = 1, name: str = "") -> Atom:
    argument, rate = argument or ZERO, fmpq(rate)
    key = (kind, name, argument, int(rate.p), int(rate.q))
    return _ATOMS.get(key) or _ATOMS.setdefault(key, Atom(kind, name, argument, rate))


def variable(name: str) -> Term:
    return atom("variable", name=name).term


def as_term(value: Term | fmpq | int) -> Term:
    return value if isinstance(value, Term) else Term((), _NUMBERS.constant(value), _UNIT)


def total(terms: Iterable[Term]) -> Term:
    return reduce(Term.__add__, terms, ZERO)


def product(terms: Iterable[Term]) -> Term:
    return reduce(Term.__mul__, terms, ONE)


def quotient(atoms: tuple[Atom, ...], top: Polynomial, bottom: Polynomial) -> Term:
    """top/bottom as a term: cancelled, with related exponentials as powers of one, and roots reduced."""
    if top.is_zero():
        return ZERO
    if not bottom.is_constant() and not (common := top.gcd(bottom)).is_one():
        top, bottom = top / common, bottom / common
    degrees = list(map(max, top.degrees(), bottom.degrees()))
    if not all(degrees):
        kept = [i for i, degree in enumerate(degrees) if degree]
        places, ring = {old: new for new, old in enumerate(kept)}, _ring(len(kept))
        atoms, degrees = tuple(atoms[i] for i in kept), [degrees[i] for i in kept]
        top, bottom = _moved(top, ring, places), _moved(bottom, ring, places)
    for i, root in enumerate(atoms):
        if root.radicand and 0 < root.index <= degrees[i]:
            return _reduced(atoms, top, i, root.radicand) / _reduced(atoms, bottom, i, root.radicand)
    has_exp = any(member.kind == "exp" for member in atoms)
    if has_exp and (rates := _common_rates(atoms, degrees) or _coarser_rates(atoms, degrees, top, bottom)):
        return _rescaled(atoms, top, bottom, rates)
    scale = bottom.leading_coefficient()
    return Term(atoms, top, bottom) if scale == 1 else Term(atoms, top / scale, bottom / scale)


@cache
def _ring(generators: int) -> Any:
    return fmpq_mpoly_ctx.get(("x", generators), "lex")


def _times(first: Polynomial, second: Polynomial) -> Polynomial:
    if len(first) * len(second) > _MAX_PRODUCT:
        raise Unsupported("a product is too large to expand")
    return first * second


def _moved(polynomial: Polynomial, ring: Any, places: dict[int, int]) -> Polynomial:
    if polynomial.is_constant():
        return ring.constant(0 if polynomial.is_zero() else polynomial.coeffs()[0])
    return polynomial.project_to_context(ring, places)


def _sorted(atoms: Iterable[Atom]) -> tuple[Atom, ...]:
    return tuple(sorted(set(atoms), key=lambda a: a.order))


def _together(first: Term, second: Term) -> tuple[tuple[Atom, ...], Sequence[Any], Sequence[Any]]:
    atoms = first.atoms if first.atoms == second.atoms else _sorted(first.atoms + second.atoms)

    def embedded(term: Term) -> Sequence[Polynomial]:
        if term.atoms == atoms:
            return term.top, term.bottom
        ring, places = _ring(len(atoms)), dict(enumerate(map(atoms.index, term.atoms)))
        return _moved(term.top, ring, places), _moved(term.bottom, ring, places)

    return atoms, embedded(first), embedded(second)


# A search repeats three in four of its sums and products, and a term that is found again keeps what it knows.
@lru_cache(maxsize=8192)
def _sum(first: Term, second: Term) -> Term:
    atoms, (a, b), (c, d) = _together(first, second)
    if b == d:
        return quotient(atoms, a + c, b)
    return quotient(atoms, _times(a, d) + _times(c, b), _times(b, d))


@lru_cache(maxsize=8192)
def _product(first: Term, second: Term) -> Term:
    atoms, (a, b), (c, d) = _together(first, second)
    return quotient(atoms, _times(a, c), _times(b, d))


def _slices(polynomial: Polynomial, place: int, step: int) -> list[Polynomial]:
    """The coefficients of the powers of generator^step."""
    parts: list[dict[Any, fmpq]] = [{} for _ in range(max(polynomial.degrees()[place], 0) // step + 1)]
    for powers, coefficient in polynomial.terms():
        whole, rest = divmod(int(powers[place]), step)
        parts[whole][(*powers[:place], rest, *powers[place + 1 :])] = coefficient
    return [polynomial.context().from_dict(part) for part in parts]


def _reduced(atoms: tuple[Atom, ...], polynomial: Polynomial, place: int, radicand: Term) -> Term:
    one, parts = _ring(len(atoms)).constant(1), _slices(polynomial, place, atoms[place].index)
    return total(quotient(atoms, part, one) * radicand**k for k, part in enumerate(parts))


def _common_rates(atoms: tuple[Atom, ...], degrees: list[Any]) -> dict[Atom, fmpq]:
    """exp(x/2) and exp(x/3) are both powers of exp(x/6)."""
    families: dict[Term, list[tuple[Atom, Any]]] = defaultdict(list)
    for member, degree in zip(atoms, degrees, strict=True):
        if member.kind == "exp":
            families[member.argument].append((member, degree))
    for family in families.values():
        if len(family) > 1:
            rate = reduce(fmpq.gcd, (member.rate for member, _ in family))
            if all(member.rate * degree <= rate * MAX_DEGREE for member, degree in family):
                return {member: rate for member, _ in family}
    return {}


def _coarser_rates(atoms: tuple[Atom, ...], degrees: list[Any], *parts: Polynomial) -> dict[Atom, fmpq]:
    """exp(x/2) that occurs only in even powers is written with exp(x), so that a term has one form."""
    for i, member in enumerate(atoms):
        if member.kind == "exp" and degrees[i] > 1:
            step = math.gcd(member.index, *(int(powers[i]) for part in parts for powers in part.monoms()))
            if step > 1:
                return {member: member.rate * step}
    return {}


def _rescaled(atoms: tuple[Atom, ...], top: Polynomial, bottom: Polynomial, rates: dict[Atom, fmpq]) -> Term:
    images = [atom("exp", a.argument, rates[a]) if a in rates else a for a in atoms]
    target = _sorted(images)
    moves = [(target.index(new), old.rate / new.rate) for old, new in zip(atoms, images, strict=True)]

    def rewritten(polynomial: Polynomial) -> Polynomial:
        result: dict[tuple[int, ...], fmpq] = defaultdict(fmpq)
        for powers, coefficient in polynomial.terms():
            image = [0] * len(target)
            for power, (place, ratio) in zip(powers, moves, strict=True):
                image[place] += int((ratio * power).p)
            result[tuple(image)] += coefficient
        return _ring(len(target)).from_dict({powers: c for powers, c in result.items() if c})

    if (below := rewritten(bottom)).is_zero():
        raise Unsupported("a denominator vanishes")
    return quotient(target, rewritten(top), below)


@lru_cache(maxsize=4096)
def _coefficients(term: Term, generator: Atom) -> tuple[Term, ...]:
    return tuple(term.polynomial(part) for part in _slices(term.top, term.atoms.index(generator), 1))


@lru_cache(maxsize=4096)
def _derivative(term: Term, name: str) -> Term:
    def partial(i: int) -> Term:
        top, bottom = term.top, term.bottom
        change = _times(top.derivative(i), bottom) - _times(top, bottom.derivative(i))
        return quotient(term.atoms, change, _times(bottom, bottom))

    return total(partial(i) * a.derivative(name) for i, a in enumerate(term.atoms) if name in a.variables)


@lru_cache(maxsize=8192)
def _factors(term: Term) -> tuple[fmpq, tuple[tuple[Term, int], ...]]:
    if term.rational is not None:
        return term.rational, ()
    constant, found = fmpq(1), []
    for polynomial, side in ((term.top, 1), (term.bottom, -1)):
        content, parts = polynomial.factor()
        constant *= content**side
        found += [(term.polynomial(part), side * int(power)) for part, power in parts]
    return constant, tuple(sorted(found, key=lambda pair: pair[0].size))


_NUMBERS = _ring(0)
_UNIT = _NUMBERS.constant(1)
ZERO, ONE = as_term(0), as_term(1)
PI = atom("pi", name="pi").term
