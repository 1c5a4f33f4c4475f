"""Where a bound variable ranges, from the conditions that are written under its operator."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pacverify.formulas import events
from pacverify.formulas.binders import names_in
from pacverify.formulas.latex.notation.conditions import progression
from pacverify.formulas.tree import Binary, Binder, BinderKind, Call, Expr, Name, Number, free_names

_DISCRETE = ("sum", "prod", "forall", "exists")


class Range(NamedTuple):
    """The fields of a binder, apart from its kind and its body."""

    variables: tuple[str, ...]
    arguments: tuple[Expr, ...] = ()
    mark: str = ""
    is_whole: bool = False  # of an optimum


def bind(kind: BinderKind, ranges: Sequence[Range], body: Expr) -> Binder:
    """The first range is outermost."""
    for each in reversed(ranges):
        arguments, mark = ((events.integers(*each.arguments),), "") if each.is_whole else each[1:3]
        body = Binder(kind, each.variables, body, arguments, mark, span=body.span)
    assert isinstance(body, Binder)
    return body


def read_ranges(kind: str, clauses: list[Expr], top: Expr | None) -> list[Range] | None:
    """None if the conditions are not of a form that is read. `top` is the operator's superscript."""
    ranges: list[Range] = []
    waiting: list[tuple[str, ...]] = []
    if Name("…") in clauses:  # i = 1, …, n
        place = next((i for i, c in enumerate(clauses) if isinstance(c, Call) and c.function == "="), None)
        first = None if place is None else clauses[place]
        if not (
            isinstance(first, Call) and (within := progression([first.arguments[1], *clauses[place:][1:]]))
        ):
            return None
        clauses = [*clauses[:place], Call("in", (first.arguments[0], within))]
    for clause in clauses:
        if names := names_in(clause):
            waiting.append(names)
            continue
        if (found := _ranged(kind, clause, top)) is None:
            return None
        ranges += [found._replace(variables=names) for names in waiting] + [found]
        waiting, top = [], None
    if top is not None:
        return None
    ranges += map(Range, waiting)
    variables = [name for each in ranges for name in each.variables]
    return ranges if len(set(variables)) == len(variables) else None


def _ranged(kind: str, clause: Expr, top: Expr | None) -> Range | None:
    if isinstance(clause, Call) and clause.function == "=":
        names = names_in(clause.arguments[0])
        return _within(kind, names, Call(events.INTEGERS, (clause.arguments[1], top))) if top else None
    if top is not None:
        return None
    if isinstance(clause, Call) and clause.function == "in":
        return _within(kind, names_in(clause.arguments[0]), clause.arguments[1])
    return _compared(kind, list(events.conjuncts(clause)))


def _within(kind: str, names: tuple[str, ...], within: Expr) -> Range | None:
    form = within.function if isinstance(within, Call) else ""
    if not names or form in ("either", "listed"):
        return None
    if not isinstance(within, Call) or form not in (*events.INTERVALS, events.INTEGERS):
        return Range(names, (within,))
    if (
        names[1:]
        or (form != events.INTEGERS and kind in _DISCRETE)
        or (form == events.INTEGERS and kind == "integral")
    ):
        return None
    if form == events.INTEGERS and kind not in _DISCRETE:
        return Range(names, within.arguments, is_whole=True)
    return Range(names, within.arguments, _mark(kind, form))


def _mark(kind: str, brackets: str) -> str:
    return "" if brackets == "()" or kind in (*_DISCRETE, "integral") else brackets


def _compared(kind: str, comparisons: list[Expr]) -> Range | None:
    """λ > 0, 0 < λ or a ≤ i < b."""
    calls = [c for c in comparisons if isinstance(c, Call) and c.function in ("<", "<=", ">", ">=")]
    if len(calls) != len(comparisons) or len(calls) > 2:
        return None
    first, second = calls[0].arguments
    variable = second if calls[1:] or not isinstance(first, Name) else first
    if not isinstance(variable, Name):
        return None
    ends: list[Expr] = [events.MINUS_INFINITY, events.INFINITY]
    closed = [False, False]
    for call in calls:
        below, above = call.arguments if call.function[0] == "<" else call.arguments[::-1]
        side, end = (0, below) if above == variable else (1, above)
        if variable.name in free_names(end) or ends[side] not in (events.MINUS_INFINITY, events.INFINITY):
            return None
        ends[side], closed[side] = end, "=" in call.function
    if kind in _DISCRETE:
        if ends[0] == events.MINUS_INFINITY or not (calls[1:] or isinstance(ends[0], Number)):
            return None  # in i < j, neither the variable nor where it starts is clear
        ends = [_moved(end, "+-"[side]) if not closed[side] else end for side, end in enumerate(ends)]
    return Range((variable.name,), tuple(ends), _mark(kind, "(["[closed[0]] + ")]"[closed[1]]))


def _moved(end: Expr, sign: str) -> Expr:
    """The nearest integer inside an open end."""
    if end == events.INFINITY:
        return end
    return Binary("+" if sign == "+" else "-", end, events.ONE)
