"""What a model must satisfy, in a form that finitely many checks settle for every value of the variables.

A general variable is checked at each argument in the tables of the functions that it is given to. Any other
value behaves like one of those, as long as the variable is not also used as a number.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from pacverify.formulas.events import INFINITY
from pacverify.formulas.plain import parse_formula
from pacverify.formulas.random_terms import OUTCOME, SPACE, is_random_name
from pacverify.formulas.tree import (
    Binary,
    Binder,
    Expr,
    Link,
    Name,
    Unknown,
    fold,
    free_names,
    substitute,
    walk,
    with_children,
)
from pacverify.numeric.certified.intervals import UnsureError
from pacverify.symbolic.claims.statement import General, Statement
from pacverify.symbolic.probability.models.evaluation import Env, Evaluator, integers
from pacverify.symbolic.probability.models.world import Token
from pacverify.symbolic.probability.normal.uses import is_label, uses

# What to try for a function that no table can stand for, with numbers a and b to be chosen.
_FORMULAS = ("0", "a", "a + b*x", "(a + b*x)^2", "a^2/2^x")
_ON_INTERVALS = ("integral", "sup", "inf", "maximum", "minimum")
_MAX_CHECKS = 200  # of one assumption


def _sides(*links: Link) -> list[Expr]:
    return [side for link in links for side in link[::2]]


class Demand:
    """One assumption. A guard that uses a general variable as a number is left out, which only asks more."""

    def __init__(self, general: General, statement: Statement) -> None:
        link = self.link = general.link
        self.general = general
        self.variables = [name for name in general.variables if name in link.variables]
        self._ranges = {name: _range(name, general) for name in self.variables if name in statement.integers}
        self._ranges = {name: ends for name, ends in self._ranges.items() if ends}
        free = [name for name in general.variables if name not in self._ranges]
        self.guards = [
            guard
            for guard in general.guards
            if all(
                is_label(name, _sides(guard)) and name in self.variables
                for name in free
                if name in guard.variables
            )
        ]
        self._uses = [each for side in _sides(link, *self.guards) for each in uses(side)]
        self._laws = {name for name, use in self._uses if use[0] == "law"}.intersection(free)
        wild = {name for name, use in self._uses if use[0] in ("number", "set")}.intersection(free)
        independent = {name.shape for group in statement.independent for name in group}
        members = {
            n.arguments[: n.indices]
            for n in link.nodes
            if isinstance(n, Unknown) and n.shape in independent and n.indices
        }
        mixes = len(members) > 1 and any(
            name in free for each in members for i in each for name in free_names(i)
        )
        self.is_checkable = not (wild or mixes)

    def places(self, evaluator: Evaluator) -> Iterator[Env]:
        """Values of the variables, other than the outcome, that stand for all."""
        names = [name for name in self.variables if not name.startswith(OUTCOME)]
        for count, values in enumerate(itertools.product(*(self._values(evaluator, name) for name in names))):
            if count > _MAX_CHECKS:
                raise UnsureError("an assumption has too many cases")
            yield dict(zip(names, values, strict=True))

    @property
    def outcomes(self) -> list[str]:
        return [name for name in self.variables if name.startswith(OUTCOME)]

    def _values(self, evaluator: Evaluator, name: str) -> list[Any]:
        world = evaluator.world
        if ends := self._ranges.get(name):
            return integers(*(evaluator.number(end, {}) for end in ends))
        own = [use for each, use in self._uses if each == name]
        values: dict[Hashable, None] = {}
        if name in self._laws:
            if world.size > 1 or evaluator.cast.has_other_points:
                raise UnsureError("there are infinitely many laws")
            values[Token("δ")] = None
        for _, shape, place in own:
            values |= world.keys[shape, place] if shape else {}
            # X_i ~ Bernoulli(p_i) differs where p does.
            for parameter in evaluator.cast.parameters.get(shape, ()):
                for each in range(len(parameter.arguments)):
                    values |= world.keys[parameter.shape, each]
        if not values or any(use[0] == "point" for use in own):
            values |= dict.fromkeys(world.points())
        return list(values)


def _range(name: str, general: General) -> tuple[Expr, Expr] | None:
    """Two ends that the guards give to an integer variable."""
    ends: dict[bool, Expr] = {}
    for left, relation, right in general.guards:
        for own, other, is_low in ((left, right, ">" in relation), (right, left, "<" in relation)):
            if (
                own == Name(name)
                and relation not in ("=", "!=")
                and set(general.variables).isdisjoint(free_names(other))
            ):
                ends[is_low] = other
    return (ends[True], ends[False]) if len(ends) == 2 else None


def written_out(root: Expr, name: Name | Unknown, value: Expr) -> Expr:
    def combine(node: Expr, parts: list[Expr]) -> Expr:
        if isinstance(node, Unknown) and isinstance(name, Unknown) and node.shape == name.shape:
            return substitute(
                value, {free_names(a)[0]: p for a, p in zip(name.arguments, parts, strict=True)}
            )
        return with_children(node, parts)

    return substitute(root, {name.name: value}) if isinstance(name, Name) else fold(root, combine)


@dataclass(frozen=True)
class Brief:
    """A statement with some names written out. A model of it gives one of the statement."""

    general: tuple[General, ...]
    link: Link | None
    defined: tuple[tuple[Name | Unknown, Expr], ...] = ()

    def written_out(self, name: Name | Unknown, value: Expr) -> Brief:
        changed = partial(written_out, name=name, value=value)
        general = tuple(
            each._replace(
                link=each.link.map(changed), guards=tuple(guard.map(changed) for guard in each.guards)
            )
            for each in self.general
        )
        defined = (*((each, changed(old)) for each, old in self.defined), (name, value))
        return Brief(general, self.link and self.link.map(changed), defined)

    @property
    def links(self) -> list[Link]:
        return [
            *filter(None, [self.link]),
            *(link for each in self.general for link in (each.link, *each.guards)),
        ]

    @property
    def bound(self) -> set[str]:
        """The names that are bound or general somewhere, and so might capture what is written out."""
        binders = (
            name for link in self.links for node in link.nodes for name in getattr(node, "variables", ())
        )
        return {*binders, *(name for each in self.general for name in each.variables)}


def _definitions(
    brief: Brief, statement: Statement, relations: Sequence[str]
) -> Iterator[tuple[Name | Unknown, Expr]]:
    """Each assumption that has a name, or a function at its general variables, alone on one side."""
    spoken = [
        *statement.identical,
        *itertools.chain(*statement.independent),
        *itertools.chain(*statement.distributed),
    ]
    fixed = (
        {getattr(node, "name", "") for root in spoken for node in walk(root)}
        | statement.integers
        | statement.laws
    )
    bound = brief.bound - {SPACE.name}
    for variables, (left, relation, right), guards, _ in brief.general:
        for name, value in ((left, right), (right, left)) if relation in relations else ():
            if not isinstance(name, Name | Unknown) or name.name in fixed or (guards and relation == "="):
                continue
            arguments = [each.name for each in getattr(name, "arguments", ()) if isinstance(each, Name)]
            is_plain = len(set(arguments)) == len(getattr(name, "arguments", ())) and set(arguments) <= set(
                variables
            )
            is_circular = any(getattr(node, "name", "") == name.name for node in walk(value))
            is_closed = bound.isdisjoint(set(free_names(value)) - set(arguments)) and (
                arguments or name.name not in bound
            )
            if (
                is_plain
                and is_closed
                and not is_circular
                and (relation == "=" or set(arguments) & set(free_names(value)))
            ):
                yield name, value


def briefs(
    statement: Statement, start: Brief, follows: Callable[[Sequence[General], General], bool]
) -> Iterator[Brief]:
    """Ways to choose the functions that finitely many checks cannot settle, each with what is left."""
    while found := next(_definitions(start, statement, ["="]), None):
        start = start.written_out(*found)

    def hard(brief: Brief) -> list[General]:
        return [each for each in brief.general if not Demand(each, statement).is_checkable]

    def pruned(brief: Brief) -> Brief | None:
        rest = [each for each in brief.general if each not in hard(brief)]
        return (
            replace(brief, general=tuple(rest)) if all(follows(rest, each) for each in hard(brief)) else None
        )

    endless = [node for link in start.links for node in _on_endless_ranges(link)]
    if not endless and (brief := pruned(start)):
        yield brief
        return
    wild = [node for each in hard(start) for node in each.link.nodes if isinstance(node, Unknown)]
    spoken = (node for each in statement.distributed for root in each for node in walk(root))
    fixed = statement.integers.union(node.name for node in spoken if isinstance(node, Unknown))
    chosen = {node.shape: node for node in wild + endless if node.name not in fixed}
    bounds = _definitions(start, statement, ["<=", ">="])
    options = [start.written_out(name, value) for name, value in bounds if isinstance(name, Unknown)]
    options += [start.written_out(*each) for each in _centres(hard(start)) if each[0].shape in chosen]
    for text in _FORMULAS if chosen else ():
        brief = start
        for node in chosen.values():
            names = tuple(Name(f"x{place or ''}") for place in range(len(node.arguments)))
            values = {"a": Name(f"{node.name}₀"), "b": Name(f"{node.name}₁")}
            # A constant is independent of everything.
            formula = parse_formula("a" if is_random_name(node) and "x" in text else text)
            brief = brief.written_out(replace(node, arguments=names), substitute(formula, values))
        options.append(brief)
    yield from filter(None, map(pruned, dict.fromkeys(options or [start])))


def _centres(assumptions: Sequence[General]) -> Iterator[tuple[Unknown, Expr]]:
    """What is assumed of X − μ at every rate is most easily met by X = μ."""
    for each in assumptions:
        bound = {
            *each.variables,
            *(name for node in each.link.nodes for name in getattr(node, "variables", ())),
        }
        for node in each.link.nodes:
            if isinstance(node, Binary) and node.operator == "-" and isinstance(name := node.left, Unknown):
                is_plain = is_random_name(name) and all(isinstance(part, Name) for part in name.arguments)
                if is_plain and isinstance(node.right, Name) and node.right.name not in bound:
                    yield name, node.right


def _on_endless_ranges(link: Link) -> Iterator[Unknown]:
    """The unknown functions that are looked at on infinitely many points, which no table has."""
    for binder in link.nodes:
        is_ranged = isinstance(binder, Binder) and len(binder.arguments) == 2
        if (
            isinstance(binder, Binder)
            and is_ranged
            and (binder.kind in _ON_INTERVALS or INFINITY in binder.arguments)
        ):
            unknowns = (node for node in walk(binder.body) if isinstance(node, Unknown))
            yield from (
                node
                for node in unknowns
                if binder.variables[0] in free_names(node) and not is_random_name(node)
            )
