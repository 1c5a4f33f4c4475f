"""Expectations, variances, probabilities, indicators and divergences."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pacverify.core.errors import FormulaError, Span
from pacverify.formulas import events
from pacverify.formulas.binders import names_in
from pacverify.formulas.latex.notation.binding import Binding, Built, Scripts, group_at
from pacverify.formulas.latex.notation.conditions import holds_event
from pacverify.formulas.latex.notation.ranges import Range, bind
from pacverify.formulas.latex.notation.tokens import (
    Tokens,
    find,
    group_end,
    is_comma,
    span_of_tokens,
    split,
    top_level,
)
from pacverify.formulas.latex.scanner import Lexeme
from pacverify.formulas.latex.terms import Head
from pacverify.formulas.random_terms import OUTCOME, SPACE, bare, indicator
from pacverify.formulas.tree import Binary, Binder, Call, Expr, Name, Unknown, children, free_names

_PLAIN_LETTERS = frozenset({"P", "I", "1", "chi", "I_bf", "P_bf"})  # these need an event that is plainly one
_EVENT_LETTER = re.compile(r"[A-G](_|$)")
_PARAMETER = re.compile(r"(rho|pi|mu|nu|theta|P|Q|D)(_.*|'*)")  # under an E, these name the law
_NO_OPERAND = frozenset({"SIGN", "RELATION", "CLOSE", "RBRACE", "TIMES", "COMMA", "STOP"})


class Chance(Binding):
    def _draws(self, below: Tokens) -> list[Range] | None:
        """h ∼ ρ, (x, y) ∼ D or several such; None for a subscript that has no ∼."""
        if find(below, "DRAWN") is None:
            return None
        ranges: list[Range] = []
        waiting: tuple[str, ...] = ()
        for clause in self._as_sample(self.clauses(below)):
            is_draw = isinstance(clause, Call) and clause.function.startswith("~")
            subject, *law = clause.arguments if isinstance(clause, Call) and is_draw else (clause,)
            if law and self.reading.paper and not names_in(subject):  # (x + ε, y) ∼ Γ
                names = tuple(free_names(subject))
                subject, law = Call("tuple", tuple(map(Name, names))), [self.opaque(below, names)]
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

    def _as_sample(self, clauses: list[Expr]) -> list[Expr]:
        """X₁, …, Xₙ ∼ D is X ∼ Dⁿ."""
        first, last = clauses[0], clauses[-1]
        if (
            len(clauses) != 3
            or clauses[1] != Name("…")
            or not (isinstance(last, Call) and last.function[0] == "~")
        ):
            return clauses
        ends = [self.reading.subscripted.get(getattr(end, "name", "")) for end in (first, last.arguments[0])]
        if not (ends[0] and ends[1] and ends[0].stem == ends[1].stem and ends[0].indices == (events.ONE,)):
            return clauses
        law, (count, *_) = last.arguments[1], ends[1].indices
        is_power = isinstance(law, Binary) and law.operator == "^"
        return [Call("~", (Name(ends[0].stem), law if is_power else Binary("^", law, count)))]

    def _averaging(self, kind: Any, below: Tokens) -> tuple[Callable[[Expr], Binder], frozenset[str]]:
        """How to take the mean of a body, and the names that this binds.

        A bare subscript is the law if it looks like one, as in E_ρ[f], and else the variable: E_S[f(S)].
        """
        if not below:
            return lambda body: replace(bare(body), kind=kind), frozenset()
        if ranges := self._draws(below):
            if kind == "Var" and ranges[1:]:
                raise FormulaError("a variance over several draws is not read", span_of_tokens(below))
            return lambda body: bind(kind, ranges, body), frozenset(n for r in ranges for n in r.variables)
        parts = [self._tuple(part) for part in split(below, is_comma) if not holds_event(below)]
        names = [name for part in parts for name in names_in(part)]
        if not (parts and all(map(names_in, parts))) or any(map(_PARAMETER.fullmatch, names)):
            law = parts[0] if len(parts) == 1 and not names[1:] else self.opaque(below)
            return lambda body: Binder(kind, (OUTCOME,), body, (law,)), frozenset()
        stems = [name.rstrip("'") for name in names]
        if len(set(stems)) == 1 and kind == "E":  # S and S′ are two draws of one law
            unsaid = [Range((name,), (Name(f"law_of_{stems[0]}"),)) for name in names]
        else:
            unsaid = [Range(tuple(names), (Name("law_of_" + "_".join(stems)),))]
        return lambda body: bind(kind, unsaid, body), frozenset(names)

    def _given(self, group: Tokens) -> tuple[Tokens, Callable[[Binder], Binder]]:
        """What stands before a conditioning bar. A conditional law is just some other law."""
        inner = group[1:-1]
        bars = [i for i in top_level(inner) if (inner[i].type, inner[i].value) == ("COMMA", "abs")]
        if not bars:
            return inner, lambda binder: binder

        def conditioned(binder: Binder) -> Binder:
            phrase = self.opaque(inner[bars[0] :])
            # The law is itself random: it depends on the outcome outside this mean.
            condition = Unknown(phrase.name, (*children(phrase), Name(OUTCOME)))
            if binder.arguments == (SPACE,):
                return replace(binder, arguments=(condition,))
            if self.reading.paper:
                given = Unknown(phrase.name, (*children(phrase), *binder.arguments))
                return replace(binder, arguments=(given,))
            raise FormulaError("a condition under a named law is not read", span_of_tokens(group))

        return inner[: bars[0]], conditioned

    def _mean(self, kind: str, token: Lexeme, scripts: Scripts, tokens: Tokens) -> Built | None:
        following = tokens[scripts.end] if scripts.end < len(tokens) else None
        if following is None or following.type in _NO_OPERAND or scripts.above:
            return None
        group = group_at(tokens, scripts.end)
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

    def _deviation(self, _: str, token: Lexeme, scripts: Scripts, tokens: Tokens) -> Built | None:
        built = self._mean("Var", token, scripts, tokens)
        return (Call("sqrt", (built[0],)), built[1]) if built and isinstance(built[0], Binder) else None

    def _covariance(self, _: str, __: Lexeme, scripts: Scripts, tokens: Tokens) -> Built | None:
        group = group_at(tokens, scripts.end)
        if len(parts := split(group[1:-1], is_comma)) != 2 or scripts.above:
            return None
        (x, y), mean = map(self.formula, parts), self._averaging("E", scripts.below)[0]
        return Binary("-", mean(Binary("*", x, y)), Binary("*", mean(x), mean(y))), group_end(
            tokens, scripts.end
        )

    def _of_event(self, kind: str, token: Lexeme, scripts: Scripts, tokens: Tokens) -> Built | None:
        group, is_plain = group_at(tokens, scripts.end), token.value in _PLAIN_LETTERS
        self.reading.of_events.update(
            other.value
            for index, other in enumerate(tokens)
            if other[:2] == ("NAME", token.value) and holds_event(group_at(tokens, index + 1))
        )
        # Once P(A ∪ B) is a probability, so is P(A). But P(h) is a mass.
        is_event = len(group) > 2 and bool(_EVENT_LETTER.match(str(group[1].value)))
        is_plain &= not (is_event and token.value in self.reading.of_events)
        if scripts.above:
            return None
        if kind == "indicator" and scripts.below:
            if holds_event(scripts.below) or not (is_plain or group):
                return indicator(self.event(scripts.below)), scripts.end
            if is_plain or len(group) < 3:
                return None
            point, within = self.formula(group[1:-1]), self._set(scripts.below)
            return indicator(events.membership(point, within)), group_end(tokens, scripts.end)
        if not group and kind == "Pr" and find(scripts.below, "DRAWN") is not None:
            raise FormulaError("write this probability's event in brackets", Span(token.start, token.end))
        if not group or (is_plain and not holds_event(group) and find(scripts.below, "DRAWN") is None):
            return None
        end = group_end(tokens, scripts.end)
        if kind == "indicator":
            return indicator(self.event(group[1:-1])), end
        inner, conditioned = self._given(group)
        return conditioned(self._averaging("E", scripts.below)[0](indicator(self.event(inner)))), end

    def _bracketed_event(self, tokens: Tokens, index: int, before: Tokens) -> Built | None:
        """[x > 0] is an indicator. In a paper, so is an event that is an unknown function's argument."""
        group = tokens[index : group_end(tokens, index)]
        if group[0].value not in ("[", "iverson") or find(group[1:-1], "RELATION", "MEMBER") is None:
            return None
        if before and before[-1].type in ("NAME", "SUBSCRIPT", "HEAD") and group[0].value == "[":
            return None
        return indicator(self.event(group[1:-1])), index + len(group)

    def _divergence(self, _: str, token: Lexeme, scripts: Scripts, tokens: Tokens) -> Built | None:
        group = group_at(tokens, scripts.end)
        label = "".join(str(part.value) for part in scripts.below).upper()
        bars = split(group[1:-1], lambda t: t.type == "COMMA" and t.value == "norm")
        parts = split(group[1:-1], lambda t: t.type == "COMMA") if len(bars) < 2 else bars
        is_named = token.value in ("KL", "K_cal") or label == "KL" or len(bars) == 2
        if len(parts) != 2 or not all(parts) or label not in ("", "KL") or scripts.above or not is_named:
            return None
        return Call("KL", tuple(map(self._or_opaque, parts))), group_end(tokens, scripts.end)
