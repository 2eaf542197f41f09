"""Gets the kernels for tables compiled."""

import polars as pl

from engine.core.sources import Source, sample_source
from engine.imputation import impute
from engine.outliers.comparison import compare_methods
from engine.tables import read_table


def prepare_all() -> None:
    """For setting up, so that the first launch has nothing to compile."""
    read_table(Source("amounts.csv", b"n,price\n" + b"1,$2.50\n" * 20_000))
    frame = read_table(sample_source("penguins.csv")).frame
    for table in (frame.head(100), pl.concat([frame] * 8)):  # small tables take other paths
        compare_methods(table)
        impute(table, "knn")
        impute(table, "knn", search="row")
        for model in ("linear", "neighbours"):
            impute(table, "mice", model=model, rounds=1)
