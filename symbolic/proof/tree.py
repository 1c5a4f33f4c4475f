"""A proof as data: a tree of named rules, on the same formulas that the parsers yield."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from pacverify.formulas.tree import Chain, Expr, Link
from pacverify.symbolic.proof.rules import Rule

# A formula, a relation, words, or a tuple of these.
Evidence = Expr | Link | str | tuple[Any, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Proof:
    """`conclusion` is defined and true wherever the hypotheses in force hold.

    Those are the claim's assumptions and the `hypotheses` of the steps above this one. One object may be a
    premise of several steps.
    """

    rule: Rule
    conclusion: Link
    premises: tuple[Proof, ...] = ()
    arguments: Mapping[str, Evidence] = field(default_factory=dict)
    hypotheses: tuple[Link, ...] = ()  # assumed in the premises
    role: str = ""  # what it is to the step above, such as "the derivative"
    # For the reader only. A routine step goes without saying, and `shown` stands in for the conclusion.
    routine: bool = False
    shown: Chain | None = None
    mentions: Mapping[str, Evidence] = field(default_factory=dict)  # stand in for arguments among the words

    def __repr__(self) -> str:
        return f"<proof by {self.rule.label}, of {sum(1 for _ in self.walk())} steps>"

    def serving(self, role: str) -> Proof:
        return replace(self, role=role)

    def giving(self, **arguments: Evidence) -> Proof:
        return replace(self, arguments={**self.arguments, **arguments})

    def silenced(self) -> Proof:
        """The same, with every step routine."""
        return replace(self, routine=True, premises=tuple(premise.silenced() for premise in self.premises))

    def walk(self) -> Iterator[Proof]:
        """Each distinct step once, a conclusion before its premises."""
        stack, seen = [self], set[Proof]()
        while stack:
            if (proof := stack.pop()) not in seen:
                seen.add(proof)
                yield proof
                stack.extend(reversed(proof.premises))

    @property
    def cited(self) -> list[Rule]:
        """The textbook theorems that it rests on."""
        return list(dict.fromkeys(step.rule for step in self.walk() if step.rule.cited))

    def map(self, change: Callable[[Expr], Expr]) -> Proof:
        """The proof with every formula changed, such as to put back what a variable stood for."""
        done: dict[Proof, Proof] = {}

        def changed(evidence: Evidence) -> Evidence:
            if isinstance(evidence, Link):
                return evidence.map(change)
            if isinstance(evidence, tuple):
                return tuple(map(changed, evidence))
            return evidence if isinstance(evidence, str) else change(evidence)

        def rebuilt(proof: Proof) -> Proof:
            if proof not in done:
                done[proof] = replace(
                    proof,
                    conclusion=proof.conclusion.map(change),
                    premises=tuple(map(rebuilt, proof.premises)),
                    arguments={name: changed(value) for name, value in proof.arguments.items()},
                    mentions={name: changed(value) for name, value in proof.mentions.items()},
                    hypotheses=tuple(link.map(change) for link in proof.hypotheses),
                    shown=proof.shown and replace(proof.shown, sides=tuple(map(change, proof.shown.sides))),
                )
            return done[proof]

        return rebuilt(self)
