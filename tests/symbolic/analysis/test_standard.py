"""The cited sums, integrals and bounds are held against certified values, which share no code with them."""

import itertools
import random
from fractions import Fraction

import pytest

from pacverify.core.errors import FormulaError
from pacverify.formulas.tree import Binary
from pacverify.numeric.certified.intervals import bounds
from pacverify.numeric.certified.program import Program
from pacverify.symbolic.algebra.signs import MEANINGS
from pacverify.symbolic.analysis.building import relation
from pacverify.symbolic.analysis.standard import BOUNDS, INTEGRALS, LAWS, SUMS

ENTRIES = [*itertools.chain(*SUMS), *INTEGRALS, *BOUNDS, *LAWS]
WHOLE = [Fraction(k) for k in (-2, -1, 0, 1, 2, 3, 4, 7, 30)]
REAL = [*WHOLE[:-1], *map(Fraction, ("-3/2", "-1/2", "1/3", "3/4", "5/2"))]


def possible_signs(text, point):
    link = relation(text)
    # Stirling's bounds differ from the factorial only in late digits.
    bits = 96 if "sqrt" in text and "/e)" in text else 24
    low, high = bounds(Program(Binary("-", link.left, link.right)).run(point, bits))
    assert high - low < 1e-4 * (1 + abs(high)) or high - low < 1e-6 * abs(
        bounds(Program(link.right).run(point))[0]
    )
    return {
        sign for sign, holds in ((-1, low < 0), (0, low <= 0 <= high), (1, high > 0)) if holds
    }, link.relation


def holds(text, point):
    signs, sign = possible_signs(text, point)
    return bool(signs & MEANINGS[sign])


def points(entry):
    names = relation(entry.statement).variables
    grid = list(itertools.product(*(WHOLE if name in entry.whole else REAL for name in names)))
    random.Random(0).shuffle(grid)
    every = (dict(zip(names, values, strict=True)) for values in grid)
    return (point for point in every if all(holds(premise, point) for premise in entry.premises))


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.statement[:60])
def test_a_standard_statement_holds_wherever_its_premises_do(entry):
    checked, is_slow = 0, "oo" in entry.statement or "integral" in entry.statement
    for point in itertools.islice(points(entry), 2 if is_slow else 40):
        try:
            assert holds(entry.statement, point), point
            checked += 1
        except FormulaError:
            # Only the alternating harmonic series and a binomial at a pole have no certified value.
            assert point.get("r") == -1 or (entry in LAWS and "binomial" in entry.statement), point
    assert checked


def test_a_false_entry_would_be_caught():
    assert not holds("sum(r^k, k, 1, oo) = 1/(1 - r)", {"r": Fraction(1, 3)})
    assert not holds("xi(n) < 2*sqrt(n)", {"n": 1})
