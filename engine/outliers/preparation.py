"""Gets the kernels compiled that only flags for cells, and rows picked from a table, need."""

import numpy as np
import polars as pl

from engine.outliers.finding import find_outliers


def prepare_all() -> None:
    values = np.linspace(2, 3, 40).reshape(20, 2)
    frame = pl.DataFrame(values, orient="row")
    find_outliers(frame, "robust_z_score").model.cell_scores(slice(0, 2))
    model = find_outliers(frame).model
    for rows in (values, np.asfortranarray(values)[:10]):  # each layout has its own machine code
        model.score(rows)
