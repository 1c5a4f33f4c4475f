"""The plain formula language, read by a grammar and never run as code."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from contextvars import ContextVar
from dataclasses import replace
from functools import cache
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args

from pacverify.core.errors import FormulaError, LimitError, Span, quoting, shorten
from pacverify.core.limits import MAX_DEPTH, MAX_NESTING, MAX_TOKENS, MAX_TOTAL_EXPONENT
from pacverify.core.printed import Printed
from pacverify.formulas.binders import FORMS, OF_CHANCE, Mark, read_binder, read_chance, without_marks
from pacverify.formulas.events import from_chain
from pacverify.formulas.functions import FUNCTIONS
from pacverify.formulas.names import GREEK, NAME_PATTERN, canonical
from pacverify.formulas.random_terms import is_event
from pacverify.formulas.tree import (
    Binary,
    Call,
    Chain,
    Constant,
    Expr,
    Name,
    Negate,
    Node,
    Number,
    Unknown,
    depth,
)

_GRAMMAR = rf"""
clauses: event ("," event)*
?event: conjunction | event OR conjunction -> logic
?conjunction: condition | conjunction AND condition -> logic
?condition: chain -> compared
     | sum IN within -> member
     | sum TILDE sum -> member
?within: sum | LEFT event "," event (CLOSE | RIGHT) -> interval | OPEN event "," event RIGHT -> interval
chain: sum (RELATION sum)*
?sum: product | sum SIGN product -> binary
?product: signed | product TIMES signed -> binary
?signed: power | SIGN signed -> unary
?power: atom | atom POWER signed -> binary
?atom: NUMBER -> number
     | NAME -> name
     | INFINITY -> name
     | NAME OPEN argument ("," argument)* CLOSE -> call
     | NAME LEFT clauses RIGHT (OPEN clauses CLOSE)? -> squared
     | OPEN event ("," event)* CLOSE -> group
?argument: event | SIDE -> side

RELATION: /<=|>=|==|!=|[=<>≤≥≠]/
SIGN: /[-+−]/
POWER.2: /\^|\*\*/
TIMES: /[*\/×·]/
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?/
NAME: /{NAME_PATTERN}'*/
INFINITY: "∞"
SIDE: /"([-+]|[(\[][)\]])"|'([-+]|[(\[][)\]])'/
OPEN: "("
CLOSE: ")"
LEFT: "["
RIGHT: "]"
TILDE: "~"
IN: /in\b|∈/
AND: /and\b/
OR: /or\b/
%ignore /\s+/
"""
_SPELLINGS: dict[str, Any] = {
    **{"−": "-", "×": "*", "·": "*", "**": "^", "∞": "oo"},
    **{"==": "=", "≤": "<=", "≥": ">=", "≠": "!="},
}
_COMMA_HINT = ": commas only separate a function's arguments (write decimals with a point)"
_EXPONENT = re.compile(r"[0-9.][eE][-+]?0*([1-9][0-9]{3,6})(?![0-9])")
_WORD = re.compile(r"""[\w.]+|["'][(\[][)\]]["']|\S""")
# One parser serves every formula, so the user's functions reach its callbacks through this.
_DEFINED: ContextVar[Collection[str]] = ContextVar("defined")


def _span(first: Token | Node, last: Token | Node) -> Span:
    start = first.start_pos if isinstance(first, Token) else first.span and first.span.start
    end = last.end_pos if isinstance(last, Token) else last.span and last.span.end
    return Span(start or 0, end or 0)


def _spelt(token: Token) -> Any:
    return _SPELLINGS.get(token, str(token))


def _operand(node: Expr) -> Expr:
    if isinstance(node, Call) and node.function == "tuple":
        first, second = (_span(part, part) for part in node.arguments[:2])
        raise FormulaError(
            f"unexpected ','{_COMMA_HINT}", Span(first.end, max(first.end + 1, second.start - 1))
        )
    if is_event(node):
        raise FormulaError("a condition is not a number: write Ind[…] for its indicator", node.span)
    return node


@v_args(inline=True)
class _Builder(Transformer[Token, Chain]):
    def chain(self, *parts: Any) -> Chain:
        sides = tuple(map(_operand, parts[::2])) if parts[1:] else parts
        return Chain(sides, tuple(map(_spelt, parts[1::2])), span=_span(parts[0], parts[-1]))

    def binary(self, left: Expr, operator: Token, right: Expr) -> Expr:
        return Binary(_spelt(operator), _operand(left), _operand(right), span=_span(left, right))

    def unary(self, sign: Token, operand: Expr) -> Expr:
        span = _span(sign, operand)
        return replace(operand, span=span) if sign == "+" else Negate(_operand(operand), span=span)

    def number(self, token: Token) -> Expr:
        span = _span(token, token)
        try:
            printed = Printed.read(str(token))
        except LimitError as error:
            raise LimitError(error.cause, span) from None
        return Number(printed.value, printed, span=span)

    def name(self, token: Token) -> Expr:
        name: Any = canonical(_spelt(token))
        kind = Constant if name in ("pi", "e", "oo") else Name
        return kind(name, span=_span(token, token))

    def call(self, name: Token, _: Token, *rest: Any) -> Expr:
        function = canonical(str(name).rstrip("'"))
        span = _span(name, rest[-1])
        if function not in _DEFINED.get() and "'" not in name:
            if function in FORMS:
                return read_binder(function, rest[:-1], span)
            if function in OF_CHANCE:
                return read_chance(function, without_marks(rest[:-1]), span)
            if name == "γ":
                raise FormulaError("γ is no function: write gamma(x) for Γ, or * before the bracket", span)
        return Call(function, without_marks(rest[:-1]), name.count("'"), span=span)

    def squared(self, name: Token, _: Token, inner: tuple[Expr, ...], *rest: Any) -> Expr:
        function, span = canonical(name), _span(name, rest[-1])
        if function in OF_CHANCE and not rest[1:]:
            return read_chance(function, inner, span)
        if function in FUNCTIONS and function not in GREEK.values():
            raise FormulaError("use round brackets for a function's arguments", span)
        return Unknown(function, inner + (rest[2] if rest[1:] else ()), len(inner), span=span)

    def group(self, opening: Token, *rest: Any) -> Expr:
        span = _span(opening, rest[-1])
        return Call("tuple", rest[:-1], span=span) if rest[2:] else replace(rest[0], span=span)

    def clauses(self, *parts: Expr) -> tuple[Expr, ...]:
        return parts

    def compared(self, chain: Chain) -> Expr:
        return from_chain(chain)

    def logic(self, left: Expr, word: Token, right: Expr) -> Expr:
        return Call(str(word), (left, right), span=_span(left, right))

    def member(self, left: Expr, sign: Token, right: Expr) -> Expr:
        if (
            sign != "~"
            and isinstance(right, Call)
            and right.function == "tuple"
            and len(right.arguments) == 2
        ):
            right = replace(right, function="()")
        return Call("~" if sign == "~" else "in", (left, right), span=_span(left, right))

    def interval(self, opening: Token, low: Expr, high: Expr, closing: Token) -> Expr:
        return Call(opening + closing, (low, high), span=_span(opening, closing))

    def side(self, token: Token) -> Mark:
        return Mark(token[1:-1], _span(token, token))


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start=["chain", "clauses"], parser="lalr", transformer=_Builder())


def parse_chain(text: str, functions: Collection[str] = ()) -> Chain:
    """Read formulas joined by relations, such as `0 < r <= 1`. Function names are not checked here.

    `functions` are the user's own, which hide binders of the same name.
    """
    chain = _parse(text, "chain", functions)
    assert isinstance(chain, Chain)
    with quoting(text):
        _check_depth(text, map(_operand, chain.sides))
    return chain


def parse_clauses(text: str, functions: Collection[str] = ()) -> list[Expr]:
    """Read an assumption: conditions, parted by commas, in the form of `formulas.events`."""
    clauses = list(_parse(text, "clauses", functions))
    _check_depth(text, clauses)
    return clauses


def _parse(text: str, start: str, functions: Collection[str]) -> Any:
    with quoting(text):
        _check_size(text)
        _DEFINED.set(functions)
        try:
            return _parser().parse(text, start)
        except UnexpectedCharacters as error:
            raise _stray_character(text, error.pos_in_stream or 0) from None
        except UnexpectedToken as error:
            raise _stray_token(text, error) from None


def _check_depth(text: str, formulas: Iterable[Expr]) -> None:
    if any(len(text) > MAX_DEPTH and depth(formula) > MAX_DEPTH for formula in formulas):
        raise LimitError(f"the formula is more than {MAX_DEPTH:,} operations deep")


def parse_formula(text: str) -> Expr:
    """Read one formula. Function names are not checked here: see `functions.check_calls`.

    >>> parse_formula("-λ^2")
    Negate(operand=Binary(operator='^', left=Name(name='lambda'), right=Number(value=Fraction(2, 1))))
    """
    chain = parse_chain(text)
    if chain.relations:
        between = Span(_span(chain, chain.sides[0]).end, _span(chain.sides[1], chain).start)
        raise FormulaError("expected a formula, but this is a claim with two sides", between, text)
    return chain.sides[0]


def _check_size(text: str) -> None:
    # Each exponent costs its size in memory and time, so they are counted before any number is built.
    if sum(map(int, _EXPONENT.findall(text))) > MAX_TOTAL_EXPONENT:
        raise LimitError(f"the exponents in one formula may add up to at most {MAX_TOTAL_EXPONENT:,}")
    opened: list[Span] = []
    for count, word in enumerate(_WORD.finditer(text)):
        place = Span(*word.span())
        if count >= MAX_TOKENS:
            raise LimitError(f"a formula may have at most {MAX_TOKENS:,} numbers, names and signs", place)
        if word[0] in ("(", "["):
            opened.append(place)
            if len(opened) > MAX_NESTING:
                raise LimitError(f"brackets may be nested at most {MAX_NESTING} deep", place)
        elif word[0] in (")", "]"):
            if not opened:
                raise FormulaError("this bracket closes nothing", place)
            opened.pop()
    if opened:
        raise FormulaError("this bracket is never closed", opened[-1])


def _stray_character(text: str, start: int) -> FormulaError:
    if text[start] == "\\":
        return FormulaError("LaTeX is read only in claims and documents", Span(start, start + 1))
    hint = "; use round brackets" if text[start] in "{}" else ""
    return FormulaError(f"{text[start]!r} is not part of the formula language{hint}", Span(start, start + 1))


def early_end(text: str) -> FormulaError:
    if end := len(text.rstrip()):
        return FormulaError("the formula ends too early", Span(end, end + 1))
    return FormulaError("the formula is empty")


def _stray_token(text: str, error: UnexpectedToken) -> FormulaError:
    token = error.token
    if token.type == "$END":
        return early_end(text)
    if token.type in ("NUMBER", "NAME", "OPEN"):
        hint = ": an operator is missing before it (write a product with *)"
    elif token == ",":
        hint = _COMMA_HINT
    elif token.type in ("LEFT", "RIGHT"):
        hint = ": use round brackets"
    else:
        hint = ""
    return FormulaError(f"unexpected {shorten(str(token))!r}{hint}", _span(token, token))
