"""Matching formulas, and solving for a part. These only suggest: whatever is used is proved afterwards."""

from __future__ import annotations

import itertools
import math
import operator
import zlib
from collections.abc import Iterator, Mapping, Set
from typing import Any

from pacverify.formulas.tree import (
    Binary,
    Call,
    Constant,
    Expr,
    Name,
    Negate,
    Number,
    Operator,
    children,
    fold,
    free_names,
    substitute,
    walk,
)

Match = dict[str, Expr]
_OPERATIONS: dict[str, Any] = {
    **dict(zip("+-*/^", (operator.add, operator.sub, operator.mul, operator.truediv, math.pow), strict=True)),
    "exp": math.exp,
}
_INVERSES: dict[Operator, Operator] = {"+": "-", "-": "+", "*": "/", "/": "*"}
_MAX_PARTS = 12  # of a formula, that are tried as a variable's value


def fingerprint(formula: Expr, salt: str = "") -> float:
    """The value at a fixed arbitrary point, with arbitrary functions in place of all but exp."""

    def combine(node: Expr, parts: list[float]) -> float:
        if isinstance(node, Number):
            return float(node.value)
        if isinstance(node, Negate):
            return -parts[0]
        if node == Constant("e"):
            return math.e
        name = node.operator if isinstance(node, Binary) else getattr(node, "function", None)
        if name in _OPERATIONS:
            return float(_OPERATIONS[name](*parts))
        key = f"{salt}{name or getattr(node, 'name', '')}{[round(part, 9) for part in parts]}"
        return 0.1 + 0.3 * zlib.crc32(key.encode()) / 2**32

    try:
        return fold(formula, combine)
    except (ArithmeticError, ValueError):
        return math.nan


def seem_equal(first: Expr, second: Expr) -> bool:
    return math.isclose(fingerprint(first), fingerprint(second), rel_tol=1e-9)


def isolated(side: Expr, part: Expr, other: Expr) -> Expr | None:
    """What the part is if side = other, where it stands once in the side and only under + - * /."""
    while side != part:
        if isinstance(side, Negate):
            side, other = side.operand, Negate(other)
        elif isinstance(side, Binary) and side.operator != "^":
            side, other = _undone(side, part in walk(side.left), other)
        else:
            return None
    return None if part in walk(other) else other


def _undone(node: Binary, for_left: bool, other: Expr) -> tuple[Expr, Expr]:
    """One operand, and what it is if the node equals `other`."""
    if for_left:
        return node.left, Binary(_INVERSES[node.operator], other, node.right)
    if node.operator in "+*":
        return node.right, Binary(_INVERSES[node.operator], other, node.left)
    return node.right, Binary(node.operator, node.left, other)


def matches(pattern: Expr, formula: Expr, variables: Set[str], known: Match) -> Iterator[Match]:
    """Values for the pattern's variables that seem to make it the formula. Its top must match as written."""
    if isinstance(pattern, Binary) and pattern.operator != "^":
        yield from filter(None, [_as_written(pattern, formula, variables, known)])
    elif _same_top(pattern, formula):
        found = [known]
        for own, theirs in zip(children(pattern), children(formula), strict=True):
            found = [
                more for each in found for more in itertools.islice(_equal(own, theirs, variables, each), 2)
            ]
        yield from found


def _same_top(pattern: Expr, formula: Expr) -> bool:
    if isinstance(pattern, Call) and isinstance(formula, Call):
        return pattern.function == formula.function and len(pattern.arguments) == len(formula.arguments)
    if isinstance(pattern, Binary) and isinstance(formula, Binary):
        return pattern.operator == formula.operator
    return isinstance(pattern, Negate) and isinstance(formula, Negate)


def _as_written(pattern: Expr, formula: Expr, variables: Set[str], known: Mapping[str, Expr]) -> Match | None:
    found, pairs = dict(known), [(pattern, formula)]
    while pairs:
        own, theirs = pairs.pop()
        if isinstance(own, Name) and own.name in variables:
            if found.setdefault(own.name, theirs) != theirs:
                return None
        elif _same_top(own, theirs):
            pairs += zip(children(own), children(theirs), strict=True)
        elif own != theirs:
            return None
    return found


def _equal(pattern: Expr, formula: Expr, variables: Set[str], known: Match) -> Iterator[Match]:
    if (found := _as_written(pattern, formula, variables, known)) is not None:
        yield found
        return
    missing = [name for name in free_names(pattern) if name in variables and name not in known]
    if len(missing) == 1:
        hole = Name("#hole")
        if value := isolated(substitute(pattern, {**known, missing[0]: hole}), hole, formula):
            yield {**known, missing[0]: value}
            return
    if len(missing) <= 2:
        parts = list(dict.fromkeys(node for node in walk(formula) if free_names(node)))[-_MAX_PARTS:]
        for values in itertools.permutations(parts, len(missing)):
            trial = {**known, **dict(zip(missing, values, strict=True))}
            if seem_equal(substitute(pattern, trial), formula):
                yield trial
