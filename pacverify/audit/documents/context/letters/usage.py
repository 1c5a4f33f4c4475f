"""What a whole document shows of its letters: which are numbers or matrices, convex, or told apart."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from pacverify.audit.documents.context.assertions import Assertion
from pacverify.audit.documents.context.cases import end_of_case, is_case_in_words
from pacverify.audit.documents.context.cues import denies
from pacverify.audit.documents.context.sentences import Sentence
from pacverify.audit.documents.notation.tokens import Symbol, Symbols, every

_SHAPE = r"(convex|concave|increasing)"
_SHAPE_BEFORE = re.compile(rf"\b{_SHAPE}(?: function| map)?$")
_SHAPE_AFTER = re.compile(
    rf"^(?:is |be |an? )(?:an? |strictly |measurable |continuous |differentiable )*{_SHAPE}\b"
)
_OF_LOGS = r"(?:log\w*s\b|§ (?:is|denotes)).{0,30}"
_BASES = {
    "2": re.compile(rf"{_OF_LOGS}(?:base.(?:2|two)|binary log)|(?:entrop\w+|information) in bits"),
    "10": re.compile(rf"{_OF_LOGS}base.(?:10|ten)"),
    "": re.compile(r"log\w*s\b.{0,30}natural|§ (?:is|denotes).{0,10}natural log"),
}
_MATRIX = re.compile(r"\bmatri(?:x|ces)\b")
_SETS_A_TASK = re.compile(
    r"true or|whether|\?|student|consider the (?:claim|statement)|suppose|assume|throughout"
)


class Usage:
    def __init__(self, sentences: list[Sentence], assertions: list[Assertion]) -> None:
        self._numbers: set[str] = set()
        self._functions: set[str] = set()
        self._laws: set[str] = set()
        self._matrices: set[str] = set()
        self._shapes: dict[str, list[tuple[int, float, str]]] = defaultdict(list)
        self._doubted = {
            sentence.paragraph
            for sentence in sentences
            if denies(sentence.words) or _SETS_A_TASK.search(sentence.words)
        }
        self.log_base = _log_base(sentences)
        self._spellings: dict[tuple[str, int], set[tuple[str, ...]]] = defaultdict(set)
        for one in assertions:
            for side in one.clause.sides:
                self._count(side)
            if one.standing == "definition" or one.introduces:
                name = one.clause.sides[0]
                self._spellings[_symbol(name)].add(_indices(name))
        for index, sentence in enumerate(sentences):
            if re.search(_SHAPE, sentence.words) and not denies(sentence.words):
                end, turns = end_of_case(sentences, index)
                self._find_shapes(sentence, end if turns and is_case_in_words(sentence) else math.inf)
            self._matrices.update(_said_to_be_matrices(sentence))

    def _count(self, tokens: Symbols) -> None:
        for index, token in enumerate(tokens):
            following = tokens[index + 1] if index + 1 < len(tokens) else None
            is_applied = following is not None and following.is_group("(", "[")
            if token.kind == "name" and not token.below:
                if following and is_applied and not any(one.is_sign("+", "-") for one in following.inside):
                    is_simple = (
                        sum(one.kind == "name" for one in following.inside) == 1
                        and len(following.inside) == 1
                    )
                    self._functions.update(
                        [token.letter] * (is_simple or any(one.is_sign(",", "|") for one in following.inside))
                    )
                elif not is_applied and not any(one.is_sign(",", "|", "‖") for one in tokens):
                    self._numbers.add(token.letter)
            if token.below[1:] and token.below[-2].value == "sim" and token.below[-1].is_plain:
                self._laws.add(token.below[-1].value)
            if (
                token.kind == "name"
                and _is_capital(token)
                and any(one.value == "\\top" for one in token.above)
            ):
                self._matrices.add(token.value)
            is_argument = index > 0 and token.kind == "group" and len(token.inside) == 1
            for part in () if is_argument else (*token.parts, token.above):
                self._count(part)

    def factors(self, letters: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted(one for one in letters if one in self._numbers and one not in self._functions))

    def laws(self, letters: Iterable[str]) -> tuple[str, ...]:
        """Those from which something is drawn under a mean, anywhere."""
        return tuple(sorted(self._laws.intersection(letters)))

    def matrices(self, letters: Iterable[str]) -> tuple[str, ...]:
        """Those that are transposed or said to be matrices, anywhere."""
        return tuple(sorted(self._matrices.intersection(letters)))

    def telling_apart(self, name: Symbols) -> tuple[str, ...]:
        """The subscripts in which two definitions of one symbol differ, as those of R_S and R_D."""
        return _indices(name) if len(self._spellings[_symbol(name)]) > 1 else ()

    def is_doubted(self, sentence: Sentence) -> bool:
        """Whether its paragraph, or one beside it, denies something or sets a task."""
        return not self._doubted.isdisjoint(range(sentence.paragraph - 1, sentence.paragraph + 2))

    def _find_shapes(self, sentence: Sentence, end: float) -> None:
        subject: Symbol | None = None
        for index, mention in enumerate(sentence.mentions):
            first = mention.clause.sides[0]
            # In f: X → R, the clauses after the colon are still about f.
            subject = subject if mention.before == ":" else first[0] if len(first) == 1 else None
            following = next((later.before for later in sentence.mentions[index + 1 :]), sentence.after)
            said = _SHAPE_BEFORE.search(mention.before) or _SHAPE_AFTER.match(following)
            if said and subject and subject.kind == "name" and subject.is_plain:
                self._shapes[subject.value].append((sentence.start, end, said[1]))

    def shapes(self, step: Assertion, letters: Iterable[str]) -> frozenset[str]:
        """Such as "convex:f", from the last thing said of f in the step's own theorem, proof or section."""
        places = [(part.start, part.end) for part in (step.part, *step.part.proves[:1])]
        found = {
            letter.lstrip("\\"): shape
            for letter in letters
            for offset, until, shape in self._shapes.get(letter, ())
            if offset <= step.sentence.start < until
            and any(start <= offset + 1 < end for start, end in places)
        }
        return frozenset(f"{shape}:{letter}" for letter, shape in found.items())


def _log_base(sentences: list[Sentence]) -> str:
    """That of a bare log, in LaTeX: empty for e, and a letter where the document names several."""
    named = [base for base, words in _BASES.items() if any(words.search(one.words) for one in sentences)]
    return "\\mathrm{base}" if named[1:] else "".join(named)


def _is_capital(token: Symbol) -> bool:
    return bool(re.search(r"(?<![a-z])[A-Z]", token.value))


def _said_to_be_matrices(sentence: Sentence) -> Iterator[str]:
    """The capitals of a sentence about matrices, and the letters in ℝ^(m×n)."""
    for mention in sentence.mentions:
        first, last = mention.clause.sides[0], mention.clause.sides[-1]
        names = [token for token in first if token.kind == "name"]
        if any(
            token.value == "\\mathbb{R}" and any(one.is_sign("*") for one in token.above) for token in last
        ):
            yield from (token.value for token in names)
        elif _MATRIX.search(sentence.words) and not mention.displayed:
            yield from (token.value for token in names if _is_capital(token))


def _symbol(name: Sequence[Symbol]) -> tuple[str, int]:
    return (name[0].letter, len(name)) if name else ("", 0)


def _indices(name: Sequence[Symbol]) -> tuple[str, ...]:
    return tuple(
        token.letter for one in name[:1] for token in every((*one.below, *one.above)) if token.kind == "name"
    )
