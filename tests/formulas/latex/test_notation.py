"""Operators, events and laws in LaTeX give the tree of their plain spelling, and are written back to it."""

import pytest

from pacverify.core.errors import FormulaError
from pacverify.formulas.latex.parser import parse
from pacverify.formulas.latex.readings import Reading
from pacverify.formulas.typeset import to_latex
from pacverify.formulas.unparse import unparse
from pacverify.symbolic.claims.reading import read_statement
from pacverify.symbolic.claims.statement import Claim

SPELLINGS = [
    (r"\mathbb{E}[X]^2 + \mathbb{E}(X)^2 + \mathbb E X^2", "E[X]^2 + E[X]^2 + E[X^2]"),
    (r"\mathbb{E}X\,\mathbb{E}Y + \ln \mathbf{E} e^{tX}/t", "E[X]*E[Y] + ln(E[e^(t*X)])/t"),
    (r"\operatorname{sd}(X) + \text{SD}[Y]", "sqrt(Var[X]) + sqrt(Var[Y])"),
    (r"\Pr(X > t) + P(A \cap B) + P(B)", "Pr[X > t] + Pr[A and B] + Pr[B]"),
    (r"\sum c_i^2", "sum(c[i]^2, i)"),
    (r"\mathbb{E}_{h\sim\rho} R^{\ell}(h)", "E[R_upell(h), h ~ rho]"),
    (r"\E_{h\sim\rho}\left[L(h)\right] - L(h)", "E[L(h), h ~ rho] - L(h)"),
    (
        r"\underset{h\sim Q}{\mathbb{E}} f(h) + \mathop{\mathbb{E}}\limits_{h\sim P} f(h)",
        "E[f(h), h ~ Q] + E[f(h), h ~ P]",
    ),
    (r"\mathbb{E}_{h,h'\sim\rho}[f(h)f(h')]", "E[E[f(h)*f(h'), h' ~ rho], h ~ rho]"),
    (r"\mathbb{E}_{(x,y)\sim D}\mathbf{1}[h(x)\ne y]", "Pr[h(x) != y, (x, y) ~ D]"),
    (
        r"\mathbb{E}_\rho[f] + \int f_0(h)\,d\rho(h) + \int g(h)\pi(dh)",
        "E[f, rho] + E[f_0(h), h ~ rho] + E[g(h), h ~ pi]",
    ),
    (r"\mathbb{E}_{X_1,\dots,X_3\sim D}\sum_{i=1}^3 X_i", "E[sum(X[i], i, 1, 3), X ~ D^3]"),
    (r"\operatorname{Var}(X) + \mathbb{V}[X] + \mathrm{Cov}(X,Y)", "Var[X] + Var[X] + (E[X*Y] - E[X]*E[Y])"),
    (
        r"\mathbb{P}\{X > t\} + \mathbb{E}[\mathbf{1}_{\{X>t\}}] + \mathbb{E}\,\mathbb{1}[X>t]",
        "Pr[X > t] + Pr[X > t] + Pr[X > t]",
    ),
    (
        r"P(A\cup B) + P(A) + \Pr(A^c) + \Pr(|X| < 1, Y \in [0, 1))",
        "Pr[A or B] + Pr[A] + Pr[not(A)] + Pr[abs(X) < 1 and 0 <= Y < 1]",
    ),
    (
        r"\Pr\left(\bigcup_{i=1}^3 A_i\right) + \Pr(\max_{1\le i\le 3} X_i > t)",
        "Pr[exists(A[i], i, 1, 3)] + Pr[exists(X[i] > t, i, 1, 3)]",
    ),
    (
        r"\Pr_{S\sim D}[\forall h\in H: f(h,S) \le 1] + |H|",
        "Pr[forall(f(h, S) <= 1, h, H), S ~ D] + sum(1, h, H)",
    ),
    (
        r"D_{\mathrm{KL}}(Q\|P) + D(Q||P) + \mathcal{K}(Q,P) + \KL(Q \Vert P)",
        "KL(Q, P) + KL(Q, P) + KL(Q, P) + KL(Q, P)",
    ),
    (
        r"\mathrm{KL}(\rho\|\pi) + \sqrt{2\pi} + \frac{d\rho}{d\pi}(h)",
        "KL(rho, pi) + sqrt(2*pi) + rho(h)/pi(h)",
    ),
    (
        r"\mathrm{KL}(\mathcal N(0,1)\|\mathrm{Ber}(p)) + \mathrm{KL}(p\|1/2)",
        "KL(Normal(0, 1), Bernoulli(p)) + kl(p, 1/2)",
    ),
    (
        r"\mathrm{kl}^{-1}(q|c) + \overline{\mathrm{kl}}(q,c) + \mathrm{kl}_{-}^{-1}(q,c)",
        "kl_inverse(q, c) + kl_inverse(q, c) + kl_inverse_lower(q, c)",
    ),
    (
        r"(x)_+ + [x-1]^+ + \Gamma(x) + \gamma \cdot (1 - x)",
        "max(x, 0) + max(x - 1, 0) + Gamma(x) + gamma*(1 - x)",
    ),
    (r"\sum_{i=1}^3 a_i \ln p + b_i - c + a_1", "sum(a[i]*ln(p) + b[i], i, 1, 3) - c + a[1]"),
    (
        r"\sum_{i=1}^3\sum_{1 \le j < 4} a_{ij} + \sum_{k\ge1} 2^{-k}",
        "sum(sum(a[i, j], j, 1, 4 - 1), i, 1, 3) + sum(2^(-k), k, 1, oo)",
    ),
    (r"\prod_{i\in[3]} x_{i+1} \prod_{j=1,\dots,3} y_j", "prod(x[i + 1], i, 1, 3)*prod(y[j], j, 1, 3)"),
    (
        r"\int_1^x \frac{dt}{t} + \int_{\mathbb{R}} e^{-u^2}\mathrm{d}u",
        "integral(1/t, t, 1, x) + integral(e^(-u^2), u, -oo, oo)",
    ),
    (r"\int_0^1\int_0^2 xy\,dx\,dy", "integral(integral(x*y, x, 0, 2), y, 0, 1)"),
    (
        r"\sup_{t \ge 0} \{t - t^2\} + \min_{0 < t < c} t",
        'sup(t - t^2, t, 0, oo, "[)") + minimum(t, t, 0, c)',
    ),
    (r"\inf_t (t^2) + \sup_{h\in\mathcal H} L(h)", "inf(t^2, t, -oo, oo) + sup(L(h), h, H_cal)"),
    (r"x_i^* + x^*_i + \hat{x_i} + \mathbf{x} + x", "x_star_i + x_star_i + x_hat_i + x_bf + x"),
]


def side(text):
    return read_statement(Claim(f"{text} = 0")).claim.sides[0]


@pytest.mark.parametrize(("latex", "plain"), SPELLINGS)
def test_latex_is_read_as_its_plain_spelling(latex, plain):
    assert unparse(side(latex)) == plain


@pytest.mark.parametrize(("latex", "plain"), SPELLINGS)
def test_what_is_written_is_read_back(latex, plain):
    assert side(plain) == side(latex)
    assert unparse(side("{}" + to_latex(side(latex)))) == plain


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"\int_0^1 x", "differential"),
        (r"\sum_{i<j} a_{ij}", "range is not read"),
        (r"\arg\min_x x^2", "not supported"),
        (r"\Pr(X + 1)", "expected an event"),
        (r"(x)_-", "negative part"),
        (r"X^{(i)}", "a power or an index"),
        (r"f^{-1}(x)", "inverse function"),
        (r"\phi + \varphi", "one spelling"),
    ],
)
def test_a_claim_refuses_what_it_cannot_read(text, cause):
    with pytest.raises(FormulaError, match=cause):
        parse(text, Reading())


@pytest.mark.parametrize(
    ("text", "held"),
    [
        (r"\operatorname{argmin}_\theta -f(\theta, h)", "h"),
        (r"\ell(X_1, \dots, X_n)", "n"),
        (r"\sum_{\substack{i \in I \\ a_i > c}} 1", "c"),
        (r"\operatorname{kl}_+(q \| p)", "q"),
        (r"H(Y \mid X = x)", "x"),
    ],
)
def test_a_paper_keeps_what_it_cannot_read_as_a_function_of_its_names(text, held):
    reading = Reading(paper=True)
    (tree,) = parse(text, reading).sides
    assert reading.unread
    assert held in reading.mentioned(tree)
