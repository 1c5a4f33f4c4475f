"""Goals about whole numbers: induction, small cases, and the gap of 1 between neighbours."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from pacverify.formulas.tree import Binary, Binder, Expr, Link, Name, Number, children
from pacverify.symbolic.analysis.building import (
    Unproved,
    at,
    attempt,
    first_of,
    function_of,
    got,
    mentions,
    need,
    number,
    plus,
    relation,
    supposing,
)
from pacverify.symbolic.analysis.closed_forms.sketches import Sketch, whole_gap
from pacverify.symbolic.analysis.estimates import by_enclosure
from pacverify.symbolic.analysis.laws import spellings
from pacverify.symbolic.analysis.ranges import accumulations, from_values, split_off, with_values
from pacverify.symbolic.proof.reasoning import Reasoner
from pacverify.symbolic.proof.rules import AnalysisRule, ScalarRule
from pacverify.symbolic.proof.tree import Proof

_MAX_CASES = 40  # of a bounded variable
_LATER_STARTS = (0, 1, 3)  # first cases that may be taken apart before an induction begins
_MAX_STRIDE = 4  # terms that one step adds to a sum


def whole_names(goal: Link, reasoner: Reasoner) -> list[Name]:
    return [Name(name) for name in goal.variables if reasoner.is_integer(Name(name))]


def _with(goal: Link, variable: Name, value: Expr) -> Link:
    return goal.map(lambda side: at(side, variable, value))


def _limits(variable: Name, reasoner: Reasoner, side: int) -> Iterator[Expr]:
    """Proposed whole lower bounds (side 1) or upper bounds (side -1), the tightest number first."""
    sketch, numbers, others = Sketch(reasoner, variable), list[int](), list[Expr]()
    for left, sign, right in reasoner.hypotheses:
        gap = (
            attempt(sketch.term, Binary("-", left, right))
            if sign != "!=" and mentions(Binary("-", left, right), variable)
            else None
        )
        rate = gap.derivative(variable.name).rational if gap and sketch.is_plain(gap) else None
        if gap and rate and (sign == "=" or (rate > 0) == ((">" in sign) == (side > 0))):
            bound, strict = sketch.term(variable) - gap / rate, sign in "<>"
            if bound.rational is not None:
                value = bound.rational * side
                numbers.append(int(value.floor()) + 1 if strict else int(value.ceil()))
            else:
                others.append(sketch.tree(bound + side * strict))
    yield from [number(max(numbers) * side)] if numbers else []
    yield from filter(reasoner.is_integer, others)
    if not numbers and side > 0:
        yield from (number(1), number(0))


def _case(goal: Link, variable: Name, value: Expr, reasoner: Reasoner) -> Proof:
    """The goal where the variable has this value, whose sums may then be written out."""
    condition = Link(variable, "=", value)
    inner, special = reasoner.assuming(condition), _with(goal, variable, value)
    proof = inner.quickly(special) or attempt(by_enclosure, special) or _without_last_terms(special, inner)
    return supposing(condition, proof)


def _without_last_terms(goal: Link, reasoner: Reasoner) -> Proof:
    cuts = [proof for term in accumulations(goal) if (proof := attempt(split_off, term, 0, 1, reasoner))]
    if cuts and (proof := reasoner.quickly(with_values(goal, cuts))):
        return from_values(goal, cuts, proof)
    return got(reasoner.prove(goal))


def by_small_cases(goal: Link, variable: Name, reasoner: Reasoner) -> Proof:
    """Every value of a bounded variable; or the first few, if the goal then holds for all real values."""
    low, high = (next(_limits(variable, reasoner, side), None) for side in (1, -1))
    start = got(low)
    premises = [need(reasoner, "n >= a", n=variable, a=start)]
    count = whole_gap(reasoner, high, start) if high else None
    if high and count is not None and count < _MAX_CASES:
        premises.append(need(reasoner, "n <= b", n=variable, b=plus(start, count)))
        count += 1
    else:
        tails = ((size, Link(variable, ">=", plus(start, size))) for size in (1, 2, 8))
        count, rest = got(
            next(
                (
                    (size, supposing(tail, p))
                    for size, tail in tails
                    if (p := reasoner.assuming(tail).quickly(goal))
                ),
                None,
            )
        )
        premises.append(rest)
    premises += [_case(goal, variable, plus(start, j), reasoner) for j in range(count)]
    return Proof(AnalysisRule.WHOLE_CASES, goal, tuple(premises), {"variable": variable})


def invites_induction(goal: Link, variable: Name) -> bool:
    """The variable ends a sum or product, or stands in an exponent, a factorial or an index."""
    for node in goal.nodes:
        if isinstance(node, Binder):
            places = node.arguments[1:] if node.kind in ("sum", "prod") else ()
        elif isinstance(node, Binary):
            places = (node.right,) * (node.operator == "^")
        else:
            places = children(node) if function_of(node) in ("", "factorial", "binomial", "gamma") else ()
        if any(mentions(place, variable) for place in places):
            return True
    return False


def by_induction(goal: Link, variable: Name, reasoner: Reasoner) -> Proof:
    """The steps are taken in a fresh variable, so hypotheses about the old one stay true and need no care."""

    def starting(start: Expr, skipped: int) -> Proof:
        reaches = need(reasoner, "n >= a", n=variable, a=start)
        step = _step(goal, variable, plus(start, skipped), reasoner)
        bases = [_base(goal, variable, plus(start, j), j > 0, reasoner) for j in range(skipped + 1)]
        return Proof(AnalysisRule.INDUCTION, goal, (reaches, *bases, step), {"variable": variable})

    starts = list(dict.fromkeys(_limits(variable, reasoner, 1)))
    later = _LATER_STARTS if goal.relation != "=" else _LATER_STARTS[:2]
    return first_of(*(partial(starting, start, skipped) for skipped in later for start in starts))


def _base(goal: Link, variable: Name, value: Expr, later: bool, reasoner: Reasoner) -> Proof:
    reached = Link(value, "<=", variable)
    inner, special = reasoner.assuming(reached) if later else reasoner, _with(goal, variable, value)
    proof = inner.quickly(special) or attempt(by_enclosure, special) or _without_last_terms(special, inner)
    return (supposing(reached, proof) if later else proof).serving("the start")


def _step(goal: Link, variable: Name, start: Expr, reasoner: Reasoner) -> Proof:
    inner, m = reasoner.fresh("m", integer=True)
    before, after = _with(goal, variable, m), _with(goal, variable, plus(m, 1))
    assumed = [Link(m, ">=", start)]
    # A hypothesis may speak of the indices up to the variable only.
    if not all(isinstance(node, Number | Name | Binary | Binder) or function_of(node) for node in goal.nodes):
        assumed.append(Link(plus(m, 1), "<=", variable))
    inner = inner.assuming(*assumed)
    cuts = []
    for term in accumulations(after):
        high = term.arguments[1]
        stride = whole_gap(inner, high, at(high, m, plus(m, -1))) if mentions(high, m) else None
        if stride and 0 < stride <= _MAX_STRIDE:
            cuts.append(split_off(term, 0, stride, inner))
    wanted = with_values(after, cuts)
    known, needed = spellings(before, inner), spellings(wanted, inner)
    before = with_values(before, known)
    proof = got(inner.assuming(before).quickly(with_values(wanted, needed)))
    proof = from_values(after, cuts, from_values(wanted, needed, proof))
    return Proof(ScalarRule.CASE, after, (*known, proof), hypotheses=(*assumed, before), role="the step")


def by_the_gap(goal: Link, reasoner: Reasoner) -> Proof:
    left, sign, right = goal
    rounds = any(function_of(node) in ("floor", "ceil") for node in goal.nodes)
    if sign not in ("=", "<=", ">=") or not (rounds and reasoner.is_integer(Binary("-", left, right))):
        raise Unproved
    wanted = ["a < b + 1"] * (sign != ">=") + ["a > b - 1"] * (sign != "<=")
    return Proof(
        AnalysisRule.WHOLE_GAP, goal, tuple(need(reasoner, text, a=left, b=right) for text in wanted)
    )


def by_sides(goal: Link, reasoner: Reasoner) -> Proof:
    """A whole number that is compared with no other is at most 0 or at least 1, as in k² ≥ k."""

    def around(variable: Name) -> Proof:
        sides = (
            relation("n <= -1", n=variable),
            relation("n = 0", n=variable),
            relation("n >= 1", n=variable),
        )
        cases = tuple(supposing(side, got(reasoner.assuming(side).quickly(goal))) for side in sides)
        return Proof(AnalysisRule.WHOLE_CASES, goal, cases, {"variable": variable})

    return first_of(*(partial(around, name) for name in whole_names(goal, reasoner)))
