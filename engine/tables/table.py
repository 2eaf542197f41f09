"""A table as it was understood, with the way back to the cells as they were written."""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from engine.core.messages import Message
from engine.tables.findings import Assumption, Question, SetAside
from engine.tables.grid import Grid
from engine.tables.parameters import ReadParameters
from engine.tables.spelling import Spelling


@dataclass(frozen=True, eq=False)
class Table:
    frame: pl.DataFrame
    parameters: ReadParameters  # as given
    assumptions: tuple[Assumption, ...]
    questions: tuple[Question, ...]
    set_aside: tuple[SetAside, ...]
    problems: tuple[Message, ...]
    strays: pl.DataFrame  # column, index in `frame`, row in the file, text; gaps in `frame`
    grid: Grid  # the whole file or sheet, titles and notes included
    rows: pl.Series  # for each row of `frame`, its row in `grid`, from 1
    places: tuple[int, ...]  # for each column of `frame`, its column in `grid`, from 0
    spellings: Mapping[str, Spelling]
    name_rows: tuple[int, ...]  # the rows of `grid` that name the columns

    @property
    def sheets(self) -> tuple[str, ...]:
        return self.grid.sheets

    @property
    def last_row_of_file(self) -> int:
        aside = (each.last for each in self.set_aside)
        return max((0, *self.rows.tail(1), *self.name_rows, *aside))

    @property
    def other_problems(self) -> list[Message]:
        """Those that are not about `strays`, for a front end that lists these itself."""
        return [each for each in self.problems if "examples" not in each.values]

    def written(self) -> pl.DataFrame:
        """Like `frame`, but each cell as the file has it. Parses the file again."""
        return self.body_of(self.grid.cells())

    def body_of(self, cells: pl.DataFrame) -> pl.DataFrame:
        """Those of the grid's cells that `frame` was read from."""
        return pl.DataFrame(
            [
                cells.to_series(place).gather(self.rows - 1).alias(name)
                for name, place in zip(self.frame.columns, self.places, strict=True)
            ]
        )
