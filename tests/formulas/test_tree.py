import pytest

from pacverify.formulas.plain import parse_formula
from pacverify.formulas.tree import Name, nameless, replace_part, substitute
from pacverify.formulas.unparse import unparse


@pytest.mark.parametrize(
    ("formula", "result"),
    [
        ("sum(a*i, i, 1, a)", "sum(i*i1, i1, 1, i)"),
        ("sum(a*i*i1, i, 1, 2)", "sum(i*i2*i1, i2, 1, 2)"),
        ("sum(a, a, 1, a)", "sum(a, a, 1, i)"),
        ("diff(a^2, a)", "diff(a^2, a, 1, i)"),
        ("limit(limit(a + i, i, 0), x, a)", "limit(limit(i + i1, i1, 0), x, i)"),
    ],
)
def test_substitution_cannot_capture(formula, result):
    assert unparse(substitute(parse_formula(formula), {"a": Name("i")})) == result


def test_a_part_is_replaced_only_where_its_variables_are_free():
    formula = parse_formula("x^2 + integral(x^2, x, 0, x^2) + sum(x^2, K, 1, 2)")
    replaced = replace_part(formula, parse_formula("x^2"), Name("K"))
    assert unparse(replaced) == "K + integral(x^2, x, 0, K) + sum(K, K1, 1, 2)"


def test_only_the_names_of_bound_variables_are_forgotten():
    def key(text):
        return nameless(parse_formula(text))

    assert key("sum(sum(i/j, i, 1, j), j, 1, n)") == key("sum(sum(j/k, j, 1, k), k, 1, n)")
    assert key("sum(sum(i/j, i, 1, n), j, 1, n)") != key("sum(sum(j/i, i, 1, n), j, 1, n)")
    assert key("sum(i, i, 1, n)") != key("sum(j, i, 1, n)")
