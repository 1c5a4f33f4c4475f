import itertools

import pytest

from pacverify.core.delimited import decimal_mark, plain_decimal, split_delimited
from pacverify.core.errors import InputError


def numbers(text):
    table = split_delimited(text.split("\n"), "t.csv")
    return table.header.cells, [[plain_decimal(cell, table.mark) for cell in row.cells] for row in table.rows]


@pytest.mark.parametrize(
    "text",
    [
        "r,c\n0.1,1.250\n0.2,3",
        "r\tc\n0.1\t1.250\n0.2\t3\n",
        "r;c\n0,1;1,250\n0,2;3",
        "r;c\n0.1;1.250\n0.2;3",
        'r,c\n"0,1","1,250"\n"0,2",3',
        "sep=;\nr;c\n0,1;1,250\n0,2;3",
        "Results, final\n\nr,c\n0.1,1.250\n,\n0.2,3",
        "Results;\n2024;\nr;c\n0,1;1,250\n0,2;3",
        "# made by a, b, c\nr,c\n0.1,1.250\n0.2,3",
        '\ufeff"r" , "c"\r\n 0.1 , 1.250\r\n0.2,3',
    ],
)
def test_ways_of_saving_give_one_table(text):
    assert numbers(text) == (["r", "c"], [["0.1", "1.250"], ["0.2", "3"]])


def test_one_column_keeps_its_decimal_commas():
    assert numbers("r\n0,5\n0,25") == (["r"], [["0.5"], ["0.25"]])


def test_lines_are_counted_through_empty_rows_and_quoted_breaks():
    table = split_delimited(["id,r", "", '"a', 'b",1', "c,2"], "t.csv")
    assert list(table.rows) == [(3, ["a\nb", "1"]), (5, ["c", "2"])]


def test_it_streams():
    table = split_delimited(itertools.chain(["r,c"], itertools.repeat("1,2")), "t.csv")
    assert next(itertools.islice(table.rows, 1000, None)) == (1002, ["1", "2"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("1,2\n3,4", "no row of headings"),
        ("1,2\na,b\n3,4", "no row of headings"),
        ('r,c\n1,"2\n3,4', "t.csv:2: a quotation mark"),
        ("r;c\n1,250;2", "may mean 1250"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        numbers(text)


def test_thousands_separators():
    assert [plain_decimal(text, ".") for text in ("60,000", "1,234,567.5", "60 000", "1,2,3")] == [
        "60000",
        "1234567.5",
        "60000",
        "1,2,3",
    ]
    assert decimal_mark(["0,5", "0.5"]) is None
