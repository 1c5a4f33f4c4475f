"""The proof of a term's sign as a tree, with the evidence of each step and the line that shows it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from flint import fmpq

from pacverify.formulas.binders import derivative
from pacverify.formulas.tree import Binary, Binder, Chain, Expr, Link, Name, Relation
from pacverify.formulas.unparse import unparse
from pacverify.symbolic.algebra.signs import ANY, RELATIONS, Fact, SignProof
from pacverify.symbolic.algebra.terms import ONE, Term
from pacverify.symbolic.algebra.writing import Writer, number, power_of, product_of, sum_of
from pacverify.symbolic.domain.regions import End
from pacverify.symbolic.proof.rules import ScalarRule
from pacverify.symbolic.proof.tree import Evidence, Proof
from pacverify.symbolic.search.explaining.expansions import end_expansion
from pacverify.symbolic.search.explaining.situations import NOUGHT, Page, Situation, is_plain
from pacverify.symbolic.search.tactics.evident import MAX_BOTH_ENDS

_R = ScalarRule
_ROUTINE = {_R.ARITHMETIC, _R.EXP_POSITIVE, _R.RANGE, _R.TOGETHER}
_ROUTINE |= {_R.BETWEEN, _R.CANCELLED, _R.SOLVED, _R.CONSEQUENCE}
_ROUTINE_IF_PLAIN = {_R.FACTORS, _R.COEFFICIENTS, _R.EXP_SIGN, _R.LOG_SIGN, _R.ENCLOSURE}
_READ_OFF = _ROUTINE | _ROUTINE_IF_PLAIN | {_R.ASSUMPTION}
_MOVING = (_R.MONOTONE, _R.TURNS, _R.INTERPOLATION, _R.FOR_ANY)
_ALONG_A_LINE = (*_MOVING, _R.COURSE, _R.END_VALUE, _R.END_LIMIT)
# These steps cannot be followed without seeing their premises, at these places.
_SHOWING = {
    **dict.fromkeys((_R.SQUARING, _R.SQUARE, _R.LOGARITHMS, _R.EXPONENTIALS, _R.CASE), (-1,)),
    **dict.fromkeys((_R.SUM, _R.ROOT_SUM, _R.TAYLOR), (0, 1)),
    _R.MULTIPLE: (0, -1),
    _R.CONTRADICTION: (0,),
}


def explain(found: SignProof, situation: Situation) -> Proof:
    page = situation.page
    inner = situation.assuming(found.given) if found.rule is _R.CASE else situation
    if found.given and found.rule is not _R.CASE:
        inner = situation.assuming(found.given, moved=_name(found).name)
    elif found.rule in _MOVING:
        inner = situation.assuming((), moved=_name(found).name)
    wanted = [found.parts[place] for place in _SHOWING.get(found.rule, ())]
    premises: dict[object, Proof] = {}
    for part in _informative(found):
        premise = visible(part, inner) if part in wanted else inner.proof(part)
        if found.rule in _ALONG_A_LINE and all(step.rule in _READ_OFF for step in premise.walk()):
            premise = premise.silenced()  # that the term is defined there, and the divisor's sign
        premises[part if part.arguments or part.given else (part.term, part.signs)] = premise
    routine = found.rule in _ROUTINE or (found.rule in _ROUTINE_IF_PLAIN and is_plain(found.term))
    proof = Proof(
        found.rule,
        page.link(found.term, found.signs),
        tuple(premises.values()),
        {k: _evidence(v, page.exact) for k, v in (found.arguments or {}).items() if v and k != "approach"},
        tuple(_hypothesis(fact, found, page) for fact in found.given),
        routine=routine,
        shown=None if routine else page.chain(found.term, found.signs),
        mentions={
            k: _evidence(v, page.shown)
            for k, v in (found.arguments or {}).items()
            if f"{{{k}}}" in found.rule.words
        },
    )
    if inner is not situation and inner.carried:
        proof = proof.giving(carried=tuple(each.conclusion for each in inner.carried))
        proof = replace(proof, premises=(*inner.carried, *proof.premises))
    return _FINISHES[found.rule](proof, found, situation) if found.rule in _FINISHES else proof


def visible(found: SignProof, situation: Situation) -> Proof:
    """The proof, with a line for its conclusion even if that goes without saying."""
    proof = situation.proof(found)
    if not all(step.routine for step in proof.walk()) or found.term.rational is not None:
        return proof
    return replace(proof, routine=False, shown=proof.shown or situation.page.chain(found.term, found.signs))


def _hypothesis(fact: Fact, found: SignProof, page: Page) -> Link:
    """An end of the variable's interval is written as a bound on it."""
    if found.rule is _R.CASE:
        return page.condition(*fact)
    x = _given(found, "variable")
    if (low := x - fact[0]).variables.isdisjoint(x.variables):
        return Link(page.exact.tree(x), ">", page.exact.tree(low))
    return Link(page.exact.tree(x), "<", page.exact.tree(fact[0] + x))


def _informative(found: SignProof) -> list[SignProof]:
    parts = []
    for part in found.parts:
        if part.signs == ANY and part.rule in (_R.CASE, _R.IMPOSSIBLE):
            parts.append(replace(part, signs=found.signs))  # where there is no point, anything holds
        elif part.signs != ANY or part.rule in (_R.COURSE, _R.SLOPE):
            parts.append(part)
    return parts


def _given(found: SignProof, name: str) -> Any:
    return (found.arguments or {}).get(name)


def _name(found: SignProof) -> Name:
    return Name(_given(found, "variable").as_atom.name)


def _evidence(value: Any, writer: Writer) -> Evidence:
    if isinstance(value, End):
        return writer.tree(value.value)
    if isinstance(value, dict):
        return tuple(Link(Name(name), "=", writer.tree(part)) for name, part in value.items())
    if isinstance(value, tuple):
        return tuple(_evidence(part, writer) for part in value)
    if isinstance(value, fmpq):
        return number(value)
    return value if isinstance(value, str) else writer.tree(value)


def _compared(found: SignProof, *sides: Expr) -> Chain:
    """The sides, which are equal, and then how they compare with 0 unless that is plain to see."""
    equalities: tuple[Relation, ...] = tuple("=" for _ in sides[1:])
    if found.signs not in RELATIONS or found.term.rational is not None:
        return Chain(sides, equalities)
    return Chain((*sides, NOUGHT), (*equalities, RELATIONS[found.signs]))


def _factors(proof: Proof, found: SignProof, situation: Situation) -> Proof:
    proof = proof.giving(product=situation.page.exact.product(found.term))
    powers = [power for _, power in found.term.factors()[1]]
    routine = powers == [1] or proof.routine or all(premise.routine for premise in proof.premises)
    return replace(proof, routine=routine, shown=_compared(found, situation.page.shown.product(found.term)))


def _coefficients(proof: Proof, found: SignProof, situation: Situation) -> Proof:
    if proof.routine:
        return proof
    writer, x = situation.page.shown, _given(found, "atom")
    low, high, coefficients = (_given(found, name) for name in ("low", "high", "coefficients"))
    n, summands = len(coefficients) - 1, []
    both = low and high and n <= MAX_BOTH_ENDS
    rising = x - low.value if low else high.value - x if high else x
    width = (high.value - low.value) ** n if both else ONE
    for k, coefficient in enumerate(coefficients):
        if not coefficient.is_zero:
            size = coefficient / width if width.rational else coefficient
            negative = size.rational is not None and size.rational < 0
            size = -size if negative else size
            weights = [(rising, k), *([(high.value - x, n - k)] if both else [])]
            factors = [power_of(writer.tree(base), power) for base, power in weights if power]
            summands.append((negative, product_of([writer.tree(size)] * (size != ONE) + factors)))
    form = sum_of(summands[::-1])
    form = form if width.rational else Binary("/", form, power_of(writer.tree(high.value - low.value), n))
    whole = writer.tree(found.term)
    if (rising == x and not both) or unparse(whole) == unparse(form):
        return replace(proof, routine=all(premise.routine for premise in proof.premises))
    return replace(proof, shown=_compared(found, whole, form))


def _slope(proof: Proof, found: SignProof, situation: Situation) -> Proof:
    page, function, x = situation.page, _given(found, "function"), _name(found)
    order = number(fmpq(int(_given(found, "order") or 1)))
    exact = derivative(page.exact.tree(function), x, order)
    sign = RELATIONS.get(found.signs)
    link = Link(exact, sign, NOUGHT) if sign else Link(exact, "=", page.exact.tree(found.term))
    premises = [replace(p, routine=True) if p.rule is _R.FACTORS else p for p in proof.premises]
    slope = page.shown.product(found.term) if found.term.atoms else page.shown.tree(found.term)
    shown = _compared(found, derivative(page.shown.tree(function), x, order), slope)
    proof = replace(proof, conclusion=link, premises=tuple(premises), shown=shown)
    return proof.giving(derivative=page.exact.tree(found.term))


def _end(proof: Proof, found: SignProof, situation: Situation) -> Proof:
    page, function, point = situation.page, _given(found, "function"), _given(found, "point")
    mark = _given(found, "side") if isinstance(point, Term) else ""

    def limit(writer: Writer) -> Expr:
        return Binder("limit", (_name(found).name,), writer.tree(function), (writer.tree(point),), mark)

    proof = replace(proof, conclusion=Link(limit(page.exact), RELATIONS[found.signs], NOUGHT))
    value = page.shown.tree(_given(found, "value"))
    if found.rule is _R.END_VALUE:
        return replace(proof, shown=_compared(found, value))
    expansion = end_expansion(function, _name(found), _given(found, "approach"), page)
    return replace(
        proof, premises=(*expansion, *proof.premises), shown=_compared(found, limit(page.shown), value)
    )


def _monotone(proof: Proof, found: SignProof, situation: Situation) -> Proof:
    divisor = _given(found, "divisor")
    divided = "" if divisor == ONE else (" once divided by ", situation.page.shown.tree(divisor))
    return replace(proof, mentions={**proof.mentions, "divided": divided})


def _substitution(proof: Proof, found: SignProof, situation: Situation) -> Proof:
    """The line shows what the term becomes, and says nothing if a case has just said the same."""
    last = found.parts[-1]
    if last.rule is _R.ASSUMPTION:
        return replace(proof, routine=True)
    sides = [situation.page.shown.tree(last.term)]
    return replace(proof, shown=_compared(replace(last, signs=ANY if last.parts else last.signs), *sides))


_FINISHES: dict[ScalarRule, Callable[[Proof, SignProof, Situation], Proof]] = {
    _R.FACTORS: _factors,
    _R.COEFFICIENTS: _coefficients,
    _R.SLOPE: _slope,
    _R.END_VALUE: _end,
    _R.END_LIMIT: _end,
    _R.MONOTONE: _monotone,
    _R.TURNS: _monotone,
    _R.INTERPOLATION: _monotone,
    _R.SUBSTITUTION: _substitution,
    _R.IMPOSSIBLE: lambda proof, *_: replace(proof, shown=Chain((), ())),
}
