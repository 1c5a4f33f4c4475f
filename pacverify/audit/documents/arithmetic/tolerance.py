"""When a step holds.

The result, and each operand of three or more significant digits, may be off by one unit in its last place.
Shorter operands are exact, unless the document shows them being rounded. Integer arithmetic after `=` is
exact, and a bare power of ten after `≈` is an order of magnitude.
"""

from __future__ import annotations

from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from flint import fmpq

from pacverify.audit.documents.arithmetic.reading.quantities import Quantity, power_of_ten
from pacverify.audit.documents.arithmetic.values import Calculation, LogBase, order, widened
from pacverify.core.findings import Verdict
from pacverify.core.printed import Printed
from pacverify.formulas.tree import Expr, Name, Number
from pacverify.numeric.certified.intervals import Value, as_value, between, bounds

_HALF, _NONE, _ONE = Fraction(1, 2), Fraction(0), Fraction(1)
_FLOAT_DIGITS = 12  # a longer result is a float as a program printed it, and its last digits are noise
_VIOLATION = {"<": 1, "<=": 1, ">": -1, ">=": -1}


class NameValue(NamedTuple):
    """A name's value, and all that it may be given the rounding of its inputs."""

    point: Value
    wide: Value


def significant_digits(printed: Printed) -> int:
    """The zeros at the end of an integer only fill places."""
    return printed.digits - _filling_zeros(printed)


def _filling_zeros(printed: Printed) -> int:
    zeros = 0
    while (
        printed.place == 0 and zeros < min(printed.digits - 1, 100) and printed.value % 10 ** (zeros + 1) == 0
    ):
        zeros += 1
    return zeros


@dataclass(frozen=True)
class StepComparison:
    """Two sides and a relation, in one reading."""

    left: Quantity
    relation: str
    right: Quantity
    base: LogBase
    names: Mapping[str, NameValue]
    rounded: Container[Fraction]  # numbers that the document has shown to be rounded
    corrected: Mapping[Fraction, Value]  # numbers to replace, wherever they are an operand
    _compiled: dict[int, Calculation] = field(default_factory=dict, init=False, repr=False, compare=False)
    _points: dict[int, Value] = field(default_factory=dict, init=False, repr=False, compare=False)

    @property
    def is_flipped(self) -> bool:
        """Whether the result stands first, as in 0.693 ≈ ln 2."""
        return bool(self.left.printed and not self.right.printed)

    @property
    def given(self) -> Quantity:
        return self.right if self.is_flipped else self.left

    @property
    def result(self) -> Quantity:
        return self.left if self.is_flipped else self.right

    def value(self, tree: Expr, units: Fraction = _NONE) -> Value:
        """The value of a part of either side, with each rounded operand off by up to `units`."""

        if not units and id(tree) in self._points:
            return self._points[id(tree)]

        def leaves(node: Number | Name) -> Value:
            if isinstance(node, Name):
                return self.names[node.name].wide if units else self.names[node.name].point
            value = self.corrected.get(node.value) if self.corrected else None
            value = as_value(node.value) if value is None else value
            return widened(value, self._radius(node, units)) if units else value

        if isinstance(tree, Number):
            return leaves(tree)
        if id(tree) not in self._compiled:
            self._compiled[id(tree)] = Calculation(tree, self.base)
        value = self._compiled[id(tree)].run(leaves)
        if not units:
            self._points[id(tree)] = value
        return value

    def _radius(self, number: Number, units: Fraction) -> Fraction:
        printed = number.printed
        if printed is None:
            return _NONE
        if significant_digits(printed) >= 3:
            return printed.unit * units
        is_worked_out = self.relation in "=~" and number not in self.given.numbers
        if printed.place < 0 and printed.digits and (is_worked_out or number.value in self.rounded):
            return printed.unit * _HALF
        return _NONE

    def grade(self) -> Verdict:
        """Consistent, negligible or wrong. Raises FormulaError if a side has no value."""
        given, result = self.value(self.given.tree), self.value(self.result.tree)
        if self.relation not in "=~":
            return self._grade_inequality(given, result)
        if order(given, result) == 0:
            return Verdict.CONSISTENT
        printed = self.result.printed
        if (
            self.relation == "="
            and self.left.is_whole
            and self.right.is_whole
            and _is_exact(given, result, printed)
        ):
            return Verdict.WRONG
        if printed and order(given, widened(result, printed.unit / 2)) == 0:
            return Verdict.CONSISTENT
        if self.relation == "~" and (power := power_of_ten(self.right.tree)) is not None:
            decade = between(Fraction(10) ** (power - 1), Fraction(10) ** (power + 1))
            return Verdict.WRONG if order(self.value(self.left.tree), decade) else Verdict.CONSISTENT
        for units, verdict in ((_HALF, Verdict.CONSISTENT), (_ONE, Verdict.NEGLIGIBLE)):
            reach = (
                widened(result, _result_radius(printed, units))
                if printed
                else self.value(self.right.tree, units)
            )
            if order(given, reach) == 0 or order(self.value(self.given.tree, units), reach) == 0:
                return verdict
        return Verdict.WRONG

    @property
    def is_vague(self) -> bool:
        """Whether a sum or an integral is enclosed so widely that a slip could agree with it."""
        printed = self.result.printed
        for side in (self.left, self.right):
            if side.has_binder:
                low, high = bounds(self.value(side.tree))
                if high - low > (
                    printed.unit / 10
                    if printed and printed.place
                    else (1 + (high if high > 0 else -low)) / 10**6
                ):
                    return True
        return False

    def _grade_inequality(self, given: Value, result: Value) -> Verdict:
        direction = order(result, given) if self.is_flipped else order(given, result)
        if self.relation == "!=":
            return Verdict.CONSISTENT if direction else Verdict.WRONG
        violation = _VIOLATION[self.relation]
        if direction != violation:
            return Verdict.CONSISTENT if direction or "=" in self.relation else Verdict.NEGLIGIBLE
        if order(self.value(self.left.tree, _ONE), self.value(self.right.tree, _ONE)) != violation:
            return Verdict.NEGLIGIBLE
        printed = self.result.printed
        is_rounding = printed and significant_digits(printed) > 1 and not self.given.printed
        if printed and is_rounding and order(given, widened(result, printed.unit * Fraction(99, 100))) == 0:
            return Verdict.NEGLIGIBLE
        return Verdict.WRONG


def _is_exact(given: Value, result: Value, printed: Printed | None) -> bool:
    """Whether integers gave a rational that needed no rounding to be written as the result is."""
    return isinstance(given, fmpq) and isinstance(result, fmpq) and (not printed or given.q == 1)


def _result_radius(printed: Printed, units: Fraction) -> Fraction:
    if zeros := _filling_zeros(printed):
        # 4,600 may be rounded to hundreds, up or down; but 4,700 is not such a rounding of 4,600.
        return Fraction(10**zeros * units - (units == 1))
    return printed.unit * units * Fraction(10) ** max(0, printed.digits - _FLOAT_DIGITS)
