import errno
import sys
from pathlib import Path

import numpy as np
import pytest

from pacverify.numeric.certificates.certification import certificates
from pacverify.render.plot import plot_certificates, plot_temperature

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


@pytest.mark.parametrize(("against", "here"), [("n", 100), ("kl", 0.4), ("risk", 0.18)])
def test_each_curve_passes_through_its_certificate(against, here):
    result = certificates("0.18", "0.4", 100, "0.05", tandem="0.05", union={"priors": 3})
    curves = {
        line.get_label(): line.get_xydata() for line in plot_certificates(result, against).axes[0].lines
    }
    for name in ("pac_bayes_kl", "majority_vote_tandem"):
        assert np.interp(here, *curves[name].T) == pytest.approx(float(result[name].value), abs=1e-6)
    assert (np.diff(curves["pac_bayes_kl"][:, 1]) * (-1 if against == "n" else 1) > 0).all()


def test_a_test_set_has_no_temperature_or_kl(cli, tmp_path):
    flags = "--errors", 12, "--n", 100, "--delta", "0.05", "-o", tmp_path / "a.png"
    assert [cli("plot", *flags, "--against", each).status for each in ("temperature", "kl", "n")] == [2, 2, 0]


def test_a_failed_write_leaves_the_old_picture(cli, tmp_path, monkeypatch):
    (picture := tmp_path / "a.png").write_text("old")

    def full_disk(path, data):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full_disk)
    status, _, err = cli("plot", *FLAGS, "-o", picture)
    assert (status, picture.read_text(), list(tmp_path.iterdir())) == (2, "old", [picture])
    assert "No space left" in err
