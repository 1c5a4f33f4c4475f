"""Sets of possible signs, and proofs that a term's sign lies in one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from pacverify.formulas.tree import Relation
from pacverify.symbolic.algebra.terms import Term
from pacverify.symbolic.proof.rules import ScalarRule

Signs = frozenset[int]
NEGATIVE, NULL, POSITIVE = frozenset({-1}), frozenset({0}), frozenset({1})
NONZERO, ANY = NEGATIVE | POSITIVE, frozenset({-1, 0, 1})

# The signs of left - right for which a relation holds.
MEANINGS: dict[Relation, Signs] = {
    "=": NULL,
    "!=": NONZERO,
    "<": NEGATIVE,
    "<=": NEGATIVE | NULL,
    ">": POSITIVE,
    ">=": POSITIVE | NULL,
}
RELATIONS = {signs: relation for relation, signs in MEANINGS.items()}
Fact = tuple[Term, Signs]


@dataclass(eq=False, slots=True)
class SignProof:
    """`term` has one of `signs`. The search makes many of these, and only those that it keeps become trees.

    `arguments` are terms, words or tuples of them. The facts in `given` are assumed in `parts`.
    """

    term: Term
    signs: Signs
    rule: ScalarRule
    parts: tuple[SignProof, ...] = ()
    arguments: Mapping[str, Any] | None = None
    given: tuple[Fact, ...] = ()
    role: str = ""


def assumed(term: Term, signs: Signs) -> SignProof:
    return SignProof(term, signs, ScalarRule.ASSUMPTION)


def in_case(fact: Fact, proof: SignProof) -> SignProof:
    return SignProof(proof.term, proof.signs, ScalarRule.CASE, (proof,), given=(fact,))


def one_sided(signs: Signs) -> bool:
    return not signs >= NONZERO


def strict_sign(signs: Signs) -> int:
    """1 or -1 if that is the only sign; otherwise 0."""
    return sum(signs) if len(signs) == 1 else 0


def times(first: Signs, second: Signs) -> Signs:
    return frozenset(a * b for a in first for b in second)


def power(signs: Signs, exponent: int) -> Signs:
    """A factor of a denominator is not zero, since the term is valid."""
    return frozenset(sign ** abs(exponent) for sign in signs if sign or exponent > 0)


def of_sum(parts: Iterable[Signs]) -> Signs:
    result = NULL
    for part in parts:
        if any(a * b < 0 for a in result for b in part):
            return ANY
        result = frozenset(a or b for a in result for b in part)
    return result
