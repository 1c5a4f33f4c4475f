"""A formula in one variable, written with a few analytic operations so that it extends to complex balls.

Wherever a curve has a finite value on a ball, it is analytic there, and on the real points of the ball the
formula is defined and agrees with it.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from flint import acb, arb, arb_series, ctx, fmpq

from pacverify.numeric.binders.work import spend

NOWHERE = acb("nan")


@dataclass(frozen=True, eq=False)
class Curve:
    """`number` is a constant's value, or the exponent of a "power". An "opaque" curve has no value."""

    operation: str
    parts: tuple[Curve, ...] = ()
    number: Any = None  # fmpq or acb

    def __add__(self, other: Curve | int) -> Curve:
        return Curve("+", (self, _curve(other)))

    def __sub__(self, other: Curve | int) -> Curve:
        return Curve("-", (self, _curve(other)))

    def __mul__(self, other: Curve | int) -> Curve:
        return Curve("*", (self, _curve(other)))

    def __truediv__(self, other: Curve | int) -> Curve:
        return Curve("/", (self, _curve(other)))

    def __neg__(self) -> Curve:
        return self * -1

    def __pow__(self, exponent: fmpq | int) -> Curve:
        return Curve("power", (self,), fmpq(exponent))

    def then(self, operation: str, *others: Curve) -> Curve:
        return Curve(operation, (self, *others))

    @cached_property
    def steps(self) -> list[Curve]:
        """Each distinct part once, operands first."""
        done: dict[Curve, None] = {}
        stack = [self]
        while stack:
            if waiting := [part for part in stack[-1].parts if part not in done]:
                stack += waiting
            else:
                done[stack.pop()] = None
        return list(done)

    def run(self, x: Any, constant: Callable[[Any], Any], table: Mapping[str, Callable[..., Any]]) -> Any:
        """The value in any arithmetic: `table` has its operations."""
        spend(len(self.steps))
        values: dict[Curve, Any] = {}
        for step in self.steps:
            if step.operation == "x":
                values[step] = x
            elif step.operation == "constant":
                values[step] = constant(step.number)
            elif step.operation == "power":
                values[step] = table["power"](values[step.parts[0]], step.number)
            else:
                values[step] = table[step.operation](*[values[part] for part in step.parts])
        return values[self]

    def at(self, x: acb) -> acb:
        value: acb = self.run(x, acb, _ON_BALLS)
        return value

    def of(self, inner: Curve) -> Curve:
        """The composition."""
        images: dict[Curve, Curve] = {X: inner}
        for step in self.steps:
            if step not in images:
                images[step] = _tidied(step.operation, [images[part] for part in step.parts], step.number)
        return images[self]

    @property
    def is_opaque(self) -> bool:
        return any(step.operation == "opaque" for step in self.steps)

    def taylor(self, x: arb, length: int) -> list[arb]:
        """Taylor's coefficients, over a real ball on which `at` is finite. The caller holds Arb's lock."""
        spend(len(self.steps) * length)
        before, ctx.cap = ctx.cap, length
        try:
            series = self.run(arb_series([x, 1]), lambda c: arb_series([acb(c).real]), _ON_SERIES)
            return [series[k] for k in range(length)]
        except (ValueError, ZeroDivisionError):
            return [arb("nan")] * length
        finally:
            ctx.cap = before


def constant(number: Any) -> Curve:
    return Curve("constant", (), fmpq(number) if isinstance(number, int) else number)


def _curve(value: Curve | int) -> Curve:
    return value if isinstance(value, Curve) else constant(value)


def _tidied(operation: str, parts: list[Curve], number: Any) -> Curve:
    """With factors exp(u) kept outside logarithms and powers: on a wide ball they would wind round 0."""
    if operation == "+" and parts[0].operation == "constant" and parts[0].number == 0:
        return parts[1]
    if operation == "-":
        for fixed, moving, side in ((parts[0], parts[1], -1), (parts[1], parts[0], 1)):
            starts = (fixed, moving.parts[0]) if moving.operation == "+" else ()
            if (
                starts
                and all(c.operation == "constant" for c in starts)
                and starts[0].number == starts[1].number
            ):
                return _tidied("*", [constant(side), moving.parts[1]], None)
    split = [_factor_and_exponent(part) for part in parts]
    if operation not in ("*", "/", "power", "log") or not any(exponent for _, exponent in split):
        return Curve(operation, tuple(parts), number)
    rest = Curve(operation, tuple(factor for factor, _ in split), number)
    first, last = (split[place][1] or constant(0) for place in (0, -1))
    if operation == "log":
        return rest + first
    exponent = (
        first * constant(number) if operation == "power" else first + last * (-1 if operation == "/" else 1)
    )
    return rest * exponent.then("exp")


def _factor_and_exponent(curve: Curve) -> tuple[Curve, Curve | None]:
    if curve.operation == "exp":
        return constant(1), curve.parts[0]
    if curve.operation == "*" and curve.parts[1].operation == "exp":
        return curve.parts[0], curve.parts[1].parts[0]
    return curve, None


X, OPAQUE = Curve("x"), Curve("opaque")


def _power(x: acb, exponent: fmpq) -> acb:
    if not x.is_finite():
        return NOWHERE
    if exponent.q != 1:
        return (x.log(analytic=True) * exponent).exp()
    return x ** int(exponent.p) if exponent >= 0 else (1 / x) ** int(-exponent.p)


def _times(x: acb, y: acb) -> acb:
    return x * y if x.is_finite() and y.is_finite() else NOWHERE


def _lesser(x: Any, y: Any, gap: arb) -> Any:
    return x if gap < 0 else y if gap > 0 else x * arb("nan")


def _strictly(function: Callable[[acb], acb]) -> Callable[[acb], acb]:
    return lambda x: function(x) if x.is_finite() else NOWHERE


_ARITHMETIC = {"+": operator.add, "-": operator.sub}
_ON_BALLS: dict[str, Callable[..., acb]] = {
    **_ARITHMETIC,
    "*": _times,
    "/": lambda x, y: _times(x, 1 / y) if y.is_finite() else NOWHERE,
    "power": _power,
    "exp": _strictly(acb.exp),
    "log": _strictly(lambda x: x.log(analytic=True)),
    "erf": _strictly(acb.erf),
    "gamma": _strictly(acb.gamma),
    "min": lambda x, y: _lesser(x, y, (x - y).real) if (x - y).is_finite() else NOWHERE,
    "alternate": lambda _: NOWHERE,
    "opaque": lambda: NOWHERE,
}
_ON_SERIES: dict[str, Callable[..., Any]] = {
    **_ARITHMETIC,
    "*": operator.mul,
    "/": operator.truediv,
    "power": lambda x, k: x ** int(k.p) if k.q == 1 else (x.log() * arb(k)).exp(),
    "exp": arb_series.exp,
    "log": arb_series.log,
    "erf": arb_series.erf,
    "gamma": arb_series.gamma,
    "min": lambda x, y: _lesser(x, y, x[0] - y[0]),
}
