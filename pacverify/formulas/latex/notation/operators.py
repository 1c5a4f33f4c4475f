"""Sums, integrals, optima, expectations, probabilities and divergences, each made into one token.

A VALUE token holds a finished formula. A HEAD token holds an operator that waits for its body, since how far
that reaches is for `terms` to settle.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from pacverify.core.errors import FormulaError, Span
from pacverify.formulas import events
from pacverify.formulas.binders import names_in
from pacverify.formulas.latex.notation.conditions import Conditions, holds_event
from pacverify.formulas.latex.notation.ranges import Range, bind, read_ranges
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
from pacverify.formulas.latex.readings import Reading, Subscripted
from pacverify.formulas.latex.scanner import Lexeme
from pacverify.formulas.latex.terms import Head
from pacverify.formulas.random_terms import OUTCOME, SPACE, bare, indicator
from pacverify.formulas.tree import Binary, Binder, Call, Chain, Expr, Name

# Names that are operators when what they need follows them.
_NAMED = {
    **dict.fromkeys(("E_bb", "E_bf", "E"), "E"),
    **dict.fromkeys(("P_bb", "P_bf", "P", "Pr", "Prob"), "Pr"),
    **dict.fromkeys(("one_bb", "I_bb", "I_bf", "I", "1", "chi"), "indicator"),
    **dict.fromkeys(("Var", "var", "V_bb"), "Var"),
    **dict.fromkeys(("Cov", "cov"), "Cov"),
    **dict.fromkeys(("KL", "D", "D_bb", "K_cal"), "KL"),
}
_PLAIN_LETTERS = frozenset({"P", "I", "1", "chi", "I_bf", "P_bf"})  # these need an event that is plainly one
_READERS = {"E": "_mean", "Var": "_mean", "Cov": "_covariance", "Pr": "_of_event", "indicator": "_of_event"}
_READERS |= {"KL": "_divergence", "integral": "_integral"}
_OPTIMA = {"max": "maximum", "min": "minimum"}
_AFTER_DIFFERENTIAL = frozenset({"SIGN", "RELATION", "CLOSE", "RBRACE", "TIMES", "OPERATOR", "COMMA", "STOP"})
_LAW_LETTER = re.compile(r"(rho|pi|P|Q|D)(_.*|'*)")
_NO_OPERAND = frozenset({"SIGN", "RELATION", "CLOSE", "RBRACE", "TIMES", "COMMA", "STOP"})


class _Scripts(NamedTuple):
    below: Tokens
    above: Tokens
    end: int  # the index after them


_Built = tuple[Expr | Head, int]  # with the index after the phrase


class Phrases(Conditions):
    def __init__(self, text: str, reading: Reading, grammar: Callable[[Tokens], Chain]) -> None:
        super().__init__(text, reading)
        self._grammar = grammar

    def chain(self, tokens: Tokens) -> Chain:
        result: list[Lexeme] = []
        index = 0
        while index < len(tokens):
            token = tokens[index]
            if built := self._phrase(tokens, index, result):
                value, end = built
                span = span_of_tokens(tokens[index:end])
                token = Lexeme(
                    "HEAD" if isinstance(value, Head) else "VALUE", replace(value, span=span), *span
                )
                index = end - 1
            elif token.type == "SUBSCRIPT" and self.text[token.start] == "_":
                token = token._replace(value=Subscripted(token.value, self._indices(token)))
            elif token.type == "SIDE" and result and result[-1].type == "CLOSE" and not _in_limit(result):
                token = token._replace(type="PART")
            result.append(token)
            index += 1
        return self._grammar(result)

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

    def _phrase(self, tokens: Tokens, index: int, before: Tokens) -> _Built | None:
        token = tokens[index]
        if token.type == "OPEN":
            return self._bracketed_event(tokens, index, before)
        is_own = token.value in self.reading.functions or token.value in self.reading.factors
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
        reader: Callable[..., _Built | None] = getattr(self, _READERS.get(kind, "_binder"))
        built = reader(kind, token, scripts, tokens)
        if built is None and token.type == "OPERATOR":
            raise FormulaError("what follows this operator is not read", Span(token.start, token.end))
        return built

    def _scripts(self, tokens: Tokens, index: int) -> _Scripts:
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
        return _Scripts(below, above, index)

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

    def _binder(self, kind: Any, token: Lexeme, scripts: _Scripts, _: Tokens) -> _Built | None:
        if not scripts.below or kind in ("forall", "exists"):
            raise FormulaError("say under this operator what it ranges over", Span(token.start, token.end))
        return _head(kind, self._ranges(kind, scripts.below, scripts.above)), scripts.end

    def _draws(self, below: Tokens) -> list[Range] | None:
        """h ∼ ρ, (x, y) ∼ D or several such; None for a subscript that has no ∼."""
        if find(below, "DRAWN") is None:
            return None
        ranges: list[Range] = []
        waiting: tuple[str, ...] = ()
        for clause in self.clauses(below):
            is_draw = isinstance(clause, Call) and clause.function.startswith("~")
            subject, *law = clause.arguments if isinstance(clause, Call) and is_draw else (clause,)
            if not names_in(subject):
                raise FormulaError("write what is drawn as h ∼ ρ or (x, y) ∼ D", span_of_tokens(below))
            waiting += names_in(subject)
            if law:
                # h, h′ ∼ ρ are two draws, and x, y ∼ D is one.
                are_copies = isinstance(subject, Name) and len({re.split("['_]", n)[0] for n in waiting}) == 1
                ranges += (
                    [Range((n,), tuple(law)) for n in waiting] if are_copies else [Range(waiting, tuple(law))]
                )
                waiting = ()
        if waiting:
            raise FormulaError(f"{waiting[0]} has no law here", span_of_tokens(below))
        return ranges

    def _averaging(self, kind: Any, below: Tokens) -> tuple[Callable[[Expr], Binder], frozenset[str]]:
        """How to take the mean of a body, and the names that this binds.

        A bare subscript is the variable if the body holds it, as in E_S[f(S)], and else names the law.
        """
        if not below:
            return lambda body: replace(bare(body), kind=kind), frozenset()
        if ranges := self._draws(below):
            if kind == "Var" and ranges[1:]:
                raise FormulaError("a variance over several draws is not read", span_of_tokens(below))
            return lambda body: bind(kind, ranges, body), frozenset(n for r in ranges for n in r.variables)
        parts = [self._tuple(part) if holds_event(part) is False else None for part in split(below, is_comma)]
        names = [name for part in parts if part for name in names_in(part)]
        law = parts[0] if len(parts) == 1 and parts[0] and not names[1:] else self.opaque(below)

        def average(body: Expr) -> Binder:
            held = self.reading.mentioned(body)
            if names and held.issuperset(names) and not (len(names) == 1 and _LAW_LETTER.fullmatch(names[0])):
                return Binder(kind, tuple(names), body, (Name("law_of_" + "_".join(names)),))
            return Binder(kind, (OUTCOME,), body, (law,))

        return average, frozenset(names) - {name for name in names if _LAW_LETTER.fullmatch(name)}

    def _given(self, group: Tokens) -> tuple[Tokens, Callable[[Binder], Binder]]:
        """What stands before a conditioning bar. A conditional law is just some other law."""
        inner = group[1:-1]
        bars = [i for i in top_level(inner) if (inner[i].type, inner[i].value) == ("COMMA", "abs")]
        if not bars:
            return inner, lambda binder: binder

        def conditioned(binder: Binder) -> Binder:
            (law,), condition = binder.arguments, self.opaque(inner[bars[0] :])
            if law == SPACE:
                return replace(binder, arguments=(condition,))
            raise FormulaError("a condition under a named law is not read", span_of_tokens(group))

        return inner[: bars[0]], conditioned

    def _mean(self, kind: str, token: Lexeme, scripts: _Scripts, tokens: Tokens) -> _Built | None:
        following = tokens[scripts.end] if scripts.end < len(tokens) else None
        if following is None or following.type in _NO_OPERAND or scripts.above:
            return None
        group = _group_at(tokens, scripts.end)
        is_plain = token.value == "E" and self.text[token.start : token.end].strip("{}") == "E"
        is_applied = group and (not scripts.below or group[0].value == "[")
        if is_plain and not is_applied and find(scripts.below, "DRAWN") is None:
            return None
        average, names = self._averaging(kind, scripts.below)
        if group:
            inner, conditioned = self._given(group)
            if kind == "Var" or len(inner) < len(group) - 2:
                return conditioned(average(self.formula(inner))), group_end(tokens, scripts.end)
        return Head(
            lambda body, span: replace(average(body[0]), span=span), Span(0, 0), kind, names
        ), scripts.end

    def _covariance(self, _: str, __: Lexeme, scripts: _Scripts, tokens: Tokens) -> _Built | None:
        group = _group_at(tokens, scripts.end)
        if len(parts := split(group[1:-1], is_comma)) != 2 or scripts.above:
            return None
        (x, y), mean = map(self.formula, parts), self._averaging("E", scripts.below)[0]
        return Binary("-", mean(Binary("*", x, y)), Binary("*", mean(x), mean(y))), group_end(
            tokens, scripts.end
        )

    def _of_event(self, kind: str, token: Lexeme, scripts: _Scripts, tokens: Tokens) -> _Built | None:
        group, is_plain = _group_at(tokens, scripts.end), token.value in _PLAIN_LETTERS
        if scripts.above:
            return None
        if kind == "indicator" and scripts.below:
            if holds_event(scripts.below) or not (is_plain or group):
                return indicator(self.event(scripts.below)), scripts.end
            if is_plain or len(group) < 3:
                return None
            point, within = self.formula(group[1:-1]), self._set(scripts.below)
            return indicator(events.membership(point, within)), group_end(tokens, scripts.end)
        if not group or (is_plain and not holds_event(group) and find(scripts.below, "DRAWN") is None):
            return None
        end = group_end(tokens, scripts.end)
        if kind == "indicator":
            return indicator(self.event(group[1:-1])), end
        inner, conditioned = self._given(group)
        return conditioned(self._averaging("E", scripts.below)[0](indicator(self.event(inner)))), end

    def _bracketed_event(self, tokens: Tokens, index: int, before: Tokens) -> _Built | None:
        """[x > 0] is an indicator. In a paper, so is an event that is an unknown function's argument."""
        group = tokens[index : group_end(tokens, index)]
        if group[0].value not in ("[", "iverson") or find(group[1:-1], "RELATION", "MEMBER") is None:
            return None
        if before and before[-1].type in ("NAME", "SUBSCRIPT", "HEAD") and group[0].value == "[":
            return None
        return indicator(self.event(group[1:-1])), index + len(group)

    def _divergence(self, _: str, token: Lexeme, scripts: _Scripts, tokens: Tokens) -> _Built | None:
        group = _group_at(tokens, scripts.end)
        label = "".join(str(part.value) for part in scripts.below).upper()
        bars = split(group[1:-1], lambda t: t.type == "COMMA" and t.value == "norm")
        parts = split(group[1:-1], lambda t: t.type == "COMMA") if len(bars) < 2 else bars
        is_named = token.value in ("KL", "K_cal") or label == "KL" or len(bars) == 2
        if len(parts) != 2 or not all(parts) or label not in ("", "KL") or scripts.above or not is_named:
            return None
        return Call("KL", tuple(map(self._or_opaque, parts))), group_end(tokens, scripts.end)

    def _integral(self, _: str, token: Lexeme, scripts: _Scripts, tokens: Tokens) -> _Built | None:
        rest = _with_differential_last(tokens[scripts.end :])
        waiting = 1
        for index in top_level(rest):
            if rest[index].type in ("RELATION", "CLOSE", "RBRACE"):
                break
            size = _differential_size(rest, index)
            waiting += (rest[index].value == "integral" and rest[index].type == "OPERATOR") - bool(size)
            if not waiting:
                body = self.formula(rest[:index]) if index else events.ONE
                end = len(tokens) - len(rest) + index + size
                return self._integrated(body, self.formula(rest[index + 1 : index + size]), scripts), end
        raise FormulaError(
            "end this integral with its differential, such as dx", Span(token.start, token.end)
        )

    def _integrated(self, body: Expr, measure: Expr, scripts: _Scripts) -> Expr:
        name, points = getattr(measure, "name", ""), getattr(measure, "arguments", ())
        if points and _LAW_LETTER.fullmatch(name) and not scripts.above and all(map(names_in, points)):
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


def _head(kind: Any, ranges: list[Range]) -> Head:
    names = frozenset(name for each in ranges for name in each.variables)
    return Head(lambda body, span: replace(bind(kind, ranges, body[0]), span=span), Span(0, 0), kind, names)


def _in_limit(before: Tokens) -> bool:
    """Whether a raised + here is the side of a limit, and not a positive part."""
    types = [token.type for token in before]
    return "ARROW" in types and "RBRACE" not in types[len(types) - types[::-1].index("ARROW") :]


def _group_at(tokens: Tokens, index: int) -> Tokens:
    """The round, square or curly brackets that open here, perhaps inside braces; or nothing."""
    group = unbraced(tokens[index : group_end(tokens, index)])
    return group if is_group(group) and group[0].value in ("(", "[", "{") else ()


def _differential_size(tokens: Tokens, index: int) -> int:
    """The number of tokens in dx, dx_1 or dρ(h), if one starts here and the integrand can end with it."""
    if [(t.type, t.value == "d") for t in tokens[index : index + 2]] not in (
        [("NAME", True), ("NAME", False)],
        [("NAME", True), ("NAME", True)],
    ):
        return 0
    end = index + 2
    while end < len(tokens) and tokens[end].type in ("SUBSCRIPT", "PRIME"):
        end += 1
    if end < len(tokens) and tokens[end].value == "(" and _LAW_LETTER.fullmatch(tokens[index + 1].value):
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
