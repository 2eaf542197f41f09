"""The Fill page: a method fills the gaps step by step, before the history takes its fill."""

from typing import TYPE_CHECKING

import numpy as np

from app.shell import theme
from app.shell.jobs import Job
from app.widgets.basics import ElidedLabel, button, card, column
from app.widgets.column_choosers import ColumnsButton
from app.widgets.icons import icon
from app.widgets.legend import Legend
from app.widgets.paragraphs import note, paragraph
from app.widgets.plot import Bars, Dots, Layer, Line
from app.widgets.plot_card import PlotCard
from app.widgets.table_view import TableView
from app.workbenches.tables.cell_card import CellCard
from app.workbenches.tables.column_rules import ColumnRules
from app.workbenches.tables.contents import SheetContent
from app.workbenches.tables.histogram_card import HistogramCard
from app.workbenches.tables.tables_page import TablesPage
from engine.cleaning.actions import FillGaps, last_fill
from engine.cleaning.analyst import Study
from engine.cleaning.cell_story import cell_story
from engine.cleaning.display import Display
from engine.cleaning.lessons.fill_steps import FillSteps, Moment
from engine.cleaning.rules import FillRule
from engine.core.messages import Message, counted, msg, tr
from engine.imputation.cells import Cells

if TYPE_CHECKING:
    from app.workbenches.tables.bench import TablesBench

_KEY = (("gap", msg("gap")), ("candidate", msg("filled")))


class FillPage(TablesPage[FillSteps]):
    name, title, settings_field = "fill", msg("Fill"), "fill"

    def __init__(self, bench: "TablesBench") -> None:
        super().__init__(bench)
        self.content: SheetContent | None = None
        self._guesses: dict[str, Cells] = {}
        self.grid, self.count = TableView(msg("Rows with gaps")), ElidedLabel(role="heading")
        self.grid.when_empty = msg("The table has no gaps.")
        self.apply_button = button(msg("Apply"), self._apply, icon("check", "on_accent"), "primary")
        self.histogram, self.convergence = (
            HistogramCard(msg("Before and after")),
            PlotCard(msg("Settling down (convergence)")),
        )
        self.convergence.plot.count_across()
        self.columns = ColumnsButton(
            lambda names: self._edit(
                msg("Columns"), bench.document.fill.with_settings(columns=names)
            )
        )
        self.rules = ColumnRules(
            lambda *choice: self._edit(msg("Rule"), bench.document.fill.with_column_rule(*choice))
        )
        self.notes, self.card = paragraph("muted"), CellCard()
        header = [self.count, Legend(_KEY), self.apply_button, self.arrangement.enlarge_button()]
        self.arrangement.fill(card(header, self.grid), self.histogram, self.convergence)
        self.arrangement.setSizes([11_400, 8_600])
        column(self.side, self.rules, self.columns, self.notes, ..., spacing=theme.TIGHT)
        self.why.set_detail(self.card)
        self.grid.chose.connect(self._choose_cell)
        self.card.donor_picked.connect(lambda row: bench.show_in_table(row, self._column or ""))

    def job(self) -> Job[Study[FillSteps]]:
        return Job(self.bench.analyst.fill, self.bench.request, self.bench.document.fill)

    def show_document(self) -> None:
        document = self.bench.document
        place = last_fill(document.actions)
        last = None if place is None else document.actions[place]
        applied = isinstance(last, FillGaps) and last.rule == document.fill
        if applied and self.result is not None and len(self.study.sheet.outcomes) > (place or 0):
            applied = self.study.sheet.outcomes[place or 0].summary == self.subject.outcome.summary
        text = tr("Applied") if applied else tr("Apply") if place is None else tr("Apply instead")
        self.apply_button.setText(text)
        self.apply_button.setEnabled(
            not applied and (self.result is None or bool(self.subject.outcome.cells))
        )
        self.columns.setVisible(document.fill.method != "by_column")

    def show_result(self, result: Study[FillSteps]) -> None:
        steps, rule = result.subject, self.bench.document.fill
        self.show_document()
        self.count.show_text(
            str(counted("{n:,} row with gaps", "{n:,} rows with gaps", len(steps.rows)))
        )
        self.columns.show_columns(
            list(result.looks.roles), result.looks.modelled, rule.settings.get("columns")
        )
        self.rules.show_rules(list(steps.sheet.gap_counts), rule)
        self.convergence.setVisible(bool(steps.convergence))
        note(self.notes, steps.outcome.notes[:6])
        self.why.code.set_lines(steps.pseudocode)
        self.player.set_trace(steps)

    def show_step(self, step: int) -> None:
        steps = self.subject
        moment, self._guesses = steps.frame(step), steps.guesses(step)
        self.explain(moment)
        self.content = SheetContent(
            Display(steps.sheet, self.study.looks, guesses=self._guesses),
            steps.rows,
            lit=moment.column,
        )
        self.content.show_in(self.grid)
        self.show_selection()

    @property
    def _moment(self) -> Moment:
        return self.subject.frame(self.player.step)

    @property
    def _column(self) -> str | None:
        """That of the step, else the chosen one, else the one with the most filled cells."""
        cells = self.subject.outcome.cells
        fullest = max(cells, key=lambda name: len(cells[name].rows), default=None)
        return next(
            (name for name in (self._moment.column, self.bench.selection.column) if name in cells),
            fullest,
        )

    def show_selection(self) -> None:
        steps, moment = self.subject, self._moment
        cell = self.chosen_cell(steps.sheet)
        if moment.row is not None and moment.column is not None:
            cell = moment.row, moment.column
        assert self.content is not None
        self.content.point_out(self.grid, cell)
        is_final = moment.row is not None or self.player.step == self.player.length - 1
        if cell is not None and self.grid.blocks and is_final:
            self.card.show_story(cell_story(steps.filled, *cell, None), steps.filled)
        else:
            self.card.show_text("", msg("Click a filled cell to see its donors or its model."))
        if (name := self._column) is None:
            self.histogram.show_nothing()
        else:
            self._show_histogram(name)
            self._show_convergence(name)

    def _show_histogram(self, name: str) -> None:
        spread, guesses = self.subject.spreads[name], self._guesses.get(name)
        filled = 0 if guesses is None else spread.bins.counts(guesses.values)
        bars = [
            Bars(spread.bins.edges, spread.known + filled, "candidate"),
            Bars(spread.bins.edges, spread.known, "faint"),
        ]
        self.histogram.show_bars(
            name,
            tr("Rows"),
            spread.bins,
            bars,
            [("faint", msg("before")), ("candidate", msg("added by the fill"))],
        )

    def _show_convergence(self, name: str) -> None:
        curves, step, plot = self.subject.convergence, self.player.step, self.convergence.plot
        if name not in curves:
            return
        done = {each: points[points[:, 2] <= step, :2] for each, points in curves.items()}
        others = [
            np.vstack([points, [np.nan] * 2]) for each, points in done.items() if each != name
        ]
        layers: list[Layer] = [Line(np.vstack([np.empty((0, 2)), *others]), "faint", 1)]
        layers += [Line(done[name], "accent"), Dots(done[name], "accent", 6)]
        top = max(points[:, 1].max() for points in curves.values()) or 1
        plot.set_titles(tr("Round"), tr("Change"))
        plot.set_extent((0.6, len(curves[name]) + 0.4, -0.05 * top, 1.08 * top))
        plot.draw(layers)
        self.convergence.legend.set_entries(
            [("accent", msg("{name}", name=name)), ("faint", msg("other columns"))]
        )

    def _choose_cell(self) -> None:
        if self.content is not None and (cell := self.content.current_cell(self.grid)):
            self.bench.selection = self.bench.selection.changed(
                row=cell[0], column=cell[1], action=None
            )
            self.player.to_end()

    def _edit(self, what: Message, rule: FillRule) -> None:
        self.bench.edit(what, fill=rule)

    def _apply(self) -> None:
        self.bench.fill_with(self.bench.document.fill)
