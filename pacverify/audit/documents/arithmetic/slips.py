"""A wrong step in words: the part that differs, and its right value."""

from __future__ import annotations

import re
from decimal import Decimal
from fractions import Fraction

from flint import fmpq

from pacverify.audit.documents.arithmetic.tolerance import StepComparison, significant_digits
from pacverify.audit.documents.arithmetic.values import order, widened
from pacverify.core.errors import shorten
from pacverify.core.printed import Printed
from pacverify.formulas.tree import Binary, Call, Expr, Name, Negate, Number, children, fold, with_children
from pacverify.formulas.unparse import unparse
from pacverify.numeric.certified.intervals import Value
from pacverify.numeric.certified.rounding import round_value

_NUMBER_MARKUP = re.compile(r"\\times|\\cdot|\\[A-Za-z]+|\\[,;:! ]|[\\{}\s\u200b]")
_FAILED = {"<": "not below", "<=": "above", ">": "not above", ">=": "below"}
_PRETTY = [(re.compile(old), new) for old, new in (
    (r"sqrt\(([0-9.]+)\)(?!\^)", r"√\1"), (r"sqrt\(", "√("), (r"(?<=[0-9])\*√", "√"), (r"\*", "·"),
)]  # fmt: skip


def pairs(given: Expr, result: Expr) -> list[tuple[Expr, Expr]]:
    """The smallest parts in which two sides differ as written: in (1 − e⁻¹)/2 ≈ 0.63/2, the numerators."""
    found: list[tuple[Expr, Expr]] = []
    waiting = [(given, result)]
    for _ in range(200):
        if not waiting:
            return found
        left, right = waiting.pop()
        if not _same_operation(left, right):
            if children(left) or children(right) or left != right:
                found.append((left, right))
        else:
            waiting += reversed(list(zip(children(left), children(right), strict=True)))
    return [(given, result)]


def _same_operation(left: Expr, right: Expr) -> bool:
    if isinstance(left, Binary) and isinstance(right, Binary):
        return left.operator == right.operator
    if isinstance(left, Call) and isinstance(right, Call):
        return (left.function, len(left.arguments)) == (right.function, len(right.arguments))
    return type(left) is type(right) and bool(children(left))


def culprit(comparison: StepComparison) -> tuple[Expr, Expr]:
    """The one part that is worked out wrongly, with what it was turned into; else the two whole sides."""
    whole = comparison.given.tree, comparison.result.tree
    if comparison.relation not in "=~":
        return whole
    differing = [pair for pair in pairs(*whole) if _differs(comparison, *pair)]
    if len(differing) != 1:
        return whole
    given = differing[0][0]
    is_short = isinstance(given, Number) and not (given.printed and significant_digits(given.printed) > 2)
    return whole if is_short else differing[0]


def _differs(comparison: StepComparison, given: Expr, result: Expr) -> bool:
    return bool(order(comparison.value(given, Fraction(1)), comparison.value(result, Fraction(1))))


def difference(comparison: StepComparison, given: Expr, result: Expr) -> str:
    """In words: "2√100/0.05 is 400, not 200"."""
    relation = comparison.relation
    if relation in _FAILED:
        left, right = (_with_value(comparison, side.tree) for side in (comparison.left, comparison.right))
        return f"{left} is {_FAILED[relation]} {right}"
    value = figures(comparison.value(given), result)
    is_copy = isinstance(given, Number) and (given is not comparison.given.tree or value == written(given))
    if isinstance(result, Number) and is_copy:
        return f"{written(given)} is copied as {written(result)}"
    if isinstance(result.operand if isinstance(result, Negate) else result, Number):
        return f"{written(given)} is {value}, not {written(result)}"
    other = figures(comparison.value(result), result)
    return f"{written(given)} is {value}, but {written(result)} is {other}"


def _with_value(comparison: StepComparison, tree: Expr) -> str:
    text = written(tree)
    if isinstance(tree, Number) and tree.value not in comparison.corrected:
        return text
    return f"{text} (that is, {figures(comparison.value(tree), tree)})"


def written(tree: Expr) -> str:
    """A part of a side for a message, with its numbers as they are printed."""

    def combine(node: Expr, parts: list[Expr]) -> Expr:
        if isinstance(node, Number) and node.printed:
            text = number_text(node.printed)
            return Name(f"({text})" if node is not tree and ("×" in text or node.value < 0) else text)
        return with_children(node, parts)

    text = unparse(fold(tree, combine))
    for old, new in _PRETTY:
        text = old.sub(new, text)
    return shorten(re.sub(r"\(\((-[0-9.]+)\)\)", r"(\1)", text), 90)


def number_text(printed: Printed) -> str:
    return _NUMBER_MARKUP.sub(lambda m: "×" if m[0] in ("\\times", "\\cdot") else "", printed.text)


def figures(value: Value, like: Expr) -> str:
    """A value written as the number `like` is: to its last place, and in percent if it is."""
    printed = like.printed if isinstance(like, Number) else None
    size = round_value(value, 20, "nearest")[0].adjusted()
    digits = min(max(size - printed.place + 1, 3), 20) if printed else size + 1 if 5 < size < 15 else 6
    number = round_value(value, digits, "nearest")[0]
    is_percent = printed is not None and "%" in printed.text
    sign, numerals, exponent = number.as_tuple()
    number = Decimal((sign, numerals, int(exponent) + 2 * is_percent))
    text = format(number, "f" if -7 < size < digits else "e").replace("e+", "e")
    is_exact = (
        isinstance(value, fmpq)
        and -40 < size < 40
        and Fraction(number) / 100**is_percent == Fraction(int(value.p), int(value.q))
    )
    if is_exact and "." in text and "e" not in text:
        text = text.rstrip("0").removesuffix(".")
    return text + "%" * is_percent


def is_rounding(value: Value, printed: Printed) -> bool:
    """Whether a printed number is still right for this value."""
    return order(value, widened(fmpq(*printed.value.as_integer_ratio()), printed.unit / 2)) == 0


def reach(printed: Printed) -> int:
    """How many characters on a number can be recognised as the same quantity. A short one soon cannot."""
    digits = significant_digits(printed)
    return 5_000 if digits >= 4 else 1_500 if digits == 3 else 300 if digits == 2 else 0
