"""The float64 path: scalars and broadcast arrays, with NumPy alone. It is tested against Arb, not proved."""

from pacverify.numeric.float64 import (  # noqa: F401
    bernstein,
    binomial,
    catoni,
    certificates,
    divergence,
    gaussian,
    transductive,
    votes,
)
from pacverify.numeric.float64.arrays import ROUTINES
from pacverify.numeric.float64.gibbs import GibbsPosterior, gibbs_posterior
from pacverify.numeric.float64.inverse import kl_inverse_gradient

globals().update(ROUTINES)
__all__ = ["GibbsPosterior", "gibbs_posterior", "kl_inverse_gradient"]
__all__ += sorted(ROUTINES)
