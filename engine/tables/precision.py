"""How finely a column's numbers are written."""

import numpy as np
import polars as pl

_VALUES_TO_JUDGE = 5000


def decimals_of(column: pl.Series, most: int = 6) -> int | None:
    """None if they have more than `most`, as computed numbers do, or are no numbers."""
    if not column.dtype.is_numeric():
        return None
    values = column.gather_every(1 + column.count() // _VALUES_TO_JUDGE).cast(pl.Float64).to_numpy()
    values = values[np.abs(values) < 1e15]
    for decimals in range(most + 1):
        rounded = values.round(decimals)
        if (
            np.isclose(rounded, values, rtol=1e-14, atol=0) | (rounded.astype(np.float32) == values)
        ).all():
            return decimals
    return None
