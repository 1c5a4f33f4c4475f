"""Catoni's bound holds for a λ fixed in advance. A λ that is optimal for its own row was hardly that."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from pacverify.audit.tables.check.reach import ValueRange, enclose
from pacverify.audit.tables.read.case import PrintedBound
from pacverify.audit.tables.read.model import Model, expanded
from pacverify.core.errors import FormulaError
from pacverify.formulas.tree import Binary, Call, Expr, Name, Number, walk

WARNING = (
    "λ is the optimal temperature for this row's own inputs, and the formula shows no cost for choosing it: "
    "the arithmetic matches, but the theorem does not cover a λ chosen from the data"
)
_CLOSE = Fraction(1, 100)  # so that a round λ, such as 1, is not taken for λ* = 1.3 rounded
_BITS = 80


class _Choice(NamedTuple):
    temperature: Model
    best: Model


def is_tuned(case: PrintedBound) -> bool:
    try:
        return any(_agree(choice, case) for choice in _free_choices(case.model))
    except FormulaError:
        return False  # λ* is infinite or undefined here


@lru_cache(maxsize=1024)
def _free_choices(model: Model) -> list[_Choice]:
    calls = [n for n in walk(expanded(model.formula)) if isinstance(n, Call) and n.function == "catoni_bound"]
    return [
        _Choice(Model(call.arguments[2]), Model(Call("optimal_temperature", call.arguments[:2])))
        for call in calls
        if not _pays_for_selection(call.arguments[1])
    ]


def _pays_for_selection(complexity: Expr) -> bool:
    """Whether it holds a logarithm other than log(1/δ), log δ and the log 2 of bits."""
    for node in walk(complexity):
        if isinstance(node, Call) and node.function in ("log", "ln"):
            inner = node.arguments[0]
            if isinstance(inner, Binary) and inner.operator == "/" and inner.left == Number(Fraction(1)):
                inner = inner.right
            small = isinstance(inner, Number) and (inner.value < 1 or inner.value == 2)
            if not (small or inner == Name("delta")):
                return True
    return False


def _agree(choice: _Choice, case: PrintedBound) -> bool:
    used = _narrowed(enclose(choice.temperature, case.box, _BITS), choice.temperature, case)
    formula = choice.temperature.formula
    number = case.readings[formula.name].number if isinstance(formula, Name) else None
    number = formula.printed if isinstance(formula, Number) else number
    slack = min(number.unit / 2, number.value * _CLOSE) if number else 0
    try:
        best = enclose(choice.best, case.box, _BITS)
    except FormulaError:
        best = 0, float("inf")
    low, high = _narrowed(best, choice.best, case)
    return low - slack <= used[1] and used[0] <= high + slack


def _narrowed(values: ValueRange, model: Model, case: PrintedBound) -> ValueRange:
    """Inputs with few digits leave a wide range, in which many a fixed λ would lie: use their centre."""
    if values[1] <= values[0] * (1 + 5 * _CLOSE):
        return values
    return enclose(model, {name: (cell.centre,) * 2 for name, cell in case.readings.items()}, _BITS)
