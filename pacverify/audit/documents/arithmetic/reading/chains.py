"""A passage's tokens, split into chains and their sides. Nothing is parsed here."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from pacverify.audit.documents.arithmetic.excuses.wording import is_connective
from pacverify.audit.documents.arithmetic.reading.brackets import bracket_changes
from pacverify.audit.documents.arithmetic.reading.shorthand import without_currency
from pacverify.audit.documents.read.excerpts import Excerpt
from pacverify.audit.documents.read.passages import Passage
from pacverify.core.errors import Span
from pacverify.formulas.latex.parser import ALIGNMENTS, CLOSING, is_layout
from pacverify.formulas.latex.readings import Reading
from pacverify.formulas.latex.scanner import Lexeme, scan
from pacverify.formulas.latex.symbols import SYMBOLS

_OPERATORS = frozenset({"SIGN", "TIMES", "RELATION", "CARET"})
_MARKS = frozenset({"LBRACE", "RBRACE", "ACCENT", "SUBSCRIPT", "PRIME"})
_STARTS_NUMBER = frozenset({"NUMBER", "OPEN", "LBRACE", "FRACTION", "ROOT", "FUNCTION"})
_BREAKS = frozenset({"BREAK", "ARROW", "BEGIN", "END"})
_UNSURE_END = "it is unclear where this side begins or ends"
_MAY_RELATE = re.compile(
    "|".join(re.escape(sign) for sign, (kind, _) in SYMBOLS.items() if kind == "RELATION")
)
_NOWHERE = Span(0, 0)
_UNIT_WORD = re.compile(r"[A-Za-z]{3,}")


@dataclass
class WrittenSide:
    tokens: list[Lexeme] = field(default_factory=list)
    text: str = ""
    place: Span = _NOWHERE
    unit: str = ""
    doubt: str = ""  # why a failure of this side would prove nothing

    @property
    def is_label(self) -> bool:
        """Whether it only names something: x, \\hat R(h), P(X = 1)."""
        kinds = [
            "NAME" if token.type == "UNKNOWN" and token.value.isalpha() else token.type
            for token in self.tokens
            if token.type not in _MARKS
        ]
        if kinds[:1] not in (["NAME"], ["TEXT"]):
            return False
        level = 0
        for kind in kinds[1:]:
            if level == 0 and kind not in ("OPEN", "NAME", "TEXT"):
                return False
            level += (kind == "OPEN") - (kind == "CLOSE")
        return level == 0


@dataclass
class WrittenChain:
    sides: list[WrittenSide] = field(default_factory=lambda: [WrittenSide()])
    relations: list[tuple[str, int]] = field(default_factory=list)  # each with its offset in the document
    in_list: bool = False  # more values follow its last, as in k = 1, 2, 3


@dataclass(frozen=True)
class WrittenStep:
    """Two neighbouring sides of a chain."""

    passage: Passage
    chain: WrittenChain
    index: int
    left: WrittenSide
    relation: str
    offset: int  # of the relation
    right: WrittenSide

    @property
    def place(self) -> Span:
        start = self.left.place.start if self.left.tokens else self.offset
        return Span(min(start, self.offset), max(self.right.place.end, self.offset + 1))

    @property
    def is_first(self) -> bool:
        return self.left is self.chain.sides[0]

    @property
    def is_last(self) -> bool:
        return self.right is self.chain.sides[-1]


def split_chains(content: Excerpt) -> list[WrittenChain]:
    """The chains that have a relation, in order."""
    if not _MAY_RELATE.search(content.text):
        return []
    content = Excerpt(without_currency(content.text), content.offsets)
    tokens = scan(content.text, Reading(document=True))
    if not any(token.type == "RELATION" for token in tokens):
        return []
    if _is_one_group(tokens):
        tokens = tokens[1:-1]
    chains = [chain for chain in _Splitter(content, tokens).run() if chain.relations]
    for chain in chains:
        for side in chain.sides:
            _finish(side, content)
    return chains


def _is_one_group(tokens: list[Lexeme]) -> bool:
    """Whether braces enclose the whole formula, as in {\\displaystyle a = b}."""
    levels = accumulate((token.type == "LBRACE") - (token.type == "RBRACE") for token in tokens[:-1])
    return tokens[0].type == "LBRACE" and tokens[-1].type == "RBRACE" and all(levels)


def _finish(side: WrittenSide, content: Excerpt) -> None:
    tokens = side.tokens
    end = len(tokens)
    while end > 1 and (_is_unit(tokens[end - 1]) or (tokens[end - 1].value == "/" and end < len(tokens))):
        end -= 1
    if (
        end < len(tokens)
        and _is_unit(tokens[end])
        and tokens[end - 1].type in (*CLOSING, "NUMBER", "PERCENT", "DOTS")
    ):
        side.unit = " ".join(token.value for token in tokens[end:])
        del tokens[end:]
    if [token.type for token in tokens[-2:]] == ["NUMBER", "DOTS"] and len(tokens) <= 3:
        tokens.pop()  # 0.333… is a number cut short
    if tokens:
        first, last = tokens[0].start, tokens[-1].end
        side.text, side.place = content.text[first:last], content.place(first, last)
        if content.text[max(0, first - 8) : first].rstrip().endswith("{"):
            side.text = _without_wrapper_end(side.text, tokens)
    if side.unit and len(tokens) < 100:
        # In 2 bits + 3 bits, each term has the side's unit.
        for token, following in list(pairwise(tokens))[1:]:
            if token.value == side.unit and following.type == "SIGN":
                side.text = side.text.replace(content.text[token.start : token.end], " ", 1)
                tokens.remove(token)


def _without_wrapper_end(text: str, tokens: list[Lexeme]) -> str:
    """The side of \\mathbf{3}/8 starts inside the braces, so the one that closes them must go."""
    if tokens[0].value == "1" and [token.type for token in tokens[1:2]] == ["OPEN"]:
        return text  # an indicator, which stays unread
    for before, after in pairwise(tokens):
        start, end = before.end - tokens[0].start, after.start - tokens[0].start
        if after.type == "RBRACE" or "{" in text[start:end].partition("}")[0]:
            break
        if "}" in text[start:end]:
            return text[:start] + text[start:].replace("}", " ", 1)
    return text


def _is_in_event(tokens: list[Lexeme]) -> bool:
    """Whether a name's bracket is still open, so that the next side may belong in it: P(X ≤ 2 = 0.3."""
    brackets = [index for index, token in enumerate(tokens) if token.value in "()[]" and token.value]
    is_open = bool(brackets) and tokens[brackets[-1]].type == "OPEN" and brackets[-1] > 0
    return is_open and tokens[brackets[-1] - 1].type in ("NAME", "TEXT", "UNKNOWN", "RBRACE", "SUBSCRIPT")


def _is_unit(token: Lexeme) -> bool:
    if token.type == "NAME":
        return bool(_UNIT_WORD.fullmatch(token.value)) and token.end - token.start == len(token.value)
    return token.type == "TEXT"


class _Splitter:
    def __init__(self, content: Excerpt, tokens: list[Lexeme]) -> None:
        self.content = content
        # An array that is the whole formula is an alignment; anywhere else it is a matrix.
        layouts = ALIGNMENTS | {"array"} if tokens[0].type == "BEGIN" else ALIGNMENTS
        self.tokens = [t for t in tokens if t.type not in ("BEGIN", "END") or t.value not in layouts]
        self.chains = [WrittenChain()]
        self.current = self.chains[0]
        self.row = [self.current]  # the chains of this row

    @property
    def _side(self) -> WrittenSide:
        return self.current.sides[-1]

    def _begin(self, doubt: str = "") -> None:
        self.current = WrittenChain([WrittenSide(doubt=doubt)])
        self.chains.append(self.current)
        self.row.append(self.current)

    def run(self) -> list[WrittenChain]:
        changes = bracket_changes(self.tokens)
        level, index = 0, 0
        while index < len(self.tokens):
            token = self.tokens[index]
            index += 1
            if is_layout(token):
                first = index - 1
                while index < len(self.tokens) and is_layout(self.tokens[index]):
                    index += 1
                if not level:
                    self._layout([token.type for token in self.tokens[first:index]], index)
            elif level or changes[index - 1]:
                level += changes[index - 1]
                self._side.tokens.append(token)
            else:
                self._token(token, index)
        return self.chains

    def _token(self, token: Lexeme, index: int) -> None:
        """Take a token that is outside all brackets. `index` is that of the next one."""
        kind, tokens = token.type, self._side.tokens
        following = self.tokens[index] if index < len(self.tokens) else None
        if kind == "RELATION":
            relations = self.current.relations
            if relations and not tokens and {relations[-1][0], token.value} == {"=", "~"}:
                relations[-1] = "~", relations[-1][1]
                return
            relations.append((token.value, self.content.offsets[token.start]))
            self.current.sides.append(WrittenSide(doubt=_UNSURE_END * _is_in_event(tokens)))
        elif kind in _BREAKS or (kind in ("STOP", "COMMA") and self._punctuates(token, following)):
            if (
                token.value == ","
                and following
                and not self._has_relation(index, ("COMMA", "ROW", "GAP", "TEXT"))
            ):
                self.current.in_list = following.type in ("NUMBER", "DOTS", "FRACTION", "SIGN")
            self._begin()
        elif kind == "TEXT" and following and self._separates(token, following):
            if tokens and tokens[-1].type not in _OPERATORS:
                tokens.append(token)
            self._begin("" if is_connective(token.value) else _UNSURE_END)
        else:
            tokens.append(token)

    def _punctuates(self, mark: Lexeme, following: Lexeme | None) -> bool:
        """False for the marks inside 0.\\overline{3}, 6:2 and 5, 000."""
        tokens = self._side.tokens
        if mark.value == "|" or not (tokens and following):
            return bool(mark.value != "|")
        last = tokens[-1]
        is_period = last.type == "NUMBER" and following.type in ("OPEN", "ACCENT")  # 0,(3)
        if following.start == mark.end and (mark.value == "." or (is_period and last.value.isdigit())):
            return is_layout(following)
        if mark.value in ".:":
            spaced_alike = (mark.start > last.end) == (following.start > mark.end)
            return not (
                spaced_alike and last.type in (*CLOSING, "NUMBER") and following.type in _STARTS_NUMBER
            )
        digits = following.value.partition(".")[0]
        return not (last.value.isdigit() and digits.isdigit() and len(digits) == 3)

    def _separates(self, words: Lexeme, following: Lexeme) -> bool:
        """Whether words stand between two statements, and are not a name or a unit in one."""
        if is_connective(words.value):
            return following.type not in ("RELATION", "TIMES", "CARET", "SUBSCRIPT")
        tokens = self._side.tokens
        return following.type in ("NUMBER", "NAME", "FRACTION", "FUNCTION", "ROOT") and not (
            tokens and tokens[-1].type in _OPERATORS
        )

    def _has_relation(self, index: int, stops: tuple[str, ...]) -> bool:
        for token in self.tokens[index : index + 200]:
            if token.type == "RELATION" or token.type in stops:
                return token.type == "RELATION"
        return False

    def _layout(self, kinds: list[str], index: int) -> None:
        """A row's end, a cell's end or a wide space: it parts two chains, or only lays one out."""
        if index == len(self.tokens):
            return
        following, tokens = self.tokens[index], self._side.tokens
        new_row = "ROW" in kinds
        if tokens[-1].type in _OPERATORS if tokens else self.current.relations:
            if new_row and following.type == "RELATION" and not tokens:
                self.current.relations.pop()  # the sign is repeated after the break
                self.current.sides.pop()
            elif new_row and tokens and following.value == tokens[-1].value:
                self._side.doubt = _UNSURE_END
            return
        if following.type not in _OPERATORS:
            if following.type == "TEXT" and not new_row and tokens and not self._side.unit:
                word = following.value.strip("()")
                self._side.unit = word if word.isalpha() and not is_connective(word) else ""
            self.row = [] if new_row else self.row
            # A product may run over the end of a line.
            runs_over = kinds == ["ROW"] and following.type in ("OPEN", "FUNCTION") and len(tokens) > 2
            self._begin(_UNSURE_END if runs_over else "")
            return
        if new_row:
            related = [chain for chain in self.row if chain.relations] or self.row
            self.current = related[0]
            self.row = [self.current]
            if len(related) > 1:
                self._side.doubt = _UNSURE_END
        if following.type == "SIGN":
            self._leading_sign(following, kinds, index)

    def _leading_sign(self, sign: Lexeme, kinds: list[str], index: int) -> None:
        """A minus after a break carries a sum on, or starts a new chain."""
        indented = "ROW" in kinds and kinds[-1] != "ROW" and "CELL" in kinds
        if indented or not self._has_relation(index, ("ROW",)):
            return
        if sign.value == "+":
            if not self._has_relation(index, ("CELL",)):  # it is the left side of an aligned row
                self._side.doubt = _UNSURE_END
            return
        finished = len(self._side.tokens) <= 2  # a result, not a sum that may go on
        if not finished:
            self._side.doubt = _UNSURE_END
        self.row = [] if "ROW" in kinds else self.row
        self._begin("" if finished else _UNSURE_END)
