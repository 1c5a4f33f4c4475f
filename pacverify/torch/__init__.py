"""The bounds as training objectives: tensors in and out, with exact gradients.

Each value comes from the float64 path and is rounded up to the inputs' type, on their device. Arguments are
tensors or numbers, and are broadcast. Where a true slope is infinite, as at a risk of 0, the gradient is
that of a point just inside the domain, so that training goes on. Second derivatives are not offered.
"""

from __future__ import annotations

from typing import TypeAlias

try:
    from torch import Tensor
except ImportError as error:
    raise ImportError('pacverify.torch needs PyTorch: run pip install ".[torch]" in a clone') from error

from pacverify.torch import slopes
from pacverify.torch.bridge import differentiable

Operand: TypeAlias = Tensor | float

__all__ = [
    "gaussian_kl",
    "kl_inverse",
    "pac_bayes_catoni",
    "pac_bayes_catoni_geometric",
    "pac_bayes_dziugaite_roy",
    "pac_bayes_kl",
    "pac_bayes_lambda",
    "pac_bayes_quadratic",
    "pac_bayes_sqrt",
]


def kl_inverse(risk: Operand, complexity: Operand) -> Tensor:
    """The largest p with kl(risk, p) ≤ complexity."""
    return differentiable("kl_inverse", slopes.kl_inverse, risk, complexity)


def gaussian_kl(mu: Operand, sigma: Operand, mu0: Operand, sigma0: Operand) -> Tensor:
    """KL(N(μ, σ²) ‖ N(μ₀, σ₀²)), summed over all coordinates. σ and σ₀ are standard deviations."""
    return differentiable("gaussian_kl", slopes.gaussian_kl, mu, sigma, mu0, sigma0)


def pac_bayes_kl(risk: Operand, kl: Operand, n: Operand, delta: Operand) -> Tensor:
    """The PAC-Bayes-kl certificate."""
    return differentiable("pac_bayes_kl", slopes.pac_bayes_kl, risk, kl, n, delta)


def pac_bayes_sqrt(risk: Operand, kl: Operand, n: Operand, delta: Operand) -> Tensor:
    """The square-root certificate."""
    return differentiable("pac_bayes_sqrt", slopes.pac_bayes_sqrt, risk, kl, n, delta)


def pac_bayes_quadratic(risk: Operand, kl: Operand, n: Operand, delta: Operand) -> Tensor:
    """The quadratic certificate."""
    return differentiable("pac_bayes_quadratic", slopes.pac_bayes_quadratic, risk, kl, n, delta)


def pac_bayes_lambda(risk: Operand, kl: Operand, n: Operand, delta: Operand, temperature: Operand) -> Tensor:
    """The PAC-Bayes-λ certificate. λ may be trained, as the bound holds for all 0 < λ < 2 at once."""
    return differentiable("pac_bayes_lambda", slopes.pac_bayes_lambda, risk, kl, n, delta, temperature)


def pac_bayes_catoni(risk: Operand, kl: Operand, n: Operand, delta: Operand, temperature: Operand) -> Tensor:
    """Catoni's certificate, which holds only for a λ that was fixed before the data were seen."""
    return differentiable("pac_bayes_catoni", slopes.pac_bayes_catoni, risk, kl, n, delta, temperature)


def pac_bayes_catoni_geometric(
    risk: Operand, kl: Operand, n: Operand, delta: Operand, ratio: Operand
) -> Tensor:
    """Catoni's certificate at its best λ, with that choice paid for."""
    return differentiable(
        "pac_bayes_catoni_geometric", slopes.pac_bayes_catoni_geometric, risk, kl, n, delta, ratio
    )


def pac_bayes_dziugaite_roy(risk: Operand, kl: Operand, n: Operand, delta: Operand, j: Operand) -> Tensor:
    """PAC-Bayes-kl for the j-th of a sequence of priors."""
    return differentiable("pac_bayes_dziugaite_roy", slopes.pac_bayes_dziugaite_roy, risk, kl, n, delta, j)
