"""What each name of a statement stands for in a model: a number, an integer, a point, a law or a set."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any

from pacverify.formulas.random_terms import LAWS, OUTCOME, SPACE, is_random_name
from pacverify.formulas.tree import (
    Binary,
    Binder,
    Call,
    Expr,
    Link,
    Name,
    Unknown,
    free_names,
    walk,
)
from pacverify.numeric.certified.intervals import UnsureError
from pacverify.symbolic.claims.statement import Statement
from pacverify.symbolic.probability.hypotheses.independence import is_conditional
from pacverify.symbolic.probability.normal.reading import UNSAID, ends_of
from pacverify.symbolic.probability.normal.uses import is_label, uses


class Cast:
    def __init__(self, statement: Statement, links: Sequence[Link]) -> None:
        """`links` are all the relations that will be evaluated."""
        self._statement = statement
        roots = [side for link in links for side in link[::2]]
        laws = [Call("KL", (each.law, each.law)) for each in statement.distributed]
        nodes = [node for root in (*roots, *laws) for node in walk(root)]
        found = [each for root in (*roots, *laws) for each in uses(root)]
        self.binders = [node for node in nodes if isinstance(node, Binder)]
        self.laws = {name for name, use in found if use[0] == "law"} | statement.laws
        self.sets = {name for name, use in found if use[0] == "set"}
        discrete = (
            b
            for b in self.binders
            if b.kind in ("sum", "prod", "forall", "exists") or ends_of(b) != b.arguments
        )
        ends = (end for binder in discrete for end in binder.arguments)
        subscripts = {name for name, (_, shape, place) in found if shape and place < shape[1]}
        self.integers = statement.integers | subscripts | {name for end in ends for name in free_names(end)}
        numbers = {name for name, use in found if use[0] == "number"}
        self.points = {name for name, use in found if use[0] == "point" or name.startswith(OUTCOME)}
        self.points |= {name for name, use in found if use[0] == "argument"} - numbers - self.integers
        self.bound_laws = {
            binder.variables[0]
            for binder in self.binders
            if any(name == binder.variables[0] and use[0] == "law" for name, use in uses(binder.body))
        }
        drawn = self.over_points = [
            b for b in self.binders if len(ends_of(b)) == 1 and b.arguments[0] != SPACE
        ]
        is_sample = any(isinstance(node, Binary) for binder in drawn for node in binder.arguments)
        self.points_are_numbers = is_sample or not all(
            is_label(name, [b.body]) or name in self.bound_laws for b in drawn for name in b.variables
        )
        self.random = {node.shape for node in nodes if isinstance(node, Unknown) and is_random_name(node)}
        # Then the one point of a small model is not all that a law could be on.
        self.has_other_points = bool(self.random) or any(
            isinstance(node, Call) and node.function in LAWS for node in nodes
        )
        self.whole = statement.integers
        self.whole_laws = {law for name, law in statement.distributed if name.name in self.whole}
        self.parameters: dict[object, list[Unknown]] = {
            name.shape: [node for node in walk(law) if isinstance(node, Unknown)]
            for name, law in statement.distributed
        }
        self.independent = {name.shape for group in statement.independent for name in group}
        self.identical = {name.shape for name in statement.identical}

    def is_finite(self, binder: Binder, size: int) -> bool:
        """Whether the model's points may stand for its set. An unsaid range of numbers may be all of them."""
        if binder.variables[0] in self.bound_laws:
            return size == 1 and binder.kind != "sum" and not self.has_other_points
        (collection,) = binder.arguments
        if not isinstance(collection, Name):
            return False
        return not collection.name.startswith(UNSAID) or all(
            is_label(v, [binder.body]) for v in binder.variables
        )

    def law_of(self, name: Unknown, keys: tuple[Hashable, ...]) -> tuple[Expr, dict[str, Any]] | None:
        """The law that a random name is said to have, with the values of the indices that it may mention."""
        said = [each for each in self._statement.distributed if each.name.shape == name.shape]
        if not said:
            return None
        (pattern, law), *others = said
        names = [argument.name for argument in pattern.arguments[:-1] if isinstance(argument, Name)]
        varies = not set(names).isdisjoint(free_names(law))
        if (
            others
            or is_conditional(law)
            or len(set(names)) < len(keys)
            or (varies and name.shape in self.identical)
        ):
            raise UnsureError("the members of a family have laws of their own")
        return law, dict(zip(names, keys, strict=True))
