"""What an entry of the catalogue holds, and the parameters, hypotheses and sources that families share."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from pacverify.formulas.domains import NONNEGATIVE, OPEN_UNIT, UNIT, Domain
from pacverify.formulas.functions import Function, Parameter


@dataclass(frozen=True, kw_only=True)
class Bound(Function):
    """A function of the catalogue. `side` says where its value is safe to err.

    A certificate bounds a risk from above with probability 1 − δ, under its `hypotheses`.
    """

    is_certificate: bool = False
    side: Literal["upper", "lower"] | None = None
    hypotheses: tuple[str, ...] = ()
    convention: str = ""
    citation: str = ""


@dataclass(frozen=True, kw_only=True)
class CertificateEntry(Bound):
    is_certificate: bool = True
    side: Literal["upper"] = "upper"


RISK = Parameter("risk", UNIT, 1)
KL = Parameter("kl", NONNEGATIVE, 1)
N = Parameter("n", Domain.of("[1, ∞)"), -1)
DELTA = Parameter("delta", OPEN_UNIT, -1)
SAMPLE = (RISK, KL, N, DELTA)

IID = "the n observations are independent and identically distributed"
UNIT_LOSS = "the loss lies in [0, 1]"
BLIND_PRIOR = "the prior is fixed independently of those observations"
SETTING = (IID, UNIT_LOSS, BLIND_PRIOR)

CATONI_2007 = "Catoni, PAC-Bayesian Supervised Classification, IMS Lecture Notes 56, 2007"
GERMAIN_2015 = (
    "Germain, Lacasse, Laviolette, Marchand and Roy, Risk Bounds for the Majority Vote, JMLR 16, 2015"
)
LANGFORD_2005 = "Langford, Tutorial on Practical Prediction Theory for Classification, JMLR 6, 2005"
