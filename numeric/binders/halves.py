"""An open interval as two halves, each run through by T ≥ 1 from the middle towards its end."""

from __future__ import annotations

from typing import NamedTuple

from flint import arb, fmpq

from pacverify.numeric.binders.bodies import Body, as_curve
from pacverify.numeric.binders.curves import Curve, X
from pacverify.numeric.certified.arithmetic import add, divide, multiply, subtract
from pacverify.numeric.certified.intervals import ONE, ZERO, Interval, Value, as_interval, infinite


class Half(NamedTuple):
    """x = end + reach/T towards a finite end; x = middle ± (T − 1) towards an infinite one."""

    body: Body
    middle: Value
    end: Value

    @property
    def curve(self) -> Curve:
        if direction := infinite(self.end):
            return self.body.curve.of(as_curve(self.middle) + (X - 1) * direction)
        return self.body.curve.of(as_curve(self.end) + as_curve(self._reach) / X)

    @property
    def speed(self) -> Curve:
        """|dx/dT|."""
        return as_curve(ONE) if infinite(self.end) else as_curve(self.length) * X**-2

    @property
    def length(self) -> Value:
        return multiply(self._reach, fmpq(1 if as_interval(self._reach).high > 0 else -1))

    @property
    def _reach(self) -> Value:
        return subtract(self.middle, self.end)

    def place(self, t: Value) -> Value:
        if direction := infinite(self.end):
            return add(self.middle, multiply(subtract(t, ONE), fmpq(direction)))
        return add(self.end, divide(self._reach, t))

    def closure(self, start: arb) -> Value:
        """The body's values from T = start up to and including a finite end."""
        return self.body.at(add(self.end, multiply(self._reach, Interval(arb(0), (1 / start).upper()))))


def halves(body: Body, low: Value, high: Value) -> tuple[Half, Half]:
    """The ends are certainly in order."""
    if infinite(low):
        middle = ZERO if infinite(high) else subtract(high, ONE)
    else:
        middle = add(low, ONE) if infinite(high) else divide(add(low, high), fmpq(2))
    return Half(body, middle, low), Half(body, middle, high)
