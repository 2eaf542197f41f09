from datetime import date

import numpy as np
import polars as pl
import pytest

from engine.core.errors import StepglassError
from engine.tables.matrix import to_matrix, to_matrix_like
from engine.tables.roles import Role, role_of

SHUFFLED = [507, 112, 930, 341, 268, 775, 619, 483, 854, 196, 42, 1000]


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("PassengerId", SHUFFLED, Role.IDENTIFIER),
        ("Order no.", SHUFFLED, Role.IDENTIFIER),
        ("phone", SHUFFLED, Role.IDENTIFIER),
        ("has_phone", [0, 1, 1] * 4, Role.NUMBER),
        ("paid", SHUFFLED, Role.NUMBER),
        ("x", range(1, 13), Role.IDENTIFIER),
        ("x", range(1, 6), Role.NUMBER),
        ("year", range(1990, 2002), Role.NUMBER),
        ("Price index", [each / 7 for each in SHUFFLED], Role.NUMBER),
        ("name", [f"n{each}" for each in SHUFFLED], Role.IDENTIFIER),
        ("sex", ["f", "m", None] * 4, Role.CATEGORY),
        ("smokes", [True, False] * 6, Role.CATEGORY),
        ("born", [date(2000, 1, 1)], Role.DATE),
        ("nothing", [float("nan"), None], Role.EMPTY),
    ],
)
def test_roles(name, values, role):
    assert role_of(pl.Series(name, values)) is role


def test_categories_become_codes_that_another_table_shares():
    matrix = to_matrix(
        pl.DataFrame({"id": [7, 8, 9], "kg": [1.5, None, 2], "pet": ["dog", None, "cat"]})
    )
    assert matrix.names == ("kg", "pet")
    np.testing.assert_equal(matrix.values, [[1.5, 1], [np.nan, np.nan], [2, 0]])
    other = to_matrix_like(pl.DataFrame({"pet": ["dog", "ant"], "kg": [3, 4]}), matrix)
    assert other.values.tolist() == [[3, 1], [4, 2]]
    with pytest.raises(StepglassError, match="no column named “kg”"):
        to_matrix_like(pl.DataFrame({"pet": ["dog"]}), matrix)


def test_a_chosen_column_of_lists_is_refused():
    with pytest.raises(StepglassError, match="neither numbers nor text"):
        to_matrix(pl.DataFrame({"tags": [[1], [2, 3]]}), ["tags"])


def test_dates_are_counted_in_the_units_of_the_first_table():
    days = pl.DataFrame({"day": [date(2020, 1, 1), date(2021, 5, 6)]})
    matrix = to_matrix(days, ["day"])
    assert to_matrix_like(days.cast(pl.Datetime), matrix).values.tolist() == matrix.values.tolist()
