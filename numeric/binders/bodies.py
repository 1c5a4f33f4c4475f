"""A binder's body as a function of its variable, with values for all other names."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property, reduce
from typing import Protocol

from flint import acb, fmpq

from pacverify.formulas.calls import requirements, written_out
from pacverify.formulas.functions import FUNCTIONS
from pacverify.formulas.tree import (
    Binary,
    Binder,
    Call,
    Constant,
    Expr,
    Name,
    Negate,
    children,
    depth,
    free_names,
)
from pacverify.numeric.binders.curves import OPAQUE, Curve, X, constant
from pacverify.numeric.binders.work import spend
from pacverify.numeric.certified.intervals import Value, as_ball, infinite, sign
from pacverify.numeric.certified.precision import current_bits

_MAX_DEPTH = 100
_MAX_UNROLLED = 200  # terms of a sum inside the body


class Runnable(Protocol):
    @property
    def length(self) -> int: ...

    def run(self, inputs: Mapping[str, Value], bits: int) -> Value: ...


Compiler = Callable[[Expr], Runnable]


class Body:
    def __init__(self, binder: Binder, values: Mapping[str, Value], compiler: Compiler) -> None:
        self._binder, self._values, self._compiler = binder, values, compiler
        self._program = compiler(binder.body)
        self.cost = self._program.length + 1

    def at(self, x: Value, *, paid: bool = False) -> Value:
        if not paid:
            spend(self.cost * (30 if self.curve.is_opaque else 3))
        return self._program.run({**self._values, self._binder.variable: x}, current_bits())

    @cached_property
    def curve(self) -> Curve:
        body = self._binder.body
        return self._translated(body, self._values) if depth(body) < _MAX_DEPTH else OPAQUE

    def _translated(self, node: Expr, values: Mapping[str, Value]) -> Curve:
        spend(10)
        if self._binder.variable not in free_names(node):
            return as_curve(self._compiler(node).run(values, current_bits()))
        if isinstance(node, Name):
            return X
        if isinstance(node, Binder):
            return self._unrolled(node, values)
        if isinstance(node, Call) and FUNCTIONS[node.function].name not in _OPERATIONS:
            return self._written_out(node, values)
        parts = [self._translated(part, values) for part in children(node)]
        if isinstance(node, Negate):
            return -parts[0]
        assert isinstance(node, Binary | Call)
        return _OPERATIONS[node.operator if isinstance(node, Binary) else FUNCTIONS[node.function].name](
            *parts
        )

    def _written_out(self, call: Call, values: Mapping[str, Value]) -> Curve:
        """A closed form holds inside its function's domain, which a term 0·log(margin) keeps in force."""
        if (formula := written_out(call)) is None:
            return OPAQUE
        curve = self._translated(formula, values)
        for left, relation, right in (
            () if FUNCTIONS[call.function].name == "factorial" else requirements(call)
        ):
            margin = Binary("-", *((right, left) if "<" in relation else (left, right)))
            if self._binder.variable not in free_names(margin):
                side = sign(self._compiler(margin).run(values, current_bits()))
                if not ((side == 1 and relation != "=") or (side == 0 and relation in ("=", "<=", ">="))):
                    return OPAQUE
            elif right not in (Constant("oo"), Negate(Constant("oo"))):
                curve = curve + self._translated(margin, values).then("log") * 0
        return curve

    def _unrolled(self, inner: Binder, values: Mapping[str, Value]) -> Curve:
        if inner.kind not in ("sum", "prod"):
            return OPAQUE
        first, last = (self._translated(end, values).number for end in inner.arguments)
        fixed = all(self._binder.variable not in free_names(end) for end in inner.arguments)
        if not (fixed and _is_whole(first) and _is_whole(last) and 0 <= last - first < _MAX_UNROLLED):
            return OPAQUE
        indices = range(int(first.p), int(last.p) + 1)
        terms = (self._translated(inner.body, {**values, inner.variable: fmpq(k)}) for k in indices)
        return reduce(Curve.__add__ if inner.kind == "sum" else Curve.__mul__, terms)


def as_curve(value: Value) -> Curve:
    return OPAQUE if infinite(value) else constant(value if isinstance(value, fmpq) else acb(as_ball(value)))


def _is_whole(number: object) -> bool:
    return isinstance(number, fmpq) and number.q == 1


def _raised(base: Curve, exponent: Curve) -> Curve:
    if exponent.operation == "constant" and isinstance(exponent.number, fmpq):
        return base**exponent.number
    if base.operation == "constant" and acb(base.number).real < 0:
        return exponent.then("alternate") * _raised(-base, exponent)
    return (exponent * base.then("log")).then("exp")


def _kl(q: Curve, p: Curve) -> Curve:
    inside = (p.then("log") + (-p + 1).then("log")) * 0
    if q.operation == "constant" and isinstance(q.number, fmpq) and q.number in (0, 1):
        return inside - (p if q.number else -p + 1).then("log")
    return q * (q.then("log") - p.then("log")) + (-q + 1) * ((-q + 1).then("log") - (-p + 1).then("log"))


def _least(*parts: Curve) -> Curve:
    return reduce(lambda x, y: x.then("min", y), parts)


_OPERATIONS: dict[str, Callable[..., Curve]] = {
    "+": Curve.__add__,
    "-": Curve.__sub__,
    "*": Curve.__mul__,
    "/": Curve.__truediv__,
    "^": _raised,
    "exp": lambda x: x.then("exp"),
    "log": lambda x: x.then("log"),
    "erf": lambda x: x.then("erf"),
    "gamma": lambda x: x.then("gamma"),
    "binomial": lambda n, k: (n + 1).then("gamma") / (k + 1).then("gamma") / (n - k + 1).then("gamma"),
    "sqrt": lambda x: x ** fmpq(1, 2),
    "abs": lambda x: -_least(x, -x),
    "min": _least,
    "max": lambda *parts: -_least(*(-part for part in parts)),
    "kl": _kl,
}
