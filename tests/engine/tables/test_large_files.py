"""The fast path must stay right when a file's start is not like its middle."""

import polars as pl
import pytest

from engine.core.errors import Cancelled, StepglassError
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.tables import delimited, read_table, stored
from engine.tables.numbers import read_numbers
from engine.tables.parameters import ReadParameters
from engine.tables.plain import numbers_if_all, plain_kind
from tests.fuzzing import damaged, rounds

ROWS, LATE = 1500, 900


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(delimited, "END_BYTES", 2**10)
    monkeypatch.setattr(delimited, "PIECE_BYTES", 2**12)


def read(late_line, line="{n},{n}.50,w{n}", ending="", **settings):
    lines = [line.format(n=n) for n in range(ROWS)]
    lines[LATE] = late_line
    names = "n;x;word" if ";" in line else "n,x,word"
    text = "\n".join([names, *lines]) + "\n" + ending
    return read_table(Source("large.csv", text.encode()), **settings)


@pytest.mark.parametrize(
    ("line", "row", "next_row"),
    [
        ("1.5,2,w", (1.5, 2.0, "w"), (901.0, 901.5, "w901")),
        ("007,2,w", ("007", 2.0, "w"), ("901", 901.5, "w901")),
        ("1234567890123456789,2,w", ("1234567890123456789", 2.0, "w"), ("901", 901.5, "w901")),
        ('NA,"$1,000.25",w', (None, 1000.25, "w"), (901, 901.5, "w901")),
        ('1,nan,"two\nlines, é"', (1, None, "two\nlines, é"), (901, 901.5, "w901")),
        ('1,2,5" nail', (1, 2.0, '5" nail'), (901, 901.5, "w901")),
        ("1,2,w,more", (1, 2.0, "w", "more"), (901, 901.5, "w901", None)),
    ],
)
def test_a_late_surprise(line, row, next_row):
    table = read(line)
    assert table.frame.height == ROWS
    assert table.frame.slice(LATE, 2).rows() == [row, next_row]
    assert list(map(type, table.frame.row(LATE + 1))) == list(map(type, next_row))
    assert table.strays.is_empty()


def test_late_strays_keep_their_place():
    table = read("oops,inf,w")
    assert table.strays.rows() == [("n", LATE, LATE + 2, "oops"), ("x", LATE, LATE + 2, "inf")]
    assert table.frame["n"].sum() == sum(range(ROWS)) - LATE
    assert table.written().row(LATE + 1) == ("901", "901.50", "w901")


def test_decimal_commas_with_late_thousands():
    frame = read("1;1.234;w", line="{n};{n},50;w").frame
    assert frame["x"][LATE - 1 : LATE + 2].to_list() == [899.5, 1234.0, 901.5]
    assert frame["x"][500] == 500.5


def test_blank_rows_totals_and_own_gaps():
    table = read("", ending="Total,5,\n\nSource: a test\n", gaps=700)
    assert [each.first for each in table.set_aside] == [LATE + 2, ROWS + 2, ROWS + 3, ROWS + 4]
    assert table.frame.height == ROWS - 1
    assert table.frame.row(700) == (None, 700.5, "w700")
    assert table.rows[LATE] == LATE + 3


def test_a_column_kept_as_text_is_not_respelled():
    assert read("1,2,w", text_columns="x").frame["x"][700] == "700.50"


def test_a_file_left_on_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(stored, "SMALLEST_BYTES", 1)
    path = tmp_path / "large.csv"
    text = "n,words\n" + "".join(f'{n},"line {n},\nand more"\n' for n in range(ROWS))
    path.write_bytes(text.encode())
    table = read_table(path)
    assert table.frame.rows() == [(n, f"line {n},\nand more") for n in range(ROWS)]
    assert "".join(table.grid.records()) == text
    path.write_bytes(text.encode() + "7,Zürich é à\n".encode())
    with pytest.raises(StepglassError, match="has changed since it was opened"):
        table.written()
    assert read_table(path).frame.row(-1) == (7, "Zürich é à")


def test_cancel():
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        read("1,2,w", progress=progress)


@pytest.mark.parametrize(
    ("usual", "value"),
    [("$1,{n}.50", 1899.5), ("({n},5 €)", -899.5), ("1.{n}", 1899), ("1 {n} руб.", 1899)],
)
@pytest.mark.parametrize(("late", "late_value"), [("7", 7), ("oops", None), ("1.2.3", None)])
def test_units_and_thousands_throughout(usual, value, late, late_value):
    lines = [f"{n % 9};{usual.format(n=100 + n % 900)};0,5" for n in range(ROWS)]
    lines[LATE] = f"1;{late};0,5"
    table = read_table(Source("large.csv", "\n".join(["n;x;y", *lines]).encode()))
    found = table.frame["x"]
    assert (found[799], type(found[799]), found[LATE]) == (value, type(value), late_value)
    assert table.strays.height == (late_value is None)


def test_a_decimal_mark_that_only_the_end_gives_away():
    table = read("1,1.234.567,w", line="{n},1.234,w")
    assert table.frame["x"][LATE - 300 : LATE + 1 : 300].to_list() == [1234, 1234567]


@pytest.mark.parametrize("usual", ["$1,234.50", "(1.234,5 €)", "1\u00a0234 руб.", "-12.5%"])
def test_the_quick_reader_of_amounts_agrees_with_the_full_rules(usual):
    plain = plain_kind(pl.Series([usual]), ReadParameters(), ";")
    texts = [each.decode(errors="ignore") for each in damaged(usual.encode(), rounds(60))]
    for text in filter(None, [usual, *texts]):
        quick = numbers_if_all(pl.Series([text]), plain)
        assert text != usual or quick.dtype.is_numeric()
        if quick.dtype.is_numeric():
            full = read_numbers(pl.Series([text.strip()]), stored_with_point=False)
            assert quick[0] == full.preferring(plain.decimal or "point")[0], text
