"""The Outliers page: one method, step by step, with its scores and its flags."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu

from app.shell import theme
from app.shell.jobs import Job
from app.widgets.basics import ElidedLabel, Part, button, card, column, switch
from app.widgets.column_choosers import AxisChoosers
from app.widgets.cutoff_chart import CutoffChart
from app.widgets.legend import Legend
from app.widgets.line_list import Item, LineList
from app.widgets.paragraphs import note, paragraph
from app.widgets.scatter import Scatter
from app.workbenches.tables.cell_card import CellCard
from app.workbenches.tables.scope_controls import OutlierScope
from app.workbenches.tables.sketch_layers import dot_size, sketch_layers
from app.workbenches.tables.tables_page import TablesPage
from app.workbenches.tables.treat_bar import TreatBar, add_treatments
from engine.cleaning.actions import Treatment, TreatOutliers
from engine.cleaning.analyst import Study
from engine.cleaning.lessons.scores import ScoreLesson, near_extent, pinned
from engine.cleaning.sheet import NO_ROWS, among
from engine.core.messages import counted, msg, tr
from engine.imputation.cells import Numbers, Rows
from engine.outliers.lesson import pseudocode, score_title
from engine.outliers.wording import number

if TYPE_CHECKING:
    from app.workbenches.tables.bench import TablesBench


_ROWS_ALL_DRAWN = 5000


class OutliersPage(TablesPage[ScoreLesson]):
    name, title, settings_field = "outliers", msg("Outliers"), "outliers"

    def __init__(self, bench: "TablesBench") -> None:
        super().__init__(bench)
        self._cutoff = 0.0  # ahead of the result's while it is dragged
        self._drawn: Rows = NO_ROWS  # live rows, one a point
        self.scatter, self.legend = Scatter(msg("The rows as points")), Legend(at_the_end=False)
        self.axis_choosers, self.scope = AxisChoosers(bench.choose_axes), OutlierScope(bench)
        self.to_scale = switch(
            msg("To scale"),
            msg("Show the far points where they are, and not as × at the edge."),
            lambda on: bench.select(to_scale=on),
        )
        self.histogram, self.cutoff_title = (
            CutoffChart(msg("Scores and cut-off")),
            ElidedLabel(role="heading"),
        )
        self.own_cutoff = button(msg("Reset"), self._reset_cutoff, role="chip")
        self.flagged, self.flagged_title = (
            LineList(msg("Flagged rows"), lines=2, wraps=True),
            ElidedLabel(role="heading"),
        )
        self.flagged.when_empty = msg("No row is flagged.")
        self.all_button, self.all_menu = button(msg("Treat all"), role="menu"), QMenu(self)
        self.all_button.setMenu(self.all_menu)
        add_treatments(self.all_menu, self._treat_all, self.all_button)
        self.treat_bar = TreatBar(self._treat_chosen)
        self.card, self.notes = CellCard(self.treat_bar), paragraph("muted")
        self._lay_out()
        self.scatter.picked.connect(self._pick_point)
        self.scatter.lassoed.connect(self._lasso)
        self.histogram.moved.connect(self._show_cutoff)
        self.histogram.settled.connect(self._set_cutoff)
        self.flagged.picked.connect(self._pick_flagged)

    def _lay_out(self) -> None:
        title = ElidedLabel(tr("Click a point, or draw round several"), "muted")
        header: list[Part] = [
            self.axis_choosers,
            theme.TIGHT,
            title,
            self.to_scale,
            self.arrangement.enlarge_button(),
        ]
        self.arrangement.fill(
            card(header, self.scatter, self.legend),
            card([self.cutoff_title, self.own_cutoff], self.histogram),
            card([self.flagged_title, self.all_button], self.flagged),
        )
        column(self.side, self.scope, self.notes, ...)
        self.why.set_detail(self.card)

    def job(self) -> Job[Study[ScoreLesson]]:
        bench = self.bench
        return Job(
            bench.analyst.scores,
            bench.request,
            bench.document.outliers,
            self.axes,
            bench.selection.row,
        )

    def show_document(self) -> None:
        self.scope.show_document()
        self.own_cutoff.setVisible(self.bench.document.outliers.cutoff is not None)

    def show_result(self, result: Study[ScoreLesson]) -> None:
        lesson = result.subject
        review, odd = lesson.review, lesson.review.odd
        self.scope.columns.show_columns(
            list(result.looks.roles), result.looks.modelled, self.bench.document.outliers.columns
        )
        self.why.code.set_lines(pseudocode(odd))
        note(self.notes, odd.notes)
        scale = tr("{score}; the last bar has the rest", score=score_title(odd))
        self.histogram.set_titles(score_title(odd), tr("Rows"))
        self.histogram.setToolTip(scale if lesson.is_cut_short else "")

        def item(place: int) -> Item:
            own = int(review.rows[place])
            title = tr("Row {row:,}", row=review.sheet.file_row(own))
            return Item(title, number(review.score(own), 3), "rejected", below=review.reason(own))

        self.flagged.set_lazy_items(len(review.rows), item)
        self.all_button.setEnabled(len(review.rows) > 0)
        self._cutoff = odd.threshold
        self.player.set_trace(lesson)
        self._show_histogram()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._draw()  # the dots grow with the page

    def show_step(self, step: int) -> None:
        self.explain(self.subject.frame(step))
        self._draw()

    def show_selection(self) -> None:
        review, chosen = self.subject.review, self._chosen_rows()
        places = np.flatnonzero(review.rows == chosen[0]) if len(chosen) == 1 else NO_ROWS
        self.flagged.mark(int(places[0]) if len(places) else None)
        if len(chosen) > 1:
            hint = msg("Keep, Edit, Clip and Blank act on the oddest cells of each row.")
            self.card.show_text(
                counted("{n:,} row", "{n:,} rows", len(chosen)), hint, with_controls=True
            )
        elif len(chosen):
            own = int(chosen[0])
            title = tr(
                "Row {row:,}, score {score}",
                row=review.sheet.file_row(own),
                score=number(review.score(own), 3),
            )
            self.card.show_text(title, review.reason(own), with_controls=True)
        else:
            self.card.show_text(
                "", msg("Click a point or a flagged row to see why it scores as it does.")
            )
        self._draw()

    def _chosen_rows(self) -> Rows:
        sheet = self.study.sheet
        own = self.chosen_row(sheet)
        rows = np.array(self.bench.selection.lassoed if own is None else [own], np.int64)
        rows = rows[rows < sheet.height]
        return rows[~sheet.dropped[rows]]

    def _draw(self) -> None:
        if self.result is None:
            return
        lesson = self.subject
        sketch = lesson.sketcher.sketch(self.player.step, self._cutoff)
        near = near_extent(sketch)
        self.to_scale.setVisible(near != sketch.extent)
        self.to_scale.setChecked(self.bench.selection.to_scale)
        extent = sketch.extent if self.to_scale.isChecked() else near
        points, beyond = pinned(sketch.points, extent)
        chosen = np.zeros(len(points), np.bool_)
        chosen[among(lesson.sheet_rows(sketch.rows), self._chosen_rows())[0]] = True
        flagged = lesson.is_flagged(sketch.rows, self._cutoff)
        layers, key = sketch_layers(
            sketch, points, beyond, flagged, chosen, dot_size(len(points), self.width())
        )
        self._drawn = sketch.rows
        own, names = lesson.sketcher, lesson.review.odd.columns
        on_view = (
            (sketch.across, sketch.up)
            if {sketch.across, sketch.up} <= set(names)
            else (own.across, own.up)
        )
        self.axis_choosers.show_axes(names, *on_view)
        self.scatter.set_titles(sketch.across, sketch.up)
        self.scatter.show_scene(points, layers, extent, sketch.labels)
        notes = [("", msg("× is far off the plot"))] * bool(beyond.any())
        if len(lesson.ordered) > _ROWS_ALL_DRAWN:
            notes.append(("", msg("{drawn:,} rows drawn", drawn=len(points))))
        self.legend.set_entries([*key, *notes])

    # The cut-off.

    def _show_histogram(self) -> None:
        lesson, cutoff = self.subject, self._cutoff
        above = lesson.counts(cutoff)
        self.histogram.show_scores(lesson.edges, lesson.counts(), above, cutoff)
        self.cutoff_title.show_text(tr("Drag the cut-off: {cutoff:.3g}", cutoff=cutoff))
        settled = cutoff == lesson.review.odd.threshold
        flagged = len(lesson.review.rows) if settled else int(above.sum())
        self.flagged_title.show_text(
            str(counted("{n:,} row flagged", "{n:,} rows flagged", flagged))
        )

    def _show_cutoff(self, cutoff: float) -> None:
        if self.result is not None:
            self._cutoff = cutoff
            self._show_histogram()
            self.player.to_end()

    def _set_cutoff(self, cutoff: float) -> None:
        if self.result is not None:
            rule = self.bench.document.outliers.with_cutoff(
                cutoff, self.subject.review.odd.threshold
            )
            self._show_cutoff(
                self.subject.review.odd.threshold
                if rule == self.bench.document.outliers
                else cutoff
            )
            self.bench.edit(msg("Cut-off"), outliers=rule)

    def _reset_cutoff(self) -> None:
        self.bench.edit(msg("Cut-off"), outliers=self.bench.document.outliers.changed(cutoff=None))

    # Choosing and treating rows.

    def _pick_point(self, place: int) -> None:
        if self.result is not None:
            self._choose(
                self.subject.sheet_rows(self._drawn[place : place + 1]) if place >= 0 else NO_ROWS
            )

    def _lasso(self, polygon: Numbers) -> None:
        if self.result is not None:
            extent = self.scatter.whole
            self._choose(self.subject.caught(self.player.step, polygon, extent))

    def _choose(self, rows: Rows) -> None:
        """The axes stay, or the point would move from under the mouse."""
        sketcher = self.subject.sketcher
        self._select(rows, (sketcher.across, sketcher.up))

    def _pick_flagged(self, place: int) -> None:
        self._select(self.subject.review.rows[place : place + 1], None)

    def _select(self, rows: Rows, axes: Sequence[str] | None) -> None:
        own, lassoed = (int(rows[0]), []) if len(rows) == 1 else (None, rows.tolist())
        cells = {} if own is None else self.subject.review.oddest_cells(rows)
        self.bench.select(
            row=own, column=next(iter(cells), None), lassoed=lassoed, axes=axes, action=None
        )
        self.bench.refresh()

    def _treat_chosen(self, treatment: Treatment, text: str) -> None:
        review, rows = self.subject.review, self._chosen_rows()
        cells = {review.odd.columns[0]: rows} if treatment == "drop" else review.oddest_cells(rows)
        self.bench.select(lassoed=())
        self.bench.treat(review.sheet, cells, treatment, text)

    def _treat_all(self, treatment: Treatment, text: str) -> None:
        self.bench.add(
            TreatOutliers(treatment=treatment, text=text, rule=self.bench.document.outliers)
        )
