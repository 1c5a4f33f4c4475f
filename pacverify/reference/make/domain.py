"""Finding a point outside the domain before the work starts.

One evaluation over a box shows that a formula is defined at all its points, so a grid of any size
usually takes a single one. A box that is in doubt is halved.
"""

from __future__ import annotations

import time
from collections.abc import Sequence
from decimal import Decimal

from pacverify.core.errors import FormulaError
from pacverify.numeric.certified.intervals import UndefinedError, Value, between, bounds
from pacverify.reference.make.grids import Axis
from pacverify.reference.values.cells import SCREENING_BITS, Recipe, RowInputs
from pacverify.reference.values.numerals import write_numeral

_GRID_SECONDS = 1.5  # after this, the workers share the search


def screen_grid(recipe: Recipe, axes: Sequence[Axis]) -> bool:
    """Whether the whole grid is shown to lie in the domain. Raises at a point that does not."""
    boxes = [[range(len(axis)) for axis in axes]]
    deadline = time.process_time() + _GRID_SECONDS
    while boxes and time.process_time() < deadline:
        box = boxes.pop()
        hulls = [axis.hull(indices) for axis, indices in zip(axes, box, strict=True)]
        lows, highs = (tuple(write_numeral(hull[end]) for hull in hulls) for end in (0, 1))
        if not _cleared(recipe, lows, highs):
            # The shortest side first: the others then stay whole wherever they are not the trouble.
            _, side = min((len(indices), side) for side, indices in enumerate(box) if len(indices) > 1)
            indices, half = box[side], len(box[side]) // 2
            boxes += [[*box[:side], part, *box[side + 1 :]] for part in (indices[half:], indices[:half])]
    return not boxes


def screen_points(recipe: Recipe, points: list[RowInputs]) -> None:
    """Raise at the first of these points that is outside the domain."""
    columns = [sorted(set(column), key=Decimal) for column in zip(*points, strict=True)]
    if not _cleared(recipe, tuple(column[0] for column in columns), tuple(column[-1] for column in columns)):
        # A box costs as much as two points, so a few points in doubt are taken one by one.
        size = (len(points) + 3) // 4 if len(points) > 16 else 1
        for start in range(0, len(points), size):
            screen_points(recipe, points[start : start + size])


def _cleared(recipe: Recipe, lows: RowInputs, highs: RowInputs) -> bool:
    """Whether every formula is defined on the box. A single point is cleared or refused."""
    if lows == highs:
        _screen_point(recipe, lows)
        return True
    box: dict[str, Value] = {}
    for (name, first), last in zip(recipe.read(lows).items(), recipe.read(highs).values(), strict=True):
        low, high = bounds(first)[0], bounds(last)[1]
        if low == high:
            box[name] = first
        elif isinstance(low, float) or isinstance(high, float):
            return False  # a box has no infinite side
        else:
            box[name] = between(low, high)
    try:
        for column in recipe.columns:
            column.program_at(box).run(box, SCREENING_BITS)
    except UndefinedError:
        _screen_point(recipe, lows)
        return False
    except FormulaError:
        return False
    return True


def _screen_point(recipe: Recipe, point: RowInputs) -> None:
    inputs = recipe.read(point)
    for column in recipe.columns:
        with recipe.naming(column, point):
            recipe.screen(column, inputs)
