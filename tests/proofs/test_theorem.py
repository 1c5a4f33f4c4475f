"""No step of a proof script can be proved by its author's say-so."""

import pytest

from pacverify.core.errors import InputError
from pacverify.proofs.argument import Verification
from pacverify.proofs.theorem import OpenRange, Theorem


def test_true_lemmas_do_not_prove_a_false_step():
    proof = Theorem("square", "Squares")
    true = proof.show("true", "True", "x^2 >= 0")
    assert proof.show("absurd", "Absurd", "0 = 1", using=[true]).verdict == "refuted"
    assert Verification.of([proof.section()]).exit_status == 1


def test_a_step_falls_with_its_lemma():
    proof = Theorem("square", "Squares")
    false = proof.show("false", "False", "x^2 > 0")
    assert proof.show("lost", "Lost", "x^2 >= 0", using=[false]).verdict == "undecided"


@pytest.mark.parametrize(
    ("function", "level", "ends", "where", "verdict"),
    [
        ("x^3", "c", ("0", "oo"), "c > 0", "proved"),
        ("x^3", "c", ("0", "oo"), "c >= 0", "undecided"),
        ("x^3", "c", ("0", "1"), "c > 0", "undecided"),
        ("(x - 1)^2*x", "c", ("0", "oo"), "c > 0", "undecided"),
        ("x", "x/2 + 1", ("0", "oo"), "x > 0", "undecided"),
    ],
)
def test_the_intermediate_value_theorem_needs_each_premise(function, level, ends, where, verdict):
    assert (
        Theorem("root", "Roots").one_root("one", function, level, OpenRange("x", *ends), where).verdict
        == verdict
    )


@pytest.mark.parametrize(
    ("function", "value", "end", "verdict"),
    [("c/x", "0", "oo", "proved"), ("c/x", "1", "oo", "undecided"), ("(x - c)^2", "c^2", "0", "undecided")],
)
def test_an_infimum_at_an_end_needs_each_premise(function, value, end, verdict):
    step = Theorem("least", "Least").infimum("one", function, value, OpenRange("x", "0", "oo"), end, "c > 0")
    assert step.verdict == verdict


@pytest.mark.parametrize(
    ("claim", "where", "verdict"),
    [("a < d", (), "proved"), ("a = d", (), "refuted"), ("d < a", (), "refuted")],
)
def test_lemmas_are_joined_only_in_order(claim, where, verdict):
    proof = Theorem("order", "Order", assume=["b = a + 1", "d = b + 1"])
    lemmas = [proof.show("first", "First", "a < b"), proof.show("second", "Second", "b <= d")]
    assert proof.show("joined", "Joined", claim, *where, using=lemmas).verdict == verdict


@pytest.fixture
def general():
    proof = Theorem("mean", "Means")
    return proof, proof.show("any", "Any", "E[f(h)^2, h ~ rho] <= E[f(h), h ~ rho]", "0 <= f(h) <= 1")


@pytest.mark.parametrize(
    ("definition", "verdict"),
    [("f(h) = 1/(1 + h^2)", "proved"), ("f(h) = 2", "undecided"), ("f(h) = h/h", "undecided")],
)
def test_a_special_case_must_be_finite_and_meet_the_assumptions(general, definition, verdict):
    proof, step = general
    assert proof.special_case("case", "Case", step, [definition]).verdict == verdict


@pytest.mark.parametrize(
    ("definition", "where", "cause"),
    [
        ("f(u) = 1/(1 + h^2)", [], "rename"),
        ("f(h) = h", ["0 <= h <= 1"], "h is bound"),
        ("g(h) = h", [], "defines arbitrary functions"),
        ("rho(h) = 1/2", [], "rho is a function"),
        ("f(h) = Pr[X > h]", [], "name its variable"),
    ],
)
def test_a_special_case_captures_nothing(general, definition, where, cause):
    proof, step = general
    with pytest.raises(InputError, match=cause):
        proof.special_case("case", "Case", step, [definition], *where)
