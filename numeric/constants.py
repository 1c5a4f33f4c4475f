"""A value given in an option: a number, or a formula with no variable, such as 1/300 or 2^-10."""

import re
from contextlib import suppress
from fractions import Fraction

from pacverify.core.errors import FormulaError, InputError, shorten
from pacverify.formulas.plain import parse_formula
from pacverify.numeric.certified.enclosure import read_number
from pacverify.numeric.certified.intervals import bounds
from pacverify.numeric.certified.program import Program

_GROUPED = re.compile(r"(?<![\w.,])([1-9][0-9]{0,2})([.,])([0-9]{3})(?![\w.,])")
_COUNTS = re.compile(r"[nmN]|n_\w+|\w*samples")


def read_constant(text: str, name: str) -> Fraction | float:
    """The exact value, which is rational or infinite. `name` is for messages.

    >>> read_constant("0.05/3", "delta"), read_constant("6*10^4", "n")
    (Fraction(1, 60), Fraction(60000, 1))
    """
    low, high = enclose_constant(text, name)
    if low != high:
        raise InputError(
            f"{name} must be an exact fraction, and {shorten(text)!r} is not; give it as a decimal"
        )
    return low


def enclose_constant(text: str, name: str) -> tuple[Fraction | float, Fraction | float]:
    """Two ends that hold the value. They differ only if it is irrational, or not visibly rational."""
    with suppress(InputError):
        return (read_number(text, name),) * 2
    shown = repr(shorten(text))
    try:
        program = Program(parse_formula(text))
        if program.names:
            raise InputError(f"{name} must be a real number, but is {shown}")
        return bounds(program.run(bits=256))
    except FormulaError as error:
        cause = "write a decimal point, and no separator of thousands" if "," in text else error.cause
        raise InputError(f"{name} must be a real number, but is {shown}: {cause}") from None


def other_reading(text: str, name: str) -> str | None:
    """A warning for a value whose point may separate thousands, or whose comma may be a decimal mark.

    >>> other_reading("25.000", "n"), other_reading("5.144", "kl")
    ('n = 25.000 is read as 25; if 25000 is meant, write that.', None)
    """
    if not (found := _GROUPED.search(text)):
        return None
    whole, mark, rest = found.groups()
    decimal, count = f"{whole}.{rest}".rstrip("0").rstrip("."), bool(_COUNTS.fullmatch(name))
    if mark == "." and (count or rest == "000"):
        taken, other = decimal, whole + rest
    elif mark == "," and not count and "(" not in text:
        taken, other = whole + rest, decimal
    else:
        return None
    subject = f"{name} = {found[0]}" if found[0] == text.strip() else f"In {name}, {found[0]}"
    return f"{subject} is read as {taken}; if {other} is meant, write that."
