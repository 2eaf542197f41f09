"""The steps that show how training rows are made, and what each strategy does with them."""

import numpy as np

from engine.core.layers import Dots, Line, Points
from engine.core.messages import Message, msg, tr
from engine.labs.forecast.charts import NAMES, actual, figure, placed, series_chart
from engine.labs.forecast.rows import Cut, Floats, carried_forward
from engine.labs.forecast.study import Study
from engine.labs.panels import Sheet, View
from engine.labs.spelling import in_a_row

WINDOWS = 3
_LAGS_SHOWN = 4
_LEGEND = (("accepted", msg("Inputs")), ("rejected", msg("To predict")))


class RowSteps:
    """All at the first cut, for the series on show, in the series' own units."""

    def __init__(self, study: Study) -> None:
        self.study, self.time, table = study, study.cuts[0], study.table
        self.values = carried_forward(table.history.values[[table.shown], : self.time])[0]
        self.cut = Cut(table.history, self.time, study.design)
        self.steps = 1 if study.strategy == "recursive" else study.design.horizon
        self.rows = self.cut.training(self.steps)
        last = self.time - self.steps
        self.origins = range(max(last - WINDOWS + 1, study.design.lags), last + 1)
        self.span = self.origins[0] - study.design.lags - 2, self.time + study.design.horizon

    def window(self, place: int) -> View:
        study, origin, lags = self.study, self.origins[place], self.study.design.lags
        inputs = placed(study, origin - lags, self.values[origin - lags : origin])
        targets = actual(study, origin, origin + self.steps)
        chart = series_chart(
            study,
            msg("A window slides up to the cut"),
            self.span,
            [Dots(inputs, "accepted", 9), Dots(targets, "rejected", 9)],
            [*_LEGEND, ("faint", msg("After the cut"))],
            [(self.time, self.span[1])],
        )
        ahead = range(min(self.steps, 7))
        rows = [
            [*self._lags(self.values[:each]), *(figure(self.values[each + at]) for at in ahead)]
            for each in self.origins[: place + 1]
        ]
        header = [*self._lag_names(), *(f"t+{at + 1}" for at in ahead)]
        caption = msg(
            "The row for t = {t} holds {lags} past values, up to {last}, and {n} to predict.",
            t=study.table.axis.name(study.table.first + origin - 1),
            lags=lags,
            last=figure(inputs[-1, 1]),
            n=self.steps,
        )
        formula = msg("y(t−{back}) … y(t) → y(t+1) … y(t+{n})", back=lags - 1, n=self.steps)
        note = msg("{n:,} such rows end before the cut.", n=len(self.rows.origins))
        sheet = _washed(msg("The last training rows"), header, rows, len(ahead))
        return View(caption, (1,), (formula, note), chart, [sheet], study.notes)

    def ahead(self, step: int) -> View:
        """One step of the first forecast, counted from 0."""
        study, lags, strategy = self.study, self.study.design.lags, self.study.strategy
        made = study.forecasts[strategy][0, study.table.shown]
        points = placed(study, self.time, made)
        inputs: Points = placed(study, self.time - lags, self.values[-lags:])
        if strategy in ("chain", "recursive"):
            inputs = np.vstack([inputs, points[:step]])[step * (strategy == "recursive") :]
        drawn = points if strategy == "many_outputs" else points[: step + 1]
        marks: list[Dots | Line] = [Line(drawn, "candidate", 2.5), Dots(inputs, "accepted", 9)]
        marks.append(Dots(points[[step]], "candidate", 12))
        legend = [_LEGEND[0], ("candidate", NAMES[strategy]), ("faint", msg("After the cut"))]
        title, shaded = msg("The first forecast"), [(self.time, self.span[1])]
        chart = series_chart(study, title, self.span, marks, legend, shaded)
        answer, n = figure(made[step]), step + 1
        caption = {
            "direct": msg("Step {n} has a model of its own, which predicts {y}.", n=n, y=answer),
            "chain": msg(
                "Model {n} also sees the predictions before it ({k}), and predicts {y}.",
                n=n,
                k=step,
                y=answer,
            ),
            "many_outputs": msg(
                "One model gives all steps at once: its output {n} is {y}.", n=n, y=answer
            ),
            "recursive": msg(
                "Step {n}: with {k} of its own predictions as past values, the model predicts {y}.",
                n=n,
                k=min(step, lags),
                y=answer,
            ),
            "stacked": msg(
                "The one model is asked with {n} in its step column, and predicts {y}.",
                n=n,
                y=answer,
            ),
        }[strategy]
        seen = in_a_row(map(figure, inputs[-2:, 1]))
        formula = msg("ŷ(t+{n}) = f(…, {seen}, …) = {y}", n=n, seen=seen, y=answer)
        return View(caption, (2, 3), (formula,), chart, [self._sheet(step, made)], study.notes)

    def _sheet(self, step: int, made: Floats) -> Sheet:
        """The last training rows of this step's model, and under them the row that it is asked."""
        study, strategy, table = self.study, self.study.strategy, self.study.table
        is_fed, season = strategy == "recursive", study.design.season
        has_factor = table.history.factors.shape[2] > 0 and not is_fed
        earlier = range(max(step - 2, 0), step) if strategy == "chain" else range(0)
        outputs = range(min(self.steps, 3)) if strategy == "many_outputs" else range(0)
        outputs_shown = sorted({*outputs, step})

        def cells(past: Floats, time: int, at: int, guesses: Floats) -> list[object]:
            row = self._lags(past)
            if season > 1:
                row.append((time - at * (strategy == "many_outputs")) % season + 1)
            if has_factor:
                row.append(figure(table.history.factors[table.shown, time, 0]))
            row += [figure(guesses[each]) for each in earlier]
            return [*row, at + 1] if strategy == "stacked" else row

        rows: list[list[object]] = []
        own = np.flatnonzero(self.rows.series == table.shown)[-WINDOWS:]
        pairs = [(row, 0 if is_fed else step) for row in own]
        if strategy == "stacked":  # the same origin, under itself
            pairs = [(row, at) for row in own[-1:] for at in range(step + 1)][-WINDOWS:]
        for row, at in pairs:
            origin, guesses = int(self.rows.origins[row]), made
            if study.chained is not None:
                guesses = (study.chained[row] * self.cut.scale + self.cut.centre)[table.shown]
            targets = self.values[origin + np.array(outputs_shown if outputs else [at])]
            inputs = cells(self.values[:origin], origin + at, at, guesses)
            rows.append([tr("Learn from"), *inputs, *map(figure, targets)])
        past = np.append(self.values, made[:step]) if is_fed else self.values
        inputs = cells(past, self.time + step, step, made)
        rows.append([tr("Ask"), *inputs, *map(figure, made[outputs_shown])])
        header = ["", *self._lag_names(), *[tr("In season")] * (season > 1)]
        header += [*table.factors[:has_factor], *(f"ŷ(t+{each + 1})" for each in earlier)]
        if strategy == "stacked":
            header += [tr("Step"), tr("t+step")]
        else:
            header += ["t+1"] if is_fed else [f"t+{each + 1}" for each in outputs_shown]
        title = msg("The rows behind step {n}", n=step + 1)
        return _washed(title, header, rows, len(outputs_shown), is_asked=True)

    def _lags(self, past: Floats) -> list[object]:
        lags = self.study.design.lags
        return [*["…"] * (lags > _LAGS_SHOWN), *map(figure, past[-min(lags, _LAGS_SHOWN) :])]

    def _lag_names(self) -> list[object]:
        lags = self.study.design.lags
        names = [f"t−{back}" if back else "t" for back in range(min(lags, _LAGS_SHOWN))]
        return [*["…"] * (lags > _LAGS_SHOWN), *names[::-1]]


def _washed(
    title: Message,
    header: list[object],
    rows: list[list[object]],
    targets: int,
    is_asked: bool = False,
) -> Sheet:
    last, width = len(rows) - 1, len(header)
    washes = {(last, at): "accepted" for at in range(is_asked, width - targets)}
    for row in range(len(rows)):
        colour = "candidate" if is_asked and row == last else "rejected"
        washes |= {(row, at): colour for at in range(width - targets, width)}
    return Sheet(title, header, rows, washes)
