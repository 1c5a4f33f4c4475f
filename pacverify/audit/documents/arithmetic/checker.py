"""One document, from its text to its findings. A slip is reported once, and then followed."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from pacverify.audit.documents.arithmetic import slips
from pacverify.audit.documents.arithmetic.excuses.silencers import Silencers
from pacverify.audit.documents.arithmetic.excuses.wording import Wording
from pacverify.audit.documents.arithmetic.findings import StepPlace, finding_at
from pacverify.audit.documents.arithmetic.judge import Habits, Judge, Judgement
from pacverify.audit.documents.arithmetic.omissions import omissions
from pacverify.audit.documents.arithmetic.reading.chains import (
    WrittenChain,
    WrittenSide,
    WrittenStep,
    split_chains,
)
from pacverify.audit.documents.arithmetic.reading.quantities import Quantity, read_side
from pacverify.audit.documents.arithmetic.reading.scope import NameScope
from pacverify.audit.documents.arithmetic.tolerance import StepComparison
from pacverify.audit.documents.arithmetic.values import order
from pacverify.audit.documents.read.excerpts import Excerpt
from pacverify.audit.documents.read.macros import Macros
from pacverify.audit.documents.read.masking import mask
from pacverify.audit.documents.read.passages import Passage, find_passages
from pacverify.audit.documents.read.sources import Source
from pacverify.core.errors import FormulaError, Span
from pacverify.core.findings import Finding, Verdict
from pacverify.formulas.tree import Expr, Number
from pacverify.numeric.certified.intervals import Value

_BEST_FIRST = (Verdict.CONSISTENT, Verdict.NEGLIGIBLE, Verdict.WRONG)


class _Correction(NamedTuple):
    value: Value
    origin: int  # the index of the slip's finding
    until: int  # the offset up to which the printed number is taken for this quantity


def check_document(source: Source) -> list[Finding]:
    habits = Habits()
    checker = _Checker(source, habits)
    findings = checker.run()
    # A slip is corrected in the reading of the other steps, and those after it are known only now.
    return _Checker(source, +habits).run() if checker.judge.has_chosen and +habits else findings


class _Checker:
    def __init__(self, source: Source, habits: Habits) -> None:
        self.source = source
        self.macros = Macros(mask(source.text, source.syntax), source.macros)
        self.wording = Wording(self.macros.text)
        self.scope = NameScope(self.wording)
        self.rounded: set[Fraction] = set()
        self.judge = Judge(self.wording, self.scope, self.rounded, habits)
        self.corrections: dict[Fraction, _Correction] = {}
        self.findings: list[Finding] = []
        self.covered: list[Span] = []
        self.silencers = Silencers(source.text, self.wording)

    def run(self) -> list[Finding]:
        for paragraph in self._paragraphs():
            self.scope.open_paragraph(chain for _, chains in paragraph for chain in chains)
            for passage, chains in paragraph:
                if passage.fault:
                    self._report(
                        StepPlace(passage.place, passage.place.start), Verdict.UNCHECKED, passage.fault
                    )
                for chain in chains:
                    self._check_chain(passage, chain)
                    self.scope.bind(chain)
        for place, reason in omissions(self.source.text, self.macros.text, self.covered):
            self._report(place, Verdict.UNCHECKED, reason)
        return sorted(self.findings, key=lambda finding: (finding.line, finding.column))

    def _paragraphs(self) -> Iterator[list[tuple[Passage, list[WrittenChain]]]]:
        """The passages of each paragraph. A display that stands alone belongs to the paragraph before it."""
        paragraph: list[tuple[Passage, list[WrittenChain]]] = []
        end = -1
        for passage in find_passages(self.macros):
            start, stop = self.wording.paragraph(passage.place.start)
            stands_alone = passage.place.start - start < 4 and self.wording.paragraph(start - 1).start < end
            if start > end and not (stands_alone and stop - passage.place.end < 6):
                yield paragraph
                paragraph = []
            end = self.wording.paragraph(passage.place.end - 1).end
            paragraph.append((passage, [] if passage.fault else split_chains(Excerpt.joined(passage.parts))))
        yield paragraph

    def _check_chain(self, passage: Passage, chain: WrittenChain) -> None:
        for index, (relation, offset) in enumerate(chain.relations):
            step = WrittenStep(
                passage, chain, index, chain.sides[index], relation, offset, chain.sides[index + 1]
            )
            outcome = self.judge.judge(step)
            if outcome and outcome.verdict is Verdict.WRONG:
                outcome = self._from_earlier_side(step) or outcome
            if outcome:
                try:
                    self._conclude(step, outcome)
                except FormulaError as error:
                    self._report(self._place(step), Verdict.UNCHECKED, f"no value: {error.cause}")
            if relation == "~" and len(step.right.tokens) == 1:
                self._note_rounded(step.right)

    def _from_earlier_side(self, step: WrittenStep) -> Judgement | None:
        """The side before it may be miscopied, or rounded where the result is not."""
        for index in reversed(range(max(0, step.index - 3), step.index)):
            if step.chain.relations[index][0] not in "=~":
                break
            around = self.judge.judge(replace(step, left=step.chain.sides[index]))
            if around and around.comparison and around.verdict is not Verdict.WRONG:
                return around
        return None

    def _note_rounded(self, side: WrittenSide) -> None:
        if isinstance(read := read_side(side.text, self.scope.usual), Quantity) and read.printed:
            self.rounded.add(read.printed.value)

    def _conclude(self, step: WrittenStep, outcome: Judgement) -> None:
        comparison, verdict = outcome.comparison, outcome.verdict
        if comparison is None:
            return self._report(self._place(step), verdict, outcome.reason)
        carried = {
            number.value: correction
            for number in comparison.given.numbers
            if (correction := self.corrections.get(number.value)) and step.offset <= correction.until
        }
        if carried:
            mended = replace(comparison, corrected={key: c.value for key, c in carried.items()})
            origin = min(correction.origin for correction in carried.values())
            if self._follow(step, verdict, mended, origin):
                return None
        if verdict is Verdict.WRONG:
            return self._report_slip(step, comparison)
        value, result = comparison.value(comparison.given.tree), comparison.result
        if result.printed and step.relation in "=~" and order(value, comparison.value(result.tree)):
            self.rounded.add(result.printed.value)
            is_sample_size = result.printed.place == 0 and step.chain.relations[0][0] in (">=", ">")
            if is_sample_size and order(value, comparison.value(result.tree)) < 0:
                verdict = Verdict.CONSISTENT
        message = "holds"
        if verdict is Verdict.NEGLIGIBLE:
            difference = slips.difference(comparison, comparison.given.tree, result.tree)
            message = f"within one unit in the last place: {difference}"
        elif unusual := sorted(
            a.value for a in (comparison.left.unusual | comparison.right.unusual) - self.scope.usual
        ):
            message = f"holds, reading {' and '.join(unusual)}"
        return self._report(self._place(step), verdict, message, comparison)

    def _report_slip(self, step: WrittenStep, comparison: StepComparison) -> None:
        if self.silencers.silence(step.place):
            return self._report(self._place(step), Verdict.UNCHECKED, "silenced by a comment")
        given, result = slips.culprit(comparison)
        message = slips.difference(comparison, given, result)
        if Quantity.of(given).has_bare_log:
            message += f" (with log in base {comparison.base})"
        if variables := sorted(comparison.left.variables | comparison.right.variables):
            message += (
                f" (with the {'values' if variables[1:] else 'value'} given to {', '.join(variables)} above)"
            )
        if called := sorted(comparison.left.called | comparison.right.called):
            message += f" (with {', '.join(called)} as defined above)"
        self._report(self._place(step), Verdict.WRONG, message, comparison, (given, result))
        if step.relation in "=~":
            self._correct(step, result, comparison.value(given), len(self.findings) - 1)
        return None

    def _correct(self, step: WrittenStep, number: Expr, value: Value, origin: int) -> None:
        if isinstance(number, Number) and number.printed:
            until = step.chain.sides[-1].place.end + slips.reach(number.printed)
            self.corrections[number.value] = _Correction(value, origin, until)

    def _follow(self, step: WrittenStep, verdict: Verdict, mended: StepComparison, origin: int) -> bool:
        """Report a step that uses a slip's result. False if the slip has no bearing on it."""
        grade, slip, place = mended.grade(), self.findings[origin], self._place(step)
        if _BEST_FIRST.index(grade) > _BEST_FIRST.index(verdict):
            parts = slips.pairs(mended.given.tree, mended.result.tree) if step.relation in "=~" else []
            changed = [
                (given, result)
                for given, result in parts
                if isinstance(result, Number)
                and result.printed
                and not slips.is_rounding(mended.value(given), result.printed)
            ]
            values = [(result, mended.value(given)) for given, result in changed]
            fixes = [
                f"{slips.written(result)} should be {slips.figures(value, result)}"
                for result, value in values
            ]
            whole = slips.difference(mended, mended.given.tree, mended.result.tree)
            message = f"carries the slip of line {slip.line}: {' and '.join(fixes) or f'corrected, {whole}'}"
            self._report(place, Verdict.INHERITED, message, mended, changed[0] if changed else None)
            for result, value in values:
                self._correct(step, result, value, origin)
            return True
        if grade is Verdict.WRONG or not mended.result.printed or step.relation not in "=~":
            return False
        kept = slips.written(mended.result.tree)
        self._report(place, grade, f"holds: {kept} survives the slip of line {slip.line}", mended)
        if "survives" not in slip.details:
            message = f"{slip.message}; the result {kept} survives the slip"
            self.findings[origin] = replace(slip, message=message, details={**slip.details, "survives": kept})
        return True

    def _place(self, step: WrittenStep) -> StepPlace:
        """The step; or, if it runs over several lines, its part on the line of the relation."""
        start, end = step.place
        is_broken = self.source.text.find("\n", start, step.offset) >= 0
        return StepPlace(Span(step.offset if is_broken else start, end), step.offset)

    def _report(
        self,
        place: StepPlace,
        verdict: Verdict,
        message: str,
        comparison: StepComparison | None = None,
        part: tuple[Expr, Expr] | None = None,
    ) -> None:
        self.findings.append(finding_at(self.source, place, verdict, message, comparison, part))
        self.covered.append(place.span)
