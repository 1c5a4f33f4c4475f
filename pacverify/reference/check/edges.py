"""Points at which to try a function: the ends of each input's domain, their neighbours, and usual values."""

from __future__ import annotations

import math
import random
from collections.abc import Iterable, Sequence
from itertools import product

from pacverify.formulas.domains import REAL, Domain
from pacverify.formulas.functions import FUNCTIONS
from pacverify.formulas.tree import Call, Expr, Name, walk

_COUNTS = (0, 1, 2, 3, 10, 100, 1000, 60_000, 10**6)
_SAMPLE_SIZES = ("n", "n2", "m", "mc_samples")
_CORNER_AXES = 8
_SMALL = (1e-300, 1e-17, 1e-9, 1e-4, 0.01)
_USUAL = (0.0, *_SMALL, 0.05, 0.1, 0.3, 0.5, 0.9, 1.0, 1.5, 2.0, 5.0, 40.0, 800.0, 1e6)


def domains_of(formula: Expr, name: str) -> list[Domain]:
    """What is asked of a variable by each function that takes it as an argument."""
    return [REAL] + [
        parameter.domain
        for node in walk(formula)
        if isinstance(node, Call)
        for parameter, argument in zip(FUNCTIONS[node.function].parameters, node.arguments, strict=False)
        if isinstance(argument, Name) and argument.name == name
    ]


def edge_values(name: str, domains: Sequence[Domain]) -> list[float]:
    """Counts are integers, as the code under test expects them."""
    values: Iterable[float] = _COUNTS
    if name not in _SAMPLE_SIZES and not any(domain.whole for domain in domains):
        low, high = max(domain.low for domain in domains), min(domain.high for domain in domains)
        values = [*_USUAL, *(-value for value in _USUAL if value)]
        for end, inward in ((low, 1), (high, -1)):
            if end and math.isfinite(end):
                values += [math.nextafter(end, inward * math.inf), *(end + inward * gap for gap in _SMALL)]
    return sorted({value for value in values if all(value in domain for domain in domains)})


def edge_points(axes: Sequence[Sequence[float]], most: int) -> list[tuple[float, ...]]:
    """Up to `most` combinations: the corners, then others in an order that is the same in each run."""
    if not all(axes):
        return []
    chance = random.Random(0)
    corners = product(*((axis[0], axis[-1]) for axis in axes)) if len(axes) <= _CORNER_AXES else ()
    points = dict.fromkeys(corners)
    if math.prod(map(len, axes)) <= 2 * most:
        others = list(product(*axes))
        points |= dict.fromkeys(chance.sample(others, len(others)))
    else:
        while len(points) < most:
            points[tuple(map(chance.choice, axes))] = None
    return list(points)
