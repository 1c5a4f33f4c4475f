"""One step, tried in every fair reading. It is wrong only if all fail and nothing casts doubt on them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Iterator
from fractions import Fraction
from itertools import islice, product
from typing import NamedTuple

from pacverify.audit.documents.arithmetic.excuses import doubts, notation
from pacverify.audit.documents.arithmetic.excuses.wording import Wording, base_of
from pacverify.audit.documents.arithmetic.reading.chains import WrittenSide, WrittenStep
from pacverify.audit.documents.arithmetic.reading.quantities import Quantity, other_readings
from pacverify.audit.documents.arithmetic.reading.scope import NameScope
from pacverify.audit.documents.arithmetic.tolerance import StepComparison
from pacverify.audit.documents.arithmetic.values import BASED, BASES, LOGARITHMS, LogBase
from pacverify.core.errors import FormulaError
from pacverify.core.findings import Verdict
from pacverify.formulas.latex.readings import Ambiguity
from pacverify.formulas.tree import Binary, Call, walk
from pacverify.numeric.certified.intervals import UndefinedError

_DECIMAL_POINT = re.compile(r"[0-9]\.[0-9]")
_ROUND_THOUSANDS = re.compile(r"(?<![0-9.])[1-9][0-9]{0,2}\.[0-9]00(?![0-9])")  # 60.000
_WEIGHT = re.compile(
    r"(?<![0-9.])[0-9]+ ?/ ?[0-9]+\s*(?:\(|\\left|\\?l(?:og|n))"
)  # 2/9(0.811) is a share of it
_BETWEEN_BASES = (0.301, 0.693, 1.443, 2.303, 3.322)  # the factors, to tell a conversion by
_MAX_READINGS = 60

# How often each reading was the one in which a step of the document held.
Habits = Counter[Ambiguity | LogBase]


class Judgement(NamedTuple):
    verdict: Verdict
    comparison: StepComparison | None = None
    reason: str = ""  # why it is unchecked


class Judge:
    def __init__(
        self, wording: Wording, scope: NameScope, rounded: Container[Fraction], habits: Habits
    ) -> None:
        self._wording, self._scope, self._rounded, self._habits = wording, scope, rounded, habits
        self.has_chosen = False  # whether the habits had a say in a correction

    def judge(self, step: WrittenStep) -> Judgement | None:
        """None where the relation is no claim: a definition, or a condition on a name."""
        scope, sides = self._scope, (step.left, step.right)
        if any(scope.name_of(side) not in (None, "e", "pi") for side in sides):
            return None
        if step.is_first and scope.defined_by(step.chain):
            return None
        unit = step.right.unit or (self._wording.unit_after(step.right.place.end) if step.right.text else "")
        in_percent = unit in ("%", "percent") and step.right.text[-1:].isdigit()
        texts = step.left.text, step.right.text + "%" * in_percent
        left, right = map(scope.read, sides, texts)
        if isinstance(left, str) or isinstance(right, str):
            unread = [
                (side, why) for side, why in zip(sides, (left, right), strict=True) if isinstance(why, str)
            ]
            if any(side.is_label and not _is_rounded_value(side, step) for side, _ in unread):
                return None
            return Judgement(Verdict.UNCHECKED, reason=unread[0][1])
        try:
            return self._decide(step, self._readings(left, right, texts), unit)
        except FormulaError as error:
            return Judgement(Verdict.UNCHECKED, reason=f"no value: {error.cause}")

    def _decide(
        self, step: WrittenStep, readings: Iterator[tuple[Quantity, Quantity]], unit: str
    ) -> Judgement:
        scope, undefined = self._scope, None
        failed: list[StepComparison] = []
        for left, right in readings:
            left, right = scope.filled(left), scope.filled(right)
            tried = [
                StepComparison(left, step.relation, right, base, scope.known, self._rounded, {})
                for base in self._bases(left, right, unit)
            ]
            try:
                grades = [comparison.grade() for comparison in tried]
            except UndefinedError as error:
                undefined = undefined or (None if failed else error)
                continue
            for verdict in (Verdict.CONSISTENT, Verdict.NEGLIGIBLE):
                if held := [way for way, grade in zip(tried, grades, strict=True) if grade is verdict]:
                    if held[0].is_vague:
                        return Judgement(
                            Verdict.UNCHECKED, reason="no value: too few digits could be certified"
                        )
                    self._learn(left, right, [way.base for way in held if len(held) < len(tried)])
                    return Judgement(verdict, held[0])
            failed.append(tried[0])
        if undefined:
            raise undefined
        usual = failed[0]
        doubt = (
            doubts.in_shape(step, usual)
            or notation.doubt(step, usual, self._wording)
            or doubts.in_names(step, usual, scope, self._wording)
            or doubts.in_units(step, usual, unit)
            or doubts.in_words(step, usual, self._wording)
        )
        if doubt:
            return Judgement(Verdict.UNCHECKED, reason=f"not judged: {doubt}")
        self.has_chosen |= bool(failed[1:]) or usual.left.has_bare_log or usual.right.has_bare_log
        return Judgement(Verdict.WRONG, max(failed, key=lambda comparison: self._support(step, comparison)))

    def _changes(self, left: Quantity, right: Quantity) -> frozenset[Ambiguity]:
        return (left.unusual ^ self._scope.usual) | (right.unusual ^ self._scope.usual)

    def _learn(self, left: Quantity, right: Quantity, bases: list[LogBase]) -> None:
        changes = self._changes(left, right)
        self._habits.update([*changes, *bases])
        self._habits.subtract((left.met | right.met) - changes)

    def _support(self, step: WrittenStep, comparison: StepComparison) -> float:
        """How much speaks for correcting a step in this reading. The usual one scores 0."""
        likely = Ambiguity.SHORT_DIVISOR if _WEIGHT.search(f"{step.left.text} = {step.right.text}") else None
        changes = self._changes(comparison.left, comparison.right)
        return sum(self._habits[change] + (0.5 if change is likely else -0.5) for change in changes)

    def _bases(self, left: Quantity, right: Quantity, unit: str) -> list[LogBase]:
        """The bases that a bare log may have, the likeliest first."""
        if not (left.has_bare_log or right.has_bare_log):
            return ["e"]
        named = base_of(unit)
        if named and not (_converts(left) or _converts(right)):
            return [named]
        return sorted(BASES if named else self._wording.declared_bases, key=lambda base: -self._habits[base])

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
        lefts = [left, *other_readings(texts[0], left, excluded, self._scope.functions)]
        rights = [right, *other_readings(texts[1], right, excluded, self._scope.functions)]
        yield from islice(product(lefts, rights), 1, _MAX_READINGS)


def _is_rounded_value(label: WrittenSide, step: WrittenStep) -> bool:
    """Whether it is Φ(1.96) ≈ 0.975, which is a step though it cannot be checked, and no definition."""
    kinds = [token.type for token in label.tokens]
    return (
        step.relation == "~" and kinds[-3:] == ["OPEN", "NUMBER", "CLOSE"] and step.right.text[-1:].isdigit()
    )


def _converts(side: Quantity) -> bool:
    """Whether it may change a logarithm's base, as 3/log 2 does, so that its unit tells nothing."""
    if not side.has_bare_log:
        return False
    divisors = [node.right for node in walk(side.tree) if isinstance(node, Binary) and node.operator in "/^"]
    return (
        any(isinstance(part, Call) and part.function in BASED for node in divisors for part in walk(node))
        or bool(side.functions & (LOGARITHMS - BASED) or "e" in side.names)
        or any(
            factor * 0.995 < number.value < factor * 1.005
            for number in side.numbers
            for factor in _BETWEEN_BASES
        )
    )


def _may_drop_percent(side: Quantity) -> bool:
    """0.07 × 100 = 7% and (85 + 80)/2 = 82.5% are usual, but 3/400 = 0.0075% is a slip."""
    if not isinstance(side.tree, Binary):
        return False
    has_sum = any(isinstance(node, Binary) and node.operator in "+-" for node in (side.tree, side.tree.left))
    return any(n.value == 100 or "%" in str(n.printed) or (has_sum and n.value > 1) for n in side.numbers)
