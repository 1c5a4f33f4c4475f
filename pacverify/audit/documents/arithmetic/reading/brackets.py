"""Which brackets of a formula pair up. One that does not must not hide the relations after it."""

from __future__ import annotations

from collections import Counter

from pacverify.formulas.latex.scanner import Lexeme

# Round and square brackets are one family, for the interval [0, 1).
_OPENS = {"OPEN": "bracket", "DEGREE": "bracket", "LBRACE": "brace", "BEGIN": "environment"}
_CLOSES = {"CLOSE": "bracket", "RBRACE": "brace", "END": "environment"}


def bracket_changes(tokens: list[Lexeme]) -> list[int]:
    """For each token: 1 if it opens a pair, -1 if it closes one, and else 0."""
    changes = [0] * len(tokens)
    opened: list[tuple[str, int]] = []
    counts: Counter[str] = Counter()
    for index, token in enumerate(tokens):
        family = _OPENS.get(token.type) or _CLOSES.get(token.type)
        if not family:
            continue
        family = "bar" if token.value == "abs" else family
        if token.type in _OPENS:
            following = tokens[index + 1].type if index + 1 < len(tokens) else ""
            if not (family == "bar" and following in ("SUBSCRIPT", "CARET")):  # as in F(x)|_0^1
                opened.append((family, index))
                counts[family] += 1
            continue
        while counts[family]:
            inner, start = opened.pop()
            counts[inner] -= 1
            if inner == family:
                changes[start], changes[index] = 1, -1
                break
    return changes
