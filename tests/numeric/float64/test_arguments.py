"""What the float64 functions accept, return and refuse."""

import math
import subprocess
import sys
import tracemalloc
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from pacverify.bounds import CATALOGUE
from pacverify.numeric import float64
from pacverify.numeric.float64.arrays import BLOCK

ORDINARY = {
    **{"risk": 0.1, "complexity": 0.05, "q": 0.1, "p": 0.3, "temperature": 0.5},
    **{"kl": 5.0, "n": 100, "delta": 0.05, "ratio": 1.1, "k": 7},
    **{"mean": 0.1, "second": 0.05, "variance": 0.02, "a": -1, "b": 1, "mu": 0.25, "plus": 0.1, "minus": 0.1},
    **{"gibbs": 0.2, "tandem": 0.08, "disagreement": 0.24, "n2": 2000, "population": 300, "share": 0.5},
    **{
        "previous": 0.3,
        "f0": 0.9,
        "f1": 0.1,
        "f2": 0.02,
        "gamma": 0.5,
        "parts": 2,
        "j": 3,
        "c1": 1.2,
        "c2": 1.1,
    },
    **{"sigma": 0.5, "mu0": 0.1, "sigma0": 1},
}
PARAMETERS = [(name, parameter) for name, entry in CATALOGUE.items() for parameter in entry.parameters]


def call(name, **changes):
    ordinary = {parameter.name: ORDINARY[parameter.name] for parameter in CATALOGUE[name].parameters}
    return getattr(float64, name)(**ordinary | changes)


def outside(domain):
    yield from (math.nan, -math.inf, domain.low - 1e-9 if domain.low_closed else float(domain.low))
    if not domain.high_closed:
        yield float(domain.high)
    elif domain.high < math.inf:
        yield math.nextafter(domain.high, math.inf)
    if domain.whole:
        yield 50.5


@pytest.mark.parametrize(("name", "parameter"), PARAMETERS, ids=lambda each: getattr(each, "name", each))
def test_a_bad_value_is_named_with_its_index(name, parameter):
    key = parameter.name
    for bad in outside(parameter.domain):
        with pytest.raises(ValueError, match=f"^{key} must be .*, but is {bad}$"):
            call(name, **{key: bad})
        values = np.full((2, 3), float(ORDINARY[key]))
        values[1, 2] = bad
        with pytest.raises(ValueError, match=rf"^{key}\[1, 2\] must be .*, but is {bad}$"):
            call(name, **{key: values})


@pytest.mark.parametrize(("name", "parameter"), PARAMETERS, ids=lambda each: getattr(each, "name", each))
def test_scalars_give_a_float_and_arrays_keep_their_shape(name, parameter):
    key, alone = parameter.name, call(name)
    assert type(alone) is float
    for scalar in (np.float64, np.array, Fraction, Decimal):
        result = call(name, **{key: scalar(ORDINARY[key])})
        assert type(result) is float
        assert result == pytest.approx(alone, rel=4e-15, abs=0)
    if CATALOGUE[name].summed:
        return
    values = np.full((2, 1), float(ORDINARY[key]))
    values.flags.writeable = False
    assert call(name, **{key: values}) == pytest.approx(np.full((2, 1), alone), rel=4e-15, abs=0)
    assert call(name, **{key: np.empty((0, 3))}).shape == (0, 3)


def test_broadcasting_across_blocks_strides_and_types():
    risks = np.linspace(0, 1, 301, dtype=np.float32)[::-1, None]
    complexities = np.arange(100)[::2] ** 2 / 500
    table = float64.kl_inverse(risks, complexities)
    assert table.size > BLOCK
    assert table.dtype == np.float64
    expected = [[float64.kl_inverse(r, c) for c in complexities.tolist()] for r in risks[:, 0].tolist()]
    np.testing.assert_allclose(table, expected, rtol=2e-15)


@pytest.mark.parametrize(
    ("risk", "message"),
    [
        ("0.1", "reads decimal strings exactly"),
        (None, "risk must be a real number"),
        ([0.1, None], "risk must be a real number"),
        (0.1 + 1j, "risk must be a real number"),
        ([[0.1], [0.1, 0.2]], "risk must be a real number"),
        (10**400, "risk is too large"),
        (np.ma.array([0.1, 0.2, 0.3], mask=[0, 1, 0]), "masked"),
        ([0.1, 0.2], r"risk \(2,\), complexity \(3,\)"),
    ],
    ids=lambda each: str(each)[:20],
)
def test_what_is_not_an_array_of_reals_is_refused(risk, message):
    with pytest.raises(ValueError, match=message):
        float64.kl_inverse(risk, [0.1, 0.2, 0.3])


def test_more_successes_than_trials_are_refused():
    with pytest.raises(ValueError, match=r"needs k ≤ n, but k\[1\] is 11 and n\[1\] is 10"):
        float64.binomial_upper([3, 11], 10, 0.05)


@pytest.mark.parametrize(
    ("name", "parameter"), [pair for pair in PARAMETERS if 0 in pair[1].domain and pair[1].name != "b"]
)
def test_negative_zero_is_zero(name, parameter):
    assert call(name, **{parameter.name: [-0.0]}) == call(name, **{parameter.name: [0.0]})


def test_numpy_error_settings_are_neither_felt_nor_changed():
    with np.errstate(all="raise"):
        assert float64.kl_inverse([0, 1e-320, 1], [0, 1e-320, math.inf])[2] == 1
        assert float64.gibbs_posterior([0, 1e-320, 1], [0, 0.5, 1], 1e9).risk == 0.5
        assert set(np.geterr().values()) == {"raise"}


def test_memory_does_not_grow_with_the_input():
    risks = np.linspace(0, 1, 10**6, dtype=np.float32)
    tracemalloc.start()
    try:
        result = float64.pac_bayes_kl(risks, 5, 1000, 0.05)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak - result.nbytes < 3e6


def test_nothing_heavy_is_imported():
    code = (
        "import sys; from pacverify.numeric import float64; float64.xi(5); float64.kl_inverse([0.1], 1);"
        "sys.exit(bool({'scipy', 'flint', 'mpmath', 'sympy'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
