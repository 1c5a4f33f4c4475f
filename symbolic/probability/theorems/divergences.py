"""The change of measure, the definition of KL, and Pinsker's inequalities."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from pacverify.symbolic.probability.hypotheses.setting import Setting
from pacverify.symbolic.probability.normal.events import mass, opened
from pacverify.symbolic.probability.normal.forms import ZERO, Element, Form, named, term
from pacverify.symbolic.probability.normal.functions import call, divide, exp, log
from pacverify.symbolic.probability.normal.knowledge import Over, over
from pacverify.symbolic.probability.normal.laws import divergence
from pacverify.symbolic.probability.normal.linear import logarithm, pointwise
from pacverify.symbolic.probability.normal.reading import is_unsaid
from pacverify.symbolic.probability.normal.writing import tree
from pacverify.symbolic.probability.theorems.bounded import confined
from pacverify.symbolic.probability.theorems.scene import Conclusion, NamedTheorem, Scene
from pacverify.symbolic.proof.rules import ProbabilityRule


def _under(law: Form, like: Over) -> Over:
    return Over("law", (law,), arity=like.arity, hints=like.hints)


def _moved(setting: Setting, body: Form, old: Over, new: Over) -> Form:
    return body.renamed(dict(zip(setting.within(old).variables, setting.within(new).variables, strict=True)))


def _divergences(elements: list[Element]) -> list[Element]:
    return [element for element in elements if element.is_a("call", "KL")]


def _tests(scene: Scene) -> Iterator[tuple[Any, ...]]:
    """The functions to try: the logarithms of what is averaged under π, and what is averaged under ρ."""
    setting = scene.setting
    for element in _divergences(scene.near):
        posterior, prior = element.parts
        for reach, body in scene.integrands:
            if reach.family == "law" and reach.ends[0] == prior and setting.within(reach).holds(body, ">"):
                yield posterior, reach, logarithm(setting.within(reach), body)
        forms = [scene.goal, *(each.body for each in scene.elements if each.kind == "event")]
        goal = next((form for form in forms if element in form.elements), ZERO)
        scale = goal.powers_of(element).get(1)
        for reach in dict.fromkeys(each.reach for each in scene.own):
            if (
                reach.family == "law"
                and reach.ends[0] == posterior
                and scale
                and setting.holds(scale, ">", True)
            ):
                function = divide(-pointwise(setting, goal - scale * element.form, reach)[0], scale)
                yield posterior, _under(prior, reach), _moved(setting, function, reach, _under(prior, reach))


def change_of_measure(setting: Setting, posterior: Form, prior: Over, function: Form) -> Conclusion | None:
    """The divergence is one that the goal or a hypothesis holds, so it is finite."""
    own, inner = _under(posterior, prior), setting.within(prior)
    moved = _moved(setting, function, prior, own)
    if not (inner.defines(tree(function)) and setting.within(own).defines(tree(moved))):
        return None
    moment = setting.integral(prior, exp(inner, function))
    bound = divergence(setting, posterior, prior.ends[0]) + log(setting, moment)
    return Conclusion(setting.integral(own, moved), "<=", bound, {"function": tree(function)})


def variational(setting: Setting, extreme: Element) -> Conclusion | None:
    """The supremum over all ρ of E_ρ f − KL(ρ‖π) is log E_π exp f."""
    reach, side = over(extreme), 1 if extreme.name == "sup" else -1
    inner, body = setting.within(reach), opened(setting, extreme) * side
    law = named(inner.variables[0])
    found = [element for element in _divergences(list(body.elements)) if element.body == law]
    means = [over(e) for e in body.elements if e.is_a("binder", "E") and e.parts[1] == law]
    if not (is_unsaid(reach) and reach.arity == 1 and len(found) == 1 and means):
        return None
    scale, prior = -body.powers_of(found[0]).get(1, ZERO), _under(found[0].parts[1], means[0])
    function, rest = pointwise(inner, body + scale * found[0].form, means[0])
    if any(law.names <= form.names for form in (scale, function, rest, prior.ends[0])) or not setting.holds(
        scale, ">", True
    ):
        return None
    names = dict(zip(inner.within(means[0]).variables, setting.within(prior).variables, strict=True))
    function = divide(function, scale).renamed(names)
    if not setting.within(prior).defines(tree(function)):
        return None
    value = rest + scale * log(setting, setting.integral(prior, exp(setting.within(prior), function)))
    return Conclusion(extreme.form, "=", value * side, {"function": tree(function)})


def _with_masses(scene: Scene) -> Iterator[tuple[Any, ...]]:
    setting = scene.setting
    said = (truth.form for truth in scene.truths if truth.proof.rule is not ProbabilityRule.IN_RANGE)
    masses = [element for form in (scene.goal, *said) for element in form.walk() if element.name == "mass"]
    is_spoken_of = any(
        getattr(node, "function", "") == "mass"
        for schema in setting.schemas
        for node in schema.general.link.nodes
    )
    hints = next(
        (reach.hints for reach, _ in scene.integrands if reach.family == "law" and reach.arity == 1), ("h",)
    )
    found = _divergences(scene.elements)
    # A mean of the log ratio is a divergence even where none is named.
    for reach, body in scene.own:
        inner = body.element.body.element if body.element and body.element.kind == "log" else None
        if reach.family == "law" and inner and inner.name == "mass" and inner.body != reach.ends[0]:
            point = named(setting.within(reach).variables[0])
            if inner.parts[1] == point and not point.names <= inner.body.names:
                found.append(Element("call", "KL", (reach.ends[0], inner.body)))
    for element in found if masses or is_spoken_of else ():
        yield element, Over("law", (element.body,), hints=hints)


def log_ratio(setting: Setting, element: Element, reach: Over) -> Conclusion:
    """The divergence is finite, or the mean of the log is defined: so both masses are positive here."""
    inner = setting.within(reach)
    first, second = (Element("log", parts=(mass(law, inner.variables[0]),)).form for law in element.parts)
    return Conclusion(element.form, "=", setting.integral(reach, first - second))


def _ratios(scene: Scene) -> Iterator[tuple[Any, ...]]:
    setting = scene.setting
    for reach, body in scene.own:
        if reach.family == "law" and reach.arity == 1 and body.single:
            point = named(setting.within(reach).variables[0])
            masses = {e.body: p for e, p in body.single[0] if e.is_a("call", "mass") and e.parts[1] == point}
            if masses.get(reach.ends[0], 0) < 0:
                yield from (
                    (reach, body, law)
                    for law, power in masses.items()
                    if power >= 1 and not point.names <= law.names
                )


def reweighting(setting: Setting, reach: Over, body: Form, law: Form) -> Conclusion | None:
    other, variable = _under(law, reach), setting.within(reach).variables[0]
    (old,), (new,) = (mass(each, variable).elements for each in (reach.ends[0], law))
    function = _moved(setting, body * term([(old, 1), (new, -1)]), reach, other)
    inner, mean = setting.within(other), setting.integral(reach, body)
    is_dominated = inner.holds(mass(reach.ends[0], inner.variables[0]), ">", grant=True)
    if not inner.defines(tree(function)):
        return None
    if is_dominated:
        return Conclusion(mean, "=", setting.integral(other, function))
    return Conclusion(mean, "<=", setting.integral(other, function)) if inner.shows(function, ">=") else None


def pinsker(setting: Setting, element: Element, refined: bool) -> Conclusion | None:
    q, p = element.parts
    if not refined:
        return Conclusion(element.form, ">=", (q - p) * (q - p) * 2)
    larger = call(setting, "max", (q, p))
    if not setting.holds(larger, ">"):
        return Conclusion(element.form * larger * 2, ">=", (q - p) * (q - p))
    return Conclusion(element.form, ">=", divide((q - p) * (q - p), larger * 2))


def _gaps(scene: Scene) -> Iterator[tuple[Any, ...]]:
    for element in _divergences(scene.near):
        for reach, body in scene.own:
            other = _under(element.parts[1], reach)
            is_drawn = reach.family == "law" and reach.ends[0] == element.body
            if is_drawn and (other, _moved(scene.setting, body, reach, other)) in scene.own:
                yield element, reach, body


def pinsker_for_laws(setting: Setting, element: Element, reach: Over, body: Form) -> Conclusion | None:
    other = _under(element.parts[1], reach)
    moved = _moved(setting, body, reach, other)
    # The first law has no mass where the second has none, so a range under the second serves both.
    if not setting.within(other).defines(tree(moved)) or not (
        found := confined(setting.within(other), moved)
    ):
        return None
    gap = setting.integral(reach, body) - setting.integral(other, moved)
    return Conclusion(gap * gap * 2, "<=", found.width * found.width * element.form)


def _inverses(scene: Scene) -> Iterator[tuple[Any, ...]]:
    for inverse in (e for e in scene.elements if e.is_a("call", "kl_inverse", "kl_inverse_lower")):
        yield from ((inverse, e) for e in scene.near if e.is_a("call", "kl") and e.body == inverse.body)


def inverted(setting: Setting, inverse: Element, binary: Element) -> Conclusion | None:
    if not setting.shows(inverse.parts[1] - binary.form, ">="):
        return None
    return Conclusion(binary.parts[1], "<=" if inverse.name == "kl_inverse" else ">=", inverse.form)


def _binary(scene: Scene) -> Iterator[tuple[Any, ...]]:
    return ((e, refined) for e in scene.near if e.is_a("call", "kl") for refined in (False, True))


THEOREMS = (
    NamedTheorem(ProbabilityRule.DONSKER_VARADHAN, _tests, change_of_measure),
    NamedTheorem(
        ProbabilityRule.DONSKER_VARADHAN,
        lambda s: [each[:1] for each in s.binders("sup", "inf")],
        variational,
    ),
    NamedTheorem(ProbabilityRule.LOG_RATIO, _with_masses, log_ratio),
    NamedTheorem(ProbabilityRule.REWEIGHTING, _ratios, reweighting),
    NamedTheorem(ProbabilityRule.PINSKER, _binary, pinsker),
    NamedTheorem(ProbabilityRule.INVERTED, _inverses, inverted),
    NamedTheorem(ProbabilityRule.PINSKER, _gaps, pinsker_for_laws),
)
