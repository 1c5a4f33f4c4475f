"""Catoni's bound against the temperature, drawn with matplotlib."""

from __future__ import annotations

import io
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from pacverify.core.errors import InputError, shorten
from pacverify.numeric.certificates.results import Certificates, write_upper
from pacverify.numeric.float64 import catoni_bound, kl_inverse

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Without a date, the same request gives the same file.
_METADATA: dict[str, dict[str, Any]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
_BLUE, _ORANGE, _GREEN, _PURPLE = "#0072b2", "#d55e00", "#009e73", "#8e44ad"
_COLDEST, _HOTTEST = 1e-30, 1e30


def plot_temperature(
    result: Certificates, path: str | os.PathLike[str] | None = None, *, axes: Axes | None = None
) -> Figure:
    """Draw B_λ for the result of `certificates`, with λ*, the grid's points and the kl bound.

    With `path` (.png, .svg or .pdf) the figure is also saved. With `axes`, it is drawn there.
    """
    if not isinstance(result, Certificates):
        raise InputError("plot_temperature draws the result of pacverify.certificates(risk, kl, n, delta)")
    kind = "png" if path is None else Path(path).suffix.lower().removeprefix(".")
    if kind not in _METADATA:
        raise InputError(f"{shorten(str(path))}: the name must end in .png, .svg or .pdf")
    try:
        from matplotlib import figure, rc_context
    except ImportError:
        raise InputError('plots need matplotlib: run pip install ".[plot]" in a clone') from None
    if axes is None:
        axes = figure.Figure((7.2, 4.8), layout="constrained").add_subplot()
    _draw(axes, result)
    drawing = axes.get_figure(root=True)
    assert drawing is not None
    if path is not None:
        picture = io.BytesIO()  # drawn in full first, so that a failure leaves an existing file alone
        with rc_context({"svg.hashsalt": "pacverify"}):
            drawing.savefig(picture, format=kind, dpi=130, metadata=_METADATA[kind])
        Path(path).write_bytes(picture.getvalue())
    return drawing


def _draw(axes: Axes, result: Certificates) -> None:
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

    kl_bound = result["pac_bayes_kl"].value
    reference = f"{write_upper(result.reference.value, 4)}, not a certificate"
    axes.axhline(
        float(kl_bound), color=_GREEN, linestyle="--", label=f"PAC-Bayes-kl: {write_upper(kl_bound, 4)}"
    )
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

    top = max(float(kl_bound), *(float(row.value) for row in chosen), least * 1.000001)
    near = [float(point.value) for point in result.grid if float(point.temperature) in on_grid]
    top = max(top, min(max(near, default=0), least + 6 * (top - least)))
    top = max(top, min(float(np.max(curve[[0, -1]])), least + 3 * (top - least)), least + 1e-6)
    if top > 1:
        axes.axhline(1, color="grey", linewidth=0.8, label="vacuous above 1")
    axes.set_xscale("log")
    axes.set_xlim(temperatures[0], temperatures[-1])
    axes.set_ylim(least - 0.12 * (top - least), top + 0.3 * (top - least))
    axes.set_xlabel(r"temperature $\lambda$")
    axes.set_ylabel("upper bound on the risk")
    inputs = {name: shorten(value, 12) for name, value in result.inputs.items()}
    setting = (
        rf"risk {risk:.4g}, KL {float(result.kl):.4g} nats, n = {inputs['n']}, $\delta$ = {inputs['delta']}"
    )
    axes.set_title(f"Catoni's bound: {setting}", fontsize=11)
    axes.grid(alpha=0.25)
    axes.legend(loc="best", fontsize=9, framealpha=0.95)
