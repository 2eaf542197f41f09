"""Generated tables, clean and with planted errors."""

import numpy as np
import polars as pl
from hypothesis import strategies as st

from engine.outliers import METHODS

COLUMN_RULES = ["z_score", "robust_z_score", "iqr"]
ROW_METHODS = ["automatic", "kernel_density", "mahalanobis", "gaussian_mixture", "isolation_forest"]


def table(values):
    return pl.DataFrame(np.asarray(values, float), orient="row")


def normal(rows, columns, seed=0):
    return np.random.default_rng(seed).normal(size=(rows, columns))


def line_and(*points):
    rows = [(1, 1), (2, 2), (3, 3), (4, 4), (5, 5), *points]
    return pl.DataFrame(rows, schema=["x", "y"], orient="row")


def people(seed=0):
    """Row 3 is 1750 tall, and row 7 weighs 7.2."""
    random = np.random.default_rng(seed)
    height = random.normal(171, 9, 200).round()
    weight = (75 + 0.8 * (height - 171) + random.normal(0, 11, 200)).round(1)
    income = random.lognormal(10, 0.8, 200).round()
    height[3], weight[7], income[20:40] = 1750, 7.2, np.nan
    return pl.DataFrame(
        {
            "id": np.arange(1, 201),
            "height": height,
            "weight": weight,
            "income": income,
            "children": random.poisson(0.8, 200),
            "town": random.choice(["Leeds", "York", "Hull"], 200, p=[0.7, 0.25, 0.05]),
            "year": 2024,
        }
    )


def _with_gaps(random, rows):
    values = random.normal(size=(rows, 1)) + 0.3 * random.normal(size=(rows, 5))
    return np.where(random.random(values.shape) < 0.25, np.nan, values)


CLEAN = {
    "normal": lambda random, rows: random.normal(50, [1, 10, 1000], (rows, 3)),
    "log-normal": lambda random, rows: random.lognormal(0, [0.3, 1, 2], (rows, 3)),
    "left-skewed": lambda random, rows: 100 - random.exponential(5, (rows, 3)),
    "counts": lambda random, rows: random.poisson([0.1, 0.5, 3, 20], (rows, 4)),
    "binary": lambda random, rows: random.random((rows, 4)) < [0.5, 0.1, 0.01, 0.8],
    "zero-inflated": lambda random, rows: (
        random.lognormal(3, 1, (rows, 3)) * (random.random((rows, 3)) < [0.5, 0.2, 0.05])
    ),
    "many columns": lambda random, rows: random.normal(size=(rows, 60)),
    "duplicates": lambda random, rows: np.repeat(random.normal(size=(rows // 4, 3)), 4, axis=0),
    "gaps": _with_gaps,
}

CELLS = st.sampled_from([0, 0, 1, 2, -1, 0.1, 7.5, 1e-300, 1e15, 1e308, np.nan, np.inf, -np.inf])
TABLES = st.integers(1, 4).flatmap(
    lambda width: st.lists(st.tuples(*[CELLS] * width), min_size=1, max_size=30)
)
VARIANTS = [(method, {}) for method in METHODS] + [
    ("mahalanobis", {"robust": True}),
    ("kernel_density", {"projection": "pca"}),
]
