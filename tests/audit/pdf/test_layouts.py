"""Each caption gets its own table, whole and with nothing else."""

import pytest

HEADER = ["Run", "Bound", "Risk"]
ROWS = [["a", "0.30", "0.10"], ["b", "0.40", "0.20"]]
OTHER = [["c", "0.50", "0.15"], ["d", "0.60", "0.25"]]


def by_name(paper):
    return {table.name: table.rows for table in paper.read().tables}


@pytest.mark.parametrize("ruled", [True, False])
@pytest.mark.parametrize(("caption", "top"), [(170, 180), (243, 180)])
def test_between_paragraphs(paper, caption, top, ruled):
    paper.prose(110).text(106, caption, "Table 2: Results.").table(top, HEADER, ROWS, ruled=ruled).prose(268)
    table = paper.only_table()
    assert (table.label, table.page, table.caption) == ("Table 2", 1, "Results")
    assert (list(table.header), table.rows, table.skipped) == (HEADER, ROWS, ())


@pytest.mark.parametrize("captions", [(100, 172), (172, 244)])
def test_stacked_tables_with_a_caption_between_them(paper, captions):
    paper.table(110, HEADER, ROWS).text(106, captions[0], "Table 1: One.")
    paper.table(182, HEADER, OTHER).text(106, captions[1], "Table 2: Two.")
    assert by_name(paper) == {"Table 1": ROWS, "Table 2": OTHER}


def test_a_table_in_each_column(paper):
    paper.text(72, 100, "Table 1: One.").table(110, HEADER, ROWS, x=78).prose(180, 10, 72, 48)
    paper.text(320, 106, "Table 2: Two.").table(116, HEADER, OTHER, x=326).prose(186, 10, 320, 48)
    assert by_name(paper) == {"Table 1": ROWS, "Table 2": OTHER}


def test_prose_that_wraps_beside_a_table(paper):
    paper.prose(91, 8, 72, 48).text(330, 100, "Table 1: One.").table(110, HEADER, ROWS, x=326)
    assert by_name(paper) == {"Table 1": ROWS}


def test_panels_above_each_other(paper):
    paper.captioned(HEADER, ROWS).table(168, ["Run", "KL"], [["e", "5"]])
    assert by_name(paper) == {"Table 1a": ROWS, "Table 1b": [["e", "5"]]}


def test_panels_side_by_side(paper):
    paper.text(200, 100, "Table 1: Results on the two usual sets of data.")
    paper.table(110, HEADER, ROWS, x=86).table(110, HEADER, OTHER, x=326)
    assert by_name(paper) == {"Table 1a": ROWS, "Table 1b": OTHER}


def test_a_sentence_is_no_caption(paper):
    paper.prose(100).text(72, 148, "Table 1. The rest of the results are as we would expect them to be.")
    found = paper.table(160, HEADER, ROWS).read()
    assert (found.tables, found.notes) == ((), ())


def test_a_caption_without_a_table_is_reported(paper):
    (note,) = paper.prose(100).text(106, 300, "Table 4: A picture of a table.").read().notes
    assert note.startswith("Table 4 on page 1 was not read")


def test_a_plot_next_to_the_table_is_left_out(paper):
    paper.captioned(HEADER, ROWS)
    for tick in range(4):
        paper.text(110, 175 + 15 * tick, f"0.{tick}", 5).text(130 + 40 * tick, 230, str(tick), 5)
    assert by_name(paper) == {"Table 1": ROWS}


def test_numbers_that_are_cut_off_are_counted(paper):
    table = paper.captioned(HEADER, ROWS).row(180, ["c", "0.50", "0.15"]).only_table()
    assert (table.rows, table.skipped) == (ROWS, ("c 0.50 0.15",))


def test_a_table_that_runs_over_a_page(paper):
    paper.text(106, 660, "Table 1: A long table of results, begun here.").table(670, HEADER, ROWS)
    paper.new_page().table(100, HEADER, OTHER).prose(200)
    assert [(t.label, t.page, t.rows) for t in paper.read().tables] == [
        ("Table 1", 1, ROWS),
        ("Table 1", 2, OTHER),
    ]


@pytest.mark.parametrize("entries", ["", "/Rotate 90"])
def test_a_sideways_table(paper, entries):
    paper.page_entries = entries
    table = paper.draw("0 1 -1 0 792 0 cm").captioned(HEADER, ROWS).only_table()
    assert table.rows == ROWS
    left, top, _, _ = table.cells[0][1].box
    assert (left, top) == pytest.approx((176, 132) if entries else (132, 792 - 195.5), abs=1)


def test_headings_over_several_rows(paper):
    paper.text(106, 100, "Table 1: Results.").rule(110).text(200, 122, "Certificate").rule(126, 172, 290)
    paper.row(138, ["Run", "xe", "0-1", "KL"]).rule(143).row(155, ["a", "0.1", "0.2", "3"]).rule(160)
    assert paper.only_table().header == ("Run", "Certificate xe", "Certificate 0-1", "KL")


def test_a_first_row_that_is_ruled_off_is_no_header(paper):
    paper.text(106, 100, "Table 1: Results.").rule(110).row(122, HEADER).row(134, ROWS[0]).rule(139)
    table = paper.row(151, OTHER[0]).row(163, OTHER[1]).rule(168).only_table()
    assert table.rows == [ROWS[0], *OTHER]


def test_sections(paper):
    wordy = "Experiments on the first data set with free priors"
    table = paper.captioned(HEADER, [[wordy], *ROWS, ["CIFAR"], *OTHER], step=90).only_table()
    assert (table.rows, table.sections) == (ROWS + OTHER, (wordy, wordy, "CIFAR", "CIFAR"))


def labelled(paper, labels):
    """Five rows, with each label written before the row that is given, at the height that is given."""
    paper.text(106, 100, "Table 1: Results.").rule(110).row(122, ["Prior", *HEADER]).rule(127)
    for row in range(5):
        if row in labels:
            paper.text(106, 139 + 12 * labels[row][1], labels[row][0])
        paper.row(139 + 12 * row, ["", f"run{row}", "0.3", "0.1"])
    return [cells[0] for cells in paper.rule(192).only_table().cells]


@pytest.mark.parametrize("heights", [(0, 3), (1, 3.5), (1.3, 3.2)])
def test_labels_that_span_rows(paper, heights):
    cells = labelled(paper, {0: ("free", heights[0]), 3: ("learnt", heights[1])})
    assert [(cell.text, cell.doubt) for cell in cells] == [("free", "")] * 3 + [("learnt", "")] * 2


def test_a_label_whose_rows_are_unclear_is_doubtful(paper):
    cells = labelled(paper, {1: ("free", 1.5), 2: ("learnt", 2.5)})
    assert all(cell.doubt for cell in cells if cell.text)
    assert not all(cell.text for cell in cells)


def test_a_label_in_the_last_row_is_its_own(paper):
    assert [cell.text for cell in labelled(paper, {4: ("Average", 4)})] == ["", "", "", "", "Average"]


def test_an_empty_number_is_not_filled_in(paper):
    rows = [["a", "0.30", "0.10"], ["b", "", "0.20"], ["c", "0.50", ""]]
    assert paper.captioned(HEADER, rows).only_table().rows == rows
