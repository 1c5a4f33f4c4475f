"""Regions that read as one: a chain over several displays, or joined by "which is approximately"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from pacverify.audit.documents.read.bare import RELATION
from pacverify.audit.documents.read.excerpts import Excerpt, MathRegion
from pacverify.audit.documents.read.fillers import NOTHING
from pacverify.audit.documents.read.macros import Macros
from pacverify.audit.documents.read.regions import find_regions
from pacverify.core.errors import LimitError, Span

_ABOUT = r"(?:approximately|approx\.|about|roughly|around|nearly|almost|close to)(?: equal to)?"
_IS = (
    r"(?:is equal to|is|equals|(?:comes|works) (?:out )?(?:to|at)|(?:evaluates|rounds|simplifies|amounts) to)"
)
_SPOKEN = re.compile(
    (
        rf"\s*+(?:[,(]\s*+{_ABOUT}|[,(]?\s*+(?:(?:which |whose value )?{_IS}(?: numerically)?(?: {_ABOUT})?"
        rf"|(?:or|i\.e\.,?|that is,?) {_ABOUT}))[\s~]*"
    ).replace(" ", r"\s+")
)
_NUMBER = re.compile(
    r"-?[0-9]+(?:[.,][0-9]+)*+(?:\\?%)?(?=[.,;)]?(?:\s+[A-Za-z]{2}|\s*\Z|\s*\n)|[.,;] |\)[.,;])"
)
_LONGEST_GAP = 100
_IN_WORDS = "≈"
_SIGN_ONLY = re.compile(r"[=≈<>≤≥+×*/]|-")
_SIGN = rf"{RELATION.pattern}|[-−+×*/]|\\(?:cdot|times)(?![A-Za-z])"
_CARRIES_ON = re.compile(rf"(?:\\q?quad|[&\s])*(?:{_SIGN})")
_STARTS_ABOUT = re.compile(r"\s*(?:≈|\\approx(?![A-Za-z]))")
_UNFINISHED = re.compile(rf"(?:{_SIGN})$")


@dataclass
class Passage:
    place: Span
    parts: list[Excerpt]
    bare: bool
    fault: str = ""
    spoken: set[int] = field(default_factory=set)  # where a relation is written in words

    def extend(self, joint: str, content: Excerpt, end: int) -> None:
        gap = Span(self.place.end - 1, self.place.end)
        if joint == _IN_WORDS:
            self.spoken.add(gap.start)
            self.parts[-1] = self.parts[-1].cut(0, len(self.parts[-1].text.rstrip(", \n")))
        self.parts += [Excerpt.standing_for(joint, gap), content]
        self.place = Span(self.place.start, end)


def find_passages(macros: Macros) -> Iterator[Passage]:
    text = macros.text
    current: Passage | None = None
    for region in find_regions(text):
        region = _expanded(region, macros)
        if current and not current.fault and not region.fault and _joins(text, current, region):
            continue
        if current:
            yield _with_spoken_number(text, current, region.place.start)
        current = Passage(region.place, [region.content], region.bare, region.fault)
    if current:
        yield _with_spoken_number(text, current, len(text))


def _expanded(region: MathRegion, macros: Macros) -> MathRegion:
    try:
        content = macros.expand(region.content)
        return region if content is region.content else replace(region, content=content)
    except LimitError as error:
        return replace(region, fault=error.cause)


def _joins(text: str, passage: Passage, region: MathRegion) -> bool:
    """Add the region to the passage, if it carries that on."""
    gap = text[passage.place.end : region.place.start]
    if len(gap) > _LONGEST_GAP:
        return False
    between, content = gap.replace(NOTHING, "").strip(), region.content
    before, after = (
        passage.parts[-1].text.rstrip(f" \n{NOTHING}"),
        region.content.text.lstrip(f" \n{NOTHING}"),
    )
    if not between or between == "\\\\":
        if not (_CARRIES_ON.match(after) or _UNFINISHED.search(before[-10:])):
            return False
        joint = " \\\\ " if "\n" in gap or not (passage.bare or region.bare) else " "
    elif _SIGN_ONLY.fullmatch(between) and "\n" not in gap:
        if between == "-" and RELATION.search(before) and RELATION.search(after):
            return False  # a dash between two statements
        joint = f" {between} "
    elif between == "(" and (about := _STARTS_ABOUT.match(region.content.text)):
        joint, content = _IN_WORDS, content.cut(about.end())
    elif _SPOKEN.fullmatch(gap) and not RELATION.search(after):
        joint = _IN_WORDS
    else:
        return False
    passage.extend(joint, content, region.place.end)
    passage.bare |= region.bare
    return True


def _with_spoken_number(text: str, passage: Passage, limit: int) -> Passage:
    """The passage with the number of "which is about 0.42", where that has no delimiters."""
    link = _SPOKEN.match(text, passage.place.end, min(limit, passage.place.end + _LONGEST_GAP))
    if link and not passage.fault and (number := _NUMBER.match(text, link.end(), limit)):
        passage.extend(_IN_WORDS, Excerpt.of(text, *number.span()), number.end())
    return passage
