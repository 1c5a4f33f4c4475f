"""The functions of the formula language, and the check that a formula calls them rightly."""

from collections.abc import Mapping
from functools import cache

from pacverify.core.errors import FormulaError, Span, shorten, suggestion
from pacverify.core.limits import MAX_TOKENS
from pacverify.formulas.binders import FORMS
from pacverify.formulas.catalogue import CATALOGUE
from pacverify.formulas.plain import parse_formula
from pacverify.formulas.tree import Call, Expr, walk

ELEMENTARY = ("exp", "log", "ln", "log2", "log10", "sqrt", "abs", "sinh", "cosh", "tanh")

# Name: the fewest and the most arguments, and how a call is written.
_SIGNATURES: dict[str, tuple[int, int, str]] = {
    **{name: (1, 1, f"{name}(x)") for name in ELEMENTARY},
    **{name: (2, MAX_TOKENS, f"{name}(x, y, …)") for name in ("min", "max")},
    **{name: (len(e.parameters), len(e.parameters), e.signature) for name, e in CATALOGUE.items()},
}
BUILT_IN = frozenset(_SIGNATURES)


@cache
def closed_form(name: str) -> Expr | None:
    """A catalogue entry's formula as a tree over its parameters. Mind the entry's domain and `edges`."""
    formula = CATALOGUE[name].formula
    return None if formula is None else parse_formula(formula)


def check_calls(root: Expr, defined: Mapping[str, int] | None = None) -> None:
    """Refuse an unknown function or a wrong use of a known one.

    `defined` gives the user's functions, each with its number of arguments; they hide built-in ones.
    """
    defined = defined or {}
    for node in walk(root):
        if isinstance(node, Call):
            _check_call(node, defined)


def _check_call(call: Call, defined: Mapping[str, int]) -> None:
    name, count = call.function, len(call.arguments)
    if name in defined:
        if count != defined[name]:
            raise FormulaError(f"{name} is defined with {defined[name]} argument(s), not {count}", call.span)
        return
    if name not in _SIGNATURES:
        place = call.span and Span(call.span.start, min(call.span.end, call.span.start + len(name)))
        hint = (
            suggestion(name, [*defined, *_SIGNATURES, *FORMS])
            or " (for a product, write * before the bracket)"
        )
        raise FormulaError(f"unknown function {shorten(name)}{hint}", place)
    fewest, most, usage = _SIGNATURES[name]
    if not fewest <= count <= most:
        raise FormulaError(f"{name} does not take {count} argument(s): write {usage}", call.span)
