"""Where a case ends, and with it what was supposed and derived in it."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence

from pacverify.audit.documents.context.assertions import Assertion
from pacverify.audit.documents.context.letters.quantities import letters
from pacverify.audit.documents.context.sentences import Sentence

_STARTS_OVER = re.compile(
    r"\b(?:otherwise|conversely|instead|other hand|other case|general case|case \w+|second case|in general"
    r"|if not|complement|else|(?:remaining|opposite) case"
    r"|(?:without|drop\w*|remov\w+|relax\w*) (?:the|this|that|these) (?:assum|hypoth|condit)\w+)\b"
)
_REFUTED = re.compile(
    r"(?<!for )(?<!by )(?<!for a )(?<!towards a )(?<!sake of )\bcontradict|\babsurd|is impossible|\bviolates"
    r"|cannot happen"
)
_SETTLED = re.compile(r"(?:then |and )?(?:we are done|there is nothing to prove|the \w+ is trivial)")
_CONDITION = re.compile(r"\b(?:if|when|whenever|provided) (?!and only|we )(?:§ )?(?!then|and|we|for)[a-z]")
# "At the optimum, …" and "For most i …" say where it holds. "In particular, …" and "For all i …" do not.
_PLACE = re.compile(
    r"(?:(?:hence|thus|so|then|now|but|and),? )?(?:(?:in|at|on|off|near|for|under|outside|except|before"
    r"|after)"
    r" (?!§|all|any|every|each|particular|fact|turn|other words|addition|summary|conclusion|last|total"
    r"|short|\w+ing\b|view|order|example|instance|simplicity|convenience|brevity|the (?:one|other) hand"
    r"|this way|the same way"
    r"|(?:the|this|these|that) (?:\w+ )?(?:terms?|parts?|proof|steps?|bound|inequalit|assumption|sum))"
    r"|(?:under|on|near) §|eventually|locally|typically|initially|(?:the )?(?:\w+ ){1,2}satisf(?:y|ies) §)"
)
_UPDATES = re.compile(r"replac(?:e|ing)$")
_SUPPOSED = re.compile(r"\b(?:assume|suppose)(?: that)? (?:§ )?(?!that|then|and|we|for)[a-z]")
_ANOTHER = re.compile(r"(?:for some|there (?:exists?|is)(?: also)?(?: an?(?: [\w-]+){0,2})?)$")
_LOOK_BACK = 5000  # characters
_LOOK_AHEAD = 40  # sentences

_Between = Callable[[int, int], Sequence[Assertion]]


def is_case_in_words(sentence: Sentence) -> bool:
    """As in "if f is convex", which no formula says."""
    return bool(_CONDITION.search(sentence.words) or _PLACE.match(sentence.words))


def refutes(sentence: Sentence) -> bool:
    return bool(_REFUTED.search(sentence.words))


def end_of_case(sentences: Sequence[Sentence], index: int) -> tuple[int, bool]:
    """For one that a sentence opens in words: where it ends, and whether the text then turns to another."""
    opening = sentences[index]
    later = sentences[index + 1 : index + _LOOK_AHEAD]
    for one in later:
        if is_case_in_words(opening) and one.paragraph != opening.paragraph and not _turns(one):
            return one.start, False
        if _turns(one) or (is_case_in_words(opening) and is_case_in_words(one)):
            return one.start, True
    return (later or [opening])[-1].end, False


def _turns(sentence: Sentence) -> bool:
    return bool(_STARTS_OVER.search(sentence.words))


def end_cases(sentences: Sequence[Sentence], assertions: Sequence[Assertion]) -> None:
    places = [one.sentence.start for one in assertions]

    def between(start: int, end: int) -> Sequence[Assertion]:
        return assertions[bisect_left(places, start) : bisect_left(places, end)]

    supposed: list[Assertion] = []  # those that hold until another case begins
    for index, sentence in enumerate(sentences):
        if sentence.opens_item or _turns(sentence):
            supposed = _ended(supposed, sentence, sentence.start, between)
        own = between(sentence.start, sentence.end)
        supposed += [one for one in own if one.standing == "hypothesis" and one.end > sentence.end]
        if refutes(sentence) or _SETTLED.match(sentence.words):
            supposed = _ended(supposed, sentence, sentence.end, between)
        for letter, offset in _renewed(sentence):
            for one in between(sentence.start - _LOOK_BACK, sentence.start):
                if one.end > offset and any(letter in letters(side) for side in one.clause.sides):
                    one.end = offset
        if is_case_in_words(sentence) or _SUPPOSED.search(sentence.words):
            end, turns = end_of_case(sentences, index)
            for one in between(sentence.start, end):
                one.rests_on_words = True
                if one.standing == "claim" and (
                    turns or (one in own and is_case_in_words(sentence) and not one.mention.displayed)
                ):
                    one.end = min(one.end, end)


def _renewed(sentence: Sentence) -> Iterator[tuple[str, int]]:
    """The letters that get a new value, each with the place: w ← w/2, "replace δ by", "there is a C"."""
    for mention in sentence.mentions:
        first, signs = mention.clause.sides[0], [sign.value for sign in mention.clause.relations]
        if len(first) == 1 and first[0].kind == "name" and first[0].is_plain:
            if signs == ["gets"] or _UPDATES.search(mention.before):
                yield first[0].value, mention.clause.end
            elif _ANOTHER.search(mention.before):
                yield first[0].value, sentence.start


def _ended(supposed: list[Assertion], sentence: Sentence, end: int, between: _Between) -> list[Assertion]:
    """Those that are left."""
    ended = [one for one in supposed if one.end > end and _is_case(one, sentence)]
    derived = between(ended[0].sentence.start, end) if ended else ()
    for one in [*ended, *(one for one in derived if one.standing in ("claim", "statement"))]:
        one.end, one.inherited = min(one.end, end), False
    return [one for one in supposed if one.end > end]


def _is_case(hypothesis: Assertion, sentence: Sentence) -> bool:
    """Whether a new item or case ends it. The range of a letter outlasts them."""
    if hypothesis.cue in ("define", "range", "where") or hypothesis.part.kind == "definition":
        return False
    return hypothesis.part.kind != "statement" or hypothesis.sentence.opens_item or not sentence.opens_item
