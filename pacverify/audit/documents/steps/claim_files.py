"""A step as an entry of a claim file, for `prove`."""

from __future__ import annotations

import json

from pacverify.audit.documents.notation.writing import RELATIONS
from pacverify.audit.documents.steps.obligations import Branch, Obligation


def _quoted(latex: str) -> str:
    """A TOML string. The dollars mark it as LaTeX."""
    text = f"${latex}$"
    return f"'{text}'" if "'" not in text and text.isprintable() else json.dumps(text, ensure_ascii=False)


def as_claim_entry(obligation: Obligation, branch: Branch) -> str:
    """The lines in scope are there as comments, since `prove` takes an assumption for all values."""
    claim = f"{branch.left} {RELATIONS[obligation.relation]} {branch.right}"
    assumed = [f"    {_quoted(condition)}," for condition in branch.conditions]
    assumed += [f"    # {_quoted(given.text)}," for given in obligation.givens]
    return "\n".join(
        ["[[claims]]", f"claim = {_quoted(claim)}", *(["assume = [", *assumed, "]"] if assumed else []), ""]
    )
