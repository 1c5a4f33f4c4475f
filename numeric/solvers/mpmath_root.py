"""mpmath solves the stationarity equation. Nothing here is trusted: `stationarity` certifies the answer.

The equation is g(t) = log(1 + w(eᵗ − 1)) − wt = c, with 0 < w ≤ 1/2. It has one root of each sign.
Numbers are mpmath's raw tuples, whose functions take their precision as an argument, so that no global
setting is touched.
"""

from typing import Any

from mpmath.libmp import (
    fone,
    mpf_add,
    mpf_div,
    mpf_exp,
    mpf_log,
    mpf_mul,
    mpf_neg,
    mpf_shift,
    mpf_sqrt,
    mpf_sub,
)

Raw = Any  # (sign, mantissa, exponent, bit count)
START_BITS = 36  # the accuracy that `refine` needs of its start


def size(x: Raw) -> int:
    """About log₂|x|."""
    return int(x[2] + x[3])


def _residual(w: Raw, c: Raw, t: Raw, bits: int) -> tuple[Raw, Raw, Raw]:
    """g(t) − c, with eᵗ − 1 and w(eᵗ − 1)."""
    grown = mpf_sub(mpf_exp(t, bits + max(0, -size(t))), fone, bits)
    x = mpf_mul(w, grown, bits)
    tiny = size(x) < -bits
    logarithm = x if tiny else mpf_log(mpf_add(x, fone, bits + max(0, -size(x))), bits)
    return mpf_sub(logarithm, mpf_add(mpf_mul(w, t, bits), c, bits), bits), grown, x


def _guarded(t: Raw, bits: int) -> int:
    # The two terms of g cancel near 0, and far from 0 the exponential magnifies the error in t.
    return bits + abs(size(t)) + 8


def bisect(w: Raw, c: Raw, near: Raw, far: Raw) -> Raw:
    """A start for `refine`, from two points of one sign that have the root between them."""
    for _ in range(110):
        middle = mpf_sqrt(mpf_mul(near, far, 128), 128)
        middle = mpf_neg(middle) if near[0] else middle
        below = _residual(w, c, middle, _guarded(middle, 128))[0][0]
        near, far = (middle, far) if below else (near, middle)
    return near


def refine(w: Raw, c: Raw, t: Raw, bits: int) -> Raw:
    """The root to about `bits` bits, by Halley's method, tripling the precision at each step."""
    if bits > 3 * START_BITS:
        t = refine(w, c, t, bits // 3 + 4)
    bits = _guarded(t, bits)
    residual, grown, x = _residual(w, c, t, bits)
    total = mpf_add(x, fone, bits)
    rest = mpf_sub(fone, w, bits)
    newton = mpf_div(mpf_mul(residual, total, bits), mpf_mul(rest, x, bits), bits)
    bend = mpf_div(mpf_add(grown, fone, bits), mpf_mul(grown, total, bits), bits)  # g″/g′
    damping = mpf_sub(fone, mpf_shift(mpf_mul(newton, bend, bits), -1), bits)
    return mpf_sub(t, mpf_div(newton, damping, bits), bits)
