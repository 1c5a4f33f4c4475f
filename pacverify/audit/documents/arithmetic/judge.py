"""One step, tried in every fair reading. It is wrong only if all fail and nothing casts doubt on them."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from fractions import Fraction
from itertools import islice, product
from typing import NamedTuple

from pacverify.audit.documents.arithmetic.chains import WrittenStep
from pacverify.audit.documents.arithmetic.excuses import doubts, notation
from pacverify.audit.documents.arithmetic.quantities import Quantity, other_readings
from pacverify.audit.documents.arithmetic.scope import NameScope
from pacverify.audit.documents.arithmetic.tolerance import StepComparison
from pacverify.audit.documents.arithmetic.values import LogBase
from pacverify.audit.documents.arithmetic.wording import Wording, base_of
from pacverify.core.errors import FormulaError
from pacverify.core.findings import Verdict
from pacverify.formulas.latex.readings import Ambiguity
from pacverify.formulas.tree import Binary
from pacverify.numeric.certified.intervals import UndefinedError

_DECIMAL_POINT = re.compile(r"[0-9]\.[0-9]")
_ROUND_THOUSANDS = re.compile(r"(?<![0-9.])[1-9][0-9]{0,2}\.[0-9]00(?![0-9])")  # 60.000
_MAX_READINGS = 60


class Judgement(NamedTuple):
    verdict: Verdict
    comparison: StepComparison | None = None
    reason: str = ""  # why it is unchecked


class Judge:
    def __init__(self, wording: Wording, scope: NameScope, rounded: Container[Fraction]) -> None:
        self._wording, self._scope, self._rounded = wording, scope, rounded
        self._base: LogBase = "e"  # the one that fitted last

    def judge(self, step: WrittenStep) -> Judgement | None:
        """None where the relation is no claim: a definition, or a condition on a name."""
        scope, sides = self._scope, (step.left, step.right)
        if any(scope.name_of(side) not in (None, "e", "pi") for side in sides):
            return None
        unit = step.right.unit or (self._wording.unit_after(step.right.place.end) if step.right.text else "")
        in_percent = unit in ("%", "percent") and step.right.text[-1:].isdigit()
        texts = step.left.text, step.right.text + "%" * in_percent
        left, right = map(scope.read, sides, texts)
        if isinstance(left, str) or isinstance(right, str):
            unread = [
                (side, why) for side, why in zip(sides, (left, right), strict=True) if isinstance(why, str)
            ]
            return (
                None
                if any(side.is_label for side, _ in unread)
                else Judgement(Verdict.UNCHECKED, reason=unread[0][1])
            )
        try:
            return self._decide(step, self._readings(left, right, texts), unit)
        except FormulaError as error:
            return Judgement(Verdict.UNCHECKED, reason=f"no value: {error.cause}")

    def _decide(
        self, step: WrittenStep, readings: Iterator[tuple[Quantity, Quantity]], unit: str
    ) -> Judgement:
        scope, usual, undefined = self._scope, None, None
        for left, right in readings:
            left, right = scope.filled(left), scope.filled(right)
            bases = self._bases(unit) if left.has_bare_log or right.has_bare_log else [self._base]
            tried = [
                StepComparison(left, step.relation, right, base, scope.known, self._rounded, {})
                for base in bases
            ]
            try:
                outcome = _best(tried)
            except UndefinedError as error:
                undefined = undefined or (None if usual else error)
                continue
            if outcome and outcome.comparison:
                self._base = outcome.comparison.base
                return outcome
            usual = usual or tried[0]
        if undefined:
            raise undefined
        assert usual
        doubt = (
            doubts.in_shape(step, usual)
            or notation.doubt(step, usual, self._wording)
            or doubts.in_names(step, usual, scope, self._wording)
            or doubts.in_units(step, usual, unit)
            or doubts.in_words(step, usual, self._wording)
        )
        return (
            Judgement(Verdict.UNCHECKED, reason=f"not judged: {doubt}")
            if doubt
            else Judgement(Verdict.WRONG, usual)
        )

    def _bases(self, unit: str) -> list[LogBase]:
        if base := base_of(unit):
            return [base]
        return sorted(self._wording.declared_bases, key=lambda base: base != self._base)

    def _readings(
        self, left: Quantity, right: Quantity, texts: tuple[str, str]
    ) -> Iterator[tuple[Quantity, Quantity]]:
        yield left, right
        excluded = set() if _may_drop_percent(left) or _may_drop_percent(right) else {Ambiguity.PERCENT_UNIT}
        if not self._wording.has_decimal_commas:
            if not _ROUND_THOUSANDS.search(texts[0]):
                excluded.add(Ambiguity.THOUSANDS_POINT)
            if any(map(_DECIMAL_POINT.search, texts)):
                excluded.add(Ambiguity.DECIMAL_COMMA)
        lefts = [left, *other_readings(texts[0], left, excluded)]
        rights = [right, *other_readings(texts[1], right, excluded)]
        yield from islice(product(lefts, rights), 1, _MAX_READINGS)


def _best(comparisons: list[StepComparison]) -> Judgement | None:
    best = None
    for comparison in comparisons:
        verdict = comparison.grade()
        if verdict is Verdict.CONSISTENT:
            return Judgement(verdict, comparison)
        if verdict is Verdict.NEGLIGIBLE and not best:
            best = Judgement(verdict, comparison)
    return best


def _may_drop_percent(side: Quantity) -> bool:
    """0.07 × 100 = 7% and (85 + 80)/2 = 82.5% are usual, but 3/400 = 0.0075% is a slip."""
    if not isinstance(side.tree, Binary):
        return False
    has_sum = any(isinstance(node, Binary) and node.operator in "+-" for node in (side.tree, side.tree.left))
    return any(n.value == 100 or "%" in str(n.printed) or (has_sum and n.value > 1) for n in side.numbers)
