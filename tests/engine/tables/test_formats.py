"""Workbooks, Parquet and ARFF."""

import io
from datetime import date

import polars as pl
import pytest
import xlsxwriter
import xlwt

from engine.core.errors import StepglassError
from engine.core.sources import Source
from engine.tables import read_table
from tests.engine.tables.sound_files import ods, ods_cell, ods_row


@pytest.fixture
def workbook(tmp_path):
    path = tmp_path / "book.xlsx"
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy"}) as book:
        book.add_worksheet("Empty")
        sheet = book.add_worksheet("Data")
        sheet.write(1, 1, "A title")
        sheet.write_row(3, 1, ["code", "x", "day"])
        for row, x in enumerate([1.234, 1.23456789012e-12, "2,5", None, 5], 4):
            sheet.write_row(row, 1, [f"00{row}", x, date(2020, 4, row)])
        sheet.write_formula(7, 2, "=1/0", None, "#DIV/0!")
        book.add_worksheet("Other").write_column(0, 0, ["y", 1, 2])
    return path


def test_a_sheet_keeps_its_digits_codes_dates_and_errors(workbook):
    table = read_table(workbook)
    assert (table.sheets, table.grid.sheet) == (("Empty", "Data", "Other"), "Data")
    assert table.frame.row(0) == ("004", 1.234, date(2020, 4, 4))
    assert table.frame["x"].to_list() == [1.234, 1.23456789012e-12, 2.5, None, 5]
    assert table.strays.rows() == [("x", 3, 8, "#DIV/0!")]
    assert not table.questions


def test_numbers_typed_as_text_behind_a_cover_sheet(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        book.add_worksheet("Read me").write(0, 0, "Exported on Monday")
        sheet = book.add_worksheet("Data")
        for row, cells in enumerate([["a", "b", "c"], ["1.234", "2,5", 1.234]]):
            sheet.write_row(row, 0, cells)
    assert read_table(tmp_path / "book.xlsx").frame.rows() == [(1234, 2.5, 1.234)]


def test_choosing_a_sheet(workbook):
    for sheet in ("Other", 3, "3"):
        assert read_table(workbook, sheet).frame["y"].to_list() == [1, 2]
    with pytest.raises(StepglassError, match="Choose one of “Empty”, “Data”, “Other”"):
        read_table(workbook, "Sheet1")
    with pytest.raises(StepglassError, match="holds no table"):
        read_table(workbook, "Empty")


def test_parquet_keeps_its_types(tmp_path):
    frame = pl.DataFrame(
        {
            "n": [1, -200, None],
            "text": ["1", "NA", None],
            "on": [True, False, None],
            "l": [[1], [], None],
        }
    )
    frame.write_parquet(tmp_path / "table.dat")
    assert read_table(tmp_path / "table.dat").frame.equals(frame)
    assert read_table(tmp_path / "table.dat", gaps=-200).frame["n"].to_list() == [1, None, None]


ARFF = r"""% A comment
@RELATION test
@attribute 'the size' REAL
@attribute grade {1, 2}
@attribute note string
@attribute day date "yyyy-MM-dd"
@data
1.234, 2, 'it\'s, fine', 2020-04-03
?,1,"NA",? % another
{2 x, 3 2020-04-05}
"""


def test_arff():
    frame = read_table(Source("test.arff", ARFF.encode())).frame
    assert frame.columns == ["the size", "grade", "note", "day"]
    assert frame.rows() == [
        (1.234, "2", "it's, fine", date(2020, 4, 3)),
        (None, "1", "NA", None),
        (0, "1", "x", date(2020, 4, 5)),
    ]
    with pytest.raises(StepglassError, match="Line 11 does not fit the 4 attributes"):
        read_table(Source("test.arff", ARFF.encode() + b"1,2\n"))


def test_error_cells_of_xls_are_strays():
    book, stream = xlwt.Workbook(), io.BytesIO()
    book.add_sheet("Empty")
    sheet = book.add_sheet("Data")
    for row, x in enumerate(["x", *range(20)], 1):
        sheet.write(row, 1, "name")
        if row == 5:
            sheet.row(row).set_cell_error(2, "#DIV/0!")
        else:
            sheet.write(row, 2, x)
    book.save(stream)
    assert read_table(Source("old.xls", stream.getvalue())).strays.rows() == [
        ("x", 3, 6, "#DIV/0!")
    ]


@pytest.mark.parametrize(
    "kind",
    [
        'office:value-type="string" office:string-value="" calcext:value-type="error"',
        'office:value-type="float" office:value="0"',
    ],
)
def test_error_cells_of_ods_are_strays(kind):
    rows = ods_row(ods_cell("x")) + ods_row(ods_cell(2.0), 9)
    rows += ods_row(f"<table:table-cell {kind}><text:p>#DIV/0!</text:p></table:table-cell>")
    indented = rows.replace('"><table:table-cell ', '"><table:table-cell/><table:table-cell ')
    assert read_table(Source("a.ods", ods(indented))).strays.rows() == [("x", 9, 11, "#DIV/0!")]
