"""What all parts of the search for one proof share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from pacverify.formulas.tree import Binder, Call, Expr, Name, Relation, Unknown, children
from pacverify.symbolic.budget import Budget
from pacverify.symbolic.claims.statement import Statement
from pacverify.symbolic.probability.normal.forms import Element, Form
from pacverify.symbolic.proof.tree import Proof
from pacverify.symbolic.scalar import ScalarProver


def outside_binders(root: Expr) -> Iterator[Expr]:
    """Every node that is not in a binder, and is not a law."""
    stack = [root]
    while stack:
        yield (node := stack.pop())
        if not (isinstance(node, Binder) or (isinstance(node, Call) and node.function in ("KL", "mass"))):
            stack.extend(reversed(children(node)))


def _words(name: str) -> list[str]:
    return name.lower().replace("cal", "_").split("_")


class Truth(NamedTuple):
    """A form is >= 0, > 0, = 0 or != 0."""

    form: Form
    relation: Relation
    proof: Proof


class Effort(NamedTuple):
    goals: int  # that a search looks at
    nesting: int  # of searches within searches
    depth: int  # of the prover for real variables
    steps: int  # that one call of that prover may take
    theorems: bool = True


EFFORTS = (Effort(6, 1, 1, 60, False), Effort(25, 2, 3, 200), Effort(150, 3, 5, 12_000))


@dataclass
class Session:
    """With `granting`, the sign of one quantity may be granted, and a proof cites no needless premise."""

    statement: Statement
    budget: Budget
    effort: Effort = EFFORTS[-1]
    granting: bool = False
    hints: frozenset[str] = frozenset()
    scalar: ScalarProver = field(default_factory=ScalarProver)
    stand_ins: dict[Element, str] = field(default_factory=dict)  # the real variable for each opaque term
    guide: Callable[[Expr], bool] | None = None  # whether a formula is positive in some model
    nesting: int = 0  # searches under way
    delegated: int = 0  # questions to the methods for known functions that are under way
    chain: int = 0  # intervals being worked out
    _noted: list[Proof] = field(default_factory=list)

    @cached_property
    def divergences(self) -> list[tuple[Expr, ...]]:
        """The pairs of laws whose divergence is in the statement, outside any binder, and so is finite."""
        links = self.statement.links + self.statement.hypotheses
        nodes = (node for link in links for side in link[::2] for node in outside_binders(side))
        return [node.arguments for node in nodes if isinstance(node, Call) and node.function == "KL"]

    @cached_property
    def whole_space(self) -> Expr | None:
        """The set that the laws are taken to be on: the only one, if it is named as the H of h ∈ H is."""
        statement = self.statement
        links = (*statement.links, *statement.hypotheses, *(each.link for each in statement.general))
        binders = [node for link in links for node in link.nodes if isinstance(node, Binder)]
        sets = [
            node for node in binders if len(node.arguments) == 1 and node.kind not in ("E", "Var", "limit")
        ]
        for node in sets:
            (collection,), letter = node.arguments, node.variables[0].lower()
            is_named = isinstance(collection, Name) and letter in _words(collection.name)
            if is_named and all(other.arguments == node.arguments for other in sets):
                return collection
        return None

    @cached_property
    def is_about_numbers(self) -> bool:
        """With no law and no unknown function, nothing is taken to be finite, and kl may be ∞."""
        statement = self.statement
        links = (*statement.links, *statement.hypotheses, *(each.link for each in statement.general))
        nodes = (node for link in links for node in link.nodes)
        heads = (getattr(node, "kind", None) or getattr(node, "function", type(node)) for node in nodes)
        return not self.granting and {"E", "Var", "KL", Unknown}.isdisjoint(heads)

    def note(self, proofs: Iterable[Proof]) -> None:
        self._noted.extend(proofs)

    @contextmanager
    def noting(self) -> Iterator[list[Proof]]:
        """Collects what the answers inside the block rest on, apart from what is collected outside."""
        outside, self._noted = self._noted, []
        try:
            yield self._noted
        finally:
            self._noted[:] = dict.fromkeys(self._noted)
            self._noted = outside
