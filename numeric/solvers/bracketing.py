"""A guess at the root of a rising function. Nothing here is trusted: the caller certifies the answer."""

from __future__ import annotations

from collections.abc import Callable

from flint import arb

_DOUBLINGS = 48


def rising_root(function: Callable[[arb], arb], start: arb, bits: int, stride: arb | int = 1) -> arb:
    """A point within about 2^−bits of where the function turns positive, on its positive side.

    Where no change of sign is found, it is the farthest point that was tried.
    """
    old, old_value = start, function(start).mid()
    stride = arb(-stride if old_value > 0 else stride)
    for _ in range(_DOUBLINGS):
        new = (old + stride).mid()
        new_value = function(new).mid()
        if (new_value > 0) != (old_value > 0):
            break
        old, old_value, stride = new, new_value, 2 * stride
    else:
        return new
    # Regula falsi, with Anderson and Björck's weights to keep both ends moving.
    tolerance = arb((1, -bits)) * (1 + abs(new))
    for _ in range(200):
        if abs(new - old).mid() < 2 * tolerance:
            break
        step = (new_value * (old - new) / (new_value - old_value)).mid()
        if not abs(step) > tolerance:
            step = tolerance if old > new else -tolerance
        point = (new + step).mid()
        value = function(point).mid()
        if (value > 0) != (new_value > 0):
            old, old_value = new, new_value
        else:
            weight = 1 - value / new_value
            old_value = (old_value * (weight if weight > 0.1 else arb(0.5))).mid()
        new, new_value = point, value
    return new if new_value > 0 else old
