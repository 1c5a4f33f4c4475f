"""Sums, products, optima and quantifiers: operators whose scripts say where a variable ranges."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any, NamedTuple

from pacverify.core.errors import FormulaError, Span
from pacverify.formulas import events
from pacverify.formulas.binders import names_in
from pacverify.formulas.latex.notation.conditions import Conditions
from pacverify.formulas.latex.notation.ranges import Range, bind, read_ranges
from pacverify.formulas.latex.notation.tokens import (
    Tokens,
    find,
    group_end,
    is_comma,
    is_group,
    span_of_tokens,
    split,
    unbraced,
)
from pacverify.formulas.latex.scanner import Lexeme
from pacverify.formulas.latex.terms import Head
from pacverify.formulas.tree import Binder, Call, Expr, Name

LAW_LETTER = re.compile(r"(rho|pi|P|Q|D)(_.*|'*)")


class Scripts(NamedTuple):
    below: Tokens
    above: Tokens
    end: int  # the index after them


Built = tuple[Expr | Head, int]  # with the index after the phrase


class Binding(Conditions):
    def _scripts(self, tokens: Tokens, index: int) -> Scripts:
        below: Tokens = ()
        above: Tokens = ()
        while index < len(tokens):
            if tokens[index].type == "SUBSCRIPT" and self.text[tokens[index].start] != "^" and not below:
                below, index = self.inside(tokens[index]), index + 1
            elif tokens[index].type == "CARET" and index + 1 < len(tokens) and not above:
                end = group_end(tokens, index + 1 + (tokens[index + 1].type == "SIGN"))
                above, index = unbraced(tokens[index + 1 : end]), end
            else:
                break
        return Scripts(below, above, index)

    def _ranges(self, kind: str, below: Tokens, above: Tokens = ()) -> list[Range]:
        """A condition that is not read leaves an arbitrary set, and its first names as the variables."""
        top = self.formula(above) if above else None
        try:
            ranges = read_ranges(kind, self.clauses(below), top)
        except FormulaError:
            ranges = None
        if ranges:
            return ranges
        end = find(below, "RELATION", "MEMBER", "STOP") or len(below)
        names = [name for part in split(below[:end], is_comma) for name in names_in(self._tuple(part))]
        if not (names and self.reading.paper):
            cause = "this range is not read: write it as i = 1 to n, 0 < x < 1 or h ∈ H"
            raise FormulaError(cause, span_of_tokens(below))
        return [Range(tuple(names), (self.opaque([*below, *above], names),))]

    def over(self, word: str, header: Tokens, body: Expr) -> Expr:
        kind: Any = word
        clauses = self.clauses(header)
        ranges = read_ranges(kind, clauses, None)
        if ranges and not any(
            isinstance(c, Call) and c.function not in ("in", "=", "tuple") for c in clauses
        ):
            return bind(kind, ranges, body)
        *names, last = clauses
        subject = last.arguments[0] if isinstance(last, Call) and last.function == "in" else None
        own = names_in(subject) if subject else (read_ranges("sup", [last], None) or [Range(())])[0].variables
        if len(own) != 1 or not all(isinstance(name, Name) for name in names):
            return bind(kind, self._ranges(kind, header), body)
        variables = [*(name for part in names for name in names_in(part)), *own]
        guards = [Binder(kind, own, events.checked_event(last)).at(Name(name)) for name in variables]
        return events.quantified(word, variables, events.joined("and", guards), body)

    def union(self, tokens: Tokens) -> Expr:
        below, above, end = self._scripts(tokens, 1)
        if not (below and tokens[end:]):
            raise FormulaError("write this as a union over i = 1 to n of events", span_of_tokens(tokens))
        kind = tokens[0].value
        return bind(kind, self._ranges(kind, below, above), self.event(tokens[end:]))

    def _binder(self, kind: Any, token: Lexeme, scripts: Scripts, tokens: Tokens) -> Built | None:
        if kind in ("sum", "prod") and not (scripts.below or scripts.above):
            rest = tokens[scripts.end :]
            indices = {t.value for t in rest[: find(rest, "RELATION")] if t.type == "SUBSCRIPT"}
            if len(indices) == 1 and indices <= set("ijk"):  # Σ cᵢ² is over i
                return _head(kind, [Range(tuple(indices))]), scripts.end
        if not scripts.below or kind in ("forall", "exists"):
            raise FormulaError("say under this operator what it ranges over", Span(token.start, token.end))
        return _head(kind, self._ranges(kind, scripts.below, scripts.above)), scripts.end


def _head(kind: Any, ranges: list[Range]) -> Head:
    names = frozenset(name for each in ranges for name in each.variables)
    return Head(lambda body, span: replace(bind(kind, ranges, body[0]), span=span), Span(0, 0), kind, names)


def group_at(tokens: Tokens, index: int) -> Tokens:
    """The round, square or curly brackets that open here, perhaps inside braces; or nothing."""
    group = unbraced(tokens[index : group_end(tokens, index)])
    return group if is_group(group) and group[0].value in ("(", "[", "{") else ()
