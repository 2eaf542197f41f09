"""The geometry of a scatter plot that illustrates each step of a trace."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from engine.core.blas import single_threaded_blas
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.outliers.automatic import row_model
from engine.outliers.curves import (
    CIRCLE,
    Curve,
    bell_curves,
    joined,
    line,
    lines,
    paintable,
    unscaled,
)
from engine.outliers.density import DensityModel
from engine.outliers.landscape import survey
from engine.outliers.model import Floats, Indices, Mask, Step, draw_rows
from engine.outliers.plane import Plane, within
from engine.outliers.result import Outliers
from engine.outliers.rules import RuleModel
from engine.outliers.shapes import LabelShape, NumberShape
from engine.outliers.views import (
    best_columns,
    column_axis,
    map_plane,
    row_number_axis,
    rows_to_draw,
    scaled_axis,
)

__all__ = ["Curve", "Sketch", "Sketcher"]

_MOST_BUMPS = 40
_MOST_LABELS_CUT = 100


@dataclass(frozen=True, eq=False)
class Sketch:
    across: str
    up: str
    rows: Indices  # in rising order
    points: Floats  # (rows, 2)
    extent: tuple[float, float, float, float]  # left, right, bottom, top
    labels: tuple[tuple[str, ...] | None, tuple[str, ...] | None]  # of a category's axis
    curves: tuple[Curve, ...]
    dimmed: Mask | None  # one a point: left out at this step
    groups: Indices | None  # one a point: the mixture component that owns it
    shows_flags: bool


class _Marks(NamedTuple):
    """One for each drawn row."""

    dimmed: Mask | None = None
    groups: Indices | None = None


class Sketcher:
    """Does the slow work when it is made, so that `sketch` suits the GUI thread."""

    @single_threaded_blas()
    def __init__(
        self,
        odd: Outliers,
        across: str | None,
        up: str | None,
        row: int | None,
        progress: Progress | None = None,
    ) -> None:
        progress, count = progress or Progress(), len(odd.scores)
        progress.begin(msg("Drawing the rows"))
        self.row = int(odd.scores.argmax()) if row is None or not 0 <= row < count else int(row)
        self.trace = odd.trace_of(self.row)
        self._odd, self._drawn = odd, rows_to_draw(odd, self.row)
        self._axes = [
            column_axis(odd, place, self.row, self._drawn) for place in range(len(odd.columns))
        ]
        first, second = best_columns(odd, self.row, across, up)
        upright = row_number_axis(count) if second is None else self._axes[second]
        self._columns = self._main = Plane(self._axes[first], upright)
        self.across, self.up = self._columns.across.title, upright.title
        self._scaled = Plane(*(scaled_axis(axis, self._drawn) for axis in self._columns.axes))
        if isinstance(odd.model, DensityModel) and odd.model.has_map:
            self._main = map_plane(odd.model, self._drawn)
        self._marks = self._all_marks(progress)
        self._landscape = survey(odd, self._main, self._drawn, progress)
        contours = (self._landscape.contour(level) for level in self._landscape.levels)
        self._contours = [joined(each, "contour") for each in contours]

    def sketch(self, step: int, threshold: float) -> Sketch:
        step = range(len(self.trace))[step]
        plane, marks = self._plane(self.trace.frame(step)), self._marks[step]
        points = plane.positions(self._drawn)
        known = ~np.isnan(points[:, 0] + points[:, 1])
        curves = [each for each in self._curves(step, plane, threshold) if len(each.points)]
        return Sketch(
            plane.across.title,
            plane.up.title,
            self._drawn[known],
            points[known],
            (plane.across.low, plane.across.high, plane.up.low, plane.up.high),
            (plane.across.labels, plane.up.labels),
            tuple(replace(each, points=paintable(plane, each.points)) for each in curves),
            None if marks.dimmed is None else marks.dimmed[known],
            None if marks.groups is None else marks.groups[known],
            shows_flags=step == len(self.trace) - 1,
        )

    def inside(self, step: int, polygon: Floats) -> Indices:
        """All the table's rows within a lasso on that step's axes, drawn or not."""
        points = self._plane(self.trace.frame(step)).positions(np.arange(len(self._odd.scores)))
        return within(points, np.asarray(polygon, np.float64))

    def _plane(self, step: Step) -> Plane:
        if step.stage == "scale":
            return self._scaled
        if "column" in step.shown and self._columns.side_of(self._place(step)) is None:
            return replace(self._columns, across=self._axes[self._place(step)])
        return self._main

    def _place(self, step: Step) -> int:
        return self._odd.columns.index(step.shown["column"])

    def _all_marks(self, progress: Progress) -> list[_Marks]:
        model = self._odd.model
        if isinstance(model, RuleModel):
            return [_Marks()] * len(self.trace)
        points = row_model(model).space.points(model.inputs.table.values[self._drawn])
        marks: list[_Marks] = []
        for index, step in enumerate(self.trace.steps):
            progress.advance(index, len(self.trace))
            if step.stage == "round":
                mixture = step.shown["mixture"]
                shares = mixture.expect(mixture.squared_distances(points))[1]
                marks.append(_Marks(groups=shares.argmax(axis=0)))
            elif step.stage == "ellipse":
                marks.append(_Marks(self._left_out(step, points)))
            elif step.stage == "cut":
                above = points[:, self._place(step)].astype(np.float32) > step.shown["scaled"]
                earlier = marks[-1].dimmed if step.shown["depth"] > 1 else False
                marks.append(_Marks((above != step.shown["above"]) | earlier))
            else:
                marks.append(_Marks())
        return marks

    def _left_out(self, step: Step, points: Floats) -> Mask | None:
        """A row outside the fitted sample counts as left out if it lies beyond all the members."""
        model, members, bell = row_model(self._odd.model), step.shown["members"], step.shown["bell"]
        if members.all():
            return None
        rim = bell.squared_distances(model.space.sample)[members].max()
        dimmed: Mask = bell.squared_distances(points) > rim
        if model.inputs.fits_itself:
            _, drawn, sampled = np.intersect1d(self._drawn, model.space.rows, True, True)
            dimmed[drawn] = ~members[sampled]
        return dimmed

    def _curves(self, index: int, plane: Plane, threshold: float) -> list[Curve]:
        step = self.trace.frame(index)
        match step.stage:
            case "centre" | "spread" | "fences":
                return _rule_lines(plane, plane.side_of(self._place(step)) or 0, step)
            case "column" if isinstance(shape := step.shown["shape"], NumberShape):
                side = plane.side_of(self._place(step)) or 0
                fences = lines(plane, side, shape.fences(step.shown["cutoff"]), "cutoff")
                return [*_shape_lines(plane, side, shape), fences]
            case "scale":
                shaped = [(side, axis.shape) for side, axis in enumerate(plane.axes) if axis.shape]
                return [each for side, shape in shaped for each in _shape_lines(plane, side, shape)]
            case "ellipse":
                return bell_curves(plane, step.shown["bell"], (1, 2, 3))
            case "round":
                bells = step.shown["mixture"].bells
                return [each for bell in bells for each in bell_curves(plane, bell, (1, 2))]
            case "bumps":
                return [joined(_bumps(plane, step), "spread")]
            case "cut":
                return [joined(self._cuts(index, plane), "cut")]
            case "density" | "score":
                return self._contours
            case "flags":
                return [*self._contours, joined(self._landscape.contour(threshold), "cutoff")]
        return []

    def _cuts(self, index: int, plane: Plane) -> list[Floats]:
        """Each runs only across the part that the earlier ones left to the chosen row."""
        box, pieces = plane.box, []
        for step in self.trace.steps[
            index + 1 - self.trace.frame(index).shown["depth"] : index + 1
        ]:
            if (side := plane.side_of(place := self._place(step))) is None:
                continue
            shape = row_model(self._odd.model).space.shapes[place]
            if isinstance(shape, LabelShape):
                rarer = (
                    shape.rarity[:-1][:_MOST_LABELS_CUT].astype(np.float32) > step.shown["scaled"]
                )
                pieces += [line(box, side, at + 0.5) for at in np.flatnonzero(np.diff(rarer))]
            else:
                pieces.append(line(box, side, step.shown["at"]))
                box[side, 0 if step.shown["above"] else 1] = step.shown["at"]
        return pieces


def _rule_lines(plane: Plane, side: int, step: Step) -> list[Curve]:
    low, high, spread = (step.shown[name] for name in ("low", "high", "spread"))
    curves = [
        lines(plane, side, [low, high], "centre"),
        lines(plane, side, [low - spread, high + spread], "spread"),
        lines(plane, side, step.shown["fences"], "cutoff"),
    ]
    return curves[: 1 + ("centre", "spread", "fences").index(step.stage)]


def _shape_lines(plane: Plane, side: int, shape: NumberShape) -> list[Curve]:
    middle, *spreads = shape.values_at(np.array([0, -1, 1]))
    return [lines(plane, side, [middle], "centre"), lines(plane, side, spreads, "spread")]


def _bumps(plane: Plane, step: Step) -> list[Floats]:
    """A ring of one bandwidth around some of the rows; beside labels or row numbers, a profile."""
    centres, width = step.shown["centres"], step.shown["bandwidth"]
    centres = centres[draw_rows(len(centres), _MOST_BUMPS, 0)]
    places = [side if axis.place is None else axis.place for side, axis in enumerate(plane.axes)]
    if plane.across.shape and plane.up.shape:
        return list(unscaled(plane, centres[:, None, places] + width * CIRCLE[::5]))
    offsets, profiles = np.linspace(-3, 3, 37), []
    for side, axis in enumerate(plane.axes):
        if axis.shape:
            floor, top = plane.box[1 - side]
            heights = floor + (top - floor) / 8 * np.exp(-(offsets**2) / 2)
            for along in axis.shape.values_at(centres[:, places[side], None] + width * offsets):
                profiles.append(np.roll(np.column_stack([along, heights]), side, axis=1))
    return profiles
