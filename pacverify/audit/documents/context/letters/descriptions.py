"""What one sentence says of the letters in it: "let X be a random variable", f: Z → ℝ, "for some h"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pacverify.audit.documents.context.cues import denies, last_cue
from pacverify.audit.documents.context.letters.quantities import free_letters
from pacverify.audit.documents.context.letters.traits import Trait
from pacverify.audit.documents.context.sentences import Mention, Sentence
from pacverify.audit.documents.notation.tokens import Symbol, Symbols
from pacverify.audit.documents.notation.writing import as_latex

# The words of the letter's own noun phrase.
_NOUNS = {
    Trait.RANDOM: r"(?<!non-)random|rademacher|gaussian|bernoulli|noise|stopping time|martingale"
    r"|drawn|sampled|first (?:time|round)",
    Trait.CONSTANT: r"constant|deterministic|fixed|non-?random|number|integer|parameter|scalar",
    Trait.OF_THE_SAMPLE: r"posterior|empirical|(?:data|sample).dependent|learn(?:ed|t)|trained"
    r"|estimat(?:or|e)|iterate",
    Trait.WITNESS: r"some|(?:min|max|opt)imi[sz]er|optimal|best|worst|(?:small|larg|clos|near)est|many"
    r"|particular",
    Trait.SIGNED: r"real|real-valued|(?<!non-)(?<!non )negative|non-?positive|signed|cent(?:e?red)|zero.mean"
    r"|mean.zero|rademacher|gaussian|normal|noise|difference|increment|residual|gradient|score|label",
    Trait.FRACTIONAL: r"real",
    Trait.SPECIAL: r"bernoulli|binary|boolean|indicator|cent(?:e?red)|zero|unit|symmetric|rademacher|standard"
    r"|unbiased|projection",
    Trait.FUNCTION: r"function|map|mapping|functional",
    Trait.ARRAY: r"vector|matri(?:x|ce)|operator|tensor|complex|(?:semi-?)?definite|hermitian|psd"
    r"|hessian|jacobian|covariance|embedding",
    Trait.SET: r"(?<=\w )(?<!now )(?<!then )(?<!can )(?<!and )set|sets|subset|subspace",
}
_PATTERNS = {trait: re.compile(rf"\b(?:{words})s?\b") for trait, words in _NOUNS.items()}
# What "let x be the …" names may come from the data, unless it is one of these.
_GIVEN = re.compile(
    r"(?<!gibbs )distribution|prior|risk|loss|function|measure|class|space|set\b|\bsample size|dimension"
    r"|true|level|temperature|confidence|(?<!sample )(?:mean|variance|expect)|probability|population|law"
    r"|density|constant"
)
_USUALLY_GIVEN = ("n", "m", "N", "T", "K", "d", "\\lambda", "\\delta")
_VARIES = re.compile(r"line to line|(?:may|can) (?:change|vary|differ)\b(?! with)")
_IS_POSITIVE = re.compile(r"\bpositive|non.?negative")
# "The noise level" is no noise.
_MEASURES = re.compile(r"\b(?:complexity|level|rate|variance|dimension|size|norm|distribution)s?$")
_LINKS = (
    r"[,:()]|\b(?:of|on|over|for|in|with|from|to|under|between|at|by|and|or|that|which|where|then|so|if|we"
    r"|such|let|is|are|be|as|than|when|since)\b"
)
_LINK = re.compile(_LINKS)
_PREDICATE = re.compile(
    r"(?:,? ?(?:which|that) )?(?:to be|be|is|are|being|denotes?|ha(?:s|ve)|as an?|an?|the)\b"
)
_NAMES_IT = re.compile(r"(?:be|denotes?) the\b")
_JOINED = re.compile(r",?(?: ?and)?")
_DEPENDS = re.compile(
    r"[^,.]{0,50}?\b(?:depend\w* (?:up)?on|function of|(?:grow|var[yi]|increase|decrease|scale|change)"
    r"\w* with|(?:chosen|learn\w+|computed|selected|tuned"
    r"|fitted|trained|built) (?:on|from|using|after seeing))\b(?P<on>[^,.]{0,40})"
)
_EXISTS = re.compile(rf"(?:there (?:exists?|is|are)|choose|pick|select|find)\b(?:(?!{_LINKS}).)*$")
_SUCH_THAT = re.compile(r"(?:be )?(?:such that|so that|satisfy|for which|that (?:min|max)imi|attain|achiev)")
_QUANTIFIED = re.compile(r"\b(?:all|any|every|each|arbitrary)\b")
_ARBITRARY = re.compile(r"\b(?:all|any|every|each|arbitrary|fix)(?: [\w-]+){0,2}$")
_MAY_BE_NEGATIVE = re.compile(
    r"(?:[(\[] |\\\{ )?(?:-|\\pm)|\\mathbb\{[RZ]\}(?![_^]\{(?:\* )?[+>]|_|\^\{\*\}_)"
)
_MANY_NUMBERS = re.compile(
    r"\\mathbb\{C\}|\\mathbb\{S\}_\{\+|(?:\\mathbb\{R\}(?:_\{[^{}]*\})?|[\])]|\\\})\^\{(?![*+1][ }])"
)


class Description(NamedTuple):
    name: Symbol
    traits: frozenset[Trait]
    sources: frozenset[str]  # the letters on which it is said to depend
    within: str  # the set that holds it, in LaTeX
    is_new: bool  # the letter is introduced here, so it may have meant something else before


def descriptions(sentence: Sentence) -> Iterator[Description]:
    mentions = sentence.mentions
    for index, mention in enumerate(mentions):
        if not (names := _subjects(mention)):
            continue
        first = last = index
        while first and _JOINED.fullmatch(mentions[first].before) and _is_bare(mentions[first - 1]):
            first -= 1
        while mentions[last + 1 :] and _goes_on(mentions[last], mentions[last + 1]):
            last += 1
        before, later = mentions[first].before, mentions[last + 1 :]
        after = later[0].before if later else sentence.after
        traits = _in_words(before, after) | _in_symbols(mention, mentions[index + 1 : index + 2])
        sources = _listed(later) if before.endswith("dependence of") and after == "on" else set()
        if _NAMES_IT.match(after) and not _GIVEN.search(after[:60]) and names[0].value not in _USUALLY_GIVEN:
            traits.add(Trait.OF_THE_SAMPLE)
        if _VARIES.search(after):
            traits.add(Trait.VARYING)
        if (depends := _DEPENDS.match(after)) and not denies(depends[0]):
            if re.search(r"data|sample|training|observ", depends["on"]):
                traits.add(Trait.OF_THE_SAMPLE)
            if depends.end() == len(after):
                sources = _listed(later)
        if mention.clause.sides[0][-1].is_group("(") and mention.clause.sides[0][1:]:
            traits -= {Trait.RANDOM, Trait.WITNESS, Trait.SET}  # said of one value, as f(X)
            traits |= {Trait.FUNCTION} if _NAMES_IT.match(after) else set()
        is_new = (
            last_cue(before) in ("define", "range")
            or after.startswith("be ")
            or bool(_ARBITRARY.search(before))
        )
        relation = [sign.value for sign in mention.clause.relations[:1]]
        within = as_latex(mention.clause.sides[1]) if relation in (["in"], ["subset"], ["subseteq"]) else ""
        if traits or sources or within or is_new:
            for name in names:
                yield Description(name, frozenset(traits), frozenset(sources), within, is_new)


def indexed_letters(sentence: Sentence) -> Iterator[str]:
    """The x of "let xᵏ be", of x⁰ = …, and of xᵏ⁺¹ = xᵏ − …"""
    afters = [*(mention.before for mention in sentence.mentions[1:]), sentence.after]
    for mention, after in zip(sentence.mentions, afters, strict=False):
        first, *rest = mention.clause.sides
        if len(first) != 1 or first[0].kind != "name" or not (above := as_latex(first[0].above)):
            continue
        is_named = not rest and after.startswith(("be ", "denote")) and above not in ("2", "*")
        is_defined = last_cue(mention.before) == "define" and bool(rest) and above in ("k", "t")
        is_next = re.fullmatch(r"[a-z] \+ 1", above) and any(t.is_sign("+", "-") for t in (rest or [()])[0])
        is_start = above in ("0", "1") and as_latex((rest or [()])[0]) not in ("1", first[0].value)
        if is_named or is_defined or is_next or (is_start and first[0].value != "e"):
            yield first[0].value


def _subjects(mention: Mention) -> list[Symbol]:
    """The letters of "x, y > 0", "0 < r < 1" or "f(x)"."""
    sides = mention.clause.sides
    if not sides[0] or any(sign.value in ("to", "mapsto") for sign in mention.clause.relations):
        return []
    is_between = len(sides) == 3 and all(sign.value[0] in "<>" for sign in mention.clause.relations)
    side = sides[is_between]
    if len(side) == 2 and side[1].is_group("("):
        side = side[:1]
    elif (
        len(side) == 1
        and side[0].is_group("(")
        and mention.clause.relations[:1]
        and mention.clause.relations[0].value == "sim"
    ):
        side = side[0].inside
    is_list = all(token.kind == "name" or token.is_sign("…") for token in side[::2]) and all(
        token.is_sign(",") for token in side[1::2]
    )
    names = [token for token in side if token.kind == "name"] if is_list else []
    return [name for name in names if all(one.is_sign("*") or one.is_group("(") for one in name.above)]


def _is_bare(mention: Mention) -> bool:
    return not mention.clause.relations and bool(_subjects(mention))


def _goes_on(mention: Mention, following: Mention) -> bool:
    """As in "X and Y be matrices" and "f: X → Y be convex"."""
    return _is_bare(mention) and (following.before == ":" or bool(_JOINED.fullmatch(following.before)))


def _listed(mentions: Sequence[Mention]) -> set[str]:
    """The letters of "S, h and x"."""
    found: set[str] = set()
    for index, mention in enumerate(mentions):
        if index and not (_JOINED.fullmatch(mention.before) and _is_bare(mention)):
            break
        found |= free_letters(mention.clause.sides[0])
    return found


def _in_words(before: str, after: str) -> set[Trait]:
    predicate = _PREDICATE.match(after)
    rest = after[predicate.end() :] if predicate else ""
    phrases = [_LINK.split(before)[-1].strip(), f"a {_LINK.split(rest)[0].strip()}"]
    words = ", ".join(phrase for phrase in phrases if not _MEASURES.search(phrase) or "posterior" in phrase)
    traits = {trait for trait, pattern in _PATTERNS.items() if pattern.search(words)}
    if predicate and re.search(r"mean (?:zero|0)|zero mean", after):
        traits |= {Trait.SIGNED, Trait.SPECIAL}
    if "either sign" in after:
        traits.add(Trait.SIGNED)
    if _IS_POSITIVE.search(words):
        traits.discard(Trait.SIGNED)
    if _EXISTS.search(before) or _SUCH_THAT.match(after):
        traits.add(Trait.WITNESS)
    if _QUANTIFIED.search(phrases[0]):
        traits.discard(Trait.WITNESS)
    if (traits or predicate) and not re.search(r"euler|napier|\bbase\b", after):
        traits.add(Trait.DESCRIBED)
    return traits


def _in_symbols(mention: Mention, following: Sequence[Mention]) -> set[Trait]:
    sides, signs = mention.clause.sides, [sign.value for sign in mention.clause.relations]
    if not signs:
        arrows = [one.clause for one in following if one.before == ":" and one.clause.relations]
        if arrows and arrows[0].relations[-1].value in ("to", "mapsto"):
            return {Trait.FUNCTION, *_of_members(arrows[0].sides[-1])}
        return set()
    if signs[0] == "in":
        return {Trait.RANGED, *_of_members(sides[1])}
    if signs[0] == "sim":
        is_signed = re.match(r"(?:\\math[a-z]+\{)?(?:N|Rad)", as_latex(sides[1]))
        return {Trait.RANDOM, Trait.SIGNED} if is_signed else {Trait.RANDOM}
    if signs[0].startswith(("succ", "prec")):
        return {Trait.ARRAY}
    ends = (sides[0], sides[2]) if len(sides) == 3 else sides[1:2]
    if signs[0][0] in "<>" and not any(map(free_letters, ends)):
        is_below_zero = any(as_latex(end).startswith("-") for end in ends)
        return {Trait.RANGED, Trait.SIGNED} if is_below_zero else {Trait.RANGED}
    return set()


def _of_members(values: Symbols) -> set[Trait]:
    latex = as_latex(values)
    found = {
        Trait.SIGNED: _MAY_BE_NEGATIVE.match(latex),
        Trait.FRACTIONAL: latex.startswith("\\mathbb{R}"),
        Trait.ARRAY: _MANY_NUMBERS.search(latex),
        Trait.SPECIAL: latex.startswith("\\{") and "\\dots" not in latex,
    }
    return {trait for trait, holds in found.items() if holds}
