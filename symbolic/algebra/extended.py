"""Operators and elementary functions on terms and ±∞. Each first proves that it is defined.

The conventions are those of the certified evaluator: 0^0 is 1, a negative base has only whole powers, and
x/0, log(0), ∞ − ∞ and 0·∞ are undefined.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial, reduce

from flint import fmpq

from pacverify.symbolic.algebra import elementary
from pacverify.symbolic.algebra.elementary import Extended, Scope
from pacverify.symbolic.algebra.obstacles import Undefined, Unsupported
from pacverify.symbolic.algebra.terms import MAX_DEGREE, ONE, ZERO, Term, as_term


def sign(scope: Scope, x: Extended) -> int:
    return scope.sign(x) if isinstance(x, Term) else 1 if x > 0 else -1


def side(scope: Scope, x: Extended) -> int:
    """1 if x ≥ 0, or -1 if x ≤ 0. A scope that can tell this needs fewer cases than for the sign."""
    return scope.side(x) if hasattr(scope, "side") and isinstance(x, Term) else sign(scope, x) or 1


def difference(x: Extended, y: Extended) -> Term:
    """A term whose sign says how x compares with y."""
    if isinstance(x, Term) and isinstance(y, Term):
        return x - y
    first, second = (0 if isinstance(value, Term) else value for value in (x, y))
    return as_term((first > second) - (first < second))


def add(_: Scope, x: Extended, y: Extended) -> Extended:
    if isinstance(x, Term):
        return x + y if isinstance(y, Term) else y
    if x == -y:
        raise Undefined("∞ − ∞ is undefined")
    return x


def multiply(scope: Scope, x: Extended, y: Extended) -> Extended:
    if isinstance(x, Term) and isinstance(y, Term):
        return x * y
    if not (direction := sign(scope, x) * sign(scope, y)):
        raise Undefined("0·∞ is undefined")
    return direction * math.inf


def divide(scope: Scope, x: Extended, y: Extended) -> Extended:
    if isinstance(y, Term):
        if not scope.sign(y):
            raise Undefined("division by zero")
        return multiply(scope, x, ONE / y)
    if not isinstance(x, Term):
        raise Undefined("∞/∞ is undefined")
    return ZERO


def power(scope: Scope, x: Extended, y: Extended) -> Extended:
    exponent = y.rational if isinstance(y, Term) else None
    whole = exponent is not None and exponent.q == 1
    if (
        exponent is not None
        and whole
        and isinstance(x, Term)
        and (abs(exponent) <= MAX_DEGREE or _is_small(x, exponent))
    ):
        return x ** int(exponent.p) if exponent >= 0 else divide(scope, ONE, x ** -int(exponent.p))
    direction = sign(scope, x)
    if direction > 0:
        if exponent == 0:
            return ONE
        if not isinstance(y, Term) and isinstance(x, Term) and not scope.sign(x - 1):
            raise Unsupported("1^∞ has no agreed value")
        return exp(scope, multiply(scope, y, log(scope, x)))
    if direction == 0:
        if sign(scope, y) < 0:
            raise Undefined("division by zero")
        return ZERO if sign(scope, y) else ONE
    if exponent is None:
        raise Unsupported("a negative number has a power that may not be whole")
    if not whole:
        raise Undefined("a negative number has only whole powers")
    magnitude = power(scope, -x, y)
    return -magnitude if exponent.p % 2 else magnitude


def _is_small(x: Term, exponent: fmpq) -> bool:
    return x.rational is not None and x.rational.height_bits() * abs(exponent) < 1_000_000


def exp(_: Scope, x: Extended) -> Extended:
    return elementary.exp(x) if isinstance(x, Term) else x if x > 0 else ZERO


def log(scope: Scope, x: Extended) -> Extended:
    if sign(scope, x) <= 0:
        raise Undefined("the logarithm needs a positive number")
    return elementary.log(x, scope) if isinstance(x, Term) else x


def _rounded(direction: int, _: Scope, x: Extended) -> Extended:
    if not isinstance(x, Term):
        return x
    if x.rational is None:
        raise Unsupported("floor and ceil are known only by their numerical values")
    return as_term(fmpq(x.rational.ceil() if direction > 0 else x.rational.floor()))


def sqrt(scope: Scope, x: Extended) -> Extended:
    if sign(scope, x) < 0:
        raise Undefined("the square root needs a number that is not negative")
    return power(scope, x, as_term(fmpq(1, 2)))


def _extreme(direction: int, scope: Scope, *values: Extended) -> Extended:
    return reduce(lambda x, y: x if side(scope, difference(x, y)) == direction else y, values)


def _hyperbolic(parity: int, scope: Scope, x: Extended) -> Extended:
    if not isinstance(x, Term):
        return abs(x) if parity > 0 else x
    return (elementary.exp(x) + elementary.exp(-x) * parity) / 2


def _tanh(scope: Scope, x: Extended) -> Extended:
    return ONE - as_term(2) / (elementary.exp(x * 2) + 1) if isinstance(x, Term) else as_term(sign(scope, x))


OPERATIONS: dict[str, Callable[..., Extended]] = {
    "+": add,
    "-": lambda scope, x, y: add(scope, x, -y),
    "*": multiply,
    "/": divide,
    "^": power,
    "exp": exp,
    "log": log,
    "sqrt": sqrt,
    "abs": lambda scope, x: x if side(scope, x) > 0 else -x,
    "min": partial(_extreme, -1),
    "max": partial(_extreme, 1),
    "sinh": partial(_hyperbolic, -1),
    "cosh": partial(_hyperbolic, 1),
    "tanh": _tanh,
    "floor": partial(_rounded, -1),
    "ceil": partial(_rounded, 1),
}
