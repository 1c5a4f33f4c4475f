"""Algebraic steps that trade one sign for simpler ones."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from pacverify.symbolic.algebra.signs import NULL, SignProof, assumed, of_sum, one_sided, strict_sign, times
from pacverify.symbolic.algebra.solving import log_exponent, without_exp, without_logs
from pacverify.symbolic.algebra.terms import ZERO, Atom, Term
from pacverify.symbolic.domain.regions import Noting, Region
from pacverify.symbolic.proof.rules import ScalarRule
from pacverify.symbolic.search.tactics.splitting import by_cases


def _outermost(term: Term, kind: str) -> list[Atom]:
    """Those with variables first."""
    return sorted((a for a in reversed(term.atoms) if a.kind == kind), key=lambda a: not a.variables)


def square_root(term: Term, region: Region, depth: int, strict: bool) -> Iterator[SignProof]:
    """A + B√t has the sign of B where B²t > A², and that of A where B²t < A²."""
    return _squaring(term, region, depth, strict, is_late=False)


def late_square_root(term: Term, region: Region, depth: int, strict: bool) -> Iterator[SignProof]:
    """The same where squaring would multiply logarithms together, which a derivative may remove instead."""
    return _squaring(term, region, depth, strict, is_late=True)


def _squaring(term: Term, region: Region, depth: int, strict: bool, is_late: bool) -> Iterator[SignProof]:
    search, logs = region.search, [a for a in term.atoms if a.kind == "log" and a.variables]
    for member in [
        a for a in _outermost(term, "exp") if a.index == 2 and (a.variables or not term.variables)
    ][:2]:
        if is_late != bool(logs and member.radicand and member.radicand.is_plain):
            continue
        a, b = term.coefficients(member)
        arguments = {"atom": member.term, "free": a, "coefficient": b}
        first, second = (search.signs(part, region, depth - 1) for part in (a, b))
        yield SignProof(
            term, of_sum([first.signs, second.signs]), ScalarRule.ROOT_SUM, (first, second), arguments
        )
        # One root is gone, so this step costs no depth.
        gap = search.signs((b * member.term) ** 2 - a**2, region, depth - (depth < 2), strict)
        signs = frozenset(
            t if n > 0 else s if n < 0 or s == t else 0
            for s, t, n in itertools.product(first.signs, second.signs, gap.signs)
            if (s or n >= 0) and (t or n <= 0)
        )
        yield SignProof(term, signs, ScalarRule.SQUARING, (first, second, gap), arguments)
        for part in (first, second):
            if not one_sided(part.signs):
                yield from by_cases(term, part.term, region, depth - 1, strict)


def discriminant(term: Term, region: Region, depth: int, strict: bool) -> Iterator[SignProof]:
    """4a·(ax² + bx + c) = (2ax + b)² + (4ac - b²)."""
    for member in term.atoms:
        coefficients = term.coefficients(member) if member.variables else []
        if len(coefficients) == 3 and strict_sign(region.signs(coefficients[2])):
            c, b, a = coefficients
            rest = region.search.signs(a * c * 4 - b * b, region, depth - 1, strict)
            if -1 not in rest.signs:
                leading = region.search.signs(a, region)
                signs = times(leading.signs, rest.signs | {1})
                arguments = {"atom": member.term, "coefficients": (c, b, a)}
                yield SignProof(term, signs, ScalarRule.SQUARE, (leading, rest), arguments)


def assumption(term: Term, region: Region, depth: int, strict: bool) -> Iterator[SignProof]:
    """term = Q·F + R, where F is a fact that bounds no variable, and R is of lower degree in an atom."""
    for fact, known in region.facts.items():
        if not one_sided(known) or (fact.size < 4 and len(fact.variables) < 2 and known != NULL):
            continue
        for member in [a for a in reversed(fact.atoms) if a in term.atoms and a.variables][:3]:
            divisor, dividend = fact.coefficients(member), term.coefficients(member)
            if len(dividend) < len(divisor) or not region.evident(divisor[-1]):
                continue
            multiple = dividend[-1] / divisor[-1] * member.term ** (len(dividend) - len(divisor))
            factor = region.search.signs(multiple, region)
            used = times(factor.signs, known)
            if one_sided(used) and (remainder := term - multiple * fact).size <= 2 * term.size:
                rest = region.search.signs(remainder, region, depth - 1, strict and 0 in used)
                parts, arguments = (assumed(fact, known), factor, rest), {"multiple": multiple}
                yield SignProof(term, of_sum([used, rest.signs]), ScalarRule.MULTIPLE, parts, arguments)


def logarithms(term: Term, region: Region, depth: int, strict: bool) -> Iterator[SignProof]:
    """The logarithm is increasing, so two positive sides compare as their logarithms do."""
    for member in [a for a in _outermost(term, "exp") if a.index != 2 and (a.variables or a.index)][:2]:
        if simpler := without_exp(term, member, scope := Noting(region)):
            proof = region.search.signs(simpler, region, depth - 1, strict)
            arguments = {"atom": member.term, "free": term.coefficients(member)[0]}
            yield SignProof(term, proof.signs, ScalarRule.LOGARITHMS, (*scope.notes, proof), arguments)


def exponentials(term: Term, region: Region, depth: int, strict: bool) -> Iterator[SignProof]:
    """The exponential is increasing, so a sum of logarithms compares with 0 as a product does with 1."""
    for member in _outermost(term, "log")[:1]:
        simpler = without_logs(term, member, scope := Noting(region)) or term
        if _weight(simpler) < _weight(term):
            proof = region.search.signs(simpler, region, depth - 1, strict)
            arguments = {"atom": member.term, "exponent": log_exponent(term, member)}
            yield SignProof(term, proof.signs, ScalarRule.EXPONENTIALS, (*scope.notes, proof), arguments)


def other_form(term: Term, region: Region, depth: int, strict: bool) -> Iterator[SignProof]:
    """As a last resort, the two steps above without their cost in depth."""
    if depth > 2:
        yield from logarithms(term, region, depth + 1, strict)
        yield from exponentials(term, region, depth + 1, strict)


def _weight(term: Term) -> int:
    return sum(member.height for member in term.atoms if member.variables or not term.variables)


def summands(term: Term, region: Region, depth: int, strict: bool) -> Iterator[SignProof]:
    """A sum has a sign if its parts do. Here the parts share no variable, or multiply different ones."""
    for member in term.atoms:
        if member.kind == "variable" and term.moving(member.name) == [member]:
            rest = term.coefficients(member)[0]
            parts = (term - rest, rest)
            if rest != ZERO and all(one_sided(region.search.sampled(part, region)) for part in parts):
                proofs = tuple(region.search.signs(part, region, depth - 1, strict) for part in parts)
                yield SignProof(term, of_sum(p.signs for p in proofs), ScalarRule.SUM, proofs)
