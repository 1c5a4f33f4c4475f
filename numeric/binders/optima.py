"""An infimum by branch and bound: pieces are dropped where the body is monotone or too large."""

from __future__ import annotations

import heapq
import itertools
from typing import NamedTuple

from flint import acb, arb, fmpq

from pacverify.core.errors import LimitError
from pacverify.numeric.binders.bodies import Body
from pacverify.numeric.binders.growth import Beyond, Unbounded
from pacverify.numeric.binders.halves import Half, halves
from pacverify.numeric.certified.arithmetic import minimum, multiply, subtract
from pacverify.numeric.certified.intervals import (
    INFINITY,
    MINUS_INFINITY,
    Interval,
    UndefinedError,
    UnsureError,
    Value,
    as_ball,
    as_interval,
    certainly_at_most,
    from_ball,
    infinite,
    sign,
)
from pacverify.numeric.certified.precision import current_bits, working_precision

_BOTTOM = arb.neg_inf()


class _Piece(NamedTuple):
    """T from `low` to `high`, or without end; the body is at least `floor` there."""

    floor: arb
    age: int
    half: int
    low: arb
    high: arb | None


def optimum(body: Body, low: Value, high: Value, mark: str, direction: int, *, attained: bool) -> Value:
    """The infimum of direction·body, times direction. `mark` has the interval's brackets."""
    closed = [end for end, bracket in zip((low, high), mark or "()", strict=True) if bracket in "[]"]
    closed = [end for end in closed if not infinite(end)]
    order = 0 if infinite(low) and infinite(low) == infinite(high) else sign(subtract(high, low))
    if order is None:
        raise UnsureError("cannot tell whether the interval is empty")
    if order == 0 and len(closed) == 2:
        return body.at(low)
    if order <= 0:
        raise UndefinedError("the interval is empty")
    search = _Search(halves(body, low, high), direction, current_bits())
    with working_precision(2 * current_bits()):
        for end in closed:
            search.reached(body.at(end))
        value = search.run()
        if attained and not search.is_attained(mark or "()"):
            raise LimitError("the optimum could not be shown to be attained: sup and inf do not need that")
    return multiply(value, fmpq(direction))


class _Search:
    def __init__(self, parts: tuple[Half, Half], direction: int, bits: int) -> None:
        self._halves, self._direction, self._bits = parts, direction, bits
        self._curves = [half.curve * direction for half in parts]
        self._at_points: Value = INFINITY  # the least value seen
        self._at_ends: Value = INFINITY  # the least limit seen
        self._pieces: list[_Piece] = []
        self._ages = itertools.count()

    def reached(self, value: Value) -> None:
        self._at_points = minimum(self._at_points, multiply(value, fmpq(self._direction)))

    def run(self) -> Value:
        for half in (0, 1):
            self._sample(half, arb(1))
            self._add(half, arb(1), arb(4))
            self._add(half, arb(4), None)
        for _ in range(400 if self._curves[0].is_opaque else 1000 + 12 * self._bits):
            best, piece = minimum(self._at_points, self._at_ends), self._pieces[0]
            if infinite(best) < 0 and all(p.floor.is_finite() or p.high is None for p in self._pieces):
                return best
            if piece.floor.is_finite() and not infinite(best):
                if certainly_at_most(best, from_ball(piece.floor)):
                    return best
                ball = as_ball(best)
                if ball.upper() - piece.floor <= 4 * ball.rad() + ball.abs_upper() * arb((1, -self._bits)):
                    break
            self._split(heapq.heappop(self._pieces))
        best, floor = as_interval(minimum(self._at_points, self._at_ends)), self._pieces[0].floor
        if best.infinite or not floor.is_finite():
            raise LimitError(
                "the body of the optimum could not be shown to be defined and bounded throughout"
            )
        return Interval(min(floor, best.low), best.high)

    def is_attained(self, mark: str) -> bool:
        """A continuous body attains its infimum if, near each open end, it stays above one of its values."""
        if self._curves[0].is_opaque:
            return False
        tails = [p for p in self._pieces if p.high is None]
        tails = [p for p in tails if mark[p.half] in "()" or infinite(self._halves[p.half].end)]
        return all(p.floor >= as_interval(self._at_points).high for p in tails)

    def _split(self, piece: _Piece) -> None:
        _, _, half, low, high = piece
        if high is None:
            middle = low * low if low < arb((1, 4 * self._bits)) else 2 * low
        else:
            middle = ((low * high).sqrt() if high > 4 * low else (low + high) / 2).mid()
        self._add(half, low, middle)
        self._add(half, middle, high)

    def _sample(self, half: int, t: arb) -> None:
        part = self._halves[half]
        try:
            self.reached(part.body.at(part.place(t.fmpq() if t < 1 << 64 else Interval(t, t))))
        except UnsureError:
            return

    def _add(self, half: int, low: arb, high: arb | None) -> None:
        floor = self._tail_floor(half, low) if high is None else self._floor(half, low, high)
        if high is None and infinite(self._at_ends) < 0 and not floor.is_finite():
            floor = arb.pos_inf() if self._is_defined_beyond(half, low) else floor
        heapq.heappush(self._pieces, _Piece(floor, next(self._ages), half, low, high))

    def _is_defined_beyond(self, half: int, start: arb) -> bool:
        try:
            Beyond(start, order=3).terms(self._curves[half])
        except Unbounded:
            return False
        return True

    def _floor(self, half: int, low: arb, high: arb) -> arb:
        curve, ball, middle = self._curves[half], low.union(high), ((low + high) / 2).mid()
        self._sample(half, middle)
        floors = [self._plainly(half, Interval(low, high))]
        if curve.at(acb(ball)).is_finite():
            (value, slope), (_, plain, bend) = curve.taylor(middle, 2), curve.taylor(ball, 3)
            slopes = (plain, slope + 2 * bend * (ball - middle))
            floors += [value + each * (ball - middle) for each in slopes]
            if any(each > 0 or each < 0 for each in slopes):
                end = low if any(each > 0 for each in slopes) else high
                self._sample(half, end)
                floors.append(curve.at(acb(end)).real)
        return max((floor.lower() for floor in floors if floor.is_finite()), default=_BOTTOM)

    def _plainly(self, half: int, t: Value) -> arb:
        part = self._halves[half]
        try:
            return as_interval(multiply(part.body.at(part.place(t)), fmpq(self._direction))).low
        except UnsureError:
            return _BOTTOM

    def _tail_floor(self, half: int, start: arb) -> arb:
        beyond = Beyond(start, order=3)
        try:
            terms = beyond.terms(self._curves[half])
            try:
                floor, limit = beyond.floor(terms), beyond.limit(terms)
            except Unbounded:
                least, endless = beyond.least_size(terms)
                if beyond.sign(terms) > 0:
                    return least
                self._at_ends = MINUS_INFINITY if endless else self._at_ends
                return _BOTTOM
            self._at_ends = minimum(
                self._at_ends, limit if isinstance(limit, fmpq) else from_ball(limit.real)
            )
            return floor
        except Unbounded:
            part = self._halves[half]
            try:
                values = None if infinite(part.end) else multiply(part.closure(start), fmpq(self._direction))
            except (UnsureError, UndefinedError):
                return _BOTTOM
            return as_interval(values).low if values is not None else _BOTTOM
