"""A cell is read as it is printed, or else marked as doubtful."""

import pytest

from pacverify.audit.tables.auditor import audit_table

HEADER = ["Run", "Bound", "Risk"]


def cell_of(paper):
    return paper.only_table().cells[0][1]


def with_empty_cell(paper):
    """The cell at (176, 139) is left for the test to fill."""
    return paper.captioned(HEADER, [["a", "", "0.10"], ["b", "0.30", "0.20"], ["c", "0.40", "0.25"]])


@pytest.mark.parametrize(
    ("printed", "read"),
    [
        ("10^{5}", "10^5"),
        ("1.2 × 10^{-3}", "1.2 × 10^-3"),
        ("32~756", "32 756"),
        ("1 333 000", "1 333 000"),
        ("0.123~456", "0.123 456"),
        ("0.12 ± 0.01", "0.12 ± 0.01"),
        (".0694_{±.0040}", ".0694 ±.0040"),
        ("0.12^{*}", "0.12^*"),
        ("0.12^{3}", "0.12^3"),
        ("^{1}0.5", "^1 0.5"),
        ("85.2_{3}", "85.2_3"),
        ("-0.93", "-0.93"),
        ("26.02%", "26.02%"),
        ("∞", "∞"),  # which the file passes off as the digit 1
    ],
)
def test_notations(paper, printed, read):
    cell = cell_of(with_empty_cell(paper).text(176, 139, printed))
    assert (cell.text, cell.doubt) == (read, "")


def test_a_cell_keeps_its_box(paper):
    left, top, right, bottom = cell_of(with_empty_cell(paper).text(176, 139, "0.25")).box
    assert (left, right) == pytest.approx((176, 176 + 19.5), abs=0.2)
    assert 130 < top < 133 < 139 < bottom < 142


def test_bold_by_overprinting(paper):
    with_empty_cell(paper).text(176, 139, "0.11").text(176.3, 139, "0.11").text(176.15, 138.8, "0.11")
    assert cell_of(paper).text == "0.11"


def test_a_number_that_is_broken_over_two_lines(paper):
    paper.text(106, 100, "Table 1: Steps.").row(122, HEADER).text(106, 139, "a").text(176, 139, "4.11 ×")
    paper.text(176, 151, "10^{3}").text(246, 139, "0.1").row(165, ["b", "12.5", "0.2"])
    assert paper.only_table().rows == [["a", "4.11 × 10^3", "0.1"], ["b", "12.5", "0.2"]]


def test_deviations_on_a_line_of_their_own(paper):
    paper.captioned(HEADER, [["a", "0.3", "0.1"], ["", "(0.02)", "(0.01)"], ["b", "0.4", "0.2"]])
    assert paper.only_table().rows == [["a", "0.3 (0.02)", "0.1 (0.01)"], ["b", "0.4", "0.2"]]


def test_columns_a_space_apart_are_not_thousands(paper):
    paper.text(106, 100, "Table 1: Counts of the usual things.").row(122, ["Set", "one", "two"], step=19.7)
    paper.row(134, ["Aa", "100", "200"], step=19.7).row(146, ["Bb", "345", "678"], step=19.7)
    paper.row(158, ["111", "222", "333"], step=19.7)
    assert paper.only_table().rows[1] == ["Bb", "345", "678"]


@pytest.mark.parametrize(
    ("draw", "reason"),
    [
        (lambda paper: paper.text(176, 139, "\ufffd0.25"), "does not say"),
        (lambda paper: paper.text(176, 139, "0.25").rule(136, 175, 196), "struck through"),
        (lambda paper: paper.text(182, 139, "0.25").rule(136, 176, 181), "minus sign"),
        (lambda paper: paper.text(176, 139, "0.3").rule(131, 184.5, 190), "line stands over"),
        (lambda paper: paper.text(176, 139, "1", state="1 g").text(181.56, 139, "5.1"), "white"),
        (lambda paper: paper.text(176, 139, "0.25", state="3 Tr"), "not what is drawn"),
        (lambda paper: paper.text(176, 135, "1", 7).text(176, 142, "2", 7), "several numbers"),
    ],
)
def test_doubtful_cells(paper, draw, reason):
    assert reason in cell_of(draw(with_empty_cell(paper))).doubt


def test_a_number_across_two_columns_is_doubtful(paper):
    paper.captioned(HEADER, [["a", "0.100", "0.200"], ["b", "0.300", "0.400"], ["c"]], step=40)
    table = paper.text(164, 163, "0.55555").only_table()
    assert table.doubts == [(3, 2, "it spans several columns")]


def test_a_doubtful_cell_is_unchecked(paper):
    with_empty_cell(paper).text(176, 139, "0.01", state="3 Tr")
    first, second, _ = audit_table(paper.save(), formula="risk + 0.1").findings
    assert (first.verdict, second.verdict) == ("unchecked", "consistent")
    assert "not what is drawn" in first.message
