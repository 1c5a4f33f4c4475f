"""Integrals, which end with their differential."""

from __future__ import annotations

from pacverify.core.errors import FormulaError, Span
from pacverify.formulas import events
from pacverify.formulas.binders import names_in
from pacverify.formulas.latex.notation.binding import LAW_LETTER, Binding, Built, Scripts
from pacverify.formulas.latex.notation.conditions import holds_event
from pacverify.formulas.latex.notation.ranges import bind, read_ranges
from pacverify.formulas.latex.notation.tokens import (
    Tokens,
    find,
    group_end,
    span_of_tokens,
    top_level,
)
from pacverify.formulas.latex.scanner import Lexeme
from pacverify.formulas.random_terms import indicator
from pacverify.formulas.tree import Binary, Binder, Call, Expr, Name

_AFTER_DIFFERENTIAL = frozenset({"SIGN", "RELATION", "CLOSE", "RBRACE", "TIMES", "OPERATOR", "COMMA", "STOP"})


class Integrals(Binding):
    def _integral(self, _: str, token: Lexeme, scripts: Scripts, tokens: Tokens) -> Built | None:
        rest = _with_differential_last(tokens[scripts.end :])
        waiting, is_outermost = 1, find(rest, "OPERATOR") is None
        for index in top_level(rest):
            if rest[index].type in ("RELATION", "CLOSE", "RBRACE"):
                break
            size = _differential_size(rest, index)
            waiting += (rest[index].value == "integral" and rest[index].type == "OPERATOR") - bool(size)
            if not waiting:
                body = self.formula(rest[:index]) if index else events.ONE
                while size:  # one sign may serve several differentials
                    body = self._integrated(body, self._measure(rest[index : index + size]), scripts)
                    index += size
                    size = _differential_size(rest, index) * (not scripts.above and is_outermost)
                return body, len(tokens) - len(rest) + index
        raise FormulaError(
            "end this integral with its differential, such as dx", Span(token.start, token.end)
        )

    def _measure(self, differential: Tokens) -> Expr:
        """The x of dx, or the ρ(h) of dρ(h) and ρ(dh)."""
        place = [token.value for token in differential].index("d")
        return self.formula([*differential[:place], *differential[place + 1 :]])

    def _integrated(self, body: Expr, measure: Expr, scripts: Scripts) -> Expr:
        name, points = getattr(measure, "name", ""), getattr(measure, "arguments", ())
        if points and LAW_LETTER.fullmatch(name) and not scripts.above and all(map(names_in, points)):
            if scripts.below:
                self.unread(span_of_tokens(scripts.below))
                body = Binary("*", body, indicator(Call("in", (points[0], self._or_opaque(scripts.below)))))
            return Binder("E", tuple(part.name for part in points), body, (Name(name),))
        if not isinstance(measure, Name):
            raise FormulaError("an integral against this measure is not read", measure.span)
        if scripts.above and scripts.below:
            lower = (
                scripts.below[2:] if [t.value for t in scripts.below[:2]] == [name, "="] else scripts.below
            )
            return Binder("integral", (name,), body, (self.formula(lower), self.formula(scripts.above)))
        if not scripts.below:
            return Binder("integral", (name,), body)
        where = self.clauses(scripts.below)[0] if holds_event(scripts.below) else None
        ranges = read_ranges("integral", [where or Call("in", (measure, self._set(scripts.below)))], None)
        if not ranges or ranges[0].variables != (name,):
            raise FormulaError("this range is not read: write its two ends", span_of_tokens(scripts.below))
        return bind("integral", ranges, body)


def _differential_size(tokens: Tokens, index: int) -> int:
    """The number of tokens in dx, dx_1, dρ(h) or ρ(dh), if one starts here and can end the integrand."""
    types, values = [t.type for t in tokens[index : index + 5]], [t.value for t in tokens[index : index + 5]]
    if types == ["NAME", "OPEN", "NAME", "NAME", "CLOSE"] and values[2] == "d":
        return 5 * bool(LAW_LETTER.fullmatch(values[0]))
    if types[:2] != ["NAME", "NAME"] or values[0] != "d":
        return 0
    end = index + 2
    while end < len(tokens) and tokens[end].type in ("SUBSCRIPT", "PRIME"):
        end += 1
    if end < len(tokens) and tokens[end].value == "(" and LAW_LETTER.fullmatch(tokens[index + 1].value):
        end = group_end(tokens, end)
    is_last = end == len(tokens) or tokens[end].type in _AFTER_DIFFERENTIAL or _differential_size(tokens, end)
    return (end - index) * bool(is_last)


def _with_differential_last(tokens: Tokens) -> Tokens:
    """dx/x as 1/x dx."""
    for index in top_level(tokens):
        top = tokens[index + 1 : index + 5]
        if tokens[index].type == "FRACTION" and len(top) == 4 and _differential_size(top, 1) == 2:
            end = group_end(tokens, index + 5)
            one = Lexeme("NUMBER", "1", top[0].start, top[3].end)
            return [*tokens[: index + 1], one, *tokens[index + 5 : end], *top[1:3], *tokens[end:]]
    return tokens
