"""Arithmetic that no step covers, found by its looks alone, so that none is passed over in silence."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from pacverify.audit.documents.arithmetic.findings import StepPlace
from pacverify.audit.documents.read.fillers import NOTHING, OPAQUE
from pacverify.core.errors import Span

_SIGN = r"(?:[-−+*/×·⋅÷^]|\\cdot|\\times|\\div|(?<=\})\{)"
_GAP = r"(?:[ ({$]|\\\$|\\left\(){0,6}+"
_WORKED = re.compile(
    rf"(?:[0-9][)}}% ]{{0,4}}+{_SIGN}|\\sqrt|√|\\?\b(?:ln|log|exp)(?:_?\{{?[0-9₂]+\}}?(?=[ (]))?){_GAP}"
    r"-?[0-9.,]{1,30}+(?:[)}%$ &]|\\right\)){0,8}+\Z"
)
_RESULT = re.compile(rf"(?:(?<![=!<>])=|≈|\\approx)[ &]{{0,4}}+{_GAP}(?:[-−]|\\[dt]?frac\{{)?[0-9.]*[0-9]")
_NUMBER_BEFORE = re.compile(r"[0-9.]*\Z")


def omissions(text: str, masked: str, covered: list[Span]) -> Iterator[tuple[StepPlace, str]]:
    """Each calculation with a result that lies in none of these places, and why it was not read."""
    covered = sorted(covered)
    reach = list(accumulate((place.end for place in covered), max))
    for result in _RESULT.finditer(text):
        sign = result.start()
        index = bisect_right(covered, sign, key=lambda place: place.start)
        if (index and sign < reach[index - 1]) or masked[sign] == NOTHING:  # a comment is not for readers
            continue
        if worked := _WORKED.search(text, max(0, sign - 60), sign):
            digits = _NUMBER_BEFORE.search(text, max(0, worked.start() - 20), worked.start())
            why = "it is set as code" if masked[sign] == OPAQUE else "no step could be made out around it"
            yield StepPlace(Span((digits or worked).start(), result.end()), sign), f"not read: {why}"
