"""Runs of tokens: their brackets, their top level, and the marks that only spacing or macros leave."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from pacverify.core.errors import Span
from pacverify.formulas.latex.scanner import CLOSING, ENDS_OPERAND, OPENING, Lexeme

Tokens = Sequence[Lexeme]

_OPERANDS = frozenset({"NUMBER", "TEXT", "SIDE", "UNKNOWN", "SUBSCRIPT", "PRIME"})


def span_of_tokens(tokens: Tokens) -> Span:
    return Span(tokens[0].start, max(token.end for token in tokens[-3:]))


def group_end(tokens: Tokens, start: int) -> int:
    """The index after the token at `start`, and after its group if it opens one."""
    level = 0
    for index in range(start, len(tokens)):
        level += (tokens[index].type in OPENING) - (tokens[index].type in CLOSING)
        if level <= 0:
            return index + 1
    return len(tokens)


def top_level(tokens: Tokens, start: int = 0) -> Iterator[int]:
    """The indices of the tokens that stand in no group, and of those that open one."""
    while start < len(tokens):
        yield start
        start = group_end(tokens, start)


def find(tokens: Tokens, *types: str) -> int | None:
    return next((index for index in top_level(tokens) if tokens[index].type in types), None)


def split(tokens: Tokens, is_cut: Callable[[Lexeme], bool]) -> list[Tokens]:
    cuts = [-1, *(index for index in top_level(tokens) if is_cut(tokens[index])), len(tokens)]
    return [tokens[cuts[k] + 1 : cuts[k + 1]] for k in range(len(cuts) - 1)]


def is_comma(token: Lexeme) -> bool:
    return token.type == "COMMA" and token.value == ","


def is_group(tokens: Tokens) -> bool:
    return len(tokens) > 1 and tokens[0].type in OPENING and group_end(tokens, 0) == len(tokens)


def unbraced(tokens: Tokens) -> Tokens:
    while is_group(tokens) and tokens[0].type == "LBRACE":
        tokens = tokens[1:-1]
    return tokens


def tidied(tokens: Tokens) -> list[Lexeme]:
    """With each accent fused to its letter, and no braces around a lone sign, as in {-} or {\\sum_i}."""
    kept: list[Lexeme] = []
    for token in tokens:
        kept.append(token)
        size = 3 + (len(kept) > 3 and kept[-2].type == "SUBSCRIPT" and kept[-3].type != "LBRACE")
        if token.type == "RBRACE" and len(kept) >= size and kept[-size].type == "LBRACE":
            first, before = kept[1 - size], kept[-size - 1].type if len(kept) > size else ""
            is_operator = first.type == "OPERATOR" or first.value in ("E_bb", "P_bb")
            if size == 3 and first.type not in _OPERANDS and (first.type == "NAME" or before != "CARET"):
                kept[-3:] = [first._replace(start=kept[-3].start, end=token.end)]
            elif is_operator:
                kept[-size:] = kept[1 - size : -1]
        while len(kept) > 1 and (kept[-2].type, kept[-1].type) == ("ACCENT", "NAME"):
            kept[-2:] = [Lexeme("NAME", f"{kept[-1].value}_{kept[-2].value}", kept[-2].start, kept[-1].end)]
    return kept


def paired_bars(tokens: list[Lexeme]) -> list[Lexeme]:
    """Each bar as opening, closing or separating. It separates if no later one could close it."""
    result: list[Lexeme] = []
    opened: list[str] = []
    for index, token in enumerate(tokens):
        parts = [token]
        if token[:2] == ("BAR", "double") and opened[-1:] == ["abs"] and result[-1].type in ENDS_OPERAND:
            parts = [token._replace(value="abs")] * 2  # |a - |b||
        elif token[:2] == ("BAR", "double"):
            parts = [token._replace(value="norm")]
        for part in parts:
            if part.type == "BAR":
                follows = bool(result) and result[-1].type in (*ENDS_OPERAND, "TEXT")
                if follows and opened[-1:] == [part.value]:
                    part = part._replace(type="CLOSE")
                else:
                    separates = follows and opened and _later_bars(tokens, index) % 2 == 0
                    part = part._replace(type="COMMA" if separates else "OPEN")
            elif part.type == "STOP" and part.value == ";" and opened:
                part = part._replace(type="COMMA")
            if part.type in OPENING:
                opened.append(part.value)
            elif part.type in CLOSING and opened:
                opened.pop()
            result.append(part)
    return result


def _later_bars(tokens: Tokens, index: int) -> int:
    count = 0
    for later in top_level(tokens, index + 1):
        if tokens[later].type in CLOSING:
            break
        count += tokens[later].type == "BAR" and tokens[later].value == tokens[index].value
    return count
