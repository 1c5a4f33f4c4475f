"""Old names, until their users have moved to pacverify.bounds."""

from pacverify.bounds import CATALOGUE
from pacverify.bounds.divergence import G_FORMULA
from pacverify.bounds.pac_bayes import CATONI_COMPLEXITY, KL_COMPLEXITY
from pacverify.formulas.domains import NONNEGATIVE, OPEN_UNIT, POSITIVE, UNIT, Domain
from pacverify.formulas.functions import Function as Entry
from pacverify.formulas.functions import Parameter

__all__ = [
    "CATALOGUE",
    "CATONI_COMPLEXITY",
    "G_FORMULA",
    "KL_COMPLEXITY",
    "NONNEGATIVE",
    "OPEN_UNIT",
    "POSITIVE",
    "UNIT",
    "Domain",
    "Entry",
    "Parameter",
]
