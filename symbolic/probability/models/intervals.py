"""Integrals, optima and infinite sums in a finite model, by the evaluator for known functions."""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import reduce

from flint import fmpq

from pacverify.formulas.random_terms import ABOUT_LAWS, COMPARISONS
from pacverify.formulas.tree import (
    Binary,
    Binder,
    Call,
    Constant,
    Expr,
    Name,
    Negate,
    Number,
    Unknown,
    children,
    fold,
    free_names,
    walk,
    with_children,
)
from pacverify.numeric.binders.work import allowance
from pacverify.numeric.certified import arithmetic
from pacverify.numeric.certified.intervals import ZERO, UndefinedError, UnsureError, Value, infinite
from pacverify.numeric.certified.program import Program
from pacverify.symbolic.probability.models.evaluation import Env, Evaluator

_BITS, _WORK, _STEPS = 64, 50_000, 400


def _literal(value: Value, inputs: dict[str, Value]) -> Expr:
    if isinstance(value, fmpq):
        return Number(Fraction(int(value.p), int(value.q)))
    if side := infinite(value):
        return Constant("oo") if side > 0 else Negate(Constant("oo"))
    inputs[name := f"‹{len(inputs)}›"] = value
    return Name(name)


def _grounded(
    evaluator: Evaluator, node: Expr, env: Env, moving: frozenset[str], inputs: dict[str, Value]
) -> Expr:
    """The formula as a known function of the moving variables, with its means written out."""
    if moving.isdisjoint(free_names(node)):
        return _literal(evaluator.number(node, env), inputs)
    if (
        isinstance(node, Binder)
        and node.kind == "E"
        and moving.isdisjoint((*node.variables, *free_names(node.arguments[0])))
    ):
        terms = evaluator.under(
            node, env, lambda inside: _grounded(evaluator, node.body, inside, moving, inputs)
        )
        products: list[Expr] = [Binary("*", _literal(mass, inputs), value) for mass, value in terms]
        return reduce(lambda a, b: Binary("+", a, b), products)
    if isinstance(node, Unknown) or (isinstance(node, Binder) and len(node.arguments) != 2):
        raise UnsureError("an unknown function is looked at on a whole interval")
    inside = moving.union(node.variables) if isinstance(node, Binder) else moving
    try:
        parts = [
            _grounded(evaluator, p, env, moving if k else inside, inputs)
            for k, p in enumerate(children(node))
        ]
    except UndefinedError:
        if isinstance(node, Call) and node.function in ("and", "or"):
            raise UnsureError("a part of an event may not be looked at") from None
        raise
    return with_children(node, parts)


def _degree(node: Expr, parts: list[int]) -> int:
    """In the one variable that is left; 2 stands for anything that is not linear."""
    if isinstance(node, Binary) and (node.operator in "+-*" or (node.operator == "/" and not parts[1])):
        return sum(parts) if node.operator == "*" else max(parts)
    return parts[0] if isinstance(node, Negate) else 2 * any(parts) or int(isinstance(node, Name))


def _vanishes(node: Expr, parts: list[bool | None]) -> bool | None:
    """Whether a polynomial is plainly 0. None for any other formula, which may be undefined."""
    if isinstance(node, Number | Name):
        return node == Number(Fraction(0))
    if None in parts or not (isinstance(node, Binary) and node.operator in "+-*"):
        return None
    return any(parts) if node.operator == "*" else all(parts)


def _run(evaluator: Evaluator, formula: Expr, inputs: Mapping[str, Value]) -> Value:
    if any(isinstance(node, Call) and node.function in ABOUT_LAWS for node in walk(formula)):
        raise UnsureError("an event depends on a real variable")
    evaluator.budget.spend(_STEPS)
    with allowance(_WORK):
        if infinite(value := Program(formula).run(inputs, _BITS)):
            raise UnsureError("a value is infinite")
    return value


def on_interval(evaluator: Evaluator, binder: Binder, env: Env) -> Value:
    if len(binder.arguments) != 2:
        raise UnsureError("this range has no finite model")
    inputs: dict[str, Value] = {}
    body = _grounded(evaluator, binder.body, env, frozenset(binder.variables), inputs)
    ends = [evaluator.number(end, env) for end in binder.arguments]
    events = [node for node in walk(body) if isinstance(node, Call) and node.function in COMPARISONS]
    if binder.kind in ("diff", "limit"):
        raise UnsureError("a derivative or a limit has no value here")
    if events and binder.kind == "integral":
        return _in_pieces(evaluator, replace(binder, body=body), ends, events, inputs)
    return _run(
        evaluator, replace(binder, body=body, arguments=tuple(_literal(e, inputs) for e in ends)), inputs
    )


def _in_pieces(
    evaluator: Evaluator, binder: Binder, ends: list[Value], events: list[Call], inputs: dict[str, Value]
) -> Value:
    """Between the points at which a linear comparison turns, every indicator is constant."""
    name, turns = binder.variable, set[fmpq]()
    for event in events:
        gap = Binary("-", *event.arguments)
        if fold(gap, _degree) > 1 or free_names(gap) != [name]:
            raise UnsureError("an event is not linear in the variable of an integral")
        first, second = (evaluator.number(gap, {name: fmpq(x)}) for x in (0, 1))
        if not (isinstance(first, fmpq) and isinstance(second, fmpq)):
            raise UnsureError("an event turns at a point that is not exact")
        turns |= {first / (first - second)} if first != second else set()
    if not all(
        isinstance(end, fmpq) or infinite(end) == side for end, side in zip(ends, (-1, 1), strict=True)
    ):
        raise UnsureError("an end of an integral is not exact")
    low, high = (end if isinstance(end, fmpq) else None for end in ends)
    if low is not None and high is not None and low >= high:
        raise UnsureError("the ends of an integral are not in order")
    cuts = [x for x in sorted(turns) if (low is None or x > low) and (high is None or x < high)]
    pieces = (
        _piece(evaluator, binder, a, b, inputs) for a, b in itertools.pairwise([ends[0], *cuts, ends[1]])
    )
    return reduce(arithmetic.add, pieces)


def _piece(evaluator: Evaluator, binder: Binder, low: Value, high: Value, inputs: dict[str, Value]) -> Value:
    exact = [end for end in (low, high) if isinstance(end, fmpq)]
    middle = sum(exact, ZERO) / 2 if len(exact) != 1 else exact[0] + infinite(low) + infinite(high)

    def settled(node: Expr, parts: list[Expr]) -> Expr:
        if isinstance(node, Call) and node.function == "indicator":
            return _literal(evaluator.number(node, {binder.variable: middle}), inputs)
        return with_children(node, parts)

    body = fold(binder.body, settled)
    if fold(body, _vanishes):
        return ZERO
    if binder.variable not in free_names(body):
        height = evaluator.number(body, inputs)
        if height == ZERO or len(exact) == 2:
            return ZERO if height == ZERO else arithmetic.multiply(height, exact[1] - exact[0])
    ends = (_literal(low, inputs), _literal(high, inputs))
    return _run(evaluator, replace(binder, body=body, arguments=ends), inputs)
