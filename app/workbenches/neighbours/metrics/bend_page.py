"""Metric learning: pairs pull and push, and the space bends step by step."""

import zlib
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QWidget

from app.shell import dialogs, theme
from app.shell.jobs import Job
from app.shell.workbench import Export
from app.widgets.basics import Chooser, button, column, label
from app.widgets.plot import Dots, Line
from app.widgets.plot_card import PlotCard
from app.widgets.scrub_plot import ScrubPlot
from app.workbenches.neighbours.metrics.bent_space import BentSpace
from app.workbenches.neighbours.metrics.board import Board, Tile
from app.workbenches.neighbours.metrics.document import MOST_CLICKED
from app.workbenches.neighbours.neighbours_page import NeighboursPage
from engine.core.messages import Message, counted, msg, numeral, tr
from engine.neighbours.metrics.bending import BendLesson, Clicked, Pair, bend_sample, bend_scene
from engine.neighbours.metrics.contrastive import Floats
from engine.neighbours.metrics.saving import save_matrix

if TYPE_CHECKING:
    from app.workbenches.neighbours.bench import NeighboursBench

_DATA = {
    "stripes": msg("Noisy stripes"),
    "people": msg("60 classes of 4"),
    None: msg("The tab’s data"),
}
_CLICKS = {
    None: msg("Click to inspect"),
    True: msg("Pair as similar"),
    False: msg("Pair as dissimilar"),
}
_COLUMNS_LISTED = 5


class _Curve(PlotCard):
    """A number at each step, beside what it was at the start."""

    def __init__(self, title: Message, up: Message) -> None:
        self.scrub = ScrubPlot(title, tr("Step"), up)
        self.scrub.count_across()
        super().__init__(title, plot=self.scrub)

    def show_step(self, values: Floats, step: int, top: float, colour: str, layout: str) -> None:
        heights = 100 * values if layout.endswith("%") else values
        points, last = np.column_stack([np.arange(len(values)), heights]), len(values) - 1
        self.plot.set_extent((-0.04 * last, 1.04 * last, 0, 1.06 * top or 1))
        self.plot.draw(
            [
                Line(np.array([points[0], (last, heights[0])]), "muted", 1, dashed=True),
                Line(points, "faint"),
                Line(points[: step + 1], colour, 3),
                Dots(points[[step]], colour, 11),
            ]
        )
        before, now = (numeral(values[at], layout) for at in (0, step))
        self.legend.set_entries(
            [
                ("muted", msg("before {value}", value=before)),
                (colour, msg("now {value}", value=now)),
            ]
        )


class BendPage(NeighboursPage[BendLesson]):
    name, title, settings_field = "bend", msg("Bend"), "bending"
    other_fields = "bend_sample", "clicked_pairs"

    def __init__(self, bench: "NeighboursBench") -> None:
        super().__init__(bench)
        self._first: int | None = None  # of the pair that is being clicked
        self.data, self.clicks = Chooser(msg("Data")), Chooser(msg("What a click does"))
        for name, title in _DATA.items():
            self.data.addItem(str(title), name)
        for similar, title in _CLICKS.items():
            self.clicks.addItem(str(title), similar)
        self.space = BentSpace(self.data, self.clicks, self.arrangement.enlarge_button())
        self.loss = _Curve(msg("Contrastive loss"), msg("Loss"))
        self.accuracy = _Curve(msg("Nearest neighbour is right"), msg("% of held out"))
        self.arrangement.fill(self.space, self.loss, self.accuracy)
        self.arrangement.put_charts_beside(True)
        self.clear_button = button(msg("Back to drawn pairs"), lambda: self._set_pairs(()))
        self.notes = label(wrap=True)
        column(self.side, self.clear_button, self.notes, self.space.marks, ...)
        self.picked, self.matrix_title = label(wrap=True), label(role="heading", wrap=True)
        self.matrix, detail = Board(msg("What has been learned")), QWidget()
        column(detail, self.picked, self.matrix_title, self.matrix, ..., spacing=theme.TIGHT)
        self.why.set_detail(detail)
        self.player.pace = 6
        self.data.activated.connect(self._choose_data)
        self.clicks.activated.connect(self._start_afresh)
        self.space.plane.picked.connect(self._click)
        for curve in (self.loss, self.accuracy):
            curve.scrub.scrubbed.connect(lambda step: self.player.go_to(round(step)))

    def job(self) -> Job[BendLesson]:
        document = self.bench.document
        settings = document.bending, Clicked(document.clicked_on, document.clicked_pairs)
        if self._sample is None:
            return self.job_on_data(bend_scene, *settings)
        return Job(bend_sample, self._sample, *settings)

    def show_document(self) -> None:
        self.data.setCurrentIndex(list(_DATA).index(self._sample))
        self.bench.show_inputs(self._sample is None)
        self.arrangement.setEnabled(True)  # other data can be chosen even if this gives no result

    def show_result(self, result: BendLesson) -> None:
        self._first = None
        self.why.code.set_lines(result.pseudocode)
        self.space.show_lesson(result)
        self.clear_button.setVisible(bool(result.clicked))
        notes = [*result.notes]
        if count := len(result.clicked):
            notes.insert(
                0, counted("Only your {n} pair is used.", "Only your {n} pairs are used.", count)
            )
        self.notes.setText("\n".join(map(str, notes)))
        self.notes.setVisible(bool(notes))
        self.player.set_trace(result)

    def show_step(self, step: int) -> None:
        lesson = self.result
        assert lesson is not None
        frame = lesson.frame(step)
        self.why.explain(frame.lines, *frame.formula)
        self.loss.show_step(lesson.losses, step, lesson.losses.max(), "accent", ".3f")
        self.accuracy.show_step(lesson.accuracies, step, 100, "accepted", ".0%")
        marked, words = self._marked(lesson, step)
        self.picked.setText(str(words))
        self.space.show_frame(lesson, frame, marked)
        self._show_matrix(lesson, step)

    def show_selection(self) -> None:
        assert self.result is not None
        if self.result.scene is not None:
            self.bench.show_scene(self.result.scene)
        self.clicks.setCurrentIndex(list(_CLICKS).index(self.bench.selection.pairs_similar))
        self.bench.forms["bending"].fields["pair_count"].setEnabled(not self.result.clicked)
        self.show_step(self.player.step)

    def exports(self) -> list[Export]:
        return [
            Export(msg("The map M…"), partial(self._export, False)),
            Export(msg("The matrix S = MᵀM…"), partial(self._export, True)),
        ]

    @property
    def _sample(self) -> str | None:
        document = self.bench.document
        return document.bend_sample if document.bend_sample_over == self._tab_data else None

    @property
    def _tab_data(self) -> str:
        """Tells one input of the tab from another. It is empty for the one the tab opens on."""
        document = self.bench.document
        if document.points is None:
            return document.source.name
        if document.points == self.bench.sample().points:
            return ""
        return str(zlib.crc32(np.array(document.points).tobytes()))

    def _marked(self, lesson: BendLesson, step: int) -> tuple[list[int], Message]:
        row = self.bench.selection.bent_row
        if self._first is not None:
            return [self._first], msg("Now click the second point of the pair.")
        if self.bench.selection.pairs_similar is not None:
            return [], msg("Click two training points to make a pair. Play shows what pairs do.")
        if row is None or row >= len(lesson.data.points):
            return [], msg("Click a point to see its nearest neighbour.")
        neighbour, words = lesson.neighbour_of(row, step)
        return [row, neighbour], words

    def _show_matrix(self, lesson: BendLesson, step: int) -> None:
        if len(lesson.data.columns) <= 2:
            title = tr("The matrix S") if lesson.is_convex else tr("The map M")
            numbers = np.ndenumerate(lesson.matrix_shown(step).round(2) + 0.0)
            tiles = [Tile(i, j, numeral(number, ".2f")) for (i, j), number in numbers]
        else:
            title, stretches, tiles = tr("Most stretched columns"), lesson.stretches(step), []
            for row, at in enumerate(np.argsort(-stretches, kind="stable")[:_COLUMNS_LISTED]):
                factor = tr("× {factor:.2f}", factor=stretches[at])
                tiles += [Tile(row, 0, lesson.data.columns[at], ""), Tile(row, 1, factor)]
        self.matrix_title.setText(title)
        self.matrix.show_tiles(tiles)
        self.matrix.setFixedHeight(round(self.fontMetrics().height() * (1.7 * tiles[-1].row + 4.5)))

    def _choose_data(self) -> None:
        sample = self.data.currentData()
        if sample != self._sample:
            bending = self.bench.document.bending.changed(unseen_classes=sample == "people")
            self.bench.select(bent_row=None)
            self.bench.edit(
                msg("Data"), bend_sample=sample, bend_sample_over=self._tab_data, bending=bending
            )

    def _start_afresh(self) -> None:
        self._first = None
        self.bench.select(bent_row=None, pairs_similar=self.clicks.currentData())
        if self.bench.selection.pairs_similar is not None:
            self.player.to_start()  # bent, the points may lie on top of each other

    def _click(self, row: int) -> None:
        lesson, similar, first = self.result, self.bench.selection.pairs_similar, self._first
        if lesson is None:
            return
        if similar is None:
            self.bench.select(bent_row=row if row >= 0 else None)
            return
        self._first = row if first is None and row in lesson.trial.training else None
        self.show_step(self.player.step)
        if row in lesson.trial.held_out:
            self.picked.setText(tr("That row is held out, so it cannot be in a pair."))
        elif first is not None and row not in (first, -1):
            others = [pair for pair in lesson.clicked if {*pair[:2]} != {first, row}]
            self._set_pairs((*others, (first, row, similar))[-MOST_CLICKED:])

    def _set_pairs(self, pairs: tuple[Pair, ...]) -> None:
        assert self.result is not None
        self.bench.edit(msg("Pairs"), clicked_pairs=pairs, clicked_on=self.result.data.fingerprint)

    def _export(self, squared: bool) -> None:
        assert self.result is not None
        kinds = {tr("Text table"): ".csv", tr("NumPy array"): ".npy"}
        metric, columns = self.result.metric, self.result.data.columns
        stem, matrix = ("S", metric.square) if squared else ("M", metric.matrix)
        if path := dialogs.ask_where_to_save(self, msg("Save the matrix"), stem, kinds):
            source = self.bench.document.source.path
            self.bench.run_export(Job(save_matrix, matrix, columns, path, source))
