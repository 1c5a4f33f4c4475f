"""Solving backwards: which risk, KL or n would make a printed bound follow?"""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from pacverify.audit.tables.check.reach import Box, Window, enclose, reach
from pacverify.audit.tables.read.case import PrintedBound
from pacverify.audit.tables.read.model import Model
from pacverify.core.errors import FormulaError
from pacverify.core.printed import write_exact

_FAR = 10**12
# The inputs to solve for, each with the least and the greatest value to try.
SOLVED = {
    **dict.fromkeys(("risk", "accuracy"), (0, 1)),
    **dict.fromkeys(("kl", "kl_per_n", "kl_bits", "bits", "complexity"), (0, _FAR)),
    "n": (1, _FAR),
}
# Two inputs that no table has: δ is shared among PARTS events, and FACTOR multiplies the risk.
PARTS, FACTOR = "parts_of_delta", "factor_on_risk"
_LIMITS = {**SOLVED, PARTS: (1, _FAR), FACTOR: (0, 1000)}
_WHOLE = ("n", PARTS)
_FEW_PARTS = 12  # a fit that is hard to confirm is not reported
_MAX_HALVINGS = 60


class Fitting(NamedTuple):
    """Values of one input. Both ends are certified to fit; no `high` means as far as was tried."""

    low: Fraction
    high: Fraction | None

    def holds(self, value: Fraction) -> bool:
        return self.low <= value and (self.high is None or value <= self.high)

    def __str__(self) -> str:
        if self.high is None:
            return f"from {write_exact(self.low)} up"
        low, high = write_exact(self.low), write_exact(self.high)
        return f"= {low}" if low == high else f"from {low} to {high}"


def target(case: PrintedBound, tolerance: Fraction) -> Window:
    """What a fit must reach. Digits finer than the tolerance are not asked to match."""
    window, slack = Window.of(case.reported, case.upper), tolerance * abs(case.reported.value)
    return window.widened(slack) if slack > case.reported.unit else window


def fits(model: Model, box: Box, window: Window) -> bool:
    try:
        return reach(model, box, window, _FEW_PARTS).outcome == "met"
    except FormulaError:
        return False


def fits_at(case: PrintedBound, name: str, value: Fraction, tolerance: Fraction) -> bool:
    return fits(case.model, {**case.box, name: (value, value)}, target(case, tolerance))


def solve(case: PrintedBound, name: str, tolerance: Fraction) -> Fitting | None:
    """The values of one input, nearest to the printed one, that fit when the others are as printed."""
    window, start, step = target(case, tolerance), case.box[name][0], _step(case, name)
    least, greatest = (int(limit / step) for limit in _LIMITS[name])

    def side(count: int) -> int | None:
        value = count * step
        try:
            return window.missed_by(
                enclose(case.model, {**case.box, name: (value, value)}, window.bits, clip=True)
            )
        except FormulaError:
            return None

    origin = round(start / step)
    if not least <= origin <= greatest or (away := side(origin)) is None:
        return None
    if not away and name != case.implied:
        return None
    for limit in (greatest, least):
        if away and side(limit) == away:
            continue
        near = _edge(lambda count: side(count) == away, origin, limit)[1] if away else origin
        if side(near) != 0:
            continue
        far = limit if side(limit) == 0 else _edge(lambda count: side(count) == 0, near, limit)[0]
        near, far = sorted((near, far))
        # The edges came from enclosures, which are too wide where an input repeats: then move inward.
        for margin in (0, (far - near) // 8, (far - near) // 4, (far - near) // 2):
            low, high = (
                count * step for count in _simplest(near + margin, far - margin, whole=name in _WHOLE)
            )
            if fits_at(case, name, low, tolerance) and fits_at(case, name, high, tolerance):
                return Fitting(low, None if high >= _FAR else high)
    return None


def _step(case: PrintedBound, name: str) -> Fraction:
    """A spacing of trial values that is fine enough not to step over all that fit."""
    if name in _WHOLE:
        return Fraction(1)
    number = case.readings[name].number if name in case.readings else None
    return min(case.reported.unit, number.unit if number else Fraction(1)) / 1000


def _edge(holds: Callable[[int], bool], inside: int, outside: int) -> tuple[int, int]:
    """Two close counts, of which the first holds and the second does not."""
    stride = max(1, abs(inside) // 100) * (1 if outside > inside else -1)
    while abs(stride) < abs(outside - inside):
        if not holds(inside + stride):
            outside = inside + stride
            break
        inside, stride = inside + stride, stride * 8
    for _ in range(_MAX_HALVINGS):
        if abs(outside - inside) <= 1:
            break
        middle = (inside + outside) // 2
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return inside, outside


def _simplest(low: int, high: int, *, whole: bool) -> tuple[int, int]:
    """The range, rounded inward to the digits that tell its ends apart."""
    width = min(high - low, low or high)
    unit = 1 if whole or width < 100 else 10 ** (int(math.log10(width)) - 1)
    return -(-low // unit) * unit, high // unit * unit
