"""An assumption's clauses, sorted into relations, whole numbers, laws and independence."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from pacverify.core.errors import FormulaError
from pacverify.formulas import events
from pacverify.formulas.doubts import DoubtError
from pacverify.formulas.random_terms import APPLY, COMPARISONS, indicator, is_event, subscripts
from pacverify.formulas.tree import Binary, Binder, Call, Expr, Link, Name, Unknown, free_names
from pacverify.symbolic.claims.choices import Choices

_DOTS = Name("…")


class Assumed(NamedTuple):
    """A relation, with the variables and guards of any quantifier that was written before it."""

    link: Link
    source: int
    variables: tuple[str, ...] = ()
    guards: tuple[Link, ...] = ()


@dataclass
class Assumptions:
    relations: list[Assumed] = field(default_factory=list)
    integers: set[str] = field(default_factory=set)
    whole: list[Expr] = field(default_factory=list)  # what was said to be an integer, as written
    distributed: list[tuple[Expr, Expr]] = field(default_factory=list)
    independent: list[tuple[Expr, ...]] = field(default_factory=list)
    identical: list[Expr] = field(default_factory=list)
    declared: dict[str, bool] = field(default_factory=dict)  # whether a name was said to be random
    listed: dict[str, tuple[Expr, Expr]] = field(
        default_factory=dict
    )  # the first and last index of X₁, …, Xₙ

    def add(self, clause: Expr, source: int) -> None:
        name, parts = (clause.function, clause.arguments) if isinstance(clause, Call) else ("", ())
        if name in ("~", "~iid"):
            self.distributed += [(member, parts[1]) for member in _members(parts[0])]
        if name in ("independent", "iid", "~iid"):
            members = _members(parts[0] if name == "~iid" else Call("tuple", parts))
            if len(members) == 1 and not (isinstance(members[0], Unknown) and members[0].indices):
                raise FormulaError("name two or more, or a family whose index the claim binds", clause.span)
            if members[1:] and any(isinstance(m, Unknown) and free_names(m) for m in members):
                raise DoubtError(
                    "independence of several families is not read: name one, or two members", clause.span
                )
            apart = {(m.name, *subscripts(m)) if isinstance(m, Unknown) else m for m in members}
            if len(apart) < len(members):
                raise DoubtError(
                    "give each independent variable a name or a subscript of its own", clause.span
                )
            if name == "iid" and members[1:]:
                raise FormulaError("iid is read of a family, as in X_i or X_1, …, X_n", clause.span)
            self.independent.append(members)
            self.identical += members * (name == "iid")
        elif name in ("constant", "random"):
            self.declared |= {_name_of(member): name == "random" for member in _members(Call("tuple", parts))}
        elif name != "~":
            self.relations += self._relations(clause, Assumed(Link(clause, "=", clause), source))

    def _relations(self, event: Expr, around: Assumed) -> Iterator[Assumed]:
        for part in events.conjuncts(event):
            if isinstance(part, Binder) and part.kind == "forall":
                guards, body = _guards(part)
                inner = around._replace(
                    variables=around.variables + part.variables, guards=around.guards + guards
                )
                yield from self._relations(body, inner)
            elif (name := _whole_name(part)) and not around.variables:
                self.integers.add(name)
                self.whole += filter(None, [events.whole_point(part)])
            else:
                yield around._replace(link=_as_link(part))


def _name_of(node: Expr) -> str:
    assert isinstance(node, Name | Unknown)
    return node.name


def _members(listed: Expr) -> tuple[Expr, ...]:
    """X_1, …, X_n is the family."""
    parts = listed.arguments if isinstance(listed, Call) and listed.function == "tuple" else (listed,)
    for part in parts:
        if not isinstance(part, Name | Unknown):
            raise FormulaError("only a name can be given a law or be independent", part.span)
    if _DOTS not in parts:
        return parts
    first = parts[0]
    if not (
        isinstance(first, Unknown)
        and first.shape[1:] == (1, 1)
        and {_name_of(p) for p in parts} == {first.name, "…"}
    ):
        raise FormulaError("write a family as X_1, …, X_n", first.span)
    return (replace(first, arguments=(Name("index"),)),)


def _whole_name(event: Expr) -> str:
    point = events.whole_point(event)
    is_any = (
        isinstance(point, Unknown)
        and point.name != APPLY
        and len({part for part in point.arguments if isinstance(part, Name)}) == len(point.arguments)
    )
    return point.name if isinstance(point, Name | Unknown) and (is_any or isinstance(point, Name)) else ""


def _as_link(event: Expr) -> Link:
    if isinstance(event, Call) and event.function in COMPARISONS:
        relation: Any = event.function
        return Link(event.arguments[0], relation, event.arguments[1])
    if gaps := _alternatives(event):  # X ∈ {0, 1}
        return Link(gaps, "=", events.ZERO)
    return Link(indicator(event), "=", events.ONE)


def _alternatives(event: Expr) -> Expr | None:
    """A product that is 0 just where one of these equations holds."""
    if isinstance(event, Call) and event.function == "=":
        return Binary("-", *event.arguments)
    if isinstance(event, Call) and event.function == "or":
        first, second = map(_alternatives, event.arguments)
        return first and second and Binary("*", first, second)
    return None


def _guards(binder: Binder) -> tuple[tuple[Link, ...], Expr]:
    body, guards = binder.body, []
    if binder.arguments:
        within = Call(events.INTEGERS, binder.arguments) if binder.arguments[1:] else binder.arguments[0]
        guards += [events.membership(Name(name), within) for name in binder.variables]
    if isinstance(body, Call) and body.function == "or":
        first, second = body.arguments
        if isinstance(first, Call) and first.function == "not":
            guards, body = [*guards, *first.arguments], second
    links = (_as_link(part) for guard in guards for part in events.conjuncts(guard))
    real = [Link(Name(name), "<", events.INFINITY) for name in binder.variables]  # as ∀x ∈ ℝ says
    return tuple(link for link in links if link not in real), body


def completed(clauses: Sequence[Expr], choices: Choices) -> list[Expr]:
    """Each clause standing alone: p, q ∈ (0, 1) is two, and sets of numbers are comparisons."""
    done: list[Expr] = []
    waiting: list[Expr] = []
    for clause in clauses:
        if not (isinstance(clause, Call | Binder) and (is_event(clause) or _is_declaration(clause))):
            waiting.append(clause)
        elif isinstance(clause, Call) and clause.function.startswith("~"):
            subject = Call("tuple", (*waiting, clause.arguments[0])) if waiting else clause.arguments[0]
            if not waiting and isinstance(subject, Call):
                raise FormulaError("a joint law is read only under an expectation", clause.span)
            done.append(replace(clause, arguments=(subject, clause.arguments[1])))
            waiting = []
        else:
            done += [_as_event(each, choices) for each in _shared(waiting, clause, done)]
            waiting = []
    if waiting:
        raise FormulaError("expected two sides with =, !=, <, <=, > or >= between them", waiting[0].span)
    return done


def _is_declaration(clause: Expr) -> bool:
    return isinstance(clause, Call) and clause.function in (
        "~",
        "~iid",
        "independent",
        "iid",
        "constant",
        "random",
    )


def _shared(waiting: list[Expr], clause: Expr, before: list[Expr]) -> list[Expr]:
    """a, b > 0. But 0 < a, b < 1 might be two clauses or four, and is refused."""
    if _is_half_open(before[-1] if before else None, clause) or (
        waiting and before and not _is_membership(clause)
    ):
        raise FormulaError(
            "this list has two readings: give each name its own range, or write ∈", clause.span
        )
    if not waiting:
        return [clause]
    if not (isinstance(clause, Call) and clause.function in ("in", *COMPARISONS)):
        raise FormulaError("give each name its own range, or write a, b ∈ (0, 1)", clause.span)
    subjects = _members(Call("tuple", (*waiting, clause.arguments[0])))
    return [replace(clause, arguments=(subject, clause.arguments[1])) for subject in subjects]


def _is_membership(clause: Expr) -> bool:
    return isinstance(clause, Call) and clause.function == "in"


def _is_half_open(first: Expr | None, second: Expr) -> bool:
    if not (isinstance(first, Call) and isinstance(second, Call)):
        return False
    same_way = {first.function[0], second.function[0]} in ({"<"}, {">"})
    return (
        same_way
        and not free_names(first.arguments[0])
        and all(isinstance(side, Name | Unknown) for side in (first.arguments[1], second.arguments[0]))
    )


def _as_event(clause: Expr, choices: Choices) -> Expr:
    if _is_declaration(clause):
        return clause
    if isinstance(clause, Call) and clause.function == "in":
        point, within = clause.arguments
        within = (isinstance(within, Name) and events.number_set(within.name)) or within
        if isinstance(within, Call) and within.function == "either":
            advice = "books differ on whether 0 belongs to this set: write its range"
            options = [
                f"0 {'belongs' if _holds_zero(each) else 'does not belong'} to it"
                for each in within.arguments
            ]
            within = within.arguments[choices.pick(advice, options)]
        if within == events.number_set("R") and isinstance(point, Name):
            return Call("<", (point, events.INFINITY), span=clause.span)
        return events.membership(point, within)
    return events.checked_event(clause)


def _holds_zero(numbers: Expr) -> bool:
    return isinstance(numbers, Call) and numbers.function != "()" and numbers.arguments[0] == events.ZERO


def listed_families(clauses: Sequence[Expr]) -> dict[str, tuple[Expr, Expr]]:
    """The first and last index of each family that an assumption writes with dots."""
    found: dict[str, tuple[Expr, Expr]] = {}
    for items in (clauses, *(clause.arguments for clause in clauses if isinstance(clause, Call))):
        if _DOTS in items and isinstance(first := items[0], Unknown):
            last = items[-1].arguments[0] if isinstance(items[-1], Call) else items[-1]
            found[first.name] = (
                first.arguments[0],
                last.arguments[0] if isinstance(last, Unknown) else events.INFINITY,
            )
    return found
