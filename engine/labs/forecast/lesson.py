"""The steps of the Forecast lab: the rows, one forecast, the backtests, the leak test."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from engine.core.layers import Dots, Line
from engine.core.messages import Message, msg
from engine.labs.forecast import charts
from engine.labs.forecast.backtest import mean_error, with_false_future
from engine.labs.forecast.charts import NAMES, figure, spread_figure
from engine.labs.forecast.row_steps import RowSteps
from engine.labs.forecast.study import NAIVE, Study
from engine.labs.lab import LabLesson, table_output
from engine.labs.panels import View

_HOW = {
    "direct": (msg("fit a model for each step"), msg("ask each for its step")),
    "chain": (msg("fit a model for each step"), msg("pass predictions on to the next")),
    "many_outputs": (msg("fit one model to all steps"), msg("ask it once")),
    "recursive": (msg("fit one model to the next step"), msg("feed it its own predictions")),
    "stacked": (msg("stack the steps, fit one model"), msg("ask it once for each step")),
}


class ForecastLesson(LabLesson):
    def __init__(self, study: Study) -> None:
        self.study, self.controls, rows = study, study.table.controls, RowSteps(study)
        self.pseudocode = (
            (0, msg("for each cut in the past:")),
            (1, msg("make rows from before it")),
            *((1, line) for line in _HOW[study.strategy]),
            (1, msg("compare with what came")),
            (0, msg("check that no future leaks")),
            (0, msg("forecast beyond the end")),
        )
        horizon = study.design.horizon
        ahead = sorted({*range(min(horizon, 3)), horizon - 1}) if study.done else []
        self._opening: list[Callable[[], View]] = [
            *(partial(rows.window, place) for place in range(len(rows.origins))),
            *(partial(rows.ahead, step) for step in ahead),
        ]
        if study.future is not None:
            self.outputs = (
                table_output(msg("The forecast…"), "forecast.csv", study.future_table),
                table_output(msg("The backtests…"), "backtests.csv", study.backtest_table),
            )

    def __len__(self) -> int:
        return 1 + len(self._opening) + self.study.done + 2 * (self.study.future is not None)

    def view(self, step: int, picked: int | None) -> View:
        count, done = step - len(self._opening), self.study.done
        if step == 0:
            return self._overview()
        if count <= 0:
            return self._opening[step - 1]()
        if count <= done:
            return self._backtest(count, picked)
        return self._leak_test() if count == done + 1 else self._verdict(picked)

    def _overview(self) -> View:
        study, table, season = self.study, self.study.table, self.study.design.season
        legend, tested = [("faint", msg("Backtested"))], [(study.cuts[0], table.length)]
        naive = (
            [charts.naive_line(study, len(study.cuts), "candidate")]
            if NAIVE in study.forecasts
            else []
        )
        legend += [("candidate", charts.NAMES[NAIVE])] * len(naive)
        chart = charts.series_chart(
            study, msg("All values"), (0, table.length), naive, legend, tested
        )
        caption = msg(
            "{series} series of {n:,} steps, with {season}; the last {tested} are backtested.",
            series=len(table.names),
            n=table.length,
            season=msg("a season of {n}", n=season) if season > 1 else msg("no season"),
            tested=table.length - study.cuts[0],
        )
        first, last = (table.axis.name(table.first + study.cuts[at]) for at in (0, -1))
        formula = msg("cuts at t = {first} … {last}", first=first, last=last)
        cut_steps = len(self._opening) + 1
        places = [np.nan] * cut_steps + [table.first + each for each in study.cuts[: study.done]]
        chart = replace(chart, steps_at=places if study.done else ())
        return View(caption, (0,), (formula,), chart, (), study.notes)

    def _backtest(self, count: int, picked: int | None) -> View:
        study = self.study
        misses = study.misses(study.strategy, count)[-1]
        caption = msg(
            "Backtest {n} of {all}, cut at {t}: the forecast is off by {own} on average, "
            "the seasonal naive one by {naive}.",
            n=count,
            all=len(study.cuts),
            t=study.table.axis.name(study.table.first + study.cuts[count - 1]),
            own=figure(mean_error(misses)),
            naive=figure(mean_error(study.misses(NAIVE, count)[-1])),
        )
        formula = msg(
            "error = Σ|ŷ − y| / n = {total} / {n} = {error}",
            total=figure(np.nansum(np.abs(misses))),
            n=int((~np.isnan(misses)).sum()),
            error=figure(mean_error(misses)),
        )
        main = charts.backtest_chart(study, count, picked, with_future=False)
        below = charts.horizon_chart(study, count), charts.standings(study, count)
        return View(caption, (0, 4), (formula,), main, below, self._notes(count, picked))

    def _leak_test(self) -> View:
        study, table, time = self.study, self.study.table, self.study.cuts[0]
        steps, moved = study.design.horizon, study.leak or 0.0
        false = with_false_future(table.history, time, steps, study.seed).values[table.shown]
        span = time - 3 * max(steps, 7), min(time + 3 * steps, table.length)
        (own,) = charts.forecast_points(study, study.strategy, 1)
        noise = Line(charts.placed(study, time, false[time : span[1]]), "rejected", 1.5, True)
        marks: list[Dots | Line] = [noise, Line(own, "candidate", 2.5), Dots(own, "candidate")]
        legend = [("rejected", msg("False future")), ("candidate", NAMES[study.strategy])]
        title = msg("The leak test")
        main = charts.series_chart(study, title, span, marks, legend, [(time, span[1])])
        caption = msg(
            "With the future replaced by noise, the forecast moves by {by}: {verdict}.",
            by=figure(moved),
            verdict=msg("the future leaks") if moved else msg("nothing leaks"),
        )
        formula = msg("max |ŷ(true future) − ŷ(false future)| = {by}", by=figure(moved))
        note = msg("This cannot tell whether an outside factor is truly known in advance.")
        below = charts.horizon_chart(study, study.done), charts.standings(study, study.done)
        return View(caption, (5,), (formula,), main, below, [note] if table.factors else [])

    def _verdict(self, picked: int | None) -> View:
        study, count = self.study, self.study.done
        own, naive = study.errors(study.strategy, count), study.errors(NAIVE, count)
        gains = naive - own
        gain = gains.sum() / max(len(gains), 1)
        if abs(gain) <= study.margin:
            verdict = msg("may beat") if gain > 0 else msg("may lose to") if gain else msg("equals")
        else:
            verdict = msg("beats") if gain > 0 else msg("loses to")
        caption = msg(
            "“{name}” {verdict} the seasonal naive forecast in {n} backtests: "
            "error {own} against {naive}.",
            name=NAMES[study.strategy],
            verdict=verdict,
            n=len(gains),
            own=spread_figure(own),
            naive=spread_figure(naive),
        )
        formula = (
            msg("naive: ŷ(t) = y(t − {season})", season=study.design.season),
            msg(
                "gain = {naive} − {own} = {gain}",
                naive=figure(mean_error(naive)),
                own=figure(mean_error(own)),
                gain=spread_figure(gains),
            ),
        )
        notes = self._notes(count, picked)
        if study.table.factors:
            notes.append(
                msg("All strategies but “{name}” use the outside factors.", name=NAMES["recursive"])
            )
        if study.table.factors and not study.has_future_factors:
            notes.append(
                msg(
                    "The forecast beyond the end uses no outside factors. "
                    "To use them, add rows that hold them and no value."
                )
            )
        main = charts.backtest_chart(study, count, picked, with_future=True)
        below = charts.horizon_chart(study, count), charts.standings(study, count)
        return View(caption, (4, 6), formula, main, below, notes)

    def _notes(self, count: int, picked: int | None) -> list[Message]:
        study, shown = self.study, self.study.table.shown
        if picked is None or picked >= count * study.design.horizon:
            return [msg("Click a forecast to see how far off it was."), *study.notes]
        place, step = divmod(picked, study.design.horizon)
        note = msg(
            "Step {step} of backtest {n}: the forecast was {own} and the naive one {naive}. "
            "The actual value was {came}.",
            step=step + 1,
            n=place + 1,
            own=figure(study.forecasts[study.strategy][place, shown, step]),
            naive=figure(study.forecasts[NAIVE][place, shown, step]),
            came=figure(study.table.history.values[shown, study.cuts[place] + step]),
        )
        return [note, *study.notes]
