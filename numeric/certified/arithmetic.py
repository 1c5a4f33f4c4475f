"""Arithmetic and elementary functions on certified values, at Arb's current precision.

A result stays an exact rational wherever that is cheap to see, since only an exact value can settle a
rounding that it sits on. Infinities follow the extended reals; ∞ − ∞, 0·∞ and x/0 are undefined.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import reduce

from flint import arb, fmpq

from pacverify.core.errors import LimitError
from pacverify.numeric.certified.intervals import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    ZERO,
    Interval,
    UndefinedError,
    UnsureError,
    Value,
    as_interval,
    certainly_at_most,
    cut,
    ends,
    from_ball,
    hull,
    infinite,
    sign,
)
from pacverify.numeric.certified.precision import current_bits

_MAX_EXP_BITS = 4096  # exp(x) is refused past x = 2^4096
_EXP_LIMIT = arb((1, _MAX_EXP_BITS))


def _stays_exact(height_bits: int) -> bool:
    # Exact rationals can double in length at each step; past this an interval is quicker.
    return height_bits < 100_000 or height_bits < 8 * current_bits()


def _infinity(direction: int) -> Interval:
    return INFINITY if direction > 0 else MINUS_INFINITY


def increasing(function: Callable[[arb], arb], x: Value) -> Interval:
    return from_ball(function(arb(x))) if isinstance(x, fmpq) else hull(function(x.low), function(x.high))


def _spanning(*balls: arb) -> Interval:
    parts = [from_ball(ball) for ball in balls]
    return Interval(min(part.low for part in parts), max(part.high for part in parts))


def negate(x: Value) -> Value:
    return -x if isinstance(x, fmpq) else Interval(x.high.neg(exact=True), x.low.neg(exact=True))


def add(x: Value, y: Value) -> Value:
    if isinstance(x, fmpq) and isinstance(y, fmpq) and _stays_exact(x.height_bits() + y.height_bits()):
        return x + y
    x, y = as_interval(x), as_interval(y)
    if x.infinite or y.infinite:
        if x.infinite == -y.infinite:
            raise UndefinedError("∞ − ∞ is undefined")
        return _infinity(x.infinite + y.infinite)
    return hull(x.low + y.low, x.high + y.high)


def subtract(x: Value, y: Value) -> Value:
    return add(x, negate(y))


def multiply(x: Value, y: Value) -> Value:
    if isinstance(x, fmpq) and isinstance(y, fmpq) and _stays_exact(x.height_bits() + y.height_bits()):
        return x * y
    x, y = as_interval(x), as_interval(y)
    first, second = sign(x), sign(y)
    if x.infinite or y.infinite:
        if first is None or second is None:
            raise UnsureError("cannot tell whether this is 0·∞")
        if first * second == 0:
            raise UndefinedError("0·∞ is undefined")
        return _infinity(first * second)
    if first == 0 or second == 0:
        return ZERO
    if first == second == 1:
        return hull(x.low * y.low, x.high * y.high)
    return _spanning(x.low * y.low, x.low * y.high, x.high * y.low, x.high * y.high)


def divide(x: Value, y: Value) -> Value:
    direction = sign(y)
    if direction == 0:
        raise UndefinedError("division by zero")
    if direction is None:
        raise UnsureError("cannot tell whether the divisor is zero")
    if infinite(y):
        if infinite(x):
            raise UndefinedError("∞/∞ is undefined")
        return ZERO
    return multiply(x, 1 / y if isinstance(y, fmpq) else hull(1 / y.high, 1 / y.low))


def power(x: Value, y: Value) -> Value:
    """x^y on the reals: a negative base needs a whole exponent, and 0^0 is 1."""
    if isinstance(y, fmpq) and y.q == 1:
        return _whole_power(x, int(y.p))
    low, high = ends(x)
    if low < 0:
        if high < 0 and (isinstance(y, fmpq) or y.infinite or not y.low.union(y.high).contains_integer()):
            raise UndefinedError("a negative number has only whole powers")
        raise UnsureError("cannot tell whether this is a fractional power of a negative number")
    if low == 0:
        return _power_from_zero(x, y)
    if isinstance(x, fmpq) and isinstance(y, fmpq) and (root := _exact_root(x, int(y.q))) is not None:
        return _whole_power(root, int(y.p))
    return exp(multiply(y, log(x)))


def _power_from_zero(x: Value, y: Value) -> Value:
    if sign(y) == -1 and sign(x) == 0:
        raise UndefinedError("division by zero")
    if sign(y) != 1:
        raise UnsureError("cannot tell whether this is a negative power of zero")
    if sign(x) == 0:
        return ZERO
    top = as_interval(x).high
    return hull(arb(0), as_interval(power(Interval(top, top), y)).high)


def _exact_root(x: fmpq, degree: int) -> fmpq | None:
    if degree > x.height_bits():
        return ONE if x == 1 else None
    root = fmpq(x.p.root(degree), x.q.root(degree))
    return root if root**degree == x else None


def _whole_power(x: Value, n: int) -> Value:
    if n <= 0:
        return ONE if n == 0 else divide(ONE, _whole_power(x, -n))
    if isinstance(x, fmpq):
        if x.height_bits() <= 1:  # 0, 1 or -1
            return x if n % 2 else abs(x)
        if _stays_exact(x.height_bits() * n):
            return x**n
    base = x if n % 2 else absolute(x)
    if infinite(base):
        return base
    if n.bit_length() > _MAX_EXP_BITS:
        raise _too_large()
    return cut(increasing(lambda end: end**n, as_interval(base)), -math.inf if n % 2 else 0, math.inf)


def _too_large() -> LimitError:
    return LimitError(f"too large: an exponent may be at most 2^{_MAX_EXP_BITS}")


def check_exponent(x: Value) -> None:
    if arb(ends(x)[0]) > _EXP_LIMIT:
        raise _too_large()


def exp(x: Value) -> Value:
    if infinite(x):
        return INFINITY if infinite(x) > 0 else ZERO
    if sign(x) == 0:
        return ONE
    check_exponent(x)
    return cut(increasing(arb.exp, as_interval(x) if _is_large(x) else x), 0, math.inf)


def _is_large(x: Value) -> bool:
    # The exponential of a ball with a radius above 1 has lost its sign; its two ends have not.
    return isinstance(x, fmpq) and abs(x) > 2**30


def log(x: Value) -> Value:
    low, high = ends(x)
    if high <= 0:
        raise UndefinedError("the logarithm needs a positive number")
    if low <= 0:
        raise UnsureError("cannot tell whether the logarithm's argument is positive")
    if infinite(x):
        return x
    return ZERO if low == 1 and high == 1 else increasing(arb.log, x)


def log_base(x: Value, base: int) -> Value:
    value = divide(log(x), log(fmpq(base)))
    if isinstance(x, fmpq) and isinstance(value, Interval) and 1 in (x.p, x.q):
        guess = round(float(value.low))
        if fmpq(base) ** guess == x:
            return fmpq(guess)
    return value


def sqrt(x: Value) -> Value:
    low, high = ends(x)
    if high < 0:
        raise UndefinedError("the square root needs a number that is not negative")
    if low < 0:
        raise UnsureError("cannot tell whether the square root's argument is negative")
    if isinstance(x, fmpq) and x.p.is_square() and x.q.is_square():
        return fmpq(x.p.isqrt(), x.q.isqrt())
    return x if infinite(x) else increasing(arb.sqrt, x)


def absolute(x: Value) -> Value:
    low, high = ends(x)
    if low >= 0:
        return x
    if high <= 0:
        return negate(x)
    return Interval(arb(0), max(as_interval(x).high, as_interval(negate(x)).high))


def _lesser(x: Value, y: Value) -> Value:
    if certainly_at_most(x, y):
        return x
    if certainly_at_most(y, x):
        return y
    x, y = as_interval(x), as_interval(y)
    return Interval(min(x.low, y.low), min(x.high, y.high))


def minimum(*values: Value) -> Value:
    return reduce(_lesser, values)


def maximum(*values: Value) -> Value:
    return negate(minimum(*map(negate, values)))


def sinh(x: Value) -> Value:
    if infinite(x) or sign(x) == 0:
        return x
    check_exponent(absolute(x))
    return increasing(arb.sinh, x)


def cosh(x: Value) -> Value:
    if infinite(x) or sign(x) == 0:
        return INFINITY if infinite(x) else ONE
    check_exponent(absolute(x))
    return cut(increasing(arb.cosh, absolute(x)), 1, math.inf)


def tanh(x: Value) -> Value:
    if infinite(x) or sign(x) == 0:
        return fmpq(infinite(x))
    return cut(increasing(arb.tanh, x), -1, 1)


OPERATORS: dict[str, Callable[..., Value]] = {"+": add, "-": subtract, "*": multiply, "/": divide, "^": power}
FUNCTIONS: dict[str, Callable[..., Value]] = {
    "exp": exp,
    "log": log,
    "ln": log,
    "log2": lambda x: log_base(x, 2),
    "log10": lambda x: log_base(x, 10),
    "sqrt": sqrt,
    "abs": absolute,
    "min": minimum,
    "max": maximum,
    "sinh": sinh,
    "cosh": cosh,
    "tanh": tanh,
}
CONSTANTS: dict[str, Callable[..., Value]] = {
    "pi": lambda: from_ball(arb.pi()),
    "e": lambda: from_ball(arb.const_e()),
    "oo": lambda: INFINITY,
}
