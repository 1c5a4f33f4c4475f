"""Certified roots of g(λ) = log(1 + r(e^λ − 1)) − rλ = c, for 0 < r < 1 and finite c > 0.

With p = r/(r + (1 − r)e^−λ), g(λ) = kl(r, p). So the positive root is the optimal temperature and gives
the upper kl inverse, and the negative root gives the lower one. As g(λ; r) = g(−λ; 1 − r), the work is
done with w = min(r, 1 − r), which keeps its relative accuracy.
"""

from __future__ import annotations

from flint import arb
from mpmath.libmp import from_float, from_man_exp

from pacverify.numeric.certified.intervals import Point, UnsureError
from pacverify.numeric.certified.precision import current_bits, working_precision
from pacverify.numeric.solvers import mpmath_root as solver
from pacverify.numeric.solvers.float_root import one_temperature

_FROM_START = 104  # bits up to which a float64 start already has half the digits
_ONE, _TWICE_EITHER_WAY = arb(1), arb(0, 2)


def root(risk: Point, complexity: Point, direction: int) -> arb:
    """A ball that holds the root whose sign is `direction`, to about the current precision.

    The complexity may be a narrow ball; the result then holds the root for each of its points.
    """
    bits, r, c = current_bits(), float(arb(risk)), float(arb(complexity))
    mirrored = r > 0.5
    side = -direction if mirrored else direction
    weight = _complement(risk) if mirrored else risk
    own = r if direction > 0 else 1 - r
    # Outside these limits the risk or the complexity has lost too much as a float.
    if (1e-290 if direction > 0 else 1e-4) < own < 1 - 1e-4 and 1e-290 < c < 1e3:
        start = from_float(side * one_temperature(own, c))
        t = _certify(weight, complexity, start, bits)
    else:
        t = _extreme_root(weight, complexity, side, bits)
    return -t if mirrored else t


def _complement(risk: Point) -> Point:
    """1 − risk, exactly, for a risk above 1/2."""
    return 1 - (risk.fmpq() if isinstance(risk, arb) else risk)


def _extreme_root(weight: Point, complexity: Point, side: int, bits: int) -> arb:
    """The root where float64 gives no start."""
    w, c = arb(weight), arb(complexity)
    small = (2 * c / (w * (1 - w))).sqrt()
    if small < arb((1, -bits)):
        # g″ stays within a factor e^|t| of w(1 − w), which puts |t| within a factor 1 ± small of `small`.
        return side * small * arb(1, small.upper())
    # With (a, b) = (w, 1 − w) on the positive side and (1 − w, w) on the other, g = b|t| + log(a + b e^−|t|).
    log_a, b = (w.log(), 1 - w) if side > 0 else ((-w).log1p(), w)
    far = (c - log_a) / b
    if c / b > 2**32:
        dropped = (-c / b - log_a).upper().exp()  # at least log(1 + (b/a)e^−|t|)/b
        return side * far.union(far - dropped)
    if small < arb((1, -2 * solver.START_BITS)):
        start = _raw(side * small)
    elif far < 2**60:
        start = solver.bisect(_raw(w), _raw(c), _raw(side * small.min(arb(1)) / 2), _raw(side * far))
    else:
        raise UnsureError("the risk is too close to 0 or 1 for the root to be found")
    return _certify(weight, complexity, start, bits)


def _raw(ball: arb) -> solver.Raw:
    mantissa, exponent = ball.mid().man_exp()
    return from_man_exp(int(mantissa), int(exponent))


def _certify(weight: Point, complexity: Point, start: solver.Raw, bits: int) -> arb:
    """Let mpmath find half the digits. One interval Newton step then doubles them and proves them."""
    guard = abs(solver.size(start)) + 8
    with working_precision(bits + guard):
        w, c = arb(weight), arb(complexity)
        guess = start if bits <= _FROM_START else solver.refine(_raw(w), _raw(c), start, bits // 2 + 6)
        negative, mantissa, exponent, _ = guess
        t = arb((-int(mantissa) if negative else int(mantissa), exponent))
        x = w * t.expm1()
        scaled = (x.log1p() - w * t - c) / (_ONE - w)  # g′ is (1 − w)x/(1 + x)
        reach = (scaled + scaled / x) * _TWICE_EITHER_WAY
        x += (x + w) * reach.expm1()  # w(eᵘ − 1) for every u within reach of t
        step = scaled + scaled / x
        # If the step lands within the reach, there is one root there, and t − step holds it. A finite
        # step also shows that g′ is not 0 there, so that the root has the sign of t.
        if not (step.is_finite() and reach.contains(step) and negative == start[0]):
            raise UnsureError("the solver's root could not be certified")
        return t - step
