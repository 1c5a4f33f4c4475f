"""Handing a goal to the prover for real variables, with each opaque term as a number in its known range."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from pacverify.formulas.functions import FUNCTIONS
from pacverify.formulas.tree import (
    Binder,
    Call,
    Constant,
    Expr,
    Link,
    Name,
    Relation,
    children,
    free_names,
    substitute,
    walk,
    with_children,
)
from pacverify.symbolic.algebra.obstacles import Unsupported
from pacverify.symbolic.claims.statement import is_scalar
from pacverify.symbolic.probability.hypotheses.extents import Extent
from pacverify.symbolic.probability.hypotheses.guessing import seems_false
from pacverify.symbolic.probability.hypotheses.session import Truth
from pacverify.symbolic.probability.hypotheses.signs import Signed
from pacverify.symbolic.probability.normal.forms import Element, Form, is_event, total
from pacverify.symbolic.probability.normal.writing import comparison, element_tree, number, tree
from pacverify.symbolic.proof.rules import ProbabilityRule
from pacverify.symbolic.proof.tree import Proof

_NOT_ELEMENTARY = frozenset(
    ("floor", "ceil", "gamma", "factorial", "binomial", "erf", "xi", "binomial_upper", "binomial_lower")
)
_MAX_HYPOTHESES = 8  # that relate terms to each other


def has_no_form(node: Expr) -> bool:
    return node == Constant("oo") or (isinstance(node, Binder) and node.kind in ("diff", "limit"))


def is_elementary(node: Expr) -> bool:
    is_special = (
        isinstance(node, Call)
        and node.function in FUNCTIONS
        and FUNCTIONS[node.function].name in _NOT_ELEMENTARY
    )
    return is_scalar(node) and not is_special


class Abstraction:
    """`kl` is opaque unless it is `kept`: most goals need only that it is not negative."""

    def __init__(self, known: Signed, kept: bool = False) -> None:
        self._known, self._kept, self._session = known, kept, known.session

    def is_opaque(self, element: Element) -> bool:
        name = element.name
        if element.kind == "call":
            return name not in FUNCTIONS or name in _NOT_ELEMENTARY or (name == "kl" and not self._kept)
        if element.kind == "power":
            base, exponent = (self._known.extent(part) for part in element.parts)
            return element.parts[1].rational is None and not (base.above(0) and exponent.above(0, True))
        return element.kind in ("unknown", "binder", "law") or is_event(element)

    def visible(self, form: Form) -> Iterator[Element]:
        for element in form.elements:
            yield element
            for part in () if self.is_opaque(element) else element.parts:
                yield from self.visible(part)

    def leaves(self, form: Form) -> dict[Element, None]:
        return {e: None for e in self.visible(form) if e.kind == "name" or self.is_opaque(e)}

    def stand_in(self, element: Element) -> Expr | None:
        if not self.is_opaque(element):
            return None
        names = self._session.stand_ins
        return Name(names.setdefault(element, f"‹{len(names)}›"))

    def related(self, form: Form, reach: int, extra: Sequence[Truth] = ()) -> list[Truth]:
        """The hypotheses about its terms alone, or those that are joined to them in so many steps."""
        leaves, chosen = set(self.leaves(form)), list(extra)
        leaves.update(*(self.leaves(truth.form) for truth in extra))
        truths = self._known.truths_about(form)
        if reach > 1:
            around = total(
                leaf.form for truth in truths for leaf in self.leaves(truth.form) if leaf not in leaves
            )
            truths = [*truths, *self._known.truths_about(around)]
        waiting = [truth for truth in truths if not self._is_range(truth)]
        for step in range(reach + 1):
            own = [(truth, self.leaves(truth.form).keys()) for truth in waiting]
            if step < reach:
                leaves.update(*(each for _, each in own if not leaves.isdisjoint(each)))
            else:
                chosen += [
                    truth for truth, each in own if each <= leaves and (each or not truth.form.elements)
                ]
        return list({truth[:2]: truth for truth in chosen}.values())[:_MAX_HYPOTHESES]

    def _is_range(self, truth: Truth) -> bool:
        """Whether it compares one term with a number, which that term's interval says already."""
        form = truth.form - truth.form.constant
        element = (form * (form.orientation / form.content)).element
        return bool(element and element in self.leaves(form) and truth.relation != "!=")

    def _needs(self, forms: Iterable[Form]) -> Iterator[tuple[Form, Relation]]:
        """What is true because the forms are defined."""
        for form in forms:
            for element, power in (factor for monomial in form.terms for factor in monomial):
                if element.form.rational is None and element.kind != "exp":
                    if power.denominator > 1:
                        yield element.form, ">" if power < 0 else ">="
                    elif power < 0:
                        yield element.form, "!="
                if element.kind == "log" and element.body.rational is None:
                    yield element.body, ">"
                if not self.is_opaque(element):
                    yield from self._needs(element.parts)

    def prove(self, form: Form, relation: Relation, truths: Sequence[Truth], depth: int) -> Proof | None:
        forms = [form, *(truth.form for truth in truths)]
        given = [*self._needs(forms), *(truth[:2] for truth in truths)]
        self._session.budget.spend(5 + len(truths))
        if seems_false((form, relation), list(dict.fromkeys(given)), self._extents(forms)):
            return None
        return self._attempt(comparison(form, relation, self.stand_in), forms, truths, depth)

    def prove_as_written(self, link: Link, depth: int) -> Proof | None:
        """For a link with a limit, a derivative or ∞, which have no normal form."""
        forms: list[Form] = []

        def hidden(node: Expr, bound: frozenset[str]) -> Expr:
            if bound.isdisjoint(free_names(node)) and not any(map(has_no_form, walk(node))):
                if isinstance(node, Name) or not all(map(is_elementary, walk(node))):
                    if not self._known.defines(node):
                        raise Unsupported("a part of it is not shown to be defined")
                    forms.append(self._known.form(node))
                    return tree(forms[-1], self.stand_in)
            elif not is_elementary(node):
                raise Unsupported("an opaque term stands under a limit or a derivative")
            inside = bound.union(node.variables) if isinstance(node, Binder) else bound
            return with_children(
                node, [hidden(p, bound if k else inside) for k, p in enumerate(children(node))]
            )

        goal = link.map(lambda side: hidden(side, frozenset()))
        truths = self.related(total(leaf.form for form in forms for leaf in self.leaves(form)), 1)
        return self._attempt(goal, [*forms, *(truth.form for truth in truths)], truths, depth)

    def _extents(self, forms: Sequence[Form]) -> dict[Element, Extent]:
        return {leaf: self._known.extent_of(leaf) for form in forms for leaf in self.leaves(form)}

    def _attempt(
        self, goal: Link, forms: Sequence[Form], truths: Sequence[Truth], depth: int
    ) -> Proof | None:
        session, extents, needs = self._session, self._extents(forms), dict.fromkeys(self._needs(forms))
        given: list[tuple[Link, tuple[Proof, ...]]] = []
        for leaf, extent in extents.items():
            name = self.stand_in(leaf) or Name(leaf.name)
            for edge, signs in zip(extent, ((">=", ">"), ("<=", "<")), strict=True):
                if edge.is_finite:
                    given.append((Link(name, signs[edge.strict], number(Fraction(edge.value))), edge.proofs))  # type: ignore[arg-type]
        given += [(comparison(*need, self.stand_in), ()) for need in needs if not self._is_plain(*need)]
        given += [(comparison(*truth[:2], self.stand_in), (truth.proof,)) for truth in truths]

        def attempt(hypotheses: Iterable[tuple[Link, tuple[Proof, ...]]]) -> Proof | None:
            budget = session.budget.part(0.5, session.effort.steps * (depth + 1) / (session.effort.depth + 1))
            return session.scalar.prove(goal, [link for link, _ in hypotheses], budget, depth)

        if (proof := attempt(given)) is None:
            return None
        for each in [each for each in reversed(given) if each[1] and session.granting]:
            if shorter := attempt(fewer := [other for other in given if other is not each]):
                proof, given = shorter, fewer
        return self._restored(proof, [used for _, proofs in given for used in proofs], extents)

    def _is_plain(self, form: Form, relation: Relation) -> bool:
        return (
            bool(form.element)
            and self._known.extent(form).above(0, relation != ">=")
            and form.element in self.leaves(form)
        )

    def _restored(self, proof: Proof, premises: list[Proof], leaves: Iterable[Element]) -> Proof:
        terms = {name: element_tree(leaf) for leaf, name in self._session.stand_ins.items()}
        proof = proof.map(lambda side: substitute(side, terms))
        opaque = tuple(element_tree(leaf) for leaf in leaves if leaf.kind != "name")
        if not (opaque or premises):
            return proof
        arguments = {"terms": opaque or "its variables"}
        return Proof(ProbabilityRule.OPAQUE, proof.conclusion, (*dict.fromkeys(premises), proof), arguments)
