"""The prover for statements that are not scalar."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Self

from pacverify.formulas.tree import (
    Binary,
    Binder,
    Call,
    Constant,
    Expr,
    Link,
    Name,
    Relation,
    free_names,
    walk,
)
from pacverify.symbolic.algebra.obstacles import Unsupported
from pacverify.symbolic.analysis import extension
from pacverify.symbolic.budget import Budget, OutOfBudget
from pacverify.symbolic.claims.statement import General
from pacverify.symbolic.probability.hypotheses.abstraction import Abstraction, has_no_form
from pacverify.symbolic.probability.hypotheses.schemas import Schema
from pacverify.symbolic.probability.hypotheses.session import Session, Truth, outside_binders
from pacverify.symbolic.probability.hypotheses.setting import Setting
from pacverify.symbolic.probability.normal.events import oriented
from pacverify.symbolic.probability.normal.forms import Form
from pacverify.symbolic.probability.normal.reading import body_of, range_of
from pacverify.symbolic.probability.normal.uses import is_label
from pacverify.symbolic.probability.normal.writing import comparison, element_tree, tree
from pacverify.symbolic.probability.search.best_first import search, weight
from pacverify.symbolic.probability.search.bounding import replacements
from pacverify.symbolic.probability.search.definedness import (
    Definedness,
    is_about_finite_numbers,
    is_concrete,
    is_opaque,
    may_diverge,
)
from pacverify.symbolic.probability.search.moves import Target
from pacverify.symbolic.probability.theorems.applying import consequences
from pacverify.symbolic.probability.theorems.scene import Scene
from pacverify.symbolic.proof.rules import ProbabilityRule, ScalarRule
from pacverify.symbolic.proof.tree import Proof

_QUICK_GOALS = 6
_MAX_DELEGATED = 4
_SPECIAL = ("floor", "ceil", "gamma", "Gamma", "factorial", "binomial", "binom", "erf", "xi")


class Prover(Setting):
    @classmethod
    def start(cls, session: Session, leaves: Mapping[General, Proof] = {}) -> Self:
        """With the statement's assumptions. `leaves` has the proof by which to cite some of them."""
        statement, prover = session.statement, cls(session)
        everything = [*(General((), link) for link in statement.hypotheses), *statement.general]
        prover.names = frozenset(name for link in statement.links for name in link.variables)
        plain, prover.is_root = [], True
        for general in everything:
            rule, label = ScalarRule.LEMMA if general.label else ScalarRule.ASSUMPTION, general.label
            proof = leaves.get(general) or Proof(
                rule, general.link, arguments={"label": label} if label else {}
            )
            schema = Schema(general, proof, statement.integers.intersection(general.variables))
            prover.names |= schema.free
            if schema.variables or general.guards:
                prover.schemas.append(schema)
            else:
                plain.append((general.link, proof))
        laws = (node for each in statement.distributed for node in walk(each.law) if isinstance(node, Name))
        prover.names |= {node.name for node in laws}
        # The simple ones go first, since the signs that they give shape the normal form of the others.
        for link, proof in sorted(plain, key=lambda each: len(each[0].nodes)):
            if is_about_finite_numbers(prover, link):
                prover.assume(link, proof)
        prover.schemas = [each for each in prover.schemas if prover._may_read(each.general)]
        return prover

    def _may_read(self, general: General) -> bool:
        link = general.link
        return is_about_finite_numbers(self, link) or is_about_finite_numbers(
            self.assuming(*general.guards), link
        )

    def granted(self, grants: Sequence[Proof]) -> Self:
        """With these as hypotheses. One on an unknown function under a binder is granted at every point."""
        child = self.child()
        for proof in grants:
            link = proof.conclusion
            inner = tuple(name for name in link.variables if name not in self.names)
            if not inner:
                child.assume(link, proof)
            elif all(is_label(name, link[::2]) for name in inner) and not any(
                getattr(n, "function", "") == "mass" for n in link.nodes
            ):
                child.schemas.append(Schema(General(inner, link), proof))
        return child

    def prove(self, link: Link, quickly: bool = False) -> Proof | None:
        return self.once(("proof", link, quickly), self._proof, link, quickly)

    def check(self, formula: Expr) -> None:
        Definedness(_converges, searching=True).check(self, formula)

    def _proof(self, link: Link, quickly: bool) -> Proof | None:
        session = self.session
        if (
            any(has_no_form(node) for side in link[::2] for node in _outside_ranges(side))
            and not session.granting
        ):
            return Abstraction(self, kept=True).prove_as_written(link, session.effort.depth)
        if session.is_about_numbers and any(getattr(node, "function", "") == "kl" for node in link.nodes):
            with suppress(Unsupported):
                if proof := Abstraction(self, kept=True).prove_as_written(link, session.effort.depth):
                    return proof
        with session.noting() as needed:
            self.check(link.left)
            self.check(link.right)
        with session.noting() as used:
            form, relation = self.difference(link)
        premises = [each.serving("so that it is defined") for each in needed if each not in used] + used
        if not form.terms:
            return (
                Proof(ProbabilityRule.NORMAL_FORM, link, tuple(premises)) if relation in ("=", ">=") else None
            )
        setting = self.about(link)
        proof = (
            setting.found(form, relation, _QUICK_GOALS, False)
            if quickly
            else setting._by_all(link, form, relation)
        )
        if proof is None or proof.conclusion == link:
            return proof and (
                Proof(ProbabilityRule.NORMAL_FORM, link, (*premises, proof)) if premises else proof
            )
        return Proof(ProbabilityRule.NORMAL_FORM, link, (*premises, proof))

    def _by_all(self, link: Link, form: Form, relation: Relation) -> Proof | None:
        """Where every function is known, the methods for those come before a long search."""
        effort, is_known = self.session.effort, not any(map(is_opaque, link.nodes))
        goals = max(effort.goals >> 2 * self.session.nesting, _QUICK_GOALS)
        searched = partial(self.found, form, relation, goals, effort.theorems)
        attempts: list[Callable[[], Proof | None]] = [searched]
        if effort.depth >= 3 and self._may_delegate and self._invites_methods(link):
            as_written = partial(self._by_methods, link)
            if is_known:
                attempts = [partial(self.found, form, relation, _QUICK_GOALS, True), as_written, searched]
            else:
                attempts = [searched, as_written]
                if not any(map(may_diverge, link.nodes)):
                    attempts.append(partial(self._by_methods, comparison(form, relation)))
        for attempt in attempts:
            with self.sharing(1 if attempt is attempts[-1] else 0.7):
                if proof := attempt():
                    return proof
        return None

    def _invites_methods(self, link: Link) -> bool:
        outer = [node for side in link[::2] for node in outside_binders(side)]
        is_random = any(isinstance(node, Binder) and node.kind in ("E", "Var") for node in outer)
        return any(map(_is_analytic, outer)) or (bool(self.integers) and not is_random)

    @contextmanager
    def sharing(self, share: float) -> Iterator[None]:
        whole = self.session.budget
        self.session.budget = whole.part(share)
        try:
            yield
        except OutOfBudget:
            whole.spend()
        finally:
            self.session.budget = whole

    def _by_methods(self, link: Link) -> Proof | None:
        return self._delegate(lambda reasoner: [extension.methods(link, reasoner)])[0]

    @property
    def _may_delegate(self) -> bool:
        return self.session.delegated < _MAX_DELEGATED and self.session.effort.theorems

    def _delegate(self, ask: Callable[[Delegate], list[Proof | None]]) -> list[Proof | None]:
        self.session.delegated += 1
        try:
            with self.session.noting():
                return ask(Delegate(self))
        finally:
            self.session.delegated -= 1

    def found(self, form: Form, relation: Relation, goals: int, theorems: bool) -> Proof | None:
        link, session = comparison(form, relation), self.session
        if relation == "!=":
            with session.noting() as used:
                if self.shows(form, relation):
                    return Proof(ProbabilityRule.SIGNS, link, tuple(used))
            proof = self.found(form, ">", goals // 2, theorems) or self.found(
                -form, ">", goals // 2, theorems
            )
            return proof and Proof(ProbabilityRule.SIGNS, link, (proof,))
        session.nesting += 1
        try:
            if proof := search(Target(self, form, relation), goals // (1 + (relation == "=")), theorems):
                return proof
            if relation == "=" and form.height + len(self.truths) + len(self.schemas):
                first = search(Target(self, form, ">="), goals // 4 + 1, theorems)
                if first and (second := search(Target(self, -form, ">="), goals // 4 + 1, theorems)):
                    return Proof(ProbabilityRule.BOTH_WAYS, link, (first, second))
        finally:
            session.nesting -= 1
        return None

    def derives(self, form: Form, relation: Relation) -> bool:
        (form, relation), session = oriented(form, relation), self.session
        if self.holds(form, relation):
            return True
        effort, level = session.effort, max(session.nesting, 1)
        if level > effort.nesting:
            return self.shows(form, relation)
        goals = max(effort.goals >> 2 * level, 3)
        proof = self.once(
            ("derived", form, relation, level), self.found, form, relation, goals, effort.theorems
        )
        session.note([proof] if proof else [])
        return proof is not None

    def defines(self, formula: Expr, searching: bool = False) -> bool:
        with self.session.noting() as used:
            try:
                Definedness(_converges, searching).check(self, formula)
            except Unsupported:
                return False
        self.session.note(used)
        return True

    def simplest(self, form: Form) -> Form:
        while True:
            with self.session.noting():
                options = replacements(self, form, 0, self.all_about(form, with_theorems=False))
            best = min(options, key=lambda each: weight(each.form), default=None)
            if best is None or weight(best.form) >= weight(form):
                return form
            self.session.note(best.premises)
            form = best.form

    def all_about(self, form: Form, with_theorems: bool = True) -> list[Truth]:
        scene = Scene(self, form)
        truths = [*scene.truths, *self._of_known_functions(scene)]
        return truths + consequences(scene) if with_theorems and self.session.effort.theorems else truths

    def _of_known_functions(self, scene: Scene) -> list[Truth]:
        if not self._may_delegate:
            return []
        written = (
            [*list(outside_binders(self.goal.left)), *outside_binders(self.goal.right)] if self.goal else []
        )
        terms = [*written, *(element_tree(e) for e in scene.near if e.kind in ("binder", "call", "power"))]
        found = (
            self.once(("known", term), self._facts, term)
            for term in dict.fromkeys(filter(_is_analytic, terms))
        )
        return [truth for truths in found for truth in truths or ()]

    def _is_written(self, term: Expr) -> bool:
        """Whether it is a multiple of a term of the statement, and so is taken to be finite."""
        links = self.session.statement.links + self.session.statement.hypotheses
        nodes = (node for link in links for side in link[::2] for node in outside_binders(side))
        return any(may_diverge(node) and self.form(term).ratio(self.form(node)) for node in nodes)

    def _facts(self, term: Expr) -> list[Truth]:
        """A piece of a sum that converges need not converge, so that is shown first."""
        with self.session.noting():
            if may_diverge(term) and not self._is_written(term):
                return []
            if isinstance(term, Binder) and is_concrete(term) and not _converges(self, term):
                return []

        def ask(reasoner: Delegate) -> list[Proof | None]:
            return [proof for _, proof in extension.facts(term, reasoner)]

        return [self._read(proof.conclusion, proof) for proof in self._delegate(ask) if proof]


def _outside_ranges(root: Expr) -> Iterator[Expr]:
    """Every node but the infinite ends of ranges."""
    ends = {
        id(n) for node in walk(root) if isinstance(node, Binder) for end in node.arguments for n in walk(end)
    }
    return (node for node in walk(root) if id(node) not in ends)


def _is_analytic(node: Expr) -> bool:
    if isinstance(node, Binder):
        return len(node.arguments) == 2 and node.kind not in ("diff", "forall", "exists")
    if isinstance(node, Binary):
        is_power = node.operator == "^" and node.left != Constant("e") and bool(free_names(node.right))
        return is_power and not any(isinstance(each, Binder) for each in walk(node))
    return isinstance(node, Call) and node.function in _SPECIAL


def _converges(setting: Setting, binder: Binder) -> bool:
    assert isinstance(setting, Prover)
    if (reach := range_of(setting, binder)).family == "integers" and reach.is_bounded:
        return True
    if binder.kind in ("diff", "limit") or not setting._may_delegate:
        return False
    proof = setting.once(
        ("finite", binder), lambda: setting._delegate(lambda r: [extension.defined(binder, r)])[0]
    )
    setting.session.note([proof] if proof else [])
    return proof is not None


@dataclass(frozen=True)
class Delegate:
    """The prover as the methods for known functions see it."""

    prover: Prover

    @property
    def budget(self) -> Budget:
        return self.prover.session.budget

    @property
    def hypotheses(self) -> tuple[Link, ...]:
        return self.prover.hypotheses

    def prove(self, link: Link) -> Proof | None:
        return self.prover.prove(link)

    def quickly(self, link: Link) -> Proof | None:
        return self.prover.prove(link, quickly=True)

    def defined(self, formula: Expr) -> Proof | None:
        with self.prover.session.noting() as used:
            is_defined = self.prover.defines(formula, searching=True)
        return (
            Proof(ProbabilityRule.DEFINED, Link(formula, "=", formula), tuple(used)) if is_defined else None
        )

    def assuming(self, *links: Link) -> Delegate:
        return Delegate(self.prover.remember(("assuming", links), lambda: self.prover.assuming(*links)))

    def fresh(self, stem: str, integer: bool = False) -> tuple[Delegate, Name]:
        child = self.prover.with_variable(stem, integer)
        return Delegate(child), Name(child.introduced[-1])

    def inside(self, binder: Binder) -> tuple[Delegate, Name, Expr]:
        inner = self.prover.within(range_of(self.prover, binder))
        return Delegate(inner), Name(inner.variables[0]), body_of(inner, binder)

    def forgetting(self, name: str) -> Delegate:
        old = self.prover
        if any(
            name in Link(each.law, "=", each.name).variables for each in old.session.statement.distributed
        ):
            raise Unsupported("a law depends on the variable")
        new = Prover(old.session)
        new.names, new.integers, new.introduced = old.names, old.integers, old.introduced
        new.hypotheses = tuple(link for link in old.hypotheses if name not in link.variables)
        new.schemas = [
            schema for schema in old.schemas if name not in schema.free and not _mentions(schema.proof, name)
        ]
        new.truths = [
            truth for truth in old.truths if name not in truth.form.names and not _mentions(truth.proof, name)
        ]
        return Delegate(new)

    def is_integer(self, formula: Expr) -> bool:
        try:
            return self.prover.whole(self.prover.form(formula))
        except Unsupported:
            return False

    def simplified(self, formula: Expr) -> Expr:
        try:
            return tree(self.prover.form(formula))
        except Unsupported:
            return formula


def _mentions(proof: Proof, name: str) -> bool:
    return any(name in step.conclusion.variables for step in proof.walk())
