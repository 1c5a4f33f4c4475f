"""What is random, what holds for every value, and which claims have a second reading."""

import pytest

from pacverify.core.errors import InputError
from pacverify.formulas.doubts import DoubtError
from pacverify.formulas.latex.parser import parse, parse_clauses
from pacverify.formulas.latex.readings import Reading
from pacverify.formulas.random_terms import is_random_name
from pacverify.formulas.tree import Binder, free_names
from pacverify.symbolic.claims.choices import Choices
from pacverify.symbolic.claims.meaning import interpret
from pacverify.symbolic.claims.parts import ClaimPart
from pacverify.symbolic.claims.reading import read_statement
from pacverify.symbolic.claims.statement import Claim


def read(text):
    """The claim, then its assumptions, parted by semicolons."""
    claim, *assume = text.split(";")
    return read_statement(Claim(claim, tuple(assume)))


def random_in(statement):
    links = [*statement.links, *(each.link for each in statement.general)]
    return "".join(sorted({node.name for link in links for node in link.nodes if is_random_name(node)}))


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("E[a*X + b] = a*E[X] + b", ["X"]),
        ("E[C*X] = C*E[X]", ["X"]),
        ("E[X*Y] = Y*E[X]", ["X", "XY"]),
        ("Var[X + C] = Var[X]", ["CX", "X"]),
        ("Var[X + C] = Var[X]; constant(C)", ["X"]),
        ("X <= E[X]", ["X", ""]),
        ("E[x^2] = E[x]^2", ["x"]),
        ("E[u*v] = 0", ["uv", "u", "v"]),
        ("E[u*v] = 0; random(v)", ["v"]),
        ("E[X] <= M; X <= M", ["X"]),
        ("Var[X] = 0; y = X^2", ["Xy"]),
        ("E[f(X)] >= f(E[X])", ["X"]),
        (r"\mathbb{E}[\hat R(h)] = R(h)", ["R_hat"]),
        ("E[sum(X_i, i, 1, N)] = N; N in Z", ["X"]),
    ],
)
def test_random_names(text, readings):
    statement = read(text)
    assert [random_in(each) for each in (statement, *statement.others)] == readings


@pytest.mark.parametrize(
    ("text", "variables", "guards", "others"),
    [
        ("L(g) <= 1; L(h) <= 1", ("h",), 0, 0),
        ("L(h_star) <= L(g); L(h_star) <= L(h)", ("h",), 0, 0),
        ("sum(x_i, i, 1, 3) >= 0; x_i >= 0; 1 <= i <= 3", ("i",), 2, 0),
        ("f(2*x) >= 0; f(x) >= 0; x > 0", None, 0, 1),
        (r"f(2) \ge 0; \forall x > 0: f(x) \ge 0", ("x",), 1, 0),
        (r"f(2) \ge 0; f(x) \ge 0 \quad \text{for all } x > 0", ("x",), 1, 0),
        (r"f(0) \ge 0; \forall x \in A: f(x) \ge 0", ("x",), 1, 0),
        ("f(y) <= f(x); f(x) <= f(y)", ("x", "y"), 0, 1),
        ("R(Q) <= 1; R(Q) <= KL(Q, P)", None, 0, 0),
        ("x_j >= 0; x_i >= 0", None, 0, 0),
    ],
)
def test_what_holds_for_every_value(text, variables, guards, others):
    statement = read(text)
    assert [(g.variables, len(g.guards)) for g in statement.general] == [(variables, guards)] * bool(
        variables
    )
    assert len(statement.others) == others


@pytest.mark.parametrize(
    ("text", "other"),
    [
        (r"\Phi(x+y) = \Phi(y+x) + 1", "product"),
        (r"p(x) \le 1; 0 < p < 1", "function's value"),
        (r"\mathbb{E}(X-c)^2 \ge 0", "square of the mean"),
        (r"\max_h L(h) - L(h) \ge 0", "next + or -"),
        (r"\prod_{i=1}^3 x_i/2 = 1", "reaching over"),
        (r"n \ge 1; n \in \mathbb{N}", "0 does not belong"),
        ("k < oo; k in [0, oo]", "k = oo"),
        (r"\mathbb{E}[X\hat\theta] = \hat\theta\mathbb{E}[X]", "theta_hat is random"),
        (r"\mathbb{E}_{h\sim\pi}[f(h)/2]^2 \ge 0", "mean of the square"),
        (r"\log(2x)^n \ge 0", "ln(2^3)"),
        ("xi(n) <= 2*sqrt(n); n >= 1", "n is whole"),
        (r"\sum_{i=1}^n 1 = n", "n is whole"),
    ],
)
def test_a_second_reading_is_kept(text, other):
    assert [other in each.doubt[0] for each in read(text).others] == [True]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("r(1 - r) <= 1/4", "write \\* before"),
        (r"\operatorname{erfc}(2x) = 2\operatorname{erfc}(x)", "unknown function erfc"),
        (r"\frac{dy}{dx} \le 0; y = x^2", "held constant"),
        (r"\frac{d}{dx}(xy) = y; y = x^2", "held constant"),
        ("diff(z, x) = 0; z = 2*y; y = x", "held constant"),
        (r"\lim_{x\to\infty} xy = \infty; y = 1/x", "held constant"),
        (r"\mathbb{E}_{X\sim P}[X] \ge 0; X \ge 0", "does not reach"),
        (r"\sup_t (t - t^2) = 0; t > 1", "does not reach"),
        (r"\mathbb{E}_{S}[\hat L(h)] = \hat L(h)", "depends on S"),
        (r"\mathrm{kl}(\rho\|\pi) \ge 0", "write KL"),
        (r"\operatorname{Var}(\sum_{i=1}^3 X_i) \ge 0; X_i \perp Y", "several families"),
        (r"\sum_{i=1}^3 x_i \ge 0; x_1, \dots, x_2 \ge 0", "may lie outside"),
        (r"\mathbb{E}_{S\sim D}[r(\hat h, S)] \ge 0", "depends on the sample"),
        (r"\mathbb{E}_{S\sim D^2}\sum_{z\in S} f(z) \ge 0", "no set"),
        (r"\mathbb{E}_{S\sim D}[f(S)\hat L(h)] \ge 0", "depends on the sample"),
        (r"\mathbb{E}^2[X] \ge 0", "not read"),
        (r"\mathrm{KL}(\rho/2 + \pi/2\|\pi) \ge 0", "mixture"),
    ],
)
def test_a_doubtful_claim_is_refused(text, cause):
    with pytest.raises(DoubtError, match=cause):
        read(text)


@pytest.mark.parametrize("assumption", ["0 < a, b < 1", "a, b", "iid(X)", "independent(X + Y, Z)"])
def test_a_doubtful_assumption_is_refused(assumption):
    with pytest.raises(InputError, match="in an assumption"):
        read(f"a > b; {assumption}")


@pytest.mark.parametrize(
    "text",
    [r"\|x\| \ge 0", r"H(X|Y) \le H(X)", r"P(A) \le 1", r"\Pr(\bar A) = 1", r"\sum_i p_i = 1", r"x_+ \ge 0"],
)
def test_notation_that_is_left_arbitrary_is_recorded(text):
    assert read(text).unread


@pytest.mark.parametrize(
    "text",
    [
        "x_1 + x_2 >= 0; x_i >= 0",
        "H(X, Y) <= H(X) + H(Y)",
        "E[L(h), h ~ rho] = L(rho)",
        "sum(x_i, i, 1, 3) >= 0; x >= 0",
        "Pr[X >= t] <= exp(-t^2/2); E[exp(s*X)] <= exp(s^2/2)",
        r"\mathbb{E}_X[f(X)] = \mathbb{E}_{X\sim P}[f(X)]",
        r"\mathrm{KL}(\delta_h\|\pi) \ge 1",
        "E[X] = sum(x*Pr[X = x], x, A)",
    ],
)
def test_what_the_field_reads_into_a_claim_keeps_it_from_being_refuted(text):
    assert read(text).unread


def test_a_family_with_dots_serves_a_sum_over_its_range():
    statement = read(r"\sum_{i=1}^n x_i \ge x_1; x_1, \dots, x_n \ge 0 \text{ a.s.}; n \in \mathbb{Z}")
    assert [each.variables for each in statement.general] == [("index",)]


def test_a_law_may_be_given_a_name():
    assert (
        read(r"\mathrm{KL}(Q\|Q) = 0; Q = \mathcal{N}(0, 1)").links
        == read("KL(Normal(0, 1), Normal(0, 1)) = 0").links
    )


def test_a_partial_derivative_says_what_it_holds_constant():
    assert "y is held constant as x moves" in read("diff(x*y, x) = y; y = x^2").reading[-1].statement


def test_a_conditional_mean_is_random():
    (link,) = read(r"\mathbb{E}[X|Y] = 0").links
    assert "ω" in link.variables


def in_paper(claim, *premises):
    reading = Reading(paper=True)
    chain = parse(claim, reading)
    parts = [ClaimPart("assume", tuple(parse_clauses(text, reading)), (), text) for text in premises]
    return interpret([ClaimPart("claim", chain.sides, chain.relations, claim), *parts], reading, Choices())


def test_a_papers_mean_is_never_of_a_constant():
    (link,) = in_paper(r"\mathbb{E}_S[\Delta(h)^2] = \mathbb{E}[r(t)]").links
    for mean in (link.left, link.right):
        assert isinstance(mean, Binder)
        assert mean.variable in free_names(mean.body)


def test_a_papers_unreadable_premise_is_left_out():
    statement = in_paper(r"a \le 1", "0 < a, b < 1", r"a \le b")
    assert [source for _, source in statement.sources] == [1]


def test_a_papers_transposes_do_not_commute():
    (link,) = in_paper(r"a^\top b = b a^\top").links
    assert link.left.arguments == link.right.arguments[::-1]


def test_a_law_is_known_through_the_definitions_that_take_it():
    define = ("R(rho) = E[L(h), h ~ rho]", "G(mu) = 2*R(mu)")
    statement = read_statement(Claim("G(pi) = G(Q)", ("Q(h) > 0",), define))
    assert statement.laws == {"pi", "Q"}
    assert statement.general[0].link.left.function == "mass"
