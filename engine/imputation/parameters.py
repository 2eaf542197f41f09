"""The settings of each way to fill gaps."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import Field

from engine.core.messages import msg
from engine.core.parameters import Ask, Parameters, Seed

Rule = Literal["mean", "median", "mode", "min_minus_one", "max_plus_one", "constant", "random"]
Constant = str | int | float | bool

Scale = Annotated[
    bool,
    Ask(
        msg("Scale the columns"),
        msg(
            "Measure distances in standard deviations, so that a column of large numbers does "
            "not decide alone who the neighbours are."
        ),
    ),
]
Neighbours = Annotated[
    int,
    Field(ge=1, le=200),
    Ask(msg("Neighbours"), msg("How many similar rows a value comes from (k)."), slider=(1, 30)),
]
SampleSize = Annotated[
    int | None,
    Field(ge=10, le=100_000_000),
    Ask(
        msg("Rows to learn from"),
        msg("A longer table is sampled. Auto takes as many as the method can afford."),
        when_none=msg("Auto"),
        advanced=True,
    ),
]

MICE_MODELS = {
    "linear": msg("Linear model"),
    "pmm": msg("Predictive mean matching"),
    "neighbours": msg("Neighbours"),
    "forest": msg("Random forest"),
    "boosting": msg("Boosting"),
}


class FillParameters(Parameters):
    """What every method has."""

    columns: tuple[str, ...] | None = None  # to fill and to learn from; None: all that suit a model
    fit_column: Annotated[
        bool,
        Ask(
            msg("Values fit their column"),
            msg(
                "Keep filled numbers within the range of the known ones, and whole where those "
                "are whole. Leaves min−1, max+1 and constants alone."
            ),
            advanced=True,
        ),
    ] = True
    seed: Seed = 0


class ConstantParameters(FillParameters):
    value: Annotated[
        Constant | None,
        Ask(
            msg("Constant"),
            msg("What goes into every gap."),
            when_none=msg("0 for numbers, “missing” for text"),
        ),
    ] = None


class ByColumnParameters(FillParameters):
    rules: Mapping[str, Rule] = {}  # a column without one keeps its gaps
    values: Mapping[str, Constant] = {}  # for the columns whose rule is "constant"


class KnnParameters(FillParameters):
    k: Neighbours = 5
    search: Annotated[
        Literal["cell", "row"],
        Ask(
            msg("Find neighbours"),
            msg(
                "Anew for each cell, among the rows that have it; or once a row, in which case "
                "some neighbours may lack the cell too."
            ),
            choices={"cell": msg("For each cell"), "row": msg("Once a row")},
        ),
    ] = "cell"
    weights: Annotated[
        Literal["uniform", "distance"],
        Ask(
            msg("Neighbours count"),
            msg("All the same, or each by one over its distance."),
            choices={"uniform": msg("Equally"), "distance": msg("More when nearer")},
        ),
    ] = "uniform"
    scale: Scale = True
    sample: SampleSize = None


class MiceParameters(FillParameters):
    hides_unused = True

    model: Annotated[
        Literal["linear", "pmm", "neighbours", "forest", "boosting"],
        Ask(msg("Model"), msg("What predicts each column from the others."), choices=MICE_MODELS),
    ] = "linear"
    rounds: Annotated[
        int,
        Field(ge=1, le=200),
        Ask(msg("Rounds"), msg("How often each column is predicted anew."), slider=(1, 30)),
    ] = 10
    draw: Annotated[
        bool,
        Ask(
            msg("Draw at random"),
            msg(
                "Draw a plausible value instead of the likeliest. Each cell is further off, but "
                "the column keeps its spread. Predictive mean matching always draws."
            ),
        ),
    ] = False
    k: Neighbours = 5
    scale: Scale = True
    trees: Annotated[
        int,
        Field(ge=1, le=1000),
        Ask(msg("Trees"), msg("How many trees a forest or boosting grows."), advanced=True),
    ] = 30
    sample: SampleSize = None

    @property
    def draws(self) -> bool:
        return self.draw or self.model == "pmm"

    def unused(self) -> frozenset[str]:
        used = {
            "linear": {"draw"},
            "pmm": {"k", "sample"},
            "neighbours": {"draw", "k", "scale", "sample"},
        }.get(self.model, {"draw", "trees", "sample"})
        return frozenset({"draw", "k", "scale", "trees", "sample"} - used)
