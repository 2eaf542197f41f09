"""Workbooks and Parquet files, read back by other code than wrote them."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal

import openpyxl
import polars as pl
import pytest

from engine.core.errors import StepglassError
from engine.tables import read_table
from engine.tables.edited import Change
from engine.tables.typed import read_cell
from engine.tables.writing import change_list, write_table, xlsx
from tests.engine.tables.editing import edit, read, told
from tests.samples import DATA

SALES = """Sales

code;price;day;note
007;1.200,50 €;13.04.2020;=1+1
008;oops;14.04.2020;http://example.com
009;n/a;15.04.1850;<r>x</r>
010;4,00 €;16.04.2020;gone
011;5,00 €;17.04.2020;e
Total;1.209,50 €;;
"""
EVERY_TYPE = pl.DataFrame(
    {
        "small": pl.Series([1, 2, None], dtype=pl.Int8),
        "id": [2**60 + 1, 5, 6],
        "single": pl.Series([0.1, float("nan"), float("inf")], dtype=pl.Float32),
        "two  spaces": [" a ", "", None],
        "kind": pl.Series(["x", "y", "x"], dtype=pl.Enum(["x", "y"])),
        "money": [Decimal("1.10"), Decimal("2.25"), None],
        "when": pl.Series([datetime(2020, 4, 3, 5)] * 3).dt.replace_time_zone("Europe/Berlin"),
        "clock": [time(9, 30)] * 3,
        "long": [timedelta(1)] * 3,
        "on": [True, False, None],
        "list": [[1], [], None],
        "bytes": [b"\xff", b"", None],
    }
)


def values(sheet):
    return list(sheet.iter_rows(values_only=True))


def test_a_workbook_shows_and_lists_the_changes(tmp_path):
    edited = edit(read(SALES), {("price", 2): 3.25, ("note", 4): None}, [3], Change.FILLED)
    notes = write_table(edited, tmp_path / "out.xlsx")
    data, changes = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert values(data) == [
        ("Sales", None, None, None),
        (None,) * 4,
        ("code", "price", "day", "note"),
        ("007", 1200.5, datetime(2020, 4, 13), "=1+1"),
        ("008", "oops", datetime(2020, 4, 14), "http://example.com"),
        ("009", 3.25, "1850-04-15", "<r>x</r>"),
        ("011", 5, datetime(2020, 4, 17), None),
        ("Total", 1209.5, None, None),
    ]
    assert (data["D4"].data_type, data["D5"].hyperlink) == ("s", None)
    assert (data.freeze_panes, data["A3"].font.bold) == ("A4", True)
    assert data["B4"].number_format == '#,##0.00" €"'
    key = {cell.fill.fgColor.rgb: cell.value for cell in changes[1][1:]}
    coloured = [cell for row in data for cell in row if cell.fill.fill_type]
    assert {c.coordinate: key[c.fill.fgColor.rgb] for c in coloured} == {
        "B6": "Filled",
        "D7": "Blanked",
    }
    assert values(changes)[3:] == [
        (6, "price", "n/a", 3.25, "Filled"),
        (7, None, "010 | 4,00 € | 16.04.2020 | gone", None, "Row dropped"),
        (8, "note", "e", None, "Blanked"),
    ]
    assert "totals" in told(notes)


def test_the_limits_of_excel(tmp_path, monkeypatch):
    table, path = read("a,b\nx,1\ny,2\nz,3\n"), tmp_path / "out.xlsx"
    with pytest.raises(StepglassError, match="40,000 characters"):
        write_table(edit(table, {("a", 0): "x" * 40_000}), path)
    monkeypatch.setattr(change_list, "MOST_ROWS", 5)
    notes = write_table(edit(table, {("b", at): 9 for at in range(3)}), path)
    assert [sheet.max_row for sheet in openpyxl.load_workbook(path)] == [4, 5, 4]
    assert "2 sheets" in told(notes)
    monkeypatch.setattr(xlsx, "MOST_ROWS", 3)
    with pytest.raises(StepglassError, match="has 4 rows"):
        write_table(edit(table), path)


def test_every_parquet_type(tmp_path):
    EVERY_TYPE.write_parquet(tmp_path / "in.parquet")
    table = read_table(tmp_path / "in.parquet")
    assert write_table(edit(table, {("id", 1): 5.0}), tmp_path / "out.parquet") == ()
    back = pl.read_parquet(tmp_path / "out.parquet")
    assert back.schema == EVERY_TYPE.schema
    assert back.equals(EVERY_TYPE)
    notes = write_table(edit(table, {("small", 2): 1.5}), tmp_path / "out.parquet")
    assert "wider type in “small”" in told(notes)
    write_table(edit(table), tmp_path / "out.xlsx")
    assert values(openpyxl.load_workbook(tmp_path / "out.xlsx").active)[1] == (
        *(1, str(2**60 + 1), 0.1, " a ", "x", 1.1, "2020-04-03 05:00:00+02:00"),
        *(time(9, 30), "P1D", True, "[1]", "ff"),
    )
    write_table(edit(table), tmp_path / "out.csv")
    assert read_table(tmp_path / "out.csv").frame.shape == EVERY_TYPE.shape


def test_parquet_loses_no_stray_word(tmp_path):
    table, path = read(SALES), tmp_path / "out.parquet"
    notes = write_table(edit(table, {("price", 2): 3.0}, [3]), path)
    assert pl.read_parquet(path)["price"].to_list() == ["1.200,50 €", "oops", "3,00 €", "5,00 €"]
    assert "Written as text" in told(notes)
    write_table(edit(table, {("price", 1): None}), path)
    assert pl.read_parquet(path).row(0) == ("007", 1200.5, date(2020, 4, 13), "=1+1")


@pytest.mark.realdata
@pytest.mark.parametrize("suffix", [".xlsx", ".csv", ".parquet"])
@pytest.mark.parametrize(
    "name", ["readxl_deaths.xlsx", "readxl_mtcars.xls", "labor.arff", "uk_dwp_spend_title.csv"]
)
def test_real_files_keep_their_values(name, suffix, tmp_path):
    table = read_table(DATA / "tables" / "messy" / name)
    notes = write_table(edit(table), tmp_path / f"out{suffix}")
    assert read_table(tmp_path / f"out{suffix}").frame.rows() == table.frame.rows()
    assert ("other sheets" in told(notes)) == (len(table.sheets) > 1)


def test_a_workbook_keeps_its_number_formats(tmp_path):
    book, codes = openpyxl.Workbook(), ["0.00%", '#,##0 "kr"', "dd.mm.yyyy"]
    book.active.append(["share", "price", "day"])
    book.active.append([0.125, 1200, date(2020, 4, 3)])
    for cell, code in zip(book.active[2], codes, strict=True):
        cell.number_format = code
    book.save(tmp_path / "in.xlsx")
    table = read_table(tmp_path / "in.xlsx")
    edited = edit(table, {("share", 0): read_cell(table, "share", "7%")})
    assert "Formulas are replaced" in told(write_table(edited, tmp_path / "out.xlsx"))
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]
    assert [cell.number_format for cell in cells] == codes
    assert [cell.value for cell in cells] == [0.07, 1200, datetime(2020, 4, 3)]
