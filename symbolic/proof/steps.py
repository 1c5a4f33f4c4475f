"""A proof as steps that a reader can follow: each statement, and under it what it rests on."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction

from pacverify.core.errors import shorten
from pacverify.core.findings import Step
from pacverify.formulas.tree import Binder, Call, Chain, Expr, Link, Name, Number, Relation, walk
from pacverify.formulas.typeset import to_latex
from pacverify.formulas.unparse import unparse
from pacverify.symbolic.algebra.elementary import Extended
from pacverify.symbolic.algebra.signs import BY_FACTORS, NULL, RELATIONS, Proof, Signs
from pacverify.symbolic.algebra.terms import Term
from pacverify.symbolic.algebra.writing import as_product, as_tree, written
from pacverify.symbolic.claims.definitions import has_calculus
from pacverify.symbolic.domain.cases import Case

Result = tuple[Extended, Extended] | Exception
MAX_SIZE = 400  # monomials in a term that is written out
_NAMED_SIZE = 8  # from this size, a term that comes up again is given a name
_ZERO = Number(Fraction(0))


def step(reason: str, level: int, *nodes: Expr | Chain) -> Step:
    return Step(reason, ", ".join(map(unparse, nodes)), ", \\quad ".join(map(to_latex, nodes)), level)


def relation(left: Expr, sign: Relation, right: Expr = _ZERO) -> Chain:
    return Chain((left, right), (sign,))


def _condition(term: Term, signs: Signs) -> Chain:
    """`x > 1` for x - 1 > 0."""
    if len(term.top) == 2 and term.bottom.is_one() and term.top.coeffs()[0] * term.top.coeffs()[1] < 0:
        positive = term.polynomial(term.top.context().from_dict({m: c for m, c in term.top.terms() if c > 0}))
        return relation(as_tree(positive), RELATIONS[signs], as_tree(positive - term))
    return relation(as_tree(term), RELATIONS[signs])


def case_steps(case: Case) -> list[Step]:
    names = [relation(Name(n), "=", Call(key[0], tuple(map(as_tree, key[1])))) for n, key in case.notation]
    fixed = {name for name, value in case.values.items() if not value.variables}
    conditions = [
        _condition(c.term, c.signs)
        for c in case.conditions
        if c.shown and (c.signs == NULL or not c.term.variables <= fixed)
    ]
    return [step("case" if conditions else "write", 0, *conditions, *names)] if conditions or names else []


def _without_scale(proof: Proof) -> Proof:
    """The proof for F, in place of that for a constant times F."""
    is_multiple = proof.reason == BY_FACTORS and [power for _, power in proof.term.factors()[1]] == [1]
    return proof.parts[0] if is_multiple and len(proof.parts) == 1 else proof


def _goes_without_saying(proof: Proof) -> bool:
    """Such as that 1 - p or exp(x) is positive, or that 0 = 0."""
    if proof.given or proof.role or proof.parts or proof.mentions:
        return False
    plain = all(member.kind == "variable" for member in proof.term.atoms)
    return (
        bool(proof.term.as_atom)
        or not proof.term.atoms
        or (plain and proof.term.top.total_degree() == 1 and len(proof.term.top) <= 2)
    )


class _Writer:
    """Writes a proof only once, and a long formula only once."""

    def __init__(self, proofs: list[Proof], taken: frozenset[str]) -> None:
        self._done: set[int] = set()
        self._names: dict[Term, Name] = {}
        self._unused = (Name(name) for i in itertools.count(1) if (name := f"F_{i}") not in taken)
        distinct: dict[int, Proof] = {}
        while proofs:
            proof = proofs.pop()
            if distinct.setdefault(id(proof), proof) is proof:
                proofs += [part for part in proof.parts if id(part) not in distinct]
        self._uses = Counter(proof.term for proof in distinct.values() if not proof.given)

    def steps(self, proof: Proof, level: int) -> Iterator[Step]:
        reason = proof.reason.format(*(shorten(written(mention), 200) for mention in proof.mentions))
        repeated = id(proof) in self._done and bool(proof.parts)
        reason = ", ".join(filter(None, (proof.role, "as above" if repeated else reason)))
        if proof.given:
            yield step("case", level, _condition(proof.term, proof.signs))
        elif proof.signs not in RELATIONS or (proof.term.rational is not None and proof.mentions):
            yield Step(reason, level=level)
        elif proof.term.size > MAX_SIZE:
            size = f"(a formula of {proof.term.size:,} terms)"
            yield Step(f"{reason}: {size} {RELATIONS[proof.signs]} 0", level=level)
        elif proof.term.is_zero:
            yield Step(f"{proof.role or 'it'} is exactly 0", level=level)
        else:
            yield step(reason, level, self._statement(proof))
        self._done.add(id(proof))
        for part in () if repeated else proof.parts:
            if proof.given or not _goes_without_saying(part):
                yield from self.steps(part, level + 1)

    def _statement(self, proof: Proof) -> Chain:
        term, sign = proof.term, RELATIONS[proof.signs]
        if term in self._names:
            return relation(self._names[term], sign)
        formula = as_product(term) if proof.reason == BY_FACTORS else as_tree(term)
        if term.size < _NAMED_SIZE or self._uses[term] < 2:
            return relation(formula, sign)
        self._names[term] = next(self._unused)
        return Chain((self._names[term], formula, _ZERO), ("=", sign))


def proof_steps(link: Link, goals: Sequence[tuple[Case, Result, Proof]]) -> tuple[Step, ...]:
    steps = []
    writer = _Writer([proof for _, _, proof in goals], goals[0][0].names if goals else frozenset())
    for case, result, proof in goals:
        assert isinstance(result, tuple)
        steps += (heading := case_steps(case))
        level, said = len(heading), heading[0].statement.split(", ") if heading else []
        removed = (relation(Name(name), "=", as_tree(value)) for name, value in case.values.items())
        if news := [equation for equation in removed if unparse(equation) not in said]:
            steps.append(step("substitute", level, *news))
        small = all(not isinstance(value, Term) or value.size <= MAX_SIZE for value in result)
        for name, side, value in zip(("left", "right"), (link.left, link.right), result, strict=True):
            if small and has_calculus(side):
                steps.append(step(f"{_method(side)}, the {name} side is", level, as_tree(value)))
        if proof.term.is_zero:
            shown = [as_tree(result[0])] if small else []
            steps.append(step("both sides are defined, and reduce to one form", level, *shown))
        elif not all(isinstance(value, Term) for value in result):
            left, right = map(as_tree, result)
            steps.append(step("a side is infinite", level, relation(left, link.relation, right)))
        else:
            steps.append(Step("both sides are defined, and the claim comes down to this", level=level))
            steps += writer.steps(_without_scale(proof), level)
    return tuple(steps)


def _method(side: Expr) -> str:
    has_limit = any(isinstance(node, Binder) and node.kind == "limit" for node in walk(side))
    return "by the leading terms of its expansion" if has_limit else "differentiated"
