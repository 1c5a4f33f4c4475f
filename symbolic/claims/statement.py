"""A claim as it was written, and what it means."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from pacverify.core.findings import Step
from pacverify.formulas.random_terms import ABOUT_LAWS
from pacverify.formulas.tree import Binder, Call, Chain, Expr, Link, Unknown


@dataclass(frozen=True)
class Claim:
    """As the user wrote it."""

    text: str
    assume: tuple[str, ...] = ()
    define: tuple[str, ...] = ()


class General(NamedTuple):
    """A relation that holds for all values of `variables` at which the guards hold.

    An assumption about a random name is general in its outcome. `label` names a lemma, for a proof to cite.
    """

    variables: tuple[str, ...]
    link: Link
    guards: tuple[Link, ...] = ()
    label: str = ""


class Distributed(NamedTuple):
    """X ~ law. A free index of the random name stands for every index, and may occur in the law."""

    name: Unknown
    law: Expr


@dataclass(frozen=True)
class Statement:
    """The links that a claim means, with its definitions written out, and all that it assumes."""

    claim: Chain  # as it was read
    links: tuple[Link, ...]
    hypotheses: tuple[Link, ...] = ()
    general: tuple[General, ...] = ()
    integers: frozenset[str] = frozenset()  # variables, and unknown functions, whose values are whole
    laws: frozenset[str] = frozenset()  # variables that stand for distributions
    distributed: tuple[Distributed, ...] = ()
    # Each group of random names is mutually independent. A free index stands for all of a family's members.
    independent: tuple[tuple[Unknown, ...], ...] = ()
    identical: tuple[Unknown, ...] = ()  # families whose members have one law
    reading: tuple[Step, ...] = ()  # the assumptions, definitions and conventions, to be shown
    others: tuple[Statement, ...] = ()  # other fair readings, on which a verdict must agree
    doubt: tuple[str, str] = ("", "")  # in one of those: how it differs, and how to settle the question
    unread: tuple[str, ...] = ()  # notation whose meaning was left arbitrary, so that nothing can be refuted
    sources: tuple[tuple[Link, int], ...] = ()  # for each assumed relation, the number of its assumption

    @property
    def meaning(self) -> tuple[object, ...]:
        return self.links, self.hypotheses, self.general, self.integers, self.distributed, self.unread

    @property
    def variables(self) -> list[str]:
        return list(dict.fromkeys(name for link in self.hypotheses + self.links for name in link.variables))

    @property
    def is_scalar(self) -> bool:
        """Whether it speaks only of real variables and known functions, with derivatives and limits."""
        if self.general or self.integers or self.distributed or self.independent or self.identical:
            return False
        return all(is_scalar(node) for link in self.hypotheses + self.links for node in link.nodes)


def is_scalar(node: Expr) -> bool:
    """Of this node alone, whatever its children are."""
    if isinstance(node, Binder):
        return node.kind in ("diff", "limit")
    return not (isinstance(node, Unknown) or (isinstance(node, Call) and node.function in ABOUT_LAWS))
