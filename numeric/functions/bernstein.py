"""The unexpected Bernstein bound, a least value over a grid whose size depends on n and δ."""

from __future__ import annotations

from flint import fmpq

from pacverify.core.errors import LimitError
from pacverify.numeric.certified.arithmetic import (
    add,
    divide,
    log,
    log_base,
    maximum,
    minimum,
    multiply,
    negate,
    subtract,
)
from pacverify.numeric.certified.intervals import Value, bounds, spanning
from pacverify.numeric.certified.special import ceil

_MAX_GRID = 1_000


def unexpected_bernstein(mean: Value, second: Value, b: Value, kl: Value, n: Value, delta: Value) -> Value:
    confidence = negate(log(delta))
    fewest, most = bounds(ceil(subtract(divide(log_base(divide(n, confidence), 2), fmpq(2)), fmpq(1))))
    if most > _MAX_GRID:
        raise LimitError(f"pac_bayes_unexpected_bernstein takes a grid of up to {_MAX_GRID:,} points")

    def with_grid(size: int) -> Value:
        spread = divide(second, b)
        cost = divide(multiply(b, add(kl, add(log(fmpq(size)), confidence))), n)
        shares = (fmpq(1, 2**i) for i in range(1, size + 1))  # γb
        gaps = (divide(subtract(cost, multiply(spread, add(log(1 - x), x))), x) for x in shares)
        return minimum(b, add(mean, minimum(*gaps)))

    values = [with_grid(size) for size in range(max(int(fewest), 1), max(int(most), 1) + 1)]
    return values[0] if len(values) == 1 else spanning(minimum(*values), maximum(*values))
