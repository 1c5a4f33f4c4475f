"""Which lines hold only with some probability, and for which letters they then hold at once."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby, zip_longest

from pacverify.audit.documents.context.assertions import Assertion, LikelyEvent
from pacverify.audit.documents.context.cases import is_case_in_words
from pacverify.audit.documents.context.letters.quantities import heads
from pacverify.audit.documents.context.sentences import FORMULA, Sentence
from pacverify.audit.documents.notation.writing import as_latex

_SURELY = re.compile(r"almost surely|\ba\.s\b|(?:probability|w\.p\.) (?:one|1)(?![.0-9]*[0-9])|\balways\b")
_LIKELY = re.compile(
    r"\bwith (?:[\w-]+ ){0,2}?(?:probability|confidence|prob\b)(?! (?:mass|densit|distrib|measure))|w\.p\."
    r"|probability (?:of )?(?:at least|greater|no less|more)"
)
_NO_FIGURE = re.compile(
    r"(?:high|overwhelming) (?:probability|confidence)|w\.h\.p|on (?:the|this|that) event"
)
_AT_MOST = re.compile(r"at most|(?<!no )(?<!not )(?:less|smaller) than|below")
_AT_ONCE = re.compile(r"simultaneous|uniformly|at once")
_REFERS_BACK = re.compile(r"(?:this|which|the above) (?:\w+ )?(?:holds|happens|occurs|is true)")
_LOOK_BACK = 20  # lines


def stated_chance(sentence: Sentence) -> LikelyEvent | None:
    if _SURELY.search(sentence.words) and not _LIKELY.search(_SURELY.sub("", sentence.words)):
        return LikelyEvent(sentence.start, "0")
    if _NO_FIGURE.search(sentence.words) and not re.search(r"at least|1 ?-", sentence.words):
        return LikelyEvent(sentence.start, None)
    if (first := _phrase(sentence)) is None:
        return None
    for mention in sentence.mentions[first : first + 2]:
        latex = as_latex(mention.clause.sides[-1])
        if latex.startswith("1 - ") and not _AT_MOST.search(mention.before):
            return LikelyEvent(sentence.start, f"1 - ( {latex} )")
    return LikelyEvent(sentence.start, "")


def _phrase(sentence: Sentence) -> int | None:
    """How many formulas stand before the words about probability."""
    found = _LIKELY.search(sentence.words) or _NO_FIGURE.search(sentence.words)
    return sentence.words.count(FORMULA, 0, found.start()) if found else None


def mark_chances(sentences: Sequence[Sentence], assertions: Sequence[Assertion]) -> None:
    """What is derived from a line that may fail may fail too, though the text seldom says so again.

    What is said "at the optimum" cannot fail there, but it is no more general than what is said on an event.
    """
    own = {sentence: list(group) for sentence, group in groupby(assertions, lambda one: one.sentence)}
    unsure: list[Assertion] = []
    announced: LikelyEvent | None = None  # by "with probability 1 − δ, the following hold."
    part = None
    for sentence, following in zip_longest(sentences, sentences[1:]):
        chance, lines = stated_chance(sentence), own.get(sentence, [])
        if following and _REFERS_BACK.match(following.words):
            chance = chance or stated_chance(following)
        said = [one for one in lines if _is_said_with_it(one, sentence)]
        if chance and chance.failure != "0" and not said and re.search(r"follow|holds?\b", sentence.words):
            announced, part = chance, None
        for one in said:
            part = part or one.part
            announced = announced if one.part is part else None
            one.stated = chance or (announced if one.standing != "hypothesis" else None)
            if one.stated and one.stated.failure != "0":
                one.chances, one.uniform = frozenset([one.stated]), _uniform(one, chance is None)
            elif not one.stated and one.standing != "hypothesis":
                _inherit(one, unsure[-_LOOK_BACK:])
                if one.standing == "claim" and is_case_in_words(sentence) and not one.chances:
                    one.chances, one.uniform = frozenset([LikelyEvent(sentence.start, "0")]), one.general
            unsure += [one] * bool(one.chances)


def _is_said_with_it(one: Assertion, sentence: Sentence) -> bool:
    """Unlike a definition, or a range that comes first."""
    if one.standing != "hypothesis":
        return one.standing != "definition"
    place = sentence.mentions.index(one.mention)
    return one.cue == "suppose" and place + 1 >= (_phrase(sentence) or 0)


def _uniform(one: Assertion, is_announced: bool) -> set[str]:
    """Only a "for all" after the words about probability speaks of one event."""
    sentence = one.sentence
    if is_announced or _AT_ONCE.search(sentence.words):
        return one.general
    return sentence.quantified(_phrase(sentence) or 0)


def _inherit(one: Assertion, unsure: Sequence[Assertion]) -> None:
    held = set[str]().union(*map(heads, one.clause.sides))
    sources = [
        other
        for other in unsure
        if other.start <= one.clause.start < other.end
        and any(set() < heads(side) <= held for side in other.clause.sides)
    ]
    if sources:
        one.chances = frozenset().union(*(other.chances for other in sources))
        one.uniform = set.intersection(*(other.uniform for other in sources))
