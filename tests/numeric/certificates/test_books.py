"""Unions, ranges, and which bounds apply."""

import json
from decimal import Decimal
from fractions import Fraction

import pytest

from pacverify import InputError, certificates, gibbs_posterior, numeric

SAMPLE = "0.16", 1, 900, "0.05"
VOTE = {"tandem": "0.0437", "disagreement": "0.2309", "two_classes": True}
SPREAD = {"variance": "0.02", "second": "0.05", "plus": "0.06", "minus": "0.1", "split": "0.2"}


def values(result):
    return {row.name: row.value for row in result}


@pytest.mark.parametrize(
    ("union", "factor"),
    [({"priors": 10}, 10), ("prior=index:7", 56), (["a=weight:2/5", "b=2^3"], 20), ("certificates", 11)],
)
def test_a_union_divides_delta(union, factor):
    options = {**VOTE, **SPREAD, "grid": "1/4,1/2"}
    result = certificates(*SAMPLE, union=union, **options)
    assert values(result) == values(certificates(*SAMPLE[:3], Fraction(1, 20 * factor), **options))
    assert result.confidence == Decimal("0.95")
    assert float(result.shares[-1].each) == pytest.approx(0.05 / factor, rel=1e-5)
    assert result.together == (union == "certificates")
    for row in result:
        assert 0 <= row.value - numeric.evaluate(row.formula, result.inputs, digits=20).value < 1e-6


def test_a_choice_divides_the_monte_carlo_share_too(cli):
    result = certificates(*SAMPLE, mc_samples=1000, mc_delta="0.01", union=["checkpoints=5", "certificates"])
    assert values(result) == values(certificates(*SAMPLE[:3], "0.005", mc_samples=1000, mc_delta="0.002"))
    assert result.confidence == Decimal("0.94")
    flags = "--risk 0.16 --kl 1 --n 900 --delta 0.05 --mc-samples 1000 --mc-delta 1/300 --union checkpoints=5"
    lines = [line.split() for line in cli("bound", *flags.split()).out.splitlines()]
    assert [line[-1] for line in lines if line[:1] in (["choice"], ["total"])] == [
        "0.01",
        "0.000666666",
        "0.0533334",
    ]


def test_a_range_scales_every_bound():
    unit = certificates(*SAMPLE, **SPREAD, grid="1,2", places=12)
    wide = {"variance": "0.32", "plus": "0.24", "minus": "0.4", "split": "-0.2"}
    scaled = certificates("-0.36", *SAMPLE[1:], loss_range="-1,3", **wide, grid="1,2", places=12)
    for row in scaled:
        assert float(row.value) == pytest.approx(4 * float(unit[row.name].value) - 1, abs=1e-10)
    assert float(scaled.reference.value) == pytest.approx(4 * float(unit.reference.value) - 1, abs=1e-10)
    assert not any(row.vacuous for row in certificates(2, *SAMPLE[1:], loss_range=(0, 5)))


def test_each_input_reaches_its_own_argument():
    found = values(certificates(*SAMPLE, **VOTE, **SPREAD, n2=500, c2="1.3", places=30))
    risk, kl, n, delta = SAMPLE
    for name, arguments in {
        "majority_vote_tandem": ("0.0437", kl, 500, delta),
        "majority_vote_c1": (risk, "0.2309", kl, n, 500, delta),
        "majority_vote_c2": ("0.0437", "0.2309", kl, 500, delta),
        "pac_bayes_split_kl": ("0.06", "0.1", 0, "0.2", 1, kl, n, delta),
        "pac_bayes_unexpected_bernstein": (risk, "0.05", 1, kl, n, delta),
        "pac_bayes_empirical_bernstein": (risk, "0.02", kl, n, delta, "1.15", "1.3"),
    }.items():
        assert found[name] == getattr(numeric, name)(*arguments, digits=30).value


def test_the_free_mu_is_a_good_one():
    result = certificates("0.3", 1, 20000, "0.05", tandem="0.1")
    assert (
        result["majority_vote_cantelli"].value
        < numeric.majority_vote_cantelli("0.1", "0.3", 1, 20000, 20000, "0.05", "0.2").value
    )


def test_test_sets_and_populations_show_only_their_own_bounds():
    assert list(values(certificates(errors=12, n=1000, delta="0.05"))) == ["binomial_upper", "holdout_kl"]
    assert list(values(certificates("0.1", n=99, delta="0.05", holdout=True, variance=0))) == [
        "holdout_kl",
        "empirical_bernstein",
    ]
    few = certificates("0.1", 1, 10, "0.05", population=50)
    assert (list(values(few)), few.left_out) == (
        ["transductive_exact"],
        ("transductive_kl", "transductive_sqrt"),
    )
    assert "needs n ≥ 20" in few.notes[0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"disagreement": "0.2"}, "only for two classes"),
        ({"tandem": "0.04", "mc_samples": 9, "mc_delta": "0.01"}, "only the risk is corrected"),
        ({"tandem": "0.04", "loss_range": "0,2"}, "0–1 loss"),
        ({"holdout": True}, "kl does not go with holdout"),
        ({"population": 900}, "must exceed n"),
        ({"loss_range": "0.2,1"}, r"risk must be in \[0.2, 1\]"),
        ({"loss_range": "1,0"}, "must rise"),
        ({"variance": "0.6"}, "variance must be in"),
        ({"plus": "0.1"}, "minus is missing"),
        ({"plus": 0, "minus": "0.45", "split": "0.5"}, "below the empirical risk"),
        ({"n2": 5}, "only with tandem"),
        ({"union": "priors"}, "priors=COUNT"),
        ({"union": "priors=0.5"}, "whole number"),
        ({"union": "priors=weight:2"}, "must be in"),
        ({"union": ["a=2", "a=3"]}, "twice"),
        ({"union": ["a b=2", "a-b=3"]}, "differ only"),
        ({"union": "certificates=2"}, "counts itself"),
        ({"only": "majority_vote_c2"}, "these inputs give no"),
    ],
)
def test_what_does_not_fit_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        certificates(*SAMPLE, **options)


def test_options_take_formulas_and_question_a_grouped_number(cli):
    flags = ["--risk", "1/300", "--kl", "2^3", "--delta", "0.05/2", "--n", "25.000", "--format", "json"]
    _, out, err = cli("bound", *flags)
    assert json.loads(out)["inputs"] == {"risk": "1/300", "kl": "8", "n": "25", "delta": "0.025"}
    assert "if 25000 is meant" in err


def test_results_are_brief_and_render_in_a_notebook():
    result = certificates(*SAMPLE, only="pac_bayes_kl", places=3)
    assert repr(result) == f"<Certificates at confidence 0.95: pac_bayes_kl {result['pac_bayes_kl'].value}>"
    assert ">pac_bayes_kl</td>" in result._repr_html_()
    for shown in (
        gibbs_posterior([1e-3] * 1000, [0.1] * 1000, 1),
        numeric.gibbs_posterior(["1/99"] * 99, [0] * 99, 1),
    ):
        assert len(repr(shown)) < 400
        assert "in all" in shown._repr_html_()
    assert "not attained" in numeric.catoni_infimum(0, 1)._repr_html_()
    assert numeric.evaluate("exp(-100)", digits=3)._repr_latex_() == r"$3.72 \times 10^{-44}$"


def test_an_irrational_input_is_rounded_to_its_safe_side():
    inputs = certificates("0.1", "log(20)", 100, "exp(-3)").inputs
    assert 0 < Decimal(inputs["kl"]) - numeric.evaluate("log(20)").high < 1e-38
    assert 0 < numeric.evaluate("exp(-3)").low - Decimal(inputs["delta"]) < 1e-38
    with pytest.raises(InputError, match="exact fraction"):
        certificates("0.1", 1, "sqrt(200)", "0.05")


def test_inputs_that_disagree_are_questioned(cli):
    assert not any("Check" in note for note in certificates(*SAMPLE, **VOTE, **SPREAD).notes)
    assert "but that is 0.15915" in certificates("0.2", *SAMPLE[1:], **VOTE).notes[0]
    flags = "--risk 0.1 --kl 1 --n 100 --delta 0.05 --union priors=1.000"
    assert "if 1000 is meant" in cli("bound", *flags.split()).err
