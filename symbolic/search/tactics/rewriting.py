"""Algebraic steps that trade one sign for simpler ones."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from pacverify.symbolic.algebra.signs import ANY, NULL, Proof, of_sum, one_sided, strict_sign, times
from pacverify.symbolic.algebra.solving import without_exp, without_logs
from pacverify.symbolic.algebra.terms import ZERO, Atom, Term
from pacverify.symbolic.domain.regions import Region
from pacverify.symbolic.search.tactics.splitting import by_cases


def _outermost(term: Term, kind: str) -> list[Atom]:
    """Those with variables first."""
    return sorted((a for a in reversed(term.atoms) if a.kind == kind), key=lambda a: not a.variables)


def square_root(term: Term, region: Region, depth: int, strict: bool) -> Iterator[Proof]:
    """A + B√t has the sign of B where B²t > A², and that of A where B²t < A²."""
    search = region.search
    for member in [
        a for a in _outermost(term, "exp") if a.index == 2 and (a.variables or not term.variables)
    ][:2]:
        a, b = term.coefficients(member)
        first, second = (search.signs(part, region, depth - 1) for part in (a, b))
        yield Proof(
            term, of_sum([first.signs, second.signs]), "both parts have one sign", (), (first, second)
        )
        gap = search.signs((b * member.term) ** 2 - a**2, region, depth - 1, strict)
        signs = frozenset(
            t if n > 0 else s if n < 0 or s == t else 0
            for s, t, n in itertools.product(first.signs, second.signs, gap.signs)
            if (s or n >= 0) and (t or n <= 0)
        )
        parts = tuple(part for part in (first, second, gap) if part.signs != ANY)
        yield Proof(term, signs, "by isolating {} and squaring", (member.term,), parts)
        for part in (first, second):
            if not one_sided(part.signs):
                yield from by_cases(term, part.term, region, depth - 1, strict)


def discriminant(term: Term, region: Region, depth: int, strict: bool) -> Iterator[Proof]:
    """4a·(ax² + bx + c) = (2ax + b)² + (4ac - b²)."""
    for member in term.atoms:
        coefficients = term.coefficients(member) if member.variables else []
        if len(coefficients) == 3 and strict_sign(leading := region.signs(coefficients[2])):
            c, b, a = coefficients
            rest = region.search.signs(a * c * 4 - b * b, region, depth - 1, strict)
            if -1 not in rest.signs:
                signs = times(leading, rest.signs | {1})
                yield Proof(term, signs, "by completing the square in {}", (member.term,), (rest,))


def assumption(term: Term, region: Region, depth: int, strict: bool) -> Iterator[Proof]:
    """term = Q·F + R, where F is a fact that bounds no variable, and R is of lower degree in an atom."""
    for fact, known in region.facts.items():
        if not one_sided(known) or (fact.size < 4 and len(fact.variables) < 2 and known != NULL):
            continue
        for member in [a for a in reversed(fact.atoms) if a in term.atoms and a.variables][:3]:
            divisor, dividend = fact.coefficients(member), term.coefficients(member)
            if len(dividend) < len(divisor) or not region.evident(divisor[-1]):
                continue
            multiple = dividend[-1] / divisor[-1] * member.term ** (len(dividend) - len(divisor))
            used = times(region.signs(multiple), known)
            if one_sided(used) and (remainder := term - multiple * fact).size <= 2 * term.size:
                rest = region.search.signs(remainder, region, depth - 1, strict and 0 in used)
                parts = (Proof(fact, known, "by assumption"), rest)
                reason = "subtract {} times an assumption"
                yield Proof(term, of_sum([used, rest.signs]), reason, (multiple,), parts)


def logarithms(term: Term, region: Region, depth: int, strict: bool) -> Iterator[Proof]:
    """The logarithm is increasing, so two positive sides compare as their logarithms do."""
    for member in [a for a in _outermost(term, "exp") if a.index != 2 and (a.variables or a.index)][:2]:
        if simpler := without_exp(term, member, region):
            proof = region.search.signs(simpler, region, depth - 1, strict)
            yield Proof(term, proof.signs, "by isolating {} and taking logarithms", (member.term,), (proof,))


def exponentials(term: Term, region: Region, depth: int, strict: bool) -> Iterator[Proof]:
    """The exponential is increasing, so a sum of logarithms compares with 0 as a product does with 1."""
    for member in _outermost(term, "log")[:1]:
        simpler = without_logs(term, member, region) or term
        if _weight(simpler) < _weight(term):
            proof = region.search.signs(simpler, region, depth - 1, strict)
            yield Proof(term, proof.signs, "by isolating {} and exponentiating", (member.term,), (proof,))


def _weight(term: Term) -> int:
    return sum(member.height for member in term.atoms if member.variables or not term.variables)


def summands(term: Term, region: Region, depth: int, strict: bool) -> Iterator[Proof]:
    """A sum has a sign if its parts do. Here the parts share no variable, or multiply different ones."""
    for member in term.atoms:
        if member.kind == "variable" and term.moving(member.name) == [member]:
            rest = term.coefficients(member)[0]
            parts = (term - rest, rest)
            if rest != ZERO and all(one_sided(region.search.sampled(part, region)) for part in parts):
                proofs = tuple(region.search.signs(part, region, depth - 1, strict) for part in parts)
                yield Proof(term, of_sum(p.signs for p in proofs), "both parts have one sign", (), proofs)
