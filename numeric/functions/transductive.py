"""The divergence D* of drawing without replacement: its inverse and its exact constant."""

from __future__ import annotations

from functools import lru_cache

from flint import arb, arb_poly, fmpq

from pacverify.core.errors import LimitError
from pacverify.numeric.certified import arithmetic
from pacverify.numeric.certified.intervals import (
    ONE,
    Point,
    Value,
    as_ball,
    as_interval,
    certainly_at_most,
    from_point,
    hull,
    infinite,
    sign,
    spanning,
)
from pacverify.numeric.certified.precision import current_bits, working_precision
from pacverify.numeric.functions.divergence import kl
from pacverify.numeric.solvers.bracketing import rising_root

MAX_POPULATION = 200_000
_MAX_WORK = 100_000_000  # points times bits


def inverse(risk: Point, complexity: Point, share: Value) -> Value:
    """It never falls as the risk grows, since D* is convex and is 0 at (1, 1).

    The unknown is r, the risk on the unlabelled points. D* rises with it, from 0 at r = risk.
    """
    q, c = from_point(risk), from_point(complexity)
    if sign(c) == 0 or risk == 1:
        return q
    add, multiply, rest = arithmetic.add, arithmetic.multiply, arithmetic.subtract(ONE, share)

    def overall(r: Value) -> Value:
        return arithmetic.minimum(ONE, add(q, multiply(rest, arithmetic.subtract(r, q))))

    def divergence(r: Value) -> Value:
        p = overall(r)
        return add(kl(q, p), multiply(arithmetic.divide(rest, share), kl(r, p)))

    def unlabelled(logit: arb) -> Value:
        way = as_interval(hull(*[1 / (1 + (-logit).exp())] * 2))
        return arithmetic.minimum(ONE, add(q, multiply(arithmetic.subtract(ONE, q), way)))

    bits = current_bits()
    lost = [arb(complexity), as_ball(share), as_ball(rest), arb(1 - risk)]
    with working_precision(bits + 32 + 2 * sum(min(_bits_below_one(each), 5_000) for each in lost)):
        if infinite(c) or certainly_at_most(divergence(ONE), c):
            return overall(ONE)
        target = as_ball(c).log()
        guess = rising_root(lambda at: _log_middle(divergence(unlabelled(at))) - target, arb(0), bits + 8)
        # Widen until both signs are certain: an inexact share blurs D*.
        below: Value = q
        above: Value = ONE
        for closeness in (2, 8, bits // 2, bits - 24, bits):
            low, high = (
                unlabelled((guess + side * (1 + abs(guess)) * arb((1, -closeness))).mid()) for side in (-1, 1)
            )
            below = low if certainly_at_most(divergence(low), c) else below
            above = high if certainly_at_most(c, divergence(high)) else above
        return spanning(overall(below), overall(above))


def _bits_below_one(x: arb) -> int:
    return int(-float(x.mid().log()) * 1.5) if x.mid() > 0 and x.mid() < 1 else 0


def _log_middle(value: Value) -> arb:
    return abs(as_ball(value)).upper().log()


def constant(n: Value, population: Value) -> Value:
    assert isinstance(n, fmpq)
    assert isinstance(population, fmpq)
    if population > MAX_POPULATION:
        raise LimitError(
            f"the exact constant takes a population of up to {MAX_POPULATION:,}; use transductive_kl"
        )
    if population * current_bits() > _MAX_WORK:
        raise LimitError("the exact transductive constant is past the limit on work; ask for fewer digits")
    return _constant(int(n.p), int(population.p), current_bits())


@lru_cache(maxsize=64)
def _constant(n: int, population: int, bits: int) -> Value:
    """With w(j) = (j/e)ʲ/j!, the paper's α(a, b) is w(a)w(b − a)/w(b). So its sums form one convolution."""
    with working_precision(bits + 2 * population.bit_length()):
        w, factorial = [arb(1)], arb(1)
        for j in range(1, population + 1):
            factorial *= j
            w.append((j / arb.const_e()) ** j / factorial)
        labelled, others = (
            arb_poly([w[j] * w[size - j] for j in range(size + 1)]) for size in (n, population - n)
        )
        sums = (labelled * others).coeffs()
        greatest = arb(0)
        for errors in range(population // 2 + 1):
            greatest = greatest.max(sums[errors] / (w[errors] * w[population - errors]))
        value = greatest * w[population] / (w[n] * w[population - n])
        return hull(value, value)
