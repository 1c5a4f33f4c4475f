"""Certified values at any precision: mpmath solves and Arb certifies.

The names are loaded on first use, because the float64 path lives here too and must import quickly.
"""

from typing import TYPE_CHECKING

from pacverify.core.lazy import load_on_demand

if TYPE_CHECKING:
    from pacverify.numeric.certified.enclosure import Enclosure, evaluate
    from pacverify.numeric.certified.named import (
        binomial_lower,
        binomial_upper,
        catoni_bound,
        kl,
        kl_inverse,
        kl_inverse_lower,
        optimal_temperature,
        pac_bayes_catoni,
        pac_bayes_catoni_geometric,
        pac_bayes_kl,
        pac_bayes_lambda,
        pac_bayes_quadratic,
        pac_bayes_sqrt,
        xi,
    )
    from pacverify.numeric.functions.gibbs import CertifiedGibbs, gibbs_posterior
    from pacverify.numeric.functions.infimum import Infimum, catoni_infimum

__all__ = [
    "CertifiedGibbs",
    "Enclosure",
    "Infimum",
    "binomial_lower",
    "binomial_upper",
    "catoni_bound",
    "catoni_infimum",
    "evaluate",
    "gibbs_posterior",
    "kl",
    "kl_inverse",
    "kl_inverse_lower",
    "optimal_temperature",
    "pac_bayes_catoni",
    "pac_bayes_catoni_geometric",
    "pac_bayes_kl",
    "pac_bayes_lambda",
    "pac_bayes_quadratic",
    "pac_bayes_sqrt",
    "xi",
]

if not TYPE_CHECKING:
    _HOMES = dict.fromkeys(__all__, "numeric.certified.named") | {
        "Enclosure": "numeric.certified.enclosure",
        "evaluate": "numeric.certified.enclosure",
        "CertifiedGibbs": "numeric.functions.gibbs",
        "gibbs_posterior": "numeric.functions.gibbs",
        "Infimum": "numeric.functions.infimum",
        "catoni_infimum": "numeric.functions.infimum",
    }
    __getattr__, __dir__ = load_on_demand(globals(), _HOMES)
