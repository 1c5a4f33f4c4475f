"""The derivations as text, LaTeX or JSON."""

from __future__ import annotations

import json

import sympy

from pacverify.core.findings import SCHEMA
from pacverify.symbolic.derivations import Derivation, Expression

# Each result's field, its name as text and its name in LaTeX.
_RESULTS = (
    ("bound", "B(λ)", r"B_\lambda"),
    ("slope", "B′(λ)", r"B'_\lambda"),
    ("sign_factor", "S(λ)", r"S(\lambda)"),
    ("positive_factor", "P(λ)", r"P(\lambda)"),
    ("g", "g(λ)", r"g(\lambda)"),
    ("g_slope", "g′(λ)", r"g'(\lambda)"),
)
_REMARKS = {
    "sign_factor": "B′ = S·P with P > 0, so S carries the sign of B′:",
    "g": "S = 0 exactly where g(λ) = c:",
}


def _plain(expression: Expression) -> str:
    return str(expression).replace("**", "^")


def as_text(derived: Derivation) -> list[str]:
    lines = ["For 0 ≤ r ≤ 1, c ≥ 0 and λ > 0:"]
    for field, name, _ in _RESULTS:
        lines += ["", _REMARKS[field]] if field in _REMARKS else []
        lines.append(f"  {name:<5} = {_plain(getattr(derived, field)).replace('lambda', 'λ')}")
    lines += ["", "The limits of B:"]
    for point, case, value in derived.limits:
        lines.append(
            f"  as {'λ ↓ 0' if point == 0 else 'λ → ∞'}, if {case}:  {_plain(value).replace('oo', '∞')}"
        )
    return lines


def as_latex(derived: Derivation) -> str:
    """An align* environment, which needs amsmath."""
    rows = [f"{name} &= {sympy.latex(getattr(derived, field))}" for field, _, name in _RESULTS]
    rows.insert(2, r"B'_\lambda &= S(\lambda)\,P(\lambda), \qquad P(\lambda) > 0")
    for point, case, value in derived.limits:
        end = r"\downarrow 0" if point == 0 else r"\to \infty"
        rows.append(rf"\lim_{{\lambda {end}}} B_\lambda &= {sympy.latex(value)} \qquad ({case})")
    return "\\begin{align*}\n" + " \\\\\n".join(rows) + "\n\\end{align*}"


def as_json(derived: Derivation) -> str:
    """Each result in the plain formula language."""
    results = {field: _plain(getattr(derived, field)) for field, _, _ in _RESULTS}
    limits = [
        {"point": str(point), "case": case, "value": _plain(value)} for point, case, value in derived.limits
    ]
    return json.dumps({"schema": SCHEMA, **results, "limits": limits}, indent=1)
