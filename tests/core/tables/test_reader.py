import itertools

import pytest

from pacverify.core.errors import InputError
from pacverify.core.tables.cells import decimal_mark, plain_decimal
from pacverify.core.tables.reader import read_grids


def first_grid(lines, name):
    return next(read_grids(lines, name, {"Bound", "Emp. risk", "risk", "KL"}.__contains__))


def numbers(text):
    table = first_grid(text.split("\n"), "t.csv")
    return table.header.cells, [[plain_decimal(cell, table.mark) for cell in row.cells] for row in table.rows]


@pytest.mark.parametrize(
    "text",
    [
        "r,c\n0.1,1.250\n0.2,3",
        "r\tc\n0.1\t1.250\n0.2\t3\n",
        "r;c\n0,1;1,250\n0,2;3",
        "r;c\n0.1;1.250\n0.2;3",
        'r,c\n"0,1","1,250"\n"0,2",3',
        "r c\n0.1 1.250\n0.2 3",
        "Results\n  r     c\n-----------\n0,1  1,250\n0,2      3",
        "r,c\n-,[-]\n0.1,1.250\n0.2,3",
        '{"r": 0.1, "c": 1.250}\n{"c": 3, "r": "0.2"}',
        "Text with a | in it.\n\n| r | `c` |\n|--|--:|\n| **0.1** | 1.250 |\n\n| 0.2 | 3 |\n\nMore | text.",
        "<!--\n|a|b|\n|-|-|\n|1|2|\n-->\n> r | c\n> --|--\n> 0,1 | 1,250\n> 0,2 | 3",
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
    table = first_grid(["id,r", "", '"a', 'b",1', "c,2"], "t.csv")
    assert list(table.rows) == [(3, ["a\nb", "1"], ""), (5, ["c", "2"], "")]


def test_it_streams():
    table = first_grid(itertools.chain(["r,c"], itertools.repeat("1,2")), "t.csv")
    assert next(itertools.islice(table.rows, 1000, None)) == (1002, ["1", "2"], "")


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


@pytest.mark.parametrize(
    ("text", "header", "cells"),
    [
        (
            "Net Bound Emp. risk KL\nbig net .15 ± .01 10 % 5",
            "Net|Bound|Emp. risk|KL",
            "big net|.15 ± .01|10 %|5",
        ),
        ("Net Prior Bound Test error\nFCN learnt .15 .1", "Net|Prior|Bound|Test error", "FCN|learnt|.15|.1"),
        ("Net    Bound  n\nCNN 9  .15    32 756", "Net|Bound|n", "CNN 9|.15|32756"),
        ("   Bound  KL\n0    .15   5", "|Bound|KL", "0|.15|5"),
        ("Net Bound Emp. risk\nCNN 9 .15 .1", "column 1|column 2|column 3|column 4", "CNN|9|.15|.1"),
    ],
)
def test_a_table_pasted_with_spaces(text, header, cells):
    assert numbers(text) == (header.split("|"), [cells.split("|")])


def test_a_pasted_row_with_a_gap_is_not_shifted():
    rows = first_grid(["Net Bound risk KL", "a .2 .1 5", "b .1 5", "c .2 .1 5"], "t.txt").rows
    assert [bool(row.fault) for row in rows] == [False, True, False]


def test_a_key_that_comes_late_is_not_lost():
    grid = first_grid([*['{"a": 1}'] * 300, '{"b": 2, "a": 3}'], "t.jsonl")
    assert (list(grid.rows)[-1].cells, grid.header.cells) == (["3", "2"], ["a", "b"])
