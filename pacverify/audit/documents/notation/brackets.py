"""Pair a row of tokens' brackets, and then its bars."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from pacverify.audit.documents.notation.tokens import Symbol, Symbols

MAX_BRACKETS = 40  # inside one another
_HALF_OPEN = {("(", "["): "(]", ("[", "("): "[)"}
_BARS = {"|": "abs", "‖": "norm"}


class TooDeep(Exception):
    pass


def paired(tokens: Sequence[Symbol]) -> Symbols:
    """A bracket without a partner stays as it is."""
    levels: list[list[Symbol]] = [[]]
    for token in tokens:
        if token.kind == "close" and token.value != "abs" and levels[2:] and levels[-1][0].value == "abs":
            bar, *after = levels.pop()  # \left| with \right. is the bar of E[X | Y]
            levels[-1] += [replace(bar, kind="sign", value="|"), *after]
        if token.kind == "open":
            levels.append([token])
            if len(levels) > MAX_BRACKETS:
                raise TooDeep
        elif token.kind == "close" and levels[1:] and (kind := _kind(levels[-1][0], token)):
            opener, *inside = levels.pop()
            levels[-1].append(_group(kind, opener, _with_bars(inside), token))
        else:
            levels[-1].append(token)
    return _with_bars([token for level in levels for token in level])


def _kind(opener: Symbol, closer: Symbol) -> str | None:
    return opener.value if opener.value == closer.value else _HALF_OPEN.get((opener.value, closer.value))


def _group(kind: str, opener: Symbol, inside: Sequence[Symbol], closer: Symbol) -> Symbol:
    return replace(closer, kind="group", value=kind, start=opener.start, parts=(tuple(inside),))


def _with_bars(tokens: list[Symbol]) -> Symbols:
    """A bar that pairs with none is that of P(A | B)."""
    places = [index for index, token in enumerate(tokens) if token.is_sign("|")]
    if places and places[1::2] == [index + 1 for index in places[::2]]:
        for index in reversed(places[::2]):
            tokens[index : index + 2] = [replace(tokens[index + 1], value="‖", start=tokens[index].start)]
    left = {bar: sum(token.is_sign(bar) for token in tokens) for bar in _BARS}
    if not any(left.values()):
        return tuple(tokens)
    levels: list[list[Symbol]] = [[]]
    for token in tokens:
        if not token.is_sign(*_BARS):
            levels[-1].append(token)
            continue
        left[token.value] -= 1
        last = next((earlier for earlier in reversed(levels[-1]) if not earlier.is_layout), None)
        follows_operand = last is not None and last.ends_operand
        if follows_operand and levels[1:] and levels[-1][0].value == token.value:
            opener, *inside = levels.pop()
            levels[-1].append(_group(_BARS[token.value], opener, inside, token))
        elif left[token.value] and (not follows_operand or left[token.value] % 2):
            levels.append([token])
            if len(levels) > MAX_BRACKETS:
                raise TooDeep
        else:
            levels[-1].append(token)
    return tuple(token for level in levels for token in level)
