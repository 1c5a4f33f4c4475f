"""What the words before a relation make of it. The last cue counts."""

from __future__ import annotations

import re
from typing import Literal

from pacverify.audit.documents.notation.tokens import Symbol

Cue = Literal["define", "suppose", "case", "range", "where", "claim", "reason", "aim", ""]

_WORDS: dict[Cue, str] = {
    "aim": r"(?:to|will|shall|must|now) (?:now )?(?:show|prove|check|verify|solve|find|establish"
    r"|ensure)(?: that)?"
    r"|want|wish|would|could|might|need|whether|iff|if and only if|(?:exactly|precisely|only) (?:when|if)"
    r"|unless|until"
    r"|equivalent(?:ly| to)?|solv\w+|(?:solutions? (?:of|to)|roots? of|equation|event)(?= *$)|conjectur\w+"
    r"|hope|goal|suffices"
    r"|there (?:exists?|is|are)|for some|^(?:show|prove|disprove|check|verify)(?: that)?|tempt\w+"
    r"|subject to|constraints?(?= *$)|ideally"
    r"|(?:we (?:first |next )?(?:claim|prove) that|drop the \w+|requires?)(?= *$)"
    r"|(?:event|probability|chance|(?:set|number) of [\w -]+|first (?:time|round|index|step))(?: §)?"
    r" (?:that|(?:on|at|for) which|where|with|satisfying|such that)(?= *$)",
    "define": r"let(?:ting)?|defin\w+|denot\w+|put(?:ting)?|set(?:ting)?(?= *$)|writ(?:e|ing)|given by"
    r"|choos\w+"
    r"|tak(?:e|ing)(?= *$)|pick(?:ing)?|introduc\w+|notation|called",
    "suppose": r"suppos\w+|assum(?:e[sd]?|ing)|fix(?:ed)?|consider|(?:assumptions?|case)(?! ?,)|given",
    "case": r"if|when(?:ever)?|provided|as (?:soon|long) as|under the condition",
    "range": r"for(?: all| any| every| each)?|any|every|all|each",
    "where": r"where|with(?! (?:\w+ ){0,2}(?:probability|confidence))|here"
    r"|such that|s\.t\.?|satisfying|at(?= *$)",
    "reason": r"since|because|as(?= *$)|us(?:e[sd]?|ing)|fact|recall\w*|by(?: (?:the )?(?:definition"
    r"|assumption|hypothesis))?"
    r"|from(?: the (?:definition|assumption))?|(?:states|says|tells us) that",
    "claim": r"then|hence|thus|so|therefore|implies|impl(?:y|ying)|have|has|gets?|obtain\w*|giv(?:es|ing)"
    r"|yield\w*"
    r"|follows|holds?|find|see|deduce|conclude|leads? to|becomes?|satisfies|note|notice|observe|remark"
    r"|indeed|know"
    r"|(?:re)?writ(?:e|ten) .{0,40} as|can write|rewrit\w+|shows|means",
}
_CUES = re.compile("|".join(rf"(?<![\w-])(?P<{cue}>{words})(?![\w-])" for cue, words in _WORDS.items()))
_WEAK = re.compile(r"satisfies|has|have|holds?|by|as|from|using")
_TAKES_BACK = re.compile(
    r"[ ,]*(?:holds |is true )?(?:iff|if and only if|(?:exactly|precisely|only) (?:when|if|for)|is equivalent"
    r"|has|would|\?)"
)
_DENIAL = re.compile(
    r"\b(?:not|no longer|never|false|fails?|wrong\w*|incorrect\w*|mistake\w*|erro(?:r|neous\w*) to"
    r"|contradict\w*|cannot"
    r"|counter-?example|disprove|naive\w*|absurd|impossible|typo|misprint)\b|n't\b"
)
_REJECTION = re.compile(
    r"\b(?:false|wrong\w*|incorrect\w*|mistake\w*|not (?:true|the case)|disprove|absurd|typo|misprint)\b"
)
_INEXACT = (
    r"(?:in (?:distribution|law|expectation|probability|the limit)|on average"
    r"|to (?:first|second|leading) order"
    r"|up to (?:[\w-]+ ){0,3}?(?:constant|factor|term|sign|normali[sz]ation|scaling|order)s?|mod(?:ulo)?"
    r"|approximately|roughly|asymptotically|heuristically|informally|ignoring|neglecting)\b"
)
_INEXACT_BEFORE, _INEXACT_AFTER = re.compile(rf"\b{_INEXACT}"), re.compile(rf"[ ,(]*(?:holds )?{_INEXACT}")
_OVER_A_SIGN = re.compile(r"\W*(?:\\[a-z]+\W*)?(?:[dDLp?!]|law|dist\w*|st|cx)[\s}]*")
_RULES = {
    "jensen": r"jensen|convex|concav",
    "markov": r"markov|chernoff",
    "chebyshev": r"[ct]+hebych?s?h?ev|chebyshev|cantelli",
    "hoeffding": r"hoeffding",
    "union": r"union",
    "fubini": r"fubini|tonelli|swap|exchang",
    "pinsker": r"pinsker",
    "donsker-varadhan": r"donsker|varadhan|change.of.measure|variational",
    "cauchy-schwarz": r"cauchy|schwarz",
    "holder": r"h.{1,4}lder",
    "triangle": r"triangle",
}


def last_cue(words: str) -> Cue:
    """
    >>> [last_cue(words) for words in ("now suppose that", "by definition ,", "we need to show that", "and")]
    ['suppose', 'reason', 'aim', '']
    """
    cue: Cue = ""
    end = 0
    for match in _CUES.finditer(words):
        # In "assume that the loss satisfies" and "define f by", the verb still governs.
        goes_on = cue in ("define", "suppose", "case") and "," not in words[end : match.start()]
        is_wished = cue == "aim" and words[: match.start()].endswith(("would ", "tempting to "))
        if not (is_wished or (goes_on and _WEAK.fullmatch(match[0]))):
            cue, end = next(one for one in _WORDS if one == match.lastgroup), match.end()
    # "To prove this, we start from …" asserts what follows.
    return "" if cue == "aim" and re.search(r",.*[a-z]", words[end:]) else cue


def is_conditional(following: str) -> bool:
    """Whether the words after a relation take its assertion back: "… exactly when", "… has one root"."""
    return bool(_TAKES_BACK.match(following))


def denies(words: str) -> bool:
    return bool(_DENIAL.search(words))


def rejects(words: str) -> bool:
    """Unlike a plain "not", this reaches over a whole sentence."""
    return bool(_REJECTION.search(words))


def qualifies(before: str, after: str) -> bool:
    """Whether a relation is meant in another sense than between numbers: "up to constants", "in law"."""
    return bool(_INEXACT_BEFORE.search(before) or _INEXACT_AFTER.match(after))


def is_qualified(sign: Symbol) -> bool:
    """An equality in law, or a sign with a question mark. The (d) of a list of reasons is neither."""
    return bool(sign.below or sign.above or _OVER_A_SIGN.fullmatch(sign.note))


def named_rules(words: str) -> frozenset[str]:
    return frozenset(rule for rule, pattern in _RULES.items() if re.search(pattern, words))
