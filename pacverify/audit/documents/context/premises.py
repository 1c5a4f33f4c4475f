"""Which earlier lines a step may rest on, and which of those are worth trying."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from pacverify.audit.documents.context.assertions import Assertion, is_label
from pacverify.audit.documents.context.cues import is_qualified
from pacverify.audit.documents.context.letters.quantities import (
    heads,
    is_asymptotic,
    letters,
    symbol,
    symbols,
)
from pacverify.audit.documents.context.outline import Outline, Part, references
from pacverify.audit.documents.notation.clauses import COMPARISONS
from pacverify.audit.documents.notation.tokens import Symbols
from pacverify.audit.documents.notation.writing import RELATIONS, as_latex

MAX_RELATIONS, MAX_DEFINITIONS, MAX_RANGES = 5, 5, 6
_LOOK_BACK = 40  # lines that hold one letter
_NEAR = 30_000  # characters back to a theorem that is used without being cited
_USABLE = (COMPARISONS | {"in", "sim"}) - {"~"}
_TO_BE_PROVED = re.compile(
    r"\b(?:[Pp]rov(?:e|ing)|[Pp]roof of|[Ss]how|establish|obtain|deduce)\s[^.,;\n]{0,60}"
)
_CONDITIONAL = re.compile(r"\b(?:[Ii]f|[Ww]hen(?:ever)?|iff|[Pp]rovided)\b")
_SPEAKS_OF_THEOREM = re.compile(r"\b(?:theorem|lemma|proposition|corollary)\b")


@dataclass(frozen=True, eq=False)
class StatedLine:
    """The relation between two sides of a chain, by their numbers."""

    assertion: Assertion
    first: int
    last: int
    relation: str
    sides: tuple[Symbols, Symbols]
    heads: tuple[frozenset[str], frozenset[str]]

    @cached_property
    def reach(self) -> int:
        """Beyond this offset it is used only where it is cited or inherited."""
        one = self.assertion
        return one.part.end + _NEAR if one.standing == "statement" else one.end

    @property
    def offset(self) -> int:
        return self.assertion.clause.relations[self.last - 1].start

    @cached_property
    def latex(self) -> str:
        return f"{self.left} {RELATIONS[self.relation]} {as_latex(self.sides[1])}"

    @cached_property
    def left(self) -> str:
        return as_latex(self.sides[0])

    @cached_property
    def letters(self) -> frozenset[str]:
        return frozenset(letters(self.sides[0]) | letters(self.sides[1]))

    @cached_property
    def defines(self) -> bool:
        is_naming = self.assertion.standing == "definition" or self.assertion.introduces
        return is_naming and self.first == 0 and self.relation == "=" and is_label(self.sides[0])

    @property
    def is_range(self) -> bool:
        return (
            self.relation != "="
            and len(self.heads[0] | self.heads[1]) <= 2
            and self.assertion.standing == "hypothesis"
        )


def lines_of(assertion: Assertion) -> Iterator[StatedLine]:
    """Each link of a chain, and its first side against each later one."""
    clause = assertion.clause
    sides, whole = clause.sides, "="
    known = [frozenset(heads(side)) for side in sides]
    for index, sign in enumerate(clause.relations):
        relation = "=" if sign.value in (":=", "=:") else sign.value
        relation = "" if is_qualified(sign) else relation
        whole = _through(whole, relation)
        pairs = [(index, relation)] + [(0, whole)] * (index > 0 and (index + 2 == len(sides) or whole == "="))
        for first, between in pairs:
            is_whole = all(sides[first : index + 2]) and clause.unsure.isdisjoint((first, index + 1))
            if between in _USABLE and is_whole and not is_asymptotic(sides[first], sides[index + 1]):
                yield StatedLine(
                    assertion,
                    first,
                    index + 1,
                    between,
                    (sides[first], sides[index + 1]),
                    (known[first], known[index + 1]),
                )


def _through(first: str, second: str) -> str:
    """What a `first` b `second` c says of a and c."""
    if "=" in (first, second):
        return second if first == "=" else first
    if first[:1] == second[:1] and first[:1] in ("<", ">"):
        return min(first, second, key=len)
    return ""


class Premises:
    def __init__(self, assertions: list[Assertion], outline: Outline) -> None:
        self.outline = outline
        self.lines = {one: list(lines_of(one)) for one in assertions}
        self._definitions: dict[str, list[StatedLine]] = defaultdict(list)
        self._relations: dict[str, list[StatedLine]] = defaultdict(list)
        self._stated: dict[Part, list[StatedLine]] = defaultdict(list)
        self._in_order = assertions
        self._ends = [one.mention.region.place.end for one in assertions]
        self._leans_on: dict[Part, set[Part]] = {}
        for one in assertions:
            for line in self.lines[one] if one.usable and one.standing != "aim" else ():
                if line.defines:
                    self._definitions[symbol(line.sides[0])].append(line)
                for letter in () if line.defines else line.heads[0] | line.heads[1]:
                    self._relations[letter].append(line)
                if one.part.kind in ("statement", "definition"):
                    self._stated[one.part].append(line)

    def for_step(
        self, step: Assertion, sides: tuple[Symbols, ...], cited: list[StatedLine]
    ) -> list[StatedLine]:
        """The lines to try, the likeliest first."""
        wanted = set().union(*map(letters, sides))
        cited = [line for line in cited if wanted & (line.heads[0] | line.heads[1])]
        named = set().union(*map(symbols, sides))
        definitions = self._defining(step, named)
        reached = wanted.union(*(line.letters for line in definitions))
        definitions += self._defining(
            step, set().union(*(symbols(line.sides[1]) for line in definitions)) - named
        )
        inherited = [line for part in self._proved_by(step)[:1] for line in self._stated[part]]
        earlier = (line for letter in sorted(reached) for line in self._before(self._relations[letter], step))
        place = step.clause.start
        nearby = dict.fromkeys([*inherited, *(line for line in earlier if place < line.reach)])
        apart = heads(sides[0]) ^ heads(sides[-1])

        def likeliest(line: StatedLine) -> tuple[int, int]:
            held = line.heads[0] | line.heads[1]
            return len(held - reached) - len(held & apart), abs(place - line.offset)

        fitting = sorted(
            (
                line
                for line in nearby
                if any(side and side <= reached for side in line.heads) and self._may_use(line, step)
            ),
            key=likeliest,
        )
        fitting = list({line.latex: line for line in reversed(fitting)}.values())
        fitting.sort(key=likeliest)
        relations = [line for line in fitting if not line.is_range and line.relation != "sim"]
        ranges = [line for line in fitting if line.is_range and line.relation != "sim"]
        chosen = cited[:MAX_RELATIONS] + definitions[:MAX_DEFINITIONS] + relations[:MAX_RELATIONS]
        return list(dict.fromkeys(chosen + ranges[:MAX_RANGES]))

    def _before(self, lines: list[StatedLine], step: Assertion) -> list[StatedLine]:
        """The nearest first, from the end of the step's sentence back."""
        end = bisect_right(lines, step.sentence.end, key=lambda line: line.assertion.clause.start)
        return lines[max(0, end - _LOOK_BACK) : end][::-1]

    def _defining(self, step: Assertion, wanted: set[str]) -> list[StatedLine]:
        """A definition hides every earlier one with the same left side."""
        found: list[StatedLine] = []
        for letter in sorted(wanted):
            latest: dict[str, Assertion] = {}
            for line in self._before(self._definitions[letter], step):
                is_own = line.assertion is step
                if is_own or self._may_use(line, step):
                    in_force = latest.setdefault(line.left, line.assertion) is line.assertion
                    found += [line] * (in_force and not is_own and len(latest) <= 3)
        return sorted(found, key=lambda line: abs(step.clause.start - line.assertion.clause.start))

    def _proved_by(self, step: Assertion) -> list[Part]:
        return [statement for part in step.part.and_outer() for statement in part.proves]

    def _may_use(self, line: StatedLine, step: Assertion) -> bool:
        one, place = line.assertion, step.clause.start
        if _same_chain(one, step):
            return False
        if (
            one.standing in ("definition", "hypothesis")
            and line.last == line.first + 1
            and (line.first == 0 or one.standing == "hypothesis")
        ):
            return one.start <= place < one.end or (one.inherited and [one.part] == self._proved_by(step)[:1])
        if step.start <= one.clause.start < step.clause.start:
            return False  # the step is given as a reason for it
        if one.part.kind == "statement" and one.part is not step.part:
            return self._is_at_hand(one.part, step) and not self._is_circular(one.part, step)
        is_within = one.part in step.part.and_outer() and (
            one.part.kind != "section" or step.part is one.part
        )
        return one.start <= place < one.end and (is_within or line.defines)

    def _is_at_hand(self, statement: Part, step: Assertion) -> bool:
        """Whether a theorem that is not cited may be used. Conditions in words could not be checked."""
        place, text = step.clause.start, self.outline.text
        if not 0 <= place - statement.end < _NEAR or _CONDITIONAL.search(
            text, statement.start, statement.end
        ):
            return False
        # What follows a theorem may be its proof, without saying so.
        return bool(
            statement.proofs or self._proved_by(step) or _SPEAKS_OF_THEOREM.search(step.sentence.words)
        )

    def cited(self, step: Assertion, around: str) -> Iterator[StatedLine]:
        """`around` is the text in which the step's reasons are given."""
        aims = {label for words in _TO_BE_PROVED.findall(around) for label in references(words)}
        for label in references(around):
            if label in aims or (offset := self.outline.labels.get(label)) is None:
                continue
            part, index = self.outline.at(offset), bisect_right(self._ends, offset)
            shown = [
                one for one in self._in_order[index : index + 12] if one.mention.region.place.start <= offset
            ]
            lines = [line for one in shown if one.usable for line in self.lines[one]] or self._stated[part]
            for line in lines:
                one = line.assertion
                if part.kind == "statement":
                    allowed = (
                        one.standing != "hypothesis"
                        and part is not step.part
                        and not self._is_circular(part, step)
                    )
                else:
                    allowed = one.clause.end < step.clause.start and not any(
                        self._is_circular(other, step)
                        for other in self._proved_by(one)
                        if other not in self._proved_by(step)
                    )
                # To cite the property in a definition is to say that it is had.
                if (
                    allowed
                    and (one.standing != "aim" or part.kind == "definition")
                    and not _same_chain(one, step)
                ):
                    yield line

    def conditions(self, line: StatedLine, step: Assertion) -> tuple[list[StatedLine], list[StatedLine]]:
        """The hypotheses under which a line was asserted, first those that are not in force at the step."""
        one = line.assertion
        stated = self._stated[one.part] if one.standing == "statement" else []
        given = [*(other for condition in one.conditions for other in self.lines[condition])]
        given += [
            other
            for other in stated
            if other.assertion.standing == "hypothesis" and other.assertion.inherited
        ]
        in_force = {other: self._may_use(other, step) for other in given}
        return [other for other, held in in_force.items() if not held], [
            other for other, held in in_force.items() if held
        ]

    def _is_circular(self, statement: Part, step: Assertion) -> bool:
        """Whether the step is in the theorem's proof, or in that of one which the theorem's proof cites."""
        targets = {*self._proved_by(step), step.part}
        reached, waiting = {statement}, [statement]
        while waiting:
            fresh = self._cited_by_proof(waiting.pop()) - reached
            reached |= fresh
            waiting += fresh
        return not reached.isdisjoint(targets)

    def _cited_by_proof(self, statement: Part) -> set[Part]:
        if statement not in self._leans_on:
            labels = (
                label
                for proof in statement.proofs
                for label in references(self.outline.text[proof.start : proof.end])
            )
            self._leans_on[statement] = {part for label in labels if (part := self.outline.statement(label))}
        return self._leans_on[statement]


def _same_chain(one: Assertion, step: Assertion) -> bool:
    clause = step.clause
    while clause is not one.clause and clause.continues:
        clause = clause.continues
    return clause is one.clause
