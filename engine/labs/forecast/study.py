"""All that the lab computes, handed over as it grows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import polars as pl

from engine.core.messages import Message, msg
from engine.core.progress import Progress
from engine.labs.forecast.backtest import (
    forecast,
    leak,
    margin_of_error,
    mean_error,
    rolling_cuts,
    seasonal_naive,
    what_came,
)
from engine.labs.forecast.clock import guess_season
from engine.labs.forecast.models import fitter
from engine.labs.forecast.rows import Cut, Design, Floats, History
from engine.labs.forecast.settings import ForecastSettings
from engine.labs.forecast.strategies import STRATEGIES, chain_predictions
from engine.labs.forecast.table import Table

NAIVE = "seasonal_naive"


@dataclass(frozen=True, eq=False)
class Study:
    table: Table
    design: Design
    strategy: str
    cuts: list[int]
    seed: int
    notes: Sequence[Message]
    forecasts: Mapping[str, Floats] = field(default_factory=dict)  # (cuts so far, series, steps)
    chained: Floats | None = None  # a chain's predictions for its training rows, at the first cut
    margin: float = np.inf  # a smaller gain over the naive forecast may be chance
    leak: float | None = None
    future: Floats | None = None

    @property
    def done(self) -> int:
        return len(self.forecasts.get(NAIVE, ()))

    @property
    def has_future_factors(self) -> bool:
        start, steps = self.table.length, self.design.horizon
        ahead = self.table.history.factors[:, start : start + steps]
        return ahead.shape[1] == steps and not np.isnan(ahead).all(axis=0).any()

    def misses(self, name: str, count: int) -> Floats:
        """In the first backtests. All methods are scored on the same values."""
        came = what_came(self.table.history, self.cuts[:count], self.design.horizon)
        is_made = ~np.isnan(self.forecasts[self.strategy][:count])
        return np.where(is_made, self.forecasts[name][:count] - came, np.nan)

    def errors(self, name: str, count: int) -> Floats:
        """One for each backtest that had anything to score."""
        errors = mean_error(self.misses(name, count), (1, 2))
        return errors[~np.isnan(errors)]

    def future_table(self) -> pl.DataFrame:
        assert self.future is not None
        series, steps = np.indices(self.future.shape).reshape(2, -1)
        names = pl.Series(self.table.names).gather(series)
        columns = {"series": names, "steps_ahead": steps + 1, "forecast": self.future.ravel()}
        table = self.table
        times = table.clock.times_at(table.first + table.length + steps)
        return pl.DataFrame(columns | ({} if times is None else {"time": times})).fill_nan(None)

    def backtest_table(self) -> pl.DataFrame:
        came = what_came(self.table.history, self.cuts, self.design.horizon)
        cuts, series, steps = np.indices(came.shape).reshape(3, -1)
        places = np.array(self.cuts)[cuts] + steps
        columns = {
            "series": pl.Series(self.table.names).gather(series),
            "backtest": cuts + 1,
            "time_step": places + self.table.first,
            "time": self.table.axis.times.gather(places),
            "steps_ahead": steps + 1,
            "actual": came.ravel(),
        }
        made = {name: each.ravel() for name, each in self.forecasts.items()}
        return pl.DataFrame({**columns, **made}).fill_nan(None)


def plan(table: Table, settings: ForecastSettings) -> Study:
    notes, most, strategy = list(table.notes), table.length // 5, settings.strategy
    lags, horizon = min(settings.lags, most), min(settings.horizon, most)
    if (lags, horizon) != (settings.lags, settings.horizon):
        notes.append(msg("The series is short: past values and steps ahead stop at {n}.", n=most))
    if (settings.model, strategy) == ("boosting", "many_outputs"):
        strategy = "stacked"
        notes.append(msg("Boosting has only one output, so it takes stacked rows."))
    # No backtest reaches into the earlier half, so the guess leaks nothing.
    early = table.history.values[:, : table.length // 2]
    fullest = early[np.isnan(early).sum(axis=1).argmin()]
    design = Design(lags, horizon, settings.season or guess_season(fullest, table.clock.seasons))
    cuts = rolling_cuts(table.length, horizon, settings.backtests, design.season)
    return Study(table, design, strategy, cuts, settings.seed, notes)


def carry_out(study: Study, model: str, progress: Progress) -> Iterator[Study]:
    history, design, cuts = study.table.history, study.design, study.cuts
    names = [name for name in STRATEGIES if (model, name) != ("boosting", "many_outputs")]
    made: dict[str, list[Floats]] = {name: [] for name in (*names, NAIVE)}
    progress.begin(msg("Backtesting"))
    fit = fitter(model, study.seed, progress)
    if study.strategy == "chain":
        study = replace(study, chained=chain_predictions(Cut(history, cuts[0], design), fit)[0])
    for place, time in enumerate(cuts):
        # Each backtest has its own seed, so that their spread covers the seeds too.
        own = fitter(model, study.seed + place, progress)
        for name in names:
            made[name].append(forecast(history, time, design, name, own))
        made[NAIVE].append(seasonal_naive(history, time, design))
        progress.advance(place + 1, len(cuts) + 1)
        study = replace(study, forecasts={name: np.array(each) for name, each in made.items()})
        yield study
    gains = study.errors(NAIVE, len(cuts)) - study.errors(study.strategy, len(cuts))
    overlap = max(0, 1 - (cuts[1] - cuts[0]) / design.horizon)
    rounding = 1e-9 * np.nanmax(np.abs(history.values))
    study = replace(study, margin=margin_of_error(gains, overlap) + rounding)
    again = partial(forecast, time=cuts[0], design=design, strategy=study.strategy, fit=fit)
    study = replace(study, leak=leak(again, history, cuts[0], design.horizon, study.seed))
    if not study.has_future_factors:
        history = History(history.values, history.factors[..., :0])
    yield replace(study, future=forecast(history, study.table.length, design, study.strategy, fit))
