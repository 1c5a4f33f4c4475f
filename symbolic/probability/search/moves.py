"""The ways in which one goal comes down to another."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from pacverify.formulas.tree import Relation, free_names, replace_part
from pacverify.symbolic.algebra.obstacles import Unsupported
from pacverify.symbolic.probability.hypotheses.session import Truth
from pacverify.symbolic.probability.hypotheses.setting import Setting
from pacverify.symbolic.probability.normal.events import opened
from pacverify.symbolic.probability.normal.forms import ZERO, Element, Form, is_event, term, total
from pacverify.symbolic.probability.normal.functions import divide, exp
from pacverify.symbolic.probability.normal.knowledge import over
from pacverify.symbolic.probability.normal.linear import (
    body_over,
    is_inhabited,
    logarithm,
    measure,
    pointwise,
    ranges,
)
from pacverify.symbolic.probability.normal.slopes import slope
from pacverify.symbolic.probability.normal.writing import element_tree, tree
from pacverify.symbolic.probability.search.bounding import replacements
from pacverify.symbolic.proof.rules import ProbabilityRule, Rule
from pacverify.symbolic.proof.tree import Evidence, Proof

_RASH = 25


class Target(NamedTuple):
    """That a form is >= 0, > 0 or = 0 under these hypotheses."""

    setting: Setting
    form: Form
    relation: Relation

    @property
    def primitive(self) -> Target:
        return self._replace(form=self.form * (1 / self.form.content))


class Move(NamedTuple):
    target: Target
    rule: Rule
    arguments: Mapping[str, Evidence | Element]
    premises: tuple[Proof, ...] = ()
    cost: float = 0

    @property
    def evidence(self) -> dict[str, Evidence]:
        return {k: element_tree(v) if isinstance(v, Element) else v for k, v in self.arguments.items()}


def _weakened(relation: Relation, strict: bool) -> Relation:
    return ">=" if strict and relation == ">" else relation


def by_bounds(target: Target, truths: Sequence[Truth]) -> Iterator[Move]:
    setting, form, relation = target
    for each in replacements(setting, form, 0 if relation == "=" else -1, truths):
        rule = ProbabilityRule.BOUND if each.side else ProbabilityRule.SUBSTITUTION
        new = Target(setting, each.form, _weakened(relation, each.strict))
        # The union bound makes a goal longer, but its events simpler.
        gain = (4 + each.element.size / 3) * (each.premises[0].rule is ProbabilityRule.UNION_BOUND)
        yield Move(new, rule, {"term": each.element}, each.premises, each.cost - gain)


def _is_opaque(element: Element) -> bool:
    return bool(element.height) or any(each.kind in ("unknown", "call") for each in element.walk())


def by_combination(target: Target, truths: Sequence[Truth]) -> Iterator[Move]:
    """Cancel a product of opaque terms against a truth that has it, or take the truth away just once."""
    setting, form, relation = target
    own = form.collected(_is_opaque)
    for truth in truths:
        if truth.relation == "!=" or (relation == "=" and truth.relation != "="):
            continue
        theirs = truth.form.collected(_is_opaque)
        shared = [m for m in theirs if m and m in own and theirs[m].single and (len(m) > 1 or m[0][1] != 1)]
        scales = [(theirs[m], divide(own[m], theirs[m])) for m in shared]
        common = [form.terms[m] / c for m, c in truth.form.terms.items() if m and m in form.terms]
        if len(theirs) > 1 and any(ratio > 1 for ratio in common):
            scales.append((term(()), term(())))
        for divisor, scale in dict.fromkeys(scales):
            with setting.session.noting() as used:
                is_fit = setting.holds(divisor, "!=") and (
                    truth.relation == "=" or setting.holds(scale, ">=", True)
                )
                strict = is_fit and truth.relation == ">" and setting.holds(scale, ">")
            if is_fit:
                new = Target(setting, form - scale * truth.form, _weakened(relation, strict))
                yield Move(new, ProbabilityRule.COMBINATION, {}, (truth.proof, *used))


def by_all_events(target: Target) -> Iterator[Move]:
    """Spend the goal's δ on all the hypotheses about probabilities at once."""
    setting, form, relation = target
    bounds = [
        truth._replace(form=truth.form * (1 / abs(c)))
        for truth in setting.truths_about(form)
        for monomial, c in truth.form.terms.items()
        if truth.relation in (">=", ">") and len(monomial) == 1 and is_probability(monomial[0][0])
    ]
    own = [abs(c) for m, c in form.terms.items() if len(m) == 1 and is_probability(m[0][0])]
    if len(bounds) > 1 and own and relation != "=":
        new = Target(setting, form - total(each.form for each in bounds) * own[0], relation)
        setting.session.note(each.proof for each in bounds)
        yield Move(new, ProbabilityRule.COMBINATION, {}, cost=-3 * len(bounds))


def by_one_theorem(target: Target, truths: Sequence[Truth]) -> Iterator[Move]:
    """Both tails are bounded at once, since bounding one may look like no progress."""
    setting, form, relation = target
    tails = {m: c for m, c in form.terms.items() if c < 0 and len(m) == 1 and is_probability(m[0][0])}
    rules = [truth.proof.rule for truth in truths if truth.proof.rule.cited and len(tails) > 1]
    for rule in dict.fromkeys(rules) if relation == ">=" else ():
        own = [truth for truth in truths if truth.proof.rule is rule and truth.relation == ">="]
        chosen = {m: truth for truth in own[::-1] for m in tails if truth.form.terms.get(m, 0) < 0}
        if len(chosen) == len(tails):
            rest = form - total(t.form * (tails[m] / t.form.terms[m]) for m, t in chosen.items())
            proofs = tuple(truth.proof for truth in chosen.values())
            yield Move(Target(setting, rest, relation), ProbabilityRule.COMBINATION, {}, proofs, 1)


def is_probability(element: Element) -> bool:
    return element.is_a("binder", "E") and bool(element.body.element and is_event(element.body.element))


def by_centring(target: Target) -> Iterator[Move]:
    """A product of means is the mean of its tangent plane: m² is the mean of 2mX − m²."""
    setting, form, relation = target
    for reach in (reach for reach in ranges(setting, form) if reach.family == "law"):
        bodies = {e: body for e in form.elements if (body := body_over(setting, e, reach))}
        if any(
            len(monomial) > 1 or monomial[0][1] == 2
            for monomial in form.collected(bodies.__contains__)
            if monomial
        ):
            slopes = (
                term((*monomial, (element, -1)), c * power) * (bodies[element] - element.form)
                for monomial, c in form.terms.items()
                for element, power in monomial
                if element in bodies and isinstance(power, int) and power > 0
            )
            yield Move(
                Target(setting.within(reach), form + total(slopes), relation), ProbabilityRule.CENTRED, {}
            )


def by_known_mean(target: Target) -> Iterator[Move]:
    """Where E[X] = c, a multiple of X − c takes away the body's slope at c."""
    setting, form, relation = target
    for truth in (truth for truth in setting.truths_about(form) if truth.relation == "="):
        for reach in set(ranges(setting, truth.form)).intersection(ranges(setting, form)):
            inner, (gap, offset) = setting.within(reach), pointwise(setting, truth.form, reach)
            variable = (gap * (1 / gap.content) * gap.orientation).element
            if reach.family != "law" or variable is None or not (scale := gap.ratio(variable.form)):
                continue
            body, rest = pointwise(setting, form, reach)
            centre = tree(offset * (-1 / scale))
            at_centre = replace_part(tree(slope(inner, body, variable)), element_tree(variable), centre)
            if set(inner.variables).isdisjoint(free_names(at_centre)) and setting.defines(at_centre):
                new = body + rest - setting.form(at_centre) * (gap + offset) * (1 / scale)
                setting.session.note([truth.proof])
                yield Move(Target(inner, new, relation), ProbabilityRule.CENTRED, {})


def _pointwise(inner: Setting, form: Form, relation: Relation) -> Move:
    return Move(
        Target(inner, form, relation), ProbabilityRule.POINTWISE, {"variables": ", ".join(inner.variables)}
    )


def by_points(target: Target) -> Iterator[Move]:
    setting, form, relation = target
    flips = (0, 1, -1) if form.height > 1 else (0,)
    openings = (
        (reach, *pointwise(setting, form, reach, flip)) for reach in ranges(setting, form) for flip in flips
    )
    for reach, body, rest in dict.fromkeys(openings):
        inner = setting.within(reach)
        if not body.terms:
            continue
        has_room = reach.family != "measure" and is_inhabited(setting, reach)
        if reach.is_bounded and has_room:
            # That an event is unlikely is seldom because it cannot happen.
            is_rash = rest.size > 0 and len(body.terms) == 1 and any(map(is_event, body.elements))
            move = _pointwise(inner, body + divide(rest, measure(setting, reach)), relation)
            yield move._replace(cost=_RASH * is_rash)
        if reach.family != "law" and (rest.terms or not (reach.is_bounded and has_room)):
            if relation == ">" and setting.holds(rest, ">"):
                yield _pointwise(inner, body, ">=")
            elif (relation != ">" or has_room) and setting.holds(rest, "=" if relation == "=" else ">="):
                yield _pointwise(inner, body, relation)


def by_extremes(target: Target) -> Iterator[Move]:
    """A supremum is at most what each value is at most."""
    setting, form, relation = target
    for element in form.elements if relation != "=" else ():
        side = (
            {"sup": -1, "maximum": -1, "inf": 1, "minimum": 1}.get(element.name)
            if element.variables
            else None
        )
        powers = form.powers_of(element) if side else {}
        if not side or not powers.keys() <= {0, 1} or (relation == ">" and element.name in ("sup", "inf")):
            continue
        if setting.holds(powers[1] * side, ">=", grant=True) and is_inhabited(setting, over(element)):
            value = powers.get(0, ZERO) + powers[1] * opened(setting, element)
            yield _pointwise(setting.within(over(element)), value, relation)


def by_inverse(target: Target) -> Iterator[Move]:
    """Undo a logarithm, a square root or an exponential that stands around an opaque term."""
    setting, form, relation = target

    def move(new: Form, function: str) -> Move:
        return Move(Target(setting, new, relation), ProbabilityRule.INVERSE, {"function": function}, cost=1)

    for element in form.elements:
        powers = form.powers_of(element) if element.kind == "log" and element.height else {}
        if powers and powers.keys() <= {0, 1}:
            for side in (side for side in (1, -1) if setting.holds(powers[1] * side, ">", grant=True)):
                yield move(
                    (element.body - exp(setting, -divide(powers.get(0, ZERO), powers[1]))) * side, "exp"
                )
    for monomial, c in form.terms.items():
        if any(p.denominator == 2 and _is_opaque(e) and e.kind != "exp" for e, p in monomial):
            root, side = term(monomial, abs(c)), 1 if c > 0 else -1
            other = root - form * side
            if setting.holds(root, ">=") and ((side > 0 and relation != "=") or setting.shows(other, ">=")):
                yield move((root * root - other * other) * side, "the square")
    if len(form.terms) == 2 and any(
        e.height and (e.kind == "exp" or e.name == "prod") for e in form.elements
    ):
        (first, a), (second, b) = sorted(form.terms.items(), key=lambda each: -each[1])
        above, below = term(first, a), term(second, -b)
        if setting.holds(above, ">") and setting.holds(below, ">"):
            yield move(logarithm(setting, above) - logarithm(setting, below), "log")


_RESHAPING: tuple[Callable[[Target], Iterator[Move]], ...] = (
    by_points,
    by_centring,
    by_known_mean,
    by_extremes,
    by_inverse,
    by_all_events,
)


def at_once(target: Target) -> list[Move]:
    """Probabilities of several events under one law are compared outcome by outcome, before all else."""
    elements = target.form.elements
    if len(elements) < 2 or not all(map(is_probability, elements)):
        return []
    return [each._replace(target=each.target.primitive) for each in _noted(by_points, target)]


def _noted(reshape: Callable[[Target], Iterator[Move]], target: Target) -> list[Move]:
    with target.setting.session.noting() as used:
        try:
            found = list(reshape(target))
        except Unsupported:
            return []
    return [each._replace(premises=tuple(used)) for each in found]


def moves(target: Target, truths: Sequence[Truth]) -> list[Move]:
    reshaped = (each for reshape in _RESHAPING for each in _noted(reshape, target))
    return [
        *by_bounds(target, truths),
        *by_combination(target, truths),
        *by_one_theorem(target, truths),
        *reshaped,
    ]
