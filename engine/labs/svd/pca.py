"""Principal components of a table, through the SVD of its centred rows."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from engine.core.errors import StepglassError
from engine.core.layers import Dots, Layer, extent_of
from engine.core.messages import Message, counted, msg
from engine.core.progress import Progress
from engine.labs.controls import Choice, Columns
from engine.labs.lab import Given, LabLesson, table_output
from engine.labs.numbers import numbers_of, scaled, some_rows, split
from engine.labs.panels import Chart, Ranking, Row, View
from engine.labs.spelling import figure
from engine.labs.spread import with_spread
from engine.labs.svd.algebra import principal_components, share_kept
from engine.labs.svd.pca_charts import COLOURS, arrows, groups_of, scree
from engine.labs.svd.settings import SvdSettings
from engine.tables.modelling.data import Data

SEEDS, MOST_ROWS = 5, 5000
_FEWEST_ROWS, _MOST_STEPS, _MOST_DOTS = 4, 10, 1500


class PcaLesson(LabLesson):
    pseudocode = (
        (0, msg("take each column’s mean away")),
        (0, msg("split the result: X = U Σ Vᵀ")),
        (0, msg("component k is the direction vₖ")),
        (1, msg("its variance is σₖ² / (n − 1)")),
        (0, msg("keep the first; try held-out rows")),
    )

    def __init__(
        self,
        data: Data,
        given: Given,
        settings: SvdSettings,
        progress: Progress,
        left_out: Sequence[str] = (),
    ) -> None:
        frame, usable = data.frame, data.usable
        numeric = [
            each for each in usable if frame[each].dtype.is_numeric() and each not in left_out
        ]
        usual = numeric if len(numeric) > 1 else usable
        chosen = given.columns("columns", usable, usual) or usual
        rows, notes = some_rows(np.arange(frame.height), MOST_ROWS, settings.seed)
        numbers = numbers_of(frame[rows], chosen) if chosen and len(rows) >= _FEWEST_ROWS else None
        if numbers is None or len(numbers.names) < 2:
            raise StepglassError(
                msg("PCA needs at least {n} rows, and two columns that vary.", n=_FEWEST_ROWS)
            )
        self.names, self._file_rows = numbers.names, data.file_rows.gather(rows)
        self._notes = [*notes, *numbers.notes, *data.notes]
        self.centred = scaled(numbers.values, numbers.values, settings.standardise)
        self.variances, self.components = principal_components(self.centred)
        self.shares, self.scores = (
            self.variances / self.variances.sum(),
            self.centred @ self.components.T,
        )
        self.kept, self.held_out = min(settings.components, len(self.shares)), []
        for run in range(SEEDS):
            progress.check()
            training, held = split(np.arange(len(rows)), (settings.seed, run))
            own = scaled(numbers.values, numbers.values[training], settings.standardise)
            self.held_out.append(
                share_kept(own[held], principal_components(own[training])[1][: self.kept])
            )
        few = [each for each in usable if 1 < frame[each].drop_nulls().n_unique() <= len(COLOURS)]
        colour_by = given.choice("colour", ["", *few], next(iter(few), ""))
        self._groups = groups_of(frame[colour_by].gather(rows) if colour_by else None, len(rows))
        self.controls = (
            Columns("columns", msg("Columns"), usable, chosen),
            Choice("colour", msg("Colour by"), few, colour_by, msg("Nothing")),
        )
        self.outputs = (
            table_output(msg("The rows’ scores…"), "scores.csv", self._scores),
            table_output(msg("The components…"), "components.csv", self._loadings),
        )

    def __len__(self) -> int:
        return min(len(self.shares), _MOST_STEPS) + 2

    def view(self, step: int, picked: int | None) -> View:
        is_last, rows = step == len(self) - 1, len(self.centred)
        at = 0 if is_last else max(step - 1, 0)
        lines: tuple[int, ...]
        if step == 0:
            caption = msg(
                "The {rows:,} rows are centred, so that each of the {n} columns has mean 0.",
                rows=rows,
                n=len(self.names),
            )
            lines, formula = (0,), msg("total variance = {total:.3g}", total=self.variances.sum())
        elif is_last:
            caption = counted(
                "{n} component of {all} keeps {share} of the variance of held-out rows, "
                "over {seeds} seeds.",
                "{n} components of {all} keep {share} of the variance of held-out rows, "
                "over {seeds} seeds.",
                self.kept,
                all=len(self.shares),
                share=with_spread(self.held_out, is_share=True),
                seeds=SEEDS,
            )
            lines = (4,)
            formula = msg(
                "on its own rows: kept σ² / all σ² = {share:.1%}",
                share=self.shares[: self.kept].sum(),
            )
        else:
            caption = msg(
                "Component {k} holds {share:.1%} of the variance, and leans most on “{name}”.",
                k=step,
                share=self.shares[at],
                name=self.names[np.abs(self.components[at]).argmax()][:30],
            )
            lines = 1, 2, 3
            formula = msg(
                "variance = {value:.3g}² / {n:,} = {variance:.3g}",
                value=np.sqrt(self.variances[at] * (rows - 1)),
                n=rows - 1,
                variance=self.variances[at],
            )
        picked = picked if picked is not None and 0 <= picked < min(rows, _MOST_DOTS) else None
        notes = self._notes if picked is None else [self._about(picked), *self._notes]
        charts = scree(self.shares[:_MOST_STEPS], self.kept if is_last else step), self._recipe(at)
        return View(caption, lines, (formula,), self._map(step, max(at, 1), picked), charts, notes)

    def _about(self, picked: int) -> Message:
        row = self._shown[picked]
        return msg(
            "Row {row:,} scores {one:.3g} and {two:.3g} on the first two components. "
            "It is furthest from the mean in “{name}”.",
            row=self._file_rows[int(row)],
            one=self.scores[row, 0],
            two=self.scores[row, 1],
            name=self.names[np.abs(self.centred[row]).argmax()][:30],
        )

    @property
    def _shown(self) -> np.ndarray:
        rows = len(self.centred)
        return np.linspace(0, rows - 1, min(rows, _MOST_DOTS)).round().astype(int)

    def _map(self, step: int, up: int, picked: int | None) -> Chart:
        shown = self._shown
        points = self.scores[shown][:, [0, up]] if step else self.centred[shown, :2]
        layers: list[Layer] = [
            Dots(points[own[shown]], colour, 6, 0.6) for colour, _, own in self._groups
        ]
        bounds, title = points, msg("The first two columns, centred")
        axes: list[object] = [name[:24] for name in self.names[:2]]
        if step:
            title = msg("Rows and columns together (biplot)")
            axes = [
                msg("Component {k} ({share:.0%})", k=at + 1, share=self.shares[at])
                for at in (0, up)
            ]
            marks, bounds = arrows(points, self.components[[0, up]].T, self.names)
            layers += marks
        if picked is not None:
            layers.append(Dots(points[picked : picked + 1], "chosen", 15, hollow=True))
        legend = [(colour, name) for colour, name, _ in self._groups]
        return Chart(
            title, layers, extent_of(bounds), axes[0], axes[1], legend, is_even=True, picks=points
        )

    def _recipe(self, at: int) -> Ranking:
        own = self.components[at]
        rows = [
            Row(
                self.names[each],
                figure(own[each], "+.2f"),
                "candidate" if own[each] > 0 else "gap",
                abs(own[each]),
            )
            for each in np.argsort(-np.abs(own), kind="stable")
        ]
        return Ranking(msg("What component {k} is made of", k=at + 1), rows)

    def _scores(self) -> pl.DataFrame:
        scores = {f"component {at + 1}": self.scores[:, at] for at in range(self.kept)}
        return pl.DataFrame({"row": self._file_rows, **scores})

    def _loadings(self) -> pl.DataFrame:
        weights = {
            f"weight of {name}": own
            for name, own in zip(self.names, self.components.T, strict=True)
        }
        return pl.DataFrame(
            {"component": range(1, len(self.shares) + 1), "share": self.shares, **weights}
        )
