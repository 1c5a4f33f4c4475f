"""LaTeX that parses, but probably not as its writer meant. A claim that holds any of it is refused."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from pacverify.core.errors import FormulaError, Span
from pacverify.formulas.doubts import DoubtError
from pacverify.formulas.latex.readings import Reading
from pacverify.formulas.latex.scanner import Lexeme
from pacverify.formulas.tree import Binary, Call, Expr, Name, Negate, Number, walk

_SPACES = frozenset({"ROW", "GAP", "CELL"})
_JOINS = frozenset({"SIGN", "TIMES", "RELATION", "COMMA", "STOP", "CARET", "QUANTIFIER", "LOGIC"})
_PROSE = re.compile(r"for|all|if|iff|and|or|when|whenever|where|with|since|as|on|so|then|otherwise", re.I)
_LOGARITHMS = frozenset({"log", "ln", "log2", "log10"})


def refuse_misreadings(text: str, tokens: list[Lexeme], sides: Sequence[Expr], reading: Reading) -> None:
    for error in _in_tokens(text, tokens, reading):
        raise error
    for side in sides:
        for node in walk(side):
            if cause := _in_node(text, node):
                raise FormulaError(cause, node.span)


def _in_tokens(text: str, tokens: list[Lexeme], reading: Reading) -> Iterator[FormulaError]:
    for token in tokens:
        span = Span(token.start, token.end)
        if token.type == "TEXT" and _PROSE.fullmatch(token.value) and token.value not in reading.names:
            yield FormulaError("words are not read in a claim; give a condition as an assumption", span)
        is_glued = (
            text[token.start - 1 : token.start].isdigit() and not text[token.end :].lstrip()[:1].isalpha()
        )
        if token.type == "PERCENT" and text[token.start] == "%" and not is_glued:
            yield FormulaError("a comment is not read in a claim; for percent, write \\%", span)
    spelt = {
        (token.value, "\\var" in text[token.start : token.end]) for token in tokens if token.type == "NAME"
    }
    for letter in sorted(name for name, is_variant in spelt if is_variant and (name, False) in spelt):
        yield DoubtError(
            f"\\{letter} and \\var{letter} would be one variable: use one spelling, or two letters"
        )
    kept = [(index, token) for index, token in enumerate(tokens) if token.type not in _SPACES]
    for (first, before), (second, after) in pairwise(kept):
        ends = before.type not in _JOINS and before.type not in ("BEGIN", "OPEN", "LBRACE", "FUNCTION")
        starts = after.type not in _JOINS and after.type not in ("END", "CLOSE", "RBRACE")
        if not reading.paper and second > first + 1 and ends and (starts or _is_signed_row(tokens, second)):
            cause = "a new row or a wide space parts two formulas; give one claim, or write \\cdot"
            yield FormulaError(cause, Span(before.end, after.end))


def _is_signed_row(tokens: list[Lexeme], index: int) -> bool:
    """Whether a row opens with a sign here and has a left side of its own, as in -y &= 1."""
    if (tokens[index - 1].type, tokens[index].type) != ("ROW", "SIGN"):
        return False
    row = takewhile(lambda token: token.type != "ROW", tokens[index:])
    return any(token.type == "RELATION" for token in row) and any(
        token.type == "RELATION" for token in tokens[:index]
    )


def _in_node(text: str, node: Expr) -> str:
    if node == Name("partial"):
        return "this derivative is not read; write \\frac{\\partial}{\\partial x} once for each variable"
    if isinstance(node, Binary) and node.operator == "/":
        last = node.left
        while isinstance(last, Negate) or (isinstance(last, Binary) and last.operator == "*"):
            last = last.right if isinstance(last, Binary) else last.operand
        factors = _loose_factors(text, last)
        is_slashed = last.span and text[last.span.end :].lstrip().startswith("/")
        if is_slashed and factors and isinstance(factors[0], Number):
            return "it is unclear whether the logarithm ends at the slash; add brackets"
    factors = _loose_factors(text, node)
    if factors[1:] and isinstance(factors[0], Binary) and factors[0].operator == "/":
        return "it is unclear whether the logarithm ends with the fraction; add brackets"
    return ""


def _loose_factors(text: str, node: Expr) -> list[Expr]:
    """The factors of a logarithm's argument, if that has no brackets."""
    if not (isinstance(node, Call) and node.function in _LOGARITHMS and node.span):
        return []
    argument = node.arguments[0]
    factors: list[Expr] = []
    if not argument.span or argument.span.end != node.span.end or text[argument.span.start] in "({[":
        return []
    while isinstance(argument, Binary) and argument.operator == "*":
        factors.insert(0, argument.right)
        argument = argument.left
    return [argument, *factors]
