"""The rules that get a sign by moving one variable along an interval."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from pacverify.coq.replay.derivatives import derivative_code, has_slope, slope
from pacverify.coq.replay.forms import NONNEGATIVE, WORDS, Held, form, literal
from pacverify.coq.replay.limits import Approach
from pacverify.coq.replay.normal_forms import signed
from pacverify.coq.replay.script import Script
from pacverify.coq.replay.steps import (
    MOVING,
    by_cases,
    concluded,
    evidence,
    needed,
    offer_all,
    replays,
    unknown,
)
from pacverify.coq.syntax import NotExported, argument, code
from pacverify.formulas.events import INFINITY, MINUS_INFINITY
from pacverify.formulas.tree import Binary, Expr, Name, substitute
from pacverify.symbolic.algebra.signs import ANY, NEGATIVE, NULL, POSITIVE, Signs, of_sum, times
from pacverify.symbolic.algebra.terms import Term, variable
from pacverify.symbolic.proof.tree import Proof


class OpenStretch(NamedTuple):
    x: Name
    low: Term | None
    high: Term | None

    @property
    def margins(self) -> list[Expr | None]:
        """What is positive inside."""
        low, high = (form(end) if end else None for end in self[1:])
        return [low and Binary("-", self.x, low), high and Binary("-", high, self.x)]

    @property
    def within(self) -> str:
        ends = (f"(Some {argument(form(end))})" if end else "None" for end in self[1:])
        return f"within {' '.join(ends)} {code(self.x)}"

    def everywhere(
        self, script: Script, steps: Sequence[Proof], prove: Callable[[Script], tuple[str, str]]
    ) -> str:
        """The lemma that a statement holds all along it. `prove` gives the statement and its proof."""
        inner, names = script.branch(self.x.name), [script.fresh("end"), script.fresh("end")]
        for margin, name in zip(self.margins, names, strict=True):
            if margin:
                term = literal(margin)
                inner.suppose(term, inner.restated(term, Held(margin, POSITIVE, name)))
        offer_all(inner, steps)
        statement, proof = prove(inner)
        opening = (
            f"rename {code(self.x)} into {script.fresh('outer')}; intros {code(self.x)} [{' '.join(names)}]."
        )
        lines = [opening, *inner.lines, f"exact {proof}."]
        return script.lemma(f"forall {code(self.x)}, {self.within} -> {statement}", lines)

    def inside(self, script: Script, signs: Signs) -> list[str]:
        return [signed(script, margin, signs).proof if margin else "Logic.I" for margin in self.margins]


@replays("RANGE")
def _range(script: Script, step: Proof, term: Term, signs: Signs) -> Held:
    x: Any = step.arguments["variable"]
    line = OpenStretch(x, evidence(step, "low"), evidence(step, "high"))
    moving = next((each for each in step.premises if each.rule.name in MOVING), None)
    if moving is None or moving.rule.name != "MONOTONE":
        raise unknown(moving or step)
    carried: Any = moving.arguments.get("carried", ())
    offer_all(script, moving.premises[: len(carried)])
    parts, found = moving.premises[len(carried) :], list[Held]()

    def along(inner: Script) -> tuple[str, str]:
        found.append(_monotone(inner, moving, parts, line, term))
        return f"has {WORDS[found[0].signs]} {argument(form(term))}", found[0].proof

    lemma = line.everywhere(script, parts, along)
    if all(margin is None or 0 not in script.fact(literal(margin)).signs for margin in line.margins):
        inside = " ".join(line.inside(script, POSITIVE))
        return concluded(
            script, term, Held(form(term), found[0].signs, f"({lemma} _ (conj {inside}))"), signs
        )

    def to_the_ends(inner: Script) -> str:
        width = Binary("-", form(line.high), form(line.low)) if line.low and line.high else None
        if line.low and line.high:
            gaps = inner.fact(variable(x.name) - line.low) + inner.fact(line.high - variable(x.name))
            inner.record(line.high - line.low, inner.restated(line.high - line.low, gaps))
        wide = signed(inner, width, POSITIVE).proof if width else "Logic.I"
        ends = " ".join(line.inside(inner, NONNEGATIVE))
        proof = f"(to_the_ends {lemma} {slope(inner, form(term), x, x)[1]} {ends} {wide})"
        return f"exact {Held(form(term), found[0].signs | NULL, proof).weakened(signs | NULL)}"

    def at_one_point(inner: Script) -> str:
        offer_all(inner, step.premises[-1].premises)
        return f"exact {inner.fact(term, signs | NULL).weakened(signs | NULL)}"

    block, meets = script.branch(), step.premises[-1].rule.name == "CASE"
    cases = [(line.high - line.low, NULL, at_one_point)] if meets and line.low and line.high else []
    last = by_cases(block, cases, to_the_ends)
    return script.hold(form(term), signs | NULL, [*block.lines, f"{last}."])


def _monotone(script: Script, step: Proof, parts: Sequence[Proof], line: OpenStretch, term: Term) -> Held:
    """In a block where the variable lies inside the range."""
    function, x = needed(step, "function"), line.x
    rate, rates = function.derivative(x.name), list[Signs]()

    def slopes(inner: Script) -> tuple[str, str]:
        proof, held = has_slope(inner, form(function), x, x, form(rate)), inner.fact(rate)
        rates.append(held.signs)
        statement = derivative_code(form(function), x, x, form(rate))
        return (
            f"{statement} /\\ has {WORDS[held.signs]} {argument(form(rate))}",
            f"(conj {proof} {held.proof})",
        )

    lemma = line.everywhere(script, parts, slopes)
    held = Held(form(function), ANY, f"(has_any {argument(form(function))})")
    for end in [each for each in parts if each.rule.name in ("END_VALUE", "END_LIMIT")]:
        point: Any = end.arguments["point"]
        lower = end.arguments.get("side") == "+" or point == MINUS_INFINITY
        value, tends = _end(script, end, function, line, lower)
        change, there = rates[0] if lower else times(rates[0], NEGATIVE), signed(script, value)
        inside = " ".join(line.inside(script, POSITIVE))
        proof = f"({'from_start' if lower else 'from_finish'} {lemma} {tends} {there.proof} (conj {inside}))"
        signs = of_sum([change, change | NULL, there.signs])
        held = script.hold(form(function), signs, f"exact {proof}")
    return script.restated(term, held * script.fact(needed(step, "divisor")))


def _end(script: Script, step: Proof, function: Term, line: OpenStretch, lower: bool) -> tuple[Expr, str]:
    """The function's limit at an end of the range, and the proof."""
    end = line.low if lower else line.high
    if end and step.rule.name == "END_VALUE":
        proof = f"(continuous {slope(script, form(function), line.x, form(end))[1]})"
        value = substitute(form(function), {line.x.name: form(end)})
        return value, f"({'from_above' if lower else 'from_below'} {proof})"
    place = ("Above" if lower else "Below") if end else ("MinusInfinity" if lower else "Infinity")
    value, proof = Approach(script, line.x, place, form(end) if end else None).limit(form(function))
    if value in (INFINITY, MINUS_INFINITY):
        raise NotExported("a monotone function's infinite limit is not exported")
    return value, proof
