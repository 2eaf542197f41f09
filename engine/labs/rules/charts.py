"""The rows on a plane, the learning curves, and the three cases side by side."""

from collections.abc import Sequence

import numpy as np

from engine.core.layers import Band, Bars, Dots, Layer, Line, Points, Tags, extent_of
from engine.core.messages import Message, msg, numeral, tr
from engine.labs.panels import Chart, Sheet
from engine.labs.rules.rule import apply_rule
from engine.labs.rules.study import Study
from engine.labs.rules.trial import Trial
from engine.labs.spread import mean_and_spread
from engine.labs.yes_no import Flags, Places

COLOURS = ("text", "accepted", "gap")  # of the three cases
_MOST_DOTS = 700


class Plane:
    """The rule's first two columns. Categories and counts are shaken, so that rows show."""

    def __init__(self, study: Study) -> None:
        table, self._rule = study.table, study.rule
        wanted = [*(each.column for each in study.rule), *study.names, *table.columns]
        self._names = list(dict.fromkeys(wanted))[:2]
        self._points = np.column_stack([table.columns[name] for name in self._names])
        self._labels = [table.labels.get(name, []) for name in self._names]
        shake = np.random.default_rng(0).uniform(-0.3, 0.3, self._points.shape)
        for axis, name in enumerate(self._names):
            if name in table.labels or table.outcomes(name):
                column = table.columns[name]
                gap = np.diff(np.unique(column[~np.isnan(column)])).min()
                self._points[:, axis] += gap * shake[:, axis]
        self._extent = extent_of(self._points)

    def chart(
        self, title: Message, rows: Places, yes: Flags, wrong: Flags | None, picked: int | None
    ) -> Chart:
        """`yes` and `wrong` are about the `rows`."""
        rows, yes = rows[:_MOST_DOTS], yes[:_MOST_DOTS]
        picks = np.full_like(self._points, np.nan)
        picks[rows] = points = self._points[rows]
        shown = np.isfinite(points).all(axis=1)
        layers: list[Layer] = [
            Dots(points[shown & ~yes], "faint", 6, 0.8),
            Dots(points[shown & yes], "candidate", 6, 0.9),
            Line(self._cuts(), "text", 1.5, dashed=True),
        ]
        legend = [("candidate", msg("yes")), ("faint", msg("no"))]
        if wrong is not None:
            layers.append(Dots(points[shown & wrong[:_MOST_DOTS]], "rejected", 9, symbol="x"))
            legend.append(("rejected", msg("model differs")))
        if picked is not None and np.isfinite(self._points[picked]).all():
            layers.append(Dots(self._points[[picked]], "chosen", 15, hollow=True))
        legend.append(("text", msg("the rule’s cuts")))
        across, up = self._names
        names = self._labels[0], self._labels[1]
        return Chart(title, layers, self._extent, across, up, legend, names, picks=picks)

    def _cuts(self) -> Points:
        (left, right, bottom, top), ends = self._extent, []
        for each in (each for each in self._rule if each.test in "<≥"):
            if each.column == self._names[0]:
                ends += [(each.value, bottom), (each.value, top), (np.nan, np.nan)]
            elif each.column == self._names[1]:
                ends += [(left, each.value), (right, each.value), (np.nan, np.nan)]
        return np.array(ends, float).reshape(-1, 2)


def first_rows(study: Study, count: int) -> Sheet:
    """How the first `count` conditions judge a few rows."""
    table, rule = study.table, study.rule[:count]
    said, shown, few = apply_rule(rule, table.columns), rule[-3:], range(min(len(table), 16))
    marks = [each.holds(table.columns[each.column]) for each in shown] + [said]
    rows = [
        [table.words(each.column, table.columns[each.column][row]) for each in shown]
        + [tr("yes") if said[row] else tr("no")]
        for row in few
    ]
    washes = {(row, at): "candidate" for at, own in enumerate(marks) for row in few if own[row]}
    header = [*(each.column for each in shown), msg("Rule")]
    return Sheet(msg("The first rows"), header, rows, washes, [("candidate", msg("holds"))])


def short_names(study: Study) -> tuple[Message, Message, Message]:
    experts = msg("simulated experts") if study.is_simulated else msg("experts")
    return msg("copy"), experts, msg("hidden")


def gain_curves(study: Study, trials: Sequence[Trial], shown: Sequence[int]) -> Chart:
    """`shown` is how many sizes of each case have been reached."""
    sizes = np.log10([size for each in trials for size in each.sizes])
    left, right = np.floor(sizes.min()) - 0.1, max(sizes.max(), np.floor(sizes.min()) + 1) + 0.1
    layers: list[Layer] = [Line(np.array([[left, 0], [right, 0]]), "muted", 1, dashed=True)]
    legend, ends = [], [-1.0, 1.0]
    for trial, count, colour, name in zip(trials, shown, COLOURS, short_names(study), strict=False):
        gains, across = 100 * (trial.model - trial.stand_in[:, None]), np.log10(trial.sizes)
        mean, spread = gains.mean(axis=0), gains.std(axis=0, ddof=1)
        low, high = mean - spread, mean + spread
        ends += [low.min(), high.max()]
        if count:
            points = np.column_stack([across, mean])[:count]
            band = Band(across[:count], low[:count], high[:count], colour)
            layers += [band, Line(points, colour), Dots(points, colour)]
            legend.append((colour, name))
    extent = left, right, 1.1 * min(ends), 1.1 * max(ends)
    title, across_name = msg("What the model adds"), msg("Training rows")
    return Chart(
        title, layers, extent, across_name, msg("Gain, points"), legend, logarithmic=(True, False)
    )


def side_by_side(study: Study, trials: Sequence[Trial], steps_at: Sequence[float]) -> Chart:
    layers: list[Layer] = []
    for place, trial in enumerate(trials):
        for shift, runs, colour in (
            (-0.18, trial.stand_in, "faint"),
            (0.18, trial.model[:, -1], "candidate"),
        ):
            (mean, spread), at = mean_and_spread(100 * runs), place + shift
            layers += [
                Bars(np.array([at - 0.18, at + 0.18]), np.array([mean]), colour, opacity=0.9),
                Line(np.array([[at, mean - spread], [at, mean + spread]]), "text"),
                Tags(np.array([[at, mean + spread]]), [numeral(mean / 100, ".1%")], side=(0, 1)),
            ]
    return Chart(
        msg("Agreement with held-out labels"),
        layers,
        (-0.55, 2.55, 0, 116),
        up=msg("Agreement, %"),
        legend=[
            ("faint", msg("best without a model")),
            ("candidate", msg("the model")),
            ("", msg("whiskers: spread over 5 seeds")),
        ],
        names=([str(each.name) for each in study.cases], ()),
        steps_at=steps_at,
    )
