"""Sums and products. An infinite one is its first terms and a proved bound on the rest."""

from __future__ import annotations

from collections.abc import Callable

from flint import arb, fmpq

from pacverify.core.errors import LimitError
from pacverify.numeric.binders.bodies import Body
from pacverify.numeric.binders.curves import Curve, X
from pacverify.numeric.binders.growth import Beyond, Unbounded
from pacverify.numeric.binders.integrals import to_infinity
from pacverify.numeric.binders.work import spend
from pacverify.numeric.certified.arithmetic import add, exp, multiply
from pacverify.numeric.certified.intervals import (
    ONE,
    ZERO,
    UndefinedError,
    UnsureError,
    Value,
    as_ball,
    from_ball,
    infinite,
)
from pacverify.numeric.certified.precision import current_bits

_LONG = 500  # bits of an exact term that count as one more operation
_MAX_HEAD = 1 << 14  # terms before the rest must have a bound


def _operation(product: bool) -> tuple[Callable[[Value, Value], Value], Value]:
    return (multiply, ONE) if product else (add, ZERO)


def accumulated(body: Body, first: Value, last: Value, *, product: bool) -> Value:
    """With no terms, a sum is 0 and a product is 1."""
    start = -1 if infinite(first) < 0 else _whole(first)
    combine, total = _operation(product)
    if infinite(first):
        start = 0 if infinite(last) > 0 else _whole(last) + 1
        total = _endless(body, 1 - start, -1, product)
    if infinite(last) > 0:
        return combine(total, _endless(body, start, 1, product))
    return combine(total, _finite(body, range(start, _whole(last) + 1), product))


def _whole(end: Value) -> int:
    if isinstance(end, fmpq) and end.q == 1:
        return int(end.p)
    if isinstance(end, fmpq) or infinite(end) or not as_ball(end).contains_integer():
        raise UndefinedError("a sum or product runs between whole numbers; use floor or ceil")
    if end.low == end.high:
        return int(end.low.fmpq().p)
    raise UnsureError("cannot tell whether the sum or product ends at a whole number")


def _finite(body: Body, indices: range, product: bool) -> Value:
    spend(min(max(0, (indices.stop - indices.start) * indices.step), 10**12) * (body.cost + 1))
    combine, total = _operation(product)
    for index in indices:
        term = body.at(fmpq(index), paid=True)
        if isinstance(term, fmpq) and term.height_bits() > _LONG:
            spend(term.height_bits() * body.cost / _LONG)
        total = combine(total, term)
    return total


def _endless(body: Body, start: int, direction: int, product: bool) -> Value:
    """Over the indices direction·k, for k ≥ start."""
    curve = body.curve.of(X * direction)
    curve = curve.then("log") if product else curve
    combine, head = _operation(product)
    bits, best, stop, count = current_bits(), None, start, 16
    while count <= _MAX_HEAD:
        done, stop = stop, max(start, 0) + count
        head = combine(head, _finite(body, range(done * direction, stop * direction, direction), product))
        wanted = (arb(1) if product else as_ball(head).abs_upper()) * arb((1, -bits))
        rest = _rest_by_size(curve, stop)
        slow = stop >= bits and not (rest is not None and rest.rad() <= wanted)
        if slow and (smooth := _euler_maclaurin(curve, stop, bits // 6 + 2)) is not None:
            rest, count = smooth, _MAX_HEAD
        if rest is not None:
            best = combine(head, exp(from_ball(rest)) if product else from_ball(rest))
            if rest.rad() <= wanted:
                break
        count *= 2
    if best is None:
        raise LimitError(f"the infinite {'product' if product else 'sum'} could not be shown to converge")
    return best


def _rest_by_size(curve: Curve, start: int) -> arb | None:
    """Terms under M·(k/start)^s add up to at most the first and an integral."""
    try:
        beyond = Beyond(arb(start), whole=True)
        size, slope = beyond.decay(beyond.terms(curve))
    except Unbounded:
        return None
    return arb(0, (size * (1 + start / (-1 - slope))).upper()) if slope < -1 else None


def _euler_maclaurin(curve: Curve, start: int, order: int) -> arb | None:
    """The remainder is at most |B₂ₘ|/(2m)! ∫|f⁽²ᵐ⁾|; Cauchy's bound on discs of radius x/4 gives f⁽²ᵐ⁾."""
    try:
        sector = Beyond(arb(start) * 3 / 4, 0.26)
        size, slope = sector.decay(sector.terms(curve))
    except Unbounded:
        return None
    if not slope < -1:
        return None
    taylor = curve.taylor(arb(start), 2 * order)
    corrections = (arb.bernoulli(2 * j) / (2 * j) * taylor[2 * j - 1] for j in range(1, order + 1))
    error = abs(arb.bernoulli(2 * order)) * size * (4 / arb(start)) ** (2 * order) * start / (2 * order)
    total = to_infinity(curve, arb(start)) + taylor[0] / 2 - sum(corrections) + arb(0, error.upper())
    return total if total.is_finite() else None
