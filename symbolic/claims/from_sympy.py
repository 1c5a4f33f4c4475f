"""SymPy relations as claims. They are read node by node, and SymPy is asked to evaluate nothing."""

from __future__ import annotations

import re
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy

from pacverify.core.errors import InputError, shorten
from pacverify.formulas.binders import derivative
from pacverify.formulas.names import NAME_PATTERN, canonical
from pacverify.formulas.tree import (
    Binary,
    Binder,
    BinderKind,
    Call,
    Chain,
    Constant,
    Expr,
    Name,
    Negate,
    Number,
    Operator,
)
from pacverify.formulas.unparse import unparse
from pacverify.symbolic.claims.statement import Claim

_CONSTANTS: dict[Any, Expr] = {
    sympy.pi: Constant("pi"),
    sympy.E: Constant("e"),
    sympy.oo: Constant("oo"),
    -sympy.oo: Negate(Constant("oo")),
}
_FUNCTIONS = {
    **{getattr(sympy, name): name for name in ("exp", "log", "sinh", "cosh", "tanh", "asinh", "atanh")},
    **{getattr(sympy, name): name for name in ("floor", "factorial", "binomial", "gamma", "erf")},
    **{sympy.Abs: "abs", sympy.Min: "min", sympy.Max: "max", sympy.ceiling: "ceil"},
}
_RANGED: dict[Any, BinderKind] = {sympy.Sum: "sum", sympy.Product: "prod", sympy.Integral: "integral"}
# A symbol's own assumptions become the claim's, since SymPy has already used them. The first one counts.
_SIGNS = {
    "zero": "=",
    "positive": ">",
    "negative": "<",
    "nonnegative": ">=",
    "nonpositive": "<=",
    "nonzero": "!=",
}


def as_claim(claim: Any, assume: tuple[Any, ...], define: tuple[Any, ...]) -> Claim:
    """The claim in the plain language. Parts that are text stay as they are."""
    reader = _Reader()
    try:
        text = reader.text(claim)
        parts = [p for given in assume for p in (given.args if isinstance(given, sympy.And) else [given])]
        assumptions, definitions = tuple(map(reader.text, parts)), tuple(map(reader.text, define))
    except RecursionError:
        raise InputError("the SymPy expression is nested too deeply") from None
    return Claim(text, assumptions + reader.assumptions(), definitions)


def _is_counted(symbol: Any) -> bool:
    """Whether it ranges over all the integers of an interval."""
    known = symbol.assumptions0
    return bool(known.get("integer")) and not any(
        map(known.get, ("zero", "even", "odd", "prime", "composite"))
    )


class _Reader:
    def __init__(self) -> None:
        self._symbols: dict[str, Any] = {}

    def assumptions(self) -> tuple[str, ...]:
        signs = {
            name: next((sign for key, sign in _SIGNS.items() if symbol.assumptions0.get(key)), None)
            for name, symbol in self._symbols.items()
        }
        whole = [f"{name} in Z" for name, symbol in self._symbols.items() if _is_counted(symbol)]
        return (*(f"{name} {sign} 0" for name, sign in signs.items() if sign), *whole)

    def text(self, given: Any) -> str:
        if isinstance(given, str):
            return given
        if isinstance(given, bool | sympy.logic.boolalg.BooleanAtom):
            raise InputError(
                f"this relation was evaluated to {given} before it was passed: write it as text, "
                "or with evaluate=False, as in sympy.Eq(left, right, evaluate=False)"
            )
        if not isinstance(given, sympy.Rel):
            raise InputError(
                f"expected text or a SymPy relation such as Eq or <=, not {type(given).__name__}"
            )
        relation: Any = "=" if given.rel_op == "==" else given.rel_op
        return unparse(Chain((self._tree(given.lhs), self._tree(given.rhs)), (relation,)))

    def _name(self, symbol: Any) -> Name:
        name = canonical(symbol.name.removeprefix("\\"))
        if not re.fullmatch(NAME_PATTERN, name) or name in ("e", "pi", "oo"):
            raise InputError(f"the symbol {shorten(symbol.name)!r} cannot be a variable's name: rename it")
        if self._symbols.setdefault(name, symbol) != symbol:
            raise InputError(f"two different SymPy symbols are both named {name}")
        known = symbol.assumptions0
        is_sparse = any(known.get(key) for key in ("rational", "irrational", "algebraic", "noninteger"))
        if known.get("real") is False or (is_sparse and not (known.get("zero") or _is_counted(symbol))):
            raise InputError(
                f"the symbol {name} must range over the reals, the integers or an interval of them"
            )
        return Name(name)

    def _joined(self, operator: Operator, parts: Any) -> Expr:
        return reduce(lambda left, right: Binary(operator, left, right), map(self._tree, parts))

    def _tree(self, node: Any) -> Expr:
        if node.is_Symbol:
            return self._name(node)
        if node.is_Rational or node.is_Float:
            exact = sympy.Rational(node)
            return Number(Fraction(int(exact.p), int(exact.q)))
        if node in _CONSTANTS:
            return _CONSTANTS[node]
        if node.is_Add or node.is_Mul or node.is_Pow:
            return self._joined("+" if node.is_Add else "*" if node.is_Mul else "^", node.args)
        if node.func in _FUNCTIONS:
            return Call(_FUNCTIONS[node.func], tuple(map(self._tree, node.args)))
        if isinstance(node, sympy.core.function.AppliedUndef) and re.fullmatch(NAME_PATTERN, node.name):
            return Call(node.name, tuple(map(self._tree, node.args)))
        if isinstance(node, sympy.Derivative):
            result = self._tree(node.expr)
            for symbol, order in node.variable_count:
                result = derivative(result, self._name(symbol), self._tree(order))
            return result
        if node.func in _RANGED and all(len(limits) == 3 for limits in node.limits):
            result = self._tree(node.function)
            for symbol, *ends in node.limits:
                result = Binder(
                    _RANGED[node.func], (self._name(symbol).name,), result, tuple(map(self._tree, ends))
                )
            return result
        if isinstance(node, sympy.Limit):
            body, symbol, point, direction = node.args
            sided = point.is_finite is not False and str(direction) != "+-"
            name, side = self._name(symbol).name, str(direction) * sided
            return Binder("limit", (name,), self._tree(body), (self._tree(point),), side)
        raise InputError(f"SymPy's {type(node).__name__} is not part of the formula language")
