"""Formulas, names and comments as Coq reads them.

A *plain* formula has only numbers, names, π, the four operations, powers with a natural number as the
exponent, and the calls in `CALLS`.
"""

from __future__ import annotations

import re
from decimal import Decimal
from fractions import Fraction

from pacverify.formulas.tree import Binary, Call, Constant, Expr, Link, Name, Negate, Number, fold

CALLS = {"exp": "exp", "log": "ln", "sqrt": "sqrt", "abs": "Rabs", "min": "Rmin", "max": "Rmax"}
CALLS |= {"kl": "kl", "power": "power"}

_GREEK = (
    "alpha|beta|gamma|delta|epsilon|eps|zeta|eta|theta|kappa|lambda|lam|mu|nu|rho|sigma|tau|phi|psi|omega"
)
# No keyword, and no name that a script uses, looks like this or ends in an underscore.
_FREE_NAME = re.compile(rf"(?!R$)([A-Za-z]|{_GREEK})(_?[0-9]+|_[a-z])?")
_ASCII_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_MAX_PLACES = 30  # of a decimal; a longer one is written as a fraction
# Coq's own levels: the lower binds the tighter.
_ATOM, _CALL, _POWER, _MINUS, _PRODUCT, _SUM = 0, 10, 30, 35, 40, 50


class NotExported(Exception):
    """The reason why there is no Coq proof."""


def own_name(stem: str, count: int) -> Name:
    """A variable that no claim can hold."""
    return Name(f"\0{stem}'{count or ''}")


def identifier(name: str) -> str:
    """Different names stay different, and none hides a word of Coq or of the library.

    >>> [identifier(name) for name in ("lambda", "x_1", "exp", "x'")]
    ['lambda', 'x_1', 'exp_', "v'78'27_"]
    """
    if re.fullmatch(r"\0[a-z]'[0-9]*", name):
        return name[1:]
    if _FREE_NAME.fullmatch(name):
        return name
    return (name if _ASCII_NAME.fullmatch(name) else "v" + "".join(f"'{ord(c):x}" for c in name)) + "_"


def comment(text: str) -> str:
    """A comment that the text can neither end nor leave open.

    >>> print(comment('a *) Qed. "(*'))
    (* a * ) Qed. ''( * *)
    """
    line = " ".join(text.split()).encode("unicode_escape").decode().replace("\\\\", "\\")
    return "(* " + line.replace('"', "''").replace("(*", "( *").replace("*)", "* )") + " *)"


def numeral(value: Fraction | int) -> Expr:
    """A whole number, or a quotient of two."""
    top = Number(Fraction(value.numerator))
    return top if value.denominator == 1 else Binary("/", top, Number(Fraction(value.denominator)))


def decimal(value: Fraction) -> Expr:
    """A decimal where one is short and exact."""
    return Number(value) if 10**_MAX_PLACES % value.denominator == 0 else numeral(value)


def code(formula: Expr) -> str:
    """A plain formula.

    >>> from pacverify.formulas.plain import parse_formula
    >>> code(parse_formula("-2^2 - log(x*(1 - y))/0.25"))
    '- (2 ^ 2) - ln (x * (1 - y)) / 0.25'
    """
    return fold(formula, _write)[0]


def argument(formula: Expr) -> str:
    return _within(fold(formula, _write), _ATOM)


def function_code(variable: Name, body: Expr | str) -> str:
    return f"(fun {code(variable)} : R => {body if isinstance(body, str) else code(body)})"


def link_code(link: Link) -> str:
    return f"{code(link.left)} {'<>' if link.relation == '!=' else link.relation} {code(link.right)}"


def _within(part: tuple[str, int], level: int) -> str:
    return part[0] if part[1] <= level else f"({part[0]})"


def _write(node: Expr, parts: list[tuple[str, int]]) -> tuple[str, int]:
    match node:
        case Number(value):
            return _digits(value), _SUM if value < 0 else _ATOM
        case Name(name):
            return identifier(name), _ATOM
        case Constant("pi"):
            return "PI", _ATOM
        case Negate():  # before a digit, the sign would be read as part of the number
            operand = _within(parts[0], _POWER)
            return (f"- ({operand})" if operand[0].isdigit() else f"- {operand}"), _MINUS
        case Binary("^"):
            return f"{_within(parts[0], _ATOM)} ^ {parts[1][0]}", _POWER
        case Binary(operator):
            level = _SUM if operator in "+-" else _PRODUCT
            right = _within(parts[1], _POWER if parts[1][1] == _MINUS else level - 1)
            return f"{_within(parts[0], level)} {operator} {right}", level
        case Call(function) if function in CALLS:
            return " ".join([CALLS[function], *(_within(part, _ATOM) for part in parts)]), _CALL
    raise NotExported("a formula has no counterpart in Coq")


def _digits(value: Fraction) -> str:
    places = next(k for k in range(_MAX_PLACES + 1) if 10**k % value.denominator == 0)
    digits = str(Decimal(int(abs(value) * 10**places))).zfill(places + 1)
    return "-" * (value < 0) + (f"{digits[:-places]}.{digits[-places:]}" if places else digits)
