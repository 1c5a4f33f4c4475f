"""Whether the conditions that a proof was granted are ones that the text could have left unsaid."""

from __future__ import annotations

from collections.abc import Iterator

from pacverify.audit.documents.context.letters.traits import Trait
from pacverify.audit.documents.steps.reading.problems import UNSTATED
from pacverify.audit.documents.steps.search.attempts import Shown
from pacverify.audit.documents.steps.search.guidance import Scout
from pacverify.formulas.tree import Call, Expr, Link, Name, Unknown, free_names


def unstated(shown: Shown) -> list[Link]:
    return [*shown.granted, *(one.fact.link for one in shown.used if one.source == UNSTATED)]


def against_the_text(shown: Shown, scout: Scout) -> Iterator[Link]:
    """x > 0 is not granted of a real x, nor u ≥ 0 after u = log δ."""
    posed, stated = scout.posed, [one.fact.link for one in scout.posed.premises if one.source != UNSTATED]
    for link in unstated(shown):
        quantities = [side for side in link[::2] if isinstance(side, Unknown) or free_names(side)]
        if link.left == Call("floor", (link.right,)):
            if posed.letters.has(link.right, Trait.FRACTIONAL):
                yield link
        elif link.relation != "!=" and not any(_is_edge_of(link, one) for one in stated):
            if (len(quantities) == 1 and _is_free(quantities[0], scout)) or scout.fails_by_definition(link):
                yield link


def _is_free(quantity: Expr, scout: Scout) -> bool:
    posed = scout.posed
    return posed.letters.has(quantity, Trait.SIGNED) or (
        isinstance(quantity, Name) and quantity.name in posed.ranged
    )


def _is_edge_of(link: Link, stated: Link) -> bool:
    """x > 0 asks little more than x ≥ 0."""
    forward = stated[::2] == link[::2] and stated.relation[0] == link.relation[0]
    backward = stated[::-2] == link[::2] and {stated.relation[0], link.relation[0]} == {"<", ">"}
    return forward or backward
