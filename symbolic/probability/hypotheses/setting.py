"""The hypotheses in force, complete with the prover for real variables."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import Self

from pacverify.formulas.random_terms import indicator
from pacverify.formulas.tree import Binder, Call, Expr, Link, Relation
from pacverify.symbolic.algebra.obstacles import Unsupported
from pacverify.symbolic.probability.hypotheses.abstraction import Abstraction
from pacverify.symbolic.probability.hypotheses.session import Truth, outside_binders
from pacverify.symbolic.probability.hypotheses.signs import Signed
from pacverify.symbolic.probability.normal.events import OPPOSITE, oriented
from pacverify.symbolic.probability.normal.forms import Form
from pacverify.symbolic.probability.normal.linear import (
    is_inhabited,
    is_linear,
    linear_kind,
    pointwise,
    ranges,
)
from pacverify.symbolic.probability.normal.reading import body_of, range_of
from pacverify.symbolic.probability.normal.writing import comparison, number, tree
from pacverify.symbolic.proof.rules import ProbabilityRule, ScalarRule
from pacverify.symbolic.proof.tree import Proof

_SIDE_DEPTH = 2


class Setting(Signed):
    is_root = False  # it holds just the statement's assumptions
    goal: Link | None = None  # a claim that is defined here

    @abstractmethod
    def derives(self, form: Form, relation: Relation) -> bool:
        """As `shows`, by a search of its own."""

    @abstractmethod
    def simplest(self, form: Form) -> Form:
        """An equal form, as small as the equations among the hypotheses readily make it."""

    @abstractmethod
    def all_about(self, form: Form, with_theorems: bool = True) -> list[Truth]:
        """What the hypotheses, the theorems and the plug-ins say of a form's terms."""

    def fails_in_a_model(self, form: Form, relation: Relation) -> bool:
        """Whether a model of the assumptions shows that a goal is not worth trying. It only saves work."""
        if self.session.guide is None:
            return False
        failure: Expr = indicator(Call(OPPOSITE[relation], (tree(form), number(0))))
        frame = self
        while frame.parent:
            if reach := frame.reach:
                if reach.family not in ("law", "integers", "set"):
                    return False
                failure = Binder(linear_kind(reach), frame.variables, failure, tuple(map(tree, reach.ends)))  # type: ignore[arg-type]
            elif not frame.goal:
                return False
            frame = frame.parent
        return frame.is_root and self.session.guide(failure)

    def supposing(self, form: Form, relation: Relation) -> Self:
        """With one more hypothesis, which is defined."""
        child, (form, relation) = self.child(), oriented(form, relation)
        link = comparison(form, relation)
        child.hypotheses += (link,)
        child.add(form, relation, Proof(ScalarRule.ASSUMPTION, link))
        return child

    def about(self, link: Link) -> Self:
        child = self.child()
        child.goal, child.names = link, self.names | set(link.variables)
        return child

    @cached_property
    def written(self) -> list[Expr]:
        """The parts of the goals, as they were written, that are defined here. The normal form hides them."""
        roots = list(self.goal[::2]) if self.goal else list(self._bodies())
        nodes = [node for root in roots for node in outside_binders(root)]
        return list(dict.fromkeys([*nodes, *(self.parent.written if self.parent else ())]))

    def _bodies(self) -> Iterator[Expr]:
        for node in self.parent.written if self.parent and self.reach else ():
            try:
                if isinstance(node, Binder) and self.parent and range_of(self.parent, node) == self.reach:
                    yield body_of(self, node)
            except Unsupported:
                continue

    def shows(self, form: Form, relation: Relation) -> bool:
        form, relation = oriented(form, relation)
        if self.holds(form, relation):
            return True
        key = ("shown", form, relation)
        return form.rational is None and self.remember(key, lambda: self._by_algebra(form, relation))

    def _at_each_point(self, form: Form, relation: Relation) -> bool:
        """Linearity splits Σ (bᵢ − aᵢ)² into pieces that have no sign."""
        is_split = (
            len(form.terms) > 1
            and relation != "="
            and all(any(is_linear(e) for e, _ in m) for m in form.terms)
        )
        for reach in ranges(self, form)[:1] if is_split else ():
            with self.session.noting() as used:
                body, rest = pointwise(self, form, reach)
                inner, sign = self.within(reach), ">" if relation == "!=" else relation
                has_room = reach.family != "measure" and is_inhabited(self, reach)
                is_shown = has_room and not rest.terms and inner.shows(body, sign)
            if is_shown:
                names = {"variables": ", ".join(inner.variables)}
                self.session.note(
                    [Proof(ProbabilityRule.POINTWISE, comparison(form, relation), tuple(used), names)]
                )
                return True
        return False

    def _by_algebra(self, form: Form, relation: Relation) -> bool:
        self._remembered["shown", form, relation] = False, []
        if self._at_each_point(form, relation):
            return True
        abstraction, depth = Abstraction(self), min(_SIDE_DEPTH, self.session.effort.depth)
        near, far = abstraction.related(form, 0), abstraction.related(form, 1)
        for truths in (near, far)[: 1 + (near != far)]:
            if proof := abstraction.prove(form, relation, truths, depth):
                self.session.note([proof])
                return True
        return False
