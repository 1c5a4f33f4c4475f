"""A set of hypotheses: adding to it, entering a binder, and instances of the general ones."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Set
from typing import Any, Self, TypeVar, cast

from pacverify.formulas.random_terms import indicator
from pacverify.formulas.tree import Call, Expr, Link, Name, Number, Relation, fresh_name, substitute
from pacverify.symbolic.algebra.obstacles import Unsupported
from pacverify.symbolic.budget import OutOfBudget
from pacverify.symbolic.probability.hypotheses import independence
from pacverify.symbolic.probability.hypotheses.schemas import Schema, sockets
from pacverify.symbolic.probability.hypotheses.session import Session, Truth
from pacverify.symbolic.probability.hypotheses.unpacking import ForAll, conditions_of, parts_of
from pacverify.symbolic.probability.normal import events, means, reading
from pacverify.symbolic.probability.normal.forms import Element, Form, is_event, named
from pacverify.symbolic.probability.normal.knowledge import Knowledge, Over, over
from pacverify.symbolic.probability.normal.writing import comparison, number, tree
from pacverify.symbolic.proof.rules import ProbabilityRule, Rule, ScalarRule
from pacverify.symbolic.proof.tree import Proof

T = TypeVar("T")


class Holding(Knowledge, ABC):
    """It does not change once it is in use. A child has all of its parent's hypotheses, and more."""

    def __init__(self, session: Session, parent: Self | None = None) -> None:
        self.session, self.parent = session, parent
        self.truths: list[Truth] = list(parent.truths) if parent else []
        self.schemas: list[Schema] = list(parent.schemas) if parent else []
        self.hypotheses: tuple[Link, ...] = parent.hypotheses if parent else ()
        self.integers: frozenset[str] = parent.integers if parent else session.statement.integers
        self.names: frozenset[str] = parent.names if parent else frozenset()
        self.introduced: tuple[str, ...] = parent.introduced if parent else ()
        self.numbers: tuple[str, ...] = parent.numbers if parent else ()  # those of them that are not points
        self.reach: Over | None = None  # if it was made by `within`
        self._remembered: dict[Hashable, tuple[Any, list[Proof]]] = {}

    @property
    def variables(self) -> tuple[str, ...]:
        assert self.reach
        return self.introduced[-self.reach.arity :]

    @abstractmethod
    def defines(self, formula: Expr) -> bool:
        """Whether it is shown to be a finite number."""

    def child(self) -> Self:
        return type(self)(self.session, self)

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute once, and note each time what the answer rests on."""
        if key not in self._remembered:
            with self.session.noting() as used:
                value = compute()
            self._remembered[key] = value, used
        value, used = self._remembered[key]
        self.session.note(used)
        return cast(T, value)

    def once(self, key: Hashable, compute: Callable[..., T | None], *arguments: Any) -> T | None:
        """The same for an answer that carries its own proof. It is None while it is being worked out."""
        if key not in self._remembered:
            self._remembered[key] = None, []
            try:
                self._remembered[key] = compute(*arguments), []
            except Unsupported:
                return None
            except OutOfBudget:
                del self._remembered[key]
                raise
        return cast("T | None", self._remembered[key][0])

    def form(self, formula: Expr) -> Form:
        if isinstance(formula, Name | Number):
            return reading.read(self, formula)
        self.session.budget.spend()
        return self.remember(formula, lambda: reading.read(self, formula))

    def difference(self, link: Link) -> tuple[Form, Relation]:
        return events.oriented(self.form(link.left) - self.form(link.right), link.relation)

    def integral(self, reach: Over, body: Form) -> Form:
        self.session.budget.spend(2)
        return self.remember((reach, body), lambda: means.integral(self, reach, body))

    def cite(self, rule: Rule, left: Form, right: Form, **arguments: Expr) -> None:
        self.session.note([Proof(rule, Link(tree(left), "=", tree(right)), arguments=arguments)])

    def with_variable(self, stem: str, integer: bool = False) -> Self:
        child = self.child()
        child._introduce(stem, integer)
        child.numbers += child.introduced[-1:]
        return child

    def _introduce(self, stem: str, integer: bool) -> Form:
        name = fresh_name(stem, self.names | self.integers)
        self.names, self.introduced = self.names | {name}, (*self.introduced, name)
        self.integers |= {name} if integer else set()
        return named(name)

    def within(self, reach: Over) -> Self:
        return self.remember(reach, lambda: self._entered(reach))

    def _entered(self, reach: Over) -> Self:
        child = self.child()
        child.reach = reach
        points = [child._introduce(hint, reach.family == "integers") for hint in reach.hints]
        if reach.family in ("integers", "interval") or reading.is_unsaid(reach):
            child.numbers += child.variables
        for form, relation in conditions_of(reach, points):
            child.hypotheses += (comparison(form, relation),)
            child.add(form, relation, Proof(ProbabilityRule.IN_RANGE, child.hypotheses[-1]))
        if reach.family == "law" and reach.arity == 1:
            for law in self.dominating(reach.ends[0]):
                mass = events.mass(law, child.variables[0])
                child.add(mass, ">", Proof(ProbabilityRule.IN_RANGE, comparison(mass, ">")))
        return child

    def dominating(self, law: Form) -> list[Form]:
        """The laws that have mass wherever this one has: itself, and π if KL(law‖π) is in the statement."""
        written = tree(law)
        return [law, *(reading.law(self, other) for one, other in self.session.divergences if one == written)]

    def assuming(self, *links: Link) -> Self:
        child = self.child()
        for link in links:
            child.assume(link, Proof(ScalarRule.ASSUMPTION, link))
        return child

    def assume(self, link: Link, proof: Proof) -> None:
        """Only for a set that is not yet in use. A hypothesis that cannot be read is left out."""
        self.hypotheses, self.names = (*self.hypotheses, link), self.names | set(link.variables)
        try:
            self.add(*self._read(link, proof))
        except Unsupported:
            return

    def _read(self, link: Link, proof: Proof) -> Truth:
        with self.session.noting() as used:
            form, relation = self.difference(link)
        if used:
            proof = Proof(ProbabilityRule.NORMAL_FORM, comparison(form, relation), (*used, proof))
        return Truth(form, relation, proof)

    def add(self, form: Form, relation: Relation, proof: Proof) -> None:
        truths, schemas = self._unpacked(Truth(form, relation, proof))
        self.truths += truths
        self.schemas += schemas
        self._remembered.clear()

    def _unpacked(self, truth: Truth) -> tuple[list[Truth], list[Schema]]:
        truths, schemas, waiting = list[Truth](), list[Schema](), [truth]
        while waiting:
            form, relation, proof = waiting.pop()
            if relation == ">" and self.whole(form):
                form, relation = form - 1, ">="
            truths.append(Truth(form, relation, proof))
            for part in parts_of(form, relation):
                if isinstance(part, ForAll):
                    each = Proof(ProbabilityRule.CONSEQUENCE, part.general.link, (proof,))
                    schemas.append(Schema(part.general, each, part.whole))
                else:
                    each = Proof(ProbabilityRule.CONSEQUENCE, comparison(*part), (proof,))
                    waiting.append(Truth(*part, each))
        return truths, schemas

    def truths_about(self, form: Form) -> list[Truth]:
        """The plain hypotheses, and the instances of the general ones that bear on a form."""
        if not self.schemas:
            return self.truths
        found, seen = list(self.truths), sockets(form)
        for schema in self.schemas:
            for values in schema.values(form, seen, self.names, self.numbers):
                found += self.once((schema, values), self._instantiated, schema, values) or ()
        return found

    def _instantiated(self, schema: Schema, values: tuple[Form, ...]) -> list[Truth]:
        pairs = dict(zip(schema.variables, values, strict=True))
        if not all(self.whole(value) for name, value in pairs.items() if name in schema.whole):
            return []
        trees = {name: tree(value) for name, value in pairs.items()}
        link, *guards = (
            each.map(lambda side: substitute(side, trees))
            for each in (schema.general.link, *schema.general.guards)
        )
        with self.session.noting() as used:
            for guard in guards:
                if not (all(map(self.defines, guard[::2])) and self.shows(*self.difference(guard))):
                    return []
        proof = schema.proof
        if used or link != proof.conclusion:
            shown = tuple(Link(Name(name), "=", value) for name, value in trees.items())
            proof = Proof(ProbabilityRule.INSTANCE, link, (proof, *used), {"values": shown})
        return self._unpacked(self._read(link, proof))[0]

    def whole(self, form: Form) -> bool:
        return all(
            c.denominator == 1
            and all(isinstance(p, int) and p > 0 and self._is_whole(e) for e, p in monomial)
            for monomial, c in form.terms.items()
        )

    def _is_whole(self, element: Element) -> bool:
        if element.kind in ("name", "unknown"):
            # A new index may have the name of a function.
            return element.name in (
                self.integers if element.kind == "name" else self.session.statement.integers
            )
        if element.is_a("binder", "sum", "prod") and over(element).is_bounded:
            return self.within(over(element)).whole(events.opened(self, element))
        if element.is_a("call", "abs", "min", "max", "factorial", "binomial"):
            return all(map(self.whole, element.parts))
        return is_event(element) or element.is_a("call", "floor", "ceil")

    def law_of(self, name: Element) -> Form | None:
        return independence.law_of(self, self.session.statement, name)

    def is_identical(self, name: Element) -> bool:
        return independence.is_identical(self.session.statement, name)

    def are_independent(self, first: Set[Element], second: Set[Element]) -> bool:
        return independence.are_independent(self, self.session.statement, first, second)

    def is_independent_family(self, names: Set[Element], index: str) -> bool:
        return independence.is_independent_family(self.session.statement, names, index)

    def carries(self, reach: Over) -> bool:
        if reading.is_unsaid(reach):
            return True
        collection = tree(reach.ends[0])
        if reach.family not in ("set", "measure") or collection != self.session.whole_space:
            return False
        inside = Link(indicator(Call("in", (Name(reach.hints[0]), collection))), "=", number(1))
        self.session.note([Proof(ProbabilityRule.WHOLE_SPACE, inside, arguments={"set": collection})])
        return True
