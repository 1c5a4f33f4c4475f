"""Someone's Python function, measured against certified values."""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from pacverify.core.errors import FormulaError, InputError, shorten
from pacverify.core.escaping import one_line
from pacverify.formulas.functions import FUNCTIONS
from pacverify.formulas.names import canonical
from pacverify.formulas.plain import parse_formula
from pacverify.reference.check.edges import domains_of, edge_points, edge_values
from pacverify.reference.check.errors import read_ruler, read_side
from pacverify.reference.check.reports import TableCheck
from pacverify.reference.check.rows import FAILED, Examiner, WrittenRow
from pacverify.reference.make.points import Listed, Points, read_axis
from pacverify.reference.values.cells import BoundSide, Recipe
from pacverify.reference.values.formulas import mentioned, read_columns, read_variables
from pacverify.reference.values.numerals import write_double

MAX_POINTS = 1_000_000
_SPARE = 20


def check_function(
    function: Callable[..., Any],
    formula: str,
    grid: Mapping[str, Any] | None = None,
    *,
    points: Listed | None = None,
    side: BoundSide | None = None,
    ulps: float | str | None = None,
    count: int = 1000,
) -> TableCheck:
    """The errors of a function that computes `formula`, or the built-in function of that name, in float64.

    It is called with one number for each variable: by name if its parameters have the variables' names, and
    else in their order in the formula. It is tried at up to `count` points that include the edges of the
    domain. `grid` replaces the values of some variables, and `points` all the points, as in
    `reference_table`. `side` and `ulps` are as in `check_table`.

    >>> point = {"risk": 0.5, "complexity": 0.04}
    >>> report = check_function(lambda r, c: r + (c / 4) ** 0.5, "kl_inverse", point)
    >>> report.summary, str(report.accuracy[0].absolute.size)
    ({'unsafe': 1}, '0.0386')
    """
    if not callable(function) or not isinstance(formula, str):
        raise InputError('give a function and a formula, as in check_function(f, "kl_inverse(r, c)")')
    if not isinstance(count, int) or not 1 <= count <= MAX_POINTS:
        raise InputError(f"count must be a whole number from 1 to {MAX_POINTS:,}")
    column, *others = read_columns(FUNCTIONS[formula].signature if formula in FUNCTIONS else formula)
    if others:
        raise InputError("a function is checked against one formula")
    names, tree = mentioned([column]), parse_formula(column.formula)
    recipe = Recipe(tuple(names), (column,), None, "nearest")
    examiner = Examiner(None, recipe, (read_side(side) or column.side,), read_ruler(True, None, ulps))
    usual = {name: edge_values(name, domains_of(tree, name)) for name in names}
    chosen, wanted = _chosen(usual, grid or {}, points, count)
    call, how = _caller(function, names)
    inside, outside = [], 0
    for point in chosen:
        try:
            recipe.screen(column, recipe.read(tuple(map(_written, point))))
        except FormulaError:  # there, a function may do as it likes
            outside += 1
        else:
            inside.append(point)
        if len(inside) == wanted:
            break
    rows = [
        WrittenRow(at, None, (*map(_written, p), _result(call, p))) for at, p in enumerate(sorted(inside), 1)
    ]
    notes = [f"{how} against {column.formula}, at {len(rows):,} points"]
    if outside:
        notes.append(f"{outside:,} more points were left out: the formula has no value there")
    return examiner.report(examiner.examine(rows), len(rows), notes)


def _chosen(
    usual: Mapping[str, list[float]], grid: Mapping[str, Any], points: Listed | None, count: int
) -> tuple[list[tuple[float, ...]], int]:
    """The points, and how many are wanted. Some are spare, as conditions such as k ≤ n rule many out."""

    def typed(name: str, number: Any) -> float:
        whole = all(isinstance(value, int) for value in usual[name]) and float(number).is_integer()
        return int(float(number)) if whole else float(number)

    if not isinstance(grid, Mapping):
        raise InputError('the grid must map names to points, as in {"r": "0:1:0.1"}')
    given = dict(zip(read_variables(grid), grid.values(), strict=True))
    for name in given.keys() - usual.keys():
        raise InputError(f"the formula has no variable {name}; it has {', '.join(usual)}")
    if points is None and given.keys() != usual.keys():
        axes = {name: read_axis(name, values) for name, values in given.items()}
        _limit(max(map(len, axes.values()), default=0))
        own = {
            name: sorted({typed(name, axis.at(at)) for at in range(len(axis))}) for name, axis in axes.items()
        }
        return edge_points(list({**usual, **own}.values()), min(_SPARE * count, MAX_POINTS)), count
    rows = Points(given, points, list(usual), double=True)
    _limit(len(rows))
    named = (dict(zip(rows.names, point, strict=True)) for point in rows.starting_at(0))
    return [tuple(typed(name, point[name]) for name in usual) for point in named], len(rows)


def _limit(count: int) -> None:
    if count > MAX_POINTS:
        raise InputError(f"{count:,} points are past the limit of {MAX_POINTS:,}")


def _caller(function: Callable[..., Any], names: list[str]) -> tuple[Callable[..., Any], str]:
    """The function with its arguments in the order of `names`, and how it is called, for the report."""
    title = getattr(function, "__name__", "the function")
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):  # some built-in functions show none
        return function, f"{title}({', '.join(names)})"
    own = {canonical(name): each for name, each in signature.parameters.items()}
    by_name = all(name in own and own[name].kind is not inspect.Parameter.POSITIONAL_ONLY for name in names)
    keys = [own[name].name for name in names] if by_name else []
    try:
        bound = signature.bind(**dict(zip(keys, names, strict=True))) if by_name else signature.bind(*names)
    except TypeError as error:
        raise InputError(f"{title} cannot be called with {', '.join(names)}: {error}") from None
    how = f"{title}({', '.join(f'{key}={value}' for key, value in bound.arguments.items())})"
    return (lambda *point: function(**dict(zip(keys, point, strict=True)))) if by_name else function, how


def _written(number: float) -> str:
    return str(number) if isinstance(number, int) else write_double(number)


def _result(call: Callable[..., Any], point: Iterable[float]) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            value = call(*point)
        value = value.item() if hasattr(value, "item") else value  # an array or a tensor of one number
        if isinstance(value, str | bytes | bool | complex | None):
            return f"{FAILED}it gave {one_line(shorten(repr(value)))}"
        return "nan" if value != value else write_double(float(value))
    except Exception as error:  # whatever the function raises is its result there
        return f"{FAILED}{type(error).__name__}: {one_line(shorten(str(error)))}"
