"""Each chain of relations with its standing, and the stretch of the document in which it may be used."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pacverify.audit.documents.context.cues import Cue, denies, is_conditional, last_cue, qualifies, rejects
from pacverify.audit.documents.context.letters.quantities import letters
from pacverify.audit.documents.context.outline import Outline, Part
from pacverify.audit.documents.context.sentences import Mention, Sentence
from pacverify.audit.documents.notation.clauses import Clause
from pacverify.audit.documents.notation.tokens import Symbols, every, shape

# A statement is a theorem's conclusion. An aim is written but not asserted: an equation to solve, a goal.
Standing = Literal["definition", "hypothesis", "statement", "claim", "aim"]

_PAGES = 40_000  # characters
_JOINS = re.compile(r"(?:[,(]|and|or|also|,? ?and also| )*")
_ANOTHER_CASE = re.compile(r"(?:\b(?:and|but|while|whereas|or)|[,:]) *(?:if|when|for)\b")
_INTRODUCES = re.compile(r"\b(?:is|are|as|be|by|reads)\W*$")


class LikelyEvent(NamedTuple):
    """An event, known by the place of its sentence."""

    place: int
    failure: str | None  # its complement's probability in LaTeX: empty if not read, None if none is given


@dataclass(eq=False)
class Assertion:
    """It may be a premise from `start` to `end`, and in the proofs of its part if `inherited`."""

    mention: Mention
    sentence: Sentence
    part: Part
    standing: Standing
    cue: Cue
    start: int
    end: int
    inherited: bool = False
    introduces: bool = False  # it is the first to say what its left side equals
    is_comment: bool = False
    usable: bool = True  # false for one of two alternatives, and for what is denied or not meant exactly
    general: set[str] = field(default_factory=set)  # the letters after "for all"
    conditions: list[Assertion] = field(default_factory=list)  # the hypotheses of its own sentence
    rests_on_words: bool = False  # it stands in a case that only words describe
    stated: LikelyEvent | None = None  # the probability with which its own sentence says it
    chances: frozenset[LikelyEvent] = frozenset()  # the events outside of which it may fail
    uniform: set[str] = field(default_factory=set)  # the letters for all of which it holds on those at once

    @property
    def clause(self) -> Clause:
        return self.mention.clause


def is_label(side: Symbols) -> bool:
    """Whether a side only names something: x, R_S(h), KL(Q ‖ P)."""
    if not side or not (side[0].kind == "name" or side[0].value in ("KL", "kl")):
        return False
    if any(token.kind == "number" for token in side[0].above) and len(side[0].above) == 1:
        return False
    return len(side) == 1 or (len(side) == 2 and side[1].is_group("(", "[") and side[1].is_plain)


def _names(clause: Clause) -> bool:
    return clause.relations[0].value == "=" and is_label(clause.sides[0]) and not clause.continues


def _is_range(clause: Clause) -> bool:
    """Whether it only places a letter: x > 0, 0 < r < 1, h ∈ H."""
    sides = clause.sides
    lettered = any(
        side
        and all(token.kind == "name" or token.is_sign(",") for token in side[::2])
        and all(token.is_sign(",") for token in side[1::2])
        for side in sides
    )
    is_short = all(sum(1 for _ in every(side)) < 9 for side in sides)
    return clause.relations[0].value in ("in", "sim") or (lettered and is_short)


def find_assertions(sentences: list[Sentence], outline: Outline) -> list[Assertion]:
    found: list[Assertion] = []
    paragraph: list[Assertion] = []
    named: set[object] = set()
    for sentence in sentences:
        if paragraph and sentence.paragraph != paragraph[0].sentence.paragraph:
            for one in paragraph:
                one.end = min(one.end, sentence.start)
            paragraph = []
        for one in _scoped(list(_stood(sentence, outline)), sentence, len(outline.text)):
            found.append(one)
            if _names(one.clause):
                name = shape(one.clause.sides[0][:1]), len(one.clause.sides[0])
                one.introduces = _introduces(one) and name not in named
                one.end = (
                    _lasts_until(one, len(outline.text))
                    if one.introduces and one.part.kind == "section"
                    else one.end
                )
                named.add(name)
            if _gives_a_number(one) and one.part.kind == "section":
                paragraph.append(one)
    return found


def _introduces(one: Assertion) -> bool:
    is_loose = one.standing == "claim" and one.cue not in ("claim", "reason")
    return is_loose and _is_lasting(one) and not _gives_a_number(one)


def _gives_a_number(one: Assertion) -> bool:
    relations, sides = one.clause.relations, one.clause.sides
    return relations[0].value in ("=", ":=") and not any(token.kind == "name" for token in every(sides[-1]))


def _stood(sentence: Sentence, outline: Outline) -> Iterator[Assertion]:
    """The sentence's chains, each with its standing."""
    words, last, only_conditions = "", None, True
    for index, mention in enumerate(sentence.mentions):
        words = f"{words} {mention.before}".strip()
        clause = mention.clause
        if not clause.relations:
            words += " §"
            continue
        cue, joined = last_cue(words), bool(_JOINS.fullmatch(words))
        if last and not cue:
            is_alike = (
                _is_range(clause)
                or "and" in words
                or "or" in words
                or (
                    is_label(clause.sides[0])
                    and last.standing == "definition"
                    and mention.displayed == last.mention.displayed
                )
            )
            goes_on = last.standing == "aim" or (joined and is_alike)
            # In "For x > 0, y ≤ x." the last chain is what the sentence says.
            concludes = words == "," and mention is sentence.mentions[-1] and not sentence.after.strip(" .")
            cue = last.cue if goes_on and not (concludes and only_conditions) else ""
            if (
                clause.is_aside
                and mention.displayed
                and _is_range(clause)
                and not _is_range(last.clause)
                and not _names(clause)
            ):
                cue = "range"
            elif cue == "range" and words.startswith(", and") and _names(clause):
                cue = ""
        if last and mention.region is last.mention.region and re.search(r"\b(?:iff|implies)\b", words):
            cue = "aim" if last.standing in ("aim", "hypothesis", "definition") else "claim"
        part = outline.at(clause.start)
        one = Assertion(
            mention, sentence, part, _standing(mention, cue, words, part), cue, clause.end, part.end
        )
        following = next((later.before for later in sentence.mentions[index + 1 :]), sentence.after)
        if (
            one.standing == "claim"
            and is_conditional(following)
            and not (mention.displayed and following == "iff")
        ):
            one.standing = "aim"
        if (
            rejects(sentence.words)
            or denies(words)
            or (denies(sentence.after) and mention is sentence.mentions[-1])
        ):
            one.standing, one.usable = "aim", False
        if qualifies(words, following):
            one.usable = False
        if last and re.search(r"\bor\b", words) and joined:
            one.usable = last.usable = False
        yield one
        words, last = "", one
        only_conditions &= one.standing == "hypothesis" and cue in ("case", "range")


def _standing(mention: Mention, cue: Cue, words: str, part: Part) -> Standing:
    clause = mention.clause
    relation, is_near = (
        clause.relations[0].value,
        bool(last_cue(words.rpartition("§")[2].rpartition(",")[2])) or _JOINS.fullmatch(words),
    )
    names = _names(clause)
    if part.kind == "code":
        return "aim"
    if relation == ":=":
        return "definition"
    if cue == "aim":
        return "aim"
    is_defined = cue in ("define", "where") and (is_near or len(clause.relations) == 1)
    if names and (is_defined or part.kind == "definition") and cue not in ("case", "range"):
        return "definition"
    if cue in ("suppose", "case") and (is_near or (cue == "suppose" and not mention.displayed)):
        return "hypothesis"
    if cue in ("range", "where", "define") and _is_range(clause) and (is_near or relation != "="):
        return "hypothesis"
    if cue == "where" and is_near and words.endswith(("such that", "satisfying")):
        return "hypothesis"
    if (
        names
        and mention.displayed
        and cue not in ("claim",)
        and _INTRODUCES.search(words)
        and part.kind == "section"
        and len(clause.relations) == 1
    ):
        return "definition"
    if part.kind == "definition":
        return "aim"  # a property that is being defined
    return "statement" if part.kind == "statement" else "claim"


def _scoped(chains: list[Assertion], sentence: Sentence, size: int) -> list[Assertion]:
    """Set how far each chain reaches. A condition may lead its claim or follow it."""
    leading: list[Assertion] = []
    claims: list[Assertion] = []  # since the last condition that followed one
    trails = False
    for one in chains:
        if one.standing == "definition":
            is_lasting = one.part.kind in ("definition", "section", "statement") and _is_lasting(one)
            follows_where = bool(claims) and re.search(r"\b(?:where|with|here)\b", sentence.words)
            one.start = sentence.start if follows_where else one.start
            one.end = _lasts_until(one, size) if is_lasting else one.end
            one.inherited, one.conditions = True, list(leading)
            claims.append(one)
        elif one.standing == "hypothesis":
            if (
                claims
                and _ANOTHER_CASE.search(one.mention.before)
                and not one.mention.displayed
                and (leading or trails)
            ):
                for earlier in leading:
                    earlier.end, earlier.inherited = one.clause.start, False
                leading, claims, trails = [], [], False
            is_local = one.cue in ("case", "range") or (
                one.cue == "where" and (bool(claims) or sentence.words.startswith("for "))
            )
            one.inherited = one.part.kind == "statement" and not (claims and one.cue == "case")
            if is_local and not one.inherited:
                one.end = sentence.end
            if claims:
                trails, one.start = True, claims[0].clause.start
                one.end = one.end if one.inherited or not is_local else one.clause.start
                for claim in claims:
                    claim.conditions.append(one)
            else:
                leading.append(one)
        else:
            claims, trails = [one] if trails else [*claims, one], False
            one.conditions = list(leading)
            if one.cue == "reason" and claims[:-1]:
                one.start = sentence.start  # a reason that is given after its step
    for one in (one for one in chains if one.standing == "hypothesis" and one.cue == "suppose"):
        held = set[str]().union(*map(letters, one.clause.sides))
        ranges = (
            other for other in chains if other.cue in ("case", "range") and other.standing == "hypothesis"
        )
        one.conditions = [other for other in ranges if letters(other.clause.sides[0]) & held]
    general = sentence.quantified()
    for one in chains:
        one.general = general
        # It could not be told where such a condition is met.
        if any(other.clause.relations[0].value == "notin" for other in one.conditions):
            one.end, one.inherited = min(one.end, sentence.end), False
    return chains


def _lasts_until(definition: Assertion, size: int) -> int:
    """What is defined in passing holds for a few pages."""
    is_formal = definition.part.kind == "definition" or definition.clause.relations[0].value == ":="
    return size if is_formal else max(definition.end, definition.start + _PAGES)


def _is_lasting(definition: Assertion) -> bool:
    """A plain letter is soon given another meaning. A function or a decorated symbol is not."""
    name = definition.clause.sides[0]
    return (
        definition.part.kind == "definition"
        or len(name) > 1
        or any(token.below or "{" in token.value for token in name)
    )
