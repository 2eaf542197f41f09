"""The Forecast lab."""

from engine.core.messages import msg
from engine.core.progress import Progress
from engine.core.suffixes import TABLES
from engine.labs.forecast.lesson import ForecastLesson
from engine.labs.forecast.sample import shop_sales
from engine.labs.forecast.settings import ForecastSettings
from engine.labs.forecast.study import carry_out, plan
from engine.labs.forecast.table import read_series
from engine.labs.lab import Given, Lab, Slot


def run(given: Given, settings: ForecastSettings, progress: Progress) -> ForecastLesson:
    data = given.table("series", progress)
    table = read_series(shop_sales() if data is None else data.frame, given, progress)
    planned = plan(table, settings)
    progress.so_far = lesson = ForecastLesson(planned)
    for study in carry_out(planned, settings.model, progress):
        progress.so_far = lesson = ForecastLesson(study)
    return lesson


LAB = Lab(
    "forecast",
    msg("Forecast"),
    msg("Forecasting several steps"),
    msg("Five ways to forecast several steps ahead, backtested against the last season."),
    ForecastSettings(),
    run,
    [Slot("series", msg("Open a series…"), TABLES)],
)
