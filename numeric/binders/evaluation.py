"""A binder as one step of a program."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache

from pacverify.core.errors import FormulaError, LimitError
from pacverify.formulas.tree import Binder, Call, Expr, Name, fold, free_names, with_children
from pacverify.numeric.binders.bodies import Body, Compiler
from pacverify.numeric.binders.integrals import integral
from pacverify.numeric.binders.optima import optimum
from pacverify.numeric.binders.series import accumulated
from pacverify.numeric.binders.work import allowance
from pacverify.numeric.certified.intervals import Value, bounds
from pacverify.numeric.certified.precision import current_bits, working_precision

EVALUATED = ("sum", "prod", "integral", "sup", "inf", "maximum", "minimum")
MAX_NESTED = 8
_GUARD_BITS = 24
_ROUGH_BITS = 48  # for a body with no analytic form, which is only cut into pieces


def lifted(formula: Expr, compiler: Compiler) -> tuple[Expr, Mapping[str, Callable[..., Value]]]:
    """The formula with a call in place of each outermost binder, and the function for each such call.

    A call's arguments are the binder's ends, then the free names of its body.
    """
    functions: dict[str, Callable[..., Value]] = {}
    binders: dict[Binder, str] = {}
    compiler = cache(compiler)

    def combine(node: Expr, parts: list[tuple[Expr, int]]) -> tuple[Expr, int]:
        nested = max((count for _, count in parts), default=0)
        if not isinstance(node, Binder):
            return with_children(node, [part for part, _ in parts]), nested
        if node.kind not in EVALUATED or len(node.arguments) != 2:
            raise FormulaError(
                f"this {node.kind} has no numerical value: it needs a range with two ends", node.span
            )
        if nested >= MAX_NESTED:
            raise LimitError(
                f"sums, products, integrals and optima may be nested {MAX_NESTED} deep", node.span
            )
        names = [name for name in free_names(node.body) if name != node.variable]
        label = binders.setdefault(replace(node, arguments=()), f"#{len(binders)}")
        functions[label] = _function(node, names, compiler)
        arguments = [*(part for part, _ in parts[1:]), *(Name(name, span=node.span) for name in names)]
        return Call(label, tuple(arguments), span=node.span), nested + 1

    return fold(formula, combine)[0], functions


def _function(binder: Binder, names: list[str], compiler: Compiler) -> Callable[..., Value]:
    rough: dict[object, Value] = {}  # the last value that more precision would not improve

    def value(low: Value, high: Value, *others: Value) -> Value:
        with allowance(), working_precision(current_bits() + _GUARD_BITS):
            body = Body(binder, dict(zip(names, others, strict=True)), compiler)
            if binder.kind in ("sum", "prod"):
                return accumulated(body, low, high, product=binder.kind == "prod")
            if not body.curve.is_opaque:
                return _over_interval(binder, body, low, high)
            key = tuple(map(bounds, (low, high, *others)))
            if key not in rough:
                rough.clear()
                with working_precision(_ROUGH_BITS):
                    rough[key] = _over_interval(binder, body, low, high)
            return rough[key]

    return value


def _over_interval(binder: Binder, body: Body, low: Value, high: Value) -> Value:
    if binder.kind == "integral":
        return integral(body, low, high)
    direction = 1 if binder.kind in ("inf", "minimum") else -1
    return optimum(body, low, high, binder.mark, direction, attained=binder.kind not in ("inf", "sup"))
