"""The derivative of a form by one of its elements."""

from __future__ import annotations

from pacverify.symbolic.algebra.obstacles import Unsupported
from pacverify.symbolic.probability.normal.forms import ONE, Element, Form, term, total
from pacverify.symbolic.probability.normal.functions import reciprocal
from pacverify.symbolic.probability.normal.knowledge import Knowledge


def slope(known: Knowledge, form: Form, by: Element) -> Form:
    """Raises Unsupported unless the form is smooth wherever the hypotheses hold."""
    pieces = []
    for monomial, c in form.terms.items():
        for element, power in monomial:
            if by in element.walk():
                if power.denominator > 1 and not known.shows(element.form, ">"):
                    raise Unsupported("a root may vanish")
                pieces.append(term((*monomial, (element, -1)), c * power) * _of_element(known, element, by))
    return total(pieces)


def _of_element(known: Knowledge, element: Element, by: Element) -> Form:
    if element == by:
        return ONE
    if element.kind not in ("exp", "log", "group"):
        raise Unsupported("a function is not known to be smooth")
    inner = slope(known, element.body, by)
    if element.kind == "group":
        return inner
    return inner * (element.form if element.kind == "exp" else reciprocal(element.body))
