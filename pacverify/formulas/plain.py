"""The plain formula language, read by a grammar and never run as code."""

from __future__ import annotations

import re
from collections.abc import Collection
from contextvars import ContextVar
from dataclasses import replace
from functools import cache
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args

from pacverify.core.errors import FormulaError, LimitError, Span, quoting, shorten
from pacverify.core.limits import MAX_DEPTH, MAX_NESTING, MAX_TOKENS, MAX_TOTAL_EXPONENT
from pacverify.core.printed import Printed
from pacverify.formulas.binders import FORMS, Mark, read_binder, without_marks
from pacverify.formulas.names import NAME_PATTERN, canonical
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
    depth,
)

_GRAMMAR = rf"""
chain: sum (RELATION sum)*
?sum: product | sum SIGN product -> binary
?product: signed | product TIMES signed -> binary
?signed: power | SIGN signed -> unary
?power: atom | atom POWER signed -> binary
?atom: NUMBER -> number
     | NAME -> name
     | INFINITY -> name
     | NAME OPEN argument ("," argument)* CLOSE -> call
     | OPEN sum CLOSE -> group
?argument: sum | SIDE -> side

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
%ignore /\s+/
"""
_SPELLINGS: dict[str, Any] = {
    **{"−": "-", "×": "*", "·": "*", "**": "^", "∞": "oo"},
    **{"==": "=", "≤": "<=", "≥": ">=", "≠": "!="},
}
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


@v_args(inline=True)
class _Builder(Transformer[Token, Chain]):
    def chain(self, *parts: Any) -> Chain:
        return Chain(parts[::2], tuple(map(_spelt, parts[1::2])), span=_span(parts[0], parts[-1]))

    def binary(self, left: Expr, operator: Token, right: Expr) -> Expr:
        return Binary(_spelt(operator), left, right, span=_span(left, right))

    def unary(self, sign: Token, operand: Expr) -> Expr:
        span = _span(sign, operand)
        return replace(operand, span=span) if sign == "+" else Negate(operand, span=span)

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
        if function in FORMS and function not in _DEFINED.get() and "'" not in name:
            return read_binder(function, rest[:-1], span)
        return Call(function, without_marks(rest[:-1]), name.count("'"), span=span)

    def group(self, opening: Token, inner: Expr, closing: Token) -> Expr:
        return replace(inner, span=_span(opening, closing))

    def side(self, token: Token) -> Mark:
        return Mark(token[1:-1], _span(token, token))


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="chain", parser="lalr", lexer="basic", transformer=_Builder())


def parse_chain(text: str, functions: Collection[str] = ()) -> Chain:
    """Read formulas joined by relations, such as `0 < r <= 1`. Function names are not checked here.

    `functions` are the user's own, which hide binders of the same name.
    """
    with quoting(text):
        _check_size(text)
        _DEFINED.set(functions)
        try:
            chain: Any = _parser().parse(text)
        except UnexpectedCharacters as error:
            raise _stray_character(text, error.pos_in_stream or 0) from None
        except UnexpectedToken as error:
            raise _stray_token(text, error) from None
        assert isinstance(chain, Chain)
        if len(text) > MAX_DEPTH and max(map(depth, chain.sides)) > MAX_DEPTH:
            raise LimitError(f"the formula is more than {MAX_DEPTH:,} operations deep")
    return chain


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
        if word[0] == "(":
            opened.append(place)
            if len(opened) > MAX_NESTING:
                raise LimitError(f"brackets may be nested at most {MAX_NESTING} deep", place)
        elif word[0] == ")":
            if not opened:
                raise FormulaError("this bracket closes nothing", place)
            opened.pop()
    if opened:
        raise FormulaError("this bracket is never closed", opened[-1])


def _stray_character(text: str, start: int) -> FormulaError:
    if text[start] == "\\":
        return FormulaError("LaTeX is read only in claims and documents", Span(start, start + 1))
    hint = "; use round brackets" if text[start] in "[]{}" else ""
    return FormulaError(f"{text[start]!r} is not part of the formula language{hint}", Span(start, start + 1))


def _stray_token(text: str, error: UnexpectedToken) -> FormulaError:
    token = error.token
    if token.type == "$END":
        end = len(text.rstrip())
        return (
            FormulaError("the formula ends too early", Span(end, end + 1))
            if end
            else FormulaError("the formula is empty")
        )
    if token.type in ("NUMBER", "NAME", "OPEN"):
        hint = ": an operator is missing before it (write a product with *)"
    elif token == ",":
        hint = ": commas only separate a function's arguments (write decimals with a point)"
    else:
        hint = ""
    return FormulaError(f"unexpected {shorten(str(token))!r}{hint}", _span(token, token))
