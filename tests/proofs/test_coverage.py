from fractions import Fraction

import pytest

from pacverify.bounds import CATALOGUE
from pacverify.proofs import coverage, probability
from pacverify.proofs.coverage import DRAWN, ONE, RECURSIVE, SPREAD, VOTERS, covers


@pytest.mark.parametrize("trial", [*SPREAD, *VOTERS, *RECURSIVE, *DRAWN], ids=lambda trial: trial.name)
def test_the_samples_have_the_right_total_and_mean(trial):
    samples = trial.samples()
    assert sum(chance for chance, _ in samples) == 1
    assert (
        sum(chance * Fraction(counts[0], trial.n) for chance, counts in samples) == trial.outcomes[0].chance
    )


def test_every_certificate_is_enumerated():
    formulas = [formula for formula, _ in (*coverage.BOUNDS.values(), *coverage.VOTES.values())]
    text = " ".join([*formulas, *probability.CERTIFICATES.values()])
    assert [
        name for name, entry in CATALOGUE.items() if entry.is_certificate and f"{name}(" not in text
    ] == []


@pytest.mark.parametrize(
    ("formula", "trials", "of_vote"),
    [
        ("holdout_kl(risk, n + 1, delta)", ONE, False),
        ("binomial_upper(n*risk, n, 1.2*delta)", ONE, False),
        ("risk + sqrt(2*variance*log(2/delta)/n)", ONE, False),
        ("pac_bayes_split_kl(minus, plus, 0, 1/2, 1, kl, n, delta) - 1", SPREAD, False),
        ("pac_bayes_recursive_step(0, f0, f1, f2, 1/2, 0, 100*n, 1, delta)", RECURSIVE, False),
        ("transductive_exact(risk, kl, 50, population, delta)", DRAWN, False),
        ("0.5*majority_vote_first_order(risk, kl, n, delta)", VOTERS, True),
        ("majority_vote_tandem(tandem, kl, n, delta)/2", VOTERS, True),
    ],
)
def test_a_bound_made_too_tight_is_refuted(formula, trials, of_vote):
    assert covers("tight", formula, trials, of_vote).verdict == "refuted"


def test_an_unfinished_search_is_not_a_pass(monkeypatch):
    monkeypatch.setattr(coverage, "_RANGES", 1)
    assert covers("tandem", *coverage.VOTES["tandem"], of_vote=True).verdict == "undecided"
