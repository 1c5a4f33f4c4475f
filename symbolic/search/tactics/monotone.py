"""Signs from derivatives and end values: monotonicity, concavity, and Rolle's theorem in general.

A *course* (s₁, …, sₖ) says that an open interval is cut into k pieces in order, some perhaps empty, and
that sᵢ·f ≥ 0 on piece i. If f′ has the course (s₁, …, sₖ), f is monotone on each piece and so has the
course (-s₁, s₁, …, sₖ). Its first piece is empty if s₁·f ≥ 0 at the lower end, and its last piece can be
joined to the one before if sₖ·f ≤ 0 at the upper end. A course of length one is a sign.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from pacverify.symbolic.algebra.elementary import Extended, requirements, substitute
from pacverify.symbolic.algebra.obstacles import Obstacle
from pacverify.symbolic.algebra.signs import ANY, NULL, POSITIVE, Proof, Signs, one_sided, strict_sign, times
from pacverify.symbolic.algebra.terms import ONE, Term, variable
from pacverify.symbolic.calculus.germs import end_value
from pacverify.symbolic.domain.regions import Region, Slice
from pacverify.symbolic.search.tactics.views import difficulty, divisors

_MAX_SIZE = 600  # of a derivative that is worth following
_BREADTH = 4  # derivatives followed from one goal


class _Course(NamedTuple):
    pieces: tuple[int, ...]
    sparse: bool  # it has finitely many zeros, so whatever it is the derivative of is strictly monotone
    proof: Proof


class _Line(NamedTuple):
    """A slice on which a term has been checked to be valid."""

    piece: Slice
    base: Region
    inside: Region


class _View(NamedTuple):
    line: _Line
    divisor: Term
    function: Term
    slope: Term


def monotone(term: Term, region: Region, depth: int, strict: bool) -> Iterator[Proof]:
    """The derivative has one sign, and the function starts or ends on the right side of zero."""
    views = [v for v in _all_views(term, region) if one_sided(region.search.sampled(v.slope, v.line.inside))]
    yield from _proofs(term, views[:_BREADTH], depth, strict)


def single_turn(term: Term, region: Region, depth: int, strict: bool) -> Iterator[Proof]:
    """The function rises and then falls, so it is least at an end; or the other way round."""
    views = [
        v for v in _all_views(term, region) if not one_sided(region.search.sampled(v.slope, v.line.inside))
    ]
    yield from _proofs(term, views[:_BREADTH], depth, strict)


def _all_views(term: Term, region: Region) -> list[_View]:
    views = []
    for name in sorted(term.variables):
        for piece in region.slices(name):
            base, inside = piece.wide_base, piece.inside
            if not (base and inside and _stays_valid(term, name, inside)):
                continue
            if one_sided(region.search.sampled(term, inside)):
                views += _views(term, _Line(piece, base, inside))
    return sorted(views, key=lambda view: difficulty(view.slope))


def _stays_valid(term: Term, name: str, inside: Region) -> bool:
    for needed, positive in requirements(term, name):
        signs = inside.search.signs(needed, inside, 0 if inside.evident(needed) else 2, True).signs
        if 0 in signs or (positive and signs != POSITIVE):
            return False
    return True


def _views(term: Term, line: _Line) -> list[_View]:
    views = []
    for divisor in divisors(term, line.piece.name):
        if line.inside.evident(divisor):
            slope = (term / divisor).derivative(line.piece.name)
            if slope.size <= _MAX_SIZE:
                views.append(_View(line, divisor, term / divisor, slope))
    return sorted(views, key=lambda view: difficulty(view.slope))


def _proofs(term: Term, views: list[_View], depth: int, strict: bool) -> Iterator[Proof]:
    for view in views:
        course = _integrate(term, view, depth, strict, 1)
        if course is None:
            continue
        signs, parts, piece = course.proof.signs, course.proof.parts, view.line.piece
        # At a closed end the term is valid and so continuous: it keeps its sign there, but may reach zero.
        if any(end and end.closed for end in (piece.low, piece.high)):
            signs |= NULL
        if single := _single_point(term, piece, depth):
            signs, parts = signs | single.parts[0].signs, (*parts, single)
        yield Proof(term, signs, course.proof.reason, course.proof.mentions, parts)


def _single_point(term: Term, piece: Slice, depth: int) -> Proof | None:
    """The case in which a closed interval has no inside, if that can happen."""
    if not (piece.low and piece.high and piece.low.closed and piece.high.closed):
        return None
    width = piece.high.value - piece.low.value
    if (flat := piece.base.narrowed(width, NULL)) is None:
        return None
    at_end = substitute(substitute(term, {piece.name: piece.low.value}, piece.base), flat.values, flat.region)
    return Proof(width, NULL, parts=(flat.region.search.signs(at_end, flat.region, depth - 1),), given=True)


def _course(term: Term, line: _Line, depth: int, strict: bool, longest: int) -> _Course | None:
    search = line.inside.search
    proof = search.signs(term, line.inside, depth, strict)
    if one_sided(proof.signs):
        return _Course((sum(proof.signs) or 1,), 0 not in proof.signs or _has_few_zeros(term, line), proof)
    changing = [f for f, power in term.factors()[1] if power % 2 and not one_sided(line.inside.signs(f))]
    if not depth or longest < 2 or len(changing) != 1 or one_sided(search.sampled(term, line.inside)):
        return None
    rest = line.inside.signs(term / changing[0])
    if line.piece.name not in changing[0].variables or not one_sided(rest) or rest == NULL:
        return None
    views = _views(changing[0], line)[:2]
    courses = [course for view in views if (course := _integrate(changing[0], view, depth, strict, longest))]
    if not courses:
        return None
    best = min(courses, key=lambda course: len(course.pieces))
    proof = Proof(term, ANY, "it is {} times the factor {}", (term / changing[0], changing[0]), (best.proof,))
    return _Course(tuple(sum(rest) * s for s in best.pieces), best.sparse and 0 not in rest, proof)


def _has_few_zeros(term: Term, line: _Line) -> bool:
    """Each factor is never zero, or is a polynomial other than 0 in one strictly monotone atom."""
    name, inside = line.piece.name, line.inside

    def is_sparse(factor: Term) -> bool:
        moving = factor.moving(name)
        return len(moving) == 1 and all(
            inside.evident(part) for part in (factor.coefficients(moving[0])[-1], moving[0].derivative(name))
        )

    above = [factor for factor, power in term.factors()[1] if power > 0]
    return not term.is_zero and all(0 not in inside.signs(factor) or is_sparse(factor) for factor in above)


def _integrate(term: Term, view: _View, depth: int, strict: bool, longest: int) -> _Course | None:
    """The course of term = divisor·function, if it is no longer than `longest`."""
    slope = _course(view.slope, view.line, depth - 1, strict, min(longest + 1, 3))
    if slope is None:
        return None
    x, scale = variable(view.line.piece.name), view.line.inside.signs(view.divisor)
    action = "differentiate in {}" if view.divisor == ONE else "divide by {} and differentiate in {}"
    mentions: tuple[Extended, ...] = (x,) if view.divisor == ONE else (view.divisor, x)
    derivative = replace(slope.proof, role="the derivative")
    if slope.proof.signs == NULL:
        for side in (1, -1):
            if one_sided((end := _end(view, side, depth, strict)).signs) and longest == 1:
                proof = Proof(term, times(end.signs, scale), action, mentions, (derivative, end))
                return _Course((sum(proof.signs) or 1,), False, proof)
        return None
    pieces, ends = [-slope.pieces[0], *slope.pieces], []
    seen = view.line.inside.search.sampled(view.function, view.line.inside)
    for side, place in ((1, 0), (-1, -1)):
        unwanted = pieces[place]
        if len(pieces) > 1 and seen != {unwanted}:
            end = _end(view, side, depth, strict and not slope.sparse)
            if unwanted not in end.signs:
                ends.append(end)
                del pieces[place]
    if len(pieces) > longest:
        return None
    course = tuple(strict_sign(scale) * s for s in pieces)
    parts = (derivative, *ends)
    if len(course) > 1:
        return _Course(
            course, slope.sparse, Proof(term, ANY, f"{action}; {_in_words(course)}", mentions, parts)
        )
    nonzero = slope.sparse or all(0 not in end.signs for end in ends)
    signs = frozenset(course) if nonzero else NULL | set(course)
    return _Course(course, nonzero, Proof(term, signs, action, mentions, parts))


def _in_words(course: tuple[int, ...]) -> str:
    return "it can only be " + ", then ".join(">= 0" if s > 0 else "<= 0" for s in course)


def _end(view: _View, side: int, depth: int, strict: bool) -> Proof:
    """The sign of the function's limit at the lower end (side 1) or the upper end (side -1)."""
    piece, base = view.line.piece, view.line.base
    bound = piece.low if side > 0 else piece.high
    place: Extended = bound.value if bound else -side * math.inf
    try:
        value = end_value(view.function, piece.name, place, side, base)
    except Obstacle:
        return Proof(view.function, ANY)
    signs: Signs
    if isinstance(value, Term):
        proof = base.search.signs(value, base, depth - 1, strict)
        signs, parts = proof.signs, (proof,) if value.rational is None else ()
    else:
        signs, parts = frozenset({1 if value > 0 else -1}), ()
    return Proof(
        ONE, signs, "as {} tends to {}, the function tends to {}", (variable(piece.name), place, value), parts
    )
