"""What would make a table's mismatches fit. A fit changes no verdict, and is never called the cause."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TypeVar

from pacverify.audit.tables.fits.backwards import SOLVED, Fitting, solve
from pacverify.audit.tables.fits.conventions import common_sizes, search
from pacverify.audit.tables.fits.shared import Explanation, share, shared_changes, shared_sizes
from pacverify.audit.tables.read.case import PrintedBound
from pacverify.core.errors import shorten
from pacverify.core.escaping import one_line
from pacverify.core.findings import Finding, Verdict
from pacverify.core.printed import write_exact
from pacverify.numeric.binders.work import WorkAccount, allowance

T = TypeVar("T")

MAX_EXPLAINED = 40  # mismatches in one table
MAX_IMPLIED = 1_000  # rows for which a missing divergence is solved
MAX_FORMULAS = 12  # for which conventions are tried
MAX_COMPARED = 100  # matching rows on which a fit is tried too
MAX_OPERATIONS = 200_000  # in sums and integrals, for all fits together: they try n up to 10¹²
_MAX_STEPS = 300  # in a formula that is to be explained
_SHOWN = 5
_MISMATCHES = (Verdict.UNSAFE, Verdict.LOOSE)
_CUT_SHORT = (
    "The search for fits was cut short by the limit on work in sums, products, integrals and optima, "
    "so it may have missed some."
)


def explain(cases: dict[int, PrintedBound], findings: list[Finding], tolerance: Fraction) -> list[str]:
    """Add what would fit to the findings that mismatch, and return notes on the table as a whole.

    `cases` are by their position in `findings`.
    """
    with allowance(MAX_OPERATIONS) as account:
        notes = _explain(cases, findings, tolerance, account)
    return notes + [_CUT_SHORT] * bool(account.refusals)


def _explain(
    cases: dict[int, PrintedBound], findings: list[Finding], tolerance: Fraction, account: WorkAccount
) -> list[str]:
    every = [index for index in cases if findings[index].verdict in _MISMATCHES and not cases[index].implied]
    chosen = _spread(
        [index for index in every if cases[index].model.program.length <= _MAX_STEPS], MAX_EXPLAINED
    )
    notes = []
    implied = [index for index, case in cases.items() if case.implied]
    for index in implied[:MAX_IMPLIED]:
        findings[index] = _with_implied(cases[index], findings[index], tolerance)
    if len(implied) > MAX_IMPLIED:
        notes.append(f"The implied divergence is given for the first {MAX_IMPLIED:,} bounds.")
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
        matching = _spread(matching, MAX_COMPARED)
        lines = _ranked(
            [
                *shared_sizes(mismatched, [fitting_sizes[index] for index in members], matching, tolerance),
                *_conventions(mismatched, matching, sizes, tolerance),
                *shared_changes(mismatched, matching, tolerance),
            ]
        )
        subject = (
            f"the mismatch {one_line(shorten(mismatched[0].place.id))}"
            if len(members) == 1
            else f"the {len(members)} mismatches"
        )
        subject += "" if one_formula or len(members) == 1 else f" under {shorten(text, 80)}"
        if lines:
            notes.append(f"What fits {subject}:" + "".join(f"\n{line}" for line in lines))
        elif account.refusals:
            notes.append(f"No fit was found for {subject} within the limit on work.")
        else:
            notes.append(f"No usual convention fits {subject}.")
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


def _ranked(found: list[Explanation]) -> list[str]:
    lines = [explanation.words for explanation in sorted(found, key=lambda explanation: explanation.missed)]
    more = len(lines) - _SHOWN
    return lines[:_SHOWN] + [f"{more} more fit, none of them better"] * (more > 0)


def _conventions(
    mismatched: list[PrintedBound], matching: list[PrintedBound], sizes: list[Fraction], tolerance: Fraction
) -> Iterator[Explanation]:
    for fit in search(mismatched, matching, sizes, tolerance):
        others = f" (and {fit.kept} of {len(matching)} matching rows)" * bool(matching)
        missed = len(mismatched) + len(matching) - fit.mended - fit.kept
        # A pair of changes ranks below any single one that does as well.
        missed_share = missed + (len(fit.conventions) - 1) / 2
        yield Explanation(f"{fit} fits {share(fit.mended, len(mismatched))}{others}", missed_share)


def _with_implied(case: PrintedBound, finding: Finding, tolerance: Fraction) -> Finding:
    """The finding on a row that prints no divergence, with the values that its bound implies."""
    if not case.implied or finding.verdict is not Verdict.UNCHECKED or "formula" not in finding.details:
        return finding
    if not (fitting := solve(case, case.implied, tolerance)):
        return replace(
            finding, message=f"{finding.message}, and none was found that gives {case.reported.text}"
        )
    return replace(
        finding,
        message=f"{finding.message}; {case.reported.text} implies {case.implied} {fitting}",
        details={
            **finding.details,
            "implied_kl": [None if end is None else write_exact(end) for end in fitting],
        },
    )
