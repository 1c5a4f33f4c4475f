"""SymPy's results and both numerical paths, against plain mpmath, on seeded points that include the edges.

mpmath is given only the definitions: it differentiates numerically and minimises by direct search. Agreement
on points is never a proof, so the best verdict here is `consistent`.
"""

from __future__ import annotations

import itertools
import random
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import mpmath
import sympy

from pacverify import numeric
from pacverify.core.findings import Finding, Verdict
from pacverify.numeric import float64
from pacverify.proofs.argument import Section, run_alone
from pacverify.symbolic import derivations

mp = mpmath.mp.clone()  # a context of its own leaves the global precision alone
mp.dps = 120

_seeded = random.Random(2)
_INSIDE = [
    *itertools.product((1e-12, 0.2, 1 - 1e-12), (1e-14, 0.05, 30.0)),
    *((_seeded.random(), 10 ** _seeded.uniform(-6, 1)) for _ in range(12)),
]
_BOUNDARY = [(0.0, 0.05), (1.0, 0.05), (0.2, 0.0), (0.0, 0.0), (1.0, 0.0), (0.0, 1e-14), (1.0, 30.0)]
_EVERYWHERE = _INSIDE + _BOUNDARY
_WITH_TEMPERATURE = [(r, c, t) for r, c in _EVERYWHERE for t in (1e-9, 10 ** _seeded.uniform(-3, 1.5), 80.0)]
_SAMPLES = [(r, 100 * c, n, 0.05) for (r, c), n in zip(_EVERYWHERE, itertools.cycle((1, 100, 10**6)))]
_STRENGTHS = [(0.0,), (1e-3,), (5.0,), (1e9,)]
_PRIOR, _RISKS = (0.5, 0.25, 0.25, 0.0), (0.1, 0.2, 1.0, 0.0)

_DIGITS = 30  # asked of the certified path
_CLOSE = mp.mpf("1e-25")
_NEAR_ZERO, _NEAR_INFINITY = mp.mpf("1e-70"), mp.mpf("1e70")


def bound(r: Any, c: Any, t: Any) -> Any:
    return mp.expm1(-mp.mpf(t) * r - c) / mp.expm1(-t)


@cache
def slope(r: float, c: float, t: float) -> Any:
    return mp.diff(lambda at: bound(r, c, at), t)


def divergence(q: Any, p: Any) -> Any:
    q, p = mp.mpf(q), mp.mpf(p)
    return sum(a * mp.log(a / b) for a, b in ((q, p), (1 - q, 1 - p)) if a)


@cache
def minimiser(r: float, c: Any) -> Any:
    """A golden-section search on log λ. It maximises 1 − B, which keeps its digits where B is nearly 1."""

    @cache
    def room(log_t: Any) -> Any:
        t = mp.exp(log_t)
        cooled = mp.exp(-t)
        return (mp.exp(-t * r - c) - cooled) / (1 - cooled)

    low, high = mp.mpf(-40), mp.mpf(40)
    best = low + (high - low) / mp.phi
    while abs(high - low) > _CLOSE / 1000:
        trial = low + high - best
        if room(trial) > room(best):
            best, trial = trial, best
        low, high = (trial, high) if trial < best else (low, trial)
    return mp.exp(best)


def infimum(r: float, c: Any) -> Any:
    if c > 0 and 0 < r < 1:
        return bound(r, c, minimiser(r, c))
    return min(bound(r, c, _NEAR_ZERO), bound(r, c, _NEAR_INFINITY))


def gibbs(t: float) -> list[Any]:
    """The weights, log Z, the empirical risk and the KL."""
    terms = [mass * mp.exp(-mp.mpf(t) * risk) for mass, risk in zip(_PRIOR, _RISKS, strict=True)]
    weights = [term / sum(terms) for term in terms]
    kl = sum(w * mp.log(w / mass) for w, mass in zip(weights, _PRIOR, strict=True) if mass)
    return [*weights, mp.log(sum(terms)), mp.fdot(weights, _RISKS), kl]


def threshold(kl: float, n: int, delta: float) -> Any:
    return (kl + mp.log(2 * mp.sqrt(n) / delta)) / n


def close(value: Any, reference: Any, relative: Any = _CLOSE, absolute: Any = 1e-90) -> bool:
    """For an mpmath number, a float or an enclosure."""
    value = mp.mpf(str(value) if isinstance(value, numeric.Enclosure) else value)
    return bool(abs(value - reference) <= relative * abs(reference) + absolute)


def just_above(value: Any, reference: Any) -> bool:
    """What float64 promises of an upper bound: never below, and at most 16 ulp above."""
    return bool(-1e-50 <= mp.mpf(float(value)) - reference <= 16 * 2.0**-52 * reference + 1e-90)


def agree(name: str, words: str, variables: str, points: Iterable[Any], test: Callable[..., bool]) -> Finding:
    points = list(points)
    for point in points:
        cause = ""
        try:
            if test(*point):
                continue
        except (ArithmeticError, ValueError) as error:  # a broken solver may refuse, and that is a failure
            cause = f" ({error})"
        witness = dict(zip(variables.split(), map(repr, point), strict=True))
        place = ", ".join(f"{variable} = {value}" for variable, value in witness.items())
        return Finding(
            f"cross-check/{name}", Verdict.WRONG, f"{words}: not so at {place}{cause}", witness=witness
        )
    return Finding(f"cross-check/{name}", Verdict.CONSISTENT, f"{words}, at {len(points)} points")


def _in_mpmath(expression: Any) -> Callable[..., Any]:
    """A derived expression as a function of r, c and λ."""
    t, r, c = derivations.derive().symbols
    function = sympy.lambdify((r, c, t), expression, [{"exp": mp.exp, "log": mp.log, "inf": mp.inf}, "math"])
    return lambda *point: mp.mpf(function(*map(mp.mpf, point)))


def sympy_against_mpmath() -> Section:
    derived = derivations.derive()
    b_slope, sign_factor, positive_factor, g, g_slope = map(
        _in_mpmath, (derived.slope, derived.sign_factor, derived.positive_factor, derived.g, derived.g_slope)
    )
    limits = {(limit.point == 0, limit.case): _in_mpmath(limit.value) for limit in derived.limits}

    def slopes_agree(*point: float) -> bool:
        return close(b_slope(*point), slope(*point))

    def factors_agree(*point: float) -> bool:
        positive = positive_factor(*point)
        return positive > 0 and close(sign_factor(*point) * positive, slope(*point))

    def g_is_c_at_the_minimum(r: float, c: float) -> bool:
        return close(g(r, c, minimiser(r, c)), c)

    def g_slopes_agree(r: float, c: float, t: float) -> bool:
        return close(g_slope(r, c, t), mp.diff(lambda at: g(r, c, at), t, h=mp.mpf("1e-30")), absolute=1e-70)

    def limits_agree(r: float, c: float) -> bool:
        cold = limits[True, "c > 0" if c else "c = 0"](r, c, 1)
        hot = limits[False, "r > 0" if r else "r = 0"](r, c, 1)
        start = bound(r, c, _NEAR_ZERO)
        return (start > 1e50 if cold == mp.inf else close(cold, start)) and close(
            hot, bound(r, c, _NEAR_INFINITY)
        )

    findings = (
        agree("slope", "B′ is the numerical derivative", "r c λ", _WITH_TEMPERATURE, slopes_agree),
        agree("sign-factor", "The sign factor carries its sign", "r c λ", _WITH_TEMPERATURE, factors_agree),
        agree("g", "g(λ) = c where a direct search finds the minimum", "r c", _INSIDE, g_is_c_at_the_minimum),
        agree("g-slope", "g′ is the numerical derivative", "r c λ", _WITH_TEMPERATURE, g_slopes_agree),
        agree("limits", "The limits match B at λ = 1e-70 and 1e70", "r c", _EVERYWHERE, limits_agree),
    )
    return Section("cross-check", "SymPy's results against mpmath's derivatives, limits and minima", findings)


def certified_against_mpmath() -> Section:
    def temperatures_agree(r: float, c: float) -> bool:
        return close(numeric.optimal_temperature(r, c, digits=_DIGITS), minimiser(r, c))

    def infima_agree(r: float, c: float) -> bool:
        least = numeric.catoni_infimum(r, c, digits=_DIGITS)
        attained = (r, c) in _INSIDE or close(bound(r, c, 1), infimum(r, c))
        return close(least.value, infimum(r, c)) and least.attained == attained

    def bounds_agree(*point: float) -> bool:
        return close(numeric.catoni_bound(*point, digits=_DIGITS), bound(*point))

    def posteriors_agree(t: float) -> bool:
        found = numeric.gibbs_posterior(_PRIOR, _RISKS, t, digits=_DIGITS)
        return all(map(close, (*found.weights, found.log_z, found.risk, found.kl), gibbs(t)))

    findings = (
        agree("solver", "The solver's λ* is the direct search's", "r c", _INSIDE, temperatures_agree),
        agree("infimum", "kl_inverse is the infimum of B", "r c", _EVERYWHERE, infima_agree),
        agree("bound", "The certified B is mpmath's", "r c λ", _WITH_TEMPERATURE, bounds_agree),
        agree("gibbs", "The certified Gibbs posterior is mpmath's", "ηn", _STRENGTHS, posteriors_agree),
    )
    return Section("cross-check", "The certified solvers against mpmath's direct minimisation", findings)


def float64_against_both() -> Section:
    derived = derivations.derive()
    b, g = _in_mpmath(derived.bound), _in_mpmath(derived.g)

    def bounds_agree(*point: float) -> bool:
        value = float64.catoni_bound(*point)
        return just_above(value, bound(*point)) and just_above(value, b(*point))

    def temperatures_agree(r: float, c: float) -> bool:
        t = float64.optimal_temperature(r, c)
        return close(t, minimiser(r, c), 1e-13) and g(r, c, t * (1 - 2e-13)) < c < g(r, c, t * (1 + 2e-13))

    def inverses_agree(r: float, c: float) -> bool:
        lower = mp.mpf(str(numeric.kl_inverse_lower(r, c, digits=_DIGITS, rounding="up")))
        found = float64.kl_inverse_lower(r, c)
        return just_above(float64.kl_inverse(r, c), infimum(r, c)) and lower - 1e-14 <= found <= lower

    def divergences_agree(q: float, p: float) -> bool:
        return close(float64.kl(q, p), divergence(q, p), 1e-13)

    def certificates_agree(r: float, kl: float, n: int, delta: float) -> bool:
        c = threshold(kl, n, delta)
        return just_above(float64.pac_bayes_kl(r, kl, n, delta), infimum(r, c)) and just_above(
            float64.pac_bayes_sqrt(r, kl, n, delta), min(1, r + mp.sqrt(c / 2))
        )

    def posteriors_agree(t: float) -> bool:
        found = float64.gibbs_posterior(_PRIOR, _RISKS, t)
        values = (*found.weights, found.log_z, found.risk, found.kl)
        return all(close(float(x), y, 1e-12, 1e-15) for x, y in zip(values, gibbs(t), strict=True))

    pairs = [(q, p) for q, _ in _EVERYWHERE for p in (1e-12, 0.2 + 1e-9, 0.9)]
    findings = (
        agree("float-bound", "B is at most 16 ulp above both", "r c λ", _WITH_TEMPERATURE, bounds_agree),
        agree("float-solver", "λ* is the minimiser, and g's root", "r c", _INSIDE, temperatures_agree),
        agree("float-inverse", "The kl inverses are close, and safe", "r c", _EVERYWHERE, inverses_agree),
        agree("float-kl", "kl is within 1e-13", "q p", pairs, divergences_agree),
        agree(
            "float-certificates",
            "The certificates are close, and safe",
            "risk kl n δ",
            _SAMPLES,
            certificates_agree,
        ),
        agree("float-gibbs", "The Gibbs posterior is mpmath's", "ηn", _STRENGTHS, posteriors_agree),
    )
    return Section("cross-check", "The float64 path against SymPy and mpmath", findings)


def check() -> list[Section]:
    return [sympy_against_mpmath(), certified_against_mpmath(), float64_against_both()]


if __name__ == "__main__":
    run_alone(check)
