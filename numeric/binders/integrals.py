"""Integrals by Arb's rigorous quadrature, with a proved bound on what lies near an open end."""

from __future__ import annotations

from collections.abc import Callable

from flint import acb, arb

from pacverify.core.errors import LimitError
from pacverify.numeric.binders.bodies import Body
from pacverify.numeric.binders.curves import NOWHERE, Curve, X
from pacverify.numeric.binders.growth import Beyond, Unbounded
from pacverify.numeric.binders.halves import Half, halves
from pacverify.numeric.certified.arithmetic import negate, subtract
from pacverify.numeric.certified.intervals import (
    ZERO,
    UnsureError,
    Value,
    as_ball,
    from_ball,
    infinite,
    sign,
)
from pacverify.numeric.certified.precision import current_bits, working_precision

_MAX_REACH = 64  # times the precision: the bits of the point where a tail is cut off
Fallback = Callable[[arb], arb]  # an enclosure over a real ball, where the curve gives none
_UNBOUNDED = "the integral could not be shown to converge, with a body that is defined throughout"


def integral(body: Body, low: Value, high: Value) -> Value:
    """It must converge absolutely. With the ends in falling order, the sign changes."""
    order = 0 if infinite(low) and infinite(low) == infinite(high) else sign(subtract(high, low))
    if order is None:
        raise UnsureError("cannot tell which end of the integral is the greater")
    if order <= 0:
        return negate(integral(body, high, low)) if order else ZERO
    ends = [as_ball(end) for end in (low, high)]
    if all(end.is_finite() and body.curve.at(acb(end)).is_finite() for end in ends):
        total = _quadrature(body.curve, lambda x: as_ball(body.at(from_ball(x))), ends[0], ends[1])
    else:
        total = sum(map(_over_half, halves(body, low, high)), arb(0))
    if not total.is_finite():
        raise LimitError(f"{_UNBOUNDED}; if it is singular inside the interval, split it there")
    return from_ball(total)


def _over_half(half: Half) -> arb:
    def fallback(t: arb) -> arb:
        return as_ball(half.body.at(half.place(from_ball(t)))) * half.speed.at(acb(t)).real

    def remainder(start: arb) -> arb:
        if infinite(half.end):
            raise Unbounded
        return as_ball(half.closure(start)) * as_ball(half.length) / start

    return to_infinity(half.curve * half.speed, arb(1), fallback, remainder)


def _no_bound(_: arb) -> arb:
    raise Unbounded


def to_infinity(
    curve: Curve, first: arb, fallback: Fallback = _no_bound, remainder: Fallback = _no_bound
) -> arb:
    """The integral from `first` ≥ 1 on. It is taken over log T, in which powers of T fall quickly."""
    bits, growing = current_bits(), X.then("exp")
    in_logs = curve.of(growing) * growing
    rest, size, reach = None, arb(0), int(float(first.log())) + 3
    while reach < _MAX_REACH * bits:
        with working_precision(bits + 2 * min(reach, 4 * bits)):
            sample = in_logs.at(acb(reach // 2))
            size = max(size, sample.abs_lower()) if sample.is_finite() else size
            if (bound := _tail(curve, arb(reach).exp(), remainder)) is not None:
                rest, last = bound, reach
                if bound.rad() <= (size if size > 0 else arb(1)) * arb((1, -bits)):
                    break
        reach += reach // 2
    if rest is None:
        raise LimitError(_UNBOUNDED)
    # Near a finite end, x = end + 1/T loses the bits of T.
    with working_precision(bits + 2 * min(last, 4 * bits)):
        body = _quadrature(in_logs, lambda u: fallback(u.exp()) * u.exp(), first.log(), arb(last), bits)
    return body + rest


def _tail(curve: Curve, start: arb, remainder: Fallback) -> arb | None:
    try:
        beyond = Beyond(start.lower())
        size, slope = beyond.decay(beyond.terms(curve))
        if slope < -1:
            return arb(0, (size * start / (-1 - slope)).upper())
    except Unbounded:
        pass
    try:
        return remainder(start)
    except (Unbounded, UnsureError):
        return None


def _quadrature(curve: Curve, fallback: Fallback, low: arb, high: arb, bits: int | None = None) -> arb:
    bits = bits or current_bits()
    stops: list[Exception] = []

    def integrand(z: acb, analytic: bool) -> acb:
        # An exception must not pass through Arb. After one, every value is a constant, which ends the work.
        if stops:
            return acb(0)
        try:
            value = curve.at(z)
            return value if analytic or value.is_finite() else acb(fallback(z.real))
        except (UnsureError, Unbounded):
            return NOWHERE
        except Exception as error:
            stops.append(error)
            return acb(0)

    def to_within(accuracy: int, size: arb) -> arb:
        tolerance, most = arb((1, -accuracy)), 1000 if curve.is_opaque else 2000 + 400 * accuracy
        total = acb.integral(
            integrand, low, high, rel_tol=tolerance, abs_tol=tolerance * size, eval_limit=most, use_heap=True
        )
        if stops:
            raise stops[0]
        return total.real if total.is_finite() else arb("nan")

    # A rough pass finds the size, so that a very small integral still gets all its digits.
    rough = to_within(20, arb(0))
    size = rough.abs_upper() if rough.is_finite() else arb(0)
    fine = to_within(bits, size)
    return fine.intersection(rough) if fine.is_finite() and rough.is_finite() else fine
