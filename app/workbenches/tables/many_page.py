"""The Many fills page: multiple imputation, each cell's spread, and the test of stacking."""

from typing import TYPE_CHECKING

import numpy as np

from app.shell import theme
from app.shell.jobs import Job, Worker
from app.widgets.basics import Chooser, column, label
from app.widgets.column_choosers import offer
from app.widgets.form import Form
from app.widgets.paragraphs import note, paragraph
from app.widgets.plot import Bars, Dots, Layer, Line, Points, extent_of
from app.widgets.plot_card import PlotCard
from app.widgets.scatter import Scatter
from app.workbenches.tables.cell_card import CellCard
from app.workbenches.tables.tables_page import TablesPage, before_fill_note
from engine.cleaning.analyst import Study, Uncertainty
from engine.cleaning.lessons.many_fills import PSEUDOCODE, PooledColumn, try_stacking
from engine.core.lesson import Chapter, OneStep
from engine.core.messages import Message, msg, tr
from engine.imputation.stacking import StackingParameters, StackingTest

if TYPE_CHECKING:
    from app.workbenches.tables.bench import TablesBench

_CELLS_DRAWN = 30


def _strokes(starts: Points, ends: Points) -> Points:
    """A separate line from each start to its end."""
    return np.stack([starts, ends, np.full_like(starts, np.nan)], axis=1).reshape(-1, 2)


class ManyPage(TablesPage[Uncertainty]):
    name, title, settings_field = "many", msg("Many fills"), "many"

    def __init__(self, bench: "TablesBench") -> None:
        super().__init__(bench)
        self._tester = Worker(self)
        self._stacking_job: object = None
        self._test: StackingTest | Message | None = None
        self._first, self._drawn = 0, 1  # the gaps on show
        self.column, self.target = Chooser(msg("Column"), 10), Chooser(msg("Column to predict"))
        self.column.activated.connect(self._choose_column)
        self.target.activated.connect(
            lambda: bench.edit(msg("Column to predict"), target=self.target.currentText())
        )
        self.learner = Form(StackingParameters(), StackingParameters(), only=["learner"])
        self.learner.edited.connect(
            lambda values, what, _: bench.edit(what, learner=values.learner)
        )
        self.estimates = PlotCard(
            msg("An estimate from each fill, pooled by Rubin’s rules"), self.column
        )
        self.spread = Scatter(msg("Each gap’s fills"))
        self.spread.picked.connect(self._pick_cell)
        self.cells = PlotCard(msg("Each gap’s fills (spread)"), plot=self.spread)
        self.stacking = PlotCard(msg("Does stacking fills help?"))
        for each in (self.estimates, self.stacking):
            each.plot.count_across()
        self.notes, self.card = paragraph("muted"), CellCard()
        self.arrangement.fill(self.estimates, self.cells, self.stacking)
        self.arrangement.setSizes([11_000, 9_000])
        column(
            self.side,
            label(tr("Stacking test"), "heading"),
            label(tr("Column to predict")),
            self.target,
            self.learner,
            self.notes,
            ...,
            spacing=theme.TIGHT,
        )
        self.why.code.set_lines(PSEUDOCODE)
        self.why.set_detail(self.card)

    def job(self) -> Job[Study[Uncertainty]]:
        bench, document = self.bench, self.bench.document
        return Job(bench.analyst.uncertainty, bench.request, document.many, bench.selection.column)

    def show_document(self) -> None:
        self.learner.show_values(StackingParameters(learner=self.bench.document.learner))
        if self.result is not None:
            self._ask_for_stacking()

    def _ask_for_stacking(self) -> None:
        """It takes longer than the fills, which need not wait for it."""
        document, usable = self.bench.document, self.study.looks.modelled
        target = document.target if document.target in usable else next(reversed(usable), "")
        offer(self.target, usable, target)
        job = Job(try_stacking, self.subject.fills, target, document.learner)
        if job != self._stacking_job:
            self._stacking_job, self._test = job, msg("It is under way…")
            self.stacking.show_nothing()
            self._tester.submit(job, self._take_test, self.bench.show_error)

    def _take_test(self, test: StackingTest | Message) -> None:
        self._test = test
        self._show_stacking()
        self.show_selection()

    def show_result(self, result: Study[Uncertainty]) -> None:
        found = result.subject
        note(self.notes, [*before_fill_note(result.sheet, found.fills.sheet), *found.fills.notes])
        offer(
            self.column,
            list(found.fills.many.filled(0)),
            found.column.name if found.column else None,
        )
        self._ask_for_stacking()
        none = msg("There are 0 gaps to fill. The Best fill page can make some to study.")
        self.player.set_trace(found.column or OneStep(Chapter(none, (0,), (none,))))

    def show_step(self, step: int) -> None:
        assert self.player.trace is not None
        self.explain(self.player.trace.frame(step))
        if (pooled := self.subject.column) is None:
            self.estimates.show_nothing()
        else:
            self._show_estimates(pooled, step)
        self.show_selection()

    def _show_estimates(self, column: PooledColumn, step: int) -> None:
        fills, pooled = len(column.estimates), column.frame(step).pooled
        points = np.column_stack([np.arange(1, fills + 1), column.estimates])
        reach = np.column_stack([np.zeros(fills), np.sqrt(column.variances)])
        layers: list[Layer] = []
        if pooled is not None:
            band = np.array([pooled.estimate + pooled.standard_error])
            layers.append(
                Bars(
                    np.array([-fills, 2.0 * fills + 2]),
                    band,
                    "accent",
                    band - 2 * pooled.standard_error,
                    0.18,
                )
            )
            layers.append(
                Line(np.array([[0, pooled.estimate], [fills + 1, pooled.estimate]]), "accent")
            )
        done = slice(step + 1)
        layers += [
            Line(_strokes((points - reach)[done], (points + reach)[done]), "candidate"),
            Dots(points[done], "candidate", 9),
        ]
        plot = self.estimates.plot
        share = tr("Share of {label}", label=next(iter(column.bins.labels), ""))
        plot.set_titles(
            tr("Fill number"), share if column.bins.labels else tr("Mean {name}", name=column.name)
        )
        plot.set_extent(
            (0.4, fills + 0.6, *extent_of(np.vstack([points - reach, points + reach]), 0.15)[2:])
        )
        plot.draw(layers)
        self.estimates.legend.set_entries(
            [
                ("candidate", msg("one fill ± its standard error")),
                ("accent", msg("pooled ± its standard error")),
            ]
        )

    def show_selection(self) -> None:
        column, stacking = self.subject.column, self._test
        verdict = stacking.verdict if isinstance(stacking, StackingTest) else stacking
        lines = (
            []
            if verdict is None
            else [
                msg(
                    "Does a model that predicts “{name}” learn better from five stacked fills "
                    "than from one? {verdict}",
                    name=self.target.currentText(),
                    verdict=verdict,
                )
            ]
        )
        if column is None:
            self.cells.show_nothing()
            self.card.show_text("", *lines)
            return
        fills = self.player.step + 1
        gaps = np.flatnonzero(column.gap_rows == self.chosen_row(self.study.sheet))
        chosen = int(gaps[0]) if len(gaps) else None
        self._show_cells(column, fills, chosen)
        about = msg("Click a gap’s dots to see how far its fills differ.")
        self.card.show_text(
            "", about if chosen is None else column.about_cell(chosen, fills), *lines
        )

    def _show_cells(self, column: PooledColumn, fills: int, chosen: int | None) -> None:
        self._first = (chosen or 0) // _CELLS_DRAWN * _CELLS_DRAWN
        draws = column.draws[:, self._first : self._first + _CELLS_DRAWN]
        self._drawn = drawn = draws.shape[1]
        every = np.column_stack([np.tile(np.arange(drawn), len(draws)), draws.ravel()])
        points, is_chosen = (
            every[: fills * drawn],
            every[: fills * drawn, 0] + self._first == chosen,
        )
        rows = [
            str(column.fills.sheet.file_row(row)) for row in column.gap_rows[self._first :][:drawn]
        ]
        layers = [
            Dots(points[~is_chosen], "candidate", 6, 0.4),
            Dots(points[is_chosen], "chosen", 8, 0.8),
        ]
        some = tr("Row ({drawn} of {gaps:,} gaps)", drawn=drawn, gaps=len(column.gap_rows))
        self.spread.set_titles(some if drawn < len(column.gap_rows) else tr("Row"), column.name)
        self.spread.show_scene(
            points, layers, (-0.7, drawn - 0.3, *extent_of(every)[2:]), (rows, column.bins.labels)
        )
        self.cells.legend.set_entries([("candidate", msg("one fill of one gap"))])

    def _show_stacking(self) -> None:
        test, plot = self._test, self.stacking.plot
        if not isinstance(test, StackingTest):
            self.stacking.show_nothing()
            return
        folds = np.arange(1, len(test.single) + 1)
        single, stacked = (
            np.column_stack([folds - 0.1, test.single]),
            np.column_stack([folds + 0.1, test.stacked]),
        )
        plot.set_titles(tr("Held-out part (fold)"), tr("Error"))
        plot.set_extent((0.5, len(folds) + 0.5, *extent_of(np.vstack([single, stacked]), 0.15)[2:]))
        plot.draw([Dots(single, "faint", 10, symbol="s"), Dots(stacked, "accent", 10)])
        self.stacking.legend.set_entries(
            [("faint", msg("one fill")), ("accent", msg("stacked fills"))]
        )

    def _choose_column(self) -> None:
        self.bench.select(column=self.column.currentText(), row=None)
        self.bench.refresh()

    def _pick_cell(self, place: int) -> None:
        if self.result is not None and (column := self.subject.column) is not None:
            gap = self._first + place % self._drawn
            self.bench.select(
                row=int(column.gap_rows[gap]) if place >= 0 else None,
                column=column.name,
                action=None,
            )
