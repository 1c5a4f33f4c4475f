"""Verify PAC-Bayes derivations, make certified reference tables and audit published bounds.

The bounds here are the float64 path; `pacverify.numeric` has them at any precision. The commands'
functions are loaded on first use, so that `import pacverify` loads NumPy and nothing else that is heavy.
"""

from typing import TYPE_CHECKING

from pacverify import numeric as numeric
from pacverify.core.errors import InputError as InputError
from pacverify.core.lazy import load_on_demand
from pacverify.numeric.float64 import *  # noqa: F403

if TYPE_CHECKING:
    from pacverify.audit.documents.auditor import audit_document as audit_document
    from pacverify.audit.pdf.reader import extract_tables as extract_tables
    from pacverify.audit.tables.auditor import audit_table as audit_table
    from pacverify.core.findings import Finding as Finding
    from pacverify.core.findings import Report as Report
    from pacverify.core.findings import Verdict as Verdict
    from pacverify.numeric.certificates.certification import certificates as certificates
    from pacverify.proofs.verification import verify as verify
    from pacverify.reference.check.function import check_function as check_function
    from pacverify.reference.check.table import check_table as check_table
    from pacverify.reference.make.table import reference_table as reference_table
    from pacverify.render.plot import plot_certificates as plot_certificates
    from pacverify.render.plot import plot_temperature as plot_temperature
    from pacverify.symbolic.derivations import derive as derive
    from pacverify.symbolic.prover import prove as prove
else:
    __getattr__, __dir__, __all__ = load_on_demand(
        globals(),
        {
            "audit.documents.auditor": ["audit_document"],
            "audit.pdf.reader": ["extract_tables"],
            "audit.tables.auditor": ["audit_table"],
            "core.findings": ["Finding", "Report", "Verdict"],
            "numeric.certificates.certification": ["certificates"],
            "proofs.verification": ["verify"],
            "reference.check.function": ["check_function"],
            "reference.check.table": ["check_table"],
            "reference.make.table": ["reference_table"],
            "render.plot": ["plot_certificates", "plot_temperature"],
            "symbolic.derivations": ["derive"],
            "symbolic.prover": ["prove"],
        },
    )
    __all__ += ["InputError", "numeric", *numeric.float64.__all__]
