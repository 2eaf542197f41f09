"""How finely a column's numbers are written."""

import numpy as np
import polars as pl

MOST_DECIMALS = 6
_VALUES_TO_JUDGE = 5000


def decimals_of(column: pl.Series) -> int | None:
    """None if they have more than `MOST_DECIMALS`, as computed numbers do, or are no numbers."""
    if not column.dtype.is_numeric():
        return None
    values = column.gather_every(1 + column.count() // _VALUES_TO_JUDGE).cast(pl.Float64).to_numpy()
    values = values[np.abs(values) < 1e15]
    slack = 1e-6 if column.dtype == pl.Float32 else 1e-14
    for decimals in range(MOST_DECIMALS + 1):
        if np.allclose(values.round(decimals), values, rtol=slack, atol=0):
            return decimals
    return None
