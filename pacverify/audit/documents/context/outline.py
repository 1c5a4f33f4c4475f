"""A document's theorems, proofs and sections, and what its labels point to."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from pacverify.audit.documents.tex.definitions import Macro

OutlineKind = Literal["statement", "definition", "proof", "example", "figure", "code", "section"]

_KINDS: dict[OutlineKind, re.Pattern[str]] = {
    "proof": re.compile(r".*proof.*|pf|derivation|solution|sketch"),
    "definition": re.compile(
        r".*(?:defin|assum|hypothes|notation).*|(?:my)?de?fn?|defi|ass|asm|hyp|condition"
    ),
    "statement": re.compile(
        r".*(?:theorem|lemma|proposition|corollary|guarantee).*|(?:my)?(?:thm|theo|lem|prop|cor|coro)|claim"
        r"|fact"
        r"|result|conjecture|property|restatable|observation"
    ),
    "example": re.compile(r".*(?:example|exercise|remark|problem|question).*|rem|rmk|ex|exo"),
    "figure": re.compile(r"(?:wrap|sideways|long)?(?:figure|table)|tabular[xy]?"),
    "code": re.compile(r"algorithm.*|procedure"),
}
_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_ENVIRONMENT = re.compile(
    r"\\(begin|end)\s*\{([A-Za-z]+)\*?\}(?:[ \t]*\[((?:[^][\n]|\[[^][]*+\]){0,300})\])?"
)
_RESTATABLE = re.compile(r"\s*\{(\w+)\}\s*\{(\w+)\}")
_SECTION = re.compile(
    rf"\\(?P<level>part|chapter|(?:sub)*section|begin\{{(?:vb)?frame\}})\*?\s*(?:\[[^][]*+\])?(?P<title>{_BRACED})?"
    r"|^(?P<hashes>#{1,6}) (?P<heading>.*)",
    re.MULTILINE,
)
# "Theorem 2 (Pinsker)." at the start of a paragraph, with or without emphasis.
_HEADED = re.compile(
    r"(?:\A|\n[ \t\u200b]*\n|(?<=\n)(?=[#*_\u200b\\]))(?:[\s#*_{\u200b]|\\(?:noindent|paragraph"
    r"|text[a-z]{2}|emph|bf|it)\b){0,20}+"
    r"(?P<title>(?P<word>Theorem|Lemma|Proposition|Corollary|Claim|Result|Fact|Definition|Assumption|Proof"
    r"|Derivation"
    r"|Example|Exercise|Remark|Solution)(?P<number> [0-9A-Z][0-9.]*(?<!\.))?(?: of [^.:\n]{1,80}| sketch"
    r"| \([^()\n]{1,80}\))?)"
    r"[*_}\u200b]*(?:[.:]|\n|(?<=[*_}\u200b]))"
)
_END_OF_PROOF = re.compile(r"\\(?:square|blacksquare|qed|Box)\b|[∎□]|\bQ\.?E\.?D\b")
_PARAGRAPH_END = re.compile(r"(?<=[.!?$\]])[ \t\u200b]*\n[ \t]*\n(?=\s*[A-Z#*\u200b])")
_LABEL = re.compile(r"\\label\s*\{([^{}]*)\}")
_REFERENCE = re.compile(
    r"\\(?:eq|[cC]|auto|v|name|labelc)?ref\*?\s*\{([^{}]*)\}"
    r"|\b((?:Theorem|Lemma|Proposition|Corollary|Claim) [0-9A-Z][0-9.]*(?<!\.))"
)
_RESTATED = re.compile(r"(\\[A-Za-z]+)\*?[\s\u200b]*\Z")
_OF_PROOFS = re.compile(r"\bproofs?\b", re.IGNORECASE)


@dataclass(eq=False)
class Part:
    kind: OutlineKind
    title: str
    start: int
    end: int
    outer: Part | None = None
    proves: list[Part] = field(default_factory=list)  # the likeliest first
    proofs: list[Part] = field(default_factory=list)

    def and_outer(self) -> Iterator[Part]:
        part: Part | None = self
        while part:
            yield part
            part = part.outer


def references(text: str) -> list[str]:
    found = (match[1] or match[2] for match in _REFERENCE.finditer(text))
    return [label.strip() for labels in found for label in labels.split(",")]


class Outline:
    def __init__(self, text: str, macros: Mapping[str, Macro], *, is_latex: bool) -> None:
        self.text = text
        self.labels = {match[1].strip(): match.start() for match in _LABEL.finditer(text)}
        sections = self._sections(is_latex)
        self._section_starts = [section.start for section in sections]
        environments = list(self._environments(macros))
        self.parts = sorted(
            [*sections, *environments, *self._headed(sections)], key=lambda part: (part.start, -part.end)
        )
        self._starts = [part.start for part in self.parts]
        around: list[Part] = []
        for part in self.parts:
            while around and around[-1].end <= part.start:
                around.pop()
            part.outer = around[-1] if around else None
            around.append(part)
        self._pair_proofs()

    def at(self, offset: int) -> Part:
        """The innermost part."""
        last = self.parts[bisect_right(self._starts, offset) - 1]
        return next((part for part in last.and_outer() if offset < part.end), self.parts[0])

    def statement(self, label: str) -> Part | None:
        around = self.at(self.labels[label]).and_outer() if label in self.labels else ()
        return next((part for part in around if part.kind == "statement"), None)

    def _sections(self, is_latex: bool) -> list[Part]:
        """A section headed "Proof of Theorem 1" is that proof, with its subsections."""
        heads = [head for head in _SECTION.finditer(self.text) if bool(head["level"]) == is_latex]
        starts = [0, *(head.start() for head in heads), len(self.text) + 1]
        parts = [Part("section", "", 0, starts[1])]
        proof: tuple[Part, int] | None = None
        for head, end in zip(heads, starts[2:], strict=True):
            title = head["heading"] or (head["title"] or "")[1:-1]
            depth = len(head["hashes"] or "") or head["level"].count("sub") + ("section" in head["level"])
            if proof and depth > proof[1]:
                proof[0].end = end
            else:
                proof = None
            parts.append(Part("section", title, head.start(), end))
            if _OF_PROOFS.search(title) and references(title):
                parts[-1].kind = "proof"
                proof = proof or (parts[-1], depth)
        return parts

    def _environments(self, macros: Mapping[str, Macro]) -> Iterator[Part]:
        opened: list[tuple[str, Part]] = []
        for mark in _ENVIRONMENT.finditer(self.text):
            name = mark[2]
            word = macros[key].body if (key := f"theorem {name}") in macros else name
            if not (kind := _kind(word) or _kind(name)):
                continue
            if mark[1] == "end":
                if opened and opened[-1][0] == name:
                    opened[-1][1].end = mark.end(2) + 1
                    yield opened.pop()[1]
                continue
            if name == "restatable" and (restatable := _RESTATABLE.match(self.text, mark.end())):
                word, kind = restatable[1], _kind(restatable[1]) or kind
                self.labels[f"\\{restatable[2]}"] = mark.start()
            title = word.capitalize() + (f" ({mark[3]})" if mark[3] else "")
            opened.append(
                (name, Part(kind, mark[3] if kind == "proof" and mark[3] else title, mark.start(), 0))
            )

    def _headed(self, sections: list[Part]) -> Iterator[Part]:
        """Theorems and proofs that only a word marks. A statement is one paragraph, with its displays."""
        heads = list(_HEADED.finditer(self.text))
        for index, head in enumerate(heads):
            start, kind = head.start("title"), _kind(head["word"])
            assert kind
            section = sections[bisect_right(self._section_starts, start) - 1]
            limit = min(section.end, heads[index + 1].start() if index + 1 < len(heads) else len(self.text))
            closing = (_END_OF_PROOF if kind == "proof" else _PARAGRAPH_END).search(
                self.text, head.end(), limit
            )
            if head["number"]:
                self.labels.setdefault(head["word"] + head["number"], start)
            yield Part(kind, head["title"], start, max(closing.end() if closing else limit, start + 1))

    def _pair_proofs(self) -> None:
        last: Part | None = None
        for part in self.parts:
            if part.kind == "statement":
                last = part
            elif part.kind == "proof":
                restated = _RESTATED.findall(self.text[max(0, part.start - 200) : part.start])
                named = [self.statement(label) for label in (*references(part.title), *restated)]
                part.proves = [statement for statement in named if statement]
                if (
                    not part.proves
                    and part.outer
                    and part.outer.kind == "proof"
                    and not _within(last, part.outer)
                ):
                    part.proves = list(part.outer.proves)
                if not part.proves and last:
                    part.proves = [last]
                for statement in part.proves:
                    statement.proofs.append(part)


def _kind(word: str) -> OutlineKind | None:
    return next((kind for kind, names in _KINDS.items() if names.fullmatch(word.lower())), None)


def _within(part: Part | None, outer: Part) -> bool:
    return part is not None and outer in part.and_outer()
