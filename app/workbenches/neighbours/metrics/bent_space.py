"""The rows and a grid, as the learned map places them."""

from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QWidget

from app.widgets.basics import label
from app.widgets.palette import Palette
from app.widgets.plot import Dots, Layer, Line, Points
from app.widgets.plot_card import PlotCard
from app.workbenches.neighbours.metrics.planes import EvenPlane
from engine.core.messages import msg, tr
from engine.neighbours.metrics.bending import BendFrame, BendLesson
from engine.neighbours.metrics.labelled import Rows

_DRAWN_PAIRS = 8  # of each kind; more would hide the points
_COLOURS = ("candidate", "chosen", "accepted", "rejected", "gap")
_SYMBOLS = ("o", "s", "t1", "d", "star", "t")


def _links(points: Points, pairs: Rows) -> Points:
    breaks = np.full((len(pairs), 1, 2), np.nan)
    return np.concatenate([points[pairs], breaks], axis=1).reshape(-1, 2)


def _has_specks(lesson: BendLesson) -> bool:
    """With more columns the view turns, so a place at the start says nothing."""
    return len(lesson.data.columns) <= 2 and not lesson.trial.by_class


class BentSpace(PlotCard):
    def __init__(self, *controls: QWidget) -> None:
        self.plane = EvenPlane(msg("The bent space"))
        super().__init__(msg("The bent space"), *controls, plot=self.plane)
        self.title.hide()  # the controls say more
        self.marks = label(role="muted", wrap=True)  # the page finds room for it

    def show_lesson(self, lesson: BendLesson) -> None:
        if len(lesson.data.columns) > 2:
            self.plane.set_titles(tr("The two widest directions (PCA)"), "")
        else:
            names = [tr("{name}, bent", name=name) for name in lesson.data.columns]
            self.plane.set_titles(*[*names, ""][:2])
        self._palette = Palette(lesson.data.class_names, lesson.data.classes.astype(np.float64))
        key = self._palette.key
        if lesson.trial.by_class:
            unseen = len(np.unique(lesson.data.classes[lesson.trial.held_out]))
            key = [
                ("faint", msg("trained on")),
                ("", msg("in colour: {n:,} unseen classes", n=unseen)),
            ]
        self.legend.set_entries(key)
        marks = [
            tr("Solid line: a similar pair"),
            tr("Dashed line: a dissimilar pair"),
            tr("Ring: its neighbour is wrong"),
            *([] if lesson.trial.by_class else [tr("Pale point: held out")]),
            *([tr("Grey speck: where it began")] if _has_specks(lesson) else []),
        ]
        self.marks.setText("\n".join(marks))

    def show_frame(self, lesson: BendLesson, frame: BendFrame, marked: list[int]) -> None:
        """`marked` is the picked row, and then perhaps its neighbour."""
        points, most = frame.points, len(lesson.clicked) or _DRAWN_PAIRS
        size = np.clip(self.plane.height() / 55, 8, 15) * (1 if len(points) < 500 else 0.6)
        width, opacity = (2.5, 1) if lesson.clicked else (1.2, 0.55)
        layers: list[Layer] = [Line(frame.grid, "faint", 1, opacity=0.45)]
        if _has_specks(lesson):
            layers.append(Dots(lesson.start, "faint", size / 2, 0.7))
        for similar in (True, False):
            links = _links(points, lesson.shown_pairs(similar, most))
            layers.append(Line(links, "muted", width, not similar, opacity))
        layers += [
            *(replace(each, size=size) for each in self._dots(lesson, points)),
            Dots(points[frame.mistakes], "text", 2 * size, 0.7, hollow=True),
            Line(points[marked], "accent", 3),
            Dots(points[marked[:1]], "accent", 2.6 * size, hollow=True),
        ]
        reach = lesson.reach
        self.plane.show_scene(points, layers, (-reach, reach, -reach, reach))

    def _dots(self, lesson: BendLesson, points: Points) -> list[Dots]:
        classes, training, held_out = (
            lesson.data.classes,
            lesson.trial.training,
            lesson.trial.held_out,
        )
        if not lesson.trial.by_class:
            return [
                dots
                for rows, opacity in ((held_out, 0.45), (training, 1))
                for dots in self._palette.dots(
                    points[rows], classes[rows].astype(float), 1, opacity
                )
            ]
        # There are too many classes for the usual colours.
        looks = [(colour, symbol) for symbol in _SYMBOLS for colour in _COLOURS]
        places = np.unique(classes[held_out], return_inverse=True)[1] % len(looks)
        return [
            Dots(points[training], "faint", opacity=0.3),
            *(
                Dots(points[held_out[places == place]], colour, symbol=symbol)
                for place, (colour, symbol) in enumerate(looks[: places.max() + 1])
            ),
        ]
