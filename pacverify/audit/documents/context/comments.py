"""The author's comments that add a hypothesis or a definition: `pacverify: assume …`."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from pacverify.audit.documents.context.assertions import Assertion, is_label
from pacverify.audit.documents.context.outline import Outline
from pacverify.audit.documents.context.sentences import Mention, Sentence
from pacverify.audit.documents.notation.brackets import TooDeep
from pacverify.audit.documents.notation.clauses import cut_clauses
from pacverify.audit.documents.notation.lexing import lex
from pacverify.audit.documents.read.excerpts import Excerpt, MathRegion
from pacverify.audit.documents.read.manuscript import Manuscript
from pacverify.core.errors import Span, shorten

_ORDER = re.compile(r"(assume|define|ignore)\b:?(.*)", re.IGNORECASE)
_BEFORE = 3000  # characters back to the start of a comment's line


@dataclass
class Comments:
    assumed: list[Assertion] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_comments(manuscript: Manuscript, outline: Outline) -> Comments:
    """An assumption holds from its line to the end of its section, proof, or theorem and proof."""
    comments = Comments()
    for offset, words in manuscript.comments():
        order = _ORDER.match(words)
        found = _assumed(order[1].lower(), order[2], offset, outline) if order else []
        comments.assumed += found
        if not found and not (order and order[1].lower() == "ignore"):
            source, place = manuscript.locate(offset)
            comments.notes.append(
                f"{source.path}:{source.place(place)[0]}: the comment “{shorten(words, 60)}” was not "
                "understood: write assume or define with a relation, or ignore"
            )
    return comments


def _assumed(order: str, formula: str, offset: int, outline: Outline) -> list[Assertion]:
    content = Excerpt(formula, [offset] * len(formula))
    try:
        clauses = cut_clauses(lex(content)) if order != "ignore" else []
    except TooDeep:
        return []
    start = outline.text.rfind("\n", max(0, offset - _BEFORE), offset) + 1 or max(0, offset - _BEFORE)
    part, region, sentence = (
        outline.at(offset),
        MathRegion(Span(offset, offset + 1), content),
        Sentence(offset, offset),
    )
    general = {token.letter for clause in clauses if "for all" in clause.lead for token in clause.sides[0]}
    found = [
        Assertion(
            Mention(clause, "", region, False), sentence, part, "hypothesis", "suppose", start, part.end, True
        )
        for clause in clauses
        if clause.relations and all(clause.sides)
    ]
    guards = [one for one in found if "for all" in one.clause.lead]
    for one in found:
        one.general, one.conditions, one.is_comment = general, [] if one in guards else guards, True
        one.end = start if one in guards else one.end
        if order == "define" and is_label(one.clause.sides[0]):
            one.standing = "definition"
    return found
