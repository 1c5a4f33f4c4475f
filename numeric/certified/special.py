"""Rounding to whole numbers, Γ, binomial coefficients and the inverse hyperbolics, on certified values."""

from __future__ import annotations

from collections.abc import Callable

from flint import arb, fmpq, fmpz

from pacverify.numeric.certified import arithmetic
from pacverify.numeric.certified.arithmetic import add, divide, increasing, multiply, negate, subtract
from pacverify.numeric.certified.intervals import (
    ONE,
    ZERO,
    Interval,
    Point,
    UndefinedError,
    UnsureError,
    Value,
    as_ball,
    as_interval,
    cut,
    ends,
    from_ball,
    infinite,
    is_whole,
    sign,
    spanning,
)

_EXACT_TERMS = 20_000  # a factorial of more terms is enclosed, and not written out
_EXACT_BITS = 1_000_000
_PRODUCT_TERMS = 200
# Γ falls and then rises on the positive numbers, and turns between these two.
_BEFORE_TURN, _AFTER_TURN = fmpq(14616, 10_000), fmpq(14617, 10_000)


def _floor_at(end: Point) -> Value:
    if isinstance(end, fmpq):
        return fmpq(end.floor())
    mantissa, exponent = map(int, end.man_exp())
    if exponent > _EXACT_BITS:
        return Interval(end, end)
    return fmpq(mantissa << exponent if exponent >= 0 else mantissa >> min(-exponent, mantissa.bit_length()))


def floor(x: Value) -> Value:
    return x if infinite(x) else spanning(*map(_floor_at, ends(x)))


def ceil(x: Value) -> Value:
    return negate(floor(negate(x)))


def erf(x: Value) -> Value:
    if infinite(x) or sign(x) == 0:
        return fmpq(infinite(x))
    return cut(increasing(arb.erf, as_interval(x)), -1, 1)


def asinh(x: Value) -> Value:
    return x if infinite(x) or sign(x) == 0 else increasing(arb.asinh, x)


def atanh(x: Value) -> Value:
    low, high = ends(x)
    if low >= 1 or high <= -1:
        raise UndefinedError("atanh needs a number strictly between -1 and 1")
    if low <= -1 or high >= 1:
        raise UnsureError("cannot tell whether the argument of atanh lies between -1 and 1")
    return ZERO if sign(x) == 0 else increasing(arb.atanh, x)


def gamma(x: Value) -> Value:
    low, high = ends(x)
    if infinite(x) < 0 or (is_whole(x) and low <= 0):
        raise UndefinedError("Γ and the factorial have poles at Γ(0) = (-1)!, Γ(-1) = (-2)!, …")
    if infinite(x):
        return x
    if isinstance(x, fmpq) and x.q == 1 and x <= _EXACT_TERMS:
        return fmpq(fmpz(1).rising(int(x.p) - 1))
    arithmetic.check_exponent(arithmetic.absolute(x))
    if not low > 0:
        return from_ball(as_ball(x).gamma())  # not finite, and so unsure, where it may hold a pole
    values = [from_ball(arb(end).gamma()) for end in ((low,) if low is high else (low, high))]
    least = arithmetic.minimum(*values)
    if low is not high and not (arb(high) < arb(_BEFORE_TURN) or arb(low) > arb(_AFTER_TURN)):
        turn = as_ball(x).intersection(arb(_BEFORE_TURN).union(arb(_AFTER_TURN)))
        least = arithmetic.minimum(least, from_ball(turn.gamma()))
    return spanning(least, arithmetic.maximum(*values))


def binomial(n: Value, k: Value) -> Value:
    if infinite(n) or infinite(k):
        raise UndefinedError("a binomial coefficient needs finite numbers")
    if isinstance(k, fmpq) and k.q == 1:
        return _with_whole_k(n, int(k.p))
    if is_whole(n) and ends(n)[0] < 0 and not isinstance(k, fmpq) and as_ball(k).contains_integer():
        raise UnsureError("cannot tell whether the lower number of a binomial coefficient is whole")
    return _by_gamma(n, k)


def _with_whole_k(n: Value, k: int) -> Value:
    if isinstance(n, fmpq) and n.q == 1 and k >= 0:
        if n < 0:
            return multiply(fmpq(-1 if k % 2 else 1), _with_whole_k(k - 1 - n, k))
        k = min(k, int(n.p) - k)
        if k >= 0 and k * n.height_bits() <= _EXACT_BITS:
            return fmpq(fmpz(int(n.p) - k + 1).rising(k) // fmpz(1).rising(k))
    if k < 0:
        return ZERO
    if k <= _PRODUCT_TERMS:
        product: Value = ONE
        for index in range(k):
            product = multiply(product, divide(subtract(n, fmpq(index)), fmpq(index + 1)))
        return product
    if not is_whole(n) and not ends(n)[0] > -1 and ends(n)[1] < k - 1:
        # The reflected form has no pole of Γ on top.
        return multiply(fmpq(-1 if k % 2 else 1), _by_gamma(subtract(fmpq(k - 1), n), fmpq(k)))
    return _by_gamma(n, fmpq(k))


def _by_gamma(n: Value, k: Value) -> Value:
    top = gamma(add(n, ONE))
    return multiply(
        top, multiply(_reciprocal_gamma(add(k, ONE)), _reciprocal_gamma(add(subtract(n, k), ONE)))
    )


def _reciprocal_gamma(x: Value) -> Value:
    """1/Γ, which is 0 at the poles."""
    if ends(x)[0] > 0:
        return divide(ONE, gamma(x))
    arithmetic.check_exponent(arithmetic.absolute(x))
    return ZERO if is_whole(x) else from_ball(as_ball(x).rgamma())


FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{function.__name__: function for function in (floor, ceil, erf, asinh, atanh, gamma, binomial)},
    "factorial": lambda x: gamma(add(x, ONE)),
}
