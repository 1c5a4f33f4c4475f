"""Signs from derivatives and end values: monotonicity, concavity, and Rolle's theorem in general.

A *course* (s₁, …, sₖ) says that an open interval is cut into k pieces in order, some perhaps empty, and
that sᵢ·f ≥ 0 on piece i. If f′ has the course (s₁, …, sₖ), f is monotone on each piece and so has the
course (-s₁, s₁, …, sₖ). Its first piece is empty if s₁·f ≥ 0 at the lower end, and its last piece can be
joined to the one before if sₖ·f ≤ 0 at the upper end. A course of length one is a sign.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from pacverify.symbolic.algebra.elementary import Extended
from pacverify.symbolic.algebra.obstacles import Obstacle
from pacverify.symbolic.algebra.signs import (
    ANY,
    NULL,
    SignProof,
    assumed,
    one_sided,
    strict_sign,
    times,
)
from pacverify.symbolic.algebra.terms import ONE, Term, variable
from pacverify.symbolic.calculus.germs import end_value
from pacverify.symbolic.domain.pivots import difficulty, divisors
from pacverify.symbolic.domain.regions import Noting, Region
from pacverify.symbolic.proof.rules import ScalarRule
from pacverify.symbolic.search.tactics.lines import Line, line_along, on_the_range

_MAX_SIZE = 600  # of a derivative that is worth following
_BREADTH = 4  # derivatives followed from one goal


class _Course(NamedTuple):
    pieces: tuple[int, ...]
    sparse: bool  # it has finitely many zeros, so whatever it is the derivative of is strictly monotone
    proof: SignProof


class _View(NamedTuple):
    line: Line
    divisor: Term
    function: Term
    slope: Term


def monotone(term: Term, region: Region, depth: int, strict: bool) -> Iterator[SignProof]:
    """The derivative has one sign, and the function starts or ends on the right side of zero."""
    views = [v for v in _all_views(term, region) if one_sided(region.search.sampled(v.slope, v.line.inside))]
    yield from _proofs(term, views[:_BREADTH], depth, strict)


def single_turn(term: Term, region: Region, depth: int, strict: bool) -> Iterator[SignProof]:
    """The function rises and then falls, so it is least at an end; or the other way round."""
    views = [
        v for v in _all_views(term, region) if not one_sided(region.search.sampled(v.slope, v.line.inside))
    ]
    yield from _proofs(term, views[:_BREADTH], depth, strict)


def _all_views(term: Term, region: Region) -> list[_View]:
    views, sampled = [], region.search.sampled
    for name in sorted(term.variables):
        for line in filter(None, (line_along(term, piece) for piece in region.slices(name))):
            # A line may reach outside the region, to where the term has another sign.
            if one_sided(seen := sampled(term, line.inside)) or seen == sampled(term, region):
                views += _views(term, line)
    return sorted(views, key=lambda view: difficulty(view.slope))


def _views(term: Term, line: Line) -> list[_View]:
    views = []
    for divisor in divisors(term, line.piece.name):
        if line.inside.evident(divisor):
            slope = (term / divisor).derivative(line.piece.name)
            if slope.size <= _MAX_SIZE:
                views.append(_View(line, divisor, term / divisor, slope))
    return sorted(views, key=lambda view: difficulty(view.slope))


def _proofs(term: Term, views: list[_View], depth: int, strict: bool) -> Iterator[SignProof]:
    for view in views:
        if course := _integrate(term, view, depth, strict, 1):
            yield on_the_range(course.proof, view.line, depth)


def _course(term: Term, line: Line, depth: int, strict: bool, longest: int) -> _Course | None:
    search = line.inside.search
    proof = search.signs(term, line.inside, depth, strict)
    if one_sided(proof.signs):
        return _Course((sum(proof.signs) or 1,), 0 not in proof.signs or _has_few_zeros(term, line), proof)
    changing = [f for f, power in term.factors()[1] if power % 2 and not one_sided(line.inside.signs(f))]
    if not depth or longest < 2 or len(changing) != 1 or one_sided(search.sampled(term, line.inside)):
        return None
    rest = (others := search.signs(term / changing[0], line.inside)).signs
    if line.piece.name not in changing[0].variables or not one_sided(rest) or rest == NULL:
        return None
    views = _views(changing[0], line)[:2]
    courses = [course for view in views if (course := _integrate(changing[0], view, depth, strict, longest))]
    if not courses:
        return None
    best = min(courses, key=lambda course: len(course.pieces))
    pieces = tuple(sum(rest) * s for s in best.pieces)
    arguments = {"variable": variable(line.piece.name), "course": _in_words(pieces), "factor": changing[0]}
    proof = (
        best.proof
        if others.term == ONE
        else SignProof(term, ANY, ScalarRule.COURSE, (others, best.proof), arguments)
    )
    return _Course(pieces, best.sparse and 0 not in rest, proof)


def _has_few_zeros(term: Term, line: Line) -> bool:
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
    x, inside = variable(view.line.piece.name), view.line.inside
    scale = inside.search.signs(view.divisor, inside)
    arguments = {"variable": x, "function": view.function, "divisor": view.divisor}
    derivative = SignProof(view.slope, slope.proof.signs, ScalarRule.SLOPE, (slope.proof,), arguments)
    if slope.proof.signs == NULL:
        for side in (1, -1):
            if one_sided((end := _end(view, side, depth, strict)).signs) and longest == 1:
                signs = times(end.signs, scale.signs)
                proof = SignProof(term, signs, ScalarRule.MONOTONE, (scale, derivative, end), arguments)
                return _Course((sum(signs) or 1,), False, proof)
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
    course = tuple(strict_sign(scale.signs) * s for s in pieces)
    parts = (scale, derivative, *ends)
    if len(course) > 1:
        proof = SignProof(term, ANY, ScalarRule.COURSE, parts, {**arguments, "course": _in_words(course)})
        return _Course(course, slope.sparse, proof)
    nonzero = slope.sparse or all(0 not in end.signs for end in ends)
    signs = frozenset(course) if nonzero else NULL | set(course)
    if len(slope.pieces) == 1:
        return _Course(course, nonzero, SignProof(term, signs, ScalarRule.MONOTONE, parts, arguments))
    shape = ", then ".join("rising" if s > 0 else "falling" for s in slope.pieces)
    return _Course(
        course, nonzero, SignProof(term, signs, ScalarRule.TURNS, parts, {**arguments, "shape": shape})
    )


def _in_words(course: tuple[int, ...]) -> str:
    return ", then ".join(">= 0" if s > 0 else "<= 0" for s in course)


def _end(view: _View, side: int, depth: int, strict: bool) -> SignProof:
    """The sign of the function's limit at the lower end (side 1) or the upper end (side -1)."""
    piece, base = view.line.piece, view.line.base
    bound = piece.low if side > 0 else piece.high
    place: Extended = bound.value if bound else -side * math.inf
    try:
        value, toward = end_value(view.function, piece.name, place, side, scope := Noting(base))
    except Obstacle:
        return assumed(view.function, ANY)
    proof = base.search.signs(
        value if isinstance(value, Term) else ONE if value > 0 else -ONE, base, depth - 1, strict
    )
    arguments: dict[str, Any] = {
        "variable": variable(piece.name),
        "function": view.function,
        "point": place,
        "value": value,
    }
    arguments |= {"side": "+" if side > 0 else "-", "approach": toward}
    rule = ScalarRule.END_LIMIT if toward else ScalarRule.END_VALUE
    return SignProof(proof.term, proof.signs, rule, (*scope.notes, proof), arguments)
