"""The value of a sum or product: term by term, by telescoping, or from the standard sums."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from pacverify.formulas.tree import (
    Binary,
    Binder,
    Call,
    Expr,
    Link,
    Name,
    children,
    free_names,
    substitute,
    walk,
)
from pacverify.symbolic.algebra.elementary import exp
from pacverify.symbolic.algebra.terms import Term, product
from pacverify.symbolic.analysis.building import (
    Unproved,
    at,
    attempt,
    first_of,
    formula,
    function_of,
    got,
    infinity,
    joined,
    mentions,
    need,
    number,
    over,
    plus,
)
from pacverify.symbolic.analysis.closed_forms.limits import finite_limit
from pacverify.symbolic.analysis.closed_forms.primitives import antidifference, weights
from pacverify.symbolic.analysis.closed_forms.sketches import Sketch, whole_gap
from pacverify.symbolic.analysis.standard import SUMS, Standard
from pacverify.symbolic.proof.reasoning import Reasoner
from pacverify.symbolic.proof.rules import AnalysisRule
from pacverify.symbolic.proof.tree import Proof

MAX_TERMS = 24  # that are written out
_MAX_LEFT_OUT = 4  # terms by which a range may differ from a standard sum's


def operator_of(term: Binder) -> str:
    return "+" if term.kind == "sum" else "*"


def term_by_term(term: Binder, reasoner: Reasoner) -> Proof:
    low, high = term.arguments
    if infinity(low) or infinity(high):
        raise Unproved
    gap = whole_gap(reasoner, high, low)
    if gap is None or gap < 0:
        count, premise = 0, need(reasoner, "b < a", a=low, b=high)
    elif gap < MAX_TERMS:
        count, premise = gap + 1, need(reasoner, "b = a", a=plus(low, gap), b=high)
    else:
        raise Unproved
    value = joined(operator_of(term), (term.at(plus(low, j)) for j in range(count)))
    return Proof(AnalysisRule.TERM_BY_TERM, Link(term, "=", value), (premise, got(reasoner.defined(value))))


def sum_value(term: Binder, reasoner: Reasoner) -> Proof:
    low, high = term.arguments
    if not (reasoner.is_integer(low) and (infinity(high) > 0 or reasoner.is_integer(high))):
        raise Unproved
    if term.kind == "prod":
        methods = [term_by_term, _through_logarithms]
    else:
        methods = [term_by_term, _standard, _telescoping, _from_the_start]
    return first_of(*(partial(method, term, reasoner) for method in methods))


def _through_logarithms(term: Binder, reasoner: Reasoner) -> Proof:
    inner, _, body = reasoner.inside(term)
    positive = need(inner, "f > 0", f=body)
    logarithms = _telescoping(replace(term, kind="sum", body=Call("log", (term.body,))), reasoner)
    value = Call("exp", (logarithms.conclusion.right,))
    return Proof(AnalysisRule.THROUGH_LOGARITHMS, Link(term, "=", value), (positive, logarithms))


def _telescoping(term: Binder, reasoner: Reasoner) -> Proof:
    (low, high), (inner, k, body) = term.arguments, reasoner.inside(term)
    primitive = antidifference(Sketch(inner, k), body, k)
    premises = [
        need(inner, "f = g - h", f=body, g=at(primitive, k, plus(k, 1)), h=primitive).serving("each term")
    ]
    if infinity(high):
        premises.append(finite_limit(reasoner, inner, primitive, k, high, -1))
        last = premises[-1].conclusion.right
    else:
        if not (ordered := reasoner.quickly(Link(plus(high, 1), ">=", low))):
            (sketch := Sketch(reasoner)).sign(sketch.term(high) - sketch.term(low) + 1)
        premises.append(got(ordered))
        last = at(primitive, k, plus(high, 1))
    value = Binary("-", last, at(primitive, k, low))
    premises.append(got(reasoner.defined(value)))
    return Proof(AnalysisRule.TELESCOPING, Link(term, "=", value), tuple(premises), {"primitive": primitive})


def _from_the_start(term: Binder, reasoner: Reasoner) -> Proof:
    """An infinite sum may be a standard one in an index that starts at 0 or 1."""
    if not infinity(term.arguments[1]):
        raise Unproved

    def shifted(start: int) -> Proof:
        inner, k = reasoner.fresh(term.variable)
        index = plus(Binary("+", k, term.arguments[0]), -start)
        moved = Binder("sum", (k.name,), term.at(index), (number(start), term.arguments[1]))
        proof = _standard(moved, inner)
        return Proof(
            AnalysisRule.NEW_INDEX, Link(term, "=", proof.conclusion.right), (proof,), {"index": index}
        )

    return first_of(*(partial(shifted, start) for start in (0, 1) if term.arguments[0] != number(start)))


def _standard(term: Binder, reasoner: Reasoner) -> Proof:
    """Each kind in the body is a combination of the members of one family."""
    has_binomial = any(function_of(node) in ("binomial", "factorial", "gamma") for node in walk(term.body))
    if not (infinity(term.arguments[1]) or has_binomial):
        raise Unproved
    inner, k, body = reasoner.inside(term)
    sketch = Sketch(inner, k)
    parts = [factor * kind for factor, kind in sketch.kinds(sketch.term(body))]
    found = [pair for part in parts for pair in _members(part, term, body, k, sketch, reasoner)]
    return combination(term, found, reasoner, inner, k)


def combination(
    term: Binder, found: list[tuple[Expr, Proof]], outer: Reasoner, inner: Reasoner, x: Name
) -> Proof:
    """From constant weights, each with the value of a sum or integral over the term's range."""
    bodies = (joined("*", [weight, _summed(proof).at(x)]) for weight, proof in found)
    same = need(inner, "f = g", f=term.at(x), g=joined("+", bodies)).serving("the body")
    value = joined("+", (joined("*", [weight, proof.conclusion.right]) for weight, proof in found))
    if mentions(value, x):
        raise Unproved
    premises = (same, *(proof for _, proof in found), got(outer.defined(value)))
    return Proof(AnalysisRule.COMBINATION, Link(term, "=", value), premises)


def _summed(proof: Proof) -> Binder:
    assert isinstance(proof.conclusion.left, Binder)
    return proof.conclusion.left


def _members(
    part: Term, term: Binder, body: Expr, k: Name, sketch: Sketch, reasoner: Reasoner
) -> list[tuple[Expr, Proof]]:
    """Weights, each with the value of a standard sum over the term's own range."""

    def of_family(family: tuple[Standard, ...], values: dict[str, Expr]) -> list[tuple[Expr, Proof]]:
        bodies = [sketch.term(_instance(member, values).at(k)) for member in family]
        found = weights(sketch, [each / bodies[0] for each in bodies], part / bodies[0])
        return [
            (sketch.tree(weight), _cut_to(term, member.applied(reasoner, values), reasoner))
            for weight, member in zip(found, family, strict=True)
            if not weight.is_zero
        ]

    for family in SUMS:
        if infinity(_instance(family[0], {}).arguments[1]) == infinity(term.arguments[1]):
            for values in _guesses(family[0], part, term, body, k, sketch):
                if found := attempt(of_family, family, values):
                    return found
    raise Unproved


def _instance(member: Standard, values: dict[str, Expr]) -> Binder:
    instance = substitute(member.term, values)
    assert isinstance(instance, Binder)
    return instance


def _guesses(
    member: Standard, part: Term, term: Binder, body: Expr, k: Name, sketch: Sketch
) -> Iterator[dict[str, Expr]]:
    """n is a size in the term, s is a base whose power falls with k, and r is what the growth then leaves."""
    names = free_names(member.term)
    powers = [n for n in walk(body) if isinstance(n, Binary) and n.operator == "^" and mentions(n.right, k)]
    bases = [n.left for n in powers if not mentions(n.left, k)]
    falling = [
        n.left for n in powers if n.left in bases and not sketch.moves(sketch.term(Binary("+", n.right, k)))
    ]
    sizes = [children(n)[0] for n in walk(body) if function_of(n) == "binomial"] + [term.arguments[1]]
    growing = product(f**j for f, j in part.factors()[1] if f.as_atom and f.as_atom.kind == "exp")
    rate = growing.derivative(k.name) / growing
    for n in dict.fromkeys(size for size in sizes if not mentions(size, k)) if "n" in names else [number(0)]:
        s = falling[0] if falling and "s" in names else number(1)
        ratios = [] if sketch.moves(rate) else [sketch.tree(exp(rate) * sketch.term(s))]
        for r in dict.fromkeys(ratios + bases) if "r" in names else [number(0)]:
            yield {"n": n, "r": r, "s": s}


def _cut_to(term: Binder, known: Proof, reasoner: Reasoner) -> Proof:
    """The known sum's body over the term's range, which leaves out a few terms at either end."""
    whole = _summed(known)
    (first, last), (low, high) = whole.arguments, term.arguments
    before, after = whole_gap(reasoner, low, first), 0 if infinity(high) else whole_gap(reasoner, last, high)
    if before is None or after is None or not (0 <= before <= _MAX_LEFT_OUT and 0 <= after <= _MAX_LEFT_OUT):
        raise Unproved
    if (low, high) == (first, last):
        return known
    premises = [known, need(reasoner, "a = b", a=low, b=plus(first, before))]
    if not infinity(high):
        premises += [
            need(reasoner, "a = b", a=high, b=plus(last, -after)),
            need(reasoner, "b + 1 >= a", a=low, b=high),
        ]
    left_out = [plus(first, j) for j in range(before)] + [plus(last, -j) for j in range(after)]
    value = formula("v - w", v=known.conclusion.right, w=joined("+", map(whole.at, left_out)))
    return Proof(AnalysisRule.SPLIT_OFF, Link(over(whole, low, high), "=", value), tuple(premises))
