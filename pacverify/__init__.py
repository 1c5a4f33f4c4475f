"""Verify PAC-Bayes derivations, make certified reference tables and audit published bounds.

The bounds here are the float64 path; `pacverify.numeric` has them at any precision. The commands'
functions are loaded on first use, so that `import pacverify` loads NumPy and nothing else that is heavy.
"""

from typing import TYPE_CHECKING

from pacverify import numeric
from pacverify.core.errors import InputError
from pacverify.core.lazy import load_on_demand
from pacverify.numeric.float64 import (
    GibbsPosterior,
    binomial_lower,
    binomial_upper,
    catoni_bound,
    gibbs_posterior,
    kl,
    kl_inverse,
    kl_inverse_gradient,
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

if TYPE_CHECKING:
    from pacverify.audit.documents.auditor import audit_document
    from pacverify.audit.tables.auditor import audit_table
    from pacverify.core.findings import Finding, Report, Verdict
    from pacverify.numeric.certificates.certification import certificates
    from pacverify.proofs.verification import verify
    from pacverify.reference.tables import check_table, reference_table
    from pacverify.render.plot import plot_temperature
    from pacverify.symbolic.derivations import derive
    from pacverify.symbolic.prover import prove
else:
    __getattr__, __dir__ = load_on_demand(
        globals(),
        {
            "verify": "proofs.verification",
            "derive": "symbolic.derivations",
            "prove": "symbolic.prover",
            "certificates": "numeric.certificates.certification",
            "audit_table": "audit.tables.auditor",
            "audit_document": "audit.documents.auditor",
            "reference_table": "reference.tables",
            "check_table": "reference.tables",
            "plot_temperature": "render.plot",
            "Finding": "core.findings",
            "Report": "core.findings",
            "Verdict": "core.findings",
        },
    )

__all__ = [
    "Finding",
    "GibbsPosterior",
    "InputError",
    "Report",
    "Verdict",
    "audit_document",
    "audit_table",
    "binomial_lower",
    "binomial_upper",
    "catoni_bound",
    "certificates",
    "check_table",
    "derive",
    "gibbs_posterior",
    "kl",
    "kl_inverse",
    "kl_inverse_gradient",
    "kl_inverse_lower",
    "numeric",
    "optimal_temperature",
    "pac_bayes_catoni",
    "pac_bayes_catoni_geometric",
    "pac_bayes_kl",
    "pac_bayes_lambda",
    "pac_bayes_quadratic",
    "pac_bayes_sqrt",
    "plot_temperature",
    "prove",
    "reference_table",
    "verify",
    "xi",
]
