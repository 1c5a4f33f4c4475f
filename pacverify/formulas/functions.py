"""The functions of the formula language, and the check that a formula calls them rightly."""

from collections.abc import Mapping
from functools import cache

from pacverify.core.errors import FormulaError, Span, shorten, suggestion
from pacverify.core.limits import MAX_TOKENS
from pacverify.formulas.catalogue import CATALOGUE
from pacverify.formulas.plain import parse_formula
from pacverify.formulas.tree import Call, Expr, Name, Side, children, walk

ELEMENTARY = ("exp", "log", "ln", "log2", "log10", "sqrt", "abs", "sinh", "cosh", "tanh")
CALCULUS = ("diff", "limit")

# Name: the fewest and the most arguments, and how a call is written.
_SIGNATURES: dict[str, tuple[int, int, str]] = {
    **{name: (1, 1, f"{name}(x)") for name in ELEMENTARY},
    **{name: (2, MAX_TOKENS, f"{name}(x, y, …)") for name in ("min", "max")},
    "diff": (2, 3, "diff(f, x) or diff(f, x, order)"),
    "limit": (3, 4, 'limit(f, x, a) or limit(f, x, a, "+")'),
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
        one_sided = isinstance(node, Call) and node.function == "limit" and "limit" not in defined
        for position, part in enumerate(children(node)):
            if isinstance(part, Side) != (one_sided and position == 3):
                raise FormulaError('a side, "+" or "-", is the fourth argument of limit', part.span)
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
        hint = suggestion(name, [*defined, *_SIGNATURES]) or " (for a product, write * before the bracket)"
        raise FormulaError(f"unknown function {shorten(name)}{hint}", place)
    fewest, most, usage = _SIGNATURES[name]
    if not fewest <= count <= most:
        raise FormulaError(f"{name} does not take {count} argument(s): write {usage}", call.span)
    if name in CALCULUS and not isinstance(call.arguments[1], Name):
        raise FormulaError(f"the second argument of {name} must be a variable", call.arguments[1].span)
