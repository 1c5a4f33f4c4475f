import pickle
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pacverify.core.errors import FormulaError, LimitError, quoting
from pacverify.core.limits import MAX_DEPTH, MAX_NESTING
from pacverify.formulas.calls import check_calls
from pacverify.formulas.plain import parse_chain, parse_formula
from pacverify.formulas.tree import Binary, Call, Name, Negate, Number, free_names, substitute, walk
from pacverify.formulas.unparse import unparse


@pytest.mark.parametrize(
    ("text", "bracketed"),
    [
        ("-x^2", "-(x^2)"),
        ("a^b^c", "a^(b^c)"),
        ("a**-b*c", "(a^(-b))*c"),
        ("a - b - c", "(a - b) - c"),
        ("a/b/c", "(a/b)/c"),
        ("a + b*c", "a + (b*c)"),
        ("λ − δ_1 × π", "lambda - delta_1*pi"),
        ("2e-3", "0.002"),
        ("∞", "oo"),
    ],
)
def test_grouping_and_spelling(text, bracketed):
    assert parse_formula(text) == parse_formula(bracketed)


def test_a_decimal_is_exact_and_keeps_its_last_place():
    number = parse_formula("0.120")
    assert (number.value, number.printed.place) == (Fraction(3, 25), -3)
    assert parse_formula("1e-300").value == Fraction(1, 10**300)


def test_a_name_and_a_function_of_that_name_coexist():
    assert parse_formula("kl(kl, p)") == Call("kl", (Name("kl"), Name("p")))


def test_every_node_knows_its_place():
    text = "1 + log(2*(x - y))"
    parts = [text[slice(*node.span)] for node in walk(parse_formula(text))]
    assert parts == [text, "1", "log(2*(x - y))", "2*(x - y)", "2", "(x - y)", "x", "y"]


def test_a_chain_has_links():
    assert [relation for _, relation, _ in parse_chain("0 < r ≤ 1 == s").links()] == ["<", "<=", "="]


def test_a_limit_binds_its_variable():
    assert free_names(parse_formula('limit(a*t, t, b, "+") + diff(x, x)')) == ["a", "b", "x"]


def test_substitution_is_simultaneous():
    swapped = substitute(parse_formula("x - y"), {"x": Name("y"), "y": Name("x")})
    assert unparse(swapped) == "y - x"


@pytest.mark.parametrize(
    ("text", "words", "marked"),
    [
        ("log(2", "never closed", "("),
        ("1 + 2)", "closes nothing", ")"),
        ("2 x", "operator is missing", "x"),
        ("0,5", "decimals with a point", ","),
        ("1 + [2]", "round brackets", "["),
        ("x = 1", "two sides", " = "),
        ("1 + kl_invers(1, 2)", "did you mean kl_inverse?", "kl_invers"),
        ("LOG(2)", "did you mean log?", "LOG"),
        ("kl(1)", "kl(q, p)", "kl(1)"),
        ("diff(x, 2)", "must be a variable", "2"),
        ('log("+")', "fourth argument", '"+"'),
        ("limit(x, x, 0, 1)", "fourth argument", "1"),
        ("__import__('os')", "not part of the formula language", "'"),
        ("1 + 1e9999999999", "exponent", "1e9999999999"),
    ],
)
def test_an_error_names_the_cause_and_marks_the_place(text, words, marked):
    with pytest.raises(FormulaError) as caught, quoting(text):
        check_calls(parse_formula(text))
    cause, line, carets = str(pickle.loads(pickle.dumps(caught.value))).split("\n")
    assert words in cause
    assert line[carets.index("^") : len(carets)] == marked


def test_a_definition_hides_a_built_in_function():
    check_calls(parse_formula("kl(1)"), {"kl": 1})
    with pytest.raises(FormulaError, match="defined with 1"):
        check_calls(parse_formula("kl(1, 2)"), {"kl": 1})


def test_nesting_up_to_the_limit_is_read():
    text = "log(1 + 2*" * MAX_NESTING + "x" + ")" * MAX_NESTING
    assert unparse(parse_formula(text)) == text


@pytest.mark.parametrize(
    "text",
    [
        "(" * (MAX_NESTING + 1) + "1" + ")" * (MAX_NESTING + 1),
        "-" * (MAX_DEPTH + 1) + "1",
        "1+" * 50_000 + "1",
        "1" * 1_000_100,
        "+".join(["1e999999"] * 11),
    ],
    ids=["nesting", "depth", "tokens", "digits", "exponents"],
)
def test_input_past_a_limit_is_refused_briefly(text):
    with pytest.raises(LimitError) as caught:
        parse_formula(text)
    assert len(str(caught.value)) < 500


def test_a_million_digits_are_read():
    assert 3 * parse_formula("0." + "3" * 1_000_000).value.numerator % 10**6 == 999_999


leaves = st.sampled_from([Name("x"), Name("y"), Number(Fraction(2)), Number(Fraction(1, 8))])
trees = st.recursive(
    leaves,
    lambda parts: (
        st.builds(Binary, st.sampled_from("+-*/^"), parts, parts)
        | st.builds(Negate, parts)
        | st.builds(Call, st.just("f"), st.tuples(parts, parts))
    ),
)


@given(trees)
def test_a_tree_written_out_reads_back_the_same(tree):
    assert parse_formula(unparse(tree)) == tree
