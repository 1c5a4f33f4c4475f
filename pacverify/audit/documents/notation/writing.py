"""Symbols written out again, in one spelling: the LaTeX that the parser reads and that a report typesets."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from pacverify.audit.documents.notation.tokens import Symbol, without_layout

RELATIONS = {
    "=": "=",
    "!=": r"\ne",
    "<": "<",
    ">": ">",
    "<=": r"\le",
    ">=": r"\ge",
    "in": r"\in",
    "sim": r"\sim",
}
_BRACKETS = {
    "(": "( )",
    "[": "[ ]",
    "(]": "( ]",
    "[)": "[ )",
    "{": r"\{ \}",
    "abs": r"\lvert \rvert",
    "norm": r"\lVert \rVert",
    "ceil": r"\lceil \rceil",
    "floor": r"\lfloor \rfloor",
    "angle": r"\langle \rangle",
    "double": r"\llbracket \rrbracket",
}
_SPELLINGS = {
    "operator": {
        "E": r"\mathbb{E}",
        "indicator": r"\mathbb{1}",
        **{word: rf"\operatorname{{{word}}}" for word in ("KL", "kl", "Var", "argmin", "argmax")},
    },
    "sign": {"*": r"\cdot", "‖": r"\|", "|": r"\mid", "…": r"\dots", "'": r"\prime"},
    "relation": {
        "<=": r"\le",
        ">=": r"\ge",
        "!=": r"\ne",
        "~": r"\approx",
        "down": r"\downarrow",
        "up": r"\uparrow",
    },
    "logic": {
        "for all": r"\forall",
        "there exists": r"\exists",
        "and": r"\land",
        "or": r"\lor",
        "if": r"\Leftarrow",
    },
    "built": {"/": r"\frac", "binom": r"\binom", "overset": r"\overset", "underset": r"\underset"},
}


def as_latex(tokens: Sequence[Symbol]) -> str:
    return " ".join(map(_token, without_layout(tokens)))


def _token(token: Symbol) -> str:
    rows = [replace(one, value=",") if one.is_sign("\\\\") else one for one in token.below]  # of a \substack
    below = f"_{{{as_latex(rows)}}}" if rows else ""
    is_star = len(token.above) == 1 and token.above[0].is_sign("*")
    above = "^{*}" if is_star else f"^{{{as_latex(token.above)}}}" if token.above else ""
    return _base(token) + "'" * token.primes + below + above


def _base(token: Symbol) -> str:
    kind, value = token.kind, token.value
    if kind in ("group", "open", "close"):
        opener, closer = _BRACKETS[value].split()
        return (
            f"{opener} {as_latex(token.inside)} {closer}"
            if token.parts
            else opener
            if kind == "open"
            else closer
        )
    if kind == "words":
        return f"\\text{{{value}}}"
    if kind == "built":
        return _built(token)
    spelling = _SPELLINGS.get(kind, {}).get(value)
    return spelling or (
        f"\\{value}" if kind in ("operator", "relation", "logic") and value[0].isalpha() else value or "{}"
    )


def _built(token: Symbol) -> str:
    value, parts = token.value, [as_latex(part) for part in token.parts]
    if value == "sqrt":
        return f"\\sqrt{f'[{parts[1]}]' if parts[1:] else ''}{{{parts[0]}}}"
    if value in _SPELLINGS["built"] or value.startswith("\\"):
        return _SPELLINGS["built"].get(value, value) + "".join(f"{{{part}}}" for part in parts)
    cells = " ".join(one.value if one.is_sign("&", "\\\\") else as_latex([one]) for one in token.inside)
    name = "matrix" if value == "array" else value
    return f"\\begin{{{name}}} {cells} \\end{{{name}}}"
