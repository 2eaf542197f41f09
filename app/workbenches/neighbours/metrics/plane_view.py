"""The pictures of the lessons on points: the plane, with its charts beside it."""

import math

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QMouseEvent

from app.widgets.arrangement import Arrangement
from app.widgets.legend import Entry
from app.widgets.plot import Dots, Extent, Layer, Line, Points
from app.widgets.plot_card import PlotCard
from app.widgets.scrub_plot import ScrubPlot
from app.workbenches.neighbours.metrics.planes import EvenPlane, HandlePlane, Tag
from engine.core.messages import msg, numeral, tr
from engine.neighbours.metrics.geometry import (
    CosineLesson,
    CosineStep,
    MinkowskiLesson,
    MinkowskiStep,
    Triangle,
)

PlaneLesson = MinkowskiLesson | CosineLesson

_ORIGIN = np.zeros(2)
_UNIT_SQUARE = (-1.25, 1.25, -1.25, 1.25)


def _line(*points: Points, colour: str, width: float = 3, dashed: bool = False) -> Line:
    return Line(np.array(points), colour, width, dashed)


def _detour_colour(triangle: Triangle) -> str:
    return "rejected" if triangle.broken else "accepted"


def _length_tag(start: Points, end: Points, centre: Points, length: float, colour: str) -> Tag:
    """At the middle of a side, on the face of it that looks away from `centre`."""
    middle, (across, up) = (start + end) / 2, end - start
    normal = np.array([-up, across])
    return Tag(
        middle,
        numeral(length, ".4g"),
        colour,
        math.copysign(1, normal @ (middle - centre)) * normal,
    )


class _PowerPlot(ScrubPlot):
    gesture: object = None  # so that a drag is undone as one

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.gesture = object()
        super().mousePressEvent(event)


class PlaneView(Arrangement):
    power_chosen = Signal(float, object)  # p, and the gesture

    def __init__(self) -> None:
        super().__init__()
        self.plane, self.unit = HandlePlane(msg("The points")), EvenPlane(msg("At length 1"))
        self.powers = _PowerPlot(msg("Distance against p"), tr("Power (p)"), tr("Distance"))
        self.powers.set_logarithmic_across()
        self.powers.scrubbed.connect(self._choose_power)
        self.main = PlotCard(msg("The points"), self.enlarge_button(), plot=self.plane)
        self.unit_card = PlotCard(msg("At length 1"), plot=self.unit)
        self.powers_card = PlotCard(msg("Distance against p"), plot=self.powers)
        self.angles_card = PlotCard(msg("Distance against angle"))
        self.angles_card.plot.set_titles(tr("Angle, degrees"), tr("Distance"))
        self.fill(self.main, self.unit_card, self.powers_card, self.angles_card)
        self.put_charts_beside(True)

    def show_step(self, lesson: PlaneLesson, step: int) -> None:
        self.powers_card.setVisible(isinstance(lesson, MinkowskiLesson))
        self.angles_card.setVisible(isinstance(lesson, CosineLesson))
        if isinstance(lesson, MinkowskiLesson):
            self._show_triangle(lesson, step)
            self._show_unit_ball(lesson)
            self._show_powers(lesson)
        else:
            self._show_vectors(lesson, step)
            self._show_directions(lesson, step)
            self._show_angles(lesson)

    def _choose_power(self, across: float) -> None:
        self.power_chosen.emit(10 ** min(across, self.powers.extent[1]), self.powers.gesture)

    def _show_plane(
        self, points: Points, centre: Points, layers: list[Layer], tags: list[Tag], key: list[Entry]
    ) -> None:
        names = zip(points, (tr("A"), tr("B"), tr("C")), strict=False)
        tags += [Tag(point, name, away=point - centre) for point, name in names]
        self.plane.show_scene(points, [*layers, Dots(points, "text", 14)], self._extent(points))
        self.plane.show_tags(tags)
        self.main.legend.set_entries(key)

    def _extent(self, points: Points) -> Extent:
        """It must not slide under a point that is being dragged."""
        if self.plane.gesture is not None:
            return self.plane.whole
        reach = max(1.3 * float(np.abs(points).max()), 5.5 if len(points) > 2 else 2.6)
        return -reach, reach, -reach, reach

    def _show_triangle(self, lesson: MinkowskiLesson, step: int) -> None:
        (a, b, c), triangle = lesson.points, lesson.triangle
        layers: list[Layer] = []
        tags, key, centre = [], [], lesson.points.mean(axis=0)
        if step >= MinkowskiStep.BALL:
            layers.append(Line(lesson.ball, "candidate"))
        if step < MinkowskiStep.BALL:
            corner, centre = lesson.staircase[1], lesson.staircase.mean(axis=0)
            layers.append(Line(lesson.staircase, "muted", dashed=True))
            sides = zip((a, b), lesson.gaps, strict=True)
            tags += [_length_tag(end, corner, centre, gap, "muted") for end, gap in sides]
            key.append(("muted", msg("differences")))
        if step >= MinkowskiStep.ROOT:
            layers.append(_line(a, b, colour="accent"))
            tags.append(_length_tag(a, b, centre, triangle.direct, "accent"))
            key.append(("accent", msg("A to B")))
        if step >= MinkowskiStep.BALL:
            key.append(("candidate", msg("as far from A as B")))
        if step == MinkowskiStep.TRIANGLE:
            colour, legs = _detour_colour(triangle), (triangle.first_leg, triangle.second_leg)
            layers.append(_line(a, c, b, colour=colour))
            sides = zip((a, b), legs, strict=True)
            tags += [_length_tag(end, c, centre, leg, colour) for end, leg in sides]
            key.append((colour, msg("a shortcut by C") if triangle.broken else msg("by way of C")))
        self.main.title.show_text(str(lesson.name))
        self._show_plane(lesson.points, centre, layers, tags, key)

    def _show_unit_ball(self, lesson: MinkowskiLesson) -> None:
        usual = [Line(each, "faint", 1) for each in lesson.usual_balls]
        layers = [*usual, Line(lesson.unit_ball, "candidate", 3)]
        self.unit.show_scene(np.empty((0, 2)), layers, _UNIT_SQUARE)
        self.unit.show_tags([])
        self.unit_card.title.show_text(tr("All points at 1 (unit ball)"))
        self.unit_card.legend.set_entries([("candidate", msg("this p")), ("faint", msg("1, 2, ∞"))])

    def _show_powers(self, lesson: MinkowskiLesson) -> None:
        curves, triangle = lesson.by_power, lesson.triangle
        first, last = curves[[0, -1], 0]
        here = min(max(math.log10(lesson.p), first), last)
        # Below 1 the distance soars, and would flatten the rest.
        top = 1.15 * max(curves[len(curves) // 6, 1:].max(), triangle.direct, triangle.detour, 0.1)
        colour = _detour_colour(triangle)
        self.powers.set_extent((first - 0.05, last + 0.05, 0, top))
        self.powers.draw(
            [
                Line(np.array([[here, 0], [here, top]]), "faint", 1, dashed=True),
                Line(curves[:, [0, 2]], colour),
                Line(curves[:, :2], "accent"),
                Dots(np.array([[here, triangle.detour]]), colour, 10),
                Dots(np.array([[here, triangle.direct]]), "accent", 10),
            ]
        )
        self.powers_card.legend.set_entries([("accent", msg("A to B")), (colour, msg("by C"))])

    def _show_vectors(self, lesson: CosineLesson, step: int) -> None:
        (a, b), tags = lesson.points, []
        layers: list[Layer] = [
            Line(lesson.circle, "faint", 1),
            _line(a, _ORIGIN, b, colour="muted"),
        ]
        key = [("muted", msg("the vectors")), ("faint", msg("length 1"))]
        if step >= CosineStep.LENGTHS:
            sides = zip(lesson.points, lesson.lengths, strict=True)
            tags += [_length_tag(_ORIGIN, end, (a + b) / 2, size, "muted") for end, size in sides]
        if step >= CosineStep.SIMILARITY and lesson.has_directions:
            layers.append(Line(lesson.arc, "accent", 4))
            angle = tr("{degrees:.1f}°", degrees=math.degrees(lesson.angle))
            tags.append(Tag(lesson.halfway, angle, "accent", lesson.halfway))
            key.append(("accent", msg("the angle θ")))
        self.main.title.show_text(tr("Cosine: only direction counts"))
        self._show_plane(lesson.points, _ORIGIN, layers, tags, key)

    def _show_directions(self, lesson: CosineLesson, step: int) -> None:
        layers: list[Layer] = [Line(lesson.circle, "faint", 1)]
        (a, b), c, tags, key = lesson.arc[[0, -1]], lesson.halfway, [], []
        if lesson.has_directions:
            layers += [_line(a, _ORIGIN, b, colour="muted", width=2), Line(lesson.arc, "accent", 3)]
            tags += [Tag(a, tr("A"), away=a), Tag(b, tr("B"), away=b)]
            key.append(("accent", msg("θ")))
        if step == CosineStep.TRIANGLE:
            colour = _detour_colour(lesson.triangle)
            layers.append(_line(_ORIGIN, c, colour=colour, width=2, dashed=True))
            tags.append(Tag(c, tr("C"), colour, c))
            key.append((colour, msg("C, halfway")))
        self.unit.show_scene(np.empty((0, 2)), layers, (-1.5, 1.5, -1.5, 1.5))
        self.unit.show_tags(tags)
        self.unit_card.title.show_text(tr("Both at length 1"))
        self.unit_card.legend.set_entries(key)

    def _show_angles(self, lesson: CosineLesson) -> None:
        plot, own = self.angles_card.plot, 1 + lesson.as_angle
        here = np.array([[math.degrees(lesson.angle), lesson.triangle.direct]])
        plot.set_extent((-5, 185, -0.1, 3.3))
        plot.draw(
            [
                Line(lesson.by_angle[:, [0, 3 - own]], "faint"),
                Line(lesson.by_angle[:, [0, own]], "accent"),
                Dots(here, "accent", 10),
            ]
        )
        colours = ("faint", "accent") if lesson.as_angle else ("accent", "faint")
        names = msg("1 − cos θ"), msg("θ, radians")
        self.angles_card.legend.set_entries(list(zip(colours, names, strict=True)))
