"""What an entry of the catalogue holds, and the parameters, hypotheses and sources that families share."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from pacverify.formulas.domains import NONNEGATIVE, OPEN_UNIT, UNIT, Domain
from pacverify.formulas.functions import Function, Parameter


@dataclass(frozen=True, kw_only=True)
class Bound(Function):
    """A function of the catalogue. `side` says where its value is safe to err.

    A certificate bounds a risk from above with probability 1 − δ, under its `hypotheses`. In Python, a
    `summed` function takes arrays and adds up its values.
    """

    is_certificate: bool = False
    side: Literal["upper", "lower"] | None = None
    hypotheses: tuple[str, ...] = ()
    convention: str = ""
    citation: str = ""
    summed: bool = False

    @property
    def rounding(self) -> Literal["up", "nearest"]:
        """How the certified function rounds unless it is told otherwise."""
        return "up" if self.is_certificate or self.summed else "nearest"


@dataclass(frozen=True, kw_only=True)
class CertificateEntry(Bound):
    is_certificate: bool = True
    side: Literal["upper"] = "upper"


RISK = Parameter("risk", UNIT, 1)
KL = Parameter("kl", NONNEGATIVE, 1)
N = Parameter("n", Domain.of("[1, ∞)"), -1)
N_FROM_TWO = Parameter("n", Domain.of("[2, ∞)"), -1)
DELTA = Parameter("delta", OPEN_UNIT, -1)
SAMPLE = (RISK, KL, N, DELTA)

IID = "the n observations are independent and identically distributed"
UNIT_LOSS = "the loss lies in [0, 1]"
ZERO_ONE_LOSS = "the loss is 0 or 1"
FIXED_PREDICTOR = "the predictor is fixed independently of the n test points"
BLIND_PRIOR = "the prior is fixed independently of those observations"
SETTING = (IID, UNIT_LOSS, BLIND_PRIOR)

CATONI_2007 = "Catoni, PAC-Bayesian Supervised Classification, IMS Lecture Notes 56, 2007"
GERMAIN_2015 = (
    "Germain, Lacasse, Laviolette, Marchand and Roy, Risk Bounds for the Majority Vote, JMLR 16, 2015"
)
LANGFORD_2005 = "Langford, Tutorial on Practical Prediction Theory for Classification, JMLR 6, 2005"
WU_2024 = "Wu, Zhang, Chérief-Abdellatif and Seldin, Recursive PAC-Bayes, NeurIPS 2024"


def unconfirmed(citation: str) -> str:
    """The citation of a paper that was not opened when the entry was written."""
    return f"{citation} (not checked against the paper)"
