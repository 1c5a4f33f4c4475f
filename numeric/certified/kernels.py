"""The registry's functions on certified values: domain checks, and from points to intervals."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from flint import fmpq

from pacverify.formulas.domains import Domain
from pacverify.formulas.functions import FUNCTIONS, Function, Parameter
from pacverify.numeric.certified import arithmetic, special
from pacverify.numeric.certified.intervals import (
    Interval,
    Point,
    UndefinedError,
    UnsureError,
    Value,
    as_ball,
    cut,
    ends,
    is_whole,
    spanning,
)
from pacverify.numeric.certified.precision import current_bits
from pacverify.numeric.certified.rounding import describe
from pacverify.numeric.functions import bernstein, binomial, c_bound, divergence, geometric, transductive


def _above_floor(end: Point, domain: Domain) -> bool:
    if isinstance(domain.low, float):  # unbounded
        return domain.low_closed or not divergence.is_infinite(end) or end > 0
    return bool(end >= domain.low if domain.low_closed else end > domain.low)


def _below_ceiling(end: Point, domain: Domain) -> bool:
    if isinstance(domain.high, float):  # unbounded
        return domain.high_closed or not divergence.is_infinite(end) or end < 0
    return end <= domain.high if domain.high_closed else end < domain.high


def check_domain(entry: Function, parameter: Parameter, value: Value) -> Value:
    """The value, if it certainly lies in the parameter's domain."""
    domain, (low, high) = parameter.domain, ends(value)
    whole_enough = not domain.whole or is_whole(value)
    if whole_enough and _above_floor(low, domain) and _below_ceiling(high, domain):
        return value
    may_be_whole = whole_enough or (isinstance(value, Interval) and as_ball(value).contains_integer())
    if may_be_whole and _above_floor(high, domain) and _below_ceiling(low, domain):
        raise UnsureError(f"{entry.name}: cannot tell whether {parameter.name} is {domain}")
    raise UndefinedError(f"{entry.name}: {parameter.name} must be {domain}, but is {describe(value)}")


def check_margin(entry: Function, condition: str, margin: Value, *arguments: Value) -> Value:
    """The margin by which one of the function's conditions holds, if it certainly does."""
    (low, high), closed = ends(margin), "=" in condition
    if low > 0 or (low == 0 and closed):
        return margin
    shown = condition.replace("<=", "≤").replace(">=", "≥")
    if high > 0 or (high == 0 and closed):
        raise UnsureError(f"{entry.name}: cannot tell whether {shown}")
    given = zip(entry.names, arguments, strict=True)
    found = [f"{name} is {describe(value)}" for name, value in given if name in re.findall(r"\w+", condition)]
    raise UndefinedError(f"{entry.name} needs {shown}, but {' and '.join(found)}")


def _at_corners(name: str, function: Callable[..., Value], *values: Value) -> Value:
    """Extend a function to intervals. It takes a point for each parameter with a trend, else the value."""
    if all(isinstance(value, fmpq) for value in values):
        return function(*values)
    trends = [parameter.trend for parameter in FUNCTIONS[name].parameters]

    def corner(direction: int) -> Value:
        pairs = zip(values, trends, strict=True)
        return function(*(ends(value)[trend == direction] if trend else value for value, trend in pairs))

    return spanning(corner(-1), corner(1))


def _inverse(name: str, function: Callable[..., Value], risk: Value, complexity: Value) -> Value:
    # A complexity that is inexact only by rounding, as a certificate's is, needs one root and not two.
    if isinstance(risk, fmpq) and isinstance(complexity, Interval):
        ball = as_ball(complexity)
        if ball.is_finite() and ball > 0 and ball.rel_accuracy_bits() > current_bits() - 8:
            return function(risk, ball)
    return _at_corners(name, function, risk, complexity)


def _within_range(name: str, function: Callable[..., Value]) -> Callable[..., Value]:
    # A value just below 1 can then be rounded up, or passed on as a risk, without resolving the gap.
    known = FUNCTIONS[name].values
    return lambda *values: cut(function(*values), known.low, known.high)


_ON_VALUES: dict[str, Callable[..., Value]] = {
    "kl": divergence.kl,
    "optimal_temperature": divergence.optimal_temperature,
    "xi": binomial.xi,
    "binomial_upper": partial(binomial.confidence_bound, 1),
    "binomial_lower": partial(binomial.confidence_bound, -1),
    "kl_inverse": partial(_inverse, "kl_inverse", divergence.kl_inverse),
    "kl_inverse_lower": partial(_inverse, "kl_inverse_lower", divergence.kl_inverse_lower),
    "catoni_bound": partial(_at_corners, "catoni_bound", divergence.catoni_bound),
    "pac_bayes_catoni_geometric": partial(
        _at_corners, "pac_bayes_catoni_geometric", geometric.catoni_geometric
    ),
    "pac_bayes_unexpected_bernstein": bernstein.unexpected_bernstein,
    "majority_vote_c2": c_bound.majority_vote_c2,
    "transductive_inverse": partial(_at_corners, "transductive_inverse", transductive.inverse),
    "transductive_constant": transductive.constant,
}
# These check their own arguments. A function that is in neither table is evaluated from its closed form.
SELF_CHECKING = arithmetic.FUNCTIONS | special.FUNCTIONS
KERNELS = {name: _within_range(name, function) for name, function in _ON_VALUES.items()}
