"""Multiple imputation: several plausible fills, how far they differ, and pooled estimates."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any

import numpy as np
import polars as pl
from pydantic import Field

from engine.core.errors import StepglassError
from engine.core.messages import Message, msg
from engine.core.parameters import Ask
from engine.core.progress import Progress
from engine.imputation.cells import Cells, column_named, with_all_cells
from engine.imputation.filling import Unfilled
from engine.imputation.imputation import impute
from engine.imputation.parameters import MiceParameters
from engine.imputation.pooling import Pooled, pool

_SPREAD_SCHEMA = {
    "column": pl.String,
    "row": pl.Int64,
    "mean": pl.Float64,
    "deviation": pl.Float64,
    "label": pl.String,
    "agreement": pl.Float64,
}


class MultipleParameters(MiceParameters):
    copies: Annotated[
        int,
        Field(ge=2, le=1000),
        Ask(msg("Fills"), msg("How many differently seeded fills to make."), slider=(2, 50)),
    ] = 20
    draw: bool = True

    def each_fill(self) -> Iterator[MiceParameters]:
        if not self.draws:
            raise StepglassError(msg("Several fills differ only if they draw at random."))
        shared = {name: getattr(self, name) for name in MiceParameters.model_fields}
        for seed in np.random.default_rng(self.seed).choice(2**31, self.copies, replace=False):
            yield MiceParameters.checked({**shared, "seed": int(seed)})


@dataclass(frozen=True, eq=False)
class MultipleImputation:
    """Keeps only the filled cells of each copy."""

    source: pl.DataFrame
    parameters: MultipleParameters
    unfilled: tuple[Unfilled, ...]
    notes: tuple[Message, ...]
    _copies: Sequence[dict[str, Cells]]

    def __len__(self) -> int:
        return len(self._copies)

    def filled(self, copy: int) -> dict[str, Cells]:
        return self._copies[copy]

    def frame(self, copy: int) -> pl.DataFrame:
        return with_all_cells(self.source, self._copies[copy])

    def stacked(self) -> pl.DataFrame:
        """Every copy, one below the other."""
        return pl.concat(map(self.frame, range(len(self))), how="vertical_relaxed")

    @cached_property
    def spread(self) -> pl.DataFrame:
        """One line a filled cell: the mean and standard deviation of its numbers, or its
        commonest label and the share of the fills that agree on it."""
        parts = [self._spread_of(name) for name in self._copies[0]]
        return pl.concat([pl.DataFrame(schema=_SPREAD_SCHEMA), *parts], how="diagonal_relaxed")

    def _spread_of(self, name: str) -> pl.DataFrame:
        cells = pl.concat(
            (
                pl.DataFrame({"row": each[name].rows, "value": each[name].values})
                for each in self._copies
            ),
            how="vertical_relaxed",
        )
        if cells["value"].dtype.is_numeric():
            value = pl.col("value").cast(pl.Float64)
            figures = [value.mean().alias("mean"), value.std().alias("deviation")]
        else:
            value = pl.col("value").cast(pl.String)
            label = value.mode().min()
            figures = [label.alias("label"), (value == label).mean().alias("agreement")]
        return cells.group_by("row").agg(figures).sort("row").with_columns(column=pl.lit(name))

    def pool(
        self, estimate: Callable[[pl.DataFrame], tuple[float, float]], freedom: float = np.inf
    ) -> Pooled:
        """`estimate` gives a figure and its squared standard error from one full table.
        `freedom` is the degrees of freedom that it would have without gaps."""
        figures = np.array([estimate(self.frame(copy)) for copy in range(len(self))])
        return pool(figures[:, 0], figures[:, 1], freedom)

    def pooled_mean(self, name: str) -> Pooled:
        def mean(frame: pl.DataFrame) -> tuple[float, float]:
            column = column_named(frame, name)
            values = (
                column.cast(pl.Float64).to_numpy() if column.dtype.is_numeric() else np.empty(0)
            )
            if len(values) < 2 or not np.isfinite(values).all():
                raise StepglassError(
                    msg("A pooled mean needs a number in every row of “{name}”.", name=name)
                )
            return values.mean(), values.var(ddof=1) / len(values)

        return self.pool(mean, self.source.height - 1)


def impute_many(
    frame: pl.DataFrame, *, progress: Progress | None = None, **settings: Any
) -> MultipleImputation:
    """MICE with random draws, many times. `settings` are fields of `MultipleParameters`."""
    parameters, progress = MultipleParameters.checked(settings), progress or Progress()
    progress.begin(msg("Filling the table several times"))
    copies: list[dict[str, Cells]] = []
    for each in parameters.each_fill():
        progress.advance(len(copies), parameters.copies)
        one = impute(frame, "mice", progress=progress.silent(), **dict(each))
        copies.append({name: one.cells(name) for name in one.filled})
    return MultipleImputation(frame, parameters, one.unfilled, one.notes, tuple(copies))
