"""Certified values, witnesses and open goals, in words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pacverify.core.errors import FormulaError, shorten
from pacverify.core.findings import Finding, Step, Verdict
from pacverify.formulas.tree import Binary, Binder, Link
from pacverify.formulas.unparse import unparse
from pacverify.numeric.certified.intervals import Value, sign
from pacverify.numeric.certified.rounding import decimal_bounds, describe, round_value
from pacverify.symbolic.algebra.signs import MEANINGS, RELATIONS
from pacverify.symbolic.algebra.terms import Term
from pacverify.symbolic.algebra.writing import as_tree, written
from pacverify.symbolic.domain.cases import Case
from pacverify.symbolic.proof.steps import MAX_SIZE, Result, case_steps, relation, step
from pacverify.symbolic.refute.point_checks import Judgement, Place, enclose
from pacverify.symbolic.refute.witnesses import Witness

_DIGITS = 20  # of an enclosure in a finding


def _values(judgement: Judgement, place: Place) -> dict[str, Value]:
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


def value_steps(judgement: Judgement, place: Place) -> tuple[Step, ...]:
    labels = {"left": "the left side", "right": "the right side", "difference": "left - right"}
    values = _values(judgement, place)
    return tuple(
        Step(f"by certified arithmetic, {labels[name]} is {_described(v)}") for name, v in values.items()
    )


def refutation(link: Link, witness: Witness) -> Finding:
    place, judgement = witness
    point = {name: written(value) for name, value in place.items()}
    where = " at " + ", ".join(f"{name} = {shorten(text)}" for name, text in point.items()) if point else ""
    if judgement.undefined:
        return Finding("", Verdict.REFUTED, f"undefined{where}: {judgement.undefined}", witness=point)
    values, parts = _values(judgement, place), []
    details: dict[str, Any] = {
        name: dict(zip(("low", "high"), map(str, decimal_bounds(value, _DIGITS)), strict=True))
        for name, value in values.items()
    }
    for name, side, formula in zip(("left", "right"), (link.left, link.right), judgement.sides, strict=True):
        text = _described(values[name]) if name in values else "too large or too small to write"
        if formula is not side and text.startswith("about") and len(exact := unparse(formula)) <= 60:
            text = exact if exact == "0" else f"{exact} ({text})"
        subject = "limit on the" if isinstance(side, Binder) and side.kind == "limit" else ""
        parts.append(f"the {subject} {name} is {text}" if subject else f"the {name} side is {text}")
    if "difference" in values and parts[0].split()[-1][:6] == parts[1].split()[-1][:6]:
        differ = sign(values["difference"])
        parts.append(f"left - right is {describe(values['difference'])}" if differ else "they are equal")
    return Finding("", Verdict.REFUTED, f"false{where}: {', '.join(parts)}", witness=point, details=details)


def open_goals(link: Link, tried: str, goals: Sequence[tuple[Case, Result, Term | None]]) -> Finding:
    steps = []
    for case, result, gap in goals:
        steps += (heading := case_steps(case))
        if gap is None or gap.size > MAX_SIZE:
            why = "a very large formula" if gap else str(result)
            steps.append(Step(f"left open: {why}", level=len(heading)))
        else:
            steps.append(
                step("left open", len(heading), relation(as_tree(gap), RELATIONS[MEANINGS[link.relation]]))
            )
    first = next((str(each).strip() for each in steps if each.reason.startswith("left open")), "")
    return Finding(
        "", Verdict.UNDECIDED, "; ".join(filter(None, (tried, shorten(first, 200)))), steps=tuple(steps)
    )
