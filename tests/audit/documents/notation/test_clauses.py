import pytest

from pacverify.audit.documents.notation.clauses import cut_clauses
from pacverify.audit.documents.notation.lexing import lex
from pacverify.audit.documents.notation.writing import as_latex
from pacverify.audit.documents.read.excerpts import Excerpt


def chains(text):
    clauses = cut_clauses(lex(Excerpt.of(text, 0, len(text))))
    return [[as_latex(side).replace(" ", "") for side in one.sides] for one in clauses if one.relations]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"a &= b \\ &\quad + c && \text{by Jensen} \\ &\overset{(a)}{\le} d.", [["a", "b+c", "d"]]),
        (r"a &= b \\ c &= d", [["a", "b"], ["c", "d"]]),
        (r"a {=} b \qquad (x > 0)", [["a", "b"], ["x", "0"]]),
        (r"a \le b \iff c \le d", [["a", "b"], ["c", "d"]]),
        (r"\sum_{i=1}^n \Pr[X \ge t] = \underbrace{u}_{= 0}", [[r"\sum_{i=1}^{n}\Pr[X\get]", "u"]]),
        (r"a = \left( b \right. \\ \left. + c \right)", [["a", "(b+c)"]]),
        (r"D(Q||P) \ge 2|x| \, P(A|B)", [[r"D(Q\|P)", r"2\lvertx\rvertP(A\midB)"]]),
    ],
)
def test_a_display_is_cut_into_chains(text, expected):
    assert chains(text) == expected
