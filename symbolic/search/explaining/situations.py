"""The hypotheses in force at one place in a proof, and the way from them to a fact that the search used."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction

from pacverify.formulas.tree import Call, Chain, Link, Number
from pacverify.symbolic.algebra.signs import NEGATIVE, RELATIONS, Fact, SignProof, Signs, times
from pacverify.symbolic.algebra.terms import Term
from pacverify.symbolic.algebra.writing import Writer
from pacverify.symbolic.proof.rules import ScalarRule
from pacverify.symbolic.proof.tree import Proof
from pacverify.symbolic.search.explaining.notation import Notation

NOUGHT = Number(Fraction(0))
# How hard to look for the derivation of a fact: the steps in it, and the candidates for each.
_MAX_CHAIN = 5
_MAX_ORIGINS = 12


class _Underived(Exception):
    """A derivation from another branch of the search needs a fact that is not in force here."""


def _monic(term: Term, signs: Signs) -> Fact:
    scale = 1 if term.is_zero else term.top.leading_coefficient()
    return term / scale, signs if scale > 0 else times(signs, NEGATIVE)


def is_plain(term: Term) -> bool:
    """Such as 1 - p or exp(x) - 1, whose sign goes without saying."""
    small = all(member.argument.size <= 4 for member in term.atoms)
    return small and term.bottom.is_one() and len(term.top) <= 2 + (term.top.total_degree() == 1)


class Origins:
    """The derivations that a search has recorded, by their conclusions."""

    def __init__(self, recorded: list[SignProof]) -> None:
        self._recorded, self._read = recorded, 0
        self._by_term: dict[Term, dict[object, tuple[Signs, SignProof]]] = defaultdict(dict)

    def of(self, term: Term, signs: Signs) -> list[SignProof]:
        for proof in self._recorded[self._read :]:
            key, own = _monic(proof.term, proof.signs)
            shape = (own, *((part.term, part.signs, part.rule) for part in proof.parts))
            self._by_term[key].setdefault(shape, (own, proof))
        self._read = len(self._recorded)
        return [proof for own, proof in self._by_term[term].values() if own <= signs]


class Page:
    """What all parts of one proof share."""

    def __init__(
        self, origins: Origins, calls: Mapping[Term, Call], explain: Callable[[SignProof, Situation], Proof]
    ) -> None:
        self.origins, self.explain = origins, explain
        self.exact, self.shown = Writer(), Notation(calls)
        self.deriving: list[Term] = []

    def link(self, term: Term, signs: Signs) -> Link:
        """With no sign ruled out, it says only that the term is defined."""
        tree = self.exact.tree(term)
        return Link(tree, RELATIONS[signs], NOUGHT) if signs in RELATIONS else Link(tree, "=", tree)

    def chain(self, term: Term, signs: Signs) -> Chain:
        tree = self.shown.tree(term)
        return Chain((tree, NOUGHT), (RELATIONS[signs],)) if signs in RELATIONS else Chain((tree,), ())

    def condition(self, term: Term, signs: Signs) -> Link:
        """`x > 1` for x - 1 > 0."""
        if len(term.atoms) == 1 and term.bottom.is_one() and term.top.total_degree() == 1:
            (term, signs), x = _monic(term, signs), term.atoms[0].term
            return Link(self.exact.tree(x), RELATIONS[signs], self.exact.tree(x - term))
        if len(term.top) == 2 and term.bottom.is_one() and term.top.coeffs()[0] * term.top.coeffs()[1] < 0:
            above = term.polynomial(
                term.top.context().from_dict({m: c for m, c in term.top.terms() if c > 0})
            )
            return Link(self.exact.tree(above), RELATIONS[signs], self.exact.tree(above - term))
        return self.link(term, signs)


class Situation:
    """A parent's hypotheses and some more. Where a variable is `moved`, the parent's about it are dropped."""

    def __init__(self, page: Page, parent: Situation | None = None, moved: str = "") -> None:
        self.page, self._parent, self._moved = page, parent, moved
        self._facts: dict[Term, list[tuple[Signs, Callable[[], Proof] | None]]] = defaultdict(list)
        self._proofs: dict[SignProof, Proof] = {}
        self._derived: dict[Fact, Proof | None] = {}
        self.carried: list[Proof] = []  # facts that had to be derived before the variable moved

    def assuming(
        self, facts: Iterable[Fact], proof: Callable[[], Proof] | None = None, moved: str = ""
    ) -> Situation:
        """`proof` is for a fact that is not itself a hypothesis, but follows from one."""
        inner = Situation(self.page, self, moved)
        for term, signs in (_monic(*fact) for fact in facts):
            inner._facts[term].append((signs, proof))
        return inner

    def proof(self, found: SignProof) -> Proof:
        if found not in self._proofs:
            if found.rule is not ScalarRule.ASSUMPTION:
                self._proofs[found] = self.page.explain(found, self)
            elif proof := self.derived(found.term, found.signs):
                self._proofs[found] = proof
            elif self.page.deriving:
                raise _Underived
            else:
                self._proofs[found] = self._leaf(ScalarRule.CONSEQUENCE, found.term, found.signs)
        return self._proofs[found]

    def derived(self, term: Term, signs: Signs) -> Proof | None:
        """A proof of this fact, or of a multiple of it."""
        fact = _monic(term, signs)
        if fact not in self._derived:
            if proof := self._in_force(fact, term, signs):
                return proof
            if fact[0] in self.page.deriving:
                return None
            proof = self._from_origins(fact) or self._carried_over(term, signs)
            if proof is None and self.page.deriving:
                return None  # it may only have met a circle
            self._derived[fact] = proof
        return self._derived[fact]

    def _in_force(self, fact: Fact, term: Term, signs: Signs) -> Proof | None:
        for own, proof in self._facts.get(fact[0], ()):
            if own <= fact[1]:
                return proof() if proof else self._leaf(ScalarRule.ASSUMPTION, term, signs)
        if self._parent is None or self._moved in term.variables:
            return None
        return self._parent._in_force(fact, term, signs)

    def _from_origins(self, fact: Fact) -> Proof | None:
        if len(self.page.deriving) >= _MAX_CHAIN:
            return None
        self.page.deriving.append(fact[0])
        try:
            for origin in self.page.origins.of(*fact)[:_MAX_ORIGINS]:
                try:
                    return self.proof(origin)
                except _Underived:
                    continue
            return None
        finally:
            self.page.deriving.pop()

    def _carried_over(self, term: Term, signs: Signs) -> Proof | None:
        situation: Situation | None = self
        while situation and not situation._moved:
            situation = situation._parent
        if not (situation and situation._parent) or situation._moved in term.variables:
            return None
        if (proof := situation._parent.derived(term, signs)) is None:
            return None
        situation.carried.append(proof)
        return self._leaf(ScalarRule.ASSUMPTION, term, signs)

    def _leaf(self, rule: ScalarRule, term: Term, signs: Signs) -> Proof:
        return Proof(rule, self.page.link(term, signs), routine=True)
