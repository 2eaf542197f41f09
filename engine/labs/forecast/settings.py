"""The settings of the Forecast lab."""

from typing import Annotated, Literal

from pydantic import Field

from engine.core.messages import msg
from engine.core.parameters import Ask, Parameters, Seed

STRATEGY_NAMES = {
    "direct": msg("A model a step"),
    "chain": msg("Chain"),
    "many_outputs": msg("Many outputs"),
    "recursive": msg("Fed back"),
    "stacked": msg("Stacked rows"),
}


class ForecastSettings(Parameters):
    strategy: Annotated[
        Literal["direct", "chain", "many_outputs", "recursive", "stacked"],
        Ask(
            msg("Strategy"),
            msg(
                "The one to step through; all are compared. In the books: direct, chained, "
                "multi-output, recursive, and stacked with the step as a column."
            ),
            choices=STRATEGY_NAMES,
        ),
    ] = "direct"
    model: Annotated[
        Literal["linear", "neighbours", "forest", "boosting"],
        Ask(
            msg("Model"),
            msg("What learns from the rows. Boosting has one output, so it stacks rows instead."),
            choices={
                "linear": msg("Linear"),
                "neighbours": msg("Neighbours"),
                "forest": msg("Forest"),
                "boosting": msg("Boosting"),
            },
        ),
    ] = "linear"
    horizon: Annotated[
        int,
        Field(ge=1, le=60),
        Ask(msg("Steps ahead"), msg("How far each forecast reaches (the horizon).")),
    ] = 7
    lags: Annotated[
        int,
        Field(ge=1, le=60),
        Ask(msg("Past values"), msg("How many of the latest values a row holds (lags).")),
    ] = 14
    season: Annotated[
        int | None,
        Field(ge=1, le=1000),
        Ask(
            msg("Season"),
            msg("After how many steps the pattern repeats: 7 for days, 12 for months, 1 for none."),
            when_none=msg("Guess"),
            slider=(1, 60),
            advanced=True,
        ),
    ] = None
    backtests: Annotated[
        int,
        Field(ge=2, le=40),
        Ask(
            msg("Backtests"),
            msg("How many times to cut the past, fit anew and forecast what came."),
            advanced=True,
        ),
    ] = 8
    seed: Seed = 0
