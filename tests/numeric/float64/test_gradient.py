"""The partial derivatives of kl_inverse, against certified difference quotients."""

import itertools
import math
from fractions import Fraction

import pytest

from pacverify.formulas.plain import parse_formula
from pacverify.numeric.certified.intervals import bounds
from pacverify.numeric.certified.program import Program
from pacverify.numeric.float64 import kl_inverse_gradient

INF = math.inf
RISKS = [5e-324, 1e-260, 1e-12, 0.1, 0.5, 0.99999, 1 - 2**-53]
COMPLEXITIES = [5e-324, 1e-250, 1e-16, 7e-5, 1e-3, 0.05, 3, 60, 600]
INVERSE = Program(parse_formula("kl_inverse(r, c)"))


@pytest.mark.parametrize(("risk", "complexity"), list(itertools.product(RISKS, COMPLEXITIES)))
def test_slopes(risk, complexity):
    def inverse(point):
        return bounds(INVERSE.run(point, bits=2600))[0]

    point = {"r": Fraction(risk), "c": Fraction(complexity)}
    for name, slope in zip(point, kl_inverse_gradient(risk, complexity), strict=True):
        step = point[name] / 2**160
        quotient = (inverse(point | {name: point[name] + step}) - inverse(point)) / step
        assert slope == pytest.approx(float(quotient), rel=1e-12, abs=1e-300)


@pytest.mark.parametrize(
    ("risk", "complexity", "slopes"),
    [
        (0.3, 0, (1, INF)),
        (0, 0, (1, 1)),
        (1, 0, (1, 0)),
        (0, 2, (INF, math.exp(-2))),
        (1, 2, (0, 0)),
        (0.3, 1.7e308, (0, 0)),
        (0.3, INF, (0, 0)),
        (0, INF, (0, 0)),
    ],
)
def test_edges(risk, complexity, slopes):
    assert kl_inverse_gradient(risk, complexity) == pytest.approx(slopes, rel=1e-15, abs=0)


def test_arrays_give_two_arrays():
    by_risk, by_complexity = kl_inverse_gradient([[0.1], [0.2]], [0.01, 0.1, 1])
    assert by_risk.shape == by_complexity.shape == (2, 3)
    assert (by_risk[1, 2], by_complexity[1, 2]) == pytest.approx(kl_inverse_gradient(0.2, 1), rel=1e-14)
