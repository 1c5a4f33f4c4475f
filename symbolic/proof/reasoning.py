"""What the prover for sums, integrals and expectations offers to the methods that plug into it."""

from __future__ import annotations

from typing import Protocol

from pacverify.formulas.tree import Binder, Expr, Link, Name
from pacverify.symbolic.budget import Budget
from pacverify.symbolic.proof.tree import Proof


class Reasoner(Protocol):
    """The hypotheses in force. It never changes: a method that adds to it gives a new one.

    A proof shows that its sides are defined, too. Any method may raise OutOfBudget.
    """

    @property
    def budget(self) -> Budget: ...

    @property
    def hypotheses(self) -> tuple[Link, ...]:
        """Those with no quantifier, as they were given."""

    def prove(self, link: Link) -> Proof | None:
        """By the whole search. It may ask the caller again, to a limited depth."""

    def quickly(self, link: Link) -> Proof | None:
        """By the normal form, known signs and the prover for real variables."""

    def defined(self, formula: Expr) -> Proof | None:
        """That it is a finite real number."""

    def assuming(self, *links: Link) -> Reasoner: ...

    def fresh(self, stem: str, integer: bool = False) -> tuple[Reasoner, Name]:
        """A variable that nothing mentions yet."""

    def inside(self, binder: Binder) -> tuple[Reasoner, Name, Expr]:
        """A fresh variable in the binder's range, and the body at that variable."""

    def forgetting(self, name: str) -> Reasoner:
        """Without the hypotheses that mention a variable."""

    def is_integer(self, formula: Expr) -> bool:
        """False means only that it is not evident."""

    def simplified(self, formula: Expr) -> Expr:
        """The normal form of a formula that is defined."""
