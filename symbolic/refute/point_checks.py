"""Certifying a relation at one exact point, with Arb's enclosures or, for a tie, with algebra."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from pacverify.core.errors import FormulaError, LimitError
from pacverify.formulas.tree import Expr, Link
from pacverify.numeric.certified import arithmetic, intervals
from pacverify.numeric.certified.intervals import UndefinedError, UnsureError, Value
from pacverify.numeric.certified.precision import working_precision
from pacverify.numeric.certified.program import Program
from pacverify.symbolic.algebra import extended
from pacverify.symbolic.algebra.elementary import Extended
from pacverify.symbolic.algebra.obstacles import Undefined, Unsupported
from pacverify.symbolic.algebra.signs import MEANINGS
from pacverify.symbolic.algebra.terms import Term
from pacverify.symbolic.algebra.writing import as_tree
from pacverify.symbolic.claims.definitions import has_calculus
from pacverify.symbolic.domain.cases import Case, branches
from pacverify.symbolic.domain.regions import Region

Place = Mapping[str, Term]  # an exact constant for each variable


class PointCheck(NamedTuple):
    holds: bool
    undefined: str = ""  # why, if it is
    sides: tuple[Expr, ...] = ()  # formulas for the two sides' values at the place


@lru_cache(maxsize=256)
def _program(formula: Expr) -> Program | None:
    return None if has_calculus(formula) else Program(formula)


def enclose(formula: Expr, place: Place, bits: int) -> Value:
    """Raises the evaluator's errors, and UnsureError for a formula with a derivative or a limit."""
    if (program := _program(formula)) is None:
        raise UnsureError("the formula needs calculus")
    inputs = {
        name: Program(as_tree(place[name])).run(bits=bits) if exact is None else exact
        for name in program.names
        for exact in [place[name].rational]
    }
    return program.run(inputs, bits)


def by_enclosures(link: Link, place: Place, bits: int) -> PointCheck | None:
    values = []
    for side in (link.left, link.right):
        try:
            values.append(enclose(side, place, bits))
        except UndefinedError as error:
            return PointCheck(False, error.cause)
        except (UnsureError, LimitError):
            continue
    if len(values) < 2:
        return None
    first, second = map(intervals.infinite, values)
    try:
        with working_precision(bits):
            sign = (
                (first > second) - (first < second)
                if first or second
                else intervals.sign(arithmetic.subtract(*values))
            )
    except FormulaError:
        return None
    return (
        None if sign is None else PointCheck(sign in MEANINGS[link.relation], sides=(link.left, link.right))
    )


def by_algebra(link: Link, place: Place, everywhere: Region) -> PointCheck | None:
    def compare(case: Case) -> tuple[int, Extended, Extended]:
        left, right = case.value(link.left), case.value(link.right)
        return case.region.sign(extended.difference(left, right)), left, right

    outcomes = list(branches(Case(everywhere, frozenset(place), dict(place)), compare))
    # More than one branch means that a sign was not settled.
    if len(outcomes) != 1 or isinstance(result := outcomes[0][1], Unsupported):
        return None
    if isinstance(result, Undefined):
        return PointCheck(False, str(result))
    sign, *values = result
    shown = (link.left, link.right) if outcomes[0][0].roots else tuple(map(as_tree, values))
    return PointCheck(sign in MEANINGS[link.relation], sides=shown)


def judge(link: Link, place: Place, everywhere: Region) -> PointCheck | None:
    """None if it is not certain either way."""
    return (
        by_enclosures(link, place, 128)
        or by_enclosures(link, place, 1024)
        or by_algebra(link, place, everywhere)
        or by_enclosures(link, place, 16384)
    )
