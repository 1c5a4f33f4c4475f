"""Numbers as a table holds them: exact decimals and infinities, and the text for each."""

import decimal
import math
import re
from decimal import Decimal
from functools import lru_cache

from pacverify.core.errors import InputError, shorten
from pacverify.core.limits import MAX_DIGITS, MAX_EXPONENT

_DECIMAL = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[+-]?[0-9]{1,17})?")
_HEXADECIMAL = re.compile(r"[+-]?0x[0-9a-f]{1,14}(?:\.[0-9a-f]{0,14})?p[+-]?[0-9]{1,4}")
_INFINITY = re.compile(r"[+-]?(?:oo|inf|infinity|∞)")


@lru_cache(maxsize=64)
def context(digits: int, rounding: str = decimal.ROUND_HALF_EVEN) -> decimal.Context:
    """Decimal arithmetic that does not depend on the caller's settings."""
    return decimal.Context(digits, rounding, decimal.MIN_EMIN, decimal.MAX_EMAX, clamp=0, traps=[])


EXACT = context(decimal.MAX_PREC)


def read_value(text: str) -> Decimal:
    """A decimal with its trailing zeros, a hexadecimal float or an infinity."""
    plain = text.strip().lower().replace("−", "-")
    if _DECIMAL.fullmatch(plain):
        if len(plain) > MAX_DIGITS + 40:
            raise InputError(f"a number may have at most {MAX_DIGITS:,} digits")
        return Decimal(plain)
    if _INFINITY.fullmatch(plain):
        return Decimal("-Infinity" if plain[0] == "-" else "Infinity")
    if _HEXADECIMAL.fullmatch(plain):
        try:
            return Decimal.from_float(float.fromhex(plain))
        except OverflowError:
            pass
    raise InputError(f"{shorten(text.strip(), 40)!r} is not a decimal number" if plain else "it is empty")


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
    return EXACT.to_sci_string(number).replace("E", "e")


def write_double(number: float) -> str:
    """The shortest decimal that reads back as this float."""
    return repr(number) if math.isfinite(number) else str(Decimal.from_float(number))


def significant_digits(number: Decimal) -> int:
    return len(number.as_tuple().digits) if number and number.is_finite() else 0
