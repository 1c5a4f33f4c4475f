"""Forms written back as trees."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, reduce
from typing import cast

from pacverify.formulas.random_terms import COMPARISONS, indicator
from pacverify.formulas.tree import (
    Binary,
    Binder,
    BinderKind,
    Call,
    Constant,
    Expr,
    Link,
    Name,
    Negate,
    Number,
    Relation,
    Unknown,
    fresh_name,
)
from pacverify.symbolic.probability.normal.forms import (
    ONE,
    Element,
    Exponent,
    Form,
    Monomial,
    is_event,
    term,
    total,
)

StandIn = Callable[[Element], Expr | None]  # what to write for an element, if not the element itself
_MIRRORED: dict[str, Relation] = {">=": "<=", ">": "<", "=": "=", "!=": "!="}


def tree(form: Form, stand_in: StandIn = lambda _: None) -> Expr:
    """The same value, defined wherever the form is."""
    terms = sorted(form.terms.items(), key=lambda each: (each[1] < 0, not each[0]))
    if not terms:
        return number(0)
    result = _term(*terms[0], stand_in)
    for monomial, c in terms[1:]:
        result = Binary("+" if c > 0 else "-", result, _term(monomial, abs(c), stand_in))
    return result


def comparison(form: Form, relation: Relation, stand_in: StandIn = lambda _: None) -> Link:
    """That a form has this relation to 0, with its negative terms on the other side."""
    above = Form({monomial: c for monomial, c in form.terms.items() if c > 0})
    below = above - form
    if below.size > 0 and relation in _MIRRORED and (above.size == 0 or len(below.terms) < len(above.terms)):
        return Link(tree(below, stand_in), _MIRRORED[relation], tree(above, stand_in))
    return Link(tree(above, stand_in), relation, tree(below, stand_in))


def number(value: Exponent) -> Number:
    return Number(Fraction(value))


def _term(monomial: Monomial, coefficient: Fraction, stand_in: StandIn) -> Expr:
    top, bottom = abs(coefficient.numerator), coefficient.denominator
    above: list[Expr] = [number(top)] * (top != 1)
    below: list[Expr] = [number(bottom)] * (bottom != 1)
    for element, power in monomial:
        if element.kind != "exp":
            base = stand_in(element) or _element(element, stand_in)
            (above if power > 0 else below).append(_raised(base, max(power, -power)))
    above += _exponentials(total(e.body * power for e, power in monomial if e.kind == "exp"), stand_in)
    first, *rest = above or [number(1)]
    result = _product([Negate(first) if coefficient < 0 else first, *rest])
    return Binary("/", result, _product(below)) if below else result


def _exponentials(exponent: Form, stand_in: StandIn) -> list[Expr]:
    """exp(n log(x) + y) is written x^n exp(y)."""
    powers: list[Expr] = []
    for logarithm in [element for element in exponent.elements if element.kind == "log"]:
        if (factor := exponent.powers_of(logarithm).get(1)) and all(e.kind != "log" for e in factor.elements):
            powers.append(Binary("^", tree(logarithm.body, stand_in), tree(factor, stand_in)))
            exponent -= factor * logarithm.form
    if exponent.terms:
        powers.append(Constant("e") if exponent == ONE else Call("exp", (tree(exponent, stand_in),)))
    return powers


def _product(factors: list[Expr]) -> Expr:
    return reduce(lambda left, right: Binary("*", left, right), factors)


def _raised(base: Expr, power: Exponent) -> Expr:
    if power == Fraction(1, 2):
        return Call("sqrt", (base,))
    return base if power == 1 else Binary("^", base, number(power))


def _element(element: Element, stand_in: StandIn) -> Expr:
    kind, name = element.kind, element.name
    if is_event(element):
        return indicator(event_tree(element.form))
    if kind == "binder":
        return _binder(element, element.hints)
    if kind in ("name", "constant"):
        return Name(name) if kind == "name" else Constant("pi" if name == "pi" else "oo")
    parts = tuple(tree(part, stand_in) for part in element.parts)
    if kind == "group":
        return parts[0]
    if kind == "power" or name == "^":
        return Binary("^", *parts)
    return Unknown(name, parts, int(element.mark)) if kind == "unknown" else Call(name or kind, parts)


def element_tree(element: Element) -> Expr:
    return tree(term([(element, 1)]))


def event_tree(event: Form) -> Expr:
    element = event.element
    if element is None:
        return Call("=", (tree(event), number(1)))
    if element.kind == "binder":
        return _binder(element, element.hints)
    if element.name in COMPARISONS:
        left, relation, right = comparison(element.body, cast(Relation, element.name))
        return Call(relation, (left, right))
    return Call(
        element.name, tuple(map(tree if element.name in ("in", "holds") else event_tree, element.parts))
    )


@lru_cache(maxsize=4096)
def _binder(element: Element, hints: tuple[str, ...]) -> Binder:
    taken, names = set(element.names), []
    for hint in hints:
        names.append(fresh_name(hint, taken))
        taken.add(names[-1])
    body = element.body.renamed(dict(zip(element.variables, names, strict=True)))
    written = event_tree(body) if is_event(element) else tree(body)
    arguments = tuple(map(tree, element.parts[1:]))
    return Binder(cast(BinderKind, element.name), tuple(names), written, arguments, element.mark)
