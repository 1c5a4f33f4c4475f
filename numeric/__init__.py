"""Certified values at any precision: mpmath solves and Arb certifies.

The names are loaded on first use, because the float64 path lives here too and must import quickly.
"""

from typing import TYPE_CHECKING

from pacverify.bounds import CATALOGUE as _CATALOGUE
from pacverify.core.lazy import load_on_demand

if TYPE_CHECKING:
    from pacverify.numeric.certified.enclosure import Enclosure as Enclosure
    from pacverify.numeric.certified.enclosure import evaluate as evaluate
    from pacverify.numeric.certified.named import *  # noqa: F403
    from pacverify.numeric.functions.gibbs import CertifiedGibbs as CertifiedGibbs
    from pacverify.numeric.functions.gibbs import gibbs_posterior as gibbs_posterior
    from pacverify.numeric.functions.infimum import Infimum as Infimum
    from pacverify.numeric.functions.infimum import catoni_infimum as catoni_infimum
else:
    __getattr__, __dir__, __all__ = load_on_demand(
        globals(),
        {
            "numeric.certified.enclosure": ["Enclosure", "evaluate"],
            "numeric.certified.named": _CATALOGUE,
            "numeric.functions.gibbs": ["CertifiedGibbs", "gibbs_posterior"],
            "numeric.functions.infimum": ["Infimum", "catoni_infimum"],
        },
    )
