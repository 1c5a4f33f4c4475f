"""A theorem as data, and the terms around a goal that it may be applied to."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from pacverify.formulas.tree import Binary, Binder, Relation, children
from pacverify.symbolic.algebra.obstacles import Unsupported
from pacverify.symbolic.probability.hypotheses.setting import Setting
from pacverify.symbolic.probability.normal.events import opened
from pacverify.symbolic.probability.normal.forms import Element, Form
from pacverify.symbolic.probability.normal.knowledge import Over, over
from pacverify.symbolic.probability.normal.linear import LINEAR, body_over, is_linear, ranges
from pacverify.symbolic.probability.normal.reading import body_of, range_of
from pacverify.symbolic.probability.normal.writing import number
from pacverify.symbolic.proof.rules import Rule
from pacverify.symbolic.proof.tree import Evidence


class Conclusion(NamedTuple):
    left: Form
    relation: Relation
    right: Form
    arguments: Mapping[str, Evidence] = {}


class NamedTheorem(NamedTuple):
    """`uses` proposes what to apply it to, and need not be right. `apply` proves the premises."""

    rule: Rule
    uses: Callable[[Scene], Iterable[tuple[Any, ...]]]
    apply: Callable[..., Conclusion | None]


class Integrand(NamedTuple):
    """The body of a mean, a sum or an integral, in the variables of `within(reach)`."""

    reach: Over
    body: Form


class Scene:
    """`elements` are in the goal, outside binders. `near` adds those of the hypotheses that bear on it."""

    def __init__(self, setting: Setting, goal: Form) -> None:
        self.setting, self.goal = setting, goal
        self.elements = list(dict.fromkeys(goal.walk(under_binders=False)))
        self.truths = setting.truths_about(goal)
        others = (element for truth in self.truths for element in truth.form.walk(under_binders=False))
        self.near = list(dict.fromkeys([*self.elements, *others]))

    def integrands_of(self, elements: Iterable[Element]) -> list[Integrand]:
        setting = self.setting
        return [
            Integrand(reach, body)
            for element in filter(is_linear, elements)
            for reach in ranges(setting, element.form)
            if (body := body_over(setting, element, reach))
        ]

    @cached_property
    def own(self) -> list[Integrand]:
        return self.integrands_of(self.elements)

    @cached_property
    def written(self) -> list[Integrand]:
        """As they were before linearity split them."""
        found = []
        for node in self.setting.written:
            if isinstance(node, Binder) and node.kind in (*LINEAR, "Var"):
                try:
                    inner = self.setting.within(reach := range_of(self.setting, node))
                    body = inner.form(body_of(inner, node))
                    if node.kind == "Var":
                        body -= self.setting.integral(reach, body)
                    found.append(Integrand(reach, body * body if node.kind == "Var" else body))
                except Unsupported:
                    continue
        return found

    @cached_property
    def roots(self) -> list[Integrand]:
        """What is written as squared under a mean or a sum. For a variance, the variable less its mean."""
        found = []
        for node in self.setting.written:
            body = node.body if isinstance(node, Binder) and node.kind in (*LINEAR, "Var") else None
            is_square = isinstance(body, Binary) and body.operator == "^" and body.right == number(2)
            if isinstance(node, Binder) and (is_square or node.kind == "Var"):
                with suppress(Unsupported):
                    inner = self.setting.within(reach := range_of(self.setting, node))
                    body = body_of(inner, node)
                    root = inner.form(body if node.kind == "Var" else children(body)[0])
                    found.append(
                        Integrand(
                            reach, root - self.setting.integral(reach, root) if node.kind == "Var" else root
                        )
                    )
        return list(dict.fromkeys(found))

    @cached_property
    def integrands(self) -> list[Integrand]:
        return list(dict.fromkeys([*self.integrands_of(self.near), *self.written]))

    def binders(self, *kinds: str) -> list[tuple[Element, Over, Form]]:
        """Those in the goal, each with its range and its body."""
        chosen = (element for element in self.elements if element.is_a("binder", *kinds))
        return [(element, over(element), opened(self.setting, element)) for element in chosen]
