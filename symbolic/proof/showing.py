"""Any proof as lines that a reader can follow: each statement, and under it what it rests on."""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from pacverify.core.errors import shorten
from pacverify.core.findings import Step
from pacverify.formulas.tree import Binder, Chain, Expr, Link, Name, Number, Relation
from pacverify.formulas.typeset import to_latex
from pacverify.formulas.unparse import unparse
from pacverify.symbolic.proof.rules import ScalarRule
from pacverify.symbolic.proof.tree import Evidence, Proof

_MAX_LENGTH = 4000  # characters in a formula that is written out
_MAX_MENTION = 200  # and in one that stands among the words
# From this length, a formula that comes up again gets a name. One that is compared with 0 gets it sooner.
_NAMED_LENGTH, _NAMED_TERM_LENGTH = 120, 36
_MIRRORED: dict[Relation, Relation] = {">": "<", ">=": "<="}


class _Line(NamedTuple):
    words: str
    chains: Sequence[Chain]
    level: int


def show_proof(proof: Proof, level: int = 0, claim: Link | None = None) -> tuple[Step, ...]:
    """Text, Markdown and LaTeX are all made from these. `claim` has just been shown, and is not repeated."""
    lines = list(_lines(proof, level, _text(claim) if claim else "", set()))
    return tuple(_Namer(lines).steps())


def _lines(proof: Proof, level: int, above: str, done: set[Proof]) -> Iterator[_Line]:
    """`above` is the conclusion of the line that this one stands under."""
    repeated = proof in done
    done.add(proof)
    if not proof.routine:
        own, hypotheses = _text(proof.conclusion), _joined(proof.hypotheses)
        chains = [proof.shown or _chain(proof.conclusion)] if proof.shown or own != above else []
        if proof.rule in (ScalarRule.CASE, ScalarRule.FOR_ANY):
            chains, hypotheses = hypotheses, []
        words = "as above" if repeated and proof.premises else _words(proof, hypotheses)
        yield _Line(", ".join(filter(None, (proof.role, words))), [c for c in chains if c.sides], level)
        level, above = level + 1, own
        if hypotheses and not repeated and "{hypotheses}" not in proof.rule.words:
            yield _Line("given", hypotheses, level)
    for premise in () if repeated else proof.premises:
        yield from _lines(premise, level, above, done)


def _words(proof: Proof, hypotheses: Sequence[Chain]) -> str:
    def mention(match: re.Match[str]) -> str:
        if match[1] == "hypotheses":
            return ", ".join(map(unparse, hypotheses)) or "all its values"
        return shorten(_text({**proof.arguments, **proof.mentions}[match[1]]), _MAX_MENTION)

    return re.sub(r"\{(\w+)\}", mention, proof.rule.words)


def _text(evidence: Evidence) -> str:
    if isinstance(evidence, Link):
        return unparse(_chain(evidence))
    if isinstance(evidence, tuple):
        spaced = any(isinstance(part, str) and part.startswith(" ") for part in evidence)
        return ("" if spaced else ", ").join(map(_text, evidence))
    return evidence if isinstance(evidence, str) else unparse(evidence)


def _chain(link: Link) -> Chain:
    return Chain((link.left, link.right), (link.relation,))


def _joined(links: Sequence[Link]) -> list[Chain]:
    """`0 < x < 1` for x > 0 and 1 > x."""
    chains: list[Chain] = []
    for link in links:
        last = chains[-1].links() if chains else []
        if len(last) == 1:
            first, second = (_rising(each) for each in (last[0], link))
            if first.right == second.left and {first.relation, second.relation} <= {"<", "<="}:
                chains[-1] = Chain((first.left, first.right, second.right), (first.relation, second.relation))
                continue
        chains.append(_chain(_rising(link) if isinstance(link.left, Number) else link))
    return chains


def _rising(link: Link) -> Link:
    return Link(link.right, _MIRRORED[link.relation], link.left) if link.relation in _MIRRORED else link


class _Namer:
    """Writes a long formula once, and then by its name."""

    def __init__(self, lines: list[_Line]) -> None:
        self._lines = lines
        self._texts: dict[int, str] = {}
        self._uses: Counter[str] = Counter()
        self._terms: set[str] = set()
        for chain in (chain for line in lines for chain in line.chains):
            for side in chain.sides:
                self._uses[text := self._written(_subject(side))] += 1
                if _subject(side) is not side or self._written(chain.sides[-1]) == "0":
                    self._terms.add(text)
        taken = set(re.findall(r"F_\d+", " ".join([*self._uses, *(line.words for line in lines)])))
        self._unused = (Name(name) for i in itertools.count(1) if (name := f"F_{i}") not in taken)
        self._names: dict[str, Name] = {}

    def _written(self, formula: Expr) -> str:
        if id(formula) not in self._texts:
            self._texts[id(formula)] = unparse(formula)
        return self._texts[id(formula)]

    def steps(self) -> Iterator[Step]:
        for words, chains, level in self._lines:
            if any(len(self._written(side)) > _MAX_LENGTH for chain in chains for side in chain.sides):
                yield Step(f"{words} (the formula is too long to show)", level=level)
                continue
            definitions: list[Chain] = []
            shown = [self._shortened(chain, definitions) for chain in chains]
            if definitions:
                yield _step("write", definitions, level)
            yield _step(words, shown, level)

    def _shortened(self, chain: Chain, definitions: list[Chain]) -> Chain:
        sides, relations = list(chain.sides), list(chain.relations)
        for place, side in reversed(list(enumerate(sides))):
            text = self._written(subject := _subject(side))
            if text not in self._names:
                least = _NAMED_TERM_LENGTH if text in self._terms else _NAMED_LENGTH
                if self._uses[text] < 2 or len(text) < least:
                    continue
                self._names[text] = next(self._unused)
                if subject is side and (place == 0 or relations[place - 1] == "="):
                    sides.insert(place, self._names[text])
                    relations.insert(place, "=")
                    continue
                definitions.append(Chain((self._names[text], subject), ("=",)))
            name = self._names[text]
            sides[place] = (
                replace(side, body=name) if isinstance(side, Binder) and subject is not side else name
            )
        return Chain(tuple(sides), tuple(relations))


def _subject(side: Expr) -> Expr:
    return side.body if isinstance(side, Binder) and side.kind in ("diff", "limit") else side


def _step(words: str, chains: Sequence[Chain], level: int) -> Step:
    return Step(words, ", ".join(map(unparse, chains)), ", \\quad ".join(map(to_latex, chains)), level)
