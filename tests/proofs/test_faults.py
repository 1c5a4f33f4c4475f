"""Each fault, once planted, must make the verification fail."""

from dataclasses import replace

import pytest
import sympy
from mpmath.libmp import from_float, mpf_mul

from pacverify.numeric import float64
from pacverify.numeric.solvers import mpmath_root as solver
from pacverify.proofs import boundaries, cross_checks, minimiser, probability, verification
from pacverify.symbolic import derivations

t, r, c = derivations.derive().symbols


@pytest.fixture
def failures(cli, monkeypatch):
    """Run `pacverify verify` on some of its scripts, expect exit 1, and give what failed."""

    def run(*scripts):
        monkeypatch.setattr(verification, "SCRIPTS", scripts)
        report = verification.verify()
        monkeypatch.setattr(verification, "verify", lambda _: report)
        outcome = cli("verify")
        assert outcome.status == 1
        assert "FAILED" in outcome.out
        return {
            f.id: f.verdict for f in report.findings if f.verdict not in ("proved", "consistent", "assumed")
        }

    return run


def derive_instead(monkeypatch, **changes):
    faulty = replace(derivations.derive(), **changes)
    monkeypatch.setattr(derivations, "derive", lambda: faulty)


def test_a_flipped_sign_in_the_slope(monkeypatch, failures):
    first, second = derivations.derive().slope.args
    derive_instead(monkeypatch, slope=first - second)
    assert failures(minimiser, cross_checks) == {
        "minimiser/slope": "refuted",
        "cross-check/slope": "wrong",
    }


def test_a_dropped_factor_in_the_slope_of_g(monkeypatch, failures):
    derive_instead(monkeypatch, g_slope=derivations.derive().g_slope / r)
    assert failures(minimiser, cross_checks) == {
        "minimiser/g-slope": "refuted",
        "cross-check/g-slope": "wrong",
    }


def test_a_wrong_limit(monkeypatch, failures):
    *others, last = derivations.derive().limits
    derive_instead(monkeypatch, limits=(*others, last._replace(value=sympy.exp(-c))))
    assert failures(boundaries, cross_checks) == {
        "limits/infinity-r-zero-derived": "refuted",
        "cross-check/limits": "wrong",
    }


def test_a_misprinted_formula(monkeypatch, failures):
    monkeypatch.setattr(minimiser, "PRINTED_G_SLOPE", minimiser.PRINTED_G_SLOPE.replace("(1 - r)*", ""))
    assert failures(minimiser)["minimiser/g-slope"] == "refuted"


def test_a_perturbed_mpmath_solver(monkeypatch, failures):
    refine = solver.refine
    monkeypatch.setattr(solver, "refine", lambda *given: mpf_mul(refine(*given), from_float(1 + 1e-9), 200))
    assert failures(cross_checks)["cross-check/solver"] == "wrong"


@pytest.mark.parametrize(
    ("name", "factor", "caught_by"),
    [("optimal_temperature", 1 + 1e-12, "float-solver"), ("kl_inverse", 1 - 4e-15, "float-inverse")],
)
def test_a_perturbed_float64_solver(monkeypatch, failures, name, factor, caught_by):
    function = getattr(float64, name)
    monkeypatch.setattr(float64, name, lambda *given: factor * function(*given))
    assert failures(cross_checks) == {f"cross-check/{caught_by}": "wrong"}


def test_a_certificate_made_too_tight(monkeypatch, failures):
    monkeypatch.setattr(
        probability, "CERTIFICATES", {"tight": "0.95*pac_bayes_catoni(risk, kl, n, delta, 8)"}
    )
    assert failures(probability) == {"coverage/tight": "refuted"}
