"""The plain spelling of binders: a body, then a variable, then where it ranges."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from pacverify.core.errors import FormulaError, Span
from pacverify.formulas.tree import Binder, BinderKind, Expr, Name, Number


class Mark(NamedTuple):
    """A quoted last argument: the side of a limit, or the brackets of an interval."""

    text: str
    span: Span


class _Form(NamedTuple):
    kind: BinderKind
    counts: tuple[int, ...]  # of the arguments after the variable
    usage: str
    marks: tuple[str, ...] = ()


_ENDS = ("()", "[)", "(]", "[]")
_ON_INTEGERS: tuple[BinderKind, ...] = ("sum", "prod", "forall", "exists")
_ON_INTERVALS: tuple[BinderKind, ...] = ("sup", "inf", "maximum", "minimum")
FORMS: dict[str, _Form] = {
    "diff": _Form("diff", (0, 1, 2), "diff(f, x) or diff(f, x, order)"),
    "limit": _Form("limit", (1,), 'limit(f, x, a) or limit(f, x, a, "+")', ("+", "-")),
    "integral": _Form("integral", (1, 2), "integral(f, x, a, b)"),
    **{kind: _Form(kind, (1, 2), f"{kind}(f, i, a, b)") for kind in _ON_INTEGERS},
    **{
        kind: _Form(kind, (1, 2), f'{kind}(f, x, a, b) or {kind}(f, x, a, b, "[)")', _ENDS)
        for kind in _ON_INTERVALS
    },
}


def derivative(body: Expr, name: Name, order: Expr | None = None, span: Span | None = None) -> Binder:
    return Binder("diff", (name.name,), body, (order or Number(Fraction(1)), name), span=span)


def without_marks(arguments: Sequence[Expr | Mark]) -> tuple[Expr, ...]:
    for part in arguments:
        if isinstance(part, Mark):
            raise FormulaError('a side, "+" or "-", is the fourth argument of limit', part.span)
    return tuple(part for part in arguments if not isinstance(part, Mark))


def read_binder(name: str, arguments: Sequence[Expr | Mark], span: Span) -> Binder:
    form, last = FORMS[name], arguments[-1]
    mark = last.text if isinstance(last, Mark) and last.text in form.marks else ""
    parts = without_marks(arguments[: -1 if mark else None])
    if name == "limit" and len(parts) == 4:
        raise FormulaError('a side, "+" or "-", is the fourth argument of limit', parts[3].span)
    if len(parts) - 2 not in form.counts or (mark in _ENDS and len(parts) != 4):
        raise FormulaError(f"{name} does not take {len(arguments)} argument(s): write {form.usage}", span)
    body, variable, *rest = parts
    if not isinstance(variable, Name):
        raise FormulaError(f"the second argument of {name} must be a variable", variable.span)
    if name == "diff" and len(rest) < 2:
        return derivative(body, variable, rest[0] if rest else None, span)
    return Binder(form.kind, (variable.name,), body, tuple(rest), "" if mark == "()" else mark, span=span)


def written_arguments(binder: Binder, texts: Sequence[str]) -> list[str]:
    """What follows the body between the brackets, given the texts of the binder's arguments."""
    names = ", ".join(binder.variables)
    rest = [*texts, *[f'"{binder.mark}"'] * bool(binder.mark)]
    if binder.kind == "diff" and texts[1] == names:
        rest = rest[: texts[0] != "1"]
    return [f"({names})" if binder.variables[1:] else names, *rest]
