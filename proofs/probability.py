"""Each certificate's probability of failure, found exactly on small finite classes."""

from fractions import Fraction

from pacverify.core.findings import Finding, Step, Verdict
from pacverify.formulas.plain import parse_formula
from pacverify.numeric.certified.intervals import as_value, bounds
from pacverify.numeric.certified.program import Program
from pacverify.numeric.certified.rounding import decimal_bounds
from pacverify.proofs.argument import Section, run_alone
from pacverify.proofs.enumeration import Problem, failure_probability

CERTIFICATES = {
    "kl": "pac_bayes_kl(risk, kl, n, delta)",
    "sqrt": "pac_bayes_sqrt(risk, kl, n, delta)",
    "quadratic": "pac_bayes_quadratic(risk, kl, n, delta)",
    "lambda": "pac_bayes_lambda(risk, kl, n, delta, 1)",
    "catoni-1": "pac_bayes_catoni(risk, kl, n, delta, 1)",
    "catoni-8": "pac_bayes_catoni(risk, kl, n, delta, 8)",
    "catoni-grid": "min(pac_bayes_catoni(risk, kl, n, delta/2, 1), "
    "pac_bayes_catoni(risk, kl, n, delta/2, 8))",
    "catoni-geometric": "pac_bayes_catoni_geometric(risk, kl, n, delta, 2)",
}


def _problem(name: str, chances: str, prior: str, losses: list[str], n: int, delta: str) -> Problem:
    chance_row, prior_row, *loss_rows = (
        tuple(map(Fraction, row.split())) for row in (chances, prior, *losses)
    )
    return Problem(name, chance_row, prior_row, tuple(loss_rows), n, Fraction(delta))


# Catoni's bound at a large λ is sharp where a sample with no errors has probability near δ. The first
# three problems lie close to that edge, on either side, so that a bound a few percent too tight is caught.
PROBLEMS = (
    _problem("one predictor of risk 1/4", "1/4 3/4", "1", ["1 0"], 10, "0.05"),
    _problem("one predictor of risk 0.27", "0.27 0.73", "1", ["1 0"], 10, "0.05"),
    _problem(
        "two that err independently", "1/16 3/16 3/16 9/16", "1/2 1/2", ["1 1 0 0", "1 0 1 0"], 10, "0.06"
    ),
    _problem("one fair coin", "1/2 1/2", "1", ["1 0"], 40, "0.1"),
    _problem(
        "three with fractional losses",
        "1/2 1/3 1/6",
        "1/2 1/3 1/6",
        ["1 0 1/2", "0 1 1", "1/2 1 0"],
        8,
        "0.2",
    ),
)


def covers(name: str, formula: str) -> Finding:
    """Whether a certificate fails with probability at most δ on every problem."""
    steps, doubtful = [], []
    for problem in PROBLEMS:
        certain, possible = failure_probability(formula, problem)
        setting = f"{problem.name}, n = {problem.n}, δ = {float(problem.delta)}"
        if certain > problem.delta:
            message = f"{formula} fails with probability at least {decimal_bounds(as_value(certain), 3)[0]}"
            return Finding(
                f"coverage/{name}", Verdict.REFUTED, f"{message} for {setting}", witness={"problem": setting}
            )
        if possible > problem.delta:
            doubtful.append(setting)
        steps.append(Step(f"For {setting}, it is at most {decimal_bounds(as_value(possible), 3)[1]:g}"))
    verdict, message = (
        Verdict.CONSISTENT,
        f"{formula} fails with probability at most δ on {len(PROBLEMS)} classes",
    )
    if doubtful:
        verdict, message = Verdict.UNDECIDED, f"{formula} may fail too often for {'; '.join(doubtful)}"
    return Finding(f"coverage/{name}", verdict, message, steps=tuple(steps))


def small_samples() -> Finding:
    """Maurer states the constant 2√n for n ≥ 8. His argument needs only ξ(n) ≤ 2√n, so check the rest."""
    slack = Program(parse_formula("4*n - xi(n)^2"))
    holds = all(bounds(slack.run({"n": n}))[0] >= 0 for n in range(1, 8))
    verdict = Verdict.CONSISTENT if holds else Verdict.UNDECIDED
    return Finding(
        "coverage/small-n", verdict, "ξ(n) ≤ 2√n for n from 1 to 7, below the cited theorem's n ≥ 8"
    )


def check() -> list[Section]:
    findings = (*(covers(name, formula) for name, formula in CERTIFICATES.items()), small_samples())
    title = "On small classes, with every sample listed, each certificate fails with probability ≤ δ"
    return [Section("cross-check", title, findings)]


if __name__ == "__main__":
    run_alone(check)
