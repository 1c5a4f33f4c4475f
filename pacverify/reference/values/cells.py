"""What a table is made from, and the certified value of one cell."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple

from pacverify.bounds import CATALOGUE
from pacverify.core.errors import FormulaError, InputError, shorten
from pacverify.formulas.plain import parse_formula
from pacverify.formulas.tree import Call
from pacverify.numeric.certified.enclosure import precisions, read_number, settle
from pacverify.numeric.certified.intervals import Input, UnsureError, Value, as_value, ends, infinite
from pacverify.numeric.certified.program import Program
from pacverify.numeric.certified.rounding import Rounding, decimal_bounds
from pacverify.reference.values.doubles import as_fraction, round_double
from pacverify.reference.values.numerals import EXACT, context, significant_digits, write_double, write_value
from pacverify.symbolic.resolving import read_formula

DOUBLE_DIGITS = 17
SCREENING_BITS = 96
UNSETTLED = "unsettled"
BoundSide = Literal["upper", "lower"]
RowInputs = tuple[str, ...]  # one row's inputs, as they are written

_DECIMAL_MODES = {"nearest": ROUND_HALF_EVEN, "up": ROUND_CEILING, "down": ROUND_FLOOR}
_NEAR_ZERO = -1000  # the power of ten that bounds a hidden zero


@dataclass(frozen=True)
class NamedFormula:
    """A named formula. It is kept as text, which any executor can send, however deep the tree."""

    name: str
    formula: str  # as the table records it
    computed: str  # the same, with its derivatives and limits worked out

    @property
    def program(self) -> Program:
        return _compiled(self.computed)

    @property
    def side(self) -> BoundSide | None:
        """If the formula is one of the catalogue's bounds, the side on which it is safe."""
        root = parse_formula(self.formula)
        return (
            CATALOGUE[root.function].side if isinstance(root, Call) and root.function in CATALOGUE else None
        )

    def program_at(self, inputs: Mapping[str, Value]) -> Program:
        """`computed` holds for finite parameters. Where one is infinite, the limit is taken anew."""
        if self.computed != self.formula and any(map(infinite, inputs.values())):
            ends = tuple(
                (name, side * math.inf) for name, value in inputs.items() if (side := infinite(value))
            )
            return _compiled_at(self.formula, ends)
        return self.program


@lru_cache(maxsize=256)
def _compiled(formula: str) -> Program:
    return Program(parse_formula(formula))


@lru_cache(maxsize=256)
def _compiled_at(formula: str, infinities: tuple[tuple[str, float], ...]) -> Program:
    return Program(read_formula(formula, dict(infinities)))


@lru_cache(maxsize=4096)
def _input(text: str, double: bool) -> Value:
    return as_value(float(text) if double else read_number(text, "a point"))


class RoundedValue(NamedTuple):
    """A rounded value. Unless it is settled, the right rounding is anything from `least` to `most`."""

    text: str
    note: str
    least: Decimal
    most: Decimal

    @property
    def settled(self) -> bool:
        return not self.note.startswith(UNSETTLED)


@dataclass(frozen=True)
class Recipe:
    """How a row's values follow from its inputs. With `digits` None, inputs and values are float64."""

    inputs: tuple[str, ...]
    columns: tuple[NamedFormula, ...]
    digits: int | None
    rounding: Rounding

    def read(self, point: RowInputs) -> dict[str, Value]:
        return {
            name: _input(text, self.digits is None) for name, text in zip(self.inputs, point, strict=True)
        }

    def cells(self, point: RowInputs) -> list[RoundedValue]:
        inputs, cells = self.read(point), []
        for column in self.columns:
            with self.naming(column, point):
                cells.append(self.cell(column, inputs))
        return cells

    def cell(self, column: NamedFormula, inputs: Mapping[str, Value]) -> RoundedValue:
        if self.digits is None:
            return _double_cell(column.program_at(inputs), inputs, self.rounding)
        return _decimal_cell(column.program_at(inputs), inputs, self.digits, self.rounding)

    def screen(self, column: NamedFormula, inputs: Mapping[str, Value]) -> None:
        """Raise unless the formula is certainly defined. It starts at a low precision, which is cheap."""
        program = column.program_at(inputs)
        try:
            program.run(inputs, SCREENING_BITS)
        except UnsureError:
            next(refined(program, inputs, self.digits or DOUBLE_DIGITS))

    def describe(self, point: Sequence[str]) -> str:
        return ", ".join(
            f"{name} = {shorten(text, 30)}" for name, text in zip(self.inputs, point, strict=True)
        )

    @contextmanager
    def naming(self, column: NamedFormula, point: RowInputs) -> Iterator[None]:
        """Add the point to an error in a formula."""
        try:
            yield
        except FormulaError as error:
            error.source = error.source or column.computed
            raise InputError(f"at {self.describe(point)}: {error}" if point else str(error)) from None


def refined(program: Program, inputs: Mapping[str, Input], digits: int) -> Iterator[tuple[int, Value]]:
    """Ever tighter values, each with its precision in bits. Raises if no precision gives one."""
    doubt: UnsureError | None = None
    found = False
    for bits in precisions(digits):
        try:
            value = program.run(inputs, bits)
        except UnsureError as error:
            doubt = error
        except FormulaError:
            if not found:
                raise
            return  # a function's own limit on precision
        else:
            found = True
            yield bits, value
    if doubt and not found:
        raise UnsureError(f"no precision shows that the formula is defined: {doubt.cause}", doubt.span)


def _decimal_cell(
    program: Program, inputs: Mapping[str, Input], digits: int, rounding: Rounding
) -> RoundedValue:
    found = settle(program, inputs, digits, rounding)
    value, low, high = found.value, found.low, found.high
    if found.settled:
        note = ""
        if low == high:
            halfway = rounding == "nearest" and _is_halfway(low, digits)
            note = "exact" if low == value else "tie" if halfway else ""
        return RoundedValue(write_value(value), note, value, value)
    if not low.is_finite():
        next(refined(program, inputs, digits))  # raises, with the step that is in doubt
    if low <= 0 <= high:
        low, high = _around_zero(low, high)
        value = {"up": high, "down": low}.get(rounding, Decimal(0))
    rounded = context(digits, _DECIMAL_MODES[rounding])
    least, most = rounded.plus(low), rounded.plus(high)
    return RoundedValue(
        write_value(value), _unsettled(low, high, rounded.next_plus(least) >= most), least, most
    )


def _is_halfway(number: Decimal, digits: int) -> bool:
    number = EXACT.normalize(number)
    return significant_digits(number) == digits + 1 and number.as_tuple().digits[-1] == 5


def _around_zero(low: Decimal, high: Decimal) -> tuple[Decimal, Decimal]:
    """Round ends for an enclosure of 0. Its own are rounding noise, which may differ between machines."""
    power = max(_NEAR_ZERO, *(end.adjusted() + 1 for end in (low, high) if end))
    return Decimal(f"-1e{power}") if low else low, Decimal(f"1e{power}") if high else high


def _unsettled(low: Decimal, high: Decimal, neighbours: bool) -> str:
    if neighbours and not low <= 0 <= high:
        return f"{UNSETTLED}: on a rounding boundary or too close to one to tell"
    low, high = context(6, ROUND_FLOOR).plus(low), context(6, ROUND_CEILING).plus(high)
    return f"{UNSETTLED}: between {write_value(low)} and {write_value(high)}"


def _double_cell(program: Program, inputs: Mapping[str, Input], rounding: Rounding) -> RoundedValue:
    for _, value in refined(program, inputs, DOUBLE_DIGITS):
        if side := infinite(value):
            return _double(side * math.inf, "exact")
        low, high = map(as_fraction, ends(value))
        first, last = round_double(low, rounding), round_double(high, rounding)
        # Around 0 the ends may agree as -0.0 and 0.0, and then the sign is still open.
        if first.hex() == last.hex():
            return _double(first, _double_note(low, high, first, rounding))
    least, most = decimal_bounds(value, DOUBLE_DIGITS)
    chosen = {"up": last, "down": first}.get(rounding, 0.0)
    if low <= 0 <= high:
        least, most = _around_zero(least, most)
    elif rounding == "nearest":
        chosen = round_double(_midpoint(first, last), rounding)
    note = _unsettled(least, most, math.nextafter(first, math.inf) >= last)
    return RoundedValue(write_double(chosen), note, Decimal.from_float(first), Decimal.from_float(last))


def _midpoint(first: float, last: float) -> Fraction:
    """The point between two floats. Infinity stands where the next float would be, at 2^1024."""
    low, high = (Fraction(max(-(2**1024), min(end, 2**1024))) for end in (first, last))
    return (low + high) / 2


def _double_note(low: Fraction, high: Fraction, rounded: float, rounding: Rounding) -> str:
    if math.isinf(rounded):
        return "overflow"
    if low == high == rounded:
        return "exact"
    if not rounded and not low <= 0 <= high:
        return "underflow"
    if low == high and rounding == "nearest":
        return "tie" * (low == _midpoint(round_double(low, "down"), round_double(low, "up")))
    return ""


def _double(number: float, note: str) -> RoundedValue:
    exact = Decimal.from_float(number)
    return RoundedValue(write_double(number), note, exact, exact)
