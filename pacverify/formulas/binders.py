"""The plain spelling of binders: a body, then a variable, then where it ranges."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from pacverify.core.errors import FormulaError, Span
from pacverify.formulas.events import checked_event
from pacverify.formulas.random_terms import OUTCOME, SPACE, indicator, is_event
from pacverify.formulas.tree import Binder, BinderKind, Call, Expr, Name, Number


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
    "integral": _Form("integral", (0, 1, 2), "integral(f, x, a, b)"),
    **{kind: _Form(kind, (0, 1, 2), f"{kind}(f, i, a, b)") for kind in _ON_INTEGERS},
    **{
        kind: _Form(kind, (0, 1, 2), f'{kind}(f, x, a, b) or {kind}(f, x, a, b, "[)")', _ENDS)
        for kind in _ON_INTERVALS
    },
}
OF_CHANCE = ("E", "Var", "Pr", "Ind")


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
    if not (names := names_in(variable)) or (names[1:] and (rest[1:] or name in ("diff", "limit"))):
        raise FormulaError(f"the second argument of {name} must be a variable", variable.span)
    if name == "diff" and len(rest) < 2:
        return derivative(body, Name(names[0], span=variable.span), rest[0] if rest else None, span)
    body = checked_event(body) if name in ("forall", "exists") else body
    return Binder(form.kind, names, body, tuple(rest), "" if mark == "()" else mark, span=span)


def read_chance(name: str, arguments: Sequence[Expr], span: Span) -> Expr:
    """E[X], E[L(h), h ~ rho] or E[X, rho]; likewise Var and Pr; and Ind[event]."""
    body, *draws = arguments
    if name in ("Pr", "Ind"):
        body = indicator(checked_event(body))
    if draws[name != "Ind" :] and name in ("Ind", "Var"):
        raise FormulaError(f"{name} does not take {len(arguments)} arguments", span)
    kind: BinderKind = "Var" if name == "Var" else "E"
    for draw in reversed(draws or [SPACE] * (name != "Ind")):
        is_named = isinstance(draw, Call) and draw.function == "~"
        subject, law = draw.arguments if isinstance(draw, Call) and is_named else (Name(OUTCOME), draw)
        if not names_in(subject) or is_event(law):
            raise FormulaError("write what is drawn as h ~ rho, and join events with and", draw.span)
        body = Binder(kind, names_in(subject), body, (law,))
    return replace(body, span=span)


def names_in(node: Expr) -> tuple[str, ...]:
    """Those of a name or a tuple of names; none for anything else."""
    if isinstance(node, Call) and node.function == "tuple":
        parts = [names_in(part) for part in node.arguments]
        return sum(parts, ()) if all(parts) else ()
    return (node.name,) if isinstance(node, Name) and node.name != "…" else ()


def written_arguments(binder: Binder, texts: Sequence[str]) -> list[str]:
    """What follows the body between the brackets, given the texts of the binder's arguments."""
    names = ", ".join(binder.variables)
    rest = [*texts, *[f'"{binder.mark}"'] * bool(binder.mark)]
    if binder.kind == "diff" and texts[1] == names:
        rest = rest[: texts[0] != "1"]
    return [f"({names})" if binder.variables[1:] else names, *rest]
