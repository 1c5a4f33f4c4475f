"""What the registry says of one call: whether it is well formed, where it is defined, and what it equals."""

from collections.abc import Callable, Mapping
from functools import cache, reduce

from pacverify.core.errors import FormulaError, Span, shorten, suggestion
from pacverify.formulas.binders import FORMS
from pacverify.formulas.functions import FUNCTIONS, Function, Parameter
from pacverify.formulas.plain import parse_chain, parse_formula
from pacverify.formulas.random_terms import ABOUT_LAWS
from pacverify.formulas.tree import Call, Expr, Link, Unknown, fold, substitute, walk, with_children

_parsed = cache(parse_formula)


def check_calls(root: Expr, defined: Mapping[str, int] | None = None) -> None:
    """Refuse an unknown function or a wrong use of a known one.

    `defined` gives the user's functions, each with its number of arguments; they hide built-in ones.
    """
    for node in walk(root):
        if isinstance(node, Call):
            _check_call(node, defined or {})
        elif isinstance(node, Unknown):
            raise FormulaError(
                f"{shorten(node.name)}[…] has no value: indexed names are read only in claims", node.span
            )


def _check_call(call: Call, defined: Mapping[str, int]) -> None:
    name, count = call.function, len(call.arguments)
    if name in defined:
        if count != defined[name]:
            raise FormulaError(f"{name} is defined with {defined[name]} argument(s), not {count}", call.span)
        return
    if name not in FUNCTIONS and name in (*ABOUT_LAWS, "tuple"):
        raise FormulaError("expectations, probabilities and events are read only in claims", call.span)
    if name not in FUNCTIONS:
        place = call.span and Span(call.span.start, min(call.span.end, call.span.start + len(name)))
        hint = (
            suggestion(name, [*defined, *FUNCTIONS, *FORMS]) or " (for a product, write * before the bracket)"
        )
        raise FormulaError(f"unknown function {shorten(name)}{hint}", place)
    function = FUNCTIONS[name]
    if count < len(function.parameters) or (count > len(function.parameters) and not function.variadic):
        raise FormulaError(f"{name} does not take {count} argument(s): write {function.signature}", call.span)


def closed_form(name: str) -> Expr | None:
    """A function's formula as a tree over its parameters. Mind its domain and its `edges`."""
    formula = FUNCTIONS[name].formula
    return None if formula is None else _parsed(formula)


def _arguments(call: Call) -> dict[str, Expr]:
    return dict(zip(FUNCTIONS[call.function].names, call.arguments, strict=True))


def written_out(call: Call) -> Expr | None:
    """The closed form at the call's arguments. It equals the call where both are defined.

    >>> from pacverify.formulas.unparse import unparse
    >>> unparse(written_out(parse_formula("factorial(2*n)")))
    'gamma(2*n + 1)'
    """
    body = closed_form(call.function)
    return body and substitute(body, _arguments(call))


def inline(root: Expr, chosen: Callable[[str], bool]) -> Expr:
    """With the calls of the chosen functions written out. That forgets their `requirements`."""

    def combine(node: Expr, parts: list[Expr]) -> Expr:
        node = with_children(node, parts)
        body = written_out(node) if isinstance(node, Call) and chosen(node.function) else None
        return body or node

    return fold(root, combine)


def partials(call: Call) -> tuple[Expr, ...]:
    """The derivative by each argument, or none if the entry gives none. Pair up a variadic call first."""
    rules = FUNCTIONS[call.function].partials
    return tuple(substitute(_parsed(rule), {**_arguments(call), "f": call}) for rule in rules)


def paired(call: Call) -> Call:
    """min(a, b, c) as min(min(a, b), c). Any other call is returned as it is."""
    if not FUNCTIONS[call.function].variadic:
        return call
    first = reduce(lambda a, b: Call(call.function, (a, b), span=call.span), call.arguments[:-1])
    return Call(call.function, (first, call.arguments[-1]), span=call.span)


@cache
def conditions(function: Function) -> tuple[Link, ...]:
    """The entry's conditions over its parameters, in order."""
    return tuple(link for text in function.conditions for link in parse_chain(text).links())


def requirements(call: Call) -> list[Link]:
    """Given that its arguments are defined, a call is defined just where all of these hold.

    >>> from pacverify.formulas.unparse import unparse
    >>> [f"{unparse(a)} {sign} {unparse(b)}" for a, sign, b in requirements(parse_formula("xi(m)"))]
    ['m >= 1', 'm < oo', 'floor(m) = m']
    """
    function = FUNCTIONS[call.function]
    links = [*(link for each in function.parameters for link in _within(each)), *conditions(function)]
    return [link.map(lambda side: substitute(side, _arguments(call))) for link in links]


def finiteness(call: Call) -> list[Link]:
    """Where all of these hold, a call that is defined and has finite arguments is finite."""
    links = (link for text in FUNCTIONS[call.function].finite_if for link in parse_chain(text).links())
    return [link.map(lambda side: substitute(side, _arguments(call))) for link in links]


@cache
def _within(parameter: Parameter) -> list[Link]:
    name, domain = parameter.name, parameter.domain
    low, high = (str(end).replace("inf", "oo") for end in (domain.low, domain.high))
    texts = [f"{name} >{'=' * domain.low_closed} {low}", f"{name} <{'=' * domain.high_closed} {high}"]
    texts += [f"floor({name}) = {name}"] * domain.whole
    return [parse_chain(text).links()[0] for text in texts if not text.endswith(("= oo", "= -oo"))]
