"""The search for a term's sign: factor it, then try the tactics on each factor, to a given depth."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from pacverify.symbolic.algebra.obstacles import Obstacle
from pacverify.symbolic.algebra.signs import (
    ANY,
    NONZERO,
    SignProof,
    Signs,
    assumed,
    one_sided,
    power,
    strict_sign,
    times,
)
from pacverify.symbolic.algebra.terms import Term, product
from pacverify.symbolic.budget import Budget, OutOfBudget
from pacverify.symbolic.domain.regions import Region
from pacverify.symbolic.domain.sampling import Guide
from pacverify.symbolic.proof.rules import ScalarRule
from pacverify.symbolic.search.tactics import (
    interpolation,
    monotone,
    polynomials,
    rewriting,
    splitting,
    subdivision,
)
from pacverify.symbolic.search.tactics.evident import evident

Tactic = Callable[[Term, Region, int, bool], Iterator[SignProof]]

TACTICS: tuple[Tactic, ...] = (
    rewriting.square_root,
    rewriting.exponentials,
    monotone.monotone,
    rewriting.discriminant,
    rewriting.logarithms,
    interpolation.interpolation,
    interpolation.landmarks,
    polynomials.taylor,
    splitting.turning_points,
    monotone.single_turn,
    rewriting.late_square_root,
    rewriting.assumption,
    rewriting.summands,
    splitting.contradiction,
    splitting.closed_ends,
    polynomials.cells,
    subdivision.subdivision,
    rewriting.other_form,
)
_GUIDE_STEPS = 20  # what it costs to draw a region's points


def _enough(signs: Signs, strict: bool) -> bool:
    return len(signs) == 1 or (not strict and one_sided(signs))


class SignSearch:
    """One claim's search, with all that it has learnt.

    Without `guided`, no goal is given up because of sampled values, so that a test can see whether a tactic
    would prove something false.
    """

    def __init__(self, budget: Budget, *, guided: bool = True) -> None:
        self.budget, self._guided = budget, guided
        self.everywhere = Region(self)
        self.origins: list[SignProof] = []
        self._known: dict[tuple[Term, Region], SignProof] = {}
        self._tried: dict[tuple[Term, Region, bool], int] = {}
        self._guides: dict[Region, Guide] = {}

    def _guide(self, region: Region) -> Guide:
        if region not in self._guides:
            self.budget.spend(_GUIDE_STEPS)
            self._guides[region] = Guide(region)
        return self._guides[region]

    def sampled(self, term: Term, region: Region) -> Signs:
        return self._guide(region).signs(term, self.budget)

    def inhabited(self, region: Region) -> bool:
        return bool(self._guide(region).points)

    def may_vanish(self, term: Term, name: str, value: Term, region: Region) -> bool:
        return not self._guide(region).rules_out(term, name, value)

    def signs(self, term: Term, region: Region, depth: int = 0, strict: bool = False) -> SignProof:
        if term.rational is not None:
            return SignProof(
                term, frozenset({(term.rational > 0) - (term.rational < 0)}), ScalarRule.ARITHMETIC
            )
        proof = self._factored(term, region, 0, strict)
        if depth <= 0 or _enough(proof.signs, strict) or self._hopeless(term, region):
            return proof
        proof = self._factored(term, region, depth, strict)
        if not one_sided(proof.signs):
            # Factors that change sign together.
            mixed = [f for f, k in term.factors()[1] if k % 2 and self.sampled(f, region) == NONZERO]
            if len(mixed) > 1:
                try:
                    proof = next(splitting.by_cases(term, mixed[0], region, depth - 1, strict), proof)
                except Obstacle:
                    return proof
        return proof

    def _hopeless(self, term: Term, region: Region) -> bool:
        return self._guided and self.sampled(term, region) == NONZERO

    def _factored(self, term: Term, region: Region, depth: int, strict: bool) -> SignProof:
        constant, factors = term.factors()
        if constant == 1 and len(factors) == 1 and factors[0][1] == 1:
            return self._polynomial(factors[0][0], region, depth, strict)
        signs = rest = frozenset({1 if constant > 0 else -1})
        parts, unknown = [], []
        for factor, exponent in factors:
            matters = exponent % 2 or (strict and exponent > 0)
            proof = self._polynomial(factor, region, depth if matters else 0, strict and exponent > 0)
            parts += [proof] * (proof.signs != ANY)
            # With no possible sign left there is no point at all, and any answer is right.
            own = power(proof.signs, exponent) or ANY
            signs = times(signs, own)
            if strict_sign(own):
                rest = times(rest, own)
            else:
                unknown.append((factor, exponent))
        if len(unknown) > 1 and any(len(fact.factors()[1]) > 1 for fact in region.facts):
            together = product(factor ** (2 - exponent % 2) for factor, exponent in unknown)
            if together in region.facts:
                signs = signs & times(rest, region.facts[together]) or signs
                parts.append(assumed(together, region.facts[together]))
        return SignProof(term, signs, ScalarRule.FACTORS, tuple(parts))

    def _polynomial(self, term: Term, region: Region, depth: int, strict: bool) -> SignProof:
        key = (term, region)
        if key not in self._known:
            self.budget.spend(3 + len(term.top) // 3)
            self._known[key] = assumed(term, region.facts.get(term, ANY))
            try:
                self._improve(key, evident(term, region), True)
            except OutOfBudget:
                del self._known[key]
                raise
        before = self._tried.get((*key, strict), 0)
        if (
            depth > before
            and not _enough(self._known[key].signs, strict)
            and not self._hopeless(term, region)
        ):
            # Marked first, so that a tactic that comes back to this goal does not go round again.
            self._tried[*key, strict] = depth
            try:
                self.budget.spend(8 + len(term.top))
                for tactic in TACTICS:
                    self._improve(key, tactic(term, region, depth, strict), strict)
            except OutOfBudget:
                self._tried[*key, strict] = before
                raise
        return self._known[key]

    def _improve(self, key: tuple[Term, Region], proofs: Iterator[SignProof], strict: bool) -> None:
        try:
            while not _enough(self._known[key].signs, strict) and (proof := next(proofs, None)):
                known = self._known[key]
                both = proof.signs & known.signs
                if both and both != known.signs:
                    together = SignProof(key[0], both, ScalarRule.TOGETHER, (known, proof))
                    self._known[key] = proof if both == proof.signs else together
        except Obstacle:
            return
