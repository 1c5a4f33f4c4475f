"""What the tactics that move one variable share: the term stays valid, and closed ends are limits."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from pacverify.symbolic.algebra.elementary import requirements, substitute
from pacverify.symbolic.algebra.signs import NULL, POSITIVE, SignProof, in_case
from pacverify.symbolic.algebra.terms import Term, variable
from pacverify.symbolic.domain.regions import Noting, Region, Slice, substituted
from pacverify.symbolic.proof.rules import ScalarRule
from pacverify.symbolic.search.tactics.splitting import signs_there


class Line(NamedTuple):
    """A slice, with the proofs that a term is valid all along it."""

    piece: Slice
    base: Region
    inside: Region
    validity: tuple[SignProof, ...]


def line_along(term: Term, piece: Slice) -> Line | None:
    base, inside, proofs = piece.wide_base, piece.inside, []
    if not (base and inside):
        return None
    for needed, positive in requirements(term, piece.name):
        proof = inside.search.signs(needed, inside, 0 if inside.evident(needed) else 2, True)
        if 0 in proof.signs or (positive and proof.signs != POSITIVE):
            return None
        proofs.append(proof)
    return Line(piece, base, inside, tuple(proofs))


def on_the_range(proof: SignProof, line: Line, depth: int) -> SignProof:
    """From the sign on the open interval to the sign wherever the variable may lie."""
    piece, signs = line.piece, proof.signs
    parts = (*piece.premises, replace(proof, parts=(*line.validity, *proof.parts), given=piece.open_ends))
    # At a closed end the term is valid and so continuous: it keeps its sign there, but may reach zero.
    if any(end and end.closed for end in (piece.low, piece.high)):
        signs |= NULL
    if single := _single_point(proof.term, piece, depth):
        signs, parts = signs | single.signs, (*parts, single)
    arguments = {"variable": variable(piece.name), "low": piece.low, "high": piece.high}
    return SignProof(proof.term, signs, ScalarRule.RANGE, parts, arguments)


def _single_point(term: Term, piece: Slice, depth: int) -> SignProof | None:
    """The case in which a closed interval has no inside, if that can happen."""
    if not (piece.low and piece.high and piece.low.closed and piece.high.closed):
        return None
    width = piece.high.value - piece.low.value
    if (flat := piece.base.narrowed(width, NULL)) is None:
        return None
    values, scope = {piece.name: piece.low.value}, Noting(piece.base)
    proof = signs_there(substitute(term, values, scope), flat, depth - 1, False)
    x = variable(piece.name)
    squeezed = SignProof(x - piece.low.value, NULL, ScalarRule.CONSEQUENCE, piece.premises)
    piece.base.search.origins.append(squeezed)
    return in_case((width, NULL), substituted(term, values, scope.notes, proof))
