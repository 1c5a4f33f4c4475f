"""The normal form of a tree that is defined."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import cast

from pacverify.formulas.events import INTEGERS
from pacverify.formulas.random_terms import COMPARISONS, LAWS
from pacverify.formulas.tree import (
    Binary,
    Binder,
    Call,
    Constant,
    Expr,
    Name,
    Negate,
    Number,
    Relation,
    Unknown,
    children,
    fold,
    free_names,
    with_children,
)
from pacverify.symbolic.algebra.obstacles import Unsupported
from pacverify.symbolic.probability.normal import events, functions, linear
from pacverify.symbolic.probability.normal.forms import (
    INFINITY,
    ONE,
    Element,
    Form,
    as_form,
    named,
    product,
    total,
)
from pacverify.symbolic.probability.normal.knowledge import Knowledge, Over, over
from pacverify.symbolic.probability.normal.laws import divergence
from pacverify.symbolic.probability.normal.writing import number

UNSAID = "every_"  # starts the name of a set that the writer left unsaid


def with_ranges(root: Expr) -> Expr:
    """With a set of its own for each letter whose range is unsaid: Σ_i and Σ_j may run over two sets.

    A mean over (h, g) ~ ρ² is written as one mean inside another.
    """

    def combine(node: Expr, parts: list[Expr]) -> Expr:
        node = with_children(node, parts)
        if not isinstance(node, Binder):
            return node
        if not node.arguments:
            return replace(node, arguments=(Name(UNSAID + "_".join(node.variables)),))
        first, count = node.arguments[0], len(node.variables)
        if isinstance(first, Unknown) and first.shape == (INTEGERS, 0, 2):
            return replace(node, arguments=(Call(INTEGERS, first.arguments),))
        is_drawn_apart = node.kind == "E" and isinstance(first, Binary) and first.right == number(count)
        if is_drawn_apart and count > 1 and set(node.variables).isdisjoint(free_names(first)):
            law = children(first)[:1]
            return reduce(lambda body, name: Binder("E", (name,), body, law), node.variables, node.body)
        return node

    return fold(root, combine)


def is_unsaid(reach: Over) -> bool:
    return reach.family in ("set", "measure") and any(name.startswith(UNSAID) for name in reach.names)


def range_of(known: Knowledge, binder: Binder) -> Over:
    read = law if binder.kind in ("E", "Var") else _end
    ends = tuple(read(known, argument) for argument in binder.arguments)
    return Over.of(binder.kind, ends, binder.mark, binder.variables)


def _end(known: Knowledge, node: Expr) -> Form:
    if isinstance(node, Negate):
        return -_end(known, node.operand)
    if isinstance(node, Call) and node.function == INTEGERS:
        return Element("call", INTEGERS, tuple(_end(known, end) for end in node.arguments)).form
    return INFINITY if node == Constant("oo") else known.form(node)


def law(known: Knowledge, node: Expr) -> Form:
    if isinstance(node, Binary) and node.operator == "^":
        return Element("law", "^", (law(known, node.left), known.form(node.right))).form
    if isinstance(node, Call) and node.function in LAWS:
        return Element("law", node.function, tuple(map(known.form, node.arguments))).form
    if not isinstance(node, Name | Unknown):
        raise Unsupported("a law is made of others in a way that is not known")
    return known.form(node)


def ends_of(binder: Binder) -> tuple[Expr, ...]:
    """Its arguments, or the ends of its set of integers."""
    first = binder.arguments[0]
    return first.arguments if isinstance(first, Call) and first.function == INTEGERS else binder.arguments


def body_of(inner: Knowledge, binder: Binder) -> Expr:
    if not set(inner.variables).isdisjoint(free_names(binder)):
        raise Unsupported("a variable is used where it was not introduced")
    return binder.at(*map(Name, inner.variables))


def read(known: Knowledge, node: Expr) -> Form:
    if isinstance(node, Number):
        return as_form(node.value)
    if isinstance(node, Name):
        return named(node.name)
    if isinstance(node, Constant):
        if node.name == "oo":
            raise Unsupported("∞ stands only at the end of a range")
        return functions.exp(known, ONE) if node.name == "e" else Element("constant", "pi").form
    if isinstance(node, Negate):
        return -known.form(node.operand)
    if isinstance(node, Binary):
        return _operation(known, node)
    if isinstance(node, Unknown):
        return Element("unknown", node.name, tuple(map(known.form, node.arguments)), str(node.indices)).form
    return _binder(known, node) if isinstance(node, Binder) else _call(known, node)


def _operation(known: Knowledge, node: Binary) -> Form:
    if node.operator == "/":
        return _over(known, known.form(node.left), node.right)
    left, right = known.form(node.left), known.form(node.right)
    if node.operator == "^":
        if node.left == Constant("e"):
            return functions.exp(known, right)
        return functions.power(known, left, right)
    return left * right if node.operator == "*" else left + right if node.operator == "+" else left - right


def _over(known: Knowledge, top: Form, bottom: Expr) -> Form:
    """Dividing by one factor after another keeps them apart."""
    if isinstance(bottom, Binary) and bottom.operator == "*":
        return _over(known, _over(known, top, bottom.left), bottom.right)
    if isinstance(bottom, Binary) and bottom.operator == "^" and isinstance(bottom.right, Number):
        return top * functions.raised(known, known.form(bottom.left), -bottom.right.value)
    return functions.divide(top, known.form(bottom))


def _call(known: Knowledge, node: Call) -> Form:
    name = node.function
    if node.primes:
        raise Unsupported("a derivative is written with a prime")
    if name in LAWS:
        return law(known, node)
    if name in ("KL", "mass"):
        second = (law if name == "KL" else read)(known, node.arguments[1])
        return apply(known, name, (law(known, node.arguments[0]), second))
    parts = [known.form(argument) for argument in node.arguments]
    if name in COMPARISONS:
        return events.compared(known, parts[0] - parts[1], cast(Relation, name))
    return apply(known, name, parts)


def apply(known: Knowledge, name: str, parts: Sequence[Form]) -> Form:
    if name in ("indicator", "not"):
        return parts[0] if name == "indicator" else events.negated(parts[0])
    if name in ("and", "or"):
        return events.joined(name, parts)
    if name in ("in", "holds"):
        return Element("event", name, tuple(parts)).form
    if name == "KL":
        return divergence(known, *parts)
    if name in ("log", "ln"):
        return linear.logarithm(known, parts[0])
    return functions.call(known, name, parts)


def _binder(known: Knowledge, node: Binder) -> Form:
    reach = range_of(known, node)
    if node.kind in ("sum", "prod") and (values := linear.written_out(reach)):
        return (total if node.kind == "sum" else product)(known.form(node.at(number(k))) for k in values)
    if node.kind == "integral" and len(reach.ends) == 2 and not linear.is_ordered(known, reach):
        raise Unsupported("the ends of an integral are not known to be in order")
    inner = known.within(reach)
    body = inner.form(body_of(inner, node))
    if node.kind != "Var":
        return bind(known, node.kind, reach, body)
    mean = known.integral(reach, body)
    return known.integral(reach, body * body) - mean * mean


def bind(known: Knowledge, kind: str, reach: Over, body: Form) -> Form:
    if kind in linear.LINEAR:
        return known.integral(reach, body)
    if kind == "prod":
        return linear.multiplied(known, reach, body)
    if kind in linear.EXTREMES:
        return linear.extreme(known, kind, reach, body)
    variables = known.within(reach).variables
    is_idle = kind in ("forall", "exists") and body.names.isdisjoint(variables)
    if is_idle and (body == as_form(kind == "forall") or linear.is_inhabited(known, reach)):
        return body
    return events.closed(kind, reach, variables, body).form


def rebuilt(known: Knowledge, element: Element, place: int, part: Form) -> Form:
    """The element with one part replaced. A binder's new body is in the variables of `within`."""
    parts = [*element.parts[:place], part, *element.parts[place + 1 :]]
    if element.kind == "binder":
        return bind(known, element.name, over(element), part)
    if element.kind == "group":
        return part
    if element.kind == "power":
        return functions.power(known, *parts)
    if element.kind in ("unknown", "law"):
        return element.with_parts(parts).form
    if element.name in COMPARISONS:
        return events.compared(known, part, cast(Relation, element.name))
    return apply(known, element.name or element.kind, parts)
