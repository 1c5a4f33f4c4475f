"""Every proof script, in one report."""

from pacverify.proofs import (
    boundaries,
    coverage,
    cross_checks,
    gibbs,
    link,
    minimiser,
    probability,
    relaxations,
    worked_examples,
)
from pacverify.proofs.argument import Verification

SCRIPTS = (
    minimiser,
    boundaries,
    gibbs,
    relaxations,
    link,
    probability,
    coverage,
    cross_checks,
    worked_examples,
)

_NOTES = (
    "The two probabilistic theorems are assumed. A standard argument that joins proved steps is named, and "
    "is not itself machine-checked. A cross-check is evidence, not proof.",
)


def verify() -> Verification:
    """Prove the two texts' mathematics, cross-check the solvers and recompute the worked examples.

    The report's `exit_status` is 0 if every theorem is proved and every cross-check agrees. The texts'
    misprints are among its findings, and do not change that.
    """
    return Verification.of((section for script in SCRIPTS for section in script.check()), _NOTES)
