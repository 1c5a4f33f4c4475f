"""What the pages before a step have said of its letters, and on which others they depend."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple, TypeVar

from pacverify.audit.documents.context.assertions import Assertion, is_label
from pacverify.audit.documents.context.letters.descriptions import Description, descriptions, indexed_letters
from pacverify.audit.documents.context.letters.quantities import free_letters, heads, is_asymptotic, letters
from pacverify.audit.documents.context.letters.traits import Declared, Trait
from pacverify.audit.documents.context.outline import Part
from pacverify.audit.documents.context.sentences import Sentence
from pacverify.audit.documents.notation.tokens import Symbol, Symbols, every
from pacverify.audit.documents.notation.writing import as_latex

_NEAR = 30_000  # characters
_LOOK_BACK = 30  # sentences about one letter
_MAX_SOURCES = 40
# A posterior is still one in a later "for all Q".
_LASTING = frozenset({Trait.RANDOM, Trait.OF_THE_SAMPLE, Trait.VARYING})

_LOCAL = frozenset({Trait.WITNESS, Trait.SPECIAL, Trait.CONSTANT})  # they end with their proof or section
_NOT_OF_MEMBERS = frozenset({Trait.ARRAY, Trait.SET})  # the x₁ of a vector x is a number
_NOT_OF_WHOLES = frozenset({Trait.DESCRIBED, Trait.RANGED, Trait.CONSTANT})  # e is not described with e_D

_Entry = TypeVar("_Entry")


class _Formula(NamedTuple):
    """A line that gives a name its value."""

    assertion: Assertion
    spelling: str
    sources: frozenset[str]


class Declarations:
    def __init__(self, sentences: Iterable[Sentence], assertions: Iterable[Assertion]) -> None:
        self._described: dict[str, list[tuple[int, Description]]] = defaultdict(list)
        self._formulas: dict[str, list[tuple[int, _Formula]]] = defaultdict(list)
        self._indexed: set[str] = set()
        for sentence in sentences:
            self._indexed.update(indexed_letters(sentence))
            for one in descriptions(sentence):
                self._described[one.name.value].append((sentence.start, one))
        self._varying = {
            letter
            for letter, said in self._described.items()
            if any(Trait.VARYING in one.traits for _, one in said)
        }
        for line in assertions:
            name, body = line.clause.sides[:2]
            is_naming = line.standing in ("definition", "hypothesis") or line.introduces
            if (
                is_naming
                and line.clause.relations[0].value in ("=", ":=")
                and is_label(name)
                and not is_asymptotic(body)
            ):
                formula = _Formula(line, _spelling(name[0]), frozenset(free_letters(body) - letters(name)))
                self._formulas[name[0].value].append((line.sentence.start, formula))

    def of(self, sides: Iterable[Symbols], step: Assertion) -> tuple[Declared, ...]:
        """For each name in the sides of which anything is known."""
        names = {_spelling(token): token for side in sides for token in every(side) if token.kind == "name"}
        found = (self._declared(spelling, token, step) for spelling, token in sorted(names.items()))
        return tuple(one for one in found if one.traits or one.sources)

    def particular(self, line: Assertion, wanted: Iterable[str], step: Assertion) -> set[str]:
        """The letters that stood in a line for one thing, or for a smaller set than the step has."""
        return {
            letter
            for letter in wanted
            if (
                letter not in line.general
                and any(Trait.WITNESS in one.traits for one in self._current(letter, line))
            )
            or self._is_narrower(letter, line, step)
        }

    def varies(self, wanted: Iterable[str], step: Assertion) -> bool:
        """Whether one of the letters is a constant that may change from line to line."""
        return any(
            Trait.VARYING in one.traits
            for letter in self._varying.intersection(wanted)
            for one in _near(self._described[letter], step)
        )

    def was_described(self, letter: str, step: Assertion) -> bool:
        """Whether words before the step's sentence may restrict it: "let t be an integer"."""
        said = _near_with_places(self._described[letter], step)
        return any(Trait.DESCRIBED in one.traits for place, one in said if place != step.sentence.start)

    def _is_narrower(self, letter: str, line: Assertion, step: Assertion) -> bool:
        placed = [one.within for one in self._current(letter, line) if one.within]
        if not placed:
            return False
        asked = {
            as_latex(token.below[2:])
            for side in step.clause.sides
            for token in every(side)
            if [one.value for one in token.below[:2]] == [letter, "in"]
        }
        if letter in step.general:
            asked.update([one.within for one in self._current(letter, step) if one.within][:1])
        if asked:
            return asked != {placed[0]} and not all(placed[0] in self._supersets(one, step) for one in asked)
        return bool(self._supersets(placed[0], step))

    def _supersets(self, name: str, step: Assertion) -> set[str]:
        return {one.within for one in _near(self._described[name], step) if one.within}

    def _current(self, letter: str, step: Assertion) -> Iterator[Description]:
        """The latest first, back to the sentence that introduces the letter."""
        entries = list(_near_with_places(self._described[letter], step))
        start = next((offset for offset, one in entries if one.is_new), 0)
        own = [(part.start, part.end) for part in (*_enclosing(step), *_theorems(step))]
        is_placed = False
        for offset, one in entries:
            # A later range replaces an earlier one.
            if offset >= start and not (is_placed and one.within):
                is_own = any(first <= offset + 1 < end for first, end in own)
                yield one if is_own else one._replace(traits=one.traits - _LOCAL)
            is_placed |= bool(one.within)

    def _declared(self, spelling: str, name: Symbol, step: Assertion) -> Declared:
        traits = set[Trait]()
        for one in self._current(name.value, step):
            is_member, is_whole = name.below and not one.name.below, one.name.below and not name.below
            traits |= one.traits - (_NOT_OF_MEMBERS if is_member else _NOT_OF_WHOLES if is_whole else set())
        formula = self._formula(name.value, spelling, step)
        if formula:
            traits.add(Trait.DEFINED)
        if name.value in self._indexed:
            traits.add(Trait.INDEXED)
        if name.value.startswith("\\hat"):
            traits.add(Trait.OF_THE_SAMPLE)
        if name.value == "\\mathrm{const}":
            traits.add(Trait.VARYING)
        if name.value.startswith("\\mathbf") and name.value[8] != "1":
            traits.add(Trait.ARRAY)
        sources, waiting = set[str](), [(name.value, formula)]
        while waiting and len(sources) < _MAX_SOURCES:
            letter, formula = waiting.pop()
            said = list(_near(self._described[letter], step))
            traits.update(trait for one in said for trait in one.traits & _LASTING)
            fresh = set(formula.sources if formula else ()).union(*(one.sources for one in said)) - sources
            sources |= fresh
            waiting += [(one, self._formula(one, "", step)) for one in sorted(fresh)]
        return Declared(spelling, frozenset(traits), tuple(sorted(sources)), self._members(name, step))

    def _formula(self, letter: str, spelling: str, step: Assertion) -> _Formula | None:
        """That of the same spelling; or else one whose subscripts are parameters, as in a_i = …"""
        in_force = [
            one
            for one in _near(self._formulas[letter], step)
            if step.clause.start < one.assertion.end or one.assertion.part in _theorems(step)
        ]
        alike = (one for one in in_force if not spelling or ("_" in spelling and "_" in one.spelling))
        return next((one for one in in_force if one.spelling == spelling), next(alike, None))

    def _members(self, name: Symbol, step: Assertion) -> tuple[str, ...]:
        """The z of S = (z₁, …, zₙ)."""
        formula = self._formula(name.value, _spelling(name), step)
        body = formula.assertion.clause.sides[1] if formula else ()
        return tuple(sorted(heads(body[0].inside))) if len(body) == 1 and body[0].is_group("(", "{") else ()


def _spelling(name: Symbol) -> str:
    is_starred = any(token.is_sign("*") for token in name.above)
    return as_latex([name if is_starred else replace(name, above=())])


def _enclosing(step: Assertion) -> list[Part]:
    return [part for part in step.part.and_outer() if part is step.part or part.kind != "section"]


def _theorems(step: Assertion) -> list[Part]:
    return [statement for part in step.part.and_outer() for statement in part.proves[:1]]


def _near_with_places(entries: list[tuple[int, _Entry]], step: Assertion) -> Iterator[tuple[int, _Entry]]:
    """The latest first: those in the step's proof, in the theorem that it proves, and on the last pages."""

    def between(start: int, end: int) -> list[tuple[int, _Entry]]:
        first, last = (
            bisect_right(entries, offset, key=lambda entry: entry[0]) for offset in (start - 2, end)
        )
        return entries[max(first, last - _LOOK_BACK) : last][::-1]

    place = step.sentence.start
    for part in step.part.and_outer():
        if part.proves:
            yield from between(part.start, place)
            yield from between(part.proves[0].start, part.proves[0].end)
            place = part.start
            break
    yield from between(step.sentence.start - _NEAR, place)


def _near(entries: list[tuple[int, _Entry]], step: Assertion) -> Iterator[_Entry]:
    return (entry for _, entry in _near_with_places(entries, step))
