"""Certified values and witnesses, in words."""

from __future__ import annotations

from typing import Any

from pacverify.core.errors import FormulaError, shorten
from pacverify.core.findings import Finding, Verdict
from pacverify.formulas.tree import Binary, Binder, Link, Name
from pacverify.formulas.unparse import unparse
from pacverify.numeric.certified.intervals import Value, sign
from pacverify.numeric.certified.rounding import decimal_bounds, describe, round_value
from pacverify.symbolic.algebra.writing import as_tree, written
from pacverify.symbolic.proof.rules import ScalarRule
from pacverify.symbolic.proof.tree import Proof
from pacverify.symbolic.refute.point_checks import Place, PointCheck, enclose
from pacverify.symbolic.refute.roots import RootPoint
from pacverify.symbolic.refute.witnesses import Witness

_DIGITS = 20  # of an enclosure in a finding


def _values(judgement: PointCheck, place: Place) -> dict[str, Value]:
    """Both sides and their difference, as far as they can be enclosed closely."""
    left, right = judgement.sides
    found = {}
    for name, formula in (("left", left), ("right", right), ("difference", Binary("-", left, right))):
        for bits in (256, 2048, 16384, 65536):
            try:
                value = enclose(formula, place, bits)
                low, high = round_value(value, _DIGITS, "nearest")
            except FormulaError:
                continue
            found[name] = value
            if low == high:
                break
    return found


def _described(value: Value) -> str:
    return describe(value) if sign(value) is not None else "about 0"


def by_values(link: Link, judgement: PointCheck, place: Place) -> Proof:
    """The proof of a link that enclosures settle at the only point there is."""
    labels = {"left": "the left side", "right": "the right side", "difference": "left - right"}
    said = [f"{labels[name]} is {_described(value)}" for name, value in _values(judgement, place).items()]
    point = tuple(Link(Name(name), "=", as_tree(value)) for name, value in place.items())
    return Proof(ScalarRule.VALUES, link, (), {"values": ", ".join(said), "point": point})


def refutation(link: Link, witness: Witness) -> Finding:
    place, judgement = witness
    point = {name: written(value) for name, value in place.items()}
    where = " at " + ", ".join(f"{name} = {shorten(text)}" for name, text in point.items()) if point else ""
    if judgement.undefined:
        return Finding("", Verdict.REFUTED, f"undefined{where}: {judgement.undefined}", witness=point)
    values, parts = _values(judgement, place), []
    details: dict[str, Any] = {name: _ends(value) for name, value in values.items()}
    for name, side, formula in zip(("left", "right"), (link.left, link.right), judgement.sides, strict=True):
        text = _described(values[name]) if name in values else "not written out here"
        if formula is not side and text.startswith("about") and len(exact := unparse(formula)) <= 60:
            text = exact if exact == "0" else f"{exact} ({text})"
        subject = "limit on the" if isinstance(side, Binder) and side.kind == "limit" else ""
        parts.append(f"the {subject} {name} is {text}" if subject else f"the {name} side is {text}")
    if "difference" in values and parts[0].split()[-1][:6] == parts[1].split()[-1][:6]:
        differ = sign(values["difference"])
        parts.append(f"left - right is {describe(values['difference'])}" if differ else "they are equal")
    return Finding("", Verdict.REFUTED, f"false{where}: {', '.join(parts)}", witness=point, details=details)


def refutation_at_root(link: Link, point: RootPoint) -> Finding:
    """The point has no exact formula, so its coordinates are rounded, and `details` encloses them."""
    witness = {name: str(round_value(value, _DIGITS, "nearest")[0]) for name, value in point.values.items()}
    values = {name: point.enclose(side) for name, side in (("left", link.left), ("right", link.right))}
    sides = {name: value for name, value in values.items() if value is not None}
    details: dict[str, Any] = {name: _ends(value) for name, value in sides.items()}
    details["witness"] = {name: _ends(value) for name, value in point.values.items()}
    where = ", ".join(f"{name} is {_described(value)}" for name, value in point.values.items())
    said = ", ".join(f"the {name} side is {_described(value)}" for name, value in sides.items())
    message = f"false at the root of the assumptions where {where}: {said}"
    return Finding("", Verdict.REFUTED, message, witness=witness, details=details)


def _ends(value: Value) -> dict[str, str]:
    return dict(zip(("low", "high"), map(str, decimal_bounds(value, _DIGITS)), strict=True))
