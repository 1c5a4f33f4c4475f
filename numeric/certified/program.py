"""A formula compiled to a flat list of steps, to be run on points or boxes at any precision."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from pacverify.core.errors import FormulaError, Span
from pacverify.formulas.calls import check_calls, closed_form, conditions
from pacverify.formulas.functions import FUNCTIONS
from pacverify.formulas.tree import Binary, Binder, Call, Constant, Expr, Name, Negate, Number, fold, walk
from pacverify.numeric.binders.evaluation import lifted
from pacverify.numeric.certified import arithmetic
from pacverify.numeric.certified.intervals import Input, UnsureError, Value, as_value, cut
from pacverify.numeric.certified.kernels import KERNELS, SELF_CHECKING, check_domain, check_margin
from pacverify.numeric.certified.precision import working_precision

_FROM_ZERO = (0, math.inf)


class _Step(NamedTuple):
    target: int
    function: Callable[..., Value]
    operands: tuple[int, ...]
    span: Span | None
    closure: tuple[float, float] | None  # the closed domain of the first operand, for `clip`


class Program:
    """A formula, ready to run. A part that occurs twice is computed once.

    >>> from pacverify.formulas.plain import parse_formula
    >>> Program(parse_formula("sqrt(x)/2")).run({"x": 9})
    3/2
    """

    def __init__(self, formula: Expr) -> None:
        check_calls(formula)
        for node in walk(formula):
            calculus = isinstance(node, Binder) and node.kind in ("diff", "limit")
            if calculus or (isinstance(node, Call) and node.primes):
                what = node.kind if isinstance(node, Binder) else "a derivative"
                cause = f"{what} needs the symbolic layer: use it in the eval, table or prove command"
                raise FormulaError(cause, node.span)
        self.formula = formula
        self._slots: dict[Hashable, int] = {}
        self._numbers: dict[int, Value] = {}
        self._variables: dict[str, tuple[int, Span | None]] = {}
        self._steps: list[_Step] = []
        flat, self._binders = lifted(formula, Program)
        self._result = fold(flat, self._compile)
        self.names = tuple(self._variables)

    def __reduce__(self) -> tuple[type[Program], tuple[Expr]]:
        return Program, (self.formula,)

    @property
    def length(self) -> int:
        return len(self._steps)

    def run(self, inputs: Mapping[str, Input] | None = None, bits: int = 128, *, clip: bool = False) -> Value:
        """A value that holds the formula's value at every point of the inputs.

        Raises UndefinedError if it is undefined on all of them, and UnsureError if it may be on some.
        With `clip`, points past the closed end of a function's domain are left out instead.
        """
        slots = dict(self._numbers)
        for name, (slot, span) in self._variables.items():
            if inputs is None or name not in inputs:
                raise FormulaError(f"{name} has no value", span)
            slots[slot] = as_value(inputs[name])
        with working_precision(bits):
            for target, function, operands, span, closure in self._steps:
                try:
                    try:
                        slots[target] = function(*[slots[operand] for operand in operands])
                    except UnsureError:
                        if not (clip and closure):
                            raise
                        first, *rest = (slots[operand] for operand in operands)
                        slots[target] = function(cut(first, *closure), *rest)
                except FormulaError as error:
                    error.span = span
                    raise
        return slots[self._result]

    def _slot(self, key: Hashable) -> int:
        return self._slots.setdefault(key, len(self._slots))

    def _emit(
        self,
        label: Hashable,
        function: Callable[..., Value],
        operands: list[int],
        span: Span | None,
        closure: tuple[float, float] | None = None,
    ) -> int:
        key = (label, *operands)
        if key not in self._slots:
            self._steps.append(_Step(self._slot(key), function, tuple(operands), span, closure))
        return self._slots[key]

    def _compile(self, node: Expr, operands: list[int], span: Span | None = None) -> int:
        span = span or node.span
        if isinstance(node, Number):
            self._numbers[self._slot(node.value)] = as_value(node.value)
            return self._slot(node.value)
        if isinstance(node, Name):
            return self._variables.setdefault(node.name, (self._slot(node.name), span))[0]
        if isinstance(node, Constant):
            return self._emit(node.name, arithmetic.CONSTANTS[node.name], operands, span)
        if isinstance(node, Negate):
            return self._emit("negate", arithmetic.negate, operands, span)
        if isinstance(node, Binary):
            return self._emit(node.operator, arithmetic.OPERATORS[node.operator], operands, span)
        assert isinstance(node, Call)
        if node.function in self._binders:
            return self._emit(node.function, self._binders[node.function], operands, span)
        name = FUNCTIONS[node.function].name
        if name in SELF_CHECKING:
            return self._emit(
                name, SELF_CHECKING[name], operands, span, _FROM_ZERO if name == "sqrt" else None
            )
        return self._compile_entry(node, operands, span)

    def _compile_entry(self, call: Call, operands: list[int], span: Span | None) -> int:
        entry, checked = FUNCTIONS[call.function], {}
        for parameter, operand, argument in zip(entry.parameters, operands, call.arguments, strict=True):
            check, domain = partial(check_domain, entry, parameter), parameter.domain
            place = argument.span if span is call.span else span
            checked[parameter.name] = self._emit(domain, check, [operand], place, (domain.low, domain.high))

        def at_arguments(node: Expr, parts: list[int]) -> int:
            return checked[node.name] if isinstance(node, Name) else self._compile(node, parts, span)

        for text, (left, relation, right) in zip(entry.conditions, conditions(entry), strict=True):
            margin = fold(
                Binary("-", left, right) if ">" in relation else Binary("-", right, left), at_arguments
            )
            test = partial(check_margin, entry, text)
            self._emit(text, test, [margin, *checked.values()], span, _FROM_ZERO)
        if entry.name in KERNELS:
            return self._emit(entry.name, KERNELS[entry.name], list(checked.values()), span)
        body = closed_form(entry.name)
        assert body is not None
        return fold(body, at_arguments)


@cache
def program_of(name: str, count: int | None = None) -> Program:
    """A function of the registry, compiled. Its `names` stand for the arguments, in order.

    A variadic function needs the `count` of its arguments.
    """
    names = FUNCTIONS[name].names if count is None else [f"x{index}" for index in range(count)]
    return Program(Call(name, tuple(map(Name, names))))


def apply_function(name: str, values: Sequence[Input], bits: int = 128) -> Value:
    """The value of a function of the registry. Raises FormulaError for a wrong call, as a formula does."""
    program = program_of(name, len(values))
    return program.run(dict(zip(program.names, values, strict=True)), bits)
