"""The symbolic steps of one manuscript, from its text to its findings."""

from __future__ import annotations

from collections.abc import Callable, Container
from dataclasses import replace

from pacverify.audit.documents.arithmetic.excuses.silencers import Silencers
from pacverify.audit.documents.arithmetic.excuses.wording import Wording
from pacverify.audit.documents.arithmetic.findings import StepPlace, finding_at
from pacverify.audit.documents.context.premises import StatedLine
from pacverify.audit.documents.read.manuscript import Manuscript
from pacverify.audit.documents.read.masking import mask
from pacverify.audit.documents.read.sources import Source
from pacverify.audit.documents.steps.findings import step_finding
from pacverify.audit.documents.steps.listing import ListedStep, Listing
from pacverify.audit.documents.steps.obligations import Obligation, Ruling
from pacverify.core.errors import Span
from pacverify.core.findings import Finding, Verdict
from pacverify.reference.workers import Workers

SignPlace = tuple[str | None, int, int]  # the path, line and column of a relation sign

_DOUBTED = (Verdict.QUERY, Verdict.WRONG)
_ASSUMED = {
    "definition": "a definition",
    "hypothesis": "a hypothesis",
    "statement": "the statement of a theorem",
}


def rule_on_all(obligations: list[Obligation]) -> list[Ruling]:
    from pacverify.audit.documents.steps.checker import rule_on

    return [rule_on(obligation) for obligation in obligations]


class Derivations:
    """`settled` and `slips` are the relations that the arithmetic has checked, and found wrong."""

    def __init__(
        self, manuscript: Manuscript, settled: Container[SignPlace], slips: Container[SignPlace]
    ) -> None:
        self.manuscript, self.listing = manuscript, Listing(manuscript)
        self.notes = self.listing.comments.notes
        self.steps: list[ListedStep] = []
        self.doubted: set[int] = set()  # the offsets of relations that are no premises
        for step in self.listing.steps():
            source, offset = manuscript.locate(step.sign.start)
            place = (source.path, *source.place(offset))
            if place in slips:
                self.doubted.add(step.sign.start)
            elif source in manuscript.own and place not in settled:
                self.steps.append(step)
        self._silencers: dict[Source, Silencers] = {}

    def check(self, workers: Workers, progress: Callable[[str, int, int], None] | None) -> list[Finding]:
        """A step is first tried with all its lines, and again if it then rests on a doubted one."""
        rulings = {step: Ruling(Verdict.UNCHECKED, step.reason) for step in self.steps}
        waiting = [step for step in self.steps if step.obligation]
        stage = f"Steps of {self.manuscript.files[0].path}"
        while waiting:
            done = 0
            for count, batch in workers.map(rule_on_all, map(self._without_doubted, waiting)):
                for step, ruling in zip(waiting[done : done + count], batch, strict=True):
                    rulings[step] = ruling
                done += count
                if progress:
                    progress(stage, done, len(waiting))
            for step in waiting:
                if rulings[step].verdict in _DOUBTED and self._is_dismissed(step):
                    rulings[step] = Ruling(
                        Verdict.UNCHECKED, f"dismissed by a comment: {rulings[step].message}"
                    )
            self.doubted.update(step.sign.start for step in waiting if rulings[step].verdict in _DOUBTED)
            waiting = [
                step
                for step in self.steps
                if any(self._is_doubted(step.lines[i]) for i in rulings[step].used)
            ]
            progress = None
        findings = [step_finding(self.manuscript, step, _final(step, rulings[step])) for step in self.steps]
        return findings + self._unread()

    def _is_doubted(self, line: StatedLine) -> bool:
        signs = line.assertion.clause.relations[line.first : line.last]
        return any(sign.start in self.doubted for sign in signs)

    def _without_doubted(self, step: ListedStep) -> Obligation:
        assert step.obligation
        kept = [
            pair
            for pair in zip(step.lines, step.obligation.givens, strict=True)
            if not self._is_doubted(pair[0])
        ]
        dropped = tuple(
            given for given in step.obligation.givens if all(given is not other for _, other in kept)
        )
        step.lines = [line for line, _ in kept]
        # A step that only carries a slip on is not a second one.
        step.obligation = replace(
            step.obligation,
            givens=tuple(given for _, given in kept),
            excuses=dropped + step.obligation.excuses,
        )
        return step.obligation

    def _is_dismissed(self, step: ListedStep) -> bool:
        source, offset = self.manuscript.locate(step.sign.start)
        if source not in self._silencers:
            self._silencers[source] = Silencers(source.text, Wording(mask(source.text, source.syntax)))
        file, end = self.manuscript.locate(step.sides[1][-1].end - 1)
        return self._silencers[source].silence(Span(offset, max(end if file is source else 0, offset) + 1))

    def _unread(self) -> list[Finding]:
        findings = []
        for region, why in self.listing.prose.unread:
            source, offset = self.manuscript.locate(region.place.start)
            if source in self.manuscript.own:
                place = StepPlace(Span(offset, offset + 1), offset)
                findings.append(finding_at(source, place, Verdict.UNCHECKED, f"not read: {why}"))
        return findings


def _final(step: ListedStep, ruling: Ruling) -> Ruling:
    """What is defined, supposed or stated needs no proof here."""
    standing = "definition" if step.sign.value in (":=", "=:") else step.assertion.standing
    if ruling.verdict is not Verdict.UNCHECKED or ruling.message.startswith("dismissed"):
        return ruling
    if step.is_assumed:
        return Ruling(Verdict.ASSUMED, _ASSUMED.get(standing, "part of a definition"), claim=ruling.claim)
    if standing == "aim" and not step.reason:
        return replace(ruling, message="the text does not assert it")
    return ruling
