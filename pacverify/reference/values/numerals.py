"""Numbers as a table holds them: exact decimals and infinities, and the text for each."""

import decimal
import math
from decimal import Decimal
from functools import lru_cache

from pacverify.core.errors import InputError, shorten
from pacverify.core.limits import MAX_EXPONENT
from pacverify.core.tables.cells import DecimalMark, read_printed


@lru_cache(maxsize=64)
def context(digits: int, rounding: str = decimal.ROUND_HALF_EVEN) -> decimal.Context:
    """Decimal arithmetic that does not depend on the caller's settings."""
    return decimal.Context(
        digits, rounding, decimal.MIN_EMIN, decimal.MAX_EMAX, clamp=0, traps=[], capitals=0
    )


EXACT = context(decimal.MAX_PREC)


def read_value(text: str, mark: DecimalMark | None = ".", percent: bool = False) -> Decimal:
    """One number, with its trailing zeros."""
    found = read_printed(text, mark, percent)
    if found.mean:
        raise InputError(f"{shorten(text, 40)!r} is not a number: it has a deviation beside it")
    return found.number


def read_numeral(text: str) -> Decimal:
    """An input. It becomes an exact fraction, so its exponent is limited."""
    number = read_value(text)
    if abs(number.adjusted()) > MAX_EXPONENT:
        raise InputError(f"the exponent of {shorten(text, 40)} is past the limit of ±{MAX_EXPONENT:,}")
    return number


def write_numeral(number: Decimal) -> str:
    """An input in its one spelling, however it was typed.

    >>> [write_numeral(Decimal(text)) for text in ("0.10", "6e4", "-0.0", "10e-13", "inf")]
    ['0.1', '60000', '0', '1e-12', 'Infinity']
    """
    if not number or not number.is_finite():
        return str(number) if number else "0"
    return format(EXACT.normalize(number), "f" if -7 < number.adjusted() < 21 else "e").replace("e+", "e")


def write_value(number: Decimal) -> str:
    """A result, with all its digits."""
    return EXACT.to_sci_string(number)


def write_double(number: float) -> str:
    """The shortest decimal that reads back as this float."""
    return repr(number) if math.isfinite(number) else str(Decimal.from_float(number))


def significant_digits(number: Decimal) -> int:
    return len(number.as_tuple().digits) if number and number.is_finite() else 0
