"""The Best fill page: hide known cells, and see which method restores them best."""

from typing import TYPE_CHECKING

import numpy as np

from app.shell import theme
from app.shell.jobs import Job
from app.widgets.basics import Chooser, ElidedLabel, button, card, column, label, plain_tip
from app.widgets.column_choosers import offer
from app.widgets.icons import icon
from app.widgets.line_list import Item, LineList
from app.widgets.paragraphs import note, paragraph
from app.widgets.plot import Dots, Line
from app.widgets.plot_card import PlotCard
from app.workbenches.tables.cell_card import CellCard
from app.workbenches.tables.histogram_card import HistogramCard
from app.workbenches.tables.sketch_layers import dot_size
from app.workbenches.tables.tables_page import TablesPage, before_fill_note
from engine.cleaning.actions import PunchGaps
from engine.cleaning.analyst import Study
from engine.cleaning.lessons.trial import PSEUDOCODE, Heat, Trial, rule_of
from engine.core.messages import msg, numeral, tr
from engine.imputation import GAP_KINDS
from engine.imputation.punching import KIND_NAMES
from engine.imputation.ranking import CANDIDATES

if TYPE_CHECKING:
    from app.workbenches.tables.bench import TablesBench


class TrialPage(TablesPage[Trial]):
    name, title, settings_field = "trial", msg("Best fill"), "hiding"

    def __init__(self, bench: "TablesBench") -> None:
        super().__init__(bench)
        self.ranking = LineList(msg("Methods by their error"), bars=True)
        self.ranking.fill_height(len(CANDIDATES), most_growth=2.6)  # it is the main picture
        self.ranking.when_empty = msg("No method has been tried yet.")
        self.apply_button = button(
            msg("Fill with the winner"), self._apply, icon("check", "on_accent"), "primary"
        )
        self.hidden, self.truth = (
            HistogramCard(msg("Which cells are hidden")),
            PlotCard(msg("Fill against truth")),
        )
        self.column = Chooser(msg("Column in the charts"))
        self.column.activated.connect(lambda: bench.select(column=self.column.currentText()))
        self.punch_button = button(
            msg("Blank such cells, to study"),
            lambda: bench.add(PunchGaps(rule=bench.document.hiding)),
        )
        self.punch_button.setToolTip(
            plain_tip(
                tr(
                    "Make real gaps of this kind, as a step of the history, to study on the "
                    "other pages."
                )
            )
        )
        self.notes, self.card = paragraph("muted"), CellCard()
        key = label(
            tr("Error on hidden cells: 0 is perfect, and about 1 is a blind guess."),
            "muted",
            wrap=True,
        )
        title = ElidedLabel(tr("Which method suits?"), "heading")
        self.arrangement.fill(
            card([title, self.apply_button], self.ranking, key), self.hidden, self.truth
        )
        self.arrangement.put_charts_beside(True)
        self.arrangement.setSizes([11_000, 9_000])
        column(
            self.side,
            label(tr("Column in the charts")),
            self.column,
            theme.SMALL,
            self.punch_button,
            self.notes,
            ...,
            spacing=theme.TIGHT,
        )
        self.why.code.set_lines(PSEUDOCODE)
        self.why.set_detail(self.card)
        self.ranking.picked.connect(self._pick)

    def job(self) -> Job[Study[Trial]]:
        bench, document = self.bench, self.bench.document
        return Job(
            bench.analyst.trial,
            bench.request,
            document.hiding,
            document.fill.settings.get("columns"),
        )

    def show_result(self, result: Study[Trial]) -> None:
        trial = result.subject
        note(self.notes, [*before_fill_note(result.sheet, trial.sheet), *trial.ranking.notes])
        self.apply_button.setEnabled(bool(trial.sheet.gap_counts))
        self.card.show_text(KIND_NAMES[trial.hiding.kind], GAP_KINDS[trial.hiding.kind])
        self.player.set_trace(trial)

    @property
    def _heat(self) -> Heat:
        return self.subject.frame(self.player.step)

    def show_step(self, step: int) -> None:
        heat, worst = self._heat, self.subject.ranking.scores[-1].error or 1
        self.explain(heat)
        items = [
            Item(
                each.candidate.label,
                numeral(each.error, ".2f"),
                "faint" if place else "accepted",
                each.error / worst,
            )
            for place, each in enumerate(heat.ranked)
        ]
        self.ranking.set_items(items, None if heat.score is None else heat.ranked.index(heat.score))
        self.show_selection()

    def show_selection(self) -> None:
        trial, wanted = self.subject, self.bench.selection.column
        name = wanted if wanted is not None and wanted in trial.columns else trial.columns[0]
        offer(self.column, trial.columns, name)
        self.hidden.show_contrast(
            trial.hidden_against_rest(name), msg("“{name}” hidden", name=name), msg("the others")
        )
        score = self._heat.score
        bins, points = trial.truth_and_fill(score, name)
        low, high = bins.edges[0], bins.edges[-1]
        pad, plot = 0.04 * (high - low), self.truth.plot
        plot.set_titles(tr("True “{name}”", name=name), tr("Fill"))
        plot.set_extent((low - pad, high + pad) * 2, (bins.labels, bins.labels))
        dots = Dots(
            points.clip(low, high), "candidate", dot_size(4 * len(points), self.width()), 0.7
        )
        plot.draw([Line(np.array([[low, low], [high, high]]), "faint", dashed=True), dots])
        method = [] if score is None else [("candidate", score.candidate.label)]
        self.truth.legend.set_entries([("faint", msg("perfect")), *method])

    def _pick(self, place: int) -> None:
        self.player.go_to(self.subject.step_of(self._heat.ranked[place]))

    def _apply(self) -> None:
        if self.result is not None:
            self.bench.fill_with(rule_of(self.subject.ranking.best, self.bench.document.fill))
