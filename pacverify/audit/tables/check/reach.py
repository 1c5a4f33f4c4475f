"""Does a formula take a value in a window, somewhere on a box of inputs?

"No" rests on enclosures of parts that cover the box. "Yes" never does, since an enclosure may be wider than
the true range: it rests on a point whose value is in the window, or on one point that is not below the window
and one that is not above it, in a part where the formula is defined and so continuous.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Mapping
from fractions import Fraction
from typing import Literal, NamedTuple

from pacverify.audit.tables.read.cells import Ends
from pacverify.audit.tables.read.model import Model
from pacverify.core.printed import Printed
from pacverify.numeric.certified.intervals import UndefinedError, UnsureError, between, bounds

Box = Mapping[str, Ends]
ValueRange = tuple[Fraction | float, Fraction | float]

MAX_PARTS = 300  # of one box
_EVERYTHING: ValueRange = (-math.inf, math.inf)


class Window(NamedTuple):
    """The values that may be printed as one bound: rounded to nearest, or to its safe side."""

    low: Fraction
    high: Fraction
    upper: bool  # the end on the safe side is open: a value there would be printed as itself
    bits: int  # enough to tell the window's ends apart

    @staticmethod
    def of(reported: Printed, upper: bool) -> Window:
        value, unit, bits = reported.value, reported.unit, 80 + 4 * reported.digits
        if upper:
            return Window(value - unit, value + unit / 2, upper, bits)
        return Window(value - unit / 2, value + unit, upper, bits)

    def widened(self, slack: Fraction) -> Window:
        return self._replace(low=self.low - slack, high=self.high + slack)

    def side(self, value: Fraction | float) -> int:
        """-1 for a value below the window, 1 above it, 0 in it."""
        if self.upper:
            return -1 if value <= self.low else int(value > self.high)
        return -1 if value < self.low else int(value >= self.high)

    def missed_by(self, values: ValueRange) -> int:
        """-1 if all the values are below the window, 1 if all are above it, else 0."""
        return 1 if self.side(values[0]) > 0 else -1 if self.side(values[1]) < 0 else 0


class Reach(NamedTuple):
    outcome: Literal["met", "above", "below", "unsettled"]  # above: every value is above the window
    values: ValueRange  # holds every value on the box


def enclose(model: Model, box: Box, bits: int, *, clip: bool = False) -> ValueRange:
    inputs = {name: low if low is high else between(low, high) for name, (low, high) in box.items()}
    return bounds(model.program.run(inputs, bits, clip=clip))


def reach(model: Model, box: Box, window: Window, max_parts: int = MAX_PARTS) -> Reach:
    """Raises UndefinedError if the formula is undefined on the whole box."""
    free = [name for name in model.names if box[name][0] is not box[name][1]]
    to_split = [name for name in free if name in model.repeated] or free
    parts, missed, whole = deque([(box, 0)]), list[ValueRange](), _EVERYTHING
    for _ in range(max_parts if free else 3):
        part, depth = parts.popleft()
        # A cancellation also widens an enclosure, and only more bits cure that.
        bits = window.bits * (8**depth if not free else 1 if depth < 2 else 3)
        try:
            values, defined = _enclose_defined(model, part, bits)
        except UndefinedError:
            if not missed and not parts:
                raise
        else:
            whole = values if whole == _EVERYTHING and (depth == 0 or not free) else whole
            if window.missed_by(values):
                missed.append(values)
            elif _is_met(model, part, free, window._replace(bits=bits), values if defined else None):
                return Reach("met", whole if free else values)
            elif free:
                name = to_split[depth % len(to_split)]
                low, high = part[name]
                middle = (low + high) / 2
                parts.extend(({**part, name: half}, depth + 1) for half in ((low, middle), (middle, high)))
            else:
                parts.append((part, depth + 1))
        if not parts:
            hull = min(low for low, _ in missed), max(high for _, high in missed)
            side = window.missed_by(hull)
            return Reach("above" if side > 0 else "below" if side < 0 else "unsettled", hull)
    return Reach("unsettled", whole)


def _enclose_defined(model: Model, box: Box, bits: int) -> tuple[ValueRange, bool]:
    """The values where the formula is defined, and whether that is certainly the whole box."""
    for clip in (False, True):
        try:
            return enclose(model, box, bits, clip=clip), not clip
        except UnsureError:
            continue
    return _EVERYTHING, False


def _at(model: Model, point: Mapping[str, Fraction], bits: int) -> ValueRange:
    try:
        return bounds(model.program.run(point, bits))
    except (UndefinedError, UnsureError):
        return _EVERYTHING


def _is_met(model: Model, box: Box, free: list[str], window: Window, values: ValueRange | None) -> bool:
    """`values` encloses the formula on the box, if it is certainly defined on all of it."""
    outside = [d for end, d in zip(values or _EVERYTHING, (1, -1), strict=True) if window.side(end)]
    if not outside or not free:
        return not outside
    if len(outside) == 2 and not any(
        map(window.side, _at(model, _aim(model, box, window, values), window.bits))
    ):
        return True
    return bool(values) and all(_some_corner_passes(model, box, free, window, d) for d in outside)


def _aim(model: Model, box: Box, window: Window, values: ValueRange | None) -> dict[str, Fraction]:
    """A guess at a point in the window, on the line from the least corner to the greatest."""
    share = Fraction(1, 2)
    if values and -math.inf < values[0] < values[1] < math.inf:
        exact = ((window.low + window.high) / 2 - values[0]) / (values[1] - values[0])
        share = Fraction(round(exact * 4096), 4096)
    return {
        name: low if low is high else low + (high - low) * (share if model.rising[name] else 1 - share)
        for name, (low, high) in box.items()
        if name in model.rising
    }


def _some_corner_passes(model: Model, box: Box, free: list[str], window: Window, direction: int) -> bool:
    """Climb from corner to corner, to a value not below the window (direction 1) or not above it (-1)."""

    def certain_value() -> Fraction | float:
        corner = {name: box[name][model.rising[name] == (direction > 0)] for name in model.names}
        return _at(model, corner, window.bits)[direction < 0]

    best = certain_value()
    for name in free:
        if window.side(best) != -direction:
            break
        model.rising[name] = not model.rising[name]
        if direction * (value := certain_value()) > direction * best:
            best = value
        else:
            model.rising[name] = not model.rising[name]
    return window.side(best) != -direction
