"""Numbers as they are printed: an exact value that keeps its last place."""

from __future__ import annotations

import numbers
import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import gmpy2

from pacverify.core.errors import FormulaError, LimitError, shorten
from pacverify.core.limits import MAX_DIGITS, MAX_EXPONENT

DECIMAL = re.compile(r"([+-]?)(?=\.?[0-9])([0-9]*)(?:\.([0-9]*))?(?:[eE]([+-]?[0-9]+))?")
_SHORT = 1000  # digits up to which Python's own integers are quick


@numbers.Rational.register
class _LowestTerms(NamedTuple):
    """Lets Fraction skip its own gcd, which takes many seconds at a million digits."""

    numerator: int
    denominator: int


def reduced_fraction(numerator: int, denominator: int) -> Fraction:
    """A Fraction from two integers that are known to have no common factor."""
    terms: Any = _LowestTerms(numerator, denominator)
    return Fraction(terms)


@dataclass(frozen=True, slots=True)
class Printed:
    """A decimal as written. Its last digit has the weight 10 ** `place`.

    >>> number = Printed.read("0.0430")
    >>> number.value, number.place, number.digits
    (Fraction(43, 1000), -4, 3)
    """

    text: str
    value: Fraction
    place: int
    digits: int  # significant digits; trailing zeros count

    @staticmethod
    def read(decimal: str, *, text: str | None = None, shift: int = 0) -> Printed:
        """Read a plain decimal such as `-.12` or `8e-4`, times 10 ** `shift`.

        A reader of other notations (`26.02%`, `1{,}5`) passes the plain form, and the original as `text`.
        """
        match = DECIMAL.fullmatch(decimal)
        if not match:
            raise FormulaError(f"{shorten(decimal)!r} is not a number")
        sign, whole, decimals, exponent = match.groups("")
        if len(whole) + len(decimals) > MAX_DIGITS + 20:  # room for leading zeros
            raise LimitError(f"a number may have at most {MAX_DIGITS:,} digits")
        if len(exponent) > 12 or abs(int(exponent or 0)) > MAX_EXPONENT:
            raise LimitError(f"the exponent of {shorten(decimal)} is past the limit of ±{MAX_EXPONENT:,}")
        figures = (whole + decimals).lstrip("0")
        place = int(exponent or 0) - len(decimals) + shift
        return Printed(text or decimal, _scaled(sign + (figures or "0"), place), place, len(figures))

    @property
    def unit(self) -> Fraction:
        """One unit in the last place."""
        return _scaled("1", self.place)

    def interval(self) -> tuple[Fraction, Fraction]:
        """The values that round to this number: half a unit each way."""
        half = _half_unit(self.place)
        return self.value - half, self.value + half

    def __str__(self) -> str:
        return self.text


@lru_cache(maxsize=32)
def _half_unit(place: int) -> Fraction:
    return _scaled("5", place - 1)


def _scaled(figures: str, place: int) -> Fraction:
    if len(figures) + abs(place) < _SHORT:
        return Fraction(int(figures) * 10**place) if place >= 0 else Fraction(int(figures), 10**-place)
    value = gmpy2.mpq(gmpy2.mpz(figures.lstrip("+"))) * gmpy2.mpq(10) ** place
    return reduced_fraction(int(value.numerator), int(value.denominator))


def write_exact(value: Fraction) -> str:
    """A rational as a formula: a decimal where one is exact, else a quotient.

    >>> [write_exact(Fraction(text)) for text in ("3/25", "-1/3", "1e-30", "60000")]
    ['0.12', '-1/3', '1e-30', '60000']
    """
    numerator, denominator = gmpy2.mpz(value.numerator), gmpy2.mpz(value.denominator)
    rest, twos = gmpy2.remove(denominator, 2)
    rest, fives = gmpy2.remove(rest, 5)
    if rest != 1:
        return f"{numerator}/{denominator}"
    if numerator == 0:
        return "0"
    places = max(twos, fives)
    figures, zeros = gmpy2.remove(numerator * gmpy2.mpz(10) ** places // denominator, 10)
    number = Decimal(f"{figures}e{zeros - places}")
    return format(number, "f" if number.adjusted() >= -7 and zeros <= 15 else "e").replace("e+", "e")
