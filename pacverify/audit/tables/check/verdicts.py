"""The verdict on one printed bound."""

from __future__ import annotations

import math
from decimal import Decimal
from fractions import Fraction
from typing import Any

from pacverify.audit.tables.check import temperature
from pacverify.audit.tables.check.own_risk import against_own_risk
from pacverify.audit.tables.check.reach import Reach, ValueRange, Window, reach
from pacverify.audit.tables.read.case import PrintedBound, RowPlace, Unread
from pacverify.core.errors import FormulaError, shorten
from pacverify.core.findings import Finding, Verdict
from pacverify.core.printed import write_exact
from pacverify.formulas.tree import Name, walk
from pacverify.numeric.certified.intervals import UndefinedError, as_value
from pacverify.numeric.certified.rounding import round_value

_DIGITS = 17  # of `low` and `high`, at the least


def judge(case: PrintedBound | Unread, tolerance: Fraction, path: str | None) -> Finding:
    if isinstance(case, Unread):
        return _finding(case.place, Verdict.UNCHECKED, case.cause, path, printed=case.printed)
    try:
        return _judge(case, tolerance, path)
    except FormulaError as error:
        return judge(_undefined(case, error), tolerance, path)


def _finding(place: RowPlace, verdict: Verdict, message: str, path: str | None, **fields: Any) -> Finding:
    fields["details"] = {**fields.get("details", {}), **(place.source or {})}
    return Finding(place.id, verdict, message, path, place.line, place.column, **fields)


def _undefined(case: PrintedBound, error: FormulaError) -> Unread:
    """Point at the cell that the formula could not take."""
    place, cause = case.place, error.cause
    blamed = {
        node.name for node in walk(case.model.formula) if isinstance(node, Name) and node.span == error.span
    }
    if isinstance(error, UndefinedError) and len(blamed) == 1:
        name = blamed.pop()
        line, column = case.cells.get(name, (place.line, None))
        place = place._replace(line=line, column=column)
        needed = cause.partition(", but is")[0]
        cause = f"{needed}, and the table has {name} = {shorten(case.readings[name].text)}"
        if name in ("risk", "delta") and 1 < case.box[name][0] <= 100:
            cause += f"; if that is a percentage, give --percent {name}"
    return Unread(place, cause, case.reported.text)


def _verdict(case: PrintedBound, tolerance: Fraction) -> tuple[Verdict, Reach]:
    window = Window.of(case.reported, case.upper)
    found = reach(case.model, case.box, window)
    if found.outcome == "met":
        return Verdict.CONSISTENT, found
    wider = window.widened(tolerance * abs(case.reported.value))
    near = found if wider.missed_by(found.values) else reach(case.model, case.box, wider)
    if near.outcome == "met":
        return Verdict.NEGLIGIBLE, found
    if near.outcome == "unsettled":
        return Verdict.UNCHECKED, found
    return Verdict.UNSAFE if (near.outcome == "above") == case.upper else Verdict.LOOSE, near


def _judge(case: PrintedBound, tolerance: Fraction, path: str | None) -> Finding:
    verdict, found = _verdict(case, tolerance)
    reported, (least, greatest) = case.reported, found.values
    low, high = outward(found.values, max(_DIGITS, reported.digits + 5))
    # The message speaks in the table's unit; the fields never hold percentages.
    scale, unit = (100, "%") if case.percent else (1, "")
    shown = span_text((least * scale, greatest * scale), max(4, reported.digits + 2), unit)
    inputs = {name: case.readings[name].text for name in case.model.names}
    details: dict[str, Any] = {
        "formula": case.model.text,
        "inputs": inputs,
        "side": "upper" if case.upper else "lower",
        "value": write_exact(reported.value),
    }
    printed = shorten(reported.text) + unit * ("%" not in reported.text)
    bounded = -math.inf < least and greatest < math.inf
    if case.implied:
        verdict, message = _without_divergence(case, verdict, found.values, printed)
    elif verdict is Verdict.CONSISTENT:
        message = f"{printed} follows from the printed inputs" + f", which give {shown}" * bounded
        if bounded and greatest - least > max(abs(reported.value) / 4, 20 * reported.unit):
            details["warning"] = "that range is wide, so the check may be weak"
    elif verdict is Verdict.UNCHECKED:
        message = f"it could not be settled whether {printed} is reached"
        message += f"; the inputs give at most the range {shown}" * bounded
    else:
        message = f"the printed inputs give {shown}"
        if (gap := max(least - reported.value, reported.value - greatest)) > 0:
            details["gap"] = written(outward((gap, gap), 2)[0])
            direction = "below" if reported.value < least else "above"
            distance = written(outward((gap * scale, gap * scale), 2)[0]) + " points" * case.percent
            message = f"{printed} is {distance} {direction} what the printed inputs give, {shown}"
        if verdict is Verdict.NEGLIGIBLE:
            message += "; that is within the tolerance"
    # Only a formula that lies above the risk is a bound on it.
    if (
        verdict is Verdict.UNSAFE
        and (own := against_own_risk(case))
        and own[1]
        and least >= case.box["risk"][0]
    ):
        details["own_risk"] = case.readings["risk"].text
        message += f"; it {own[0]}, which no PAC-Bayes theorem justifies"
    if verdict in (Verdict.UNSAFE, Verdict.LOOSE) and (
        caveats := [*case.caveats, *_scale_caveats(case, found.values)]
    ):
        details["caveats"] = caveats
        message += f" (but {'; and '.join(caveats)})"
    if verdict in (Verdict.CONSISTENT, Verdict.NEGLIGIBLE) and temperature.is_tuned(case):
        details["warning"] = temperature.WARNING
    if "warning" in details:
        message += f". Warning: {details['warning']}"
    return _finding(
        case.place,
        verdict,
        message,
        path,
        printed=reported.text,
        low=written(low),
        high=written(high),
        details=details,
    )


def _without_divergence(
    case: PrintedBound, verdict: Verdict, values: ValueRange, printed: str
) -> tuple[Verdict, str]:
    """With the divergence free, `values` holds all that any divergence gives. Reaching one is no pass."""
    if verdict is not Verdict.UNSAFE:
        return Verdict.UNCHECKED, f"the table gives no {case.implied}"
    scale, unit = (100, "%") if case.percent else (1, "")
    ends = outward((values[0] * scale, values[1] * scale), max(4, case.reported.digits + 2))
    limit = f"at least {written(ends[0])}" if case.upper else f"at most {written(ends[1])}"
    return (
        verdict,
        f"{printed} would need a negative {case.implied}: with any other, the inputs give {limit}{unit}",
    )


def _scale_caveats(case: PrintedBound, values: ValueRange) -> list[str]:
    if case.reported.value == 1 < values[0]:
        return ["the table may cap its bounds at 1, as min(1, …) in the formula would"]
    if case.reported.value > 1 >= values[1]:
        return [
            "the table may not cap its bounds at 1" + ", or may need --percent reported" * (not case.percent)
        ]
    return []


def outward(values: ValueRange, digits: int) -> tuple[Decimal, Decimal]:
    low, high = map(as_value, values)
    return round_value(low, digits, "down")[0], round_value(high, digits, "up")[1]


def span_text(values: ValueRange, digits: int, unit: str = "") -> str:
    """A range in a few digits, rounded outward.

    >>> span_text((Fraction(1, 3), Fraction(2, 3)), 3), span_text((Fraction(1), Fraction(1)), 3)
    ('0.333 to 0.667', '1')
    """
    low, high = (written(end) + unit for end in outward(values, digits))
    return low if low == high else f"{low} to {high}"


def written(number: Decimal) -> str:
    """Without trailing zeros, and without an exponent unless it is far from 1."""
    if not number.is_finite():
        return str(number)
    figures, mark, exponent = format(number, "f" if -7 <= number.adjusted() < 16 else "e").partition("e")
    return (figures.rstrip("0").rstrip(".") if "." in figures else figures) + mark + exponent
