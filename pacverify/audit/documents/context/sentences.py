"""A document as sentences, each a row of clauses with the words between them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from pacverify.audit.documents.notation.brackets import TooDeep
from pacverify.audit.documents.notation.clauses import Clause, cut_clauses
from pacverify.audit.documents.notation.lexing import lex
from pacverify.audit.documents.read.excerpts import Excerpt, MathRegion
from pacverify.audit.documents.read.regions import find_regions

FORMULA = "§"  # stands for a formula among words

_BREAK = re.compile(
    r"(?P<hard>\\item\b|\\(?:begin|end)\{(?!sub|small|foot|center)[A-Za-z*]+\}|\\(?:(?:sub)*section|paragraph|chapter)\b"
    r"|^[ \t]*(?:#+|[-*]|[0-9]+\.) |^[ \t]*\((?:[ivx]+|[a-d])\)(?= [A-Z])"
    r"|\\\\|(?<!\\)&)|(?P<blank>\n[ \t]*\n)"
    r"|(?<!\bi\.e)(?<!\be\.g)(?<!\bEq)(?<!\beq)(?<!\bcf)(?<!\bresp)(?<!\bal)(?<!\.[a-z])[.?!](?=[\s)}\u200b]|\Z)|(?<!\\);",
    re.MULTILINE,
)
_MARKUP = re.compile(
    r"\\(?:label|cite[a-z]*|(?:eq|[cC]|auto)?ref|[vh]space|begin|end)\*?(?:\[[^][]*\])*\{[^{}]*\}|\\[A-Za-z]+|\\.|[{}~*_\u200b]"
)
_CAPITAL = re.compile(r"[\s\u200b]*(?:\\noindent\s*)?[A-Z][a-z]")
_SAYS_SOMETHING = re.compile(r"[=<>≤≥≠≈]|(?<!\\)(?<!\\p)[^\W\d_](?<!\\pm)")
_FOR_ALL = re.compile(r"\b(?:all|any|every|each)\b[^,]{0,30}$")
_STARTS_DISPLAY = ("$$", "\\[", "\\begin")
_MAX_CLAUSES = 100  # in one sentence
_MAX_FORMULA = 30_000  # characters


@dataclass(eq=False)
class Mention:
    """A clause in its sentence. `before` are the words since the last clause, in lower case."""

    clause: Clause
    before: str
    region: MathRegion
    displayed: bool


@dataclass(eq=False)
class Sentence:
    start: int
    end: int = 0
    mentions: list[Mention] = field(default_factory=list)
    after: str = ""  # the words after its last clause
    opens_item: bool = False
    paragraph: int = 0

    @cached_property
    def words(self) -> str:
        return f" {FORMULA} ".join([*(mention.before for mention in self.mentions), self.after])

    def quantified(self, first: int = 0) -> set[str]:
        """The letters after "for all", from that mention on."""
        return {
            token.letter
            for mention in self.mentions[first:]
            if _FOR_ALL.search(mention.before)
            for token in mention.clause.sides[len(mention.clause.sides) == 3]
            if token.kind == "name" and not token.below
        }


def plain_words(text: str) -> str:
    return " ".join(_MARKUP.sub(" ", text).lower().split())


class Prose:
    """`sentences` are those that hold a formula or a word. `unread` are formulas that could not be cut."""

    def __init__(self, text: str, *, is_latex: bool) -> None:
        self.text, self.is_latex = text, is_latex
        self.sentences = [Sentence(0)]
        self.unread: list[tuple[MathRegion, str]] = []
        self._words = ""
        self._last: Mention | None = None  # the last clause with a relation
        position = 0
        for region in find_regions(text):
            if not (region.bare and is_latex):
                self._between(position, region.place.start, region)
                self._formula(region)
                position = region.place.end
        self._between(position, len(text), None)
        self._stop(len(text))

    def _stop(self, offset: int, *, item: bool = False, paragraph: bool = False) -> None:
        last = self.sentences[-1]
        last.end, last.after, self._words = offset, plain_words(self._words), ""
        if not (last.mentions or last.after):
            item |= self.sentences.pop().opens_item
        self.sentences.append(Sentence(offset, offset, opens_item=item, paragraph=last.paragraph + paragraph))

    def _between(self, start: int, end: int, following: MathRegion | None) -> None:
        text, mentions = self.text, self.sentences[-1].mentions
        if mentions and mentions[-1].displayed and _CAPITAL.match(text, start, end):
            self._stop(start)
        first = start
        for mark in _BREAK.finditer(text, start, end):
            if mark["blank"]:
                # A display may stand in a paragraph of its own, in the middle of a sentence.
                leads_on = following and self._is_display(following) and not text[mark.end() : end].strip()
                if leads_on or (mark.start() == first and not _CAPITAL.match(text, first, end)):
                    continue
            if mark[0] == "." and mark.end() == end and following and not text[end].isspace():
                continue
            self._words += text[start : mark.start()]
            is_item = bool(mark["hard"]) and (
                mark[0].endswith((" ", "item", "paragraph", ")")) or "\\end" in mark[0]
            )
            self._stop(mark.end(), item=is_item, paragraph=bool(mark["hard"] or mark["blank"]))
            start = mark.end()
        self._words += text[start:end]

    def _is_display(self, region: MathRegion) -> bool:
        start, end = region.place
        if region.bare:
            return "\n" in (self.text[max(0, start - 1) : start] or "\n") and "\n" in self.text[
                end : end + 3
            ] + "\n" * (end + 3 > len(self.text))
        return self.text.startswith(_STARTS_DISPLAY, start)

    def _formula(self, region: MathRegion) -> None:
        if not (region.fault or _SAYS_SOMETHING.search(region.content.text)):
            return  # a figure in a table
        try:
            if region.fault or len(region.content.text) > _MAX_FORMULA:
                self.unread.append((region, region.fault or f"it is longer than {_MAX_FORMULA:,} characters"))
                return
            tokens = lex(region.content)
        except TooDeep:
            self.unread.append((region, "its brackets are nested too deeply"))
            return
        displayed = self._is_display(region)
        for index, clause in enumerate(cut_clauses(tokens)):
            if (index and "." in clause.lead.split()) or len(self.sentences[-1].mentions) >= _MAX_CLAUSES:
                self._stop(clause.start)
            if not index and displayed:
                self._carry_on(clause)
            mention = Mention(clause, plain_words(f"{self._words} {clause.lead}"), region, displayed)
            self.sentences[-1].mentions.append(mention)
            self._words = ""
            self._last = mention if clause.relations and displayed and not clause.is_aside else self._last
            self._intertext(clause, region)
        ending = next((token for token in reversed(tokens) if not token.is_layout), None)
        if ending and ending.is_sign(".", ","):
            self._words = ","
            if ending.value == ".":
                self._words = ""
                self._stop(region.place.end)

    def _carry_on(self, clause: Clause) -> None:
        """A display that starts with a relation takes its left side from the last display."""
        last = self._last
        if last and clause.relations and not clause.written[0] and clause.start - last.clause.end < 1500:
            clause.written[0], clause.continues = last.clause.written[-1], last.clause
            if len(last.clause.relations) in last.clause.unsure:
                clause.unsure.add(0)

    def _intertext(self, clause: Clause, region: MathRegion) -> None:
        """The formulas in the words between two rows."""
        for aside in clause.asides:
            if aside.kind == "remark" and aside.value == "intertext":
                for inner, words in self._inline(aside.start, aside.end):
                    try:
                        for one in cut_clauses(lex(inner.content)):
                            before = plain_words(f"because {words} {one.lead}")
                            self.sentences[-1].mentions.append(Mention(one, before, inner, False))
                    except TooDeep:
                        self.unread.append((region, "its brackets are nested too deeply"))

    def _inline(self, start: int, end: int) -> Iterator[tuple[MathRegion, str]]:
        for found in re.finditer(r"([^$]*)\$([^$]+)\$", self.text[start:end]):
            content = Excerpt.of(self.text, start + found.start(2), start + found.end(2))
            yield MathRegion(content.place(0, len(content.text)), content), found[1]
