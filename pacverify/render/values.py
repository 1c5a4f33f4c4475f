"""Cautions about a value: its rounding is not settled, or not on the safe side."""

from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, Context

from pacverify.bounds import is_certificate
from pacverify.formulas.tree import Call, Expr, walk
from pacverify.numeric.certified.enclosure import Enclosure


def plus_or_minus(result: Enclosure) -> str:
    """The enclosure as a centre and a radius, such as `0 ± 1e-400`."""
    if not (result.low.is_finite() and result.high.is_finite()):
        return "0 ± ∞"
    length = max(len(end.as_tuple().digits) for end in (result.low, result.high))
    near = Context(max(1, length - 2), Emin=MIN_EMIN, Emax=MAX_EMAX)
    above = Context(1, ROUND_CEILING, Emin=MIN_EMIN, Emax=MAX_EMAX)
    centre = near.create_decimal(0) if result.low <= 0 <= result.high else near.normalize(result.low)
    radius = max(above.subtract(result.high, centre), above.subtract(centre, result.low))
    return f"{centre:{'f' if 0 <= centre.adjusted() < length else 'g'}} ± {radius:.0e}"


def why_unsettled(result: Enclosure, rounding: str) -> str:
    if not (result.low.is_finite() and result.high.is_finite()):
        return (
            "not settled: up to the precision limit, it is not certain that the formula is defined and finite"
        )
    place = "zero" if result.low <= 0 <= result.high else "a rounding boundary"
    safe = "" if rounding == "nearest" else f"; {result} is on the safe side"
    return f"not settled: up to the precision limit, the value cannot be told from {place}{safe}"


def unsafe_rounding(formula: Expr, rounding: str) -> str | None:
    names = (node.function for node in walk(formula) if isinstance(node, Call))
    if rounding != "nearest" or not (name := next(filter(is_certificate, names), None)):
        return None
    return (
        f"rounded to nearest, so the digits may be below the certificate {name}; to quote it, use --round up"
    )
