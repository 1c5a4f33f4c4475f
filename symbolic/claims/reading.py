"""A claim with its assumptions and definitions, from plain text or LaTeX to trees."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from functools import partial

from pacverify.core.errors import FormulaError
from pacverify.formulas import plain
from pacverify.formulas.events import as_chain, checked_event
from pacverify.formulas.latex import parser as latex
from pacverify.formulas.latex.applications import is_simple
from pacverify.formulas.latex.readings import Ambiguity, Reading
from pacverify.formulas.roles import Roles, signatures
from pacverify.formulas.tree import Binary, Expr, Name, free_names
from pacverify.symbolic.claims.choices import Choices, in_every_reading
from pacverify.symbolic.claims.meaning import interpret
from pacverify.symbolic.claims.misreadings import refuse_misreadings
from pacverify.symbolic.claims.parts import ClaimPart, PartKind, trees_of, within
from pacverify.symbolic.claims.statement import Claim, Statement

_LATEX = re.compile(r"[\\{$]")
# Textbooks write E[XY] and E[g(X)h(Y)] with no command at all.
_MEAN = re.compile(r"\b(?:E|Var|Cov)\[")
_SIDE_BY_SIDE = re.compile(r"[])]\s*[A-Za-z](?![a-z])|\b[A-Z]{2}\b(?!\()")
_PLAIN_ONLY = re.compile(r"[*~]|\b(?!Var|Cov)[A-Za-z]*[a-z]{2}")
_HEAD = re.compile(
    r"[\s$]*((?:[^=({]|\{[^{}=]*(?:\{[^{}=]*\}[^{}=]*)*\})+?)\s*(?:\\left\s*|\\bigl?\s*)?\([^=]*="
)
_MEMBERSHIP = re.compile(r"\\in\b|∈|\sin\b")
# The scopes that books do not agree on.
_TRIED_BOTH = (
    Ambiguity.WIDE_BODY,
    Ambiguity.SHORT_BODY,
    Ambiguity.OUTER_POWER,
    Ambiguity.MEAN_OF_POWER,
    Ambiguity.INNER_POWER,
)


def read_statement(claim: Claim) -> Statement:
    """Raises InputError for anything that is not a well-formed claim."""
    return in_every_reading(partial(_read, _Texts(claim)))


def read_definitions(claim: Claim) -> list[ClaimPart]:
    texts = _Texts(claim)
    return [part for part in texts.parse(texts.reading()) if part.kind == "define"]


def _is_latex(text: str) -> bool:
    is_textbook = _MEAN.search(text) and _SIDE_BY_SIDE.search(text) and not _PLAIN_ONLY.search(text)
    return bool(is_textbook or _LATEX.search(text))


def _read(texts: _Texts, choices: Choices) -> Statement:
    reading = texts.reading()
    parts = texts.parse(reading)
    if any(part.is_latex for part in parts):
        reading = replace(
            texts.reading(), factors=_factors(parts, reading, choices), of_events=reading.of_events
        )
        parts = texts.parse(reading)
    met = [each for each in _TRIED_BOTH if each in reading.met]
    if unusual := [e for e in met if choices.pick("add brackets to settle it", ("", f"we read {e.value}"))]:
        reading = replace(
            texts.reading(), factors=reading.factors, of_events=reading.of_events, unusual=frozenset(unusual)
        )
        usual, parts = parts, texts.parse(reading)
        if _cancellations(parts) > _cancellations(usual):
            raise FormulaError("in this reading a term is taken from itself")
    refuse_misreadings(parts, reading)
    return interpret(parts, reading, choices)


def _cancellations(parts: list[ClaimPart]) -> int:
    """E[f(X)²] − E[f(X)]² is not meant as 0."""
    nodes = (node for part in parts for node in part.nodes)
    return sum(isinstance(n, Binary) and n.operator == "-" and n.left == n.right for n in nodes)


def _factors(parts: list[ClaimPart], reading: Reading, choices: Choices) -> frozenset[str]:
    """The names that multiply the bracket after them. Unless the claim shows which, both are tried."""
    roles = Roles.of(trees_of(parts), signatures([part.trees for part in parts if part.kind == "define"]))
    stems = {name: known.stem for name, known in reading.subscripted.items()}
    numbers = roles.numbers
    factors, numerical_stems = set(numbers), {stems[name] for name in numbers if name in stems}
    for name, uses in roles.applied.items():
        if name in roles.laws or any(use.arguments[1:] or use.indices for use in uses):
            factors.discard(name)
            continue
        is_number = name in numbers or stems.get(name) in numerical_stems
        looks_applied = any(is_simple(use.arguments[0]) for use in uses)
        options = (f"{name}(…) is a function's value", f"{name}(…) is a product")
        advice = f"write {name} \\cdot (…) for a product, or define {name}(x) or assume something of it"
        is_factor = is_number
        if is_number == looks_applied:
            is_factor = is_number != bool(choices.pick(advice, options[:: -1 if is_number else 1]))
        (factors.add if is_factor else factors.discard)(name)
    return frozenset(factors)


class _Texts:
    """In LaTeX `lam` is a product of three letters, unless a plain part of the claim uses it as a name."""

    def __init__(self, claim: Claim) -> None:
        self._texts: list[tuple[PartKind, str]] = [("claim", claim.text)]
        self._texts += [("assume", text) for text in claim.assume]
        self._texts += [("define", text.replace(":=", " =")) for text in claim.define]
        self._any_latex = any(_is_latex(text) for _, text in self._texts)
        self._names, self._functions = {"oo", "pi"}, set[str]()
        for kind, text in self._texts:
            if kind == "define" and (head := _HEAD.match(text)):
                with within(kind, head[1]):
                    name = self._part(kind, head[1], Reading()).trees[0]
                self._functions.update([name.name] if isinstance(name, Name) else [])
        for _, text in self._texts if self._any_latex else ():
            with suppress(FormulaError):
                for clause in () if _is_latex(text) else plain.parse_clauses(text, self._functions):
                    self._names.update(name for name in free_names(clause) if re.search("[A-Za-z]{2}", name))

    def reading(self) -> Reading:
        return Reading(frozenset(self._functions), frozenset(self._names))

    def parse(self, reading: Reading) -> list[ClaimPart]:
        parts = []
        for kind, text in self._texts:
            with within(kind, text):
                parts.append(self._part(kind, text, reading))
        return parts

    def _part(self, kind: PartKind, text: str, reading: Reading) -> ClaimPart:
        """Beside LaTeX, 2x and r(1 - r) are LaTeX too. A word could be a name or a product, so it is not."""
        if _is_latex(text):
            return self._parsed(kind, text, reading)
        if not self._any_latex or re.search("[A-Za-z]{2}", text):
            return self._parsed(kind, text, None)
        with suppress(FormulaError):
            if not re.search(r"[^\W\d]'*\s*[(\[]", text):
                return self._parsed(kind, text, None)
        return self._parsed(kind, text, reading)

    def _parsed(self, kind: PartKind, text: str, reading: Reading | None) -> ClaimPart:
        if kind == "assume":
            return ClaimPart(kind, tuple(self._clauses(text, reading)), (), text, bool(reading))
        try:
            chain = latex.parse(text, reading) if reading else plain.parse_chain(text, self._functions)
        except FormulaError:
            clauses = self._clauses(text, reading) if kind == "claim" and _MEMBERSHIP.search(text) else []
            if len(clauses) != 1 or not (between := as_chain(checked_event(clauses[0]))):
                raise
            chain = between  # x ∈ [a, b]
        return ClaimPart(kind, chain.sides, chain.relations, text, bool(reading))

    def _clauses(self, text: str, reading: Reading | None) -> list[Expr]:
        return latex.parse_clauses(text, reading) if reading else plain.parse_clauses(text, self._functions)
