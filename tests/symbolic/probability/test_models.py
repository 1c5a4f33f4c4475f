from fractions import Fraction

import pytest

from pacverify import InputError


def numbers(text):
    return [Fraction(part) for part in text.strip("()").split(", ")]


def test_the_witness_is_a_law_that_can_be_checked_by_hand(decided):
    finding = decided("Pr[X >= t] <= E[X]/t", "t > 0; E[X] > 0")
    assert finding.verdict == "refuted"
    law = list(zip(numbers(finding.witness["X"]), numbers(finding.witness["probabilities"]), strict=True))
    t, mean = Fraction(finding.witness["t"]), sum(x * p for x, p in law)
    assert t > 0
    assert 0 < mean < t * sum(p for x, p in law if x >= t)
    assert finding.message.endswith("It is proved if X >= 0 is assumed too")


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("f(E[X]) >= 0", "forall(f(x) >= 0, x)"),
        ("f(2) >= 2", "forall(f(x) >= x, x)"),
        ("a[3] <= a[1]", "forall(a[t + 1] <= a[t], t)"),
        ("f(E[X]) <= sup(f(x), x)", ""),
        ("E[X*Y] = 0", "independent(X, Y); E[X] = 0"),
        ("sum(E[X_i], i, 1, 2) = 2*E[X[1]]", "iid(X_i)"),
        ("R(rho) = R(pi)", "KL(rho, pi) = 0"),
        ("sup(t - t^2, t) >= 1/4 + 0*E[X]", ""),
    ],
)
def test_a_model_must_satisfy_every_assumption_everywhere(decided, claim, assume):
    assert decided(claim, assume, steps=1200).verdict != "refuted"


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("E[X*Y] = E[X]*E[Y]", "X ~ Bernoulli(1/2); Y ~ Bernoulli(1/2)"),
        ("E[X] = integral(Pr[X > t], t, 0, oo)", ""),
        ("E[X^4] = s^4", "s > 0; X ~ Normal(0, s^2)"),
        ("f(1) <= 1/2", "forall(f(x) <= x, x)"),
        ("integral(f(x)^2, x, 0, 1) <= integral(f(x), x, 0, 1)^2", ""),
    ],
)
def test_what_is_refuted(decided, claim, assume):
    assert decided(claim, assume).verdict == "refuted"


def test_an_undefined_claim_is_refuted_as_such(decided):
    assert decided("E[log(X)] <= log(E[X])", steps=2000).message.startswith("undefined where")


def test_contradictory_assumptions_are_an_input_error(decided):
    with pytest.raises(InputError, match="no model satisfies"):
        decided("E[X] >= 5", "X >= 1; E[X] = 0", steps=2000)


def test_nothing_is_proved_without_a_model(decided):
    finding = decided("E[X]^2 + 1 >= 0", "Var[X] > 1; Var[Y] < 1/4; abs(X - Y) < 1/4", steps=1500)
    assert finding.verdict == "undecided"
    assert "vacuously" in finding.message
