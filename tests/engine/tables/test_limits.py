"""Small files that ask for all the memory, or for all the time, are refused at once."""

import io
import struct
import sys

import polars as pl
import pytest

from engine.core.errors import StepglassError
from engine.core.sources import Source
from engine.tables import read_table
from engine.tables.grid import frame_of_rows
from tests.engine.tables.sound_files import ods, ods_cell, ods_row, parts_of, xls, xlsx, zipped
from tests.fuzzing import refused_under_cap

SHEET = "xl/worksheets/sheet1.xml"


def xlsx_with(rows, **changes):
    parts = parts_of(xlsx())
    sheet = parts[SHEET].replace(b"</sheetData>", rows.encode() + b"</sheetData>")
    return zipped(parts | {SHEET: sheet} | changes)


def claiming(size, archive):
    """The unpacked size of its last part."""
    at = archive.rindex(b"PK\x01\x02") + 24
    return archive[:at] + struct.pack("<I", size) + archive[at + 4 :]


def hostile_files():
    far, damaged = "reach row", "is damaged"
    yield far, xlsx_with('<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>')
    yield far, xlsx_with('<row r="900000">' + "<c><v>1</v></c>" * 3000 + "</row>")
    yield far, ods(ods_row(ods_cell(1.0, 4000), 2**31))
    yield "unpacks to", claiming(2**31, xlsx())
    yield damaged, claiming(10, xlsx())
    yield "unpacks to", ods(ods_row(ods_cell("a" * 30_000, 100), 1000))
    yield "unpacks to", ods(ods_row(ods_cell('<text:s text:c="4000000000"/>')))
    texts = parts_of(xlsx())["xl/sharedStrings.xml"]
    uses = "".join(f'<row><c r="A{row}" t="s"><v>0</v></c></row>' for row in range(20, 4000))
    long_text = {"xl/sharedStrings.xml": texts.replace(b"town", b"a" * 10**6)}
    yield "unpacks to", xlsx_with(uses, **long_text)
    many_texts = {"xl/sharedStrings.xml": texts.replace(b'Count="', b'Count="9999999999')}
    yield damaged, xlsx_with("", **many_texts)
    parts = parts_of(ods())
    yield damaged, zipped(parts | {"content.xml": parts["content.xml"].split(b"</table:table>")[0]})
    repeated = io.BytesIO()
    pl.DataFrame({"a": ["x" * 2**18]})[[0] * 5000].write_parquet(repeated)
    yield "unpacks to", repeated.getvalue()
    yield "5,000 columns", b"1," * 10**6 + b"1\n"
    yield "5,000 columns", (b"1,2," * 60 + b"1\n") * 9 + b"1\n" * 3 * 10**6
    yield "longer than the limit", b"1," * 9 * 10**6
    yield (
        "5,000 columns",
        b"@relation a\n" + b"@attribute a real\n" * 4000 + b"@data\n" + b"{}\n" * 10**5,
    )


@pytest.mark.skipif(sys.platform != "linux", reason="the cap needs /proc")
def test_refused_under_a_cap(tmp_path):
    reasons, contents = zip(*hostile_files(), strict=True)
    paths = [tmp_path / f"{number}.csv" for number in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        path.write_bytes(content)
    told = refused_under_cap("from engine.tables import read_table", "read_table(path)", paths)
    assert [
        reason if reason in line else line for reason, line in zip(reasons, told, strict=True)
    ] == list(reasons)


@pytest.mark.parametrize("rows", [1, 64, 65, 1088, 20_000])
def test_the_slices_of_a_parquet_file_join_without_a_seam(rows):
    frame, stream = pl.DataFrame({"n": range(rows)}), io.BytesIO()
    frame.write_parquet(stream, row_group_size=700)
    assert read_table(Source("a.parquet", stream.getvalue())).frame["n"].to_list() == [*range(rows)]


def test_a_range_that_is_only_claimed_or_formatted_does_not_count():
    parts = parts_of(xlsx_with('<row r="1048576"><c r="XFD1048576" s="1"/></row>'))
    claimed = parts[SHEET].replace(b'ref="A1:D9"', b'ref="A1:XFD1048576"')
    assert claimed != parts[SHEET]
    assert read_table(Source("a.xlsx", zipped(parts | {SHEET: claimed}))).frame.shape == (8, 4)
    blank = ods_row('<table:table-cell table:number-columns-repeated="16384"/>', 10**6)
    rows = ods_row(ods_cell("x")) + ods_row(ods_cell(2.0), 9) + blank
    assert read_table(Source("a.ods", ods(rows))).frame.shape == (9, 1)


def test_an_xls_file_that_ends_its_reader_leaves_this_process_running():
    dimensions = struct.pack("<HH4xI", 0x0200, 14, 9)
    endless = xls().replace(dimensions, struct.pack("<HH4xI", 0x0200, 14, 2**32 - 1))
    at = endless.index(struct.pack("<HH4x", 0x0200, 14)) + 14
    with pytest.raises(StepglassError, match="is damaged"):
        read_table(Source("a.xls", endless[:at] + b"\xff\xff" + endless[at + 2 :]))


def test_more_than_a_thousand_columns():
    assert frame_of_rows([["1"] * 1001] * 2).shape == (2, 1001)
