"""A quick look, in floats, at whether a goal fails with its opaque terms free. It only saves work."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Mapping, Sequence

from pacverify.formulas.tree import Relation
from pacverify.symbolic.probability.hypotheses.extents import Extent
from pacverify.symbolic.probability.normal.forms import Element, Form

_TRIES, _ENOUGH = 60, 14
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "exp": math.exp,
    "log": math.log,
    "group": float,
    "power": math.pow,
    "abs": abs,
    "min": min,
    "max": max,
    "tanh": math.tanh,
    "kl": lambda q, p: q * math.log(q / p) + (1 - q) * math.log((1 - q) / (1 - p)),
    "pi": lambda: math.pi,
}


def _terms(form: Form, values: dict[Element, float]) -> list[float]:
    for element in form.elements:
        if element not in values:
            parts = (math.fsum(_terms(part, values)) for part in element.parts)
            values[element] = _FUNCTIONS[element.name or element.kind](*parts)
    return [float(c) * math.prod(math.pow(values[e], p) for e, p in m) for m, c in form.terms.items()]


def _fails(form: Form, relation: Relation, values: dict[Element, float]) -> bool:
    terms = _terms(form, values)
    value, noise = math.fsum(terms), 1e-7 * (1 + math.fsum(map(abs, terms)))
    return relation != "!=" and (value < -noise or (relation == "=" and value > noise))


def _drawn(extent: Extent, generator: random.Random) -> float:
    low, high = (float(edge.value) for edge in extent)
    distance = 10 ** generator.uniform(-1.5, 1.2)
    if math.isfinite(low) and math.isfinite(high):
        return low + (high - low) * (distance if generator.random() < 0.5 else 1 / distance) % (
            high - low or 1
        )
    if math.isfinite(low) or math.isfinite(high):
        return low + distance if math.isfinite(low) else high - distance
    return distance * generator.choice((1, -1))


def seems_false(
    goal: tuple[Form, Relation], given: Sequence[tuple[Form, Relation]], extents: Mapping[Element, Extent]
) -> bool:
    generator, passed = random.Random(0), 0
    for _ in range(_TRIES):
        try:
            values = {element: _drawn(extent, generator) for element, extent in extents.items()}
            for form, relation in given:
                if relation == "=":
                    _solve(form, values, extents)
            if any(_fails(*each, values) for each in given):
                continue
            if _fails(*goal, values):
                return True
        except KeyError:
            return False
        except (ArithmeticError, ValueError):
            continue
        if (passed := passed + 1) == _ENOUGH:
            break
    return False


def _solve(form: Form, values: dict[Element, float], extents: Mapping[Element, Extent]) -> None:
    """Make an equation hold, if it gives one of the terms."""
    for element in sorted(extents, key=lambda each: -each.size):
        if c := form.terms.get(((element, 1),)):
            value = values[element] - math.fsum(_terms(form, dict(values))) / c
            if not extents[element].low.value <= value <= extents[element].high.value:
                raise ValueError
            values[element] = value
            return
