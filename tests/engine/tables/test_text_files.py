"""Text files as people write them."""

from datetime import date, datetime

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.core.errors import StepglassError
from engine.core.sources import Source
from engine.tables import read_table
from engine.tables.parameters import ReadParameters
from tests.samples import seeded


def read(text, name="table.txt", **settings):
    content = text if isinstance(text, bytes) else text.encode()
    return read_table(Source(name, content), **settings)


def column(cells, **settings):
    """Read as the second of two columns."""
    lines = "".join(f"row{n}\t{cell}\n" for n, cell in enumerate(cells))
    return read("name\tx\n" + lines, **settings)


def set_aside(table):
    return [(each.first, each.last, str(each.reason)) for each in table.set_aside]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "-2", "1e3"], [1234.5, -2.0, 1000.0]),
        (["1.234,5", "2,25", "1.000"], [1234.5, 2.25, 1000.0]),
        (["1 234,5", "1\u00a0000", "−3"], [1234.5, 1000.0, -3.0]),
        (["1,234,567", "12,34,567", "1'000"], [1234567, 1234567, 1000]),
        (["$1,200.50", "($3.00)", "-$4", "5-"], [1200.5, -3.0, -4.0, -5.0]),
        (["１２．５", "€ 3", "(4 €)", "$-1"], [12.5, 3.0, -4.0, -1.0]),
        (["5%10", "1$2"], ["5%10", "1$2"]),
        (["12 %", "7,5%"], [12.0, 7.5]),
        (["1", "NA", "?", "-", "н/д", "***", ""], [1, *[None] * 6]),
        (["007", "120"], ["007", "120"]),
        (["12345678901234567890", "1"], ["12345678901234567890", "1"]),
        (["4006381333931", "4006381333948"], ["4006381333931", "4006381333948"]),
        (["None", "mild", "NA"], ["None", "mild", None]),
        (["DE", "NA", "FR"], ["DE", "NA", "FR"]),
        (["+", "-", "+"], ["+", "-", "+"]),
        (["1.2.3", "1.10.4"], ["1.2.3", "1.10.4"]),
        (["13/04/2020", "03/04/2020"], [date(2020, 4, 13), date(2020, 4, 3)]),
        (["04/13/20", "3/4/99"], [date(2020, 4, 13), date(1999, 3, 4)]),
        (["03.04.2020", "2020/4/5"], [date(2020, 4, 3), date(2020, 4, 5)]),
        (["3 Apr 2020", "April 3rd, 2020", "03-Apr-20", "3 апреля 2020"], [date(2020, 4, 3)] * 4),
        (["2020-04-03 5:30 pm", "2020-04-03T19:30:00+02:00"], [datetime(2020, 4, 3, 17, 30)] * 2),
    ],
)
def test_values(cells, values):
    table = column(cells)
    found = table.frame["x"].to_list()
    assert (found, list(map(type, found))) == (values, list(map(type, values)))
    assert not table.questions
    assert table.strays.is_empty()


@pytest.mark.parametrize(
    ("cell", "parameter", "readings"),
    [
        ("1,234", "decimal", {"point": 1234, "comma": 1.234}),
        ("03/04/2020", "date_order", {"dmy": date(2020, 4, 3), "mdy": date(2020, 3, 4)}),
    ],
)
def test_what_the_data_cannot_decide_is_asked(cell, parameter, readings):
    table = column([cell] * 2)
    (question,) = table.questions
    assert question.parameter == parameter
    assert [(each.value, each.preview) for each in question.readings] == [
        (answer, str(value)) for answer, value in readings.items()
    ]
    assert table.frame["x"][0] == next(iter(readings.values()))
    for answer, value in readings.items():
        answered = column([cell] * 2, **{parameter: answer})
        assert (answered.frame["x"][0], answered.questions) == (value, ())


def test_another_column_can_decide():
    table = read("a;b;c;d\n1.234;2,5;03/04/2020;03/25/2020\n")
    assert table.frame.row(0) == (1234, 2.5, date(2020, 3, 4), date(2020, 3, 25))
    assert not table.questions


def test_stray_words_are_problems():
    table = column(["1", "2", "about 3", "4", "inf", "6", "7", "8"])
    assert table.frame["x"].to_list() == [1, 2, None, 4, None, 6, 7, 8]
    assert table.strays.rows() == [("x", 2, 4, "about 3"), ("x", 4, 6, "inf")]
    assert "“about 3” in row 4" in str(table.problems[0])


def test_mixed_currencies_are_a_problem():
    assert "mixes “$”, “€”" in str(column(["$1", "€2"]).problems[0])


def test_own_gap_markers_and_kinds():
    assert column(["-200,0", "1,5", "ask"], gaps="-200;ask").frame["x"].to_list() == [
        None,
        1.5,
        None,
    ]
    assert column(["-200", "3"], gaps=[-200]).frame["x"].to_list() == [None, 3]
    assert column(["1.50", "NA"], text_columns="x").frame["x"].to_list() == ["1.50", "NA"]
    assert column(["007", "8"], number_columns=["x"]).frame["x"].to_list() == [7, 8]
    assert column(["NA", "b"], usual_gaps=False).frame["x"].to_list() == ["NA", "b"]


REPORT = (
    "Sales, 2020\r\n\r\nshop;kg;price\r\n;(kg);(€)\r\nNorth;1;2,50\r\n;;\r\nshop;kg;price\r\n"
    '"South; old";3; 4,00\r\nTotal;4;6,50\r\n\r\nSource: the tills\r\n'
)


def test_a_report():
    table = read(REPORT)
    assert table.frame.rows() == [("North", 1, 2.5), ("South; old", 3, 4.0)]
    assert set_aside(table) == [
        (1, 2, "above the table"),
        (4, 4, "units or a second row of names"),
        (6, 6, "blank"),
        (7, 7, "the names again"),
        (9, 9, "a total"),
        (10, 10, "blank"),
        (11, 11, "notes under the table"),
    ]
    assert table.rows.to_list() == [5, 8]
    assert table.written()["price"].to_list() == ["2,50", " 4,00"]
    assert "".join(table.grid.records()) == REPORT
    assert (table.grid.dialect.separator, table.grid.dialect.line_end) == (";", "\r\n")


def test_assumptions_are_settings_that_give_the_same_table():
    table = read(REPORT)
    assumed = {each.parameter: each.value for each in table.assumptions}
    assert assumed.keys() <= ReadParameters.model_fields.keys()
    assert (assumed["header_row"], assumed["first_row"], assumed["last_row"]) == (3, 5, 8)
    assert read(REPORT, **assumed).frame.equals(table.frame)
    assert read(REPORT, last_row=9).frame["shop"][-1] == "Total"
    assert read("a,b\nc,d\n", header_row=0).frame.rows() == [("a", "b"), ("c", "d")]


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("1,2\n3,4\n", ["Column 1", "Column 2"], [(1, 2), (3, 4)]),
        ("a,b\n", ["a", "b"], []),
        ("land,2019,2020\nUK,1,2\n", ["land", "2019", "2020"], [("UK", 1, 2)]),
        ("a  b\n 1  2.5\n10  3.5\n", ["a", "b"], [(1, 2.5), (10, 3.5)]),
        ("name\nJohn Smith\nAnn Lee\n", ["name"], [("John Smith",), ("Ann Lee",)]),
        ("x\n1,5\n\n2,25\n", ["x"], [(1.5,), (None,), (2.25,)]),
        ("# one, two, three\n# a,b\n1,2\n3,4\n", ["# a", "b"], [(1, 2), (3, 4)]),
        ("# one, two\na,b\n1,2\n3,4\n", ["a", "b"], [(1, 2), (3, 4)]),
        ("a,b,c\n" + "x,y,1\n" * 4 + "\nRows,4\n", ["a", "b", "c"], [("x", "y", 1)] * 4),
        ("sep=|\na|b\n1|2\n", ["a", "b"], [(1, 2)]),
        ("a,b\r1,2\r3,4\r", ["a", "b"], [(1, 2), (3, 4)]),
        ("Device,X\nUser,Bo\nt,v\n1,2\n2,3\n3,5\n", ["t", "v"], [(1, 2), (2, 3), (3, 5)]),
        ('"a"," b"\n"r",1,2\n"s",3,4\n', ["Column 1", "a", "b"], [("r", 1, 2), ("s", 3, 4)]),
        ("a,b\nx,1\ny,2\nz,\n", ["a", "b"], [("x", 1), ("y", 2), ("z", None)]),
        ("a,b\nx,1\ny,2\nz,4\n,7\n", ["a", "b"], [("x", 1), ("y", 2), ("z", 4)]),
        ("a\tb\nc\td\n\tclass\n1\t0\n", ["a", "b"], [(1, "0")]),
    ],
)
def test_layouts(text, names, rows):
    frame = read(text).frame
    assert (frame.columns, frame.rows()) == (names, rows)


def test_uneven_rows_lose_nothing_and_are_named():
    table = read("a,b\n1,2\n3,4,5\n6,7\n8\n9,9\n")
    assert table.frame.row(1) == (3, 4, 5)
    assert ["“Column 3”" in str(table.problems[0]), "Row 5" in str(table.problems[1])] == [True] * 2


def test_names_are_safe_with_polars():
    frame = read("*,^a$,,a,a,a (2)\n1,2,3,4,5,6\n").frame
    assert frame.columns == ["(*)", "(^a$)", "Column 3", "a", "a (3)", "a (2)"]
    assert [frame.select(pl.col(name)).item() for name in frame.columns] == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1251"])
def test_encodings(encoding):
    text = "город;жители\nМосква;13\nНижний Новгород;1\nЕкатеринбург;2\n"
    table = read(text.encode(encoding))
    assert table.frame.row(1, named=True) == {"город": "Нижний Новгород", "жители": 1}
    assert bool(table.grid.dialect.byte_order_mark) == (encoding not in ("utf-8", "cp1251"))


@pytest.mark.parametrize(
    ("content", "settings", "words"),
    [
        (b" \n", {}, "holds no table"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), {}, "is not a table"),
        (b"<html><table></table>", {}, "is not a table"),
        (b"PK\x03\x04 cut short", {}, "is damaged"),
        (b"PAR1\0 cut short", {}, "damaged Parquet"),
        (b"a,b\n1,\xe9\n", {"encoding": "utf-8"}, "Line 2"),
        (b"a,b\n1,2\n", {"encoding": "hex"}, "no encoding named"),
        (b"a,b\n1,2\n", {"separator": "::"}, "one character"),
        (b"a,b\n1,2\n", {"sheet": "one"}, "has no sheets"),
        (b"a,b\n1,2\n", {"header_row": 9}, "no row 9"),
        (b"a,b\n1,2\n", {"text_columns": "c"}, "no column named “c”"),
        (b'a,b\n1,"x\n2,y\n', {"quote": "double"}, "row 2 is not closed"),
        (b"a," * 5001, {"separator": ","}, "5,000 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(content, settings, words):
    with pytest.raises(StepglassError, match=words):
        read(content, **settings)


@seeded(25)
@given(
    st.lists(
        st.tuples(
            st.integers(-(10**9), 10**9),
            st.floats(-1e6, 1e6).map(lambda number: round(number, 2)),
            st.text('xyé,;"\n ', max_size=6).map(lambda text: f"w{text}w"),
            st.dates(date(1900, 1, 1), date(2100, 1, 1)),
        ),
        min_size=3,
        max_size=12,
    ),
    st.sampled_from([",", ";", "\t"]),
)
def test_what_polars_writes_comes_back(rows, separator):
    frame = pl.DataFrame(rows, ["n", "x", "words", "day"], orient="row")
    text = frame.write_csv(separator=separator, decimal_comma=separator == ";", float_precision=2)
    table = read(text)
    assert table.frame.rows() == rows
    assert "".join(table.grid.records()) == text


@seeded(100)
@given(st.text('ab01.,;"\t\n\r -#:', max_size=40))
def test_every_row_of_any_text_is_read_or_set_aside(text):
    try:
        table = read(text)
    except StepglassError:
        return
    aside = [row for each in table.set_aside for row in range(each.first, each.last + 1)]
    names = [each.value for each in table.assumptions if each.parameter == "header_row"]
    rows = sorted([*table.rows, *aside, *filter(None, names)])
    assert rows == list(range(1, table.grid.cells().height + 1))


@pytest.mark.parametrize(("last", "rows"), [("Total Recall,9", 3), ("Total sold,3", 2)])
def test_a_label_that_only_starts_like_a_total_must_add_up(last, rows):
    assert read(f"item,qty\nA,1\nB,2\n{last}\n").frame.height == rows


@pytest.mark.parametrize(
    ("rows", "names"),
    [
        (",2019,,2020,\nTown,Q1,Q2,Q1,Q2", "Town|2019 Q1|2019 Q2|2020 Q1|2020 Q2"),
        ("A title\nTown,In,,Out,\n,a,b,c,d", "Town|In a|In b|Out c|Out d"),
        (",In,In,Out,Out\nTown,a,b,a,b", "Town|In a|In b|Out a|Out b"),
        ("Town,In,,Out,\n,2019,2020,2019,2020", "Town|In 2019|In 2020|Out 2019|Out 2020"),
        ("Town,Age,Size,,\n,,a,b,c", "Town|Age|Size a|Size b|Size c"),
        ("Report,Monday,,,\nTown,a,b,c,d", "Town|a|b|c|d"),
        ("Sales of the whole year,,Page: 1,,\nTown,a,b,c,d", "Town|a|b|c|d"),
        ("Town,a,b,c,d\n,kg,kg,m,m", "Town|a|b|c|d"),
    ],
)
def test_two_rows_of_names(rows, names):
    table = read(rows + "\nYork,1,2,3,4\nBath,5,6,7,8\nHull,2,4,6,9\n")
    assert ("|".join(table.frame.columns), table.frame.height) == (names, 3)


def test_the_lower_row_of_names_can_be_chosen_alone():
    text = ",In,,Out,,\nTown,a,b,a,b,Note\nYork,1,2,3,4,x\nBath,5,6,7,8,y\n"
    assert read(text, header_row=1).frame.columns[-2:] == ["Out b", "Note"]
    assert read(text, header_row=2).frame.columns[:3] == ["Town", "a", "b"]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("1\t2\t3\r\n", [(1, 2, 3)]),
        ("1,5\r\n2,25\r\n", [(1.5,), (2.25,)]),
        ("Net price\r\n $1,200.00 \r\n $30.00 \r\n", [(1200,), (30,)]),
        ("Price\r\n $1,200.00 \r\n $30.00 \r\n", [(1200,), (30,)]),
        ("3 Apr 2020\n4 Apr 2020\n", [(date(2020, 4, 3),), (date(2020, 4, 4),)]),
        ("a b c\n1 2 3\n4 5 6\n", [(1, 2, 3), (4, 5, 6)]),
        ("12 %\n13 %\n", [(12,), (13,)]),
        ("Name\r\nSmith, John\r\nDoe, Jane\r\n", [("Smith, John",), ("Doe, Jane",)]),
        ("Item\nRoom 1\nRoom 2\nRoom 3\n", [("Room 1",), ("Room 2",), ("Room 3",)]),
        ("Name, first\tTown, land\nA, b\tC, d\n", [("A, b", "C, d")]),
        ("a\tb\n\u200e12\t\u200b3\n4\t5\n", [(12, 3), (4, 5)]),
        ("```\na,b,c\nx,1,2\ny,3,4\n```\n", [("x", 1, 2), ("y", 3, 4)]),
    ],
)
def test_pasted_text(text, rows):
    assert read(text, "Pasted", encoding="utf-8").frame.rows() == rows
