"""What the strategies share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple, Protocol

from pacverify.formulas.tree import (
    Constant,
    Expr,
    Link,
    Name,
    Negate,
    Number,
    Relation,
    fresh_name,
    replace_part,
    substitute,
)
from pacverify.symbolic.claims.statement import General
from pacverify.symbolic.domain.cases import Case
from pacverify.symbolic.proof.rules import ScalarRule
from pacverify.symbolic.proof.tree import Proof

NOUGHT, UNITY = Number(Fraction(0)), Number(Fraction(1))
MIRRORED: dict[Relation, Relation] = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}
_FRAME: tuple[ScalarRule, ...] = (
    ScalarRule.CASES,
    ScalarRule.CASE,
    ScalarRule.DIFFERENCE,
    ScalarRule.INFINITE,
    ScalarRule.ALGEBRA,
)
_FRAME += (ScalarRule.ROOT, ScalarRule.SUBSTITUTION, ScalarRule.DEFINITION, ScalarRule.LOG_LAW)


class Task(NamedTuple):
    """To show that a link is defined and true wherever the hypotheses are."""

    link: Link
    hypotheses: tuple[Link, ...]

    @property
    def variables(self) -> list[str]:
        return list(dict.fromkeys(name for link in (*self.hypotheses, self.link) for name in link.variables))

    def about(self, link: Link, *more: Link) -> Task:
        return Task(link, (*self.hypotheses, *more) if link.variables or more else ())


class Reduction(NamedTuple):
    """`conclude` makes the proof from those of the tasks. The hardest task comes first."""

    tasks: Sequence[Task]
    conclude: Callable[[list[Proof]], Proof]
    doubtful: Sequence[Task] = ()  # those that may well be false although the link is true


class Helper(Protocol):
    """What a strategy may ask of the search."""

    lemmas: Sequence[General]

    def cases(self, task: Task) -> list[Case]: ...

    def plausible(self, task: Task) -> bool:
        """Whether it holds at a few sampled points. That is never part of a proof."""

    def evident(self, task: Task) -> bool:
        """Whether it is proved with next to no search."""


def fresh_names(stem: str, count: int, taken: Iterable[str]) -> list[Name]:
    used, names = set(taken), []
    for _ in range(count):
        names.append(Name(fresh_name(f"{stem}_", used | {f"{stem}_"})))
        used.add(names[-1].name)
    return names


def hidden(link: Link, parts: Mapping[Name, Expr]) -> Link:
    for name, part in parts.items():
        link = Link(replace_part(link.left, part, name), link.relation, replace_part(link.right, part, name))
    return link


def put(link: Link, values: Mapping[str, Expr]) -> Link:
    return link.map(lambda side: substitute(side, values))


def finite(part: Expr) -> list[Link]:
    return [Link(part, "<", Constant("oo")), Link(part, ">", Negate(Constant("oo")))]


def quietly(proof: Proof) -> Proof:
    """A side condition is shown only if it took more than a glance."""
    steps = [step for step in proof.walk() if not step.routine and step.rule not in _FRAME]
    return proof if len(steps) > 1 else proof.silenced()


def supposing(hypotheses: Sequence[Link], proof: Proof) -> Proof:
    return Proof(ScalarRule.CASE, proof.conclusion, (proof,), {}, tuple(hypotheses)) if hypotheses else proof


def for_any(proof: Proof, hypotheses: Sequence[Link], names: Sequence[Name]) -> Proof:
    step = Proof(ScalarRule.FOR_ANY, proof.conclusion, (proof,), {"names": tuple(names)}, tuple(hypotheses))
    return replace(step, routine=proof.routine or not hypotheses)


def generalised(
    link: Link, parts: Mapping[Name, Expr], known: Sequence[Link], reasons: Sequence[Proof], main: Proof
) -> Proof:
    """`main` proves the link for any values of the names that satisfy `known`, as the parts do."""
    arguments = {"names": tuple(parts), "parts": tuple(parts.values())}
    return Proof(ScalarRule.GENERALISED, link, (*reasons, for_any(main, known, list(parts))), arguments)
