"""Derivatives, continuity, and limits at the ends of an interval, each with its proof."""

from __future__ import annotations

from pacverify.formulas.binders import derivative
from pacverify.formulas.tree import (
    Binary,
    Binder,
    Call,
    Expr,
    Link,
    Name,
    Negate,
    children,
    replace_part,
    walk,
)
from pacverify.symbolic.algebra.elementary import substitute
from pacverify.symbolic.analysis.building import (
    Unproved,
    at,
    first_of,
    formula,
    function_of,
    got,
    infinity,
    joined,
    mentions,
    need,
    number,
)
from pacverify.symbolic.analysis.closed_forms.primitives import slope
from pacverify.symbolic.analysis.closed_forms.sketches import Sketch
from pacverify.symbolic.calculus.germs import Toward
from pacverify.symbolic.proof.reasoning import Reasoner
from pacverify.symbolic.proof.rules import AnalysisRule
from pacverify.symbolic.proof.tree import Proof

# Continuous on the whole of the set where they are defined and finite.
_CONTINUOUS = (
    *("exp", "log", "log2", "log10", "sqrt", "abs", "min", "max"),
    *("sinh", "cosh", "tanh", "asinh", "atanh", "erf", "gamma", "factorial"),
)


def differentiated(inner: Reasoner, body: Expr, x: Name, expected: Expr | None = None) -> Proof:
    """diff(body, x) = the expected formula, or else a tidy one."""
    raw, sketch = slope(body, x), Sketch(inner, x)
    expected = expected or sketch.tree(sketch.term(raw))
    check = need(inner, "a = b", a=raw, b=expected)
    # The chain rule's own formula is too long to show, unless a cited theorem was used on it.
    return Proof(
        AnalysisRule.DERIVATIVE, Link(derivative(body, x), "=", expected), (check,) * bool(check.cited)
    )


def continuity(body: Expr, x: Name, *places: tuple[Reasoner, Expr]) -> tuple[Proof, ...]:
    """Premises that make the body continuous at these values of x, among the points where it is defined."""
    premises = [got(reasoner.defined(at(body, x, place))) for reasoner, place in places]
    for node in walk(body):
        if isinstance(node, Name | Negate) or not mentions(node, x):
            continue
        if isinstance(node, Binary):
            if node.operator == "^" and mentions(node.right, x):
                premises += [need(reasoner, "b > 0", b=at(node.left, x, place)) for reasoner, place in places]
        elif function_of(node) not in _CONTINUOUS:
            premises += [got(reasoner.defined(at(slope(node, x), x, place))) for reasoner, place in places]
    return tuple(premises)


def end_limit(outer: Reasoner, inner: Reasoner, body: Expr, x: Name, end: Expr, side: int) -> Proof:
    """limit(body, x, end) = a formula or ±∞. `side` is 1 from above; `inner` has x beside the end."""
    term = Binder("limit", (x.name,), body, (end,), "" if infinity(end) else "+" if side > 0 else "-")

    def by_continuity() -> Proof:
        if infinity(end):
            raise Unproved
        premises = continuity(body, x, (outer, end))
        return Proof(AnalysisRule.CONTINUITY, Link(term, "=", at(body, x, end)), premises)

    def by_expansion() -> Proof:
        sketch = Sketch(inner, x)
        if not sketch.is_plain(whole := sketch.term(body)):
            raise Unproved
        toward = Toward(sketch, sketch.extended(end), side)
        value = sketch.tree(toward.limit(substitute(whole, {x.name: toward.position}, toward)))
        return got(outer.quickly(Link(term, "=", value)))

    def with_error_function() -> Proof:
        bell = got(next((n for n in walk(body) if function_of(n) == "erf" and mentions(n, x)), None))
        sketch = Sketch(inner, x)
        rest, unit = (sketch.term(replace_part(body, bell, number(k))) for k in (0, 1))
        if sketch.moves(weight := unit - rest):
            raise Unproved
        others, factor = sketch.tree(rest), sketch.tree(weight)
        split = need(inner, "f = g + c*b", f=body, g=others, c=factor, b=bell)
        first, second = (end_limit(outer, inner, part, x, end, side) for part in (others, children(bell)[0]))
        reached = second.conclusion.right
        value = number(infinity(reached)) if infinity(reached) else Call("erf", (reached,))
        if infinity(first.conclusion.right):
            raise Unproved
        total = joined("+", [first.conclusion.right, formula("c*v", c=factor, v=value)])
        return Proof(AnalysisRule.SUM_OF_LIMITS, Link(term, "=", total), (split, first, second))

    return first_of(by_continuity, by_expansion, with_error_function)


def finite_limit(outer: Reasoner, inner: Reasoner, body: Expr, x: Name, end: Expr, side: int) -> Proof:
    proof = end_limit(outer, inner, body, x, end, side)
    if infinity(proof.conclusion.right):
        raise Unproved
    return proof
