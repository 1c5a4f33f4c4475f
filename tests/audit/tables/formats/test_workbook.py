"""By mpmath, pac_bayes_kl(0.1, 5, 1000, 0.05) is 0.15311."""

import decimal
import zipfile

import openpyxl
import pytest
from openpyxl.formatting.rule import Rule
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.styles.numbers import NumberFormat
from openpyxl.worksheet.cell_range import CellRange

from pacverify.audit.tables.auditor import audit_table
from pacverify.audit.tables.formats import workbook
from pacverify.audit.tables.formats.number_formats import stored_and_shown
from pacverify.core.errors import InputError


@pytest.fixture
def sheet():
    found = openpyxl.Workbook().active
    for row in (["Net", "Bound", "risk", "KL"], ["a", 0.1531, 0.1, 5], ["b", 0.15, 0.1, 5]):
        found.append(row)
    for row in found["B2:D3"]:
        for cell in row:
            cell.number_format = "0.0000"
    return found


@pytest.fixture
def audit(sheet, tmp_path):
    def run(**options):
        sheet.parent.save(tmp_path / "t.xlsx")
        return audit_table(tmp_path / "t.xlsx", constants={"n": 1000, "delta": "1/20"}, **options)

    return run


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.142, "[>=1]0;0.0000", "0.1420"),
        (21.4, "[>=1]0;0.0000", "21"),
        (0.5, "[Red][<0.01]0.0E+00;[>10]0;0.000", "0.500"),
        (0.005, "[Red][<0.01]0.0E+00;[>10]0;0.000", "5.0e-3"),
        (0.0005, '[<0.001]"<0.001";0.000', None),
        (0.5, "[>1]0;[<0]0", None),
        (-0.25, "0.0;(0.000)", "-0.250"),
        (0, '0.000;-0.000;"-"??', "0.000"),
        (0.25, '"a;b"0.000', "0.250"),
        (12345, "0.0,", None),
        (0.25, "# ?/?", None),
    ],
)
def test_the_part_of_a_format_that_applies(value, number_format, shown):
    assert stored_and_shown(value, number_format)[1] == shown


def test_a_rule_that_sets_another_format_leaves_the_stored_number(sheet, audit):
    sheet["B2"].number_format = "0"
    style = DifferentialStyle(numFmt=NumberFormat(170, "0.0000"))
    sheet.conditional_formatting.add("B2:B9", Rule("cellIs", operator="lessThan", formula=["1"], dxf=style))
    assert audit().findings[0].printed == "0.1531"


def test_formulas_that_were_never_calculated_are_counted(sheet, audit):
    sheet.append(['="c"', "=B2", "=C2", "=D2"])
    last = audit().findings[-1]
    assert (last.line, last.verdict, "never calculated" in last.message) == (4, "unchecked", True)


def test_the_callers_decimal_context_changes_nothing(audit):
    expected = audit()
    every = list(decimal.getcontext().traps)
    with decimal.localcontext(prec=2, rounding=decimal.ROUND_DOWN, Emax=3, Emin=-3, capitals=0, traps=every):
        assert audit() == expected
    assert expected.summary == {"consistent": 1, "unsafe": 1}


def test_empty_extent_costs_nothing(sheet, audit):
    sheet["XFD1048576"].number_format = "0.0"
    sheet["H1"] = "a note"
    sheet.merged_cells.add(CellRange("H1:Z1048576"))
    assert audit().summary == {"consistent": 1, "unsafe": 1}


def test_a_merged_line_is_a_section(sheet, audit, tmp_path):
    sheet.insert_rows(3)
    sheet["A3"] = "Large"
    sheet.merge_cells("A3:D3")
    (tmp_path / "s.toml").write_text('version = 1\n[[group]]\nwhere.section = "large"\nformula = "0.15"')
    assert audit(spec=tmp_path / "s.toml").summary == {"consistent": 2}


def test_too_many_cells_are_refused_before_any_is_read(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "t.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", "<c><v>1</v></c>" * (workbook.MAX_CELLS + 100))
    monkeypatch.setattr(openpyxl, "load_workbook", None)
    with pytest.raises(InputError, match="more than the limit of 1,000,000 cells"):
        audit_table(tmp_path / "t.xlsx")
