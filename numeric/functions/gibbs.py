"""The Gibbs posterior of a finite class, at any precision."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

from flint import fmpq

from pacverify.core.errors import InputError, shorten
from pacverify.formulas.domains import UNIT
from pacverify.numeric.certified.arithmetic import add, divide, exp, log, multiply, subtract
from pacverify.numeric.certified.enclosure import Enclosure, Real, check_request, read_number, settle_all
from pacverify.numeric.certified.intervals import ZERO, Value, cut
from pacverify.numeric.certified.precision import working_precision
from pacverify.numeric.certified.rounding import Rounding, describe
from pacverify.numeric.notebook import ShownByFields

MAX_PREDICTORS = 100_000
_PRIOR_TOLERANCE = fmpq(1, 10**6)


@dataclass(frozen=True, repr=False)
class CertifiedGibbs(ShownByFields):
    """The posterior's weights, log Z, empirical risk, KL from the prior, and risk + KL/(ηn)."""

    weights: tuple[Enclosure, ...]
    log_z: Enclosure
    risk: Enclosure
    kl: Enclosure
    objective: Enclosure


def gibbs_posterior(
    prior: Iterable[Real],
    risks: Iterable[Real],
    eta_n: Real,
    *,
    digits: int = 50,
    rounding: Rounding = "nearest",
) -> CertifiedGibbs:
    """The posterior with weights proportional to prior·exp(−ηn·risk). At ηn = 0 it is the prior.

    The prior must sum to 1 within 1e-6, as floats rarely do exactly, and is divided by its sum.

    >>> print(gibbs_posterior(["1/2", "1/2"], ["0.2", "0.5"], 2, digits=10).kl)
    0.04305301381
    """
    check_request(digits, rounding)
    masses, losses = _read_column(prior, "prior"), _read_column(risks, "risks")
    if len(masses) != len(losses):
        raise InputError(f"prior has {len(masses)} entries, but risks has {len(losses)}")
    total = sum(masses, ZERO)
    if abs(total - 1) > _PRIOR_TOLERANCE:
        raise InputError(f"prior must sum to 1, but sums to {describe(total)}")
    scale = read_number(eta_n, "eta_n")
    if not isinstance(scale, Fraction) or scale < 0:
        raise InputError(f"eta_n must be in [0, ∞), but is {shorten(str(eta_n))}")
    masses, strength = [mass / total for mass in masses], fmpq(scale.numerator, scale.denominator)

    def compute(bits: int) -> list[Value]:
        with working_precision(bits + len(masses).bit_length()):
            return _posterior(masses, losses, strength)

    *weights, log_z, risk, kl, objective = settle_all(compute, digits, rounding)
    return CertifiedGibbs(tuple(weights), log_z, risk, kl, objective)


def _read_column(column: Iterable[Real], name: str) -> list[fmpq]:
    if isinstance(column, str) or not isinstance(column, Iterable):
        raise InputError(f"{name} must be a sequence of numbers, one for each predictor")
    entries = []
    for index, entry in enumerate(column):
        if index == MAX_PREDICTORS:
            raise InputError(f"{name} has more than {MAX_PREDICTORS:,} entries; use the float64 path")
        value = read_number(entry, f"{name}[{index}]")
        if value not in UNIT:
            raise InputError(f"{name}[{index}] must be {UNIT}, but is {shorten(str(entry))}")
        entries.append(fmpq(*value.as_integer_ratio()))
    return entries


def _posterior(prior: Sequence[fmpq], risks: Sequence[fmpq], eta_n: fmpq) -> list[Value]:
    # Measured from the least risk that has prior mass, no term is huge and equal risks stay exact.
    least = min(risk for mass, risk in zip(prior, risks, strict=True) if mass > 0)
    gaps = [risk - least if mass > 0 else ZERO for mass, risk in zip(prior, risks, strict=True)]
    terms = [multiply(mass, exp(-eta_n * gap)) for mass, gap in zip(prior, gaps, strict=True)]
    total = reduce(add, terms)
    weights = [cut(divide(term, total), 0, 1) for term in terms]
    mean_gap, log_total = reduce(add, map(multiply, weights, gaps)), log(total)
    log_z = subtract(log_total, eta_n * least)
    kl = cut(subtract(multiply(-eta_n, mean_gap), log_total), 0, math.inf)
    risk = add(least, mean_gap)
    return [*weights, log_z, risk, kl, divide(log_z, -eta_n) if eta_n > 0 else risk]
