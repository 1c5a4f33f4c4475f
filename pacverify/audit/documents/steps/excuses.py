"""Why a step may seem to fail though its writer made no slip. Such a step is never queried."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from pacverify.audit.documents.context.assertions import Assertion, is_label
from pacverify.audit.documents.context.cases import is_case_in_words, refutes
from pacverify.audit.documents.context.letters.quantities import letters
from pacverify.audit.documents.context.letters.traits import Declared, Trait
from pacverify.audit.documents.context.sentences import Mention, Sentence
from pacverify.audit.documents.notation.tokens import Symbol, Symbols, every
from pacverify.audit.documents.notation.writing import as_latex

_REASON_IN_WORDS = re.compile(
    r"symmetr|independen|\bi\.?i\.?d\b|identically|exchangeab|orthogonal|idempotent|without loss|absorb"
    r"|\b(?:since|as|because) § (?:is|are|has|have) (?!(?:\w+ ){0,2}(?:conv|conc|linear|incr|positive|non))"
)
_FACT_NEARBY = re.compile(r"zero.one|(?:\b0.1|the -) loss|\bbinary\b(?! kl| entropy| rel)|\bcoin\b|disjoint")
# A lone relation may be an equation to solve, a regime or another example, unless its words are all of these.
_PLAIN_WORD = re.compile(
    r"a|an|the|this|these|that|it|its|we|one|us|i|e|of|in|to|by|from|with|on|as|and|also|now|next|first|last"
    r"|finally|then|so|thus|hence|therefore|consequently|moreover|further(?:more)?|indeed|clearly|note|notice"
    r"|observe|recall|is|are|be|can|have|has|gets?|obtains?|finds?|see|gives?|yields?|follows?|holds?|implies"
    r"|leads?|shows?|deduce|conclude|which|since|because|for|all|any|every|each|both|sides?|above|previous"
    r"|following|fact|definition|linearity|inequality|equality|identity|bound|equation|eq|lemma|theorem|terms?"
    r"|\w+ing|\w+ly|written|write|reads?|becomes?|equals?|iff|other|words|particular|turn|together|into|uses?"
    r"|remark"
)
_NOT_PLAIN = re.compile(
    r"similarly|equating|exchanging|solving|setting|locally|typically|eventually|initially"
)
_WORD = re.compile(r"[^\W\d_]+")
_OPERATORS = ("d", "D", "\\Delta")
_NEAREST = 12  # words on each side


def is_explained(
    one: Assertion, sides: Sequence[Symbols], neighbours: Sequence[Sentence], declared: Sequence[Declared]
) -> bool:
    """`neighbours` are the sentences before and after."""
    sentence, own = one.sentence, set[str]().union(*map(letters, sides))
    below = (token.below for side in sides for token in every(side) if token.kind == "operator")
    own -= set[str]().union(*map(letters, below))  # what a sum ranges over is no reason
    special = (name for name in declared if name.traits & {Trait.SPECIAL, Trait.VARYING})
    is_a_root = as_latex(sides[1]) == "0" and any(
        Trait.WITNESS in name.traits and name.name in as_latex(sides[0]) for name in declared
    )
    near = [sentence, *(other for other in neighbours if other.paragraph == sentence.paragraph)]
    return (
        bool(_REASON_IN_WORDS.search(sentence.words))
        or is_a_root
        or any(map(_is_reason_by_membership, sentence.mentions))
        or any(_FACT_NEARBY.search(other.words) for other in near)
        or any(refutes(other) for other in near if other.start >= sentence.start)
        or (is_case_in_words(sentence) and one.standing == "claim" and not one.stated)
        or any(name.name.partition("_")[0] in own for name in special)
        or any(_is_operator(*pair) for side in sides for pair in pairwise(side))
    )


def _is_reason_by_membership(mention: Mention) -> bool:
    """As "since 0 ∈ F", of which the prover knows nothing."""
    clause = mention.clause
    is_member = [sign.value for sign in clause.relations] == ["in"] and len(clause.sides[1]) == 1
    return is_member and clause.sides[1][0].kind == "name" and mention.before.endswith(("since", "because"))


def _is_operator(letter: Symbol, group: Symbol) -> bool:
    """The d of d(xy): nobody brackets a product to multiply it."""
    is_product = group.is_group("(") and group.inside[1:] and all(one.kind == "name" for one in group.inside)
    return letter.value in _OPERATORS and letter.is_plain and bool(is_product)


def is_plainly_a_step(one: Assertion) -> bool:
    """Whether it is part of a chain, or the words around it only derive it."""
    clause, mentions = one.clause, one.sentence.mentions
    if clause.relations[1:] or clause.continues or one.standing == "statement":
        return True
    name = clause.sides[0]
    is_name = is_label(name) and not (
        name[0].primes or any(part.is_sign("+", "-") for part in every(name[1:]))
    )
    if is_name and not one.mention.displayed:
        return False  # it is often given another value
    after = one.sentence.after if one.mention is mentions[-1] and not one.mention.displayed else ""
    before = (
        one.mention.before.rstrip(" ,").rpartition(",")[2] if one.mention.displayed else one.mention.before
    )
    words = _WORD.findall(before)[-_NEAREST:] + _WORD.findall(after)[:_NEAREST]
    return all(map(_PLAIN_WORD.fullmatch, words)) and not _NOT_PLAIN.search(one.sentence.words)
