"""A column headed n may count layers, runs or thousands. Taken as the sample size, it accuses every row."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from statistics import median_low

from pacverify.audit.tables.check.reach import Window, enclose
from pacverify.audit.tables.read.case import PrintedBound
from pacverify.audit.tables.read.model import DIVERGENCES
from pacverify.core.errors import FormulaError, shorten
from pacverify.core.printed import write_exact

_TINY, _SMALL = 20, 100
_ZERO = Fraction(0)


def question_about_n(heading: str, cases: Sequence[PrintedBound], unsafe: Sequence[PrintedBound]) -> str:
    """The question to ask if n is too small for most of the table's bounds to rest on it; else nothing."""
    sizes = [case.box["n"][0] for case in cases if "n" in case.cells]
    if not sizes or (usual := median_low(sizes)) >= _SMALL:
        return ""
    doubtful = [case for case in unsafe if "n" in case.cells and (usual <= _TINY or _beyond_any_kl(case))]
    if 2 * len(doubtful) <= len(sizes):
        return ""
    span = " to ".join(dict.fromkeys(map(write_exact, (min(sizes), max(sizes)))))
    return (
        f"is the column {shorten(heading)!r} the sample size? It holds only {span}, too few for these "
        f"bounds. If it is, say so with --column {f'n={shorten(heading)}'!r}; if not, give --set n=VALUE"
    )


def _beyond_any_kl(case: PrintedBound) -> bool:
    window = Window.of(case.reported, case.upper)
    free = {name: (_ZERO, _ZERO) for name in DIVERGENCES if name in case.box}
    try:
        return (
            bool(free)
            and window.missed_by(enclose(case.model, {**case.box, **free}, window.bits, clip=True)) > 0
        )
    except FormulaError:
        return False
