"""The Forecast lab's pictures."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from engine.core.layers import Band, Dots, Layer, Line, Points, extent_of
from engine.core.messages import Message, msg, numeral
from engine.labs.forecast.backtest import mean_error
from engine.labs.forecast.rows import Floats
from engine.labs.forecast.settings import STRATEGY_NAMES
from engine.labs.forecast.study import NAIVE, Study
from engine.labs.panels import Chart, Ranking, Row
from engine.labs.spelling import give_or_take

NAMES = {**STRATEGY_NAMES, NAIVE: msg("Seasonal naive")}
_OTHER_COLOURS = ("rejected", "accepted", "gap", "chosen")


def figure(number: ArrayLike) -> str:
    value = float(np.asarray(number))
    return "–" if np.isnan(value) else numeral(value, ",.0f" if 100 <= abs(value) < 1e9 else ".3g")


def spread_figure(runs: Floats) -> str:
    """Both to the same decimal place."""
    if len(runs) < 2:
        return figure(runs[0] if len(runs) else np.nan)
    mean, spread = runs.mean(), runs.std(ddof=1)
    if not 1e-3 <= (size := max(abs(mean), spread)) < 1e9:
        return give_or_take(numeral(mean, ".3g"), numeral(spread, ".2g"))
    decimals = max(0, 2 - int(np.floor(np.log10(size))))
    return give_or_take(*(numeral(each, f",.{decimals}f") for each in (mean, spread)))


def colour_of(study: Study, name: str) -> str:
    """The strategy on show is always the candidate."""
    others = [each for each in STRATEGY_NAMES if each != study.strategy]
    colours = dict(zip(others, _OTHER_COLOURS, strict=True))
    return {**colours, study.strategy: "candidate", NAIVE: "muted"}[name]


def placed(study: Study, start: int, values: Floats) -> Points:
    return np.column_stack([study.table.first + start + np.arange(len(values)), values])


def actual(study: Study, start: int, end: int) -> Points:
    start = max(start, 0)
    return placed(study, start, study.table.history.values[study.table.shown, start:end])


def series_chart(
    study: Study,
    title: Message,
    span: tuple[int, int],
    marks: Sequence[Dots | Line],
    legend: Sequence[tuple[str, Message]],
    shaded: Sequence[tuple[int, int]] = (),
    picks: Points | None = None,
) -> Chart:
    """The series on show between two times, with marks on it and shade behind it."""
    table, came = study.table, actual(study, *span)
    _, _, low, high = extent_of(np.vstack([came, *(each.points for each in marks)]), 0.08)
    layers: list[Layer] = [
        Band(np.array(ends) + table.first - 0.5, np.full(2, low), np.full(2, high), "faint", 0.16)
        for ends in shaded
    ]
    layers += [Line(came, "text", 1.5 if len(came) < 500 else 1), *marks]
    if len(table.names) > 1:
        title = msg("{series}: {title}", series=table.names[table.shown], title=title)
    extent = table.first + max(span[0], 0) - 1, table.first + span[1], low, high
    legend = [("text", msg("Actual")), *legend]
    return Chart(
        title,
        layers,
        extent,
        table.axis.title,
        table.value,
        legend,
        ticks_across=table.axis.ticks(table.first + span[0], table.first + span[1]),
        picks=picks,
    )


def forecast_points(study: Study, name: str, count: int) -> list[Points]:
    made = study.forecasts[name][:count, study.table.shown]
    return [placed(study, time, each) for time, each in zip(study.cuts, made, strict=False)]


def _broken(pieces: Sequence[Points]) -> Points:
    return np.vstack([part for each in pieces for part in (each, [[np.nan, np.nan]])])


def naive_line(study: Study, count: int, colour: str = "muted") -> Line:
    return Line(_broken(forecast_points(study, NAIVE, count)), colour, 1.5, dashed=True)


def backtest_chart(study: Study, count: int, picked: int | None, with_future: bool) -> Chart:
    own, steps = forecast_points(study, study.strategy, count), study.design.horizon
    picks, end = np.vstack(own), study.table.length
    marks: list[Dots | Line] = [
        naive_line(study, count),
        Line(_broken(own), "candidate", 2.5),
        Dots(picks, "candidate", 6 if len(picks) < 150 else 3),
    ]
    legend = [("candidate", NAMES[study.strategy]), ("muted", NAMES[NAIVE])]
    if with_future and study.future is not None:
        ahead = placed(study, end, study.future[study.table.shown])
        marks += [Line(ahead, "candidate", 2, dashed=True), Dots(ahead, "candidate", hollow=True)]
    if picked is not None and picked < len(picks):
        marks.append(Dots(picks[[picked]], "chosen", 14, hollow=True))
    stripes = study.cuts[:count][::-2] if with_future else [study.cuts[count - 1]]
    return series_chart(
        study,
        msg("Backtests, then the forecast (rings)") if with_future else msg("Backtests"),
        (study.cuts[0] - max(steps, 7), end + steps),
        marks,
        legend,
        [(time, time + steps) for time in stripes],
        picks,
    )


def horizon_chart(study: Study, count: int) -> Chart:
    layers: list[Layer] = []
    steps, top = np.arange(study.design.horizon) + 1.0, 0.0
    for name in sorted(study.forecasts, key=lambda name: name == study.strategy):
        errors, colour = mean_error(study.misses(name, count), (0, 1)), colour_of(study, name)
        points, top = np.column_stack([steps, errors]), max(top, np.nan_to_num(errors).max())
        layers.append(Line(points, colour, 3 if name == study.strategy else 1.5, name == NAIVE))
        layers.append(Dots(points, colour, 4))
    return Chart(
        msg("Error by horizon"),
        layers,
        (0.7, len(steps) + 0.3, 0, 1.1 * top or 1),
        msg("Steps ahead"),
        msg("Mean error"),
        counts_across=True,
    )


def standings(study: Study, count: int) -> Ranking:
    """It is also the legend of the chart beside it."""
    errors = {name: study.errors(name, count) for name in study.forecasts}
    order = sorted(errors, key=lambda name: errors[name].sum())
    rows = [Row(NAMES[name], spread_figure(errors[name]), colour_of(study, name)) for name in order]
    return Ranking(msg("Mean error ± spread"), rows, order.index(study.strategy))
