"""The derivatives of the bounds, in float64. Each function takes the value and then the arguments."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from pacverify.numeric.float64 import catoni, kl_inverse_gradient
from pacverify.numeric.float64.arrays import Array, apply

Gradient = Sequence[Any]
_EDGE = 2.0**-53  # where a slope is infinite, it is taken this far inside the domain


def kl_inverse(_: Array, risk: Array, complexity: Array) -> Gradient:
    return kl_inverse_gradient(np.where(risk > 0, risk, _EDGE), np.where(complexity > 0, complexity, _EDGE))


def gaussian_kl(_: Array, mu: Array, sigma: Array, mu0: Array, sigma0: Array) -> Gradient:
    mu, sigma, mu0, sigma0 = np.broadcast_arrays(mu, sigma, mu0, sigma0)
    z, u = (mu - mu0) / sigma0, (sigma - sigma0) / sigma0
    excess = u * (u + 2)  # σ²/σ₀² − 1, without cancelling near the prior
    return z / sigma0, excess / sigma, -z / sigma0, -(excess + z * z) / sigma0


def _complexity(kl: Array, n: Array, delta: Array) -> Array:
    complexity: Array = (kl + np.log(2 * np.sqrt(n)) - np.log(delta)) / n
    return complexity


def _through_complexity(by_c: Any, kl: Array, n: Array, delta: Array) -> Gradient:
    """By kl, n and δ, from the slope by C = (kl + log(2√n/δ))/n."""
    return by_c / n, by_c * (0.5 / n - _complexity(kl, n, delta)) / n, -by_c / (n * delta)


def _capped(value: Array, *slopes: Any) -> Gradient:
    return [np.where(value < 1, slope, 0.0) for slope in slopes]


def pac_bayes_kl(value: Array, risk: Array, kl: Array, n: Array, delta: Array) -> Gradient:
    by_risk, by_c = kl_inverse(value, risk, _complexity(kl, n, delta))
    return by_risk, *_through_complexity(by_c, kl, n, delta)


def pac_bayes_sqrt(value: Array, _: Array, kl: Array, n: Array, delta: Array) -> Gradient:
    return _capped(value, 1.0, *_through_complexity(1 / np.sqrt(8 * _complexity(kl, n, delta)), kl, n, delta))


def pac_bayes_quadratic(value: Array, risk: Array, kl: Array, n: Array, delta: Array) -> Gradient:
    c = _complexity(kl, n, delta)
    root = np.sqrt(c * (2 * risk + c))
    return _capped(value, 1 + c / root, *_through_complexity(1 + (risk + c) / root, kl, n, delta))


def pac_bayes_lambda(
    value: Array, _: Array, kl: Array, n: Array, delta: Array, temperature: Array
) -> Gradient:
    rest = 1 - temperature / 2
    by_temperature = (value / 2 - _complexity(kl, n, delta) / temperature**2) / rest
    return _capped(
        value, 1 / rest, *_through_complexity(1 / (temperature * rest), kl, n, delta), by_temperature
    )


def _catoni(risk: Array, c: Array, temperature: Array) -> tuple[Array, Array]:
    """B_λ(r, c) by r and by c."""
    by_c = np.exp(-temperature * risk - c) / -np.expm1(-temperature)
    return temperature * by_c, by_c


def pac_bayes_catoni(
    value: Array, risk: Array, kl: Array, n: Array, delta: Array, temperature: Array
) -> Gradient:
    c = (kl - np.log(delta)) / n
    by_risk, by_c = _catoni(risk, c, temperature)
    by_temperature = risk * by_c - value / np.expm1(temperature)
    return _capped(value, by_risk, by_c / n, -by_c * c / n, -by_c / (n * delta), by_temperature)


def pac_bayes_catoni_geometric(
    value: Array, risk: Array, kl: Array, n: Array, delta: Array, ratio: Array
) -> Gradient:
    """At the best λ the bound does not change with λ, so its slopes are those at a fixed one."""
    cost, log_ratio = kl - np.log(delta), np.log(ratio)
    temperature = apply(catoni.best_temperature, [risk, np.asarray(cost), n, ratio])
    u = 2 * log_ratio + np.log(n * temperature)
    c = ratio * (cost + 2 * np.log(u / log_ratio)) / n
    by_risk, by_c = _catoni(risk, c, temperature)
    by_n, by_ratio = (2 * ratio / (n * u) - c) / n, c / ratio + (4 / u - 2 / log_ratio) / n
    return _capped(
        value, by_risk, by_c * ratio / n, by_c * by_n, -by_c * ratio / (n * delta), by_c * by_ratio
    )


def pac_bayes_dziugaite_roy(
    value: Array, risk: Array, kl: Array, n: Array, delta: Array, j: Array
) -> Gradient:
    c = (kl + 2 * np.log(j) + np.log(np.pi**2 / 6 * n) - np.log(delta)) / (n - 1)
    by_risk, by_c = kl_inverse(value, risk, c)
    by_kl = by_c / (n - 1)
    return by_risk, by_kl, by_kl * (1 / n - c), -by_kl / delta, 2 * by_kl / j
