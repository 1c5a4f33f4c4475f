import sys

import numpy as np
import pytest

from pacverify.numeric.certificates.certification import certificates
from pacverify.render.plot import plot_temperature

FLAGS = "--risk", "0.18", "--kl", "0.4", "--n", "100", "--delta", "0.05"


def test_what_is_drawn():
    result = certificates("0.18", "0.4", 100, "0.05", grid="0.5,1,2")
    curve, kl_bound, star, grid, chosen = plot_temperature(result).axes[0].lines
    temperatures, bounds = curve.get_data()
    assert (temperatures[np.argmin(bounds)], min(bounds)) == pytest.approx(
        tuple(star.get_xydata()[0]), rel=0.01
    )
    assert star.get_xydata()[0] == pytest.approx([0.636124, 0.293132], abs=1e-6)
    assert kl_bound.get_ydata()[0] == 0.340560
    assert list(grid.get_xdata()) == [0.5, 1, 2]
    assert min(grid.get_ydata()) == pytest.approx(chosen.get_ydata()[0], abs=1e-5)


@pytest.mark.parametrize(("risk", "kl"), [(0, 0), (1, 1), ("1e-9", "1e6"), ("0.5", "1e400")])
def test_the_edges_can_be_drawn(risk, kl):
    axes = plot_temperature(certificates(risk, kl, 1000, "0.05", temperature=1)).axes[0]
    assert np.isfinite(axes.get_ylim()).all()


@pytest.mark.parametrize(("name", "start"), [("a.PNG", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.pdf", b"%PDF")])
def test_the_formats(cli, tmp_path, name, start):
    assert cli("plot", *FLAGS, "-o", tmp_path / name).status == 0
    assert (tmp_path / name).read_bytes().startswith(start)


def test_another_format_is_refused(cli, tmp_path):
    assert cli("plot", *FLAGS, "-o", tmp_path / "a.csv").status == 2
    assert not list(tmp_path.iterdir())


def test_without_matplotlib_the_extra_is_named(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    outcome = cli("plot", *FLAGS, "-o", tmp_path / "a.png")
    assert outcome.status == 2
    assert ".[plot]" in outcome.err
