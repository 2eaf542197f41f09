"""Gets the kernels compiled that only long columns and flags for cells need."""

import numpy as np
import polars as pl

from engine.outliers.finding import find_outliers
from engine.outliers.yardsticks import WORTH_SELECTING


def prepare_all() -> None:
    frame = pl.DataFrame({"x": np.linspace(2, 3, WORTH_SELECTING)})
    find_outliers(frame, "robust_z_score").model.cell_scores(slice(0, 2))
