"""The proof of a link: the cases into which its domain was cut, and the algebra in each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from pacverify.formulas.tree import Call, Chain, Link, Name
from pacverify.symbolic.algebra import extended
from pacverify.symbolic.algebra.catalogued import defining_side
from pacverify.symbolic.algebra.signs import ANY, MEANINGS, NULL, SignProof, Signs, assumed
from pacverify.symbolic.algebra.terms import Term, variable
from pacverify.symbolic.algebra.writing import as_tree
from pacverify.symbolic.domain.cases import Case, Condition, Evaluated, Naming, Outcome
from pacverify.symbolic.domain.term_values import Rewrite
from pacverify.symbolic.proof.rules import ScalarRule
from pacverify.symbolic.proof.tree import Proof
from pacverify.symbolic.search.explaining.rewrites import explain_all, named_calls
from pacverify.symbolic.search.explaining.signs import explain, visible
from pacverify.symbolic.search.explaining.situations import Origins, Page, Situation, is_plain

_SILENT = Chain((), ())
_MAX_SHOWN = 400  # monomials


class Closed(NamedTuple):
    """A case with the sign of left - right on it; or, with no sides, a sign that contradicts a condition."""

    conditions: tuple[Condition, ...]
    sides: Evaluated | None
    proof: SignProof


def link_proof(link: Link, leaves: Sequence[Closed], origins: Origins) -> Proof:
    calls = {term: call for leaf in leaves for term, call in _calls(leaf.conditions, leaf.sides)}
    return _below(link, leaves, 0, Situation(Page(origins, calls, explain)))


def describe_open(
    case: Case, outcome: Outcome, gap: Term | None, signs: Signs
) -> tuple[list[Chain], Chain | str]:
    """What makes the case, and what was left to prove in it."""
    sides = outcome if isinstance(outcome, Evaluated) else None
    page, conditions = Page(Origins([]), dict(_calls(case.conditions, sides)), explain), []
    for condition in case.conditions:
        if isinstance(source := condition.source, Naming):
            call = Call(source.key[0], tuple(map(page.shown.tree, source.key[1])))
            conditions.append(Link(Name(source.name), "=", call))
        elif source is None or source.link.relation == "!=":
            conditions.append(page.condition(condition.term, condition.signs))
    chains = [Chain((left, right), (relation,)) for left, relation, right in dict.fromkeys(conditions)]
    if gap is None or gap.size > _MAX_SHOWN:
        return chains, "a very large formula" if gap else str(outcome)
    return chains, page.chain(gap, signs)


def _calls(conditions: Sequence[Condition], sides: Evaluated | None) -> Iterator[tuple[Term, Call]]:
    for condition in conditions:
        if isinstance(source := condition.source, Evaluated):
            yield from named_calls(source.rewrites)
        elif source and source.key[0] != "optimal_temperature":
            risk, complexity = source.key[1]
            yield condition.term + complexity, Call("kl", (as_tree(risk), Name(source.name)))
    yield from named_calls(sides.rewrites if sides else ())


def _below(link: Link, leaves: Sequence[Closed], level: int, situation: Situation) -> Proof:
    """The proof for leaves that share their first `level` conditions."""
    if not leaves:
        return Proof(ScalarRule.IMPOSSIBLE, link, shown=_SILENT)
    if len(leaves[0].conditions) == level:
        return _leaf(link, leaves[0], situation)
    groups: dict[Condition, list[Closed]] = {}
    for leaf in leaves:
        groups.setdefault(leaf.conditions[level], []).append(leaf)
    first = next(iter(groups))
    if isinstance(first.source, Naming):
        return _named(link, first, first.source, leaves, level, situation)
    if first.source:
        situation = _restating(first.term, first.source.link, first.source.rewrites, situation)
    covered = frozenset[int]().union(*(condition.signs for condition in groups))
    known = situation.derived(first.term, covered) if covered != ANY else None
    if known and len(groups) == 1:
        return _removing(link, first, leaves, level, situation)
    cases = [
        _case(link, condition, _removing(link, condition, own, level, inner), situation)
        for condition, own in groups.items()
        for inner in [situation.assuming([(condition.term, condition.signs)])]
    ]
    if covered != ANY and not known:
        seen = first.region.search.signs(first.term, first.region)
        if seen.signs != ANY:
            known = situation.proof(seen)
        if rest := (seen.signs & (MEANINGS[first.source.link.relation] if first.source else ANY)) - covered:
            impossible = replace(Proof(ScalarRule.IMPOSSIBLE, link), shown=_SILENT)
            cases.append(_case(link, replace(first, signs=rest), impossible, situation))
    arguments = {"pivot": situation.page.exact.tree(first.term)}
    return Proof(ScalarRule.CASES, link, (*filter(None, [known]), *cases), arguments)


def _case(link: Link, condition: Condition, proof: Proof, situation: Situation) -> Proof:
    return Proof(
        ScalarRule.CASE, link, (proof,), {}, (situation.page.condition(condition.term, condition.signs),)
    )


def _restating(gap: Term, link: Link, rewrites: Sequence[Rewrite], situation: Situation) -> Situation:
    fact, page = (gap, MEANINGS[link.relation]), situation.page
    if not rewrites and link.relation != "=" and gap.variables == set(link.variables):
        return situation.assuming([fact])

    @cache
    def proof() -> Proof:
        premises, arguments = explain_all(rewrites, situation), {"assumption": link}
        step = Proof(ScalarRule.RESTATED, page.link(*fact), tuple(premises), arguments)
        return replace(step, routine=True)

    return situation.assuming([fact], proof)


def _removing(
    link: Link, condition: Condition, leaves: Sequence[Closed], level: int, situation: Situation
) -> Proof:
    if not condition.removed:
        return _below(link, leaves, level + 1, situation)
    page = situation.page
    facts = [(variable(name) - value, NULL) for name, value in condition.removed.items()]
    equations = [situation.proof(assumed(*fact)) for fact in facts]
    rest = _below(link, leaves, level + 1, situation.assuming(facts))
    values = tuple(Link(Name(name), "=", page.exact.tree(v)) for name, v in condition.removed.items())
    shown = tuple(Link(Name(name), "=", page.shown.tree(v)) for name, v in condition.removed.items())
    said = (
        len(facts) == 1 and (facts[0][0] / condition.term).rational is not None and is_plain(condition.term)
    )
    premises = (*(each.silenced() for each in equations), rest)
    return Proof(
        ScalarRule.SUBSTITUTION, link, premises, {"values": values}, routine=said, mentions={"values": shown}
    )


def _named(
    link: Link,
    condition: Condition,
    naming: Naming,
    leaves: Sequence[Closed],
    level: int,
    situation: Situation,
) -> Proof:
    page, root, (function, arguments) = situation.page, Name(naming.name), naming.key
    call = Call(function, tuple(map(page.shown.tree, arguments)))
    equation = Link(defining_side(call, root), "=", call.arguments[1])
    bounds = tuple(page.condition(*fact) for fact in naming.bounds)
    inner = _restating(condition.term, equation, (), situation.assuming(naming.bounds))
    premise = _removing(link, condition, leaves, level, inner)
    return Proof(ScalarRule.ROOT, link, (premise,), {"name": root, "call": call}, (*bounds, equation))


def _leaf(link: Link, leaf: Closed, situation: Situation) -> Proof:
    page, sides = situation.page, leaf.sides
    if sides is None:
        premise = visible(leaf.proof, situation)
        return Proof(ScalarRule.IMPOSSIBLE, link, (premise,), shown=_SILENT)
    rewrites = tuple(explain_all(sides.rewrites, situation))
    arguments = {"left": page.exact.tree(sides.left), "right": page.exact.tree(sides.right)}
    if not (isinstance(sides.left, Term) and isinstance(sides.right, Term)):
        shown = Chain((page.shown.tree(sides.left), page.shown.tree(sides.right)), (link.relation,))
        return Proof(ScalarRule.INFINITE, link, rewrites, arguments, shown=shown)
    if extended.difference(sides.left, sides.right).is_zero:
        shown = Chain((page.shown.tree(sides.left),), ()) if sides.left.size <= _MAX_SHOWN else _SILENT
        return Proof(ScalarRule.ALGEBRA, link, rewrites, arguments, shown=shown)
    return Proof(ScalarRule.DIFFERENCE, link, (*rewrites, visible(leaf.proof, situation)), arguments)
