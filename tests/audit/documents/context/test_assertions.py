import pytest

from pacverify.audit.documents.context.assertions import find_assertions
from pacverify.audit.documents.context.outline import Outline
from pacverify.audit.documents.context.sentences import Prose


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Let $f(x) = x^2$ and $c = 2a$.", "definition definition"),
        ("If $x > 0$, then $x^3 > 0$.", "hypothesis claim"),
        ("We have $a + b \\le c$ for all $b < 1$.", "claim hypothesis"),
        ("Assume that the loss satisfies $\\ell(h) \\le 1$.", "hypothesis"),
        ("We need to show that $a \\le b$.", "aim"),
        ("Thus $f(x) = 0$ exactly when $x^2 = 2x$.", "aim aim"),
        ("It is not true that $(a+b)^2 = a^2 + b^2$.", "aim"),
        ("\\begin{lemma}For $x > 0$, $\\log x \\le x$.\\end{lemma}", "hypothesis statement"),
    ],
)
def test_the_words_give_each_relation_its_standing(text, expected):
    found = find_assertions(Prose(text, is_latex=True).sentences, Outline(text, {}, is_latex=True))
    assert " ".join(one.standing for one in found) == expected
