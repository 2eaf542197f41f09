"""The two demonstrations: a tree changes with its sample, and with the scale of a column."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from app.shell.jobs import Job
from app.widgets.basics import Chooser, button, label
from app.widgets.column_choosers import offer
from app.widgets.plot import Bars, Dots, Line
from app.widgets.plot_card import PlotCard
from app.widgets.scrub_plot import ScrubPlot
from app.widgets.table_input import sample
from app.workbenches.trees.quality import Quality
from app.workbenches.trees.tree_page import TreePage
from engine.core.messages import Message, msg, tr
from engine.trees.demonstrations import TRANSFORMS
from engine.trees.lessons.doubts import RESAMPLING, TRANSFORMING, Instability, Transforms
from engine.trees.lessons.scene import Scene
from engine.trees.tree import Tree
from engine.trees.tutor import Study

if TYPE_CHECKING:
    from app.workbenches.trees.bench import TreesBench


class InstabilityPage(TreePage[Instability]):
    name, title, settings_field = "instability", msg("Instability"), "growth"
    pseudocode = RESAMPLING

    def __init__(self, bench: "TreesBench") -> None:
        super().__init__(bench)
        self.changes, self.quality = ScrubPlot(msg("Changed predictions")), Quality()
        self.changes.count_across()
        self.lay_out(
            PlotCard(msg("Changed predictions"), plot=self.changes, legend=False), self.quality
        )
        self.changes.scrubbed.connect(lambda number: self.player.go_to(round(number)))

    def job(self) -> Job[Study[Instability]]:
        return Job(self.bench.tutor.instability, self.bench.request, self.bench.document.pruning)

    def own_notes(self) -> Sequence[Message]:
        return self.lesson.resamples.notes

    def show_charts(self, step: int, scene: Scene) -> None:
        is_number = scene.tree.problem.classes is None
        changed = np.asarray(self.lesson.resamples.changed) * (1 if is_number else 100)
        numbers, top = np.arange(1, len(changed) + 1), changed.max() or 1
        edges = np.arange(len(changed) + 1, dtype=np.float64) + 0.5
        self.changes.set_titles(tr("Resample"), tr("Shift (RMS)") if is_number else tr("% of rows"))
        self.changes.set_extent((0.3, len(changed) + 0.7, 0, 1.08 * top))
        self.changes.draw(
            [
                Bars(edges, changed * (numbers <= step), "candidate", opacity=0.7),
                Bars(edges, changed * (numbers == step), "accent"),
            ]
        )
        self.quality.show_scene(self.study.grown, scene)


class TransformsPage(TreePage[Transforms]):
    name, title = "transforms", msg("Transforms")
    pseudocode, key = TRANSFORMING, (("accent", msg("this split")), ("rejected", msg("changes")))

    def __init__(self, bench: "TreesBench") -> None:
        super().__init__(bench)
        self.transform, self.column = Chooser(msg("Transform")), Chooser(msg("Column to transform"))
        for name, title in TRANSFORMS.items():
            self.transform.addItem(str(title), name)
        self.band = PlotCard(msg("The band that changes sides"))
        self.band.legend.set_entries(
            [
                ("muted", msg("before")),
                ("accent", msg("after")),
                ("rejected", msg("changes")),
                ("text", msg("training rows")),
            ]
        )
        example = button(
            msg("Try it on 1, 2 and 3, 4"),
            lambda: bench.open_data(msg("Sample"), source=sample("four-points.csv")),
        )
        self.lay_out(
            self.band,
            side=[label(tr("Transform"), "heading"), self.transform, self.column, example],
        )
        self.transform.activated.connect(
            lambda: bench.edit(msg("Transform"), transform=self.transform.currentData())
        )
        self.column.activated.connect(
            lambda place: bench.edit(
                msg("Column"), transformed=self.column.currentText() if place else None
            )
        )

    def job(self) -> Job[Study[Transforms]]:
        document = self.bench.document
        return Job(
            self.bench.tutor.transforms,
            self.bench.request,
            document.transform,
            document.transformed,
        )

    def own_notes(self) -> Sequence[Message]:
        notes = self.lesson.bands.notes
        if len(notes) <= 2:
            return notes
        return notes[0], msg("The other columns of numbers are treated alike.")

    @property
    def changed_tree(self) -> Tree:
        return self.lesson.bands.tree

    def show_lesson(self) -> None:
        document, inputs = self.bench.document, self.study.grown.problem.inputs
        numbers = [
            name
            for name, labels in zip(inputs.names, inputs.categories, strict=True)
            if labels is None
        ]
        offer(
            self.column,
            [tr("All numbers"), *numbers],
            document.transformed if document.transformed in numbers else tr("All numbers"),
        )
        self.transform.setCurrentIndex(self.transform.findData(document.transform))

    def show_charts(self, step: int, scene: Scene) -> None:
        bands, band, plot = self.lesson.bands, self.lesson.band_at(step), self.band.plot
        if band is None:
            self.band.show_nothing()
            return
        below, above, old, new = (
            float(each[band]) for each in (bands.below, bands.above, bands.old, bands.new)
        )
        name = scene.tree.problem.inputs.names[scene.tree.column[bands.nodes[band]]]
        plot.set_titles(name, "")
        plot.set_extent(
            (below - 0.1 * (above - below), above + 0.1 * (above - below), 0, 1), ((), [""])
        )
        plot.draw(
            [
                Bars(np.sort([old, new]), np.ones(1), "rejected", opacity=0.6),
                Line(np.array([[old, 0], [old, 1]]), "muted", dashed=True),
                Line(np.array([[new, 0], [new, 1]]), "accent"),
                Dots(np.array([[below, 0.5], [above, 0.5]]), "text", 13),
            ]
        )
