"""Signs from known zeros, for a function that touches zero more than once."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator
from typing import NamedTuple

from pacverify.symbolic.algebra.elementary import requirements, substitute
from pacverify.symbolic.algebra.obstacles import Obstacle
from pacverify.symbolic.algebra.signs import SignProof, one_sided, power, strict_sign, times
from pacverify.symbolic.algebra.solving import solve
from pacverify.symbolic.algebra.terms import ONE, Term, variable
from pacverify.symbolic.domain.pivots import divisors, likely_values
from pacverify.symbolic.domain.regions import End, Noting, Region, Slice
from pacverify.symbolic.proof.rules import ScalarRule
from pacverify.symbolic.search.tactics.lines import Line, line_along, on_the_range
from pacverify.symbolic.search.tactics.splitting import by_cases

_LEAST_DEPTH = 2
_MAX_SIZE, _MAX_VARIABLES = 80, 2
_MAX_ORDER = 5
_FRACTIONS = [ONE * top / bottom for top, bottom in ((2, 1), (1, 3), (2, 3), (1, 4), (3, 4), (1, 5), (1, 10))]


class _Zero(NamedTuple):
    value: Term
    multiplicity: int  # 0 where only the derivative vanishes
    validity: tuple[SignProof, ...]


class _Graph(NamedTuple):
    """The term over a divisor along a line, with its zeros and turning points in rising order."""

    line: Line
    divisor: Term
    function: Term
    landmarks: list[_Zero]


def interpolation(term: Term, region: Region, depth: int, strict: bool) -> Iterator[SignProof]:
    for graph in region.remembered(_graphs, term) if depth >= _LEAST_DEPTH else ():
        zeros = [zero for zero in graph.landmarks if zero.multiplicity]
        runs = [
            zeros[i : i + size] for size in range(len(zeros), 1, -1) for i in range(len(zeros) - size + 1)
        ]
        for run in runs:
            if proof := _through(term, graph, run, depth, strict):
                yield on_the_range(proof, graph.line, depth)


def landmarks(term: Term, region: Region, depth: int, strict: bool) -> Iterator[SignProof]:
    """Cut the line at all of them at once, so that each piece may be monotone."""
    for graph in region.remembered(_graphs, term) if depth > _LEAST_DEPTH else ():
        if graph.line.base is not graph.line.piece.base:
            continue  # where the interval shrinks to a point, a landmark may be undefined
        cuts = [variable(graph.line.piece.name) - each.value for each in graph.landmarks]
        if len(cuts := [cut for cut in cuts if not one_sided(region.signs(cut))]) > 1:
            yield from by_cases(term, cuts[0], region, depth, strict, cuts[1:])
            return


def _derivative(function: Term, name: str, order: int) -> Term:
    return _derivative(function.derivative(name), name, order - 1) if order else function


def _through(term: Term, graph: _Graph, zeros: list[_Zero], depth: int, strict: bool) -> SignProof | None:
    (piece, base, inside, _), search = graph.line, graph.line.inside.search
    x, order = variable(piece.name), sum(zero.multiplicity for zero in zeros)
    factors = [search.signs(x - zero.value, inside) for zero in zeros]
    scale = search.signs(graph.divisor, inside)
    signs = scale.signs
    for zero, factor in zip(zeros, factors, strict=True):
        signs = times(signs, power(factor.signs, zero.multiplicity))
    notes = Noting(base)
    apart = [notes.evident(second.value - first.value) for first, second in itertools.pairwise(zeros)]
    if order > _MAX_ORDER or not one_sided(signs) or any(gap != 1 for gap in apart):
        return None
    # The interval that holds the variable's range and the zeros.
    ends: list[End | None] = []
    for end, zero in ((piece.low, zeros[0]), (piece.high, zeros[-1])):
        beyond = end and search.signs((end.value - zero.value) * end.side, base)
        if beyond and not one_sided(beyond.signs):
            return None
        notes.notes += [beyond] if beyond else []
        ends.append(end and End(zero.value if beyond and 1 in beyond.signs else end.value, end.side, False))
    hull = line_along(graph.function, Slice(piece.name, ends[0], ends[1], base))
    if hull is None or not one_sided(
        search.sampled(top := _derivative(graph.function, piece.name, order), hull.inside)
    ):
        return None
    if not one_sided((bend := search.signs(top, hull.inside, depth - 1, strict)).signs):
        return None
    arguments = {"variable": x, "function": graph.function, "divisor": graph.divisor}
    slope = SignProof(top, bend.signs, ScalarRule.SLOPE, (bend,), {**arguments, "order": str(order)})
    everywhere = SignProof(
        top, bend.signs, ScalarRule.FOR_ANY, (*hull.validity, slope), {"variable": x}, hull.piece.open_ends
    )
    parts = (scale, *(proof for zero in zeros for proof in zero.validity), *notes.notes, *factors, everywhere)
    listed = tuple(zero.value for zero in zeros for _ in range(zero.multiplicity))
    return SignProof(
        term, times(signs, bend.signs), ScalarRule.INTERPOLATION, parts, {**arguments, "zeros": listed}
    )


def _graphs(term: Term, region: Region) -> list[_Graph]:
    graphs = []
    if term.size > _MAX_SIZE or len(term.variables) > _MAX_VARIABLES:
        return []
    for name in sorted(term.variables):
        if all(member.kind == "variable" or member.index for member in term.moving(name)):
            continue
        for line in filter(None, (line_along(term, piece) for piece in region.slices(name)[:1])):
            for divisor in [d for d in dict.fromkeys([ONE, *divisors(term, name)]) if line.inside.evident(d)][
                :2
            ]:
                region.search.budget.spend(10 + term.size)
                with contextlib.suppress(Obstacle):
                    if len(found := _landmarks(term / divisor, line)) > 1:
                        graphs.append(_Graph(line, divisor, term / divisor, found))
    return sorted(graphs, key=lambda graph: (-len(graph.landmarks), graph.divisor != ONE))


def _landmarks(function: Term, line: Line) -> list[_Zero]:
    """Zeros often lie at plain values or inflections, or are mirror images in an inflection."""
    name, base = line.piece.name, line.base
    plain = [*likely_values(function, name), *(end.value for end in (line.piece.low, line.piece.high) if end)]
    plain += _FRACTIONS if len(function.variables) == 1 else []
    if not (first := [zero for value in dict.fromkeys(plain) if (zero := _zero(function, value, line))]):
        return []
    factors = (f for order in (2, 3) for f, k in _derivative(function, name, order).factors()[1] if k > 0)
    mirrors = [root.value for factor in factors if (root := solve(factor, name, line.inside))]
    others = [*mirrors, *(mirror * 2 - zero.value for mirror in mirrors for zero in first)]
    found = first + [
        z for value in dict.fromkeys(others) if value not in plain and (z := _zero(function, value, line))
    ]
    ordered: list[_Zero] = []
    for zero in found:
        gaps = (base.search.signs(zero.value - other.value, base, 1, True) for other in ordered)
        if all(strict_sign(gap.signs) for gap in gaps):
            ordered.append(zero)
    return sorted(ordered, key=lambda zero: sum(base.evident(zero.value - z.value) or 0 for z in ordered))


def _zero(function: Term, value: Term, line: Line) -> _Zero | None:
    name, scope, search = line.piece.name, Noting(line.base), line.base.search
    if not any(search.may_vanish(_derivative(function, name, k), name, value, line.inside) for k in (0, 1)):
        return None
    with contextlib.suppress(Obstacle):
        for needed, positive in requirements(function, name):
            if scope.evident(substitute(needed, {name: value}, scope)) not in (1, 1 if positive else -1):
                return None
        vanishing = (
            substitute(_derivative(function, name, k), {name: value}, scope).is_zero
            for k in range(_MAX_ORDER)
        )
        multiplicity = next((k for k, is_zero in enumerate(vanishing) if not is_zero), _MAX_ORDER)
        if multiplicity or substitute(function.derivative(name), {name: value}, scope).is_zero:
            return _Zero(value, multiplicity, tuple(scope.notes))
    return None
