"""The catalogue's functions at any precision, under their own names.

Inputs are strings, integers, fractions, decimals, mpmath numbers or floats. A float stands for its exact
binary value, so write "0.1" for one tenth. Certificates are rounded up unless asked otherwise.
"""

from __future__ import annotations

from functools import cache

from pacverify.formulas.catalogue import CATALOGUE
from pacverify.formulas.plain import parse_formula
from pacverify.numeric.certified.enclosure import Enclosure, Real, read_number, settle
from pacverify.numeric.certified.program import Program
from pacverify.numeric.certified.rounding import Rounding


@cache
def _program(name: str) -> Program:
    return Program(parse_formula(CATALOGUE[name].signature))


def _call(name: str, digits: int, rounding: Rounding, *arguments: Real) -> Enclosure:
    program = _program(name)
    inputs = {key: read_number(value, key) for key, value in zip(program.names, arguments, strict=True)}
    return settle(program, inputs, digits, rounding)


def kl(q: Real, p: Real, *, digits: int = 50, rounding: Rounding = "nearest") -> Enclosure:
    """The binary KL divergence, with 0 log 0 = 0."""
    return _call("kl", digits, rounding, q, p)


def kl_inverse(
    risk: Real, complexity: Real, *, digits: int = 50, rounding: Rounding = "nearest"
) -> Enclosure:
    """The largest p with kl(risk, p) ≤ complexity.

    >>> print(kl_inverse("0.12", "0.049957", digits=20))
    0.24616448117066684751
    """
    return _call("kl_inverse", digits, rounding, risk, complexity)


def kl_inverse_lower(
    risk: Real, complexity: Real, *, digits: int = 50, rounding: Rounding = "nearest"
) -> Enclosure:
    """The smallest p with kl(risk, p) ≤ complexity."""
    return _call("kl_inverse_lower", digits, rounding, risk, complexity)


def catoni_bound(
    risk: Real, complexity: Real, temperature: Real, *, digits: int = 50, rounding: Rounding = "nearest"
) -> Enclosure:
    """B_λ(r, c), not capped at 1; at λ = 0 and λ = ∞, its limits."""
    return _call("catoni_bound", digits, rounding, risk, complexity, temperature)


def optimal_temperature(
    risk: Real, complexity: Real, *, digits: int = 50, rounding: Rounding = "nearest"
) -> Enclosure:
    """The λ at which B_λ(r, c) is least: 0 where c = 0, otherwise infinite where r is 0 or 1."""
    return _call("optimal_temperature", digits, rounding, risk, complexity)


def xi(n: Real, *, digits: int = 50, rounding: Rounding = "nearest") -> Enclosure:
    """Σₖ C(n,k) (k/n)ᵏ (1 − k/n)ⁿ⁻ᵏ."""
    return _call("xi", digits, rounding, n)


def binomial_upper(
    k: Real, n: Real, delta: Real, *, digits: int = 50, rounding: Rounding = "nearest"
) -> Enclosure:
    """The largest p with P(X ≤ k) ≥ δ, for X ~ Binomial(n, p)."""
    return _call("binomial_upper", digits, rounding, k, n, delta)


def binomial_lower(
    k: Real, n: Real, delta: Real, *, digits: int = 50, rounding: Rounding = "nearest"
) -> Enclosure:
    """The smallest p with P(X ≥ k) ≥ δ, for X ~ Binomial(n, p)."""
    return _call("binomial_lower", digits, rounding, k, n, delta)


def pac_bayes_kl(
    risk: Real, kl: Real, n: Real, delta: Real, *, digits: int = 50, rounding: Rounding = "up"
) -> Enclosure:
    """The PAC-Bayes-kl certificate."""
    return _call("pac_bayes_kl", digits, rounding, risk, kl, n, delta)


def pac_bayes_sqrt(
    risk: Real, kl: Real, n: Real, delta: Real, *, digits: int = 50, rounding: Rounding = "up"
) -> Enclosure:
    """The square-root certificate."""
    return _call("pac_bayes_sqrt", digits, rounding, risk, kl, n, delta)


def pac_bayes_quadratic(
    risk: Real, kl: Real, n: Real, delta: Real, *, digits: int = 50, rounding: Rounding = "up"
) -> Enclosure:
    """The quadratic certificate."""
    return _call("pac_bayes_quadratic", digits, rounding, risk, kl, n, delta)


def pac_bayes_lambda(
    risk: Real,
    kl: Real,
    n: Real,
    delta: Real,
    temperature: Real,
    *,
    digits: int = 50,
    rounding: Rounding = "up",
) -> Enclosure:
    """The PAC-Bayes-λ certificate, valid for all 0 < λ < 2 at once."""
    return _call("pac_bayes_lambda", digits, rounding, risk, kl, n, delta, temperature)


def pac_bayes_catoni(
    risk: Real,
    kl: Real,
    n: Real,
    delta: Real,
    temperature: Real,
    *,
    digits: int = 50,
    rounding: Rounding = "up",
) -> Enclosure:
    """Catoni's certificate, valid for a temperature fixed before the data."""
    return _call("pac_bayes_catoni", digits, rounding, risk, kl, n, delta, temperature)


def pac_bayes_catoni_geometric(
    risk: Real, kl: Real, n: Real, delta: Real, ratio: Real, *, digits: int = 50, rounding: Rounding = "up"
) -> Enclosure:
    """Catoni's certificate at its best temperature, paid for by a geometric grid with this ratio."""
    return _call("pac_bayes_catoni_geometric", digits, rounding, risk, kl, n, delta, ratio)
