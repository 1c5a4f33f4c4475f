"""Write docs/rules.md from the list of rules. A test fails while the page is out of date."""

from pathlib import Path

from pacverify.symbolic.proof.rules import RULES, AnalysisRule, ProbabilityRule, Rule, ScalarRule

PAGE = Path(__file__).parents[1] / "docs" / "rules.md"
GROUPS = {
    ScalarRule: "Real variables",
    ProbabilityRule: "Expectations and probabilities",
    AnalysisRule: "Sums, integrals, optima and whole numbers",
}
INTRODUCTION = """\
# The rules of proof

<!-- Generated from symbolic/proof/rules/ by tools/list_rules.py -->

A proof is a tree, and each of its steps uses one rule from this page. A step has a conclusion, the premises
that it rests on, the hypotheses that it assumes for them, and its evidence, such as a list of coefficients.
It says that its conclusion is defined and true wherever the hypotheses in force hold. Text, Markdown and
LaTeX are written from the tree; they leave out steps that go without saying, such as that 1 − p > 0.

A rule marked *cited* is a textbook theorem that is used but not proved here. A *term* is a quotient of
polynomials in variables, π, logarithms and exponentials. It is analytic wherever it is defined.

```pycon
>>> import pacverify
>>> proof = pacverify.prove("exp(x) > 1 + x", assume="x > 0").proof
>>> proof.rule.label
'difference'
>>> "monotone" in {step.rule.label for step in proof.walk()}
True
```
"""


def row(rule: Rule) -> str:
    words = rule.words.replace("{", "‹").replace("}", "›")
    cells = (rule.label + " (*cited*)" * rule.cited, words, rule.why)
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"


def page() -> str:
    heading = "| Rule | Shown as | Why it is sound |\n|---|---|---|\n"
    tables = {
        title: [row(rule) for rule in RULES if isinstance(rule, kind)] for kind, title in GROUPS.items()
    }
    return INTRODUCTION + "".join(
        f"\n## {title}\n\n{heading}{''.join(rows)}" for title, rows in tables.items() if rows
    )


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
