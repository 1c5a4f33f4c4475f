"""Rewriting a polynomial as something simpler that has the same sign, down to `variable - root`."""

from __future__ import annotations

import math
from typing import NamedTuple

from flint import fmpq

from pacverify.symbolic.algebra.elementary import Scope, exp, log, raised
from pacverify.symbolic.algebra.obstacles import Obstacle
from pacverify.symbolic.algebra.terms import Atom, Term

_MAX_POWER = 12  # of a logarithm's argument, once the logarithms are gone
_MAX_LAYERS = 6


class Root(NamedTuple):
    """The term has the sign of direction·(variable - value). The value is free of the variable."""

    value: Term
    direction: int


def solve(term: Term, name: str, scope: Scope, layers: int = _MAX_LAYERS) -> Root | None:
    """Where a term changes sign, if the variable can be isolated with evident signs alone."""
    constant, factors = term.factors()
    direction, unknown = 1 if constant > 0 else -1, []
    for factor, power in factors:
        if sign := scope.evident(factor):
            direction *= sign ** abs(power)
        else:
            unknown.append((factor, power))
    if len(unknown) != 1 or unknown[0][1] % 2 == 0 or name not in unknown[0][0].variables or not layers:
        return None
    try:
        root = _solve_polynomial(unknown[0][0], name, scope, layers)
    except Obstacle:
        return None
    return root and Root(root.value, root.direction * direction)


def _solve_polynomial(term: Term, name: str, scope: Scope, layers: int) -> Root | None:
    moving = term.moving(name)
    if len(moving) == 1:
        return _solve_for_atom(term, moving[0], name, scope, layers)
    if all(member.kind == "log" for member in moving):
        simpler = without_logs(term, moving[0], scope)
    else:
        simpler = without_exp(term, moving[-1], scope) if all(a.kind == "exp" for a in moving) else None
    return solve(simpler, name, scope, layers - 1) if simpler else None


def _solve_for_atom(term: Term, member: Atom, name: str, scope: Scope, layers: int) -> Root | None:
    low, *middle, high = term.coefficients(member)
    if not (direction := scope.evident(high)):
        return None
    if not middle:
        value = -low / high
    elif all(c.is_zero for c in middle) and scope.evident(member.term) == 1 == scope.evident(-low / high):
        value = raised(-low / high, fmpq(1, len(middle) + 1), scope)
    elif len(middle) == 1 and (branch := _branch(member.term, middle[0] / high, low / high, scope)):
        value, direction = branch.value, direction * branch.direction
    else:
        return None
    if member.kind == "variable":
        return Root(value, direction)
    if member.kind == "log":
        inner = member.argument - exp(value)
    elif scope.evident(value) == 1:
        inner = member.argument * member.rate - log(value, scope)
    else:
        return None
    root = solve(inner, name, scope, layers - 1)
    return root and Root(root.value, root.direction * direction)


def _branch(x: Term, b: Term, c: Term, scope: Scope) -> Root | None:
    """Above its smaller root, x² + bx + c has the sign of x - (its larger root); likewise below."""
    middle, square = -b / 2, b * b / 4 - c
    if scope.evident(square) != 1:
        return None
    radius = raised(square, fmpq(1, 2), scope)
    for side in (1, -1):
        roots_straddle_zero = scope.evident(c) == -1 and scope.evident(x) == side
        if roots_straddle_zero or scope.evident(x - middle + radius * side) == side:
            return Root(middle + radius * side, side)
    return None


def without_logs(term: Term, member: Atom, scope: Scope) -> Term | None:
    """A + B·log(t), with B ≠ 0, has the sign of B·(exp(k·(A/B + log(t))) - 1) for any k > 0."""
    coefficients = term.coefficients(member)
    if len(coefficients) != 2 or not (sign := scope.evident(coefficients[1])):
        return None
    exponent = log_exponent(term, member)
    return exponent and (exp(exponent) - 1) * sign


def log_exponent(term: Term, member: Atom) -> Term | None:
    """k·(A/B + log(t)), with a k that makes the powers whole; None if they would be large."""
    scaled = term / term.coefficients(member)[1]
    weights = [scaled.coefficients(other) for other in scaled.atoms if other.kind == "log"]
    rates = [(parts[1] / scaled.denominator).rational if len(parts) == 2 else None for parts in weights]
    scale = math.lcm(*(int(rate.q) for rate in rates if rate is not None))
    if any(rate is not None and abs(rate) * scale > _MAX_POWER for rate in rates):
        return None
    return scaled * scale


def without_exp(term: Term, member: Atom, scope: Scope) -> Term | None:
    """U - V, with U and V of one sign s, has the sign of s·(log|U| - log|V|). U is the part with the atom."""
    low, *middle, high = term.coefficients(member)
    sign = scope.evident(high)
    if not sign or not all(c.is_zero for c in middle) or scope.evident(low) != -sign:
        return None
    return (log((term - low) * sign, scope) - log(low * -sign, scope)) * sign
