"""What a person types into a cell."""

from datetime import date, datetime

import pytest

from engine.core.errors import StepglassError
from engine.tables.typed import read_cell
from tests.engine.tables.editing import read

TABLE = read(
    "price;n;day;at;code;land\n"
    "1.200,50 €;1;04/13/2020;2020-04-03 10:00;007;DE\n"
    "3,00 €;2;04/14/2020;2020-04-03 11:00;008;NA\n"
    "4,00 €;3;04/15/2020;2020-04-03 12:00;009;FR\n",
    gaps=-200,
)


@pytest.mark.parametrize(
    ("column", "text", "value"),
    [
        ("price", "1.234,5 €", 1234.5),
        ("price", "1234.5", 1234.5),
        ("price", "1.234", 1234.0),
        ("price", " n/a ", None),
        ("price", "-200,0", None),
        ("n", "9007199254740993", 9007199254740993),
        ("n", "1,234", 1.234),
        ("n", "(5)", -5),
        ("day", "03/04/2020", date(2020, 3, 4)),
        ("day", "2020-04-03", date(2020, 4, 3)),
        ("at", "2020-04-03", datetime(2020, 4, 3)),
        ("code", "010", "010"),
        ("code", "NA", None),
        ("land", "NA", "NA"),
        ("land", "", None),
    ],
)
def test_typed_text(column, text, value):
    found = read_cell(TABLE, column, text)
    assert (found, type(found)) == (value, type(value))


@pytest.mark.parametrize(
    ("column", "text", "hint"),
    [("price", "cheap", "1.200,50 €"), ("n", "inf", "number"), ("day", "13/04/2020", "04/13/2020")],
)
def test_a_misfit_is_shown_an_example(column, text, hint):
    with pytest.raises(StepglassError, match=hint):
        read_cell(TABLE, column, text)
