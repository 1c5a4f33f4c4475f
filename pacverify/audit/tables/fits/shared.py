"""One value that mends many rows at once: another n, a union bound, or a factor on the risk."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from pacverify.audit.tables.fits.backwards import FACTOR, PARTS, Fitting, fits_at, solve
from pacverify.audit.tables.read.case import PrintedBound
from pacverify.audit.tables.read.model import Model
from pacverify.core.printed import write_exact
from pacverify.formulas.plain import parse_formula
from pacverify.formulas.tree import substitute

_ONE = Fraction(1)
# The input that changes, the name that is solved for, what replaces the input, and the words for that.
_CHANGES = (
    ("delta", PARTS, f"delta/{PARTS}", "δ/k, a union bound that the formula leaves out,", "k"),
    ("delta", PARTS, f"delta*{PARTS}", "kδ, as if a union bound were left out of the table,", "k"),
    ("risk", FACTOR, f"{FACTOR}*risk", "a constant factor on the risk", "factor"),
)


class Explanation(NamedTuple):
    words: str
    missed: float  # rows that it leaves or makes mismatched; the fewest come first


def shared_sizes(
    mismatched: Sequence[PrintedBound],
    ranges: Sequence[Fitting | None],
    matching: Sequence[PrintedBound],
    tolerance: Fraction,
) -> Iterator[Explanation]:
    """For rows that state the same n, the values of n that fit all of them."""
    by_size: dict[Fraction, list[tuple[PrintedBound, Fitting | None]]] = defaultdict(list)
    for case, fitting in zip(mismatched, ranges, strict=True):
        if "n" in case.box:
            by_size[case.box["n"][0]].append((case, fitting))
    for stated, members in by_size.items():
        found = [fitting for _, fitting in members if fitting]
        if len(members) < 2 or len(found) < len(members):
            continue
        above = {fitting.low > stated for fitting in found}
        direction = "another" if len(above) > 1 else "a larger" if True in above else "a smaller"
        claim = f"{direction} n than the stated {write_exact(stated)} fits all {len(members)}"
        shared = _overlap(found)
        if shared and _count([case for case, _ in members], "n", shared, tolerance) == len(members):
            others = [case for case in matching if case.box["n"][0] == stated]
            kept = _count(others, "n", shared, tolerance)
            also = f" (and {kept} of {len(others)} matching rows with that n)" * bool(others)
            yield Explanation(
                f"{claim}: n {shared}{also}", len(mismatched) - len(members) + len(others) - kept
            )
        elif len(above) == 1:
            yield Explanation(f"{claim}, but no one value does", float("inf"))


def shared_changes(
    mismatched: Sequence[PrintedBound], matching: Sequence[PrintedBound], tolerance: Fraction
) -> Iterator[Explanation]:
    """Each change of which one size fits at least two mismatches, and three quarters of them."""
    formula, needed = mismatched[0].model, max(2, len(mismatched) - len(mismatched) // 4)
    for target, name, text, words, symbol in _CHANGES:
        if target not in formula.names or name in formula.names or len(mismatched) < needed:
            continue
        model = Model(substitute(formula.formula, {target: parse_formula(text)}))
        cases, others = (
            [replace(case, model=model, box={**case.box, name: (_ONE, _ONE)}) for case in part]
            for part in (mismatched, matching)
        )
        found = [fitting for case in cases if (fitting := solve(case, name, tolerance))]
        # The most ranges meet where one of them starts.
        meeting = ([other for other in found if other.holds(fitting.low)] for fitting in found)
        shared = _overlap(max(meeting, key=len, default=[]))
        if shared and (mended := _count(cases, name, shared, tolerance)) >= needed:
            kept = _count(others, name, shared, tolerance)
            also = f" (and {kept} of {len(others)} matching rows)" * bool(others)
            yield Explanation(
                f"{words} fits {share(mended, len(cases))}: {symbol} {shared}{also}",
                len(cases) - mended + len(others) - kept,
            )


def share(count: int, total: int) -> str:
    return "it" if total == 1 else f"all {count}" if count == total else f"{count} of {total}"


def _overlap(ranges: Sequence[Fitting]) -> Fitting | None:
    if not ranges:
        return None
    low = max(fitting.low for fitting in ranges)
    high = min((fitting.high for fitting in ranges if fitting.high is not None), default=None)
    return Fitting(low, high) if high is None or low <= high else None


def _count(cases: Sequence[PrintedBound], name: str, values: Fitting, tolerance: Fraction) -> int:
    """How many of the cases are certified to fit at both ends."""
    ends = {end for end in values if end is not None}
    return sum(all(fits_at(case, name, end, tolerance) for end in ends) for case in cases)
