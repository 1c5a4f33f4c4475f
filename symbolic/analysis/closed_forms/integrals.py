"""The value of an integral: by a checked antiderivative, from the standard integrals, or piece by piece."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from pacverify.formulas.tree import (
    Binary,
    Binder,
    Expr,
    Link,
    Name,
    Negate,
    children,
    replace_part,
    substitute,
    walk,
)
from pacverify.symbolic.algebra.solving import solve
from pacverify.symbolic.algebra.terms import Term
from pacverify.symbolic.analysis.building import (
    Unproved,
    first_of,
    formula,
    function_of,
    got,
    infinity,
    interior,
    mentions,
    need,
    number,
    over,
)
from pacverify.symbolic.analysis.closed_forms.limits import differentiated, finite_limit
from pacverify.symbolic.analysis.closed_forms.primitives import antiderivative, weights
from pacverify.symbolic.analysis.closed_forms.sketches import Sketch
from pacverify.symbolic.analysis.closed_forms.sums import combination
from pacverify.symbolic.analysis.standard import INTEGRALS, Standard
from pacverify.symbolic.proof.reasoning import Reasoner
from pacverify.symbolic.proof.rules import AnalysisRule
from pacverify.symbolic.proof.tree import Proof


def order_of(reasoner: Reasoner, low: Expr, high: Expr) -> tuple[int, tuple[Proof, ...]]:
    """The sign of high - low, with its proof."""
    if infinity(low) or infinity(high):
        gap = infinity(high) - infinity(low)
        return (gap > 0) - (gap < 0), ()
    sketch = Sketch(reasoner)
    sign = sketch.sign(sketch.term(high) - sketch.term(low))
    return sign, (need(reasoner, ("a = b", "a < b", "a > b")[sign], a=low, b=high),)


def integral_value(term: Binder, reasoner: Reasoner) -> Proof:
    low, high = term.arguments
    sign, ordered = order_of(reasoner, low, high)
    if sign == 0:
        return Proof(AnalysisRule.INTERVALS, Link(term, "=", number(0)), ordered)
    if sign < 0:
        proof = integral_value(over(term, high, low), reasoner)
        return Proof(
            AnalysisRule.INTERVALS, Link(term, "=", Negate(proof.conclusion.right)), (*ordered, proof)
        )
    proof = first_of(
        *(
            partial(method, term, reasoner)
            for method in (_in_pieces, _by_antiderivative, _standard, _rescaled)
        )
    )
    return replace(proof, premises=ordered + proof.premises)


def _by_antiderivative(term: Binder, reasoner: Reasoner) -> Proof:
    (low, high), (inner, x, body, _) = term.arguments, interior(reasoner, term)
    primitive = antiderivative(Sketch(inner, x), body, x)
    slope = differentiated(inner, primitive, x, body)
    ends = [finite_limit(reasoner, inner, primitive, x, end, side) for end, side in ((high, -1), (low, 1))]
    value = Binary("-", ends[0].conclusion.right, ends[1].conclusion.right)
    return Proof(
        AnalysisRule.ANTIDERIVATIVE, Link(term, "=", value), (slope, *ends), {"primitive": primitive}
    )


def _standard(term: Binder, reasoner: Reasoner) -> Proof:
    inner, x, body, _ = interior(reasoner, term)
    sketch = Sketch(inner, x)
    whole = sketch.term(body)
    members = [m for m in INTEGRALS if children(m.term)[1:] == term.arguments and sketch.is_plain(whole)]

    def by_parts(parts: list[Term]) -> Proof:
        found = [
            first_of(*(partial(_matched, m, part, x, sketch, reasoner) for m in members)) for part in parts
        ]
        return combination(term, found, reasoner, inner, x)

    def by_powers() -> Proof:
        power = sketch.term(x)
        parts = [
            coefficient * power**j * kind / factor.denominator
            for factor, kind in sketch.kinds(whole)
            for j, coefficient in enumerate(factor.coefficients(power.atoms[0]))
        ]
        return by_parts([part for part in parts if not part.is_zero])

    return first_of(lambda: by_parts([whole]), by_powers)


def _rescaled(term: Binder, reasoner: Reasoner) -> Proof:
    """A standard integral, moved from (0, 1) to another bounded interval. The ends are in order."""
    (low, high), unit = term.arguments, (number(0), number(1))
    if infinity(low) or infinity(high) or term.arguments == unit:
        raise Unproved
    _, u = reasoner.fresh("u")
    point = formula("a + (b - a)*u", a=low, b=high, u=u)
    body = formula("(b - a)*f", a=low, b=high, f=term.at(point))
    proof = _standard(Binder("integral", (u.name,), body, unit), reasoner)
    return Proof(AnalysisRule.RESCALING, Link(term, "=", proof.conclusion.right), (proof,), {"point": point})


def _matched(member: Standard, part: Term, x: Name, sketch: Sketch, reasoner: Reasoner) -> tuple[Expr, Proof]:
    def body(r: Expr, s: Expr) -> Term:
        instance = substitute(member.term, {"r": r, "s": s})
        assert isinstance(instance, Binder)
        return sketch.term(instance.at(x))

    def growth(term: Term) -> Term:
        return term.derivative(x.name) / term

    base, with_r, with_s = (growth(body(number(r), number(s))) for r, s in ((0, 0), (1, 0), (0, 1)))
    r, s = map(sketch.tree, weights(sketch, [with_r - base, with_s - base], growth(part) - base))
    return sketch.tree(part / body(r, s)), member.applied(reasoner, {"r": r, "s": s})


def _in_pieces(term: Binder, reasoner: Reasoner) -> Proof:
    """A body with abs, min or max is smooth on each side of the point where that turns."""
    (low, high), (inner, x, body, _) = term.arguments, interior(reasoner, term)
    kinks = [n for n in walk(body) if function_of(n) in ("abs", "min", "max") and mentions(n, x)]
    kink = got(kinks[-1] if kinks else None)
    first, second = (*children(kink), Negate(children(kink)[0]))[:2]
    for branch in (first, second):
        if same := inner.quickly(Link(kink, "=", branch)):
            smooth = Binder("integral", (x.name,), replace_part(body, kink, branch), term.arguments)
            proof = integral_value(smooth, reasoner)
            return Proof(AnalysisRule.COMBINATION, Link(term, "=", proof.conclusion.right), (same, proof))
    point = _crossing(Sketch(inner, x), first, second)
    orders = [order_of(reasoner, *ends) for ends in ((low, point), (point, high))]
    if any(sign <= 0 for sign, _ in orders):
        raise Unproved
    parts = [integral_value(over(term, *ends), reasoner) for ends in ((low, point), (point, high))]
    value = Binary("+", parts[0].conclusion.right, parts[1].conclusion.right)
    return Proof(AnalysisRule.INTERVALS, Link(term, "=", value), (got(reasoner.defined(point)), *parts))


def _crossing(sketch: Sketch, first: Expr, second: Expr) -> Expr:
    a, b = sketch.term(first), sketch.term(second)
    root = solve(a - b, sketch.name, sketch) if sketch.is_plain(a - b) else None
    if not root and sketch.is_plain(a - b) and sketch.evident(a) == sketch.evident(b) == 1:
        root = solve(sketch.log(a) - sketch.log(b), sketch.name, sketch)
    if not root:
        sketch.ask_about_doubts()
        raise Unproved
    return sketch.tree(root.value)
