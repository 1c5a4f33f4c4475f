"""Broken and random input: one unchecked step at most, and never a crash."""

import contextlib
from fractions import Fraction

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from pacverify import audit_document
from pacverify.audit.documents.arithmetic.values import order
from pacverify.core.errors import FormulaError
from pacverify.formulas.latex import parse_latex_chain
from pacverify.formulas.plain import parse_chain
from pacverify.formulas.tree import Binary, Call, Constant, Name, Negate, Number, walk
from pacverify.formulas.typeset import to_latex
from pacverify.formulas.unparse import unparse
from pacverify.numeric.certified.program import Program

WORDS = r"""0 1 2 10 0.5 .25 1,000 1{,}5 1e9 1e999999 x e d r lam g' λ π ∞ ² ⁻³ ₂ ½ √ + - * / ** ^ _ ! % ' , .
: | || ( ) [ ] { } = < >= ≈ != & \\ \frac \sqrt \log \ln \exp \min \binom \lim \to \downarrow \partial \hat
\left \right \{ \} \| \lceil \rceil \text{bits} \text{ \mathrm{e} \boxed{ \underbrace{ \over \quad \times
\approx \begin{align} \end{align} \begin{cases} \% \, kl log2 diff limit "+" ^+ ^* \a \b"""
PIECES = [*WORDS.split(), " "]
MARKUP = [
    "$",
    "$$",
    r"\(",
    r"\)",
    r"\[",
    r"\]",
    "\n",
    "\n\n",
    "`",
    "```math\n",
    "> ",
    "<!--",
    " which is about ",
]
MACROS = r"\def\a{\b\a} \newcommand{\b}[2][1]{#1^#2} "


def soup(pieces, size):
    return st.lists(st.sampled_from(pieces), max_size=size).map("".join)


TREES = st.recursive(
    st.sampled_from(
        [Name("x"), Name("lambda"), Constant("e"), *map(Number, map(Fraction, ("2", "10", "0.25")))]
    ),
    lambda inner: (
        st.builds(Binary, st.sampled_from("+-*/^"), inner, inner)
        | st.builds(Negate, inner)
        | st.builds(Call, st.sampled_from(["exp", "log", "sqrt", "abs"]), st.tuples(inner))
    ),
    max_leaves=8,
)


@pytest.mark.parametrize("parse", [parse_chain, parse_latex_chain])
@settings(max_examples=400)
@given(soup(PIECES, 10) | st.text(max_size=20))
def test_a_grammar_gives_a_tree_with_positions_or_a_formula_error(parse, text):
    with contextlib.suppress(FormulaError):
        for side in parse(text).sides:
            assert all(0 <= node.span.start < node.span.end <= len(text) for node in walk(side))


@given(TREES)
def test_both_grammars_read_back_what_is_written_for_them(tree):
    assert parse_chain(unparse(tree)).sides == (tree,)
    (read,) = parse_latex_chain(to_latex(tree)).sides
    point = {"x": Fraction(3, 7), "lambda": Fraction(5, 3)}
    try:
        expected = Program(tree).run(point)
    except FormulaError:
        reject()
    assert order(Program(read).run(point), expected) == 0


@settings(max_examples=400)
@given(soup(PIECES + MARKUP * 3 + ["="] * 10, 25), st.sampled_from(["", MACROS, "% LaTeX\n"]))
def test_any_document_gives_findings_within_it(text, preamble):
    lines = (preamble + text).split("\n")
    for finding in audit_document(text=preamble + text).findings:
        assert 1 <= finding.column <= len(lines[finding.line - 1]) + 1


@pytest.mark.parametrize(
    "broken",
    [
        "An open $x = 1",
        r"An open \[ x = 1",
        r"\begin{align} x + 1",
        r"$\frac{1}{2 = 3$",
        "$" + "(" * 5000 + "1" + ")" * 5000 + " = 2$",
        "$" + r"\sqrt{" * 300 + "2" + "}" * 300 + " = 2$",
        "$" + r"\ln" * 1200 + " 2 = 2$",
        r"\def\a{\a} $\a + 1 = 2$",
        r"\def\a{\b\b}\def\b{\a\a} $\a + 1 = 2$",
        r"\def\a#1{\a{#1#1}} $\a{1} + 1 = 2$",
        "$9^{9^{9^9}} = 1$",
        "$e^{e^{100}} = 1$",
        r"$\operatorname{kl}(0.5\|0) = 3$",
        "$1e999999999 + 1 = 1$",
        "$(9^{9^9})! = 1$",
    ],
    ids=lambda text: text[:24],
)
def test_a_broken_formula_costs_one_step(audit, broken):
    findings = audit(f"{broken}\n\nThe rest is read: $2 + 2 = 5$.\n")
    assert [finding.verdict for finding in findings] == ["unchecked", "wrong"]
