"""Correctly rounded values: raise the precision until the rounding is decided, up to a limit."""

from __future__ import annotations

import decimal
import math
import numbers
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from pacverify.core.errors import FormulaError, InputError, LimitError, quoting, shorten
from pacverify.core.limits import MAX_DIGITS, MAX_EXPONENT
from pacverify.core.printed import Printed
from pacverify.formulas.names import canonical
from pacverify.formulas.plain import parse_formula
from pacverify.numeric.arguments import plain
from pacverify.numeric.certified.intervals import Input, UnsureError, Value
from pacverify.numeric.certified.program import Program
from pacverify.numeric.certified.rounding import (
    ROUNDINGS,
    MagnitudeError,
    Rounding,
    decimal_bounds,
    round_value,
)

EXTRA_DIGITS = 4_000  # how far past the digits asked for the precision may be raised
MAX_WORK = 200_000_000  # digits times operations
_BITS_PER_DIGIT = math.log2(10)
_SPARE_DIGITS = 5  # `low` and `high` have this many more digits than the rounded value
_TYPESET = 80  # characters of a value in a notebook
_INFINITIES = {
    sign + word: float(sign + "inf") for sign in ("", "+", "-") for word in ("oo", "inf", "infinity", "∞")
}

Real = Any  # str, int, float, Fraction, Decimal, an mpmath number or a tensor of one number


@dataclass(frozen=True, repr=False)
class Enclosure:
    """A certified value: low ≤ the true value ≤ high.

    `value`, which `str()` gives, is the true value correctly rounded. If `settled` is false, the precision
    limit did not decide the rounding: `value` is then still on the safe side for "up" and "down".
    """

    value: Decimal
    low: Decimal
    high: Decimal
    settled: bool

    def __str__(self) -> str:
        return str(self.value).replace("E", "e")

    def __float__(self) -> float:
        """The nearest float, which may lie on either side of the true value."""
        return float(self.value)

    def __repr__(self) -> str:
        return f"<Enclosure {self}{'' if self.settled else ', not settled'}>"

    def _repr_latex_(self) -> str:
        figures, _, exponent = str(self).replace("Infinity", r"\infty").partition("e")
        figures = figures if len(figures) <= _TYPESET else figures[:_TYPESET] + r"\ldots"
        power = exponent and rf" \times 10^{{{int(exponent)}}}"
        return f"${figures}{power}" + ("$" if self.settled else r" \text{ (not settled)}$")


def check_request(digits: int, rounding: str) -> None:
    if (
        isinstance(digits, bool)
        or not isinstance(digits, int | numbers.Integral)
        or not 1 <= digits <= MAX_DIGITS
    ):
        raise InputError(f"digits must be a whole number from 1 to {MAX_DIGITS:,}, but is {digits!r}")
    if rounding not in ROUNDINGS:
        raise InputError(f"rounding must be nearest, up or down, but is {rounding!r}")


def precisions(digits: int) -> Iterator[int]:
    """The working precisions to try, in bits. An exact tie never decides, so they end."""
    needed, limit = int(digits * _BITS_PER_DIGIT), int(EXTRA_DIGITS * _BITS_PER_DIGIT)
    extra = 32
    while extra < limit:
        yield needed + extra
        extra = max(4 * extra, needed)
    yield needed + limit


def settle(
    program: Program,
    inputs: Mapping[str, Input] | None = None,
    digits: int = 50,
    rounding: Rounding = "nearest",
) -> Enclosure:
    """A program's value, correctly rounded. If it may be undefined, the enclosure is the whole line."""
    check_request(digits, rounding)
    if digits * program.length > MAX_WORK:
        raise LimitError(f"digits times operations may be at most {MAX_WORK:,}; ask for fewer digits")
    try:
        return settle_all(lambda bits: [program.run(inputs, bits)], digits, rounding)[0]
    except UnsureError:
        low, high = Decimal("-Infinity"), Decimal("Infinity")
        return Enclosure({"up": high, "down": low}.get(rounding, Decimal("NaN")), low, high, False)


def settle_all(compute: Callable[[int], Sequence[Value]], digits: int, rounding: Rounding) -> list[Enclosure]:
    """Round the values that `compute(bits)` gives. Raises UnsureError if no precision gave any."""
    results: list[Enclosure] = []
    doubt: FormulaError = UnsureError("no precision was tried")
    for bits in precisions(digits):
        try:
            results = [_enclosure(value, int(digits), rounding) for value in compute(bits)]
        except (UnsureError, MagnitudeError) as error:  # a wide interval can reach out of range
            doubt = error
            continue
        except LimitError:
            if not results:
                raise
            break  # a kernel's own limit on precision: keep the last enclosure
        if all(result.settled for result in results):
            break
    if not results:
        raise doubt
    return results


@lru_cache(maxsize=16)
def _context(digits: int, rounding: Rounding) -> decimal.Context:
    mode = {"nearest": decimal.ROUND_HALF_EVEN, "up": decimal.ROUND_CEILING, "down": decimal.ROUND_FLOOR}
    return decimal.Context(digits, mode[rounding], decimal.MIN_EMIN, decimal.MAX_EMAX, clamp=0, traps=[])


def _enclosure(value: Value, digits: int, rounding: Rounding) -> Enclosure:
    low, high = decimal_bounds(value, digits + _SPARE_DIGITS)
    # The outward bounds nearly always decide the rounding, and are much quicker to round again.
    first, last = map(_context(digits, rounding).plus, (low, high))
    if first != last:
        first, last = round_value(value, digits, rounding)
    if first == last or rounding == "down":
        return Enclosure(first, low, high, first == last)
    if rounding == "up":
        return Enclosure(last, low, high, False)
    # At a tie, prefer the even digit, as for an exact one.
    even = first if first.as_tuple().digits[-1] % 2 == 0 else last
    return Enclosure(Decimal(0) if low <= 0 <= high else even, low, high, False)


def read_number(number: Real, name: str) -> Fraction | float:
    """An input as an exact fraction or an infinity. A float stands for its exact binary value."""
    if isinstance(number, str | Decimal):
        return _read_text(str(number).strip(), name)
    if hasattr(number, "detach") or isinstance(number, np.ndarray):
        held = np.asarray(plain(number))
        number = held.item() if held.size == 1 else number
    if isinstance(number, numbers.Rational) and not isinstance(number, bool):
        return (
            number
            if isinstance(number, Fraction)
            else Fraction(int(number.numerator), int(number.denominator))
        )
    if isinstance(number, numbers.Real) and not isinstance(number, bool) and number == number:
        if abs(number) == math.inf:
            return float(number)
        if hasattr(number, "_mpf_"):
            negative, mantissa, exponent, _ = number._mpf_
            if abs(exponent) > 8 * MAX_EXPONENT:
                raise InputError(f"{name}: the exponent is past the limit of ±{MAX_EXPONENT:,}")
            return (-1 if negative else 1) * int(mantissa) * Fraction(2) ** int(exponent)
        if hasattr(number, "as_integer_ratio"):
            return Fraction(*map(int, number.as_integer_ratio()))
    raise InputError(f"{name} must be a real number, but is {shorten(repr(number))}")


def _read_text(text: str, name: str) -> Fraction | float:
    if text.lower() in _INFINITIES:
        return _INFINITIES[text.lower()]
    numerator, slash, denominator = text.replace("−", "-").partition("/")
    try:
        value = Printed.read(numerator.strip()).value
        return value / Printed.read(denominator.strip()).value if slash else value
    except LimitError as error:
        raise InputError(f"{name}: {error}") from None
    except (FormulaError, ZeroDivisionError):
        raise InputError(f"{name} must be a real number, but is {shorten(text)!r}") from None


@lru_cache(maxsize=64)
def _compiled(formula: str) -> Program:
    return Program(parse_formula(formula))


def evaluate(
    formula: str,
    values: Mapping[str, Real] | None = None,
    *,
    digits: int = 50,
    rounding: Rounding = "nearest",
) -> Enclosure:
    """The certified value of a formula.

    >>> print(evaluate("log(1 + exp(-x))", {"x": 100}, digits=10))
    3.720075976e-44
    """
    if not isinstance(formula, str):
        raise InputError(f"the formula must be text, but is {shorten(repr(formula))}")
    with quoting(formula):
        return settle(_compiled(formula), read_values(values or {}), digits, rounding)


def read_values(values: Mapping[str, Real]) -> dict[str, Fraction | float]:
    """Inputs by their canonical names."""
    inputs = {canonical(name): read_number(value, name) for name, value in values.items()}
    if len(inputs) < len(values):
        raise InputError("a variable is given twice, as a Greek letter and spelt out")
    if constants := sorted(inputs.keys() & {"e", "pi", "oo"}):
        raise InputError(f"{constants[0]} is a constant and cannot be given a value")
    return inputs
