"""The infimum of Catoni's bound over λ > 0, and whether and where it is attained."""

from __future__ import annotations

import math
from dataclasses import dataclass

from pacverify.numeric.certified.enclosure import Enclosure, Real, read_number
from pacverify.numeric.certified.named import kl_inverse, optimal_temperature
from pacverify.numeric.certified.rounding import Rounding
from pacverify.numeric.notebook import ShownByFields


@dataclass(frozen=True, repr=False)
class Infimum(ShownByFields):
    """`value` is attained at `temperature`, or only approached there if that is 0 or ∞; `where` says which.

    Where the bound is constant, every λ attains it and `temperature` is 0.
    """

    value: Enclosure
    temperature: Enclosure
    attained: bool
    where: str


def catoni_infimum(
    risk: Real, complexity: Real, *, digits: int = 50, rounding: Rounding = "nearest"
) -> Infimum:
    """The infimum of B_λ(r, c) over λ > 0, which is kl_inverse(r, c).

    It is a reference, and no certificate: Catoni's theorem does not cover a λ chosen from the data.

    >>> least = catoni_infimum(0, "0.05", digits=5)
    >>> print(least.value, least.where)
    0.048771 approached as λ → ∞, not attained
    """
    r, c = read_number(risk, "risk"), read_number(complexity, "complexity")
    temperature = optimal_temperature(r, c, digits=digits, rounding=rounding)
    value = kl_inverse(r, c, digits=digits, rounding=rounding)
    at_an_end = r in (0, 1)
    if c == 0 and at_an_end:
        return Infimum(value, temperature, True, "attained at every λ > 0: the bound is constant")
    if c == 0:
        return Infimum(value, temperature, False, "approached as λ ↓ 0, not attained")
    if at_an_end or c == math.inf:
        return Infimum(value, temperature, False, "approached as λ → ∞, not attained")
    return Infimum(value, temperature, True, "attained at the unique root of g(λ) = c")
