"""Text comes back as it came, apart from the changes."""

import codecs
import csv
import io
import random
from datetime import date, datetime

import polars as pl
import pytest

from engine.core.errors import Cancelled, StepglassError
from engine.core.progress import Progress
from engine.tables import delimited, read_table
from engine.tables.edited import Change
from engine.tables.writing import FORMATS, text_suffix, write_table
from tests.engine.tables.editing import edit, read, told
from tests.samples import DATA

MESSY = DATA / "tables" / "messy"
TEXT_FILES = [p for p in sorted(MESSY.rglob("*")) if p.suffix.lower() in (".csv", ".tab")]


@pytest.fixture
def export(tmp_path):
    def write(edited, name="out.csv"):
        notes = write_table(edited, tmp_path / name)
        return (tmp_path / name).read_bytes(), told(notes)

    return write


@pytest.mark.realdata
@pytest.mark.parametrize("path", TEXT_FILES, ids=lambda path: path.name)
def test_real_files_come_back(path, export):
    table = read_table(path)
    assert export(edit(table))[0] == path.read_bytes()
    # A changed cell takes the value of the one below it.
    frame = table.frame
    row = (frame.height - 1) // 2
    edited = edit(table, {(c.name, row): c[min(row + 1, len(c) - 1)] for c in frame})
    back = read(export(edited)[0], encoding=table.grid.dialect.encoding)
    assert back.frame.cast(frame.schema).equals(edited.frame)


@pytest.mark.parametrize("seed", range(12))
def test_only_the_changes_differ_in_any_dialect(seed, export, monkeypatch):
    monkeypatch.setattr(delimited, "END_BYTES", 2**9)
    monkeypatch.setattr(delimited, "PIECE_BYTES", 2**9)
    monkeypatch.setattr(delimited, "ROWS_TO_JUDGE", 20)
    pick = random.Random(seed).choice
    words = ["ash", "élan", "oak tree", *pick([[], ['5" nail', "a,b;c", "two\nlines", "t\tab"]])]
    separator, mark = pick([",.", ";,", "\t.", "|,", ",,"])
    encoding = pick(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    style = {"delimiter": separator, "lineterminator": pick(["\n", "\r\n"])}
    style["quoting"] = pick([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    cut = pick([0, len(style["lineterminator"])])

    def file(rows):
        text = io.StringIO()
        spelled = [[n, f"{x:.2f}".replace(".", mark), word] for n, x, word in rows]
        csv.writer(text, **style).writerows([["A title"], [], ["n", "x", "word"], *spelled])
        return text.getvalue()[: -cut or None].encode(encoding)

    rows = [[n, pick(range(-999, 999)) / 4, pick(words)] for n in range(120)]
    settings = {"encoding": encoding, "separator": separator}
    table = read(file(rows), **settings)
    assert export(edit(table)) == (file(rows), "")
    cells, dropped = {}, [pick(range(120)) for _ in range(4)]
    for _ in range(10):
        at, to = pick(range(120)), pick(range(120))
        cells["x", at] = rows[at][1] = pick(range(-999, 999)) / 4
        cells["word", to] = rows[to][2] = pick(words)
    rows = [row for at, row in enumerate(rows) if at not in dropped]
    content, _ = export(edit(table, cells, dropped))
    assert content == file(rows)
    assert read(content, **settings).frame.rows() == list(map(tuple, rows))


@pytest.mark.parametrize(
    ("cells", "value", "spelled"),
    [
        (["1.234,50", "2,25"], 1234567.5, "1.234.567,50"),
        (["$1,200.50", "($3.00)"], -4000.0, "($4,000.00)"),
        (["12,5 %", "7,0 %"], 3.14159265, "3,14159265 %"),
        (["1 234 руб.", "12 руб."], 123456, "123 456 руб."),
        (["1.5", "2.5"], 1.5e-9, "0.0000000015"),
        (["1", "2"], 1.234, "1.2340"),
        (["1", "2"], 3.0, "3"),
        (["$1", "€2"], 3, "3"),
        (["1.5", "n/a"], None, "n/a"),
        (["13/04/2020", "03/04/2020"], date(2021, 1, 2), "02/01/2021"),
        (["4/13/20", "3/4/99"], date(2021, 1, 2), "1/2/21"),
        (["13.04.20", "03.04.20"], date(1950, 1, 2), "02.01.1950"),
        (["3 März 2020", "5 Mai 2020"], date(2021, 3, 2), "2 März 2021"),
        (["April 3rd, 2020", "May 1st, 2020"], date(2021, 6, 2), "June 2, 2021"),
        (["4/13/2020 5:30 PM"] * 2, datetime(2021, 1, 2, 0, 5, 7), "1/2/2021 12:05:07 AM"),
        (["2020-04-03T19:30:00+02:00"] * 2, datetime(2021, 1, 2), "2021-01-02T00:00:00+00:00"),
    ],
)
def test_a_changed_cell_is_spelled_like_its_column(cells, value, spelled, export):
    start = "name\tx\n" + "".join(f"row\t{cell}\n" for cell in cells)
    content, _ = export(edit(read(start + "last\t\n"), {("x", 2): value}))
    assert content.decode() == f"{start}last\t{spelled}\n"
    assert read(content).frame["x"][2] == value


def test_fills_are_rounded_but_keep_their_meaning(export):
    table = read("x;on\n10,5;0\n50,5;1\n90,5;1\n;\t\n;1\n", last_row=6)
    cells = {("x", 3): 3.14159265, ("on", 0): 2 / 3, ("x", 0): 0.125}
    content, notes = export(edit(table, cells, kind=Change.FILLED))
    assert content == b"x;on\n0,125;0,667\n50,5;1\n90,5;1\n;\t\n3,1;1\n"
    assert "2 filled or clipped numbers are rounded" in notes


@pytest.mark.parametrize(
    ("before", "after", "settings"),
    [
        ('a,b,c\n"x" y,1,"q"\n5" z,2,r\n', 'a,b,c\n"x" y,7,"q"\n5" z,2,r\n', {}),
        ("a,b,c\nx\ny,2,r\nz,3,s\n", "a,b,c\nx,7\ny,2,r\nz,3,s\n", {}),
        ('a, b, c\n"x", 1, "p, q"\n"y", 2, "r"\n', 'a, b, c\n"x", 7, "p, q"\n"y", 2, "r"\n', {}),
        ("a    b  c\n  x  1  5\n  y  2  6\n", "a    b  c\n  x  7  5\n  y  2  6\n", {}),
        ("a,b\rx,1\ry,2\r\x1a", "a,b\rx,7\ry,2\r\x1a", {"encoding": "utf-8"}),
        ("a,b\r\nx,1\ny,oops\rz,3\r\nw,4", "a,b\r\nx,7\ny,oops\rz,3\r\nw,4", {}),
        ('a,b\n"x\\",y",1\n"\\"z",2\n', 'a,b\n"x\\",y",7\n"\\"z",2\n', {}),
        ("a,b\n'x,y',1\n=z,2\n", "a,b\n'x,y',7\n'''=z',2\n", {"quote": "single"}),
        ('b,a\n "1",x\n2, =y\n3,z\n4,z\n', "b,a\n 7,x\n2, '=y\n3,z\n4,z\n", {}),
        ("b\n1\n\n3\n", "b\n7\n\n3\n", {}),
    ],
)
def test_odd_rows_keep_their_characters(before, after, settings, export):
    assert export(edit(read(before, **settings), {("b", 0): 7}))[0].decode() == after


def test_text_never_becomes_a_formula(export):
    text = '=title\nname,@x\n"-1,+cmd",-5\n+49 170,-\n-,-$3\nok,-1e3\n=gone,1\n'
    content, notes = export(edit(read(text), {("name", 3): "=1+1"}, dropped=[4]))
    assert content == b"'=title\nname,'@x\n\"'-1,+cmd\",-5\n+49 170,-\n-,-$3\n'=1+1,-1e3\n"
    assert notes.startswith("4 cells of text")


def test_encodings(export):
    big_endian = codecs.BOM_UTF16_BE + "a,b\né,1\n".encode("utf-16-be")
    assert export(edit(read(big_endian)))[0] == big_endian
    table = read("a,b\né,1\nx,2\n".encode("cp1252"), encoding="cp1252")
    content, notes = export(edit(table, {("a", 1): "ж"}))
    assert content == "a,b\né,1\nж,2\n".encode("utf-8-sig")
    assert "has no “ж”" in notes


def test_a_kept_total_is_said_to_be_out_of_date(export):
    table = read("a,b\nx,1\ny,2\nz,3\nTotal,6\n")
    assert export(edit(table))[1] == ""
    content, notes = export(edit(table, dropped=[0]))
    assert content == b"a,b\ny,2\nz,3\nTotal,6\n"
    assert "totals from row 5" in notes


def test_plain_csv_from_parquet(export):
    stream = io.BytesIO()
    pl.DataFrame({"=x": [-0.1 - 0.2, 1, 2], "t": ["@é", " b", "c"]}).write_parquet(stream)
    edited = edit(read(stream.getvalue()), dropped=[2])
    content, notes = export(edited)
    assert content == "'=x,t\r\n-0.30000000000000004,'@é\r\n1.0, b\r\n".encode("utf-8-sig")
    assert notes.startswith("2 cells")
    assert b"'=x\tt" in export(edited, "out.tsv")[0]


def test_suffixes_and_refusals(export):
    assert [text_suffix(read(f"a{s}b\n1{s}2\n")) for s in ";\t|"] == [".csv", ".tsv", ".txt"]
    table = read("a,b\nx,1\n", quote="none")
    with pytest.raises(StepglassError, match="End the name in one of"):
        export(edit(table), "out.xls")
    with pytest.raises(StepglassError, match="has no quotes"):
        export(edit(table, {("a", 0): "x,y"}))


@pytest.mark.parametrize("suffix", FORMATS)
def test_cancel_leaves_the_old_file(suffix, tmp_path):
    class CancelledOnceBegun(Progress):
        def advance(self, done, total):
            self.cancel()
            super().advance(done, total)

    path = tmp_path / f"out{suffix}"
    path.write_text("old")
    with pytest.raises(Cancelled):
        write_table(edit(read("a,b\n1,2\n")), path, CancelledOnceBegun())
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]
