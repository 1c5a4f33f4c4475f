"""Events, assumptions and what stands under an operator, as trees in the form of `formulas.events`."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Container
from itertools import pairwise

from pacverify.core.errors import FormulaError, Span
from pacverify.formulas import events
from pacverify.formulas.latex.notation.claim_scanner import scan_claim
from pacverify.formulas.latex.notation.tokens import (
    Tokens,
    find,
    group_end,
    is_comma,
    is_group,
    span_of_tokens,
    split,
    top_level,
    unbraced,
)
from pacverify.formulas.latex.readings import Reading
from pacverify.formulas.latex.scanner import Lexeme
from pacverify.formulas.random_terms import opaque
from pacverify.formulas.tree import Binary, Call, Chain, Expr, Name, Number, Unknown, free_names
from pacverify.formulas.unparse import unparse

_LOGICAL = ("RELATION", "MEMBER", "LOGIC", "QUANTIFIER")
_MARKS = {"\\geq": ">=", "\\ge": ">=", "≥": ">=", "\\ast": "*", "\\star": "*"}
_MARK = re.compile(r"\\geq?|≥|\\ast|\\star|[-+*>0-9A-Za-z]")
_IID = re.compile(r"(are )?(i\.? ?i\.? ?d\.?|independent and identically distributed)", re.IGNORECASE)
_SURELY = re.compile(r"a\.s\.?|almost surely")
_INDEPENDENT = re.compile(r"(are )?(mutually )?(independent|indep\.?)", re.IGNORECASE)


def holds_event(tokens: Tokens) -> bool:
    """Whether these tokens can only be an event."""
    while is_group(tokens):
        tokens = tokens[1:-1]
    is_union = bool(tokens) and tokens[0].type == "OPERATOR" and tokens[0].value in ("forall", "exists")
    return is_union or find(tokens, *_LOGICAL) is not None


def is_written_out(text: str, subscript: Lexeme) -> bool:
    """Whether a subscript has LaTeX of its own, unlike a raised star or a Unicode digit."""
    return text[subscript.start] != "^" and text[subscript.start].isascii()


class Conditions(ABC):
    def __init__(self, text: str, reading: Reading) -> None:
        self.text, self.reading = text, reading

    @abstractmethod
    def chain(self, tokens: Tokens) -> Chain: ...

    def formula(self, tokens: Tokens) -> Expr:
        chain = self.chain(tokens)
        if chain.relations:
            raise FormulaError("expected a formula here, not a relation", chain.span)
        return chain.sides[0]

    def inside(self, subscript: Lexeme) -> Tokens:
        tokens = scan_claim(self.text, self.reading, subscript.start + 1, subscript.end)
        comma = Lexeme("COMMA", ",", subscript.start, subscript.end)
        kept = [comma if t.type == "ROW" else t for t in tokens if t.type not in ("GAP", "CELL")]
        # A word before a bracket is a function's name, as in X ∼ Ber(p); any other is a label.
        calls = {
            i for i, (word, after) in enumerate(pairwise(kept)) if (word.type, after.type) == ("TEXT", "OPEN")
        }
        return unbraced(
            [token._replace(type="NAME") if i in calls else token for i, token in enumerate(kept)]
        )

    def unread(self, span: Span) -> None:
        self.reading.unread[self.text[slice(*span)]] = None

    def opaque(self, tokens: Tokens, bound: Container[str] = ()) -> Name | Unknown:
        """An arbitrary function of the names in a phrase, known by the phrase's spelling."""
        span = span_of_tokens(tokens)
        self.unread(span)
        words = (f"_{t.value}" if t.type == "SUBSCRIPT" else self._spelling(t) for t in tokens)
        return opaque(" ".join(words), [name for name in self._names(tokens) if name not in bound], span)

    def _spelling(self, token: Lexeme) -> str:
        is_word = token.type in ("NAME", "TEXT", "NUMBER")
        return (
            unparse(token.value)
            if token.type == "VALUE"
            else str(token.value)
            if is_word
            else self.text[token.start : token.end].strip("{}").lstrip("\\") or token.value
        )

    def _names(self, tokens: Tokens) -> list[str]:
        names: list[str] = []
        for token in tokens:
            if token.type == "PRIME" and names:
                names.append(names[-1] + "'")
            elif token.type == "SUBSCRIPT" and is_written_out(self.text, token):
                names += [f"{name}_{token.value}" for name in names[-1:]] + self._names(self.inside(token))
            elif token.type == "VALUE":
                names += free_names(token.value)
            elif (
                token.type in ("NAME", "TEXT")
                and token.value.isidentifier()
                and token.value not in ("oo", "e")
            ):
                names.append(token.value)
        return list(dict.fromkeys(names))

    def clauses(self, tokens: Tokens) -> list[Expr]:
        """What commas separate: events, bare formulas, "…", and calls of "~", "independent" and "iid"."""
        if not tokens:
            raise FormulaError("a condition is missing")
        if (index := find(tokens, "QUANTIFIER")) is not None:
            return [self._quantified(tokens, index)]
        if tokens[-1].type == "TEXT" and len(tokens) > 1:
            if _SURELY.fullmatch(tokens[-1].value):
                return self.clauses(tokens[:-1])
            for word, pattern in (("iid", _IID), ("independent", _INDEPENDENT)):
                if pattern.fullmatch(tokens[-1].value):
                    names = split(tokens[:-1], lambda t: is_comma(t) or t.value == "and")
                    return [Call(word, tuple(self._clause(part) for part in names if part))]
        return [self._clause(part) for part in split(tokens, is_comma) if part]

    def event(self, tokens: Tokens) -> Expr:
        try:
            return events.checked_event(events.joined("and", self.clauses(tokens)))
        except FormulaError:
            if not (self.reading.paper and tokens):
                raise
        return events.checked_event(self.opaque(tokens))

    def _clause(self, tokens: Tokens) -> Expr:
        span, first = span_of_tokens(tokens), tokens[0]
        if is_group(tokens) and holds_event(tokens) and first.value not in ("abs", "norm"):
            return events.joined("and", self.clauses(tokens[1:-1]))
        if first.type == "OPERATOR" and first.value in ("forall", "exists"):
            return self.union(tokens)
        for word in ("or", "and"):
            parts = split(tokens, lambda token, word=word: (token.type, token.value) == ("LOGIC", word))  # type: ignore[misc]
            if parts[1:] and all(parts):
                return events.joined(word, [self._clause(part) for part in parts])
        if first.value == "not" and tokens[1:]:
            return Call("not", (self._clause(tokens[1:]),), span=span)
        if [token.type for token in tokens] == ["DOTS"]:
            return Name("…", span=span)
        if (index := find(tokens, "MEMBER", "DRAWN", "PERP")) and tokens[index + 1 :]:
            return self._related(tokens, index)
        return _complemented(events.from_chain(self.chain(tokens)))

    @abstractmethod
    def union(self, tokens: Tokens) -> Expr: ...

    def _related(self, tokens: Tokens, index: int) -> Expr:
        sign, span, right = tokens[index], span_of_tokens(tokens), tokens[index + 1 :]
        if sign.type == "PERP":
            return Call("independent", tuple(map(self.formula, split(tokens, lambda t: t.type == "PERP"))))
        left = self._tuple(tokens[:index])
        if sign.type == "DRAWN":
            return Call("~iid" if sign.value == "iid" else "~", (left, self._or_opaque(right)), span=span)
        member = Call("in", (left, self._set(unbraced(right))), span=span)
        return member if sign.value == "in" else Call("not", (member,), span=span)

    def _tuple(self, tokens: Tokens) -> Expr:
        tokens = unbraced(tokens)
        if is_group(tokens) and len(parts := split(tokens[1:-1], is_comma)) > 1:
            return Call("tuple", tuple(map(self._tuple, parts)), span=span_of_tokens(tokens))
        return self.formula(tokens)

    def _or_opaque(self, tokens: Tokens) -> Expr:
        try:
            return self.formula(tokens)
        except FormulaError:
            if not self.reading.paper:
                raise
        return self.opaque(tokens)

    def _set(self, tokens: Tokens) -> Expr:
        first = tokens[0]
        if first.type == "NAME" and first.value in ("R_bb", "Z_bb", "N_bb"):
            marks = _MARK.findall(self.text[first.end : span_of_tokens(tokens).end])
            known = events.number_set(first.value[0], "".join(_MARKS.get(mark, mark) for mark in marks))
            return known or self.opaque(tokens)
        if not (first.type == "OPEN" and group_end(tokens, 0) == len(tokens)):
            return self.opaque(tokens) if first.type == "OPEN" else self._or_opaque(tokens)
        parts = split(tokens[1:-1], is_comma)
        if not all(parts) or find(tokens[1:-1], "STOP", *_LOGICAL) is not None:
            return self.opaque(tokens)
        values = [self._clause(part) for part in parts]
        if first.value == "[" and len(values) == 1:
            return Call(events.INTEGERS, (events.ONE, values[0]))
        if first.value in "([" and len(values) == 2:
            return Call(first.value + (")" if tokens[-1].value == "(" else "]"), tuple(values))
        if Name("…") in values:
            return progression(values) or self.opaque(tokens)
        return Call("listed", tuple(values)) if first.value == "{" else self.opaque(tokens)

    def _quantified(self, tokens: Tokens, index: int) -> Expr:
        """∀x > 0: body, or body ∀x > 0."""
        word, span = tokens[index].value, span_of_tokens(tokens)
        if index:
            body, header = tokens[:index], tokens[index + 1 :]
            if (later := find(header, "QUANTIFIER")) is not None:
                body, header = [*body, *header[later:]], header[:later]
        else:
            cut = 1 + _header_length(tokens[1:])
            header, body = tokens[1:cut], tokens[cut + (cut < len(tokens) and _is_pause(tokens[cut])) :]
        if not (header and body):
            raise FormulaError("write this as ∀x > 0: f(x) ≥ 0, with a colon or a comma", span)
        return self.over(word, header, events.checked_event(events.joined("and", self.clauses(body))))

    @abstractmethod
    def over(self, word: str, header: Tokens, body: Expr) -> Expr: ...


def _is_pause(token: Lexeme) -> bool:
    return token.type == "STOP" or is_comma(token)


def _header_length(tokens: Tokens) -> int:
    """Up to a colon; or else up to the first comma after a range or after the last bare name."""
    pauses = [index for index in top_level(tokens) if _is_pause(tokens[index])]
    later = find(tokens, "QUANTIFIER")
    pauses = [index for index in pauses if later is None or index < later]
    if colons := [index for index in pauses if tokens[index].type == "STOP"]:
        return colons[0]
    ranged = (index for index in pauses if find(tokens[:index], "RELATION", "MEMBER") is not None)
    return next(ranged, pauses[-1] if pauses else later or 1)


def _complemented(node: Expr) -> Expr:
    if isinstance(node, Binary) and node.operator == "^" and node.right == Name("c"):
        return Call("not", (node.left,), span=node.span)
    return node


def progression(values: list[Expr]) -> Expr | None:
    """The integers a, …, b or a, a + 1, …, b, with or without the b."""
    place = values.index(Name("…"))
    head, tail = values[:place], values[place + 1 :]
    starts = {value.value - k if isinstance(value, Number) else k for k, value in enumerate(head)}
    in_steps = len(head) == 1 or (len(starts) == 1 and all(isinstance(value, Number) for value in head))
    if not (head and in_steps and len(tail) <= 1 and (tail or head[1:])):
        return None
    return Call(events.INTEGERS, (head[0], tail[0] if tail else events.INFINITY))
