"""Proposing an antiderivative or an antidifference: likely parts, combined by linear algebra."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from pacverify.core.errors import FormulaError
from pacverify.formulas.binders import derivative
from pacverify.formulas.tree import Call, Expr, Name
from pacverify.symbolic.algebra.elementary import grouped
from pacverify.symbolic.algebra.terms import ONE, ZERO, Term, total, variable
from pacverify.symbolic.analysis.building import Unproved, at, attempt, plus
from pacverify.symbolic.analysis.closed_forms.sketches import Sketch
from pacverify.symbolic.calculus.chain_rule import differentiate

_MAX_PARTS = 40
_MAX_DEGREE = 10


def slope(body: Expr, x: Name) -> Expr:
    """Wherever this formula is defined, it is the derivative."""
    try:
        return differentiate(derivative(body, x))
    except FormulaError:
        raise Unproved from None


def weights(sketch: Sketch, parts: Sequence[Term], target: Term) -> list[Term]:
    """Constants with Σ weight·part = target. Earlier parts are preferred."""
    unknowns = [variable(f"#w{i}") for i in range(len(parts))]
    gap = total(w * part for w, part in zip(unknowns, parts, strict=True)) - target
    rows = [row for _, row in grouped(gap, gap.top, [a for a in gap.atoms if sketch.moves(a)])]
    solved: list[tuple[int, Term]] = []
    for place, unknown in enumerate(unknowns):
        holding = [row for row in rows if unknown.atoms[0] in row.atoms]
        if holding:
            pivot = min(holding, key=lambda row: row.size)
            pivot /= pivot.coefficients(unknown.atoms[0])[1] / pivot.denominator
            rows = [_eliminated(row, unknown, pivot) for row in rows]
            solved = [(i, _eliminated(row, unknown, pivot)) for i, row in solved] + [(place, pivot)]
    if not all(row.is_zero for row in rows):
        raise Unproved
    values = [ZERO] * len(parts)
    for place, row in solved:
        for unknown in unknowns:
            row = _eliminated(row, unknown, unknown)
        values[place] = -row
    return values


def _eliminated(row: Term, unknown: Term, pivot: Term) -> Term:
    if unknown.atoms[0] not in row.atoms:
        return row
    return row - pivot * row.coefficients(unknown.atoms[0])[1] / row.denominator


def _combination(sketch: Sketch, target: Term, parts: Iterator[Term], change: Callable[[Term], Term]) -> Term:
    kept = list(dict.fromkeys(part for part in parts if sketch.moves(part)))
    if len(kept) > _MAX_PARTS:
        raise Unproved
    pairs = [(part, image) for part in kept if (image := attempt(change, part))]
    found = weights(sketch, [image for _, image in pairs], target)
    result = total(weight * part for weight, (part, _) in zip(found, pairs, strict=True))
    sketch.require_divisors(result)
    return result


def _multiples(sketch: Sketch, factor: Term) -> Iterator[Term]:
    """Powers of the variable, alone and over the divisors of a factor."""
    x = variable(sketch.name)
    top, bottom = (len(part.coefficients(x.atoms[0])) - 1 for part in (factor, factor.denominator))
    if top > _MAX_DEGREE:
        raise Unproved
    yield from (x**j for j in range(max(top - bottom, 0) + 2))
    for divisor, power in _divisors(sketch, factor):
        degree = max(len(divisor.coefficients(x.atoms[0])) - 1, 1)
        yield from (x**j / divisor**k for k in range(1, power + 1) for j in range(degree))


def _divisors(sketch: Sketch, factor: Term) -> list[tuple[Term, int]]:
    return [(part, -power) for part, power in factor.factors()[1] if power < 0 and sketch.moves(part)]


def antidifference(sketch: Sketch, body: Expr, k: Name) -> Expr:
    """F with F(k + 1) − F(k) = body."""

    def shifted(term: Term, by: int) -> Term:
        return sketch.term(at(sketch.tree(term), k, plus(k, by)))

    def parts() -> Iterator[Term]:
        for factor, kind in sketch.kinds(target):
            yield from (multiple * kind for multiple in _multiples(sketch, factor))
        for factor, kind in sketch.kinds(target):
            for divisor, power in _divisors(sketch, factor):
                yield from (kind / shifted(divisor, by) ** j for by in (1, 2) for j in range(1, power + 1))
            if sketch.moves(kind) and not all(a.kind == "exp" and not a.radicand for a in kind.atoms):
                yield shifted(kind, 1)

    target = sketch.term(body)
    return sketch.tree(_combination(sketch, target, parts(), lambda part: shifted(part, 1) - part))


def antiderivative(sketch: Sketch, body: Expr, x: Name) -> Expr:
    def change(term: Term) -> Term:
        return term.derivative(x.name) if sketch.is_plain(term) else sketch.term(slope(sketch.tree(term), x))

    def parts() -> Iterator[Term]:
        for factor, kind in sketch.kinds(target):
            yield from (
                multiple * each for each in _related(sketch, kind) for multiple in _multiples(sketch, factor)
            )
            divisors = [part for part, _ in _divisors(sketch, factor) + _divisors(sketch, kind)]
            yield from (sketch.log(part * (sketch.evident(part) or 1)) for part in divisors)
            yield from filter(None, [attempt(_bell, sketch, kind)])
        yield variable(x.name)

    target = sketch.term(body)
    return sketch.tree(_combination(sketch, target, parts(), change))


def _related(sketch: Sketch, kind: Term) -> Iterator[Term]:
    """The kind with other powers of its logarithms, and times what stands under its roots."""
    yield kind
    for member in kind.atoms:
        if member.kind == "log":
            yield kind * member.term
            yield from (kind / member.term**k for k in range(1, len(kind.coefficients(member))))
        elif member.radicand and sketch.moves(member.radicand):
            yield kind * member.radicand


def _bell(sketch: Sketch, kind: Term) -> Term:
    """The error function that goes with the exponential of a quadratic."""
    x = variable(sketch.name)
    offset, bend = weights(sketch, [ONE, x], kind.derivative(sketch.name) / kind)
    if bend.is_zero or sketch.sign(bend) >= 0:
        raise Unproved
    return sketch.term(Call("erf", (sketch.tree((x + offset / bend) * sketch.power(-bend / 2, ONE / 2)),)))
