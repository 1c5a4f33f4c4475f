"""The translation is what must be trusted, so its exact text is pinned."""

import pytest

from pacverify.coq.running import library
from pacverify.coq.statements import all_of, asserted, assumed, undefined
from pacverify.coq.syntax import NotExported, comment, identifier
from pacverify.formulas.plain import parse_chain


def link(text):
    (only,) = parse_chain(text).links()
    return only


UNIT = r"q >= 0 /\ q <= 1 /\ p >= 0 /\ p <= 1"


@pytest.mark.parametrize(
    ("claim", "statement"),
    [
        ("x/x = 1", r"x <> 0 /\ x / x = 1"),
        ("log(sqrt(x)) != 1/3", r"x >= 0 /\ sqrt x > 0 /\ ln (sqrt x) <> 1 / 3"),
        ("1/0 = 0", r"0 <> 0 /\ 1 / 0 = 0"),
        ("log(-1) = 0", r"-1 > 0 /\ ln (-1) = 0"),
        ("-2^2 < (-2)^2 - (a - b)/(2/3)", "- (2 ^ 2) < (-2) ^ 2 - (a - b) / (2 / 3)"),
        ("x^(-2) > 0.25*e^x", r"x <> 0 /\ 1 / x ^ 2 > 0.25 * exp x"),
        ("x^(1/3) >= 0", r"0 <= x /\ power x (1 / 3) >= 0"),
        ("x^(-1/2) > 0", r"0 < x /\ power x ((-1) / 2) > 0"),
        ("x^y >= 0", r"0 <= x /\ (x = 0 -> 0 <= y) /\ power x y >= 0"),
        ("kl(q, p) >= c", UNIT + r" /\ (kl_finite q p -> kl q p >= c)"),
        ("kl(q, p) <= c", UNIT + r" /\ kl_finite q p /\ kl q p <= c"),
        ("kl(q, p) = oo", UNIT + r" /\ ~ kl_finite q p"),
        ("kl(q, p) < oo", UNIT + r" /\ kl_finite q p"),
        ("kl(q, p) <= oo", UNIT),
        ("2*kl(q, p) >= c", UNIT + r" /\ kl_finite q p /\ 2 * kl q p >= c"),
        ("x = oo", "0 = 1"),
        (
            "diff(log(x), x) > 0",
            r"near (Around x) (fun x : R => x > 0) /\ derivative (fun x : R => ln x) x d' /\ d' > 0",
        ),
        ("limit(x, x, 0) = 0", r"tends (fun x : R => x) (Beside 0) (Around l') /\ l' = 0"),
        ('limit(x, x, 0, "-") = 0', r"tends (fun x : R => x) (Below 0) (Around l') /\ l' = 0"),
        ("limit(y, x, -oo) = y", r"tends (fun x : R => y) MinusInfinity (Around l') /\ l' = y"),
    ],
)
def test_a_conclusion_says_that_it_is_defined(claim, statement):
    assert all_of(asserted(link(claim))) == statement


@pytest.mark.parametrize(
    ("assumption", "hypotheses"),
    [
        ("log(x) < 1", r"x > 0 /\ ln x < 1"),
        ("2*kl(q, p) > 1", UNIT + r" /\ (kl_finite q p -> 2 * kl q p > 1)"),
        ("x^y = 4", r"(0 <= x -> (x = 0 -> 0 <= y)) /\ (0 <= x -> power x y = 4)"),  # x may be -2
    ],
)
def test_a_hypothesis_assumes_no_more_than_the_claim_does(assumption, hypotheses):
    assert all_of(assumed(link(assumption))) == hypotheses


def test_only_a_necessary_condition_can_make_a_side_undefined():
    assert [all_of(way) for way in undefined(link("1/log(x) = 0"))] == ["x <= 0", r"x > 0 /\ ln x = 0"]
    ways = undefined(link("catoni_bound(1/2, 1, t) = 0"))  # at t = 0 its value is a limit
    assert [all_of(way) for way in ways] == ["t < 0"]


@pytest.mark.parametrize("claim", ["x + oo > 0", "erf(x) < 1", "x^5000 >= 0", "diff(diff(x*y, x), y) = 1"])
def test_what_has_no_exact_translation_is_refused(claim):
    with pytest.raises(NotExported):
        asserted(link(claim))


def test_names_stay_apart_and_hide_nothing():
    names = ["x", "x_", "x'", "R", "R_", "exp", "forall", "d'", "a b", "é", "x. Qed", "fact1", "Pos", "d_is"]
    safe = list(map(identifier, names))
    assert len(set(safe)) == len(names)
    words = set(" ".join(library().values()).replace("(", " ").replace(")", " ").split())
    assert not words & set(safe[1:])
    assert all(name.replace("'", "_").isidentifier() and name.isascii() for name in safe)


@pytest.mark.parametrize("text", ["*) Axiom a : False. (*", '"', "(", "*", "(*)", "**))", "a\nb\x1b", "\\"])
def test_text_stays_inside_its_comment(text):
    inside = comment(text)[2:-2]
    assert inside.isprintable()
    assert not any(mark in f"{inside[0]}{inside}{inside[-1]}" for mark in ("(*", "*)", '"'))
    assert inside[0] == inside[-1] == " "
