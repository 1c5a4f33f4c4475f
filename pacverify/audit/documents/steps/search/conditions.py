"""Whether the conditions that a proof was granted are ones that the text could have left unsaid."""

from __future__ import annotations

from collections.abc import Iterator

from pacverify.audit.documents.context.letters.traits import Trait
from pacverify.audit.documents.steps.reading.problems import UNSTATED
from pacverify.audit.documents.steps.search.attempts import Shown
from pacverify.audit.documents.steps.search.guidance import Scout
from pacverify.formulas.events import ONE, ZERO
from pacverify.formulas.tree import Binary, Binder, Call, Expr, Link, Name, Unknown, children, free_names


def unstated(shown: Shown) -> list[Link]:
    return [*shown.granted, *(one.fact.link for one in shown.used if one.source == UNSTATED)]


def against_the_text(shown: Shown, scout: Scout) -> list[Link]:
    """x > 0 is not granted of a real x, nor u ≥ 0 after u = log δ."""
    return [link for link in unstated(shown) if _is_against(link, scout)]


def _is_against(link: Link, scout: Scout) -> bool:
    posed = scout.posed
    if link.left == Call("floor", (link.right,)):
        return posed.letters.has(link.right, Trait.FRACTIONAL)
    stated = [one.fact.link for one in posed.premises if one.source != UNSTATED]
    if link.relation == "!=" or any(_is_edge_of(link, one) for one in stated):
        return False
    if link.right == ZERO and link.left in _implied_positive([posed.goal, *stated]):
        return False
    quantities = [side for side in link[::2] if isinstance(side, Unknown) or free_names(side)]
    return (len(quantities) == 1 and _is_free(quantities[0], scout)) or scout.fails_by_definition(link)


def _implied_positive(links: list[Link]) -> Iterator[Expr]:
    """Who writes log x, log(1/x), √x or a sum up to x has said so."""
    for node in (node for link in links for node in link.nodes):
        if isinstance(node, Call) and node.function in ("log", "ln", "log2", "sqrt"):
            inner = node.arguments[0]
            is_reciprocal = isinstance(inner, Binary) and inner.operator == "/" and inner.left == ONE
            yield children(inner)[1] if is_reciprocal else inner
        elif isinstance(node, Binder) and node.kind in ("sum", "prod"):
            yield from node.arguments[1:]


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
