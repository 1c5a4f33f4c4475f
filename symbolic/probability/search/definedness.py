"""That a formula is a finite number. It is shown before the normal form can cancel anything.

Means and divergences are taken to be finite, as are the infinite sums, integrals and suprema of unknown
functions. Those of known functions must be shown to be.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from pacverify.formulas.calls import finiteness, requirements
from pacverify.formulas.functions import FUNCTIONS
from pacverify.formulas.random_terms import COMPARISONS, LAWS
from pacverify.formulas.tree import (
    Binary,
    Binder,
    Call,
    Constant,
    Expr,
    Link,
    Negate,
    Relation,
    Unknown,
    children,
    free_names,
    walk,
)
from pacverify.symbolic.algebra.obstacles import Unsupported
from pacverify.symbolic.probability.hypotheses.setting import Setting
from pacverify.symbolic.probability.normal.events import OPPOSITE, negated
from pacverify.symbolic.probability.normal.forms import Form
from pacverify.symbolic.probability.normal.linear import EXTREMES, is_inhabited
from pacverify.symbolic.probability.normal.reading import body_of, ends_of, range_of
from pacverify.symbolic.probability.normal.writing import comparison, number
from pacverify.symbolic.proof.rules import ProbabilityRule
from pacverify.symbolic.proof.tree import Proof

_INFINITIES = (Constant("oo"), Negate(Constant("oo")))
_ZERO, _ONE = number(0), number(1)


class NotShown(Unsupported):
    """The message says which condition was not proved."""


def is_opaque(node: Expr) -> bool:
    if isinstance(node, Binder):
        return node.kind in ("E", "Var") or (len(ends_of(node)) == 1 and node.kind != "limit")
    return isinstance(node, Unknown) or (isinstance(node, Call) and node.function in ("KL", "mass"))


def is_concrete(binder: Binder) -> bool:
    """Whether its body is a known function of its variable, over a known range."""
    moving = set(binder.variables)
    if is_opaque(binder):
        return False
    return not any(is_opaque(node) and not moving.isdisjoint(free_names(node)) for node in walk(binder.body))


def is_endless(binder: Binder) -> bool:
    """Whether it runs over infinitely many numbers."""
    ends = ends_of(binder)
    if len(ends) != 2 or binder.kind in ("forall", "exists", "diff"):
        return False
    is_discrete = binder.kind in ("sum", "prod") or ends != binder.arguments
    return not is_discrete or any(end in _INFINITIES for end in ends)


def may_diverge(node: Expr) -> bool:
    return isinstance(node, Binder) and is_endless(node) and not is_concrete(node)


def conditions_of_law(law: Expr) -> Iterator[Link]:
    if isinstance(law, Binary) or (isinstance(law, Call) and law.function == "Binomial"):
        count = law.right if isinstance(law, Binary) else law.arguments[0]
        yield from (Link(Call("floor", (count,)), "=", count), Link(count, ">=", _ZERO))
    if isinstance(law, Call) and law.function in LAWS:
        yield Link(law.arguments[-1], ">=", _ZERO)
        if law.function != "Normal":
            yield Link(law.arguments[-1], "<=", _ONE)


def _for_a_finite_value(setting: Setting, node: Expr) -> list[Link]:
    if not (isinstance(node, Call) and node.function in FUNCTIONS):
        return []
    return finiteness(node) if node.function != "kl" or setting.session.is_about_numbers else []


def is_about_finite_numbers(setting: Setting, assumption: Link) -> bool:
    """Whether it may be read so. One term that may be ∞ does no harm if a large number would do as well."""

    def may_be_infinite(node: Expr) -> bool:
        try:
            return not all(
                setting.holds(*setting.difference(link)) for link in _for_a_finite_value(setting, node)
            )
        except Unsupported:
            return True

    with setting.session.noting():
        doubtful = list(filter(may_be_infinite, assumption.nodes))
    return not doubtful or (
        not doubtful[1:] and any(doubtful[0] in _linear_parts(side) for side in assumption[::2])
    )


def _linear_parts(node: Expr) -> Iterator[Expr]:
    yield node
    if isinstance(node, Negate) or (isinstance(node, Binary) and node.operator != "^"):
        is_quotient = isinstance(node, Binary) and node.operator == "/"
        for part in children(node)[: 1 if is_quotient else 2]:
            yield from _linear_parts(part)


@dataclass
class Definedness:
    """`converges` says whether a concrete binder is finite. Without `searching`, algebra must do."""

    converges: Callable[[Setting, Binder], bool]
    searching: bool

    def check(self, setting: Setting, node: Expr) -> None:
        """Raises NotShown. The proofs of the conditions are noted."""
        if children(node):
            setting.remember(("defined", node), lambda: self._check(setting, node))
        elif node == _INFINITIES[0]:
            raise NotShown("∞ is not a number here")

    def _check(self, setting: Setting, node: Expr) -> None:
        setting.session.budget.spend()
        if isinstance(node, Binder):
            return self._binder(setting, node)
        if isinstance(node, Call) and node.function in ("and", "or"):
            return self._guarded(setting, node)
        if isinstance(node, Call) and node.function in ("KL", "mass"):
            self._law(setting, node.arguments[0])
            return (self._law if node.function == "KL" else self.check)(setting, node.arguments[1])
        for part in children(node):
            self.check(setting, part)
        if isinstance(node, Binary) and node.operator == "/":
            self._nonzero(setting, node.right)
        elif isinstance(node, Binary) and node.operator == "^":
            self._power(setting, node)
        elif isinstance(node, Call) and node.function in FUNCTIONS:
            self._call(setting, node)
        return None

    def _guarded(self, setting: Setting, event: Call) -> None:
        """The second of two events matters only where the first leaves the outcome open."""
        for part in event.arguments:
            self.check(setting, part)
            guard = setting.form(part) if event.function == "and" else negated(setting.form(part))
            inner = guard.element
            if part is not event.arguments[-1] and inner and (inner.name in (*COMPARISONS, "and")):
                setting = setting.supposing(guard - 1, "=")

    def _law(self, setting: Setting, law: Expr) -> None:
        parts = children(law)
        if isinstance(law, Binary):
            self._law(setting, law.left)
        for part in parts[isinstance(law, Binary) :]:
            self.check(setting, part)
        for condition in conditions_of_law(law):
            self._require(setting, *setting.difference(condition))

    def _binder(self, setting: Setting, node: Binder) -> None:
        for argument in ends_of(node):
            if node.kind in ("E", "Var"):
                self._law(setting, argument)
            elif argument not in _INFINITIES:
                self.check(setting, argument)
        reach = range_of(setting, node)
        if reach.family == "point":
            if not (setting.session.granting or self.converges(setting, node)):
                raise NotShown(f"a {node.kind} was not shown to exist")
            return
        if reach.family == "integers":
            for end, argument in zip(reach.ends, ends_of(node), strict=True):
                if argument not in _INFINITIES and not setting.whole(end):
                    raise NotShown(
                        f"an end of a {node.kind} is not known to be an integer: assume, say, n in Z"
                    )
        if len(reach.ends) == 2 and node.kind in (*EXTREMES, "integral") and not is_inhabited(setting, reach):
            if not reach.is_bounded:
                raise NotShown("a range is empty")
            is_closed = node.kind == "integral" or reach.mark == "[]" or reach.family == "integers"
            self._require(setting, reach.ends[1] - reach.ends[0], ">=" if is_closed else ">")
        inner = setting.within(reach)
        self.check(inner, body_of(inner, node))
        is_finite = node.kind in ("forall", "exists") or (reach.family == "integers" and reach.is_bounded)
        if (
            not (is_finite or setting.session.granting)
            and is_concrete(node)
            and not self.converges(setting, node)
        ):
            raise NotShown(f"a{'n' * node.kind.startswith('i')} {node.kind} was not shown to be finite")

    def _is_shown(self, setting: Setting, form: Form, relation: Relation) -> bool:
        if setting.session.granting:
            return setting.holds(form, relation, grant=True)
        return setting.shows(form, relation) or (
            self.searching and form.rational is None and setting.derives(form, relation)
        )

    def _require(self, setting: Setting, form: Form, relation: Relation) -> None:
        if self._is_shown(setting, form, relation):
            return
        link = comparison(form, relation)
        with setting.session.noting():
            is_granted = setting.session.granting and not setting.holds(form, OPPOSITE[relation])
        if not is_granted:
            raise NotShown("it is defined only if", link)
        setting.session.note([Proof(ProbabilityRule.GRANTED, link)])

    def _nonzero(self, setting: Setting, node: Expr) -> None:
        if isinstance(node, Binary) and node.operator in "*/":
            self._nonzero(setting, node.left)
            return self._nonzero(setting, node.right)
        return self._require(setting, setting.form(node), "!=")

    def _power(self, setting: Setting, node: Binary) -> None:
        base, exponent = setting.form(node.left), setting.form(node.right)
        if setting.whole(exponent):
            if not (
                setting.holds(exponent, ">=") or setting.holds(base, "!=") or setting.shows(exponent, ">=")
            ):
                self._require(setting, base, "!=")
        elif not setting.holds(base, ">"):
            self._require(setting, base, ">=" if setting.shows(exponent, ">") else ">")

    def _call(self, setting: Setting, node: Call) -> None:
        name, first = FUNCTIONS[node.function].name, setting.form(node.arguments[0])
        if name in ("gamma", "factorial"):
            shifted = first + int(name == "factorial")
            return (
                self._require(setting, shifted - 1, ">=")
                if setting.whole(first)
                else self._require(setting, shifted, ">")
            )
        for link in _for_a_finite_value(setting, node):
            self._require(setting, *setting.difference(link))
        if name == "binomial":
            return (
                None
                if setting.whole(setting.form(node.arguments[1]))
                else self._require(setting, first + 1, ">")
            )
        for link in [] if name in ("min", "max") else requirements(node):
            if link.right not in _INFINITIES:
                self._require(setting, *setting.difference(link))
        return None
