"""A spreadsheet's number as its format shows it."""

from __future__ import annotations

import operator
import re
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext

_LITERALS = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')
_FORMAT = re.compile(r"[ (]*[#0?,]*[#0?](?:\.([0#?]*))?(E[+-]0+)? ?(%)?[ )]*", re.IGNORECASE)
_SECTION = re.compile(r'(?:^|;)((?:"[^"]*"|\\.|[^;"\\])*+)')
_CONDITION = re.compile(
    r"\[\s*(<=|>=|<>|<|>|=)\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:E[-+]?\d+)?)\s*\]", re.IGNORECASE
)
_TESTS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}


def stored_and_shown(value: float, number_format: str) -> tuple[str, str | None]:
    """The number as it is stored, and as it is printed; None if the format does not fix its last place.

    >>> forms = ("0.0000", "0.00%", "0.0E+00", "General", "[>=1]0;0.000")
    >>> [stored_and_shown(0.26015, form)[1] for form in forms]
    ['0.2602', '26.02%', '2.6e-1', None, '0.260']
    """
    stored = f"{value:.15g}"  # a spreadsheet keeps 15 digits; any more are the noise of binary storage
    section = _section(value, number_format[:300])
    match = _FORMAT.fullmatch(_LITERALS.sub("", section))
    if not match or not (number := Decimal(stored)).is_finite():
        return stored, None
    decimals, scientific, percent = match.groups("")
    with localcontext(Context(prec=400, rounding=ROUND_HALF_UP, traps=[])):
        if scientific and number:
            return stored, f"{number:.{len(decimals)}e}"
        # A sign in quotation marks is shown too, but does not multiply the number by 100.
        sign = "%" * ("%" in section.replace("_%", ""))
        return stored + sign * (not percent), f"{number.scaleb(2 if percent else 0):.{len(decimals)}f}{sign}"


def _section(value: float, number_format: str) -> str:
    """The part of a format that applies to a value; empty if that is not certain."""
    sections: list[str] = _SECTION.findall(number_format)[:3]
    conditions = [_CONDITION.search(section) for section in sections]
    if not any(conditions):
        # Zero is often set as a dash, which says nothing of its last place.
        return sections[1] if value < 0 and len(sections) > 1 else sections[0]
    for section, condition in zip(sections, conditions, strict=True):
        if not condition:
            # Of three parts, one without a condition keeps its usual range of signs.
            return section if section is sections[-1] else ""
        if _TESTS[condition[1]](value, float(condition[2])):
            return section
    return ""
