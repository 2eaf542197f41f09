"""Forecasting: from a series to rows, several steps ahead, and an honest test."""

from app.lectures.script import Script, Told
from app.workbenches.labs.document import sample_with
from engine.core.messages import msg
from engine.labs.forecast.charts import spread_figure
from engine.labs.forecast.lesson import ForecastLesson
from engine.labs.forecast.row_steps import WINDOWS
from engine.labs.forecast.study import NAIVE

SCRIPT = Script()

_SHOPS = sample_with()


@SCRIPT.scene("forecast", _SHOPS, charts=False)
def _series(result: ForecastLesson) -> Told:
    return Told(
        msg("The forecast to beat: the same as last week"),
        msg(
            "A shop’s daily sales repeat every {season} days, and offers add sharp peaks. "
            "Repeating the last week costs nothing, so a model has to do better than that. We "
            "will test on the shaded end only, and never shuffle: time runs one way.",
            season=result.study.design.season,
        ),
        first=0,
        last=0,
    )


@SCRIPT.scene("forecast", _SHOPS, pins=("lags", "horizon"))
def _rows(result: ForecastLesson) -> Told:
    design = result.study.design
    return Told(
        msg("A sliding window turns a series into a table"),
        msg(
            "The {lags} green values are a row’s inputs, and the {horizon} orange ones its "
            "answers. Move on by a day, and there is another row. Any regression can learn from "
            "this table, as long as no row reaches past the cut.",
            lags=design.lags,
            horizon=design.horizon,
        ),
        first=1,
        last=WINDOWS,
    )


@SCRIPT.scene("forecast", _SHOPS, charts=False, pins=("strategy",))
def _backtests(result: ForecastLesson) -> Told:
    study = result.study
    return Told(
        msg("A backtest replays the past without hindsight"),
        msg(
            "At each of {n} cuts the models are fitted anew on what came before, and forecast the "
            "shaded week. Blue is their forecast, dashed is last week repeated, and black is "
            "what came. One week may be luck, so we take many.",
            n=study.done,
        ),
        first=-2 - study.done,
        last=-3,
        stride=2,
    )


@SCRIPT.scene("forecast", _SHOPS, charts=False)
def _leak(result: ForecastLesson) -> Told:
    return Told(
        msg("Change the future: the forecast must not move"),
        msg(
            "A leak makes any backtest look splendid. To catch one, we replace all that follows "
            "the cut with noise, the dashed line, and fit again. The forecast moves by {by:g}, so "
            "neither the rows nor their scaling has seen the future.",
            by=result.study.leak,
        ),
        first=-2,
        last=-2,
    )


@SCRIPT.scene("forecast", _SHOPS, pins=("strategy", "horizon"))
def _verdict(result: ForecastLesson) -> Told:
    study = result.study
    own, fed, naive = (
        spread_figure(study.errors(name, study.done))
        for name in (study.strategy, "recursive", NAIVE)
    )
    return Told(
        msg("Judge a forecast by its baseline and its spread"),
        msg(
            "A model for each step is off by {own}, and last week repeated by {naive}. The four "
            "leading strategies differ by less than their spread. The one fed its own forecasts "
            "lags at {fed}: here it alone is not told of the planned offers.",
            own=own,
            naive=naive,
            fed=fed,
        ),
    )
