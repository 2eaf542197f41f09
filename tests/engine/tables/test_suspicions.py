import numpy as np
import polars as pl
import pytest

from engine.core.sources import Source
from engine.tables import read_table
from engine.tables.suspicions import suspected_gap_codes


@pytest.mark.parametrize(
    ("centre", "extra", "codes"),
    [
        (50, [-200, -200], ["-200"]),
        (50, [-1, -1, 999, 999], ["-1", "999"]),
        (0, [-999.0] * 3, ["-999"]),
        (50, [-999], []),  # once is an outlier
        (50, [250, 250], []),
        (80, [99, 99], []),
        (0, [-1, -1], []),
    ],
)
def test_codes_for_gaps(centre, extra, codes):
    values = np.append(np.random.default_rng(0).normal(centre, 6, 100).round(1), extra)
    table = read_table(Source("t.csv", pl.DataFrame({"a": values}).write_csv().encode()))
    assert list(suspected_gap_codes(table)) == codes
