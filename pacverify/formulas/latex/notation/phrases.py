"""Each operator with what it governs, made into one token for the grammar.

A VALUE token holds a finished formula. A HEAD token holds an operator that waits for its body, since how far
that reaches is for `terms` to settle.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from pacverify.core.errors import FormulaError, Span
from pacverify.formulas.latex.notation.binding import Built
from pacverify.formulas.latex.notation.chance import Chance
from pacverify.formulas.latex.notation.conditions import holds_event, is_written_out
from pacverify.formulas.latex.notation.integrals import Integrals
from pacverify.formulas.latex.notation.tokens import (
    Tokens,
    find,
    group_end,
    is_comma,
    is_group,
    span_of_tokens,
    split,
    top_level,
)
from pacverify.formulas.latex.readings import Reading, Subscripted
from pacverify.formulas.latex.scanner import Lexeme
from pacverify.formulas.latex.terms import Head
from pacverify.formulas.tree import Chain, Expr

_NAMED = {
    **dict.fromkeys(("E_bb", "E_bf", "E"), "E"),
    **dict.fromkeys(("P_bb", "P_bf", "P", "Pr", "Prob"), "Pr"),
    **dict.fromkeys(("one_bb", "I_bb", "I_bf", "I", "1", "chi"), "indicator"),
    **dict.fromkeys(("Var", "var", "V_bb"), "Var"),
    **dict.fromkeys(("Cov", "cov"), "Cov"),
    **dict.fromkeys(("sd", "SD", "std"), "sd"),
    **dict.fromkeys(("KL", "D", "D_bb", "K_cal"), "KL"),
}
_READERS = {"E": "_mean", "Var": "_mean", "Cov": "_covariance", "Pr": "_of_event", "indicator": "_of_event"}
_READERS |= {"KL": "_divergence", "integral": "_integral", "sd": "_deviation"}
_OPTIMA = {"max": "maximum", "min": "minimum"}
_UNREAD = re.compile(r"(arg|ess) ?(min|max|sup|inf)?|lim ?(inf|sup)", re.IGNORECASE)


class Phrases(Chance, Integrals):
    def __init__(self, text: str, reading: Reading, grammar: Callable[[Tokens], Chain]) -> None:
        super().__init__(text, reading)
        self._grammar = grammar

    def chain(self, tokens: Tokens) -> Chain:
        try:
            return self._grammar(self._built(tokens))
        except FormulaError:
            if not self.reading.paper or (mended := self._mended(tokens)) == list(tokens):
                raise
        return self._grammar(self._built(mended))

    def _mended(self, tokens: Tokens) -> list[Lexeme]:
        """In a paper, whatever stands in brackets and is not understood is some function of its names."""
        result: list[Lexeme] = []
        for index in top_level(tokens):
            group, before = tokens[index : group_end(tokens, index)], result[-1].type if result else ""
            is_operand = before in ("OPERATOR", "UNDERSCORE") or (
                before in ("NAME", "NUMBER") and result[-1].value in _NAMED and holds_event(group)
            )
            if len(group) > 2 and is_group(group) and not is_operand and not self._is_read(group, before):
                group = [
                    group[0],
                    Lexeme("VALUE", self.opaque(group[1:-1]), *span_of_tokens(group[1:-1])),
                    group[-1],
                ]
            result += group
        return result

    def _is_read(self, group: Tokens, before: str) -> bool:
        is_call = before in ("NAME", "TEXT", "FUNCTION", "SUBSCRIPT", "PRIME", "RBRACE")
        try:
            for part in split(group[1:-1], lambda token: is_call and token.type == "COMMA"):
                self.formula(part)
        except FormulaError:
            return False
        return True

    def _built(self, tokens: Tokens) -> list[Lexeme]:
        result: list[Lexeme] = []
        index = 0
        while index < len(tokens):
            token = tokens[index]
            if built := self._phrase(tokens, index, result):
                value, end = built
                span = span_of_tokens(tokens[index:end])
                kind = "HEAD" if isinstance(value, Head) else "VALUE"
                token, index = Lexeme(kind, replace(value, span=span), *span), end - 1
            elif token.type == "SUBSCRIPT" and is_written_out(self.text, token):
                token = token._replace(value=Subscripted(token.value, self._indices(token)))
            elif token.type == "SIDE" and result and not _in_limit(result):
                token = token._replace(type="PART")
            result.append(token)
            index += 1
        return result

    def _indices(self, subscript: Lexeme) -> tuple[Expr, ...]:
        """No indices where the subscript is a label. x_{ij} has two."""
        tokens = self.inside(subscript)
        if not tokens or any(token.type == "TEXT" for token in tokens):
            return ()
        letters = [[token] for token in tokens if token.type == "NAME"]
        if len(letters) == len(tokens) > 2:
            return ()
        try:
            return tuple(
                map(self.formula, letters if len(letters) == len(tokens) else split(tokens, is_comma))
            )
        except FormulaError:
            return (self.opaque(tokens),) if find(tokens, "NAME") is not None else ()

    def _phrase(self, tokens: Tokens, index: int, before: Tokens) -> Built | None:
        token = tokens[index]
        if token.type == "OPEN":
            return self._bracketed_event(tokens, index, before)
        is_own = (
            token.type == "VALUE"
            or token.value in self.reading.functions
            or token.value in self.reading.factors
        )
        if token.value == "unread" or (token.type in ("TEXT", "NAME") and _UNREAD.fullmatch(token.value)):
            return self._unread(tokens, index)
        if token.type == "FUNCTION" and self.reading.paper and self._is_marked(tokens, index):
            return self._unread(tokens, index, group_end(tokens, self._marks_end(tokens, index + 1)))
        if token.type == "OPERATOR":
            kind = token.value
        elif token.type in ("NAME", "NUMBER", "FUNCTION") and not is_own:
            kind = (_OPTIMA if token.type == "FUNCTION" else _NAMED).get(token.value)
        else:
            kind = None
        if kind is None or (before and before[-1].type == "CARET"):
            return None
        scripts = self._scripts(tokens, index + 1)
        if kind in _OPTIMA.values() and not scripts.below:
            return None
        reader: Callable[..., Built | None] = getattr(self, _READERS.get(kind, "_binder"))
        built = reader(kind, token, scripts, tokens)
        if built is None and token.type == "OPERATOR":
            raise FormulaError("what follows this operator is not read", Span(token.start, token.end))
        return built

    def _unread(self, tokens: Tokens, index: int, end: int | None = None) -> Built:
        """An operator that is not read is no factor: it and all that it may reach are one unknown."""
        if not self.reading.paper:
            raise FormulaError("this operator is not supported", span_of_tokens(tokens[index : index + 1]))
        stops = (
            i for i in top_level(tokens, index) if tokens[i].type in ("RELATION", "COMMA", "CLOSE", "RBRACE")
        )
        end = end or next(stops, len(tokens))
        return self.opaque(tokens[index:end]), end

    def _marks_end(self, tokens: Tokens, index: int) -> int:
        return index + (index < len(tokens) and tokens[index].type in ("SUBSCRIPT", "SIDE"))

    def _is_marked(self, tokens: Tokens, index: int) -> bool:
        """kl₊ and ln⁺ are other functions."""
        return tokens[index].value not in _OPTIMA and self._marks_end(tokens, index + 1) > index + 1


def _in_limit(before: Tokens) -> bool:
    """Whether a raised + here is the side of a limit, and not a positive part."""
    types = [token.type for token in before]
    return "ARROW" in types and "RBRACE" not in types[len(types) - types[::-1].index("ARROW") :]
