"""The Gaps page: where the gaps are, which come together, and what goes with them."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QWidget

from app.shell import theme
from app.shell.jobs import Job
from app.widgets.basics import ElidedLabel, button, card, column, label
from app.widgets.legend import Legend
from app.widgets.line_list import Item, LineList
from app.widgets.paragraphs import note, paragraph
from app.workbenches.tables.cell_card import CellCard
from app.workbenches.tables.gap_map_view import GapMapView
from app.workbenches.tables.histogram_card import HistogramCard
from app.workbenches.tables.tables_page import TablesPage, before_fill_note
from engine.cleaning.analyst import Study
from engine.cleaning.lessons.gap_survey import PSEUDOCODE, GapSurvey, pattern_names
from engine.cleaning.sheet import among
from engine.core.messages import counted, msg, tr
from engine.imputation import GAP_KINDS
from engine.imputation.punching import KIND_NAMES

if TYPE_CHECKING:
    from app.workbenches.tables.bench import TablesBench


class GapsPage(TablesPage[GapSurvey]):
    name, title = "gaps", msg("Gaps")

    def __init__(self, bench: "TablesBench") -> None:
        super().__init__(bench)
        self.map, self.cause = GapMapView(), HistogramCard(msg("What goes with the gaps"))
        self.patterns = LineList(msg("Patterns"), bars=True)
        self.patterns.fill_height()
        self.patterns.when_empty = msg(
            "The table has no gaps. The Best fill page can make some to study."
        )
        self.notes = paragraph("muted")
        self.table_button = button(msg("Show in the table"), self._show_in_table)
        self.card = CellCard(self.table_button)
        header = [
            ElidedLabel(tr("Map of the gaps"), "heading"),
            Legend([("gap", msg("gap; stronger where there are more"))]),
            self.arrangement.enlarge_button(),
        ]
        self.arrangement.fill(
            card(header, self.map),
            card([ElidedLabel(tr("What rows lack (patterns)"), "heading")], self.patterns),
            self.cause,
        )
        self.arrangement.setSizes([11_000, 9_000])
        column(
            self.side,
            self.notes,
            label(tr("Next"), "heading"),
            button(msg("Fill the gaps"), lambda: bench.turn_to("fill")),
            button(msg("Find the best method"), lambda: bench.turn_to("trial")),
            ...,
            spacing=theme.TIGHT,
        )
        self.why.code.set_lines(PSEUDOCODE)
        self.kinds, detail = QWidget(), QWidget()
        column(
            self.kinds,
            *(
                each
                for kind, text in GAP_KINDS.items()
                for each in (
                    theme.TIGHT,
                    label(str(KIND_NAMES[kind]), "heading"),
                    label(str(text), "muted", wrap=True),
                )
            ),
            spacing=theme.TIGHT // 2,
        )
        column(detail, self.card, self.kinds, ...)
        self.why.set_detail(detail)
        self.map.picked.connect(self._pick_cell)
        self.patterns.picked.connect(self._pick_pattern)

    def job(self) -> Job[Study[GapSurvey]]:
        return Job(self.bench.analyst.gaps, self.bench.request)

    def show_result(self, result: Study[GapSurvey]) -> None:
        patterns = result.subject.patterns
        note(self.notes, before_fill_note(result.sheet, result.subject.sheet))
        self.patterns.set_items(
            [
                Item(
                    pattern_names(each),
                    counted("{n:,} row", "{n:,} rows", len(each.rows)),
                    "gap",
                    len(each.rows) / len(patterns[0].rows),
                )
                for each in patterns
            ]
        )
        self.player.set_trace(result.subject)

    def show_step(self, step: int) -> None:
        survey = self.subject
        finding = survey.frame(step)
        self.explain(finding)
        cause = finding.cause or survey.strongest
        if cause is None:
            self.cause.show_nothing()
        else:
            lacking = msg("rows that lack “{name}”", name=cause.column)
            self.cause.show_contrast(survey.contrast(cause), lacking, msg("the others"))
        self.show_selection()

    def show_selection(self) -> None:
        survey, step = self.subject, self.player.step
        cell, cause = self.chosen_cell(survey.sheet), survey.frame(step).cause
        live = among(np.array([cell[0] if cell else -1]), survey.sheet.alive)[1]
        lit = survey.patterns[0].missing if step == 1 else (cause.column,) if cause else ()
        self.map.show_survey(survey, lit, int(live[0]) if len(live) else None)
        lacks = survey.lacking(cell[0]) if cell else ()
        places = (place for place, each in enumerate(survey.patterns) if each.missing == lacks)
        self.patterns.mark(next(places, 0 if step == 1 else None))
        self.card.setVisible(bool(lacks))
        self.kinds.setVisible(not lacks)
        if cell and lacks:
            title = tr("Row {row:,}", row=survey.sheet.file_row(cell[0]))
            self.card.show_text(
                title, msg("It lacks {names}.", names=", ".join(lacks[:20])), with_controls=True
            )

    def _pick_cell(self, name: str, live_row: int) -> None:
        self.bench.select(row=self.subject.nearest_gap(name, live_row), column=name, action=None)
        if (step := self.subject.step_of(name)) is not None:
            self.player.go_to(step)

    def _pick_pattern(self, place: int) -> None:
        pattern = self.subject.patterns[place]
        self.bench.select(
            row=int(self.subject.sheet.alive[pattern.rows[0]]),
            column=pattern.missing[0],
            action=None,
        )

    def _show_in_table(self) -> None:
        if self.result is not None and (cell := self.chosen_cell(self.subject.sheet)):
            self.bench.show_in_table(*cell)
