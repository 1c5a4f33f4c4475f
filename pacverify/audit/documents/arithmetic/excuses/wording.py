"""What the words around a formula say about it. Words can excuse a step; they never convict one."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property

from pacverify.audit.documents.arithmetic.excuses.sentences import sentences_about
from pacverify.audit.documents.arithmetic.values import BASES, LogBase
from pacverify.audit.documents.read.fillers import NOTHING
from pacverify.core.errors import Span


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern.replace(" ", r"\s+"), re.IGNORECASE)


def _phrases(pattern: str, signs: str = "(?!)") -> re.Pattern[str]:
    """For a long stretch in lower case. Trying only the starts of words is several times quicker."""
    return re.compile(rf"(?<![a-z])(?=[a-z])(?:{pattern})|{signs}".replace(" ", r"\s+"))


_CONNECTIVES = (
    "and|so|then|thus|hence|therefore|where|with|since|because|as|but|while|whereas|for|if|when|or|that"
    "|is|are|was|be|gives?|giving|gets?|yields?|have|has|obtains?|finds?|namely|equals|computes?|costs?"
    "|at most|at least|about|only|just|exactly|roughly|approximately|against|were|becomes?|comes to|now|here"
)
_CONNECTIVE = _words(rf"(?:\b(?:{_CONNECTIVES})|[,;:.])\s*$")
_DISOWNED = _phrases(
    r"(?:wrong|incorrect)(?:ly)?\b(?! (?:on|labels?|class|predict))"
    r"|mistake(?:n|nly)?\b(?!\W+(?:bound|rate|on\b))"
    r"|false(?:ly)?\b(?![-\s]+(?:pos|neg|alarm|discov|accept|rej))"
    r"|(?:common|typical|frequent|classic|the following|student'?s?'?) (?:\w+ )?(?:errors?|mistakes)"
    r"|(?:find|spot|where is|contains|makes?|made) (?:the|an) error|is an error|in error\b"
    r"|erroneous|fallac|flaw|bogus|absurd|contradict|nonsense|misprint|typo\b|blunder|pitfall|tempt(?:ing|ed)"
    r"|misconception|miscalculat|invalid\b|untrue|impossible\b|errat(?:um|a)\b|slip\b|faulty\b|falsch"
    r"|(?:häufig|typisch)\w+ fehler|erreur (?:fréquente|courante|classique)|faux\b|error?e? com[uú][mn]"
    r"|(?:beginners|people|students) (?:\w+ )?(?:believe|think|expect)|avoid writing|disprove|bad:|oops\b"
    r"|do(?: not|n['’]t) have\s*[$\\]|hallucinat"
    r"|(?:not|[a-z]+n['’]t|never|cannot) (?:\w+ )?"
    r"(?:true|correct|right|valid|holds?|follow|the case|write|conclude|equal)\b"
    r"|should (?:be|read|have been)[\s$\\(]*[0-9]|no solution|by convention|naively\b"
    r"|would (?:give|mean|imply|force|get|have|yield|make)\b|(?:might|may) (?:think|expect|guess|write)"
    r"|(?:student|someone|friend|classmate|draft)s? (?:\w+ )?(?:writ|wrote|claim|comput|argue|report|sa[iy])"
    r"|fails? to hold|counterexample|beware\b",
    signs="[✗✘❌]|常见错误|错误写法",
)
_DENIED_AFTER = _words(
    r"\s*(?:fails|is (?:violated|not|never|reached|needed|required)|does not|cannot|would)\b"
)
_ANSWERED_NO = re.compile(
    r"(?:[\s|(:,.—→⇒]|-+>|\\(?:Rightarrow|implies|to)\b|is\b)*+(?:[Nn]o|F)(?=\s*(?:[|).,;!]|$))"
)
_CHOICES = _words(r"\bwhich (?:one|is|are|of (?:the following|these))\b[^.?]{0,80}\?")
_QUESTION = re.compile(r"[^.!\n]{0,80}\?")
_FILLER = r"(?: (?:that|is|we|had|have|the))*[\s:]*$"
_SUPPOSITION = _words(rf"\b(?:if|whenever|unless|whether|suppose|assume|assuming|imagine|pretend){_FILLER}")
_CONDITION = _words(
    r"\b(?:when|until|solve|solving|such that|so that|requires?|requiring|wants?|needs?|setting|equation"
    rf"|condition|constraint|satisf\w+|subject to|which|where|with|iff|test|check){_FILLER}"
)
_PASSING = _words(r"\b(?:if|when|whenever|unless|or|case|except)\s*$")
_CHANGE = _words(
    r"\b(?:doubl|halv|tripl|quadrupl|instead|increas|decreas|rais|lower|chang|replac|another|other|updat)"
    r"|\b(?:later|times as|(?:for|in|with) the (?:second|third|next))\b|(?:\\to|→)\s*[0-9]"
    # A sentence that opens with new circumstances, given in words.
    r"|[.;]\s+(?:with|at|for|after|if|when|using) (?!th(?:is|ese|at|ose)\b|the same)(?:[a-z]+ [a-z(]|[0-9])"
    r"|\\(?:leftarrow|gets)\b|←|[a-z] [0-9][0-9,]* (?!and)[a-z]{3}"
)
_ANOTHER_FUNCTION = _words(
    r"\b(?:instead|another|other|new|different|redefin\w+|now (?:let|take|consider|suppose)|replac\w+)\b"
    r"|\b(?:otherwise|elsewhere)\b|\b(?:let|consider|suppose)\b[^.=]{0,30}\b(?:be|is)\b"
    r"|(?:\\begin\{|\b(?:next|second) |\n\W*)(?:example|exercise|problem|question)\b"
    r"|\\item\b|\n[ \t]*[0-9]+[.)] "
)
_OTHER_ARITHMETIC = _phrases(
    r"[pb]?mod(?:ulo|ular)?\b|gf\b|xor\b|oplus|boolean|octal|hexadecimal|finite field|in binary\b|tropical"
    r"|binary (?:arith|addi|numb|nota|sum|repr|expan|frac|subtr|mult)|in base[-\s]+(?:[3-9]|1[1-9])|overflow"
    r"|base[-\s]+(?:2|two) (?:arith|addi|numb|nota)|clock arith|integer (?:division|arith)"
    r"|characteristic (?:2|two)|u?int(?:8|16|32|64)\b",
    signs=r"\\mathbb\s*\{?[fz]\}?[_/]|\\[fz][_/]|/\\z\b",
)
_FLOATS = _phrases(
    r"floating[-\s]point|(?:b?float|fp|bf)(?:8|16|32|64)\b|(?:single|double|half)[-\s]precision"
)
_ROUGH = _phrases(
    r"taylor|(?:first|second|leading)[-\s]order|stirling|poisson|approximation(?! error)|lineari[sz]"
    r"|envelope|crude|orders? of magnitude|rough\b|ballpark|rule of thumb|very roughly|newton|monte[-\s]carlo"
)
_UNROUNDED = _words(r"\bunrounded|(?:before|without|due to|because of) rounding|full precision|\brounded\b")
_IN_PIECES = _words(
    r"[\s,;(]*(?:(?:for|if|when|on)\b|[^.=]{0,12}(?:[<>≤≥]|\\[lg]e))[^.]*?\b(?:and|but|while)\b"
)
_TO_SOLVE = _words(rf"\b(?:solv\w+|when|until|such that|so that|equation|setting|which|iff){_FILLER}")
_MARKUP = re.compile(
    r"\\(?:text\w*|mathrm|mbox|emph|ensuremath|boxed)\{|\\(?:begin|end)\{\w+\*?\}|\\q?quad|\\[][(),;! \\]"
    rf"|[${{}}&~{NOTHING}]"
)
_OPERATOR_BEFORE = _words(
    r"(?:[0-9)][^\S\n]*[+×*/·]|\btwice"
    r"|\b(?:half|third|quarter|root|square|log|logarithm|inverse|reciprocal) of"
    r"|(?<!\w)[0-9.]+(?:\s*\\?%)? of|\\(?:log|ln|exp|sqrt)|\blog\s*_\s*\w+)[^\S\n]*$"
)
_HEDGED_AFTER = _words(
    r"[\s,(]*(?:or so|roughly|approx(?:imately)?|more or less|give or take)\s*(?:[.,;)]|$)"
)
_HUNDREDTHS = re.compile(r"%|per ?cent|per hundred")
_POINTS = _words(r"\s*(?:points?|pts?)\b")
_ARRAYS = _phrases(r"shapes?\b|matri[xc]|tensors?\b|vectors?\b|dimensions?\b")
_FUNCTION_IN_WORDS = _words(
    r"\b(?:times|plus|minus|twice|(?:half|third|quarter|percent|power|root|log|logarithm|square|inverse"
    r"|reciprocal|exponential) of|by|over|sin|cos|tan)\s*$|[0-9%] of\s*$"
)
_OPERATOR_AFTER = _words(
    r"[^\S\n]*(?:(?:times|plus|minus|over|(?:divided|multiplied) by|out of|r|remainder) [0-9]"
    r"|squared|cubed|to the power|and a (?:half|third|quarter)|[+×*/·^][^\S\n]*[0-9(])"
)
_ODDS = re.compile(r"(?<![0-9.,])[0-9]{1,2} (?:in|to|of) [0-9]")
_ENDS_PHRASE = _words(
    r"\s*(?:$|[^\w\s]|(?:bits?|nats?|here|and|so|in|to|for|at|when|as|which|but|percent)\b)"
)
_OBJECT = _words(
    r"\b(?:of|at|for|by|to|with|from|than|and|or|over|when|if|on|in|under|between|given|about)\s*$"
)
_COMMA_ABOUT = _words(r"\s*, (?:approx|about|roughly|around|nearly|almost|close)")
_ARGUMENT = _words(r"\b(?:at|for|with|when|by|entropy of|probability of)\s*$")
_NEXT_STATEMENT = re.compile(r"\\\\|\\q?quad|&|\\end\b")
_UNIT = re.compile(r"\s*\(?(\\?%|°|[A-Za-z]++(?!\s*[=≈_(^]))")
_CONVERTIBLE = _words(
    r"[kmgt]i?b|[kmb]|bn|(?:kilo|mega|giga)?bytes?|[km]bits?|(?:hundred|thousand|[mb]illion|trillion)s?"
    r"|[mµn]?s|secs?|seconds?|mins?|minutes?|h|hrs?|hours?|days?|weeks?|months?|years?|[kcm]m|[km]?g|[kmg]hz|db"
    r"|°|degrees?|ft|feet|inch(?:es)?|cents?|ppm|bps?|basis|percentage|pp|dozens?"
)
_DECLARATION = _words(
    r"(?:all log(?:arithm)?s|log(?:arithm)?s (?:here |below )?are"
    r"|\\log\W{0,3} (?:denotes|means|is|stands for)|\bwe (?:use|take)|throughout)[^.]{0,40}?"
    r"(?:natural(?: log|\s*[.,;])|base[-\s$\\(]*(?:2|two|10|ten|e)\b)"
)
_BASE_NAMES: dict[LogBase, re.Pattern[str]] = {
    "e": _words(r"natural(?: log|\s*[.,;])|base[-\s$\\(]*e\b|\bnats?\b"),
    "2": _words(r"base[-\s$\\(]*(?:2|two)\b|\bbits?\b|binary log"),
    "10": _words(r"base[-\s$\\(]*(?:10|ten)\b|common log|\bdB\b|decibel"),
}
_UNIT_BASES: dict[str, LogBase] = {"bit": "2", "nat": "e"}
_VARIABLE_PI = re.compile(r"(?:\\pi|π)[_(]|(?:\\\||\\Vert|‖|1\s?[-−]|prior|policy)[\s$\\(]*(?:pi\b|π)")
_INDEXED_E = re.compile(r"(?:\$|\\[(\[])\s*e\^\{?[kt]\}?\s*(?::?=|\$|\\\))")
_DECIMAL_COMMA = re.compile(r"(?<![0-9,.])(?:0,[0-9]{2}|0\{,\}[0-9]|[0-9]+\{,\}(?![0-9]{3}(?![0-9]))[0-9])")
_BLANK_LINE = re.compile(r"\n[ \t]*\n\s*")
_HEADING = re.compile(
    r"^(?:#+ |\\(?:(?:sub)*section|paragraph)\b|(?<=\n\n)(?=[A-Z*][^\n.$=]{3,70}\n\n)).*", re.M
)
_SENTENCE_END = re.compile(r"[.!?](?:\$|\\[])])*\s")


def is_connective(words: str) -> bool:
    """Whether a new statement can start after these words, as after "and"."""
    return bool(_CONNECTIVE.search(words[-40:]))


def is_convertible(unit: str) -> bool:
    """Whether a unit may hide a factor, as "million" or "MB"."""
    return bool(_CONVERTIBLE.fullmatch(unit.partition(" ")[0]))


def base_of(unit: str) -> LogBase | None:
    """The base of the logarithm that a unit names."""
    return _UNIT_BASES.get(unit.lower().partition(" ")[0].removesuffix("s"))


class Wording:
    """A masked document, asked about the places in it. Each answer looks only at a bounded stretch."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._paragraphs = [0, *(match.end() for match in _BLANK_LINE.finditer(text)), len(text) + 1]

    @cached_property
    def declared_bases(self) -> tuple[LogBase, ...]:
        """The bases that a bare log may have: all, unless the document declares one."""
        if not _DECLARATION.search(self.text):
            return BASES
        return tuple(base for base, name in _BASE_NAMES.items() if name.search(self.text)) or BASES

    @cached_property
    def has_variable_pi(self) -> bool:
        return bool(_VARIABLE_PI.search(self.text))

    @cached_property
    def has_indexed_e(self) -> bool:
        """Whether eᵏ or eᵗ stands alone somewhere, as the error of an iterate does."""
        return bool(_INDEXED_E.search(self.text))

    @cached_property
    def has_decimal_commas(self) -> bool:
        return bool(_DECIMAL_COMMA.search(self.text))

    @cached_property
    def _headings(self) -> list[re.Match[str]]:
        return list(_HEADING.finditer(self.text))

    def paragraph(self, offset: int) -> Span:
        index = bisect_right(self._paragraphs, max(offset, 0))
        return Span(self._paragraphs[index - 1], self._paragraphs[index] - 1)

    def before(self, offset: int) -> str:
        start = max(offset - 80, self.paragraph(offset).start)
        return _MARKUP.sub(" ", self.text[start:offset])

    def after(self, offset: int) -> str:
        following = self.text[offset : min(offset + 80, self.paragraph(offset - 1).end)]
        return _MARKUP.sub(" ", _NEXT_STATEMENT.sub(";", following))

    def unit_after(self, offset: int) -> str:
        match = _UNIT.match(self.after(offset))
        return match[1].removeprefix("\\") if match else ""

    def excuse(self, step: Span) -> str:
        """Why a step that fails here is not the author's claim, if the words give a reason."""
        words = sentences_about(self.text, step)
        title = self._title(step.start)
        if _DISOWNED.search(words) or _DISOWNED.search(title) or _DENIED_AFTER.match(self.after(step.end)):
            return "the text itself seems to call it wrong"
        if _QUESTION.match(self.text, step.end) or _CHOICES.search(
            self.text, max(0, step.start - 300), step.start
        ):
            return "it is a question"
        if _OTHER_ARITHMETIC.search(f"{words} {title * ('arithmetic' in title)}"):
            return "the text speaks of another arithmetic"
        is_cut = _OPERATOR_BEFORE.search(self.before(step.start)) or _OPERATOR_AFTER.match(
            self.after(step.end)
        )
        if is_cut or _ODDS.search(self.text, max(0, step.end - 2), step.end + 6):
            return "part of the calculation is in words"
        return ""

    def _title(self, offset: int) -> str:
        """The heading over a place, with the marked one over that if it is only a short line."""
        index = bisect_right(self._headings, offset, key=re.Match.start)
        near = [h[0][:200] for h in self._headings[max(0, index - 2) : index] if offset - h.end() < 1500]
        return " ".join(near[-1:] if near and near[-1][0] in "#\\" else near).lower()

    def is_answered_no(self, end: int) -> bool:
        return bool(_ANSWERED_NO.match(self.after(end)))

    def is_hedged(self, end: int) -> bool:
        return bool(_HEDGED_AFTER.match(self.after(end)))

    def speaks_of_arrays(self, step: Span) -> bool:
        return bool(_ARRAYS.search(sentences_about(self.text, step)))

    def speaks_of_floats(self, step: Span) -> bool:
        return bool(_FLOATS.search(sentences_about(self.text, step)))

    def is_rough(self, step: Span) -> bool:
        return bool(_ROUGH.search(sentences_about(self.text, step)))

    def speaks_of_unrounded(self, step: Span) -> bool:
        return bool(_UNROUNDED.search(self.text, max(0, step.start - 250), step.end + 250))

    def is_condition(self, start: int, *, solvable: bool) -> bool:
        """Whether a relation is supposed, not stated. More words count if it could be solved."""
        before = self.before(start)
        return bool(_SUPPOSITION.search(before) or (solvable and _CONDITION.search(before)))

    def speaks_of_percent(self, step: Span) -> bool:
        first, after = self.paragraph(step.start).start, self.after(step.end)
        header = self.text[first : first + 300].partition("\n")[0] if self.text[first] == "|" else ""
        return bool(_HUNDREDTHS.search(header + self.before(step.start) + after) or _POINTS.match(after))

    def starts_cleanly(self, start: int, *, elaborate: bool) -> bool:
        """Whether undelimited mathematics surely begins here. A long formula is seldom part of a phrase."""
        line = self.before(start).rpartition("\n")[2].rstrip()
        return (
            not line[-1:].isalpha()
            or is_connective(line)
            or (elaborate and not _FUNCTION_IN_WORDS.search(line))
        )

    def spoken_doubt(self, start: int, relation: int, end: int, *, alone: bool) -> bool:
        """Whether "A is about B" may speak of something other than A and B, as "the root of A" does."""
        before = self.before(start)
        if not _ENDS_PHRASE.match(self.after(end)) or _FUNCTION_IN_WORDS.search(before):
            return True
        if _COMMA_ABOUT.match(self.after(relation + 1)):  # as in "Of the 500, about 20 fail"
            return not is_connective(before) or bool(_OBJECT.search(before))
        is_apposition = bool(re.match(r"\s*[,(]|\s*wh", self.after(relation + 1)))
        return bool(_ARGUMENT.search(before) if is_apposition else not alone or _OBJECT.search(before))

    def definition_reach(self, start: int, end: int) -> int:
        """How far a function defined here can be relied on: up to a heading, or to words of another."""
        if _IN_PIECES.match(self.after(end)) or _TO_SOLVE.search(self.before(start)):
            return 0
        index = bisect_right(self._headings, end, key=re.Match.start)
        stops = [heading.start() for heading in self._headings[index : index + 1]]
        change = _ANOTHER_FUNCTION.search(self.text, end, end + 1000)
        return min(change.start() if change else end + 1000, *stops, len(self.text))

    def binding_reach(self, start: int, end: int) -> int:
        """How far a value that is given to a name here can be relied on."""
        limit = end + 600
        if _PASSING.search(self.before(start)) and (stop := _SENTENCE_END.search(self.text, end, limit)):
            return stop.end()
        change = _CHANGE.search(self.text, end, limit)
        return change.start() if change else limit
