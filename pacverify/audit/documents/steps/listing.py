"""Every relation of a manuscript, with what has to be shown of it or the reason why nothing can be."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from pacverify.audit.documents.context.assertions import Assertion, find_assertions
from pacverify.audit.documents.context.cases import end_cases
from pacverify.audit.documents.context.comments import read_comments
from pacverify.audit.documents.context.confidence import mark_chances
from pacverify.audit.documents.context.cues import is_qualified, named_rules
from pacverify.audit.documents.context.letters.declarations import Declarations
from pacverify.audit.documents.context.letters.quantities import heads, is_asymptotic, letters
from pacverify.audit.documents.context.letters.usage import Usage
from pacverify.audit.documents.context.outline import Outline
from pacverify.audit.documents.context.premises import Premises, StatedLine
from pacverify.audit.documents.context.sentences import Prose, Sentence
from pacverify.audit.documents.notation.clauses import COMPARISONS, cut_clauses
from pacverify.audit.documents.notation.tokens import Symbol, Symbols, every, split
from pacverify.audit.documents.notation.writing import as_latex
from pacverify.audit.documents.read.fillers import OPAQUE
from pacverify.audit.documents.read.manuscript import Manuscript
from pacverify.audit.documents.steps.excuses import is_explained, is_plainly_a_step
from pacverify.audit.documents.steps.obligations import Branch, Given, Obligation
from pacverify.audit.documents.tex.expansion import RUNAWAY

_LEAD_IN = 300  # characters
_OF_NUMBERS = re.compile(r"[(\[] [^,]+,|\\mathbb\{[RNZ]\}(?!\^\{[^*+])")
MAX_SIDE = 600  # symbols
_EXPLAINS = re.compile(
    r"(?:where|here|the (?:last|first|second|third|final)|this (?:follows|uses|is)|indeed)\b"
)
_QUANTIFIES = re.compile(
    r"(?:[ ,:(§]|\b(?:for|all|any|every|each|real|reals|numbers?|and|we|have|it|holds|that|then)\b)*"
)


@dataclass(eq=False)
class ListedStep:
    """One relation sign. `lines` stand for the obligation's givens, in their order."""

    assertion: Assertion
    index: int
    is_assumed: bool
    reason: str = ""  # why it has no obligation
    obligation: Obligation | None = None
    lines: list[StatedLine] = field(default_factory=list)

    @property
    def sign(self) -> Symbol:
        return self.assertion.clause.relations[self.index]

    @property
    def sides(self) -> tuple[Symbols, Symbols]:
        sides = self.assertion.clause.sides
        return sides[self.index], sides[self.index + 1]

    @property
    def latex(self) -> str:
        return as_latex([*self.sides[0], self.sign.bare(), *self.sides[1]])


class Listing:
    def __init__(self, manuscript: Manuscript) -> None:
        self.text, is_latex = manuscript.text, manuscript.syntax == "latex"
        self.outline = Outline(self.text, manuscript.macros, is_latex=is_latex)
        self.prose = Prose(self.text, is_latex=is_latex)
        self.assertions = find_assertions(self.prose.sentences, self.outline)
        end_cases(self.prose.sentences, self.assertions)
        mark_chances(self.prose.sentences, self.assertions)
        self.comments = read_comments(manuscript, self.outline)
        every_one = sorted([*self.assertions, *self.comments.assumed], key=lambda one: one.clause.start)
        self.premises = Premises(every_one, self.outline)
        self.usage = Usage(self.prose.sentences, self.assertions)
        self.declarations = Declarations(self.prose.sentences, every_one)
        self._following = dict(pairwise(self.prose.sentences))
        self._preceding = {second: first for first, second in self._following.items()}
        self._starts = [one.clause.start for one in self.assertions]

    def steps(self) -> Iterator[ListedStep]:
        for one in self.assertions:
            for index, sign in enumerate(one.clause.relations):
                if sign.value in COMPARISONS:
                    yield self._listed(one, index)

    def _listed(self, one: Assertion, index: int) -> ListedStep:
        standing, sign = one.standing, one.clause.relations[index].value
        is_given = (
            sign in (":=", "=:") or standing == "hypothesis" or (standing == "definition" and index == 0)
        )
        step = ListedStep(one, index, is_given or standing == "statement" or one.part.kind == "definition")
        step.reason = "" if is_given else _obstacle(step)
        if not (is_given or step.reason):
            self._oblige(step)
        return step

    def _oblige(self, step: ListedStep) -> None:
        one, sides = step.assertion, step.sides
        around = self._reasons(one.sentence)
        cited = list(self.premises.cited(one, around))
        step.lines = [line for line in self.premises.for_step(one, sides, cited) if self._reaches(line, one)]
        declared = self.declarations.of([*sides, *(side for line in step.lines for side in line.sides)], one)
        is_asserted = one.standing in ("claim", "statement", "definition") and one.usable
        may_query = is_asserted and one.part.kind not in ("figure", "code") and step.sign.value != "!="
        hints = named_rules(f"{self._lead_in(one.sentence)} {around} {step.sign.note}".lower())
        neighbours = [
            near[one.sentence] for near in (self._preceding, self._following) if one.sentence in near
        ]
        may_query &= not (is_qualified(step.sign) or is_explained(one, sides, neighbours, declared))
        may_query &= (bool(hints) and step.sign.value != "=") or is_plainly_a_step(one)
        wanted = letters(sides[0]) | letters(sides[1])
        reached = wanted.union(*(line.letters for line in step.lines))
        step.obligation = Obligation(
            tuple(_branches(*sides)),
            step.sign.value,
            tuple(self._given(line, one, line in cited) for line in step.lines),
            hints | self.usage.shapes(one, wanted),
            self.usage.factors(reached),
            may_query,
            tuple(Given(line.latex) for line in self._excuses(step, wanted)) if may_query else (),
            as_latex(one.clause.sides[0]) if step.index else "",
            self._universal(step),
            self.usage.laws(wanted),
            self.usage.matrices(wanted),
            declared,
            one.stated,
            tuple(sorted(_ranged(one))),
            self.usage.log_base,
        )

    def _reaches(self, line: StatedLine, step: Assertion) -> bool:
        """What was said of one x, or on an event that depends on x, does not reach a new "for all x"."""
        one = line.assertion
        if self.declarations.varies(line.letters, step):
            return False
        if one.sentence is step.sentence or line.defines:
            return True
        shared = step.general & line.letters
        at_once = step.uniform if step.stated and step.chances else step.general
        if one.chances and (shared & at_once) - one.uniform:
            return False
        is_own = not (one.inherited or one.is_comment) and one.standing != "statement"
        if is_own and (_ranged(step) - one.general) & (line.heads[0] | line.heads[1]):
            return False
        return not self.declarations.particular(one, shared, step)

    def _lead_in(self, sentence: Sentence) -> str:
        """A rule is often named a sentence or two before it is used."""
        return self.text[max(0, sentence.start - _LEAD_IN) : sentence.start].rpartition("\\end{")[2]

    def _reasons(self, sentence: Sentence) -> str:
        """The sentence as written, with the next one if that explains it."""
        following = self._following.get(sentence)
        end = following.end if following and _EXPLAINS.match(following.words.strip()) else sentence.end
        return self.text[sentence.start : min(end, sentence.start + 10_000)]

    def _given(self, line: StatedLine, step: Assertion, is_cited: bool) -> Given:
        one = line.assertion
        guards, limits = self.premises.conditions(line, step)
        is_own = one.standing == "hypothesis" or (one.standing == "definition" and line.last == 1)
        general = one.uniform if one.chances else one.general
        return Given(
            line.latex,
            line.defines,
            is_own or (one.standing == "statement" and is_cited),
            one.chances,
            tuple(sorted(general)) if one.standing != "hypothesis" or not line.is_range else (),
            self.usage.telling_apart(line.sides[0]) if line.defines else (),
            tuple(guard.latex for guard in guards),
            tuple(limit.latex for limit in limits),
            () if line.defines else tuple(sorted(self.declarations.particular(one, line.letters, step))),
        )

    def _excuses(self, step: ListedStep, wanted: set[str]) -> list[StatedLine]:
        """The equations and conditions nearby that are about the step's own quantities."""
        one = step.assertion
        place = bisect_left(self._starts, one.clause.start)
        near = [
            other
            for other in self.assertions[max(0, place - 12) : place + 5]
            if other is not one and abs(other.sentence.paragraph - one.sentence.paragraph) <= 1
        ]
        lines = [line for other in near for line in self.premises.lines[other] if line not in step.lines]
        return [line for line in lines if set() < line.heads[0] | line.heads[1] <= wanted][-6:]

    def _universal(self, step: ListedStep) -> tuple[str, ...]:
        """The letters after "for all", if the sentence says nothing else and nothing nearby takes it back."""
        one = step.assertion
        is_plain = one.standing in ("claim", "statement") and _QUANTIFIES.fullmatch(one.sentence.words)
        is_alone = len(one.clause.relations) == 1 or all(sign.value == "=" for sign in one.clause.relations)
        if not (is_plain and is_alone and one.part.kind != "example") or self.usage.is_doubted(one.sentence):
            return ()
        if any(self.declarations.was_described(letter, one) for letter in one.general):
            return ()
        sets = (
            as_latex(other.clause.sides[-1])
            for other in one.conditions
            if other.clause.relations[0].value == "in"
        )
        return tuple(sorted(one.general)) if all(map(_OF_NUMBERS.match, sets)) else ()


def _ranged(step: Assertion) -> set[str]:
    """The letters to which its own sentence gives a range, after "for all"."""
    return step.general & {
        letter for one in step.conditions for side in one.clause.sides for letter in heads(side)
    }


def _obstacle(step: ListedStep) -> str:
    left, right = step.sides
    symbols = [*every(left), *every(right)]
    if any(token.value == RUNAWAY.strip() for token in symbols):
        return "not read: it holds a macro that does not end"
    if not (left and right):
        return f"not read: it has no {'right' if left else 'left'} side"
    if not step.assertion.clause.unsure.isdisjoint((step.index, step.index + 1)):
        return "not read: it is unclear where one of its sides begins or ends"
    if any(token.value == OPAQUE for token in symbols):
        return "not read: it holds code or a picture"
    if len(symbols) > 2 * MAX_SIDE:
        return f"not read: it has more than {2 * MAX_SIDE:,} symbols"
    if any(map(_has_lone_brackets, step.sides)):
        return "not read: brackets around one letter may mean more than grouping"
    if step.assertion.part.kind == "code":
        return "it is a line of an algorithm"
    if step.sign.value == "~":
        return "≈ between formulas has no exact meaning"
    if is_asymptotic(left, right):
        return "it is about orders of growth"
    if not (heads(left) | heads(right)):
        return "it holds only numbers"
    return ""


def _has_lone_brackets(side: Symbols) -> bool:
    """As [x] for an integer part, or {x} for a set."""
    return any(
        token.is_group("[", "{")
        and [one.kind for one in token.inside] == ["name"]
        and (before is None or before.kind == "sign")
        for before, token in pairwise([None, *side])
        if token
    )


def _branches(left: Symbols, right: Symbols) -> Iterator[Branch]:
    """One for each row, where the right side is a `cases`."""
    if not (len(right) == 1 and right[0].value == "cases"):
        yield Branch(as_latex(left), as_latex(right))
        return
    for row in split(right[0].inside, lambda token: token.is_sign("\\\\"))[0]:
        value, *rest = split(row, lambda token: token.is_sign("&"))[0]
        value = tuple(value[:-1] if value and value[-1].is_sign(",", ".", ";") else value)
        clauses = [clause for clause in cut_clauses(sum(rest, ())) if clause.relations]
        is_plain = all(re.fullmatch(r"(?:\W|if|for|when|and)*", clause.lead) for clause in clauses)
        conditions = [
            as_latex([*clause.sides[i], sign, *clause.sides[i + 1]])
            for clause in clauses
            for i, sign in enumerate(clause.relations)
        ]
        if value:
            yield Branch(
                as_latex(left), as_latex(value), tuple(conditions) if is_plain and conditions else ("",)
            )
