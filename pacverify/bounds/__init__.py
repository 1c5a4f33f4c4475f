"""The catalogue: every bound, written once, with its formula, domain, hypotheses and source.

Each family enters its bounds in the registry of functions. The certified function, the exports, the prover,
the audits and the docs all follow from the entry.
"""

from pacverify.bounds import divergence, holdout, low_variance, networks, pac_bayes, transductive, votes
from pacverify.bounds.entry import Bound

FAMILIES = (pac_bayes, networks, holdout, low_variance, votes, transductive, divergence)
CATALOGUE: dict[str, Bound] = {entry.name: entry for family in FAMILIES for entry in family.ENTRIES}


def is_certificate(name: str) -> bool:
    return name in CATALOGUE and CATALOGUE[name].is_certificate
