"""Each rule proves a claim, and stops when a premise is missing. No model is there to stop it."""

import pytest

from pacverify.symbolic.proof.rules import ProbabilityRule

N = "n in Z; n >= 1; "
MEAN = "E[f(h), h ~ rho]"
AVERAGE = "sum(X_i, i, 1, n)/n"
RATIO = "E[f(h)*rho(h)/pi(h), h ~ pi]"
WEIGHTED = "exp(sum(w_i*x_i, i, 1, n)) <= sum(w_i*exp(x_i), i, 1, n)"
BOUNDED = N + "0 <= X_i <= 1; E[X_i] = mu; "
TAIL = f"Pr[{AVERAGE} - mu >= t] <= exp(-2*n*t^2)"
GIBBS = "inf(E[f(h), h ~ rho] + KL(rho, pi)/t, rho) = -log(E[exp(-t*f(h)), h ~ pi])/t"
HOLDER = "E[abs(X*Y)] <= E[abs(X)^p]^(1/p)*E[abs(Y)^q]^(1/q)"
THIRDS = "E[X*Y] <= E[X^3]^(1/3)*E[Y^(3/2)]^(2/3)"
GAUSSIAN_SQUARE = "E[exp(t*X^2)]^2*(1 - 2*t) = 1"

# The rule, a claim and its assumptions; then the assumptions that fall short, or a claim that does.
CASES = [
    ("JENSEN", "E[X]^3 <= E[X^3]", "X >= 0", ""),
    ("JENSEN", "E[X]*log(E[X]) <= E[X*log(X)]", "X > 0", "E[X] > 0"),
    ("JENSEN", "kl(E[X], E[Y]) <= E[kl(X, Y)]", "0 < X < 1; 0 < Y < 1", "0 < X; 0 < Y < 1; E[X] < 1"),
    ("JENSEN", "E[1/(1 + exp(-X))] <= 1/(1 + exp(-E[X]))", "X >= 0", ""),
    ("JENSEN", WEIGHTED, N + "w_i >= 0; sum(w_i, i, 1, n) = 1", N + "sum(w_i, i, 1, n) = 1"),
    ("CHORD", "E[exp(t*X)] <= 1 - E[X] + E[X]*exp(t)", "0 <= X <= 1", "0 <= X"),
    ("MARKOV", "Pr[X > E[X]/d] <= d", "X >= 0; d > 0", "d > 0"),
    ("MARKOV", "Pr[X >= E[X]/d] <= d", "X > 0; d > 0", "X >= 0; d > 0"),
    ("CHEBYSHEV", "Pr[abs(X) >= t] <= E[X^2]/t^2", "t > 0", "t != 0"),
    ("CANTELLI", "Pr[X >= 0] <= 1 - E[X]^2/E[X^2]", "E[X] < 0; E[X^2] > 0", "E[X^2] > 0"),
    ("CHERNOFF", "Pr[X >= t] <= exp(-s*t)*E[exp(s*X)]", "s > 0", ""),
    ("CAUCHY_SCHWARZ", "E[X*Y]^2 <= E[X^2]*E[Y^2]", "", ("E[X*Y]^2 <= E[X]*E[X*Y^2]",)),
    ("DONSKER_VARADHAN", f"{MEAN} <= (KL(rho, pi) + log(E[exp(t*f(h)), h ~ pi]))/t", "t > 0", "t != 0"),
    ("DONSKER_VARADHAN", GIBBS, "t > 0", "t != 0"),
    (
        "PINSKER",
        "E[Y] <= E[X] + sqrt(c/2)",
        "0 < X < 1; 0 < Y < 1; kl(E[X], E[Y]) <= c",
        "0 < X < 1; 0 < Y < 1; c > 0",
    ),
    ("UNION_BOUND", "Pr[exists(X_i > t, i, 1, n)] <= n*d", N + "Pr[X_i > t] <= d", N + "Pr[X_1 > t] <= d"),
    ("INDEPENDENCE", "E[X*Y] = E[X]*E[Y]", "independent(X, Y)", "independent(X, Z); independent(Y, Z)"),
    ("INDEPENDENCE", "E[prod(X_i, i, 1, n)] = prod(E[X_i], i, 1, n)", N + "independent(X_i)", N),
    ("HOEFFDING_LEMMA", "E[exp(t*(X - E[X]))] <= exp(t^2*(b - a)^2/8)", "a <= X <= b", "a <= X; a < b"),
    ("HOEFFDING", TAIL, BOUNDED + "t > 0; independent(X_i)", BOUNDED + "t > 0"),
    ("HOEFFDING", TAIL, BOUNDED + "t > 0; independent(X_i)", BOUNDED + "independent(X_i)"),
    ("LAYER_CAKE", "E[X] = integral(Pr[X > t], t, 0, oo)", "X >= 0", ""),
    (
        "LOG_RATIO",
        "KL(rho, pi) = E[log(rho(h)/pi(h)), h ~ rho]",
        "",
        ("KL(rho, pi) = E[log(rho(h)/pi(h)), h ~ pi]",),
    ),
    ("REWEIGHTING", f"{RATIO} = {MEAN} + 0*KL(rho, pi)", "", (f"{RATIO} = {MEAN} + 0*KL(pi, rho)",)),
    ("BERNOULLI", "E[X^2] = p", "X ~ Bernoulli(p)", "0 <= X <= 1; E[X] = p"),
    ("BINOMIAL", "Var[X] = n*p*(1 - p)", N + "X ~ Binomial(n, p)", N + "Y ~ Binomial(n, p)"),
    ("GAUSSIAN", GAUSSIAN_SQUARE, "X ~ Normal(0, 1); t < 1/2", "X ~ Normal(0, 1)"),
    ("GAUSSIAN", "Pr[X > t] <= exp(-t^2/2)", "X ~ Normal(0, 1); t > 0", "X ~ Normal(0, 1)"),
    ("PRODUCT_DIVERGENCE", "KL(P^n, Q^n) = n*KL(P, Q)", N, ("KL(P^n, Q^(n + 1)) = n*KL(P, Q)",)),
    ("LAW", "E[f(S[n]), S ~ D^n] = E[f(z), z ~ D]", N, ("E[f(S[n + 1]), S ~ D^n] = E[f(z), z ~ D]",)),
    (
        "EXTREME",
        "x[k] <= sum(x_i, i, 1, n)",
        N + "x_i >= 0; k in Z; 1 <= k <= n",
        N + "x_i >= 0; k in Z; 1 <= k",
    ),
    ("HOLDER", THIRDS, "X > 0; Y > 0", (THIRDS.replace("3/2", "4/3").replace("2/3", "3/4"),)),
    ("HOLDER", HOLDER, "X > 0; Y > 0; p > 1; q = p/(p - 1)", "X > 0; Y > 0; 0 < p < 1; q = p/(p - 1)"),
    (
        "CHEBYSHEV",
        "Pr[abs(X) > k*sqrt(E[X^2])] <= 1/k^2",
        "k > 0",
        ("Pr[abs(X) >= k*sqrt(E[X^2])] <= 1/k^2",),
    ),
    ("NORMAL_FORM", "E[log(X*Y)] = E[log(X)] + E[log(Y)]", "X > 0; Y > 0", "X*Y > 0"),
    ("DEFINED", "integral(1/(x + a), x, 0, 1) = log(1 + 1/a)", "a > 0", "a != 0"),
    ("SIGNS", "E[X*Y] >= 0", "X >= 0; Y >= 0", "X >= 0"),
    ("OPAQUE", "log(E[X]) <= E[X] - 1", "X > 0", "X >= 0"),
    (
        "INSTANCE",
        "f(y) >= 0",
        "forall(not(x > 0) or f(x) >= 0, x); y > 1",
        "forall(not(x > 0) or f(x) >= 0, x)",
    ),
    ("CONSEQUENCE", "E[X] <= 1", "abs(X) <= 1", "abs(X) >= 1"),
    ("CONSEQUENCE", "E[X] >= 0", "X*(X - 1) = 0", "X*(X - 1) >= 0"),
    ("IN_RANGE", "sum(i*x_i^2, i, 1, n) >= 0", N, ("sum(i*x_i^2, i, -1, n) >= 0",)),
    ("BOUND", "E[X*Y] <= E[Y]", "X <= 1; Y >= 0", "X <= 1"),
    ("SUBSTITUTION", "E[f(X)] = E[f(Y)]", "X = Y", "E[X] = E[Y]"),
    (
        "COMBINATION",
        "Pr[X + Y <= a + b] >= 1 - 2*d",
        "Pr[X <= a] >= 1 - d; Pr[Y <= b] >= 1 - d",
        "Pr[X <= a] >= 1 - d; Pr[Y <= b] <= 1 - d",
    ),
    (
        "INVERSE",
        "exp(a) <= prod(x_i, i, 1, n)",
        N + "x_i > 0; a <= sum(log(x_i), i, 1, n)",
        N + "x_i != 0; a <= sum(log(abs(x_i)), i, 1, n)",
    ),
    ("BOTH_WAYS", "sup(f(h), h, H) = f(g)", "f(h) <= f(g); g in H", "f(h) <= f(g)"),
    ("EVENTS", "Pr[X > a] <= Pr[X > b]", "a >= b", ""),
    ("WHOLE_SPACE", f"{MEAN} <= sup(f(h), h, H)", "", (f"{MEAN} <= sup(f(h), h, A)",)),
    ("MASS", f"sum(rho(h)*f(h), h, H) = {MEAN}", "", (f"sum(rho(h)*f(h), h, A) = {MEAN}",)),
    ("COMPLEMENT", "Pr[X < t] >= 1 - d", "Pr[X >= t] <= d", "Pr[X > t] <= d"),
    ("LOGIC", "Pr[exists(X_i > 0, i, 1, n)] >= Pr[X_1 > 0]", N, "n in Z; n >= 0"),
    ("TANGENT", "log(E[exp(-X)]) <= E[X^2]/2 - E[X]", "X >= 0", ""),
    ("CENTRED", "E[exp(X)] <= 1 + E[X^2]", "X <= 1; E[X] = 0", "X <= 1"),
    ("PARTS", "abs(E[X*Y]) <= E[X]", "X >= 0; -1 <= Y <= 1", "X >= 0; Y <= 1"),
    (
        "INVERTED",
        "E[Y] <= kl_inverse(1/2, 1)",
        "0 < Y < 1; kl(1/2, E[Y]) <= 1",
        "0 < Y < 1; kl(1/2, E[Y]) <= 2",
    ),
    ("POINTWISE", "1/sum((a_i - b_i)^2, i, 1, n) > 0", N + "a_i < b_i", N + "a_i <= b_i"),
    ("POINTWISE", "prod(x_i, i, 1, n) <= prod(y_i, i, 1, n)", N + "0 <= x_i <= y_i", N + "x_i <= y_i"),
]


@pytest.mark.parametrize(("rule", "claim", "assume", "short"), CASES, ids=[case[0] for case in CASES])
def test_a_missing_premise_stops_the_rule(rules_used, rule, claim, assume, short):
    weak = (short[0], assume) if isinstance(short, tuple) else (claim, short)
    assert ProbabilityRule[rule] in rules_used((claim, assume), weak)


def test_every_rule_has_a_case():
    """GRANTED has no premise: it stands for one. test_entailment.py holds it."""
    assert {rule.name for rule in ProbabilityRule} - {"GRANTED"} == {case[0] for case in CASES}


def test_a_proof_names_the_rule_and_what_is_finite(decided):
    finding = decided("Pr[X >= t] <= E[X]/t", "X >= 0; t > 0")
    assert any("Markov's inequality for X" in step.reason for step in finding.steps)
    assert "expectations and divergences in it are finite" in finding.message


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("E[X/X] = 1", ""),
        ("exp(log(E[X])) = E[X]", ""),
        ("sum(1/n, i, 1, n) = 1 + 0*x_1", "n in Z; n >= 0"),
        ("E[sqrt(X^2)] = E[X]", ""),
        ("E[log(X*Y)] = E[log(X)] + E[log(Y)]", "X*Y > 0"),
        ("sup(a*f(h), h, H) = a*sup(f(h), h, H)", ""),
        ("sum(1 + 0*x_i, i, 1, n) = n", "n in Z"),
        ("integral(f(x)^2, x, a, b) >= 0", ""),
        (
            "E[sum(X_i, i, 1, n)*sum(X[j + 1], j, 1, n)] = E[sum(X_i, i, 1, n)]*E[sum(X[j + 1], j, 1, n)]",
            N + "independent(X_i)",
        ),
        (r"\mathbb{E}_{Q}[XY] = 0", "independent(X, Y); E[X] = 0"),
        ("Pr[f(h) > 0, h ~ rho] = 0", "Pr[f(h) > 0, h ~ pi] = 0"),
        ("sup(f(h), h, H) < 1", "f(h) < 1"),
        ("sum(x[k + 1] - x[k], k, 1, oo) <= 0", "x[k] >= 0"),
        ("Var[X] = 1", "X ~ Normal(Y, 1); Y ~ Normal(0, 1)"),
        ("sum(f(k) - f(k + 1), k, 1, oo) = f(1)", ""),
        ("g(y) >= 0", "forall(not(sqrt(x) >= 0) or g(x) >= 0, x)"),
        ("kl(q, p) < kl(q, p) + n", N + "0 <= p <= 1; 0 <= q <= 1"),
        ("kl(E[X], E[Y]) < oo", "0 <= X <= 1; 0 <= Y <= 1"),
        ("sum(x_i - x_i + 1/i, i, 1, oo) >= 0", ""),
        ("E[sum(Z[i] - Z[i - 1], i, 1, n)] = E[Z[n] - Z[0]]", "n in Z"),
        ("sum(pi(h), h, A) = 1 + 0*KL(rho, pi)", ""),
    ],
)
def test_the_normal_form_does_not_overreach(decided, claim, assume):
    assert decided(claim, assume, steps=500, refute=False).verdict == "undecided"
