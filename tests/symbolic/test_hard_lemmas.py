"""The methods for implicit functions, convexity and tight contact, and the lemmas that are shipped."""

from dataclasses import replace

import pytest

from pacverify.formulas.plain import parse_chain
from pacverify.symbolic.budget import Budget
from pacverify.symbolic.claims.reading import read_statement
from pacverify.symbolic.claims.statement import Claim, General
from pacverify.symbolic.proof.rules import ScalarRule
from pacverify.symbolic.scalar import ScalarProver
from pacverify.symbolic.search import scalar_claims
from pacverify.symbolic.search.link_search import LinkSearch
from pacverify.symbolic.search.strategies.standard_lemmas import standard_lemmas
from pacverify.symbolic.search.strategies.tasks import Task

ROUND_TRIP = "kl_inverse(r, kl(r, p)) = p"
TOUCHING = "kl(q, 1/4) >= 2*log(3)*(q - 1/4)^2"
CUBES = "((a + b)/2)^3*exp((a + b)/2) <= (a^3*exp(a) + b^3*exp(b))/2"
RATE = 'limit((kl_inverse(1/2, c) - 1/2)/sqrt(c), c, 0, "+") = sqrt(1/2)'
FOURTH, SQUARE = "kl(q, p) >= 2*(q - p)^2 + 4/9*(q - p)^4", "0 < q < 1; 0 < p < 1"
FAN = "exp(t*x + (log(1 - t) + t)*x^2) <= 1 + t*x"

# A rule, a claim that it proves, and a false claim that tempts it.
TWINS = [
    ("INVERSION", (ROUND_TRIP, "0 < r < p < 1"), (ROUND_TRIP, "0 < p < r < 1")),
    ("INTERPOLATION", (TOUCHING, "0 < q < 1"), (TOUCHING.replace(">=", ">"), "1/4 < q < 1")),
    ("CONVEXITY", (CUBES, "a > 0; b > 0"), (CUBES, "a > -2; b > -2")),
    ("REVERSION", (RATE, ""), (RATE.replace("sqrt(1/2)", "0"), "")),
    ("CELLS", ("x*y + x <= 4/3", "x^2 + y^2 <= 1"), ("x*y + y <= 1.29", "x^2 + y^2 <= 1")),
    ("TAYLOR", (FOURTH, SQUARE), (FOURTH.replace("4/9", "0.445"), SQUARE)),
    ("LOG_OF_SIDES", (FAN, "x >= -1; 0 <= t < 1"), (FAN, "x >= -1.01; 0 <= t < 0.9")),
]


def links(text):
    return [link for part in filter(None, text.split(";")) for link in parse_chain(part).links()]


@pytest.mark.parametrize(("rule", "true", "false"), TWINS, ids=[rule for rule, _, _ in TWINS])
def test_the_steps_that_prove_a_claim_do_not_prove_its_false_twin(rule, true, false, decided, monkeypatch):
    monkeypatch.setattr(scalar_claims, "standard_lemmas", tuple)
    statement, budget = (
        read_statement(Claim(true[0], tuple(filter(None, true[1].split(";"))))),
        Budget(20_000),
    )
    proof = scalar_claims.decide(statement, statement.links[0], budget, refute=False).proof
    assert ScalarRule[rule] in {step.rule for step in proof.walk()}
    assert decided(*false, steps=2 * budget.spent, refute=False).verdict == "undecided"
    assert decided(*false).verdict == "refuted"


@pytest.mark.parametrize(
    "place", range(len(standard_lemmas())), ids=[each.label for each in standard_lemmas()]
)
def test_a_standard_lemma_follows_from_those_before_it(place):
    *earlier, lemma = standard_lemmas()[: place + 1]
    assert any(LinkSearch(Budget(100_000), earlier).turns(Task(lemma.link, lemma.guards)))


def test_a_lemma_is_cited_only_where_its_conditions_hold():
    # The lemma is false, so nothing else could prove these.
    lemma = General(("x",), links("log(x) <= 0")[0], tuple(links("x > 1")), "mine")
    statement = replace(read_statement(Claim("2*log(a + 1) <= a*0", ("a > 0",))), general=(lemma,))
    finding = scalar_claims.decide(statement, statement.links[0], Budget(8000), refute=False)
    assert "by a lemma (mine): log(a + 1) <= 0" in [str(step).strip() for step in finding.steps]
    narrow = replace(statement, general=(lemma._replace(guards=tuple(links("x > 2"))),))
    assert scalar_claims.decide(narrow, narrow.links[0], Budget(8000), refute=False).verdict == "undecided"


def test_the_front_uses_the_standard_lemmas_and_gives_up_quietly():
    prover, known = ScalarProver(), links("0 < q < 1; 0 < p < 1; kl(q, p) <= c")
    (goal,), (false,) = links("p <= q + sqrt(c/2)"), links("p <= q + c")
    assert prover.prove(goal, known, Budget(10)) is None
    proof = prover.prove(goal, known, Budget(30_000))
    assert [step.arguments["label"] for step in proof.walk() if step.rule is ScalarRule.LEMMA] == [
        "Pinsker's inequality"
    ]
    assert prover.hopeless(false, known, Budget(5000))
    point = prover.point(links("n > 2.5; x > n"), Budget(1000), links("x > 2*n")[0], {"n"})
    assert point["n"].value.denominator == 1
    assert 3 <= point["n"].value < point["x"].value <= 2 * point["n"].value


@pytest.mark.parametrize(
    ("claim", "assume", "verdict"),
    [
        ("x > 0.56", "x*exp(x) = 1", "proved"),
        ("x > 0.5672", "x*exp(x) = 1", "refuted"),
        ("x < 0", "x^5 - x = 1", "refuted"),
        ("limit(x + exp(-exp(x)), x, oo) = oo", "", "proved"),
        ("limit(exp(exp(x) - exp(2*x))*x^x, x, oo) = oo", "", "refuted"),
        ("limit(kl_inverse(r, c), c, oo) = 1", "0 < r < 1", "proved"),
        ("limit(optimal_temperature(r, c)/c, c, oo) = 1", "0 < r < 1", "refuted"),
        ("erf(x) <= 1/2", "", "refuted"),
        ("atanh(x) >= x", "0 <= x < 1", "proved"),
    ],
)
def test_roots_limits_and_the_registry(claim, assume, verdict, decided):
    assert decided(claim, assume).verdict == verdict


def test_a_pole_is_not_taken_for_a_root(decided):
    with pytest.raises(ValueError, match="no point satisfies"):
        decided("x > 5", "exp(x)/(x^2 - 2) = x - 10; 1.41 < x < 2")
