"""A function at a weighted mean, compared with the mean of its values: Jensen's inequality."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from pacverify.formulas.tree import (
    Binary,
    Binder,
    Call,
    Expr,
    Link,
    Name,
    Number,
    Relation,
    children,
    free_names,
    replace_part,
    substitute,
)
from pacverify.symbolic.algebra.catalogued import IMPLICIT
from pacverify.symbolic.algebra.writing import product_of
from pacverify.symbolic.proof.rules import ScalarRule
from pacverify.symbolic.proof.tree import Proof
from pacverify.symbolic.search.strategies.guesses import fingerprint, seem_equal
from pacverify.symbolic.search.strategies.tasks import (
    MIRRORED,
    NOUGHT,
    UNITY,
    Helper,
    Reduction,
    Task,
    finite,
    for_any,
    fresh_names,
    quietly,
)

_MAX_POINTS = 4
_MAX_COORDINATES = 3


class _Mean(NamedTuple):
    """`node` seems to be `total` times the mean of the points."""

    node: Expr
    points: tuple[Expr, ...]
    weights: tuple[Expr, ...]
    total: Fraction


def jensen(task: Task, helper: Helper) -> Iterator[Reduction]:
    left, relation, right = task.link
    for side, sign, other in ((left, relation, right), (right, MIRRORED[relation], left)):
        means = list(dict.fromkeys(mean for part in children(side) for mean in _means(part)))
        if sign in ("=", "!=") or not means:
            continue
        for aligned in itertools.islice(_alignments(means[: 2 * _MAX_COORDINATES]), 4):
            if reduction := _reduction(task, Link(side, sign, other), aligned, helper):
                yield reduction
                return


def _summands(node: Expr) -> list[list[Expr]]:
    """Each as a list of factors."""
    if isinstance(node, Binary) and node.operator == "+":
        return _summands(node.left) + _summands(node.right)
    if (
        isinstance(node, Binary)
        and node.operator == "/"
        and isinstance(node.right, Number)
        and node.right.value
    ):
        return [[*factors, Number(1 / node.right.value)] for factors in _summands(node.left)]
    if isinstance(node, Binary) and node.operator == "*":
        first, second = _summands(node.left), _summands(node.right)
        if isinstance(node.left, Number):
            return [[node.left, *factors] for factors in second]
        return [
            (first[0] if len(first) == 1 else [node.left]) + (second[0] if len(second) == 1 else [node.right])
        ]
    return [[node]]


def _means(node: Expr) -> Iterator[_Mean]:
    """The outermost parts that look like a multiple of a weighted mean."""
    summands = _summands(node)
    options = [[i for i, factor in enumerate(factors) if free_names(factor)][::-1] for factors in summands]
    for places in itertools.product(*options) if 2 <= len(summands) <= _MAX_POINTS else ():
        weights = [product_of(f[:i] + f[i + 1 :]) for f, i in zip(summands, places, strict=True)]
        totals = [sum(fingerprint(weight, salt) for weight in weights) for salt in "ab"]
        if totals[0] > 0 and math.isclose(*totals) and (total := Fraction(totals[0]).limit_denominator(1000)):
            if total != 1:
                weights = [_divided(weight, total) for weight in weights]
            yield _Mean(
                node, tuple(f[i] for f, i in zip(summands, places, strict=True)), tuple(weights), total
            )
            return
    for part in children(node):
        yield from _means(part)


def _divided(weight: Expr, total: Fraction) -> Expr:
    return Number(weight.value / total) if isinstance(weight, Number) else Binary("/", weight, Number(total))


def _alignments(means: Sequence[_Mean]) -> Iterator[list[_Mean]]:
    """The means that have the first one's weights, with their points in a matching order."""
    wanted, choices = [fingerprint(weight) for weight in means[0].weights], [[means[0]]]
    for mean in means[1:]:
        orders = [
            mean._replace(points=tuple(mean.points[i] for i in order))
            for order in itertools.permutations(range(len(mean.points)))
            if len(order) == len(wanted)
            and all(math.isclose(fingerprint(mean.weights[i]), w) for i, w in zip(order, wanted, strict=True))
        ]
        choices += [orders] * bool(orders)
    return map(list, itertools.product(*choices))


def _weighted(weights: Sequence[Expr], values: Sequence[Expr]) -> Expr:
    parts: list[Expr] = [Binary("*", weight, value) for weight, value in zip(weights, values, strict=True)]
    return reduce(lambda first, second: Binary("+", first, second), parts)


def _reduction(task: Task, link: Link, means: Sequence[_Mean], helper: Helper) -> Reduction | None:
    weights, columns = means[0].weights, list(dict.fromkeys(mean.points for mean in means))
    if len(columns) > _MAX_COORDINATES:
        return None
    names, function = fresh_names("x", len(columns), task.variables), link.left
    for mean in means:
        x = names[columns.index(mean.points)]
        function = replace_part(
            function, mean.node, x if mean.total == 1 else Binary("*", Number(mean.total), x)
        )

    def at(point: Sequence[Expr]) -> Expr:
        return substitute(function, {name.name: value for name, value in zip(names, point, strict=True)})

    average = _weighted(weights, [at(point) for point in zip(*columns, strict=True)])
    if seem_equal(average, link.left):  # it is linear
        return None
    rest, strict = Link(average, link.relation, link.right), False
    weak: Relation = "<=" if "<" in link.relation else ">="
    if link.relation != weak and len(columns) == 1 and not helper.evident(task.about(rest)):
        rest, strict = rest._replace(relation=weak), True
    if not helper.plausible(task.about(rest)):
        return None
    box, inside = _box(task, names, columns, function, helper)
    bent, directions = _curvature(function, names, task, MIRRORED[link.relation if strict else weak])
    used = {name for each in (bent, *box) for name in each.variables}
    kept = [each for each in task.hypotheses if set(each.variables) <= used and not _is_implicit(each)]
    sides = [
        Link(link.left, "=", at([_weighted(weights, column) for column in columns])),
        Link(_weighted(weights, [UNITY] * len(weights)), "=", UNITY),
        *(Link(weight, ">" if strict else ">=", NOUGHT) for weight in weights),
        *[Link(columns[0][0], "!=", columns[0][1])] * strict,
        *(each for column in columns for p in column if not isinstance(p, Name) for each in finite(p)),
        *inside,
    ]

    def conclude(proofs: list[Proof]) -> Proof:
        premises = (for_any(proofs[0], box, [*names, *directions]), *map(quietly, proofs[2:]), proofs[1])
        arguments = {
            "function": function,
            "variables": tuple(names),
            "weights": weights,
            "points": tuple(columns),
        }
        shape = "convex" if weak == "<=" else "concave"
        return Proof(ScalarRule.CONVEXITY, task.link, premises, {**arguments, "shape": shape})

    tasks = [Task(bent, (*kept, *box)), task.about(rest), *map(task.about, sides)]
    return Reduction(tasks, conclude, doubtful=tasks[:1])


def _is_implicit(link: Link) -> bool:
    return any(isinstance(node, Call) and node.function in IMPLICIT for node in link.nodes)


def _box(
    task: Task, names: Sequence[Name], columns: Sequence[Sequence[Expr]], function: Expr, helper: Helper
) -> tuple[list[Link], list[Link]]:
    """Bounds on the variables that all the points obey, and the links that say so."""
    parameters = set(free_names(function))
    sides = (side for link in task.hypotheses for side in (link.left, link.right))
    ends = list(
        dict.fromkeys([NOUGHT, UNITY, *(side for side in sides if set(free_names(side)) <= parameters)])
    )
    box, inside = [], []
    pairs: tuple[tuple[Relation, ...], ...] = ((">", ">="), ("<", "<="))
    for (name, column), end, relations in itertools.product(zip(names, columns, strict=True), ends, pairs):
        for relation in relations:
            links = [Link(point, relation, end) for point in column]
            if all(helper.plausible(task.about(each)) and helper.evident(task.about(each)) for each in links):
                box.append(Link(name, relation, end))
                inside += links
                break
    return box, inside


def _curvature(function: Expr, names: Sequence[Name], task: Task, sign: Relation) -> tuple[Link, list[Name]]:
    """The second derivative's sign, along any direction if there are several variables."""
    second = Number(Fraction(2))
    if len(names) == 1:
        return Link(Binder("diff", (names[0].name,), function, (second, names[0])), sign, NOUGHT), []
    directions, (step,) = fresh_names("v", len(names), task.variables), fresh_names("s", 1, task.variables)
    moved = {x.name: Binary("+", x, Binary("*", step, v)) for x, v in zip(names, directions, strict=True)}
    return Link(
        Binder("diff", (step.name,), substitute(function, moved), (second, NOUGHT)), sign, NOUGHT
    ), directions
