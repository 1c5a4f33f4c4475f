import json
import math
import random
from decimal import Decimal, localcontext
from fractions import Fraction

import pytest

from pacverify.core.errors import InputError
from pacverify.numeric import evaluate, pac_bayes_catoni
from pacverify.numeric.certificates import temperature_grids, temperatures
from pacverify.numeric.certificates.certification import certificates

SAMPLE = "0.18", "0.4", 100, "0.05"
FLAGS = "--risk", "0.18", "--kl", "0.4", "--n", "100", "--delta", "0.05"


def values(result):
    return {row.name: row.value for row in result}


def catoni(temperature, delta, risk=0.18):
    return math.expm1(-temperature * risk - (0.4 - math.log(delta)) / 100) / math.expm1(-temperature)


def test_the_worked_example():
    found = values(certificates(*SAMPLE, places=4))
    assert (found["pac_bayes_kl"], found["pac_bayes_sqrt"]) == (Decimal("0.3406"), Decimal("0.3588"))
    assert found["pac_bayes_kl"] < found["pac_bayes_quadratic"] == found["pac_bayes_lambda"]
    assert "pac_bayes_catoni" not in found


@pytest.mark.parametrize("seed", range(12))
def test_each_value_is_its_formula_rounded_up(seed):
    draw = random.Random(seed)
    places = draw.choice([1, 2, 4, 9, 40])
    sample = (
        draw.choice([0, 1, draw.random(), draw.random() / 1e4]),
        draw.uniform(0, 50),
        10 ** draw.randint(0, 9),
    )
    result = certificates(*sample, "0.05", temperature="1/3", grid="0.1,1,10", places=places)
    for row in result:
        exact = Fraction(evaluate(row.formula, result.inputs, digits=80, rounding="up").value)
        assert 0 <= Fraction(row.value) - exact < Fraction(1, 10**places)
        assert row.vacuous == (row.value == 1)


@pytest.mark.parametrize(
    ("kl", "unit"),
    [(0.4 / math.log(2), "bits"), ("0.004", "nats-per-sample"), (0.004 / math.log(2), "bits-per-sample")],
)
def test_units_of_kl(kl, unit):
    assert values(certificates("0.18", kl, 100, "0.05", kl_unit=unit)) == values(certificates(*SAMPLE))


def test_monte_carlo_raises_the_risk_and_spends_its_own_delta():
    result = certificates(*SAMPLE, mc_samples=1000, mc_delta="0.01")
    p = float(result.risk)
    assert 0.18 * math.log(0.18 / p) + 0.82 * math.log(0.82 / (1 - p)) == pytest.approx(math.log(200) / 1000)
    assert p > 0.18
    assert result.confidence == Decimal("0.94")
    assert values(result) == values(certificates(result.risk, *SAMPLE[1:]))


@pytest.mark.parametrize(
    ("deltas", "shares"),
    [
        (None, [0.05 / 3] * 3),
        ("harmonic", [0.05 / 2, 0.05 / 6, 0.05 / 12]),
        (["0.001", "0.001", "0.048"], [0.001, 0.001, 0.048]),
    ],
)
def test_a_finite_grid_pays_for_its_choice(deltas, shares):
    result = certificates(*SAMPLE, grid=["0.25", "0.5", 1], grid_deltas=deltas, places=10)
    row = result["pac_bayes_catoni_grid"]
    value, best, share = min((catoni(t, d), t, d) for t, d in zip([0.25, 0.5, 1], shares, strict=True))
    assert (float(row.value), row.temperature) == (pytest.approx(value), best)
    assert float(row.selection.nats) == pytest.approx(math.log(0.05 / share), rel=1e-3)
    assert float(row.selection.increase) == pytest.approx(value - catoni(best, 0.05), abs=1e-9)
    assert [float(point.delta) for point in result.grid] == pytest.approx(shares, rel=1e-5)


@pytest.mark.parametrize("risk", [0, 0.18, 0.9])
@pytest.mark.parametrize(
    ("grid", "term"),
    [("0.1,0.2,0.3,...", lambda j: j / 10), ([0.125, 0.25, 0.5, ...], lambda j: 2 ** (j - 4))],
)
def test_an_endless_grid_finds_its_best_point(risk, grid, term):
    row = certificates(risk, *SAMPLE[1:], grid=grid, places=10)["pac_bayes_catoni_grid"]
    least = min(catoni(term(j), 0.05 / (j * (j + 1)), risk) for j in range(1, 500))
    assert float(row.value) == pytest.approx(least)


def test_a_search_that_is_cut_short_says_so(monkeypatch):
    for module in temperature_grids.__name__, temperatures.__name__:
        monkeypatch.setattr(f"{module}.MAX_POINTS", 5)
    row = certificates(*SAMPLE, grid="0.01,0.02,0.03,...")["pac_bayes_catoni_grid"]
    assert "only its first 5" in row.selection.rule


def test_the_geometric_row_shows_the_temperature_that_gives_its_value():
    row = certificates(*SAMPLE, ratio=2)["pac_bayes_catoni_geometric"]
    paid = pac_bayes_catoni("0.18", row.selection.nats + Decimal("0.4"), 100, "0.05", row.temperature)
    assert float(paid) == pytest.approx(float(row.value), abs=1e-4)


def test_the_free_optimum_is_no_certificate():
    result = certificates(*SAMPLE, grid="0.5,0.636,1")
    assert all(row.value > result.reference.value for row in result)
    assert float(result.reference.value) == pytest.approx(
        min(catoni(j / 1000, 0.05) for j in range(1, 2000)), 1e-5
    )


def test_the_callers_decimal_context_does_not_matter():
    expected = certificates(*SAMPLE, grid="1,2").to_dict()
    with localcontext(prec=2):
        assert certificates(*SAMPLE, grid="1,2").to_dict() == expected


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"grid": "1,2", "grid_deltas": "0.03,0.03"}, "sum to at most"),
        ({"grid": "1,2", "grid_deltas": "0.03"}, "2 temperatures"),
        ({"grid": "1,2", "grid_deltas": "harmonik"}, "did you mean harmonic"),
        ({"grid": "1,2,3,...", "grid_deltas": "uniform"}, "only harmonic"),
        ({"grid": "1,2,5,..."}, "one difference or one ratio"),
        ({"grid": "..."}, "three or more"),
        ({"grid": "1,0"}, "entry 2 of grid"),
        ({"grid": "1,1.0"}, "twice"),
        ({"grid": []}, "from 1 to"),
        ({"grid_deltas": "uniform"}, "needs a grid"),
        ({"temperature": "oo"}, "temperature must be"),
        ({"ratio": 1}, "ratio must be"),
        ({"mc_samples": 10}, "mc_delta is missing"),
        ({"mc_samples": 10, "mc_delta": "0.95"}, "no confidence"),
        ({"kl_unit": "bytes"}, "kl_unit"),
        ({"places": 0}, "places"),
        ({"eta_n": 1}, "its own risk"),
    ],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        certificates(*SAMPLE, **options)


@pytest.mark.parametrize(
    ("flag", "text"), [("--risk", "nan"), ("--risk", "18"), ("--kl", "-1"), ("--n", "2.5"), ("--delta", "0")]
)
def test_the_command_names_a_bad_input(cli, flag, text):
    outcome = cli("bound", *FLAGS, flag, text)
    assert outcome.status == 2
    assert f"{flag[2:]} must be" in outcome.err


def test_the_command_warns_and_marks_what_is_vacuous(cli):
    outcome = cli("bound", *FLAGS, "--kl", "150")
    marked = {line.split()[0] for line in outcome.out.splitlines() if line.endswith("vacuous")}
    assert marked == {"pac_bayes_quadratic", "pac_bayes_lambda", "pac_bayes_sqrt"}
    assert "Not a certificate" in outcome.out
    assert "union bound" in outcome.out


def test_json_is_the_python_result(cli):
    outcome = cli("bound", *FLAGS, "--places", 3, "--format", "json")
    assert json.loads(outcome.out) == certificates(*SAMPLE, places=3).to_dict()
