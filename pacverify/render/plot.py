"""Catoni's bound against the temperature, and the certificates against an input, drawn with matplotlib."""

from __future__ import annotations

import io
import math
import os
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from pacverify.core.errors import FormulaError, InputError, shorten
from pacverify.core.files import FilePath
from pacverify.formulas.plain import parse_formula
from pacverify.numeric.certificates.results import Certificates, write_upper
from pacverify.numeric.certified.intervals import bounds
from pacverify.numeric.certified.program import Program
from pacverify.numeric.float64 import catoni_bound, kl_inverse
from pacverify.render.output.saving import replace_file

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Without a date, the same request gives the same file.
_METADATA: dict[str, dict[str, Any]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
_BLUE, _ORANGE, _GREEN, _PURPLE = "#0072b2", "#d55e00", "#009e73", "#8e44ad"
_COLOURS = (_GREEN, _BLUE, _ORANGE, _PURPLE, "#e69f00", "#56b4e9", "#cc79a7", "#333333", "#8c564b", "#999933")
_COLDEST, _HOTTEST = 1e-30, 1e30
_AXIS_LABELS = {"n": "observations n", "kl": "KL divergence", "risk": "empirical risk"}
_POINTS = 70


def plot_temperature(
    result: Certificates, path: str | os.PathLike[str] | None = None, *, axes: Axes | None = None
) -> Figure:
    """Draw B_λ for the result of `certificates`, with λ*, the grid's points and the kl bound.

    With `path` (.png, .svg or .pdf) the figure is also saved. With `axes`, it is drawn there.
    """
    return _figure(_against_temperature, result, path, axes)


def plot_certificates(
    result: Certificates,
    against: str = "n",
    path: str | os.PathLike[str] | None = None,
    *,
    axes: Axes | None = None,
) -> Figure:
    """Draw each certificate of a result against "n", "kl" or "risk", with the other inputs as they are.

    With `path` (.png, .svg or .pdf) the figure is also saved. With `axes`, it is drawn there.
    """
    return _figure(lambda axes, result: _against_input(axes, result, against), result, path, axes)


def _figure(
    draw: Callable[[Axes, Certificates], None], result: Certificates, path: FilePath | None, axes: Axes | None
) -> Figure:
    if not isinstance(result, Certificates):
        raise InputError("a plot draws the result of pacverify.certificates(risk, kl, n, delta)")
    kind = "png" if path is None else Path(path).suffix.lower().removeprefix(".")
    if kind not in _METADATA:
        raise InputError(f"{shorten(str(path))}: the name must end in .png, .svg or .pdf")
    try:
        from matplotlib import figure, rc_context
    except ImportError:
        raise InputError('plots need matplotlib: run pip install ".[plot]" in a clone') from None
    if axes is None:
        axes = figure.Figure((7.2, 4.8), layout="constrained").add_subplot()
    draw(axes, result)
    axes.set_ylabel("upper bound on the risk")
    axes.grid(alpha=0.25)
    axes.legend(loc="best", fontsize=9, framealpha=0.95)
    drawing = axes.get_figure(root=True)
    assert drawing is not None
    if path is not None:
        picture = io.BytesIO()
        with rc_context({"svg.hashsalt": "pacverify"}):
            drawing.savefig(picture, format=kind, dpi=130, metadata=_METADATA[kind])
        replace_file(path, picture.getvalue())
    return drawing


def _setting(result: Certificates, without: str = "") -> str:
    inputs = {name: shorten(value, 12) for name, value in result.inputs.items()}
    parts = {
        "risk": f"risk {float(result.risk):.4g}",
        "kl": f"KL {float(result.kl):.4g} nats",
        "n": f"n = {inputs['n']}",
        "delta": rf"$\delta$ = {inputs['delta']}",
    }
    return ", ".join(text for name, text in parts.items() if name in inputs and name != without)


def _against_input(axes: Axes, result: Certificates, against: str) -> None:
    if against not in _AXIS_LABELS or against not in result.inputs:
        offered = " or ".join(name for name in _AXIS_LABELS if name in result.inputs)
        raise InputError(
            f"these certificates can be drawn against {offered}, and not {shorten(str(against))}"
        )
    inputs = {name: Fraction(value) for name, value in result.inputs.items()}
    if inputs[against] > 1e100:
        raise InputError(f"{against} is too large to draw")
    here, (least, most) = float(inputs[against]), map(float, result.loss_range or (0, 1))
    if against == "n":
        points = np.unique(np.geomspace(max(here / 30, 1), here * 30, _POINTS).round())
        axes.set_xscale("log")
    elif against == "kl":
        points = np.linspace(0, 4 * here or 10, _POINTS)
    else:
        points = np.linspace(least, min(max(least + (most - least) / 2, 2 * here - least), most), _POINTS)
    points = np.union1d(points, here)

    # At its best λ, which changes along the axis, pac_bayes_lambda is pac_bayes_quadratic.
    rows = [row for row in result if row.name != "pac_bayes_lambda"] or list(result)
    for index, row in enumerate(rows):
        program = Program(parse_formula(row.formula))
        curve = [min(_upper(program, {**inputs, against: Fraction(at)}), most) for at in points.tolist()]
        colour, held = _COLOURS[index % len(_COLOURS)], row.mu if row.mu is not None else row.temperature
        chosen = (
            "" if held is None or row.event == "geometric" else f", {'λ' if row.mu is None else 'μ'} = {held}"
        )
        dashes = "-" if index < len(_COLOURS) else "-."
        axes.plot(points, curve, "--" if row.of_the_vote else dashes, color=colour, label=row.name + chosen)
        axes.plot(here, float(row.value), "o", color=colour, markersize=4)
    empirical = points if against == "risk" else np.full(points.size, float(result.risk))
    if "errors" in inputs:
        empirical = float(inputs["errors"]) / np.maximum(points, float(inputs["errors"]))
    axes.plot(points, empirical, ":", color="grey", label="empirical risk")
    axes.axvline(here, color="grey", linewidth=0.6)
    axes.set_xlim(points[0], points[-1])
    axes.set_xlabel(_AXIS_LABELS[against])
    axes.set_title(f"Certificates: {_setting(result, against)}", fontsize=11)


def _upper(program: Program, inputs: dict[str, Fraction]) -> float:
    """NaN, which leaves a gap in the curve, where the bound does not apply."""
    try:
        return float(min(bounds(program.run(inputs, 64))[1], 1e300))
    except FormulaError:
        return math.nan


def _against_temperature(axes: Axes, result: Certificates) -> None:
    if result.reference is None or result.loss_range:
        raise InputError(
            "Catoni's bound is drawn for a posterior and a loss in [0, 1]; plot against n or the risk"
        )
    risk, complexity = float(result.risk), float(result.complexity)
    best, least = float(result.reference.temperature), float(kl_inverse(risk, complexity))
    attained = _COLDEST < best < _HOTTEST
    chosen = [row for row in result if row.event in ("fixed", "grid") and row.temperature]
    marked = [min(max(float(row.temperature or 1), _COLDEST), _HOTTEST) for row in chosen]
    centre = best if attained else 3.0
    on_grid = [at for point in result.grid if centre / 100 < (at := float(point.temperature)) < centre * 100]
    shown = [*marked, *on_grid, centre / 5, centre * 5]
    temperatures = np.geomspace(min(shown) / 1.6, max(shown) * 1.6, 600)
    curve = catoni_bound(risk, complexity, temperatures)
    axes.plot(
        temperatures, curve, color=_BLUE, label=r"$B_\lambda$, valid for one $\lambda$ fixed in advance"
    )

    kl_bounds = [row.value for row in result if row.name == "pac_bayes_kl"]
    for value in kl_bounds:
        axes.axhline(
            float(value), color=_GREEN, linestyle="--", label=f"PAC-Bayes-kl: {write_upper(value, 4)}"
        )
    reference = f"{write_upper(result.reference.value, 4)}, not a certificate"
    if attained:
        label = rf"$\lambda^*$ = {best:.4g}: {reference}"
        axes.plot(best, least, "*", color=_BLUE, markerfacecolor="white", markersize=14, label=label)
    else:
        axes.axhline(least, color=_BLUE, linestyle=":", label=f"infimum: {reference}")
    if result.grid:
        points = np.array([(float(point.temperature), float(point.value)) for point in result.grid])
        axes.plot(*points.T, "o", color=_ORANGE, markersize=5, label=r"grid points, each with its $\delta_j$")
    for row, at in zip(chosen, marked, strict=True):
        marker, colour, words = (
            ("o", _ORANGE, "best on the grid") if row.selection else ("s", _PURPLE, "fixed")
        )
        label = rf"{words}, $\lambda$ = {at:.4g}: {write_upper(row.value, 4)}"
        axes.plot(at, float(row.value), marker, color=colour, fillstyle="none", markersize=12, label=label)

    top = max([*map(float, kl_bounds), *(float(row.value) for row in chosen), least * 1.000001])
    near = [float(point.value) for point in result.grid if float(point.temperature) in on_grid]
    top = max(top, min(max(near, default=0), least + 6 * (top - least)))
    top = max(top, min(float(np.max(curve[[0, -1]])), least + 3 * (top - least)), least + 1e-6)
    if top > 1:
        axes.axhline(1, color="grey", linewidth=0.8, label="vacuous above 1")
    axes.set_xscale("log")
    axes.set_xlim(temperatures[0], temperatures[-1])
    axes.set_ylim(least - 0.12 * (top - least), top + 0.3 * (top - least))
    axes.set_xlabel(r"temperature $\lambda$")
    axes.set_title(f"Catoni's bound: {_setting(result)}", fontsize=11)
