"""Reasons why a step that fails may still be no slip. Any one of them makes it unchecked."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from fractions import Fraction

from pacverify.audit.documents.arithmetic.excuses.wording import Wording, base_of, is_convertible
from pacverify.audit.documents.arithmetic.reading.chains import WrittenStep
from pacverify.audit.documents.arithmetic.reading.quantities import Quantity, power_of_ten
from pacverify.audit.documents.arithmetic.reading.scope import NameScope
from pacverify.audit.documents.arithmetic.reading.shorthand import CURRENCY
from pacverify.audit.documents.arithmetic.slips import is_rounding, pairs
from pacverify.audit.documents.arithmetic.tolerance import StepComparison, significant_digits
from pacverify.audit.documents.arithmetic.values import order, widened
from pacverify.core.findings import Verdict
from pacverify.core.printed import Printed
from pacverify.formulas.latex.readings import Ambiguity
from pacverify.formulas.tree import Binary, Call, Constant, Expr, Negate, Number, walk
from pacverify.numeric.certified.intervals import Value, as_value, between

_RANGE_OR_DATE = re.compile(r"[0-9.]+%?[-–−][0-9.]+%?|[0-9]+([-/])[0-9]+\1[0-9]+")
_SCORE_OR_SIZE = re.compile(r"[0-9]+(?:/| ?x ?)[0-9]+")
_NUMBERED = re.compile(r"[0-9.]+ [-–] ")  # Step 1 - …
_SURCHARGE = re.compile(r"[0-9.,]+\s*[-−+]\s*[0-9.]+\s*\\?%")
_OF_SHARES = frozenset({"log", "log2", "log10", "ln", "sqrt"})
_PERCENT = Fraction(1, 100)
_PREFIXES = [Fraction(1000) ** power for power in (-4, -3, -2, -1, 1, 2, 3, 4)]
_UNCERTAIN = re.compile(r"([0-9]*\.[0-9]+) ?\(([0-9]{1,9})\)")
_MONEY = [_PERCENT, 1 / _PERCENT, *_PREFIXES]
_E_AS_TEN = re.compile(r"([0-9.]+) ?e\^\{?(-?[0-9]{1,2})\}?")
_ON_CONDITION = re.compile(r"\\(?:stackrel|overset|underset)\{[^{}]*(?:[<>]|\\[lg]e)[^{}]*\}\s*\{?\s*\Z")
_BINARY = re.compile(r"[01]{1,64}")
_LEADING_ZERO = re.compile(r"(?<![0-9.,}])0[0-9]")


def in_words(step: WrittenStep, comparison: StepComparison, wording: Wording) -> str:
    place, start = step.place, step.chain.sides[0].place.start
    if doubt := step.left.doubt or step.right.doubt or wording.excuse(place):
        return doubt
    if comparison.is_flipped and step.index > 1 and "\n" in wording.text[step.left.place.end : step.offset]:
        return "the row may carry on an earlier row, since the one above it is finished"
    if comparison.is_flipped and step.index == 1 and step.passage.bare and step.chain.sides[0].is_label:
        return "the number may be a setting, and not what the calculation gives"
    has_comma = Ambiguity.LIST in comparison.left.met | comparison.right.met
    if (step.is_last and step.chain.in_list) or (has_comma and not wording.has_decimal_commas):
        return "the comma may part the items of a list"
    if step.offset in step.passage.spoken and (
        comparison.left.printed or wording.spoken_doubt(start, step.offset, place.end, alone=step.is_first)
    ):
        return "the words may relate something other than these two numbers"
    sides = comparison.left, comparison.right
    solvable = step.relation not in "=~" or any(side.variables or side.called for side in sides)
    if step.is_first and step.is_last and wording.is_condition(place.start, solvable=solvable):
        return "it reads as a condition"
    if step.relation not in "=~" and wording.is_answered_no(step.chain.sides[-1].place.end):
        return "it is a test, and the text says that it fails"
    is_exact = step.relation == "=" and comparison.left.is_whole and comparison.right.is_whole
    if (step.relation == "~" and wording.is_rough(place)) or (is_exact and wording.is_hedged(place.end)):
        return "the text speaks of a rough approximation"
    if wording.speaks_of_unrounded(place) and _holds_if_rounded(comparison, comparison.given.numbers):
        return "the text says that its operands are rounded"
    if wording.speaks_of_floats(place) and _holds_with(
        comparison, lambda x: widened(as_value(x), abs(x) / 100)
    ):
        return "it may be what floating point gives"
    if _ON_CONDITION.search(wording.text, max(0, step.offset - 60), step.offset):
        return "a condition stands over the sign"
    if wording.text[step.offset - 1 : step.offset + 1] == "!=":
        return "!= may mean “differs from”"
    is_priced = CURRENCY.search(wording.text, max(0, place.start - 10), place.end + 10)
    if (
        is_priced
        and not CURRENCY.search(wording.text, max(0, start - 10), step.offset)
        and _is_rescaled(comparison, _MONEY)
    ):
        return "its sides may be in different units"
    if (
        wording.speaks_of_percent(place)
        and "%" not in step.right.text
        and _is_rescaled(comparison, [_PERCENT])
    ):
        return "the result may be in percent"
    return _in_bare_text(step, comparison, wording) if step.passage.bare and step.is_first else ""


def _in_bare_text(step: WrittenStep, comparison: StepComparison, wording: Wording) -> str:
    left, text, start = comparison.left, step.left.text, step.place.start
    elaborate = bool(left.functions or left.numbers[2:]) and not _NUMBERED.match(text)
    if not wording.starts_cleanly(start, elaborate=elaborate):
        return "the calculation may begin in the words before it"
    if left.functions and wording.before(start).rstrip().endswith(("-", "–")):
        return "the dash before it may be a minus"
    is_below = order(comparison.value(left.tree), comparison.value(comparison.right.tree)) < 0
    if _RANGE_OR_DATE.fullmatch(text) and step.right.text[0] not in "-−":
        if "/" in text or is_below or (left.is_whole and not comparison.right.is_whole):
            return "it may be a range or a date"
    elif _SCORE_OR_SIZE.fullmatch(text) and comparison.right.is_whole and wording.unit_after(step.place.end):
        return "it may be a score or a size, not a calculation"
    return ""


def in_units(step: WrittenStep, comparison: StepComparison, unit: str) -> str:
    given = comparison.given
    converts = {"2": "ln", "e": "log2"}.get(base_of(unit) or "") in given.functions and not given.numbers[1:]
    differs = step.left.unit.removesuffix("s") not in ("", unit.removesuffix("s"))
    has_prefix = step.right.unit and not base_of(unit) and _is_rescaled(comparison, _PREFIXES)
    unsure = converts or differs or has_prefix or is_convertible(unit)
    return "its sides may be in different units" if unsure else ""


def in_names(step: WrittenStep, comparison: StepComparison, scope: NameScope, wording: Wording) -> str:
    left, right = comparison.left, comparison.right
    if scope.name_of(step.left) or scope.name_of(step.right):
        return "it may give a variable its value"
    if doubt := scope.doubt(left.names | right.names, step.offset):
        return doubt
    if doubt := scope.function_doubt(left.called | right.called, step.offset):
        return doubt
    printed = comparison.result.printed
    if comparison.given.called and step.is_first and printed and printed.text in ("0", "1"):
        return "it may be a base case, or lie outside the formula's domain"
    if any(side.called and side.has_binder for side in (left, right)):
        return "the range may reach past the domain of the function's formula"
    if all(side.variables for side in (left, right)) or (
        step.relation not in "=~" and (left.variables or right.variables)
    ):
        return "it may be an equation to solve, or a condition"
    if Ambiguity.FUNCTION_VALUE in left.met | right.met:
        return "a name before a bracket may be a function"
    if Ambiguity.INDEX in left.met | right.met and (left.variables or right.variables):
        return "a raised number in brackets may be an index"
    if "pi" in left.names | right.names and wording.has_variable_pi:
        return "pi may be a variable here"
    is_measured = step.relation == "~" or (printed and significant_digits(printed) > 2)
    if not is_measured and (_has_loose_constant(left) or _has_loose_constant(right)):
        return "e or pi may be a variable here"
    return ""


def in_shape(step: WrittenStep, comparison: StepComparison) -> str:
    left, right = comparison.left, comparison.right
    if step.relation == "!=":
        return "its sides are too close to tell apart"
    if left.printed and right.printed and not _is_conversion(step, left.printed, right.printed):
        return "it relates two bare numbers, with no arithmetic"
    if step.relation == "~" and _is_loose(comparison):
        return "it is an approximation with no stated precision"
    if _runs_on(comparison):
        return "the right side starts with the left side's value, and goes on"
    if step.relation in "=~" and (_has_rounded_operands(comparison) or _rounds_each_part(comparison)):
        return "its operands seem to be rounded"
    if _is_nearly_right(comparison):
        return "it is right to six digits, and may come from a series or from single precision"
    texts = step.left.text, step.right.text
    if _SURCHARGE.fullmatch(step.left.text) and "%" not in step.right.text and left.numbers[0].value > 1:
        return "the percentage may be a share of the number before it"
    if left.is_whole and right.is_whole and _may_be_binary(comparison, " ".join(texts)):
        return "its numbers may be binary"
    for text, other in zip(texts, (right, left), strict=True):
        if measured := _UNCERTAIN.fullmatch(text):
            middle = Printed.read(measured[1])
            reach = widened(as_value(middle.value), middle.unit * int(measured[2]))
            if order(comparison.value(other.tree), reach) == 0:
                return "the brackets may hold an uncertainty"
        written = _E_AS_TEN.fullmatch(text)
        if written and other.printed and Fraction(f"{written[1]}e{written[2]}") == other.printed.value:
            return "e may stand for a power of ten"
    return ""


def _has_rounded_operands(comparison: StepComparison) -> bool:
    """Whether plain arithmetic was done on longer numbers than it prints, as in 0.94 − 0.69 = 0.247."""
    given, printed = comparison.given, comparison.result.printed
    short = [n.printed for n in given.numbers if n.printed and n.printed.place < 0 and n.printed.digits == 2]
    if given.functions:  # only shares, as 0.33 for a third: an exponent such as 0.35 is meant as it stands
        short = [number for number in short if 0 < number.value < 1 and number.value * 100 % 5]
    is_worked = given.numbers[1:] or given.functions
    if (
        not (printed and printed.digits > 2 and short and is_worked)
        or given.functions - _OF_SHARES
        or given.names
    ):
        return False
    if not _holds_if_rounded(comparison, short):
        return False
    is_sum = all(node.operator in "+-" for node in walk(given.tree) if isinstance(node, Binary))
    if is_sum and not given.functions:
        return all(printed.place < number.printed.place for number in given.numbers if number.printed)
    size, tree = abs(printed.value), given.tree
    if isinstance(tree, Binary) and tree.operator == "-" and isinstance(tree.left, Number):
        size = max(size, tree.left.value * (tree.left.value < 1))  # a gain is a small difference of entropies
    return order(comparison.value(tree), widened(as_value(printed.value), size / 100)) == 0


def _holds_if_rounded(comparison: StepComparison, numbers: Iterable[Number | Printed]) -> bool:
    return replace(comparison, rounded={number.value for number in numbers}).grade() is not Verdict.WRONG


def _holds_with(comparison: StepComparison, meaning: Callable[[Fraction], Value]) -> bool:
    """Whether the sides agree if each number stands for something else."""
    numbers = {number.value for number in (*comparison.left.numbers, *comparison.right.numbers)}
    return replace(comparison, corrected={x: meaning(x) for x in numbers}).grade() is Verdict.CONSISTENT


def _rounds_each_part(comparison: StepComparison) -> bool:
    """Whether the sides differ only in parts that are rounded, however coarsely: ln 1000 + ln 20 = 7 + 3."""
    return all(
        isinstance(result, Number) and result.printed and is_rounding(comparison.value(given), result.printed)
        for given, result in pairs(comparison.left.tree, comparison.right.tree)
    )


def _is_nearly_right(comparison: StepComparison) -> bool:
    printed = comparison.result.printed
    if comparison.relation != "~" or not printed or printed.place >= 0:
        return False
    near = widened(as_value(printed.value), abs(printed.value) / 500_000)
    return order(comparison.value(comparison.given.tree), near) == 0


def _is_rescaled(comparison: StepComparison, scales: list[Fraction]) -> bool:
    """Whether the sides differ by one of these factors, as in 0.5/1000 = 0.5 mA."""
    printed, value = comparison.result.printed, comparison.value(comparison.given.tree, Fraction(1))
    if printed is None:
        return False
    low, high = printed.value - printed.unit, printed.value + printed.unit
    return any(order(value, between(low * scale, high * scale)) == 0 for scale in scales)


def _may_be_binary(comparison: StepComparison, text: str) -> bool:
    if not all(
        _BINARY.fullmatch(str(n.printed)) for n in (*comparison.left.numbers, *comparison.right.numbers)
    ):
        return False
    return bool(_LEADING_ZERO.search(text)) or _holds_with(comparison, lambda x: as_value(int(str(x), 2)))


def _has_loose_constant(side: Quantity) -> bool:
    """Whether e or π stands anywhere but under an exponent or inside a function."""
    nodes = list(walk(side.tree))
    bases = sum(isinstance(n, Binary) and n.operator == "^" and n.left == Constant("e") for n in nodes)
    return not side.functions and sum(isinstance(node, Constant) for node in nodes) > bases


def _is_conversion(step: WrittenStep, left: Printed, right: Printed) -> bool:
    """Whether one number is the other rounded or rewritten, or a result is compared with a threshold."""
    if not step.is_first:
        is_result = step.chain.relations[step.index - 1][0] in "=~"
        return is_result if step.relation not in "=~" else left.place != 0 or "%" in right.text
    if step.relation not in "=~" or ("%" in left.text) == ("%" in right.text):
        return step.relation in "=~" and any(
            "10" in number.text and "^" in number.text for number in (left, right)
        )
    share = right if "%" in left.text else left
    return share.place < 0 and abs(share.value) < 1


def _is_loose(comparison: StepComparison) -> bool:
    """Whether ≈ joins two formulas, as in e^x ≈ 1 + x; or gives a figure in steps of five."""
    if comparison.is_flipped:  # 0.48 ≈ 1/2
        return True
    if printed := comparison.result.printed:
        step = printed.unit * 10 ** (printed.digits - significant_digits(printed))
        reach = widened(comparison.value(comparison.result.tree), step * Fraction(5, 2))
        by_fives = significant_digits(printed) == 2 and printed.value / step % 5 == 0
        return by_fives and order(comparison.value(comparison.given.tree), reach) == 0
    if power_of_ten(comparison.right.tree) is not None:
        return False
    parts = pairs(comparison.left.tree, comparison.right.tree)
    if parts and all(_drops_small_term(comparison, *part) for part in parts):
        return True
    if parts and all(_is_decimal(result, 2) for _, result in parts):
        return False
    if len(parts) == 1 and _is_far_off(comparison, *parts[0]):
        return False
    numbers = comparison.right.numbers
    return 2 * sum(_is_decimal(number, 3) for number in numbers) <= len(numbers)


def _drops_small_term(comparison: StepComparison, given: Expr, result: Expr) -> bool:
    """0.001 + 0.05 ≈ 0.05."""
    if not (isinstance(given, Binary) and given.operator in "+-" and isinstance(result, Number)):
        return False
    near = widened(as_value(result.value), abs(result.value) / 20)
    return result in (given.left, given.right) and order(comparison.value(given), near) == 0


def _is_far_off(comparison: StepComparison, given: Expr, result: Expr) -> bool:
    """Whether a part is worked out to a number that no rounding gives, as in e^(−0.24/0.06) ≈ e^(−7)."""
    number = result.operand if isinstance(result, Negate) else result
    if not (isinstance(given, Binary) and isinstance(number, Number) and (printed := number.printed)):
        return False
    if given.operator == "^" or (given.operator in "+-" and number in walk(given)):  # a term may be dropped
        return False
    unit = printed.unit * 10 ** (printed.digits - significant_digits(printed))
    return bool(
        order(comparison.value(given), widened(comparison.value(result), max(unit, abs(printed.value) / 10)))
    )


def _is_decimal(node: Expr, digits: int) -> bool:
    printed = node.printed if isinstance(node, Number) else None
    return printed is not None and printed.place < 0 and printed.digits >= digits


def _runs_on(comparison: StepComparison) -> bool:
    """2 + 3 = 5 × 2 = 10, or a result with a remark after it: 3/4 = 0.75 (75%)."""
    node = first = comparison.right.tree
    while isinstance(first, Binary) or (isinstance(first, Call) and first.function == "factorial"):
        first = first.left if isinstance(first, Binary) else first.arguments[0]
    if first is node or not (isinstance(first, Number) and first.printed) or comparison.left.printed:
        return False
    radius = first.printed.unit if first.printed.place and first.printed.digits > 1 else Fraction(0)
    return order(comparison.value(comparison.left.tree), widened(comparison.value(first), radius)) == 0
