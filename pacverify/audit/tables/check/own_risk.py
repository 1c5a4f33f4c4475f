"""The check that needs no convention: a bound on a risk lies above its own empirical risk."""

from __future__ import annotations

from pacverify.audit.tables.read.case import PrintedBound
from pacverify.audit.tables.read.groups import TableReading
from pacverify.audit.tables.read.spec import Settings, Spec
from pacverify.audit.tables.read.table import Table
from pacverify.core.findings import Finding, Verdict

_SURE_DIGITS = 4  # two numbers with fewer may be equal by rounding, at the sample sizes in use


def against_own_risk(case: PrintedBound) -> tuple[str, bool] | None:
    """If the bound is at or below its risk: the words for that, and whether rounding is ruled out."""
    cell, bound = case.readings.get("risk"), case.reported
    if not case.upper or cell is None or cell.number is None or not 0 < cell.number.value < 1:
        return None
    if bound.value > cell.number.value:
        return None
    where = "equals" if bound.value == cell.number.value else "is below"
    apart = bound.interval()[1] < cell.ends[0]
    words = f"{where} its own empirical risk, {cell.text}"
    return words, apart or min(bound.digits, cell.number.digits) >= _SURE_DIGITS


def below_own_risk(table: Table, reported: int, risk: int, path: str | None) -> list[Finding]:
    """A finding for each row whose bound, in the column `reported` (from 0), is not above its risk."""
    columns = {"reported": (f"#{reported + 1}",), "risk": (f"#{risk + 1}",)}
    findings = []
    for case in TableReading(table, Spec(), Settings("risk", columns=columns)).bounds():
        if isinstance(case, PrintedBound) and (found := against_own_risk(case)):
            (words, sure), place = found, case.place
            message = f"{case.reported.text} {words}"
            if sure:
                message += "; a PAC-Bayes bound on that risk lies above it, whatever n, δ and the theorem"
            else:
                message += "; with so few digits, rounding may explain that"
            if case.caveats:
                message += f" (but {'; and '.join(case.caveats)})"
            details = {"own_risk": case.readings["risk"].text, **(place.source or {})}
            verdict = Verdict.UNSAFE if sure else Verdict.UNCHECKED
            findings.append(
                Finding(
                    place.id,
                    verdict,
                    message,
                    path,
                    place.line,
                    place.column,
                    case.reported.text,
                    details=details,
                )
            )
    return findings
