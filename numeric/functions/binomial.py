"""ξ(n) and the exact binomial confidence bounds, on certified values."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from flint import acb, arb, fmpq

from pacverify.core.errors import LimitError
from pacverify.numeric.certified import arithmetic
from pacverify.numeric.certified.intervals import (
    ONE,
    ZERO,
    Point,
    UnsureError,
    Value,
    ends,
    from_ball,
    from_point,
    spanning,
)
from pacverify.numeric.certified.precision import current_bits, working_precision
from pacverify.numeric.solvers import stationarity

Ball = TypeVar("Ball", arb, acb)

MAX_COUNT = 10**18
_MAX_WORK = 8_000_000  # terms of one sum, weighted by their cost at the precision
_EXACT_XI = 300


def _count(value: Value) -> int:
    assert isinstance(value, fmpq)
    if value > MAX_COUNT:
        raise LimitError(f"a count may be at most {MAX_COUNT:.0e}")
    return int(value.p)


def _check_work(name: str, terms: float, bits: int) -> None:
    if terms * (1 + (bits / 1500) ** 1.5) > _MAX_WORK:
        raise LimitError(f"{name} at this size and precision is past the limit on work; ask for fewer digits")


def _falling_sum(ratio: Callable[[int], arb], count: int) -> arb:
    """1 + ratio(0) + ratio(0)·ratio(1) + …, with `count` ratios, which are positive and decreasing."""
    total, term, negligible = arb(1), arb(1), arb((1, -current_bits()))
    for index in range(count):
        factor = ratio(index)
        term *= factor
        if term < negligible and factor < 1:
            return total + (term / (1 - factor)).union(arb(0))  # the rest is under a geometric series
        total += term
    return total


def xi(n: Value) -> Value:
    return _xi(_count(n), current_bits())


@lru_cache(maxsize=256)
def _xi(n: int, bits: int) -> Value:
    """ξ(n) = Σⱼ n!/((n − j)! nʲ), by Abel's identity; this sum's terms fall like exp(−j²/2n)."""
    if n <= _EXACT_XI:
        return fmpq(sum(math.perm(n, j) * n ** (n - j) for j in range(n + 1)), n**n)
    terms = min(n, math.sqrt(2 * n * bits))
    with working_precision(bits + n.bit_length() + 16):
        if terms > max(20_000, bits**2 / 8):
            _check_work("xi", bits**2 / 8, bits)
            return from_ball(_xi_integral(n, bits))
        _check_work("xi", terms, bits)
        return from_ball(_falling_sum(lambda j: arb(n - j) / n, n))


def _xi_integral(n: int, bits: int) -> arb:
    """The same sum as ∫ (1 + t/n)ⁿ e⁻ᵗ dt over t > 0, with t = u√n. Its cost does not grow with n."""
    scale = arb(n).sqrt()

    def integrand(u: acb, analytic: bool) -> acb:
        z = u / scale
        if u.rad() > 2**-40 and abs(z) < 0.5:
            # On a wide ball the exact form cancels. (z − log(1 + z))/z² is within |z| of 1/2 here.
            spread = arb(0, abs(z).upper())
            return (-u * u * (acb(spread, spread) + 0.5)).exp()
        return (n * ((1 + z).log(analytic=analytic) - z)).exp()

    end = math.isqrt(2 * bits) + 2
    body = acb.integral(integrand, 0, end, rel_tol=arb((1, -bits)), abs_tol=arb((1, -bits))).real
    # The integrand is log-concave, so past the end it lies under its tangent exponential.
    z = end / scale
    tail = (n * (z.log1p() - z)).exp() * (1 + z) / end
    return scale * (body + tail.union(arb(0)))


def confidence_bound(direction: int, successes: Value, trials: Value, delta: Value) -> Value:
    """binomial_upper for direction 1, binomial_lower for -1."""
    k, n = _count(successes), _count(trials)
    tight, loose = ends(delta)[::-1]
    if tight is loose:
        return _bound_at(direction, k, n, tight)
    return spanning(*(_bound_at(direction, k, n, end) for end in (tight, loose)[::direction]))


def _bound_at(direction: int, k: int, n: int, delta: Point) -> Value:
    # The lower bound on the successes is 1 minus the upper bound on the failures.
    k = k if direction > 0 else n - k
    if k == n:
        return ONE if direction > 0 else ZERO
    if k == 0:
        root = arithmetic.power(from_point(delta), fmpq(1, n))
        return arithmetic.subtract(ONE, root) if direction > 0 else root
    with working_precision(current_bits() + 2 * n.bit_length() + 32):
        # P(X ≤ k) = δ at p just when P(X ≤ n − k − 1) = 1 − δ at 1 − p; the smaller tail sums quickly.
        logit = (
            -_upper_logit(n - k - 1, n, arb(1 - delta)) if 2 * delta > 1 else _upper_logit(k, n, arb(delta))
        )
        return from_ball(1 / (1 + (-direction * logit).exp()))


def _tail_integral(k: int, j: int, odds: arb) -> arb:
    """P(X ≤ k)/P(X = k) = j ∫ (1 − u)ʲ⁻¹ (1 + odds·u)ᵏ du over 0 < u < 1, with j = n − k and odds = 1/p − 1.

    Its cost does not grow with n. Arb's own beta_lower takes minutes far out in a tail.
    """
    bits, drift, curvature = current_bits(), j - 1 - k * odds, j - 1 + k * odds * odds
    scale = (abs(drift) + curvature.sqrt()).mid()

    def exponent(u: Ball, analytic: bool = False) -> Ball:
        logs = [x.log(analytic=analytic) if isinstance(x, acb) else x.log() for x in (1 - u, 1 + odds * u)]
        return (j - 1) * logs[0] + k * logs[1]

    def integrand(v: acb, analytic: bool) -> acb:
        u = v / scale
        reach = (abs(u) * (1 + odds)).upper()
        if v.rad() > 2**-40 and reach < 0.5:
            # On a wide ball the exact form cancels. (z − log(1 + z))/z² is within |z| of 1/2 here.
            spread = arb(0, reach)
            return (-drift * u - curvature * u * u * (acb(spread, spread) + 0.5)).exp()
        return exponent(u, analytic).exp()

    end = 8
    while exponent(end / scale) > -0.7 * bits:
        end += end // 4
    tolerance, u = arb((1, (k + j).bit_length() - bits)), end / scale
    body = acb.integral(integrand, 0, end, rel_tol=tolerance, abs_tol=tolerance).real / scale
    # The integrand is log-concave, so past the end it lies under its tangent exponential.
    fall = (j - 1) / (1 - u) - k * odds / (1 + odds * u)
    return j * (body + (exponent(u).exp() / fall).union(arb(0))) if fall > 0 else arb.nan()


def _upper_logit(k: int, n: int, delta: arb) -> arb:
    """The logit of the p at which P(X ≤ k) = δ, for k < n and δ ≤ 1/2."""
    target, bits = delta.log(), current_bits()
    if k == 0:
        return (-target / n).expm1().log()
    # The integral costs as much as this many terms of the sum, whatever n is.
    terms, by_integral = min(k, math.sqrt(2 * bits * k * (n - k) / n)), bits**2 / 8
    _check_work("a binomial bound", 8 * min(terms, by_integral), bits)
    log_choose = arb(n + 1).lgamma() - arb(k + 1).lgamma() - arb(n - k + 1).lgamma()

    def excess(x: arb) -> tuple[arb, arb]:
        """log P(X ≤ k) − log δ, which is concave and falls with x, and its slope."""
        odds_against = (-x).exp()
        log_mass = log_choose - n * odds_against.log1p() - (n - k) * x
        if terms < by_integral:
            total = _falling_sum(lambda j: odds_against * (k - j) / (n - k + j + 1), k)
        else:
            total = _tail_integral(k, n - k, odds_against)
        return log_mass + total.log() - target, (k - n) / (total * (1 + odds_against))

    # Chernoff's bound starts Newton's method above the root, from where it falls straight to it.
    x = ((arb(k) / (n - k)).log() + stationarity.root(fmpq(k, n), (-target / n).mid(), 1)).mid()
    reach = (1 + abs(x)) * arb((1, n.bit_length() + 16 - bits))
    for _ in range(100):
        value, slope = excess(x)
        step = value / slope
        x = (x - step).mid()
        if step * step * n < reach / 16:
            break
    below, above = (x - reach).mid(), (x + reach).mid()
    if not (excess(below)[0] > 0 and excess(above)[0] < 0):
        raise UnsureError("the binomial bound could not be certified")
    return below.union(above)
