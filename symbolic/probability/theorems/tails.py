"""Bounds on the probability of an event."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple, cast

from pacverify.formulas.tree import Relation
from pacverify.symbolic.probability.hypotheses.setting import Setting
from pacverify.symbolic.probability.normal.events import compared, negated, opened
from pacverify.symbolic.probability.normal.forms import (
    INFINITY,
    ONE,
    ZERO,
    Element,
    Form,
    is_event,
    named,
    term,
    total,
)
from pacverify.symbolic.probability.normal.functions import call, divide, exp, raised, reciprocal
from pacverify.symbolic.probability.normal.knowledge import Over, over
from pacverify.symbolic.probability.normal.writing import tree
from pacverify.symbolic.probability.theorems.scene import Conclusion, NamedTheorem, Scene
from pacverify.symbolic.proof.rules import ProbabilityRule


class Tail(NamedTuple):
    """The event that `variable` reaches `threshold`, which does not depend on the outcome."""

    reach: Over
    event: Form
    variable: Form
    threshold: Form
    strict: bool


def events_of(scene: Scene) -> list[tuple[Over, Form]]:
    return [
        (r, body) for r, body in scene.own if r.family == "law" and body.element and is_event(body.element)
    ]


def tails_of(scene: Scene) -> Iterator[Tail]:
    for reach, event in events_of(scene):
        if (element := event.elements[0]).is_a("event", ">=", ">"):
            constant = element.body.varying(scene.setting.within(reach).variables).get((), ZERO)
            yield Tail(reach, event, element.body - constant, -constant, element.name == ">")


def at_most(setting: Setting, tail: Tail, bound: Form, **arguments: Form) -> Conclusion:
    shown = {name: tree(value) for name, value in arguments.items()}
    return Conclusion(setting.integral(tail.reach, tail.event), "<=", bound, shown)


def _shifts(scene: Scene) -> Iterator[tuple[Any, ...]]:
    """The variable as it stands, and as it was before a constant was taken out of it."""
    for tail in tails_of(scene):
        yield (tail,)
        for reach, body in scene.written:
            shift = body.varying(scene.setting.within(reach).variables).get(())
            if reach == tail.reach and shift and (scale := tail.variable.ratio(body - shift)):
                yield (tail._replace(variable=body * scale, threshold=tail.threshold + shift * scale),)


def _share(setting: Setting, mean: Form, threshold: Form) -> Form | None:
    """δ, if the threshold is mean/δ. A variable whose mean is 0 is 0 too, and does not pass that."""
    if mean.terms and (multiple := divide(threshold, mean)) * mean == threshold:
        is_plain = multiple.single and not any(e.height for e in multiple.elements)
        if is_plain and setting.holds(multiple, ">", grant=True) and setting.defines(tree(multiple)):
            return reciprocal(multiple)
    return None


def markov(setting: Setting, tail: Tail) -> Conclusion | None:
    inner, variable = setting.within(tail.reach), tail.variable
    if not (inner.shows(variable, ">=") or inner.holds(variable, ">=", grant=True)):
        return None
    mean = setting.integral(tail.reach, variable)
    if tail.strict and (share := _share(setting, mean, tail.threshold)):
        return at_most(setting, tail, share, variable=variable)
    if not (setting.shows(tail.threshold, ">") or setting.holds(tail.threshold, ">", grant=True)):
        return None
    return at_most(setting, tail, divide(mean, tail.threshold), variable=variable)


def _powers(scene: Scene) -> Iterator[tuple[Any, ...]]:
    """The variable and the variable less its mean, where the goal has the mean of their square."""
    for tail in tails_of(scene):
        square = scene.setting.integral(tail.reach, tail.variable * tail.variable)
        own = scene.setting.integral(tail.reach, tail.variable).elements
        squares = [element for element in square.elements if element.height and element not in own]
        if not squares or not {*scene.near, *tail.threshold.walk()}.isdisjoint(squares):
            mean = scene.setting.integral(tail.reach, tail.variable)
            yield from (
                (tail,),
                (tail._replace(variable=tail.variable - mean, threshold=tail.threshold - mean),),
            )


def chebyshev(setting: Setting, tail: Tail) -> Conclusion | None:
    variable, threshold = tail.variable, tail.threshold
    # So many standard deviations may be 0.
    if tail.strict and threshold.height and setting.holds(threshold, ">="):
        square = setting.integral(tail.reach, variable * variable)
        if share := _share(setting, square, threshold * threshold):
            return at_most(setting, tail, share, variable=variable)
    if not (setting.shows(tail.threshold, ">") or setting.holds(tail.threshold, ">", grant=True)):
        return None
    moment = setting.integral(tail.reach, tail.variable * tail.variable)
    return at_most(setting, tail, moment * raised(setting, tail.threshold, -2), variable=tail.variable)


def cantelli(setting: Setting, tail: Tail) -> Conclusion | None:
    mean = setting.integral(tail.reach, tail.variable)
    variance, excess = (
        setting.integral(tail.reach, tail.variable * tail.variable) - mean * mean,
        tail.threshold - mean,
    )
    if not (setting.shows(excess, ">") or setting.holds(excess, ">", grant=True)):
        return None
    return at_most(setting, tail, divide(variance, variance + excess * excess), variable=tail.variable)


def _rates(scene: Scene) -> Iterator[tuple[Any, ...]]:
    """Those at which the goal or a hypothesis has the mean of an exponential, and those that undo a log."""
    setting = scene.setting
    for tail in tails_of(scene):
        variables = setting.within(tail.reach).variables
        own = tail.variable.varying(variables)
        rates = [reciprocal(c) for m, c in own.items() if len(m) == 1 and m[0][0].kind == "log" and c.single]
        for reach, body in scene.integrands:
            if reach == tail.reach and body.single:
                exponent = total(e.body * p for e, p in body.single[0] if e.kind == "exp").varying(variables)
                rates += [divide(exponent[m], c) for m, c in own.items() if m in exponent and c.single]
        # In exp(−λt + …) the rate stands beside the threshold.
        for decay in (e.body * p for m in scene.goal.terms for e, p in m if e.kind == "exp" and p < 0):
            for monomial, c in tail.threshold.terms.items():
                rate = divide(-decay, term(monomial, c))
                if (
                    monomial
                    and all(p > 0 for m in rate.terms for _, p in m)
                    and set(rate.elements).isdisjoint(dict(monomial))
                ):
                    rates.append(rate)
        # The best rate for a tail exp(−ct²) is 2ct.
        for decay in (total(e.body * p for e, p in m if e.kind == "exp") for m in scene.goal.terms):
            for level in (term(m, c) for m, c in tail.threshold.terms.items() if m and len(decay.terms) == 1):
                if all(decay.powers_of(element).keys() == {2} for element in level.elements):
                    rates.append(divide(decay * -2, level))
        yield from ((tail, rate) for rate in dict.fromkeys(rates or [ONE]))


def chernoff(setting: Setting, tail: Tail, rate: Form) -> Conclusion | None:
    if not (setting.defines(tree(rate)) and setting.holds(rate, ">=", grant=True)):
        return None
    moment = setting.integral(
        tail.reach, exp(setting.within(tail.reach), rate * (tail.variable - tail.threshold))
    )
    return at_most(setting, tail, moment, rate=rate)


def gaussian_tail(setting: Setting, tail: Tail) -> Conclusion | None:
    law, point = tail.reach.ends[0].element, named(setting.within(tail.reach).variables[0])
    slopes = tail.variable.varying(point.names)
    if not (law and law.is_a("law", "Normal") and slopes.keys() == point.terms.keys()):
        return None
    (slope,), (mean, variance) = slopes.values(), law.parts
    excess, spread = tail.threshold - slope * mean, slope * slope * variance
    if not (setting.shows(excess, ">=") and setting.shows(spread, ">")):
        return None
    return at_most(setting, tail, exp(setting, -divide(excess * excess, spread * 2)))


def _alternatives(inner: Setting, event: Element) -> list[Form]:
    """Events whose union holds this one."""
    if event.is_a("event", "or"):
        # The second may be defined only where the first fails.
        return list(event.parts) * all(inner.defines(tree(part)) for part in event.parts)
    for element in event.body.elements if event.is_a("event", ">=", ">") else ():
        powers = event.body.powers_of(element)
        if powers.keys() <= {0, 1} and element.is_a("call", "abs", "max", "min"):
            values = (element.body, -element.body) if element.name == "abs" else element.parts
            rest = powers.get(0, ZERO)
            # The element is one of its values, whatever the sign of its coefficient.
            return [compared(inner, rest + powers[1] * value, cast(Relation, event.name)) for value in values]
    return []


def _family(inner: Setting, event: Element) -> tuple[Over, Form, bool] | None:
    """A range and an event in its variable, one of which happens; and whether the range must be finite."""
    if event.is_a("binder", "exists"):
        return over(event), opened(inner, event), False
    for element in event.body.elements if event.is_a("event", ">=", ">") else ():
        powers = event.body.powers_of(element)
        if powers.keys() <= {0, 1} and element.is_a("binder", "sup", "maximum", "inf", "minimum"):
            reach, value = over(element), powers.get(0, ZERO) + powers[1] * opened(inner, element)
            return reach, compared(inner.within(reach), value, cast(Relation, event.name)), True
    return None


def union_bound(setting: Setting, reach: Over, event: Form, summed: frozenset[Over]) -> Conclusion | None:
    """`summed` are the ranges of the sums around the goal. A set under a sum is finite."""
    inner, probability = setting.within(reach), setting.integral(reach, event)
    if parts := _alternatives(inner, event.elements[0]):
        return Conclusion(probability, "<=", setting.integral(reach, total(parts)))
    if (found := _family(inner, event.elements[0])) is None:
        return None
    indices, member, must_be_finite = found
    is_countable = indices.family == "integers" and (indices.is_bounded or not must_be_finite)
    if not (is_countable or (indices.family == "set" and indices in summed)) or not indices.names.isdisjoint(
        inner.variables
    ):
        return None
    outer = setting.within(indices)
    old = (*inner.variables, *inner.within(indices).variables)
    member = member.renamed(dict(zip(old, (*outer.within(reach).variables, *outer.variables), strict=True)))
    return Conclusion(probability, "<=", setting.integral(indices, outer.integral(reach, member)))


def _unions(scene: Scene) -> Iterator[tuple[Any, ...]]:
    forms = [scene.goal, *(truth.form for truth in scene.truths)]
    sums = (e for form in forms for e in form.walk() if e.is_a("binder", "sum"))
    summed = frozenset(map(over, sums))
    return ((reach, event, summed) for reach, event in events_of(scene))


def _complements(scene: Scene) -> Iterator[tuple[Any, ...]]:
    """Of a probability that must be large, or whose complement is spoken of."""
    for reach, event in events_of(scene):
        own, other = (scene.setting.integral(reach, each) for each in (event, negated(event)))
        is_large = len(events_of(scene)) == 1 and all(scene.goal.terms.get(m, 1) > 0 for m in own.terms)
        if is_large or any(element in scene.near for element in other.elements):
            yield reach, event


def complement(setting: Setting, reach: Over, event: Form) -> Conclusion:
    return Conclusion(setting.integral(reach, event), "=", ONE - setting.integral(reach, negated(event)))


def layer_cake(setting: Setting, binder: Element, reach: Over, body: Form) -> Conclusion | None:
    """The integral of t^k Pr(X > t), from 0."""
    if reach.family != "interval" or reach.ends[0] != ZERO or not body.single:
        return None
    inner = setting.within(reach)
    level, factors = named(inner.variables[0]).elements[0], dict(body.single[0])
    degree = factors.pop(level, 0)
    mean = term(factors.items()).element
    if degree < 0 or mean is None or not mean.is_a("binder", "E") or level.name in (law := over(mean)).names:
        return None
    event = opened(inner, mean).element
    if event is None or not event.is_a("event", ">=", ">"):
        return None
    powers = event.body.powers_of(level)
    slope, value = powers.get(1, ZERO).rational, powers.get(0, ZERO)
    if not powers.keys() <= {0, 1} or not slope or slope > 0 or level.name in value.names:
        return None
    drawn = setting.within(law)
    value = value.renamed(dict(zip(inner.within(law).variables, drawn.variables, strict=True))) * (-1 / slope)
    if not drawn.defines(tree(value)):
        return None
    drawn.shows(value, ">=")
    value = call(drawn, "max", (value, ZERO))
    value = value if reach.ends[1] == INFINITY else call(drawn, "min", (value, reach.ends[1]))
    return Conclusion(
        binder.form, "=", divide(setting.integral(law, raised(drawn, value, degree + 1)), ONE * (degree + 1))
    )


THEOREMS = (
    NamedTheorem(ProbabilityRule.MARKOV, _shifts, markov),
    NamedTheorem(ProbabilityRule.CHEBYSHEV, _powers, chebyshev),
    NamedTheorem(ProbabilityRule.CANTELLI, _powers, cantelli),
    NamedTheorem(ProbabilityRule.CHERNOFF, _rates, chernoff),
    NamedTheorem(ProbabilityRule.GAUSSIAN, lambda scene: zip(tails_of(scene), strict=True), gaussian_tail),
    NamedTheorem(ProbabilityRule.UNION_BOUND, _unions, union_bound),
    NamedTheorem(ProbabilityRule.COMPLEMENT, _complements, complement),
    NamedTheorem(ProbabilityRule.LAYER_CAKE, lambda scene: scene.binders("integral"), layer_cake),
)
