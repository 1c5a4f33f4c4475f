"""The two texts' theorems as whole statements, for `verify --coq`. Their proofs are in the library."""

from __future__ import annotations

import re
from typing import NamedTuple

from pacverify.coq.running import CoqFile, CoqFolder, CoqResult, library
from pacverify.coq.syntax import comment

_FINITE = "for a finite sample space, a finite class and a loss in [0, 1]"
# By the name that `verify` gives it: the title, the library's file, and its theorems.
_THEOREMS = {
    "minimiser": (
        "B_λ has a unique minimiser, the root of g(λ) = c; its limits; and the boundary cases",
        "Temperature",
        ("unique_minimiser", "limits", "boundary_cases"),
    ),
    "gibbs": (
        "The Gibbs variational identity, its unique minimum and the limit as ηn ↓ 0, for a finite class",
        "Finite",
        ("gibbs_identity", "gibbs_minimum", "gibbs_limit"),
    ),
    "pinsker": (
        "Pinsker's inequality for kl, and the square-root bound from it",
        "Divergence",
        ("pinsker", "square_root_bound"),
    ),
    "catoni": (f"Catoni's bound at a fixed λ, {_FINITE}", "PacBayes", ("catoni",)),
    "pac-bayes-kl": (
        f"PAC-Bayes-kl with 2√n, for every n ≥ 1, {_FINITE}",
        "PacBayes",
        ("pac_bayes_kl",),
    ),
}
_PART_OF = {"limits": "minimiser", "boundary": "minimiser", "prior-limit": "gibbs"}


class TitledResult(NamedTuple):
    id: str
    title: str
    result: CoqResult


def theorem_files() -> list[CoqFile]:
    """Each restates theorems of the library, so that what is shown is what Coq checks."""
    sources, files = library(), []
    for title, module, names in _THEOREMS.values():
        stated = [_statement(sources[module], name) for name in names]
        lines = [comment(title), "", f"From Pacverify.library Require Import {module}."]
        for name, statement in zip(names, stated, strict=True):
            lines += ["", statement, f"Proof. apply {module}.{name}. Qed."]
        files.append(CoqFile(f"theorem_{names[0]}", "\n".join([*lines, ""]), names, "\n".join(stated)))
    return files


def _statement(source: str, name: str) -> str:
    """One that stands in a section takes the section's setting first."""
    ((indent, rest),) = re.findall(
        rf"^( *)Theorem {name}\b(.*?\.)\n *Proof", source, re.MULTILINE | re.DOTALL
    )
    return f"Theorem {name}{' (X : setting)' * bool(indent)}{rest}".replace(f"\n{indent}", "\n")


def check_theorems(folder: CoqFolder, only: str | None = None) -> list[TitledResult]:
    files = dict(zip(_THEOREMS, theorem_files(), strict=True))
    names = [name for name in files if only is None or name == _PART_OF.get(only, only)]
    if only and not names:
        return [
            TitledResult(only, only, CoqResult("not exported: the Coq library does not have this theorem"))
        ]
    results = folder.check([files[name] for name in names])
    return [TitledResult(name, _THEOREMS[name][0], each) for name, each in zip(names, results, strict=True)]
