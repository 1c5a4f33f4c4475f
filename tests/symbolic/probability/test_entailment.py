from pacverify.formulas.plain import parse_formula
from pacverify.symbolic.claims.reading import read_statement
from pacverify.symbolic.claims.statement import Claim, General
from pacverify.symbolic.probability.entailment import can_hold, entail, normal


def posed(goal, *premises):
    statement = read_statement(Claim(goal, premises))
    return statement.links[0], [*(General((), link) for link in statement.hypotheses), *statement.general]


def test_only_the_premises_that_are_used_are_cited():
    goal, premises = posed("E[f(h), h ~ rho] <= b", "c <= 3", "a <= b", "f(h) <= a")
    assert entail(goal, premises).used == (1, 2)


def test_signs_are_granted_and_reported():
    goal, _ = posed("Pr[X >= t] <= E[X]/t")
    found = entail(goal)
    assert found.rules == ("markov",)
    assert {link.relation for link in found.granted} == {">", ">="}
    assert entail(goal, grant=False).proof is None


def test_a_dropped_term_is_left_over_and_not_granted():
    found = entail(posed("x - t <= x")[0])
    assert found.proof is None
    assert found.leftover == posed("t >= 0")[0]


def test_a_flipped_step_does_not_follow():
    assert entail(*posed("a*x >= a*y", "x <= y")).proof is None
    assert entail(*posed("a*x <= a*y", "x <= y")).proof


def test_convexity_comes_only_from_a_hint():
    goal, _ = posed("f(E[X]) <= E[f(X)]")
    assert entail(goal, hints={"convex:f"}).rules == ("jensen",)
    assert entail(goal, hints={"concave:f"}).proof is None


def test_premises_must_be_able_to_hold_together():
    assert can_hold(posed("x = x", "E[X] = 1", "X >= 0")[1])
    assert not can_hold(posed("x = x", "E[X] = -1", "X >= 0")[1])


def test_the_normal_form_ignores_the_names_of_bound_variables():
    first, _, second = posed("E[2*f(h) + c, h ~ rho] = c + 2*E[f(g), g ~ rho]")[0]
    assert normal(first) == normal(second) != normal(parse_formula("c"))
