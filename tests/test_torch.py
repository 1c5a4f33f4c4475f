import math
import runpy
from fractions import Fraction
from pathlib import Path

import pytest

import pacverify
from pacverify import InputError, numeric
from pacverify.bounds import CATALOGUE

torch = pytest.importorskip("torch")
bounds = pytest.importorskip("pacverify.torch")

POINT = {
    **{"risk": [[0.02], [0.3]], "complexity": [0.01, 0.5, 2], "kl": [0.5, 7, 40], "n": 800, "delta": 0.05},
    **{"temperature": [0.3, 1, 1.5], "ratio": 1.3, "j": 4},
    **{"mu": [[0.1], [-0.4]], "sigma": [0.2, 0.5, 1.3], "mu0": [0, 0.1, 0.3], "sigma0": 0.5},
}


def arguments(name, dtype=torch.float64, **changes):
    point = POINT | changes
    return [torch.tensor(point[key], dtype=dtype, requires_grad=key != "j") for key in CATALOGUE[name].names]


@pytest.mark.parametrize("name", bounds.__all__)
def test_gradcheck(name):
    assert torch.autograd.gradcheck(getattr(bounds, name), arguments(name), atol=1e-8, rtol=1e-5)


@pytest.mark.parametrize("dtype", [torch.float64, torch.float32, torch.float16, torch.bfloat16], ids=str)
@pytest.mark.parametrize("name", bounds.__all__)
def test_the_type_is_kept_and_the_value_is_rounded_up(name, dtype):
    given = arguments(name, dtype)
    value, double = (
        getattr(bounds, name)(*given),
        torch.as_tensor(getattr(pacverify, name)(*given), dtype=torch.float64),
    )
    assert value.dtype == dtype
    assert (value.double() >= double).all()
    assert (value.double() <= double * (1 + torch.finfo(dtype).eps)).all()
    value.sum().backward()
    assert given[0].grad.dtype == dtype


@pytest.mark.parametrize("dtype", [torch.float64, torch.float32], ids=str)
@pytest.mark.parametrize("name", bounds.__all__)
def test_gradients_are_finite_at_the_edges(name, dtype):
    edges = {"risk": [[0], [1e-38], [1]], "complexity": [0, 1e-38, 1e30], "kl": [0, 1e30, math.inf]}
    given = arguments(name, dtype, **edges, sigma=[1e-38, 0.5, 1e10])
    getattr(bounds, name)(*given).sum().backward()
    assert all(each.grad.isfinite().all() for each in given if each.requires_grad)


def test_a_risk_of_zero_still_pushes_downward():
    risk, kl = torch.zeros((), requires_grad=True), torch.zeros((), requires_grad=True)
    bounds.pac_bayes_kl(risk, kl, 1000, 0.05).backward()
    assert 1 < risk.grad < 100
    assert kl.grad == pytest.approx(math.exp(-math.log(2 * math.sqrt(1000) / 0.05) / 1000) / 1000)


def test_the_gradient_of_the_kl_does_not_cancel_near_the_prior():
    sigma = torch.tensor(1 + 2.0**-40, dtype=torch.float64, requires_grad=True)
    bounds.gaussian_kl(0, sigma, 0, 1).backward()
    assert sigma.grad.item() == pytest.approx(2.0**-39, rel=1e-11, abs=0)


def test_tensors_are_taken_wherever_numbers_are():
    risk, kl = torch.tensor(0.25, requires_grad=True), torch.tensor([2], dtype=torch.bfloat16)
    assert pacverify.kl_inverse(risk, 0.1) == pytest.approx(pacverify.kl_inverse(0.25, 0.1))
    assert numeric.pac_bayes_kl(risk, kl, torch.tensor(100), "0.05") == numeric.pac_bayes_kl(
        "0.25", 2, 100, "0.05"
    )
    assert numeric.gaussian_kl(torch.ones(2, 3), 1, 0, torch.ones(3)).value == 3
    assert Fraction(numeric.evaluate("x", {"x": torch.tensor(2**60 + 1)}).value) == 2**60 + 1
    assert pacverify.certificates(risk, kl, 100, "0.05").inputs["risk"] == "0.25"
    halves = torch.full((2,), 0.5, requires_grad=True)
    assert (
        numeric.gibbs_posterior(halves, halves, kl).risk.value
        == pacverify.gibbs_posterior(halves, halves, 2).risk
    )


def test_bad_inputs_are_named():
    with pytest.raises(InputError, match=r"risk\[1\] must be in \[0, 1\], but is nan"):
        bounds.kl_inverse(torch.tensor([0.1, math.nan]), 0.1)
    with pytest.raises(InputError, match="lose its gradients"):
        bounds.gaussian_kl([torch.zeros(2, requires_grad=True)], 1, 0, 1)


def test_the_example_ends_with_a_useful_certificate(capsys):
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        result = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "stochastic_network.py"))[
            "result"
        ]
    finally:
        torch.set_num_threads(threads)
    assert result.risk < result["pac_bayes_kl"].value < 0.2
    assert "at least 0.965" in capsys.readouterr().out
