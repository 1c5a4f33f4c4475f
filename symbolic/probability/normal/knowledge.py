"""What the normal form asks of the hypotheses in force."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import dataclass, field
from typing import Protocol, Self

from pacverify.formulas.events import INTEGERS
from pacverify.formulas.tree import Expr, Relation
from pacverify.symbolic.probability.normal.forms import INFINITY, Element, Form
from pacverify.symbolic.proof.rules import Rule

_FAMILIES = {"E": "law", "Var": "law", "integral": "measure", "diff": "point", "limit": "point"}
_ON_INTEGERS = ("sum", "prod", "forall", "exists")


@dataclass(frozen=True)
class Over:
    """What bound variables range over: a law, integers, an interval, a set, or the way to a point."""

    family: str
    ends: tuple[Form, ...]
    mark: str = ""
    arity: int = 1
    hints: tuple[str, ...] = field(default=(), compare=False)

    @classmethod
    def of(cls, kind: str, ends: tuple[Form, ...], mark: str, hints: tuple[str, ...]) -> Over:
        family, collection = _FAMILIES.get(kind, "set"), ends[0].element
        if family == "set" and len(ends) == 1 and collection and collection.is_a("call", INTEGERS):
            return cls("integers", collection.parts, "", len(hints), hints)
        if len(ends) == 2 and family in ("set", "measure"):
            family = "integers" if kind in _ON_INTEGERS else "interval"
        return cls(family, ends, mark, len(hints), hints)

    def arguments(self, kind: str) -> tuple[Form, ...]:
        """The two ends of a supremum are those of an interval, so its integers are written as a set."""
        is_set = self.family == "integers" and kind not in _ON_INTEGERS
        return (Element("call", INTEGERS, self.ends).form,) if is_set else self.ends

    @property
    def is_bounded(self) -> bool:
        return self.family != "measure" and not any(end in (INFINITY, -INFINITY) for end in self.ends)

    @property
    def names(self) -> frozenset[str]:
        return frozenset[str]().union(*(end.names for end in self.ends))


def over(binder: Element) -> Over:
    return Over.of(binder.name, binder.parts[1:], binder.mark, binder.hints)


class Knowledge(Protocol):
    """Each answer that rests on a hypothesis is noted, so that a proof can cite it. False means unknown."""

    @property
    def variables(self) -> tuple[str, ...]:
        """The fresh variables, of knowledge that `within` gave."""

    def within(self, reach: Over) -> Self:
        """With fresh variables in this range. It is the same each time."""

    def form(self, formula: Expr) -> Form: ...

    def integral(self, reach: Over, body: Form) -> Form:
        """The mean, sum or integral of a form in the variables of `within(reach)`."""

    def holds(self, form: Form, relation: Relation, grant: bool = False) -> bool:
        """Whether it evidently has this relation to 0. With `grant`, a factor's sign may be granted."""

    def shows(self, form: Form, relation: Relation) -> bool:
        """The same, with the help of the prover for real variables."""

    def whole(self, form: Form) -> bool: ...

    def cite(self, rule: Rule, left: Form, right: Form, **arguments: Expr) -> None:
        """Note that a rule gave this equation."""

    def dominating(self, law: Form) -> list[Form]:
        """The laws that have mass wherever this one has."""

    def law_of(self, name: Element) -> Form | None: ...

    def is_identical(self, name: Element) -> bool:
        """Whether a random name is one of a family whose members have one law."""

    def are_independent(self, first: Set[Element], second: Set[Element]) -> bool:
        """Whether one set of random names is independent of the other."""

    def is_independent_family(self, names: Set[Element], index: str) -> bool:
        """Whether these random names, together, are independent from one value of an index to another."""

    def carries(self, reach: Over) -> bool:
        """Whether this set is taken to be the whole space that the laws are on."""
