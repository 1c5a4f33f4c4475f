"""What would make a table's mismatches fit. A fit changes no verdict, and is never called the cause."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TypeVar

from pacverify.audit.tables.check.case import Case
from pacverify.audit.tables.fits.backwards import SOLVED, Fitting, fits_at, solve
from pacverify.audit.tables.fits.conventions import common_sizes, search
from pacverify.core.errors import shorten
from pacverify.core.escaping import one_line
from pacverify.core.findings import Finding, Verdict
from pacverify.core.printed import write_exact

T = TypeVar("T")

MAX_EXPLAINED = 40  # mismatches in one table
MAX_FORMULAS = 12  # for which conventions are tried
MAX_COMPARED = 100  # matching rows on which a fit is tried too
_MAX_STEPS = 300  # in a formula that is to be explained
_SHOWN = 4
_MISMATCHES = (Verdict.UNSAFE, Verdict.LOOSE)


def explain(cases: dict[int, Case], findings: list[Finding], tolerance: Fraction) -> list[str]:
    """Add what would fit to the findings that mismatch, and return notes on the table as a whole.

    `cases` are by their position in `findings`.
    """
    every = [index for index in cases if findings[index].verdict in _MISMATCHES]
    chosen = _spread(
        [index for index in every if cases[index].model.program.length <= _MAX_STEPS], MAX_EXPLAINED
    )
    notes = []
    if len(chosen) < len(every):
        notes.append(
            f"Fits were sought for {len(chosen)} of the {len(every):,} mismatches, spread over the table."
        )
    by_formula: dict[str, list[int]] = defaultdict(list)
    fitting_sizes = {}
    for index in chosen:
        case = cases[index]
        ranges = {name: solve(case, name, tolerance) for name in SOLVED if name in case.model.names}
        findings[index] = _with_ranges(findings[index], ranges)
        fitting_sizes[index] = ranges.get("n")
        by_formula[case.model.text].append(index)
    sizes = common_sizes(list(cases.values())) if chosen else []
    groups = sorted(by_formula.items(), key=lambda item: -len(item[1]))
    one_formula = len({case.model.text for case in cases.values()}) == 1
    for text, members in groups[:MAX_FORMULAS]:
        matching = [
            case
            for index, case in cases.items()
            if case.model.text == text and findings[index].verdict in (Verdict.CONSISTENT, Verdict.NEGLIGIBLE)
        ]
        mismatched = [cases[index] for index in members]
        lines = [
            *_shared_sizes(mismatched, [fitting_sizes[index] for index in members], matching, tolerance),
            *_conventions(mismatched, _spread(matching, MAX_COMPARED), sizes, tolerance),
        ]
        subject = (
            f"the mismatch {one_line(shorten(mismatched[0].place.id))}"
            if len(members) == 1
            else f"the {len(members)} mismatches"
        )
        subject += "" if one_formula or len(members) == 1 else f" under {shorten(text, 80)}"
        notes.append(
            f"What fits {subject}:" + "".join(f"\n{line}" for line in lines)
            if lines
            else f"No usual convention fits {subject}."
        )
    if len(groups) > MAX_FORMULAS:
        notes.append(
            f"Conventions were tried for {MAX_FORMULAS} of the {len(groups)} formulas with a mismatch."
        )
    if chosen:
        notes.append("A fit is not a pass, and need not be the cause.")
    return notes


def _spread(items: Sequence[T], most: int) -> list[T]:
    return list(items) if len(items) <= most else [items[i * len(items) // most] for i in range(most)]


def _with_ranges(finding: Finding, ranges: dict[str, Fitting | None]) -> Finding:
    found = {name: fitting for name, fitting in ranges.items() if fitting}
    if not found:
        return finding
    fits = {name: [None if end is None else write_exact(end) for end in ends] for name, ends in found.items()}
    words = ", or ".join(f"{name} {fitting}" for name, fitting in found.items())
    return replace(
        finding,
        message=f"{finding.message}. It would fit with {words}",
        details={**finding.details, "fits": fits},
    )


def _shared_sizes(
    mismatched: list[Case], ranges: list[Fitting | None], matching: list[Case], tolerance: Fraction
) -> Iterator[str]:
    """For rows that state the same n, the values of n that fit all of them."""
    by_size: dict[Fraction, list[tuple[Case, Fitting | None]]] = defaultdict(list)
    for case, fitting in zip(mismatched, ranges, strict=True):
        if "n" in case.box:
            by_size[case.box["n"][0]].append((case, fitting))
    for stated, members in by_size.items():
        found = [fitting for _, fitting in members if fitting]
        if len(members) < 2 or len(found) < len(members):
            continue
        highs = [fitting.high for fitting in found if fitting.high is not None]
        shared = Fitting(max(fitting.low for fitting in found), min(highs, default=None))
        ends = [end for end in shared if end is not None]
        above = {fitting.low > stated for fitting in found}
        direction = "another" if len(above) > 1 else "a larger" if True in above else "a smaller"
        claim = f"{direction} n than the stated {write_exact(stated)} fits all {len(members)}"
        if ends == sorted(ends) and all(
            fits_at(case, "n", end, tolerance) for case, _ in members for end in ends
        ):
            others = _spread([case for case in matching if case.box["n"][0] == stated], MAX_COMPARED)
            kept = sum(all(fits_at(case, "n", end, tolerance) for end in ends) for case in others)
            yield f"{claim}: n {shared}" + f" (and {kept} of {len(others)} matching rows with that n)" * bool(
                others
            )
        elif len(above) == 1:
            yield f"{claim}, but no one value does"


def _conventions(
    mismatched: list[Case], matching: list[Case], sizes: list[Fraction], tolerance: Fraction
) -> Iterator[str]:
    found = search(mismatched, matching, sizes, tolerance)
    for fit in found[:_SHOWN]:
        share = f"all {fit.mended}" if fit.mended == len(mismatched) else f"{fit.mended} of {len(mismatched)}"
        others = f" (and {fit.kept} of {len(matching)} matching rows)" * bool(matching)
        yield f"{fit} fits {share if len(mismatched) > 1 else 'it'}{others}"
    if len(found) > _SHOWN:
        yield f"{len(found) - _SHOWN} more fit, none of them better"
