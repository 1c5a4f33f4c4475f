"""A step's finding: its place in the file, its source line, and the values that were compared."""

from __future__ import annotations

from typing import Any, NamedTuple

from pacverify.audit.documents.arithmetic import slips
from pacverify.audit.documents.arithmetic.tolerance import StepComparison
from pacverify.audit.documents.read.sources import Source
from pacverify.core.errors import Span, shorten, underline
from pacverify.core.findings import Finding, Verdict
from pacverify.formulas.tree import Expr, Number
from pacverify.numeric.certified.rounding import decimal_bounds

_CONTEXT = 200  # characters


class StepPlace(NamedTuple):
    span: Span
    relation: int  # the offset of its sign


def finding_at(
    source: Source,
    place: StepPlace,
    verdict: Verdict,
    message: str,
    comparison: StepComparison | None = None,
    part: tuple[Expr, Expr] | None = None,
) -> Finding:
    """`part` is the part of a slip that differs, with what it was turned into."""
    (start, end), relation = place
    first, stop = max(0, start - _CONTEXT), min(end, start + _CONTEXT)
    shown, carets = underline(source.text[first : stop + _CONTEXT], Span(start - first, stop - first))
    details: dict[str, Any] = {"source": shown, "underline": carets}
    details["end_line"], details["end_column"] = source.place(end - 1)
    details["relation_line"], details["relation_column"] = source.place(relation)
    if cell := source.cell(start):
        details["cell"] = cell
    printed = low = high = None
    if comparison:
        given, result = part or (comparison.given.tree, comparison.result.tree)
        value = comparison.value(given)
        low, high = map(str, decimal_bounds(value, 17))
        printed = slips.number_text(result.printed) if isinstance(result, Number) and result.printed else None
        if part:
            details["corrected"] = slips.figures(value, result)
    line, column = source.place(start)
    where, message = f"{source.path}:{line}:{column}", shorten(message, 400)
    return Finding(where, verdict, message, source.path, line, column, printed, low, high, details=details)
