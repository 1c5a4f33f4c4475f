"""The sign of a polynomial in a few variables, and a Taylor polynomial at a point of tight contact."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence

from flint import fmpq, fmpq_mpoly_ctx

from pacverify.symbolic.algebra.cells import Sample, open_cells
from pacverify.symbolic.algebra.elementary import grouped, log, substitute
from pacverify.symbolic.algebra.obstacles import Obstacle
from pacverify.symbolic.algebra.signs import NULL, Fact, SignProof, assumed, of_sum, one_sided
from pacverify.symbolic.algebra.terms import Atom, Polynomial, Term, as_term, product, total, variable
from pacverify.symbolic.domain.regions import Region
from pacverify.symbolic.proof.rules import ScalarRule

_MAX_VARIABLES = 3
_CELLS_DEPTH = 2  # any other argument is easier to check, so it is tried first
_TAYLOR_DEPTH = 3
_CENTRES = (fmpq(1, 2), fmpq(0), fmpq(1))
_LEAST_CONTACT, _MAX_ORDER = 3, 10


def _is_polynomial(term: Term) -> bool:
    return term.bottom.is_one() and term.is_plain


def cells(term: Term, region: Region, depth: int, strict: bool) -> Iterator[SignProof]:
    if depth >= _CELLS_DEPTH and _is_polynomial(term) and len(term.variables) <= _MAX_VARIABLES:
        yield from filter(None, [region.remembered(_on_cells, term)])


def _on_cells(term: Term, region: Region) -> SignProof | None:
    for name in sorted(region.variables - term.variables):
        region = slices[0].base if (slices := region.slices(name)) else region
    facts = [fact for fact in region.facts.items() if _is_usable(fact, term)]
    # The last variable is eliminated first, which is cheapest for that of least degree.
    names = [a.name for _, a in sorted(zip(term.top.degrees(), term.atoms, strict=True), key=lambda p: -p[0])]
    own, *walls = (_in_ring(each, names) for each in (term, *(wall for wall, _ in facts)))

    def is_inside(point: Sample) -> bool:
        full = (*point, *[fmpq(0)] * (len(names) - len(point)))
        pairs = zip(walls, facts, strict=True)
        return all(
            (wall(*full) > 0) == (1 in fact[1])
            for wall, fact in pairs
            if not any(wall.degrees()[len(point) :])
        )

    signs, count = NULL, 0
    try:
        for point in open_cells([own, *walls], is_inside, region.search.budget):
            signs, count = signs | {1 if own(*point) > 0 else -1}, count + 1
            if not one_sided(signs):
                return None
    except Obstacle:
        return None
    parts = tuple(assumed(*fact) for fact in facts)
    return SignProof(term, signs, ScalarRule.CELLS, parts, {"count": str(count)}) if count else None


def _is_usable(fact: Fact, term: Term) -> bool:
    """A weak inequality must be concave, so that each point is a limit of points where it is strict."""
    wall, signs = fact
    if not (_is_polynomial(wall) and wall.variables <= term.variables and one_sided(signs) and signs != NULL):
        return False
    if 0 not in signs or wall.top.total_degree() == 1:
        return True
    curved = [(powers, c) for powers, c in wall.top.terms() if sum(powers) > 1]
    return all(sum(powers) == max(powers) == 2 and (c < 0) == (1 in signs) for powers, c in curved)


def _in_ring(term: Term, names: Sequence[str]) -> Polynomial:
    places = {old: names.index(member.name) for old, member in enumerate(term.atoms)}
    return term.top.project_to_context(fmpq_mpoly_ctx.get(("x", len(names)), "lex"), places)


def taylor(term: Term, region: Region, depth: int, strict: bool) -> Iterator[SignProof]:
    """Where a term vanishes to a high order, its Taylor polynomial carries the contact."""
    if depth < _TAYLOR_DEPTH or not 2 <= len(term.variables) <= _MAX_VARIABLES or _is_polynomial(term):
        return
    search = region.search
    for centre, polynomial in region.remembered(_taylor_polynomials, term):
        first = search.signs(polynomial, region, _CELLS_DEPTH)
        if one_sided(first.signs):
            rest = search.signs(term - polynomial, region, depth - 1, strict)
            signs = of_sum([first.signs, rest.signs])
            yield SignProof(term, signs, ScalarRule.TAYLOR, (first, rest), {"centre": centre})
            return


def _taylor_polynomials(term: Term, region: Region) -> list[tuple[dict[str, Term], Term]]:
    """Those for which both parts seem to have the term's sign."""
    search, names, found = region.search, sorted(term.variables), []
    if not all(_is_polynomial(member.argument) for member in term.atoms if member.variables):
        return []
    for values in itertools.product(_CENTRES, repeat=len(names)):
        centre = dict(zip(names, map(as_term, values), strict=True))
        search.budget.spend(term.size)
        if (low := _expanded(term, centre, _LEAST_CONTACT - 1, region)) is None or not low.is_zero:
            continue
        search.budget.spend(20 * term.size)
        if (whole := _expanded(term, centre, _MAX_ORDER, region)) is None or not _is_polynomial(whole):
            continue
        back = {name: variable(name) - value for name, value in centre.items()}
        # The term's own polynomial part goes wholly into the Taylor polynomial, which leaves a simple rest.
        for order in range(max(_LEAST_CONTACT, int(term.top.total_degree())), _MAX_ORDER + 1):
            part = substitute(_truncated(whole, order), back, region)
            seen = (search.sampled(each, region) for each in (part, term - part))
            if (
                part.variables
                and (centre, part) not in found
                and all(s <= search.sampled(term, region) for s in seen)
            ):
                found.append((centre, part))
    return found


def _expanded(term: Term, centre: Mapping[str, Term], order: int, region: Region) -> Term | None:
    """The Taylor polynomial, with each variable standing for its distance from the centre."""
    shift = {name: variable(name) + value for name, value in centre.items()}

    def series(member: Atom) -> Term | None:
        if member.kind == "variable":
            return shift[member.name]
        start = substitute(member.argument, centre, region)
        change = substitute(member.argument, shift, region) - start
        assert start.rational is not None
        if member.kind == "exp":
            return (
                None
                if start.rational
                else total((change * member.rate) ** k / math.factorial(k) for k in range(order + 1))
            )
        if start.rational <= 0:
            return None
        return log(start, region) - total((-change / start) ** k / k for k in range(1, order + 1))

    moving = [member for member in term.atoms if member.variables]
    images = [image for member in moving if (image := series(member))]
    if len(images) < len(moving):
        return None
    images = [_truncated(image, order) for image in images]
    summands = (
        coefficient * product(image**k for image, k in zip(images, powers, strict=True))
        for powers, coefficient in grouped(term, term.top, moving)
    )
    return _truncated(total(summands), order)


def _truncated(term: Term, order: int) -> Term:
    places = [place for place, member in enumerate(term.atoms) if member.variables]
    kept = {powers: c for powers, c in term.top.terms() if sum(powers[place] for place in places) <= order}
    return term.polynomial(term.top.context().from_dict(kept))
