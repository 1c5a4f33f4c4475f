import decimal
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from pacverify import reference_table
from pacverify.core import files
from pacverify.core.errors import InputError
from pacverify.reference.make import domain
from pacverify.reference.make.grids import Axis
from pacverify.reference.make.points import Points


@pytest.mark.parametrize(
    ("grid", "expected"),
    [
        ("0.1:0.3:0.1", "0.1 0.2 0.3"),
        ("0:1:0.3", "0 0.3 0.6 0.9"),
        ("1:-1:-1", "1 0 -1"),
        ("2:2:1", "2"),
        ("0, 1e-300, 0.50:1:0.25, oo", "0 1e-300 0.5 0.75 1 Infinity"),
        ("log:1e-9:1:4", "1e-9 0.000001 0.001 1"),
        ("log:100:1:5", "100 31.6228 10 3.16228 1"),
        ("log:10:1000:5:2", "10 32 100 320 1000"),
        ("log:1:1099511627776:3", "1 1048576 1099511627776"),
        ([0.1, np.float64(0.2), Decimal("0.30"), 4, "5:6:1"], "0.1 0.2 0.3 4 5 6"),
        (range(10, 0, -4), "10 6 2"),
        (7, "7"),
    ],
)
def test_grid_points_are_exact_decimals(rows, grid, expected):
    assert [row["x"] for row in rows("x", {"x": grid})] == expected.split()


def test_the_callers_decimal_context_changes_nothing():
    request = "x/3", {"x": "1.000001:1.000003:0.000001,log:1e-9:7:4"}
    expected = reference_table(*request).text
    with decimal.localcontext(prec=3, rounding=decimal.ROUND_UP, capitals=0):
        assert reference_table(*request).text == expected


def test_close_logarithmic_points_stay_apart():
    axis = Axis(["log:1:1.000001:500"])
    points = [axis.at(index) for index in range(500)]
    assert points == sorted(set(points))


def test_rows_can_start_anywhere():
    points = Points({"a": "1:3:1", "b": "0,5"}, [{"x": 7}, {"x": 8}], ["x"], double=False)
    everything = list(points.starting_at(0))
    assert everything[:3] == [("7", "1", "0"), ("7", "1", "5"), ("7", "2", "0")]
    assert all(list(points.starting_at(row)) == everything[row:] for row in range(13))


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ({"x": "0:1:1e-30"}, "limit of 100,000,000"),
        ({"x": "1:10001:1", "y": "1:10000:1"}, "100,010,000 rows"),
        ({"x": "0:1:0"}, "step is 0"),
        ({"x": "1:0:1"}, "leads away"),
        ({"x": "0:oo:1"}, "finite"),
        ({"x": "1e-99999:1:0.5"}, "1,000 digits"),
        ({"x": "0:1"}, "START:STOP:STEP"),
        ({"x": "log:0:1:5"}, "positive"),
        ({"x": "log:1:9:2.5"}, "COUNT"),
        ({"x": "1,000"}, "commas separate"),
        ({"x": "nan"}, "not a number"),
        ({"x": Fraction(1, 3)}, "not a decimal"),
        ({"x": []}, "no points"),
        ({"x": 1, "e": 2}, "constant"),
        ({"x": 1, "λ": 1, "lambda": 2}, "twice"),
        ({"x": 1, "digits": 2}, "two columns named digits"),
        ({"X": 1}, "did you mean X"),
    ],
)
def test_a_bad_grid_is_refused(grid, message):
    with pytest.raises(InputError, match=message):
        reference_table("x", grid)


@pytest.mark.parametrize(
    ("formula", "grid", "message"),
    [
        ("kl_inverse(r, c)", {"r": "0:1.001:0.001", "c": "0:1:1e-4"}, r"at r = 1\.001, c = 0: .*risk"),
        ("1/(x - 0.7654321)", {"x": "0:1:1e-7"}, r"at x = 0\.7654321: division by zero"),
        ("log(x)", {"x": "1,oo,-1,2"}, "at x = -1"),
        ("xi(n)", {"n": "1,2.5,3"}, r"at n = 2\.5"),
        ("1/(log(10*x) - log(2*x) - log(5))", {"x": "3"}, "at x = 3: no precision"),
    ],
)
def test_a_point_outside_the_domain_is_named_before_the_work(folder, formula, grid, message):
    stages = []
    with pytest.raises(InputError, match=message):
        reference_table(formula, grid, output="t.csv", progress=lambda stage, *_: stages.append(stage))
    assert "rows" not in stages
    assert not list(folder.iterdir())


def test_workers_finish_a_search_of_the_domain_that_takes_long(cli, monkeypatch):
    monkeypatch.setattr(domain, "_GRID_SECONDS", 0)
    status, out, err = cli("table", "1/(x - 987)", "--grid", "x=1:1000:1", "--workers", 2)
    assert (status, out) == (2, "")
    assert "at x = 987" in err


def test_a_gap_between_points_may_be_outside_the_domain(rows):
    assert len(rows("1/x", {"x": "-2.5:2.5:1"})) == 6


@pytest.mark.parametrize(
    "content",
    [
        b"r,c\n0.1,2\n0.25,1e-3\n",
        b"```csv\nr,c\n0.1,2\n0.25,1e-3\n```\n",
        b"\xef\xbb\xbfMy points\r\n\r\nC;name;R\r\n2;a;0,1\r\n;;\r\n1e-3;b;0,25\r\n",
        "r\tc\n.10\t2.\n0x1p-2\t0.001\n".encode("utf-16"),
        b'{"r": 0.1, "c": 2}\n{"c": "1e-3", "r": 0.25}\n',
        b"| r | c |\n|---|---|\n| 0.1 | 2 |\n| 0.25 | 0.001 |\n",
    ],
)
def test_points_from_a_file_as_people_save_it(rows, folder, content):
    (folder / "p.csv").write_bytes(content)
    found = rows("r*c + k", {"k": "0,1"}, points="p.csv", digits=6)
    assert [(row["r"], row["c"], row["value"]) for row in found[1::2]] == [
        ("0.1", "2", "1.20000"),
        ("0.25", "0.001", "1.00025"),
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_a_large_file_is_streamed_in_its_encoding(folder, monkeypatch, encoding):
    (folder / "p.csv").write_text("né,x\néééé,1\né,2\n", encoding=encoding)
    monkeypatch.setattr(files, "_HEAD_BYTES", 12)
    monkeypatch.setattr(files, "read_bytes", None)
    table = reference_table("x", points="p.csv", digits=1)
    assert [line[0] for line in table.text.splitlines()] == ["x", "1", "2"]
    assert any("is not UTF-8" in note for note in table.notes) == (encoding != "utf-8-sig")


def test_an_endless_line_is_refused_unread(folder, monkeypatch):
    (folder / "p.csv").write_text("x\n1\n" + "2" * 500)
    monkeypatch.setattr(files, "_HEAD_BYTES", 8)
    monkeypatch.setattr(files, "MAX_LINE", 100)
    with pytest.raises(InputError, match=r"p\.csv:3: the line is longer than the limit of 100"):
        reference_table("x", points="p.csv")


def test_constant_formulas_as_values(cli):
    out = cli(
        "table", "x*y*z", "--set", "x=1/300", "--set", "y=6*10^4", "--grid", "z=1/20,2^-2", "--digits", 3
    ).out
    assert out.splitlines()[1].startswith('0.05,60000,10.0,exact,"value = 1/300*y*z"')
    assert out.splitlines()[2].startswith("0.25,60000,50.0,")


def test_doubtful_digits_are_pointed_out(cli):
    arguments = "table", "pac_bayes_kl(0.1, 5, n, 0.05)", "--set", "n=25.000"
    err = cli(*arguments).err
    assert "n = 25.000 is read as 25; if 25000 is meant" in err
    assert "rounded to nearest, so they may be below the bound" in err
    assert "nearest" not in cli(*arguments, "--round", "up").err


def test_points_from_a_data_frame(rows):
    found = rows("λ*n", points=pd.DataFrame({"λ": [0.1, 0.3], "n": [2, 3], "other": ["a", "b"]}), digits=1)
    assert [(row["lambda"], row["value"]) for row in found] == [("0.1", "0.2"), ("0.3", "0.9")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("r,c\n0.1,2\n0.2,\n", "p.csv:3: c: it is empty"),
        ("r,c\n0.1,2\n0,2,3\n", "p.csv:3: .* 3 cells"),
        ("r,k\n0.1,2\n", "no column for c"),
        ("r,c,c\n0.1,2,3\n", "2 columns are named c"),
        ("r,c\n", "no points"),
        ("run,r,c\na,0.1,2\nb,0.2,1\nTotal,0.3,3\n", "p.csv:4: the row sums up"),
        ('{"r": 0.1, "c": 1}\n{"r": 0.1, "c": 2, "r": 0.9}\n', "p.csv:2: the key 'r' has two values"),
        ("r,c (bits)\n0.1,2\n", "no column for c"),
        ("r,c\n0.1 ± 0.01,2\n", "deviation"),
        ("|r|c|\n|-|-|\n|0.1|2|\n\n|c|r|\n|-|-|\n|1|0.2|\n", "a second table"),
        ("r;c\n0,125;1,234\n1,5;2\n", r"at r = 1\.5"),
        ("r;c\n1;1,234\n", "may mean"),
    ],
)
def test_a_bad_points_file_is_refused(folder, content, message):
    (folder / "p.csv").write_text(content)
    with pytest.raises(InputError, match=message):
        reference_table("kl_inverse(r, c)", points="p.csv")
