"""A proof's tree holds the whole argument, and each of its steps is true."""

import io
import itertools
import pickle
import runpy
from fractions import Fraction
from pathlib import Path

import pytest

from pacverify.core.errors import InputError
from pacverify.formulas.plain import parse_chain, parse_formula
from pacverify.formulas.tree import Binary, Binder, Call, depth, fold, with_children
from pacverify.formulas.unparse import unparse
from pacverify.numeric.certified.intervals import UndefinedError, sign
from pacverify.numeric.certified.program import Program
from pacverify.symbolic.algebra.signs import MEANINGS
from pacverify.symbolic.calculus.chain_rule import differentiate
from pacverify.symbolic.processes.messages import send
from pacverify.symbolic.proof.rules import ScalarRule

ROOT = Path(__file__).parents[2]
VALUES = [Fraction(text) for text in ("3/10", "4/5", "-1/2", "0", "3")]


def holds(link, point):
    """None if that cannot be told here."""
    if any(
        getattr(node, "kind", "") == "limit" or getattr(node, "function", "") == "O" for node in link.nodes
    ):
        return None

    def evaluable(node, parts):
        node = with_children(node, parts)
        return differentiate(node) if isinstance(node, Binder) else node

    try:
        program = Program(fold(Binary("-", link.left, link.right), evaluable))
        found = sign(program.run(point, 128)) if set(program.names) <= point.keys() else None
    except UndefinedError:
        return False
    except InputError:
        return None
    return None if found is None else found in MEANINGS[link.relation]


def checked_steps(proof, point):
    """Whether each step's conclusion holds at the point, as far down as its hypotheses do."""
    if proof.rule is not ScalarRule.CASE and not proof.hypotheses and proof.rule is not ScalarRule.FOR_ANY:
        yield proof, holds(proof.conclusion, point)
    given = proof.arguments
    named = [(given["name"], given["call"])] if "name" in given else []
    for name, part in [*named, *zip(given.get("names", ()), given.get("parts", ()), strict=False)]:
        point = {**point, name.name: Program(part).run(point, 128)}
    if all(holds(link, point) or proof.rule is ScalarRule.ROOT for link in proof.hypotheses):
        for premise in proof.premises:
            yield from checked_steps(premise, point)


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("sqrt(exp(x) - 1 - x) >= 0", ""),
        ("kl(q, p) >= 2*(q - p)^2", "0 <= q <= 1; 0 < p < 1"),
        ("log(1 - p + p*exp(t)) <= p*t + t^2/8", "0 < p < 1"),
        ("sqrt(a + b) <= sqrt(a) + sqrt(b)", "a >= 0; b >= 0"),
        ("abs(x*y) <= max(x^2, y^2)", ""),
        ("kl_inverse(r, c) <= r + sqrt(c/2)", "0 < r < 1; c > 0"),
    ],
)
def test_every_step_is_true_wherever_its_hypotheses_are(claim, assume, decided):
    proof = decided(claim, assume).proof
    assumed = [link for text in filter(None, assume.split(";")) for link in parse_chain(text).links()]
    names = proof.conclusion.variables
    points = (
        dict(zip(names, values, strict=True)) for values in itertools.product(VALUES, repeat=len(names))
    )
    points = [point for point in points if all(holds(link, point) for link in assumed)][:4]
    results = [result for point in points for result in checked_steps(proof, point)]
    assert sum(truth is True for _, truth in results) > 5
    assert [step.conclusion for step, truth in results if truth is False] == []


@pytest.mark.parametrize(
    ("claim", "assume", "line"),
    [
        ("sqrt(exp(x) - 1 - x) >= 0", "", "by cases: x + 1 - exp(x) <= 0"),
        ("limit((1 - exp(-a*x))/x, x, 0) = a", "", "as x falls to 0: 1 - exp(-a*x) = a*x + O(x^2)"),
        ("x^2 - x + 1 > 0", "x > 1", "= (x - 1)^2 + (x - 1) + 1 > 0"),
        ("log(1 + x) < x", "x > 0", "the derivative: diff(x - log(x + 1), x) = x/(x + 1) > 0"),
        ("kl(q, p) >= 2*(q - p)^2", "0 < q < p < 1", "for q < p < 1: 2*(q - p)^2 - kl(q, p) < 0"),
        (
            "log(x^2*y) = 2*log(x) + log(y)",
            "x > 0; y > 0",
            "by the laws of log: log(x^2*y) = 2*log(x) + log(y)",
        ),
    ],
)
def test_a_reader_is_shown_the_step(claim, assume, line, decided):
    assert any(line in str(step) for step in decided(claim, assume).steps)


def test_the_tree_keeps_what_goes_without_saying(decided):
    finding = decided("x/(1 - x) > 0", "0 < x < 1")
    (quotient,) = (step for step in finding.proof.walk() if step.rule is ScalarRule.QUOTIENT)
    assert [unparse(premise.conclusion.left) for premise in quotient.premises] == ["1 - x"]
    assert len(finding.steps) == 2


def test_a_proof_and_a_deep_formula_cross_between_processes(decided):
    proof, formula = decided("exp(x) >= 1 + x").proof, parse_formula("+".join(["x"] * 1900))
    send((proof, Call("exp", (formula,))), stream := io.BytesIO())
    copy, deep = pickle.loads(stream.getvalue())
    assert [(s.rule, s.conclusion) for s in copy.walk()] == [(s.rule, s.conclusion) for s in proof.walk()]
    assert depth(deep) == 1901


def test_the_page_of_rules_is_up_to_date():
    page = runpy.run_path(str(ROOT / "tools" / "list_rules.py"))["page"]()
    assert (ROOT / "docs" / "rules.md").read_text(encoding="utf-8") == page, "run python tools/list_rules.py"
